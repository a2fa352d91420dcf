"""Runs calls of the library so that Ctrl-C stops them and nothing leaks."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from ctypes import byref, c_char, c_size_t, c_void_p
from typing import Any, Callable, TypeVar

from . import _native as native
from ._native import library
from ._sources import Model, name_of, open_source

T = TypeVar("T")


class Job(ExitStack):
    """Owns the handles of one command."""

    def __init__(self) -> None:
        super().__init__()
        self._sources: list[native.Source] = []
        self._failures: list[Exception] = []
        wanted = self._wanted = [True]
        self._progress = native.Progress(lambda _context, _done, _total: wanted[0])

    def cancel(self) -> None:
        self._wanted[0] = False

    def source(self, model: Model, name: str | None = None, cleanup: ExitStack | None = None) -> native.Source:
        source = open_source(model, name_of(model) if name is None else name, cleanup or self)
        source.progress = self._progress
        return source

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
                return work(self)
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


def written_bytes(report: c_void_p, source: native.Source) -> bytearray | None:
    """The model that a command made, if anything."""
    size = library.unknot_report_size(report)
    if size == 0:
        return None
    data = bytearray(size)
    native.call(library.unknot_report_copy, report, byref(source), (c_char * size).from_buffer(data), c_size_t(size))
    return data
