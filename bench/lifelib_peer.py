"""Builds and times lifelib, a 2D library that generates its code for each rule and processor."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from peers import Workload, start_cells

GENERATE_CODE = "import sys; from lifelib.autocompile import generate_code; generate_code(sys.argv[1:])"


class WrongResultError(Exception):
    pass


def rule_name(work: Workload) -> str:
    return work.rule.lower().replace("/", "")


@dataclass(frozen=True)
class Lifelib:
    folder: Path  # into which pip has installed python-lifelib

    @property
    def program(self) -> Path:
        return self.folder / "lifelib_peer"

    def build(self, workloads: list[Workload]) -> bool:
        rules = sorted({rule_name(work) for work in workloads})
        generate = [sys.executable, "-c", GENERATE_CODE, *rules]
        source = Path(__file__).resolve().with_suffix(".cpp")
        compile_it = ["g++", "-O3", "-march=native", "-w", "-Ilifelib", str(source), "-o", str(self.program)]
        return self.folder.is_dir() and all(
            subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, check=False).returncode == 0
            for command in (generate, compile_it)
        )

    def time(self, work: Workload, repeats: int) -> float:
        def once(cells: bytes) -> float:
            command = [str(self.program), rule_name(work), str(work.generations)]
            seconds, population = subprocess.run(command, input=cells, capture_output=True, check=True).stdout.split()
            if int(population) != work.population:
                raise WrongResultError(f"lifelib got {work.name} wrong: {int(population)} cells")
            return float(seconds)

        cells = start_cells(work).astype("int64").tobytes()
        return min(once(cells) for _ in range(repeats))
