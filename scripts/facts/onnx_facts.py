"""Writes the tables of ONNX's operators from the real packages, or checks that they are current.

usage: onnx_facts.py write     installs each release from conda-forge or npm, once, and asks it
       onnx_facts.py check     the same, but only compares
       onnx_facts.py check-installed     compares what the tables say of this Python's onnx and onnxruntime

The first two need micromamba, npm, a C compiler, Chromium and this repository's node_modules.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from pathlib import Path

import onnx_tables as tables
from onnx_ask import DOMAINS, Json
from onnx_builds import HERE, Build, Loader
from onnx_probes import Prober, javascript_types, unlisted_release

FOLDER = HERE.parents[1] / "src/formats/onnx/operators/facts"

CHECKERS = [
    Build("onnx", it, needs=() if it in ("1.18.0", "1.19.1") else ("python=3.11",))
    for it in ("1.16.2", "1.17.0", "1.18.0", "1.19.1", "1.20.0", "1.21.0", "1.22.0")
]
CUDA = [
    Build("onnxruntime-cuda", "1.21.1", "cuda", ("python=3.12",)),
    Build("onnxruntime-cuda", "1.22.0", "cuda", ("python=3.12",)),
    Build("onnxruntime-cuda", "1.30.0", "cuda", ("python=3.14",)),
]
# The releases whose Python package lists its schemas and kernels. The last also judges which probes are valid.
LISTED = [
    Build("onnxruntime", "1.16.3", needs=("python=3.11", "numpy<2")),
    Build("onnxruntime", "1.17.0", needs=("python=3.9", "numpy<2")),
    Build("onnxruntime", "1.18.1", needs=("python=3.10", "numpy<2")),
    *(
        Build("onnxruntime", it, needs=("python=3.11",))
        for it in ("1.19.2", "1.20.1", "1.21.1", "1.22.2", "1.24.2", "1.26.0")
    ),
    Build("onnxruntime-cuda", "1.30.0", needs=("python=3.14",)),
]
# The last patch of each release on npm, which has no 1.28.
NPM = "1.14.0 1.15.1 1.16.3 1.17.3 1.18.0 1.19.2 1.20.1 1.21.1 1.22.0"
NPM += " 1.23.2 1.24.3 1.25.1 1.26.0 1.27.0 1.29.0 1.30.0 1.31.1"


def from_npm(package: str, bundle: str, minors: Container[int], provider: str = "cpu") -> list[Build]:
    builds = [Build(package, it, provider, bundle=bundle) for it in NPM.split()]
    return [it for it in builds if it.minor in minors]


NODE = from_npm("onnxruntime-node", "node", range(14, 32))
# The releases that are only tried. The old npm packages cannot free a session, which makes them slow.
TRIED = [Build("onnxruntime", it.version, needs=("python=3.11", "numpy<2")) if it.minor == 15 else it for it in NODE]
# A browser is slow to ask, so only some releases are. A fact on which two agree holds for those between them.
WEB = from_npm("onnxruntime-web", "ort.min.js", [14, 17, 19, 22, 25, 31])
# The builds that have kernels of their own, by their table. Up to 1.22 both imports of the web have the same.
WEB_CPU = {
    "web": from_npm("onnxruntime-web", "ort.min.js", [14, 22, 31]),
    "web_webgpu": from_npm("onnxruntime-web", "ort.webgpu.min.js", range(24, 32)),
}
GPU = {
    "cuda": CUDA,
    "webgpu": from_npm("onnxruntime-node", "node", range(22, 32), "webgpu"),
    "jsep": from_npm("onnxruntime-web", "ort.webgpu.min.js", [20], "webgpu")
    + from_npm("onnxruntime-web", "ort.min.js", [22, 25, 31], "webgpu"),
}

KERNEL_COLUMNS = "domain, operator, from opset, first and last 1.x, values that stay on the host, types. See kernels.c."
LEGENDS = {
    "schemas.inc": [
        "domain, operator, since opset, first and last 1.x of onnx, the same of ONNX Runtime, flags,",
        "inputs, outputs, type constraints, attributes. signature.c reads the texts.",
    ],
    "kernels.inc": ["The native library's CPU provider, with the function bodies that it expands.", KERNEL_COLUMNS],
    "kernels_web.inc": ["The operators on which onnxruntime-web differs from the native library.", KERNEL_COLUMNS],
    "kernels_web_webgpu.inc": ["The same for the CPU provider of onnxruntime-web/webgpu.", KERNEL_COLUMNS],
    "kernels_cuda.inc": ["The CUDA provider.", KERNEL_COLUMNS],
    "kernels_webgpu.inc": ["The WebGPU provider that is written in C++.", KERNEL_COLUMNS],
    "kernels_jsep.inc": ["The WebGPU provider that is written in JavaScript.", KERNEL_COLUMNS],
    "builds.inc": ["A table of kernels, and each 1.x that was asked for it, as bits."],
    "javascript.inc": ["package, first and last 1.x, the types of the tensors that can be fed, and read."],
    "releases.inc": [
        "tool, 1.x, whether operators of its own may be missing here, "
        "newest IR version, and the newest opset, or 0, of:",
        f"{json.dumps(DOMAINS)}",
    ],
    "history.inc": ["An IR version, and the opsets of ai.onnx and ai.onnx.ml that were released with it."],
}


def native_releases(prober: Prober, functions: list[str]) -> dict[int, Json]:
    listed = {it.minor: it.listing(functions) for it in LISTED}
    answers = dict(listed)
    for build in TRIED:
        if build.minor not in listed:
            older = next((listed[it] for it in reversed(listed) if it < build.minor), None)
            newer = next((listed[it] for it in listed if it > build.minor), None)
            with Loader(build) as loader:
                answers[build.minor] = prober.cpu_kernels(loader, unlisted_release(loader, older, newer), not newer)
    return answers


def other_kernels(
    prober: Prober, native: dict[int, Json], functions: list[str]
) -> dict[str, dict[int, list[tables.Fact]]]:
    facts: dict[str, dict[int, list[tables.Fact]]] = {}
    for name, builds in (GPU | WEB_CPU).items():
        for build in builds:
            base = build.listing(functions) if build in CUDA else native[build.minor]
            with Loader(build) as loader:
                if name in GPU:
                    found = tables.kernel_facts(prober.gpu_kernels(loader, base))
                else:
                    own = tables.kernel_facts(prober.cpu_kernels(loader, base, False))
                    found = tables.differing_facts(own, tables.kernel_facts(base))
            facts.setdefault(name, {})[build.minor] = list(found)
    return facts


def javascript_lines(package: str, builds: Iterable[Build]) -> Iterator[str]:
    types = {}
    for build in builds:
        with Loader(build) as loader:
            types[build.minor] = ", ".join(f'"{tables.type_set_text(it)}"' for it in javascript_types(loader))
    for text, run in groupby(types, types.__getitem__):
        minors = list(run)
        yield f"ROW({package}, {minors[0]},{minors[-1]}, {text})"


def table_texts() -> Iterator[tuple[Path, str]]:
    checkers = [it.listing() for it in CHECKERS]
    functions = checkers[-1]["functions"]
    with Loader(LISTED[-1]) as judge:
        prober = Prober(judge)
        native = native_releases(prober, functions)
        others = other_kernels(prober, native, functions)
    answers = {tables.release_of("onnx", it): it for it in checkers}
    answers |= {tables.Release(1, minor): it for minor, it in native.items()}
    lines: dict[str, Iterable[str]] = {
        "schemas.inc": tables.table_lines({it: tables.schema_facts(answers[it]) for it in answers}, [0, 1]),
        "kernels.inc": tables.table_lines({it: tables.kernel_facts(answers[it]) for it in answers if it.tool}, [1]),
        "builds.inc": [f"ROW({name.upper()}, {sum(1 << it for it in facts):#x})" for name, facts in others.items()],
        "javascript.inc": [*javascript_lines("NODE", NODE), *javascript_lines("WEB", WEB)],
        "releases.inc": [tables.release_line(it, answers[it]) for it in sorted(answers)],
        "history.inc": [f"ROW{row}" for row in sorted({tuple(row) for it in checkers for row in it["history"]})],
    }
    for name, facts in others.items():
        lines[f"kernels_{name}.inc"] = tables.table_lines({tables.Release(1, at): it for at, it in facts.items()}, [1])
    for name, rows in lines.items():
        head = "\n * ".join(["Generated by scripts/facts/onnx_facts.py. Do not edit.", *LEGENDS[name]])
        yield FOLDER / name, "\n".join([f"/* {head} */", *rows, ""])


def ask_installed(*arguments: str) -> Json:
    answer: Json = json.loads(subprocess.check_output([sys.executable, HERE / "onnx_ask.py", *arguments]))
    return answer


def stale_facts(tool: str, answer: Json) -> Iterator[str]:
    release = tables.release_of(tool, answer)
    if tables.release_line(release, answer) not in (FOLDER / "releases.inc").read_text():
        yield f"releases.inc: {tables.release_line(release, answer)}"
        return
    for name, column, facts in [
        ("schemas.inc", release.tool, tables.schema_facts(answer)),
        ("kernels.inc", 0, tables.kernel_facts(answer)),
    ][: 1 + release.tool]:
        written = tables.facts_in((FOLDER / name).read_text(), column, release.minor)
        yield from (f"{name}: {tool} {answer['version']}: {it}" for it in sorted(written ^ set(facts)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["write", "check", "check-installed"])
    command = parser.parse_args().command
    stale = []
    if command == "check-installed":
        installed = ask_installed("onnx")
        runtime = ask_installed("onnxruntime", *installed["functions"])
        stale = [*stale_facts("onnx", installed), *stale_facts("onnxruntime", runtime)]
    else:
        for path, text in table_texts():
            if command == "write":
                path.write_text(text)
            elif path.read_text() != text:
                stale.append(path.name)
    for line in stale:
        print(f"stale: {line}")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
