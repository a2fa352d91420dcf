"""Models of one node with random attributes, types and sizes, for each step that has a condition and each recipe."""

import random
from dataclasses import dataclass, field

import numpy as np
import onnx
from onnx import helper, numpy_helper

FLOATS = ("float32", "float32", "float16", "float64")
INTEGERS = ("int64", "int32", "int8", "uint8", "int16")
MAKERS = []


def spoil(rng, array):
    """Puts a NaN, infinities and ties into some of an array's places."""
    flat = array.flatten()
    for _ in range(rng.randint(1, 4) if flat.size else 0):
        flat[rng.randrange(flat.size)] = rng.choice([np.nan, np.inf, -np.inf, 0.5, -2.5, 0, 3e4])
    return flat.reshape(array.shape)


@dataclass
class Case:
    rng: random.Random
    inputs: list = field(default_factory=list)
    constants: list = field(default_factory=list)
    feeds: dict = field(default_factory=dict)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def maybe(self, value):
        return self.pick(value, None)

    def shape(self, rank, may_be_empty=True):
        return [self.pick(1, 2, 3, 3, 4, 5, 0 if may_be_empty and self.rng.random() < 0.3 else 2) for _ in range(rank)]

    def axis(self, rank):
        return self.rng.randrange(-rank, rank)

    def numbers(self, shape, dtype):
        values = np.random.default_rng(self.rng.getrandbits(32)).normal(size=shape)
        if dtype == "bool":
            return np.asarray(values > -0.5)
        return np.asarray(values * 2 if dtype.startswith("float") else (values * 40).astype(np.int64)).astype(dtype)

    def fed(self, array):
        """A graph input, some of whose sizes are left open."""
        name = f"x{len(self.inputs)}"
        dims = [self.pick(size, size, f"{name}_{i}") for i, size in enumerate(array.shape)]
        self.inputs.append(helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), dims))
        self.feeds[name] = array
        return name

    def data(self, shape, dtype=None, is_tame=False):
        array = self.numbers(shape, dtype or self.pick(*FLOATS))
        is_spoilt = array.dtype.kind == "f" and not is_tame and self.rng.random() < 0.5
        return self.fed(spoil(self.rng, array) if is_spoilt else array)

    def constant(self, values, dtype="int64"):
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def either(self, values, dtype="int64"):
        return self.constant(values, dtype) if self.rng.random() < 0.6 else self.fed(np.asarray(values, dtype))

    def model(self, opset, op, inputs, outputs=1, **attributes):
        names = [f"y{i}" for i in range(outputs)]
        inputs = [name or "" for name in inputs]
        while inputs and not inputs[-1]:
            inputs.pop()
        results = [helper.make_empty_tensor_value_info(name) for name in names]
        graph = helper.make_graph(
            [helper.make_node(op, inputs, names, **attributes)], op, self.inputs, results, self.constants
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=10)
        return onnx.shape_inference.infer_shapes(model)


def maker(function):
    MAKERS.append(function)
    return function


@maker
def activation(c):
    op, opset, attributes = c.pick(
        ("Gelu", 20, {"approximate": c.maybe("tanh")}),
        ("HardSwish", 14, {}),
        ("Mish", 18, {}),
        ("Swish", 24, {"alpha": c.maybe(1.7)}),
        ("Celu", 12, {"alpha": c.maybe(0.3)}),
        ("ThresholdedRelu", 10, {"alpha": c.maybe(0.3)}),
        ("Round", 11, {}),
        ("IsInf", 20, {"detect_negative": c.maybe(0), "detect_positive": c.maybe(0)}),
    )
    return c.model(opset, op, [c.data(c.shape(2))], **attributes)


@maker
def softmax(c):
    rank = c.pick(2, 3, 4)
    return c.model(
        c.pick(11, 13), c.pick("Softmax", "LogSoftmax", "Hardmax"), [c.data(c.shape(rank))], axis=c.maybe(c.axis(rank))
    )


@maker
def clip(c):
    opset, (least, most) = c.pick(9, 11, 12, 13), c.pick((-0.1, 0.7), (1.0, -1.0), (-3.4e38, 6.0))
    if opset < 11:
        return c.model(opset, "Clip", [c.data([9])], min=c.maybe(least), max=c.maybe(most))
    dtype = c.pick(*FLOATS, "int32", "int8")
    least, most = (-20, 9) if "int" in dtype else (max(least, -6e4), most)
    return c.model(opset, "Clip", [c.data([9], dtype), c.maybe(c.either(least, dtype)), c.maybe(c.either(most, dtype))])


@maker
def arithmetic(c):
    op = c.pick("Add", "Mul", "Sub", "Max", "Min", "Equal", "Less", "GreaterOrEqual", "LessOrEqual", "Relu", "Mod")
    dtype, shape = c.pick(*FLOATS, *INTEGERS), c.shape(2)
    if op == "Mod":
        return c.model(
            14, op, [c.data([8, 2], dtype), c.either([7, -3] if dtype[0] != "u" else [7, 3], dtype)], fmod=c.maybe(1)
        )
    return c.model(c.pick(14, 19), op, [c.data(shape, dtype), op != "Relu" and c.data(shape[c.pick(0, 1) :], dtype)])


@maker
def power(c):
    exponent = c.either(c.pick(2, 3, 4), c.pick("int64", "int32", "float32"))
    return c.model(15, "Pow", [c.data([6], c.pick(*FLOATS, "int64")), exponent])


@maker
def pool(c):
    rank = c.pick(1, 2, 2, 3)
    op, kernel = c.pick("AveragePool", "AveragePool", "MaxPool", "LpPool"), [c.pick(2, 3) for _ in range(rank)]
    padding = c.pick(
        {"pads": [c.rng.randrange(size) for size in kernel * 2]},
        {"pads": [c.pick(0, 1) for _ in range(rank)] * 2},
        {"auto_pad": c.pick("SAME_UPPER", "SAME_LOWER", "VALID")},
        {},
    )
    return c.model(
        c.pick(9, 11, 17, 19, 22),
        op,
        [c.data([1, 2, *(c.rng.randint(3, 7) for _ in range(rank))], c.pick("float32", "float32", "float16"))],
        kernel_shape=kernel,
        strides=c.maybe([c.pick(1, 2, 3) for _ in range(rank)]),
        ceil_mode=c.pick(None, None, 1),
        count_include_pad=c.maybe(1) if op == "AveragePool" else None,
        **padding,
    )


@maker
def transposed_convolution(c):
    kernel, stride = c.pick(2, 3, 4), c.pick(1, 2)
    inputs = [c.data([1, 1, 4], "float32", True), c.data([1, 2, kernel], "float32", True)]
    padding = c.pick("SAME_UPPER", "SAME_LOWER", "VALID")
    return c.model(c.pick(9, 13), "ConvTranspose", inputs, kernel_shape=[kernel], strides=[stride], auto_pad=padding)


@maker
def resize(c):
    opset, mode = c.pick(9, 10, 11, 13, 19), c.pick(None, "nearest", "linear")
    x, scales = c.data([1, 2, 4, 5], "float32", True), c.pick([2, 2], [1.5, 3], [0.5, 0.7], [0.6, 2])
    if opset < 11:
        return c.model(
            opset, "Upsample" if opset == 9 else "Resize", [x, c.either([1, 1, *scales], "float32")], mode=mode
        )
    axes, nothing = c.maybe([3, 2]) if opset > 18 else None, c.constant([], "float32") if opset == 11 else None
    by_scales = [c.either(scales if axes else [1, 1, *scales], "float32")]
    by_sizes = [nothing, c.either([7, 3] if axes else [1, 2, 7, 3])]
    return c.model(
        opset,
        "Resize",
        [x, nothing, *c.pick(by_scales, by_scales, by_sizes)],
        mode=mode,
        axes=axes,
        coordinate_transformation_mode=c.pick(None, "asymmetric", "asymmetric", "align_corners"),
        nearest_mode=c.pick(None, "floor", "ceil"),
    )


@maker
def pad(c):
    dtype, mode = c.pick(*FLOATS, "uint8"), c.maybe("edge")
    x = c.data([2, 3, 4], dtype)
    if c.pick(True, False):
        return c.model(9, "Pad", [x], pads=[0, 1, 2, 1, 0, -1], value=c.pick(None, 0.1, -1e9), mode=mode)
    return c.model(
        18, "Pad", [x, c.either([1, 2, 0, 3]), c.maybe(c.constant(3, dtype)), c.constant([-1, 1])], mode=mode
    )


@maker
def reshape(c):
    shape = c.shape(3)
    shape[c.pick(0, 1, 2)] *= c.pick(0, 1)
    wanted = c.pick(shape[::-1], [shape[1], 1, shape[0], shape[2]], [shape[0] * shape[1], shape[2]], [shape[1], -1])
    if c.pick(True, False):
        return c.model(
            15, "Shape", [c.data(shape)], start=c.maybe(c.rng.randint(-5, 5)), end=c.maybe(c.rng.randint(-5, 5))
        )
    return c.model(14, "Reshape", [c.data(shape), c.either(wanted)], allowzero=1)


@maker
def split(c):
    x, axis = c.data([c.pick(0, 5, 6, 8)] * 2), c.axis(2)
    if c.pick(True, False, False):
        return c.model(c.pick(11, 13), "Split", [x], 2, axis=axis)
    if c.pick(True, False):
        return c.model(18, "Split", [x], 3, axis=axis, num_outputs=3)
    return c.model(13, "Split", [x, c.either([2, 0, len(c.feeds[x]) - 2])], 3, axis=axis)


@maker
def reduction(c):
    op = c.pick(
        "ReduceMax", "ReduceMin", "ReduceMean", "ReduceSum", "ReduceProd", "ReduceL2", "ReduceLogSumExp", "ArgMax"
    )
    x = c.data(c.shape(3), c.pick(*FLOATS, "bool", "int32"), op == "ArgMax")
    if op == "ArgMax":
        return c.model(13, op, [x], axis=c.axis(3) if c.feeds[x].size else 2, keepdims=c.maybe(0))
    # ONNX Runtime 1.24 misreads a negative axis and noop_with_empty_axes for an empty tensor.
    axes = c.maybe(c.constant(c.pick([], [-1] if c.feeds[x].size else [2], [0, 2])))
    noop = c.maybe(1) if c.feeds[x].size else None
    return c.model(20, op, [x, axes], keepdims=c.maybe(0), noop_with_empty_axes=noop)


@maker
def normalization(c):
    dtype, shape, axis = c.pick(*FLOATS), [c.pick(0, 1, 2, 2), 4, 3], c.pick(None, -1, 1, -2, 2)
    x, epsilon = c.data(shape, dtype, True), c.maybe(1e-12)
    if c.pick(True, False, False):
        opset = c.pick(18, 21)
        weights = [c.data([2 if opset == 18 else 4], dtype, True) for _ in range(2)]
        return c.model(opset, "GroupNormalization", [x, *weights], num_groups=2, epsilon=epsilon)
    scale, bias = (c.either(c.numbers(shape[axis or -1 :], dtype), dtype) for _ in range(2))
    if c.pick(True, False):
        return c.model(23, "RMSNormalization", [x, scale], axis=axis, epsilon=epsilon)
    return c.model(17, "LayerNormalization", [x, scale, c.maybe(bias)], c.pick(1, 3), axis=axis, epsilon=epsilon)


@maker
def attention(c):
    dtype, heads, groups, length, past = (
        c.pick("float32", "float16"),
        4,
        c.pick(1, 2, 4),
        c.pick(1, 3),
        c.pick(None, 0, 2),
    )
    is_packed = dtype == "float32" and c.pick(True, False)  # ONNX Runtime 1.24 mixes up packed heads of float16
    q, k, v = (
        c.data([2, length, count * size] if is_packed else [2, count, length, size], dtype, True)
        for count, size in ((heads, 4), (groups, 4), (groups, 2))
    )
    mask = c.maybe(c.data([*c.pick([], [2, 1]), length, length + (past or 0)], c.pick("bool", dtype), True))
    cache = [] if past is None else [c.data([2, groups, past, size], dtype, True) for size in (4, 2)]
    counts = {"q_num_heads": heads, "kv_num_heads": groups} if is_packed else {}
    options = {"is_causal": c.maybe(1), "scale": c.maybe(0.2), "softcap": c.pick(None, None, 2.0)}
    return c.model(c.pick(23, 24), "Attention", [q, k, v, mask, *cache], 3 if cache else 1, **counts, **options)


@maker
def rotary_embedding(c):
    dtype, width, is_packed = c.pick("float32", "float16"), c.maybe(4), c.pick(True, False)
    x, positions = (
        c.data([2, 3, 16] if is_packed else [2, 2, 3, 8], dtype, True),
        c.maybe(c.either([[0, 4, 2], [1, 1, 3]])),
    )
    tables = [c.data([*([5] if positions else [2, 3]), (width or 8) // 2], dtype, True) for _ in range(2)]
    options = {"interleaved": c.maybe(1), "num_heads": 2 if is_packed else None, "rotary_embedding_dim": width}
    return c.model(23, "RotaryEmbedding", [x, *tables, positions], **options)


@maker
def einsum(c):
    sizes, dtype, spread = dict(zip("abcdE", c.shape(5, False))), c.pick("float32", "int64"), c.pick("", "...")
    terms = ["".join(c.rng.sample(list(sizes), c.rng.randint(1, 3))) for _ in range(c.pick(1, 2, 2, 3))]
    letters = sorted(set("".join(terms)))
    result = c.pick("", f" -> {spread}" + "".join(c.rng.sample(letters, c.rng.randint(0, len(letters)))))
    inputs = [
        c.data([2] * bool(spread) + [c.pick(*[sizes[letter]] * 9, 1) for letter in term], dtype, True) for term in terms
    ]
    return c.model(12, "Einsum", inputs, equation=",".join(spread + term for term in terms) + result)


@maker
def indexing(c):
    x, indices = (
        c.data([3, 4, 3], c.pick("float32", "int64", "bool")),
        np.array([[[-1, 2], [0, -3]], [[1, 1], [2, 0]], [[0, 0], [1, 2]]]),
    )
    op = c.pick("GatherElements", "GatherND", "ScatterElements", "Trilu")
    if op == "Trilu":
        return c.model(
            14, op, [c.data(c.shape(3), c.pick("float32", "bool")), c.maybe(c.either(c.pick(-1, 2)))], upper=c.maybe(0)
        )
    if op == "GatherND":
        return c.model(13, op, [x, c.either(indices)], batch_dims=c.maybe(1))
    if op == "GatherElements":
        return c.model(13, op, [x, c.either(indices)], axis=c.axis(3))
    return c.model(16, op, [x, c.either(indices[:1, :1]), c.data([1, 1, 2], c.feeds[x].dtype.name)], axis=c.axis(3))


@maker
def slicing(c):
    starts, ends = ([c.pick(-9, -2, -1, 0, 1, 3, 9, -(2**63), 2**63 - 1) for _ in range(2)] for _ in range(2))
    axes, steps = c.maybe(c.constant([-1, 0])), c.maybe(c.constant([c.pick(1, 2, -1), c.pick(1, -2)]))
    return c.model(13, "Slice", [c.data(c.shape(3), "float32"), c.either(starts), c.either(ends), axes, steps])


@maker
def counting(c):
    dtype, bounds = c.pick("int64", "int32", "float32"), c.pick((0, 7, 1), (9, -2, -4), (3, 3, 2), (5, 1, 3), (1, 8, 3))
    return c.model(11, "Range", [c.either(bound, dtype) for bound in bounds])


@maker
def rearranging(c):
    if c.pick(True, False):
        return c.model(13, "DepthToSpace", [c.data([2, 12, 2, 3], "float32")], blocksize=2, mode=c.pick("CRD", "DCR"))
    return c.model(
        11, "TopK", [c.data([3, 5], "float32", True), c.constant([2])], 2, axis=c.axis(2), largest=c.maybe(0)
    )


@maker
def quantization(c):
    dtype, shape, axis = c.pick("uint8", "int8", "int16"), c.pick([], [3]), c.axis(3)
    scale, zero = (
        c.constant(abs(c.numbers(shape, "float32")) / 50, "float32"),
        c.constant(c.numbers(shape, dtype), dtype),
    )
    if c.pick(True, False):
        return c.model(21, "QuantizeLinear", [c.data([3, 3, 3], "float32", True), scale, zero], axis=axis)
    return c.model(21, "DequantizeLinear", [c.data([3, 3, 3], dtype), scale, c.maybe(zero)], axis=axis)


def random_case(seed):
    """A model, which need not be valid, and what to feed it."""
    case = Case(random.Random(seed))
    return MAKERS[seed % len(MAKERS)](case), case.feeds
