"""unknot beside onnx.checker and ONNX Runtime."""

import shutil
from collections import Counter
from random import Random

import onnx_models
from peers import ask, onnx_checker, onnxruntime_run
from support import FIXTURES, InteropTest, cases, codes, seeds, unknot

# onnx.checker refuses this from 1.23 on. Older ones, like ONNX Runtime, may overlook the faults of all but one twin.
NEWLY_REFUSED = "duplicate-function"


def broken_model(seed, choose_faults):
    random = Random(seed)
    model = onnx_models.sound_model(random)
    sound = model.SerializeToString()
    for fault in choose_faults(random):
        fault(model, random)
    return sound, model.SerializeToString()


class Repairs(InteropTest):
    def assert_as_good_as(self, repaired, sound):
        self.accepted(ask(onnx_checker, repaired))
        self.assertEqual(self.accepted(ask(onnxruntime_run, repaired)), self.accepted(ask(onnxruntime_run, sound)))

    def test_each_repair_gives_the_sound_models_outputs(self):
        for fault in onnx_models.REPAIRABLE:
            repairs = 0
            for seed in seeds(30):
                sound, broken = broken_model(seed, lambda _, fault=fault: [fault])
                with self.trying(f"{fault.__name__}-{seed}.onnx", broken):
                    fixed = self.fix(broken)
                    self.assertEqual(codes(fixed.after, "error", "warning"), [])
                    self.assert_as_good_as(fixed.model, sound)
                    repairs += fixed.model != broken
            self.assertGreater(repairs, 0, fault.__name__)

    def test_several_faults_at_once(self):
        repairs = 0
        for seed in seeds(150):
            sound, broken = broken_model(seed, lambda random: random.sample(onnx_models.REPAIRABLE, 4))
            with self.trying(f"several-{seed}.onnx", broken):
                fixed = self.fix(broken)
                # A shuffle can make a shadowed name ambiguous, and a rename can make twins differ.
                if fixed.after["verdict"] == "ok":
                    self.assert_as_good_as(fixed.model, sound)
                    repairs += 1
        self.assertGreater(repairs, len(seeds(150)) * 0.7)

    def test_a_custom_operators_subgraph_survives_any_repairs(self):
        sound = onnx_models.greedy_search().SerializeToString()
        self.assertEqual(self.fix(sound).model, sound)
        faults = [onnx_models.shuffle, onnx_models.repeat_initializer, onnx_models.unname_graph]
        for seed in seeds(10):
            model, random = onnx_models.greedy_search(), Random(seed)
            for fault in random.sample(faults, 2):
                fault(model, random)
            with self.trying(f"search-{seed}.onnx", model.SerializeToString()):
                self.assert_as_good_as(self.fix(model.SerializeToString()).model, sound)

    def test_every_order_gives_the_same_outputs(self):
        for seed in seeds(20):
            sound, shuffled = broken_model(seed, lambda _: [onnx_models.shuffle])
            for order in ("stable", "levels", "kahn"):
                with self.trying(f"{order}-{seed}.onnx", shuffled):
                    self.assert_as_good_as(self.write("sort", shuffled, "--order", order)[0], sound)

    def test_repaired_fixtures_pass_the_checker_and_compute_what_they_did(self):
        shutil.copy(FIXTURES / "onnx/weights.bin", self.scratch)
        for case in [case for case in cases("onnx") if case["fixable"]]:
            with self.subTest(case["file"]):
                broken, repaired = str(FIXTURES / "onnx" / case["file"]), str(self.scratch / case["file"])
                unknot("fix", broken, "-o", repaired)
                self.accepted(ask(onnx_checker, repaired))
                before = ask(onnxruntime_run, broken)
                if before.ok:
                    self.assertEqual(self.accepted(ask(onnxruntime_run, repaired)), before.values)


class Verdicts(InteropTest):
    def test_sound_models_get_no_finding(self):
        for seed in seeds(50):
            sound, _ = broken_model(seed, lambda _: [])
            with self.trying(f"sound-{seed}.onnx", sound):
                self.assertEqual(unknot("check", "-", stdin=sound)["findings"], [])

    def compare_with_peers(self, model):
        fixed, checked, ran = self.fix(model), ask(onnx_checker, model), ask(onnxruntime_run, model)
        errors = codes(fixed.before, "error")
        if checked.ok and ran.ok and NEWLY_REFUSED not in errors:
            self.assertEqual(errors, [], "a false alarm")
        if not errors and not codes(unknot("check", "-", "--target", "onnx", stdin=model), "error"):
            self.assertIsNone(checked.refusal, "a fault was missed")
        if not codes(fixed.before, "error", "warning"):
            self.assertIsNone(ran.refusal, "a fault was missed")
        if fixed.model != model:
            after = ask(onnxruntime_run, fixed.model)
            if ran.ok:
                self.assertEqual(after, ran, "the repair changed the result")
            if fixed.after["verdict"] == "ok":
                self.assertIsNone(ask(onnx_checker, fixed.model).refusal, "the repaired model is refused")
            if not codes(fixed.after, "error", "warning"):
                self.assertIsNone(after.refusal, "the repaired model does not run")
        return fixed.before["verdict"]

    def test_arbitrary_edits(self):
        verdicts = Counter()
        edits = onnx_models.ARBITRARY * 2 + onnx_models.REPAIRABLE
        for seed in seeds(500):
            _, model = broken_model(seed, lambda random: random.choices(edits, k=random.randint(1, 3)))
            with self.trying(f"edited-{seed}.onnx", model):
                verdicts[self.compare_with_peers(model)] += 1
        self.assertEqual(set(verdicts), {"ok", "unsorted", "invalid"})
