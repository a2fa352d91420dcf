"""Watches a model through the steps that change it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from ctypes import byref
from typing import TypeVar

from ._codes import Code
from ._commands import blame
from ._job import Job, run
from ._native import library
from ._options import Level, Shapes, check_options
from ._reports import ModelError, Report
from ._sources import Model, to_bytes

M = TypeVar("M", bound=Model)


def _stamp(model: Model) -> list[tuple[int, int, int]]:
    """What changes when a model on disk is written again."""
    if not isinstance(model, (str, os.PathLike)) or not os.path.exists(model):
        return []
    stats = [entry.stat() for entry in os.scandir(model)] if os.path.isdir(model) else [os.stat(model)]
    return sorted((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats)


class Pipeline:
    """Checks the result of each step, and raises at the first that has errors."""

    def __init__(
        self,
        *,
        target: str | None = None,
        inputs: Shapes | None = None,
        only: Level | None = None,
        ignore: Iterable[Code] = (),
    ) -> None:
        self._target, self._inputs, self._only = target, inputs, only
        self._ignore: Iterable[Code] = list(ignore) if isinstance(ignore, Iterator) else ignore
        self._options = check_options(target, inputs, only, self._ignore)
        self._previous: tuple[str, Model] | None = None
        self._previous_stamp: list[tuple[int, int, int]] = []

    def step(self, name: str, model: M) -> M:
        """Returns `model`, or raises StepError with what this step changed and broke."""
        # A copy, since the next step may edit the message in place.
        kept: Model = model if isinstance(model, (str, os.PathLike)) else to_bytes(model)

        def check(job: Job) -> Report:
            return Report(job.report(library.unknot_check, job.read(job.source(kept, name)), byref(self._options)))

        report = run(check)
        if not report.ok:
            raise StepError(self._compare(name, kept) or report, name)
        self._previous, self._previous_stamp = (name, kept), _stamp(kept)
        return model

    def _compare(self, name: str, model: Model) -> Report | None:
        """None if there is no earlier stage, or this step wrote over its file."""
        if self._previous is None or _stamp(self._previous[1]) != self._previous_stamp:
            return None
        stages = [self._previous, (name, model)]
        report = blame(stages, target=self._target, inputs=self._inputs, only=self._only, ignore=self._ignore)
        return report if report.first_bad else None


class StepError(ModelError):
    """The step called `step` left the model with errors."""

    def __init__(self, report: Report, step: str) -> None:
        super().__init__(report)
        self.step = step

    def __reduce__(self) -> tuple[type[StepError], tuple[Report, str]]:
        return StepError, (self.report, self.step)
