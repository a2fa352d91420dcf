import json
import os
import pickle
import shutil
import sys
import types
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import unknot
from conftest import ROOT, model_of
from google.protobuf.message import EncodeError


def test_every_form_of_a_model_gives_the_same_findings(cyclic):
    data = cyclic.SerializeToString()
    Path("modèle 1.bin").write_bytes(data)
    duck = types.SimpleNamespace(SerializeToString=lambda: data)
    for model in (cyclic, data, bytearray(data), memoryview(data), "modèle 1.bin", Path("modèle 1.bin"), duck):
        report = unknot.check(model)
        assert (report.verdict, report.ok, report.exit_status) == ("invalid", False, 1)
        assert [(f.code, f.severity, sorted(f.nodes)) for f in report.findings] == [
            ("cycle", "error", ["make_h", "make_y"])
        ]
        assert json.loads(report.to_json()) == report.to_dict()


def test_only_misuse_and_io_raise(sound):
    assert unknot.check(b"no model").verdict == "unreadable"
    assert unknot.fix(b"").model is None
    with pytest.raises(FileNotFoundError):
        unknot.check("gone.onnx")
    with pytest.raises(TypeError, match="not int"):
        unknot.check(3)
    for options, reason in [
        ({"target": "onnxruntme"}, "did you mean"),
        ({"only": "names"}, "structure"),
        ({"inputs": {"nobody": [1]}}, "nobody"),
        ({"ignore": ["cycel"]}, "cycel"),
        ({"target": "onnx\0"}, "NUL"),
    ]:
        with pytest.raises(ValueError, match=reason):
            unknot.check(sound, **options)


def test_raise_for_errors_carries_the_report(sound, cyclic):
    unknot.check(sound).raise_for_errors()
    with pytest.raises(unknot.ModelError, match=r"error\[cycle\]") as raised:
        unknot.check(cyclic).raise_for_errors()
    assert pickle.loads(pickle.dumps(raised.value)).report.findings[0].code == "cycle"


def test_options_reach_the_library(sound, unsorted):
    assert unknot.check(sound, inputs={"x": np.zeros((2, 3)).shape}).ok
    assert unknot.check(sound, inputs={"x": [2, 4]}).findings[0].code == "input-shape"
    assert unknot.check(unsorted, ignore="out-of-order").ok
    assert unknot.check(model_of(("Nothing", ["x"], "y")), only="structure").ok
    assert not unknot.check(model_of(("Nothing", ["x"], "y"))).ok
    warned = ROOT / "tests/fixtures/refusals/tensorrt_plugin_operator.onnx"
    assert unknot.check(warned).ok and not unknot.check(warned, strict=True).ok


def test_a_wrong_argument_is_named(sound):
    with pytest.raises(TypeError, match="no argument 'taget'; it takes target, "):
        unknot.check(sound, taget="onnx")
    with pytest.raises(ValueError, match=r"inputs takes a shape .* not -1"):
        unknot.check(sound, inputs={"x": np.array([-1, 3])})
    with pytest.raises(ValueError, match="target needs a model"):
        unknot.explain("cycle", target="onnx")
    with pytest.raises(ValueError, match="did you mean"):
        unknot.Pipeline(target="onnxruntme")
    assert "ignore: Codes to leave out" in unknot.check.__doc__


def test_a_report_is_true_only_if_it_is_ok(sound, cyclic):
    assert unknot.check(sound) and unknot.fix(sound)
    assert not (
        unknot.check(cyclic) or unknot.fix(cyclic) or unknot.check(b"no model") or unknot.blame([sound, cyclic])
    )


def test_a_diff_never_reads_as_the_same_when_it_is_not(sound, cyclic):
    assert unknot.diff(sound, sound).ok
    assert not unknot.diff(sound, cyclic).ok and not unknot.diff(sound, b"no model").ok
    with pytest.raises(unknot.ModelError):
        unknot.diff(sound, cyclic).raise_for_errors()
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(unknot.diff(sound, cyclic))


def test_fields_are_attributes(sound, cyclic):
    report = unknot.check(cyclic)
    assert (report.stats["nodes"], report.has_cycle, report.target) == (2, True, None)
    assert (report.findings[0].path_length, report.findings[0].near_misses) == (2, None)
    assert unknot.info(sound).inputs[0]["shape"] == ["batch", 3]
    with pytest.raises(AttributeError, match="no model"):
        _ = unknot.info(b"no model").inputs


def test_reports_can_be_pickled(sound, unsorted):
    for report in (unknot.check(unsorted), unknot.info(sound), unknot.diff(sound, unsorted), unknot.fix(unsorted)):
        findings, copy = report.findings, pickle.loads(pickle.dumps(report))
        assert (type(copy), str(copy), copy.ok, copy.findings) == (type(report), str(report), report.ok, findings)
    assert copy.model == sound


def test_a_baseline_leaves_out_what_an_earlier_report_had():
    earlier = unknot.check(model_of(("Relu", ["ghost"], "y")))
    later = model_of(("Relu", ["phantom"], "z"), ("Relu", ["ghost"], "y"))
    for baseline in (earlier, [earlier], [finding.fingerprint for finding in earlier.findings]):
        assert [finding.value for finding in unknot.check(later, baseline=baseline).findings] == ["phantom"]
    with pytest.raises(TypeError, match="not dict"):
        unknot.check(later, baseline=earlier.to_dict())


def test_fix_gives_a_message_back_even_if_it_is_no_model():
    report = unknot.fix(onnx.ModelProto())
    assert (report.verdict, report.model) == ("unreadable", onnx.ModelProto())


def test_the_runtime_is_the_installed_one(sound, monkeypatch):
    installed = ".".join(onnxruntime.__version__.split(".")[:2])
    assert unknot.check(sound, target="onnxruntime")["target_version"] == installed
    assert unknot.check(sound, target="onnxruntime@1.17")["target_version"] == "1.17"
    monkeypatch.delitem(sys.modules, "onnxruntime")
    assert unknot.check(sound, target="onnxruntime")["target_version"] == installed
    assert "onnxruntime" not in sys.modules


def test_a_message_over_the_limit_gets_a_way_out():
    def serialize():  # a real message of that size takes too much memory for a test
        raise EncodeError("Failed to serialize proto")

    huge = types.SimpleNamespace(SerializeToString=serialize)
    with pytest.raises(ValueError, match="save_as_external_data=True"):
        unknot.check(huge)


@pytest.mark.parametrize("command", [unknot.fix, unknot.sort])
def test_a_message_gives_a_message_and_the_rest_give_bytes(command, sound, unsorted, cyclic):
    before = unsorted.SerializeToString()
    onnx.save(unsorted, "m.onnx")
    assert command(unsorted).model == sound
    assert unsorted.SerializeToString() == before
    assert command(before).model == command("m.onnx").model == sound.SerializeToString()
    assert [change["kind"] for change in command(unsorted).changes] == ["reorder"]
    assert not command(cyclic).ok


def test_output_is_saved_as_by_the_command_line(sound, unsorted, cyclic):
    assert unknot.fix(unsorted, output="a.onnx")["output"] == "a.onnx"
    onnx.save(unsorted, "b.onnx")
    unknot.fix("b.onnx", output=Path("b.onnx"))
    assert onnx.load("a.onnx") == onnx.load("b.onnx") == sound
    assert "output" not in unknot.sort(cyclic, output="c.onnx")
    with pytest.raises(ValueError, match="is the input"):
        unknot.extract("b.onnx", nodes=["make_h"], output="b.onnx")
    with pytest.raises(OSError, match="no folder"):
        unknot.fix(unsorted, output="gone/c.onnx")
    assert sorted(os.listdir()) == ["a.onnx", "b.onnx"]


def test_side_files_are_guarded(sound):
    sound.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(999, np.float32), "w"))
    onnx.save(sound, "m.onnx", save_as_external_data=True, location="weights")
    with pytest.raises(ValueError, match="side file"):
        unknot.fix("m.onnx", output="weights")
    os.mkdir("far")
    assert unknot.fix("m.onnx", output="far/m.onnx")["side_files_to_bring"] == ["weights"]
    shutil.copytree(ROOT / "tests/fixtures/tensorflow/saved_model_valid", "saved")
    unknot.fix("saved", output="copy")
    assert unknot.check("copy").ok and os.listdir("copy/variables")


def test_sort_info_diff_and_extract(sound, unsorted, cyclic):
    two = model_of(("Relu", ["x"], "a"), ("Relu", ["x"], "y"))
    assert unknot.sort(two, after=[("make_a", "make_y")], order="kahn").order == ["make_y", "make_a"]
    shapes = {
        value["name"]: value["shape"] for value in unknot.info(sound, values=True, inputs={"x": [5, 3]})["values"]
    }
    assert shapes["h"] == [5, 3]
    assert [unknot.diff(sound, other)["result"] for other in (sound, unsorted, cyclic)] == [
        "identical",
        "reordered",
        "different",
    ]
    part = unknot.extract(sound, from_values=["h"], to_values=["y"], types={"h": "float32[1,3]"}).model
    assert [node.op_type for node in part.graph.node] == ["Neg"]
    assert unknot.check(unknot.extract(cyclic, finding=1, anonymize=True).model).findings[0].code == "cycle"


def test_an_action_can_be_followed(unsorted, sound):
    [action] = unknot.check(unsorted).findings[0].actions
    assert getattr(unknot, action["command"])(unsorted).model == sound


def test_rename():
    assert unknot.fix(model_of(("Relu", ["old"], "y")), rename={"old": "x"}).model.graph.node[0].input == ["x"]


def test_explain_takes_the_runtimes_exception(cyclic):
    with pytest.raises(Exception, match="acyclic") as raised:
        onnxruntime.InferenceSession(cyclic.SerializeToString())
    assert [finding.code for finding in unknot.explain(raised.value, cyclic).findings] == ["cycle"]
    assert "wait for each other" in str(unknot.explain("cycle"))


def test_blame(sound, unsorted, cyclic):
    onnx.save(cyclic, "c.onnx")
    assert unknot.blame([("exported", sound), ("float16", unsorted), ("fused", "c.onnx")]).first_bad == "float16"
    assert unknot.blame({"a": sound, "b": unsorted, "c": cyclic}, ignore=["out-of-order"]).first_bad == "c"
    assert unknot.blame([sound, "c.onnx"]).first_bad == "c.onnx"
    assert unknot.blame([sound, sound]).first_bad is None
    with pytest.raises(FileNotFoundError):
        unknot.blame([sound, "gone.onnx"])


def test_a_pipeline_raises_at_the_step_that_edits_a_message_in_place(sound):
    pipeline = unknot.Pipeline()
    assert pipeline.step("exported", sound) is sound
    sound.graph.node[0].input[0] = "y"
    with pytest.raises(unknot.StepError, match="cycle") as raised:
        pipeline.step("fused", sound)
    assert (raised.value.step, raised.value.report.first_bad, raised.value.report["previous"]) == (
        "fused",
        "fused",
        "exported",
    )


def test_a_pipeline_stops_at_a_broken_structure_that_its_target_would_take(sound, unsorted):
    assert unknot.check(unsorted, target="onnxruntime").ok
    pipeline = unknot.Pipeline(target="onnxruntime")
    pipeline.step("exported", sound)
    with pytest.raises(unknot.StepError, match="out-of-order"):
        pipeline.step("float16", unsorted)
    assert unknot.Pipeline(target="onnxruntime", ignore=["out-of-order"]).step("float16", unsorted) is unsorted


def test_a_pipeline_raises_when_a_step_writes_over_its_input(sound, cyclic):
    pipeline = unknot.Pipeline()
    onnx.save(sound, "m.onnx")
    pipeline.step("exported", "m.onnx")
    onnx.save(cyclic, "m.onnx")
    with pytest.raises(unknot.StepError, match="cycle") as raised:
        pipeline.step("fused", "m.onnx")
    assert raised.value.step == "fused"


def test_a_notebook_shows_a_models_names_as_text():
    page = unknot.check(model_of(("Relu", ["<img src=x>\x1b[31m"], "y")))._repr_html_()
    assert "&lt;img src=x&gt;" in page and "<img" not in page and "\x1b" not in page
    assert page.count("<span") == page.count("</span>") > 0
