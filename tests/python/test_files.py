"""Text and file objects, in place of paths."""

from __future__ import annotations

import gzip
import io
import pathlib
from typing import Any

import pytest

from ndlife import World

GLIDER = [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]


@pytest.mark.parametrize("text", ["\n    .#.\n    ..#\n    ###\n    ", "bo$2bo$3o!", b"-X-\n--X\nXXX", "□■□\n□□■\n■■■"])
def test_text_is_parsed(text: str | bytes) -> None:
    assert World.parse(text).cells().tolist() == GLIDER


def test_parse_takes_the_options_of_load() -> None:
    world = World.parse("xq4_153", "B36/S23", 3, "cpu-hash", format="apgcode")
    assert (world.rule, world.dims, world.population, world.engine) == ("B36/S23", 3, 5, "cpu-hash")
    with pytest.raises(ValueError, match="<text>:2: 'x' is not a cell"):
        World.parse(".#.\n..x")
    with pytest.raises(TypeError, match="not list"):
        World.parse(GLIDER)  # type: ignore[arg-type]


def test_text_is_what_a_file_holds(tmp_path: pathlib.Path) -> None:
    world = World.soup((40, 40, 5), rule="445").step(2)
    for format in ("txt", "rle", "slices"):
        world.save(tmp_path / "file", format=format)
        assert world.to_text(format) == (tmp_path / "file").read_text()
    assert World.parse(world.to_text()).digest == World.parse(world.to_text("rle")).digest == world.digest
    assert World(GLIDER, dims=3).to_text("rle", ((0, 0, 0), (9, 9, 0))) == World(GLIDER).to_text("rle")


@pytest.mark.parametrize("format", ["ndl", "npy", "png", "gif", "rle.gz"])
def test_binary_formats_are_not_text(format: str) -> None:
    with pytest.raises(ValueError, match="binary"):
        World(GLIDER).to_text(format)


def test_text_is_held_to_the_memory() -> None:
    with pytest.raises(MemoryError, match="smaller box"):
        World(GLIDER, dims=12, memory=20 << 20).step(6).to_text()


@pytest.mark.parametrize("format", ["txt", "npy", "ndl", "rle.gz"])
def test_binary_files_read_back(format: str) -> None:
    world, file = World.soup((300, 300)), io.BytesIO()
    world.save(file, format=format)
    file.seek(0)
    assert World.load(file).digest == world.digest


def test_the_name_of_a_file_object_picks_the_format(tmp_path: pathlib.Path) -> None:
    world, path = World(GLIDER), tmp_path / "a.rle.gz"
    with gzip.open(path, "wt") as packed:
        world.save(packed)
    assert gzip.decompress(path.read_bytes()).decode() == world.to_text("rle")
    with open(path, "wb", buffering=0) as raw:
        world.save(raw)
    with gzip.open(path, "rt") as packed:
        assert World.load(packed).digest == world.digest
    with open(tmp_path / "a.rle", "w") as text:
        world.save(text, format="cells")
    assert (tmp_path / "a.rle").read_text() == world.to_text("cells")


def test_characters_may_outgrow_the_buffer() -> None:
    assert World.load(io.StringIO(("□■" * 200 + "\n") * 300)).population == 200 * 300


def test_a_failing_file_raises_its_own_error() -> None:
    class Full(io.BytesIO):
        def write(self, data: Any) -> int:
            if data:
                raise OSError("full")
            return 0

    world, closed = World(GLIDER), io.StringIO()
    closed.close()
    with pytest.raises(OSError, match=r"^full$"):
        world.save(Full())
    with pytest.raises(ValueError, match="closed file"):
        World.load(closed)
    with pytest.raises(TypeError, match="not int"):
        world.save(3)  # type: ignore[arg-type]
    assert world.step(4).population == 5
