"""An open file and its side files as the library's source."""

from __future__ import annotations

import io
from contextlib import ExitStack, closing
from ctypes import memmove
from typing import Any, Callable

from . import _native as native
from ._files import ModelFile, RangeReader, Transfer, is_in_storage, open_in_storage, opener_beside

Guard = Callable[[Callable[..., int]], Callable[..., int]]

_UNKNOWN, _MISSING, _REGULAR = 0, 1, 2  # unknot_side_file_kind


def as_model_file(model: Any, cleanup: ExitStack) -> ModelFile | None:
    """None for what is no file."""
    if isinstance(model, ModelFile):
        return model
    if isinstance(model, io.TextIOBase):
        raise TypeError('a file must be opened in binary mode, as "rb"')
    if hasattr(model, "read") and hasattr(model, "seek"):
        return ModelFile(model)
    if not is_in_storage(model):
        return None
    file: Any = open_in_storage(model.fs, model.path)
    return ModelFile(cleanup.enter_context(closing(file)))


class FileSource:
    """`guard` keeps an exception from passing through C."""

    def __init__(self, model: ModelFile, transfer: Transfer, guard: Guard, cleanup: ExitStack) -> None:
        self._transfer = transfer
        # Side files are opened later, and must still be open when the caller asks whether they have changed.
        self._cleanup = cleanup.enter_context(ExitStack())
        self._reader = RangeReader(model.file, transfer)
        self._open_side_file = model.open_side_file or opener_beside(model.file)
        self._side_files: dict[bytes, RangeReader | int] = {}
        self.source = native.Source(length=self._reader.length, read=native.Read(guard(self._read)))
        if self._open_side_file:
            self.source.side_file = native.SideFile(guard(self._look_at_side_file))
            self.source.read_side_file = native.ReadSideFile(guard(self._read_side_file))

    def require_unchanged(self) -> None:
        for reader in (self._reader, *self._side_files.values()):
            if isinstance(reader, RangeReader):
                reader.require_unchanged()

    def _read(self, _context: int, offset: int, buffer: int, length: int) -> int:
        return _copy(self._reader, offset, buffer, length)

    def _look_at_side_file(self, _context: int, location: bytes, size: Any) -> int:
        found = self._side_file(location)
        if not isinstance(found, RangeReader):
            return found
        size[0] = found.length
        return _REGULAR

    def _read_side_file(self, _context: int, location: bytes, offset: int, buffer: int, length: int) -> int:
        found = self._side_file(location)
        return isinstance(found, RangeReader) and _copy(found, offset, buffer, length)

    def _side_file(self, location: bytes) -> RangeReader | int:
        """Its reader, or the kind of one that has none."""
        if location not in self._side_files and self._open_side_file:
            try:
                file: Any = self._open_side_file(location.decode(errors="surrogateescape"))
                self._side_files[location] = RangeReader(self._cleanup.enter_context(closing(file)), self._transfer)
            except (FileNotFoundError, PermissionError) as error:
                self._side_files[location] = _MISSING if isinstance(error, FileNotFoundError) else _UNKNOWN
        return self._side_files[location]


def _copy(reader: RangeReader, offset: int, buffer: int, length: int) -> bool:
    if offset + length > reader.length:
        return False
    memmove(buffer, reader.read(offset, length), length)
    return True
