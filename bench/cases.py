"""What is measured: each case is some programs that take turns on the same work, and each part fills one table."""

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import decoders
import export
import grown
import models
import weights
from corners import CORNERS, Corner
from measure import Program
from models import BENCH, BUILD, ROOT
from onnx_builds import Build

NATIVE, WASM, LIBRARY, PAGE = "unknot", "unknot, npm bin", "unknot, JS API", "unknot, page"
CHECKER, FULL_CHECKER, INFERENCE = "onnx.checker", "onnx.checker, full_check", "onnx.shape_inference"
ONNX_IR, TENSORFLOW, TOPOSORT, COPY = "onnx_ir", "TensorFlow's importer", "onnx-proto + toposort", "cp + sync"
RUSTWORKX, IGRAPH, RELEASE, TENTH, FIX = "rustworkx", "igraph", "an earlier unknot", "a tenth", "fix"
CONVERTER = "onnx.version_converter"
NUMPY = "onnx.load + NumPy"
SESSION = "ONNX Runtime's CUDA session"
CUDA = Build("onnxruntime-cuda", "1.30.0", "cuda", ("python=3.14",))

UNKNOT = BUILD / "unknot"
RUNNERS: dict[str, list[str | Path]] = {
    LIBRARY: ["node", BENCH / "peer.mjs", "unknot"],
    TOPOSORT: ["node", "--max-old-space-size=8192", BENCH / "peer.mjs", "toposort"],
    PAGE: ["node", BENCH / "page.mjs"],
    CHECKER: [sys.executable, BENCH / "peer.py", "check"],
    FULL_CHECKER: [sys.executable, BENCH / "peer.py", "full_check"],
    INFERENCE: [sys.executable, BENCH / "peer.py", "infer"],
    CONVERTER: [sys.executable, BENCH / "peer.py", "convert"],
    ONNX_IR: [sys.executable, BENCH / "peer.py", "sort"],
    TENSORFLOW: [sys.executable, BENCH / "peer.py", "import"],
    NUMPY: [sys.executable, BENCH / "peer.py", "weights"],
    RUSTWORKX: [models.GRAPH_PYTHON, BENCH / "graphs.py", "rustworkx"],
    IGRAPH: [models.GRAPH_PYTHON, BENCH / "graphs.py", "igraph"],
}


def input_file(name: str) -> Path:
    if name.endswith(".npy"):
        return models.wide_graph(int(name.removeprefix("wide-").removesuffix("m.npy")))
    if name == "100k-export.onnx":
        return models.model(name, functools.partial(export.transformer, 100_000), "export")
    if name.endswith("k-bert.onnx"):
        return models.model(name, functools.partial(grown.bert, int(name.removesuffix("k-bert.onnx")) * 1000), "grown")
    if name == "weights-2.5g.onnx":
        data = models.side_file("weights-2.5g.data", Random(2).randbytes(decoders.WEIGHT_BYTES), 640)
        return models.model(name, functools.partial(decoders.onnx_with_side_file, data.name, 640), "decoders")
    return models.model(name, decoders.MODELS[name], "decoders")


def unknot(label: str, arguments: list[str | Path], finding: str | None = None) -> Program:
    program: list[str | Path] = ["node", ROOT / "npm/bin.cjs"] if label == WASM else [UNKNOT]
    return Program(label, [*program, *arguments], rf"error\[{finding}\]" if finding else "", (1 if finding else 0,))


def library(label: str, path: Path, outcome: str = "ok", *more: str, remark: str = "") -> Program:
    return Program(label, [*RUNNERS[label], path, *more], f'"outcome": ?"{outcome}', times_itself=True, remark=remark)


def libraries(*labels: str) -> Callable[[Path], list[Program]]:
    return lambda path: [library(label, path) for label in labels]


def cuda_session(path: Path) -> list[Program]:
    """The runtime places the nodes as it would for a GPU, but its CUDA libraries are stubs."""
    prefix = CUDA.prefix()
    python: list[str | Path] = ["env", f"LD_LIBRARY_PATH={prefix / 'stubs'}", prefix / "bin/python"]
    return [Program(SESSION, [*python, BENCH / "peer.py", "session", path], '"outcome": "ok', times_itself=True)]


def weights_peers(path: Path) -> list[Program]:
    refusal = "Nodes in a graph must be topologically sorted"
    return [library(PAGE, path, "unsorted"), library(CHECKER, path, refusal, remark="stops at the first fault")]


def copy(path: Path) -> list[Program]:
    """Writes, syncs and renames, as fix does."""
    return [Program(COPY, ["sh", "-c", 'cp "$0" partial && sync partial && mv partial output', path])]


class Case(NamedTuple):
    command: str  # whose first word with a dot is the input
    others: Callable[[Path], list[Program]] = lambda _: []
    finding: str | None = None
    builds: tuple[str, ...] = (NATIVE,)

    def programs(self) -> list[Program]:
        words = self.command.split()
        name = next(word for word in words if "." in word)
        path = input_file(name)
        arguments: list[str | Path] = [path if word == name else word for word in words]
        if words[0] in ("fix", "convert"):
            arguments += ["-o", "output"]
        return [unknot(label, arguments, self.finding) for label in self.builds] + self.others(path)


BOTH = (NATIVE, WASM)
MODEL_CASES = [
    Case("check 1m.onnx", libraries(LIBRARY, FULL_CHECKER), builds=BOTH),
    Case("check 1m.onnx --only structure", libraries(CHECKER, TOPOSORT)),
    Case("check 100k.onnx"),
    Case("check 1m-shuffled.onnx", finding="out-of-order"),
    Case("check 1m-cyclic.onnx", lambda path: [library(PAGE, path, "invalid")], "cycle"),
    Case("check 100k-bert.onnx", libraries(FULL_CHECKER)),
    Case("check 100k-bert.onnx --provider cuda"),
    Case("check 10k-bert.onnx"),
    Case("check 10k-bert.onnx --provider cuda", cuda_session),
    Case("info 100k-export.onnx --values", libraries(INFERENCE)),
    Case("check weights-1.5g.onnx", weights_peers, "out-of-order"),
    Case("check 100k.pb", libraries(TENSORFLOW)),
    Case("check 1m.pb"),
    Case("fix 100k-shuffled.onnx", lambda path: [library(ONNX_IR, path, "ok", "output.onnx")]),
    Case("fix weights-1.5g.onnx", copy),
    Case("convert weights-1g.onnx --opset 18", lambda path: [*copy(path), library(CONVERTER, path, "ok", "output")]),
    Case("convert weights-1g.onnx --external-data weights", copy),
    Case("convert weights-2.5g.onnx --external-data weights", lambda path: copy(path.with_suffix(".data"))),
]
GRAPH_CASES = [Case(f"sort --edges wide-{size}m.npy -o order.npy", libraries(IGRAPH, RUSTWORKX)) for size in (2, 10)]


def start_up_case(release: Path | None) -> Case:
    return Case("check 100.onnx", lambda path: [Program(RELEASE, [release, "check", path])] if release else [])


def scan_programs(model: Path, data: Path) -> list[Program]:
    cat = Program("cat", ["sh", "-c", 'exec cat "$0" > /dev/null', data])
    return [*(unknot(label, ["check", model, "--weights"]) for label in BOTH), cat, library(NUMPY, model)]


def diff_programs(model: Path, copy_of_it: Path) -> list[Program]:
    """The files are equal, since cmp stops at the first difference."""
    peers = [Program("cmp", ["cmp", model, copy_of_it]), library(NUMPY, model, "ok", str(copy_of_it))]
    return [unknot(label, ["diff", model, copy_of_it]) for label in BOTH] + peers


WEIGHT_CASES: dict[str, Callable[[], list[Program]]] = {
    "check float32-1g.onnx --weights": lambda: scan_programs(weights.embedded(), weights.embedded()),
    "check float16-1g.onnx --weights": lambda: scan_programs(*weights.apart()),
    "diff float32-1g.onnx copy.onnx": lambda: diff_programs(weights.embedded(), weights.embedded_copy()),
}


def remote_programs() -> list[Program]:
    python: list[str | Path] = [
        "env",
        f"PYTHONPATH={BUILD / 'python'}:{ROOT / 'tests/python'}",
        os.environ["UNKNOT_BENCH_FSSPEC_PYTHON"],
    ]
    return [Program(NATIVE, [*python, "-B", BENCH / "remote.py", input_file("weights-1.5g.onnx")], runs_once=True)]


def corner_programs(name: str, corner: Corner) -> list[Program]:
    full, tenth = (
        models.model(f"{name}-{size}", functools.partial(corner.make, size), "corners", "decoders")
        for size in (corner.size, corner.size // 10)
    )
    statuses = (0, 1) if corner.finding else (0,)  # a repair, or the smaller size, may cure the fault
    return [
        unknot(NATIVE, ["check", full], corner.finding),
        Program(TENTH, [UNKNOT, "check", tenth], statuses=statuses),
        Program(FIX, [UNKNOT, "fix", full, "-o", "output"], statuses=statuses),
    ]


def parts(release: Path | None) -> dict[str, dict[str, Callable[[], list[Program]]]]:
    """The programs of each case, by part and then by the case's name."""
    return {
        "models": {case.command: case.programs for case in [*MODEL_CASES, start_up_case(release)]},
        "weights": WEIGHT_CASES,
        "remote": {"remote": remote_programs},
        "corners": {name: functools.partial(corner_programs, name, corner) for name, corner in CORNERS.items()},
        "graphs": {case.command: case.programs for case in GRAPH_CASES},
        "edits": {"edits": lambda: [Program(NATIVE, [BUILD / "bench/edits"], runs_once=True)]},
        "backends": {"backends": lambda: [Program(NATIVE, [BUILD / "bench/backends", "--cpu"], runs_once=True)]},
    }
