"""Runs `unknot fix` over damaged models, and holds what it writes against ONNX Runtime.

usage: repair_study.py UNKNOT ORIGINALS FOLDER...

Each folder has a damage.json whose cases give a `file`, named NUMBER_EDIT_ORIGINAL, its `edit` and the shapes of its
`inputs`. ORIGINALS holds the sound models, which may be compressed with xz.
"""

import json
import lzma
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from peers import ask

TARGET = "onnxruntime@" + onnxruntime.__version__.rsplit(".", 1)[0]
# What these edits break can be put back, so a repaired model must compute what the original does.
REVERSIBLE = {"opset", "ir_version", "constant_type", "declaration"}


def fix(unknot, model):
    done = subprocess.run([unknot, "fix", "--target", TARGET, "-", "-o", "-"], input=model, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout, done.returncode == 0


def load(model):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    return onnxruntime.InferenceSession(model, options)


def loads(model):
    return bool(load(model))


def run(model, shapes):
    random = np.random.default_rng(0)
    types = {value.name: value.type.tensor_type.elem_type or 1 for value in onnx.load_from_string(model).graph.input}
    feeds = {
        name: np.asarray(random.random(shape) * 2).astype(onnx.helper.tensor_dtype_to_np_dtype(types[name]))
        for name, shape in shapes.items()
    }
    return load(model).run(None, feeds)


def outputs(model, shapes):
    """None if it does not run."""
    return ask(run, model, shapes).values


def agree(ours, theirs):
    pairs = zip(ours or [], theirs)
    return bool(ours) and all(a.shape == b.shape and np.allclose(a, b, 1e-5, 1e-6, equal_nan=True) for a, b in pairs)


@cache
def sound_outputs(path, shapes):
    packed = path.with_name(path.name + ".xz")
    model = lzma.decompress(packed.read_bytes()) if packed.exists() else path.read_bytes()
    return outputs(model, json.loads(shapes))


def judge(unknot, originals, path, case):
    """Yields what holds of one model. A fault begins with FAULT."""
    damaged = path.read_bytes()
    fixed, is_ok = fix(unknot, damaged)
    yield "models"
    if fixed == damaged:
        return
    yield "changed"
    if fix(unknot, fixed)[0] != fixed:
        yield "FAULT: a second fix changes it"
    after, before = outputs(fixed, case["inputs"]), outputs(damaged, case["inputs"])
    if is_ok:
        is_loaded = after or ask(loads, fixed).ok
        yield "reported as repaired, and loads" if is_loaded else "FAULT: reported as repaired, and does not load"
    if before:
        yield "ran before, with the same outputs" if agree(after, before) else "FAULT: its outputs changed"
    elif after and case["edit"] in REVERSIBLE:
        original = originals / path.name.split(f"_{case['edit']}_", 1)[1]
        is_same = agree(after, sound_outputs(original, json.dumps(case["inputs"])))
        yield "runs now, as its original does" if is_same else "FAULT: runs now, unlike its original"


def main(unknot, originals, *folders):
    totals = Counter()
    for folder in map(Path, folders):
        for case in json.loads((folder / "damage.json").read_text())["cases"]:
            for outcome in judge(unknot, Path(originals), folder / case["file"], case):
                totals[outcome] += 1
                if outcome.startswith("FAULT"):
                    print(folder / case["file"], outcome, flush=True)
    print(*(f"{count:6} {outcome}" for outcome, count in totals.most_common()), sep="\n")
    return int(any(outcome.startswith("FAULT") for outcome in totals))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
