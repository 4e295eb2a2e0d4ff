"""Reads the cells in a box into arrays, if they fit the memory."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Box, closed, corners

if TYPE_CHECKING:
    from ._world import World

COORDINATE_BYTES = 8


def gather(world: World, box: Box | None, wants_states: bool) -> bytearray:
    gathered = bytearray()
    with world._lock:
        if box is None:
            cell_bytes = 1 if wants_states else world.dims * COORDINATE_BYTES
            check_memory(world, f"{world.population:,} cells", world.population * cell_bytes)
        spare = world._handle.spare_memory()

        def take(cells: bytes, states: bytes) -> None:
            batch = states if wants_states else cells
            if len(gathered) + len(batch) > spare:
                raise MemoryError(f"the cells in the box need more than the {spare:,} bytes that are free")
            gathered.extend(batch)

        world._handle.read_cells(world._pack(box), take)
    return gathered


def to_dense(world: World, box: Box | None) -> NDArray[Any]:
    kind = np.dtype(np.uint8 if world._handle.states() > 2 else bool)
    with world._lock:
        box = closed_box(world, box)
        if box is None:
            return np.zeros((0,) * world.dims, kind)
        low, high = box
        sides = [int(last) - int(first) + 1 for first, last in zip(low, high)]
        check_memory(world, f"{' x '.join(map(str, sides))} places", math.prod(sides))
        grid = np.zeros(sides[::-1], kind)
        strides = np.cumprod([1, *sides[:-1]])

        def mark(cells: bytes, states: bytes) -> None:
            places = np.frombuffer(cells, np.int64).reshape(-1, world.dims) - low
            grid.reshape(-1)[places @ strides] = np.frombuffer(states, kind)

        world._handle.read_cells(box.tobytes(), mark)
    return grid


def closed_box(world: World, box: Box | None) -> NDArray[np.int64] | None:
    """Ends a box's open sides where the default box does. None if nothing is left."""
    box = (None, None) if box is None else box
    widest = corners(box, world.dims)
    if not isinstance(box, (tuple, list)) or (widest == closed(box, [[0] * world.dims] * 2)).all():
        return widest
    extent = extent_of(world)
    if extent is None:
        return None
    narrowed = np.array(closed(box, extent), np.int64)
    return narrowed if (narrowed[0] <= narrowed[1]).all() else None


def extent_of(world: World) -> list[tuple[int, ...]] | None:
    bounds = (world.grid, world.grid) if all(world.grid) else world.bounds
    if bounds is None:
        return None
    axes = zip(world.grid, *bounds)
    return list(zip(*((-(side // 2), (side - 1) // 2) if side else (low, high) for side, low, high in axes)))


def check_memory(world: World, what: str, size: int) -> None:
    spare = world._handle.spare_memory()
    if size > spare:
        raise MemoryError(f"{what} need {size:,} bytes, and only {spare:,} are free; ask for a smaller box")
