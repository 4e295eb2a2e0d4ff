"""The objects that a world is made of."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ._arguments import optional_count, unpack_cell
from ._native import Handle


@dataclass(frozen=True)
class CountedObject:
    """One kind of object. `population` is the least of any phase, and `shift` is that of the code's drawing."""

    code: str
    name: str | None
    kind: str
    period: int
    shift: tuple[int, ...]
    speed: str | None
    population: int
    count: int


@dataclass(frozen=True)
class Census:
    """The kinds of object, commonest first, and the number of clusters that did not repeat."""

    objects: list[CountedObject]
    unsettled: int

    @property
    def total(self) -> int:
        """The number of objects."""
        return sum(found.count for found in self.objects)

    @property
    def counts(self) -> dict[str, int]:
        """By code."""
        return {found.code: found.count for found in self.objects}


@dataclass(frozen=True, eq=False)
class PlacedObject:
    """One object as it lies in a world. An unsettled cluster has the kind "unknown", and no code, period or shift.

    Across the edge of a torus, the bounds and the cells go on past the edge, so that the object is in one piece.
    """

    code: str | None
    name: str | None
    kind: str
    period: int | None
    shift: tuple[int, ...] | None
    speed: str | None
    bounds: tuple[tuple[int, ...], tuple[int, ...]]
    cells: NDArray[np.int64] = field(repr=False)
    states: NDArray[np.uint8] = field(repr=False)

    @property
    def population(self) -> int:
        """In this phase."""
        return len(self.cells)


def census(handle: Handle, max_period: float | None) -> Census:
    objects = []

    def take(
        code: str, name: str | None, kind: str, period: int, shift: bytes, speed: str | None, *counts: int
    ) -> None:
        objects.append(CountedObject(code, name, kind, period, unpack_cell(shift), speed, *counts))

    unsettled = handle.census(optional_count("max_period", max_period), take)
    return Census(objects, unsettled)


def placed_objects(handle: Handle, max_period: float | None) -> list[PlacedObject]:
    objects = []

    def take(code: str | None, name: str | None, kind: str, period: int, speed: str | None, *arrays: bytes) -> None:
        shift, low, high = map(unpack_cell, arrays[:3])
        cells, states = np.frombuffer(arrays[3], np.int64).reshape(-1, len(low)), np.frombuffer(arrays[4], np.uint8)
        motion = (period, shift, speed) if period else (None, None, None)
        objects.append(PlacedObject(code, name, kind, *motion, (low, high), cells, states))

    handle.visit_objects(optional_count("max_period", max_period), take)
    return objects
