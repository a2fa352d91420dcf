import contextlib
import json
import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/fixtures"


def seeds(count):
    if "SEEDS" in os.environ:
        return range(*map(int, os.environ["SEEDS"].split("-")))
    return range(count)


def cases(folder):
    return json.loads((FIXTURES / folder / "cases.json").read_text())


def unknot(*args, stdin=b""):
    """Runs a command, and gives its JSON report."""
    done = subprocess.run([os.environ["UNKNOT"], *args, "--format", "json"], input=stdin, capture_output=True)
    assert done.returncode in (0, 1), (done.returncode, done.stdout, done.stderr)
    return json.loads(done.stdout)


def codes(report, *severities):
    return sorted({finding["code"] for finding in report["findings"] if finding["severity"] in severities})


@dataclass
class Fixed:
    model: bytes
    before: dict
    after: dict


class InteropTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, command, model, *options):
        """The model that sort or fix makes, and the report."""
        report = unknot(command, "-", "-o", self.scratch / "output", *options, stdin=model)
        return (self.scratch / "output").read_bytes(), report

    def fix(self, model):
        repaired, after = self.write("fix", model)
        return Fixed(repaired, unknot("check", "-", stdin=model), after)

    def accepted(self, answer):
        self.assertIsNone(answer.refusal)
        return answer.values

    @contextlib.contextmanager
    def trying(self, name, model):
        """A subtest that keeps its model if it fails."""
        with self.subTest(name):
            try:
                yield
            except AssertionError as failure:
                kept = ROOT / "build/interop" / name
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_bytes(model)
                failure.add_note(f"The model is {kept}")
                raise
