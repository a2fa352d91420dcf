"""What other tools make of a model. They run in a process of their own, since some broken models crash or hang them."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any

import numpy as np

PATIENCE_S = 120
CRASH = "the process crashes or hangs"
FEEDS = [np.array(x, np.float32) for x in ([0.3, 0.9], [-0.7, 0.2], [-0.4, -1.1])]


@dataclass(frozen=True)
class Answer:
    refusal: str | None = None
    values: Any = None

    @property
    def ok(self) -> bool:
        return self.refusal is None


def _answer(work: Callable[..., Any], *args: Any) -> Answer:
    signal.alarm(PATIENCE_S)
    try:
        return Answer(values=work(*args))
    except Exception as error:
        return Answer(refusal=str(error) or type(error).__name__)
    finally:
        signal.alarm(0)


def _silence() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


_worker: ProcessPoolExecutor | None = None


def ask(work: Callable[..., Any], *args: Any) -> Answer:
    """Calls one of the functions below in the other process."""
    global _worker
    if _worker is None:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["onnx", "onnxruntime", "tensorflow"])
        _worker = ProcessPoolExecutor(1, context, _silence)
    try:
        return _worker.submit(_answer, work, *args).result()
    except BrokenProcessPool:
        _worker = None
        return Answer(refusal=CRASH)


def onnx_checker(model: bytes | str) -> None:
    import onnx

    onnx.checker.check_model(model)


def _onnxruntime_session(model: bytes | str, optimize: bool = False) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if not optimize:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def onnxruntime_load(model: bytes | str) -> None:
    _onnxruntime_session(model)


def onnxruntime_run(model: bytes | str, optimize: bool = False) -> list[Any]:
    """The outputs for each of FEEDS, which is repeated to fill every input."""
    session = _onnxruntime_session(model, optimize)

    def fill(feed: np.ndarray, declared: Any) -> np.ndarray:
        values = np.resize(feed, [size if isinstance(size, int) else 2 for size in declared.shape])
        if declared.type == "tensor(bool)":
            return np.asarray(values > 0)
        return np.full(values.shape, 3, np.int64) if declared.type == "tensor(int64)" else values

    runs = [session.run(None, {i.name: fill(feed, i) for i in session.get_inputs()}) for feed in FEEDS]
    return [[output.tolist() for output in outputs] for outputs in runs]


def tensorflow_import(graph: bytes | str) -> Any:
    """Imports a GraphDef from its bytes or its text, and gives the names of its operations."""
    return [operation.name for operation in _tensorflow_graph(graph).get_operations()]


def _tensorflow_graph(graph: bytes | str) -> Any:
    import tensorflow.compat.v1 as tf
    from google.protobuf import text_format

    parsed = tf.GraphDef.FromString(graph) if isinstance(graph, bytes) else text_format.Parse(graph, tf.GraphDef())
    with tf.Graph().as_default() as imported:
        tf.import_graph_def(parsed, name="")
    return imported


def tensorflow_run(graph: bytes | str) -> list[Any]:
    """The value of y for each of FEEDS as x. Nothing is pruned or optimized away, which could hide a fault."""
    import tensorflow.compat.v1 as tf

    config = tf.ConfigProto(operation_timeout_in_ms=5000, inter_op_parallelism_threads=2)
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    imported = _tensorflow_graph(graph)
    operations = [operation for operation in imported.get_operations() if operation.name != "x"]
    with tf.Session(graph=imported, config=config) as session:
        return [session.run(["y:0", operations], {"x:0": feed})[0].tolist() for feed in FEEDS]


def tensorflow_load(folder: str) -> list[Any]:
    """Loads a SavedModel, and gives the outputs of its default signature for each of FEEDS."""
    import tensorflow as tf

    model = tf.saved_model.load(folder)
    serve = model.signatures["serving_default"]
    specs = serve.structured_input_signature[1]

    def fill(feed: np.ndarray, spec: Any) -> Any:
        return tf.constant(np.resize(feed, [size or 2 for size in spec.shape]), spec.dtype)

    runs = [serve(**{name: fill(feed, spec) for name, spec in specs.items()}) for feed in FEEDS]
    return [{name: value.numpy().tolist() for name, value in outputs.items()} for outputs in runs]
