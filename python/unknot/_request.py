"""Turns keyword arguments into the options of a request, which the library checks."""

from __future__ import annotations

import operator
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Callable, Union

from ._feeds import describe_feed
from ._options import OPTIONS
from ._reports import Report

Shape = Union[Sequence[Union[int, str]], str]
Baseline = Union[Report, str, Iterable[Union[Report, str]]]

_RUNTIME_SUFFIXES = ("", "-gpu", "-directml", "-openvino", "-qnn", "-training")


def to_json_value(value: Any) -> Any:
    """Takes any mapping or iterable, and NumPy's integers."""
    if isinstance(value, (str, os.PathLike)):
        text = os.fsdecode(value)
        if "\0" in text:
            raise ValueError(f"{text!r} holds a NUL")
        return text
    if value is None or isinstance(value, (bool, float)):
        return value
    if isinstance(value, Mapping):
        return [[to_json_value(key), to_json_value(item)] for key, item in value.items()]
    if isinstance(value, Iterable):
        return [to_json_value(item) for item in value]
    return operator.index(value)


def _installed_runtime() -> str | None:
    """ONNX Runtime's version, found without importing it."""
    loaded = getattr(sys.modules.get("onnxruntime"), "__version__", None)
    if loaded:
        return str(loaded)
    from importlib import metadata  # slow to import, and seldom needed

    for suffix in _RUNTIME_SUFFIXES:
        try:
            return metadata.version(f"onnxruntime{suffix}")
        except metadata.PackageNotFoundError:
            continue
    return None


def _with_installed_version(target: object) -> object:
    installed = str(target).lower() in ("onnxruntime", "ort") and _installed_runtime()
    return f"{target}@{installed}" if installed else target


def _fingerprints(baseline: Baseline) -> list[str]:
    if isinstance(baseline, str):
        return [baseline]
    if isinstance(baseline, Report):
        return [finding.fingerprint for finding in baseline.findings if finding.fingerprint]
    if isinstance(baseline, Mapping) or not isinstance(baseline, Iterable):
        raise TypeError(f"a baseline is made of reports and fingerprints, not {type(baseline).__name__}")
    return [fingerprint for each in baseline for fingerprint in _fingerprints(each)]


_BY_TYPE: dict[str, Callable[[Any], object]] = {
    "flag": bool,
    "negated flag": operator.not_,
    "target": _with_installed_version,
    "feed": describe_feed,
    "fingerprints": _fingerprints,
}


def request_options(command: str, keywords: Mapping[str, object]) -> dict[str, object]:
    options = {}
    if keywords.get("provider") and not keywords.get("target"):
        keywords = {**keywords, "target": "onnxruntime"}
    for keyword, value in keywords.items():
        if keyword not in OPTIONS[command]:
            raise TypeError(f"{command} has no argument {keyword!r}; it takes {', '.join(OPTIONS[command])}")
        name, option_type, _ = OPTIONS[command][keyword]
        if value is not None:
            options[name] = to_json_value(_BY_TYPE[option_type](value) if option_type in _BY_TYPE else value)
    return options
