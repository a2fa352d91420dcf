"""Declarations, control flow and calls, beside onnx.checker's full check and ONNX Runtime."""

import json
from random import Random

import numpy as np
import onnx
import onnx.parser
from flow_models import INPUTS, flow_model
from peers import _onnxruntime_session, ask
from support import InteropTest, codes, seeds, unknot

MAIN = "g(float[2,3] x, bool c) => ({outputs}) <int64 n = {{2}} {values}> {{ {nodes} }}"
FUNCTION = '<domain: "local", opset_import: ["": 17]> F(a, b) => (o) {{ {nodes} }}'
WEIGHT = ", float[3] w = {1, 2, 3}"


def model_of(nodes, values="", outputs="float[?,?] y", inputs="", function="o = Relu(a)"):
    main = MAIN.format(outputs=outputs, values=values, nodes=nodes).replace("bool c", f"bool c {inputs}")
    header = '<ir_version: 9, opset_import: ["": 17, "local": 1]>'
    return onnx.parser.parse_model(header + main + FUNCTION.format(nodes=function)).SerializeToString()


def branch(inputs, outputs, nodes, condition="c"):
    other = "b() => (float[2,3] q) { q = Relu(x) }"
    return f"y = If({condition}) <then_branch = a({inputs}) => ({outputs}) {{ {nodes} }}, else_branch = {other}>"


def loop(carried="float[2,3] v", results="bool e, float[?,?] p", nodes="p = Relu(v)", counters="int64 i, bool d"):
    inputs = ", ".join(filter(None, [counters, carried]))
    return f"y = Loop(n, c, x) <body = a({inputs}) => ({results}) {{ e = Identity(d) {nodes} }}>"


def scan(row):
    return f"y = Scan <num_scan_inputs = 1, body = a({row} v) => (float[?] p) {{ p = Relu(v) }}> (x)"


TWICE = "h = Relu(x) y = Relu(h)"
CASES = {
    "value_info type": model_of(TWICE, ", int64[2,3] h"),
    "value_info size": model_of(TWICE, ", float[2,4] h"),
    "value_info rank": model_of(TWICE, ", float[2,3,1] h"),
    "value_info that a later one replaces": model_of(TWICE, ", int64[2,3] h, float[2,3] h"),
    "value_info of an input": model_of(TWICE, ", int64[2,3] x"),
    "value_info of an output": model_of(TWICE, ", int64[2,3] y"),
    "value_info of an initializer": model_of("y = Add(x, w)", WEIGHT + ", int64[3] w"),
    "value_info of a constant": model_of("w = Constant <value = float[3] {1, 2, 3}> () y = Add(x, w)", ", float[1] w"),
    "value_info of a computed shape": model_of("s = Shape(x) h = ConstantOfShape(s) y = Relu(h)", ", float[?,?] h"),
    "output type": model_of(TWICE, outputs="int64[2,3] y"),
    "output size": model_of(TWICE, outputs="float[2,4] y"),
    "output that is an initializer": model_of(TWICE, WEIGHT, "int64[3] w"),
    "input type against its default": model_of("y = Add(x, w)", WEIGHT, inputs=", int64[3] w"),
    "input size against its default": model_of("y = Add(x, w)", WEIGHT, inputs=", float[1] w"),
    "branch type": model_of(branch("", "int64[2,3] p", "p = Cast <to = 7> (x)")),
    "branch outputs": model_of(branch("", "float[2,3] p, float[2,3] r", "p = Relu(x) r = Relu(x)")),
    "branch inputs": model_of(branch("float[2,3] z", "float[2,3] p", "p = Relu(x)")),
    "branch declared type": model_of(branch("", "int64[2,3] p", "p = Relu(x)")),
    "branch declared size": model_of(branch("", "float[2,4] p", "p = Relu(x)")),
    "branch that never runs": model_of(branch("", "float[?,?] p", "p = MatMul(x, x)", "no"), ", bool no = {0}"),
    "loop": model_of(loop()),
    "loop that grows": model_of(loop(nodes="p = Concat <axis = 0> (v, v)")),
    "loop inputs": model_of(loop("", nodes="p = Relu(x)")),
    "loop outputs": model_of(loop(results="bool e, float[2,3] p, float[2,3] q", nodes="p = Relu(v) q = Relu(v)")),
    "loop input type": model_of(loop("int64[2,3] v", nodes="p = Cast <to = 1> (v)")),
    "loop input size": model_of(loop("float[2,4] v")),
    "loop counter type": model_of(loop(counters="int32 i, bool d")),
    "loop counter rank": model_of(loop(counters="int64[1] i, bool d")),
    "loop condition rank": model_of(loop(counters="int64 i, bool[1] d", results="bool[1] e, float[?,?] p")),
    "loop result type": model_of(loop(results="bool e, int64[2,3] p", nodes="p = Cast <to = 7> (v)")),
    "scan": model_of(scan("float[3]")),
    "scan input size": model_of(scan("float[4]")),
    "call with fewer inputs": model_of("y = local.F(x)"),
    "call with more inputs": model_of("y = local.F(x, x, x)"),
    "call without a needed input": model_of("y = local.F(x)", function="o = Add(a, b)"),
    "uncalled function type": model_of(TWICE, function="i = Cast <to = 7> (a) o = Sigmoid(i)"),
    "uncalled function attribute": model_of(TWICE, function="o = Sigmoid <q = 1> (a)"),
}


def full_check(model):
    onnx.checker.check_model(model, full_check=True)


def output_shapes(model, feeds):
    session = _onnxruntime_session(model)
    return {o.name: list(v.shape) for o, v in zip(session.get_outputs(), session.run(None, feeds), strict=True)}


def evaluate(size, sizes):
    return eval(size, {"min": min, "max": max}, sizes) if isinstance(size, str) else size


class Inference(InteropTest):
    def test_each_target_refuses_what_its_tool_does(self):
        feeds = {"x": np.ones((2, 3), np.float32), "c": np.array(True)}
        for name, model in CASES.items():
            refuses = {"onnx": not ask(full_check, model).ok, "onnxruntime": not ask(output_shapes, model, feeds).ok}
            for flags, is_refused in [([], all(refuses.values())), *((["--target", t], r) for t, r in refuses.items())]:
                with self.subTest(name, flags=flags, refuses=refuses):
                    self.assertEqual(bool(codes(unknot("check", "-", *flags, stdin=model), "error")), is_refused)

    def assert_shapes_hold(self, report, real, sizes):
        """Returns how many of the shapes are exact."""
        inferred = {value["name"]: value["shape"] for value in report["values"] if not value["scope"]}
        exact = 0
        for name, shape in real.items():
            if inferred[name] is not None:
                dims = [evaluate(size, sizes) for size in inferred[name]]
                self.assertEqual([r if d is None else d for d, r in zip(dims, shape, strict=True)], shape, name)
                exact += dims == shape
        shape_codes = {"shape-mismatch", "invalid-constant", "fixed-size", "stale-shape", "subgraph-signature"}
        self.assertEqual(shape_codes & set(codes(report, "error", "warning")), set())
        return exact

    def test_shapes_through_control_flow_are_those_that_run(self):
        exact = total = 0
        for seed in seeds(150):
            random = Random(seed)
            model = flow_model(random).SerializeToString()
            sizes = {"batch": random.randint(1, 3), "seq": random.randint(1, 5), "kept": random.randint(0, 3)}
            shapes = {name: [sizes[size] for size in dims] for name, dims in INPUTS.items()}
            real = ask(output_shapes, model, {name: np.ones(dims, np.float32) for name, dims in shapes.items()})
            if not real.ok:  # the runtime's own inference gives up on some
                continue
            fed = [word for name, dims in shapes.items() for word in ("--input", name, json.dumps(dims))]
            with self.trying(f"flow-{seed}.onnx", model):
                for flags in ([], fed):
                    exact += self.assert_shapes_hold(
                        unknot("info", "-", "--values", *flags, stdin=model), real.values, sizes
                    )
                    total += len(real.values)
        self.assertGreater(total, 4 * len(seeds(150)))
        self.assertGreater(exact, total / 2)
