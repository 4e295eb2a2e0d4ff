"""Contexts of the library: their options, their warnings and the devices."""

from __future__ import annotations

import os
import sys
import warnings
from dataclasses import dataclass
from typing import TypedDict

from ._arguments import optional_count
from ._native import Handle


class NdlifeWarning(UserWarning):
    """Something that the user should know of but that is no failure."""


class Options(TypedDict, total=False):
    """The program's options of the same names; memory is in bytes."""

    device: str | int | None
    kernel_shape: str | None
    threads: int | None
    memory: int | None


def warn(message: bytes) -> None:
    """Blames the nearest caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(os.fsdecode(message), NdlifeWarning, stacklevel=level)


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
        optional_count("memory", options.get("memory"), bits=64),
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
    Handle(warn).list_devices(lambda *fields: found.append(Device(*fields)))
    return found
