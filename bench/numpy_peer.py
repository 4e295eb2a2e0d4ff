#!/usr/bin/env python3
"""What a capable user would write instead: N-dimensional Moore-neighbourhood Life in NumPy.

    numpy_peer.py DIMS RULE GENERATIONS < cells.txt

Uses separable sums on the dense bounding box when that fits in memory, and otherwise
emits, sorts and counts packed neighbour keys. Prints population, digest and stepping seconds.
"""

import argparse
import itertools
import json
import math
import sys
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.int64]  # one row a cell
Grid = NDArray[np.bool_]

DENSE_LIMIT = 1 << 31
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def mix(z: NDArray[np.uint64]) -> NDArray[np.uint64]:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def digest(cells: Cells) -> str:
    hashes = np.zeros(len(cells), np.uint64)
    for column in cells.T:
        hashes = mix(hashes + column.astype(np.uint64) + GOLDEN)
    return f"{int(hashes.sum(dtype=np.uint64)):016x}"


def draws(seed: int, copies: int, each: int) -> NDArray[np.uint64]:
    """ndlife's random numbers, with a row for each copy."""
    steps = np.arange(1, copies * each + 1, dtype=np.uint64)
    return mix(np.uint64(seed) + steps * GOLDEN).reshape(copies, each)


def swarm(pattern: Cells, seed: int, copies: int, spread: int) -> Cells:
    """The cells of `ndlife run FILE --copies K --spread W --orient random`."""
    dims = pattern.shape[1]
    numbers = draws(seed, copies, 2 * dims)
    offsets, turns = (numbers[:, :dims] % np.uint64(spread)).astype(np.int64), numbers[:, dims:]
    old_axes = np.argsort(turns, axis=1)
    signs = np.where(np.sort(turns, axis=1) & np.uint64(1), -1, 1)
    cells: Cells = np.unique((pattern[:, old_axes] * signs + offsets).reshape(-1, dims), axis=0)
    return cells


def parse_rule(rule: str) -> list[list[int]]:
    parts = [part[1:] for part in rule.split("/")]
    return [[int(n) for n in (part.split(",") if "," in rule else part) if n] for part in parts]


def any_of(counts: NDArray[np.integer[Any]], values: list[int]) -> Grid:
    hit = np.zeros(counts.shape, bool)
    for value in values:
        hit |= counts == value
    return hit


def run_dense(cells: Cells, born: list[int], survives: list[int], generations: int) -> tuple[Cells, float]:
    dims, origin = cells.shape[1], cells.min(0)
    grid = np.zeros(cells.max(0) - origin + 1, bool)
    grid[tuple((cells - origin).T)] = True
    cap = max(born + survives) + 2
    start = time.perf_counter()
    for _ in range(generations):
        grid, origin = np.pad(grid, 1), origin - 1
        total: NDArray[np.unsignedinteger[Any]] = grid.view(np.uint8) if cap < 85 else grid.astype(np.uint32)
        for axis in range(dims):
            low, high = (slice(None),) * axis + (slice(None, -1),), (slice(None),) * axis + (slice(1, None),)
            summed = total.copy()
            summed[low] += total[high]
            summed[high] += total[low]
            total = np.minimum(summed, cap, out=summed) if axis >= 4 else summed
        grid = (any_of(total, born) & ~grid) | (any_of(total, [n + 1 for n in survives]) & grid)
        for axis in range(dims):  # drop empty outer layers, so the box tracks the pattern
            layers = np.moveaxis(grid, axis, 0)
            while len(layers) > 1 and not layers[0].any():
                layers = layers[1:]
                origin[axis] += 1
            while len(layers) > 1 and not layers[-1].any():
                layers = layers[:-1]
            grid = np.moveaxis(layers, 0, axis)
    seconds = time.perf_counter() - start
    return np.argwhere(grid) + origin, seconds


def run_sorted(cells: Cells, born: list[int], survives: list[int], generations: int) -> tuple[Cells, float]:
    origin = cells.min(0) - generations - 1
    shape = [int(n) for n in cells.max(0) - origin + generations + 2]
    if math.prod(shape) >= 1 << 63:
        sys.exit("numpy_peer: the bounding box does not fit a 64-bit key")
    strides = np.array([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])
    offsets = np.array([d for d in itertools.product((-1, 0, 1), repeat=len(shape)) if any(d)]) @ strides
    live = np.unique((cells - origin) @ strides)
    start = time.perf_counter()
    for _ in range(generations):
        emitted = (offsets[:, None] + live).ravel()
        emitted.sort(kind="stable")  # merges the already sorted runs
        first = np.flatnonzero(np.diff(emitted, prepend=-1))
        keys, counts = emitted[first], np.diff(first, append=len(emitted))
        wanted = any_of(counts, born + survives)
        keys, counts = keys[wanted], counts[wanted]
        alive = live[np.searchsorted(live, keys).clip(max=len(live) - 1)] == keys
        live = keys[np.where(alive, any_of(counts, survives), any_of(counts, born))]
    seconds = time.perf_counter() - start
    return np.stack(np.unravel_index(live, shape), 1) + origin, seconds


def run(cells: Cells, rule: str, generations: int) -> tuple[Cells, float]:
    """Returns the final cells and the seconds spent stepping."""
    born, survives = parse_rule(rule)
    if 0 in born + survives:
        sys.exit("numpy_peer: rules with a count of 0 are not supported")
    box = math.prod(int(n) + 2 * generations + 1 for n in np.ptp(cells, axis=0))
    return (run_dense if box <= DENSE_LIMIT else run_sorted)(cells, born, survives, generations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dims", type=int)
    parser.add_argument("rule")
    parser.add_argument("generations", type=int)
    args = parser.parse_args()
    start = np.loadtxt(sys.stdin, dtype=np.int64).reshape(-1, args.dims)
    final, seconds = run(start, args.rule, args.generations)
    print(json.dumps({"population": len(final), "digest": digest(final), "seconds": seconds}))


if __name__ == "__main__":
    main()
