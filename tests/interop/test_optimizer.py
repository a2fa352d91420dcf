"""The faults of ONNX Runtime's optimizer, their near misses and their repairs, against the installed release."""

import numpy as np
import onnx.parser
from consumers import RUNTIME, errors, load, reports, session
from onnx import numpy_helper
from peers import ask
from support import InteropTest, codes

RANDOM = np.random.default_rng(1)
EDGES = np.array([np.nan, -np.inf, np.inf, -0.0, -2.5, 0.5, 7])


def model(inputs, nodes, opset=13, inner=None, **stored):
    text = f'<ir_version: 10, opset_import: ["": {opset}]> g ({inputs}) => (float y) {{ {nodes} }}'
    parsed = onnx.parser.parse_model(text)
    graph = parsed.graph
    graph.output[0].ClearField("type")
    graph.initializer.extend(numpy_helper.from_array(np.asarray(array), name) for name, array in stored.items())
    for name, array in (inner or {}).items():
        graph.node[0].attribute[0].g.initializer.append(numpy_helper.from_array(np.asarray(array), name))
    return parsed.SerializeToString()


def clips():
    """Each is whether it has the fault, the model and a feed."""
    both, feed = "r = Relu(x) y = Clip(r, low, high)", {"x": EDGES}
    for low, high in (-1.0, 1.0), (0.75, np.inf), (-3.0, -1.0), (2.0, 1.0), (-np.inf, np.inf):
        yield True, model("double[7] x", both, low=low, high=high), feed
    integers = {"low": np.int32(-4), "high": np.int32(3)}
    yield True, model("int32[3] x", both, 14, **integers), {"x": np.array([-9, 2, 9], np.int32)}
    yield True, model("double[7] x", f"{both.replace('y =', 'c =')} y = Add(c, low)", low=-1.0, high=1.0), feed
    yield False, model("double[7] x", "r = Relu(x) y = Clip(r, , high)", high=1.0), feed
    yield False, model("double[7] x", "r = Relu(x) c = Clip(r, low) y = Add(r, c)", low=1.0), feed


def norm(x, y, two="two", is_centered=False):
    center = f"m{y} = ReduceMean<axes = [-1]>({x}) d{y} = Sub({x}, m{y})" if is_centered else f"d{y} = Neg({x})"
    root = f"p{y} = Pow(d{y}, {two}) v{y} = ReduceMean<axes = [-1]>(p{y}) e{y} = Add(v{y}, eps) s{y} = Sqrt(e{y})"
    return f"{center} {root} n{y} = Div(d{y}, s{y}) t{y} = Mul(n{y}, gain) {y} = Add(t{y}, bias) "


def norms():
    def half(*shape):
        return RANDOM.normal(size=shape).astype(np.float16)

    stored = {"two": np.float16(2), "eps": np.float16(1e-3), "gain": half(8), "bias": half(8), "w": half(8, 8)}
    x, feed = "float16[1,4,8] x", {"x": half(1, 4, 8)}
    for opset, is_centered in (11, True), (17, True), (17, False):
        two = norm("x", "a", is_centered=is_centered) + "h = MatMul(a, w) " + norm("h", "y", is_centered=is_centered)
        yield opset < 17 or not is_centered, model(x, two, opset, **stored), feed
    yield False, model(x, norm("x", "y"), **stored), feed
    yield False, model(x, norm("x", "a") + norm("a", "y"), **stored), feed
    yield (
        False,
        model(x, norm("x", "a") + "h = MatMul(a, w) " + norm("h", "y"), **stored | {"two": np.float32(2)}),
        feed,
    )


def branches():
    def choice(body, inner, **outer):
        nodes = f"y = If(c)<then_branch = a () => (float[] p) {{ {body} }}, "
        nodes += "else_branch = b () => (float[] q) { q = Neg(x) }>"
        return model("float[1,32] x, bool c", nodes, 21, inner, **outer)

    weight, feed = RANDOM.integers(0, 255, (32, 32), np.uint8), {"x": np.ones((1, 32), np.float32), "c": np.array(True)}
    scale, zero = np.float32(0.1), np.uint8(3)
    product = "d = DequantizeLinear(w, s, z) p = MatMul(x, d)"
    tied = "t = Transpose(w) " + product.replace("(w", "(t")
    yield True, choice(product, {"w": weight}, s=scale, z=zero), feed
    yield True, choice(product, {"w": weight, "s": scale}, z=zero), feed
    yield True, choice(tied, {}, w=weight, s=scale, z=zero), feed
    yield False, choice(tied, {"s": scale, "z": zero}, w=weight), feed


def results(proto, feed, optimize):
    return session(proto, optimize).run(None, feed)[0]


class Optimizer(InteropTest):
    def check(self, proto, target):
        (self.scratch / "model.onnx").write_bytes(proto)
        return reports([self.scratch / "model.onnx"], "--target", target)[0]

    def hold(self, cases, faulty_release):
        for i, (is_faulty, proto, feed) in enumerate(cases):
            with self.trying(f"{self.id()}-{i}.onnx", proto):
                self.assertEqual(not errors(self.check(proto, RUNTIME)), ask(load, proto, True).ok)
                found = codes(self.check(proto, faulty_release), "error", "warning")
                self.assertEqual("optimizer-fault" in found, is_faulty)
                repaired, after = self.write("fix", proto, "--target", faulty_release)
                self.assertEqual(codes(after, "error", "warning"), [])
                self.accepted(ask(load, repaired, True))
                before, now = (self.accepted(ask(results, it, feed, False)) for it in (proto, repaired))
                np.testing.assert_array_equal(before, now)

    def test_a_relu_before_a_clip(self):
        self.hold(clips(), "onnxruntime")

    def test_layer_norms_in_float16(self):
        self.hold(norms(), "onnxruntime@1.24")

    def test_a_scale_in_an_enclosing_graph(self):
        self.hold(branches(), "onnxruntime@1.26")
