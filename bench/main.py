"""Measures unknot beside its peers, and prints the results as Markdown. It needs 10 GB of memory and 5 GB of disk."""

import argparse
import platform
import re
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

import tables
from cases import MODELS, PROGRAMS, ROOT
from chart import chart
from goals import Results
from measure import measure


def ask(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stdout.strip()


def setting() -> str:
    processor = dict(re.findall(r"^(.+?):\s+(.*)$", ask("env", "LC_ALL=C", "lscpu"), re.MULTILINE))
    kind = "virtual" if "Hypervisor vendor" in processor else "physical"
    packages = [f"{name} {version(name)}" for name in ("onnx", "onnx_ir", "tensorflow")]
    for name in ("onnx-proto", "toposort"):
        packages.append(name + " " + ask("node", "-p", f"require('{name}/package.json').version"))
    rows = [
        ("Machine", f"{processor['Model name']}, {processor['CPU(s)']} {kind} cores, {platform.machine()} Linux"),
        ("unknot", f"commit {ask('git', 'describe', '--always')}, built by {ask('cc', '--version').splitlines()[0]}"),
        ("Runtimes", f"Node.js {ask('node', '--version')}, Python {platform.python_version()}"),
        ("Peers", ", ".join(packages)),
    ]
    return tables.table(("Setting", "Value"), "ll", rows)


def update_page(page: Path, sections: dict[str, str]) -> None:
    text = page.read_text()
    for name, section in sections.items():
        start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
        text = text[: text.index(start)] + f"{start}{section}\n" + text[text.index(end) :]
    page.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only the cases whose name holds this text")
    parser.add_argument("--list", action="store_true", help="list the cases")
    parser.add_argument("--docs", action="store_true", help="run all, and put the results in docs/benchmarks.md")
    arguments = parser.parse_args()
    if arguments.list:
        return print(*PROGRAMS, sep="\n")
    if arguments.docs and arguments.names:
        parser.error("--docs takes no names, since the page shows one whole run")
    for part in arguments.names:
        if not any(part in name for name in PROGRAMS):
            parser.error(f"no case's name holds {part!r}; see --list")

    results: Results = {}
    started = time.monotonic()
    with tempfile.TemporaryDirectory(dir=MODELS.parent) as scratch:
        for name in (name for name in PROGRAMS if any(part in name for part in arguments.names or [""])):
            print(f"{time.monotonic() - started:4.0f} s  {name}", file=sys.stderr)
            results[name] = measure(PROGRAMS[name](), Path(scratch))

    sections = {"setting": setting(), **tables.sections(results)}
    print(*sections.values(), sep="\n\n")
    picture = ROOT / ("docs/benchmarks.svg" if arguments.docs else "build/bench/benchmarks.svg")
    picture.write_text(chart(results))
    if arguments.docs:
        update_page(ROOT / "docs/benchmarks.md", sections)
    print(f"Done in {time.monotonic() - started:.0f} s. The chart is {picture}", file=sys.stderr)


if __name__ == "__main__":
    main()
