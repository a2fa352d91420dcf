"""Models that are 1 GB of ordinary weights, and their copies."""

import shutil
import struct
from pathlib import Path
from random import Random

import models

import wire

SIDE, TENSOR_BYTES, TENSORS = 1024, 4 << 20, 240
FLOAT16 = 10


def noise(code: str) -> bytes:
    """One tensor, of the type that `struct` has this code for."""
    random, count = Random(3), TENSOR_BYTES // struct.calcsize(code)
    return struct.pack(f"<{count}{code}", *(random.gauss(0, 0.02) for _ in range(count)))


def chain(weights: list[bytes], element: int, shape: tuple[int, ...]) -> bytes:
    """Multiplies x by each weight in turn."""
    values = ["x", *(f"h{index}" for index in range(TENSORS))]
    nodes = [wire.onnx_node(f"layer{i}", "MatMul", (values[i], f"w{i}"), values[i + 1]) for i in range(TENSORS)]
    ends = [wire.onnx_value(11, "x", shape, element), wire.onnx_value(12, values[-1], shape, element)]
    graph = wire.field(7, *nodes, wire.text(2, "chain"), *weights, *ends)
    return b"".join((wire.integer(1, 8), graph, wire.field(8, wire.ONNX_OPSET)))


def write_embedded(path: Path) -> None:
    data, shape = noise("f"), (SIDE, SIDE)
    weights = [wire.onnx_initializer(f"w{index}", wire.FLOAT, shape, data) for index in range(TENSORS)]
    path.write_bytes(chain(weights, wire.FLOAT, shape))


def write_apart(path: Path, side_file: Path) -> None:
    data, shape = noise("e"), (2, SIDE, SIDE)
    with side_file.open("wb") as file:
        for _ in range(TENSORS):
            file.write(data)

    def weight(index: int) -> bytes:
        place = {"location": side_file.name, "offset": str(index * TENSOR_BYTES), "length": str(TENSOR_BYTES)}
        entries = [wire.field(13, wire.text(1, key), wire.text(2, value)) for key, value in place.items()]
        dims = [wire.integer(1, size) for size in shape]
        return wire.field(5, *dims, wire.integer(2, FLOAT16), wire.text(8, f"w{index}"), *entries, wire.integer(14, 1))

    path.write_bytes(chain([weight(index) for index in range(TENSORS)], FLOAT16, shape))


def embedded() -> Path:
    return models.stored("float32-1g.onnx", write_embedded, "wire", "weights")


def embedded_copy() -> Path:
    return models.stored("float32-1g-copy.onnx", lambda path: shutil.copyfile(embedded(), path), "wire", "weights")


def apart() -> tuple[Path, Path]:
    """The model, and its side file."""
    side_file = models.FOLDER / "float16-1g.data"
    return models.stored("float16-1g.onnx", lambda path: write_apart(path, side_file), "wire", "weights"), side_file
