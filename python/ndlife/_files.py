"""Paths and file objects, as the library takes them: a name, and for a file object a function that moves its bytes."""

from __future__ import annotations

import codecs
import errno
import gzip
import io
import os
from collections.abc import Callable
from typing import IO, Any, Union

from ._arguments import Path

File = Union[Path, IO[str], IO[bytes]]


def is_path(file: object) -> bool:
    return isinstance(file, (str, bytes, os.PathLike))


def method_of(file: object, name: str) -> Any:
    if not hasattr(file, name):
        raise TypeError(f"expected a path or a file object with {name}(), not {type(file).__name__}")
    return getattr(file, name)


def name_of(file: object) -> bytes:
    """Its extension may pick the format. An object from gzip.open does its own compressing."""
    name = getattr(file, "name", None)
    if not name or not isinstance(name, (str, bytes, os.PathLike)):
        return b"<file>"
    compresses = isinstance(getattr(file, "buffer", file), gzip.GzipFile)
    return os.fsencode(name).removesuffix(b".gz" if compresses else b"")


def encoded(data: str | bytes) -> bytes:
    return data.encode(errors="surrogateescape") if isinstance(data, str) else data


def source_of(file: Any) -> tuple[bytes, Callable[[int], bytes] | None]:
    if is_path(file):
        if os.fsencode(file) != b"-":
            os.stat(file)  # raises FileNotFoundError, where the library sees only bad input
        return os.fsencode(file), None
    read = method_of(file, "read")
    pending = b""  # a character may take several bytes

    def fetch(capacity: int) -> bytes:
        nonlocal pending
        data = pending or encoded(read(capacity))
        if data is None:
            raise BlockingIOError(errno.EAGAIN, "the file has no data ready")
        pending = data[capacity:]
        return bytes(data[:capacity])

    return name_of(file), fetch


def takes_text(write: Callable[[bytes], object]) -> bool:
    try:
        write(b"")
    except TypeError:
        return True
    return False


def destination_of(file: Any, format: str | None) -> tuple[bytes, Callable[[bytes], None] | None]:
    if is_path(file):
        return os.fsencode(file), None
    write = method_of(file, "write")
    decoder = codecs.getincrementaldecoder("utf-8")("replace")  # a character may span two calls

    def send_text(data: bytes) -> None:
        text = decoder.decode(data)
        if "\ufffd" in text or "\0" in text:
            raise ValueError("the format is binary, not text; save it to a path, or to a file opened with 'wb'")
        write(text)

    def send_bytes(data: bytes) -> None:
        while data:
            written = write(data)
            if not isinstance(file, io.RawIOBase):
                return
            if written is None:
                raise BlockingIOError(errno.EAGAIN, "the file takes no more data for now")
            data = data[written:]

    return b"<file>" if format else name_of(file), send_text if takes_text(write) else send_bytes


class BoundedText(io.StringIO):
    """Refuses to outgrow the memory, as the list of a folded world would."""

    def __init__(self, spare: int) -> None:
        super().__init__()
        self.spare = spare

    def write(self, text: str) -> int:
        if 2 * (self.tell() + len(text)) > self.spare:  # the result is a copy
            raise MemoryError(f"the text needs more than the {self.spare:,} bytes that are free; ask for a smaller box")
        return super().write(text)
