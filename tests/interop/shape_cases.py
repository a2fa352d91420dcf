"""Small models with inputs to run them on, and how unknot's types and shapes are held against real results."""

import json
import lzma
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from support import FIXTURES

DATA = Path(onnx.__file__).parent / "backend/test/data"


@dataclass
class Case:
    name: str
    model: onnx.ModelProto
    feeds: dict  # by input name; only tensors
    results: dict  # by output name: NumPy's name of the type, and the shape


def read_tensors(folder, prefix, values):
    tensors = {}
    for index, value in enumerate(values):
        path = folder / f"test_data_set_0/{prefix}_{index}.pb"
        if value.type.HasField("tensor_type") and path.exists():
            tensors[value.name] = onnx.load_tensor(path)
    return tensors


def type_name(element):
    return "str" if element == onnx.TensorProto.STRING else helper.tensor_dtype_to_np_dtype(element).name


def recorded_cases(*suites):
    """ONNX's own tests, with nothing left of what they declare about the shapes of their results."""
    for folder in sorted(path.parent for suite in suites for path in (DATA / suite).glob("*/model.onnx")):
        model = onnx.load(folder / "model.onnx")
        graph = model.graph
        stored = {tensor.name for tensor in graph.initializer}
        inputs = read_tensors(folder, "input", [value for value in graph.input if value.name not in stored])
        outputs = read_tensors(folder, "output", graph.output)
        del graph.value_info[:]
        for output in graph.output:
            if output.name in outputs:
                output.type.tensor_type.ClearField("shape")
        feeds = {name: numpy_helper.to_array(tensor) for name, tensor in inputs.items()}
        results = {name: (type_name(tensor.data_type), list(tensor.dims)) for name, tensor in outputs.items()}
        yield Case(folder.name, model, feeds, results)


def exported_cases():
    """Real architectures, in which every node's result is an output. With the values of their named sizes."""
    folder = FIXTURES / "exports"
    for file, shapes in json.loads((folder / "inputs.json").read_text()).items():
        model = onnx.load_from_string(lzma.decompress((folder / file).read_bytes()))
        graph, feeds, sizes = model.graph, {}, {}
        del graph.value_info[:], graph.output[:]
        graph.output.extend(onnx.ValueInfoProto(name=name) for node in graph.node for name in node.output if name)
        for value in (value for value in graph.input if value.name in shapes):
            tensor = value.type.tensor_type
            feeds[value.name] = np.ones(shapes[value.name], helper.tensor_dtype_to_np_dtype(tensor.elem_type))
            sizes |= {dim.dim_param: size for dim, size in zip(tensor.shape.dim, shapes[value.name])}
        yield Case(file, model, feeds, {}), sizes


def with_constants(case, names=None):
    """The case with small inputs stored as initializers, as exporters store shapes, axes and scales."""
    model = onnx.ModelProto.FromString(case.model.SerializeToString())
    if names is None:
        names = [name for name, array in case.feeds.items() if array.ndim < 2 and array.size <= 16]
    model.ir_version = max(model.ir_version, 4)
    model.graph.initializer.extend(numpy_helper.from_array(case.feeds[name], name) for name in names)
    kept = [value for value in model.graph.input if value.name not in names]
    del model.graph.input[:]
    model.graph.input.extend(kept)
    return Case(case.name, model, {k: v for k, v in case.feeds.items() if k not in names}, case.results)


def with_named_sizes(case):
    """The case with a name for each size of its inputs, and the values of those names."""
    model = onnx.ModelProto.FromString(case.model.SerializeToString())
    sizes = {}
    for value in model.graph.input:
        if value.name in case.feeds:
            for dim, size in zip(value.type.tensor_type.shape.dim, np.shape(case.feeds[value.name])):
                dim.dim_param = f"n{len(sizes)}"
                sizes[dim.dim_param] = size
    return Case(case.name, model, case.feeds, case.results), sizes


def report(model, *words):
    command = [os.environ["UNKNOT"], *words, "--format", "json", "-"]
    done = subprocess.run(command, input=model.SerializeToString(), capture_output=True, check=False)
    assert done.returncode in (0, 1), (done.returncode, done.stderr)
    return json.loads(done.stdout)


def errors(model, *options):
    return [f["message"] for f in report(model, "check", *options)["findings"] if f["severity"] == "error"]


def evaluate(size, sizes):
    try:
        return eval(size, {"__builtins__": {}, "min": min, "max": max}, sizes) if isinstance(size, str) else size
    except (NameError, SyntaxError):  # a size that only the data decides
        return None


def grade(case, sizes=None, options=()):
    """For each result: "exact", "partial" or "wrong", and what was inferred."""
    values = {v["name"]: v for v in report(case.model, "info", "--values", *options)["values"] if not v["scope"]}
    grades = {}
    for name, (element, shape) in case.results.items():
        value = values[name]
        found = value["type"] if value["type"] not in ("string", "object") else "str"
        dims = value["shape"] and [evaluate(size, sizes or {}) for size in value["shape"]]
        fits = dims is None or (len(dims) == len(shape) and all(d in (None, s) for d, s in zip(dims, shape)))
        is_wrong = not fits or found not in (None, element)
        mark = "wrong" if is_wrong else "exact" if (found, dims) == (element, shape) else "partial"
        grades[name] = mark, f"{name} is {element}{shape}, inferred {value['type']}{value['shape']}"
    return grades
