"""Random sound ONNX models with branches, loops, captures and functions, and ways to break them.

Every value whose name starts with "v" is a float32[2], so one can take the place of another without a type error.
In a sound model, no name occurs in two graphs but by capture.
"""

import itertools
from dataclasses import dataclass

import onnx
from onnx import TensorProto, helper

OPSETS = [helper.make_opsetid("", 18), helper.make_opsetid("local", 1)]
ARITIES = {"Add": 2, "Sub": 2, "Mul": 2, "Max": 2, "Neg": 1, "Sin": 1, "Relu": 1, "Sum": 4}


def typed(name):
    kind, shape = {"v": (TensorProto.FLOAT, [2]), "b": (TensorProto.BOOL, []), "i": (TensorProto.INT64, [])}[name[0]]
    return helper.make_tensor_value_info(name, kind, shape)


class Builder:
    def __init__(self, random):
        self.random = random
        self.numbers = itertools.count()
        self.functions = []
        self.defaulted = None

    def name(self, prefix="v"):
        return f"{prefix}{next(self.numbers)}"

    def tensor(self, name=""):
        return helper.make_tensor(name, TensorProto.FLOAT, [2], [self.random.uniform(-1, 1) for _ in range(2)])

    def add(self, nodes, op, inputs, prefix="v", **attributes):
        label = self.name("node") if self.random.random() < 0.8 else ""
        nodes.append(helper.make_node(op, inputs, [self.name(prefix)], label, **attributes))
        return nodes[-1].output[0]

    def condition(self, nodes, visible):
        sums = [self.add(nodes, "ReduceSum", [self.random.choice(visible)], "s", keepdims=0) for _ in range(2)]
        return self.add(nodes, "Less", sums, "b")

    def step(self, nodes, visible, depth):
        pick, roll = self.random.choice, self.random.random()
        if roll < 0.2 and depth > 0:
            branches = {side: self.branch(visible, depth - 1) for side in ("then_branch", "else_branch")}
            return self.add(nodes, "If", [self.condition(nodes, visible)], **branches)
        if roll < 0.32 and depth > 0:
            trips = self.add(nodes, "Constant", [], "i", value=helper.make_tensor("", TensorProto.INT64, [], [2]))
            return self.add(nodes, "Loop", [trips, "", pick(visible)], body=self.loop_body(visible, depth - 1))
        if roll < 0.45 and self.functions:
            return self.add(nodes, pick(self.functions).name, [pick(visible), pick(visible)], domain="local")
        if roll < 0.6:
            return self.add(nodes, "Constant", [], value=self.tensor())
        if roll < 0.63 and self.defaulted:
            return self.add(nodes, self.defaulted.name, [self.condition(nodes, visible)], domain="local")
        if roll < 0.67:
            output = self.add(nodes, "Dropout", [pick(visible), ""])
            nodes[-1].output.append("")
            return output
        op = pick(list(ARITIES))
        return self.add(nodes, op, [pick(visible) for _ in range(ARITIES[op])])

    def body(self, nodes, visible, depth):
        """Adds some nodes, and gives a value that most of them count towards."""
        made = []
        for _ in range(self.random.randint(1 + depth // 2, 3 + depth)):
            made.append(self.step(nodes, visible + made * 2, depth))
        used = [value for value in made[:-1] if self.random.random() < 0.9] + [made[-1], self.random.choice(visible)]
        return self.add(nodes, "Sin", [self.add(nodes, "Sum", used)])

    def graph(self, nodes, inputs, outputs, visible, depth):
        weights = [self.tensor(self.name()) for _ in range(self.random.choice([0, 0, 1, 2]))]
        result = self.body(nodes, visible + [weight.name for weight in weights] * 2, depth)
        declared = [typed(node.output[0]) for node in nodes[:-1] if node.output[0][0] == "v"]
        declared = [value for value in declared if self.random.random() < 0.3]
        inputs, outputs = [*map(typed, inputs)], [*map(typed, [*outputs, result])]
        return helper.make_graph(nodes, self.name("graph"), inputs, outputs, weights, value_info=declared)

    def branch(self, visible, depth):
        nodes = []
        if self.random.random() < 0.75:
            return self.graph(nodes, [], [], visible, depth)
        result = self.add(nodes, "Identity", [self.random.choice(visible)])
        return helper.make_graph(nodes, self.name("graph"), [], [typed(result)])

    def loop_body(self, visible, depth):
        nodes, inputs = [], [self.name(prefix) for prefix in "ibv"]
        going = self.add(nodes, "Identity", [inputs[1]], "b")
        return self.graph(nodes, inputs, [going], visible + [inputs[2]] * len(visible), depth)

    def function(self):
        nodes, inputs = [], [self.name(), self.name()]
        result = self.body(nodes, inputs, 1)
        return helper.make_function("local", self.name("Function"), inputs, [result], nodes, OPSETS)

    def function_with_default(self):
        """Its branches are an attribute's default, which alone calls a second function. Gives both."""
        helper_function, nodes = self.function(), []
        constant = self.add(nodes, "Constant", [], value=self.tensor())
        result = self.add(nodes, helper_function.name, [constant, constant], domain="local")
        default = helper.make_attribute("branch", helper.make_graph(nodes, self.name("graph"), [], [typed(result)]))
        choice = helper.make_node("If", [self.name("b")], [self.name()])
        for side in ("then_branch", "else_branch"):
            choice.attribute.add(name=side, ref_attr_name="branch", type=onnx.AttributeProto.GRAPH)
        self.defaulted = helper.make_function(
            "local", self.name("Function"), choice.input, choice.output, [choice], OPSETS, attribute_protos=[default]
        )
        return [helper_function, self.defaulted]


def sound_model(random):
    builder = Builder(random)
    others = builder.function_with_default() if random.random() < 0.3 else []
    for _ in range(random.choice([0, 1, 2])):
        builder.functions.append(builder.function())
    x = builder.name()
    graph = builder.graph([], [x], [], [x], random.choice([1, 2, 2, 3]))
    return helper.make_model(graph, ir_version=9, opset_imports=OPSETS, functions=others + builder.functions)


@dataclass
class Scope:
    body: onnx.GraphProto | onnx.FunctionProto
    outer: list

    @property
    def is_function(self):
        return isinstance(self.body, onnx.FunctionProto)

    def inner(self):
        """This scope and all inside it."""
        yield self
        for node in self.body.node:
            for attribute in node.attribute:
                if attribute.HasField("g"):
                    yield from Scope(attribute.g, [*self.outer, self]).inner()

    def inputs(self):
        return [value if self.is_function else value.name for value in self.body.input]

    def outputs(self):
        return [value if self.is_function else value.name for value in self.body.output]

    def initializers(self):
        return [] if self.is_function else [tensor.name for tensor in self.body.initializer]

    def results(self):
        return [name for node in self.body.node for name in node.output]

    def definitions(self):
        return floats(self.inputs() + self.initializers() + self.results())

    def mentions(self):
        reads = {name for scope in self.inner() for node in scope.body.node for name in node.input}
        return reads.union(*(scope.definitions() + scope.outputs() for scope in self.inner()))

    def rename(self, old, new):
        for scope in self.inner():
            body = scope.body
            lists = [names for node in body.node for names in (node.input, node.output)]
            for names in lists + ([body.input, body.output] if scope.is_function else []):
                names[:] = [new if name == old else name for name in names]
            for value in [] if scope.is_function else [*body.input, *body.output, *body.initializer, *body.value_info]:
                value.name = new if value.name == old else value.name


def floats(names):
    return [name for name in names if name.startswith("v")]


def scopes(model):
    return [scope for body in (model.graph, *model.functions) for scope in Scope(body, []).inner()]


def one_of(random, choices):
    """A list of one choice, or none where there is none."""
    return [random.choice(choices)] if choices else []


# Faults that leave the meaning plain, so a repair has to give the sound model's outputs.


def shuffle(model, random):
    for scope in reversed(scopes(model)):
        place = {id(node): (random.random(), node) for node in scope.body.node}
        scope.body.node.sort(key=lambda node: place[id(node)][0])


def repeat_node(model, random):
    plain = {*ARITIES, "Constant"}
    for body, node in one_of(random, [(s.body, n) for s in scopes(model) for n in s.body.node if n.op_type in plain]):
        twin = onnx.NodeProto.FromString(node.SerializeToString())
        twin.name = random.choice([node.name, "", "twin"])
        body.node.insert(random.randint(0, len(body.node)), twin)


def repeat_initializer(model, random):
    for scope in one_of(random, [scope for scope in scopes(model) if scope.initializers()]):
        scope.body.initializer.append(random.choice(scope.body.initializer))


def repeat_function(model, random):
    model.functions.extend(one_of(random, model.functions))


def repeat_node_name(model, random):
    for scope in one_of(random, [scope for scope in scopes(model) if len(scope.body.node) > 2]):
        for node in random.sample(list(scope.body.node), random.randint(2, 3)):
            node.name = "same"


def shadow(model, random, inner_names):
    for scope in one_of(random, [scope for scope in scopes(model) if scope.outer and floats(inner_names(scope))]):
        free = sorted({name for outer in scope.outer for name in outer.definitions()} - scope.mentions())
        for name in one_of(random, free):
            scope.rename(random.choice(floats(inner_names(scope))), name)


def shadow_by_node(model, random):
    def results(scope):
        """ONNX Runtime treats a Constant inside a function as an initializer, which has no safe rename."""
        in_function = scope.outer[0].is_function
        return [name for n in scope.body.node if not (in_function and n.op_type == "Constant") for name in n.output]

    shadow(model, random, results)


def shadow_by_input(model, random):
    shadow(model, random, Scope.inputs)


def return_outer_value(model, random):
    branches = [s.body for s in scopes(model) if s.outer and [node.op_type for node in s.body.node] == ["Identity"]]
    for branch in one_of(random, branches):
        branch.output[0].name = branch.node.pop().input[0]


def unname_graph(model, random):
    random.choice([scope for scope in scopes(model) if not scope.is_function]).body.name = ""


def copy_initializer_inwards(model, random):
    """A subgraph gets its own copy of an outer initializer."""
    pairs = [(s, o) for s in scopes(model) for o in s.outer if o.initializers()]
    for scope, outer in one_of(random, pairs):
        scope.body.initializer.append(random.choice(outer.body.initializer))


def spell_domain_out(model, random):
    for node in one_of(random, [n for s in scopes(model) for n in s.body.node if n.op_type in ARITIES]):
        node.domain = "ai.onnx"


REPAIRABLE = [
    unname_graph,
    copy_initializer_inwards,
    spell_domain_out,
    shuffle,
    repeat_node,
    repeat_initializer,
    repeat_function,
    repeat_node_name,
    shadow_by_node,
    shadow_by_input,
    return_outer_value,
]

# Edits that may give anything: a sound model with another meaning, a cycle, a name out of reach, a duplicate.


def nearby_name(model, random, scope):
    homes = scopes(model) if random.random() < 0.2 else [*scope.outer, scope]
    return random.choice([name for home in homes for name in home.definitions()] or ["v"])


def rewire(model, random):
    reads = [(s, n, i) for s in scopes(model) for n in s.body.node for i, name in enumerate(n.input) if floats([name])]
    for scope, node, slot in one_of(random, reads):
        node.input[slot] = nearby_name(model, random, scope)


def reuse_name(model, random):
    scope = random.choice(scopes(model))
    for name in one_of(random, scope.definitions()):
        scope.rename(name, nearby_name(model, random, scope))


def redefine(model, random):
    for scope, node in one_of(random, [(s, n) for s in scopes(model) for n in s.body.node if floats(n.output)]):
        node.output[0] = nearby_name(model, random, scope)


def shadow_by_anything(model, random):
    shadow(model, random, random.choice([Scope.initializers, Scope.results]))


def repeat_run(model, random):
    """Repeats some nodes in a row with another first operator, as a layer is that was pasted and edited."""
    for nodes in one_of(random, [scope.body.node for scope in scopes(model) if len(scope.body.node) > 2]):
        start = random.randrange(len(nodes) - 1)
        copies = [onnx.NodeProto.FromString(node.SerializeToString()) for node in nodes[start : start + 3]]
        for copy in copies:
            copy.name = ""
        copies[0].op_type = {"Add": "Mul", "Sub": "Max", "Neg": "Sin"}.get(copies[0].op_type, copies[0].op_type)
        for offset, copy in enumerate(copies):
            nodes.insert(start + len(copies) + offset, copy)


def move_node(model, random):
    for nodes in one_of(random, [scope.body.node for scope in scopes(model) if scope.body.node]):
        nodes.insert(random.randrange(len(nodes)), nodes.pop(random.randrange(len(nodes))))


def delete_node(model, random):
    for nodes in one_of(random, [scope.body.node for scope in scopes(model) if scope.body.node]):
        del nodes[random.randrange(len(nodes))]


ARBITRARY = [rewire, reuse_name, reuse_name, redefine, shadow_by_anything, repeat_run, move_node, delete_node]


def greedy_search():
    """A GreedySearch that runs. Its decoder's inputs hide the outer ones, and are found by their names."""
    info, int32 = helper.make_tensor_value_info, TensorProto.INT32
    table = helper.make_tensor("table", TensorProto.FLOAT, [4, 4], [(5 * i + i // 4) % 7 for i in range(16)])
    state = [2, "batch", 1, "length", 1]
    decoder = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "input_ids"], ["logits"], "look_up"),
            helper.make_node("Identity", ["past_0"], ["present_0"], "keep"),
        ],
        "decoder",
        [info(name, int32, ["batch", "new"]) for name in ("input_ids", "position_ids")]
        + [info("attention_mask", int32, ["batch", "total"]), info("past_0", TensorProto.FLOAT, state)],
        [info("logits", TensorProto.FLOAT, ["batch", "new", 4]), info("present_0", TensorProto.FLOAT, state)],
        [table],
    )
    nodes = [
        helper.make_node("Cast", ["x"], ["input_ids"], "cast", to=int32),
        helper.make_node(
            "GreedySearch",
            ["input_ids", "max_length"],
            ["sequences"],
            "search",
            domain="com.microsoft",
            decoder=decoder,
            eos_token_id=9,
            pad_token_id=9,
        ),
    ]
    graph = helper.make_graph(
        nodes,
        "main",
        [info("x", TensorProto.FLOAT, [1, 2])],
        [info("sequences", int32, [1, "made"])],
        [helper.make_tensor("max_length", int32, [1], [5])],
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, ir_version=8, opset_imports=opsets)
