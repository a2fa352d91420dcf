"""A transformer block as PyTorch exports it with a free batch and sequence: its sizes are computed by nodes."""

from collections.abc import Sequence

import wire
from wire import integer, onnx_integer, onnx_integers, text

HIDDEN, HEADS = 64, 4


class Block:
    def __init__(self, nodes: list[bytes], layer: int) -> None:
        self.nodes, self.layer = nodes, layer

    def add(self, op: str, *inputs: str, attributes: bytes = b"") -> str:
        name = f"/model/layers.{self.layer}/self_attn/{op}_{len(self.nodes)}"
        self.nodes.append(wire.onnx_node(name, op, inputs, f"{name}_output_0", attributes))
        return f"{name}_output_0"

    def constant(self, value: int, shape: Sequence[int] = (1,)) -> str:
        tensor = wire.onnx_tensor("", wire.INT64, shape, value.to_bytes(8, "little", signed=True))
        return self.add("Constant", attributes=wire.field(5, text(1, "value"), wire.field(5, tensor), integer(20, 4)))

    def size(self, value: str, axis: int) -> str:
        return self.add("Unsqueeze", self.add("Gather", self.add("Shape", value), self.constant(axis, ())), "first")

    def reshape(self, value: str, *sizes: str) -> str:
        return self.add("Reshape", value, self.add("Concat", *sizes, attributes=onnx_integer("axis", 0)))

    def transpose(self, value: str, *axes: int) -> str:
        return self.add("Transpose", value, attributes=onnx_integers("perm", axes))

    def linear(self, value: str) -> str:
        return self.add("Add", self.add("MatMul", value, "weight"), "bias")

    def build(self, hidden: str) -> str:
        normal = self.add("LayerNormalization", hidden, "bias", "bias")
        batch, sequence = self.size(normal, 0), self.size(normal, 1)

        def heads(*axes: int) -> str:
            sizes = batch, sequence, self.constant(HEADS), self.constant(HIDDEN // HEADS)
            return self.transpose(self.reshape(self.linear(normal), *sizes), *axes)

        scores = self.add("Softmax", self.add("MatMul", heads(0, 2, 1, 3), heads(0, 2, 3, 1)))
        mixed = self.transpose(self.add("MatMul", scores, heads(0, 2, 1, 3)), 0, 2, 1, 3)
        residual = self.add("Add", hidden, self.linear(self.reshape(mixed, batch, sequence, self.constant(HIDDEN))))
        inner = self.linear(self.add("LayerNormalization", residual, "bias", "bias"))
        return self.add("Add", residual, self.linear(self.add("Mul", inner, self.add("Sigmoid", inner))))


def transformer(count: int) -> bytes:
    """Repeats the block until there are `count` nodes."""
    nodes: list[bytes] = []
    hidden, layer = "x", 0
    while len(nodes) < count:
        hidden = Block(nodes, layer).build(hidden)
        layer += 1
    weights = [
        wire.onnx_initializer("weight", wire.FLOAT, (HIDDEN, HIDDEN), bytes(4 * HIDDEN * HIDDEN)),
        wire.onnx_initializer("bias", wire.FLOAT, (HIDDEN,), bytes(4 * HIDDEN)),
        wire.onnx_initializer("first", wire.INT64, (1,), bytes(8)),
    ]
    return wire.onnx_model([*nodes, text(2, "transformer"), *weights], hidden, shape=("batch", "sequence", HIDDEN))
