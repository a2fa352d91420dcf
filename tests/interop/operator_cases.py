"""Small models with one fault of an operator or a type each, or none. Each is the code that it gets, words that the
finding holds, and the model."""

import onnx.parser
from onnx import helper

X = "float[2] x"
IMAGE = "float[1,4,4,4] x, float[4,4,1,1] w, float[4] s"


def model(inputs, nodes, opset=17, ir=8, stored="", functions="", edit=None):
    """The nodes make z, whose size is the output, so that no declaration has a say."""
    imports = f'"": {opset}, "com.microsoft": 1, "local": 1, "mine": 1'
    text = f"<ir_version: {ir}, opset_import: [{imports}]> g ({inputs}) => (int64 y) {stored} {{ {nodes} y = Size(z) }}"
    parsed = onnx.parser.parse_model(text + functions)
    if edit:
        edit(parsed.graph)
    return parsed


def function(body, opset=17, attributes=""):
    return f'<domain: "local", opset_import: ["": {opset}]> F {attributes} (a) => (b) {{ {body} }}'


def weights(edit, nodes="z = Add(x, w)"):
    return model(X, nodes, stored="<float[2] w = {1, 2}>", edit=lambda graph: edit(graph.initializer[0]))


def raw(length):
    def edit(tensor):
        tensor.ClearField("float_data")
        tensor.raw_data = bytes(length)

    return edit


def softmax(edit):
    return model(X, "z = Softmax<axis = 0>(x)", edit=lambda graph: edit(graph.node[0].attribute))


def branches(condition, stored=""):
    nodes = "z = If(c)<then_branch = a () => (double[2] p) { p = Neg(x) }, "
    return model(
        f"double[2] x{condition}", nodes + "else_branch = b () => (double[2] q) { q = Tan(x) }>", stored=stored
    )


def loop(edit):
    body = "(int64 i, bool c, float[2] v) => (bool d, float[2] w)"
    body += " { d = Identity(c) k = Constant<value = float[1] {1}>() w = Add(v, k) }"
    nodes = f"z = Loop(n, , x)<body = b {body}>"
    return model(X + ", int64 n", nodes, edit=lambda graph: edit(graph.node[0].attribute[0].g))


def classical(node, inputs="float[1,2] x", version=3):
    """`node` makes t."""
    parsed = model(inputs, f"t = ai.onnx.ml.{node} z = Constant<value = float[1] {{1}}>()", opset=21, ir=10)
    parsed.opset_import.add(domain="ai.onnx.ml", version=version)
    return parsed


def stump(splits="float[1] {0.5}", leaves="0, 0"):
    node = f"TreeEnsemble<n_targets = 1, tree_roots = [0], nodes_splits = {splits}, nodes_modes = uint8[1] {{0}}, "
    node += "nodes_featureids = [0], nodes_trueleafs = [1], nodes_truenodeids = [0], nodes_falseleafs = [1], "
    node += f"nodes_falsenodeids = [1], leaf_targetids = [{leaves}], leaf_weights = float[2] {{1, 2}}>(x)"
    return classical(node, version=5)


SOFTMAX_OF = function("b = Softmax<axis: int = @k>(a)", attributes="<k>")
HALVES = "<float16[2] a = {0, 0}, float16[2] b = {0, 0}, float[2] c = {1, 2}>"

CASES = [
    ("unknown-op", "Did you mean Relu?", model(X, "z = relu(x)")),
    ("unknown-op", "com.microsoft has an operator of this name", model(X, "z = FastGelu(x)")),
    ("unknown-op", "no function of the model defines it", model(X, "z = mine.Thing(x)")),
    ("unknown-op", "Did you mean QuickGelu?", model(X, "z = com.microsoft.QuikGelu(x)")),
    ("unknown-op", "its exporter had no translation", model(X, "z = ATen(x)")),
    ("unknown-op", "ONNX Runtime's own", model(X, "z = SimplifiedLayerNormalization(x, x)")),
    (
        "missing-function",
        "other functions of this domain",
        model(X, "z = local.G(x)", functions=function("b = Neg(a)")),
    ),
    ("missing-function", "in the domain local", model(X, "z = mine.F(x)", functions=function("b = Neg(a)"))),
    ("op-too-new", "needs opset 18", model(X, "z = Mish(x)")),
    ("op-too-new", "needs opset 21", model(IMAGE, "z = GroupNormalization<num_groups = 2>(x, s, s)")),
    ("op-too-new", "so only it takes the model", model(X, "z = LayerNormalization(x, x)", opset=14)),
    ("unknown-op", "TensorRT plugin", model(X, "z = EfficientNMS_TRT(x, x)")),
    ("op-too-new", "needs opset 18", model(X, "z = local.F(x)", functions=function("b = Mish(a)"))),
    ("op-deprecated", "Resize", model(IMAGE, "z = Upsample(x, s)")),
    ("op-deprecated", "Mul and Add", model(X, "z = Affine<alpha = 1.0, beta = 1.0>(x)")),
    (None, "", model(X, "z = Affine<alpha = 1.0, beta = 1.0>(x)", opset=9)),
    (
        "opset-conflict",
        "model's 18",
        model(X, "z = local.F(x)", 18, functions=function("b = ReduceMax<axes = [0]>(a)")),
    ),
    ("opset-conflict", "loads the model", model(X, "z = local.F(x)", functions=function("b = Relu(a)", 13))),
    (None, "", model(X, "z = local.F(x)", functions=function("b = Neg(a)", 13))),
    ("input-count", "has 1 input, and takes 2", model(X, "z = Add(x)")),
    ("input-count", "axes is an attribute until opset 13", model(X + ", int64[1] a", "z = Unsqueeze(x, a)", opset=12)),
    ("input-count", "required input A empty", model(X, 'z = Add("", x)')),
    ("input-count", "empty", model(X, 'z = Concat<axis = 0>(x, "", x)')),
    ("output-count", "has 2 outputs, and makes 1", model(X, "z, t = Relu(x)")),
    ("output-count", "training_mode", model(IMAGE, "z = BatchNormalization<training_mode = 1>(x, s, s, s, s)")),
    ("unknown-attribute", "Did you mean keepdims?", model(X, "z = ReduceMax<keep_dims = 1>(x)")),
    ("unknown-attribute", "opset was probably raised to 13", model(X, "z = Unsqueeze<axes = [0]>(x)", opset=13)),
    ("unknown-attribute", "saturate = 1 is its default", model(X, "z = Cast<to = 1, saturate = 1>(x)")),
    (None, "", model(X, "z = LayerNormalization<anything = 1>(x, x)")),
    (None, "", model(X, "z = Relu<__internal = 1>(x)")),
    ("missing-attribute", "axis", model(X, "z = Concat(x, x)")),
    ("missing-attribute", "Set num_outputs to 2", model(X, "z, t = Split(x)", opset=18)),
    ("missing-attribute", "Set num_outputs to 2", model("float[n] x", "z, t = Split(x)", opset=18)),
    ("missing-attribute", "has no value", model(X, "z = Constant()")),
    ("attribute-type", "needs an int for its attribute axis, and has a float", model(X, "z = Softmax<axis = 0.0>(x)")),
    ("attribute-type", "does not state the type", softmax(lambda it: it[0].ClearField("type"))),
    ("attribute-type", "another kind of value", softmax(lambda it: setattr(it[0], "f", 1))),
    ("attribute-type", "twice", softmax(lambda it: it.append(helper.make_attribute("axis", -1)))),
    ("attribute-type", "no name", softmax(lambda it: it[0].ClearField("name"))),
    (None, "", softmax(lambda it: it[0].ClearField("i"))),
    (None, "", model(X, "z = local.F<k = 0>(x)", functions=SOFTMAX_OF)),
    ("attribute-value", "SAME_UPPER", model(IMAGE, 'z = Conv<auto_pad = "SAME">(x, w)')),
    ("attribute-value", "no element type", model(X, "z = Cast<to = 99>(x)")),
    ("attribute-value", "fmod = 1", model(X, "z = Mod(x, x)")),
    ("attribute-value", "more than one value", model(X, "z = Constant<value_float = 1.0, value_int = 2>()")),
    (None, "", model(IMAGE, 'z = Conv<auto_pad = "">(x, w)')),
    ("type-not-allowed", "needs bool", model(X, "z = Not(x)")),
    ("type-not-allowed", "valid at opset 14 and later", model("int32[2] x", "z = Relu(x)", opset=13)),
    ("type-not-allowed", "a sequence of float32", model(X, "s = SequenceConstruct(x) z = Neg(s)")),
    ("type-not-allowed", "int64", model("int64[2] x", "z = local.F(x)", functions=function("b = Sqrt(a)"))),
    ("type-not-allowed", "opset 9, which allows it", model(X, "z = Constant<value = int64[1] {2}>()", opset=8)),
    (
        "type-mismatch",
        "The other 2 float initializers are float16",
        model("float16[2] x", "t = Sum(x, a, b) z = Mul(t, c)", stored=HALVES),
    ),
    ("type-mismatch", "Convert c to float16", model("float16[2] x", "z = Add(c, x)", stored="<float[2] c = {1, 2}>")),
    ("type-mismatch", "X and Y", model(X + ", bool[2] c, double[2] d", "z = Where(c, x, d)")),
    ("type-mismatch", "Make the Cast", model("float16[2] x", "t = Cast<to = 1>(x) z = Add(x, t)")),
    ("no-kernel", "float64", model("double[2] x", "z = Tan(x)")),
    ("no-kernel", "float64", model("double[2] x", "unread = Tan(x) z = Neg(x)")),
    ("no-kernel", "at opset 5", model(X, "z = Neg(x)", opset=5, ir=3)),
    ("no-kernel", "both auto_pad and pads", model(IMAGE, 'z = Conv<auto_pad = "VALID", pads = [0, 0, 0, 0]>(x, w)')),
    ("no-kernel", "SAME and dilations", model(IMAGE, 'z = Conv<auto_pad = "SAME_UPPER", dilations = [2, 2]>(x, w)')),
    ("no-kernel", "float64", branches(", bool c")),
    ("no-kernel", "float64", branches("", "<bool c = {1}>")),  # the optimizer drops that branch
    ("no-kernel", "optimizer removes", model("bfloat16[2] x", "t = Dropout(x) z = Cast<to = 1>(t)")),
    (None, "", model("float x", "z = ReduceMax<axes = [-1]>(x)", opset=9)),
    (None, "", model("float x", "axes = Neg(k) z = ReduceSum(x, axes)", stored="<int64[1] k = {0}>")),
    (None, "", model("float16[2] x", "z = Tan(x)")),  # casts around it
    (None, "", model(X, "z = Mish(x)", opset=18)),  # expands its function
    (None, "", model("double[2] x", 'z = Gelu<approximate = "tanh">(x)', opset=20, ir=9)),
    (None, "", classical("ZipMap<classlabels_int64s = [0, 1]>(x)")),
    (None, "", classical('DictVectorizer<string_vocabulary = ["a"]>(x)', "map(string, float) x")),
    (None, "", classical("CastMap(x)", "map(int64, float) x")),
    (None, "", stump()),
    ("attribute-value", "3 values in its attribute leaf_targetids, and 2", stump(leaves="0, 0, 0")),
    ("attribute-value", "holds float64", stump(splits="double[1] {0.5}")),
    (
        "attribute-value",
        "keys_floats, and 1 in values_int64s",
        classical("LabelEncoder<keys_floats = [1.0, 2.0], values_int64s = [1]>(x)"),
    ),
    ("missing-attribute", "cats_int64s or cats_strings", classical("OneHotEncoder(x)")),
    ("missing-attribute", "ONNX Runtime needs it", classical("Scaler<scale = [2.0]>(x)")),
    (
        "attribute-value",
        "a zero point of uint8",
        model(X + ", float s, uint8 p", "z = QuantizeLinear<output_dtype = 3>(x, s, p)", opset=21, ir=10),
    ),
    ("opset-too-new", "function imports opset 26", model(X, "z = Neg(x)", 25, 13, "", function("b = Neg(a)", 26))),
    (None, "", loop(lambda it: it.input[2].ClearField("type"))),
    ("untyped-io", "w has no element type", loop(lambda it: it.output[1].type.tensor_type.ClearField("elem_type"))),
    ("attribute-type", "another kind of value", loop(lambda it: setattr(it.node[1].attribute[0], "i", 3))),
    ("attribute-type", "a list of floats", loop(lambda it: setattr(it.node[1].attribute[0], "name", "value_floats"))),
    ("tensor-size", "holds 4 bytes, and its type and dims call for 8", weights(raw(4))),
    ("tensor-size", "8 bytes for each element", weights(raw(16))),
    ("tensor-size", "nothing reads it", weights(raw(4), "z = Neg(x)")),
    ("tensor-size", "holds 3 numbers, and its type and dims call for 2", weights(lambda it: it.float_data.append(3))),
    ("tensor-size", "more than one field", weights(lambda it: it.int32_data.append(3))),
    ("tensor-size", "no known type", weights(lambda it: setattr(it, "data_type", 99))),
    ("tensor-size", "holds 1 number", model(X, "z = Constant<value = int64[2] {2}>()")),
    ("untyped-io", "input x has no type", model(X, "z = Neg(x)", edit=lambda it: it.input[0].ClearField("type"))),
    ("untyped-io", "as int64[]", model(X, "z = Neg(x)", edit=lambda it: it.output[0].ClearField("type"))),
    ("untyped-io", "no shape", model("float[] x", "z = Neg(x)")),
]
