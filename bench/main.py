"""Measures unknot beside its peers, and prints the results as Markdown. It needs 10 GB of memory and 12 GB of disk."""

import argparse
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cases
import models
import tables
from chart import chart
from measure import ProgramError, Results, measure
from models import ROOT


def ask(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stdout.strip()


def versions(python: str, *packages: str) -> list[str]:
    script = "import sys, importlib.metadata as m; print(*(f'{p} {m.version(p)}' for p in sys.argv[1:]), sep='\\n')"
    return ask(python, "-c", script, *packages).splitlines()


def setting(part: str) -> str:
    """Each table says where it is from, since each can be renewed alone."""
    processor = dict(re.findall(r"^(.+?):\s+(.*)$", ask("env", "LC_ALL=C", "lscpu"), re.MULTILINE))
    kind = "virtual" if "Hypervisor vendor" in processor else "physical"
    peers: list[str] = []
    if part == "models":
        peers = versions(sys.executable, "onnx", "onnx_ir", "tensorflow")
        peers.append(f"onnxruntime {cases.CUDA.version}")
        for name in ("onnx-proto", "toposort"):
            peers.append(name + " " + ask("node", "-p", f"require('{name}/package.json').version"))
        peers.append(f"Node.js {ask('node', '--version')}")
    if part == "weights":
        peers = versions(sys.executable, "onnx", "numpy")
    if part == "graphs":
        peers = versions(models.GRAPH_PYTHON, "igraph", "rustworkx")
    machine = f"{processor['Model name']}, {processor['CPU(s)']} {kind} cores, {platform.machine()} Linux"
    compiler = ask("cc", "--version").splitlines()[0]
    release = ask(str(cases.UNKNOT), "--version")
    beside = f" Beside {', '.join(peers)}." if peers else ""
    return f"Measured with {release} on {machine}; built by {compiler}.{beside}"


def update_page(page: Path, sections: dict[str, str]) -> None:
    text = page.read_text()
    for name, section in sections.items():
        start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
        text = text[: text.index(start)] + f"{start}{section}\n" + text[text.index(end) :]
    page.write_text(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a part, or some text in the names of cases")
    parser.add_argument("--list", action="store_true", help="list the parts and their cases")
    parser.add_argument("--make", action="store_true", help="only make the inputs")
    parser.add_argument("--docs", action="store_true", help="renew these parts' tables in docs/benchmarks.md")
    parser.add_argument("--release", type=Path, metavar="PROGRAM", help="an earlier unknot, to compare start-up with")
    arguments = parser.parse_args()
    parts = cases.parts(None)
    for name in (name for name in arguments.names if name not in parts):
        if arguments.docs:
            parser.error(f"--docs renews whole tables, so it takes only these names: {', '.join(parts)}")
        if not any(name in case for part in parts.values() for case in part):
            parser.error(f"no part is called {name!r}, and no case's name holds it; see --list")
    return arguments


def publish(part: str, results: Results, in_docs: bool) -> None:
    section = f"{tables.section(part, results)}\n\n{setting(part)}"
    print(section, end="\n\n", flush=True)
    if in_docs:
        update_page(ROOT / "docs/benchmarks.md", {part: section})
    if in_docs and part == "models":
        (ROOT / "docs/benchmarks.svg").write_text(chart(results))


def main() -> None:
    arguments = parse_arguments()
    parts = cases.parts(arguments.release and arguments.release.resolve())
    texts = [name for name in arguments.names if name not in parts] if arguments.names else [""]
    started, failures = time.monotonic(), []
    for part, programs in parts.items():
        results: Results = {}
        for name in (name for name in programs if part in arguments.names or any(text in name for text in texts)):
            if arguments.list:
                print(f"{part:9} {name}")
                continue
            print(f"{time.monotonic() - started:4.0f} s  {name}", file=sys.stderr)
            contestants = programs[name]()
            if arguments.make:
                continue
            models.FOLDER.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=models.FOLDER) as scratch:
                try:
                    results[name] = measure(contestants, Path(scratch))
                except ProgramError as error:
                    print(error, file=sys.stderr)
                    failures.append(name)
        if results:
            publish(part, results, arguments.docs)
    if failures:
        sys.exit(f"These cases failed, and have no rows: {', '.join(failures)}")


if __name__ == "__main__":
    main()
