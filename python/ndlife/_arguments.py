"""Checks what callers pass. A value is taken exactly or refused, never cast."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Optional, TypeVar, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cells = Union[NDArray[np.integer[Any]], Iterable[Sequence[int]]]
# The least corner and the greatest. None leaves a whole corner open, or one of its coordinates.
Box = Union[Cells, Iterable[Optional[Sequence[Optional[int]]]]]
Path = Union[str, os.PathLike[str]]
Number = TypeVar("Number", int, float)

BYTE_SIZE = re.compile(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)\s*(?:([kmgt])i?)?b?\s*", re.IGNORECASE)
SCIENTIFIC = re.compile(r"[0-9]+\.?[0-9]*e\+?[0-9]+", re.IGNORECASE)
POWER = re.compile(r"([0-9]{1,20})\^([0-9]{1,2})")
INT64 = np.iinfo(np.int64)
BATCH = 1 << 18  # cells converted at a time, which keeps the copies small and lets Ctrl-C interrupt


def is_integer(kind: type) -> bool:
    return issubclass(kind, (int, np.integer)) and not issubclass(kind, (bool, np.timedelta64))


def count(name: str, value: float, least: int = 0, bits: int = 64) -> int:
    """A float counts if it is whole, so that 1e6 means what it does to the program."""
    if isinstance(value, (float, np.floating)):
        if not np.isfinite(value) or value != int(value):
            raise TypeError(f"{name} must be a whole number, not {value}")
    elif not is_integer(type(value)):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not least <= int(value) < 1 << bits:
        raise ValueError(f"{name} must be at least {least} and below 2^{bits}, not {value}")
    return int(value)


def optional_count(name: str, value: float | None, bits: int = 32) -> int:
    """0 stands for None."""
    return 0 if value is None else count(name, value, 1, bits)


def byte_count(name: str, value: float | str | None) -> int:
    """From a number, or a text as the program takes it. 0 stands for None."""
    if not isinstance(value, str):
        return optional_count(name, value, bits=64)
    size = 0.0
    if match := BYTE_SIZE.fullmatch(value):
        size = float(match[1]) * 1024 ** " kmgt".index((match[2] or " ").lower())
    elif match := POWER.fullmatch(value):
        size = int(match[1]) ** int(match[2])
    elif SCIENTIFIC.fullmatch(value):
        size = float(value)
    if not 1 <= size < 1 << 64:
        raise ValueError(f"{name} must be a number of bytes, or a size such as '512M' or '1.5G', not {value!r}")
    return int(size)


def pair(name: str, values: Sequence[Number]) -> Sequence[Number]:
    if len(values) != 2:
        raise ValueError(f"{name} must be two numbers, not {len(values)}")
    return values


def pack_counts(name: str, values: Sequence[float], bits: int) -> bytes:
    if isinstance(values, (str, bytes)) or not isinstance(values, (Sequence, np.ndarray)):
        raise TypeError(f"{name} must be a tuple of integers, not {type(values).__name__}")
    return np.array([count(f"each of {name}", value, bits=bits) for value in values], f"uint{bits}").tobytes()


def as_array(name: str, values: object) -> NDArray[Any]:
    """Lists keep their items as objects, since NumPy would make 1 of True and a float of 2^63."""
    if isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise TypeError(f"{name} must not have masked values")
    if hasattr(values, "__array__"):
        return np.asarray(values)
    if isinstance(values, (str, bytes, Mapping)) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be an array or a list, not {type(values).__name__}")
    array = np.array(list(values), dtype=object)
    if any(issubclass(kind, (list, tuple, np.ndarray)) for kind in kinds_in(array)):
        raise ValueError(f"the rows of {name} differ in length")
    return array


def kinds_in(array: NDArray[Any]) -> set[type]:
    return set(map(type, array.ravel())) if array.dtype == object else {array.dtype.type}


def coordinates(name: str, values: object) -> NDArray[Any]:
    """An (n, N) array whose values fit int64. An empty list has no axes."""
    array = as_array(name, values)
    for kind in kinds_in(array):
        if not is_integer(kind):
            hint = "; World.from_dense takes a grid" if kind is np.bool_ else ""
            raise TypeError(f"{name} must hold integers, not {kind.__name__}{hint}")
    if array.shape == (0,):
        return array.reshape(0, 0)
    if array.ndim != 2 or not array.shape[1]:
        hint = "; World.from_dense takes a grid" if name == "cells" and array.ndim > 2 else ""
        raise ValueError(f"{name} must have the shape (cells, axes), not {array.shape}{hint}")
    if array.size and not np.can_cast(array.dtype, np.int64):
        for value in (int(array.min()), int(array.max())):
            if not INT64.min <= value <= INT64.max:
                raise OverflowError(f"{name} must fit int64, and {value} does not")
    return array


def cell_rows(cells: Cells) -> NDArray[Any]:
    if isinstance(cells, tuple) and cells and all(isinstance(part, np.ndarray) for part in cells):
        raise TypeError(
            "a tuple of arrays, as from np.nonzero, may hold an axis in each; give an (n, N) array or a list of cells"
        )
    return coordinates("cells", cells)


def looks_dense(cells: Cells, array: NDArray[Any], dims: int | None) -> bool:
    """Whether `cells`, which cell_rows made into `array`, was more likely meant as a grid of 0 and 1."""
    rows, axes = array.shape
    is_table = hasattr(cells, "__array__") or (isinstance(cells, Sequence) and rows and not isinstance(cells[0], tuple))
    if not is_table or not array.size or (dims == axes and axes > 2) or array.min() < 0 or array.max() > 1:
        return False
    if len({row.tobytes() for row in array[:BATCH].astype(bool)}) < rows:
        return True  # lists of cells seldom repeat one, and grids often repeat a row
    fills_unit_cube = 2 * rows > 1 << axes  # or most of it, as the block does
    return axes > 2 and not fills_unit_cube and int(array.sum()) > 2


def grid_hint(cells: Cells, array: NDArray[Any], dims: int | None) -> str | None:
    if not looks_dense(cells, array, dims):
        return None
    rows, axes = array.shape
    return (
        f"this looks like a {rows} x {axes} grid of 0 and 1, but each row is read as the coordinates of a cell in "
        f"{axes}D; use World.from_dense for a grid, or a list of tuples for cells"
    )


def pack_offset(offset: Sequence[int], dims: int) -> bytes:
    if not isinstance(offset, (Sequence, np.ndarray)) or isinstance(offset, (str, bytes)):
        raise TypeError(f"the offset must be a tuple of integers, not {type(offset).__name__}")
    if len(offset) > dims:
        raise ValueError(f"the offset has {len(offset)} axes, but the world has {dims}")
    return coordinates("the offset", [offset]).astype(np.int64).tobytes() if len(offset) else b""


def turn_text(turn: str | None) -> str | None:
    if turn is not None and not isinstance(turn, str):
        raise TypeError(f"an orientation is a text such as 'y,-x', not {type(turn).__name__}")
    return turn


def with_ends(corner: Any, ends: Sequence[int]) -> Any:
    if corner is None:
        return ends
    if not isinstance(corner, (tuple, list)) or len(corner) != len(ends):
        return corner
    return [end if value is None else value for value, end in zip(corner, ends)]


def closed(box: Box, extent: Sequence[Sequence[int]]) -> Any:
    """Takes the open ends from another box."""
    is_pair = isinstance(box, (tuple, list)) and len(box) == len(extent)
    return [with_ends(corner, ends) for corner, ends in zip(box, extent)] if is_pair else box


def corners(box: Box, dims: int) -> NDArray[np.int64]:
    """An open end becomes that of int64."""
    box = closed(box, ([INT64.min] * dims, [INT64.max] * dims))
    array = coordinates("box", box)
    if array.shape != (2, dims):
        raise ValueError(f"box must be (min, max) with {dims} coordinates each, not of the shape {array.shape}")
    array = array.astype(np.int64)
    if (array[0] > array[1]).any():
        raise ValueError(f"box has a min of {array[0].tolist()}, which passes its max of {array[1].tolist()}")
    return array


def dense_grid(values: object) -> NDArray[Any]:
    array = as_array("grid", values)
    for kind in kinds_in(array):
        if not is_integer(kind) and kind not in (bool, np.bool_):
            raise TypeError(f"grid must hold booleans, or the integers 0 and 1, not {kind.__name__}")
    if not array.ndim:
        raise ValueError("grid must have at least one axis")
    return array


def check_states(name: str, array: NDArray[Any], states: int) -> None:
    if array.dtype != bool and array.size and (array.min() < 0 or array.max() >= states):
        allowed = "0 and 1" if states == 2 else f"0 to {states - 1}"
        raise ValueError(f"{name} must hold only {allowed}, not {array.min()} to {array.max()}")


def cell_states(values: ArrayLike, cells: int, states: int) -> NDArray[np.uint8]:
    """A state for each of so many cells, from as many or from one for all."""
    array = np.full(cells, values) if is_integer(type(values)) else as_array("states", values)
    for kind in kinds_in(array):
        if not is_integer(kind):
            raise TypeError(f"states must hold integers, not {kind.__name__}")
    if array.shape != (cells,):
        raise ValueError(f"states must have the shape ({cells},), one for each cell, not {array.shape}")
    check_states("states", array, states)
    return array.astype(np.uint8)


def live_cells(grid: NDArray[Any], origin: Sequence[int]) -> Iterator[tuple[NDArray[np.int64], NDArray[np.uint8]]]:
    """Batches of the cells of a grid that is indexed [..., z, y, x], and of their states."""
    corner = coordinates("origin", [origin]).astype(np.int64)[0]
    if len(corner) != grid.ndim:
        raise ValueError(f"origin must have the grid's {grid.ndim} axes, not {len(corner)}")
    if any(int(low) + side - 1 > INT64.max for low, side in zip(corner, grid.shape[::-1])):
        raise OverflowError("from that origin the grid passes the range of int64")
    places = grid.reshape(-1)
    for first in range(0, grid.size, BATCH):
        filled = first + np.flatnonzero(places[first : first + BATCH])
        yield np.stack(np.unravel_index(filled, grid.shape)[::-1], axis=1) + corner, places[filled].astype(np.uint8)


def unpack_cell(data: bytes) -> tuple[int, ...]:
    return tuple(np.frombuffer(data, np.int64).tolist())
