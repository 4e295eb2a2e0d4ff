"""The options of pictures, and animations for notebooks."""

from __future__ import annotations

import base64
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


def pack_size(size: int | tuple[int, int]) -> bytes:
    sides = (size, size) if isinstance(size, (int, float, np.number)) else pair("size", size)
    return pack_counts("size", sides, 32)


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
        None if size is None else pack_size(size),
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


@dataclass(frozen=True, repr=False)
class Animation:
    """A GIF, which a notebook plays."""

    data: bytes

    def save(self, path: Path) -> None:
        """Writes the GIF."""
        if pathlib.Path(path).suffix.lower() not in (".gif", ""):
            raise ValueError(f"{os.fspath(path)}: an Animation is a GIF; for other formats, give World.animate a path")
        pathlib.Path(path).write_bytes(self.data)

    def __repr__(self) -> str:
        return f"<ndlife.Animation, a GIF of {len(self.data):,} bytes>"

    def _repr_html_(self) -> str:
        return (
            f'<img alt="An animation of the world" src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'
        )
