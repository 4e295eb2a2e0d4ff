"""The workloads, and the programs that a user would pick instead of ndlife. Each reports its stepping time alone."""

import csv
import math
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import numpy_peer
from numpy_peer import Cells


@dataclass(frozen=True)
class Workload:
    name: str
    size: str  # of a soup; or a file in data/, for a swarm of it
    density: float
    seed: int
    copies: int
    spread: int
    rule: str
    generations: int
    peer: str
    population: int
    digest: str

    @property
    def pattern(self) -> Path | None:
        return None if self.size[0].isdigit() else Path(__file__).resolve().parents[1] / "data" / self.size

    def start_options(self) -> list[object]:
        """What makes ndlife start from this workload."""
        start: list[object] = (
            [self.pattern, "--orient", "random"] if self.pattern else ["--soup", self.size, "--density", self.density]
        )
        return [*start, "--seed", self.seed, "--copies", self.copies, "--spread", self.spread]

    def check(self, runner: str, population: int, digest: str) -> None:
        if (population, digest) != (self.population, self.digest):
            sys.exit(f"race: {runner} got {self.name} wrong: {population} cells, digest {digest}")


def read_workloads() -> dict[str, Workload]:
    with Path(__file__).with_name("workloads.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    types = Workload.__annotations__
    return {row["name"]: Workload(**{key: types[key](text) for key, text in row.items()}) for row in rows}


def output_of(command: list[str]) -> str:
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    except OSError as error:
        sys.exit(f"race: cannot run {command[0]}: {error.strerror}")
    if done.returncode:
        sys.exit(f"race: `{' '.join(command)}` failed with status {done.returncode}")
    return done.stdout


def soup_cells(work: Workload) -> Cells:
    """The soup that `ndlife run --soup` makes."""
    size = [int(side) for side in work.size.split("x")]
    corner_draws = len(size) if work.spread else 0
    draws = numpy_peer.draws(work.seed, work.copies, corner_draws + math.prod(size))
    copy, index = np.nonzero((draws[:, corner_draws:] >> np.uint64(11)) * 2.0**-53 < work.density)
    cells: Cells = np.stack(np.unravel_index(index, size, order="F"), 1)
    if work.spread:
        cells = np.unique(cells + (draws[copy, :corner_draws] % np.uint64(work.spread)).astype(np.int64), axis=0)
    return cells


def read_pattern(path: Path) -> Cells:
    """A drawing, or a list of cells."""
    lines = [line for line in path.read_text().splitlines() if not line.startswith("# ")]
    if set(lines[0]) <= set(".#"):
        return np.array([(x, y) for y, line in enumerate(lines) for x, mark in enumerate(line) if mark == "#"])
    return np.loadtxt(lines, np.int64)


def start_cells(work: Workload) -> Cells:
    if work.pattern:
        return numpy_peer.swarm(read_pattern(work.pattern), work.seed, work.copies, work.spread)
    return soup_cells(work)


def as_rle(cells: Cells, rule: str) -> str:
    def run(count: int, symbol: str) -> str:
        return f"{count}{symbol}" if count else ""

    x, y = (cells[np.lexsort(cells.T)] - cells.min(0)).T
    rows = np.diff(y, prepend=0)
    gaps = np.where(rows > 0, x, np.diff(x, prepend=-1) - 1)
    items = (f"{run(row, '$')}{run(gap, 'b')}o\n" for row, gap in zip(rows.tolist(), gaps.tolist()))
    return f"x = {x.max() + 1}, y = {y.max() + 1}, rule = {rule}\n{''.join(items)}!\n"


def time_quicklife(work: Workload, repeats: int) -> float:
    def once(path: Path) -> float:
        steps = ["-m", str(work.generations), "-i", str(work.generations)]
        output = output_of(["bgolly", "-a", "QuickLife", "-M", "8000", "-b", "-q", "-q", *steps, str(path)])
        loaded, finished = output.split()[-2:]
        return float(finished) - float(loaded)

    with TemporaryDirectory() as folder:
        path = Path(folder, "soup.rle")
        path.write_text(as_rle(start_cells(work), work.rule))
        return min(once(path) for _ in range(repeats))


def time_numpy(work: Workload, repeats: int) -> float:
    def once(start: Cells) -> float:
        final, seconds = numpy_peer.run(start, work.rule, work.generations)
        work.check("NumPy", len(final), numpy_peer.digest(final))
        return seconds

    cells = start_cells(work)
    return min(once(cells) for _ in range(repeats))


PEERS = {"quicklife": ("QuickLife", time_quicklife), "numpy": ("NumPy", time_numpy)}
