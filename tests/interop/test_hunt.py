"""A short pass of the hunt for harm. `python -m hunt --help` says how to make a long one."""

import os
import unittest
from collections import Counter
from pathlib import Path

import onnx
from hunt import faults, feeds
from hunt.conversions import try_convert
from hunt.tools import Written, tool
from hunt.trial import trial
from support import seeds


def unknot():
    library = Path(os.environ["UNKNOT"]).with_name("libunknot.so")
    return tool(str(library) if library.exists() else os.environ["UNKNOT"])


class Hunt(unittest.TestCase):
    def test_fix_and_convert_do_no_harm(self):
        run, counts = unknot(), Counter()
        for seed in seeds(400):
            outcome = trial(run, seed, [try_convert])
            counts.update(outcome.counts)
            with self.subTest(seed):
                self.assertEqual([(it.command, it.options, it.faults, it.what) for it in outcome.differences], [])
        covered = [f"fault {fault.__name__}" for fault in faults.OF_VERSIONS + faults.OTHERS + faults.LAST]
        covered += [f"fix: feed {kind}" for kind in feeds.KINDS]
        covered += [f"convert {purpose}: results" for purpose in ("opset", "fixed sizes", "freed sizes")]
        self.assertEqual([what for what in covered if not counts[what]], [])

    def test_it_finds_a_repair_that_does_harm(self):
        honest = unknot()

        def careless(command, model, options):
            """Takes every open size of an output to be 1."""
            written = honest(command, model, options)
            fixed = onnx.load_from_string(written.model)
            for dim in (dim for output in fixed.graph.output for dim in output.type.tensor_type.shape.dim):
                dim.dim_value = dim.dim_value or 1
            return Written(fixed.SerializeToString(), written.is_ok)

        self.assertGreater(sum(bool(trial(careless, seed).differences) for seed in range(1, 11)), 3)
