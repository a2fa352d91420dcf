"""The package as it is installed, its command, and the examples of its page."""

import ctypes
import os
import re
import signal
import subprocess
import sys
import threading
import time
from importlib import metadata
from pathlib import Path

import onnx
import pytest
import unknot
from conftest import ROOT
from unknot import _job, _native

PACKAGE = Path(unknot.__file__).parent
COMMAND = Path(sys.executable).with_name("unknot")


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_the_wheel_stands_alone():
    assert ROOT not in PACKAGE.parents
    assert metadata.version("unknot") == unknot.__version__
    assert not metadata.requires("unknot")
    files = {file.name: file for file in metadata.files("unknot")}
    assert "py3-none-" in files["WHEEL"].read_text() and {"py.typed", "LICENSE"} <= set(files)
    assert "Dave Gamble" in files["THIRD-PARTY-NOTICES.txt"].read_text()
    if sys.platform == "linux":
        for binary in ("libunknot.so", "bin/unknot"):
            needed = re.findall(r"Shared library: \[(?:lib)?(\w+)", run("readelf", "-d", PACKAGE / binary).stdout)
            assert "c" in needed and set(needed) <= {"c", "m", "pthread", "ld"}


def test_the_structs_have_the_headers_sizes():
    structs = {"source": _native.Source, "error": _native.Error, "stage": _native.Stage}
    for command in ("check", "info", "sort", "fix", "blame", "extract"):
        structs[f"{command}_options"] = getattr(_native, f"{command.title()}Options")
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
    for program in ([COMMAND], [sys.executable, "-m", "unknot"]):
        result = run(*program, *arguments)
        assert (result.returncode, result.stdout) == (report.exit_status, f"{report}\n")


def test_ctrl_c_cancels_the_library(sound):
    def work(job):
        time.sleep(0.5)  # until the main thread is waiting
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            for _ in range(100_000):
                job.report(_native.library.unknot_check, job.model(ROOT / "examples/cycle.onnx"), None)
                job.close()
        except ValueError as error:
            endings.append(str(error))

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
    endings = []
    with pytest.raises(KeyboardInterrupt):
        _job.run(work)
    assert len(endings) == 1 and "cancel" in endings[0]
    assert unknot.check(sound).ok


def test_the_examples_of_the_docs():
    page = (ROOT / "docs/python.md").read_text()
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len([line for line in blocks[0].splitlines() if line]) <= 10
    result = run(sys.executable, "-c", "\n".join(blocks))
    assert result.returncode == 0, result.stderr
    shown = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]
    assert re.match(".*".join(re.escape(part.strip()) for part in shown.split("…")), result.stdout, re.DOTALL)
    assert result.stdout.endswith("float16 out-of-order\n")


def test_an_install_from_a_git_url_checks_and_fixes():
    # A snapshot, so that uncommitted work is what is tested.
    git = (
        "git",
        "--git-dir=source.git",
        f"--work-tree={ROOT}",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@invalid",
    )
    run("git", "init", "--bare", "source.git", check=True)
    run(*git, "add", "--all", check=True)
    run(*git, "commit", "--message=Snapshot", check=True)
    python = os.environ["UNKNOT_BUILD_PYTHON"]
    install = (
        "-m",
        "pip",
        "install",
        "--no-build-isolation",
        "--no-index",
        "--target=site",
        "-Ccmake.build-type=Debug",
    )
    result = run(python, *install, f"git+{Path('source.git').resolve().as_uri()}")
    assert result.returncode == 0, result.stdout + result.stderr
    script = "import sys, unknot as u; m = sys.argv[1]; print(u.check(m).verdict, u.check(u.fix(m).model).verdict)"
    result = run(python, "-c", script, ROOT / "examples/unsorted.onnx", env={"PYTHONPATH": "site"})
    assert result.stdout == "unsorted ok\n", result.stderr
