"""Searches of many soups, and surveys of many rules."""

from __future__ import annotations

import io
import json
import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Union

from ._arguments import Path, count, optional_count, pack_counts, pair
from ._context import Options, new_handle
from ._files import File, destination_of, encoded, is_path, method_of, source_of
from ._objects import CountedObject
from ._pictures import Picture, pack_picture
from ._world import World

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

Seeds = Union[range, tuple[float, float]]


@dataclass(frozen=True)
class FoundObject(CountedObject):
    """One kind of object that soups left, with the least seed that gave it."""

    seed: int


@dataclass(frozen=True)
class SearchResult:
    """The fields of the program's `search --json`. Each of `seeds` is a first and a last."""

    rule: str
    dims: int
    symmetry: str
    seeds: list[tuple[int, int]]
    soups: int
    died: int
    settled: int
    unsettled: int
    exploded: int
    verdict: str | None
    growth: float
    fates: dict[str, dict[str, int | None]]
    objects: list[FoundObject]

    @property
    def spaceships(self) -> list[str]:
        """Their codes."""
        return [found.code for found in self.objects if found.kind == "spaceship"]


def seed_ends(seeds: Seeds) -> tuple[int, int]:
    if isinstance(seeds, range):
        if seeds.step != 1 or not seeds:
            raise ValueError(f"a range of seeds has a step of 1 and is not empty, unlike {seeds}")
        seeds = (seeds[0], seeds[-1])
    if not isinstance(seeds, (tuple, list)):
        raise TypeError(f"seeds must be a range, or a first and a last, not {type(seeds).__name__}")
    first, last = pair("seeds", seeds)
    return count("the first seed", first), count("the last seed", last)


class Search:
    """The objects that soups of one kind leave. The result depends only on the settings and the seeds.

    >>> Search((16, 16)).run((1, 100)).result.objects[0].name
    'block'
    """

    def __init__(
        self,
        size: Sequence[float],
        density: float = 0.5,
        *,
        rule: str | None = None,
        dims: int | None = None,
        symmetry: str | None = None,
        max_generations: float | None = None,
        max_population: float | None = None,
        engine: str = "auto",
        **options: Unpack[Options],
    ) -> None:
        self._open(engine, options)
        self._handle.create_search(
            rule,
            optional_count("dims", dims),
            pack_counts("a soup's sides", size, 64),
            density,
            symmetry,
            optional_count("max_generations", max_generations, 64),
            optional_count("max_population", max_population, 64),
        )

    def _open(self, engine: str, options: Options) -> Self:
        self._engine, self._options = engine, options
        self._handle, self._lock = new_handle(engine, options), threading.RLock()
        return self

    @classmethod
    def load(cls, file: File, *, engine: str = "auto", **options: Unpack[Options]) -> Self:
        """Reads what `save`, a checkpoint or the program's --json wrote."""
        search = cls.__new__(cls)._open(engine, options)
        search._handle.load_search(
            source_of(file)[0] if is_path(file) else encoded(method_of(file, "read")()), is_path(file)
        )
        return search

    def run(
        self, seeds: Seeds, *, checkpoint: Path | None = None, resume: bool = False, checkpoint_every: float = 600
    ) -> Self:
        """Adds the soups of a range of seeds, or from a first to a last, that it does not hold yet.

        After an error or Ctrl-C it holds those that were finished, and so does the checkpoint.
        """
        if resume and checkpoint is None:
            raise ValueError("resume needs a checkpoint")
        path = None if checkpoint is None else os.fsencode(checkpoint)
        with self._lock:
            self._handle.run_search(*seed_ends(seeds), path, resume, checkpoint_every)
        return self

    def merge(self, *others: Search) -> Self:
        """Adds other searches, in turn. One with shared seeds or different settings is refused."""
        for other in others:
            if not isinstance(other, Search):
                raise TypeError(f"expected a Search, not {type(other).__name__}; Search.load reads a file")
            text = other._text()
            with self._lock:
                self._handle.merge_search(text)
        return self

    @property
    def result(self) -> SearchResult:
        """What it holds now."""
        saved = json.loads(self._text())
        saved["seeds"] = [tuple(ends) for ends in saved["seeds"]]
        for found in saved["objects"]:
            found["shift"] = tuple(found["shift"])
        saved["objects"] = [FoundObject(**found) for found in saved["objects"]]
        return SearchResult(**{field.name: saved[field.name] for field in fields(SearchResult)})

    def soup(self, seed: int) -> World:
        """The soup of a seed, with its symmetry."""
        world = World.__new__(World)._open(self._engine, self._options)
        world._handle.load_search(self._text(), False)
        world._handle.search_soup(count("seed", seed))
        return world

    def save(self, file: File) -> None:
        """Writes the search as JSON."""
        path, write = destination_of(file, None)
        if os.path.splitext(path)[1].lower() == b".png":
            raise ValueError("save writes JSON; save_sheet draws the objects")
        with self._lock:
            self._handle.save_search(path, write)

    def save_sheet(self, file: File, **picture: Unpack[Picture]) -> None:
        """Writes a PNG of labelled pictures of the objects, spaceships first."""
        with self._lock:
            self._handle.save_sheet(*destination_of(file, "png"), pack_picture(picture))

    def _text(self) -> bytes:
        text = io.BytesIO()
        self.save(text)
        return text.getvalue()

    def __getstate__(self) -> tuple[str, Options, bytes]:
        return self._engine, self._options, self._text()

    def __setstate__(self, state: tuple[str, Options, bytes]) -> None:
        engine, options, text = state
        self._open(engine, options)._handle.load_search(text, False)

    def __repr__(self) -> str:
        result = self.result
        return f"<ndlife.Search of {result.rule} in {result.dims}D, {result.soups:,} soups>"

    def _repr_png_(self) -> bytes:
        sheet = io.BytesIO()
        self.save_sheet(sheet)
        return sheet.getvalue()


def list_rules(name: bytes, is_family: bool, dims: int) -> list[str]:
    found: list[bytes] = []
    new_handle("auto", {}).list_rules(name, is_family, count("dims", dims, 1, 32), found.append)
    return [rule.decode(errors="replace") for rule in found]


def read_rules(path: Path, dims: int = 2) -> list[str]:
    """The rules that a text file lists, as the program's --rules reads them."""
    if not is_path(path):
        raise TypeError(f"expected a path, not {type(path).__name__}")
    return list_rules(source_of(path)[0], False, dims)


def family(name: str, dims: int = 3) -> list[str]:
    """The rules of "bays", or within bounds as in "intervals:B5-9/S3-12" and "subsets:B3-6/S2-5"."""
    return list_rules(encoded(name), True, dims)


def survey(
    rules: Iterable[str], size: Sequence[float], seeds: Seeds, density: float = 0.5, **settings: Any
) -> list[SearchResult]:
    """Screens each rule, with the settings of Search. One whose first 16 soups all fail to settle gets no more."""
    if isinstance(rules, (str, bytes, os.PathLike)):
        raise TypeError("rules must be a list; read_rules and family make one")
    rules = list(rules)
    for rule in rules:  # a fault shows now, and not after hours of the rules before it
        Search(size, density, rule=rule, **settings)
    results = []
    for rule in rules:
        search = Search(size, density, rule=rule, **settings)
        search._handle.screen_search(*seed_ends(seeds))
        results.append(search.result)
    return results
