"""Inferred types and shapes, against ONNX's recorded results and against ONNX Runtime."""

import re
import unittest
from collections import Counter

from shape_cases import errors, exported_cases, grade, recorded_cases, with_constants, with_named_sizes
from shape_extremes import extreme_models
from shape_mutants import Runtime, describe, judge, mutants, runtime_cases
from support import ROOT


class ShapesTest(unittest.TestCase):
    def test_the_node_tests_are_inferred_as_the_docs_say(self):
        docs = (ROOT / "docs/benchmarks.md").read_text()
        marks = {"As they are": Counter(), "Small inputs as constants": Counter(), "And every size named": Counter()}
        for case in recorded_cases("node"):
            stored = with_constants(case)
            forms = (case, None), (stored, None), with_named_sizes(stored)
            for count, (form, sizes) in zip(marks.values(), forms):
                for mark, details in grade(form, sizes).values():
                    count[mark] += 1
                    with self.subTest(case.name):
                        self.assertNotEqual(mark, "wrong", details)
            with self.subTest(case.name):
                self.assertEqual(errors(stored.model), [])
        for title, count in marks.items():
            stated = float(re.search(rf"\| {title} \| ([\d.]+)%", docs)[1])
            with self.subTest(title):
                self.assertAlmostEqual(100 * count["exact"] / count.total(), stated, delta=0.05)

    def test_every_value_of_the_exports_is_exact(self):
        runtime = Runtime()
        for case, sizes in exported_cases():
            case.results = runtime.ask(case)
            fed = [word for name, array in case.feeds.items() for word in ("--input", name, str(list(array.shape)))]
            for grades in grade(case, sizes), grade(case, options=fed):
                with self.subTest(case.name):
                    self.assertEqual(len(grades), len(case.model.graph.output))
                    self.assertEqual([details for mark, details in grades.values() if mark != "exact"], [])

    def test_the_models_of_old_exporters_are_inferred(self):
        for case in recorded_cases("pytorch-converted", "pytorch-operator", "simple"):
            with self.subTest(case.name):
                self.assertEqual([details for mark, details in grade(case).values() if mark == "wrong"], [])

    def test_the_runtimes_own_operators_are_exact(self):
        runtime = Runtime()
        for case in map(with_constants, runtime_cases()):
            with self.subTest(describe(case)):
                verdict, details = judge(case, runtime.ask(case))
                self.assertEqual(
                    verdict, "partial" if case.name.endswith((".Unique", ".GatherND")) else "exact", details
                )

    def test_changed_nodes_get_the_runtimes_answer(self):
        verdicts = Counter()
        for case, answer in mutants(400, seed=1):
            verdict, details = judge(case, answer)
            verdicts[verdict] += 1
            with self.subTest(describe(case)):
                self.assertNotIn(verdict, ("wrong", "false alarm"), details)
        self.assertGreater(verdicts["found"], 3 * verdicts["missed"])

    def test_extreme_numbers_get_findings(self):
        for model in extreme_models(10, seed=1):
            self.assertTrue(errors(model))
