"""Watches a model through the steps that change it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, TypeVar

from ._commands import blame_named
from ._job import run
from ._options import BlameOptions
from ._reports import CheckReport, ModelError, Report
from ._request import request_options
from ._sources import Model, to_bytes

if TYPE_CHECKING:
    from typing_extensions import Unpack

M = TypeVar("M", bound=Model)


def _stamp(model: Model) -> list[tuple[int, int, int]]:
    """What changes when a model on disk is written again."""
    if not isinstance(model, (str, os.PathLike)) or not os.path.exists(model):
        return []
    stats = [entry.stat() for entry in os.scandir(model)] if os.path.isdir(model) else [os.stat(model)]
    return sorted((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats)


class Pipeline:
    """Checks the result of each step, and raises at the first that has errors."""

    def __init__(self, **options: Unpack[BlameOptions]) -> None:
        """Takes the options of `blame`."""
        asked = request_options("blame", options)
        self._checks = [asked]
        if asked.get("target"):
            # The next step reads the model before the target does, and may not be as lenient with its structure.
            self._checks.append({"only": "structure", "ignore": asked.get("ignore", [])})
        self._check("", b"", asked)  # a wrong option is refused before any step has run
        self._previous: tuple[str, Model] | None = None
        self._previous_stamp: list[tuple[int, int, int]] = []

    def step(self, name: str, model: M) -> M:
        """Returns `model`, or raises StepError with what this step changed and broke."""
        # A copy, since the next step may edit the message in place.
        kept: Model = model if isinstance(model, (str, os.PathLike)) else to_bytes(model)
        for options in self._checks:
            report = self._check(name, kept, options)
            if not report.ok:
                compared = self._compare(name, kept, options)
                raise StepError(report if compared is None else compared, name)
        self._previous, self._previous_stamp = (name, kept), _stamp(kept)
        return model

    def _check(self, name: str, model: Model, options: dict[str, object]) -> CheckReport:
        return run(lambda job: CheckReport(job.request("check", options, model=job.read(job.source(model, name)))))

    def _compare(self, name: str, model: Model, options: dict[str, object]) -> Report | None:
        """None if there is no earlier stage, or this step wrote over its file."""
        if self._previous is None or _stamp(self._previous[1]) != self._previous_stamp:
            return None
        report = blame_named([self._previous, (name, model)], options)
        return report if report.first_bad else None


class StepError(ModelError):
    """The step called `step` left the model with errors."""

    def __init__(self, report: Report, step: str) -> None:
        super().__init__(report)
        self.step = step

    def __reduce__(self) -> tuple[type[StepError], tuple[Report, str]]:
        return StepError, (self.report, self.step)
