"""Turns op registries into the lines of the table, which the table.c beside it describes and reads."""

import base64
import struct
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Any
from urllib.parse import quote

Json = dict[str, Any]
RENAMED = {"float": "float32", "double": "float64", "half": "float16"}
LONGEST_INLINE_SET = 2


def element(data_type: str) -> str:
    name = data_type.removeprefix("DT_").lower()
    return RENAMED.get(name, name)


def float_text(number: float) -> str:
    """The shortest digits that give the same float32, with an exponent and no point."""
    bits = struct.pack("f", number)
    text = next(it for it in (f"{number:.{n}g}" for n in range(1, 10)) if struct.pack("f", float(it)) == bits)
    sign, digits, exponent = Decimal(text).as_tuple()
    return text if "inf" in text else "-" * sign + "".join(map(str, digits)) + (f"e{exponent}" if exponent else "")


def value_text(field: str, value: Any) -> str:
    if field == "s":
        return quote(base64.b64decode(value), safe="/:") or "%"
    if field == "f":
        return float_text(float(value))
    if field == "type":
        return element(value)
    if field == "func":
        return str(value.get("name", "%"))
    if field == "shape":
        return "any" if value.get("unknown_rank") else "other" if value else "scalar"
    return "other" if field == "tensor" else str(value).lower()


def values_text(attr_value: Json) -> str:
    if "list" in attr_value:
        return ",".join(value_text(field, it) for field, values in attr_value["list"].items() for it in values)
    ((field, value),) = attr_value.items()
    return value_text(field, value)


def attribute_text(attr: Json) -> str:
    kind = attr["type"]
    text = f"{attr['name']}:{kind[5:-1] + '[]' if kind.startswith('list(') else kind}"
    if attr.get("has_minimum") and ("minimum" in attr or kind == "int"):
        text += f">={attr.get('minimum', 0)}"
    if "allowed_values" in attr:
        allowed = values_text(attr["allowed_values"]).split(",")
        text += "{" + ",".join(sorted(set(allowed)) if "type" in kind else allowed) + "}"
    return text + (f"={values_text(attr['default_value'])}" if "default_value" in attr else "")


def argument_text(argument: Json) -> str:
    count = f"{argument['number_attr']}*" if "number_attr" in argument else ""
    kind = argument.get("type_attr") or argument.get("type_list_attr") or "$" + element(argument["type"])
    return f"{argument['name']}:{'&' * argument.get('is_ref', False)}{count}{kind}"


@dataclass(frozen=True)
class Operator:
    arguments: str
    attributes: tuple[str, ...]

    @staticmethod
    def of(op: Json) -> "Operator":
        inputs, outputs = (map(argument_text, op.get(side, [])) for side in ("input_arg", "output_arg"))
        removal = [f"!{op['deprecation'].get('version', 0)}"] if "deprecation" in op else []
        return Operator(" ".join([*removal, *inputs, ">", *outputs]), tuple(map(attribute_text, op.get("attr", []))))

    def text(self, newer: "Operator | None") -> str:
        if not newer or newer.arguments != self.arguments:
            return " ".join([self.arguments, *([";"] if self.attributes else []), *self.attributes])
        names = {it.partition(":")[0] for it in self.attributes}
        dropped = [f"-{name}" for name in (it.partition(":")[0] for it in newer.attributes) if name not in names]
        return " ".join(["~", *dropped, *(it for it in self.attributes if it not in newer.attributes)])


def is_tabled(name: str) -> bool:
    """Only some builds have the operators for Intel's libraries."""
    return not name.lstrip("_").startswith("Mkl")


def operators_of(answer: Json) -> dict[str, Operator]:
    return {op["name"]: Operator.of(op) for op in answer["ops"] if is_tabled(op["name"])}


def operator_lines(answers: dict[str, Json]) -> Iterator[str]:
    """`answers` is by release, newest first."""
    registries = {release: operators_of(answer) for release, answer in answers.items()}
    contrib = {name for answer in answers.values() for name in answer["contrib"]}
    for name in sorted(contrib.union(*registries.values())):
        newer = None
        for operator, run in groupby(registries, key={it: registries[it].get(name) for it in registries}.get):
            releases = list(run)
            if operator:
                span = releases[0] if len(releases) == 1 else f"{releases[-1]}-{releases[0]}"
                yield f"{name} {span} {operator.text(newer)}".rstrip()
                newer = operator
        if name in contrib:
            yield f"{name} contrib"


def type_sets(line: str) -> Iterator[str]:
    for word in line.split():
        kind, _, rest = word.partition(":")[2].partition("{")
        members = rest.partition("}")[0]
        if kind.startswith("type") and members.count(",") >= LONGEST_INLINE_SET:
            yield members


def table_lines(answers: dict[str, Json]) -> list[str]:
    """Sorted by their first word. A long set of types has a line of its own, and the commonest is @1."""
    lines = list(operator_lines(answers))
    uses = Counter(members for line in lines for members in type_sets(line))
    names = {members: f"@{i}" for i, members in enumerate(sorted(uses, key=lambda it: (-uses[it], it)), 1)}
    for i, line in enumerate(lines):
        for members in type_sets(line):
            lines[i] = lines[i].replace(f"{{{members}}}", f"{{{names[members]}}}")
    return sorted([*(f"{name} {members}" for members, name in names.items()), *lines], key=lambda it: it.split()[0])
