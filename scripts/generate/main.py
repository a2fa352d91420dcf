"""Holds the schemas and the packages' types against what the core takes and gives. With --write, renews them."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path

import json_schemas
import python_types
import typescript
from core import Core
from reports import Types

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("describe", help="the program that is built from describe.c")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    core: Core = json.loads(subprocess.check_output([arguments.describe]))
    types = Types(core)
    status = 0
    for name, text in (*json_schemas.files(types), *typescript.files(core, types), *python_types.files(core, types)):
        path = ROOT / name
        if path.exists() and path.read_bytes() == text.encode():
            continue
        if arguments.write:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode())
        else:
            print(f"{name} is out of date: run ./dev generate", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
