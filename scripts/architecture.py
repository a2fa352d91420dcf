#!/usr/bin/env python3
"""Holds src/ to its architecture: includes point one way, only formats/ knows a format, and repairs assume nothing."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include those before it.
LAYERS = [
    *("include", "graph", "cuda", "base", "wire", "model", "findings", "infer", "values", "check"),
    *("repair", "convert", "compare", "extract", "info", "explain", "view"),
    *("formats", "render", "files", "api", "cli", "host"),
]
# A format's folder may include another's only if it is built on that one.
BASES = {"tfjs": "tensorflow"}
FORMAT_WORD = re.compile(r"onnx|tensorflow|tfjs|(?<![a-z])tf_|graph_?def|saved_?model", re.IGNORECASE)
# The public enums and the command line's help.
MAY_NAME_FORMATS = {"include/unknot.h", "cli/help.c", "cli/syntax.c"}
# What changes a model may know only what infer/proof.h says of its values.
REWRITES = {"repair", "repairs", "convert", "opsets", "sizes"}
ASSUMED_FACT = re.compile(r"\buk_(fact_of|fact_of_use|fact_of_port|sizes_of|infer_model)\(")
INCLUDE = re.compile(r'#include "([^"]+/[^"]+)"')
SUFFIXES = {".c", ".h", ".cu", ".cuh", ".inc"}


def fault_of_include(file: tuple[str, ...], included: list[str]) -> str | None:
    if included[0] not in LAYERS:
        return None
    if LAYERS.index(included[0]) > LAYERS.index(file[0]):
        return f"{file[0]}/ may not include {included[0]}/, which lies above it"
    is_between_formats = file[0] == included[0] == "formats" and min(len(file), len(included)) > 2
    if is_between_formats and included[1] not in (file[1], BASES.get(file[1])):
        return f"formats/{file[1]}/ may not include formats/{included[1]}/"
    return None


def faults(source: Path) -> Iterator[str]:
    for path in sorted(path for path in source.rglob("*") if path.suffix in SUFFIXES):
        file = path.relative_to(source)
        if file.parts[0] not in LAYERS:
            yield f"{path}: {file.parts[0]}/ is no layer"
            continue
        may_name_formats = file.parts[0] == "formats" or file.as_posix() in MAY_NAME_FORMATS
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            include, word = INCLUDE.match(line), FORMAT_WORD.search(line)
            fault = include and fault_of_include(file.parts, include[1].split("/"))
            if fault:
                yield f"{path}:{number}: {fault}"
            elif REWRITES.intersection(file.parts) and ASSUMED_FACT.search(line):
                yield f"{path}:{number}: this fact may rest on an assumption; ask infer/proof.h"
            elif word and not may_name_formats:
                yield f'{path}:{number}: "{word[0]}" belongs in formats/'


def main() -> int:
    found = list(faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1] / "src"))
    print(*found, sep="\n", end="\n" if found else "")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
