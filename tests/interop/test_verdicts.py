"""With a target, a fault is an error exactly if that target refuses the model."""

import sys

from consumers import CHECKER, RUNTIME, check_fully, errors, load, reports
from kernel_limits import ask_release, differences, write_models
from peers import ask
from structure_cases import cases
from support import InteropTest


class Verdicts(InteropTest):
    def test_each_target_has_its_own_verdict_on_the_structure(self):
        models = {name: model.SerializeToString() for name, model in cases().items()}
        paths = [self.scratch / f"{name}.onnx" for name in models]
        for path, model in zip(paths, models.values()):
            path.write_bytes(model)
        said = zip(models.items(), reports(paths, "--target", CHECKER), reports(paths, "--target", RUNTIME))
        for (name, model), for_checker, for_runtime in said:
            with self.trying(f"{name}.onnx", model):
                self.assertEqual(not errors(for_checker), ask(check_fully, model).ok, errors(for_checker))
                self.assertEqual(not errors(for_runtime), ask(load, model, True).ok, errors(for_runtime))

    def test_each_limit_of_a_kernel_is_real(self):
        texts = write_models(self.scratch)
        version, results = ask_release(sys.executable, texts)
        self.assertEqual(list(differences(texts, version, results)), [])
        self.assertGreater(results.count(False), len(texts) / 3)
