"""Faults that fix can repair. Each takes a Patient, and gives False if that model has no place for it."""

from dataclasses import dataclass, field
from random import Random

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .graphs import HALF, INT64
from .models import OPSETS, Sample

NEWER = {"Sign": 9, "Round": 11, "Celu": 12, "HardSwish": 14, "Mish": 18, "Gelu": 20, "Swish": 24}
LATER_DEFAULTS = {"Reshape": (14, "allowzero", 0), "Cast": (19, "saturate", 1), "MaxPool": (10, "ceil_mode", 0)}


@dataclass
class Patient:
    sample: Sample
    model: onnx.ModelProto
    random: Random
    shapes: dict  # that the sound model's outputs have for some feed
    faults: list = field(default_factory=list)
    lies: dict = field(default_factory=dict)  # by name: a false declaration's shape
    is_relabelled: bool = False

    def choose(self, choices):
        return self.random.choice(choices) if choices else None

    def graphs(self):
        """Functions too."""
        found = [self.model.graph, *self.model.functions]
        for graph in found:
            found += [it.g for node in graph.node for it in node.attribute if it.type == it.GRAPH]
        return found

    def subgraphs(self):
        return self.graphs()[1 + len(self.model.functions) :]

    def nodes(self, test):
        return [node for graph in self.graphs() for node in graph.node if test(node)]

    def constants(self, places):
        """The int64 tensors that are read as these inputs of these operators."""
        names = {
            name for node in self.nodes(lambda it: it.op_type in places) for name in node.input[places[node.op_type]]
        }
        stored = [tensor for graph in self.graphs() for tensor in getattr(graph, "initializer", [])]
        stored += [node.attribute[0].t for node in self.nodes(lambda node: node.op_type == "Constant")]
        return [tensor for tensor in stored if tensor.name in names and tensor.data_type == INT64]


def appended(items, item):
    items.append(item)
    return True


def unsorted(p):
    graph = p.choose(p.graphs())
    nodes = [onnx.NodeProto.FromString(node.SerializeToString()) for node in graph.node]
    p.random.shuffle(nodes)
    del graph.node[:]
    graph.node.extend(nodes)
    return len(nodes) > 1


def copied_node(p):
    graph = p.choose(p.graphs())
    node = p.choose([it for it in graph.node if it.op_type not in ("If", "Loop", "Scan", "Dropout") and not it.domain])
    return node is not None and appended(graph.node, node)


def copied_function(p):
    return bool(p.model.functions) and appended(p.model.functions, p.choose(p.model.functions))


def repeated_node_name(p):
    graph = p.choose(p.graphs())
    for node in graph.node:
        node.name = "same"
    return len(graph.node) > 1


def rename(graph, old, new):
    for node in graph.node:
        for names in (node.input, node.output):
            names[:] = [new if name == old else name for name in names]
        for attribute in node.attribute:
            if attribute.type == attribute.GRAPH:
                rename(attribute.g, old, new)
    for value in [*graph.output, *graph.value_info]:
        value.name = new if value.name == old else value.name


def shadowed_name(p):
    """An inner value takes the name of an input that its graph does not read."""
    graph, name = p.choose(p.subgraphs()), p.choose(p.sample.inputs).name
    node = graph and p.choose([it for it in graph.node if it.op_type != "Constant"])
    if not node or f'"{name}"' in str(graph) or node.output[0] in p.lies:
        return False
    rename(graph, node.output[0], name)
    return True


def returned_outer_value(p):
    for graph in p.subgraphs():
        if len(graph.node) == 1 and graph.node[0].op_type == "Identity" and not graph.input:
            graph.output[0].name = graph.node.pop().input[0]
            return True
    return False


def nameless_graph(p):
    p.choose([p.model.graph, *p.subgraphs()]).name = ""
    return True


def spelled_domain(p):
    p.model.opset_import[0].domain = "ai.onnx"
    return True


def stale_shape(p):
    """The shape of one run, a scalar, or another rank."""
    for output in p.model.graph.output if p.random.random() < 0.4 else [p.choose(p.model.graph.output)]:
        traced = p.shapes.get(output.name, [1])
        p.lies[output.name] = p.random.choice([traced, traced, [], [], [None] * (len(traced) + 1), [7] * len(traced)])
        output.type.CopyFrom(helper.make_tensor_type_proto(output.type.tensor_type.elem_type, p.lies[output.name]))
    return True


def stale_type(p):
    declared = p.choose(p.model.graph.output).type.tensor_type
    declared.elem_type = onnx.TensorProto.DOUBLE
    return True


def untyped_output(p):
    output = p.choose(p.model.graph.output)
    output.ClearField("type") if p.random.random() < 0.5 else output.type.tensor_type.ClearField("shape")
    return True


def stale_value_info(p):
    graph = p.choose([p.model.graph, *p.subgraphs()])
    outputs = {output.name for output in graph.output}
    value = p.sample.shop.values.get(p.choose([it.output[0] for it in graph.node if it.output[0] not in outputs]))
    if value is None or value.dims is None:
        return False
    p.lies[value.name] = p.random.choice([[None] * (value.rank + 1), [1] * value.rank, [7] * value.rank])
    graph.value_info.append(helper.make_tensor_value_info(value.name, value.element, p.lies[value.name]))
    return True


def narrow_constant(p):
    rest = slice(1, None)
    places = dict.fromkeys(["Reshape", "Squeeze", "Unsqueeze", "ReduceSum", "Split", "Pad", "TopK", "Slice"], rest)
    tensors = [it for it in p.constants({**places, "Concat": slice(None)}) if abs(numpy_helper.to_array(it)).max() < 99]
    for tensor in tensors if p.random.random() < 0.3 else tensors[:1]:
        tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.int32), tensor.name))
    return bool(tensors)


def row_of_sizes(p):
    tensor = p.choose(p.constants({"Reshape": slice(1, 2)}))
    if tensor is not None:
        tensor.dims.insert(0, 1)
    return tensor is not None


def older_form(p):
    node = p.choose(p.nodes(lambda it: it.name in p.sample.shop.older_forms))
    if node is not None:
        attributes = p.sample.shop.older_forms[node.name]
        node.CopyFrom(helper.make_node(node.op_type, node.input[:1], node.output, node.name, **attributes))
    return node is not None


def later_default(p):
    node = p.choose(p.nodes(lambda it: LATER_DEFAULTS.get(it.op_type, [0])[0] > p.sample.shop.opset))
    return node is not None and appended(node.attribute, helper.make_attribute(*LATER_DEFAULTS[node.op_type][1:]))


def untyped_attribute(p):
    node = p.choose(p.nodes(lambda it: it.attribute and it.attribute[0].type == onnx.AttributeProto.INT))
    if node is not None:
        node.attribute[0].ClearField("type")
    return node is not None


def newer_operator(p):
    """It stands apart, so that the other outputs mean what they did."""
    op, x = p.choose([op for op, since in NEWER.items() if since > p.sample.shop.opset]), p.sample.inputs[0]
    if op is None or (op == "Celu" and x.element == HALF):
        return False
    p.model.graph.node.append(helper.make_node(op, [x.name], ["newer"]))
    p.model.graph.output.append(helper.make_tensor_value_info("newer", x.element, x.dims))
    return True


def relabelled(p):
    opset = p.choose([it for it in OPSETS if it > p.sample.shop.opset])
    for holder in [p.model, *p.model.functions] if opset else []:
        holder.opset_import[0].version = opset
    p.model.ir_version = max(p.model.ir_version, helper.find_min_ir_version_for(p.model.opset_import[:1]))
    p.is_relabelled = opset is not None
    return p.is_relabelled


def missing_import(p):
    """A runtime reads a domain that has no import at its newest version, so no older one is left out."""
    last = p.model.opset_import[-1]
    return (last.domain, last.version) in [("local", 1), ("ai.onnx.ml", 4)] and p.model.opset_import.pop() is not None


def unused_import(p):
    is_free = all(it.domain != "ai.onnx.training" for it in p.model.opset_import)
    return is_free and appended(p.model.opset_import, helper.make_opsetid("ai.onnx.training", 9))


def newest_ir_version(p):
    p.model.ir_version = 13
    return True


# Two of these together leave it open what a model was meant to compute.
OF_VERSIONS = [newer_operator, newer_operator, newer_operator, relabelled, relabelled, older_form, later_default]
OTHERS = [unsorted, copied_node, copied_function, repeated_node_name, shadowed_name, returned_outer_value]
OTHERS += [nameless_graph, spelled_domain, stale_shape, stale_shape, stale_shape, stale_type, untyped_output]
OTHERS += [stale_value_info, narrow_constant, narrow_constant, row_of_sizes, missing_import, missing_import]
OTHERS += [unused_import, newest_ir_version]
LAST = [untyped_attribute]  # others look at the types of attributes


def inflict(p, choices, count):
    for fault in p.random.sample(choices, len(choices)):
        if count > 0 and fault.__name__ not in p.faults and fault(p):
            p.faults.append(fault.__name__)
            count -= 1


def damage_versions(p):
    inflict(p, OF_VERSIONS, p.random.random() < 0.55)


def damage_rest(p):
    inflict(p, OTHERS, p.random.choice([0, 0, 1, 2] if p.faults else [1, 1, 2, 3]))
    inflict(p, LAST, p.random.random() < 0.05)
