"""The table of steps between operator versions, held against ONNX Runtime.

onnx's own test nodes are put in a function of one opset, in a model of the next or the one before. fix then converts
the function, and the result must compute what the node does at its own opset. ALL_NODES=1 tries every test node.
"""

import os
import warnings
from collections import defaultdict

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnx.backend.test.case import node as test_nodes
from support import InteropTest

OLDEST, NEWEST = 7, 25
NODES_OF_AN_OPERATOR = 10**6 if os.environ.get("ALL_NODES") else 3
RANDOM = {"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}


def versions():
    found = defaultdict(set)
    for schema in onnx.defs.get_all_schemas_with_history():
        if not schema.domain and OLDEST < schema.since_version <= NEWEST:
            found[schema.name].add(schema.since_version)
    return found


def samples():
    """Each has nodes, the graph that declares their input and outputs, and what to feed. Other inputs are constants."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = test_nodes.collect_testcases(None)
    seen = defaultdict(set)
    for case in cases:
        graph, feeds = case.model.graph, case.data_sets[0][0]
        node = graph.node[0]
        if len(graph.node) > 1 or node.domain or node.op_type in RANDOM or "training" in case.name:
            continue
        if not all(isinstance(feed, (np.ndarray, np.generic)) and feed.dtype.kind in "fiub" for feed in feeds):
            continue
        form = case.name if os.environ.get("ALL_NODES") else (len(node.input), *(a.name for a in node.attribute))
        if form in seen[node.op_type] or len(seen[node.op_type]) == NODES_OF_AN_OPERATOR:
            continue
        seen[node.op_type].add(form)
        constants = [
            helper.make_node("Constant", [], [value.name], value=numpy_helper.from_array(np.asarray(feed)))
            for value, feed in zip(graph.input[1:], feeds[1:])
        ]
        yield case.name, [*constants, node], graph, {v.name: np.asarray(f) for v, f in zip(graph.input[:1], feeds)}


def model_of(nodes, graph, opset, functions=()):
    results = [helper.make_empty_tensor_value_info(value.name) for value in graph.output]
    imports = [helper.make_opsetid("", opset), helper.make_opsetid("local", 1)]
    main = helper.make_graph(nodes, "main", graph.input[:1], results)
    return helper.make_model(main, opset_imports=imports, ir_version=10, functions=functions)


def run(model, feeds):
    """None if ONNX Runtime does not take it."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    try:
        return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, feeds)
    except Exception:
        return None


class OpsetSteps(InteropTest):
    def convert(self, nodes, graph, source, goal):
        """The nodes as fix writes them for `goal`, or None if it refuses."""
        inputs, outputs = [value.name for value in graph.input[:1]], [value.name for value in graph.output]
        function = helper.make_function("local", "F", inputs, outputs, nodes, [helper.make_opsetid("", source)])
        model = model_of([helper.make_node("F", inputs, outputs, domain="local")], graph, goal, [function])
        written, _ = self.write("fix", model.SerializeToString(), "--target", "onnxruntime@1.24")
        fixed = onnx.load_from_string(written).functions[0]
        return list(fixed.node) if fixed.opset_import[0].version == goal else None

    def cross(self, name, nodes, graph, feeds, source, goal):
        expected = run(model_of(nodes, graph, source), feeds)
        converted = expected and self.convert(nodes, graph, source, goal)
        if not converted:
            return None
        with self.subTest(f"{name} from opset {source} to {goal}"):
            actual = run(model_of(converted, graph, goal), feeds)
            self.assertIsNotNone(actual)
            for ours, theirs in zip(actual, expected):
                np.testing.assert_array_equal(ours, theirs, strict=True)
        return converted

    def test_a_converted_node_computes_what_it_did(self):
        steps, taken, refused = versions(), set(), set()
        for name, nodes, graph, feeds in samples():
            op = nodes[-1].op_type
            for since in sorted(steps[op], reverse=True):
                # Where it cannot be lowered, the node may still be valid before the step, with another meaning.
                older = self.cross(name, nodes, graph, feeds, since, since - 1)
                newer = self.cross(name, older or nodes, graph, feeds, since - 1, since)
                (taken if older or newer else refused).add((op, since))
                nodes = older or nodes
        print(f"{len(taken)} steps were taken")
        self.assertGreater(len(taken), 250)
        self.assertLessEqual({("Squeeze", 13), ("ReduceMean", 18), ("Slice", 10), ("Clip", 11), ("Pad", 11)}, taken)
        self.assertLessEqual({("Softmax", 13), ("OneHot", 11), ("Resize", 11)}, refused)
