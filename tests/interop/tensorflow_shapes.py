"""Holds the shapes and verdicts of unknot against real runs in TensorFlow, on small graphs and on mutants of them.

usage: tensorflow_shapes.py UNKNOT MUTANTS [SEED [WORD]]    MUTANTS for each case whose name has WORD

Each graph is tried with its inputs' sizes stated, left open, and left open but given with --input. It prints each wrong
shape and each error on a graph that runs, and then as JSON the counts for the two forms that have sizes.
"""

import contextlib
import json
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

os.environ |= {"TF_CPP_MIN_LOG_LEVEL": "3", "TF_ENABLE_ONEDNN_OPTS": "0"}

import numpy as np
import tensorflow as tf
from tensorflow_shape_cases import CASES, Case

GraphDef = Any
Shapes = dict[str, list[int]]
# These may be dead, or lie inside a loop.
NOT_FETCHED = ("cond/", "while/", "scan/while/", "map/while/")


def built(case: Case) -> GraphDef:
    with tf.Graph().as_default() as graph:
        for tensor in tf.nest.flatten(case(), expand_composites=True):
            tf.identity(tensor, "result")
    return graph.as_graph_def()


def placeholders(graph: GraphDef) -> list[Any]:
    return [node for node in graph.node if node.op == "Placeholder"]


def mutated(sound: GraphDef, rng: random.Random) -> GraphDef:
    """Changes an input's size or rank, or a number in a constant or an attribute."""
    graph = type(sound).FromString(sound.SerializeToString())
    shapes = [node.attr["shape"].shape for node in placeholders(graph)]
    values = [it for node in graph.node for key, it in sorted(node.attr.items()) if key != "N"]
    numbers = [it for it in values if it.HasField("i") or it.list.i or it.tensor.dtype in (tf.int32, tf.int64)]
    step = rng.choice([-2, -1, 1, 1, 2])
    if shapes and (not numbers or rng.random() < 0.6):
        dims = rng.choice(shapes).dim
        if not dims or rng.random() < 0.15:
            dims.add(size=rng.choice([1, 2]))
        elif rng.random() < 0.15:
            del dims[rng.randrange(len(dims))]
        else:
            dim = rng.choice(dims)
            dim.size = max(dim.size + step, 1)
    elif (value := rng.choice(numbers)).HasField("i"):
        value.i += step
    elif value.list.i:
        value.list.i[rng.randrange(len(value.list.i))] += step
    elif (array := tf.make_ndarray(value.tensor).copy()).size:
        array.flat[rng.randrange(array.size)] += step
        value.tensor.CopyFrom(tf.make_tensor_proto(array))
    return graph


def opened(stated: GraphDef) -> GraphDef:
    graph = type(stated).FromString(stated.SerializeToString())
    for node in placeholders(graph):
        for dim in node.attr["shape"].shape.dim:
            dim.size = -1
    return graph


def real_shapes(graph_def: GraphDef, inputs: Shapes) -> Shapes | None:
    """None if TensorFlow refuses the graph, or fails to run it."""
    config = tf.compat.v1.ConfigProto(inter_op_parallelism_threads=1, intra_op_parallelism_threads=1)
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    config.operation_timeout_in_ms = 5000
    try:
        with tf.Graph().as_default() as graph, tf.compat.v1.Session(config=config) as session:
            tf.import_graph_def(graph_def, name="")
            tensors = [it for op in graph.get_operations() if not op.name.startswith(NOT_FETCHED) for it in op.outputs]
            fed = {
                it: np.full(inputs[it.op.name], "" if it.dtype == tf.string else 1)
                for it in tensors
                if it.op.name in inputs
            }
            wanted = {
                it.name: it
                for it in tensors
                if it.dtype not in (tf.resource, tf.variant) and not it.dtype._is_ref_dtype
            }
            return {name: list(np.shape(it)) for name, it in session.run(wanted, fed).items()}
    except (ValueError, tf.errors.OpError):
        return None


def evaluated(size: int | str | None, inputs: Shapes) -> int | None:
    names = {name: SimpleNamespace(shape=shape) for name, shape in inputs.items()}
    return eval(size, names) if isinstance(size, str) else size


def judge(
    unknot: str, graph: GraphDef, inputs: Shapes, feeds: bool, real: Shapes | None, tally: Counter[str]
) -> list[str]:
    words = [word for name, shape in inputs.items() if feeds for word in ("--input", name, str(shape))]
    with tempfile.NamedTemporaryFile(suffix=".pb") as file:
        Path(file.name).write_bytes(graph.SerializeToString())
        done = subprocess.run(
            [unknot, "info", "--values", "--format", "json", *words, file.name], capture_output=True, check=False
        )
    report = json.loads(done.stdout)
    errors = [it["message"] for it in report["findings"] if it["severity"] == "error"]
    has_sizes = feeds or all(dim.size >= 0 for node in placeholders(graph) for dim in node.attr["shape"].shape.dim)
    if real is None:
        tally["found" if errors else "missed"] += has_sizes
        return []
    faults = [f"false alarm: {it}" for it in errors]
    for value in report["values"]:
        if value["scope"] or value["name"] not in real or errors:
            continue
        shape, guess = real[value["name"]], value["shape"] and [evaluated(it, inputs) for it in value["shape"]]
        if guess is not None and (
            len(guess) != len(shape) or any(g not in (None, s) for g, s in zip(guess, shape, strict=True))
        ):
            faults.append(f"{value['name']} is {shape}, not {value['shape']}")
        tally["exact" if guess == shape else "not exact"] += has_sizes
    return faults


def study(unknot: str, name: str, count: int, seed: str, results: Connection) -> None:
    rng, sound = random.Random(seed + name), built(CASES[name])
    for number in range(count + 1):
        graph, tally = mutated(sound, rng) if number else sound, Counter[str]()
        inputs = {it.name: [dim.size for dim in it.attr["shape"].shape.dim] for it in placeholders(graph)}
        for form, feeds in (graph, False), (opened(graph), False), (opened(graph), True):
            real = real_shapes(form, inputs)
            is_broken_case = real is None and form is sound
            faults = ["it does not run"] if is_broken_case else judge(unknot, form, inputs, feeds, real, tally)
            tally["faults"] += len(faults)
            for fault in faults[:1]:
                print(f"{name}, mutant {number} {list(inputs.values())}: {fault}", flush=True)
        results.send(tally)


def main() -> int:
    """Each case has a process of its own, since some mutants abort TensorFlow."""
    unknot, count, seed, word = [*sys.argv[1:], *["1", ""][len(sys.argv) - 3 :]]
    tally, forking = Counter[str](), multiprocessing.get_context("fork")
    for name in (it for it in CASES if word in it):
        reader, writer = forking.Pipe(duplex=False)
        process = forking.Process(target=study, args=(unknot, name, int(count), seed, writer))
        process.start()
        writer.close()
        with contextlib.suppress(EOFError):
            while True:
                tally += reader.recv()
        process.join()
        tally["faults" if process.exitcode == 1 else "aborted"] += process.exitcode != 0
    print(json.dumps(tally))
    return int(tally["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
