"""A feed is judged as ONNX Runtime judges it."""

import numpy as np
import onnx.parser
import onnxruntime
import pytest
import unknot

MODEL = onnx.parser.parse_model("""
    <ir_version: 8, opset_import: ["" : 17]>
    main (int64[batch, length] ids, float[batch, length] mask) => (float[batch, length] y)
        <float[5] table = {1, 2, 3, 4, 5}> {
        rows = Gather(table, ids)
        y = Mul(rows, mask)
    }""")
SEQUENCE = onnx.parser.parse_model("""
    <ir_version: 8, opset_import: ["" : 17]>
    main (seq(float[n]) x) => (int64 y) { y = SequenceLength(x) }""")

IDS, MASK = np.arange(40).reshape(2, 20) % 5, np.ones((2, 20), np.float32)
ROW = np.ones(3, np.float32)
ort_value = onnxruntime.OrtValue.ortvalue_from_numpy

FEEDS = {
    "sound": (MODEL, {"ids": IDS, "mask": MASK}, []),
    "OrtValues": (MODEL, {"ids": ort_value(IDS), "mask": ort_value(MASK)}, []),
    "lists": (MODEL, {"ids": IDS.tolist(), "mask": list(MASK)}, []),
    "empty": (MODEL, {"ids": IDS[:0], "mask": MASK[:0]}, []),
    "missing": (MODEL, {"ids": IDS}, ["input-name"]),
    "unknown": (MODEL, {"ids": IDS, "mask": MASK, "more": MASK}, ["input-name"]),
    "float64": (MODEL, {"ids": IDS, "mask": MASK.astype(float)}, ["input-type"]),
    "text": (MODEL, {"ids": IDS.astype(str), "mask": MASK}, ["input-type"]),
    "rank": (MODEL, {"ids": IDS, "mask": MASK[0].tolist()}, ["input-shape"]),
    "short mask": (MODEL, {"ids": IDS, "mask": MASK[:, :7]}, ["input-shape"]),
    "index": (MODEL, {"ids": IDS + 1, "mask": MASK}, ["input-value"]),
    "index of a few": (MODEL, {"ids": ort_value(np.array([[0, 5]])), "mask": MASK[:1, :2]}, ["input-value"]),
    "even sequence": (SEQUENCE, {"x": [ROW, ROW]}, []),
    "ragged sequence": (SEQUENCE, {"x": [ROW, ROW[:1]]}, []),
}


@pytest.mark.parametrize(("model", "feed", "codes"), FEEDS.values(), ids=FEEDS)
def test_a_feed_has_an_error_if_the_runtime_refuses_it(model, feed, codes):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    try:
        runs = bool(session.run(None, feed))
    except Exception:
        runs = False
    report = unknot.check(model, feed=feed)
    assert ([finding.code for finding in report.findings], report.ok) == (codes, runs)


def test_dims_give_the_sizes_of_every_input():
    assert unknot.info(MODEL, dims={"batch": np.int64(2), "length": 7}).outputs[0]["shape"] == [2, 7]


def test_what_is_no_feed_is_refused():
    with pytest.raises(TypeError, match=r"feed\['ids'\] must be an array"):
        unknot.check(MODEL, feed={"ids": "2x5"})
    with pytest.raises(ValueError, match="inputs cannot go with it"):
        unknot.check(MODEL, feed={}, inputs={"ids": [2, 5]})
    with pytest.raises(ValueError, match="dims takes a whole number"):
        unknot.check(MODEL, dims={"batch": -1})
