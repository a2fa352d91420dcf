"""The commands, with the options that the command line has for them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from ctypes import addressof, byref, c_size_t, pointer
from typing import Any, TypeVar, Union, overload

from . import _native as native
from ._codes import Code
from ._job import Job, run, written_bytes
from ._native import library
from ._options import Level, Order, Shapes, check_options, choice, count, input_fields, pairs, shared_fields, strings
from ._reports import BlameReport, ModelReport, Report
from ._sources import Message, Model, Path, Stored, encode_path, name_of

M = TypeVar("M", bound=Message)
Stages = Union[Mapping[str, Model], Iterable[Union[Model, tuple[str, Model]]]]


def check(
    model: Model,
    *,
    target: str | None = None,
    inputs: Shapes | None = None,
    only: Level | None = None,
    ignore: Iterable[Code] = (),
    strict: bool = False,
) -> Report:
    """Reports every fault. `target` is a tool such as "onnxruntime@1.20", and `inputs` the shapes that will be fed."""
    options = check_options(target, inputs, only, ignore, strict)
    return run(lambda job: Report(job.report(library.unknot_check, job.model(model), byref(options))))


def info(model: Model, *, inputs: Shapes | None = None, values: bool = False) -> Report:
    """Says what a model is. With `values`, `report["values"]` has the type and shape of each."""
    options = native.InfoOptions(**input_fields(inputs), values=values)
    return run(lambda job: Report(job.report(library.unknot_info, job.model(model), byref(options))))


def diff(before: Model, after: Model) -> Report:
    """Reports the nodes and edges that differ, whatever their order."""
    return run(lambda job: Report(job.report(library.unknot_diff, job.model(before), job.model(after))))


def explain(
    message: str | BaseException = "",
    model: Model | None = None,
    *,
    target: str | None = None,
    inputs: Shapes | None = None,
) -> Report:
    """Explains a code or another tool's error. With a model, the findings are those that cause the error."""
    text = str(message).encode(errors="backslashreplace")
    arguments = (text, c_size_t(len(text)))
    if model is None:
        if target or inputs:
            raise ValueError("target and inputs need a model")
        return run(lambda job: Report(job.report(library.unknot_explain, *arguments)))
    options = check_options(target, inputs)
    return run(
        lambda job: Report(job.report(library.unknot_explain_model, *arguments, job.model(model), byref(options)))
    )


def _rewrite(function: Any, model: Model, options: native.Sized, output: Path | None) -> ModelReport[Any]:
    def work(job: Job) -> ModelReport[Any]:
        source = job.source(model)
        report = job.report(function, job.read(source), byref(options))
        if output is not None:
            if library.unknot_report_size(report) > 0:
                native.call(library.unknot_report_save, report, byref(source), encode_path(output))
            return ModelReport(report, None)
        data = written_bytes(report, source)
        if data is None:
            return ModelReport(report, None)
        if not hasattr(model, "ParseFromString"):
            return ModelReport(report, bytes(data))
        message_type: Any = type(model)
        message = message_type()
        message.ParseFromString(bytes(data))
        return ModelReport(report, message)

    return run(work)


@overload
def fix(
    model: Stored,
    *,
    output: Path | None = ...,
    target: str | None = ...,
    inputs: Shapes | None = ...,
    only: Level | None = ...,
    guess: Iterable[Code] = ...,
    rename: Mapping[str, str] | None = ...,
) -> ModelReport[bytes]: ...


@overload
def fix(
    model: M,
    *,
    output: Path | None = ...,
    target: str | None = ...,
    inputs: Shapes | None = ...,
    only: Level | None = ...,
    guess: Iterable[Code] = ...,
    rename: Mapping[str, str] | None = ...,
) -> ModelReport[M]: ...
def fix(
    model: Model,
    *,
    output: Path | None = None,
    target: str | None = None,
    inputs: Shapes | None = None,
    only: Level | None = None,
    guess: Iterable[Code] = (),
    rename: Mapping[str, str] | None = None,
) -> ModelReport[Any]:
    """Applies every safe repair, and those that `guess` and `rename` ask for. The findings are what is left."""
    guesses, renames = strings(guess), pairs((rename or {}).items())
    options = native.FixOptions(
        **shared_fields(target, inputs, only),
        guesses=guesses,
        guess_count=len(guesses),
        renames=renames,
        rename_count=len(renames),
    )
    return _rewrite(library.unknot_fix, model, options, output)


@overload
def sort(
    model: Stored, *, output: Path | None = ..., order: Order = ..., after: Iterable[tuple[str, str]] = ...
) -> ModelReport[bytes]: ...


@overload
def sort(
    model: M, *, output: Path | None = ..., order: Order = ..., after: Iterable[tuple[str, str]] = ...
) -> ModelReport[M]: ...
def sort(
    model: Model, *, output: Path | None = None, order: Order = "stable", after: Iterable[tuple[str, str]] = ()
) -> ModelReport[Any]:
    """Reorders every graph, and changes nothing else. Each (a, b) of `after` puts node a after node b."""
    dependencies = pairs(after)
    options = native.SortOptions(
        order=choice("order", order, native.ORDERS),
        rewrite=True,
        dependencies=dependencies,
        dependency_count=len(dependencies),
    )
    return _rewrite(library.unknot_sort, model, options, output)


@overload
def extract(
    model: Stored,
    *,
    output: Path | None = ...,
    finding: int | None = ...,
    nodes: Iterable[str] = ...,
    from_values: Iterable[str] = ...,
    to_values: Iterable[str] = ...,
    types: Mapping[str, str] | None = ...,
    no_weights: bool = ...,
    anonymize: bool = ...,
    target: str | None = ...,
    inputs: Shapes | None = ...,
    only: Level | None = ...,
) -> ModelReport[bytes]: ...


@overload
def extract(
    model: M,
    *,
    output: Path | None = ...,
    finding: int | None = ...,
    nodes: Iterable[str] = ...,
    from_values: Iterable[str] = ...,
    to_values: Iterable[str] = ...,
    types: Mapping[str, str] | None = ...,
    no_weights: bool = ...,
    anonymize: bool = ...,
    target: str | None = ...,
    inputs: Shapes | None = ...,
    only: Level | None = ...,
) -> ModelReport[M]: ...
def extract(
    model: Model,
    *,
    output: Path | None = None,
    finding: int | None = None,
    nodes: Iterable[str] = (),
    from_values: Iterable[str] = (),
    to_values: Iterable[str] = (),
    types: Mapping[str, str] | None = None,
    no_weights: bool = False,
    anonymize: bool = False,
    target: str | None = None,
    inputs: Shapes | None = None,
    only: Level | None = None,
) -> ModelReport[Any]:
    """Makes a model of what shows a finding, of some nodes, or of all between `from_values` and `to_values`."""
    kept, sources, sinks, declared = (
        strings(nodes),
        strings(from_values),
        strings(to_values),
        pairs((types or {}).items()),
    )
    options = native.ExtractOptions(
        finding=count("finding", finding or 0),
        no_weights=no_weights,
        anonymize=anonymize,
        nodes=kept,
        node_count=len(kept),
        sources=sources,
        source_count=len(sources),
        sinks=sinks,
        sink_count=len(sinks),
        types=declared,
        type_count=len(declared),
        check=pointer(check_options(target, inputs, only)),
    )
    return _rewrite(library.unknot_extract, model, options, output)


def _name_stages(stages: Stages) -> list[tuple[str, Model]]:
    if isinstance(stages, (str, bytes, os.PathLike)):
        raise TypeError("stages is a list of models or of (name, model), or a dict of them")
    if isinstance(stages, Mapping):
        return list(stages.items())
    return [
        stage
        if isinstance(stage, tuple)
        else (name_of(stage) if isinstance(stage, (str, os.PathLike)) else f"stage {number}", stage)
        for number, stage in enumerate(stages, 1)
    ]


def blame(
    stages: Stages,
    *,
    target: str | None = None,
    inputs: Shapes | None = None,
    only: Level | None = None,
    ignore: Iterable[Code] = (),
) -> BlameReport:
    """Names the first stage that brings a new error. At most two stages are serialized at once."""
    named = _name_stages(stages)
    names = (native.Stage * len(named))(*(native.Stage(encode_path(name)) for name, _ in named))
    checking = check_options(target, inputs, only, ignore)

    def work(job: Job) -> BlameReport:
        opened: dict[int, tuple[ExitStack, native.Source]] = {}
        failures: list[Exception] = []

        def open_stage(_context: int, index: int) -> int | None:
            name, model = named[index]
            cleanup = job.enter_context(ExitStack())
            try:
                opened[index] = (cleanup, job.source(model, name, cleanup))
            except Exception as error:  # it cannot be raised through C
                failures.append(error)
                return None
            return addressof(opened[index][1])

        def close_stage(_context: int, index: int) -> None:
            if index in opened:
                opened.pop(index)[0].close()

        options = native.BlameOptions(
            stages=names,
            stage_count=len(named),
            open=native.OpenStage(open_stage),
            close=native.CloseStage(close_stage),
            check=pointer(checking),
        )
        try:
            return BlameReport(job.report(library.unknot_blame, byref(options)))
        finally:
            if failures:
                raise failures[0] from failures[0].__cause__

    return run(work)
