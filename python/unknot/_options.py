"""Turns Python arguments into the fields of the library's option structs."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterable, Mapping, Sequence
from ctypes import Array, byref, c_char_p, c_int
from typing import Literal, Union

from . import _native as native

Level = Literal["structure", "operators", "types", "shapes"]
Order = Literal["stable", "levels", "kahn"]
Shapes = Mapping[str, Union[Sequence[int], str]]

_RUNTIME_SUFFIXES = ("", "-gpu", "-directml", "-openvino", "-qnn", "-training")


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL")
    return text.encode(errors="surrogateescape")


def strings(texts: Iterable[str]) -> Array[c_char_p]:
    items = [encode(text) for text in ([texts] if isinstance(texts, str) else texts)]
    return (c_char_p * len(items))(*items)


def pairs(texts: Iterable[tuple[str, str]]) -> Array[native.Pair]:
    items = [native.Pair(encode(first), encode(second)) for first, second in texts]
    return (native.Pair * len(items))(*items)


def choice(argument: str, word: str, choices: Mapping[str, int]) -> int:
    if word not in choices:
        raise ValueError(f"{argument} must be one of {', '.join(choices)}, not {word!r}")
    return choices[word]


def count(argument: str, number: int) -> int:
    """ctypes would wrap a number that does not fit."""
    if not 0 <= operator.index(number) < 2**32:
        raise ValueError(f"{argument} must be from 0 to {2**32 - 1}, not {number}")
    return operator.index(number)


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


def input_fields(inputs: Shapes | None) -> dict[str, object]:
    shapes = pairs(
        (name, shape if isinstance(shape, str) else f"[{','.join(str(operator.index(size)) for size in shape)}]")
        for name, shape in (inputs or {}).items()
    )
    return {"inputs": shapes, "input_count": len(shapes)}


def shared_fields(target: str | None, inputs: Shapes | None, only: Level | None) -> dict[str, object]:
    """What the options of check and of fix have in common."""
    fields = input_fields(inputs)
    if only is not None:
        fields["only"] = choice("only", only, native.LEVELS)
    if target == "onnxruntime" and (installed := _installed_runtime()):
        target = f"{target}@{installed}"
    if target is not None:
        text, number, version = encode(target), c_int(), c_char_p()
        native.call(native.library.unknot_target_parse, text, byref(number), byref(version))
        fields.update(target=number.value, target_version=version.value)
    return fields


def check_options(
    target: str | None,
    inputs: Shapes | None,
    only: Level | None = None,
    ignore: Iterable[str] = (),
    strict: bool = False,
) -> native.CheckOptions:
    codes = strings(ignore)
    return native.CheckOptions(
        **shared_fields(target, inputs, only), ignore=codes, ignore_count=len(codes), strict=strict
    )
