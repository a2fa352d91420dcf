"""convert --external-data and --embed-data, against onnx and ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime as ort
from onnx import TensorProto, helper, numpy_helper
from support import InteropTest, unknot

LENGTH = 2048
TYPES = [
    "FLOAT",
    "DOUBLE",
    "FLOAT16",
    "BFLOAT16",
    "INT8",
    "UINT8",
    "INT16",
    "UINT16",
    "INT32",
    "UINT32",
    "INT64",
    "UINT64",
    "BOOL",
    "FLOAT8E4M3FN",
]


def floats(name):
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, [LENGTH])


def weights_everywhere():
    """Each type as raw data and as a list; in the main graph, in a Constant and in a branch."""
    numbers = np.random.default_rng(1).integers(-50, 50, LENGTH)
    tensors = []
    for name in TYPES:
        element = getattr(TensorProto, name)
        array = (abs(numbers) if name.startswith("U") else numbers).astype(helper.tensor_dtype_to_np_dtype(element))
        tensors += [numpy_helper.from_array(array, f"raw_{name}"), helper.make_tensor(name, element, [LENGTH], array)]
    nodes = [helper.make_node("Cast", [t.name], [f"{t.name}_out"], to=TensorProto.FLOAT) for t in tensors]
    matrix = numpy_helper.from_array(numbers.astype(np.float32) / 3, "inner")
    branch = helper.make_graph([helper.make_node("Neg", ["inner"], ["made"])], "branch", [], [floats("made")], [matrix])
    nodes += [
        helper.make_node("Constant", [], ["constant_out"], value=matrix),
        helper.make_node("If", ["flag"], ["branch_out"], then_branch=branch, else_branch=branch),
    ]
    flag = helper.make_tensor_value_info("flag", TensorProto.BOOL, [])
    graph = helper.make_graph(nodes, "main", [flag], [floats(node.output[0]) for node in nodes], tensors)
    return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 21)])


def outputs(path):
    return np.stack(ort.InferenceSession(path).run(None, {"flag": np.array(True)}))


class ExternalData(InteropTest):
    def convert(self, source, name, *options):
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        self.assertEqual(unknot("convert", source, *options, "-o", path)["verdict"], "ok")
        onnx.checker.check_model(path)
        return path

    def test_weights_of_every_type_and_place_move_out_and_in(self):
        source = self.scratch / "source.onnx"
        onnx.save(weights_everywhere(), source)
        moved = self.convert(source, "moved/m.onnx", "--external-data", "data/weights.bin")
        self.assertLess(moved.stat().st_size, 3 * LENGTH * 2)
        embedded = self.convert(moved, "embedded/m.onnx", "--embed-data")
        self.assertEqual(
            onnx.load(embedded).graph.initializer[0].raw_data, onnx.load(moved).graph.initializer[0].raw_data
        )
        for path in (moved, embedded):
            np.testing.assert_array_equal(outputs(path), outputs(source))

    def test_a_file_for_each_tensor_as_onnx_writes_them(self):
        source = self.scratch / "source.onnx"
        onnx.save(weights_everywhere(), source, save_as_external_data=True, all_tensors_to_one_file=False)
        for index, options in enumerate((["--embed-data"], ["--external-data", "w"], ["--opset", "22"])):
            np.testing.assert_array_equal(outputs(self.convert(source, f"{index}/m.onnx", *options)), outputs(source))
