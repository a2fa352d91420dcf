"""Runs models in ONNX Runtime, on one thread, and compares what they give."""

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as native

LEVELS = onnxruntime.GraphOptimizationLevel
ERRORS = (native.Fail, native.InvalidArgument, native.InvalidGraph, native.NotImplemented, native.RuntimeException)
# ONNX Runtime 1.24 cannot load a subgraph whose output it has folded into a constant of 128 bytes or more.
FOLDING_FAULT = "HasExternalDataInMemory"

onnxruntime.set_default_logger_severity(4)


def session_options(level):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = options.enable_mem_reuse = False
    options.log_severity_level, options.graph_optimization_level = 4, level
    return options


# The basic optimizer folds what a model declares, and so shows the harm of a false declaration.
OPTIONS = {False: session_options(LEVELS.ORT_DISABLE_ALL), True: session_options(LEVELS.ORT_ENABLE_BASIC)}


class Run:
    """The outputs of a model by the kind of feed, and then by name. `failures` has the feeds that it fails on."""

    def __init__(self, model, feeds, optimize):
        self.outputs, self.failures, self.refusal = {}, {}, None
        try:
            session = onnxruntime.InferenceSession(
                model, OPTIONS[optimize], ["CPUExecutionProvider"], enable_fallback=0
            )
        except (*ERRORS, RuntimeError) as error:
            self.refusal = str(error)
            if optimize and FOLDING_FAULT in self.refusal:
                self.__init__(model, feeds, optimize=False)
            return
        names = [output.name for output in session.get_outputs()]
        for kind, arrays in feeds.items():
            try:
                self.outputs[kind] = dict(zip(names, session.run(names, arrays)))
            except (*ERRORS, RuntimeError) as error:
                self.failures[kind] = str(error)


def is_close(wanted, got, tolerance):
    if got is None or (wanted.shape, wanted.dtype) != (got.shape, got.dtype):
        return False
    return wanted.tobytes() == got.tobytes() or np.allclose(got, wanted, tolerance, tolerance, equal_nan=True)


def differences(wanted, got, tolerance):
    """By the kind of feed, for each that `wanted` runs on."""
    found = {}
    for kind, outputs in wanted.outputs.items():
        if got.refusal or kind in got.failures:
            found[kind] = f"fails: {(got.refusal or got.failures[kind])[-200:]}"
        elif kind in got.outputs:
            wrong = [name for name in outputs if not is_close(outputs[name], got.outputs[kind].get(name), tolerance)]
            if wrong:
                found[kind] = f"gives another {wrong[0]}"
    return found
