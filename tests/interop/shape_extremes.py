"""Graphs of many unrelated nodes with extreme sizes, constants and attributes, for a build with sanitizers.

UNKNOT=build/unknot python shape_extremes.py COUNT [SEED] fails, and saves the model, if unknot crashes.
"""

import random
import sys
from pathlib import Path

import onnx
from onnx import helper
from shape_cases import recorded_cases, report
from shape_mutants import runtime_cases

SYMBOLIC = -(2**63) + (0x5A5A5A << 36)  # where unknot keeps the sizes that are not numbers
NUMBERS = [0, 1, -1, 2, -2, 3, 63, 64, 65, 1024, 2**31 - 1, -(2**31), 2**32 - 1, 2**32, 2**62, 2**63 - 1, -(2**63)]
NUMBERS += [SYMBOLIC + 7, SYMBOLIC + (1 << 32) + 10**9, SYMBOLIC + (2 << 32) + 10**9]
FLOATS = [0.0, -1.0, 0.5, 1 / 3, 1e-40, 3e38, -3e38, float("inf"), float("nan")]


def garbled_list(values, choices, rng):
    values = [rng.choice(choices) if rng.random() < 0.3 else value for value in values]
    return rng.choice([values] * 8 + [[], values[:-1], [*values, 1], (values or [1]) * 70])


def add_input(graph, name, array, rng):
    element = helper.np_dtype_to_tensor_dtype(array.dtype)
    if array.size <= 24 and array.dtype.name in ("int64", "float32") and rng.random() < 0.7:
        values = garbled_list(array.ravel().tolist(), NUMBERS if array.dtype.kind == "i" else FLOATS, rng)
        graph.initializer.append(
            helper.make_tensor(name, element, array.shape if len(values) == array.size else [len(values)], values)
        )
    else:
        shape = garbled_list(array.shape, [*NUMBERS, "a", "b", None], rng)
        graph.input.append(helper.make_tensor_value_info(name, element, None if rng.random() < 0.1 else shape))


def add_node(graph, case, rng):
    prefix, node = f"{len(graph.node)}_", graph.node.add()
    node.CopyFrom(case.model.graph.node[0])
    for name, array in case.feeds.items():
        add_input(graph, prefix + name, array, rng)
    for names in node.input, node.output:
        names[:] = [name and prefix + name for name in names]
    for attribute in node.attribute:
        if attribute.type == attribute.INT and rng.random() < 0.3:
            attribute.i = rng.choice(NUMBERS)
        elif attribute.type == attribute.INTS:
            attribute.ints[:] = garbled_list(attribute.ints, NUMBERS, rng)


def extreme_models(count, seed):
    rng, groups = random.Random(seed), {}
    for case in (*recorded_cases("node", "pytorch-operator", "pytorch-converted"), *runtime_cases()):
        node = case.model.graph.node[0]
        if len(case.model.graph.node) == 1 and set(filter(None, node.input)) <= set(case.feeds):
            groups.setdefault(str(case.model.opset_import), {}).setdefault(node.op_type, []).append(case)
    for _ in range(count):
        [operators] = rng.choices(list(groups.values()), [len(group) for group in groups.values()])
        cases = [rng.choice(rng.choice(list(operators.values()))) for _ in range(300)]
        model = onnx.ModelProto(ir_version=10, opset_import=cases[0].model.opset_import, graph={"name": "g"})
        for case in cases:
            add_node(model.graph, case, rng)
        yield model


def main(count, seed=1):
    for model in extreme_models(int(count), int(seed)):
        try:
            report(model, "check")
        except AssertionError:
            Path("crash.onnx").write_bytes(model.SerializeToString())
            raise


if __name__ == "__main__":
    main(*sys.argv[1:])
