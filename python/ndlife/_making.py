"""Gives a world its rule, its dimension and its cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import BATCH, cell_states, check_states, live_cells, optional_count
from ._files import File, source_of

if TYPE_CHECKING:
    from ._world import World

DIMS_OF_NOTHING = 2


def padded_dims(axes: int, asked: int | None, implied_by_rule: int = 0) -> int:
    dims = optional_count("dims", asked) or max(axes, implied_by_rule) or DIMS_OF_NOTHING
    if dims < axes:
        raise ValueError(f"the cells have {axes} axes, more than the {dims} dimensions asked for")
    return dims


def padded(cells: NDArray[Any], dims: int) -> bytes:
    rows = np.zeros((len(cells), dims), np.int64)
    rows[:, : cells.shape[1]] = cells
    return rows.tobytes()


def refusal(message: str, hint: str | None) -> ValueError:
    return ValueError(f"{message}; {hint}" if hint else message)


def create(world: World, axes: int, rule: str | None, dims: int | None) -> None:
    world._handle.create(padded_dims(axes, dims, world._handle.rule_dims(rule)), rule)
    check_rule(world, rule)


def load(world: World, path: File, format: str | None, rule: str | None, dims: int | None) -> None:
    world._handle.load(*source_of(path), format, optional_count("dims", dims), rule)
    check_rule(world, rule)


def check_rule(world: World, rule: str | None) -> None:
    if rule is not None:
        world._handle.check_rule(rule)


def add(world: World, cells: NDArray[Any], given: ArrayLike | None) -> None:
    states = None if given is None else cell_states(given, len(cells), world._handle.states())
    if states is not None and not states.all():
        cells, states = cells[states > 0], states[states > 0]
    batches: list[Any] = [slice(first, first + BATCH) for first in range(0, len(cells), BATCH)]
    if len(batches) > 1 and any(world.grid):  # the outermost cells go first, to be refused together
        batches.insert(0, np.concatenate([cells.argmin(axis=0), cells.argmax(axis=0)]))
    for batch in batches:
        world._handle.add(padded(cells[batch], world.dims), None if states is None else states[batch].tobytes())


def from_dense(
    world: World, array: NDArray[Any], origin: Sequence[int] | None, rule: str | None, dims: int | None
) -> None:
    create(world, array.ndim, rule, dims)
    check_states("grid", array, world._handle.states())
    sides = list(zip(array.shape[::-1], world.grid))
    if any(0 < side < size for size, side in sides):
        raise ValueError(f"a grid of {' x '.join(map(str, array.shape[::-1]))} does not fit that of {world.rule}")
    centred = [-(size // 2) if side else 0 for size, side in sides]
    for cells, states in live_cells(array, centred if origin is None else origin):
        add(world, cells, states if world._handle.states() > 2 else None)
