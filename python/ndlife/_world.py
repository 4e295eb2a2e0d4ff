"""The World class."""

from __future__ import annotations

import io
import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _making, _measure, _objects, _reading
from ._arguments import (
    Box,
    Cells,
    cell_rows,
    corners,
    count,
    dense_grid,
    grid_hint,
    optional_count,
    pack_counts,
    pack_offset,
    turn_text,
    unpack_cell,
)
from ._context import Options, new_handle, readable, warn
from ._files import BoundedText, File, destination_of, encoded
from ._making import padded, padded_dims, refusal
from ._objects import Census, PlacedObject
from ._pictures import Animation, Page, Picture, pack_picture

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

UNION, INTERSECTION, DIFFERENCE = range(3)  # ndlife_operation
MOST_CELLS_SHOWN = 100_000_000  # a notebook draws a world automatically, so that must be quick


@dataclass(frozen=True)
class Identity:
    """What a pattern becomes: "still life", "oscillator", "spaceship", "extinct" or "unknown".

    What does not apply is None. For "unknown", `gave_up` names the limit: "generation" or "population".
    """

    kind: str
    period: int | None
    shift: tuple[int, ...] | None
    first_generation: int | None
    gave_up: str | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in vars(self).items() if name != "gave_up" or value)
        return f"Identity({', '.join(shown)})"


class World:
    """A rule, a generation and the cells of a lattice or a grid.

    Cells are int64 coordinates, x first. A box is (min, max), both inclusive. Dense grids are indexed [..., z, y, x].
    State 1 is live, and a rule may have dying states from 2 up; "the cells" are all that are not dead.
    Threads that share a world take turns.
    """

    # ---- Making one ----

    def __init__(
        self,
        cells: Cells = (),
        rule: str | None = None,
        dims: int | None = None,
        engine: str = "auto",
        *,
        states: ArrayLike | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Starts from an (n, N) integer array or a list of tuples, padded with zeros up to `dims` axes.

        The default rule is B3/S23. `states` gives the state of each cell, or one for all; by default they are live.
        The other options are `device`, `kernel_shape`, `threads` and `memory` (bytes, or as in "1G").
        """
        array = cell_rows(cells)
        hint = grid_hint(cells, array, dims)
        self._open(engine, options)
        try:
            _making.create(self, array.shape[1], rule, dims)
        except ValueError as error:
            if hint:
                raise refusal(str(error), hint) from None
            raise
        if hint:
            warn(hint)
        _making.add(self, array, states)

    @classmethod
    def from_dense(
        cls,
        grid: ArrayLike,
        rule: str | None = None,
        dims: int | None = None,
        engine: str = "auto",
        *,
        origin: Sequence[int] | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Starts from a grid of booleans or of states. Its first element is the cell at `origin`, x first.

        By default that is 0, except that the grid is centred on the rule's bounded axes.
        """
        array = dense_grid(grid)
        world = cls.__new__(cls)._open(engine, options)
        _making.from_dense(world, array, origin, rule, dims)
        return world

    @classmethod
    def load(
        cls,
        path: File,
        rule: str | None = None,
        dims: int | None = None,
        engine: str = "auto",
        *,
        format: str | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Reads any file that the program does, with its rule and generation. The format is found from the content.

        A file object, text or binary, may stand for the path.
        """
        world = cls.__new__(cls)._open(engine, options)
        _making.load(world, path, format, rule, dims)
        return world

    @classmethod
    def parse(
        cls,
        text: str | bytes,
        rule: str | None = None,
        dims: int | None = None,
        engine: str = "auto",
        *,
        format: str | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """As `load`, from what a file would hold: a drawing, RLE, a list of cells, an apgcode such as "xq4_153"..."""
        if not isinstance(text, (str, bytes, bytearray)):
            raise TypeError(f"text must be a str or bytes, not {type(text).__name__}")
        file = io.BytesIO(encoded(text))
        file.name = "<text>"
        return cls.load(file, rule, dims, engine, format=format, **options)

    @classmethod
    def soup(
        cls,
        size: Sequence[float],
        density: float = 0.5,
        seed: int = 1,
        *,
        copies: float = 1,
        spread: float = 0,
        rule: str | None = None,
        dims: int | None = None,
        engine: str = "auto",
        **options: Unpack[Options],
    ) -> Self:
        """The program's --soup: random blocks of this size, x first, with corners from 0 to spread - 1."""
        sides = pack_counts("a soup's sides", size, 64)
        world = cls.__new__(cls)._open(engine, options)
        _making.create(world, len(size), rule, dims)
        world._handle.add_soup(sides, density, count("seed", seed), count("copies", copies), count("spread", spread))
        return world

    @classmethod
    def swarm(
        cls,
        pattern: World | Cells,
        copies: float,
        spread: float,
        seed: int = 1,
        *,
        orient: str | None = None,
        rule: str | None = None,
        dims: int | None = None,
        engine: str = "auto",
        **options: Unpack[Options],
    ) -> Self:
        """The program's --copies: copies of a pattern, each moved at random by 0 to spread - 1 along every axis.

        With orient="random" each is first turned about the origin, and with one such as "y,-x" all are turned alike.
        A pattern that is a World gives its generation, and its rule unless another is named.
        """
        if not (orient is None or isinstance(orient, str)):
            raise ValueError(f"orient must be 'random', an orientation such as 'y,-x', or None, not {orient!r}")
        draws = count("seed", seed), count("copies", copies, 1), count("spread", spread, 1)
        source = pattern if isinstance(pattern, World) else World(pattern, rule, dims)
        shape = source
        if orient not in (None, "random"):
            shape = World(rule=source.rule, dims=padded_dims(source.dims, dims)).place(source, orient=orient)
        with source._lock:
            cells, states, generation = shape.cells(), shape.cell_states(), source.generation
        world = cls.__new__(cls)._open(engine, options)
        if rule is None or source is not pattern:
            world._handle.create(padded_dims(source.dims, dims), source.rule)
        else:
            _making.create(world, source.dims, rule, dims)
        world._handle.set_generation(generation)
        world._handle.add_swarm(padded(cells, world.dims), states.tobytes(), orient == "random", *draws)
        return world

    def _open(self, engine: str, options: Options) -> Self:
        self._handle = new_handle(engine, options)
        self._settings = engine, options
        self._lock = threading.RLock()
        return self

    # ---- Changing it ----

    def step(self, n: float = 1) -> Self:
        """Advances n generations. After an error or Ctrl-C the world is whole, at the last finished generation."""
        with self._lock:
            self._handle.step(count("the number of generations", n))
        return self

    def run(
        self, n: float, *, stop_above: float | None = None, stop_below: float | None = None, stop_extinct: bool = False
    ) -> str:
        """Advances n generations, or up to the first whose population passes a limit.

        It says what stopped it: "generation", "population" or "extinct".
        """
        limits = _measure.limits_of(stop_above, stop_below, stop_extinct)
        with self._lock:
            return self._handle.step_within(count("the number of generations", n), *limits)

    def trace(
        self,
        n: float,
        every: float = 1,
        *,
        measure: str | Sequence[str] = (),
        box: Box | None = None,
        stop_above: float | None = None,
        stop_below: float | None = None,
        stop_extinct: bool = False,
    ) -> dict[str, NDArray[Any]]:
        """Advances as `run` does, and gives the columns of the program's --trace, ready for pandas.DataFrame.

        The rows are the start, every so many generations, and the end. `measure` adds any of "density", "births" and
        "deaths", and `box` adds "box_population". What does not apply is NaN.
        """
        n, every = count("the number of generations", n), count("every", every, 1)
        limits = _measure.limits_of(stop_above, stop_below, stop_extinct)
        with self._lock:
            return _measure.trace(self, n, every, _measure.measures_of(measure), box, limits)

    def place(self, pattern: World | Cells, at: Sequence[int] = (), orient: str | None = None) -> Self:
        """The program's --place: adds a pattern, turned about the origin as in "y,-x", and then moved by `at`."""
        source = pattern if isinstance(pattern, World) else World(pattern, dims=self.dims)
        with self._locked_with(source):
            self._handle.place(source._handle, turn_text(orient), pack_offset(at, self.dims))
        return self

    def add(self, cells: Cells, states: ArrayLike | None = None) -> Self:
        """Adds cells, live or in these states, padded with zeros up to the world's axes. The lower state wins."""
        array = cell_rows(cells)
        hint = grid_hint(cells, array, self.dims)
        if array.shape[1] > self.dims:
            raise refusal(f"the cells have {array.shape[1]} axes, but the world has {self.dims}", hint)
        if hint:
            warn(hint)
        with self._lock:
            _making.add(self, array, states)
        return self

    def clear(self, box: Box | None = None) -> Self:
        """Kills the cells in the box, or all."""
        with self._lock:
            self._handle.clear(self._pack(box))
        return self

    def _pack(self, box: Box | None) -> bytes | None:
        return None if box is None else corners(box, self.dims).tobytes()

    # ---- Making others from it. They keep its rule, generation, states and options. ----

    def moved(self, offset: Sequence[int]) -> Self:
        """A copy with the offset added to each cell."""
        return self._transformed(None, offset)

    def turned(self, orient: str) -> Self:
        """A copy that is turned or reflected about the origin. With "y,-x" the new x is the old y."""
        return self._transformed(orient, ())

    def _transformed(self, orient: str | None, offset: Sequence[int]) -> Self:
        result = self._blank()
        with self._lock:
            result._handle.transform(self._handle, turn_text(orient), pack_offset(offset, self.dims))
        return result

    def orientations(self) -> list[str]:
        """An argument of `turned` for each distinct shape that it can give. The first changes nothing."""
        found: list[str] = []
        with self._lock:
            self._handle.orientations(found.append)
        return found

    def cropped(self, box: Box) -> Self:
        """A copy with only the cells in the box."""
        result = self._blank()
        with self._lock:
            result._handle.crop(self._handle, self._pack(box))
        return result

    def __or__(self, other: World) -> Self:
        """The cells of either. The lower state wins."""
        return self._combined(UNION, other) if isinstance(other, World) else NotImplemented

    def __and__(self, other: World) -> Self:
        """This world's cells where the other has one too."""
        return self._combined(INTERSECTION, other) if isinstance(other, World) else NotImplemented

    def __sub__(self, other: World) -> Self:
        """This world's cells where the other has none."""
        return self._combined(DIFFERENCE, other) if isinstance(other, World) else NotImplemented

    def _combined(self, operation: int, other: World) -> Self:
        result = self._blank()
        with self._locked_with(other):
            result._handle.combine(self._handle, operation, other._handle)
        return result

    def _blank(self) -> Self:
        return type(self).__new__(type(self))._open(*self._settings)

    @contextmanager
    def _locked_with(self, other: World) -> Iterator[None]:
        first, second = sorted((self._lock, other._lock), key=id)  # one order in every thread, so no deadlock
        with first, second:
            yield

    # ---- Queries ----

    @property
    def dims(self) -> int:
        """The number of axes."""
        return self._handle.dims()

    @property
    def rule(self) -> str:
        """The rule, as in B3/S23. Setting it keeps the cells, which must fit its states and its grid."""
        return self._handle.rule()

    @rule.setter
    def rule(self, rule: str) -> None:
        if not isinstance(rule, str):
            raise TypeError(f"rule must be a string, not {type(rule).__name__}")
        changed = self._blank()
        with self._lock:
            changed._handle.with_rule(self._handle, rule)
            _making.check_rule(changed, rule)
            self._handle = changed._handle

    @property
    def grid(self) -> tuple[int, ...]:
        """The side of the rule's grid on each axis; 0 is unbounded. An axis of side w runs from -(w // 2)."""
        return unpack_cell(self._handle.grid())

    @property
    def generation(self) -> int:
        """The generations stepped, plus those of a loaded file."""
        with self._lock:
            return self._handle.generation()

    @property
    def engine(self) -> str:
        """The engine that holds the cells, or the one asked for until a choice is needed."""
        with self._lock:
            return self._handle.engine_and_device()[0]

    @property
    def device(self) -> str:
        """The name of the engine's OpenCL device, or "host"."""
        with self._lock:
            return readable(self._handle.engine_and_device()[1])

    @property
    def population(self) -> int:
        """The number of cells that are not dead, exact at any size."""
        with self._lock:
            return self._handle.population()

    @property
    def states(self) -> tuple[int, ...]:
        """The number of cells in each state from 1."""
        with self._lock:
            return unpack_cell(self._handle.count_states()) if self._handle.states() > 2 else (self.population,)

    @property
    def density(self) -> float | None:
        """The population over the positions of the grid, or None if an axis is unbounded."""
        return self.population / math.prod(self.grid) if all(self.grid) else None

    @property
    def bounds(self) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
        """The smallest box that holds the cells, or None when there are none."""
        with self._lock:
            low, high = map(unpack_cell, self._handle.bounds())
        return (low, high) if low <= high else None

    @property
    def digest(self) -> str | None:
        """The program's 16 hex digits, the same on every engine. None past 10 M cells if folded, or 2^32 in a tree."""
        with self._lock:
            try:
                return f"{self._handle.digest():016x}"
            except OverflowError:
                return None

    def count(self, box: Box | None = None) -> int:
        """The number of cells in the box, found without listing them."""
        with self._lock:
            return self.population if box is None else self._handle.count(self._pack(box))

    def density_grid(self, bin: float | Sequence[float], box: Box | None = None) -> NDArray[np.int64]:
        """Cuts the box of `to_dense` into bins from its min, and counts the cells in each, indexed [..., z, y, x].

        `bin` is the side of a bin on every axis, or its sides on the first few; the later axes are then summed.
        """
        with self._lock:
            return _measure.density_grid(self, bin, box)

    def identify(self, limit: float | None = None, box: Box | None = None) -> Identity:
        """Looks up to `limit` generations ahead for a repeat, moved or not. The world stays as it is.

        The default is 10,000 generations, or until the pattern has grown tenfold and past a million cells. With a box,
        it looks at the cells in that alone.
        """
        if box is not None:
            return self.cropped(box).identify(limit)
        arguments = () if limit is None else (count("limit", limit),)
        with self._lock:
            kind, period, shift, first, gave_up = self._handle.identify(*arguments)
        return Identity(
            kind, period or None, unpack_cell(shift) if period else None, None if kind == "unknown" else first, gave_up
        )

    def census(self, box: Box | None = None, *, max_period: float | None = None) -> Census:
        """Splits the cells into objects that repeat by themselves, and counts them. The world stays as it is.

        With a box, it looks at the cells in that alone. The default `max_period` is 1,024.
        """
        world = self if box is None else self.cropped(box)
        with world._lock:
            return _objects.census(world._handle, max_period)

    def objects(self, box: Box | None = None, *, max_period: float | None = None) -> list[PlacedObject]:
        """Each object that `census` counts, and each unsettled cluster, with its place and cells."""
        world = self if box is None else self.cropped(box)
        with world._lock:
            return _objects.placed_objects(world._handle, max_period)

    # ---- Reading cells and saving ----

    def cells(self, box: Box | None = None) -> NDArray[np.int64]:
        """The (n, dims) array of the cells in the box, or of all, sorted by last axis first."""
        return np.frombuffer(_reading.gather(self, box, wants_states=False), np.int64).reshape(-1, self.dims)

    def cell_states(self, box: Box | None = None) -> NDArray[np.uint8]:
        """The state of each cell that `cells` gives."""
        return np.frombuffer(_reading.gather(self, box, wants_states=True), np.uint8)

    def to_dense(self, box: Box | None = None) -> NDArray[Any]:
        """The box as a grid indexed [..., z, y, x], whose first element is the box's min.

        It holds booleans, or uint8 states if the rule has dying ones. The default box is the bounds, widened to the
        rule's grid on its bounded axes.
        """
        return _reading.to_dense(self, box)

    def save(
        self, path: File, box: Box | None = None, *, format: str | None = None, **picture: Unpack[Picture]
    ) -> None:
        """Writes the cells in the box, or all, atomically. The format comes from the extension, else from `format`.

        A file object, text or binary, may stand for the path. Its name then counts only if no format is given.
        The rest are the program's options for pictures: size, view, axes (counted from 0 for x), angle, turntable,
        colour, dark, caption, bare and fps.
        """
        with self._lock:
            self._handle.save(*destination_of(path, format), format, self._pack(box), pack_picture(picture))

    @overload
    def animate(
        self,
        n: float = 0,
        path: None = None,
        *,
        every: float | None = None,
        box: Box | None = None,
        **picture: Unpack[Picture],
    ) -> Animation: ...

    @overload
    def animate(
        self,
        n: float,
        path: File,
        *,
        every: float | None = None,
        box: Box | None = None,
        format: str | None = None,
        **picture: Unpack[Picture],
    ) -> None: ...

    def animate(
        self,
        n: float = 0,
        path: File | None = None,
        *,
        every: float | None = None,
        box: Box | None = None,
        format: str | None = None,
        **picture: Unpack[Picture],
    ) -> Animation | None:
        """Advances n generations, with a frame at the start, after every so many, and at the end.

        By default there are at most about 120 frames. It returns a GIF that a notebook plays, or writes one to the
        path, which may instead name an .html page, or number a file for each frame, as "frame-%04d.png" does. The rest
        is as for `save`.
        """
        if path is None:
            if format not in (None, "gif"):
                raise ValueError(f"an Animation is a GIF; for {format!r}, give a path")
            gif = io.BytesIO()
            self.animate(n, gif, every=every, box=box, format="gif", **picture)
            return Animation(gif.getvalue())
        run = count("the number of generations", n), optional_count("every", every, 64)
        with self._lock:
            self._handle.save(*destination_of(path, format), format, self._pack(box), pack_picture(picture), *run)
        return None

    def view(
        self, n: float = 0, *, every: float | None = 1, box: Box | None = None, **picture: Unpack[Picture]
    ) -> Page:
        """The viewer's page, which a notebook shows, with the next n generations recorded. The world stays as it is.

        The arguments are those of `animate`, but `size` is that of the frame in the notebook.
        """
        world = self.copy() if count("the number of generations", n) else self
        page = io.BytesIO()
        world.animate(n, page, every=every, box=box, format="html", **picture)
        return Page(page.getvalue(), picture.get("size"))

    def to_text(self, format: str = "txt", box: Box | None = None) -> str:
        """What `save` would write in a text format, such as "rle", "cells" or "slices"."""
        with self._lock:
            file = BoundedText(self._handle.spare_memory())
            self.save(file, box, format=format)
        return file.getvalue()

    def _to_bytes(self, format: str) -> bytes:
        file = io.BytesIO()
        self.save(file, format=format)
        return file.getvalue()

    # ---- Python's protocols ----

    def copy(self) -> Self:
        """An independent world with the same rule, generation, cells and options."""
        return self._transformed(None, ())

    def __eq__(self, other: object) -> bool:
        """Whether both have the same cells in the same states, whatever their rules and generations."""
        if not isinstance(other, World):
            return NotImplemented
        with self._locked_with(other):
            return self._handle.equal(other._handle)

    __hash__ = object.__hash__  # a world changes, so as a key it stands for itself

    def __getstate__(self) -> tuple[bytes, str, Options]:
        return (self._to_bytes("ndl"), *self._settings)

    def __setstate__(self, state: tuple[bytes, str, Options]) -> None:
        snapshot, engine, options = state
        _making.load(self._open(engine, options), io.BytesIO(snapshot), None, None, None)

    def __repr__(self) -> str:
        with self._lock:
            return f"<ndlife.World {self.dims}D {self.rule}, generation {self.generation}, {self.population} cells>"

    def _repr_png_(self) -> bytes | None:
        return self._to_bytes("png") if self.population <= MOST_CELLS_SHOWN else None
