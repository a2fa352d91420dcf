"""Changes a size, a constant or an attribute of one-node models at random, and holds unknot against ONNX Runtime.

UNKNOT=build/unknot python shape_mutants.py COUNT [SEED] prints every disagreement, and the totals.
"""

import multiprocessing
import os
import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
from onnx import helper, numpy_helper
from shape_cases import Case, errors, grade, recorded_cases, type_name, with_constants, with_named_sizes


def runtime_cases():
    for line in Path(__file__).with_name("runtime_operators.txt").read_text().splitlines():
        if line.startswith("#"):
            continue
        inputs, rest = line.split(" => ")
        outputs, node = rest.replace("ms.", "com.microsoft.").removesuffix("}").split(" { ")
        header = '<ir_version: 8, opset_import: ["" : 9, "com.microsoft" : 1]>'
        model = onnx.parser.parse_model(f"{header} g {inputs} => (float y) {{ {outputs} = {node} }}")
        graph = model.graph
        del graph.output[:]
        graph.output.extend(onnx.ValueInfoProto(name=name) for name in graph.node[0].output if name)
        feeds = {}
        for value in graph.input:
            tensor = value.type.tensor_type
            shape = [dim.dim_value for dim in tensor.shape.dim]
            feeds[value.name] = np.ones(shape, helper.tensor_dtype_to_np_dtype(tensor.elem_type))
        feeds |= {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        del graph.initializer[:]
        yield Case(f"{graph.node[0].domain}.{graph.node[0].op_type}", model, feeds, {})


def near(number, rng):
    return rng.choice([number + 1, number - 1, -number, number * 2, number + 6, 0, 1, -1, 2])


def change_size(case, rng):
    name = rng.choice(sorted(case.feeds))
    shape = list(case.feeds[name].shape)
    at = rng.randrange(len(shape) + 1)
    if at == len(shape) or rng.random() < 0.1:
        shape.insert(rng.randrange(len(shape) + 1), rng.choice([1, 1, 2]))
    elif rng.random() < 0.15:
        del shape[at]
    else:
        shape[at] = abs(near(shape[at], rng))
    case.feeds[name] = np.resize(case.feeds[name], shape)


def change_sizes_alike(case, rng):
    old = rng.choice([size for array in case.feeds.values() for size in array.shape])
    new = abs(near(old, rng))
    for name, array in case.feeds.items():
        case.feeds[name] = np.resize(array, [new if size == old else size for size in array.shape])


def change_constant(case, rng):
    name = rng.choice([k for k, v in case.feeds.items() if v.ndim < 2 and v.size and v.dtype.kind in "if"])
    array = case.feeds[name] = case.feeds[name].copy()
    at = rng.randrange(array.size)
    array.flat[at] = near(array.flat[at].item(), rng) * (rng.choice([1, 0.3, 0.7]) if array.dtype.kind == "f" else 1)


def change_attribute(case, rng):
    attributes = case.model.graph.node[0].attribute
    attribute = rng.choice([a for a in attributes if a.type in (a.INT, a.INTS) and a.name not in ("to", "dtype")])
    if rng.random() < 0.15:
        attributes.remove(attribute)
    elif attribute.type == attribute.INT:
        attribute.i = near(attribute.i, rng)
    elif rng.random() < 0.15:
        attribute.ints.append(1)
    else:
        at = rng.randrange(len(attribute.ints) or 1)
        attribute.ints[at] = near(attribute.ints[at], rng)
        if attribute.name in ("strides", "dilations"):  # below 1 they have no meaning, though the runtime may go on
            attribute.ints[at] = max(attribute.ints[at], 1)


def change_opset(case, rng):
    opset = rng.choice([o for o in case.model.opset_import if not o.domain])
    opset.version = rng.randint(7, 24)


def mutant(base, rng):
    case = Case(base.name, onnx.ModelProto.FromString(base.model.SerializeToString()), dict(base.feeds), {})
    for _ in range(rng.choice([1, 1, 2, 3])):
        changes = [change_size, change_sizes_alike, change_constant, change_attribute] * 3 + [change_opset]
        try:
            rng.choice(changes)(case, rng)
        except (IndexError, OverflowError):  # the model has nothing for this change to work on
            continue
    for value in case.model.graph.input:
        element = value.type.tensor_type.elem_type
        value.CopyFrom(helper.make_tensor_value_info(value.name, element, case.feeds[value.name].shape))
    return with_constants(case)


def run(model, feeds):
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    try:
        session = ort.InferenceSession(model, options)
        arrays = session.run(None, feeds)
    except Exception as error:
        return str(error)
    named = zip(session.get_outputs(), arrays)
    return {
        output.name: (type_name(helper.np_dtype_to_tensor_dtype(array.dtype)), list(array.shape))
        for output, array in named
        if isinstance(array, np.ndarray) and "float8" not in output.type  # which NumPy gets as bytes
    }


def silence():
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


class Runtime:
    """ONNX Runtime in a process of its own, since some of these models crash it."""

    pool = None

    def ask(self, case):
        """The results, or the message of the failure."""
        self.pool = self.pool or ProcessPoolExecutor(1, multiprocessing.get_context("fork"), silence)
        try:
            return self.pool.submit(run, case.model.SerializeToString(), case.feeds).result()
        except BrokenProcessPool:
            self.pool = None
            return "crash"


def mutants(count, seed):
    """Each with the runtime's answer. Operators are drawn evenly, from the models that the runtime can run."""
    rng, runtime, by_operator = random.Random(seed), Runtime(), {}
    for case in (*recorded_cases("node"), *runtime_cases()):
        graph = case.model.graph
        is_plain = all(array.dtype.kind in "biuf" and array.dtype.isbuiltin == 1 for array in case.feeds.values())
        is_single = len(graph.node) == 1 and graph.node[0].op_type not in ("If", "Loop", "Scan")
        if is_single and case.feeds and len(case.feeds) == len(graph.input) and is_plain:
            by_operator.setdefault((graph.node[0].domain, graph.node[0].op_type), []).append(case)
    operators, runs = sorted(by_operator), {}
    while count > 0:
        base = rng.choice(by_operator[rng.choice(operators)])
        if id(base) not in runs:
            runs[id(base)] = isinstance(runtime.ask(base), dict)
        is_unary = len(base.feeds) == 1 and not base.model.graph.node[0].attribute
        if runs[id(base)] and (not is_unary or rng.random() < 0.1):
            count -= 1
            case = mutant(base, rng)
            # With named sizes, the runtime's own inference refuses less than it does with numbers.
            yield case, runtime.ask(with_named_sizes(case)[0])


def judge(case, answer):
    """A verdict on unknot, and the details."""
    if isinstance(answer, str):
        return ("found", "") if errors(case.model, "--target", "onnxruntime@1.24") else ("missed", answer[-220:])
    case.results = answer
    named, sizes = with_named_sizes(case)
    alarms = errors(case.model, "--target", "onnxruntime@1.24") or errors(named.model)
    if alarms:
        return "false alarm", alarms[0]
    grades = list(grade(case).values())
    if 0 not in sizes.values() and all(mark == "exact" for mark, _ in grades):  # what an expression is stated for
        grades += grade(named, sizes).values()
    return next((g for mark in ("wrong", "partial") for g in grades if g[0] == mark), ("exact", ""))


def describe(case):
    node = case.model.graph.node[0]
    shown = {name: list(array.shape) for name, array in case.feeds.items()}
    shown |= {t.name: f"{list(t.dims)}={numpy_helper.to_array(t).tolist()}"[:50] for t in case.model.graph.initializer}
    inputs = ", ".join(str(shown.get(name, "_")) for name in node.input)
    attributes = " ".join(f"{a.name}={helper.get_attribute_value(a)}"[:40] for a in node.attribute)
    return f"{node.op_type}-{case.model.opset_import[0].version}({inputs}) {attributes}"


def main(count, seed=1):
    totals = Counter()
    for case, answer in mutants(int(count), int(seed)):
        verdict, details = judge(case, answer)
        totals[verdict] += 1
        if details:
            print(f"{verdict}: {describe(case)}: {details}")
    print(dict(totals))


if __name__ == "__main__":
    main(*sys.argv[1:])
