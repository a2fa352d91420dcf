# Generated from src/ by `./dev generate`. Do not edit.
# ruff: noqa
# fmt: off
"""The keyword arguments that each command passes on to the library."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypedDict

from . import records

if TYPE_CHECKING:
    from ._request import Baseline, Shape


class CheckOptions(TypedDict, total=False):
    target: str | None
    "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."
    provider: str | None
    "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\"."
    inputs: Mapping[str, Shape] | None
    "The shapes that will be fed, by the name of their input."
    dims: Mapping[str, int] | None
    "The sizes that will be fed, by the name of their dimension."
    only: records.Level | None
    "Stop after this level."
    feed: Mapping[str, object] | None
    "All that will be passed to a session's run: its tensors by name."
    ignore: Iterable[records.FindingCode]
    "Codes to leave out. The other findings keep their numbers."
    baseline: Baseline | None
    "Findings to leave out: those of an earlier report or several, or their fingerprints."
    weights: bool
    "Read every weight too, for NaNs, infinities and lost data."
    strict: bool
    "Let a warning fail the check."


class InfoOptions(TypedDict, total=False):
    target: str | None
    "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."
    provider: str | None
    "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\"."
    inputs: Mapping[str, Shape] | None
    "The shapes that will be fed, by the name of their input."
    dims: Mapping[str, int] | None
    "The sizes that will be fed, by the name of their dimension."
    weights: bool
    "Read every weight, and list each tensor with its range."
    values: bool
    "List every value, with its type and shape."


class SortOptions(TypedDict, total=False):
    order: records.Order | None
    "The default is \"stable\", which leaves a sorted graph as it is."
    after: Iterable[tuple[str | int, str | int]]
    "Extra dependencies: the first node of each pair comes after the second."


class FixOptions(TypedDict, total=False):
    target: str | None
    "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."
    provider: str | None
    "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\"."
    inputs: Mapping[str, Shape] | None
    "The shapes that will be fed, by the name of their input."
    dims: Mapping[str, int] | None
    "The sizes that will be fed, by the name of their dimension."
    only: records.Level | None
    "Stop after this level."
    guess: Iterable[records.FindingCode]
    "Codes whose repairs to make too, though they rest on what was meant."
    rename: Mapping[str, str] | None
    "Whatever reads a key is to read its value instead."


class ConvertOptions(TypedDict, total=False):
    opset: int | None
    "The opset of the standard operators, from 9."
    target: str | None
    "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."
    provider: str | None
    "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\"."
    inputs: Mapping[str, Shape] | None
    "The shapes to declare, by the name of their input. A number fixes a size, and a name frees it."
    dims: Mapping[str, int] | None
    "The sizes to fix, by the name of their dimension."
    embed_data: bool
    "Take the data of the side files into the model's own."
    external_data: str | None
    "Move the weights to this one side file, by its path from the written model's folder."


class ExtractOptions(TypedDict, total=False):
    target: str | None
    "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."
    provider: str | None
    "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\"."
    inputs: Mapping[str, Shape] | None
    "The shapes that will be fed, by the name of their input."
    dims: Mapping[str, int] | None
    "The sizes that will be fed, by the name of their dimension."
    only: records.Level | None
    "Stop after this level."
    feed: Mapping[str, object] | None
    "All that will be passed to a session's run: its tensors by name."
    finding: int | None
    "The number of a finding of check with the same settings, from 1."
    nodes: Iterable[str | int]
    "The nodes to keep, each by its name or its index."
    from_values: Iterable[str]
    "The values that become inputs."
    to_values: Iterable[str]
    "The values that become outputs."
    types: Mapping[str, str] | None
    "Types, such as \"float32[1,3]\", for cut values whose type is neither declared nor inferred."
    no_weights: bool
    "Without weights, their shapes and types are kept, and no data."
    anonymize: bool
    "Replace every name and keep only the structure."


class BlameOptions(TypedDict, total=False):
    target: str | None
    "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."
    provider: str | None
    "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\"."
    inputs: Mapping[str, Shape] | None
    "The shapes that will be fed, by the name of their input."
    dims: Mapping[str, int] | None
    "The sizes that will be fed, by the name of their dimension."
    only: records.Level | None
    "Stop after this level."
    feed: Mapping[str, object] | None
    "All that will be passed to a session's run: its tensors by name."
    ignore: Iterable[records.FindingCode]
    "Codes to leave out. The other findings keep their numbers."
    weights: bool
    "Read every weight, and blame numbers that give NaN too."


class ExplainOptions(TypedDict, total=False):
    target: str | None
    "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."
    provider: str | None
    "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\"."
    inputs: Mapping[str, Shape] | None
    "The shapes that will be fed, by the name of their input."
    dims: Mapping[str, int] | None
    "The sizes that will be fed, by the name of their dimension."
    only: records.Level | None
    "Stop after this level."
    feed: Mapping[str, object] | None
    "All that will be passed to a session's run: its tensors by name."


class DiffOptions(TypedDict, total=False):
    no_weights: bool
    "Without weights, only the graphs are compared."


# By command and keyword: the option's name in a request, its type there, and what it does.
OPTIONS: dict[str, dict[str, tuple[str, str, str]]] = {
    "check": {
        'target': ('target', 'target', 'The tool that is to load the model, with a version after "@" if you like. What it refuses is an error.'),
        'provider': ('provider', 'text', 'The runtime\'s execution provider: "cpu", "cuda" or "webgpu".'),
        'inputs': ('inputs', 'shape by name', 'The shapes that will be fed, by the name of their input.'),
        'dims': ('dims', 'size by name', 'The sizes that will be fed, by the name of their dimension.'),
        'only': ('only', 'choice', 'Stop after this level.'),
        'feed': ('feed', 'feed', "All that will be passed to a session's run: its tensors by name."),
        'ignore': ('ignore', 'codes', 'Codes to leave out. The other findings keep their numbers.'),
        'baseline': ('baseline', 'fingerprints', 'Findings to leave out: those of an earlier report or several, or their fingerprints.'),
        'weights': ('weights', 'flag', 'Read every weight too, for NaNs, infinities and lost data.'),
        'strict': ('strict', 'flag', 'Let a warning fail the check.'),
    },
    "info": {
        'target': ('target', 'target', 'The tool that is to load the model, with a version after "@" if you like. What it refuses is an error.'),
        'provider': ('provider', 'text', 'The runtime\'s execution provider: "cpu", "cuda" or "webgpu".'),
        'inputs': ('inputs', 'shape by name', 'The shapes that will be fed, by the name of their input.'),
        'dims': ('dims', 'size by name', 'The sizes that will be fed, by the name of their dimension.'),
        'weights': ('weights', 'flag', 'Read every weight, and list each tensor with its range.'),
        'values': ('values', 'flag', 'List every value, with its type and shape.'),
    },
    "sort": {
        'order': ('order', 'choice', 'The default is "stable", which leaves a sorted graph as it is.'),
        'after': ('after', 'node pairs', 'Extra dependencies: the first node of each pair comes after the second.'),
    },
    "fix": {
        'target': ('target', 'target', 'The tool that is to load the model, with a version after "@" if you like. What it refuses is an error.'),
        'provider': ('provider', 'text', 'The runtime\'s execution provider: "cpu", "cuda" or "webgpu".'),
        'inputs': ('inputs', 'shape by name', 'The shapes that will be fed, by the name of their input.'),
        'dims': ('dims', 'size by name', 'The sizes that will be fed, by the name of their dimension.'),
        'only': ('only', 'choice', 'Stop after this level.'),
        'guess': ('guess', 'codes', 'Codes whose repairs to make too, though they rest on what was meant.'),
        'rename': ('rename', 'text by name', 'Whatever reads a key is to read its value instead.'),
    },
    "convert": {
        'opset': ('opset', 'number', 'The opset of the standard operators, from 9.'),
        'target': ('target', 'target', 'The tool that is to load the model, with a version after "@" if you like. What it refuses is an error.'),
        'provider': ('provider', 'text', 'The runtime\'s execution provider: "cpu", "cuda" or "webgpu".'),
        'inputs': ('inputs', 'shape by name', 'The shapes to declare, by the name of their input. A number fixes a size, and a name frees it.'),
        'dims': ('dims', 'size by name', 'The sizes to fix, by the name of their dimension.'),
        'embed_data': ('embed_data', 'flag', "Take the data of the side files into the model's own."),
        'external_data': ('external_data', 'text', "Move the weights to this one side file, by its path from the written model's folder."),
    },
    "extract": {
        'target': ('target', 'target', 'The tool that is to load the model, with a version after "@" if you like. What it refuses is an error.'),
        'provider': ('provider', 'text', 'The runtime\'s execution provider: "cpu", "cuda" or "webgpu".'),
        'inputs': ('inputs', 'shape by name', 'The shapes that will be fed, by the name of their input.'),
        'dims': ('dims', 'size by name', 'The sizes that will be fed, by the name of their dimension.'),
        'only': ('only', 'choice', 'Stop after this level.'),
        'feed': ('feed', 'feed', "All that will be passed to a session's run: its tensors by name."),
        'finding': ('finding', 'number', 'The number of a finding of check with the same settings, from 1.'),
        'nodes': ('nodes', 'nodes', 'The nodes to keep, each by its name or its index.'),
        'from_values': ('from', 'names', 'The values that become inputs.'),
        'to_values': ('to', 'names', 'The values that become outputs.'),
        'types': ('types', 'text by name', 'Types, such as "float32[1,3]", for cut values whose type is neither declared nor inferred.'),
        'no_weights': ('weights', 'negated flag', 'Without weights, their shapes and types are kept, and no data.'),
        'anonymize': ('anonymize', 'flag', 'Replace every name and keep only the structure.'),
    },
    "blame": {
        'target': ('target', 'target', 'The tool that is to load the model, with a version after "@" if you like. What it refuses is an error.'),
        'provider': ('provider', 'text', 'The runtime\'s execution provider: "cpu", "cuda" or "webgpu".'),
        'inputs': ('inputs', 'shape by name', 'The shapes that will be fed, by the name of their input.'),
        'dims': ('dims', 'size by name', 'The sizes that will be fed, by the name of their dimension.'),
        'only': ('only', 'choice', 'Stop after this level.'),
        'feed': ('feed', 'feed', "All that will be passed to a session's run: its tensors by name."),
        'ignore': ('ignore', 'codes', 'Codes to leave out. The other findings keep their numbers.'),
        'weights': ('weights', 'flag', 'Read every weight, and blame numbers that give NaN too.'),
    },
    "explain": {
        'target': ('target', 'target', 'The tool that is to load the model, with a version after "@" if you like. What it refuses is an error.'),
        'provider': ('provider', 'text', 'The runtime\'s execution provider: "cpu", "cuda" or "webgpu".'),
        'inputs': ('inputs', 'shape by name', 'The shapes that will be fed, by the name of their input.'),
        'dims': ('dims', 'size by name', 'The sizes that will be fed, by the name of their dimension.'),
        'only': ('only', 'choice', 'Stop after this level.'),
        'feed': ('feed', 'feed', "All that will be passed to a session's run: its tensors by name."),
    },
    "diff": {
        'no_weights': ('weights', 'negated flag', 'Without weights, only the graphs are compared.'),
    },
}
