#!/usr/bin/env python3
"""Races ndlife against the peer that a user would pick instead, and prints the tables of docs/performance.md.

The peers are Golly's QuickLife for the long 2D runs, numpy_peer.py for the other workloads, and Boost.Compute for the
radix sort. Times are of stepping or sorting alone, and the best of the repeats. Golly's HashLife is raced on its own
patterns, as whole processes. The workload `viewer` times what the page asks of `ndlife view`, once for each view.
A wrong result ends the race.
NDLIFE_DEVICE and NDLIFE_KERNEL_SHAPE choose the device and the kernels.
"""

import argparse
import json
import os
import platform
import re
import statistics
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import hashlife_race
import numpy as np
import viewer
from lifelib_peer import Lifelib, WrongResultError
from peers import PEERS, Workload, output_of, read_workloads

TILE_ENGINES = ["auto", "cpu-tile", "cl-tile"]
CELL_ENGINES = ["cpu-brick", "cl-brick", "cpu-hash", "cl-sort"]
CELL_WORKLOADS = ["scatter2", "dust3", "puzzle6", "swarm2", "swarm3", "swarm4"]  # the others would take minutes
LIFELIB_WORKLOADS = ["soup2", "islands2", "daynight2", "scatter2", "swarm2"]
HASHLIFE = "hashlife"
HASHLIFE_RUNS = {
    "hashlife, one thread": ["-e", "hashlife", "--threads", "1"],
    "hashlife": ["-e", "hashlife"],
    "auto": ["-e", "auto"],
}
SORT = "sort"
SORT_KEYS = 1 << 22
LEAST_SORT_RATIO = 3
VIEWER = "viewer"


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_heading(title: str, labels: list[str], figures: list[str]) -> None:
    print(f"\n### {title}\n")
    print_row(labels + figures)
    print_row(["---"] * len(labels) + ["---:"] * len(figures))


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f} ms"


def against(seconds: float, peer_seconds: float) -> str:
    return f"{duration(seconds)} ({peer_seconds / seconds:.1f}x)"


def verdict(failures: list[str]) -> str:
    return f"missed on the {' and the '.join(failures)}" if failures else "met"


def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{model[1] if model else platform.machine()}, {threads} threads"


@dataclass
class Race:
    build: Path
    repeats: int
    peer_repeats: int
    peer_times: dict[str, float] = field(default_factory=dict)

    def ndlife(self, *arguments: object) -> str:
        return output_of([str(self.build / "ndlife"), *map(str, arguments)])

    def print_hardware(self) -> None:
        run = json.loads(self.ndlife("run", "--soup", "8x8", "-g", 1, "--engine", "cl-tile", "--json"))
        print(f"Hardware: {processor()}. OpenCL device: {run['device']} ({run['device_type']}).")
        print(f"Software: {self.ndlife('--version').strip()}, NumPy {np.__version__}.")
        print(f"Best of {self.repeats} (QuickLife and NumPy: of {self.peer_repeats}), with the ratio to the peer.")

    def time_engine(self, work: Workload, engine: str, *options: object) -> float:
        start = [*work.start_options(), *options]
        run = json.loads(self.ndlife("run", *start, "-r", work.rule, "-g", work.generations, "-e", engine, "--json"))
        work.check(engine, run["population"], run["digest"])
        return float(run["seconds"])

    def print_engines(self, title: str, workloads: list[Workload], engines: list[str]) -> None:
        if workloads:
            print_heading(title, ["workload", "peer"], ["peer's time", *engines])
        for work in workloads:
            peer, time_peer = PEERS[work.peer]
            if work.name not in self.peer_times:
                self.peer_times[work.name] = time_peer(work, self.peer_repeats)
            peer_time = self.peer_times[work.name]
            times = [min(self.time_engine(work, engine) for _ in range(self.repeats)) for engine in engines]
            print_row([work.name, peer, duration(peer_time), *(against(time, peer_time) for time in times)])

    def print_lifelib(self, workloads: list[Workload]) -> None:
        if not workloads:
            return
        lifelib = Lifelib(self.build / "lifelib")
        if not lifelib.build(workloads):
            print("race: lifelib could not be built, so it is left out", file=sys.stderr)
            return
        print_heading("Against lifelib", ["workload"], ["lifelib", "auto, one thread", "auto"])
        for work in workloads:
            try:
                peer_time = lifelib.time(work, self.repeats)
            except WrongResultError as error:
                print(f"race: {error}, so it is left out", file=sys.stderr)
                continue
            times = [
                min(self.time_engine(work, "auto", *options) for _ in range(self.repeats))
                for options in (("--threads", 1), ())
            ]
            print_row([work.name, duration(peer_time), *(against(time, peer_time) for time in times)])

    def print_hashlife(self) -> None:
        print_heading("Against Golly's HashLife", ["pattern", "generations"], ["bgolly", *HASHLIFE_RUNS])
        ratios = []
        for pattern, power in hashlife_race.PATTERNS.items():
            peer_time, population = hashlife_race.time_golly(pattern, self.peer_repeats)
            times = [
                hashlife_race.time_ndlife(self.build / "ndlife", pattern, options, population, self.repeats)
                for options in HASHLIFE_RUNS.values()
            ]
            name = Path(pattern).name.split(".")[0]
            print_row([name, f"2^{power}", duration(peer_time), *(against(time, peer_time) for time in times)])
            ratios.append([peer_time / time for time in times])
        print_row(["geometric mean", "", "", *(f"{statistics.geometric_mean(run):.1f}x" for run in zip(*ratios))])

    def print_sort(self) -> None:
        print_heading("Radix sort", ["keys"], ["Boost.Compute", "ndlife"])
        ratios = []
        for bits in (32, 64):
            command = [self.build / "bench" / "sort_race", bits, SORT_KEYS, self.repeats]
            times = json.loads(output_of([str(word) for word in command]))
            print_row(
                [f"{SORT_KEYS:,} of {bits} bits", duration(times["boost"]), against(times["ours"], times["boost"])]
            )
            ratios.append(times["boost"] / times["ours"])
        if min(ratios) < LEAST_SORT_RATIO:
            sys.exit(f"race: our sort must be {LEAST_SORT_RATIO} times as fast as Boost.Compute's")

    def print_viewer(self) -> None:
        print_heading(
            "The viewer", ["world", "engine", "slowest view"], ["cells", "views", "median", "slowest", "largest reply"]
        )
        slow, large = [], []
        for name, start in viewer.WORLDS.items():
            with viewer.serve(self.build / "ndlife", start) as client:
                views = list(client.tour())
            slowest, size = max(views, key=lambda view: view.seconds), max(view.size for view in views)
            times = duration(statistics.median(view.seconds for view in views)), duration(slowest.seconds)
            counts = f"{client.population:,}", str(len(views))
            print_row([name, client.engine, slowest.name, *counts, *times, f"{size / 1e6:.1f} MB"])
            if slowest.seconds > viewer.MOST_SECONDS:
                slow.append(name)
            if size >= viewer.MOST_BYTES:
                large.append(name)
        print(f"\nThe goal of {viewer.MOST_SECONDS} s a view is {verdict(slow)}.")
        print(f"The goal of under {viewer.MOST_BYTES / 1e6:.0f} MB a reply is {verdict(large)}.")


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="the build folder, which ./dev bench supplies")
    parser.add_argument("workloads", nargs="*", help=f"some of {', '.join(names)}; all by default")
    parser.add_argument("--repeats", type=int, default=2, help="runs of each engine and each sort (2)")
    parser.add_argument("--peer-repeats", type=int, default=1, help="runs of Golly or NumPy, which are long (1)")
    args = parser.parse_intermixed_args()
    for name in args.workloads:
        if name not in names:
            parser.error(f"no workload is named {name}; there are {', '.join(names)}")
    if min(args.repeats, args.peer_repeats) < 1:
        parser.error("repeats must be at least 1")
    args.workloads = args.workloads or names
    return args


def main() -> None:
    table = read_workloads()
    args = parse_arguments([*table, HASHLIFE, SORT, VIEWER])
    workloads = [table[name] for name in args.workloads if name in table]
    race = Race(args.build.resolve(), args.repeats, args.peer_repeats)
    race.print_hardware()
    race.print_engines("Tile engines", workloads, TILE_ENGINES)
    race.print_engines(
        "Brick and cell engines", [work for work in workloads if work.name in CELL_WORKLOADS], CELL_ENGINES
    )
    race.print_lifelib([work for work in workloads if work.name in LIFELIB_WORKLOADS])
    if HASHLIFE in args.workloads:
        race.print_hashlife()
    if VIEWER in args.workloads:
        race.print_viewer()
    if SORT in args.workloads:
        race.print_sort()


if __name__ == "__main__":
    main()
