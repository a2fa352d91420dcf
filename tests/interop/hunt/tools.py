"""Calls unknot: through its shared library, which is quick, or through the command line of any release."""

import ctypes
import json
import subprocess
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p
from dataclasses import dataclass


@dataclass
class Written:
    model: bytes | None
    is_ok: bool


class Source(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("name", c_char_p), ("length", c_uint64), ("bytes", c_char_p))


class Operands(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("model", c_void_p))


class Error(ctypes.Structure):
    _fields_ = (("status", ctypes.c_int), ("message", ctypes.c_char * 1020))


class Library:
    def __init__(self, path):
        self.c = ctypes.CDLL(path)
        self.c.unknot_report_size.restype = c_uint64

    def call(self, name, *arguments):
        error = Error()
        if getattr(self.c, name)(*arguments, byref(error)):
            raise RuntimeError(error.message.decode())

    def __call__(self, command, model, options):
        source, loaded, report = Source(ctypes.sizeof(Source), None, len(model), model), c_void_p(), c_void_p()
        self.call("unknot_model_read", byref(source), byref(loaded))
        try:
            request = json.dumps({"command": command, "options": options}).encode()
            self.call("unknot_request", request, byref(Operands(ctypes.sizeof(Operands), loaded)), byref(report))
            written = ctypes.create_string_buffer(self.c.unknot_report_size(report))
            if len(written):
                self.call("unknot_report_copy", report, byref(source), written, c_size_t(len(written)))
            return Written(written.raw or None, self.c.unknot_report_exit_status(report) == 0)
        finally:
            self.c.unknot_report_free(report)
            self.c.unknot_model_free(loaded)


def as_flags(options):
    for name, value in options.items():
        if name == "inputs":
            yield from (word for it, dims in value.items() for word in ("--input", it, f"[{','.join(map(str, dims))}]"))
        else:
            yield from (f"--{name}", str(value))


class Command:
    """A command or a target that the release lacks writes nothing."""

    def __init__(self, path):
        self.path = path

    def __call__(self, command, model, options):
        words = [self.path, command, "-", "-o", "-", *as_flags(options)]
        done = subprocess.run(words, input=model, capture_output=True, check=False)
        if done.returncode not in (0, 1, 2):
            raise RuntimeError(f"exit status {done.returncode}")
        return Written(done.stdout or None, done.returncode == 0)


def tool(path):
    return Library(path) if ".so" in path or path.endswith(".dylib") else Command(path)
