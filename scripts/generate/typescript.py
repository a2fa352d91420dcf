"""Writes npm/src/generated."""

from __future__ import annotations

import json
from collections.abc import Iterator

from core import NOTICE, Core, Option, Schema, choice_name, package_commands, pascal_case
from reports import REPORTS, Types, name_of

SCALARS = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}
OPTION_TYPES = {
    "flag": "boolean",
    "negated flag": "boolean",
    "number": "number",
    "text": "string",
    "target": "VersionedTarget",
    "names": "readonly string[]",
    "codes": "readonly FindingCode[]",
    "fingerprints": "Baseline",
    "nodes": "readonly NodeReference[]",
    "node pairs": "readonly (readonly [NodeReference, NodeReference])[]",
    "text by name": "Readonly<Record<string, string>>",
    "shape by name": "Readonly<Record<string, Shape>>",
    "feed": "Readonly<Record<string, Tensor>>",
    "size by name": "Readonly<Record<string, number | bigint>>",
}
# A report here has no exit status for it to change.
LEFT_OUT = {"strict"}


def type_of(schema: Schema) -> str:
    if "$ref" in schema:
        return name_of(schema)
    if "const" in schema or "enum" in schema:
        return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if "anyOf" in schema:
        return " | ".join(map(type_of, schema["anyOf"]))
    if "items" in schema:
        items = type_of(schema["items"])
        return f"({items})[]" if " " in items else f"{items}[]"
    if "propertyNames" in schema:
        return f"Partial<Record<{type_of(schema['propertyNames'])}, {type_of(schema['additionalProperties'])}>>"
    return SCALARS[schema["type"]]


def reports(types: Types) -> Iterator[str]:
    yield f"// {NOTICE}\n// docs/json.md says what the fields mean. Later releases may add fields, codes and kinds."
    for name, schema in types.named.items():
        if "properties" not in schema:
            yield f"\nexport type {name} = {type_of(schema)};"
            continue
        yield f"\nexport interface {name} {{"
        for key, field in schema["properties"].items():
            yield f"  {key}{'' if key in schema['required'] else '?'}: {type_of(field)};"
        yield "}"
    yield "\n/** `command` tells them apart. */"
    yield f"export type AnyReport = {' | '.join(report.name for report in REPORTS.values())};"


def camel_case(option: Option) -> str:
    name = pascal_case(option["name"])
    return name[0].lower() + name[1:]


def requests(core: Core) -> Iterator[str]:
    commands = {
        command: [option for option in options if option["name"] not in LEFT_OUT]
        for command, options in package_commands(core).items()
    }
    choices = {
        choice_name(each): each["choices"] for options in commands.values() for each in options if each["choices"]
    }
    reports = ", ".join(sorted({"FindingCode", *choices, *(report.name for report in REPORTS.values())}))
    yield f"// {NOTICE}"
    yield 'import type { Baseline, NodeReference, Shape, Tensor, VersionedTarget } from "../options.js";'
    yield f'import type {{ {reports} }} from "./reports.js";'
    for command, options in commands.items():
        yield f"\nexport interface {pascal_case(command)}Request {{"
        for option in options:
            yield f"  /** {option['help']} */"
            yield f"  {camel_case(option)}?: {OPTION_TYPES.get(option['type']) or choice_name(option)};"
        yield "}"
    yield "\nexport interface Commands {"
    for command in commands:
        yield f"  {command}: {{ request: {pascal_case(command)}Request; report: {REPORTS[command].name} }};"
    yield "}\n\nexport const OPTION_NAMES = {"
    for command, options in commands.items():
        yield f"  {command}: {json.dumps([camel_case(option) for option in options])},"
    yield "};\n\n/** In the order of `unknot_order`. */"
    yield f"export const ORDERS = {json.dumps(choices['Order'])} as const;"


def targets(core: Core) -> Iterator[str]:
    yield f"// {NOTICE}\n\n/** The tools that a model can be checked for. Their versions are listed newest first. */"
    yield "export const TARGETS = ["
    for target in sorted(core["targets"], key=lambda each: each["name"]):
        yield f"  {json.dumps({**target, 'versions': target['versions'].split()[::-1]})},"
    yield "];"


def files(core: Core, types: Types) -> Iterator[tuple[str, str]]:
    for name, lines in {"reports": reports(types), "requests": requests(core), "targets": targets(core)}.items():
        yield f"npm/src/generated/{name}.ts", "\n".join(lines) + "\n"
