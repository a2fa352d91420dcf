"""Models on which a careless algorithm would take quadratic time. Each can be made at any size."""

import itertools
from collections.abc import Callable, Iterable
from typing import NamedTuple

import decoders

import wire
from wire import BOOL, INT64, field, integer, onnx_node, onnx_value, text

FLAG = wire.onnx_initializer("flag", BOOL, (), b"\1")
ONE = wire.onnx_initializer("one", INT64, (), (1).to_bytes(8, "little"))


def model(nodes: Iterable[bytes], output: str, rest: bytes = b"", shape: wire.Shape = (4, 4)) -> bytes:
    return wire.onnx_model([*nodes, text(2, "corner")], output, rest, shape)


def chain(names: list[str], first_input: str = "x") -> list[bytes]:
    return [onnx_node(name, "Relu", [before], name) for before, name in zip([first_input, *names], names, strict=False)]


def numbered(count: int) -> list[str]:
    return [f"/model/layers.{index}/Relu_output_0" for index in range(count)]


def undefined_names(count: int) -> bytes:
    names = numbered(count)
    return model((onnx_node(name, "Relu", [name.replace("Relu", "relu")], name) for name in names), names[-1])


def separate_cycles(count: int) -> bytes:
    names = numbered(2 * count)
    return model((onnx_node(name, "Add", ["x", names[index ^ 1]], name) for index, name in enumerate(names)), names[0])


def one_cycle(count: int) -> bytes:
    names = numbered(count)
    return model(chain(names, names[-1]), names[-1])


def wide_node(count: int) -> bytes:
    """The reader comes before all its producers."""
    names = numbered(count)
    return model([onnx_node("sum", "Sum", names, "y"), *(onnx_node("", "Relu", ["x"], name) for name in names)], "y")


def branches(count: int, inner_name: str) -> bytes:
    def branch(side: str, outer: str) -> bytes:
        return wire.onnx_subgraph(side, onnx_node("", "Relu", [outer], inner_name), onnx_value(12, inner_name))

    names = numbered(count // 2)
    owners = (
        onnx_node(name, "If", ["flag"], name, branch("then_branch", before) + branch("else_branch", before))
        for before, name in zip(["start", *names], names, strict=False)
    )
    return model([onnx_node("", "Relu", ["x"], "start"), *owners, FLAG], names[-1])


def functions(count: int, calls: int = 1) -> bytes:
    """Each calls the next, so many times."""
    local = text(7, "local")
    imports = field(9, wire.ONNX_OPSET) + field(9, text(1, "local"), integer(2, 1))

    def function(index: int) -> bytes:
        op, domain = (f"F{index + 1}", local) if index + 1 < count else ("Relu", b"")
        values = ["a", *(f"t{call}" for call in range(1, calls)), "b"]
        body = b"".join(onnx_node("", op, [a], b, domain, number=7) for a, b in itertools.pairwise(values))
        return field(25, text(1, f"F{index}"), text(4, "a"), text(5, "b"), body, imports, text(10, "local"))

    library = field(8, text(1, "local"), integer(2, 1)) + b"".join(map(function, range(count)))
    return model([onnx_node("call", "F0", ["x"], "y", local)], "y", library)


def similar_names(count: int) -> bytes:
    names = [f"{'/encoder' * 12}/{index:07}/{'block/' * 16}" for index in range(count)]
    return model(chain(names), names[-1])


def one_node_name(count: int) -> bytes:
    names = numbered(count)
    return model(
        (onnx_node("same", "Relu", [before], name) for before, name in zip(["x", *names], names, strict=False)),
        names[-1],
    )


def one_value(count: int) -> bytes:
    """Nodes that all differ define one name."""
    names = numbered(count)
    return model([*chain(names), *(onnx_node("", "Neg", [name], "y") for name in names)], "y")


def shape_arithmetic(count: int) -> bytes:
    """A free size goes through additions and subtractions that cancel out, and back into a Reshape."""
    names = numbered(count)
    pairs = itertools.pairwise(["shape", *names])
    steps = (onnx_node("", "Sub" if index % 2 else "Add", [a, "one"], b) for index, (a, b) in enumerate(pairs))
    nodes = [onnx_node("", "Shape", ["x"], "shape"), *steps, onnx_node("", "Reshape", ["x", names[-1]], "y"), ONE]
    return model(nodes, "y", shape=("batch", 4))


def type_errors(count: int) -> bytes:
    """Each node adds an integer to a float, and none is the cause of another's fault."""
    names = numbered(count)
    return model(
        [*(onnx_node(name, "Add", ["x", "one"], name) for name in names), onnx_node("", "Sum", names, "y"), ONE], "y"
    )


def high_rank(rank: int) -> bytes:
    names = numbered(1000)
    nodes = (onnx_node(b, "Add", [a, "x"], b) for a, b in itertools.pairwise(["x", *names]))
    return model(nodes, names[-1], shape=[1] * rank)


def nested_loops(depth: int) -> bytes:
    """Each body carries a value through the next Loop."""
    node = onnx_node("", "Relu", [f"in{depth}"], f"out{depth}")
    for level in range(depth, 0, -1):
        body = wire.onnx_subgraph(
            "body",
            node,
            onnx_node("", "Identity", [f"go{level}"], f"again{level}"),
            onnx_value(11, f"turn{level}", (), INT64),
            onnx_value(11, f"go{level}", (), BOOL),
            onnx_value(11, f"in{level}"),
            onnx_value(12, f"again{level}", (), BOOL),
            onnx_value(12, f"out{level}"),
        )
        node = onnx_node("", "Loop", ["one", "flag", f"in{level - 1}" if level > 1 else "x"], f"out{level - 1}", body)
    return model([node, ONE, FLAG], "out0")


def copies(count: int) -> bytes:
    return model([onnx_node("same", "Relu", ["x"], "y")] * count, "y")


def text_graph(megabytes: int) -> bytes:
    def spell(node: decoders.Node) -> str:
        inputs = "".join(f'  input: "{name}"\n' for name in node.inputs)
        key = "dtype" if node.op == "Placeholder" else "T"
        attribute = f'  attr {{\n    key: "{key}"\n    value {{\n      type: DT_FLOAT\n    }}\n  }}\n'
        return f'node {{\n  name: "{node.name}"\n  op: "{node.op}"\n{inputs}{attribute}}}\n'

    return "".join(map(spell, decoders.tensorflow_nodes(megabytes * 4910))).encode()


class Corner(NamedTuple):
    title: str  # with a place for the size
    size: int
    make: Callable[[int], bytes]
    finding: str | None  # the code of the error that it has


CORNERS = {
    "undefined": Corner("{:,} undefined names, each with a near miss", 100_000, undefined_names, "undefined-input"),
    "cycles": Corner("{:,} separate cycles", 100_000, separate_cycles, "cycle"),
    "ring": Corner("One cycle of {:,} nodes", 1_000_000, one_cycle, "cycle"),
    "wide": Corner("A node with {:,} inputs, listed first", 1_000_000, wide_node, "out-of-order"),
    "siblings": Corner("{:,} sibling subgraphs", 50_000, lambda count: branches(count, "inner"), None),
    "shadows": Corner("{:,} subgraphs that shadow one name", 50_000, lambda n: branches(n, "x"), "shadowed-name"),
    "functions": Corner("{:,} functions in one chain of calls", 10_000, functions, None),
    "similar": Corner("{:,} long names that differ only in the middle", 100_000, similar_names, None),
    "same-name": Corner("{:,} nodes with one name", 100_000, one_node_name, "duplicate-node-name"),
    "same-value": Corner("{:,} different definitions of one value", 100_000, one_value, "duplicate-definition"),
    "copies": Corner("{:,} copies of one node", 100_000, copies, "duplicate-definition"),
    "arithmetic": Corner("A chain of {:,} steps of shape arithmetic", 100_000, shape_arithmetic, None),
    "doubling": Corner("Functions that call the next twice, {} deep", 30, lambda depth: functions(depth, 2), None),
    "type-errors": Corner("{:,} type errors", 100_000, type_errors, "type-mismatch"),
    "rank": Corner("1,000 values of rank {:,}", 1000, high_rank, None),
    "loops": Corner("{} nested Loops", 30, nested_loops, None),
    "deep-loops": Corner("{} nested Loops, more than protobuf parses", 256, nested_loops, "malformed"),
    "text": Corner("A `.pbtxt` of {} MB", 100, text_graph, None),
}
