"""Runs calls of the library so that Ctrl-C stops them and nothing leaks."""

from __future__ import annotations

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

    def report(self, function: Any, *arguments: object) -> c_void_p:
        report = native.create(function, *arguments)
        self.callback(library.unknot_report_free, report)
        return report


def run(work: Callable[[Job], T]) -> T:
    """Python takes signals only on its main thread and between calls, so `work` gets a thread of its own."""
    job = Job()

    def work_and_clean_up() -> T:
        with job:
            return work(job)

    with ThreadPoolExecutor(1, "unknot") as pool:
        try:
            return pool.submit(work_and_clean_up).result()
        finally:
            job.cancel()


def written_bytes(report: c_void_p, source: native.Source) -> bytearray | None:
    """What sort, fix or extract made, if anything."""
    size = library.unknot_report_size(report)
    if size == 0:
        return None
    data = bytearray(size)
    native.call(library.unknot_report_copy, report, byref(source), (c_char * size).from_buffer(data), c_size_t(size))
    return data
