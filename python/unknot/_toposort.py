"""Sorts graphs of integers. The edges reach the library as a .npy file in memory, which it validates."""

from __future__ import annotations

import ast
import operator
import struct
import sys
from array import array
from collections.abc import Iterable, Sequence
from ctypes import pointer
from typing import Any, Protocol, TypeVar, overload

from ._job import Job, run, written_bytes
from ._reports import ModelError, Report
from .records import Order

_MAGIC = b"\x93NUMPY\x01\x00"
_HEADER_START = len(_MAGIC) + 2


class NumpyArray(Protocol):
    @property
    def dtype(self) -> Any: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    def tobytes(self) -> bytes: ...


A = TypeVar("A", bound=NumpyArray)


class CycleError(ModelError, ValueError):
    """The graph has a cycle."""

    @property
    def cycle(self) -> list[int]:
        """Nodes that each feed the next, and the last the first. Of a very long cycle, the two ends."""
        return [int(step["from"]) for step in self.report.findings[0].details["path"]]


def _to_npy(type_code: str, shape: tuple[int, ...], data: bytes | memoryview) -> bytes:
    header = repr({"descr": type_code, "fortran_order": False, "shape": shape}).encode()
    header += b" " * (-(_HEADER_START + len(header) + 1) % 64) + b"\n"
    return b"".join((_MAGIC, struct.pack("<H", len(header)), header, data))


def _pack_pairs(edges: Iterable[Sequence[int]]) -> bytes:
    numbers = array("q")
    for source, sink in edges:
        numbers.extend((operator.index(source), operator.index(sink)))
    return _to_npy("=i8", (len(numbers) // 2, 2), memoryview(numbers))


def _pack_array(edges: Any) -> bytes:
    return _to_npy(edges.dtype.str, edges.shape, edges.data if edges.flags.c_contiguous else edges.tobytes())


@overload
def toposort(edges: A, *, nodes: int = ..., order: Order = ...) -> A: ...
@overload
def toposort(edges: Iterable[Sequence[int]], *, nodes: int = ..., order: Order = ...) -> list[int]: ...
def toposort(edges: Any, *, nodes: int = 0, order: Order = "stable") -> Any:
    """Orders the nodes 0 to N - 1 so that each pair (a, b) has a before b, or raises CycleError.

    A NumPy array of shape (E, 2) or (2, E) gives an array, and any other pairs give a list. `nodes` is the least N.
    """
    numpy = sys.modules.get("numpy")
    is_array = numpy is not None and isinstance(edges, numpy.ndarray)
    packed = _pack_array(edges) if is_array else _pack_pairs(edges)
    options = {"order": order, "nodes": operator.index(nodes), "rewrite": True}

    def work(job: Job) -> bytearray:
        source = job.source(packed, "edges")
        handle = job.request("sort_edges", options, edges=pointer(source))
        result = written_bytes(handle, source)
        if result is None:
            report = Report(handle)
            raise ValueError(report.findings[0].message) if report.verdict == "unreadable" else CycleError(report)
        return result

    result = run(work)
    start = _HEADER_START + struct.unpack_from("<H", result, len(_MAGIC))[0]
    type_code = ast.literal_eval(result[_HEADER_START:start].decode())["descr"]
    if numpy is not None and is_array:
        return numpy.frombuffer(result, type_code, offset=start)
    return memoryview(result)[start:].cast("q" if type_code.endswith("8") else "i").tolist()
