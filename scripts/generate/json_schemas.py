"""Writes docs/schemas. Each file stands alone."""

from __future__ import annotations

import json
from collections.abc import Iterator

from core import NOTICE, Schema
from reports import REPORTS, Types, name_of, ref

FILES = {"report": ("check", "sort", "fix", "convert")}


def references(schema: object) -> Iterator[str]:
    if isinstance(schema, dict) and "$ref" in schema:
        yield name_of(schema)
    elif isinstance(schema, (dict, list)):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from references(part)


def as_text(value: object, indent: str = "") -> str:
    """A field is one line, so that a change to it is one line of a diff."""
    line = json.dumps(value)
    if not isinstance(value, dict) or not ({"$defs", "properties"} & set(value) or len(indent) in (2, 6)):
        return line
    fields = (f"{indent}  {json.dumps(key)}: {as_text(part, indent + '  ')}" for key, part in value.items())
    return "{\n" + ",\n".join(fields) + f"\n{indent}}}"


def schema_of(types: Types, commands: tuple[str, ...]) -> Schema:
    names = [REPORTS[command].name for command in commands]
    top = {"anyOf": [ref(name) for name in names]}
    for name in names:  # it grows to all that they refer to
        names.extend(other for other in dict.fromkeys(references(types.named[name])) if other not in names)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": NOTICE,
        "title": f"A report of unknot {', '.join(commands)}",
        "description": "docs/json.md says what the fields mean. Later releases may add fields and enum values.",
        **top,
        "$defs": {name: types.named[name] for name in names},
    }


def files(types: Types) -> Iterator[tuple[str, str]]:
    alone = {command: (command,) for command in REPORTS if command not in FILES["report"]}
    for name, commands in {**FILES, **alone}.items():
        yield f"docs/schemas/{name}.schema.json", as_text(schema_of(types, commands)) + "\n"
