"""Runs calls of the library so that Ctrl-C stops them and nothing leaks."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from ctypes import byref, c_char, c_size_t, c_void_p
from typing import Any, Callable, TypeVar

from . import _native as native
from ._file_source import FileSource, as_model_file
from ._files import Transfer
from ._native import library
from ._reports import Report
from ._sources import Model, Path, encode_path, is_message, name_of, open_source

T = TypeVar("T")


class Job(ExitStack):
    """Owns the handles of one command."""

    def __init__(self) -> None:
        super().__init__()
        self._sources: list[native.Source] = []
        self._files: list[FileSource] = []
        self._transfer = Transfer()
        self._failures: list[Exception] = []
        wanted = self._wanted = [True]
        self._progress = native.Progress(lambda _context, _done, _total: wanted[0])

    def cancel(self) -> None:
        self._wanted[0] = False

    def source(self, model: Model, name: str | None = None, cleanup: ExitStack | None = None) -> native.Source:
        name, cleanup = name_of(model) if name is None else name, cleanup or self
        file = None if isinstance(model, os.PathLike) or is_message(model) else as_model_file(model, cleanup)
        if file:
            self._files.append(FileSource(file, self._transfer, self.guard, cleanup))
            cleanup.callback(self._release, self._files[-1])
        source = self._files[-1].source if file else open_source(model, cleanup)
        source.name = encode_path(name)
        source.progress = self._progress
        return source

    def _release(self, file: FileSource) -> None:
        self._files.remove(file)
        if not self._failures:
            file.require_unchanged()

    def read(self, source: native.Source) -> c_void_p:
        self._sources.append(source)  # the model refers to its bytes
        model = native.create(library.unknot_model_read, byref(source))
        self.callback(library.unknot_model_free, model)
        return model

    def model(self, model: Model) -> c_void_p:
        return self.read(self.source(model))

    def request(
        self, command: str, options: Mapping[str, object], stages: Sequence[object] = (), **operands: object
    ) -> c_void_p:
        """Gives the handle of the report."""
        text = json.dumps({"command": command, "options": options, "stages": stages}, ensure_ascii=False)
        request = text.encode(errors="surrogateescape")
        report = native.create(library.unknot_request, request, byref(native.Operands(**operands)))
        self.callback(library.unknot_report_free, report)
        return report

    def save(self, report: c_void_p, source: native.Source, path: Path) -> None:
        def progress(_context: int, done: int, total: int) -> bool:
            for file in self._files if done == total else ():  # the output is not yet in place
                file.require_unchanged()
            return self._wanted[0] and not self._failures

        source.progress = native.Progress(self.guard(progress))
        native.call(library.unknot_report_save, report, byref(source), encode_path(path))

    def guard(self, callback: Callable[..., int]) -> Callable[..., int]:
        """An exception cannot be raised through C. The library gets 0 for it, and the job ends by raising it."""
        failures = self._failures

        def guarded(*arguments: Any) -> int:
            try:
                return callback(*arguments)
            except Exception as error:
                failures.append(error)
                return 0

        return guarded

    def perform(self, work: Callable[[Job], T]) -> T:
        try:
            with self:
                result = work(self)
            if isinstance(result, Report) and self._transfer.requests > 0:
                result.transfer = self._transfer
            return result
        finally:
            if self._failures:
                raise self._failures[0] from self._failures[0].__cause__


def run(work: Callable[[Job], T]) -> T:
    """Python takes signals only on its main thread and between calls, so `work` gets a thread of its own."""
    job = Job()
    with ThreadPoolExecutor(1, "unknot") as pool:
        try:
            return pool.submit(job.perform, work).result()
        finally:
            job.cancel()


def written_bytes(report: c_void_p, source: native.Source, *, of_side_file: bool = False) -> bytearray | None:
    """The model that a command made, or the side file that convert made for it, if there is one."""
    size = (library.unknot_report_data_size if of_side_file else library.unknot_report_size)(report)
    if size == 0:
        return None
    data = bytearray(size)
    copy = library.unknot_report_copy_data if of_side_file else library.unknot_report_copy
    native.call(copy, report, byref(source), (c_char * size).from_buffer(data), c_size_t(size))
    return data
