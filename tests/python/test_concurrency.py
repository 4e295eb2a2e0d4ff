"""Ctrl-C, threads and forks."""

import contextlib
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import ndlife
from ndlife import World

FOR_EVER = 2**60  # without HashLife, which "cpu" does not try


@contextlib.contextmanager
def interrupted(handler=signal.default_int_handler, error=KeyboardInterrupt):
    """The signal comes from a Python thread, which could not run if the GIL were held."""
    before = signal.signal(signal.SIGINT, handler)
    timer = threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    try:
        with pytest.raises(error) as caught:
            timer.start()
            yield caught
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("engine", ["cpu", "cpu-hash"])
def test_ctrl_c_leaves_a_stepping_world_whole(glider, engine):
    world = World(glider, engine=engine)
    with interrupted():
        world.step(FOR_EVER)
    assert 0 < world.generation < FOR_EVER
    world.step(-world.generation % 4)
    assert (world.cells() - world.generation // 4).tolist() == [list(cell) for cell in glider]


def test_ctrl_c_ends_a_soup_and_a_search(data):
    with interrupted():
        World.soup((2**20, 2**20), density=1e-9)
    gun = World.load(data / "gosper-gun.rle")
    with interrupted():
        gun.identify(FOR_EVER)
    assert (gun.generation, gun.population) == (0, 36)


def test_ctrl_c_ends_a_load_that_waits(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with interrupted():  # for a writer
        World.load(pipe)
    with open(pipe, "r+b", buffering=0), interrupted():  # for data
        World.load(pipe)


def test_a_signal_handler_cannot_enter_a_busy_world(glider):
    world = World(glider, engine="cpu")
    with interrupted(lambda *_: world.clear(), RuntimeError) as caught:
        world.step(FOR_EVER)
    assert "middle of another call" in str(caught.value)
    assert world.population == 5


def test_a_world_works_while_another_is_busy(glider):
    seen = []

    def work_then_interrupt(main):
        seen.append(World(glider, dims=4).step(6).population)
        signal.pthread_kill(main, signal.SIGUSR1)

    world, before = World(glider, engine="cpu"), signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, work_then_interrupt, [threading.get_ident()]).start()
        world.step(FOR_EVER)
    signal.signal(signal.SIGUSR1, before)
    assert seen == [848]


def digests_in_threads(engine, threads):
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda seed: World.soup((99, 99), seed=seed, engine=engine).step(99).digest, range(8)))


@pytest.mark.parametrize("engine", ["cpu", "opencl"])
def test_worlds_step_in_threads(engine):
    """In a new process, where the threads race to start the OpenCL driver."""
    if engine == "opencl" and not ndlife.devices():
        pytest.skip("no OpenCL device")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(digests_in_threads, engine, 4).result() == digests_in_threads("cpu-hash", 1)


def test_threads_that_share_a_world_take_turns():
    world = World.soup((100, 100))
    expected = world.copy().step(200).digest
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: len(world.step().cells()) and world.to_dense().any(), range(200)))
    assert (world.generation, world.digest) == (200, expected)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_makes_its_own_worlds(glider):
    world = World.soup((1000, 1000), threads=2).step(8)
    child = os.fork()
    if not child:
        status = 1
        try:
            with pytest.raises(RuntimeError, match="fork"):
                world.step()
            del world
            status = World(glider, dims=4).step(6).population - 848
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0
    assert world.step().generation == 9
