"""Models for the tests, which `./dev test python` runs."""

from pathlib import Path

import pytest
from onnx import TensorProto, helper

ROOT = Path(__file__).parents[2]


def model_of(*nodes, batch="batch"):
    """A model from x to y. A node is (op, inputs, output)."""
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [batch, 3]) for name in "xy")
    made = [helper.make_node(op, inputs, [output], name=f"make_{output}") for op, inputs, output in nodes]
    graph = helper.make_graph(made, "main", [x], [y])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


@pytest.fixture
def sound():
    return model_of(("Relu", ["x"], "h"), ("Neg", ["h"], "y"))


@pytest.fixture
def unsorted():
    return model_of(("Neg", ["h"], "y"), ("Relu", ["x"], "h"))


@pytest.fixture
def cyclic():
    return model_of(("Add", ["x", "y"], "h"), ("Neg", ["h"], "y"))


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
