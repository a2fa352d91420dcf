"""Just enough of protobuf's wire format to write ONNX and TensorFlow files, with no library to wait for."""

from collections.abc import Iterable, Sequence

Shape = Sequence[int | str]
FLOAT, INT64, BOOL = 1, 7, 9


def varint(value: int) -> bytes:
    return bytes((value,)) if value < 0x80 else bytes((value & 0x7F | 0x80,)) + varint(value >> 7)


def integer(number: int, value: int) -> bytes:
    return varint(number << 3) + varint(value)


def field(number: int, *parts: bytes) -> bytes:
    return b"".join((varint(number << 3 | 2), varint(sum(map(len, parts))), *parts))


def text(number: int, value: str) -> bytes:
    return field(number, value.encode())


def texts(number: int, values: Iterable[str]) -> bytes:
    return b"".join(text(number, value) for value in values)


def onnx_node(name: str, op: str, inputs: Iterable[str], output: str, rest: bytes = b"", number: int = 1) -> bytes:
    return field(number, texts(1, inputs), text(2, output), text(3, name), text(4, op), rest)


def onnx_integer(name: str, value: int) -> bytes:
    """An attribute, as are the next two."""
    return field(5, text(1, name), integer(3, value), integer(20, 2))


def onnx_integers(name: str, values: Iterable[int]) -> bytes:
    return field(5, text(1, name), *(integer(8, value) for value in values), integer(20, 7))


def onnx_subgraph(name: str, *graph: bytes) -> bytes:
    return field(5, text(1, name), field(6, *graph, text(2, name)), integer(20, 5))


def onnx_tensor(name: str, element: int, shape: Sequence[int], data: bytes) -> bytes:
    return b"".join((*(integer(1, size) for size in shape), integer(2, element), text(8, name), field(9, data)))


def onnx_initializer(name: str, element: int, shape: Sequence[int], data: bytes) -> bytes:
    return field(5, onnx_tensor(name, element, shape, data))


def onnx_matrix(name: str, data: bytes) -> bytes:
    return onnx_initializer(name, FLOAT, (len(data) // 16, 4), data)


def onnx_external_matrix(name: str, location: str, offset: int, length: int) -> bytes:
    place = {"location": location, "offset": offset, "length": length}
    entries = (field(13, text(1, key), text(2, str(value))) for key, value in place.items())
    return field(5, integer(1, length // 16), integer(1, 4), integer(2, FLOAT), text(8, name), *entries, integer(14, 1))


def onnx_value(number: int, name: str, shape: Shape = (4, 4), element: int = FLOAT) -> bytes:
    """A graph's input (11) or output (12)."""
    sizes = (field(1, text(2, size) if isinstance(size, str) else integer(1, size)) for size in shape)
    return field(number, text(1, name), field(2, field(1, integer(1, element), field(2, *sizes))))


ONNX_OPSET = integer(2, 17)


def onnx_model(graph: Iterable[bytes], output: str, rest: bytes = b"", shape: Shape = (4, 4)) -> bytes:
    """A model from the input x to `output`, both of this shape."""
    ends = (onnx_value(11, "x", shape), onnx_value(12, output, shape))
    return b"".join((integer(1, 8), field(7, *graph, *ends), field(8, ONNX_OPSET), rest))


def tensorflow_node(name: str, op: str, inputs: Iterable[str]) -> bytes:
    is_float = field(5, text(1, "dtype" if op == "Placeholder" else "T"), field(2, integer(6, 1)))
    return field(1, text(1, name), text(2, op), texts(3, inputs), is_float)


def tensorflow_graph(nodes: Iterable[bytes]) -> bytes:
    return b"".join(nodes) + field(4, integer(1, 1994))
