"""What convert makes of a sound model must compute the same: at another opset, and with sizes fixed or freed."""

import onnx

from .feeds import shapes_of
from .models import OPSETS
from .trial import Difference, described, false_declaration


def attempt(tool, model, options, purpose, outcome):
    written = tool("convert", model, options)
    outcome.counts[f"convert {purpose}: calls"] += 1
    outcome.counts[f"convert {purpose}: results"] += written.is_ok
    return written.model if written.is_ok else None


def judge(reference, given, written, options, outcome, kinds=None):
    found, run = reference.differences(written, kinds)
    outcome.counts["convert: feeds compared"] += len(run.outputs)
    harm = described(found) or false_declaration(written, given, run, reference.feeds)
    if harm:
        outcome.differences.append(Difference("convert", options, [], harm, given, written))


def try_opset(tool, subject, reference, random, outcome):
    options = {"opset": random.choice([opset for opset in OPSETS if opset >= 9 and opset != subject.shop.opset])}
    written = attempt(tool, reference.model, options, "opset", outcome)
    if written:
        judge(reference, reference.model, written, options, outcome)


def try_fixed_sizes(tool, subject, reference, random, outcome):
    """All the sizes of one feed, or those of one name."""
    kind = random.choice(list(reference.run.outputs))
    shapes = shapes_of(reference.feeds[kind])
    named = [(name, size) for it in subject.inputs for name, size in zip(it.dims, shapes[it.name]) if name != size]
    options, kinds = {"inputs": shapes}, [kind]
    if named and kind != "unequal" and random.random() < 0.3:
        fixed = dict([random.choice(named)])
        options = {"inputs": {it.name: [fixed.get(size, size) for size in it.dims] for it in subject.inputs}}
    written = attempt(tool, reference.model, options, "fixed sizes", outcome)
    if written:
        judge(reference, reference.model, written, options, outcome, kinds)


def try_freed_sizes(tool, subject, reference, random, outcome):
    """The model declares the sizes of one run, as a trace does. Once they are freed, it must take the others."""
    if all(isinstance(size, int) for it in subject.inputs for size in it.dims):
        return
    kind = random.choice(list(reference.run.outputs))
    traced, arrays = onnx.load_from_string(reference.model), {**reference.feeds[kind], **reference.run.outputs[kind]}
    for value in [*traced.graph.input, *traced.graph.output]:
        element = value.type.tensor_type.elem_type
        value.type.CopyFrom(onnx.helper.make_tensor_type_proto(element, arrays[value.name].shape))
    given, options = traced.SerializeToString(), {"inputs": {it.name: list(it.dims) for it in subject.inputs}}
    written = attempt(tool, given, options, "freed sizes", outcome)
    if written:
        judge(reference, given, written, options, outcome)


def try_convert(tool, subject, reference, random, outcome):
    random.choice([try_opset, try_opset, try_fixed_sizes, try_fixed_sizes, try_freed_sizes])(
        tool, subject, reference, random, outcome
    )
