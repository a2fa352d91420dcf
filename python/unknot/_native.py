"""unknot.h for ctypes, which releases the GIL during each call."""

import os
import sys
from collections.abc import Sequence
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    byref,
    c_bool,
    c_char,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
    sizeof,
    string_at,
)
from typing import Any, ClassVar

OUT_OF_MEMORY, IO_ERROR = 3, 4
FORMATS = {
    "text": 0,
    "color": 1,
    "json": 2,
    "dot": 3,
    "markdown": 4,
    "github": 5,
    "sarif": 6,
    "concise": 7,
    "junit": 8,
}
LEVELS = {"structure": 1, "operators": 2, "types": 3, "shapes": 4}
ORDERS = {"stable": 0, "levels": 1, "kahn": 2}

Progress = CFUNCTYPE(c_bool, c_void_p, c_uint64, c_uint64)
OpenStage = CFUNCTYPE(c_void_p, c_void_p, c_size_t)
CloseStage = CFUNCTYPE(None, c_void_p, c_size_t)


class Error(Structure):
    _fields_ = (("status", c_int), ("message", c_char * 1020))


class Pair(Structure):
    """Any of the structs of two strings: an input, a dependency, a rename, or a value's type."""

    _fields_ = (("first", c_char_p), ("second", c_char_p))


class Stage(Structure):
    _fields_ = (("name", c_char_p), ("modified_ns", c_int64))


class Sized(Structure):
    """A struct that begins with its own size. A subclass's fields follow that."""

    _fields_: ClassVar[Sequence[tuple[str, Any]]] = (("struct_size", c_size_t),)

    def __init__(self, **fields: object) -> None:
        super().__init__(struct_size=sizeof(self), **fields)


class Source(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("length", c_uint64),
        ("bytes", c_char_p),
        ("context", c_void_p),
        ("read", c_void_p),
        ("progress", Progress),
        ("side_file", c_void_p),
        ("read_side_file", c_void_p),
        ("for_each", c_void_p),
    )


class CheckOptions(Sized):
    _fields_ = (
        ("target", c_int),
        ("strict", c_bool),
        ("ignore", POINTER(c_char_p)),
        ("ignore_count", c_size_t),
        ("sorter", c_void_p),
        ("target_version", c_char_p),
        ("inputs", POINTER(Pair)),
        ("input_count", c_size_t),
        ("baseline", POINTER(c_char_p)),
        ("baseline_count", c_size_t),
        ("only", c_int),
    )


class InfoOptions(Sized):
    _fields_ = (("inputs", POINTER(Pair)), ("input_count", c_size_t), ("values", c_bool))


class SortOptions(Sized):
    _fields_ = (
        ("order", c_int),
        ("rewrite", c_bool),
        ("dependencies", POINTER(Pair)),
        ("dependency_count", c_size_t),
        ("sorter", c_void_p),
        ("node_count", c_uint32),
    )


class FixOptions(Sized):
    _fields_ = (
        ("target", c_int),
        ("target_version", c_char_p),
        ("inputs", POINTER(Pair)),
        ("input_count", c_size_t),
        ("guesses", POINTER(c_char_p)),
        ("guess_count", c_size_t),
        ("renames", POINTER(Pair)),
        ("rename_count", c_size_t),
        ("only", c_int),
    )


class BlameOptions(Sized):
    _fields_ = (
        ("stages", POINTER(Stage)),
        ("stage_count", c_size_t),
        ("from_folder", c_bool),
        ("context", c_void_p),
        ("open", OpenStage),
        ("close", CloseStage),
        ("check", POINTER(CheckOptions)),
    )


class ExtractOptions(Sized):
    _fields_ = (
        ("finding", c_uint32),
        ("no_weights", c_bool),
        ("anonymize", c_bool),
        ("nodes", POINTER(c_char_p)),
        ("node_count", c_size_t),
        ("sources", POINTER(c_char_p)),
        ("source_count", c_size_t),
        ("sinks", POINTER(c_char_p)),
        ("sink_count", c_size_t),
        ("types", POINTER(Pair)),
        ("type_count", c_size_t),
        ("check", POINTER(CheckOptions)),
    )


library = CDLL(
    os.path.join(os.path.dirname(__file__), "libunknot.dylib" if sys.platform == "darwin" else "libunknot.so")
)
library.unknot_version.restype = c_char_p
library.unknot_file_source.restype = POINTER(Source)
library.unknot_report_size.restype = c_uint64


def version() -> str:
    text: bytes = library.unknot_version()
    return text.decode()


def call(function: Any, *arguments: object) -> None:
    """Calls a function that ends in an `unknot_error *`, and raises what it reports."""
    error = Error()
    status = function(*arguments, byref(error))
    if status != 0:
        raise {OUT_OF_MEMORY: MemoryError, IO_ERROR: OSError}.get(status, ValueError)(
            error.message.decode(errors="replace")
        )


def create(function: Any, *arguments: object) -> c_void_p:
    """The same for a function that gives a handle, through the argument before that."""
    handle = c_void_p()
    call(function, *arguments, byref(handle))
    return handle


def create_text(function: Any, *arguments: object) -> bytes:
    text = create(function, *arguments)
    try:
        return string_at(text)
    finally:
        library.unknot_text_free(text)
