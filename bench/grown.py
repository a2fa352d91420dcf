"""A real export, BERT from PyTorch, grown by copies of its last layer.

As in deep prompt tuning, each copy gets one more token than the layer before. So no two layers have the same shapes,
and unknot's cache of repeated nodes is of little use.
"""

import lzma
from typing import Any

import numpy
import onnx
from models import ROOT

EXPORT = ROOT / "tests/fixtures/exports/bert_script.onnx.xz"
LAYER_INPUT = "/inner/encoder/layer.0/output/LayerNorm/LayerNormalization_output_0"
MASK = "/inner/Expand_output_0"
PADS = {LAYER_INPUT: ("one_more_token", [0, 0, 0, 0, 1, 0]), MASK: ("one_more_row", [0, 0, 0, 0, 0, 0, 1, 1])}


def last_layer(graph: Any) -> list[Any]:
    """The nodes that lead from the layer's two inputs to the model's output, with the constants that they read."""
    needed, nodes = {graph.output[0].name}, []
    for node in reversed(graph.node):
        if node.output[0] in needed and node.output[0] not in PADS:
            needed.update(node.input)
            nodes.append(node)
    return nodes[::-1]


def renamed(name: str, layer: int) -> str:
    return name.replace("layer.1", f"layer.{layer}") if "layer.1" in name else f"{name}.{layer}"


def bert(count: int) -> bytes:
    model = onnx.load_from_string(lzma.decompress(EXPORT.read_bytes()))
    graph = model.graph
    nodes = last_layer(graph)
    weights = [weight for weight in graph.initializer if any(weight.name in node.input for node in nodes)]
    graph.initializer.extend(onnx.numpy_helper.from_array(numpy.int64(pads), name) for name, pads in PADS.values())
    result, latest, layer = graph.output[0].name, {LAYER_INPUT: graph.output[0].name, MASK: MASK}, 2
    while len(graph.node) < count:
        for name, (pads, _) in PADS.items():
            padded = renamed(name, layer)
            graph.node.append(onnx.helper.make_node("Pad", [latest[name], pads], [padded], renamed(pads, layer)))
        for weight in weights:
            graph.initializer.append(weight)
            graph.initializer[-1].name = renamed(weight.name, layer)
        for node in nodes:
            graph.node.append(node)
            copy = graph.node[-1]
            copy.name = renamed(node.name, layer)
            copy.input[:] = [renamed(name, layer) for name in node.input]
            copy.output[:] = [renamed(name, layer) for name in node.output]
        latest = {LAYER_INPUT: renamed(result, layer), MASK: renamed(MASK, layer)}
        layer += 1
    graph.output[0].name = latest[LAYER_INPUT]
    return bytes(model.SerializeToString())
