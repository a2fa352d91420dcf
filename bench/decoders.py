"""Large models shaped like a transformer's decoder: deep and narrow, with the long names that exporters write."""

import functools
from collections.abc import Callable
from random import Random
from typing import Literal, NamedTuple

import wire

Arrangement = Literal["sorted", "shuffled", "cyclic"]
GRAPH_INPUTS = ("x", "w")
WEIGHT_BYTES = 4 << 20


class Node(NamedTuple):
    name: str
    op: str
    inputs: tuple[str, ...]


def add_layer(nodes: list[Node], hidden: str) -> str:
    prefix = f"model/layers.{len(nodes) // 10}/"

    def add(name: str, op: str, *inputs: str) -> str:
        nodes.append(Node(prefix + name, op, inputs))
        return nodes[-1].name

    normal = add("input_layernorm/Mul", "Mul", hidden, "w")
    query, key, value = (add(f"self_attn/{letter}_proj/MatMul", "MatMul", normal, "w") for letter in "qkv")
    attention = add("self_attn/Softmax", "Softmax", add("self_attn/MatMul", "MatMul", query, key))
    residual = add("Add", "Add", hidden, add("self_attn/MatMul_1", "MatMul", attention, value))
    return add("Add_1", "Add", residual, add("mlp/act_fn/Sigmoid", "Sigmoid", residual))


def decoder(count: int, arrangement: Arrangement = "sorted") -> tuple[list[Node], str]:
    """The nodes, and the name of the one that gives the result."""
    nodes: list[Node] = []
    hidden = "x"
    while len(nodes) < count:
        hidden = add_layer(nodes, hidden)
    if arrangement == "shuffled":
        Random(1).shuffle(nodes)
    if arrangement == "cyclic":  # three nodes of the second layer, with all the rest blocked behind them
        nodes[14] = nodes[14]._replace(inputs=(nodes[14].inputs[0], nodes[16].name))
    return nodes, hidden


def onnx(count: int, arrangement: Arrangement = "sorted", weights: int = 0) -> bytes:
    def value(name: str) -> str:
        return name if name in GRAPH_INPUTS else f"/{name}_output_0"

    nodes, result = decoder(count, arrangement)
    graph = [wire.onnx_node(f"/{name}", op, map(value, inputs), value(name)) for name, op, inputs in nodes]
    graph += [wire.text(2, "decoder"), wire.onnx_matrix("w", bytes(64))]
    noise = Random(2).randbytes(WEIGHT_BYTES)
    graph += [wire.onnx_matrix(f"weight.{index}", noise) for index in range(weights)]
    return wire.onnx_model(graph, value(result))


def onnx_with_side_file(location: str, weights: int) -> bytes:
    nodes, result = decoder(5_000, "sorted")
    graph = [wire.onnx_node(name, op, inputs, name) for name, op, inputs in nodes]
    graph += [wire.text(2, "decoder"), wire.onnx_matrix("w", bytes(64))]
    graph += [
        wire.onnx_external_matrix(f"weight.{index}", location, index * WEIGHT_BYTES, WEIGHT_BYTES)
        for index in range(weights)
    ]
    return wire.onnx_model(graph, result)


def tensorflow_nodes(count: int, arrangement: Arrangement = "sorted") -> list[Node]:
    return [Node(name, "Placeholder", ()) for name in GRAPH_INPUTS] + decoder(count, arrangement)[0]


def tensorflow(count: int, arrangement: Arrangement = "sorted") -> bytes:
    return wire.tensorflow_graph(wire.tensorflow_node(*node) for node in tensorflow_nodes(count, arrangement))


MODELS: dict[str, Callable[[], bytes]] = {
    "100.onnx": functools.partial(onnx, 100),
    "100k.onnx": functools.partial(onnx, 100_000),
    "100k-shuffled.onnx": functools.partial(onnx, 100_000, "shuffled"),
    "1m.onnx": functools.partial(onnx, 1_000_000),
    "1m-shuffled.onnx": functools.partial(onnx, 1_000_000, "shuffled"),
    "1m-cyclic.onnx": functools.partial(onnx, 1_000_000, "cyclic"),
    "weights-1.5g.onnx": functools.partial(onnx, 5_000, "shuffled", weights=384),
    "weights-1g.onnx": functools.partial(onnx, 5_000, weights=256),
    "100k.pb": functools.partial(tensorflow, 100_000),
    "1m.pb": functools.partial(tensorflow, 1_000_000),
}
