"""usage: peer.py WORK MODEL [OUTPUT]

Runs one Python peer, and prints the time of its work as JSON. Imports are left out."""

import importlib
import json
import sys
import time
from collections.abc import Callable
from typing import Any


def check(onnx: Any, model: str) -> None:
    onnx.checker.check_model(model)  # by path, which is quicker and smaller than loading it in Python first


def full_check(onnx: Any, model: str) -> None:
    with open(model, "rb") as file:  # as bytes, since with a path it may write the inferred shapes to the file
        onnx.checker.check_model(file.read(), full_check=True)


def infer(onnx: Any, model: str) -> None:
    with open(model, "rb") as file:
        onnx.shape_inference.infer_shapes(file.read(), strict_mode=True, data_prop=True)


def convert(onnx: Any, model: str, output: str) -> None:
    onnx.save(onnx.version_converter.convert_version(onnx.load(model), 18), output)


def sort(onnx_ir: Any, model: str, output: str | None = None) -> None:
    loaded = onnx_ir.load(model)
    loaded.graph.sort()
    if output:
        onnx_ir.save(loaded, output)


def create_session(onnxruntime: Any, model: str) -> None:
    onnxruntime.set_default_logger_severity(3)
    session = onnxruntime.InferenceSession(model, providers=["CUDAExecutionProvider"], enable_fallback=False)
    if "CUDAExecutionProvider" not in session.get_providers():
        raise RuntimeError("the session fell back to the CPU")


def read_weights(onnx: Any, *models: str) -> None:
    """Looks for NaNs and infinities in one model, or compares the weights of two."""
    numpy = importlib.import_module("numpy")
    for tensors in zip(*(onnx.load(model).graph.initializer for model in models), strict=True):
        arrays = [onnx.numpy_helper.to_array(tensor) for tensor in tensors]
        if not (numpy.array_equal(*arrays) if len(arrays) == 2 else numpy.isfinite(arrays[0]).all()):
            raise ValueError(tensors[0].name)


def import_graph(tf: Any, model: str) -> None:
    with open(model, "rb") as file, tf.Graph().as_default():
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString(file.read()), name="")


WORKS: dict[str, tuple[str, Callable[..., None]]] = {
    "check": ("onnx", check),
    "full_check": ("onnx", full_check),
    "infer": ("onnx", infer),
    "convert": ("onnx", convert),
    "sort": ("onnx_ir", sort),
    "session": ("onnxruntime", create_session),
    "weights": ("onnx", read_weights),
    "import": ("tensorflow", import_graph),
}


def main(name: str, *paths: str) -> None:
    package, work = WORKS[name]
    module = importlib.import_module(package)
    outcome = "ok"
    start = time.perf_counter()
    try:
        work(module, *paths)
    except Exception as error:  # each peer refuses a model with exceptions of its own
        outcome = str(error)
    print(json.dumps({"seconds": time.perf_counter() - start, "outcome": outcome}))


if __name__ == "__main__":
    main(*sys.argv[1:])
