"""Sound graphs over a wide range of operators. Like tensorflow_damage.py, this runs on TensorFlow 1.10 too."""

import tensorflow as tf
from tensorflow.core.framework import attr_value_pb2, graph_pb2, op_def_pb2, types_pb2
from tensorflow.python.framework import function

IS_V1 = tf.__version__.startswith("1.")
v1 = tf if IS_V1 else tf.compat.v1
PLAIN_TYPES = [types_pb2.DT_FLOAT, types_pb2.DT_INT32, types_pb2.DT_INT64, types_pb2.DT_BOOL, types_pb2.DT_STRING]


def weights(*shape, **options):
    return v1.Variable(v1.truncated_normal(shape), **options) if IS_V1 else v1.get_variable(
        v1.get_default_graph().unique_name("w"), shape, use_resource=False, **options
    )  # fmt: skip


def convolutions():
    x = v1.placeholder(tf.float32, [None, 8, 8, 2], name="x")
    h = tf.nn.bias_add(v1.nn.conv2d(x, weights(3, 3, 2, 4), [1, 1, 1, 1], "SAME"), weights(4))
    h, mean, _ = v1.nn.fused_batch_norm(tf.nn.relu6(h), weights(4), weights(4))
    update = v1.assign_sub(weights(4, trainable=False), mean)
    h = v1.nn.depthwise_conv2d(tf.nn.leaky_relu(h), weights(3, 3, 4, 1), [1, 1, 1, 1], "VALID")
    h = v1.image.resize_bilinear(v1.nn.max_pool(h, [1, 2, 2, 1], [1, 2, 2, 1], "SAME"), [2, 2])
    logits = tf.matmul(tf.reshape(tf.concat(tf.split(h, 2, 3)[::-1], 3), [-1, 16]), weights(16, 3))
    labels = v1.placeholder(tf.int64, [None])
    with tf.control_dependencies([update]):
        loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
    v1.train.AdamOptimizer().minimize(loss)
    return x, tf.nn.top_k(tf.nn.softmax(logits), 2).values


def recurrence():
    x = v1.placeholder(tf.int32, [None], name="x")
    table, kernel = v1.get_variable("table", [9, 4], use_resource=True), v1.get_variable("k", [4, 4], use_resource=True)
    steps = tf.scan(lambda h, e: tf.tanh(tf.tensordot(h, kernel, 1) + e), tf.nn.embedding_lookup(table, x))
    y = v1.cond(tf.reduce_sum(steps) > 0, lambda: steps[-1], lambda: tf.cumsum(steps)[0])
    v1.train.MomentumOptimizer(0.1, 0.9).minimize(tf.norm(y))
    return x, y


def records():
    x = v1.placeholder(tf.string, [None], name="x")
    features = v1.parse_example(x, {"a": v1.FixedLenFeature([2], tf.float32), "b": v1.VarLenFeature(tf.string)})
    words = v1.string_to_hash_bucket_fast(v1.sparse_tensor_to_dense(features["b"], ""), 7)
    batches = v1.data.Dataset.range(9).map(lambda i: (i * 2, tf.as_string(i))).filter(lambda i, _: i > 1).batch(2)
    queue = v1.FIFOQueue(2, [tf.int64, tf.float32])
    queue.enqueue([tf.unique_with_counts(tf.reshape(words, [-1])).y, features["a"]])
    if hasattr(v1.data, "make_initializable_iterator"):
        v1.data.make_initializable_iterator(batches).get_next()
    else:
        batches.make_initializable_iterator().get_next()
    v1.summary.histogram("queued", queue.dequeue()[1])
    return x, tf.where(features["a"] > 0, features["a"], tf.cast(tf.one_hot(words[:, 0], 2), tf.float32))


def functions():
    @function.Defun(tf.float32, tf.int32)
    def halves(values, count):
        left, right = tf.split(values, 2)
        return tf.nn.top_k(left + right, count).values, tf.cast(count, tf.int64)

    x = v1.placeholder(tf.float32, [4], name="x")
    y = halves(x, tf.constant(1))[0]
    if hasattr(tf, "function"):
        y = tf.function(lambda v: tf.stack(tf.unstack(tf.reshape(v, [1]))) * 2, autograph=False)(y)
    return x, y


PROGRAMS = [convolutions, recurrence, records, functions]


def build(program, with_frames=True):
    """Its graph, its input and its output."""
    if not IS_V1:
        (v1.disable_control_flow_v2 if with_frames else v1.enable_control_flow_v2)()
    try:
        with tf.Graph().as_default() as graph:
            return (graph, *program())
    finally:
        if not IS_V1:
            v1.enable_control_flow_v2()


def registry():
    if IS_V1:
        from tensorflow.python import pywrap_tensorflow as c_api
    else:
        from tensorflow.python.client import pywrap_tf_session as c_api
    ops = op_def_pb2.OpList.FromString(c_api.TF_GetBuffer(c_api.TF_GetAllOpList())).op
    return [op for op in ops if not op.name.startswith("_") and not any("func" in it.type for it in op.attr)]


def any_value(attr, random):
    value, allowed = attr_value_pb2.AttrValue(), attr.allowed_values.list
    types, length = allowed.type or PLAIN_TYPES, max(attr.minimum, 1)
    if attr.HasField("default_value") and "type" not in attr.type:
        return attr.default_value
    if attr.type == "type":
        value.type = random.choice(types)
    elif attr.type == "int":
        value.i = length + random.randrange(2)
    elif attr.type == "string":
        value.s = random.choice(allowed.s or [b"a"])
    elif attr.type == "shape":
        value.shape.unknown_rank = True
    elif attr.type == "tensor":
        value.tensor.dtype = types_pb2.DT_FLOAT
    elif attr.type in ("float", "bool"):
        setattr(value, attr.type[0], True)
    elif attr.type == "list(type)":
        value.list.type.extend(random.choice(types) for _ in range(length))
    elif attr.type == "list(int)":
        value.list.i.extend([1] * max(length, 4))
    elif attr.type == "list(shape)":
        value.list.shape.add(unknown_rank=True)
    else:
        value.list.SetInParent()
    return value


def types_of(arguments, node):
    for argument in arguments:
        one = node.attr[argument.type_attr].type if argument.type_attr else argument.type
        several = [one] * (node.attr[argument.number_attr].i if argument.number_attr else 1)
        for it in node.attr[argument.type_list_attr].list.type if argument.type_list_attr else several:
            yield it, argument.is_ref


def around(op, random):
    """A graph with one node of a registered operator, a source for each input and a reader for each output."""
    graph = graph_pb2.GraphDef()
    graph.versions.producer = 0 if op.HasField("deprecation") else v1.GRAPH_DEF_VERSION
    node = graph.node.add(name="it", op=op.name)
    for attr in op.attr:
        node.attr[attr.name].CopyFrom(any_value(attr, random))
    for i, (data_type, is_reference) in enumerate(types_of(op.input_arg, node)):
        source = graph.node.add(name=f"in{i}", op="VariableV2" if is_reference else "Placeholder")
        source.attr["dtype"].type = data_type
        source.attr["shape"].shape.unknown_rank = True
        node.input.append(source.name)
    for i, (data_type, _) in enumerate(types_of(op.output_arg, node)):
        graph.node.add(name=f"out{i}", op="Identity", input=[f"it:{i}"]).attr["T"].type = data_type
    return graph
