"""The options of pictures, and animations and pages for notebooks."""

from __future__ import annotations

import base64
import html
import os
import pathlib
from array import array as typed_array
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from ._arguments import Path, count, is_integer, optional_count, pack_counts, pair


class Picture(TypedDict, total=False):
    """The program's options for pictures. Axes are counted from 0 for x."""

    size: int | tuple[int, int] | None
    view: str | None
    axes: Sequence[int] | None
    angle: tuple[float, float] | None
    turntable: int | None
    colour: str | int | None
    color: str | int | None
    dark: bool
    caption: str | None
    bare: bool
    fps: float


def sides_of(size: int | tuple[int, int]) -> Sequence[int]:
    return (size, size) if isinstance(size, (int, float, np.number)) else pair("size", size)


def colour_name(picture: Picture) -> str | None:
    if "colour" in picture and "color" in picture:
        raise TypeError("give colour or color, not both")
    by = picture.get("colour", picture.get("color"))
    if by is None or isinstance(by, str):
        return by
    if not is_integer(type(by)):
        raise TypeError(f"colour must be 'state', 'distance' or an axis, not {type(by).__name__}")
    return f"x{count('the axis to colour by', by)}"


def pack_picture(picture: Picture) -> tuple[object, ...]:
    """In the order of `struct picture` in files.c."""
    for name in picture.keys() - Picture.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}; a picture takes {', '.join(Picture.__annotations__)}")
    size, axes, angle = picture.get("size"), picture.get("axes"), picture.get("angle")
    return (
        None if size is None else pack_counts("size", sides_of(size), 32),
        picture.get("view"),
        None if axes is None else pack_counts("axes", axes, 32),
        None if angle is None else typed_array("d", pair("angle", angle)).tobytes(),
        optional_count("turntable", picture.get("turntable")),
        colour_name(picture),
        picture.get("dark", False),
        picture.get("caption"),
        picture.get("bare", False),
        picture.get("fps", 10),
    )


def write_as_is(path: Path, data: bytes, suffixes: tuple[str, ...], what: str) -> None:
    """Refuses a name that promises another format."""
    file = pathlib.Path(os.fsdecode(path))
    if file.suffix.lower() not in (*suffixes, ""):
        raise ValueError(f"{os.fsdecode(path)}: {what}; for other formats, give World.animate a path")
    file.write_bytes(data)


@dataclass(frozen=True, repr=False)
class Animation:
    """A GIF, which a notebook plays."""

    data: bytes

    def save(self, path: Path) -> None:
        """Writes the GIF."""
        write_as_is(path, self.data, (".gif",), "an Animation is a GIF")

    def __repr__(self) -> str:
        return f"<ndlife.Animation, a GIF of {len(self.data):,} bytes>"

    def _repr_html_(self) -> str:
        return (
            f'<img alt="An animation of the world" src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'
        )


@dataclass(frozen=True, repr=False)
class Page:
    """The viewer with a recorded run inside, as HTML that needs no network.

    A notebook shows it in a frame of `size` pixels, which by default is as wide as the notebook.
    """

    data: bytes
    size: int | tuple[int, int] | None = None

    def save(self, path: Path) -> None:
        """Writes the page."""
        write_as_is(path, self.data, (".html", ".htm"), "a Page is HTML")

    def __repr__(self) -> str:
        return f"<ndlife.Page, HTML of {len(self.data):,} bytes>"

    def _repr_html_(self) -> str:
        """The sandbox keeps the page from the notebook. Its Centre field is a form, and it saves by downloads."""
        width, height = ("100%", "560px") if self.size is None else (f"{side:.0f}px" for side in sides_of(self.size))
        return (
            '<iframe title="The ndlife viewer" sandbox="allow-scripts allow-forms allow-downloads" '
            f'style="width: {width}; max-width: 100%; height: {height}; border: 0" '
            f'srcdoc="{html.escape(self.data.decode())}"></iframe>'
        )
