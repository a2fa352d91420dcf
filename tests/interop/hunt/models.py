"""A sound model for each seed: steps on tensors and sizes, inside branches, loops and functions."""

from dataclasses import dataclass
from random import Random

import onnx
from onnx import helper

from . import operators, sizes
from .graphs import BOOL, FLOAT, HALF, INT64, Graph, Value, Workshop

OPSETS = range(7, 26)
DIMENSIONS = ["a", "a", "b", "c", 1, 2, 3, 4]
DEEPEST = 2


def grow(g, count):
    """Takes `count` steps, and gives the last value."""
    steps = operators.STEPS + sizes.STEPS + (STEPS if g.depth < DEEPEST else [])
    while count > 0:
        made = g.random.choice(steps)(g, g.pick())
        if made is not None:
            g.visible.append(made)
            count -= 1
    return g.visible[-1]


def as_element(g, x, element):
    return x if x.element == element else g.op("Cast", [x], element=element, to=element)


def branch(g, x):
    graphs, results = [], []
    for _ in range(2):
        inner = g.inner()
        result = inner.op("Identity", [x]) if g.random.random() < 0.2 else grow(inner, g.random.randint(1, 2))
        results.append(as_element(inner, result, x.element))
        graphs.append(inner.finish([], [results[-1].declared()]))
    first, second = results
    is_ranked = first.rank is not None and first.rank == second.rank
    dims = [a if a == b else g.open_size() for a, b in zip(first.dims, second.dims)] if is_ranked else None
    return g.op("If", [sizes.condition(g)], dims, x.element, then_branch=graphs[0], else_branch=graphs[1])


def loop(g, x):
    """What it carries may grow or shrink on each turn, and there may be no turn."""
    if not x.rank:
        return None
    body, keeps_size = g.inner(), g.random.random() < 0.4
    dims = x.dims if keeps_size else [g.open_size(), *x.dims[1:]]
    turn, goes_on, carried = body.value(INT64, []), body.value(BOOL, []), body.value(x.element, dims)
    body.visible.append(carried)
    if keeps_size:
        after = operators.unary(body, carried)
    elif g.random.random() < 0.5:
        after = body.op("Concat", [carried, x], axis=0)
    else:
        after = body.op("Slice", [carried], starts=[1], ends=[sizes.TO_THE_END], axes=[0])
    total = body.op("ReduceSum", [as_element(body, grow(body, 1), FLOAT)], [], keepdims=0)
    results = [body.op("Identity", [goes_on]), after, total]
    graph = body.finish([it.declared() for it in (turn, goes_on, carried)], [it.declared() for it in results])
    turns = g.constant(g.random.randint(0, 2))
    if g.random.random() < 0.5:
        turns = g.op("Squeeze", [sizes.some_size(g)], [], axes=[0])
    outputs = [g.value(x.element, dims), g.value(FLOAT, [g.open_size()])]
    return g.random.choice(g.node("Loop", [turns, g.constant(True, BOOL), x], outputs, body=graph))


def scan(g, x):
    if g.opset < 9 or not x.rank:
        return None
    body = g.inner()
    row = body.value(x.element, x.dims[1:])
    result = g.random.choice([operators.unary, operators.clip, operators.softmax])(body, row)
    return result and g.op("Scan", [x], body=body.finish([row.declared()], [result.declared()]), num_scan_inputs=1)


def call(g, x):
    """A function, called once or twice. Its first node takes an attribute from the call."""
    if g.opset < 9:
        return None
    argument = g.value(x.element, x.dims and [g.open_size() for _ in x.dims])
    body = Graph(g.shop, [], g.depth + 1, in_function=True)
    body.visible.append(body.op("LeakyRelu", [argument]))
    body.nodes[0].attribute.add(name="alpha", ref_attr_name="slope", type=onnx.AttributeProto.FLOAT)
    result, name = grow(body, g.random.randint(1, 2)), g.shop.name("F")
    imports = [helper.make_opsetid("", g.opset), helper.make_opsetid("local", 1)]
    function = helper.make_function("local", name, [argument.name], [result.name], body.nodes, imports, ["slope"])
    g.shop.functions.append(function)
    g.shop.domains["local"] = 1
    other = g.pick(lambda value: (value.element, value.rank) == (x.element, x.rank))
    for given in dict.fromkeys([other, x]):
        dims = result.dims and [size if isinstance(size, int) else g.open_size() for size in result.dims]
        g.visible.append(g.op(name, [given], dims, result.element, domain="local", slope=g.random.choice([0.5, 0.25])))
    return g.visible.pop()


STEPS = [branch, branch, branch, loop, loop, scan, call, call]


@dataclass
class Sample:
    model: onnx.ModelProto
    inputs: list[Value]
    shop: Workshop


def outputs_of(g, made):
    """The last value, some others, and sometimes a shape, which a runtime takes from a declaration if it can."""
    outputs = [value for value in made[:-1] if g.random.random() < 0.5] + g.ends + made[-1:]
    for value in outputs[-2:]:
        if value.rank and g.random.random() < 0.5:
            outputs.append(g.op("Shape", [value], [value.rank], INT64))
    return [value if value.dims is not None else g.op("Reshape", [value, g.constant([-1])], ["n"]) for value in outputs]


def sample(seed):
    random = Random(seed)
    shop = Workshop(random, OPSETS[seed % len(OPSETS)])
    inputs = []
    for name in ["x", "y", "z"][: random.randint(1, 3)]:
        dims = tuple(random.choice(DIMENSIONS) for _ in range(random.choice([1, 2, 2, 3, 3, 4])))
        like_first = inputs and random.random() < 0.4
        inputs.append(Value(name, HALF if random.random() < 0.1 else FLOAT, inputs[0].dims if like_first else dims))
    g = Graph(shop, inputs)
    grow(g, random.randint(2, 5))
    outputs = outputs_of(g, g.visible[len(inputs) :])
    graph = g.finish([it.declared(with_names=True) for it in inputs], [it.declared() for it in outputs])
    imports = [helper.make_opsetid(domain, version) for domain, version in {"": shop.opset, **shop.domains}.items()]
    ir_version = max(helper.find_min_ir_version_for(imports[:1]), 8 if shop.functions else 4)
    model = helper.make_model(graph, opset_imports=imports, functions=shop.functions, ir_version=ir_version)
    return Sample(model, inputs, shop)
