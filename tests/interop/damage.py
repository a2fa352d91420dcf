"""Sound models, and one careless edit to each, chosen by a seed."""

import numpy as np
import onnx
import onnx.parser
from onnx import helper, numpy_helper

# Each input named w... becomes an initializer when the model is damaged.
MODELS = [
    """<ir_version: 8, opset_import: ["": 13]>
    classifier (float[n,3,8,8] x, float[4,3,3,3] w1, float[4] w2, float[5,16] w3, float[5] w4) => (int64[n] y) {
      c = Conv<pads = [1, 1, 1, 1], kernel_shape = [3, 3]>(x, w1, w2)
      b = BatchNormalization<epsilon = 0.001>(c, w2, w2, w2, w2)
      a = LeakyRelu<alpha = 0.1>(b)
      p = MaxPool<kernel_shape = [4, 4], strides = [4, 4]>(a)
      f = Flatten<axis = 1>(p)
      g = Gemm<transB = 1>(f, w3, w4)
      s = Softmax<axis = 1>(g)
      y = ArgMax<axis = 1, keepdims = 0>(s)
    }""",
    """<ir_version: 8, opset_import: ["": 17, "local": 1]>
    encoder (int64[n,t] ids, float[9,8] w1, float[8] w2, float[8,8] w3) => (float[n,8] y) {
      e = Gather<axis = 0>(w1, ids)
      h = LayerNormalization<axis = -1>(e, w2, w2)
      q = MatMul(h, w3)
      lead = Shape<end = 2>(q)
      heads = Constant<value = int64[2] {2, 4}>()
      shape = Concat<axis = 0>(lead, heads)
      r = Reshape(q, shape)
      k = Transpose<perm = [0, 2, 3, 1]>(r)
      v = Transpose<perm = [0, 2, 1, 3]>(r)
      scores = MatMul(v, k)
      p = local.Attend<axis = 3>(scores, v)
      back = Transpose<perm = [0, 2, 1, 3]>(p)
      whole = Shape(q)
      o = Reshape(back, whole)
      sum = Add(o, e)
      y = ReduceMean<axes = [1], keepdims = 0>(sum)
    }
    <domain: "local", opset_import: ["": 17]> Attend <axis> (s, v) => (o) {
      p = Softmax<axis: int = @axis>(s)
      o = MatMul(p, v)
    }""",
    """<ir_version: 8, opset_import: ["": 16]>
    decoder (float[n,4] x, float[4,4] w1) => (float[n,2] y) {
      steps = Constant<value = int64 {3}>()
      go = Constant<value = bool {1}>()
      last = Loop<body = step (int64 i, bool c, float[n,4] state) => (bool again, float[n,4] next) {
        again = Less(i, steps)
        mixed = MatMul(state, w1)
        next = Tanh(mixed)
      }>(steps, go, x)
      left, right = Split<axis = 1>(last)
      low = Constant<value = float {0}>()
      clipped = Clip(left, low)
      mask = Greater(right, low)
      gate = Cast<to = 1>(mask)
      y = Mul(clipped, gate)
    }""",
]


def sound_model(random):
    model = onnx.parser.parse_model(random.choice(MODELS))
    for value in [it for it in model.graph.input if it.name.startswith("w")]:
        dims = [dim.dim_value for dim in value.type.tensor_type.shape.dim]
        model.graph.initializer.append(numpy_helper.from_array(np.ones(dims, np.float32), value.name))
        model.graph.input.remove(value)
    return model


def any_node(model, random, fits=lambda node: node.input):
    bodies = [it.g.node for node in model.graph.node for it in node.attribute] + [it.node for it in model.functions]
    return random.choice([node for nodes in [model.graph.node, *bodies] for node in nodes if fits(node)])


def any_constant(model, random):
    nodes = [node for node in model.graph.node if node.op_type == "Constant"]
    return random.choice([*model.graph.initializer, *(node.attribute[0].t for node in nodes)])


def has_plain_attribute(node):
    return node.input and any(it.type != it.GRAPH and not it.ref_attr_name for it in node.attribute)


def swap_operator(model, random):
    node = any_node(model, random)
    node.op_type = random.choice([node.op_type.upper(), "Celu", "HardSwish", "Gelu", "Scatter", "And", "Sub", "Erf"])


def move_opset(model, random):
    model.opset_import[0].version = random.choice([7, 10, 12, 14, 18, 20, 22, 60])


def move_ir_version(model, random):
    model.ir_version = random.choice([9, 10, 30])


def drop_attribute(model, random):
    node = any_node(model, random, has_plain_attribute)
    node.attribute.remove(random.choice(node.attribute))


def add_attribute(model, random):
    name, value = random.choice([("keepdims", 1), ("axes", [1]), ("beta", 0.5), ("mode", "constant")])
    any_node(model, random).attribute.append(helper.make_attribute(name, value))


def change_attribute_kind(model, random):
    attribute = random.choice(any_node(model, random, has_plain_attribute).attribute)
    attribute.CopyFrom(helper.make_attribute(attribute.name, random.choice([1, 1.0, "1", [1], [1.0]])))


def change_input_count(model, random):
    node = any_node(model, random)
    node.input[:] = random.choice([node.input[:-1], [*node.input, node.input[0]], ["", *node.input[1:]]])


def rewire(model, random):
    index = random.randrange(1, len(model.graph.node))
    node = model.graph.node[index]
    if node.input:
        node.input[random.randrange(len(node.input))] = random.choice(model.graph.node[:index]).output[0]


def retype_constant(model, random):
    tensor = any_constant(model, random)
    array = numpy_helper.to_array(tensor).astype(random.choice(["float16", "float64", "int32", "int64"]))
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def cut_data(model, random):
    tensor = random.choice(model.graph.initializer)
    tensor.raw_data = tensor.raw_data[: random.randrange(len(tensor.raw_data))]


def retype_declaration(model, random):
    value = random.choice([*model.graph.input, *model.graph.output])
    value.type.tensor_type.elem_type = random.choice([0, 1, 6, 7, 10, 11])


EDITS = [
    swap_operator,
    move_opset,
    move_ir_version,
    drop_attribute,
    add_attribute,
    change_attribute_kind,
    change_input_count,
    rewire,
    retype_constant,
    cut_data,
    retype_declaration,
]


def damaged(random):
    model = sound_model(random)
    random.choice(EDITS)(model, random)
    return model
