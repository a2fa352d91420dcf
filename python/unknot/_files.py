"""Reads a model by ranges from an open file, such as fsspec gives for object storage."""

from __future__ import annotations

import contextlib
import os
import posixpath
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Callable, Protocol
from urllib.parse import quote, urljoin, urlsplit

# What the library asks for after it has stepped over a weight. A larger block would only fetch more of the weight.
_BLOCK_BYTES = 16 << 10
_KEPT_BLOCKS = (64 << 20) // _BLOCK_BYTES
# The keys by which fsspec's file systems tell the versions of a file apart.
_VERSION_KEYS = ("ETag", "etag", "Last-Modified", "LastModified", "mtime", "generation", "blob_id")


class SeekableFile(Protocol):
    def read(self, size: int = ..., /) -> bytes: ...
    def seek(self, offset: int, whence: int = ..., /) -> object: ...
    def tell(self) -> int: ...


class FileInStorage(Protocol):
    """What fsspec.open gives, before it is entered."""

    fs: Any
    path: str


@dataclass(frozen=True)
class ModelFile:
    """A model in an open file, with a way to reach its side files.

    `open_side_file` gets a path from the model's folder, with "/" between its parts. It gives a seekable binary file,
    which unknot closes, or raises FileNotFoundError.
    """

    file: SeekableFile
    open_side_file: Callable[[str], SeekableFile] | None = None
    name: str | None = None


@dataclass
class Transfer:
    """What was read from open files: the bytes, and the ranges that they came in."""

    bytes: int = 0
    requests: int = 0


def _is_web(path: str) -> bool:
    return path.startswith(("http://", "https://"))


def _shown(path: str) -> str:
    """Without a URL's password and query, which may hold a token."""
    if not _is_web(path):
        return path
    parts = urlsplit(path)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def name_of_file(file: object) -> str | None:
    name = getattr(file, "path", None) or getattr(file, "name", None)
    return _shown(name) if isinstance(name, str) else None


def is_in_storage(file: object) -> bool:
    """Whether it is one of fsspec's, open or not."""
    return hasattr(file, "fs") and hasattr(file, "path")


def open_in_storage(fs: Any, path: str) -> SeekableFile:
    """fsspec calls any failure to reach a URL "not found", which for a side file would be a fault of the model."""
    try:
        file: SeekableFile = fs.open(path, "rb")
    except FileNotFoundError as error:
        cause = error.__cause__
        status = getattr(cause, "status", None)
        if not _is_web(path) or cause is None or isinstance(cause, FileNotFoundError) or status in (404, 410):
            raise
        reason = f"the server answers {status}" if status else repr(cause)
        kind = PermissionError if status in (401, 403) else OSError
        raise kind(f"cannot open {_shown(path)}: {reason}") from cause
    return file


def opener_beside(file: Any) -> Callable[[str], SeekableFile] | None:
    """Opens the side files of one of fsspec's files."""
    if not is_in_storage(file):
        return None
    if _is_web(file.path):
        return lambda location: open_in_storage(file.fs, urljoin(file.path, quote(location)))
    return lambda location: open_in_storage(file.fs, posixpath.join(posixpath.dirname(file.path), location))


class RangeReader:
    """Keeps what it has read, since the library comes back to it, and fetches what a read lacks in one request."""

    def __init__(self, file: Any, transfer: Transfer) -> None:
        self._file, self._transfer, self._name = file, transfer, name_of_file(file) or "the file"
        self._blocks: OrderedDict[int, bytes] = OrderedDict()
        self._version: object = None
        with self._explaining():
            start = file.tell()
            file.seek(0, os.SEEK_END)
            self.length: int = file.tell()
            file.seek(start)

    def read(self, offset: int, length: int) -> bytes:
        wanted = range(offset // _BLOCK_BYTES, -(-(offset + length) // _BLOCK_BYTES))
        lacking = [index for index in wanted if index not in self._blocks]
        if lacking:
            data = self._fetch(lacking[0] * _BLOCK_BYTES, min((lacking[-1] + 1) * _BLOCK_BYTES, self.length))
            for start in range(0, len(data), _BLOCK_BYTES):
                self._blocks[lacking[0] + start // _BLOCK_BYTES] = data[start : start + _BLOCK_BYTES]
        for index in wanted:
            self._blocks.move_to_end(index)
        whole = b"".join(self._blocks[index] for index in wanted)
        while len(self._blocks) > _KEPT_BLOCKS:
            self._blocks.popitem(last=False)
        return whole[offset % _BLOCK_BYTES :][:length]

    def require_unchanged(self) -> None:
        with self._explaining():
            if self._version is not None and self._version != self._present_version():
                raise OSError("it changed while it was being read")

    def _fetch(self, start: int, end: int) -> bytes:
        with self._explaining():
            if self._version is None:
                self._version = self._present_version()
            # fsspec's own cache would read megabytes ahead, into the weights.
            fetch = getattr(getattr(self._file, "cache", None), "fetcher", self._seek_and_read)
            data: bytes = fetch(start, end)
            if len(data) != end - start:
                raise OSError(f"asked for {end - start} bytes at {start}, it gave {len(data)}")
        self._transfer.bytes += len(data)
        self._transfer.requests += 1
        return data

    def _seek_and_read(self, start: int, end: int) -> bytes:
        position, data = self._file.tell(), bytearray()
        self._file.seek(start)
        while len(data) < end - start and (part := self._file.read(end - start - len(data))):
            data += part
        self._file.seek(position)
        return bytes(data)

    def _present_version(self) -> object:
        if is_in_storage(self._file):
            self._file.fs.invalidate_cache(self._file.path)
            details = self._file.fs.info(self._file.path)
            if details.get("size") != self.length:
                raise OSError("it changed while it was being read")
            return [details.get(key) for key in _VERSION_KEYS]
        with contextlib.suppress(AttributeError, OSError):  # a file in memory has no descriptor
            status = os.fstat(self._file.fileno())
            return status.st_size, status.st_mtime_ns
        return ()

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        """Each kind of storage has exceptions of its own."""
        try:
            yield
        except Exception as error:
            raise OSError(f"cannot read {self._name} by ranges: {error}") from error
