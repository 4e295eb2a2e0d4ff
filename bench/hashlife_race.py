"""Golly's own patterns, run as whole processes by ndlife and by `bgolly -a HashLife`, with the same memory."""

import json
import sys
import time
from pathlib import Path

from peers import output_of

FOLDER = Path("/usr/share/golly/Patterns")
MEMORY_MIB = 4000
# Each with the power of two of its generations.
PATTERNS = {
    "HashLife/metacatacryst.mc": 24,
    "HashLife/metapixel-galaxy.mc.gz": 18,
    "HashLife/hexadecimal.mc.gz": 20,
    "HashLife/gotts-dots.mc": 36,
    "Life/Signal-Circuitry/Turing-Machine-3-state.rle": 20,
    "Life/Methuselahs/lidka-predecessor.rle": 24,
}


def timed(command: list[object], repeats: int) -> tuple[float, str]:
    """The best time, and the output."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        output = output_of([str(word) for word in command])
        runs.append((time.perf_counter() - start, output))
    return min(runs)


def time_golly(pattern: str, repeats: int) -> tuple[float, int]:
    """The time of one jump, and the population after it."""
    steps = 2 ** PATTERNS[pattern]
    seconds, output = timed(
        ["bgolly", "-a", "HashLife", "-M", MEMORY_MIB, "-m", steps, "-i", steps, FOLDER / pattern], repeats
    )
    return seconds, int(output.split()[-1].replace(",", ""))


def time_ndlife(program: Path, pattern: str, options: list[str], population: int, repeats: int) -> float:
    run = [program, "run", FOLDER / pattern, "-g", 2 ** PATTERNS[pattern], "--memory", f"{MEMORY_MIB}M", "--json"]
    seconds, output = timed([*run, *options], repeats)
    found = json.loads(output)["population"]
    if found != population:
        sys.exit(f"race: {' '.join(options)} got {pattern} wrong: {found} cells, and Golly has {population}")
    return seconds
