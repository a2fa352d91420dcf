"""Builds a graph node by node, in the form that an opset asks for."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from random import Random

import numpy as np
from onnx import TensorProto, helper, numpy_helper

FLOAT, HALF, INT64, BOOL = TensorProto.FLOAT, TensorProto.FLOAT16, TensorProto.INT64, TensorProto.BOOL

# For each operator, the opset from which these attributes are inputs.
MOVED = {
    "Squeeze": (13, ["axes"]),
    "Unsqueeze": (13, ["axes"]),
    "ReduceSum": (13, ["axes"]),
    "Split": (13, ["split"]),
    "Slice": (10, ["starts", "ends", "axes"]),
    "Clip": (11, ["min", "max"]),
    "Pad": (11, ["pads", "value"]),
    "TopK": (10, ["k"]),
    "Dropout": (12, ["ratio"]),
    **{f"Reduce{kind}": (18, ["axes"]) for kind in ("Max", "Min", "Mean", "Prod", "L2", "SumSquare")},
}


@dataclass(frozen=True)
class Value:
    """Each of `dims` is a number, or a name that stands for a size. They are None if even the rank may vary."""

    name: str
    element: int
    dims: tuple | None

    @property
    def rank(self):
        return None if self.dims is None else len(self.dims)

    def declared(self, with_names=False):
        dims = self.dims and [size if isinstance(size, int) or with_names else None for size in self.dims]
        return helper.make_tensor_value_info(self.name, self.element, dims)


@dataclass
class Workshop:
    """What all the graphs of one model share."""

    random: Random
    opset: int
    counter: itertools.count = field(default_factory=itertools.count)
    functions: list = field(default_factory=list)
    domains: dict = field(default_factory=dict)
    values: dict = field(default_factory=dict)
    older_forms: dict = field(default_factory=dict)  # by a node's name: its attributes before they became inputs

    def name(self, stem):
        return f"{stem}{next(self.counter)}"


class Graph:
    def __init__(self, shop, visible=(), depth=0, in_function=False):
        self.shop, self.random, self.opset = shop, shop.random, shop.opset
        self.visible, self.depth, self.in_function = list(visible), depth, in_function
        self.nodes, self.initializers = [], []
        self.ends = []  # values that are outputs, and that no step reads

    def inner(self):
        return Graph(self.shop, self.visible, self.depth + 1, self.in_function)

    def open_size(self):
        return self.shop.name("d")

    def value(self, element, dims):
        made = Value(self.shop.name("v"), element, None if dims is None else tuple(dims))
        self.shop.values[made.name] = made
        return made

    def constant(self, numbers, element=INT64):
        array = np.asarray(numbers, helper.tensor_dtype_to_np_dtype(element))
        made = self.value(element, array.shape)
        tensor = numpy_helper.from_array(array, made.name)
        if self.in_function or (self.opset >= 9 and self.random.random() < 0.4):
            self.nodes.append(helper.make_node("Constant", [], [made.name], self.shop.name("n"), value=tensor))
        else:
            self.initializers.append(tensor)
        return made

    def weight(self, dims, element=FLOAT):
        numbers = [self.random.randint(-8, 8) / 4 for _ in range(int(np.prod(dims)))]
        return self.constant(np.reshape(numbers, dims), element)

    def as_inputs(self, op, data, attributes):
        """Takes out the attributes that are inputs at this opset, and gives those inputs."""
        since, names = MOVED.get(op, (None, []))
        if since is None or self.opset < since:
            return []
        inputs = []
        for name in names:
            numbers = attributes.pop(name, None)
            element = FLOAT if name == "ratio" else data.element if isinstance(numbers, float) else INT64
            inputs.append(None if numbers is None else self.constant([numbers] if name == "k" else numbers, element))
        while inputs and inputs[-1] is None:
            inputs.pop()
        return inputs

    def node(self, op, inputs, outputs, domain=None, **given):
        """An attribute that is None is left out."""
        attributes = {name: value for name, value in given.items() if value is not None}
        name, older_form = self.shop.name("n"), dict(attributes)
        moved = self.as_inputs(op, inputs[0], attributes) if inputs else []
        # As attributes, the missing bounds of a Clip would be those of float32.
        if moved and (op != "Clip" or inputs[0].element == FLOAT):
            self.shop.older_forms[name] = older_form
        names = [it.name if it else "" for it in [*inputs, *moved]]
        self.nodes.append(helper.make_node(op, names, [it.name for it in outputs], name, domain=domain, **attributes))
        return outputs

    def op(self, op, inputs, dims=..., element=None, **attributes):
        """A node with one output, which is like its first input unless told otherwise."""
        made = self.value(element or inputs[0].element, inputs[0].dims if dims is ... else dims)
        return self.node(op, inputs, [made], **attributes)[0]

    def pick(self, test=lambda value: True):
        """One of the values that steps have made, most often a recent one; None if none passes."""
        choices = [value for value in self.visible if test(value)]
        return choices[-1 - int(len(choices) * self.random.random() ** 2)] if choices else None

    def finish(self, inputs, outputs):
        return helper.make_graph(self.nodes, self.shop.name("g"), inputs, outputs, self.initializers)
