"""Checks the layering of host/ and kernels/ from their #include lines. Usage: check_layers.py ROOT"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

# Each folder may use only those after it.
LAYERS = (
    "host/apps",
    "host/analysis",
    "host/files",
    "host/formats",
    "host/render",
    "host/io",
    "host/world",
    "host/engines",
    "host/opencl",
    "host/rule",
    "host/base",
    "kernels",
    "host/util",
    "host/include",
)
# ndlife-mpi implements an engine, so it alone among the programs may use the library's inner headers.
INNER_APP = "host/apps/mpi"
OPEN_TO_APPS = ("host/apps", "host/util", "host/include")
# Every other folder of host/engines/ and kernels/ is an engine's own.
SHARED_KERNELS = ("kernels/common", "kernels/primitives")
INCLUDE_PATH = ("host", "host/include", "kernels")


class Include(NamedTuple):
    source: PurePosixPath
    line: int
    header: PurePosixPath

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: includes {self.header}"


def is_in(path: PurePosixPath, *folders: str) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def read_includes(root: Path, sources: list[PurePosixPath]) -> Iterator[Include]:
    """Leaves out the system's headers and generated ones."""
    for source in sources:
        for number, line in enumerate((root / source).read_text(encoding="utf-8").splitlines(), 1):
            if match := re.match(r'\s*#\s*include\s*["<]([^">]+)', line):
                candidates = (root / folder / match[1] for folder in (source.parent, *INCLUDE_PATH))
                if header := next((path for path in candidates if path.is_file()), None):
                    yield Include(source, number, PurePosixPath(header.resolve().relative_to(root)))


def layer_of(path: PurePosixPath) -> int:
    return next(index for index, layer in enumerate(LAYERS) if is_in(path, layer))


def belongs_to_an_engine(path: PurePosixPath) -> bool:
    return path.parent.parent != PurePosixPath("host") and (
        is_in(path, "host/engines", "kernels") and not is_in(path, *SHARED_KERNELS)
    )


def fault_of(include: Include) -> str | None:
    source, _, header = include
    if layer_of(header) < layer_of(source):
        return "which is in a higher layer"
    is_open_to_apps = is_in(header, *OPEN_TO_APPS) and not is_in(header, INNER_APP)
    if is_in(source, "host/apps") and not is_in(source, INNER_APP) and not is_open_to_apps:
        return "but a program may use only ndlife.h and util"
    owner = "host/analysis/search" if is_in(header, "kernels/search") else "host/engines"
    if belongs_to_an_engine(header) and not is_in(source, owner) and not belongs_to_an_engine(source):
        return "which is an engine's own"
    return None


def find_cycles(includes: list[Include]) -> Iterator[list[Include]]:
    """Among modules: a module is NAME.c with NAME.h. Each back edge of a depth-first search gives one cycle."""
    edges: dict[PurePosixPath, dict[PurePosixPath, Include]] = {}
    for include in includes:
        user, used = include.source.with_suffix(""), include.header.with_suffix("")
        if user != used:
            edges.setdefault(user, {}).setdefault(used, include)
    finished: set[PurePosixPath] = set()

    def visit(modules: list[PurePosixPath], path: list[Include]) -> Iterator[list[Include]]:
        for used, include in edges.get(modules[-1], {}).items():
            if used in modules:
                yield [*path[modules.index(used) :], include]
            elif used not in finished:
                yield from visit([*modules, used], [*path, include])
        finished.add(modules[-1])

    for module in edges:
        if module not in finished:
            yield from visit([module], [])


def check(root: Path) -> list[str]:
    files = sorted(path for folder in ("host", "kernels") for path in (root / folder).rglob("*"))
    sources = [PurePosixPath(path.relative_to(root)) for path in files if path.suffix in (".c", ".h", ".cl")]
    if not sources:
        return [f"{root}: has no sources"]
    if strays := [f"{source}: is in no layer" for source in sources if not is_in(source, *LAYERS)]:
        return strays
    includes = list(read_includes(root, sources))
    faults = [f"{include}, {fault}" for include in includes if (fault := fault_of(include))]
    return faults + ["\n    ".join(["a cycle of modules:", *map(str, cycle)]) for cycle in find_cycles(includes)]


if __name__ == "__main__":
    sys.exit("\n".join(check(Path(sys.argv[1]).resolve())) or None)
