"""Random models of nested If, Loop, Scan and calls, over matrices whose sizes are symbolic and may grow."""

import onnx
from onnx import TensorProto, helper

OPSETS = [helper.make_opsetid("", 17), helper.make_opsetid("local", 1)]
INPUTS = {"x": ["batch", "seq"], "past": ["batch", "kept"]}


def declared(name, element=TensorProto.FLOAT, shape=None):
    return helper.make_tensor_value_info(name, element, shape)


class Builder:
    def __init__(self, random):
        self.random, self.count, self.functions = random, 0, []

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def add(self, nodes, op, *inputs, outputs=1, **attributes):
        names = [self.name() for _ in range(outputs)]
        nodes.append(helper.make_node(op, inputs, names, **attributes))
        return names[0] if outputs == 1 else names

    def constant(self, nodes, value):
        return self.add(nodes, "Constant", **{"value_ints" if isinstance(value, list) else "value_int": value})

    def size(self, nodes, value):
        return self.add(
            nodes, "Gather", self.add(nodes, "Shape", value), self.constant(nodes, self.random.randrange(2))
        )

    def condition(self, nodes, value):
        if self.random.random() < 0.3:
            total = self.add(nodes, "Cast", self.add(nodes, "ReduceSum", value, keepdims=0), to=TensorProto.INT64)
            return self.add(nodes, "Less", total, self.constant(nodes, 8))
        comparison = self.random.choice(["Less", "Equal", "Greater"])
        return self.add(nodes, comparison, self.size(nodes, value), self.constant(nodes, self.random.randrange(4)))

    def plain(self, nodes, value):
        axis, kind = self.random.randrange(2), self.random.randrange(6)
        if kind == 0:
            return self.add(nodes, "Concat", value, value, axis=axis)
        if kind == 1:
            return self.add(nodes, "Transpose", value)
        if kind == 2:
            start, end, step = self.random.choice(
                [(0, 3, 1), (-1, 2**63 - 1, 1), (0, 2**31 - 1, 2), (-1, -(2**63), -2)]
            )
            return self.add(nodes, "Slice", value, *(self.constant(nodes, [n]) for n in (start, end, axis, step)))
        if kind == 3:
            return self.add(nodes, "Pad", value, self.constant(nodes, [axis, 1 - axis, 0, 1]))
        if kind == 4:
            return self.add(nodes, "Reshape", value, self.constant(nodes, [1, -1]))
        return self.add(nodes, "Relu", value)

    def graph(self, value, depth):
        nodes = []
        for _ in range(self.random.randint(1, 3 if depth == 0 else 2)):
            steps = [self.plain] if depth == 2 else [self.plain, self.branch, self.loop, self.scan, self.call]
            step = self.random.choice(steps)
            value = step(nodes, value) if step == self.plain else step(nodes, value, depth + 1)
        return nodes, value

    def branch(self, nodes, value, depth):
        bodies = [self.graph(value, depth) for _ in range(2)]
        then, other = (helper.make_graph(body, "branch", [], [declared(result)]) for body, result in bodies)
        return self.add(nodes, "If", self.condition(nodes, value), then_branch=then, else_branch=other)

    def loop(self, nodes, value, depth):
        count, go, carried = self.name(), self.name(), self.name()
        body, result = self.graph(carried, depth)
        again = self.add(body, "Identity", go) if self.random.random() < 0.7 else self.condition(body, result)
        inputs = [declared(count, TensorProto.INT64, []), declared(go, TensorProto.BOOL, []), declared(carried)]
        outputs = [declared(again, TensorProto.BOOL, []), declared(result), declared(self.add(body, "Neg", value))]
        trips = self.constant(nodes, self.random.randint(1, 2))
        if self.random.random() < 0.4:
            trips = self.add(nodes, "Min", self.size(nodes, value), trips)
        start = self.add(nodes, "Cast", self.constant(nodes, 1), to=TensorProto.BOOL)
        graph = helper.make_graph(body, "body", inputs, outputs)
        last, stacked = self.add(nodes, "Loop", trips, start, value, outputs=2, body=graph)
        return self.random.choice([last, self.add(nodes, "Flatten", stacked, axis=2)])

    def scan(self, nodes, value, _depth):
        row, body = self.name(), []
        result = self.add(body, "Concat", row, row, axis=0)
        graph = helper.make_graph(body, "body", [declared(row)], [declared(result)])
        axes = {"scan_input_axes": [self.random.randint(-2, 1)], "scan_output_axes": [self.random.randint(0, 1)]}
        return self.add(nodes, "Scan", value, body=graph, num_scan_inputs=1, **axes)

    def call(self, nodes, value, depth):
        if not self.functions or self.random.random() < 0.6:
            argument = self.name()
            body, result = self.graph(argument, depth)
            self.functions.append(helper.make_function("local", self.name(), [argument], [result], body, OPSETS))
        return self.add(nodes, self.random.choice(self.functions).name, value, domain="local")


def flow_model(random):
    """Every float value of its main graph is an output, with no shape."""
    builder, nodes = Builder(random), []
    joined = builder.add(nodes, "Concat", "past", "x", axis=1)
    more, _ = builder.graph(random.choice(["x", joined]), 0)
    floats = [node for node in more if node.op_type in ("If", "Loop", "Scan", "Flatten", "Slice") or node.domain]
    outputs = [declared(name) for node in nodes + floats for name in node.output]
    graph = helper.make_graph(nodes + more, "main", [declared(n, shape=s) for n, s in INPUTS.items()], outputs)
    model: onnx.ModelProto = helper.make_model(graph, ir_version=8, opset_imports=OPSETS, functions=builder.functions)
    return model
