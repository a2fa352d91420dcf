"""The operators and types levels, beside onnx.checker and ONNX Runtime."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import onnx
from consumers import CHECKER, RUNTIME, check_fully, errors, loads, reports, session, verdicts
from damage import EDITS, MODELS, damaged
from operator_cases import CASES
from peers import ask
from support import ROOT, InteropTest, seeds


def run_recorded(path):
    loaded = session(str(path), True)
    tensors = (onnx.load_tensor(file) for file in sorted(path.parent.glob("test_data_set_0/input_*.pb")))
    loaded.run(None, {it.name: onnx.numpy_helper.to_array(tensor) for it, tensor in zip(loaded.get_inputs(), tensors)})


class Operators(InteropTest):
    def save(self, models):
        paths = [self.scratch / f"{i}.onnx" for i in range(len(models))]
        for path, model in zip(paths, models):
            path.write_bytes(model)
        return paths

    def test_the_tables_are_current(self):
        command = [sys.executable, ROOT / "scripts/facts/onnx_facts.py", "check-installed"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (0, ""), done.stderr)

    def test_each_fault_is_as_severe_as_the_tools_say(self):
        models = [model.SerializeToString() for _, _, model in CASES]
        paths = self.save(models)
        said = zip(reports(paths), reports(paths, "--target", CHECKER), reports(paths, "--target", RUNTIME))
        for i, ((code, words, _), (plain, for_checker, for_runtime)) in enumerate(zip(CASES, said)):
            with self.trying(f"operator-{i}-{code}.onnx", models[i]):
                self.assertEqual([it["code"] for it in for_runtime["findings"]], [code] if code else [])
                self.assertIn(words, json.dumps(for_runtime["findings"]))
                tools = verdicts(models[i])
                # What has no meaning is an error for any target, though only the runtime says so.
                is_meaningless = code in ("attribute-value", "tensor-size", "input-count") and not tools.runs
                self.assertEqual(bool(errors(for_runtime)), is_meaningless or not tools.loads or "SAME and" in words)
                self.assertEqual(bool(errors(for_checker)), is_meaningless or not tools.passes_checker)
                both_refuse = not (tools.loads or tools.passes_checker) and "plugin" not in words
                self.assertEqual(bool(errors(plain)), is_meaningless or both_refuse)

    def test_onnxs_own_test_models(self):
        paths = sorted((Path(onnx.__file__).parent / "backend/test/data").rglob("model.onnx"))
        self.assertGreater(len(paths), 1000)
        refused = found = 0
        for path, plain, for_runtime in zip(paths, reports(paths), reports(paths, "--target", RUNTIME)):
            with self.subTest(path.parent.name):
                if errors(plain):
                    self.assertFalse(ask(check_fully, str(path)).ok, errors(plain))
                if loads(str(path)):
                    if errors(for_runtime):  # then a kernel's limit must fail the run, with the recorded inputs
                        self.assertIn("Non-zero status code", ask(run_recorded, path).refusal or "")
                else:
                    refused += 1
                    found += bool(errors(for_runtime))
        self.assertGreaterEqual(found, 0.95 * refused)

    def test_damaged_models(self):
        for text in MODELS:
            tools = verdicts(onnx.parser.parse_model(text).SerializeToString())
            self.assertTrue(tools.passes_checker and tools.runs)
        chosen = list(seeds(40 * len(EDITS)))
        models = [damaged(Random(seed)).SerializeToString() for seed in chosen]
        paths = self.save(models)
        refused, missed = 0, []
        for seed, model, plain, for_runtime in zip(chosen, models, reports(paths), reports(paths, "--target", RUNTIME)):
            tools = verdicts(model)
            with self.trying(f"damaged-{seed}.onnx", model):
                if tools.runs:
                    self.assertEqual(errors(for_runtime), [])
                if tools.runs and tools.passes_checker:
                    self.assertEqual(errors(plain), [])
            refused += not tools.loads
            if not tools.loads and not errors(for_runtime):
                missed.append(seed)
        self.assertGreater(refused, len(models) / 3)
        self.assertLessEqual(len(missed), 0.02 * refused, missed)
