"""Turns the answers of onnx_ask.py into the lines of the C tables, and reads such lines back."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from onnx_ask import DOMAINS, ELEMENTS, Json

TOOLS = ["onnx", "onnxruntime"]
DOMAIN_NAMES = ["STANDARD", "ML", "PREVIEW", "PREVIEW_TRAINING", "TRAINING", "MICROSOFT", "NCHWC", "NHWC"]
ATTRIBUTE_KINDS = [
    "none",
    "float",
    "int",
    "string",
    "tensor",
    "graph",
    "floats",
    "ints",
    "strings",
    "tensors",
    "graphs",
    "sparse_tensor",
    "sparse_tensors",
    "type",
    "types",
]
# The same words as in operators/type_set.c.
FORMS = {
    "tensor({})": "",
    "sparse_tensor({})": "sparse:",
    "seq(tensor({}))": "seq:",
    "optional(tensor({}))": "optional:",
    "optional(seq(tensor({})))": "optional_seq:",
    "map(int64,{})": "int_map:",
    "map(string,{})": "string_map:",
    "seq(map(int64,{}))": "int_maps:",
    "seq(map(string,{}))": "string_maps:",
}
GROUPS = {
    "floats": ["float16", "float", "double"],
    "ints": ["int8", "int16", "int32", "int64"],
    "uints": ["uint8", "uint16", "uint32", "uint64"],
    "complex": ["complex64", "complex128"],
    "float8s": ["float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz"],
}
NUMPY_NAMES = {"float": "float32", "double": "float64", "float4e2m1": "float4_e2m1fn", "float8e8m0": "float8_e8m0fnu"}

HOST_OUTPUT_BIT = 31
NO_KERNEL = '0, ""'

Kernel = dict[str, frozenset[str]]


@dataclass(frozen=True, order=True)
class Release:
    tool: int
    minor: int


@dataclass(frozen=True, order=True)
class Fact:
    """A line of a table, but for the releases that it holds for."""

    domain: int
    name: str
    opset: int
    rest: str


def release_of(tool: str, answer: Json) -> Release:
    return Release(TOOLS.index(tool), int(answer["version"].split(".")[1]))


def element_text(element: str) -> str:
    return NUMPY_NAMES.get(element) or re.sub(r"^(float\d)e", r"\1_e", element)


@cache
def plain_spelling(text: str) -> str:
    return re.sub(r",tensor\((\w+)\)", r",\1", text.replace(" ", ""))


def type_set(types: Iterable[str]) -> frozenset[str]:
    """In one spelling: a schema has `map(int64, float)` where a kernel has `map(int64,tensor(float))`."""
    return frozenset(map(plain_spelling, types))


def type_set_text(types: Iterable[str]) -> str:
    left = set(type_set(types))
    parts = []
    for form, prefix in FORMS.items():
        elements = [it for it in ELEMENTS if form.format(it) in left]
        left -= {form.format(it) for it in elements}
        groups = [name for name, members in GROUPS.items() if set(members) <= set(elements)]
        others = [element_text(it) for it in elements if not any(it in GROUPS[name] for name in groups)]
        if elements:
            parts.append(prefix + ",".join(groups + others))
    if left:
        raise ValueError(f"types that the tables have no words for: {sorted(left)}")
    return ";".join(parts)


def parameters_text(parameters: Sequence[Json], least: int, constraints: Json) -> str:
    """Each is name:type. A mark follows: ? optional, + one or more, * any number, and ~ if their types may differ."""
    words = []
    for index, it in enumerate(parameters):
        mark = {"Single": "", "Optional": "?", "Variadic": "+" if least > index else "*"}[it["option"]]
        mark += "~" if it["option"] == "Variadic" and not it["homogeneous"] else ""
        types = it["type"] if it["type"] in constraints else type_set_text([it["type"]])
        words.append(f"{it['name'].rstrip('.')}:{types}{mark}")
    return " ".join(words)


def value_text(value: float | str) -> str:
    if not isinstance(value, float):
        return str(value)
    candidates = (f"{value:.{digits}g}" for digits in range(6, 10))
    return next(it for it in candidates if struct.unpack("f", struct.pack("f", float(it)))[0] == value)


def attributes_text(attributes: Json) -> str:
    """Each is name:kind, with ! if it is required, or with =default."""
    return " ".join(
        f"{name}:{ATTRIBUTE_KINDS[it['type']]}"
        + ("!" if it["required"] else "=" + ",".join(map(value_text, it["default"])) if it["default"] else "")
        for name, it in attributes.items()
    )


def schema_facts(answer: Json) -> Iterator[Fact]:
    unsteady = {
        it["name"]
        for it in answer["schemas"]
        if any(name == "seed" or ATTRIBUTE_KINDS[a["type"]] == "graph" for name, a in it["attributes"].items())
    }
    for it in answer["schemas"]:
        is_deterministic = not it["domain"] and it["name"] not in unsteady
        flags = {"DEPRECATED": it["deprecated"], "PURE": is_deterministic, "OPEN": it["any_attributes"]}
        used = {parameter["type"] for parameter in it["inputs"] + it["outputs"]}
        texts = [
            parameters_text(it["inputs"], it["least"][0], it["constraints"]),
            parameters_text(it["outputs"], it["least"][1], it["constraints"]),
            " ".join(f"{name}={type_set_text(types)}" for name, types in it["constraints"].items() if name in used),
            attributes_text(it["attributes"]),
        ]
        words = ["|".join(name for name, is_set in flags.items() if is_set) or "0", *(f'"{text}"' for text in texts)]
        yield Fact(DOMAINS.index(it["domain"]), it["name"], it["since"], ", ".join(words))


def merge_kernels(kernels: Iterable[Kernel]) -> list[Kernel]:
    """Joins kernels that differ in one type parameter only, until no two do."""
    merged: list[Kernel] = []
    for kernel in sorted(kernels, key=kernel_text):
        while other := next((it for it in merged if are_neighbours(it, kernel)), None):
            merged.remove(other)
            kernel = {name: types | other[name] for name, types in kernel.items()}
        merged.append(kernel)
    return merged


def are_neighbours(a: Kernel, b: Kernel) -> bool:
    return a.keys() == b.keys() and sum(a[name] != b[name] for name in a) <= 1


def covers(a: Kernel, b: Kernel) -> bool:
    return a != b and all(name in b and b[name] <= types for name, types in a.items())


def kernel_text(kernel: Kernel) -> str:
    return " ".join(f"{name}={type_set_text(types)}" for name, types in sorted(kernel.items())) or "any"


def kernels_text(schema: Json, kernels: Sequence[Json]) -> str:
    """Alternatives, between bars. A parameter is left out where the kernel takes all that the schema allows."""
    narrowed = []
    for kernel in kernels:
        allowed = {it["name"]: schema["constraints"].get(it["type"], [it["type"]]) for it in schema["inputs"]}
        allowed |= schema["constraints"]
        types = {name: type_set(it) & type_set(allowed[name]) for name, it in kernel.items() if name in allowed}
        if all(types.values()):
            narrowed.append({name: it for name, it in types.items() if name in schema["constraints"]})
    wide = [
        {name: types for name, types in kernel.items() if types != type_set(schema["constraints"][name])}
        for kernel in merge_kernels(narrowed)
    ]
    wide = merge_kernels(wide)
    return "|".join(sorted(kernel_text(it) for it in wide if not any(covers(other, it) for other in wide)))


def kernel_facts(answer: Json) -> Iterator[Fact]:
    """A fact holds from its opset until the next one of that operator. Before the first, there is no kernel."""
    last: dict[tuple[str, str], str] = {}
    for it in sorted(answer["schemas"], key=lambda it: (it["domain"], it["name"], it["since"])):
        for opset, kernels in it["kernels"].items():
            text, key = kernels_text(it, kernels), (it["domain"], it["name"])
            output = len(it["inputs"])
            on_host = sum(1 << (HOST_OUTPUT_BIT if i == output else i) for i in it.get("on_host", []))
            rest = f'{on_host if text else 0}, "{text}"'
            if rest != last.get(key, NO_KERNEL) and not it["deprecated"]:
                yield Fact(DOMAINS.index(it["domain"]), it["name"], int(opset), rest)
                last[key] = rest


def differing_facts(facts: Iterable[Fact], native: Iterable[Fact]) -> Iterator[Fact]:
    """All the facts of each operator whose kernels are not those of the native library."""
    own, others = set(facts), set(native)
    for domain, name in {(it.domain, it.name) for it in own ^ others}:
        yield from [it for it in own if (it.domain, it.name) == (domain, name)] or [Fact(domain, name, 1, NO_KERNEL)]


def spans(holders: set[Release], releases: Sequence[Release], tool: int) -> list[str]:
    """The runs of a tool's releases that are among `holders`."""
    own = [it for it in releases if it.tool == tool]
    runs = [list(run) for holds, run in groupby(own, holders.__contains__) if holds]
    return [f"{run[0].minor},{run[-1].minor}" for run in runs]


def table_lines(facts: dict[Release, Iterable[Fact]], tools: Sequence[int]) -> Iterator[str]:
    holders: dict[Fact, set[Release]] = defaultdict(set)
    for release, known in facts.items():
        for fact in known:
            holders[fact].add(release)
    for fact in sorted(holders, key=lambda it: (it.domain, it.name, it.opset, max(r.minor for r in holders[it]), it)):
        columns = [spans(holders[fact], sorted(facts), tool) for tool in tools]
        for row in range(max(map(len, columns))):
            known_by = ", ".join(column[row] if row < len(column) else "0,0" for column in columns)
            yield f'ROW({DOMAIN_NAMES[fact.domain]}, "{fact.name}", {fact.opset}, {known_by}, {fact.rest})'


def facts_in(table: str, column: int, minor: int) -> set[Fact]:
    """What a table's text says of one release."""
    facts = set()
    for domain, name, opset, known_by, rest in re.findall(r'ROW\((\w+), "(\w+)", (\d+), ((?:\d+,\d+, )+)(.*)\)', table):
        first, last = map(int, known_by.split(", ")[column].split(","))
        if first <= minor <= last:
            facts.add(Fact(DOMAIN_NAMES.index(domain), name, int(opset), rest))
    return facts


def release_line(release: Release, answer: Json) -> str:
    opsets = ", ".join(str(answer["opsets"].get(domain, 0)) for domain in DOMAINS)
    tool, is_partial = ["CHECKER", "RUNTIME"][release.tool], int(answer.get("is_partial", False))
    return f"ROW({tool}, {release.minor}, {is_partial}, {answer['ir']}, {opsets})"
