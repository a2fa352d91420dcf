"""The package beside the header, the command line, signals and mypy."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time

import onnx
import pytest
import unknot
from conftest import ROOT
from unknot import _job, _native


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_the_structs_have_the_headers_sizes():
    structs = {"source": _native.Source, "error": _native.Error, "operands": _native.Operands}
    lines = [
        f'_Static_assert(sizeof(unknot_{name}) == {ctypes.sizeof(struct)}, "{name}");'
        for name, struct in structs.items()
    ]
    result = run("cc", "-fsyntax-only", "-include", ROOT / "src/include/unknot.h", "-xc", "-", input="\n".join(lines))
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    "arguments", [("check", "c"), ("check", "s"), ("info", "s"), ("diff", "s", "c"), ("explain", "cycle")]
)
def test_a_report_prints_as_the_command_line_does(arguments, sound, cyclic):
    onnx.save(sound, "s")
    onnx.save(cyclic, "c")
    report = getattr(unknot, arguments[0])(*arguments[1:])
    result = run(sys.executable, "-m", "unknot", *arguments)
    assert (result.returncode, result.stdout) == (report.exit_status, f"{report}\n")


def test_ctrl_c_cancels_the_library(sound):
    def work(job):
        time.sleep(0.5)  # until the main thread is waiting
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            for _ in range(100_000):
                job.request("check", {}, model=job.model(ROOT / "examples/cycle.onnx"))
                job.close()
        except ValueError as error:
            endings.append(str(error))

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
    endings = []
    with pytest.raises(KeyboardInterrupt):
        _job.run(work)
    assert len(endings) == 1 and "cancel" in endings[0]
    assert unknot.check(sound).ok


TYPED = """
import onnx, unknot
from typing import Optional
from typing_extensions import assert_type

def use(model: onnx.ModelProto) -> None:
    assert_type(unknot.fix(model).model, onnx.ModelProto)
    assert_type(unknot.fix(model, output="m.onnx").model, None)
    assert_type(unknot.fix("m.onnx").model, Optional[bytes])
    assert_type(unknot.convert(model, opset=13).model, Optional[onnx.ModelProto])
    assert_type(unknot.info(model).inputs[0]["name"], str)
    assert_type(unknot.check(model, baseline=unknot.check(model)).findings[0].fingerprint, Optional[str])
    assert_type(unknot.blame([model]).first_bad, Optional[str])
    unknot.check(model, ignore=["cylce"])  # type: ignore[list-item]
    unknot.check(model, taget="onnx")  # type: ignore[call-arg]
    unknot.check(model).first_bad  # type: ignore[attr-defined]
"""


def test_mypy_knows_the_options_and_the_fields():
    cache = f"--cache-dir={ROOT}/build/mypy/tests"
    result = run(os.environ["MYPY"], "--strict", cache, f"--python-executable={sys.executable}", "-c", TYPED)
    assert result.returncode == 0, result.stdout + result.stderr
