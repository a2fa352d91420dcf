"""The part of unknot.h that the package calls, for ctypes, which releases the GIL during each call."""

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
    c_size_t,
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

Read = CFUNCTYPE(c_bool, c_void_p, c_uint64, c_void_p, c_size_t)
SideFile = CFUNCTYPE(c_int, c_void_p, c_char_p, POINTER(c_uint64))
ReadSideFile = CFUNCTYPE(c_bool, c_void_p, c_char_p, c_uint64, c_void_p, c_size_t)
Progress = CFUNCTYPE(c_bool, c_void_p, c_uint64, c_uint64)
OpenStage = CFUNCTYPE(c_void_p, c_void_p, c_size_t)
CloseStage = CFUNCTYPE(None, c_void_p, c_size_t)


class Error(Structure):
    _fields_ = (("status", c_int), ("message", c_char * 1020))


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
        ("read", Read),
        ("progress", Progress),
        ("side_file", SideFile),
        ("read_side_file", ReadSideFile),
        ("file_name", c_char_p),
        ("for_each", c_void_p),
    )


class Operands(Sized):
    _fields_ = (
        ("model", c_void_p),
        ("later_model", c_void_p),
        ("edges", POINTER(Source)),
        ("text", c_char_p),
        ("text_length", c_size_t),
        ("context", c_void_p),
        ("open", OpenStage),
        ("close", CloseStage),
    )


library = CDLL(
    os.path.join(os.path.dirname(__file__), "libunknot.dylib" if sys.platform == "darwin" else "libunknot.so")
)
library.unknot_version.restype = c_char_p
library.unknot_file_source.restype = POINTER(Source)
library.unknot_report_size.restype = library.unknot_report_data_size.restype = c_uint64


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
