"""Composing worlds, checked against sets of tuples."""

import itertools
import random
import threading

import numpy as np
import pytest

from ndlife import World

LOWEST, HIGHEST = -(2**63), 2**63 - 1
AXES = ["x", "y", "z", "w", "x4", "x5"]


def table(world):
    return dict(zip(map(tuple, world.cells().tolist()), world.cell_states().tolist()))


def image(cells, order, signs, offset):
    return {tuple(s * cell[a] + o for a, s, o in zip(order, signs, offset)): state for cell, state in cells.items()}


def turns(dims):
    for order in itertools.permutations(range(dims)):
        for signs in itertools.product((1, -1), repeat=dims):
            yield order, signs, ",".join("-" * (s < 0) + AXES[a] for a, s in zip(order, signs))


@pytest.mark.parametrize(
    ("size", "rule", "engine"),
    [
        ((300,), "B1/S1", "auto"),
        ((150, 70), "B3/S23", "cpu-tile"),
        ((70, 80), "B3/S23/5", "cpu-tile"),
        ((70, 9), "B3/S23/4", "cpu-hash"),
        ((70, 3, 66), "B5/S45", "cpu-brick"),
        ((5, 6, 3, 4), "B9/S9", "cpu-hash"),
    ],
)
def test_turns_moves_and_set_operations(size, rule, engine):
    rng = random.Random(len(size))
    world = World.soup(size, 0.3, rule=rule, engine=engine).step(2)
    cells = table(world)
    assert cells
    every_turn = list(turns(world.dims))
    for order, signs, text in rng.sample(every_turn, min(len(every_turn), 8)):
        offset = [rng.randrange(-3, 3) + (s < 0) * size[a] for a, s in zip(order, signs)]
        other, expected = world.turned(text).moved(offset), image(cells, order, signs, offset)
        assert (table(other), other.rule, other.generation) == (expected, world.rule, 2)
        assert World(rule=rule, dims=world.dims).place(world, offset, text) == other
        assert table(world & other) == {cell: state for cell, state in cells.items() if cell in expected}
        assert table(world - other) == {cell: state for cell, state in cells.items() if cell not in expected}
        either = {cell: min(cells.get(cell, 9), expected.get(cell, 9)) for cell in [*cells, *expected]}
        assert table(world | other) == either
    assert table(world.cropped(([2] * world.dims, None))) == {c: s for c, s in cells.items() if min(c) >= 2}
    assert table(world) == cells


def test_equality(glider):
    world = World(glider)
    assert world == World(glider, rule="B36/S23", engine="cpu-hash") == world.copy() == world | world == world & world
    assert world.copy().step(4) == world.moved((1, 1)) != world
    assert world != World(glider, dims=3) and world != glider and world - world == World()
    assert World(glider, "B3/S23/3", states=[1, 1, 1, 1, 2]) != World(glider, "B3/S23/3")
    assert {world: 1}[world] == 1


def test_orientations(glider):
    def shapes(world, texts):
        return [frozenset(map(tuple, (c - c.min(axis=0)).tolist())) for c in (world.turned(t).cells() for t in texts)]

    for world in World(glider), World(glider, dims=3), World([(0, 0), (1, 0)]), World([(0, 0, 0), (99, 99, 99)]):
        found = shapes(world, world.orientations())
        assert len(set(found)) == len(found)
        assert set(found) == set(shapes(world, [text for _, _, text in turns(world.dims)]))
    assert World().orientations() == World([(5, 5), (5, 6), (6, 5), (6, 6)]).orientations() == ["x,y"]
    assert len(World([(0, 0), (1, 0)], "B3/S23/3", states=[1, 2]).orientations()) == 4
    assert len(World(glider, dims=12).orientations()) == 8 * 12 * 11 // 2
    assert len(World([(LOWEST, 0), (HIGHEST, 0)]).orientations()) == 2


def test_the_ends_of_int64():
    world = World([(HIGHEST, 0), (HIGHEST - 1, 0), (LOWEST + 1, 5)])
    for order, signs, text in turns(2):
        assert table(world.turned(text)) == image(table(world), order, signs, (0, 0))
    assert table(world - World([(HIGHEST - 1, 0), (LOWEST, 5)])).keys() == {(HIGHEST, 0), (LOWEST + 1, 5)}
    for change in lambda: world.moved((1,)), lambda: world.moved((-1,)).turned("-x"), lambda: world.place(world, (1,)):
        with pytest.raises(OverflowError, match="int64 along x"):
            change()
    assert world.population == 3


def test_grids():
    torus = World([(-4, 0), (3, 1)], rule="B3/S23:T8,4")
    assert table(torus.moved((HIGHEST, 1))).keys() == {(3, 1), (2, -2)}
    assert table(torus.turned("-x")).keys() == {(-4, 0), (-3, 1)}
    with pytest.raises(ValueError, match="does not fit the grid"):
        torus.turned("y,x")
    walls = World([(0, 0)], rule="B3/S23:P8,8")
    with pytest.raises(ValueError, match="does not fit the grid"):
        walls.place([(0, 0), (1, 0)], (3, 0))
    assert walls.population == 1


def test_folded_worlds(glider):
    small, listed = (World(glider, dims=5, engine=engine).step(3) for engine in ("auto", "cpu-hash"))
    assert small.engine == "fold"
    assert small == listed and small.moved((1, 0, 0, 2)) == listed.moved((1, 0, 0, 2))
    assert small.cropped((None, (9, 9, 0, 9, 9))) == listed.cropped((None, (9, 9, 0, 9, 9)))
    huge = World(glider, dims=24).step(6)
    assert huge == huge.copy() == huge.turned("x,y,-w,z") != huge.copy().step()
    left = (None, (1,) + (None,) * 23)
    assert 0 < huge.cropped(left).population == huge.count(left) < huge.population
    assert (World([(99, 99)], dims=24) | huge).population == huge.population + 1
    huge.rule = "B36/S23"
    with pytest.raises(MemoryError, match="unfold"):
        huge.moved((0, 0, 1))


def test_the_rule_can_change(glider):
    world = World(glider).step()
    world.rule = "B3/S23/3:T16"
    assert world.step() == World(World(glider).step().cells(), "B3/S23/3:T16").step()
    for rule, words in ("B3/S23", "state 2"), ("B3/S23/3:P2", "does not fit"), ("nonsense", "nonsense"):
        with pytest.raises(ValueError, match=words):
            world.rule = rule
    assert (world.rule, world.generation) == ("B3/S23/3:T16,16", 2)


def test_bad_arguments(glider):
    world = World(glider)
    for turn, words in ("y", "leaves out x"), ("x,-x", "x twice"), ("x,y,z", "lacks"), ("90", "as in y,-x"):
        with pytest.raises(ValueError, match=words):
            world.turned(turn)
    with pytest.raises(ValueError, match="3 axes"):
        world.moved((1, 2, 3))
    with pytest.raises(TypeError, match="integers"):
        world.moved((0.5, 1))
    with pytest.raises(ValueError, match="2 dimensions, and the other 3"):
        world | World(glider, dims=3)
    with pytest.raises(MemoryError, match="memory"):
        World(memory="64K").place(World.soup((3000, 3000)))


def test_threads_may_combine_the_same_worlds(glider):
    pair, counts = [World(glider), World(glider).step()], []

    def work(first, second):
        counts.extend((first | second).population for _ in range(50))

    threads = [threading.Thread(target=work, args=order) for order in (pair, pair[::-1])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert np.array_equal(counts, [7] * 100)
