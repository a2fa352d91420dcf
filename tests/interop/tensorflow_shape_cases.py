"""Small programs that between them reach TensorFlow's rules of shapes. Each builds a graph that runs."""

from collections.abc import Callable
from functools import partial
from typing import Any

import tensorflow as tf

raw, v1 = tf.raw_ops, tf.compat.v1
Case = Callable[[], Any]


def x(*shape: int, dtype: Any = tf.float32) -> Any:
    return v1.placeholder(dtype, shape)


ints, bools, strings, complexes = (partial(x, dtype=it) for it in (tf.int32, tf.bool, tf.string, tf.complex64))


def each(names: str, *inputs: Any, **attributes: Any) -> dict[str, Case]:
    """A case for each operator. An input is the shape of a float placeholder, a function, or a constant."""

    def build(name: str) -> Any:
        values = [x(*it) if isinstance(it, tuple) else it() if callable(it) else it for it in inputs]
        return getattr(raw, name).__wrapped__(*values, **attributes)

    return {
        f"{name}{attributes or ''}{[it for it in inputs if not callable(it)]}": partial(build, name)
        for name in names.split()
    }


def invertible(*shape: int) -> Case:
    return lambda: tf.linalg.band_part(x(*shape), 0, 0)


def stepwise(step: Callable[[Any, Any], Any]) -> Any:
    return tf.scan(step, x(3, 2, 4), initializer=x(2, 5))


def growing() -> Any:
    row, shapes = x(2, 3), [tf.TensorShape([]), tf.TensorShape([None, 3])]
    return tf.while_loop(lambda i, _: i < 2, lambda i, rows: (i + 1, tf.concat([rows, row], 0)), [0, x(1, 3)], shapes)


def nested() -> Any:
    weight = x(4, 4)
    return tf.map_fn(lambda rows: tf.map_fn(lambda row: tf.linalg.matvec(weight, row), rows), x(2, 3, 4))


def recurrent() -> Any:
    first, second = x(4, 5), x(5, 5)
    return stepwise(lambda state, item: tf.tanh(item @ first + state @ second))


def branches(condition: Any) -> Any:
    a, b = x(2, 3), x(3, 4)
    return tf.cond(condition, lambda: a @ b, lambda: tf.tile(a[:, :1], [2, 4]))


def cases_by_index() -> Any:
    a = x(2, 3)
    return tf.switch_case(ints(), [lambda: a, lambda: a * 2, lambda: a[:, :1]])


def array_of_rows() -> Any:
    array = tf.TensorArray(tf.float32, 2, infer_shape=False, clear_after_read=False).write(0, x(2, 3)).write(1, x(4, 3))
    return array.concat(), array.read(1), tf.zeros([array.size()])


def variable(is_resource: bool) -> Any:
    if not is_resource:
        return raw.Assign(ref=raw.VariableV2(shape=[4, 3], dtype=tf.float32), value=x(4, 3)) @ x(3, 2)
    handle = raw.VarHandleOp(dtype=tf.float32, shape=[4, 3], shared_name="w")
    value, weight, rows = tf.ones([4, 3]), x(3, 2), ints(2, 5)
    with tf.control_dependencies([raw.AssignVariableOp(resource=handle, value=value)]):
        read = raw.ReadVariableOp(resource=handle, dtype=tf.float32)
        return read @ weight, raw.ResourceGather(resource=handle, indices=rows, dtype=tf.float32)


def folded() -> Any:
    a = x(2, 6, 4)
    batch, length, width = tf.unstack(tf.shape(a))
    heads = tf.reshape(a, [batch, length, 2, width // 2])
    return tf.tile(heads[:, : length - 1], tf.concat([tf.shape(a)[:1], [1, 1, 1]], 0)), tf.range(length * 2)


def halved() -> Any:
    image = x(1, 6, 8, 3)
    return tf.image.resize(image, tf.cast(tf.cast(tf.shape(image)[1:3], tf.float32) * 0.5, tf.int32))


def old_style(case: Case) -> Any:
    v1.disable_control_flow_v2()
    try:
        return case()
    finally:
        v1.enable_control_flow_v2()


IMAGE, VOLUME, ONES = (2, 7, 6, 4), (1, 5, 6, 4, 2), [1, 1, 1, 1]
SLIDING = {"strides": [1, 2, 2, 1]}
PATCH = {"strides": [1, 2, 1, 1], "rates": [1, 2, 1, 1], "padding": "VALID"}
EXPLICIT = {"padding": "EXPLICIT", "explicit_paddings": [0, 0, 1, 0, 1, 1, 0, 0]}
CELL = [(2, 3), (2, 3), (7, 12), (3,), (3,), (3,), (12,)]
SPARSE = [[[0, 1], [1, 2]], (2,), [2, 3]]

OPERATORS = [
    each("Abs Elu IsNan Relu6 Softmax Softplus ZerosLike L2Loss Shape Size Rank Diag MatrixDiag RandomShuffle", (2, 3)),
    each("AddV2 Atan2 Equal FloorDiv Less Maximum Pow SquaredDifference", (2, 1, 3), (4, 3)),
    each("ReluGrad SigmoidGrad Cross SoftmaxCrossEntropyWithLogits", (2, 3), (2, 3)),
    each("NotEqual", (2, 3), (3,), incompatible_shape_error=False),
    each("AddN IdentityN ShapeN Pack", lambda: [x(2, 3), x(2, 3)]),
    each("Pack", lambda: [x(2, 3), x(2, 3)], axis=-2),
    each("Select", lambda: bools(2), (2, 3), (2, 3)),
    each("Select SelectV2", lambda: bools(2, 3), (2, 3), (2, 3)),
    each("Betainc", (2, 3), (), (2, 3)),
    each("ClipByValue FakeQuantWithMinMaxVars", (2, 3), (), ()),
    each("FakeQuantWithMinMaxVarsPerChannel", (2, 3), (3,), (3,)),
    each("QuantizeV2", (2, 3), (3,), (3,), T=tf.qint8, axis=1, mode="SCALED"),
    each("QuantizeV2", (2, 3), (), (), T=tf.quint8),
    each("Bitcast", (3, 2), type=tf.float64),
    each("Bitcast", (3, 2), type=tf.int8),
    each("EnsureShape", (3, 2), shape=[None, 2]),
    each("Fill", [2, 3], ()),
    each("Range", 1, 9, 2),
    each("LinSpace", (), (), 4),
    each("OneHot", lambda: ints(2, 3), 4, (), (), axis=1),
    each("RandomUniform", [2, 3], dtype=tf.float32),
    each("RandomGamma", [2, 3], (4,)),
    each("Multinomial", (2, 3), 4),
    each("BroadcastArgs", [2, 1], [3]),
    each("Reshape BroadcastTo", (2, 3), [1, 2, 3]),
    each("Reshape", (4, 3), [2, -1]),
    each("Squeeze", (1, 3, 1), axis=[-1]),
    each("Squeeze", (1, 3, 1)),
    each("ExpandDims ArgMax Cumsum Sum Mean TopKV2 NthElement", (2, 3), 1),
    each("Transpose Tile Max", (2, 3, 4), [2, 0, 1]),
    each("Prod", (2, 3, 4), [-1, 0], keep_dims=True),
    each("Roll", (2, 3), [1], [1]),
    each("DepthToSpace SpaceToDepth", (1, 4, 6, 8), block_size=2),
    each("SpaceToBatchND", (1, 5, 4, 2), [3, 2], [[0, 1], [1, 1]]),
    each("BatchToSpaceND", (6, 2, 3, 2), [3, 2], [[0, 1], [1, 1]]),
    each("SpaceToBatch BatchToSpace", (4, 3, 4, 2), [[0, 1], [1, 1]], block_size=2),
    each("ConcatV2", lambda: [x(2, 3), x(2, 4)], -1),
    each("Concat", 1, lambda: [x(2, 3), x(2, 4)]),
    each("Unpack", (2, 3), num=3, axis=1),
    each("Split", 1, (2, 6), num_split=3),
    each("SplitV", (2, 6), [1, -1, 2], 1, num_split=3),
    each("SplitV", (2, 6), [4, 2], 1, num_split=2),
    each("Slice", (4, 5), [1, 2], [2, -1]),
    each("StridedSlice", (4, 5, 3), [1, -1], [3, -6], [1, -2]),
    each(
        "StridedSlice", (4, 5, 3), [0, 0, 1], [0, 0, 2], [1, 1, 1], new_axis_mask=1, ellipsis_mask=2, shrink_axis_mask=4
    ),
    each("StridedSlice", (4, 5, 3), [0, -4], [2, 0], [-1, -1], begin_mask=1, end_mask=2),
    each("ReverseV2", (2, 3), [1]),
    each("ReverseSequence", (2, 3), lambda: ints(2), seq_dim=1),
    each("Pad", (2, 3), [[1, 0], [2, 2]]),
    each("PadV2", (2, 3), [[1, 0], [2, 2]], ()),
    each("MirrorPad", (2, 3), [[1, 0], [2, 2]], mode="REFLECT"),
    each("MirrorPad", (2, 3), [[2, 0], [2, 2]], mode="SYMMETRIC"),
    each("Gather GatherNd", (3, 4, 2), [[0, 2], [1, 1]]),
    each("GatherV2", (2, 3, 4), lambda: ints(2, 5), 2, batch_dims=1),
    each("ScatterNd", [[0], [2]], (2, 4), [3, 4]),
    each("TensorScatterUpdate TensorScatterAdd", (3, 4), [[0], [2]], (2, 4)),
    each("DynamicPartition", (3, 4), lambda: ints(3), num_partitions=2),
    each("DynamicStitch", [[0, 2], [1]], lambda: [x(2, 3), x(1, 3)]),
    each("Where Unique UniqueWithCounts", (5,)),
    each("UniqueV2", (3, 2), [1]),
    each("ListDiff", [0, 1, 2, 3], [2]),
    each("UpperBound", (2, 3), (2, 4)),
    each("UnravelIndex", lambda: ints(3), [2, 2]),
    each("Bincount DenseBincount", lambda: ints(3), 4, (3,)),
    each("HistogramFixedWidth", (3,), [0.0, 2.0], 4),
    each("SegmentSum SegmentMax", (3, 2), [0, 0, 2]),
    each("UnsortedSegmentSum", (3, 2, 5), lambda: ints(3, 2), 4),
    each("SparseSegmentMean", (3, 2), [0, 2], [0, 1]),
    each("SparseToDense", [[0, 1], [1, 2]], [2, 3], (2,), ()),
    each("SparseFillEmptyRows", *SPARSE, ()),
    each("SparseTensorDenseMatMul", *SPARSE, (3, 4)),
    each("SparseReshape", [[0, 1], [1, 2]], [2, 3], [3, 1, 2]),
    each("InTopKV2", (2, 3), lambda: ints(2), 1),
    each("MatMul", (3, 2), (4, 3), transpose_a=True, transpose_b=True),
    each("BatchMatMul BatchMatMulV2", (2, 3, 4), (2, 5, 4), adj_y=True),
    each("Einsum", lambda: [x(2, 3, 4), x(4, 5)], equation="...ij,jk->...ki"),
    each("Cholesky MatrixInverse MatrixDeterminant LogMatrixDeterminant Lu SelfAdjointEigV2", invertible(2, 3, 3)),
    each("MatrixSolve MatrixTriangularSolve", invertible(2, 3, 3), (2, 3, 4)),
    each("MatrixSolveLs", (3, 2), (3, 4), 1.0, fast=False),
    each("Qr Svd MatrixDiagPart", (2, 3, 4)),
    each("Qr Svd", (2, 4, 3), full_matrices=True),
    each("DiagPart", (2, 3, 2, 3)),
    each("MatrixBandPart", (3, 4), 1, 1),
    each("MatrixDiagV3", (2, 3, 4), [-1, 1], -1, -1, ()),
    each("MatrixDiagV3", (2, 3), 1, -1, 5, ()),
    each("MatrixDiagPartV3", (2, 3, 4), [-1, 2], ()),
    each("MatrixSetDiagV3", (2, 3, 4), (2, 2), 2),
    each("Conv2D DepthwiseConv2dNative", IMAGE, (3, 2, 4, 6), padding="VALID", **SLIDING),
    each("Conv2D DepthwiseConv2dNative", IMAGE, (3, 2, 4, 6), **EXPLICIT, **SLIDING),
    each("Conv2D", IMAGE, (3, 2, 2, 6), padding="SAME", **SLIDING),
    each("Conv2D", IMAGE, (3, 2, 4, 5), strides=ONES, padding="VALID", dilations=[1, 2, 3, 1]),
    each("Conv3D", VOLUME, (2, 3, 2, 2, 3), strides=[1, 2, 1, 1, 1], padding="VALID"),
    each("Conv2DBackpropInput", list(IMAGE), (3, 2, 4, 5), (2, 4, 3, 5), padding="SAME", **SLIDING),
    each("Conv2DBackpropInput", [7, 6], (3, 2, 4, 5), (2, 3, 3, 5), padding="VALID", **SLIDING),
    each("DepthwiseConv2dNativeBackpropInput", list(IMAGE), (3, 2, 4, 2), (2, 4, 3, 8), padding="SAME", **SLIDING),
    each("Conv3DBackpropInputV2", list(VOLUME), (2, 2, 2, 2, 3), (1, 5, 6, 4, 3), strides=[1, *ONES], padding="SAME"),
    each("Dilation2D", IMAGE, (3, 2, 4), **PATCH),
    each("ExtractImagePatches", IMAGE, ksizes=[1, 3, 2, 1], **PATCH),
    each("AvgPool MaxPool MaxPoolWithArgmax", IMAGE, ksize=[1, 3, 2, 1], padding="VALID", **SLIDING),
    each("MaxPool", IMAGE, ksize=[1, 3, 2, 1], **EXPLICIT, **SLIDING),
    each("MaxPool", IMAGE, ksize=[1, 1, 1, 2], strides=[1, 1, 1, 2], padding="VALID"),
    each("MaxPoolV2", IMAGE, [1, 3, 2, 1], [1, 2, 2, 1], padding="SAME"),
    each("AvgPool3D MaxPool3D", VOLUME, ksize=[1, 2, 2, 2, 1], strides=[1, 2, 1, 3, 1], padding="SAME"),
    each("BiasAdd", IMAGE, (4,)),
    each("BiasAdd", IMAGE, (7,), data_format="NCHW"),
    each("FusedBatchNorm FusedBatchNormV3", IMAGE, *[(4,)] * 4, is_training=False),
    each("FusedBatchNormV3", IMAGE, (4,), (4,), (0,), (0,)),
    each("LRN", IMAGE),
    each("LSTMBlockCell", (2, 4), *CELL),
    each("BlockLSTM", 5, (5, 2, 4), *CELL),
    each("GRUBlockCell", (2, 4), (2, 3), (7, 6), (7, 3), (6,), (3,)),
    each("SparseSoftmaxCrossEntropyWithLogits", (2, 3), lambda: ints(2)),
    each("CTCGreedyDecoder", (4, 2, 3), lambda: ints(2)),
    each("ResizeArea ResizeBilinear ResizeNearestNeighbor", IMAGE, [3, 9]),
    each("CropAndResize", IMAGE, (3, 4), lambda: ints(3), [5, 2]),
    each("ExtractGlimpseV2", IMAGE, [3, 2], (2, 2)),
    each("ImageProjectiveTransformV3", IMAGE, (1, 8), [3, 2], (), interpolation="NEAREST"),
    each("AdjustContrastv2 AdjustHue", (2, 4, 3), ()),
    each("RGBToHSV", (2, 4, 3)),
    each("DrawBoundingBoxes", (2, 4, 5, 3), (2, 1, 4)),
    each("NonMaxSuppressionV3", (5, 4), (5,), 3, 0.5, 0.0),
    each("NonMaxSuppressionV4", (5, 4), (5,), 3, 0.5, 0.0, pad_to_max_output_size=True),
    each("NonMaxSuppressionV5", (5, 4), (5,), 3, 0.5, 0.0, 0.0),
    each("CombinedNonMaxSuppression", (2, 5, 1, 4), (2, 5, 3), 2, 7, 0.5, 0.0, pad_per_class=True),
    each("FFT IFFT2D", lambda: complexes(2, 4)),
    each("RFFT", (2, 8), [6]),
    each("IRFFT2D", lambda: complexes(2, 4, 5), [4, 8]),
    each("AudioSpectrogram", (20, 2), window_size=6, stride=3),
    each("Mfcc", (1, 3, 9), 16000, dct_coefficient_count=5),
    each("StringLength StringLower", lambda: strings(2, 3)),
    each("StringSplit", lambda: strings(2), " "),
    each("StringJoin", lambda: [strings(2), strings()]),
    each("ReduceJoin", lambda: strings(2, 3), [1]),
]

FEATURES = {"a": tf.io.FixedLenFeature([2], tf.float32, [0, 0]), "b": tf.io.VarLenFeature(tf.int64)}
CONTROL_FLOW: dict[str, Case] = {
    "growing loop": growing,
    "nested loops": nested,
    "recurrent loop": recurrent,
    "open branch": lambda: branches(bools()),
    "decided branch": lambda: branches(tf.identity(False)),
    "array of rows": array_of_rows,
}
CASES: dict[str, Case] = {
    **{name: case for group in OPERATORS for name, case in group.items()},
    **CONTROL_FLOW,
    **{f"old {name}": partial(old_style, case) for name, case in CONTROL_FLOW.items()},
    "case": cases_by_index,
    "call": lambda: tf.function(lambda a, b: tf.reshape(a @ b, [-1]), autograph=False)(x(2, 3), x(3, 4)),
    "resource variable": partial(variable, True),
    "reference variable": partial(variable, False),
    "folded": folded,
    "halved": halved,
    "tensordot": lambda: tf.tensordot(x(2, 3, 4), x(4, 3, 5), tf.constant([[1, 2], [1, 0]])),
    "atrous": lambda: tf.nn.atrous_conv2d(x(1, 9, 8, 2), x(3, 3, 2, 4), 2, "SAME"),
    "frames": lambda: tf.signal.stft(x(2, 40), 8, 4),
    "records": lambda: tf.io.parse_example(strings(3), FEATURES),
}
