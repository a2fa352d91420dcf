# Generated from src/ by `./dev generate`. Do not edit.
# ruff: noqa
# fmt: off
"""The types of the dicts and words in a report's JSON. docs/json.md says what they mean."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypedDict

if TYPE_CHECKING:
    from typing_extensions import NotRequired

FindingCode = Literal["unreadable", "cycle", "undefined-input", "undefined-output", "duplicate-definition", "out-of-order", "shadowed-name", "duplicate-node-name", "duplicate-function", "recursive-function", "undefined-function", "missing-opset", "malformed", "malformed-input", "invalid-name", "control-before-data", "frame-mismatch", "dangling-colocation", "external-data", "byte-order-mark", "domain-alias", "ir-too-new", "opset-too-new", "unknown-op", "missing-function", "op-too-new", "op-deprecated", "opset-conflict", "input-count", "output-count", "unknown-attribute", "missing-attribute", "attribute-type", "attribute-value", "tensor-size", "untyped-io", "type-not-allowed", "type-mismatch", "no-kernel", "optimizer-fault", "unknown-enum", "output-port", "variables", "assets", "no-signature", "weights", "unsupported-op", "subgraph-signature", "call-signature", "stale-type", "input-shape", "input-name", "input-type", "input-value", "shape-mismatch", "invalid-constant", "stale-shape", "fixed-size", "zeroed-tail", "nan-constant", "infinite-constant", "negative-variance", "quantization-scale", "zero-divisor", "zero-epsilon", "float16-variance", "js-io-type", "js-size", "js-external-data", "cpu-fallback", "gpu-feature", "unknown-release", "cannot-convert", "grappler-split-hoist", "grappler-concat-hoist", "tensorrt-loop-growing-value", "tensorrt-loop-dynamic-shape", "tensorrt-loop-scan-length", "tensorrt-sequence-op", "tensorrt-branch-shapes", "tensorrt-empty-outputs", "tensorrt-limit"]

Target = Literal["onnx", "onnxruntime", "onnxruntime-node", "onnxruntime-web", "onnxruntime-web/webgpu", "tensorflow", "tensorrt", "tfjs", "transformers.js"]

ModelFormat = Literal["onnx", "graphdef", "metagraph", "savedmodel", "tfjs", "edges", "unknown"]

ScopeStep = TypedDict("ScopeStep", {
    "kind": 'Literal["meta_graph", "function", "subgraph", "training"]',
    "graph": 'NotRequired[Literal["initialization", "algorithm"]]',
    "index": 'int',
    "node_index": 'NotRequired[int]',
    "tags": 'NotRequired[str]',
    "name": 'NotRequired[str]',
    "domain": 'NotRequired[str]',
    "overload": 'NotRequired[str]',
    "node": 'NotRequired[str]',
    "attribute": 'NotRequired[str]',
})

Level = Literal["structure", "operators", "types", "shapes", "values"]

Order = Literal["stable", "levels", "kahn"]

Feed = TypedDict("Feed", {
    "inputs": 'list[FedValue]',
    "dims": 'list[FedValue]',
})

FedValue = TypedDict("FedValue", {
    "name": 'str',
    "value": 'str',
})

Verdict = Literal["ok", "unsorted", "invalid", "unreadable"]

Stats = TypedDict("Stats", {
    "nodes": 'int',
    "edges": 'int',
    "graphs": 'int',
    "loops": 'int',
})

Counts = TypedDict("Counts", {
    "error": 'int',
    "warning": 'int',
    "note": 'int',
})

Finding = TypedDict("Finding", {
    "number": 'int',
    "code": 'FindingCode',
    "severity": 'Severity',
    "fixable": 'bool',
    "has_guess": 'NotRequired[bool]',
    "message": 'str',
    "help": 'str',
    "actions": 'NotRequired[list[Action]]',
    "notes": 'list[str]',
    "graph": 'str',
    "scope": 'list[ScopeStep]',
    "value": 'NotRequired[str]',
    "nodes": 'list[str]',
    "node_indices": 'list[int]',
    "node_count": 'int',
    "line": 'NotRequired[int]',
    "sites": 'list[Site]',
    "site_count": 'int',
    "values": 'NotRequired[list[Operand]]',
    "path": 'NotRequired[list[PathStep]]',
    "path_length": 'NotRequired[int]',
    "blocked": 'NotRequired[int]',
    "count": 'NotRequired[int]',
    "identical": 'NotRequired[bool]',
    "near_misses": 'NotRequired[list[str]]',
    "fingerprint": 'NotRequired[str]',
    "file": 'NotRequired[str]',
    "cured_by": 'NotRequired[str | None]',
    "guilty_edge_count": 'NotRequired[int]',
    "causes": 'NotRequired[list[str]]',
})

Severity = Literal["error", "warning", "note"]

Action = TypedDict("Action", {
    "command": 'str',
    "target": 'NotRequired[str]',
    "provider": 'NotRequired[str]',
    "guess": 'NotRequired[FindingCode]',
    "opset": 'NotRequired[int]',
    "with_feed": 'NotRequired[bool]',
})

Site = TypedDict("Site", {
    "node": 'NotRequired[str]',
    "op": 'NotRequired[str]',
    "index": 'NotRequired[int]',
    "source": 'NotRequired[SourceLine]',
    "label": 'str',
    "graph": 'str',
    "scope": 'list[ScopeStep]',
})

SourceLine = TypedDict("SourceLine", {
    "file": 'str',
    "line": 'int',
    "code": 'str',
})

Operand = TypedDict("Operand", {
    "name": 'str',
    "type": 'str',
    "origin": 'str',
    "node": 'NotRequired[str]',
    "op": 'NotRequired[str]',
    "index": 'NotRequired[int]',
    "source": 'NotRequired[SourceLine]',
    "graph": 'str',
    "scope": 'list[ScopeStep]',
})

PathStep = TypedDict("PathStep", {
    "from": 'str',
    "to": 'str',
    "value": 'str',
    "kind": 'Literal["data", "control", "capture", "loop-back", "extra", "call", "elided"]',
    "from_op": 'str',
    "from_index": 'int',
    "to_index": 'int',
    "suspect": 'NotRequired[bool]',
    "source": 'NotRequired[SourceLine]',
    "via": 'NotRequired[Via]',
    "added": 'NotRequired[bool]',
})

Via = TypedDict("Via", {
    "node": 'NotRequired[str]',
    "op": 'NotRequired[str]',
    "index": 'NotRequired[int]',
    "source": 'NotRequired[SourceLine]',
    "way": 'str',
    "graph": 'str',
    "scope": 'list[ScopeStep]',
})

Change = TypedDict("Change", {
    "kind": 'str',
    "code": 'NotRequired[FindingCode]',
    "graph": 'str',
    "message": 'str',
    "guess": 'NotRequired[bool]',
    "rounding": 'NotRequired[bool]',
})

Notice = TypedDict("Notice", {
    "severity": 'Severity',
    "message": 'str',
})

Property = TypedDict("Property", {
    "name": 'str',
    "value": 'str',
})

Terminal = TypedDict("Terminal", {
    "name": 'str',
    "type": 'str | None',
    "shape": 'list[int | str | None] | None',
    "declared": 'NotRequired[bool]',
    "graph": 'NotRequired[str]',
    "scope": 'list[ScopeStep]',
    "signature": 'NotRequired[str]',
    "has_default": 'NotRequired[bool]',
    "indexes": 'NotRequired[int]',
})

Operator = TypedDict("Operator", {
    "op": 'str',
    "domain": 'str',
    "count": 'int',
})

Weights = TypedDict("Weights", {
    "tensors": 'int',
    "elements": 'int',
    "bytes": 'int',
    "types": 'list[WeightTotals]',
    "side_files": 'list[str]',
})

WeightTotals = TypedDict("WeightTotals", {
    "type": 'str | None',
    "tensors": 'int',
    "elements": 'int',
    "bytes": 'int',
})

Runtime = TypedDict("Runtime", {
    "target": 'str',
    "provider": 'str',
    "oldest": 'str | None',
    "newest": 'NotRequired[str]',
    "hindrance": 'NotRequired[str]',
    "copies": 'NotRequired[int]',
    "is_all_on_cpu": 'NotRequired[bool]',
})

Placement = TypedDict("Placement", {
    "provider": 'str',
    "nodes": 'int',
    "on_cpu": 'int',
    "copies": 'int',
    "fallbacks": 'list[Fallback]',
    "device": 'NotRequired[Device]',
})

Fallback = TypedDict("Fallback", {
    "op": 'str',
    "count": 'int',
    "copies": 'int',
    "reason": 'str',
    "nodes": 'list[str]',
})

Device = TypedDict("Device", {
    "features": 'list[str]',
    "largest_buffer": 'int',
    "default_limit": 'int',
})

Condition = TypedDict("Condition", {
    "condition": 'str',
    "text": 'NotRequired[str]',
    "node": 'str',
    "op": 'str',
})

ValueInfo = TypedDict("ValueInfo", {
    "name": 'str',
    "type": 'str | None',
    "shape": 'list[int | str | None] | None',
    "declared": 'NotRequired[bool]',
    "graph": 'NotRequired[str]',
    "scope": 'list[ScopeStep]',
    "op": 'NotRequired[str]',
})

Cost = TypedDict("Cost", {
    "input_bytes": 'int',
    "output_bytes": 'float | None',
    "peak_bytes": 'int',
    "peak_node": 'NotRequired[str]',
    "largest": 'NotRequired[ValueInfo]',
    "largest_bytes": 'int',
    "unmeasured_values": 'int',
    "multiply_adds": 'int',
    "operators": 'list[CostOperator]',
    "uncounted_nodes": 'int',
    "has_loops": 'bool',
})

CostOperator = TypedDict("CostOperator", {
    "op": 'str',
    "multiply_adds": 'int',
})

TensorInfo = TypedDict("TensorInfo", {
    "name": 'str',
    "type": 'str | None',
    "shape": 'list[int | str | None] | None',
    "declared": 'NotRequired[bool]',
    "graph": 'NotRequired[str]',
    "scope": 'list[ScopeStep]',
    "unread": 'NotRequired[str]',
    "elements": 'int',
    "min": 'float | None',
    "max": 'float | None',
    "zeros": 'int',
    "nans": 'int',
    "infinities": 'int',
    "overflow_in_float16": 'int',
    "vanish_in_float16": 'int',
})

ShownFinding = TypedDict("ShownFinding", {
    "number": 'int',
    "code": 'FindingCode',
    "shown_as": 'int',
})

Reentry = TypedDict("Reentry", {
    "message": 'str',
    "help": 'str',
    "length": 'int',
    "path": 'list[ReentryStep]',
})

ReentryStep = TypedDict("ReentryStep", {
    "from": 'str',
    "to": 'str',
    "value": 'str',
    "kind": 'str',
})

ExtractedInput = TypedDict("ExtractedInput", {
    "name": 'str',
    "value": 'str',
})

Alias = TypedDict("Alias", {
    "kind": 'str',
    "name": 'str',
    "original": 'str',
})

DiffCounts = TypedDict("DiffCounts", {
    "added_graphs": 'int',
    "removed_graphs": 'int',
    "added_nodes": 'int',
    "removed_nodes": 'int',
    "changed_nodes": 'int',
    "added_edges": 'int',
    "removed_edges": 'int',
    "added_values": 'int',
    "removed_values": 'int',
    "changed_values": 'int',
    "changed_versions": 'int',
})

ComparedWeights = TypedDict("ComparedWeights", {
    "compared": 'int',
    "differing": 'int',
    "unread": 'int',
})

GraphDiff = TypedDict("GraphDiff", {
    "graph": 'str',
    "scope": 'list[ScopeStep]',
    "before_scope": 'NotRequired[list[ScopeStep]]',
    "change": 'Literal["changed", "added", "removed", "reordered"]',
    "counts": 'DiffCounts',
    "added_nodes": 'list[DiffNode]',
    "removed_nodes": 'list[DiffNode]',
    "added_edges": 'list[Edge]',
    "removed_edges": 'list[Edge]',
    "added_values": 'list[DiffValue]',
    "removed_values": 'list[DiffValue]',
    "changed_nodes": 'list[ChangedNode]',
    "changed_values": 'list[ChangedValue]',
    "changed_versions": 'list[ChangedVersion]',
})

DiffNode = TypedDict("DiffNode", {
    "name": 'str',
    "op": 'str',
    "index": 'int',
    "before_index": 'NotRequired[int]',
    "what": 'NotRequired[str]',
    "attribute": 'NotRequired[str]',
    "before": 'NotRequired[str]',
    "after": 'NotRequired[str]',
    "data": 'NotRequired[DataDifference]',
})

DataDifference = TypedDict("DataDifference", {
    "elements": 'int',
    "differing": 'int',
    "first": 'NotRequired[int]',
    "not_finite": 'int',
    "largest_difference": 'float | None',
})

Edge = TypedDict("Edge", {
    "from": 'str',
    "to": 'str',
    "value": 'str',
    "kind": 'Literal["data", "control", "capture", "loop-back", "extra", "call"]',
    "from_index": 'NotRequired[int]',
    "to_index": 'NotRequired[int]',
})

DiffValue = TypedDict("DiffValue", {
    "name": 'str',
    "kind": 'str',
    "index": 'NotRequired[int]',
    "label": 'NotRequired[str]',
    "type": 'NotRequired[str]',
    "what": 'NotRequired[str]',
    "attribute": 'NotRequired[str]',
    "before": 'NotRequired[str]',
    "after": 'NotRequired[str]',
    "data": 'NotRequired[DataDifference]',
})

ChangedNode = TypedDict("ChangedNode", {
    "name": 'str',
    "op": 'str',
    "index": 'int',
    "before_index": 'int',
    "what": 'str',
    "attribute": 'NotRequired[str]',
    "before": 'str',
    "after": 'str',
    "data": 'NotRequired[DataDifference]',
})

ChangedValue = TypedDict("ChangedValue", {
    "name": 'str',
    "kind": 'str',
    "index": 'NotRequired[int]',
    "label": 'NotRequired[str]',
    "type": 'NotRequired[str]',
    "what": 'str',
    "attribute": 'NotRequired[str]',
    "before": 'str',
    "after": 'str',
    "data": 'NotRequired[DataDifference]',
})

ChangedVersion = TypedDict("ChangedVersion", {
    "name": 'str',
    "before": 'str',
    "after": 'str',
})

GuiltyEdge = TypedDict("GuiltyEdge", {
    "from": 'str',
    "to": 'str',
    "value": 'str',
    "kind": 'Literal["data", "control", "capture", "loop-back", "extra", "call"]',
    "from_index": 'NotRequired[int]',
    "to_index": 'NotRequired[int]',
    "change": 'Literal["removed", "added"]',
    "finding": 'int',
    "graph": 'str',
    "scope": 'list[ScopeStep]',
})

StageFinding = TypedDict("StageFinding", {
    "number": 'int',
    "code": 'FindingCode',
    "severity": 'Severity',
    "fixable": 'bool',
    "has_guess": 'NotRequired[bool]',
    "message": 'str',
    "help": 'str',
    "actions": 'NotRequired[list[Action]]',
    "notes": 'list[str]',
    "graph": 'str',
    "scope": 'list[ScopeStep]',
    "value": 'NotRequired[str]',
    "nodes": 'list[str]',
    "node_indices": 'list[int]',
    "node_count": 'int',
    "line": 'NotRequired[int]',
    "sites": 'list[Site]',
    "site_count": 'int',
    "values": 'NotRequired[list[Operand]]',
    "path": 'NotRequired[list[PathStep]]',
    "path_length": 'NotRequired[int]',
    "blocked": 'NotRequired[int]',
    "count": 'NotRequired[int]',
    "identical": 'NotRequired[bool]',
    "near_misses": 'NotRequired[list[str]]',
    "fingerprint": 'NotRequired[str]',
    "file": 'str',
    "cured_by": 'str | None',
    "guilty_edge_count": 'NotRequired[int]',
    "causes": 'NotRequired[list[str]]',
})

Stage = TypedDict("Stage", {
    "file": 'str',
    "index": 'int',
    "run": 'int',
    "label": 'str',
    "pass": 'NotRequired[str]',
    "iteration": 'NotRequired[int]',
    "changes": 'NotRequired[DiffCounts]',
    "status": 'Literal["sound", "inherited", "broke", "broken", "cured", "unreadable"]',
    "message": 'NotRequired[str]',
    "nodes": 'int',
    "errors": 'int',
    "new_errors": 'int',
    "cured_errors": 'int',
    "codes": 'list[FindingCode]',
    "set_aside": 'NotRequired[list[FindingCode]]',
})

NewFinding = TypedDict("NewFinding", {
    "number": 'int',
    "code": 'FindingCode',
    "severity": 'Severity',
    "fixable": 'bool',
    "has_guess": 'NotRequired[bool]',
    "message": 'str',
    "help": 'str',
    "actions": 'NotRequired[list[Action]]',
    "notes": 'list[str]',
    "graph": 'str',
    "scope": 'list[ScopeStep]',
    "value": 'NotRequired[str]',
    "nodes": 'list[str]',
    "node_indices": 'list[int]',
    "node_count": 'int',
    "line": 'NotRequired[int]',
    "sites": 'list[Site]',
    "site_count": 'int',
    "values": 'NotRequired[list[Operand]]',
    "path": 'NotRequired[list[PathStep]]',
    "path_length": 'NotRequired[int]',
    "blocked": 'NotRequired[int]',
    "count": 'NotRequired[int]',
    "identical": 'NotRequired[bool]',
    "near_misses": 'NotRequired[list[str]]',
    "fingerprint": 'NotRequired[str]',
    "file": 'str',
    "cured_by": 'str | None',
    "guilty_edge_count": 'int',
    "causes": 'list[str]',
})

ExplainedCode = TypedDict("ExplainedCode", {
    "code": 'FindingCode',
    "summary": 'str',
    "meaning": 'str',
    "example": 'str',
    "cure": 'str',
    "target": 'NotRequired[str]',
})

ExplainedMessage = TypedDict("ExplainedMessage", {
    "id": 'str',
    "tool": 'str',
    "line": 'int',
    "count": 'int',
    "excerpt": 'str',
    "meaning": 'str',
    "codes": 'list[FindingCode]',
    "commands": 'list[str]',
    "target": 'NotRequired[str]',
})

Subject = TypedDict("Subject", {
    "kind": 'str',
    "name": 'str',
    "type": 'str',
    "remark": 'str',
})

ExplainReportCondition = TypedDict("ExplainReportCondition", {
    "condition": 'str',
    "text": 'str',
    "node": 'str',
})
