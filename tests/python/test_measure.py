"""Traces, stops, counts and boxes with open ends."""

import numpy as np
import pytest

from ndlife import World

R_PENTOMINO = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]


def cell_set(world):
    return set(map(tuple, world.cells().tolist()))


@pytest.mark.parametrize(
    "options", [{}, {"rule": "B2/S23/4:T16"}, {"dims": 5, "engine": "fold"}, {"dims": 3, "engine": "cpu-brick"}]
)
def test_births_and_deaths_are_those_of_the_last_generation(options):
    world = World(R_PENTOMINO, **options)
    history = [cell_set(world.copy().step(n)) for n in range(6)]
    trace = world.trace(5, every=2, measure=("births", "deaths"))
    assert trace["generation"].tolist() == [0, 2, 4, 5] and world.generation == 5
    assert np.isnan(trace["births"][0])
    assert trace["births"][1:].tolist() == [len(history[n] - history[n - 1]) for n in (2, 4, 5)]
    assert trace["deaths"][1:].tolist() == [len(history[n - 1] - history[n]) for n in (2, 4, 5)]


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23/3:T32"])
def test_a_trace_has_the_programs_columns(program, tmp_path, rule):
    path = tmp_path / "trace.csv"
    measure = "density,births,deaths"
    options = ["--every", 7, "--measure", measure, "--box", "x=0:,y=:3", "--stop-below", 25]
    program("run", "--soup", "12x12", "-r", rule, "-g", 200, "--trace", path, *options)
    written = np.genfromtxt(path, delimiter=",", names=True)
    trace = World.soup((12, 12), rule=rule).trace(200, 7, measure=measure, box=((0, None), (None, 3)), stop_below=25)
    assert tuple(trace) == written.dtype.names and len(written) > 1
    for name, column in trace.items():
        np.testing.assert_allclose(column, written[name], rtol=1e-14)


def test_a_trace_stays_exact(glider):
    world = World(glider, dims=40)
    assert world.trace(6)["population"][-1] == world.population > 2**64
    with pytest.raises(ValueError, match="not 'mass'"):
        world.trace(1, measure="mass")


def test_run_says_what_stopped_it():
    populations = World(R_PENTOMINO).trace(200)["population"]
    world = World(R_PENTOMINO)
    assert (world.run(200, stop_above=50), world.generation) == ("population", np.argmax(populations > 50))
    assert (world.run(200, stop_above=50), world.generation) == ("population", np.argmax(populations > 50))
    assert world.run(3, stop_extinct=True) == "generation"
    doomed = World([(0, 0), (1, 1), (2, 2)])
    assert (doomed.run(10**15, stop_extinct=True), doomed.generation) == ("extinct", 2)


def test_counts_and_density_grids():
    world = World.soup((12, 8, 6))
    grid = world.to_dense()
    assert world.count(((None, 2, None), (4, None, None))) == grid[:, 2:, :5].sum()
    assert np.array_equal(world.density_grid(2), grid.reshape(3, 2, 4, 2, 6, 2).sum(axis=(1, 3, 5)))
    assert np.array_equal(world.density_grid((4, 8)), grid.reshape(48, 3, 4).sum(axis=(0, 2))[None])
    assert world.density_grid([5], ((6, None, None), None)).tolist() == [grid[..., 6:11].sum(), grid[..., 11].sum()]
    assert World().density_grid(4).shape == (0, 0)
    with pytest.raises(MemoryError, match="bins"):
        World([(0, 0), (2**40, 2**40)]).density_grid(1)


def test_boxes_may_have_open_ends(glider):
    world = World(glider)
    assert world.cells(((None, 2), None)).tolist() == [[0, 2], [1, 2], [2, 2]]
    assert world.to_dense(((None, 1), (3, None))).astype(int).tolist() == [[0, 0, 1, 0], [1, 1, 1, 0]]
    assert world.to_dense(((9, None), None)).size == 0
    assert World([(2**63 - 2, 0)]).to_dense(((2**63 - 2, 0), (2**63 - 1, 0))).tolist() == [[True, False]]
    assert world.clear((None, (1, None))).population == 2


def test_identify_takes_a_box_and_says_why_it_gave_up(glider):
    world = World(glider).place([(0, 0), (1, 0), (2, 0)], (-20, 0))
    assert world.identify(50).gave_up == "generation"
    found = world.identify(box=((0, None), None))
    assert (found.kind, found.gave_up) == ("spaceship", None)


def test_memory_may_be_a_text():
    assert 2**19 < World(memory="1M")._handle.spare_memory() <= 2**20
    assert 2**20 < World(memory="1.5 MiB")._handle.spare_memory() <= 1.5 * 2**20
    for text in "1e6", "1.04E+6", "2^20":
        assert 2**19 < World(memory=text)._handle.spare_memory() <= 2**20
    for text in "", "lots", "0K", "1e999", "2^64", "1e3G", "99999999T":
        with pytest.raises(ValueError, match="512M"):
            World(memory=text)
