"""The commands. Their keyword arguments come from the library's table of options."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from ctypes import addressof
from typing import TYPE_CHECKING, Any, Callable, TypeVar, Union, overload

from . import _native as native
from ._job import Job, run, written_bytes
from ._native import library
from ._options import (
    OPTIONS,
    BlameOptions,
    CheckOptions,
    ConvertOptions,
    DiffOptions,
    ExplainOptions,
    ExtractOptions,
    FixOptions,
    InfoOptions,
    SortOptions,
)
from ._reports import (
    BlameReport,
    CheckReport,
    ConvertReport,
    DiffReport,
    ExplainReport,
    ExtractReport,
    FixReport,
    InfoReport,
    ModelReport,
    SortReport,
)
from ._request import request_options, to_json_value
from ._sources import Message, Model, ParsableMessage, Path, Stored, name_of, to_bytes

if TYPE_CHECKING:
    from typing_extensions import Unpack

F = TypeVar("F", bound=Callable[..., Any])
M = TypeVar("M", bound=Message)
R = TypeVar("R", bound=ModelReport[Any])
Stages = Union[Mapping[str, Model], Iterable[Union[Model, tuple[str, Model]]]]


def _with_help(command: F) -> F:
    """Lists a command's options in its docstring."""
    lines = (f"{keyword}: {text}" for keyword, (_, _, text) in OPTIONS[command.__name__].items())
    command.__doc__ = "\n\n".join((command.__doc__ or "", textwrap.indent("\n".join(lines), "    ")))
    return command


@_with_help
def check(model: Model, **options: Unpack[CheckOptions]) -> CheckReport:
    """Reports every fault."""
    given = request_options("check", options)
    return run(lambda job: CheckReport(job.request("check", given, model=job.model(model))))


@_with_help
def info(model: Model, **options: Unpack[InfoOptions]) -> InfoReport:
    """Says what a model is: its versions, inputs, outputs, operators and weights, and what it takes to run it."""
    given = request_options("info", options)
    return run(lambda job: InfoReport(job.request("info", given, model=job.model(model))))


@_with_help
def diff(before: Model, after: Model, **options: Unpack[DiffOptions]) -> DiffReport:
    """Reports what differs, whatever the order of the nodes."""
    given = request_options("diff", options)
    return run(
        lambda job: DiffReport(job.request("diff", given, model=job.model(before), later_model=job.model(after)))
    )


@_with_help
def explain(
    message: str | BaseException = "", model: Model | None = None, **options: Unpack[ExplainOptions]
) -> ExplainReport:
    """Explains a code or another tool's error. With a model, the findings are those that cause the error."""
    given, text = request_options("explain", options), str(message).encode(errors="backslashreplace")

    def work(job: Job) -> ExplainReport:
        handle = None if model is None else job.model(model)
        return ExplainReport(job.request("explain", given, model=handle, text=text, text_length=len(text)))

    return run(work)


def _like(model: Model, data: bytes | bytearray | None) -> Any:
    """A message for a message, and else bytes."""
    if data is None:
        return None
    if not isinstance(model, ParsableMessage):
        return bytes(data)
    message = type(model)()
    message.ParseFromString(bytes(data))
    return message


def _rewrite(kind: type[R], command: str, model: Model, output: Path | None, options: Mapping[str, object]) -> R:
    def work(job: Job) -> R:
        source = job.source(model)
        report = job.request(command, options, model=job.read(source))
        if output is not None:
            if library.unknot_report_size(report) > 0:
                job.save(report, source, output)
            return kind(report, None)
        result = kind(report, _like(model, written_bytes(report, source)))
        if isinstance(result, ConvertReport) and (data := written_bytes(report, source, of_side_file=True)):
            result.data = bytes(data)
        return result

    return run(work)


@overload
def fix(model: Model, *, output: Path, **options: Unpack[FixOptions]) -> FixReport[None]: ...
@overload
def fix(model: M, *, output: None = None, **options: Unpack[FixOptions]) -> FixReport[M]: ...
@overload
def fix(model: Stored, *, output: None = None, **options: Unpack[FixOptions]) -> FixReport[bytes | None]: ...
@_with_help
def fix(model: Model, *, output: Path | None = None, **options: Unpack[FixOptions]) -> FixReport[Any]:
    """Applies every safe repair. The findings are what is left."""
    report: FixReport[Any] = _rewrite(FixReport, "fix", model, output, request_options("fix", options))
    if report.model is None and output is None and isinstance(model, ParsableMessage):
        report.model = _like(model, to_bytes(model))  # it is no model, so nothing was repaired
    return report


@overload
def sort(model: M, *, output: Path | None = None, **options: Unpack[SortOptions]) -> SortReport[M | None]: ...
@overload
def sort(model: Stored, *, output: Path | None = None, **options: Unpack[SortOptions]) -> SortReport[bytes | None]: ...
@_with_help
def sort(model: Model, *, output: Path | None = None, **options: Unpack[SortOptions]) -> SortReport[Any]:
    """Reorders every graph, and changes nothing else."""
    return _rewrite(SortReport, "sort", model, output, {**request_options("sort", options), "rewrite": True})


@overload
def convert(model: M, *, output: Path | None = None, **options: Unpack[ConvertOptions]) -> ConvertReport[M | None]: ...
@overload
def convert(
    model: Stored, *, output: Path | None = None, **options: Unpack[ConvertOptions]
) -> ConvertReport[bytes | None]: ...
@_with_help
def convert(model: Model, *, output: Path | None = None, **options: Unpack[ConvertOptions]) -> ConvertReport[Any]:
    """Makes a sound ONNX model into the one that is asked for. If it cannot, the findings say why."""
    return _rewrite(ConvertReport, "convert", model, output, request_options("convert", options))


@overload
def extract(model: M, *, output: Path | None = None, **options: Unpack[ExtractOptions]) -> ExtractReport[M | None]: ...
@overload
def extract(
    model: Stored, *, output: Path | None = None, **options: Unpack[ExtractOptions]
) -> ExtractReport[bytes | None]: ...
@_with_help
def extract(model: Model, *, output: Path | None = None, **options: Unpack[ExtractOptions]) -> ExtractReport[Any]:
    """Makes a model of what shows a finding, of some nodes, or of all between `from_values` and `to_values`."""
    return _rewrite(ExtractReport, "extract", model, output, request_options("extract", options))


def _name_stages(stages: Stages) -> list[tuple[str, Model]]:
    if isinstance(stages, (str, bytes, os.PathLike)):
        raise TypeError("stages is a list of models or of (name, model), or a dict of them")
    if isinstance(stages, Mapping):
        return list(stages.items())
    return [
        stage if isinstance(stage, tuple) else (name_of(stage, f"stage {number}"), stage)
        for number, stage in enumerate(stages, 1)
    ]


@_with_help
def blame(stages: Stages, **options: Unpack[BlameOptions]) -> BlameReport:
    """Names the first stage that brings a new error. At most two stages are serialized at once."""
    return blame_named(_name_stages(stages), request_options("blame", options))


def blame_named(stages: list[tuple[str, Model]], options: Mapping[str, object]) -> BlameReport:
    def work(job: Job) -> BlameReport:
        opened: dict[int, tuple[ExitStack, native.Source]] = {}

        def open_stage(_context: int, index: int) -> int:
            name, model = stages[index]
            cleanup = job.enter_context(ExitStack())
            opened[index] = (cleanup, job.source(model, name, cleanup))
            return addressof(opened[index][1])

        def close_stage(_context: int, index: int) -> int:
            if index in opened:
                opened.pop(index)[0].close()
            return 0

        names = [{"name": to_json_value(name)} for name, _ in stages]
        opener, closer = native.OpenStage(job.guard(open_stage)), native.CloseStage(job.guard(close_stage))
        return BlameReport(job.request("blame", options, names, open=opener, close=closer))

    return run(work)
