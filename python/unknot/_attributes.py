"""Gives the fields of an object's JSON, which it holds as `_data`, as its attributes."""

from __future__ import annotations

from typing import Any


class _Field:
    def __init__(self, is_required: bool) -> None:
        self._is_required = is_required

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: Any, _owner: type) -> Any:
        if holder is None:
            return self
        if self._is_required and self._name not in holder._data:
            raise AttributeError(f"the report has no {self._name}, since a file is no model: see its findings")
        return holder._data.get(self._name)


def required() -> Any:
    """A field that is there unless a file could not be read."""
    return _Field(is_required=True)


def optional() -> Any:
    """A field that is None where the JSON lacks it."""
    return _Field(is_required=False)
