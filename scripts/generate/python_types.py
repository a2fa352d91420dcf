"""Writes the generated modules of python/unknot."""

from __future__ import annotations

import json
import keyword
from collections.abc import Iterator

from core import NOTICE, Core, Option, Schema, choice_name, package_commands, pascal_case
from reports import REPORTS, Types, name_of

SCALARS = {"integer": "int", "number": "float", "string": "str", "boolean": "bool", "null": "None"}
OPTION_TYPES = {
    "flag": "bool",
    "negated flag": "bool",
    "number": "int | None",
    "text": "str | None",
    "target": "str | None",
    "names": "Iterable[str]",
    "codes": "Iterable[records.FindingCode]",
    "fingerprints": "Baseline | None",
    "nodes": "Iterable[str | int]",
    "node pairs": "Iterable[tuple[str | int, str | int]]",
    "text by name": "Mapping[str, str] | None",
    "shape by name": "Mapping[str, Shape] | None",
    "feed": "Mapping[str, object] | None",
    "size by name": "Mapping[str, int] | None",
}
KEYWORD_OF_OPTION = {"from": "from_values", "to": "to_values"}
# sort always makes the model.
LEFT_OUT = {"rewrite"}
# _reports.py gives every report these.
OF_EVERY_REPORT = {"verdict", "summary", "findings"}
HEADER = f'# {NOTICE}\n# ruff: noqa\n# fmt: off\n"""{{}}"""\n\nfrom __future__ import annotations\n'


def type_of(schema: Schema, module: str = "") -> str:
    if "$ref" in schema:
        return module + name_of(schema)
    if "const" in schema or "enum" in schema:
        return f"Literal{json.dumps(schema.get('enum') or [schema['const']])}"
    if "anyOf" in schema:
        return " | ".join(type_of(each, module) for each in schema["anyOf"])
    if "items" in schema:
        return f"list[{type_of(schema['items'], module)}]"
    if "propertyNames" in schema:
        return f"dict[{type_of(schema['propertyNames'], module)}, {type_of(schema['additionalProperties'], module)}]"
    return SCALARS[schema["type"]]


def records(types: Types) -> Iterator[str]:
    yield HEADER.format("The types of the dicts and words in a report's JSON. docs/json.md says what they mean.")
    yield "from typing import TYPE_CHECKING, Literal, TypedDict\n"
    yield "if TYPE_CHECKING:\n    from typing_extensions import NotRequired"
    for name, schema in types.named.items():
        if "enum" in schema:
            yield f"\n{name} = {type_of(schema)}"
        elif "properties" in schema and "schema" not in schema["properties"]:
            yield f'\n{name} = TypedDict("{name}", {{'
            for key, field in schema["properties"].items():
                form = "{}" if key in schema["required"] else "NotRequired[{}]"
                yield f'    "{key}": {form.format(type_of(field))!r},'
            yield "})"


def attributes(name: str, schema: Schema, left_out: set[str]) -> Iterator[str]:
    yield f"\n\nclass {name}Fields:"
    for key, field in schema["properties"].items():
        if key in left_out or keyword.iskeyword(key):
            continue
        shown = type_of(field, "records.")
        if key in schema["required"]:
            yield f"    {key}: {shown} = required()"
        else:
            yield f"    {key}: {shown.removesuffix(' | None')} | None = optional()"


def fields(types: Types) -> Iterator[str]:
    yield HEADER.format("The fields of a finding and of each command's report, as attributes.")
    yield "from typing import Literal\n\nfrom . import records\nfrom ._attributes import optional, required"
    yield from attributes("Finding", types.named["Finding"], set())
    for command, report in REPORTS.items():
        yield from attributes(pascal_case(command), types.named[report.readable_name or report.name], OF_EVERY_REPORT)


def keyword_of(option: Option) -> str:
    name = option["name"]
    return f"no_{name}" if option["type"] == "negated flag" else KEYWORD_OF_OPTION.get(name, name)


def options(core: Core) -> Iterator[str]:
    commands = {
        command: [option for option in all_options if option["name"] not in LEFT_OUT]
        for command, all_options in package_commands(core).items()
    }
    yield HEADER.format("The keyword arguments that each command passes on to the library.")
    yield "from collections.abc import Iterable, Mapping\nfrom typing import TYPE_CHECKING, TypedDict\n"
    yield "from . import records\n\nif TYPE_CHECKING:\n    from ._request import Baseline, Shape"
    for command, own in commands.items():
        yield f"\n\nclass {pascal_case(command)}Options(TypedDict, total=False):"
        for option in own:
            shown = OPTION_TYPES.get(option["type"]) or f"records.{choice_name(option)} | None"
            yield f"    {keyword_of(option)}: {shown}\n    {json.dumps(option['help'])}"
        if not own:
            yield "    pass"
    yield "\n\n# By command and keyword: the option's name in a request, its type there, and what it does."
    yield "OPTIONS: dict[str, dict[str, tuple[str, str, str]]] = {"
    for command, own in commands.items():
        yield f'    "{command}": {{'
        for option in own:
            yield f"        {keyword_of(option)!r}: {(option['name'], option['type'], option['help'])!r},"
        yield "    },"
    yield "}"


def files(core: Core, types: Types) -> Iterator[tuple[str, str]]:
    for name, lines in {"records": records(types), "_fields": fields(types), "_options": options(core)}.items():
        yield f"python/unknot/{name}.py", "\n".join(lines) + "\n"
