"""What onnx.checker and ONNX Runtime do with an ONNX model, and what unknot says of many at once."""

import json
import os
import subprocess
from dataclasses import dataclass

import numpy as np
import onnx
import onnxruntime
from peers import ask

RUNTIME = f"onnxruntime@{onnxruntime.__version__}"
CHECKER = f"onnx@{onnx.__version__}"


def check_fully(model):
    onnx.checker.check_model(model, full_check=True)


def session(model, optimize):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    if not optimize:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def load(model, optimize):
    session(model, optimize)


def run(model):
    """With zeros. A free dimension is 2."""
    loaded, feeds = session(model, False), {}
    types = {it.name: it.type.tensor_type.elem_type for it in onnx.load_from_string(model).graph.input}
    for it in loaded.get_inputs():
        dims = [size if isinstance(size, int) else 2 for size in it.shape or [2]]
        feeds[it.name] = np.zeros(dims, onnx.helper.tensor_dtype_to_np_dtype(types[it.name]))
    loaded.run(None, feeds)


@dataclass
class Verdicts:
    passes_checker: bool
    loads: bool  # with or without optimizations
    runs: bool


def loads(model):
    return ask(load, model, False).ok or ask(load, model, True).ok


def verdicts(model):
    is_loaded = loads(model)
    return Verdicts(ask(check_fully, model).ok, is_loaded, is_loaded and ask(run, model).ok)


def reports(paths, *options):
    """One for each file, from one run."""
    command = [os.environ["UNKNOT"], "check", "--format", "json", *options, *paths]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode in (0, 1), (done.returncode, done.stderr)
    text, found, at = done.stdout.decode().rstrip(), [], 0
    while at < len(text):
        report, at = json.JSONDecoder().raw_decode(text, text.index("{", at))
        found.append(report)
    assert len(found) == len(paths)
    return found


def errors(report):
    return [finding["message"] for finding in report["findings"] if finding["severity"] == "error"]
