"""Describes what would be passed to a session's `run`, in the text that the library takes for an input.

Tensors are told by what they can do, so none of their libraries is imported.
"""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

# A short tensor may be a shape or a length, whose elements decide the sizes of others.
_MOST_LISTED = 16


def _brackets(numbers: Any) -> str:
    return f"[{','.join(str(int(number)) for number in numbers)}]"


def _element_type(dtype: Any) -> str:
    if getattr(dtype, "kind", None) in ("U", "S", "O", "T"):
        return "string"
    return str(getattr(dtype, "name", dtype)).removeprefix("torch.")


def _array(array: Any) -> str:
    element, count = _element_type(array.dtype), math.prod(array.shape)
    text = element + _brackets(array.shape)
    if count == 0 or not re.fullmatch(r"u?int(8|16|32|64)|bool", element) or getattr(array, "is_meta", False):
        return text
    if not hasattr(array, "min"):  # TensorFlow's
        array = array.numpy()
    numbers = array.reshape(-1).tolist() if count <= _MOST_LISTED else [int(array.min()), int(array.max())]
    if any(abs(number) >= 2**63 for number in numbers):
        return text
    return f"{text} = {_brackets(numbers)}" if count <= _MOST_LISTED else f"{text} = {numbers[0]}..{numbers[1]}"


def _ort_value(value: Any) -> str:
    if not value.is_tensor():
        return "sequence"
    element = value.data_type().removeprefix("tensor(").removesuffix(")")
    if "int" in element and value.device_name() == "cpu" and not element.endswith(("int2", "int4")):
        return _array(value.numpy())
    return re.sub(r"^(float\d)e", r"\1_e", element) + _brackets(value.shape())


def _nested_shape(value: Any) -> tuple[int, ...] | None:
    """None unless it could be made into one tensor."""
    if not isinstance(value, (list, tuple)):
        return None if isinstance(value, Mapping) or hasattr(value, "is_tensor") else tuple(getattr(value, "shape", ()))
    shapes = {_nested_shape(item) for item in value} or {()}
    inner = shapes.pop()
    return None if shapes or inner is None else (len(value), *inner)


def _describe(name: str, value: Any) -> str:
    if isinstance(value, Mapping):
        return "map"
    if isinstance(value, (list, tuple)):
        shape = _nested_shape(value)
        return "sequence" if shape is None else f"list{_brackets(shape)}"
    if hasattr(value, "is_tensor") and hasattr(value, "data_type"):
        return _ort_value(value)
    if hasattr(value, "dtype") and hasattr(value, "shape"):
        return _array(value)
    raise TypeError(f"feed[{name!r}] must be an array, a tensor, a list or a dict, not {type(value).__name__}")


def describe_feed(feed: Mapping[str, Any]) -> dict[str, str]:
    """None stands for an optional input that is left out."""
    if not isinstance(feed, Mapping):
        raise TypeError(f"a feed maps the names of inputs to their tensors, and is no {type(feed).__name__}")
    return {name: _describe(name, value) for name, value in feed.items() if value is not None}
