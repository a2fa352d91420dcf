"""usage: remote.py MODEL

Checks a model through a web server on loopback, and prints a table of what that server was asked for."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import fsspec
import unknot
from server import serving


def in_python(url: str) -> str:
    return unknot.check(fsspec.open(url)).verdict


def in_javascript(url: str) -> str:
    answer = subprocess.check_output(["node", str(Path(__file__).with_name("peer.mjs")), "unknot", url])
    return str(json.loads(answer)["outcome"])


def row(label: str, check: Callable[[str], str], model: Path) -> str:
    requests: list[object] = []
    with serving() as server:
        server.fault = requests.append
        verdict = check(f"{server.url}/{model.name}")
    if verdict != unknot.check(model).verdict:
        sys.exit(f"{label} has another verdict than the file gets on disk: {verdict}")
    return f"| {label} | {server.sent / 1e6:.1f} MB | {server.sent / model.stat().st_size:.2%} | {len(requests)} |"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    os.chdir(path.parent)
    print("| Client | Sent | Of the file | Requests |", "|---|---:|---:|---:|", sep="\n")
    print(row("Python, with fsspec", in_python, path), row("JavaScript, with a URL", in_javascript, path), sep="\n")
