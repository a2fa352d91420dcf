"""What info says that a run costs, against the tensors that ONNX Runtime and TensorFlow really compute."""

import numpy as np
import onnx
import onnxruntime
import tensorflow as tf
from onnx import helper, numpy_helper, parser
from support import InteropTest, unknot


def model_of(text, **weights):
    model = parser.parse_model(f'<ir_version: 10, opset_import: ["" : 23, "own" : 1]> {text}')
    model.graph.initializer.extend(numpy_helper.from_array(np.ones(s, np.float32), name) for name, s in weights.items())
    return model


def cost_of(model, *options):
    return unknot("info", "-", *options, stdin=model.SerializeToString()).get("cost")


def every_value(model, feed):
    exposed = onnx.ModelProto()
    exposed.CopyFrom(model)
    names = [name for node in model.graph.node for name in node.output]
    del exposed.graph.output[:]
    exposed.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    return feed | dict(
        zip(names, onnxruntime.InferenceSession(exposed.SerializeToString()).run(None, feed), strict=True)
    )


NETWORK = """g (float[n,3,h,8] x) => (float[n,?,?,5] y) {
  a = Conv<pads=[1,1,1,1]>(x, w)  b = Relu(a)  c = Add(a, b)  d = MaxPool<kernel_shape=[2,2], strides=[2,2]>(c)
  e = Greater(d, d)  f = Where(e, d, d)  y = MatMul(f, v) }"""


class Cost(InteropTest):
    def test_bytes_are_those_of_a_real_run(self):
        model = model_of(NETWORK, w=(6, 3, 3, 3), v=(4, 5))
        self.assertIsNone(cost_of(model))
        sizes = {k: v.nbytes for k, v in every_value(model, {"x": np.ones((2, 3, 10, 8), np.float32)}).items()}
        cost = cost_of(model, "--input", "x", "2x3x10x8")
        self.assertEqual((cost["input_bytes"], cost["output_bytes"]), (sizes["x"], sizes["y"]))
        self.assertEqual(cost["peak_bytes"], sizes["a"] + sizes["b"] + sizes["c"])
        self.assertEqual((cost["largest"]["name"], cost["largest_bytes"]), ("a", max(sizes.values())))
        self.assertEqual([row["op"] for row in cost["operators"]], ["Conv", "MatMul"])

    def test_multiply_adds_are_what_a_product_of_ones_adds_up_to(self):
        for node, shape, weight in (
            ("MatMul", (2, 3, 4), (4, 5)),
            ("MatMul", (4,), (2, 4, 5)),
            ("Gemm<transA=1, transB=1>", (4, 3), (5, 4)),
            ("Conv<group=2, strides=[2,1]>", (2, 4, 7, 6), (6, 2, 3, 2)),
            ("ConvTranspose<group=2, strides=[2,2]>", (1, 4, 3, 3), (4, 3, 2, 3)),
            ('Einsum<equation="...ij,kj->...ki">', (2, 3, 4), (5, 4)),
            ('Einsum<equation="ij,jk">', (3, 4), (4, 5)),
        ):
            with self.subTest(node):
                model = model_of(f"g (float{list(shape)} x) => (float[] y) {{ y = {node}(x, w) }}", w=weight)
                result = every_value(model, {"x": np.ones(shape, np.float32)})["y"]
                self.assertEqual(cost_of(model)["multiply_adds"], result.sum())

    def test_a_function_counts_at_each_call_and_a_choice_by_its_costlier_branch(self):
        model = model_of(
            """g (float[4,4] x, bool c) => (float[4,4] y) {
              a = own.F(x)  b = own.F(a)
              y = If(c) <then_branch = t () => (float[4,4] p) { p = Relu(a) },
                         else_branch = e () => (float[4,4] q) { q = MatMul(b, b) }> }
            <domain: "own", opset_import: ["" : 23]> F (i) => (o) { o = MatMul(i, i) }"""
        )
        cost = cost_of(model)
        self.assertEqual(cost["operators"], [{"op": "MatMul", "multiply_adds": 3 * 64}])
        self.assertEqual(cost["peak_bytes"], 3 * 64 + 1)

    def test_what_is_not_known_is_said(self):
        cost = cost_of(model_of("g (float[4,4] x) => (float[?,?] y) { a = own.Op(x)  y = MatMul(a, a) }"))
        self.assertEqual((cost["output_bytes"], cost["unmeasured_values"], cost["uncounted_nodes"]), (None, 2, 1))

    def test_tensorflow(self):
        with tf.Graph().as_default() as graph, tf.compat.v1.Session() as session:
            x = tf.compat.v1.placeholder(tf.float32, (None, 8, 8, 3), "x")
            results = {
                "Conv2D": tf.nn.conv2d(x, np.ones((3, 3, 3, 4), np.float32), 1, "VALID"),
                "DepthwiseConv2dNative": tf.nn.depthwise_conv2d(x, np.ones((2, 2, 3, 2), np.float32), [1] * 4, "VALID"),
                "BatchMatMulV2": tf.matmul(x, x, adjoint_a=True),
            }
            values = session.run(results, {x: np.ones((2, 8, 8, 3))})
        cost = cost_of(graph.as_graph_def(), "--input", "x", "2x8x8x3")
        self.assertEqual(
            {r["op"]: r["multiply_adds"] for r in cost["operators"]}, {k: v.sum() for k, v in values.items()}
        )
        self.assertEqual(cost["output_bytes"], sum(value.nbytes for value in values.values()))
