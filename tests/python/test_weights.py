"""Reading weights, comparing them, and moving them."""

import io
from pathlib import Path

import numpy as np
import onnx
import unknot
from onnx import TensorProto, helper, numpy_helper


def with_weight(last):
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [9000]) for name in "xy")
    weight = numpy_helper.from_array(np.array([1] * 8999 + [last], np.float32), "w")
    graph = helper.make_graph([helper.make_node("Add", ["x", "w"], ["y"])], "main", [x], [y], [weight])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def test_weights_are_read_on_request():
    spoilt = with_weight(np.nan)
    assert unknot.check(spoilt).findings == []
    for model in (spoilt, io.BytesIO(spoilt.SerializeToString())):
        assert "NaN" in unknot.check(model, weights=True).findings[0].message


def test_other_weights_are_a_difference():
    report = unknot.diff(with_weight(2), with_weight(3))
    assert (report.result, report.ok) == ("different", False)
    assert unknot.diff(with_weight(2), with_weight(3), no_weights=True).result == "same-graph"


def test_convert_moves_weights_out_and_in():
    model = with_weight(2)
    assert unknot.convert(model, external_data="w.bin", output="m.onnx").side_files_written == ["w.bin"]
    in_memory = unknot.convert(model.SerializeToString(), external_data="w.bin")
    assert (in_memory.model, in_memory.data) == (Path("m.onnx").read_bytes(), model.graph.initializer[0].raw_data)
    with open("m.onnx", "rb") as file:
        for source in ("m.onnx", unknot.ModelFile(file, io.FileIO)):
            embedded = onnx.load_from_string(unknot.convert(source, embed_data=True).model)
            assert embedded.graph.initializer[0].raw_data == in_memory.data


def test_convert_changes_the_opset_or_gives_no_model(sound, cyclic):
    converted = unknot.convert(sound, opset=13).model
    onnx.checker.check_model(converted, full_check=True)
    assert converted.opset_import[0].version == 13
    refused = unknot.convert(cyclic, opset=13)
    assert (refused.ok, refused.model) == (False, None)
