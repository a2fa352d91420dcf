"""Shape arithmetic: sizes as int64[1] tensors, conditions on them, and the steps that take computed sizes."""

import numpy as np
from onnx import numpy_helper

from .graphs import BOOL, FLOAT, INT64

TO_THE_END = 2**63 - 1


def size_of(g, x, axis):
    if g.opset >= 15 and g.random.random() < 0.3:
        return g.op("Shape", [x], [1], INT64, start=axis, end=axis + 1)
    shape = g.op("Shape", [x], [x.rank], INT64)
    if g.random.random() < 0.3:
        return g.op("Slice", [shape], [1], starts=[axis], ends=[axis + 1], axes=[0])
    if g.random.random() < 0.5:
        return g.op("Gather", [shape, g.constant([axis])], [1])
    return g.op("Unsqueeze", [g.op("Gather", [shape, g.constant(axis)], [])], [1], axes=[0])


def some_size(g):
    x = g.pick(lambda value: value.rank)
    return size_of(g, x, g.random.randrange(x.rank)) if x else g.constant([2])


def computed_size(g):
    """It may be 0 or negative."""
    size, random = some_size(g), g.random
    for _ in range(random.choice([0, 0, 1, 1, 2])):
        op = random.choice(["Add", "Sub", "Sub", "Mul", "Div", "Mod", "Min", "Max", "Neg", "Scale"])
        if op == "Scale":
            scaled = g.op("Mul", [g.op("Cast", [size], element=FLOAT, to=FLOAT), g.constant(0.7, FLOAT)])
            size = g.op("Cast", [g.op(random.choice(["Floor", "Ceil", "Identity"]), [scaled])], element=INT64, to=INT64)
        elif op == "Neg":
            size = g.op("Mul", [size, g.constant([-1])])
        elif g.opset >= {"Mod": 10, "Min": 12, "Max": 12}.get(op, 0):
            is_constant = op in ("Div", "Mod") or random.random() < 0.6
            size = g.op(op, [size, g.constant([random.randint(1, 3)]) if is_constant else some_size(g)])
    return size


def condition(g):
    """A bool scalar, of sizes or of the data."""
    random = g.random
    if random.random() < 0.2:
        total = g.op("ReduceSum", [g.op("Cast", [g.pick()], element=FLOAT, to=FLOAT)], [], keepdims=0)
        return g.op("Greater", [total, g.constant(0.123, FLOAT)], [], BOOL)
    sides = [computed_size(g), some_size(g) if random.random() < 0.4 else g.constant([random.randint(0, 2)])]
    op = random.choice(["Equal", "Equal", "Less", "Greater", "GreaterOrEqual" if g.opset >= 12 else "Less"])
    if g.opset < 9 and op != "Equal":
        sides = [g.op("Cast", [side], element=FLOAT, to=FLOAT) for side in sides]
    test = g.op(op, sides, [1], BOOL)
    if random.random() < 0.2:
        test = g.op("Not", [test])
    return g.op("Squeeze", [test], [], axes=[0])


def joined(g, sizes):
    return g.op("Concat", sizes, [len(sizes)], axis=0)


def slice_by_sizes(g, x):
    if g.opset < 10 or not x.rank:
        return None
    axis = g.random.randrange(x.rank)
    bounds = g.random.choice([(None, TO_THE_END), (0, None), (None, None), (None, -1)])
    inputs = [x, *(computed_size(g) if it is None else g.constant([it]) for it in bounds), g.constant([axis])]
    return g.op("Slice", inputs, [*x.dims[:axis], g.open_size(), *x.dims[axis + 1 :]])


def slice_past_namesake(g, x):
    """What x has beyond another value with a size of the same name, as new tokens lie beyond a cache."""
    if g.opset < 10 or not x.rank:
        return None
    axis = g.random.randrange(x.rank)
    other = g.pick(lambda it: it is not x and isinstance(x.dims[axis], str) and x.dims[axis] in (it.dims or ()))
    if other is None:
        return None
    inputs = [x, size_of(g, other, other.dims.index(x.dims[axis])), g.constant([TO_THE_END]), g.constant([axis])]
    return g.op("Slice", inputs, [*x.dims[:axis], g.open_size(), *x.dims[axis + 1 :]])


def reshape_by_sizes(g, x):
    if not x.rank:
        return None
    axes = g.random.sample(range(x.rank), g.random.randint(1, x.rank))
    sizes, dims = [size_of(g, x, axis) for axis in axes], [x.dims[axis] for axis in axes]
    is_whole = len(axes) == x.rank
    sizes.append(g.constant([1 if is_whole else -1]))
    allows_zero = 1 if g.opset >= 14 and is_whole and g.random.random() < 0.5 else None
    # A size of 0 copies another, so the names need not hold.
    dims = [size if isinstance(size, int) and size > 0 else g.open_size() for size in dims]
    return g.op("Reshape", [x, joined(g, sizes)], [*dims, 1 if is_whole else g.open_size()], allowzero=allows_zero)


def fill(g, x):
    if g.opset < 9:
        return None
    shape = joined(g, [computed_size(g), g.constant([2])])
    number = numpy_helper.from_array(np.array([1.5], np.float32))
    return g.op("ConstantOfShape", [shape], [g.open_size(), 2], FLOAT, value=number)


def count(g, x):
    if g.opset < 11:
        return None
    end = g.op("Squeeze", [computed_size(g)], [], axes=[0])
    steps = g.op(
        "Range", [g.constant(g.random.randint(0, 1)), end, g.constant(g.random.randint(1, 2))], [g.open_size()]
    )
    return g.op("Cast", [steps], element=FLOAT, to=FLOAT)


def expand(g, x):
    if g.opset < 8 or x.rank is None or x.rank > 3:
        return None
    shape = joined(g, [some_size(g), *(g.constant([1]) for _ in x.dims)])
    return g.op("Expand", [x, shape], [g.open_size(), *x.dims])


def tile(g, x):
    if not x.rank or x.element != FLOAT:
        return None
    repeats = joined(g, [some_size(g), *(g.constant([1]) for _ in x.dims[1:])])
    return g.op("Tile", [x, repeats], [g.open_size(), *x.dims[1:]])


def scale_by_size(g, x):
    size = g.op("Squeeze", [computed_size(g)], [], axes=[0])
    return g.op("Add", [x, g.op("Cast", [size], element=x.element, to=x.element)])


STEPS = [slice_by_sizes, slice_past_namesake] * 3 + [reshape_by_sizes] * 2 + [fill, count, expand, tile, scale_by_size]
