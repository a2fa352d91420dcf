"""unknot beside TensorFlow's importer, sessions and SavedModel loader."""

import re
import shutil
from collections import Counter
from random import Random

import numpy as np
import tensorflow_models as models
from google.protobuf import text_format
from peers import ask, tensorflow_import, tensorflow_load, tensorflow_run
from support import FIXTURES, InteropTest, cases, codes, seeds, unknot
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

EDITS_PER_GRAPH = 12

# TensorFlow also refuses a graph for its types, shapes and ports, which unknot does not judge.
STRUCTURAL = re.compile(
    "nodes in a cycle|Unknown input node|is not unique|must come after|colocated with unknown|invalid characters"
    "|different frames|but the input .* is in frame|Invalid Exit"
)


def graphs(count):
    """Seeds and random sources. Building a graph is slow, so each is used for several seeds."""
    return [(seed, models.sound_graph(seed // EDITS_PER_GRAPH), Random(seed)) for seed in seeds(count)]


def assert_computes(graph, expected):
    """The last bit of a sum differs between runs of one graph."""
    np.testing.assert_allclose(tensorflow_run(graph), expected, 1e-5, 1e-6, err_msg="the repair changed the result")


class Repairs(InteropTest):
    def test_repairs_give_the_sound_graphs_outputs_in_binary_and_text(self):
        for seed, graph, random in graphs(72):
            expected = self.accepted(ask(tensorflow_run, graph.SerializeToString()))
            for fault in [models.REPAIRABLE[seed % 3], *random.sample([models.shuffle, *models.REPAIRABLE], seed % 2)]:
                fault(graph, random)
            binary, text = graph.SerializeToString(), models.as_text(graph, random).encode()
            with self.trying(f"repair-{seed}.pbtxt", text):
                from_binary, from_text = self.fix(binary), self.fix(text)
                self.assertTrue(codes(from_binary.before, "error", "warning", "note"))
                self.assertEqual(codes(from_binary.after, "error", "warning"), [])
                assert_computes(from_binary.model, expected)
                parsed = text_format.Parse(from_text.model, type(graph)())
                self.assertEqual(parsed, type(graph).FromString(from_binary.model))

    def test_every_order_gives_the_same_outputs(self):
        for seed, graph, random in graphs(72)[::4]:
            expected = self.accepted(ask(tensorflow_run, graph.SerializeToString()))
            models.shuffle(graph, random)
            text = models.as_text(graph, random).encode()
            with self.trying(f"order-{seed}.pbtxt", text):
                ordered, _ = self.write("sort", text, "--order", ("stable", "levels", "kahn")[seed % 3])
                self.assertEqual(unknot("check", "-", stdin=ordered)["findings"], [])
                assert_computes(ordered.decode(), expected)

    def test_repaired_fixtures_import(self):
        for case in [case for case in cases("tensorflow") if case["fixable"] and ".pb" in case["file"]]:
            with self.subTest(case["file"]):
                repaired = self.fix((FIXTURES / "tensorflow" / case["file"]).read_bytes()).model
                self.accepted(ask(tensorflow_import, repaired.decode() if "pbtxt" in case["file"] else repaired))

    def test_a_repaired_saved_model_loads_with_its_variables(self):
        sound, broken, repaired = FIXTURES / "tensorflow/saved_model_valid", self.scratch / "in", self.scratch / "out"
        shutil.copytree(sound, broken)
        saved = SavedModel.FromString((sound / "saved_model.pb").read_bytes())
        random = Random(1)
        for fault in [models.shuffle, *models.REPAIRABLE * 4]:
            fault(saved.meta_graphs[0].graph_def, random)
        (broken / "saved_model.pb").write_bytes(saved.SerializeToString())
        self.assertFalse(ask(tensorflow_load, str(broken)).ok)
        self.assertEqual(unknot("fix", broken, "-o", repaired)["verdict"], "ok")
        expected = self.accepted(ask(tensorflow_load, str(sound)))
        self.assertEqual(self.accepted(ask(tensorflow_load, str(repaired))), expected)


class Verdicts(InteropTest):
    def test_sound_graphs_get_no_error_or_warning(self):
        for seed, graph, _ in graphs(240)[::EDITS_PER_GRAPH]:
            with self.trying(f"sound-{seed}.pb", graph.SerializeToString()):
                self.assertEqual(codes(unknot("check", "-", stdin=graph.SerializeToString()), "error", "warning"), [])

    def compare_with_tensorflow(self, binary, text):
        fixed, ran = self.fix(binary), ask(tensorflow_run, binary)
        in_text = unknot("check", "-", stdin=text)["findings"]
        self.assertEqual([{k: v for k, v in f.items() if k != "line"} for f in in_text], fixed.before["findings"])
        errors = [finding for finding in fixed.before["findings"] if finding["severity"] == "error"]
        if ran.ok:
            # TensorFlow looks into a function only once it is called.
            self.assertEqual([error["message"] for error in errors if not error["scope"]], [], "a false alarm")
            assert_computes(fixed.model, ran.values)
        elif not errors:
            self.assertNotRegex(ran.refusal, STRUCTURAL, "a fault was missed")
        elif fixed.after["verdict"] == "ok":
            refusal = ask(tensorflow_run, fixed.model).refusal or ""
            self.assertNotRegex(refusal, STRUCTURAL, "the repaired graph is refused")
        return ran.ok, not errors

    def test_arbitrary_edits(self):
        outcomes = Counter()
        for seed, graph, random in graphs(240):
            edits = models.ARBITRARY * 2 + models.REPAIRABLE + [models.shuffle]
            for edit in random.choices(edits, k=random.randint(1, 2)):
                edit(graph, random)
            text = models.as_text(graph, random).encode()
            with self.trying(f"edited-{seed}.pbtxt", text):
                outcomes[self.compare_with_tensorflow(graph.SerializeToString(), text)] += 1
        self.assertGreater(min(outcomes[True, True], outcomes[False, False]), outcomes.total() // 10)
