"""Operators, types and the files beside a model, against TensorFlow 2.19 and TensorFlow.js."""

import json
import os
import shutil
import subprocess
import sys

import tensorflow_damage
from peers import ask, tensorflow_import
from support import FIXTURES, ROOT, InteropTest, codes, seeds, unknot

sys.path.insert(0, str(ROOT / "scripts/facts"))
import tfjs_facts

RUN_TFJS = """
const [fs, tf] = [require("fs"), require("@tensorflow/tfjs-core")];
require("@tensorflow/tfjs-backend-cpu");
const answers = JSON.parse(fs.readFileSync(0)).map(([json, bytes]) => {
  try {
    const model = require("@tensorflow/tfjs-converter").loadGraphModelSync([json, Uint8Array.from(bytes).buffer]);
    return model.predict(tf.ones([1, 2])).dataSync().length === 2;
  } catch {
    return false;
  }
});
console.log(JSON.stringify(answers));
"""


def load_and_serve(folder):
    import tensorflow as tf

    tf.saved_model.load(folder).signatures["serving_default"](text=tf.constant(["b"]))


class TensorFlow(InteropTest):
    def test_the_table_is_current(self):
        subprocess.run([sys.executable, ROOT / "scripts/facts/tensorflow_facts.py", "check"], check=True)
        subprocess.run([sys.executable, ROOT / "scripts/facts/tensorflow_kernels.py", "check"], check=True)

    def test_shapes_are_those_of_real_runs(self):
        command = [sys.executable, ROOT / "tests/interop/tensorflow_shapes.py", os.environ["UNKNOT"], "0"]
        done = subprocess.run(command, text=True, capture_output=True, check=False)
        *faults, last = done.stdout.splitlines()
        self.assertEqual((faults, done.returncode), ([], 0), done.stderr[-2000:])
        counts = json.loads(last)
        self.assertGreater(counts["exact"], 0.95 * (counts["exact"] + counts["not exact"]))

    def test_damaged_graphs(self):
        """In a new process, since it forks."""
        span = seeds(1500)
        command = [sys.executable, tensorflow_damage.__file__, os.environ["UNKNOT"], f"{span.start}-{span.stop}"]
        *lines, last = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).splitlines()
        counts = json.loads(last)
        self.assertEqual([it for it in lines if it.startswith(("false alarm", "badly repaired"))], [])
        self.assertGreater(min(counts["found"], counts["accepted"], 10 * counts["repaired"]), len(span) / 5)
        self.assertGreaterEqual(counts["found"] / (counts["found"] + counts.get("missed", 0)), 0.95, lines)

    def test_text_is_refused_where_tensorflow_refuses_it(self):
        values = ["i: 1 i: 2", "i: 1 s: 'a'", "i: [1]", "i: 0x1f", "i: 1.0", "f: 1e3f", "f: x", "b: True", "b: 2"]
        values += ["type: 1", "type: 1.0", "list { i: [] }", "list { i [1] }", "list {} list {}", "shape: [{}]"]
        values += ["shape { dim { size: 0 size: 1 } }", "shape { dim { size: 1 size: 1 } }", "shape { rank: 1 }"]
        values += ["tensor { dtype: [1] }", "tensor { int_val: 4294967296 }", "tensor { float_val: [-inf, nan] }"]
        for value in values:
            text = f"node {{ name: 'a' op: 'NoOp' attr {{ key: '_v' value {{ {value} }} }} }}"
            status = subprocess.run([os.environ["UNKNOT"], "check", "-"], input=text.encode(), capture_output=True)
            self.assertEqual(status.returncode, 0 if ask(tensorflow_import, text).ok else 2, value)

    def test_what_tensorflow_writes_is_sound_until_a_file_is_lost(self):
        saving = [sys.executable, ROOT / "tests/interop/tensorflow_saving.py", self.scratch]
        subprocess.run(saving, check=True, capture_output=True)
        done = subprocess.run([os.environ["UNKNOT"], "check", "--strict", self.scratch], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertGreater(len(list(self.scratch.glob("dumps/*"))), 100)
        sound, broken = self.scratch / "module", self.scratch / "broken"
        self.accepted(ask(load_and_serve, str(sound)))
        for path in [*sound.glob("variables/*"), *sound.glob("assets/*")]:
            for is_cut in [False, True][: 1 + (path.parent.name == "variables")]:
                shutil.rmtree(broken, ignore_errors=True)
                copy = shutil.copytree(sound, broken) / path.relative_to(sound)
                copy.write_bytes(path.read_bytes()[:-1]) if is_cut else copy.unlink()
                self.assertFalse(ask(load_and_serve, str(broken)).ok, path)
                self.assertEqual(codes(unknot("check", broken), "error"), [path.parent.name])


class TensorFlowJs(InteropTest):
    def test_the_list_is_current(self):
        self.assertEqual(tfjs_facts.TABLE.read_text(), tfjs_facts.table_text())

    def test_a_model_has_an_error_if_it_does_not_run(self):
        folder = shutil.copytree(FIXTURES / "tfjs/sound", self.scratch / "model")
        sound = (folder / "model.json").read_text()
        weights = list(b"".join(path.read_bytes() for path in sorted(folder.glob("*.bin"))))
        edits = [("", ""), ('"Softmax"', '"MatrixInverse"'), ('"Softmax"', '"Elu"'), ('["leak"]', '["x:1"]')]
        edits += [('["leak"]', '["gone"]'), ('["leak"]', "[]"), ('["leak"]', '["leak", "x"]'), ('["leak"]', '["y"]')]
        edits += [('"uint8"', '"uint16"'), ('"scale"', '"step"'), ('"kernel", "shape"', '"other", "shape"')]
        edits += [('"float32"', '"int64"'), ('"T"', '"U"'), ("DT_FLOAT", "DT_HALF"), ('"leak"', '"_le ak"')]
        edits += [('"shape": [2, 2]', '"shape": [1, 4]'), ('"bias", "shape": [2]', '"bias", "shape": [1, 2]')]
        edits += [('"node": [', '"node": [{"name": "a", "op": "Timestamp"}, {"name": "b", "op": "Const"},')]
        texts = [sound.replace(old, new) for old, new in edits]
        models = json.dumps([[json.loads(text), weights] for text in texts])
        answers = subprocess.check_output(["node", "-e", RUN_TFJS], input=models.encode(), cwd=tfjs_facts.modules())
        for edit, text, runs in zip(edits, texts, json.loads(answers.splitlines()[-1]), strict=True):
            (folder / "model.json").write_text(text)
            with self.subTest(edit):
                self.assertEqual(unknot("check", folder)["verdict"], "ok" if runs else "invalid")
