"""Input that was probably meant otherwise gets a warning. One that a test does not expect fails it."""

import itertools

import numpy as np
import pytest

from ndlife import NdlifeWarning, World

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
GRIDS = [
    GLIDER,
    [[1, 1, 1]],
    [[1], [1], [1]],
    [[1, 1], [1, 1]],
    [[0, 1, 1, 1], [1, 1, 1, 0]],
    [[0, 1, 0, 0, 1], [1, 0, 0, 0, 0], [1, 0, 0, 0, 1], [1, 1, 1, 1, 0]],
    np.zeros((5, 5), int).tolist(),
    np.random.default_rng(1).integers(2, size=(20, 10)).tolist(),
]


@pytest.mark.parametrize("form", [list, np.array, lambda grid: np.array(grid, np.uint8)])
@pytest.mark.parametrize("grid", GRIDS)
def test_a_grid_given_as_cells_names_from_dense(grid, form):
    with pytest.warns(NdlifeWarning, match=rf"{len(grid)} x {len(grid[0])} grid.*World\.from_dense") as caught:
        world = World(form(grid))
    assert [warning.filename for warning in caught] == [__file__]
    assert (world.dims, world.population) == (len(grid[0]), len(set(map(tuple, grid))))
    assert World.from_dense(form(grid)).population == np.sum(grid)


def test_a_grid_that_is_padded_or_added_does_too():
    with pytest.warns(NdlifeWarning, match="from_dense"):
        world = World(GLIDER, dims=4)
    with pytest.warns(NdlifeWarning, match="from_dense"):
        world.add(GLIDER)


@pytest.mark.parametrize("arguments", [(GLIDER, None, 2), (np.eye(100, dtype=int),)])
def test_a_grid_that_is_too_wide_is_refused_with_the_name(arguments):
    with pytest.raises(ValueError, match=r"dimensions.*from_dense"):
        World(*arguments)
    with pytest.raises(ValueError, match=r"the world has 2.*from_dense"):
        World().add(arguments[0])


def test_a_grid_of_three_axes_is_refused_with_the_name():
    with pytest.raises(ValueError, match="from_dense"):
        World(np.ones((3, 3, 3), int))


@pytest.mark.parametrize(
    "cells",
    [
        [],
        np.empty((0, 3), int),
        [[0, 0]],
        [[1, 1]],
        [[0, 0, 0]],
        [[0, 0, 0], [1, 0, 0]],
        [[0], [1]],
        [[0, 0], [1, 0], [0, 1]],
        [[-1, 0, 0], [0, 0, 0], [1, 0, 0]],
        [[0, 1, 0], [0, 0, 1], [1, 1, 2]],
        *(np.array(list(itertools.product((0, 1), repeat=dims))) for dims in (2, 3, 4)),
        list(map(tuple, GLIDER)),
        set(map(tuple, GLIDER)),
    ],
)
def test_ordinary_cells_are_quiet(cells):
    assert World(cells).population == len(cells)


def test_rows_that_match_the_dimensions_are_quiet():
    assert World(np.array(GLIDER), dims=3).add(GLIDER).population == 3


def test_a_warning_quotes_no_escape_code(tmp_path):
    path = tmp_path / "\x1b[2J\x9bé.rle"
    path.write_text("x = 3, y = 3\n3o")
    with pytest.warns(NdlifeWarning, match=r"/\?\[2J\?é\.rle"):
        World.load(path)


def test_a_notation_for_3d_on_a_flat_world(glider):
    with pytest.warns(NdlifeWarning, match="'4555' is in a notation for 3D"):
        World(glider, rule="4555")
    with pytest.warns(NdlifeWarning, match="notation for 3D"):
        World.soup((16, 16), rule="5-7/6/2/M")
    assert World(glider, rule="4555", dims=3).rule == "B5/S45"
