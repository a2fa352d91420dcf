"""convert --opset, held against ONNX Runtime and against the recorded outputs of onnx's node tests.

EVERY_NODE=1 tries all node tests at all opsets, which takes some minutes.
"""

import os
import random
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
from conversion_cases import MAKERS, random_case, spoil
from onnx import helper, numpy_helper
from support import InteropTest, seeds, unknot
from test_opset_steps import NEWEST, RANDOM, run

OPSETS = range(9, NEWEST + 1)
NODE_TESTS = Path(onnx.__file__).parent / "backend/test/data/node"
EVERY_NODE = bool(os.environ.get("EVERY_NODE"))


def difference(actual, expected, tolerance):
    if actual is None:
        return "it does not run"
    for ours, theirs in zip(actual, expected, strict=True):
        if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
            return f"{ours.dtype}{ours.shape} for {theirs.dtype}{theirs.shape}"
        slack = tolerance * (100 if ours.dtype == np.float16 else 1)
        is_float = ours.dtype.kind == "f"
        if not (np.allclose(ours, theirs, slack, slack, equal_nan=True) if is_float else np.array_equal(ours, theirs)):
            return f"{ours.ravel()[:12]} for {theirs.ravel()[:12]}"
    return None


def node_tests():
    """Those of plain tensors that draw no random numbers: a name, the model, its feeds and its recorded outputs."""
    for folder in sorted(NODE_TESTS.iterdir())[:: 1 if EVERY_NODE else 23]:
        model = onnx.load(folder / "model.onnx")
        values = [*model.graph.input, *model.graph.output]
        is_plain = all(value.type.tensor_type.elem_type in (*range(1, 8), *range(9, 14)) for value in values)
        is_random = "training" in folder.name or any(node.op_type in RANDOM for node in model.graph.node)
        if is_plain and not is_random and not any(entry.domain for entry in model.opset_import):
            inputs, outputs = (
                [
                    numpy_helper.to_array(onnx.load_tensor(folder / f"test_data_set_0/{kind}_{i}.pb"))
                    for i in range(len(listed))
                ]
                for kind, listed in (("input", model.graph.input), ("output", model.graph.output))
            )
            yield folder.name, model, {value.name: array for value, array in zip(model.graph.input, inputs)}, outputs


def with_constants(model, feeds):
    """Small inputs past the first become initializers, as axes and shapes are in real models."""
    for value in list(model.graph.input[1:]):
        if feeds[value.name].size <= 8 and feeds[value.name].ndim <= 1:
            model.graph.initializer.append(numpy_helper.from_array(feeds.pop(value.name), value.name))
            model.graph.input.remove(value)
    model.ir_version = max(model.ir_version, 4)


def in_float16(model, feeds):
    for value in [*model.graph.input, *model.graph.output]:
        if value.type.tensor_type.elem_type == onnx.TensorProto.FLOAT:
            value.type.tensor_type.elem_type = onnx.TensorProto.FLOAT16
    feeds.update({name: array.astype(np.float16) for name, array in feeds.items() if array.dtype == np.float32})


class Convert(InteropTest):
    def setUp(self):
        super().setUp()
        self.tally = Counter()

    def convert(self, model, opset):
        """The result and whether it may round otherwise, or None if convert declines."""
        output = self.scratch / "output"
        report = unknot("convert", "-", "--opset", str(opset), "-o", output, stdin=model.SerializeToString())
        self.tally["converted" if "output" in report else "declined"] += 1
        if "output" not in report:
            self.assertEqual({f["code"] for f in report["findings"] if f["severity"] == "error"}, {"cannot-convert"})
            return None, False
        result = onnx.load(output)
        self.assertEqual(result.opset_import[0].version, opset)
        return result, any(change.get("rounding") for change in report["changes"])

    def test_node_tests_give_their_recorded_outputs(self):
        for name, model, feeds, recorded in node_tests():
            with_constants(model, feeds)
            if difference(run(model, feeds), recorded, 1e-3):
                continue
            seen = set()
            for opset in OPSETS if EVERY_NODE else (9, 11, 13, 18, NEWEST):
                with self.trying(f"{name}-{opset}.onnx", model.SerializeToString()):
                    result, _ = self.convert(model, opset)
                    form = result and (result.graph.SerializeToString(), *versions_in(result.graph, opset))
                    if result and form not in seen:
                        seen.add(form)
                        self.assertGreaterEqual(passes_checker(result), passes_checker(model))
                        self.assertIsNone(difference(run(result, feeds), recorded, 1e-3))
        print(dict(self.tally))
        self.assertGreater(self.tally["converted"], 3 * self.tally["declined"])

    def hold(self, name, model, trials, opsets):
        """The result of each conversion must do with each set of feeds what the model does."""
        trials = [(feeds, expected) for feeds in trials if (expected := run(model, feeds)) is not None]
        for opset in opsets if trials else ():
            with self.trying(f"{name}-{opset}.onnx", model.SerializeToString()):
                result, rounds = self.convert(model, opset)
                for feeds, expected in trials if result else ():
                    self.assertIsNone(difference(run(result, feeds), expected, 2e-4 if rounds else 2e-6))

    def test_node_tests_with_nan_infinities_float16_and_nothing(self):
        for name, model, feeds, _ in node_tests():
            if len(model.graph.node) > 1 or not model.graph.input or name.startswith("test_image"):
                continue
            rng, op = random.Random(name), model.graph.node[0].op_type
            with_constants(model, feeds)
            if rng.random() < 0.3:
                in_float16(model, feeds)
            first = model.graph.input[0].name
            trials = (
                [{**feeds, first: spoil(rng, feeds[first])}]
                if feeds[first].dtype.kind == "f" and op not in LOOSE
                else []
            )
            if feeds[first].ndim > 1 and len(feeds) == 1 and may_be_empty(name, op):
                model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "batch"
                for dim in (dim for value in model.graph.output for dim in value.type.tensor_type.shape.dim):
                    dim.Clear()
                trials.append({first: feeds[first][:0]})
            self.hold(name, model, trials, [opset for opset in OPSETS if opset == 9 or is_new_in(op, opset)])
        print(dict(self.tally))

    def test_random_nodes(self):
        for seed in seeds(12 * len(MAKERS)):
            model, feeds = random_case(seed)
            self.hold(
                f"{model.graph.name}-{seed}",
                model,
                [feeds],
                random.Random(seed).sample((9, 10, 11, 12, 13, 17, 19, 23), 2),
            )
        print(dict(self.tally))
        self.assertGreater(self.tally["converted"], 3 * self.tally["declined"])

    def test_subgraphs_and_functions_go_with_the_model(self):
        model = onnx.parser.parse_model("""
            <ir_version: 10, opset_import: ["" : 20, "local" : 1]>
            main (float[n,3,4] x, bool c) => (float[n,3,4] y) {
              f = local.F <axis = 1> (x)
              y = If (c) <then_branch = yes () => (float[n,3,4] a) { a = Softmax <axis = 1> (f) },
                          else_branch = no () => (float[n,3,4] b) { b = Gelu (f) }>
            }
            <domain: "local", opset_import: ["" : 20]>
            F <axis> (p) => (q) {
              axes = Constant <value_ints = [-1]> ()
              m = ReduceMean (p, axes)
              h = HardSwish (p)
              k = Concat <axis: int = @axis> (m)
              q = Sub (h, k)
            }""")
        x = np.linspace(-3, 3, 24, dtype=np.float32).reshape(2, 3, 4)
        self.hold("nested", model, [{"x": x, "c": np.array(c)} for c in (True, False)], (11, 13, 17, 23))
        self.assertEqual(self.tally, {"converted": 4})

    def test_a_float16_normalization_at_the_end_is_still_rounded(self):
        model = onnx.parser.parse_model("""
            <ir_version: 8, opset_import: ["" : 17]>
            main (float16[n,8] x, float16[8] scale) => (float[n,8] y) {
              square = Mul (x, x)
              normalized = LayerNormalization (square, scale)
              y = Cast <to = 1> (normalized)
            }""")
        x = np.linspace(-3, 4, 16).astype(np.float16).reshape(2, 8)
        feeds = {"x": x, "scale": x[1]}
        np.testing.assert_array_equal(run(self.convert(model, 13)[0], feeds), run(model, feeds))

    def test_a_shape_that_onnx_can_follow_survives_the_loss_of_allowzero(self):
        model = onnx.parser.parse_model("""
            <ir_version: 8, opset_import: ["" : 14]>
            main (float[12] x, float[n,3,2] like) => (float[n,3,2] y) {
              shape = Shape (like)
              y = Reshape <allowzero = 1> (x, shape)
            }""")
        x = np.arange(12, dtype=np.float32)
        self.hold("followed", model, [{"x": x, "like": x.reshape(2, 3, 2)}], [13])
        self.assertEqual(self.tally, {"converted": 1})

    def test_initializers_of_an_old_model_stay_constant(self):
        model = onnx.parser.parse_model("""
            <ir_version: 3, opset_import: ["" : 7]>
            main (float[1,1,2,2] x, float[1] w) => (float[1,1,4,4] y) <float[1] w = {2}> {
              m = Mul (x, w)
              d, mask = Dropout (m)
              y = Upsample <scales = [1.0, 1.0, 2.0, 2.0]> (d)
            }""")
        self.hold("old", model, [{"x": np.arange(4, dtype=np.float32).reshape(1, 1, 2, 2)}], (9, 10, 13))
        result, _ = self.convert(model, 13)
        self.assertEqual([value.name for value in result.graph.input], ["x"])
        self.assertEqual(result.ir_version, helper.find_min_ir_version_for(result.opset_import))


# What these make of a NaN is left open, and some of their kernels then read out of bounds.
LOOSE = {"NonMaxSuppression", "QuantizeLinear", "Range", "TopK", "Unique"}


def passes_checker(model):
    """A few of onnx's own test models do not."""
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


def may_be_empty(name, op):
    """Given an empty tensor, ONNX Runtime crashes in some kernels, and its reductions misread some axes."""
    return op not in ("LpNormalization", "LRN", "OneHot", "TopK") and not (
        op.startswith(("Arg", "Reduce")) and ("negative" in name or "noop" in name)
    )


def is_new_in(op, opset):
    """Whether the operator has a new version at this opset or the next."""
    return any(onnx.defs.has(op, at) and onnx.defs.get_schema(op, at).since_version == at for at in (opset, opset + 1))


def versions_in(graph, opset):
    return sorted({(node.op_type, onnx.defs.get_schema(node.op_type, opset).since_version) for node in graph.node})
