"""Times the views that the viewer's page asks of `ndlife view`, on very large worlds, and checks each reply."""

import gzip
import json
import math
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

GLIDER = Path(__file__).resolve().parents[1] / "data" / "bays-glider.txt"
ODD = ",".join(map(str, range(1, 27, 2)))
# Life would kill most of a soup at once. A parity rule leaves it as dense and as random, which is hardest to compress.
WORLDS = {
    "3D soup": ["--soup", "1260x1260x1260", "--density", "0.5", "-r", f"B{ODD}/S{ODD}"],
    "2D soup": ["--soup", "44722x44722", "--density", "0.5", "-r", "B1357/S1357"],
    "3D swarm": [str(GLIDER), "--copies", "1e7", "--spread", "74000", "--orient", "random"],
}
MOST_SECONDS, MOST_BYTES = 1, 8_000_000
DETAIL = 2**21
ZOOM = 4
ZOOM_SERIES = 4  # each starts at another scale, so that one comes near the longest list of cells
CLUSTER_CELLS = 10  # a glider's, which come into a box together
OPEN = range(-(2**63), 2**63)

Box = list[range]


@dataclass(frozen=True)
class View:
    name: str
    seconds: float
    size: int
    lists_cells: bool


def box_of(bounds: dict[str, list[str]]) -> Box:
    return [range(int(low), int(high) + 1) for low, high in zip(bounds["min"], bounds["max"])]


def overlap(box: Box, other: Box) -> Box:
    return [range(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(box, other)]


def volume(box: Box) -> int:
    return math.prod(map(len, box))


def cells_in(layout: dict[str, Any], body: bytes) -> tuple[int, int]:
    """The fewest and the most cells that a view can stand for, since a bin's level rounds its count."""
    if layout["kind"] == "cells":
        count = body[: len(body) // (1 + sum(map(int, layout["widths"])))].count(1)
        return count, count
    peak, levels = int(layout["peak"]), Counter(body)
    del levels[0]
    return (
        sum(bins * math.ceil(peak * (max(level - 1.5, 0) / 254) ** 2) for level, bins in levels.items()),
        sum(bins * min(math.floor(peak * ((level - 0.5) / 254) ** 2), peak) for level, bins in levels.items()),
    )


class Client:
    """Makes the page's requests, on one connection."""

    def __init__(self, connection: HTTPConnection, token: str) -> None:
        self.connection, self.token = connection, token
        while (status := json.loads(self.get("status")))["running"]:
            time.sleep(0.2)
        world = status["world"]
        if world["generation"] != "1":
            sys.exit(f"race: the viewer's world did not step: {status['notice']}")
        self.engine, self.population, self.bounds = world["engine"], int(world["population"]), box_of(world["bounds"])

    def get(self, path: str, **parameters: object) -> bytes:
        self.connection.request("GET", f"/{path}?{self.token}&{urlencode(parameters)}")
        response = self.connection.getresponse()
        reply = response.read()
        if response.status != 200:
            sys.exit(f"race: /{path} of {parameters} was refused: {reply.decode()}")
        return reply

    def view(self, name: str, box: Box, axes: str) -> View:
        window = ",".join(f"{axis}={span.start}:{span.stop - 1}" for axis, span in zip("xyz", box))
        start = time.perf_counter()
        reply = self.get("view", window=window, axes=",".join(axes), detail=DETAIL)
        self.get("status")
        seconds = time.perf_counter() - start
        header, _, body = reply.partition(b"\n")
        layout = json.loads(header)["layout"]
        if fault := self.fault_of(overlap(box, self.bounds), layout, gzip.decompress(body)):
            sys.exit(f"race: the view of {window} is wrong: {fault}")
        return View(name, seconds, len(reply), layout["kind"] == "cells")

    def fault_of(self, box: Box, layout: dict[str, Any], body: bytes) -> str | None:
        """The worlds are uniform, so a part holds its share of the cells, to within six standard deviations."""
        if layout["bounds"] and overlap(box, shown := box_of(layout["bounds"])) != shown:
            return f"it reaches {layout['bounds']}"
        if layout["kind"] == "density" and len(body) != math.prod(map(int, layout["lengths"])):
            return f"it has {len(body):,} bins for a grid of {layout['lengths']}"
        expected = self.population * volume(box) / volume(self.bounds)
        slack = 0 if box == self.bounds else 6 * math.sqrt(CLUSTER_CELLS * expected) + expected / 100
        least, most = cells_in(layout, body)
        if not least - slack <= expected <= most + slack:
            return f"it shows {least:,} to {most:,} cells, not about {expected:,.0f}"
        return None

    def zoom(self, name: str, whole: Box, axes: str, draws: random.Random) -> Iterator[View]:
        """The whole, and then ever smaller parts of it until the cells are listed."""
        yield self.view(f"{name}, whole", whole, axes)
        for series in range(1, ZOOM_SERIES + 1):
            box = [own if axis in axes else other for axis, own, other in zip("xyz", self.bounds, whole)]
            side = round(min(map(len, self.bounds)) / ZOOM ** (series / ZOOM_SERIES))
            while side:
                for axis in map("xyz".index, axes):
                    low = draws.randint(box[axis].start, box[axis].stop - side)
                    box[axis] = range(low, low + side)
                view = self.view(f"{name}, {side:,} cells wide", box, axes)
                yield view
                side = 0 if view.lists_cells else side // ZOOM

    def tour(self) -> Iterator[View]:
        draws = random.Random(1)
        if len(self.bounds) == 2:
            yield from self.zoom("flat", [OPEN, OPEN], "xy", draws)
            return
        z = self.bounds[2][len(self.bounds[2]) // 3]
        yield from self.zoom("cubes", [OPEN, OPEN, OPEN], "xyz", draws)
        yield from self.zoom("slice", [OPEN, OPEN, range(z, z + 1)], "xy", draws)
        yield from self.zoom("projection along z", [OPEN, OPEN, OPEN], "xy", draws)
        yield from self.zoom("projection along y", [OPEN, OPEN, OPEN], "xz", draws)


@contextmanager
def serve(program: Path, start: list[str]) -> Iterator[Client]:
    """The world has taken one step, so it is on the engine that steps it."""
    command = [str(program), "view", *start, "-g", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = urlsplit(server.stdout.readline().strip())
            if not url.netloc:
                sys.exit(f"race: `{' '.join(command)}` failed with status {server.wait()}")
            with closing(HTTPConnection(url.netloc, timeout=600)) as connection:
                yield Client(connection, url.query)
        except (OSError, HTTPException) as error:
            sys.exit(f"race: `{' '.join(command)}` does not answer: {error}")
        finally:
            server.terminate()
