"""usage: peer.py PEER MODEL [OUTPUT]

Runs one Python peer, and prints the time of its work as JSON. Imports are left out."""

import importlib
import json
import sys
import time
from typing import Any


def check(onnx: Any, model: str) -> None:
    onnx.checker.check_model(model)  # by path, which is quicker and smaller than loading it in Python first


def sort(onnx_ir: Any, model: str, output: str | None = None) -> None:
    loaded = onnx_ir.load(model)
    loaded.graph.sort()
    if output:
        onnx_ir.save(loaded, output)


def import_graph(tf: Any, model: str) -> None:
    with open(model, "rb") as file, tf.Graph().as_default():
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(file.read()), name="")


def main(peer: str, *paths: str) -> None:
    work = {"onnx": check, "onnx_ir": sort, "tensorflow": import_graph}[peer]
    module = importlib.import_module(peer)
    outcome = "ok"
    start = time.perf_counter()
    try:
        work(module, *paths)
    except Exception as error:
        outcome = str(error)
    print(json.dumps({"seconds": time.perf_counter() - start, "outcome": outcome}))


if __name__ == "__main__":
    main(*sys.argv[1:])
