"""The types of the reports, as named JSON Schemas.

Their fields come from the core's mapping functions, and a new one needs nothing here. These tables add what a mapping
function cannot say: a better name than its key's, and which of the fields that may be left out a command always has.
"""

from __future__ import annotations

from dataclasses import dataclass

from core import Core, Schema, choice_name, pascal_case


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def name_of(reference: Schema) -> str:
    return str(reference["$ref"]).rpartition("/")[2]


def list_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def words(text: str) -> Schema:
    return {"enum": text.split()}


def record(properties: dict[str, Schema], required: set[str]) -> Schema:
    return {"type": "object", "required": [key for key in properties if key in required], "properties": properties}


@dataclass(frozen=True)
class Report:
    name: str
    always: str  # the fields that it has, of those that a report may lack
    never: str
    readable_name: str = ""  # if a file that is no model gives a report without the command's own fields


MODEL = "file format summary next_step stats counts findings"
CHANGES = "changed change_count changes"
WRITTEN = "output side_files_to_bring side_files_written side_files_unverified"
ORDER = "order order_indices"
RESULT = f"{CHANGES} {WRITTEN} {ORDER}"
REPORTS = {
    "check": Report("Report", MODEL, RESULT),
    "info": Report("InfoReport", MODEL, RESULT, "ModelInfo"),
    "sort": Report("SortReport", MODEL, ""),
    "fix": Report("FixReport", f"{MODEL} {CHANGES}", ORDER),
    "convert": Report("ConvertReport", MODEL, ORDER),
    "extract": Report(
        "ExtractReport", f"{MODEL} bytes text weights anonymized inputs outputs", f"{CHANGES} {ORDER}", "Extracted"
    ),
    "diff": Report("DiffReport", "summary", f"{RESULT} file format next_step stats findings", "Comparison"),
    "blame": Report("BlameReport", "summary next_step findings", f"{RESULT} file format stats counts"),
    "explain": Report("ExplainReport", "summary", RESULT),
}

# A record is named after the first field that holds it, unless that field is here.
NAMES = {
    "Finding.path": "PathStep",
    "Finding.values": "Operand",
    "Feed.inputs": "FedValue",
    "Site.source": "SourceLine",
    "ModelInfo.versions": "Property",
    "ModelInfo.inputs": "Terminal",
    "ModelInfo.values": "ValueInfo",
    "ModelInfo.tensors": "TensorInfo",
    "Weights.types": "WeightTotals",
    "Extracted.finding": "ShownFinding",
    "Extracted.inputs": "ExtractedInput",
    "Extracted.mapping": "Alias",
    "Reentry.path": "ReentryStep",
    "Comparison.counts": "DiffCounts",
    "Comparison.weights": "ComparedWeights",
    "DiffNode.data": "DataDifference",
    "Comparison.graphs": "GraphDiff",
    "GraphDiff.added_nodes": "DiffNode",
    "GraphDiff.added_edges": "Edge",
    "GraphDiff.added_values": "DiffValue",
    "ExplainReport.codes": "ExplainedCode",
    "ExplainReport.messages": "ExplainedMessage",
}
KEPT_PLURAL = {"stats", "counts", "weights"}

# Lists whose records always have more fields than others of their kind.
FULLER = {
    "BlameReport.findings": ("NewFinding", "file cured_by causes guilty_edge_count"),
    "BlameReport.inherited": ("StageFinding", "file cured_by"),
    "GraphDiff.changed_nodes": ("ChangedNode", "before_index what before after"),
    "GraphDiff.changed_values": ("ChangedValue", "what before after"),
}

# Narrower types than the mapping functions give, by field, or by key for every record.
NARROWER = {
    "schema": {"const": 1},
    "code": ref("FindingCode"),
    "Action.guess": ref("FindingCode"),
    "SourceLine.code": {"type": "string"},
    "Stage.codes": list_of(ref("FindingCode")),
    "Stage.set_aside": list_of(ref("FindingCode")),
    "ExplainedMessage.codes": list_of(ref("FindingCode")),
    "ExplainReport.kind": words("codes code messages unknown"),
    "unlisted": {"type": "object", "propertyNames": ref("FindingCode"), "additionalProperties": {"type": "integer"}},
    "format": ref("ModelFormat"),
    "level": ref("Level"),
    "suggested_target": ref("Target"),
    "Report.target": ref("Target"),
    "backend": words("cpu cuda"),
}
NAMED_ENUMERATIONS = ("verdict", "severity")


def scope_step() -> Schema:
    """findings/record.c writes these, and never reads them."""
    texts = {key: {"type": "string"} for key in ("tags", "name", "domain", "overload", "node", "attribute")}
    integers = {key: {"type": "integer"} for key in ("index", "node_index")}
    kinds = {"kind": words("meta_graph function subgraph training"), "graph": words("initialization algorithm")}
    return record({**kinds, **integers, **texts}, {"kind", "index"})


class Types:
    """`named` has each type by its name, and `reports` the name of each command's report."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._names: dict[int, str] = {}
        self.named: dict[str, Schema] = {
            "FindingCode": {"enum": core["codes"]},
            "Target": {"enum": sorted(target["name"] for target in core["targets"])},
            "ModelFormat": words("onnx graphdef metagraph savedmodel tfjs edges unknown"),
            "ScopeStep": scope_step(),
        }
        for command in core["commands"].values():
            self.named |= {
                choice_name(each): {"enum": each["choices"]} for each in command["options"] if each["choices"]
            }
        self._shared = self._record(core["report"], "Report")
        for name, report in REPORTS.items():
            self._add_report(name, report)

    def _add_report(self, command: str, report: Report) -> None:
        name = report.readable_name or report.name
        details = self._core["commands"][command].get("details")
        own = record({}, set()) if details is None else self._record(details, name)
        self.named[name] = whole = self._report(command, name, report, own)
        if not report.readable_name:
            return
        verdicts = [verdict for verdict in self.named["Verdict"]["enum"] if verdict != "unreadable"]
        whole["properties"]["verdict"] = {"enum": verdicts}
        unreadable = Report(f"Unreadable{pascal_case(command)}", MODEL, RESULT)
        self.named[unreadable.name] = self._report(command, unreadable.name, unreadable, record({}, set()))
        self.named[unreadable.name]["properties"]["verdict"] = {"const": "unreadable"}
        self.named[report.name] = {"anyOf": [ref(name), ref(unreadable.name)]}

    def _report(self, command: str, name: str, report: Report, own: Schema) -> Schema:
        shared = {
            key: self._fuller(f"{name}.{key}", schema)
            for key, schema in self._shared["properties"].items()
            if key not in report.never.split()
        }
        required = {*self._shared["required"], *own["required"], *report.always.split()}
        return record({**shared, "command": {"const": command}, **own["properties"]}, required)

    def _record(self, index: int, name: str) -> Schema:
        described = self._core["records"][index]
        properties = {}
        for key, field in described["all"].items():
            schema = NARROWER.get(f"{name}.{key}") or NARROWER.get(key) or self._type(field, name, key)
            if field.get("type") == "array" and described["always"].get(key, field)["type"] != "array":
                schema = {"anyOf": [schema, {"type": "null"}]}
            properties[key] = self._fuller(f"{name}.{key}", schema)
        return record(properties, set(described["always"]))

    def _fuller(self, path: str, schema: Schema) -> Schema:
        if path not in FULLER:
            return schema
        name, always = FULLER[path]
        base = self.named[name_of(schema["items"])]
        self.named[name] = record(base["properties"], {*base["required"], *always.split()})
        return list_of(ref(name))

    def _type(self, field: Schema, owner: str, key: str) -> Schema:
        if "record" in field:
            return ref(field["record"] if isinstance(field["record"], str) else self._name(field["record"], owner, key))
        if "enum" in field and key in NAMED_ENUMERATIONS:
            self.named[pascal_case(key)] = field
            return ref(pascal_case(key))
        if "enum" in field:
            return field
        if field["type"] == "array":
            return list_of(self._type(field["items"], owner, key))
        types = field["type"].split()
        return {"type": types[0]} if len(types) == 1 else {"anyOf": [{"type": each} for each in types]}

    def _name(self, index: int, owner: str, key: str) -> str:
        if index not in self._names:
            name = NAMES.get(f"{owner}.{key}") or pascal_case(key if key in KEPT_PLURAL else key.removesuffix("s"))
            self._names[index] = name = owner + name if name in self.named else name
            self.named[name] = {}  # a record within it must not take the name
            self.named[name] = self._record(index, name)
        return self._names[index]
