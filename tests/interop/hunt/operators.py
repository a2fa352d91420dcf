"""Steps on float tensors. Each takes a graph and a value, and gives a new value, or None if it does not apply."""

from .graphs import BOOL, FLOAT, HALF, INT64
from .sizes import TO_THE_END

UNARY = {"Neg": 7, "Abs": 7, "Relu": 7, "Sigmoid": 7, "Tanh": 7, "Identity": 7, "LeakyRelu": 7, "HardSigmoid": 7}
UNARY |= {"Elu": 7, "Softplus": 7, "Erf": 9, "HardSwish": 14, "Mish": 18, "Gelu": 20}
BOUNDS = {"min": -0.5, "max": 1.0}


def maybe(g, value):
    return value if g.random.random() < 0.6 else None


def some_axis(g, x):
    """As it is written, and from 0."""
    axis = g.random.randrange(x.rank)
    return axis - x.rank if g.opset >= 11 and g.random.random() < 0.3 else axis, axis


def with_size(x, axis, *sizes):
    return [*x.dims[:axis], *sizes, *x.dims[axis + 1 :]]


def unary(g, x):
    return g.op(g.random.choice([op for op, since in UNARY.items() if since <= g.opset]), [x])


def binary(g, x):
    other = g.pick(lambda value: (value.element, value.dims) == (x.element, x.dims)) if x.dims else None
    if other is None or g.random.random() < 0.3:
        other = g.weight([], x.element)
    return g.op(g.random.choice(["Add", "Sub", "Mul"]), [x, other])


def cast(g, x):
    element = HALF if x.element == FLOAT else FLOAT
    if g.opset >= 15 and g.random.random() < 0.4:
        return g.op("CastLike", [x, g.weight([], element)], element=element)
    return g.op("Cast", [x], element=element, to=element)


def clip(g, x):
    """ONNX Runtime runs a chain of float16 nodes in float32, where the limit of a missing bound would stay finite."""
    if x.element == HALF and g.depth == 0 and g.random.random() < 0.5:
        g.ends.append(g.op("Clip", [x], **{name: maybe(g, it) for name, it in BOUNDS.items()}))
        return None
    return g.op("Clip", [x], **{name: it if x.element == HALF else maybe(g, it) for name, it in BOUNDS.items()})


def select(g, x):
    if g.opset < 9:
        return None
    op = g.random.choice(["Less", "Greater", *(["LessOrEqual", "GreaterOrEqual"] if g.opset >= 12 else [])])
    test = g.op(op, [x, g.constant(0.3, x.element)], element=BOOL)
    return g.op("Where", [test, x, g.weight([], x.element)], element=x.element)


def softmax(g, x):
    if x.rank == 0:
        return None
    axis = None if x.rank is None or (x.rank > 1 and g.random.random() < 0.4) else some_axis(g, x)[0]
    return g.op(g.random.choice(["Softmax", "Softmax", "LogSoftmax"]), [x], axis=axis)


def reduce(g, x):
    op, keeps = g.random.choice(["Sum", "Sum", "Max", "Min", "Mean", "Prod", "L2", "SumSquare"]), g.random.randint(0, 1)
    if not x.rank or g.random.random() < 0.15:
        return g.op(f"Reduce{op}", [x], [], keepdims=0)
    written, axis = some_axis(g, x)
    if not all(isinstance(size, int) for size in x.dims):
        written = axis  # ONNX Runtime passes over a negative axis of an empty tensor
    size = [1 if x.dims[axis] != 0 and isinstance(x.dims[axis], int) else g.open_size()] if keeps else []
    return g.op(f"Reduce{op}", [x], with_size(x, axis, *size), axes=[written], keepdims=maybe(g, 1) if keeps else 0)


def squeeze(g, x):
    if x.rank and 1 in x.dims and g.random.random() < 0.5:
        return g.op("Squeeze", [x], with_size(x, x.dims.index(1)), axes=[x.dims.index(1)])
    return g.op("Squeeze", [x], None)


def softmax_between(g, x):
    """Softmax changes at opset 13. Its neighbour hides the rank of its input, or has an older form up to 18."""
    if g.opset >= 13 or not x.rank or x.rank < 3:
        return None
    if g.random.random() < 0.5:
        return g.op("Softmax", [g.op("Squeeze", [x], None)])
    return g.op("ReduceMax", [g.op("Softmax", [x])], x.dims[:-1], axes=[x.rank - 1], keepdims=0)


def unsqueeze(g, x):
    if x.rank is None:
        return g.op("Unsqueeze", [x], None, axes=[0])
    axis = g.random.randint(0, x.rank)
    written = axis - x.rank - 1 if g.opset >= 11 and g.random.random() < 0.3 else axis
    return g.op("Unsqueeze", [x], [*x.dims[:axis], 1, *x.dims[axis:]], axes=[written]) if x.rank < 4 else None


def transpose(g, x):
    if not x.rank:
        return None
    order = g.random.sample(range(x.rank), x.rank)
    return g.op("Transpose", [x], [x.dims[axis] for axis in order], perm=order)


def reshape(g, x):
    if x.rank and x.rank > 1 and g.random.random() < 0.5:
        return g.op("Reshape", [x, g.constant([0, -1])], [x.dims[0], g.open_size()])
    if x.rank and g.random.random() < 0.4:
        return g.op("Flatten", [x], [g.open_size(), g.open_size()], axis=some_axis(g, x)[0])
    return g.op("Reshape", [x, g.constant([-1])], [g.open_size()], allowzero=maybe(g, 1) if g.opset >= 14 else None)


def concat(g, x):
    if not x.rank:
        return None
    written, axis = some_axis(g, x)
    other = g.pick(
        lambda it: (it.element, it.rank) == (x.element, x.rank) and with_size(it, axis) == with_size(x, axis)
    )
    return g.op("Concat", [x, other], with_size(x, axis, g.open_size()), axis=written)


def split(g, x):
    if not x.rank:
        return None
    written, axis = some_axis(g, x)
    size = x.dims[axis]
    parts = maybe(g, [1, size - 1]) if isinstance(size, int) and size > 1 else None
    outputs = [g.value(x.element, with_size(x, axis, it)) for it in parts or (g.open_size(), g.open_size())]
    count = 2 if g.opset >= 18 and not parts else None
    return g.random.choice(g.node("Split", [x], outputs, axis=written, split=parts, num_outputs=count))


def slice_(g, x):
    if not x.rank:
        return None
    written, axis = some_axis(g, x)
    dims = with_size(x, axis, g.open_size())
    if g.opset >= 10 and g.random.random() < 0.25:
        bounds = g.random.choice([(-1, -TO_THE_END, -1), (0, TO_THE_END, 2), (-2, 0, -2)])
        return g.op("Slice", [x, *(g.constant([it]) for it in (*bounds[:2], written, bounds[2]))], dims)
    start, end = g.random.choice(
        [(-1, TO_THE_END), (-1, TO_THE_END), (0, 1), (1, TO_THE_END), (0, -1), (-2, 3), (1, 3)]
    )
    return g.op("Slice", [x], dims, starts=[start], ends=[end], axes=[written])


def gather(g, x):
    if not x.rank:
        return None
    written, axis = some_axis(g, x)
    return g.op("Gather", [x, g.constant(g.random.choice([0, -1]))], with_size(x, axis), axis=written)


def pad(g, x):
    if not x.rank:
        return None
    pads = [g.random.choice([0, 0, 1]) for _ in range(2 * x.rank)]
    return g.op("Pad", [x], [g.open_size() for _ in x.dims], pads=pads, value=maybe(g, 0.5))


def top(g, x):
    """Of all the elements, since ONNX Runtime crashes on a matrix with no rows."""
    elements = g.op("Reshape", [x, g.constant([-1])], [g.open_size()])
    return g.node("TopK", [elements], [g.value(x.element, [1]), g.value(INT64, [1])], k=1)[0]


def dropout(g, x):
    return g.op("Dropout", [x], ratio=maybe(g, 0.25))


def product(g, x):
    if not x.rank or not isinstance(x.dims[-1], int):
        return None
    return g.op("MatMul", [x, g.weight([x.dims[-1], 2], x.element)], [*x.dims[:-1], 2])


def as_image(g, x):
    while x.rank < 4 and (x.rank < 3 or g.random.random() < 0.7):
        x = g.op("Unsqueeze", [x], [1, *x.dims], axes=[0])
    return x


def pool(g, x):
    if not x.rank or x.rank > 4:
        return None
    x, random = as_image(g, x), g.random
    op, axes = random.choice(["AveragePool", "AveragePool", "MaxPool"]), x.rank - 2
    kernel = [random.randint(1, 3) for _ in range(axes)]
    pads = [random.randrange(size) for size in kernel * 2]
    for axis, size in enumerate(x.dims[2:]):  # a window that is larger than its input has no defined result
        least = size if isinstance(size, int) else 1
        pads[axes + axis] = max(pads[axes + axis], kernel[axis] - least - pads[axis])
    return g.op(
        op,
        [x],
        [*x.dims[:2], *(g.open_size() for _ in kernel)],
        kernel_shape=kernel,
        strides=[random.randint(1, 2) for _ in kernel],
        pads=pads,
        ceil_mode=maybe(g, random.randint(0, 1)) if g.opset >= 10 else None,
        count_include_pad=maybe(g, 1) if op == "AveragePool" else None,
    )


def resize(g, x):
    if not x.rank or x.rank > 4 or x.element != FLOAT:
        return None
    scales = [1.0] * (x.rank - 1) + [g.random.choice([2.0, 1.5])]
    dims, mode = with_size(x, x.rank - 1, g.open_size()), "linear" if x.rank == 2 and maybe(g, 1) else "nearest"
    if g.opset < 9:
        return g.op("Upsample", [x], dims, scales=scales, mode=mode)
    region = [g.constant([], FLOAT) if g.opset < 13 else None] if g.opset >= 11 else []
    return g.op("Upsample" if g.opset == 9 else "Resize", [x, *region, g.constant(scales, FLOAT)], dims, mode=mode)


def normalize(g, x):
    if g.opset < 17 or not x.rank or not isinstance(x.dims[-1], int) or x.element != FLOAT:
        return None
    op = "RMSNormalization" if g.opset >= 23 and g.random.random() < 0.5 else "LayerNormalization"
    return g.op(op, [x, g.weight(x.dims[-1:])], epsilon=0.01)


def normalize_groups(g, x):
    """Before opset 21 the scale has a number for each group, and from then on for each channel."""
    if g.opset < 18 or not x.rank or x.rank < 3 or x.element != FLOAT:
        return None
    if x.dims[1] % 2 if isinstance(x.dims[1], int) else g.opset >= 21:
        return None
    count = x.dims[1] if g.opset >= 21 else 2
    return g.op("GroupNormalization", [x, g.weight([count]), g.weight([count])], num_groups=2, epsilon=0.01)


def triangle(g, x):
    if g.opset < 14 or not x.rank or x.rank < 2:
        return None
    return g.op("Trilu", [x, maybe(g, True) and g.constant(g.random.randint(-1, 1))], upper=maybe(g, 0))


def nonzero(g, x):
    if g.opset < 9 or not x.rank:
        return None
    places = g.op("NonZero", [g.op("Greater", [x, g.constant(0.3, x.element)], element=BOOL)], None, INT64)
    return g.op("Cast", [places], [x.rank, g.open_size()], FLOAT, to=FLOAT)


def encode_labels(g, x):
    """From version 4 on, which a runtime takes where there is no import, a NaN key matches."""
    if x.element != FLOAT or g.in_function or g.opset < 11:
        return None
    g.shop.domains.setdefault("ai.onnx.ml", g.random.choice([2, 4, 4]))
    table = {"keys_floats": [float("nan"), 0.0], "values_int64s": [5, 7]}
    return g.op(
        "Cast", [g.op("LabelEncoder", [x], element=INT64, domain="ai.onnx.ml", **table)], element=FLOAT, to=FLOAT
    )


STEPS = [unary, unary, binary, binary, cast, cast, clip, clip, select, softmax, softmax, reduce, reduce, squeeze]
STEPS += [unsqueeze, transpose, reshape, concat, split, slice_, slice_, slice_, gather, pad, top, dropout, product]
STEPS += [softmax_between] * 4
STEPS += [pool, pool, resize, normalize, normalize_groups, triangle, nonzero, encode_labels]
