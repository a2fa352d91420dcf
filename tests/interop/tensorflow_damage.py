"""Damages sound graphs at random, asks this Python's TensorFlow, and scores unknot against its answers.

usage: tensorflow_damage.py UNKNOT FIRST-END [FOLDER]

It runs on TensorFlow 1.10, 1.14 and 2.19. FIRST-END is a range of seeds, and FOLDER keeps the graphs.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import tensorflow_programs as programs
from tensorflow.core.framework import graph_pb2, types_pb2
from tensorflow_programs import IS_V1, tf, v1

TARGET = "tensorflow@" + ".".join(tf.__version__.split(".")[:2])
OTHER_OPS = ["Relu", "Identity", "AddV2", "Add", "MatMul", "Cast", "Merge", "Assign", "TopK", "Einsum", "Rlu", "NoOp"]
# What a shape function says, which names the shapes that it was given; and what a _output_shapes attribute draws.
ABOUT_SHAPES = re.compile(r"with input shapes|_output_shapes|[Ss]hape.* (rank|compatible|equal)|Dimension|crashes")


def any_type(random):
    return random.choice([*programs.PLAIN_TYPES * 2, *range(21), types_pb2.DT_FLOAT_REF])


def any_attribute(node, random):
    return random.choice(sorted(name for name in node.attr if not name.startswith("_")) or ["T"])


def drop_attribute(node, _, random):
    node.attr.pop(any_attribute(node, random), None)


def add_attribute(node, _, random):
    node.attr[random.choice(["extra", "_hint", "T", "explicit_paddings"])].i = 1


def change_kind(node, _, random):
    value = node.attr[any_attribute(node, random)]
    value.Clear()
    random.choice([lambda: setattr(value, "s", b"x"), lambda: value.list.i.append(1), value.list.SetInParent, list])()


def change_value(node, _, random):
    value = node.attr[any_attribute(node, random)]
    field = value.WhichOneof("value")
    if field == "list":
        value.list.Clear() if random.random() < 0.5 else value.list.type.append(any_type(random))
    elif field in ("i", "s", "type"):
        setattr(value, field, {"i": random.randint(-1, 3), "s": b"OTHER", "type": any_type(random)}[field])


def retype(node, _, random):
    for name in sorted(node.attr):
        if node.attr[name].WhichOneof("value") == "type":
            node.attr[name].type = any_type(random)
            return


def change_op(node, _, random):
    node.op = random.choice(OTHER_OPS)


def drop_input(node, _, random):
    if node.input:
        del node.input[random.randrange(len(node.input))]


def repeat_input(node, *_):
    if node.input:
        node.input.insert(0, node.input[0])


def change_port(node, _, random):
    if node.input and not node.input[0].startswith("^"):
        parts = node.input[0].split(":")
        outputs = [random.choice([parts[1], "output", "y"])] if len(parts) == 3 else []
        node.input[0] = ":".join([parts[0], *outputs, str(random.randrange(3))])


def rewire(node, body, random):
    """To what an earlier node reads, which makes no cycle."""
    earlier = [it for it in body[: list(body).index(node)] if it.input and not it.input[0].startswith("^")]
    if earlier and node.input:
        node.input[0] = random.choice(earlier).input[0]


def freeze(_, body, random):
    variables = [it for it in body if it.op in ("VariableV2", "VarHandleOp")]
    for node in random.sample(variables, min(len(variables), 1)):
        data_type, node.op = node.attr["dtype"].type, "Const"
        shape = node.attr["shape"].shape.SerializeToString()
        node.ClearField("attr")
        node.attr["dtype"].type = node.attr["value"].tensor.dtype = data_type
        node.attr["value"].tensor.tensor_shape.ParseFromString(shape)


DAMAGES = [drop_attribute, add_attribute, change_kind, change_value, retype, change_op, drop_input, repeat_input]
DAMAGES += [change_port, rewire, freeze]


def graphs(seeds):
    """Names and bytes. One seed in four is left sound."""
    ops = programs.registry()
    styles = [True] if IS_V1 else [True, False]
    built = [programs.build(it, style)[0].as_graph_def() for it in programs.PROGRAMS for style in styles]
    for seed in seeds:
        random = Random(seed)
        if seed % 3 == 0:
            graph = graph_pb2.GraphDef.FromString(random.choice(built).SerializeToString())
            functions = [it.node_def for it in graph.library.function if it.node_def and not IS_V1]
            body = random.choice([graph.node, random.choice(functions or [graph.node])])
            node = random.choice(body)
        else:
            graph = programs.around(random.choice(ops), random)
            body, node = graph.node, random.choice([graph.node[0], random.choice(graph.node)])
        damage = random.choice(DAMAGES) if seed % 4 else None
        if damage:
            damage(node, body, random)
        yield "{}-{}.pb".format(seed, damage.__name__ if damage else "sound"), graph.SerializeToString()


def refusal_of(data):
    """The importer looks into no function, so each is imported too, as tf.saved_model.load does."""
    graph = graph_pb2.GraphDef.FromString(data)
    try:
        with tf.Graph().as_default():
            v1.import_graph_def(graph, name="")
            for function in [] if IS_V1 else graph.library.function:
                from tensorflow.python.framework.function_def_to_graph import function_def_to_graph

                function_def_to_graph(function, include_library_functions=True)
    except Exception as error:
        return str(error) or type(error).__name__
    return None


def refusals(models):
    """Asks in a child process, and in a new one after each graph that crashes TensorFlow."""
    answers = []
    while len(answers) < len(models):
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            for data in models[len(answers) :]:
                signal.alarm(120)
                os.write(writing, json.dumps(refusal_of(data)).encode() + b"\n")
            os._exit(0)
        os.close(writing)
        with os.fdopen(reading) as lines:
            answers += map(json.loads, lines)
        if os.waitpid(child, 0)[1] != 0:
            answers.append("it crashes")
    return answers


def reports(unknot, *arguments):
    done = subprocess.run(
        [unknot, *arguments, "--target", TARGET, "--format", "json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    return {Path(it["file"]).name: it for it in map(json.loads, done.stdout.decode().splitlines())}


def score(unknot, seeds, folder):
    """The count of each outcome, and a line on each false alarm, miss and repair that did not work."""
    models = dict(graphs(seeds))
    for name, data in models.items():
        (folder / name).write_bytes(data)
    checked, counts, lines, repaired = reports(unknot, "check", str(folder)), Counter(), [], {}
    for name, refusal in zip(models, refusals(list(models.values()))):
        errors = [it for it in checked[name]["findings"] if it["severity"] == "error"]
        if refusal is None:
            # These fail when they are run, which the importer does not do.
            errors = [it for it in errors if it["code"] not in ("frame-mismatch", "tensor-size", "stale-type")]
            outcome = "false alarm" if errors else "accepted"
        elif not errors and "Nothing calls this function" in json.dumps(checked[name]):
            outcome = "warned, in a function that nothing calls"
        else:
            outcome = "found" if errors else "about shapes" if ABOUT_SHAPES.search(refusal) else "missed"
        counts[outcome] += 1
        if outcome in ("false alarm", "missed"):
            lines.append(f"{outcome}: {name}: {(refusal or errors[0]['message'])[:300]}")
        if outcome == "found" and all(it["fixable"] for it in errors):
            output = folder / "repaired"
            if all(
                it["verdict"] == "ok" for it in reports(unknot, "fix", str(folder / name), "-o", str(output)).values()
            ):
                repaired[name] = output.read_bytes()
    for name, refusal in zip(repaired, refusals(list(repaired.values()))):
        outcome = "repaired" if refusal is None or ABOUT_SHAPES.search(refusal) else "badly repaired"
        counts[outcome] += 1
        lines += [f"{outcome}: {name}: {refusal[:300]}"] if outcome != "repaired" else []
    return counts, lines


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        counts, lines = score(sys.argv[1], range(*map(int, sys.argv[2].split("-"))), Path(*sys.argv[3:] or [scratch]))
    print(*lines, json.dumps(counts, sort_keys=True), sep="\n")


if __name__ == "__main__":
    main()
