"""Dying states and bounded grids, against a dense NumPy model."""

import itertools

import numpy as np
import pytest

from ndlife import World


def step_on_torus(grid, born, survives, states):
    live = (grid == 1).astype(int)
    axes = tuple(range(grid.ndim))
    counts = sum(np.roll(live, shift, axes) for shift in itertools.product((-1, 0, 1), repeat=grid.ndim)) - live
    aged = np.where((grid == 1) & np.isin(counts, survives), 1, (grid + 1) % states)
    return np.where(grid == 0, np.isin(counts, born), aged)


def test_a_dense_torus_of_states_steps_as_numpy_does():
    grid = np.random.default_rng(1).choice(5, (7, 10, 9), p=(0.7, 0.15, 0.05, 0.05, 0.05))
    world = World.from_dense(grid, "445:T9,10,7")
    assert world.grid == (9, 10, 7)
    for _ in range(6):
        assert world.to_dense().dtype == np.uint8
        assert np.array_equal(world.to_dense(), grid)
        assert world.states == tuple(np.bincount(grid.ravel(), minlength=5)[1:])
        assert world.density == np.count_nonzero(grid) / grid.size
        grid = step_on_torus(grid, [4], [4], 5)
        world = world.step().copy()


def test_cells_come_and_go_with_states():
    world = World([(2, 0), (0, 0), (1, 0)], "/2/4", states=[1, 3, 0]).add([(5, 5), (2, 0)], states=2)
    assert world.cells().tolist() == [[0, 0], [2, 0], [5, 5]]
    assert world.cell_states().tolist() == [3, 1, 2]
    assert world.cell_states(((1, 0), (9, 9))).tolist() == [1, 2]
    assert World.swarm(world, 10, 10**6, orient="random").states == (10, 10, 10)
    plain = World([(0, 0)])
    assert (plain.states, plain.grid, plain.density, plain.cell_states().tolist()) == ((1,), (0, 0), None, [1])


@pytest.mark.parametrize(
    ("states", "error", "words"),
    [
        ([4], ValueError, "only 0 to 3"),
        (-1, ValueError, "only 0 to 3"),
        (257, ValueError, "only 0 to 3"),
        ([1, 1], ValueError, "one for each cell"),
        ([1.0], TypeError, "integers"),
        ([True], TypeError, "integers"),
    ],
)
def test_bad_states_are_refused(states, error, words):
    with pytest.raises(error, match=words):
        World([(0, 0)], "/2/4", states=states)


def test_starts_fit_the_grid_or_are_refused():
    assert World([(7, 0)], "B3/S23:T6").bounds == ((1, 0), (1, 0))
    assert World.from_dense([[1, 0, 0]], "B3/S23:P5,0").to_dense().tolist() == [[False, True, False, False, False]]
    assert World([], "B3/S23:T3,2").to_dense().shape == (2, 3)
    with pytest.raises(ValueError, match="does not fit"):
        World.from_dense(np.ones((2, 7), bool), "B3/S23:T6")
    world = World([], "B3/S23:T6")
    cells = np.full((300_000, 2), 2)
    cells[-1] = 8
    with pytest.raises(ValueError, match="spans 7 cells"):
        world.add(cells)
    assert world.population == 0
