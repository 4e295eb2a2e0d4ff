#!/usr/bin/env python3
"""Checks ndlife's files against Golly and NumPy. Needs Debian's golly and python3-numpy.

Each pattern in Golly's collection whose rule is Life-like, isotropic, Generations or Larger than Life, on any grid,
must load and, 100 generations on, have bgolly's cells. So must soups on every kind of grid. bgolly must read each 2D
format that ndlife writes, and numpy.load its .npy.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

GENERATIONS = 100
PATTERN_FILE = re.compile(r"\.(rle|mc|lif|mcl)(\.gz)?$")
STATED_RULE = re.compile(r"^(?:x\s*=.*?rule\s*=|#R |#RULE )\s*(\S+)", re.MULTILINE)
# Written apart from ndlife's own parser, so that a rule which it wrongly refuses counts as a failure.
RANGE_ONE = re.compile(r"(B[1-8]*(/?S[0-8]*)?|S[0-8]*/?B[1-8]*|[0-8]*/[1-8]*)[VH]?|Life", re.IGNORECASE)
COUNTS = r"(?:[0-8](?:-?[aceijknqrtwyz]+)?)*"
TWO_STATES = rf"(B(?!0){COUNTS}[/_]?S{COUNTS}|{COUNTS}/(?!0){COUNTS})[VH]?|MAP[A-Za-f][\w+/]+=*|Life"
GENERATIONS_RULE = rf"({COUNTS}/(?!0){COUNTS}|B(?!0){COUNTS}/S{COUNTS}|MAP[A-Za-f][\w+/]+=*)/\d{{1,3}}[VH]?"
LARGER_THAN_LIFE = r"R\d+,C\d+,M[01],S\d+\.\.\d+,B[1-9]\d*\.\.\d+,N[MNC]|\d+,[1-9]\d*(,\d+){3}"
ALGORITHMS = {
    "Generations": GENERATIONS_RULE,
    "QuickLife": TWO_STATES,
    "Larger than Life": LARGER_THAN_LIFE,
    "RuleLoader": "LifeHistory",
}
SOUP_RULES = ("B3/S23", "B36/S23", "B2/S34H", "B2/S013V")
ASYMMETRIC = "MAPAxQDSGsjgBkRFAUyeGhSoAAQJ4EkAMIxBIpFAGCIEg4hSBlAAFAjgQiQJgRAMUGCFAgAxUIIkgEkEAiBIAAYQA"
GRID_RULES = ("B3/S23", "B2-a3/S12e", "B2/S34H", "B2/S345/4", "B2-a3/S23/30", ASYMMETRIC)
GRIDS = ("T40,31", "T40,0", "P40,31", "T40+7,31", "T40,31-2", "K40*,31", "K40*+1,31", "K41,30*+1", "C40,31", "S40")


class Mismatch(Exception):
    """A program failed, or the two disagree."""


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Mismatch(f"{Path(command[0]).name} exited with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def expect_equal(ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Mismatch(f"ndlife has {ours!s:.200}, but its peer has {theirs!s:.200}")


def rule_of(path: Path) -> str:
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        data = gzip.decompress(data)
    text = data.decode("latin-1").replace("\r", "\n")
    stated = STATED_RULE.search(text)
    return stated[1] if stated else "Life"


def algorithm_for(rule: str) -> str | None:
    fits = (name for name, form in ALGORITHMS.items() if re.fullmatch(rf"({form})(:.+)?", rule, re.IGNORECASE))
    return next(fits, None)


@dataclass(frozen=True)
class Checker:
    ndlife: Path
    scratch: Path
    rules: Path

    def summary(self, path: Path, generations: int, *options: str | Path) -> dict[str, Any]:
        report = json.loads(run(self.ndlife, "run", path, "-g", str(generations), "--json", *options))
        return {key: report[key] for key in ("rule", "generation", "population", "digest")}

    def golly(self, path: Path, algorithm: str, until: int, suffix: str, *options: str) -> Path:
        out = self.scratch / f"golly{suffix}"
        out.unlink(missing_ok=True)
        run("bgolly", "-q", "-q", "-a", algorithm, "-m", str(until), *options, "-o", out, path)
        return out

    def same_cells(self, path: Path) -> None:
        """Through macrocell, the one format in which bgolly saves positions."""
        ours = self.summary(path, GENERATIONS)
        expect_equal(ours, self.summary(self.golly(path, "HashLife", ours["generation"], ".mc", "-i", "4"), 0))

    def same_shape(self, path: Path, algorithm: str, until: int | None = None, *options: str) -> None:
        """Through RLE, which bgolly saves without a position."""
        ours = self.scratch / "ours.rle"
        generation = self.summary(path, GENERATIONS, "-o", ours)["generation"]
        theirs = self.golly(path, algorithm, until or generation, ".rle", *options)
        if algorithm == "RuleLoader":
            run(self.ndlife, "convert", theirs, theirs := self.scratch / "without-history.rle")
        expect_equal(*("".join(re.findall(r"^[^#x].*", rle.read_text(), re.MULTILINE)) for rle in (ours, theirs)))

    def same_pattern(self, case: tuple[Path, str]) -> None:
        self.same_shape(*case, None, "-s", f"{self.rules}/")

    def same_soup(self, rule: str) -> None:
        path = self.scratch / "a.rle"
        self.soup("30x30", rule, path)
        self.same_shape(path, algorithm_for(rule) or "")

    def soup(self, size: str, rule: str, *outputs: Path) -> None:
        options = [word for path in outputs for word in ("-o", str(path))]
        run(self.ndlife, "run", "--soup", size, "-r", rule, "-g", "4", *options)

    def golly_reads(self, case: tuple[str, str]) -> None:
        """Of what a format keeps in ndlife's comment, Golly knows nothing."""
        rule, name = case
        path = self.scratch / name
        self.soup("90x40", rule, path)
        if ".rle" in name:
            self.same_cells(path)
        elif ".lif" in name:
            theirs = self.summary(self.golly(path, "HashLife", GENERATIONS, ".mc"), 0)
            expect_equal(self.summary(path, GENERATIONS) | {"generation": GENERATIONS}, theirs)
        else:
            self.same_shape(path, "QuickLife", GENERATIONS, "-r", rule)

    def numpy_reads(self, size: str) -> None:
        array, packed, listing = (self.scratch / name for name in ("a.npy", "a.npy.gz", "a.txt"))
        self.soup(size, "B/S012" if size == "2x2" else "B2/S12", array, packed, listing)
        cells = np.loadtxt(listing, dtype=np.int64, ndmin=2).tolist()
        expect_equal(cells, np.load(array).tolist())
        with gzip.open(packed) as file:
            expect_equal(cells, np.load(file).tolist())

    def reads_numpy(self, case: tuple[str, bool]) -> None:
        dtype, is_fortran = case
        grid = np.random.default_rng(1).random((5, 40, 70)) < 0.3
        cells = np.argwhere(grid)[:, ::-1]
        array = (grid if dtype == "bool" else cells).astype(dtype)
        path = self.scratch / "a.npy"
        np.save(path, np.asfortranarray(array) if is_fortran else np.ascontiguousarray(array))
        listing = run(self.ndlife, "convert", path, "-").splitlines()
        expect_equal(np.loadtxt(listing, dtype=np.int64).tolist(), cells.tolist())


def tally(title: str, check: Callable[[Any], None], cases: Iterable[Any]) -> bool:
    passed = failed = 0
    for case in cases:
        try:
            check(case)
            passed += 1
        except Mismatch as mismatch:
            print(f"FAILED {case}: {mismatch}", flush=True)
            failed += 1
    print(f"{title}: {passed} of {passed + failed}", flush=True)
    return passed > 0 and not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ndlife", type=Path, default=Path(__file__).parent.parent / "build/ndlife")
    parser.add_argument("--patterns", type=Path, default=Path("/usr/share/golly/Patterns"))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="check only every Nth pattern and soup")
    options = parser.parse_args()
    files = [p for p in sorted(options.patterns.rglob("*")) if PATTERN_FILE.search(p.name)][:: options.every]
    rules = {p: rule_of(p) for p in files}
    plain = [p for p in files if RANGE_ONE.fullmatch(rules[p]) and p.suffix != ".mcl"]
    others = [(p, algorithm_for(rules[p])) for p in files if p not in plain and algorithm_for(rules[p])]
    soups = [f"{rule}:{grid}" for rule in GRID_RULES for grid in GRIDS][:: options.every]
    written = [(r, f"a.{kind}{gz}") for r in SOUP_RULES for kind in ("rle", "lif", "cells") for gz in ("", ".gz")]
    types = ["bool"] + [order + kind for order in "<>" for kind in ("i1", "i2", "i4", "i8", "u2", "u8", "f4", "f8")]
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(options.ndlife.resolve(), Path(scratch), options.patterns.parent / "Rules")
        results = [
            tally("files that bgolly reads", checker.golly_reads, written),
            tally("arrays that NumPy reads", checker.numpy_reads, ("2x2", "99", "90x40", "9x9x9", "4x4x4x4x4")),
            tally("arrays read from NumPy", checker.reads_numpy, [(t, f) for t in types for f in (False, True)]),
            tally("soups on grids", checker.same_soup, soups),
            tally("Golly's Life-like patterns", checker.same_cells, plain),
            tally("Golly's patterns with states, letters, a range or a grid", checker.same_pattern, others),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
