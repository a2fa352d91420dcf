"""Models on which a careless algorithm would take quadratic time. Each can be made at any size."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import decoders
import wire
from wire import field, integer, onnx_node, text


def model(nodes: Iterable[bytes], output: str, rest: bytes = b"") -> bytes:
    return wire.onnx_model([*nodes, text(2, "corner")], output, rest)


def chain(names: list[str], first_input: str = "x") -> list[bytes]:
    return [onnx_node(name, "Relu", [before], name) for before, name in zip([first_input, *names], names)]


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
        body = field(6, onnx_node("", "Relu", [outer], inner_name), text(2, side), wire.onnx_value(12, inner_name))
        return field(5, text(1, side), body, integer(20, 5))

    names = numbered(count // 2)
    owners = (
        onnx_node(name, "If", ["flag"], name, branch("then_branch", before) + branch("else_branch", before))
        for before, name in zip(["flag", *names], names)
    )
    return model([onnx_node("flag", "IsNaN", ["x"], "flag"), *owners], names[-1])


def functions(count: int) -> bytes:
    """Each calls the next."""
    local = text(7, "local")
    imports = field(9, wire.ONNX_OPSET) + field(9, text(1, "local"), integer(2, 1))

    def function(index: int) -> bytes:
        op, domain = (f"F{index + 1}", local) if index + 1 < count else ("Relu", b"")
        body = onnx_node("", op, ["a"], "b", domain, number=7)
        return field(25, text(1, f"F{index}"), text(4, "a"), text(5, "b"), body, imports, text(10, "local"))

    library = field(8, text(1, "local"), integer(2, 1)) + b"".join(map(function, range(count)))
    return model([onnx_node("call", "F0", ["x"], "y", local)], "y", library)


def similar_names(count: int) -> bytes:
    names = [f"{'/encoder' * 12}/{index:07}/{'block/' * 16}" for index in range(count)]
    return model(chain(names), names[-1])


def one_node_name(count: int) -> bytes:
    names = numbered(count)
    return model((onnx_node("same", "Relu", [before], name) for before, name in zip(["x", *names], names)), names[-1])


def one_value(count: int) -> bytes:
    """Nodes that all differ define one name."""
    names = numbered(count)
    return model([*chain(names), *(onnx_node("", "Neg", [name], "y") for name in names)], "y")


def text_graph(megabytes: int) -> bytes:
    def spell(node: decoders.Node) -> str:
        inputs = "".join(f'  input: "{name}"\n' for name in node.inputs)
        attribute = '  attr {\n    key: "T"\n    value {\n      type: DT_FLOAT\n    }\n  }\n'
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
    "text": Corner("A `.pbtxt` of {} MB", 100, text_graph, None),
}
