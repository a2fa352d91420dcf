"""Repaired ONNX models load in their target, and compute what their sound twins do."""

import json

import numpy as np
import onnx
import onnxruntime
from onnx import compose, helper, parser
from support import FIXTURES, InteropTest, codes, unknot

RUNTIME = ["--target", "onnxruntime@1.24"]


def model_of(opset, text, ir=8):
    return parser.parse_model(f'<ir_version: {ir}, opset_import: ["" : {opset}]> {text}')


def run(model, batch=1):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    random, types = np.random.default_rng(0), {v.name: v.type.tensor_type.elem_type for v in model.graph.input}
    feeds = {}
    for value in session.get_inputs():
        numbers = np.asarray(random.normal(1, 2, [size if isinstance(size, int) else batch for size in value.shape]))
        dtype = helper.tensor_dtype_to_np_dtype(types[value.name])
        feeds[value.name] = (numbers if dtype.kind == "f" else np.ones_like(numbers)).astype(dtype)
    return session.run(None, feeds)


class Repairs(InteropTest):
    def repaired(self, model, *options):
        written, report = self.write("fix", model.SerializeToString(), *options)
        self.assertEqual(codes(report, "error"), [])
        self.assertTrue(report["changed"])
        self.assertEqual(self.write("fix", written, *options)[0], written)
        fixed = onnx.load_from_string(written)
        onnx.checker.check_model(fixed, full_check=True)
        return fixed

    def assert_computes_as(self, fixed, twin, batch=1):
        for ours, theirs in zip(run(fixed, batch), run(twin, batch), strict=True):
            np.testing.assert_array_equal(ours, theirs, strict=True)

    def test_the_refusals_that_have_a_repair(self):
        folder = FIXTURES / "refusals"
        cases = [c for c in json.loads((folder / "refusals.json").read_text()) if c["repair"] and ".onnx" in c["file"]]
        self.assertGreater(len(cases), 10)
        for case in cases:
            with self.subTest(case["file"]):
                fixed = self.repaired(onnx.load(folder / case["file"]), *case["flags"])
                self.assert_computes_as(fixed, onnx.load(folder / case["sound"]))

    def test_nodes_of_another_opset(self):
        graph = """g (float[2,6] x) => (float[2,4] y) {
            a = Clip <min = 0.0, max = 1.5> (x)
            b, c = Split <axis = 1, split = [2, 4]> (a)
            d = Pad <pads = [0, 1, 0, 1], value = 0.25> (b)
            e = ReduceSum <axes = [1]> (c)
            f = Squeeze <axes = [1]> (e)
            h = Unsqueeze <axes = [1]> (f)
            y = Add (d, h) }"""
        twin = model_of(10, graph)
        for opset in (11, 13, 18, 21):
            with self.subTest(opset):
                self.assert_computes_as(self.repaired(model_of(opset, graph), *RUNTIME), twin)

    def test_a_default_that_changes_is_written_out(self):
        rois = "<float[1,4] r = {0.5, 0.5, 3, 3}, int64[1] i = {0}, int64[1] s = {3}>"
        body = "p = RoiAlign <output_height = 2, output_width = 3> (x, r, i) q = Squeeze <axes = [0]> (p)"
        head = f"g (float[1,2,5,5] x) => (float[2,2,3] q, float[1,2,5,5] z) {rois}"
        twin = model_of(12, f"{head} {{ {body} z = Identity (x) }}")
        fixed = self.repaired(model_of(12, f"{head} {{ {body} z = Mish (x) }}"), *RUNTIME)
        self.assertEqual(fixed.opset_import[0].version, 18)
        np.testing.assert_array_equal(run(fixed)[0], run(twin)[0])

    def test_a_new_export_with_a_branch_on_an_old_server(self):
        graph = """g (float[2,3] x, bool c) => (float[3,2] y) <int64[2] s = {3, 2}> {
            h = Reshape <allowzero = 1> (x, s)
            y = If (c) <then_branch = a () => (float[3,2] p) { p = Sin (h) },
                        else_branch = b () => (float[3,2] q) { q = Cast <to = 1, saturate = 1> (h) }> }"""
        fixed = self.repaired(model_of(25, graph, ir=13), "--target", "onnxruntime@1.17")
        self.assertEqual((fixed.ir_version, fixed.opset_import[0].version), (9, 20))
        self.assert_computes_as(fixed, model_of(25, graph, ir=13))

    def test_a_constant_that_a_float16_conversion_missed(self):
        folder = FIXTURES / "refusals"
        fixed = self.repaired(onnx.load(folder / "fp16_constant_left_float32.onnx"), "--guess", "type-mismatch")
        self.assert_computes_as(fixed, onnx.load(folder / "fp16_constant_left_float32.sound.onnx"))

    def test_a_built_in_batch_size(self):
        graph = "g (float[batch,2,3] x) => (float[%s,6] y) <int64[2] s = {%d, 6}> { h = Reshape (x, s) y = Relu (h) }"
        fixed = self.repaired(model_of(17, graph % ("1", 1)), "--guess", "fixed-size")
        self.assert_computes_as(fixed, model_of(17, graph % ("batch", -1)), batch=4)

    def test_a_prefix_that_missed_the_subgraphs(self):
        twin = model_of(
            17,
            """g (float[2] x, bool c) => (float[2] y) { a = Relu (x) b = Neg (x) d = Abs (x)
            y = If (c) <then_branch = t () => (float[2] p) { p = Sum (a, b, d) },
                        else_branch = e () => (float[2] q) { q = Mul (a, b) }> }""",
        )
        broken = compose.add_prefix(twin, "left/")
        for branch, original in zip(broken.graph.node[-1].attribute, twin.graph.node[-1].attribute, strict=True):
            branch.CopyFrom(original)
        findings = unknot("check", "-", stdin=broken.SerializeToString())["findings"]
        self.assertEqual([(f["code"], f["count"], f["has_guess"]) for f in findings], [("undefined-input", 3, True)])
        self.assert_computes_as(self.repaired(broken, "--guess", "undefined-input"), twin)
