"""Extracts against ONNX Runtime and TensorFlow: the same values at the cut, and nothing private once anonymous."""

import itertools
import json
import os
import random
import re
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import tensorflow.compat.v1 as tf
from google.protobuf import text_format
from google.protobuf.descriptor import FieldDescriptor
from onnx import TensorProto, helper, numpy_helper
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.python.framework import op_def_registry

ROOT = Path(__file__).resolve().parents[2]
UNKNOT = os.environ.get("UNKNOT", str(ROOT / "build/unknot"))
REAL = ROOT.parent / "shared/real"
needs_real_models = unittest.skipUnless(REAL.is_dir(), "there is no ../shared/real")


def flags(name, values):
    return [word for value in values for word in (name, value)]


def type_flags(values):
    def spell(value):
        dtype = "string" if value.dtype == object else value.dtype
        return f"{dtype}[{','.join(map(str, value.shape))}]"

    return [word for name, value in values.items() for word in ("--type", name, spell(np.asarray(value)))]


class ExtractTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.scratch / "part"

    def save(self, content):
        path = self.scratch / "whole"
        path.write_bytes(content if isinstance(content, bytes) else content.SerializeToString())
        return path

    def attempt(self, path, *options):
        command = [UNKNOT, "extract", path, *options, "-o", self.output, "--format", "json"]
        return subprocess.run(command, capture_output=True, text=True)

    def extract(self, path, *options, status=(0,)):
        done = self.attempt(path, *options)
        self.assertIn(done.returncode, status, done.stderr + done.stdout[:2000])
        return self.output.read_bytes(), json.loads(done.stdout)

    def assert_same(self, got, wanted):
        self.assertTrue(got)
        for name, value in got.items():
            np.testing.assert_array_equal(value, wanted[name], err_msg=name)


# ---- ONNX ----


def run_onnx(model, feeds):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 3
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    values = session.run(None, {value.name: feeds[value.name] for value in session.get_inputs()})
    return dict(zip((value.name for value in session.get_outputs()), values))


def every_onnx_value(model, feeds):
    opened = onnx.ModelProto()
    opened.CopyFrom(model)
    made = {name for node in model.graph.node for name in node.output if name}
    opened.graph.output.extend(onnx.ValueInfoProto(name=name) for name in made - {v.name for v in model.graph.output})
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    return weights | feeds | run_onnx(opened.SerializeToString(), feeds)


def reads(node):
    inner = [name for a in node.attribute for child in a.g.node for name in reads(child)]
    return [*node.input, *inner]


def scalar(name, element):
    return helper.make_tensor_value_info(name, element, [])


def vector(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [4])


def random_onnx(seed):
    """Constants, initializers, branches and loops that read outer values, nested functions and two-output nodes."""
    chance = random.Random(seed)
    values, nodes, weights = ["x"], [], []

    def floats(name):
        return numpy_helper.from_array(np.float32([chance.uniform(-1, 1) for _ in range(4)]), name)

    def add(op, inputs, outputs=1, **attributes):
        names = [f"v{len(nodes)}_{i}" for i in range(outputs)]
        nodes.append(helper.make_node(op, inputs, names, f"n{len(nodes)}", **attributes))
        return names

    def branch(op):
        name = f"b{len(nodes)}_{op}"
        inner = helper.make_node(op, chance.choices(values + shared, k=2), [name])
        return helper.make_graph([inner], name, [], [vector(name)])

    weights += [floats("w0"), floats("w1"), numpy_helper.from_array(np.array(2), "trips")]
    shared = ["w0", "w1", *add("Constant", [], value=floats("")), *add("Constant", [], value_floats=[1.0, 2, 3, 4])]
    for _ in range(14):
        a, b = values[-1], chance.choice(values + shared)
        kind = chance.choice(["Add", "Mul", "Tanh", "If", "Loop", "Outer", "Split"])
        if kind == "If":
            condition = add("Greater", add("ReduceSum", [a], keepdims=0) + add("ReduceSum", [b], keepdims=0))
            values += add("If", condition, then_branch=branch("Add"), else_branch=branch("Sub"))
        elif kind == "Loop":
            i, go, more, state, out = (f"l{len(nodes)}_{part}" for part in range(5))
            body = helper.make_graph(
                [helper.make_node("Identity", [go], [more]), helper.make_node("Add", [state, b], [out])],
                out,
                [scalar(i, TensorProto.INT64), scalar(go, TensorProto.BOOL), vector(state)],
                [scalar(more, TensorProto.BOOL), vector(out)],
            )
            values += add("Loop", ["trips", "", a], body=body)
        elif kind == "Split":
            values += add("Split", add("Concat", [a, b], axis=0), outputs=2)
        else:
            values += add(kind, [a] if kind in ("Tanh", "Outer") else [a, b], domain="local" if kind == "Outer" else "")
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("local", 1)]
    functions = [
        helper.make_function("local", name, ["a"], ["b"], [helper.make_node(op, ["a"], ["b"], domain=domain)], opsets)
        for name, op, domain in [("Inner", "Sin", ""), ("Outer", "Inner", "local"), ("Unused", "Cos", "")]
    ]
    graph = helper.make_graph(nodes, "main", [vector("x")], [vector(values[-1])], weights)
    return helper.make_model(graph, opset_imports=opsets, functions=functions, ir_version=8)


class OnnxSegments(ExtractTest):
    def check_part(self, path, options, values):
        part, report = self.extract(path, *options)
        self.assertEqual(report["verdict"], "ok")
        self.assert_same(run_onnx(part, values), values)
        return onnx.load_from_string(part)

    def check_slice(self, path, nodes, start, end, values):
        """Cuts the nodes from start to end out, by their names and by the values around them."""
        inside = nodes[start:end]
        before = {name for node in nodes[:start] if node.op_type != "Constant" for name in node.output if name}
        starts = sorted(before & {name for node in inside for name in reads(node)})
        ends = [name for name in inside[-1].output if name]
        types = type_flags({name: values[name] for name in starts})
        part = self.check_part(path, [*flags("--from", starts), *flags("--to", ends), *types], values)
        self.assertEqual([value.name for value in part.graph.input][: len(starts)], starts)
        self.assertEqual([value.name for value in part.graph.output], ends)
        names = [node.name or f"#{start + i}" for i, node in enumerate(inside)]
        return self.check_part(path, [*flags("--node", names), *types], values)

    def test_slices_of_shuffled_models_give_the_same_values(self):
        for seed in range(25):
            with self.subTest(seed=seed):
                model, chance = random_onnx(seed), random.Random(seed)
                values = every_onnx_value(model, {"x": np.float32([0.5, -1, 2, 0.25])})
                nodes = [onnx.NodeProto.FromString(node.SerializeToString()) for node in model.graph.node]
                del model.graph.node[:]
                model.graph.node.extend(chance.sample(nodes, len(nodes)))
                start = chance.randrange(3, len(nodes) // 2)
                end = chance.randrange(start + 1, len(nodes))
                part = self.check_slice(self.save(model), nodes, start, end, values)
                calls = any(node.op_type == "Outer" for node in nodes[start:end])
                self.assertEqual([f.name for f in part.functions], ["Inner", "Outer"] if calls else [])

    def test_any_nodes_of_a_model_with_inferred_types_pass_the_checker(self):
        for seed in range(25):
            with self.subTest(seed=seed):
                model = random_onnx(seed)
                values = every_onnx_value(model, {"x": np.float32([1, -1, 0.5, 3])})
                for name, value in values.items():
                    element = helper.np_dtype_to_tensor_dtype(value.dtype)
                    model.graph.value_info.append(helper.make_tensor_value_info(name, element, value.shape))
                nodes = flags("--node", [node.name for node in random.Random(seed).sample(list(model.graph.node), 8)])
                onnx.checker.check_model(self.check_part(self.save(model), nodes, values), full_check=True)

                # Without weights, the constants are inputs, and feeding them gives the values back.
                part = self.check_part(self.save(model), [*nodes, "--no-weights"], values)
                onnx.checker.check_model(part, full_check=True)
                self.assertFalse(part.graph.initializer or [n for n in part.graph.node if n.op_type == "Constant"])

    def test_one_output_of_a_needed_node_can_be_an_input(self):
        nodes = [helper.make_node("Split", ["x"], ["a", "b"]), helper.make_node("Concat", ["b", "a"], ["y"], axis=0)]
        graph = helper.make_graph(nodes, "main", [vector("x")], [vector("y")])
        path = self.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8))
        part, _ = self.extract(path, "--from", "b", "--type", "b", "float32[2]")
        got = run_onnx(part, {"x": np.float32([1, 2, 3, 4]), "b": np.float32([7, 8])})
        self.assert_same(got, {"y": [7, 8, 1, 2]})

    def test_an_extract_runs_with_just_the_side_files_that_it_names(self):
        model = random_onnx(0)
        values = every_onnx_value(model, {"x": np.float32([1, 2, 3, 4])})
        model.graph.node.append(helper.make_node("Mul", ["x", "w1"], ["z"], "last"))
        folder = self.scratch / "source"
        folder.mkdir()
        onnx.save(model, folder / "m.onnx", save_as_external_data=True, all_tensors_to_one_file=False, size_threshold=0)
        _, report = self.extract(folder / "m.onnx", "--node", "last")
        self.assertEqual(report["side_files_to_bring"], ["w1"])
        (folder / "w1").rename(self.scratch / "w1")
        self.assert_same(run_onnx(str(self.output), values), {"z": values["x"] * values["w1"]})

    @needs_real_models
    def test_the_middle_of_real_models(self):
        paths = sorted(REAL.glob("**/*.onnx"))
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                model, chance = onnx.load(path), np.random.default_rng(1)
                feeds, weights = {}, {tensor.name for tensor in model.graph.initializer}
                for value in model.graph.input:
                    tensor = value.type.tensor_type
                    shape = [dimension.dim_value or 1 for dimension in tensor.shape.dim]
                    feeds[value.name] = chance.random(shape).astype(helper.tensor_dtype_to_np_dtype(tensor.elem_type))
                if path.name == "attention_head.onnx":
                    feeds["input"] = chance.random([100, 100, 100], np.float32)
                if "sr" in feeds:  # Silero takes 576 samples at 16 kHz
                    feeds |= {"sr": np.array(16000), "input": chance.random([1, 576], np.float32)}
                values = every_onnx_value(model, {name: feeds[name] for name in feeds.keys() - weights})
                nodes = list(model.graph.node)
                count = len(nodes)
                for start, end in {(count // 3, max(2 * count // 3, 1)), (count // 2, count), (7 * count // 8, count)}:
                    self.check_slice(path, nodes, start, end, values)


# ---- TensorFlow ----


def tensor_name(name):
    return name if ":" in name else name + ":0"


def run_graph(graph_def, fetches, feeds):
    config = tf.ConfigProto(allow_soft_placement=True)
    config.graph_options.rewrite_options.disable_meta_optimizer = True  # fused kernels round differently
    with tf.Graph().as_default(), tf.Session(config=config) as session:
        tf.import_graph_def(graph_def, name="")
        values = session.run(
            [tensor_name(name) for name in fetches], {tensor_name(name): v for name, v in feeds.items()}
        )
    return dict(zip(fetches, values))


def read_graph_def(path):
    if path.is_dir():
        return saved_model_pb2.SavedModel.FromString((path / "saved_model.pb").read_bytes()).meta_graphs[0].graph_def
    if path.suffix == ".meta":
        return tf.MetaGraphDef.FromString(path.read_bytes()).graph_def
    return tf.GraphDef.FromString(path.read_bytes())


def sample_graph():
    """Ports, a control edge, a colocation, a cast, nested functions, and loops of both kinds."""

    @tf.function
    def inner(a):
        return tf.sin(a)

    @tf.function
    def outer(a):
        return inner(a) + 1, tf.shape(a)

    with tf.Graph().as_default() as graph:
        x = tf.placeholder(tf.float32, [4], "x")
        first = tf.tanh(x, "first")
        left, right = tf.split(first, 2, name="split")
        with tf.control_dependencies([first]), tf.colocate_with(first):
            mixed = tf.multiply(left + tf.constant([0.5, 2.0]), right, "mixed")
        called, shape = outer(mixed)
        grown = tf.while_loop(lambda i, v: i < 3, lambda i, v: (i + 1, v * called), (0, mixed), name="new")[1]
        tf.disable_control_flow_v2()
        looped = tf.while_loop(lambda i, v: i < 2, lambda i, v: (i + 1, v + called), (0, grown), name="old")[1]
        tf.enable_control_flow_v2()
        tf.add(tf.reshape(looped, shape), tf.cast(tf.greater(right, 0), tf.float32), "y")
    return graph


def outside_loops(graph):
    """The tensors that can be fed and fetched."""
    inside = set()
    pending = [op for op in graph.get_operations() if op.type in ("Enter", "RefEnter")]
    while pending:
        op = pending.pop()
        if op not in inside and op.type != "Exit":
            inside.add(op)
            pending += [reader for tensor in op.outputs for reader in tensor.consumers()] + op._control_outputs
    outside = [op for op in graph.get_operations() if op not in inside and op.type not in ("Const", "Placeholder")]
    return [t for op in outside for t in op.outputs if t.dtype.base_dtype not in (tf.resource, tf.variant)]


class TensorFlowSegments(ExtractTest):
    def check_part(self, path, options, values, state=None):
        part, report = self.extract(path, *options)
        self.assertEqual(report["findings"], [])
        graph_def = text_format.Parse(part, tf.GraphDef()) if report["text"] else tf.GraphDef.FromString(part)
        feeds = {port["name"]: values[tensor_name(port["value"])] for port in report["inputs"]}
        feeds |= {node.name: state[node.name] for node in graph_def.node if node.name in (state or {})}
        self.assert_same(run_graph(graph_def, [tensor_name(name) for name in report["outputs"]], feeds), values)
        return graph_def, report

    def test_every_cut_gives_the_same_values_in_every_container(self):
        graph = sample_graph()
        graph_def, feeds = graph.as_graph_def(add_shapes=True), {"x:0": np.float32([0.5, 1, -2, 3])}
        tensors = [tensor.name for tensor in outside_loops(graph)]
        values = feeds | run_graph(graph_def, tensors, feeds)
        meta_graph = tf.MetaGraphDef(graph_def=graph_def)
        saved_model = saved_model_pb2.SavedModel(saved_model_schema_version=1, meta_graphs=[meta_graph])
        binary = [message.SerializeToString() for message in (graph_def, meta_graph, saved_model)]
        forms = binary + [str(message).encode() for message in (graph_def, meta_graph, saved_model)]
        for form in forms:
            part, report = self.check_part(self.save(form), ["--node", "mixed", "--node", "add"], values)
            self.assertEqual([node.op for node in part.node].count("Placeholder"), 2)
            self.assertEqual([port["name"] for port in report["inputs"]], ["split", "split_1"])
            self.assertFalse(part.library.function)
        for tensor, form in zip(tensors, itertools.cycle(forms)):
            with self.subTest(tensor):
                self.check_part(self.save(form), ["--from", tensor, "--to", "y"], values)

    def test_a_graph_without_weights_still_runs(self):
        graph_def = sample_graph().as_graph_def()
        part, _ = self.extract(self.save(graph_def), "--node", "add", "--no-weights")
        self.assert_same(run_graph(tf.GraphDef.FromString(part), ["add"], {"split": [3, 4]}), {"add": [3, 4]})

    def test_a_placeholder_gets_the_type_in_the_registry_or_none(self):
        """Each type attribute of each operator gets another type, and one broken node reads every output."""
        graph_def, wanted = tf.GraphDef(), {}
        for op in filter(None, map(op_def_registry.get, dir(tf.raw_ops))):
            node = graph_def.node.add(name=op.name, op=op.name)
            elements = iter([2, 4, 5, 6, 8, 14, 17, 18, 19, 22, 23] * 9)
            for attribute in op.attr:
                if attribute.type == "type":
                    node.attr[attribute.name].type = next(elements)
                if any(output.number_attr == attribute.name for output in op.output_arg):
                    node.attr[attribute.name].i = 2
                if attribute.type == "list(type)":
                    node.attr[attribute.name].list.type.extend([next(elements), next(elements)])
            types = []
            for output in op.output_arg:
                if output.type_list_attr:
                    types += node.attr[output.type_list_attr].list.type
                else:
                    types += [output.type or node.attr[output.type_attr].type] * (2 if output.number_attr else 1)
            if op.name not in ("Const", "Placeholder", "Variable", "VariableV2", "VarHandleOp"):  # these are copied
                wanted |= {f"{op.name}:{port}" if port else op.name: element for port, element in enumerate(types)}
        graph_def.node.add(name="reader", op="IdentityN", input=[*wanted, "missing"])
        part, report = self.extract(self.save(graph_def), "--finding", "1")
        placeholders = {node.name: node for node in tf.GraphDef.FromString(part).node}
        typed = {p["value"]: placeholders[p["name"]].attr["dtype"].type for p in report["inputs"]}
        typed = {name: element for name, element in typed.items() if element}
        self.assertGreater(len(typed), 200)
        self.assertEqual(typed, {name: wanted[name] for name in typed})

    @needs_real_models
    def test_the_middle_of_real_models(self):
        """The checkpoints are not at hand, so variables are fed like inputs."""
        images = {"X:0": np.random.default_rng(1).random([2, 784], np.float32), "keep_prob:0": np.float32(1)}
        features = {"x": tf.train.Feature(float_list=tf.train.FloatList(value=[5]))}
        example = [tf.train.Example(features=tf.train.Features(feature=features)).SerializeToString()]
        cases = [
            ("tf2onnx/lstm.pb", "output:0", images, {}),
            ("tf2onnx/gru.pb", "output:0", images, {}),
            ("tf2onnx/regression.meta", "pred:0", {"X:0": np.float32(2)}, {"W": 0.25, "b": 3}),
            ("serving/tf1", "y:0", {"tf_example:0": example}, {"a": 0.5, "b": 2}),
            ("serving/tf_trt", "y:0", {"tf_example:0": example}, {"a": 0.5, "b": 2}),
        ]
        for name, output, feeds, state in cases:
            with self.subTest(name):
                graph_def = read_graph_def(REAL / name)
                with tf.Graph().as_default() as graph:
                    tf.import_graph_def(graph_def, name="")
                needed = tf.graph_util.extract_sub_graph(graph_def, [output[:-2]]).node
                needed = {node.name for node in needed} - {tensor[:-2] for tensor in feeds}
                tensors = [t for t in outside_loops(graph) if t.op.name in needed and t.op.name not in state]
                tensors = [t for t in tensors if "dropout" not in t.name and not t.op.type.startswith("TensorArray")]
                values = feeds | run_graph(graph_def, [t.name for t in tensors], feeds | state)
                count = len(tensors)
                for start, end in [(count // 3, 2 * count // 3), (count // 2, count - 1), (0, count - 1)]:
                    cut = ["--from", tensors[start].name, "--to", tensors[end].name]
                    if self.attempt(REAL / name, *cut).returncode == 2:  # an operator whose type is not declared
                        cut += type_flags({tensors[start].name: values[tensors[start].name]})
                    self.check_part(REAL / name, cut, values, state)

    @needs_real_models
    def test_a_call_in_a_real_tf2_model_brings_its_functions(self):
        whole = read_graph_def(REAL / "serving/tf2")
        call = next(node for node in whole.node if node.op == "StatefulPartitionedCall" and len(node.input) == 3)
        content, report = self.extract(REAL / "serving/tf2", "--node", call.name)
        part = tf.GraphDef.FromString(content)
        self.assertLess(len(part.library.function), len(whole.library.function))
        self.assertIn("checkpoint", report["notices"][0]["message"])

        def run(graph_def):
            with tf.Graph().as_default(), tf.Session() as session:
                x, *handles, y = tf.import_graph_def(graph_def, None, [f"{n}:0" for n in [*call.input, call.name]])
                session.run([tf.raw_ops.AssignVariableOp(resource=h, value=i + 2.0) for i, h in enumerate(handles)])
                return {"y": session.run(y, {x: np.full([size or 1 for size in x.shape], 5)})}

        self.assert_same(run(part), run(whole))


# ---- Anonymity ----

WORD, FLOAT, INTEGER = "SECRET", 1234.5625, 0x5EC2E7A
VARINT = bytes(INTEGER >> shift & 0x7F | (0x80 if shift < 21 else 0) for shift in (0, 7, 14, 21))
BINARY_TRACES = [WORD.encode(), struct.pack("<f", FLOAT), struct.pack("<d", FLOAT), VARINT]
TEXT_TRACES = [WORD.encode(), str(FLOAT).encode(), str(INTEGER).encode()]
# The numbers that an anonymous extract keeps: versions, and the dimensions and element types of ONNX values.
KEPT_NUMBERS = re.compile(
    r"onnx\.(ModelProto\.ir_version|OperatorSetIdProto\.version|TensorShapeProto\.Dimension\.dim_value"
    r"|(Sparse)?TensorProto\.(dims|data_type)|TypeProto\..*_type)"
    r"|tensorflow\.(GraphDef\.version|VersionDef\.(prod|min_).*)"
)


class Planter:
    """Sets every field of a message, at any depth, to a marker. Of a oneof, it takes any member."""

    def __init__(self):
        self.planted, self.chosen, self.serial, self.chance = set(), {}, itertools.count(), random.Random(1)

    def marker(self, field):
        if field.type in (FieldDescriptor.TYPE_STRING, FieldDescriptor.TYPE_BYTES):
            word = f"{WORD}{next(self.serial)}"
            return word if field.type == FieldDescriptor.TYPE_STRING else word.encode()
        if field.type in (FieldDescriptor.TYPE_FLOAT, FieldDescriptor.TYPE_DOUBLE):
            return FLOAT
        if field.enum_type or field.type == FieldDescriptor.TYPE_BOOL or KEPT_NUMBERS.fullmatch(field.full_name):
            return field.enum_type.values[1].number if field.enum_type else 1
        return INTEGER

    def takes(self, message, field):
        oneof = field.containing_oneof
        if not oneof:
            return True
        if message.WhichOneof(oneof.name):
            return message.WhichOneof(oneof.name) == field.name
        if field == oneof.fields[0]:
            self.chosen[oneof] = self.chance.choice(oneof.fields)
        return field == self.chosen[oneof]

    def plant(self, message, outer=(), unknown=True):
        path = (*outer, message.DESCRIPTOR)
        for field in message.DESCRIPTOR.fields:
            if path.count(field.message_type) > 1 or not self.takes(message, field):
                continue
            self.planted.add(field.full_name)
            value, is_repeated = getattr(message, field.name), field.is_repeated
            if field.message_type and field.message_type.GetOptions().map_entry:
                key, item = field.message_type.fields
                self.planted |= {key.full_name, item.full_name}
                if item.message_type:
                    for child in [*value.values(), value[self.marker(key)]]:
                        self.plant(child, path, unknown)
                elif not value:
                    value[self.marker(key)] = self.marker(item)
            elif field.message_type:
                for child in (value or [value.add()]) if is_repeated else [value]:
                    child.SetInParent()
                    self.plant(child, path, unknown)
            elif is_repeated and not value:
                value.append(self.marker(field))
            elif not value and (field.name != "ref_attr_name" or self.chance.random() < 0.3):  # which hides a subgraph
                setattr(message, field.name, self.marker(field))
        if unknown:  # one with a new number, and each low number in a form that it does not have
            word = WORD.encode()
            message.MergeFromString(b"\xfa\x7f" + bytes([len(word)]) + word)
            for field in message.DESCRIPTOR.fields:
                if field.number < 16 and field.type == FieldDescriptor.TYPE_STRING:
                    message.MergeFromString(bytes([field.number << 3 | 5]) + struct.pack("<f", FLOAT))


def commented(message):
    return f"# {WORD}\n{text_format.MessageToString(message)}".replace("{\n", f"{{ # {WORD}\n").encode()


def all_fields(descriptor, seen):
    for field in descriptor.fields:
        if field.full_name not in seen:
            seen.add(field.full_name)
            if field.message_type:
                all_fields(field.message_type, seen)
    return seen


class Anonymity(ExtractTest):
    def finding_numbers(self, path, *options):
        """By code, but for the findings about other files, which no anonymous extract can show."""
        report = json.loads(
            subprocess.run([UNKNOT, "check", path, "--format=json", *options], capture_output=True).stdout
        )
        numbers = {finding["code"]: finding["number"] for finding in report["findings"]}
        return {
            code: number for code, number in numbers.items() if code not in ("external-data", "variables", "assets")
        }

    def check_anonymous(self, content, parse, *selections):
        path = self.save(content)
        traces = TEXT_TRACES if content.startswith(b"#") else BINARY_TRACES
        self.assertEqual([trace for trace in traces if trace not in content], [])
        numbers, structural = self.finding_numbers(path), self.finding_numbers(path, "--only", "structure")
        self.assertIn("cycle", numbers)
        # A finding past the structure may rest on an integer attribute, so its extract keeps those.
        cases = [(options, traces) for options in selections]
        cases += [(["--finding", str(n)], traces if code in structural else traces[:-1]) for code, n in numbers.items()]
        for options, secrets in cases:
            with self.subTest(options):
                plain, _ = self.extract(path, *options, status=(0, 1))
                self.assertIn(WORD.encode(), plain)
                part, report = self.extract(path, *options, "--anonymize", status=(0, 1))
                self.assertEqual([trace for trace in secrets if trace in part], [])
                parse(part, report)
                self.assertTrue(any(WORD in entry["original"] for entry in report["mapping"]))

    def test_no_marker_survives_in_onnx(self):
        planter = Planter()
        for _ in range(4):
            model = onnx.ModelProto(ir_version=10)
            graph, name = model.graph, lambda part: WORD + part
            graph.node.add(name=name("a"), input=[name("y"), name("w"), name("x"), name("s")], output=[name("h")])
            graph.node.add(name=name("b"), input=[name("h")], output=[name("y")], op_type=name("f"), domain=name("d"))
            graph.node[1].overload = name("o")
            graph.initializer.add(name=name("w"))
            graph.sparse_initializer.add().values.name = name("s")
            graph.input.add(name=name("x"))
            graph.value_info.add(name=name("h"))
            graph.output.add(name=name("y"))
            model.functions.add(name=name("f"), domain=name("d"), overload=name("o"))
            planter.plant(model)
            graph.node[0].ClearField("domain")  # a plug-in's operator in the standard domain
            graph.input[0].type.tensor_type.elem_type = TensorProto.FLOAT
            nodes = ["--node", name("a"), "--node", name("b")]
            self.check_anonymous(model.SerializeToString(), lambda part, _: onnx.load_from_string(part), nodes)
        self.assertEqual(all_fields(onnx.ModelProto.DESCRIPTOR, set()) - planter.planted, set())

    def test_no_marker_survives_in_tensorflow(self):
        planter = Planter()
        for is_text in (False, True):
            model = saved_model_pb2.SavedModel()
            meta_graph, name = model.meta_graphs.add(), lambda part: WORD + part
            graph = meta_graph.graph_def
            graph.node.add(name=name("a"), op=name("f"), input=[name("b:1"), name("e")])
            graph.node.add(name=name("b"), input=[name("a"), "^" + name("a")])
            graph.node.add(name=name("e"), op="Enter")
            function = graph.library.function.add()
            function.signature.name = name("f")
            function.node_def.add(name=name("n"), input=[name("n:SECREToutput:0")])
            for node in [*graph.node, *function.node_def]:
                for serial in range(10):
                    node.attr[name(f"k{serial}")].SetInParent()
            planter.plant(model, unknown=not is_text)
            graph.node[1].attr["_class"].list.s.extend([b"loc:@SECRETa", b"loc:@SECRETgone", b"SECRET"])
            graph.node[2].attr["frame_name"].s = b"SECRETframe"

            def parse(part, report, is_text=is_text):
                kinds = {"graphdef": tf.GraphDef, "metagraph": tf.MetaGraphDef}
                message = kinds.get(report["format"], saved_model_pb2.SavedModel)()
                return text_format.Parse(part, message) if is_text else message.ParseFromString(part)

            for message in (model, meta_graph, graph):
                content = commented(message) if is_text else message.SerializeToString()
                self.check_anonymous(content, parse, flags("--node", map(name, "abe")))
        self.assertEqual(all_fields(tf.GraphDef.DESCRIPTOR, set()) - planter.planted, set())

    def test_an_anonymous_cycle_gets_the_same_complaints_from_the_tools(self):
        fixtures = ROOT / "tests/fixtures"
        for name in ["data_cycle.pb", "control_cycle.pb", "cycle_big_downstream.pb"]:
            part, _ = self.extract(fixtures / "tensorflow" / name, "--finding", "1", "--anonymize")
            with self.assertRaisesRegex(Exception, "nodes in a cycle"):
                run_graph(tf.GraphDef.FromString(part), [], {})
        for name in ["cycle_two_nodes.onnx", "cycle_capture_depth_1.onnx"]:
            part, _ = self.extract(fixtures / "onnx" / name, "--finding", "1", "--anonymize")
            with self.assertRaisesRegex(onnx.checker.ValidationError, "topologically sorted"):
                onnx.checker.check_model(part)
            with self.assertRaisesRegex(Exception, "not acyclic"):
                run_onnx(part, {})

    def test_only_standard_operators_keep_their_names(self):
        standard = sorted({schema.name for schema in onnx.defs.get_all_schemas_with_history() if not schema.domain})
        ops = [*standard, "FusedGemm", "SecretPlugin"]
        nodes = [helper.make_node(op, [f"h{i}"], [f"h{i + 1}"], f"n{i}") for i, op in enumerate(ops)]
        model = helper.make_model(helper.make_graph(nodes, "main", [vector("h0")], [vector(f"h{len(ops)}")]))
        part, _ = self.extract(self.save(model), "--from", "h0", "--anonymize")
        self.assertEqual([node.op_type for node in onnx.load_from_string(part).graph.node], [*standard, "Op1", "Op2"])

    def test_a_cycle_in_a_model_of_1_5_gb_becomes_a_few_kb(self):
        def header(field, length):
            varint = [length >> shift & 0x7F | 0x80 for shift in range(0, 28, 7)] + [length >> 28]
            return bytes([field << 3 | 2, *varint])

        size = 1536 << 20
        nodes = [helper.make_node("MatMul", [f"h{i}", "w"], [f"h{i + 1}"], f"layer{i}") for i in range(5000)]
        nodes[2000].input[0] = "h2003"
        graph = helper.make_graph(nodes, "main", [vector("h0")], [vector("h5000")])
        tensor = TensorProto(name="w", dims=[size // 16, 4], data_type=TensorProto.FLOAT).SerializeToString()
        tensor += header(9, size)
        tail = header(5, len(tensor) + size) + tensor
        path = self.save(helper.make_model(graph).SerializeToString() + header(7, len(tail) + size) + tail)
        os.truncate(path, path.stat().st_size + size)  # the weights, as a hole
        for options in ([], ["--anonymize"]):
            part, report = self.extract(path, "--finding", "1", *options)
            self.assertLess(len(part), 1000)
            self.assertEqual([(f["code"], len(f["nodes"])) for f in report["findings"]], [("cycle", 3)])
            self.assertEqual([node.op_type for node in onnx.load_from_string(part).graph.node], ["MatMul"] * 3)


if __name__ == "__main__":
    unittest.main()
