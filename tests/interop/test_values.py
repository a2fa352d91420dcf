"""Each warning about numbers is true in ONNX Runtime, and what is read of the weights is what NumPy reads."""

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper, parser
from support import InteropTest, codes, unknot

f16, f32 = np.float16, np.float32
INF, NAN = np.inf, np.nan
ROWS = np.array([[0, 0, 0, 0], [1, 2, 3, 4]])
MASK = np.array([[1, 1, 0, 1], [1, 0, 0, 1]])


def model_of(nodes, constants, inputs="float[2,4] x", output="float[2,4] y", opset=18):
    """`inputs` may name one of the constants, which is then a default."""
    model = parser.parse_model(
        f'<ir_version: 10, opset_import: ["" : {opset}]> g ({inputs}) => ({output}) {{ {nodes} }}'
    )
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(v), name) for name, v in constants.items())
    return model


def half(nodes, constants, inputs="float16[2,4] x"):
    return model_of(nodes, constants, inputs, "float16[2,4] y")


def run(model):
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model.SerializeToString() if hasattr(model, "graph") else model, options)
    types = {"tensor(float)": f32, "tensor(float16)": f16, "tensor(bool)": bool}
    feeds = {v.name: (MASK if v.name == "m" else ROWS).astype(types[v.type]) for v in session.get_inputs()}
    return session.run(None, feeds)[0]


def with_element(shape, index, number):
    numbers = np.random.default_rng(0).normal(size=shape).astype(f32)
    numbers[index] = number
    return numbers


RMS = "s = Mul(x, x) v = ReduceMean(s, axes) e = Add(v, eps) r = Sqrt(e) y = Div(x, r)"
AXES = {"axes": [-1]}
TIMES_MASK = "k = Sub(one, m) b = Mul(k, neg) s = Add(x, b) y = Softmax(s)"
MASKED = "float16[2,4] x, float16[2,4] m"
BATCH = {"g": np.ones(4, f32), "b": np.zeros(4, f32), "mean": np.zeros(4, f32)}
WIDE = "h = MatMul(x, w) y = MatMul(h, back)"
BACK = {"back": np.ones((16, 4), f32)}

# The code, and whether a guess cures it.
FAULTS = {
    "an added epsilon": ("zero-epsilon", True, half(RMS, {"eps": f16(1e-12), **AXES})),
    "a float32 epsilon of 0": ("zero-epsilon", True, model_of(RMS, {"eps": f32(0), **AXES})),
    "a cast epsilon": ("zero-epsilon", True, half("eps = Cast<to=10>(wide) " + RMS, {"wide": f32(1e-12), **AXES})),
    "a floor": (
        "zero-epsilon",
        True,
        half(
            "n = ReduceL2(x, axes) c = Clip(n, eps) s = Shape(x) e = Expand(c, s) y = Div(x, e)",
            {"eps": f16(0), **AXES},
        ),
    ),
    "a reciprocal": (
        "zero-epsilon",
        True,
        half("n = ReduceL2(x, axes) e = Add(eps, n) r = Reciprocal(e) y = Mul(x, r)", {"eps": f16(0), **AXES}),
    ),
    "a logarithm": ("zero-epsilon", True, half("e = Add(x, eps) y = Log(e)", {"eps": f16(0)})),
    "an attribute": ("zero-epsilon", True, model_of("y = LayerNormalization<epsilon=0.0>(x, g)", {"g": BATCH["g"]})),
    "a dead channel": (
        "zero-epsilon",
        True,
        model_of("y = BatchNormalization<epsilon=0.0>(x, g, b, mean, v)", {**BATCH, "v": f32([1, 0, 1, 1])}),
    ),
    "a divisor": ("zero-divisor", False, model_of("y = Div(x, std)", {"std": f32([1, 0, 2, 3])})),
    "a mask": ("infinite-constant", True, half(TIMES_MASK, {"one": f16(1), "neg": f16(-INF)}, MASKED)),
    "a cast mask": (
        "infinite-constant",
        True,
        half("neg = Cast<to=10>(low) " + TIMES_MASK, {"one": f16(1), "low": np.finfo(f32).min}, MASKED),
    ),
    "a filled mask": (
        "infinite-constant",
        True,
        model_of(
            "s = Shape(x) f = ConstantOfShape<value=float[1] {-inf}>(s) b = Mul(f, m) y = Add(x, b)",
            {},
            "float[2,4] x, float[2,4] m",
        ),
    ),
    "plus infinity in a softmax": (
        "infinite-constant",
        False,
        model_of("s = Add(x, b) y = Softmax(s)", {"b": f32([0, INF, 0, 0])}),
    ),
    "an infinite weight": (
        "infinite-constant",
        False,
        model_of(WIDE, {"w": with_element((4, 16), (2, 7), -INF), **BACK}),
    ),
    "an infinite bias": (
        "infinite-constant",
        False,
        model_of(
            "h = Gemm(x, w, b) y = MatMul(h, back)",
            {"w": np.ones((4, 16), f32), "b": with_element(16, 3, -INF), **BACK},
        ),
    ),
    "a NaN": ("nan-constant", False, model_of("y = Add(x, c)", {"c": f32(NAN)})),
    "a NaN in a node": ("nan-constant", False, model_of("c = Constant<value_float=nan>() y = Mul(x, c)", {})),
    "a NaN in a weight": ("nan-constant", False, model_of(WIDE, {"w": with_element((4, 16), (2, 7), NAN), **BACK})),
    "a variance": (
        "negative-variance",
        False,
        model_of("y = BatchNormalization(x, g, b, mean, v)", {**BATCH, "v": f32([1, -0.5, 1, 1])}),
    ),
    "a written-out variance": (
        "negative-variance",
        False,
        model_of("e = Add(v, eps) r = Sqrt(e) y = Div(x, r)", {"v": f32([1, -0.5, 1, 1]), "eps": f32(1e-5)}),
    ),
}

CAUSAL = np.triu(np.full((8, 8), -INF, f32), 1)
CHOSEN = "float[2,4] x, bool[2,4] m"
IDIOMS = {
    "an epsilon": half(RMS, {"eps": f16(1e-5), **AXES}),
    "a variance that is clipped at 0": half(
        "v = ReduceMean(x, axes) c = Max(v, zero) e = Add(c, eps) r = Sqrt(e) y = Div(x, r)",
        {"zero": f16(0), "eps": f16(1e-5), **AXES},
    ),
    "a sum that starts at 0": model_of("a = Sigmoid(x) s = Add(a, zero) y = Div(x, s)", {"zero": f32(0)}),
    "a folded batch norm": model_of("y = BatchNormalization<epsilon=0.0>(x, g, b, mean, g)", BATCH),
    "a variance that rounding made negative": model_of(
        "y = BatchNormalization(x, g, b, mean, v)", {**BATCH, "v": f32([1, -1e-9, 1, 1])}
    ),
    "a safe division": model_of(
        "d = Div(x, c) z = Equal(c, zero) y = Where(z, x, d)", {"c": f32([1, 0, 1, 1]), "zero": f32(0)}
    ),
    "a chosen mask": model_of("s = Where(m, x, neg) y = Softmax(s)", {"neg": f32(-INF)}, CHOSEN),
    "an added mask": model_of(
        "s = Add(x, b) t = Mul(s, two) y = Softmax(t)", {"b": f32([0, -INF, 0, 0]), "two": f32(2)}
    ),
    "a subtracted mask": model_of("s = Sub(x, b) y = Softmax(s)", {"b": f32([0, INF, 0, 0])}),
    "a causal table": model_of(
        "b = Slice(table, starts, ends) s = Add(x, b) y = Softmax(s)",
        {"table": CAUSAL, "starts": [0, 0], "ends": [2, 4]},
    ),
    "ones times minus infinity": model_of(
        "n = Shape(x) o = ConstantOfShape<value=float[1] {1}>(n) f = Mul(o, neg) s = Where(m, x, f) y = Softmax(s)",
        {"neg": f32(-INF)},
        CHOSEN,
    ),
    "a product that is chosen from": model_of(
        "k = Cast<to=1>(m) p = Mul(k, neg) s = Where(m, p, x) y = Exp(s)", {"neg": f32(-INF)}, CHOSEN
    ),
    "the lowest float": model_of(TIMES_MASK, {"one": f32(1), "neg": np.finfo(f32).min}, "float[2,4] x, float[2,4] m"),
    "bounds": model_of("y = Clip(x, low, high)", {"low": f32(-INF), "high": f32(INF)}),
    "anchors that are out of the image": model_of(
        "a = Slice(anchors, starts, ends) s = Add(x, a) y = Sigmoid(s)",
        {"anchors": with_element((8, 8), (1, 1), INF), "starts": [0, 0], "ends": [2, 4]},
    ),
    "a NaN for what is missing": model_of(
        "g = Where(m, x, none) n = IsNaN(g) y = Where(n, x, g)", {"none": f32(NAN)}, CHOSEN
    ),
}


class Warnings(InteropTest):
    def warnings(self, model, *options):
        return codes(unknot("check", "-", *options, stdin=model.SerializeToString()), "error", "warning")

    def test_each_fault_gives_the_bad_result_and_each_guess_cures_it(self):
        for name, (code, has_cure, model) in FAULTS.items():
            with self.subTest(name):
                self.assertFalse(np.isfinite(run(model)).all())
                self.assertEqual(self.warnings(model, "--weights"), [code])
                self.assertEqual(self.warnings(model), [] if "weight" in name else [code])
                self.assertEqual(self.warnings(model, "--only", "shapes"), [])
                self.assertFalse(self.write("fix", model.SerializeToString())[1]["changed"])
                written, report = self.write("fix", model.SerializeToString(), "--guess", code)
                self.assertEqual(report["changed"], has_cure)
                if has_cure:
                    self.assertEqual(codes(report, "error", "warning"), [])
                    onnx.checker.check_model(written, full_check=True)
                    self.assertTrue(np.isfinite(run(written)).all())

    def test_idioms_of_working_models_draw_no_warning(self):
        for name, model in IDIOMS.items():
            with self.subTest(name):
                self.assertTrue(np.isfinite(run(model)).all())
                self.assertEqual(self.warnings(model, "--weights"), [])

    def test_a_default_that_the_caller_may_replace_draws_none(self):
        for nodes, number in (("y = Div(x, c)", 0), ("y = Add(x, c)", NAN), ("y = Mul(x, c)", -INF)):
            model = model_of(nodes, {"c": f32(number)}, "float[2,4] x, float c")
            self.assertEqual(self.warnings(model, "--weights"), [])

    def test_a_guess_leaves_a_shared_constant_to_its_other_readers(self):
        model = half(
            RMS.replace("y =", "n =") + " z = Equal(x, eps) y = Where(z, one, n)",
            {"eps": f16(0), "one": f16(1), **AXES},
        )
        model.graph.output.append(helper.make_tensor_value_info("n", onnx.TensorProto.FLOAT16, [2, 4]))
        written, report = self.write("fix", model.SerializeToString(), "--guess", "zero-epsilon")
        self.assertTrue(report["changed"])
        np.testing.assert_array_equal(run(written), run(model))

    def test_a_bad_scale_loses_the_values(self):
        def quantized(scale):
            return model_of(
                "q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z)", {"s": f32(scale), "z": np.uint8(0)}
            )

        np.testing.assert_array_equal(run(quantized(0.5)), ROWS)
        self.assertEqual(self.warnings(quantized(0.5)), [])
        for scale in (0, -0.5, INF, NAN):
            with self.subTest(scale):
                self.assertFalse((run(quantized(scale))[1] == ROWS[1]).any())
                self.assertEqual(self.warnings(quantized(scale), "--weights"), ["quantization-scale"])

    def test_scales_of_blocks_may_be_zero_or_negative(self):
        constants = {"q": np.ones((4, 4), np.int8), "s": f32([[0, -1, 1, 1], [1, 1, 1, 1]])}
        model = model_of("w = DequantizeLinear<axis=0, block_size=2>(q, s) y = MatMul(x, w)", constants, opset=21)
        self.assertTrue(np.isfinite(run(model)).all())
        self.assertEqual(self.warnings(model, "--weights"), [])

    def test_a_variance_in_float16_is_a_note(self):
        report = unknot("check", "-", "--strict", stdin=IDIOMS["an epsilon"].SerializeToString())
        self.assertEqual(codes(report, "note"), ["float16-variance"])
        wide = model_of(RMS, {"eps": f32(1e-5), **AXES})
        self.assertEqual(unknot("check", "-", stdin=wide.SerializeToString())["findings"], [])

    def save_apart(self, model):
        path = self.scratch / "m.onnx"
        path.with_suffix(".data").unlink(missing_ok=True)
        onnx.save(model, path, save_as_external_data=True, location="m.data", size_threshold=0)
        return path, path.with_suffix(".data")

    def test_a_download_that_was_cut_off(self):
        random = np.random.default_rng(0)
        weights = {"w": random.normal(size=(4, 512)).astype(f32), "back": random.normal(size=(512, 4)).astype(f32)}
        for kept in (0, 5000, 8192, 12001):
            path, data = self.save_apart(model_of(WIDE, weights))
            sound, whole = run(str(path)), data.read_bytes()
            self.assertEqual(unknot("check", path, "--weights")["findings"], [])
            data.write_bytes(whole[:kept].ljust(len(whole), b"\0"))
            self.assertFalse(np.allclose(run(str(path)), sound))
            self.assertEqual(codes(unknot("check", path, "--weights"), "warning"), ["zeroed-tail"])
            self.assertEqual(unknot("check", path)["findings"], [])

    def test_a_side_file_may_end_in_a_fresh_bias_or_in_padding(self):
        dense = np.random.default_rng(0).normal(size=(4096, 4)).astype(f32)
        padded = np.concatenate([dense[:-128], np.zeros((128, 4), f32)])
        nodes = "h = Gemm(x, w, b) y = MatMul(h, back)"
        for weights in (
            {"w": dense.T, "back": dense, "b": np.zeros(4096, f32)},
            {"w": dense.T, "b": dense[:, 0], "back": padded},
        ):
            path, _ = self.save_apart(model_of(nodes, weights))
            self.assertEqual(unknot("check", path, "--weights")["findings"], [])

    def test_blame_names_the_step_that_brought_the_number(self):
        sound = with_element((4, 16), (0, 0), 1)
        for index, numbers in enumerate((sound, sound * 2, with_element((4, 16), (2, 7), NAN), sound * NAN)):
            onnx.save(model_of(WIDE, {"w": numbers, **BACK}), self.scratch / f"{index}.onnx")
        self.assertIsNone(unknot("blame", self.scratch)["first_bad"])
        report = unknot("blame", self.scratch, "--weights")
        self.assertEqual([stage["status"] for stage in report["stages"]], ["sound", "sound", "broke", "broken"])
        self.assertIn('"w" holds 1 NaN, at [2,7]', report["findings"][0]["message"])
        self.assertIn("changed initializer w", report["findings"][0]["causes"][0])


FLOATS = [np.float64, f32, f16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e4m3fnuz]
FLOATS += [ml_dtypes.float8_e5m2, ml_dtypes.float8_e5m2fnuz, ml_dtypes.float8_e8m0fnu, ml_dtypes.float4_e2m1fn]
INTEGERS = [
    np.int8,
    np.uint8,
    np.int16,
    np.uint16,
    np.int32,
    np.uint32,
    np.int64,
    np.uint64,
    ml_dtypes.int4,
    ml_dtypes.uint4,
]


def any_bits(dtype, count, seed):
    bits = np.random.default_rng(seed).integers(0, 256, count * np.dtype(dtype).itemsize, np.uint8)
    return (bits & 15 if "4" in np.dtype(dtype).name[:6].replace("64", "") else bits).view(dtype)


def as_list(tensor):
    """The same tensor, with its data in the list of its type."""
    raw, listed = np.frombuffer(tensor.raw_data, np.uint8), onnx.TensorProto()
    listed.CopyFrom(tensor)
    listed.ClearField("raw_data")
    dtype, field = helper.tensor_dtype_to_np_dtype(tensor.data_type), helper.tensor_dtype_to_field(tensor.data_type)
    is_plain = field != "int32_data" or dtype.kind in "iu"
    getattr(listed, field).extend(raw.view(dtype if is_plain else f"u{dtype.itemsize}").tolist())
    return listed


class Numbers(InteropTest):
    def save(self, name, tensors, apart=False):
        graph = helper.make_graph([], "g", [], [], tensors)
        model = helper.make_model(graph, ir_version=12, opset_imports=[helper.make_opsetid("", 24)])
        onnx.save(model, self.scratch / name, save_as_external_data=apart, location=f"{name}.data", size_threshold=0)
        return self.scratch / name

    def forms(self, name, arrays):
        tensors = [numpy_helper.from_array(array, key) for key, array in arrays.items()]
        lists = [as_list(tensor) for tensor in tensors]
        return [
            self.save(f"{name}-raw", tensors),
            self.save(f"{name}-list", lists),
            self.save(f"{name}-apart", tensors, True),
        ]

    def test_statistics_agree_with_numpy_in_every_type_and_form(self):
        arrays = {np.dtype(t).name: any_bits(t, 20001, 1) for t in FLOATS + INTEGERS}
        random = np.random.default_rng(2)
        for dtype in FLOATS:  # ordinary numbers, which are not decoded one by one
            numbers = random.normal(size=70001) * 10.0 ** random.integers(-12, 2, 70001) * (random.random(70001) < 0.9)
            arrays[f"plain {np.dtype(dtype).name}"] = numbers.astype(dtype)
        for path in self.forms("m", arrays):
            rows = unknot("info", path, "--weights")["tensors"]
            self.assertEqual([row["name"] for row in rows], list(arrays))
            for row, array in zip(rows, arrays.values(), strict=True):
                with self.subTest(path.name, tensor=row["name"]), np.errstate(all="ignore"):
                    numbers = array.astype(np.float64)
                    finite = numbers[np.isfinite(numbers)]
                    narrow = finite.astype(f16) if row["type"] in ("float32", "float64", "bfloat16") else finite
                    expected = {
                        "min": finite.min(),
                        "max": finite.max(),
                        "zeros": (numbers == 0).sum(),
                        "nans": np.isnan(numbers).sum(),
                        "infinities": np.isinf(numbers).sum(),
                        "overflow_in_float16": np.isinf(narrow).sum(),
                        "vanish_in_float16": ((narrow == 0) & (finite != 0)).sum(),
                    }
                    np.testing.assert_allclose([float(row[key]) for key in expected], list(expected.values()), 1e-15)

    def test_diff_sees_through_how_the_data_is_stored(self):
        paths = self.forms("m", {np.dtype(t).name: any_bits(t, 5001, 1) for t in FLOATS + INTEGERS})
        for other in paths:
            self.assertEqual(unknot("diff", paths[0], other)["result"], "identical")

    def test_diff_measures_across_float_types(self):
        numbers = np.random.default_rng(3).normal(size=300001).astype(f32) * f32(0.01)
        before = self.forms("before", {"w": numbers})[2]
        for dtype in (np.float64, f16, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn):
            converted = numbers.astype(dtype)
            distances = np.abs(converted.astype(np.float64) - numbers)
            for after in self.forms(np.dtype(dtype).name, {"w": converted}):
                [row] = unknot("diff", before, after)["graphs"][0]["changed_values"]
                self.assertEqual(row["what"], "type")
                self.assertEqual(row["data"]["differing"], np.count_nonzero(distances))
                self.assertEqual(row["data"]["largest_difference"], distances.max())

    def test_diff_finds_one_changed_element_of_any_type(self):
        arrays = {np.dtype(t).name: np.ones(70001, t) for t in FLOATS + INTEGERS}
        arrays["long"] = np.full(70001, 2**62)
        before = self.forms("before", arrays)[0]
        for array in arrays.values():
            array[69999] = array[0] + array[0] if array[0] == 1 else array[0] + 1
        rows = unknot("diff", before, self.forms("after", arrays)[2])["graphs"][0]["changed_values"]
        expected = {"elements": 70001, "differing": 1, "first": 69999, "not_finite": 0, "largest_difference": 1}
        self.assertEqual({row["name"]: row["data"] for row in rows}, dict.fromkeys(arrays, expected))

    def test_diff_compares_long_attributes_strings_and_sparse_tensors(self):
        def save(name, threshold=0.5, word="b", index=2):
            tree = helper.make_node("Tree", [], ["t"], domain="own", thresholds=[0.25] * 2000 + [threshold])
            words = helper.make_tensor("words", onnx.TensorProto.STRING, [2], [b"a", word.encode()])
            sparse = helper.make_sparse_tensor(
                numpy_helper.from_array(f32([1]), "sparse"), numpy_helper.from_array(np.array([index]), "at"), [4]
            )
            onnx.save(
                helper.make_model(helper.make_graph([tree], "g", [], [], [words], sparse_initializer=[sparse])),
                self.scratch / name,
            )
            return self.scratch / name

        first = save("first")
        self.assertEqual(unknot("diff", first, save("same"))["result"], "identical")
        for change in ({"threshold": 0.75}, {"word": "c"}, {"word": "bb"}, {"index": 3}):
            self.assertEqual(unknot("diff", first, save("other", **change))["result"], "different", change)
            self.assertEqual(unknot("diff", first, self.scratch / "other", "--no-weights")["result"], "same-graph")

    def test_what_cannot_be_read_is_not_called_identical(self):
        whole, _, apart = self.forms("m", {"w": np.ones(100, f32)})
        data = self.scratch / "m-apart.data"
        outside = self.scratch / "inner"
        outside.mkdir()
        (outside / "m").write_bytes(apart.read_bytes())
        (outside / data.name).symlink_to(data)
        self.assertIn("link out of", unknot("diff", whole, outside / "m")["notices"][0]["message"])
        data.write_bytes(data.read_bytes()[:-1])
        report = unknot("diff", whole, apart)
        self.assertEqual((report["result"], report["weights"]["unread"]), ("same-graph", 1))
        self.assertIn("is too short", unknot("info", apart, "--weights")["tensors"][0]["unread"])
