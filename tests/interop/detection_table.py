"""Damages real architectures at random, and counts what onnx.checker, ONNX Runtime and unknot find without a run."""

import json
import lzma
import tempfile
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from random import Random

import damage
import numpy as np
import onnx
import onnxruntime
from consumers import RUNTIME, check_fully, errors, load, reports, session
from onnx import numpy_helper
from peers import ask
from support import FIXTURES

COUNT = 1000
EXPORTS = FIXTURES / "exports"
CLASSES = ["ONNX Runtime refuses to load", "Load, and fail when run", "Work, so an error is a false alarm"]


def resize_weight(model, random):
    tensor = random.choice([it for it in model.graph.initializer if it.dims])
    array = numpy_helper.to_array(tensor)
    dims = list(array.shape)
    dims[random.randrange(len(dims))] += 1
    tensor.CopyFrom(numpy_helper.from_array(np.resize(array, dims), tensor.name))


def change_integer_constant(model, random):
    constants = [node.attribute[0].t for node in model.graph.node if node.op_type == "Constant"]
    tensor = random.choice([it for it in [*model.graph.initializer, *constants] if it.data_type == it.INT64])
    array = numpy_helper.to_array(tensor).copy()
    index = random.randrange(array.size)
    array.reshape(-1)[index : index + 1] += random.choice([-1, 1, 5])  # a slice wraps at the int64 limit in silence
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def change_integer_attribute(model, random):
    attribute = random.choice([it for node in model.graph.node for it in node.attribute if it.ints or it.i])
    if attribute.ints:
        attribute.ints[random.randrange(len(attribute.ints))] += 1
    else:
        attribute.i += 1


def drop_node(model, random):
    model.graph.node.remove(random.choice(model.graph.node))


EDITS = [*damage.EDITS, resize_weight, change_integer_constant, change_integer_attribute, drop_node]


def damaged(sound, random):
    while True:
        model = onnx.load_from_string(sound)
        try:
            random.choice(EDITS)(model, random)
        except (IndexError, ValueError):
            continue  # the model has no place for this edit
        if model.SerializeToString() != sound:
            return model.SerializeToString()


def run(model, shapes, optimize):
    types = {it.name: it.type.tensor_type.elem_type for it in onnx.load_from_string(model).graph.input}
    feeds = {name: np.ones(dims, onnx.helper.tensor_dtype_to_np_dtype(types[name])) for name, dims in shapes.items()}
    session(model, optimize).run(None, feeds)


def class_of(model, shapes, optimize):
    if ask(run, model, shapes, optimize).ok:
        return CLASSES[2]
    return CLASSES[1] if ask(load, model, optimize).ok else CLASSES[0]


def tally(folder):
    inputs = json.loads((EXPORTS / "inputs.json").read_text())
    sound = {name: lzma.decompress((EXPORTS / name).read_bytes()) for name in inputs}
    counts = {name: Counter() for name in CLASSES}
    for seed in range(COUNT):
        name = list(inputs)[seed % len(inputs)]
        model, path = damaged(sound[name], Random(seed)), folder / "model.onnx"
        kind = class_of(model, inputs[name], optimize=False)
        if kind != class_of(model, inputs[name], optimize=True):
            continue
        path.write_bytes(model)
        shapes = [word for key, dims in inputs[name].items() for word in ("--input", key, json.dumps(dims))]
        passes_checker = ask(check_fully, model).ok
        if kind == CLASSES[2] and not passes_checker:
            continue
        found = bool(errors(reports([path], "--target", RUNTIME, *shapes)[0]))
        counts[kind].update(models=1, checker=not passes_checker, runtime=kind == CLASSES[0], unknot=found)
    return counts


def lines():
    with tempfile.TemporaryDirectory() as folder:
        counts = tally(Path(folder))
    yield "## What each finds\n"
    checker, runtime = f"onnx.checker {version('onnx')}", f"ONNX Runtime {onnxruntime.__version__}"
    yield f"| Damaged models that | Models | {checker} | {runtime}, loading | unknot |"
    yield "|---|---:|---:|---:|---:|"
    for name, count in counts.items():
        yield f"| {name} | {' | '.join(str(count[key]) for key in ('models', 'checker', 'runtime', 'unknot'))} |"
    yield f"""
Each of {COUNT:,} models is one of the twelve in [`tests/fixtures/exports`](../tests/fixtures/exports), with one random
edit to an operator, an attribute, an edge, a constant, a declaration or a version. ONNX Runtime's answer decides the
row. A model is left out if that depends on the optimization level, or if it runs and onnx.checker refuses it. The
checker runs with `full_check`, and unknot with `--target onnxruntime` and the shapes that are fed. unknot was developed
with these twelve architectures at hand, so expect less on others.
"""


if __name__ == "__main__":
    print("\n".join(lines()))
