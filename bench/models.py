"""Makes each input once, and again when the code that makes it changes."""

import hashlib
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
BUILD = Path(os.environ.get("UNKNOT_BENCH_BUILD", ROOT / "build")).resolve()
FOLDER = Path(os.environ.get("UNKNOT_BENCH_MODELS", BUILD / "bench/models")).resolve()
GRAPH_PYTHON = os.environ.get("UNKNOT_BENCH_GRAPH_PYTHON", "python3")  # bench/run sets it


def stored(name: str, write: Callable[[Path], object], *modules: str) -> Path:
    path, stamp = FOLDER / name, FOLDER / f".{name}.sha256"
    digest = hashlib.sha256(b"".join((BENCH / f"{module}.py").read_bytes() for module in modules)).hexdigest()
    if not (path.exists() and stamp.exists() and stamp.read_text() == digest):
        FOLDER.mkdir(parents=True, exist_ok=True)
        partial = FOLDER / f".{name}.partial"
        write(partial)
        partial.rename(path)
        stamp.write_text(digest)
    return path


def model(name: str, make: Callable[[], bytes], *modules: str) -> Path:
    return stored(name, lambda path: path.write_bytes(make()), "wire", *modules)


def side_file(name: str, block: bytes, count: int) -> Path:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            for _ in range(count):
                file.write(block)

    return stored(name, write, "decoders")


def wide_graph(millions: int) -> Path:
    def write(path: Path) -> None:
        subprocess.run([GRAPH_PYTHON, BENCH / "graphs.py", "make", str(millions * 1_000_000), path], check=True)

    return stored(f"wide-{millions}m.npy", write, "graphs")
