"""The nodes of kernel_limits.txt, and what a release of ONNX Runtime makes of each.

UNKNOT=build/unknot python kernel_limits.py PYTHON... prints each node on which unknot differs from the ONNX Runtime of
one of these Pythons. They need no other package than that.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CHOICE = re.compile(r"\$\((.*?)\|(.*?)\)")


def parse(line):
    """Every input is stored, filled with ones unless it has values, so that a model runs with no feed."""
    import numpy as np
    import onnx.parser

    opset, inputs, outputs, node = re.fullmatch(r"(\d*) ?(\(.*\)) => (.*?) \{ (.*) \}", line).groups()
    header = f'<ir_version: 8, opset_import: ["" : {opset or 9}, "com.microsoft" : 1]>'
    nodes = f"{outputs} = {node.replace('ms.', 'com.microsoft.')}"
    model = onnx.parser.parse_model(f"{header} g {inputs} => (float y) {{ {nodes} }}")
    graph = model.graph
    stored = {tensor.name for tensor in graph.initializer}
    for value in graph.input:
        tensor = value.type.tensor_type
        ones = np.ones(
            [dim.dim_value for dim in tensor.shape.dim], onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        )
        if value.name not in stored:
            graph.initializer.append(onnx.numpy_helper.from_array(ones, value.name))
    del graph.input[:]
    graph.output[0].ClearField("type")
    return model.SerializeToString()


def write_models(folder):
    """The text of each node by its path: a wrong one, and then its sound twin."""
    texts = {}
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        for choice in () if line.startswith("#") else (r"\1", r"\2"):
            path = folder / f"{len(texts)}.onnx"
            texts[path] = CHOICE.sub(choice, line)
            path.write_bytes(parse(texts[path]))
    return texts


def runs(path):
    """In a process of its own, since some of these crash the runtime."""
    import onnxruntime

    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]).run(None, {})
        os._exit(0)
    finally:
        os._exit(1)


def answer(paths):
    import onnxruntime

    print(json.dumps([onnxruntime.__version__, [runs(path) for path in paths]]))


def ask_release(python, paths):
    """Its version, and whether it runs each."""
    done = subprocess.run([python, __file__, "--answer", *paths], capture_output=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def differences(texts, version, results):
    from consumers import errors, reports

    for text, does_run, report in zip(
        texts.values(), results, reports(list(texts), "--target", f"onnxruntime@{version}")
    ):
        if does_run == bool(errors(report)):
            yield f"{'false alarm' if does_run else 'missed'} in {version}: {text}"


def main(pythons):
    with tempfile.TemporaryDirectory() as folder:
        texts = write_models(Path(folder))
        for python in pythons:
            for line in differences(texts, *ask_release(python, texts)):
                print(line)


if __name__ == "__main__":
    answer(sys.argv[2:]) if sys.argv[1] == "--answer" else main(sys.argv[1:])
