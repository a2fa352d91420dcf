"""One seed's trial: the sound model is the reference for whatever fix makes of its damaged copy."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from multiprocessing import RawValue
from random import Random

import onnx

from . import faults
from .feeds import feeds, shapes_of
from .graphs import HALF
from .models import sample
from .precision import mixed_precision
from .runtime import Run, differences

RUNTIMES = ["1.14", "1.15", "1.16", "1.17", "1.18", "1.19", "1.20", "1.21", "1.22", "1.24"]
WITH_OLD_LABEL_ENCODER = ("@1.14", "@1.15", "@1.16", "@2.17")
CHECKERS = ["1.16", "1.18", "1.19", "1.21"]
# The optimizer gives Reshapes constant shapes, in which it then misreads a size of 0.
EMPTY_RESHAPE = re.compile(r"Input shape:\{[\d,]*\b0\b.*requested shape")

# For the process that forked this one: a crash while it is set is ONNX Runtime's, on a model that unknot never touched.
running_reference = RawValue("b")


def every_target(random):
    """Each tool once, at a random version."""
    return [
        {},
        {"target": "onnxruntime@1.24"},
        {"target": f"onnxruntime@{random.choice(RUNTIMES)}"},
        {"target": f"onnxruntime@{random.choice(RUNTIMES[3:])}", "provider": "cuda"},
        {"target": f"onnxruntime-node@{random.choice(RUNTIMES)}"},
        {"target": f"onnxruntime-web@{random.choice(RUNTIMES)}"},
        {"target": "onnxruntime-web/webgpu@1.24", "provider": "webgpu"},
        {"target": f"transformers.js@{random.choice(['2.17', '3.0', '3.7'])}"},
        {"target": f"onnx@{random.choice(CHECKERS)}"},
        {"target": "tensorrt"},
    ]


@dataclass
class Difference:
    command: str
    options: dict
    faults: list
    what: str
    given: bytes
    written: bytes | None


@dataclass
class Outcome:
    counts: Counter = field(default_factory=Counter)
    differences: list = field(default_factory=list)


class Reference:
    """A model whose outputs are the right ones. Where the optimizer changes them, a feed proves nothing."""

    def __init__(self, model, arrays, tolerance):
        self.model, self.feeds, self.tolerance = model, arrays, tolerance
        running_reference.value = True
        self.run = Run(model, arrays, optimize=True)
        running_reference.value = False
        self.plain = cache(lambda: Run(model, arrays, optimize=False))

    def runs_plainly(self, model, kind):
        run = Run(model, {kind: self.feeds[kind]}, optimize=False)
        return kind not in differences(self.run, run, self.tolerance)

    def differences(self, model, kinds=None):
        arrays = {kind: it for kind, it in self.feeds.items() if kind in self.run.outputs and kind in (kinds or [kind])}
        run = Run(model, arrays, optimize=True)
        found = {kind: it for kind, it in differences(self.run, run, self.tolerance).items() if kind in arrays}
        if found:
            unsteady = differences(self.run, self.plain(), self.tolerance)
            found = {kind: what for kind, what in found.items() if kind not in unsteady}
        for kind in [kind for kind, what in found.items() if EMPTY_RESHAPE.search(what)]:
            if self.runs_plainly(model, kind):
                del found[kind]
        return found, run


def without_lies(model, lies):
    """A false declaration that the file cannot disprove stays, and is no harm of fix's doing."""
    model = onnx.load_from_string(model)
    graphs = [model.graph, *model.functions]
    for graph in graphs:
        graphs += [it.g for node in graph.node for it in node.attribute if it.type == it.GRAPH]
        for value in [*graph.output, *graph.value_info] if isinstance(graph, onnx.GraphProto) else []:
            lie, declared = lies.get(value.name), value.type.tensor_type
            if lie is None or len(lie) != len(declared.shape.dim):
                continue
            if all(dim.HasField("dim_value") and dim.dim_value == size for dim, size in zip(declared.shape.dim, lie)):
                declared.ClearField("shape")
            for dim, size in zip(declared.shape.dim, lie):
                if dim.dim_value == size:
                    dim.ClearField("dim_value")
            if None in lie and not any(dim.HasField("dim_value") for dim in declared.shape.dim):
                declared.ClearField("shape")
    return model.SerializeToString()


def holds(dim, size, inputs, arrays):
    """A name holds if some input has that size under it."""
    if dim.HasField("dim_param"):
        declared = ((it.type.tensor_type.shape.dim, arrays[it.name].shape) for it in inputs)
        return any(it == dim and fed == size for dims, shape in declared for it, fed in zip(dims, shape))
    return dim.dim_value == size or not dim.HasField("dim_value")


def false_declaration(model, given, run, fed):
    """An output whose new declaration some feed contradicts."""
    graph = onnx.load_from_string(model).graph
    before = {output.name: output.type.tensor_type.shape for output in onnx.load_from_string(given).graph.output}
    for output in graph.output:
        shape, old = output.type.tensor_type.shape, before[output.name]
        if shape == old or not output.type.tensor_type.HasField("shape"):
            continue
        kept = old.dim if len(old.dim) == len(shape.dim) else [None] * len(shape.dim)
        for kind, arrays in run.outputs.items():
            sizes = arrays[output.name].shape
            claims = [(dim, size) for dim, was, size in zip(shape.dim, kept, sizes) if dim != was]
            if len(sizes) != len(shape.dim) or not all(holds(*claim, graph.input, fed[kind]) for claim in claims):
                return f"declares {output.name} as what it is not, on the feed '{kind}'"
    return None


def described(found):
    return next((f"{what}, on the feed '{kind}'" for kind, what in found.items()), None)


def harm_of(written, options, reference, patient, given):
    """A result that does not load is harm only if the damaged model did load, or it was made for this runtime."""
    found, run = reference.differences(written.model)
    if found and patient.lies:
        found, run = reference.differences(without_lies(written.model, patient.lies))
    if patient.is_relabelled:  # a Split then needs num_outputs to load at all, and with that takes no empty axis
        found = {kind: what for kind, what in found.items() if "Invalid num_outputs value" not in what}
    is_for_one_feed = "inputs" in options  # so a fault may be left in a branch that only other feeds take
    is_promised = written.is_ok and options.get("target") == "onnxruntime@1.24" and (run.refusal or not is_for_one_feed)
    if found and not is_promised and (run.refusal or not written.is_ok or is_for_one_feed):
        failing = reference.differences(without_lies(given, patient.lies))[0]
        found = {kind: what for kind, what in found.items() if kind not in failing}
    return described(found) or false_declaration(written.model, given, run, reference.feeds), run


def is_valid(model):
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


def try_fix(tool, subject, reference, random, outcome):
    traced = random.choice(list(reference.run.outputs.values()))
    patient = faults.Patient(subject, onnx.load_from_string(reference.model), random, shapes_of(traced))
    faults.damage_versions(patient)
    if patient.is_relabelled and is_valid(patient.model):
        reference = Reference(patient.model.SerializeToString(), reference.feeds, reference.tolerance)
    faults.damage_rest(patient)
    outcome.counts.update(f"fault {name}" for name in patient.faults)
    given, targets = patient.model.SerializeToString(), every_target(random)
    if (
        "missing_import" in patient.faults
    ):  # these would read the domain at an older version, which means something else
        targets = [it for it in targets if not it.get("target", "").endswith(WITH_OLD_LABEL_ENCODER)]
    fed = [{"inputs": shapes_of(reference.feeds[kind])} for kind in random.sample(["ordinary", "ones"], 2)]
    seen = {given}
    for options in [*targets, fed[0], {**random.choice(targets), **fed[1]}]:
        written = tool("fix", given, options)
        outcome.counts["fix: calls"] += 1
        if written.model is None or written.model in seen or not reference.run.outputs:
            continue
        seen.add(written.model)
        harm, run = harm_of(written, options, reference, patient, given)
        outcome.counts.update({"fix: distinct results": 1, "fix: feeds compared": len(run.outputs)})
        outcome.counts.update(f"fix: feed {kind}" for kind in run.outputs)
        if harm:
            outcome.differences.append(Difference("fix", options, patient.faults, harm, given, written.model))
    outcome.counts["fix: models changed"] += len(seen) > 1


def try_guess(tool, random, outcome):
    damaged, twin, arrays = mixed_precision(random)
    given, options = damaged.SerializeToString(), {"guess": "type-mismatch"}
    written = tool("fix", given, options)
    outcome.counts["guess: calls"] += 1
    if not written.is_ok:
        return
    outcome.counts["guess: results"] += 1
    harm = described(Reference(twin.SerializeToString(), arrays, 2e-2).differences(written.model)[0])
    if harm:
        outcome.differences.append(Difference("fix", options, ["mixed_precision"], harm, given, written.model))


def trial(tool, seed, further=()):
    """Each of `further` is tried as try_fix is."""
    outcome, subject, random = Outcome(), sample(seed), Random(f"faults {seed}")
    has_halves = any(value.element == HALF for value in [*subject.inputs, *subject.shop.values.values()])
    model, arrays = subject.model.SerializeToString(), feeds(subject.inputs, seed)
    if b"Normalization" in model:  # where a variance overflows, each way to compute it gives something else
        del arrays["not finite"]
    reference = Reference(model, arrays, 1e-2 if has_halves else 1e-4)
    outcome.counts["seeds"] += 1
    if reference.run.outputs:
        outcome.counts["models that run"] += 1
        for attempt in (try_fix, *further):
            attempt(tool, subject, reference, random, outcome)
    if seed % 20 == 0:
        try_guess(tool, random, outcome)
    return outcome
