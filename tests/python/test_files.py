"""Models in open files, and in storage that fsspec reaches."""

import io
import os
import pickle
from pathlib import Path

import fsspec
import numpy as np
import onnx
import pytest
import unknot
from server import serving


@pytest.fixture
def server():
    with serving() as running:
        yield running


def header(number, length):
    """The start of a field of protobuf."""
    digits = [length >> shift & 127 for shift in range(0, max(length.bit_length(), 1), 7)]
    return bytes([number << 3 | 2, *(digit | 128 for digit in digits[:-1]), digits[-1]])


def write_heavy(path, model, count, size):
    """Adds `count` weights of `size` bytes, as holes in the file."""
    starts = []
    for i in range(count):
        tensor = onnx.TensorProto(name=f"w{i}", data_type=onnx.TensorProto.UINT8, dims=[size]).SerializeToString()
        tensor += header(9, size)
        starts.append(header(5, len(tensor) + size) + tensor)
    with open(path, "wb") as file:
        file.write(model.SerializeToString() + header(7, sum(map(len, starts)) + count * size))
        for start in starts:
            file.write(start)
            file.seek(size, os.SEEK_CUR)
        file.truncate()


def save_with_side_file(model, location="poids é#1.bin"):
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(9999, np.float32), "w"))
    onnx.save(model, "m.onnx", save_as_external_data=True, location=location)
    return Path(location)


def test_an_open_file_gives_what_its_bytes_give_and_is_left_as_it_was(unsorted, sound):
    data = unsorted.SerializeToString()
    file = io.BytesIO(data)
    file.seek(3)
    assert unknot.check(file).findings == unknot.check(data).findings != []
    assert unknot.fix(file).model == sound.SerializeToString()
    assert unknot.blame([sound, file]).first_bad == "stage 2"
    assert (file.tell(), unknot.check(file).transfer) == (3, unknot.Transfer(len(data), 1))
    assert unknot.check(data).transfer is None


def test_a_file_that_will_not_do_is_refused():
    with pytest.raises(TypeError, match="binary"):
        unknot.check(io.StringIO("node {}"))
    reading, writing = os.pipe()
    with open(reading, "rb") as pipe, open(writing, "wb"), pytest.raises(OSError, match="by ranges"):
        unknot.check(pipe)


def test_side_files_are_reached_by_the_callers_function(sound):
    side_file = save_with_side_file(sound)
    with open("m.onnx", "rb") as file:
        model = unknot.ModelFile(file, io.FileIO)
        assert unknot.check(model).to_dict() == unknot.check("m.onnx").to_dict()
        side_file.unlink()
        assert [finding.code for finding in unknot.check(model).findings] == ["external-data"]
        assert unknot.check(file).ok


def test_a_large_model_is_checked_by_reading_under_two_percent(server, unsorted):
    write_heavy("m.onnx", unsorted, 300, 5_000_000)
    with fsspec.open(f"{server.url}/m.onnx?token=secret") as file:
        report = pickle.loads(pickle.dumps(unknot.check(file)))
    assert report.findings == unknot.check("m.onnx").findings
    assert (report.verdict, report.file) == ("unsorted", f"{server.url}/m.onnx")
    assert server.sent == report.transfer.bytes < 0.02 * os.path.getsize("m.onnx")
    assert report.transfer.requests <= 305


def test_side_files_on_a_server(server, sound):
    side_file = save_with_side_file(sound)
    model = fsspec.open(f"{server.url}/m.onnx")
    assert unknot.check(model).findings == []
    server.fault = lambda request: 403 if "bin" in request.path else None
    assert unknot.check(model).ok
    server.fault = lambda request: 503 if "bin" in request.path else None
    with pytest.raises(OSError, match="answers 503"):
        unknot.check(model)
    server.fault = lambda request: None
    for damage in (lambda: side_file.write_bytes(b"short"), side_file.unlink):
        damage()
        assert unknot.check(model).findings == unknot.check("m.onnx").findings != []


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("ignore ranges", "range requests"), ("cut", "not completed"), (500, "500"), ("change", "changed")],
)
def test_a_failing_server_gives_an_error_and_no_output(server, unsorted, fault, reason):
    write_heavy("m.onnx", unsorted, 4, 100_000)

    def after_the_first_read(request):
        if server.sent > 0 and fault == "change":
            os.utime("m.onnx", ns=(0, 0))
        return fault if server.sent > 0 and request.command == "GET" else None

    server.fault = after_the_first_read
    for command, options in ((unknot.check, {}), (unknot.fix, {"output": "fixed.onnx"})):
        server.sent = 0
        os.utime("m.onnx")
        with pytest.raises(OSError, match=reason):
            command(fsspec.open(f"{server.url}/m.onnx"), **options)
    assert os.listdir() == ["m.onnx"]


def test_a_missing_model_raises(server):
    with pytest.raises(FileNotFoundError):
        unknot.check(fsspec.open(f"{server.url}/gone.onnx"))
