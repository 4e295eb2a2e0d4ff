"""Contexts of the library: their options, their warnings and the devices."""

from __future__ import annotations

import re
import sys
import warnings
from dataclasses import dataclass
from typing import Any, TypedDict

from ._arguments import byte_count, optional_count
from ._native import Handle

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class NdlifeWarning(UserWarning):
    """Something that the user should know of but that is no failure."""


class Options(TypedDict, total=False):
    """The program's options of the same names; memory is in bytes, or as in "1G"."""

    device: str | int | None
    kernel_shape: str | None
    threads: int | None
    memory: float | str | None


def readable(text: str | bytes) -> str:
    """File names and drivers' strings need not be UTF-8, and may hold escape codes."""
    return CONTROLS.sub("?", text if isinstance(text, str) else text.decode(errors="replace"))


def warn(message: str | bytes) -> None:
    """Blames the nearest caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(readable(message), NdlifeWarning, stacklevel=level)


def new_handle(engine: str, options: Options) -> Handle:
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    device = options.get("device")
    handle = Handle(warn)
    handle.configure(
        engine,
        None if device is None else str(device),
        options.get("kernel_shape"),
        optional_count("threads", options.get("threads")),
        byte_count("memory", options.get("memory")),
    )
    return handle


@dataclass(frozen=True)
class Device:
    """An OpenCL device. Its index, its type or part of its name serves as a world's `device`."""

    index: int
    name: str
    platform: str
    type: str
    compute_units: int
    memory_bytes: int
    is_default: bool


def devices() -> list[Device]:
    """The OpenCL devices, if there are any."""
    found: list[Device] = []

    def keep(index: int, name: bytes, platform: bytes, *rest: Any) -> None:
        found.append(Device(index, readable(name), readable(platform), *rest))

    Handle(warn).list_devices(keep)
    return found
