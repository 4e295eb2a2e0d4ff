"""Measurements of a world: its trace over a run, and its density grid."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arguments import INT64, Box, corners, count, pack_counts
from ._reading import check_memory, closed_box, extent_of

if TYPE_CHECKING:
    from ._world import World

MEASURES = ("population", "density", "births", "deaths")
NO_LIMIT = (1 << 64) - 1
COUNT_BYTES = 8


class Limits(NamedTuple):
    """The populations at which a run goes on."""

    least: int
    most: int


def limits_of(above: float | None, below: float | None, extinct: bool) -> Limits:
    least = 0 if below is None else count("stop_below", below)
    return Limits(max(least, 1 if extinct else 0), NO_LIMIT if above is None else count("stop_above", above))


def axis_name(axis: int) -> str:
    return "xyzw"[axis] if axis < len("xyzw") else f"x{axis}"


def measures_of(given: str | Sequence[str]) -> list[str]:
    names = [name.strip() for name in given.split(",")] if isinstance(given, str) else list(given)
    for name in names:
        if name not in MEASURES:
            raise ValueError(f"measure takes {', '.join(MEASURES)}, not {name!r}")
    return names


def row_of(world: World, measures: list[str], changes: Sequence[int | None], box: Box | None) -> dict[str, Any]:
    """In the order of the program's columns."""
    row: dict[str, Any] = {"generation": world.generation, "population": world.population}
    low, high = world.bounds or [(None,) * world.dims] * 2
    for axis in range(world.dims):
        row[f"min_{axis_name(axis)}"], row[f"max_{axis_name(axis)}"] = low[axis], high[axis]
    if all(world.grid) or "density" in measures:
        extent = extent_of(world)
        row["density"] = row["population"] / math.prod(b - a + 1 for a, b in zip(*extent)) if extent else 0.0
    if world._handle.states() > 2:
        row.update((f"state_{state}", cells) for state, cells in enumerate(world.states, 1))
    row.update((name, cells) for name, cells in zip(("births", "deaths"), changes) if name in measures)
    if box is not None:
        row["box_population"] = world.count(box)
    return row


def column_of(values: list[Any]) -> NDArray[Any]:
    if any(value is None or isinstance(value, float) for value in values):
        return np.array(values, float)
    return np.array(values, np.int64 if max(values) <= INT64.max else object)


def step_counting_changes(world: World, generations: int, limits: Limits) -> tuple[int, int]:
    """Gives those of the last generation. Under limits, any may be the last."""
    end = world.generation + generations
    if limits == (0, NO_LIMIT):
        world.step(generations - 1)
    while True:
        changes = world._handle.step_counting_changes()
        if world.generation == end or world._handle.step_within(0, *limits) != "generation":
            return changes


def trace(
    world: World, generations: int, every: int, measures: list[str], box: Box | None, limits: Limits
) -> dict[str, NDArray[Any]]:
    box = None if box is None else corners(box, world.dims)
    end = count("the last generation", world.generation + generations)
    changes: Sequence[int | None] = (None, None)
    columns: dict[str, list[Any]] = {}
    world._handle.prepare(generations)
    while True:
        for name, value in row_of(world, measures, changes, box).items():
            columns.setdefault(name, []).append(value)
        left = end - world.generation
        if not left or world._handle.step_within(0, *limits) != "generation":
            return {name: column_of(values) for name, values in columns.items()}
        world._handle.prepare(left)
        if "births" in measures or "deaths" in measures:
            changes = step_counting_changes(world, min(every, left), limits)
        else:
            world._handle.step_within(min(every, left), *limits)


def density_grid(world: World, bins: float | Sequence[float], box: Box | None) -> NDArray[np.int64]:
    given: Any = [bins] * world.dims if isinstance(bins, (int, float, np.number)) else bins
    sides = np.frombuffer(pack_counts("a bin's sides", given, 64), np.uint64).tolist()
    if not 0 < len(sides) <= world.dims or not all(sides):
        raise ValueError(f"a bin has a side of at least 1 on each of 1 to {world.dims} axes, not {sides}")
    closed = closed_box(world, box)
    if closed is None:
        return np.zeros((0,) * len(sides), np.int64)
    shape = [(high - low) // side + 1 for low, high, side in zip(*closed.tolist(), sides)]
    check_memory(world, f"{' x '.join(map(str, shape))} bins", math.prod(shape) * COUNT_BYTES)
    all_sides = pack_counts("a bin's sides", sides + [0] * (world.dims - len(sides)), 64)
    return np.frombuffer(world._handle.density(closed.tobytes(), all_sides, math.prod(shape)), np.int64).reshape(
        shape[::-1]
    )
