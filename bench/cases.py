"""What is measured: each case is some programs that take turns on the same work."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import decoders
from corners import CORNERS, Corner
from measure import Program

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
MODELS = ROOT / "build/bench/models"

NATIVE, WASM, LIBRARY, PAGE = "unknot", "unknot, npm bin", "unknot, JS API", "unknot, page"
CHECKER, ONNX_IR, TENSORFLOW = "onnx.checker", "onnx_ir", "TensorFlow's importer"
TOPOSORT, COPY = "onnx-proto + toposort", "cp + sync"
TENTH, FIX, FIX_TENTH = "a tenth", "fix", "fix of a tenth"
COMMANDS: dict[str, list[str | Path]] = {NATIVE: [ROOT / "build/unknot"], WASM: ["node", ROOT / "npm/bin.cjs"]}


def model(name: str, make: Callable[[], bytes] | None = None) -> Path:
    """Makes a model, unless it is newer than the code that makes it."""
    path = MODELS / name
    changed = max((BENCH / f"{module}.py").stat().st_mtime for module in ("wire", "decoders", "corners"))
    if not path.exists() or path.stat().st_mtime < changed:
        MODELS.mkdir(parents=True, exist_ok=True)
        (MODELS / "partial").write_bytes((make or decoders.MODELS[name])())
        (MODELS / "partial").rename(path)
    return path


def check(label: str, path: Path, finding: str | None, build: str | None = None) -> Program:
    says = rf"error\[{finding}\]" if finding else "no cycle"
    return Program(label, [*COMMANDS[build or label], "check", path], says, int(finding is not None))


def fix(label: str, path: Path, status: int = 0, build: str | None = None) -> Program:
    return Program(label, [*COMMANDS[build or label], "fix", path, "-o", "output"], status=status)


def library(label: str, path: Path, outcome: str = "ok", *more: str, remark: str = "") -> Program:
    runners: dict[str, list[str | Path]] = {
        LIBRARY: ["node", BENCH / "peer.mjs", "unknot"],
        TOPOSORT: ["node", "--max-old-space-size=8192", BENCH / "peer.mjs", "toposort"],
        PAGE: ["node", BENCH / "page.mjs"],
        CHECKER: [sys.executable, BENCH / "peer.py", "onnx"],
        ONNX_IR: [sys.executable, BENCH / "peer.py", "onnx_ir"],
        TENSORFLOW: [sys.executable, BENCH / "peer.py", "tensorflow"],
    }
    return Program(label, [*runners[label], path, *more], f'"outcome": ?"{outcome}', times_itself=True, remark=remark)


def refusing_checker(path: Path) -> Program:
    return library(CHECKER, path, "Nodes in a graph must be topologically sorted", remark="stops at the first fault")


def overflowing_toposort(path: Path) -> Program:
    return library(TOPOSORT, path, "RangeError", remark="overflows its stack")


def copy(path: Path) -> Program:
    """Writes, syncs and renames, as fix does."""
    return Program(COPY, ["sh", "-c", 'cp "$0" partial && sync partial && mv partial output', path])


class Case(NamedTuple):
    command: str
    model: str
    finding: str | None
    others: Callable[[Path], list[Program]] = lambda _: []

    @property
    def name(self) -> str:
        return f"{self.command}-{self.model}"

    def programs(self) -> list[Program]:
        path = model(self.model)
        ours = [check(label, path, self.finding) if self.command == "check" else fix(label, path) for label in COMMANDS]
        return ours + self.others(path)


def libraries(*labels: str) -> Callable[[Path], list[Program]]:
    return lambda path: [library(label, path) for label in labels]


CASES = [
    Case("check", "100k.onnx", None, libraries(LIBRARY, CHECKER, ONNX_IR, TOPOSORT)),
    Case("check", "1m.onnx", None, libraries(LIBRARY, CHECKER, TOPOSORT)),
    Case("check", "1m-shuffled.onnx", "out-of-order", lambda p: [refusing_checker(p), overflowing_toposort(p)]),
    Case("check", "1m-cyclic.onnx", "cycle", lambda p: [library(PAGE, p, "invalid"), refusing_checker(p)]),
    Case("check", "weights-1.5g.onnx", "out-of-order", lambda p: [library(PAGE, p, "unsorted"), refusing_checker(p)]),
    Case("check", "100k.pb", None, libraries(TENSORFLOW)),
    Case("check", "1m.pb", None),
    Case("check", "1m-cyclic.pb", "cycle"),
    Case("fix", "100k-shuffled.onnx", None, lambda path: [library(ONNX_IR, path, "ok", "output.onnx")]),
    Case("fix", "1m-shuffled.onnx", None),
    Case("fix", "weights-1.5g.onnx", None, lambda path: [copy(path)]),
]


def corner_programs(name: str, corner: Corner) -> list[Program]:
    full, tenth = (
        model(f"{name}-{size}", functools.partial(corner.make, size)) for size in (corner.size, corner.size // 10)
    )
    status = int(corner.finding in ("undefined-input", "cycle", "duplicate-definition"))
    return [
        check(NATIVE, full, corner.finding),
        check(TENTH, tenth, corner.finding, NATIVE),
        check(WASM, full, corner.finding),
        fix(FIX, full, status, NATIVE),
        fix(FIX_TENTH, tenth, status, NATIVE),
    ]


PROGRAMS: dict[str, Callable[[], list[Program]]] = {
    **{case.name: case.programs for case in CASES},
    **{f"corner-{name}": functools.partial(corner_programs, name, corner) for name, corner in CORNERS.items()},
    "edits": lambda: [Program(NATIVE, [ROOT / "build/bench/edits"], runs_once=True)],
    "backends": lambda: [Program(NATIVE, [ROOT / "build/bench/backends", "--cpu"], runs_once=True)],
}
