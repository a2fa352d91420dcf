"""Finds by trial what a build of ONNX Runtime does not list: its limits, its schemas, and the types of its kernels."""

import itertools
import math
import re
import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from onnx_ask import DOMAINS, ELEMENTS, NO_LIMIT, Json, field, one_node_model
from onnx_builds import Loader, Reply
from onnx_tables import Kernel, element_text, plain_spelling, type_set

MOST_COMBINATIONS = 64  # of one operator's types, past which each type parameter is varied alone
LAST_VERSION = 40  # that is tried, of an opset or the IR
OLDEST_WEBGPU_OPSET = 7  # the runtime cannot change the layout of an older model, and leaves all of it to the CPU
BATCH = 150  # nodes in one model for a GPU provider
FAVOURITES = [f"tensor({it})" for it in ("float", "float16", "int64", "int32", "uint8", "int8", "bool")]
WEBGPU_TYPES = {*FAVOURITES, "tensor(uint32)", "tensor(uint4)", "tensor(int4)"}  # its shaders have no others
WATCHED_TYPES = {f"tensor({it})" for it in ELEMENTS[1 : ELEMENTS.index("complex64")] if it != "string"}
NO_KERNEL = re.compile(
    "Could not find an implementation|Failed to find kernel|Provider type for .* is not set|No Op registered"
    "|not a registered function/op|not currently registered or supported|Type Error"
)
NO_OPERATOR = re.compile("No Op registered|not a registered function/op|is deprecated")
# The attribute that gives an output its type.
TYPE_ATTRIBUTES = {"Cast": "to", "BitCast": "to", "ConstantOfShape": "value", "EyeLike": "dtype"}
# Attributes without which inference refuses the node.
NEEDED: dict[str, Json] = {"Einsum": {"equation": "i"}, "BitShift": {"direction": "LEFT"}}
NEEDED |= {"GroupNorm": {"activation": 0}, "MatMulNBits": {"K": 16, "bits": 4, "block_size": 16}}


def type_proto(text: str, rank: int = 0) -> bytes:
    form, _, inner = text.removesuffix(")").partition("(")
    if form == "map":
        key, _, item = inner.partition(",")
        return field(5, field(1, ELEMENTS.index(key)) + field(2, type_proto(f"tensor({item})")))
    if form in ("seq", "optional"):
        return field(4 if form == "seq" else 9, field(1, type_proto(inner)))
    shape = field(2, field(1, b"") * rank) if rank else b""
    return field(1 if form == "tensor" else 8, field(1, ELEMENTS.index(inner)) + shape)


def value(name: str, kind: str, rank: int = 0) -> bytes:
    return field(1, name) + field(2, type_proto(kind, rank))


def tensor(element: str, name: str = "") -> bytes:
    """One zero."""
    bits = {"float": 32, "double": 64, "bool": 8}.get(element) or int(re.findall(r"\d+|$", element)[0] or 0)
    data = field(6, "a") if element == "string" else field(9, bytes((bits + 7) // 8))
    return field(1, 1) + field(2, ELEMENTS.index(element)) + field(8, name) + data


def attribute(name: str, kind: int, held: int | str | bytes = 1) -> bytes:
    number = {1: 2, 2: 3, 3: 4, 4: 5, 5: 6, 6: 7, 7: 8, 8: 9, 13: 14}.get(kind, 3)
    if kind in (1, 6):
        return field(5, field(1, name) + bytes([number << 3 | 5]) + struct.pack("<f", 1) + field(20, kind))
    plain: dict[int, int | str | bytes] = {3: "a", 8: "a", 4: tensor("float"), 13: type_proto("tensor(float)")}
    return field(5, field(1, name) + field(number, plain.get(kind, 1) if held == 1 else held) + field(20, kind))


def node(name: str, domain: str, op: str, inputs: Iterable[str], outputs: Iterable[str], rest: bytes = b"") -> bytes:
    values = b"".join([*(field(1, it) for it in inputs), *(field(2, it) for it in outputs)])
    return field(1, values + field(3, name) + field(4, op) + field(7, domain) + rest)


def model(graph: bytes, opsets: dict[str, int]) -> bytes:
    imports = b"".join(field(8, field(1, name) + field(2, it)) for name, it in ({"": 13} | opsets).items())
    return field(1, 8) + imports + field(7, graph + field(2, "trial"))


@dataclass(frozen=True)
class Probe:
    """One node, with a type for each type parameter that its inputs or an attribute decide."""

    schema: Json
    opset: int
    types: dict[str, str]
    is_full: bool  # it has its optional inputs too
    rank: int = 0  # of every input, or 0 to leave it open

    def inputs(self) -> list[str]:
        """Their types. One that is left out is empty."""
        wanted, bound = [], {it["type"] for it in self.schema["inputs"] if it["option"] != "Optional"}
        for it in self.schema["inputs"]:
            is_given = self.is_full or it["option"] != "Optional" or it["type"] not in bound
            wanted.append(self.types.get(it["type"], it["type"]) if is_given else "")
        if self.schema["name"] == "Resize" and len(wanted) == 4:
            wanted[3 if self.schema["since"] == 11 else 2] = ""
        return wanted

    def attributes(self, name: str) -> bytes:
        op, defined = self.schema["name"], self.schema["attributes"]
        held: dict[str, int | str | bytes] = {key: 1 for key, it in defined.items() if it["required"]}
        held |= {key: it for key, it in NEEDED.get(op, {}).items() if key in defined}
        made = self.types.get(self.schema["outputs"][0]["type"], "tensor(float)") if self.schema["outputs"] else ""
        if op in TYPE_ATTRIBUTES and not self.schema["domain"]:
            element = made[len("tensor(") : -1]
            held[TYPE_ATTRIBUTES[op]] = tensor(element) if op == "ConstantOfShape" else ELEMENTS.index(element)
        for key in ("then_branch", "else_branch", "body"):
            if key in held:
                held[key] = self.subgraph(f"{name}_{key}", made)
        return b"".join(attribute(key, defined[key]["type"], it) for key, it in held.items())

    def subgraph(self, name: str, made: str) -> bytes:
        if self.schema["name"] == "If":
            return field(2, name) + field(5, tensor("float", name)) + field(12, value(name, "tensor(float)"))
        carried = [value(f"{name}_go", "tensor(bool)"), value(name, made)]
        inputs = [value(f"{name}_i", "tensor(int64)"), *carried]
        return field(2, name) + b"".join([*(field(11, it) for it in inputs), *(field(12, it) for it in carried)])

    def values(self, name: str) -> tuple[list[str], list[str]]:
        inputs = [f"{name}_x{i}" if it else "" for i, it in enumerate(self.inputs())]
        outputs = 2 if self.schema["name"] == "EmbedLayerNormalization" else max(self.schema["least"][1], 1)
        return inputs, [f"{name}_y{i}" for i in range(outputs)]

    def watched(self, name: str) -> list[str]:
        """The values of a type that a watcher takes."""
        inputs, outputs = self.values(name)
        made = self.schema["outputs"][0]["type"] if self.schema["outputs"] else ""
        is_tensor = WATCHED_TYPES.intersection(self.schema["constraints"].get(made, [made]))
        return [it for it, kind in zip(inputs, self.inputs(), strict=True) if kind in WATCHED_TYPES] + outputs[
            : bool(is_tensor)
        ]

    @cached_property
    def encoded(self) -> tuple[bytes, bytes]:
        """The node with its values, and its watchers."""
        name = node_name(BATCH)
        inputs, outputs = self.values(name)
        listed = inputs[: max((i + 1 for i, it in enumerate(inputs) if it), default=0)]
        parts = [node(name, self.schema["domain"], self.schema["name"], listed, outputs, self.attributes(name))]
        parts += [field(11, value(it, kind, self.rank)) for it, kind in zip(inputs, self.inputs(), strict=True) if it]
        parts += [field(12, field(1, it)) for it in outputs]
        return b"".join(parts), b"".join(map(watcher, self.watched(name)))

    def graph(self, index: int, is_watched: bool = False) -> bytes:
        """If it is watched, a node that only the CPU has reads each value, so that each on the GPU is copied."""
        return b"".join(self.encoded[: 1 + is_watched]).replace(node_name(BATCH).encode(), node_name(index).encode())

    @cached_property
    def alone(self) -> bytes:
        return model(self.graph(0), {self.schema["domain"]: self.opset})


def node_name(index: int) -> str:
    return f"probe{index:03}"


def watcher(name: str) -> bytes:
    return node(f"{name}_watcher", "com.microsoft", "ExpandDims", [name, "axis"], [f"{name}_seen"]) + field(
        12, field(1, f"{name}_seen")
    )


def together(probes: Sequence[Probe]) -> bytes:
    return model(b"".join(it.graph(i) for i, it in enumerate(probes)), {probes[0].schema["domain"]: probes[0].opset})


def batch_model(probes: Sequence[Probe], is_watched: bool) -> bytes:
    graph = b"".join(it.graph(i, is_watched) for i, it in enumerate(probes))
    graph += field(11, value("axis", "tensor(int32)")) + watcher("axis")
    return model(graph, {"com.microsoft": 1, probes[0].schema["domain"]: probes[0].opset})


def choices_of(schema: Json) -> dict[str, list[str]]:
    decided = [it["type"] for it in schema["inputs"]]
    if schema["name"] in TYPE_ATTRIBUTES and not schema["domain"]:
        decided.append(schema["outputs"][0]["type"])
    choices = {name: sorted(type_set(schema["constraints"][name])) for name in decided if name in schema["constraints"]}
    return {name: [it for it in types if "complex" not in it] for name, types in choices.items()}


def seeds_of(choices: dict[str, list[str]], kernels: Sequence[Json]) -> list[dict[str, str]]:
    """Likely combinations: of the commonest types, and of those of each kernel that some build is known to have."""
    seeds: list[dict[str, str]] = []
    for kernel, order in itertools.product([{}, *kernels], [FAVOURITES, FAVOURITES[1:]]):
        narrowed = {
            name: [it for it in types if it in type_set(kernel.get(name, types))] for name, types in choices.items()
        }
        seed = {name: next((it for it in order if it in types), types[0]) for name, types in narrowed.items() if types}
        if len(seed) == len(choices) and all(len(seed.items() - it.items()) > 1 for it in seeds):
            seeds.append(seed)
    return seeds


def stars_of(schema: Json) -> list[list[dict[str, str]]]:
    """Groups of combinations. Each is one combination, and then those that differ from it in one type."""
    choices = choices_of(schema)
    if len(choices) < 2 or math.prod(map(len, choices.values())) <= MOST_COMBINATIONS:
        return [[dict(zip(choices, types, strict=True))] for types in itertools.product(*choices.values())]
    known = [*schema["kernels"].get(str(schema["since"]), []), *schema.get("cuda", [])]
    return [
        [seed, *(seed | {name: it} for name, types in choices.items() for it in types if it != seed[name])]
        for seed in seeds_of(choices, known)
    ]


def kernels_from(stars: Iterable[Sequence[dict[str, str]]], taken: set[str]) -> list[Json]:
    """`taken` has the repr of each combination that has a kernel."""
    found = [[it for it in star if repr(it) in taken] for star in stars if repr(star[0]) in taken]
    return [{name: sorted({it[name] for it in star}) for name in star[0]} for star in found]


def takes(kernels: Iterable[Json | Kernel], types: dict[str, str]) -> bool:
    return any(
        all(name not in it or kind in map(plain_spelling, it[name]) for name, kind in types.items()) for it in kernels
    )


def is_valid(reply: Reply) -> bool:
    """Whether the node got as far as the search for its kernel."""
    return not reply.error or bool(
        re.search("Could not find an impl|Provider type for|during initialization", reply.error)
    )


class Prober:
    """Holds the probes that a listed release, the newest, takes for valid nodes."""

    def __init__(self, judge: Loader) -> None:
        self.judge = judge
        self.valid: dict[str, list[Probe]] = {}
        self.loading: dict[int, Probe] = {}  # by id: those whose kernel also takes their attributes

    def probes(self, schema: Json, opset: int) -> list[Probe]:
        key = repr([opset, *(schema[it] for it in ("domain", "name", "inputs", "constraints")), stars_of(schema)])
        if key not in self.valid:
            combinations = {repr(it): it for star in stars_of(schema) for it in star}.values()
            forms: list[list[Probe]] = []
            for rank, is_full in itertools.product((0, 3, 2, 4, 1), (True, False)):
                if rank and any(forms):
                    break
                tried = [Probe(schema, opset, it, is_full, rank) for it in combinations]
                replies = self.judge.load_all([it.alone for it in tried], kinds=[""] * len(tried))
                forms.append([it for it, reply in zip(tried, replies, strict=True) if is_valid(reply)])
                self.loading |= {id(it): it for it, reply in zip(tried, replies, strict=True) if not reply.error}
                if len(forms[0]) == len(tried):
                    break
            self.valid[key] = max(forms, key=len)
        return self.valid[key]

    def have_kernels(self, loader: Loader, likely: Iterable[Probe], others: Iterable[Probe]) -> dict[int, bool]:
        """By the id of each probe. The likely ones are first tried together, which is much faster."""
        found: dict[int, bool] = {}
        single = list(others)
        by_opset: dict[tuple[str, int], list[Probe]] = defaultdict(list)
        for probe in likely:
            (by_opset[probe.schema["domain"], probe.opset] if id(probe) in self.loading else single).append(probe)
        for size in (BATCH // 3, BATCH // 25):
            batches = [it[i : i + size] for it in by_opset.values() for i in range(0, len(it), size)]
            by_opset.clear()
            kinds = [it[0].schema["name"] + it[-1].schema["name"] for it in batches]
            for batch, reply in zip(
                batches, loader.load_all([together(it) for it in batches], kinds=kinds), strict=True
            ):
                if reply.error:
                    by_opset[batch[0].schema["domain"], batch[0].opset] += batch
                else:
                    found |= dict.fromkeys(map(id, batch), True)
        single += itertools.chain(*by_opset.values())
        replies = loader.load_all([it.alone for it in single], kinds=[it.schema["name"] for it in single])
        return found | {id(it): not NO_KERNEL.search(reply.error) for it, reply in zip(single, replies, strict=True)}

    def cpu_kernels(self, loader: Loader, base: Json, may_add: bool) -> Json:
        """`base` with the kernels that the build has. Those of an operator on which the two agree stay as they are."""
        rows = [
            (schema, opset)
            for schema in base["schemas"]
            if is_asked(schema) and not schema.get("is_settled")
            for opset in schema["kernels"]
        ]
        likely, others = [], []
        for schema, opset in rows:
            for probe in self.probes(schema, int(opset)):
                if takes(schema["kernels"][opset], probe.types):
                    likely.append(probe)
                elif may_add and not is_cast_for(probe, schema["kernels"][opset]):
                    others.append(probe)
        has_kernel = self.have_kernels(loader, likely, others)
        found: dict[int, Json] = defaultdict(dict)
        for schema, opset in rows:
            answers = {
                repr(it.types): has_kernel[id(it)] for it in self.probes(schema, int(opset)) if id(it) in has_kernel
            }
            kernels = changed_kernels(schema, schema["kernels"][opset], answers)
            is_absent = kernels and not answers and NO_OPERATOR.search(bare_refusal(loader, schema))
            found[id(schema)][opset] = [] if is_absent else kernels
        return base | {
            "schemas": [
                it | {"kernels": found.get(id(it), it["kernels"]), "is_settled": False} for it in base["schemas"]
            ]
        }

    def gpu_kernels(self, loader: Loader, base: Json) -> Json:
        """`base` with the provider's kernels, and for each operator, the inputs and outputs that stay on the CPU."""
        is_listed = loader.build.provider == "cuda"
        base = base if is_listed else from_opset(base, OLDEST_WEBGPU_OPSET)
        rows = [(it, int(opset)) for it in base["schemas"] if is_asked(it) for opset in it["kernels"]]
        by_opset: dict[tuple[str, int], list[Probe]] = defaultdict(list)
        for schema, opset in rows:
            probes = self.probes(schema, opset)
            if not is_listed:
                by_opset[schema["domain"], opset] += [it for it in probes if WEBGPU_TYPES.issuperset(it.types.values())]
            elif schema["expands"]:
                by_opset[schema["domain"], opset] += probes
            else:
                by_opset[schema["domain"], opset] += examples(it for it in probes if takes(schema["cuda"], it.types))
        taken: dict[tuple[str, str, int], set[str]] = defaultdict(set)
        on_host = {}
        for (domain, opset), probes in by_opset.items():
            with_kernel, expanded = place_all(loader, probes)
            for probe in with_kernel + expanded:
                taken[domain, probe.schema["name"], opset].add(repr(probe.types))
            for probe, name, reply in ask_in_batches(loader, examples(with_kernel), True):
                on_host[domain, probe.schema["name"], opset] = values_on_host(probe, name, reply)
        schemas = []
        for schema in base["schemas"]:
            keys = {opset: (schema["domain"], schema["name"], int(opset)) for opset in schema["kernels"]}
            kernels = {opset: kernels_from(stars_of(schema), taken[key]) for opset, key in keys.items()}
            if is_listed:
                kernels = {opset: schema["cuda"] + (it if schema["expands"] else []) for opset, it in kernels.items()}
            schemas.append(schema | {"kernels": kernels, "on_host": on_host.get(next(iter(keys.values())), [])})
        return base | {"schemas": schemas}


def from_opset(answer: Json, first: int) -> Json:
    """Without the standard operators' kernels at older opsets."""
    standard = sorted((it for it in answer["schemas"] if not it["domain"]), key=lambda it: it["since"])
    current = {it["name"]: it for it in standard if it["since"] <= first}
    kept = [
        it | {"kernels": {str(max(int(at), first)): own for at, own in it["kernels"].items()}}
        for it in current.values()
    ]
    return answer | {"schemas": kept + [it for it in answer["schemas"] if it["domain"] or it["since"] > first]}


def is_cast_for(probe: Probe, kernels: Sequence[Json]) -> bool:
    """The runtime computes float16 with a float32 kernel, which the tables leave unsaid."""
    return takes(kernels, {name: it.replace("(float16)", "(float)") for name, it in probe.types.items()})


def changed_kernels(schema: Json, kernels: list[Json], answers: dict[str, bool]) -> list[Json]:
    stars = stars_of(schema)
    if all(answers[repr(it)] == takes(kernels, it) for star in stars for it in star if repr(it) in answers):
        return kernels
    if not any(answers.values()):
        return []
    return kernels_from(stars, {repr(it) for star in stars for it in star if answers.get(repr(it), takes(kernels, it))})


def is_asked(schema: Json) -> bool:
    """The runtime writes the nodes of that domain itself."""
    return not schema["deprecated"] and schema["domain"] != "com.ms.internal.nhwc"


def examples(probes: Iterable[Probe]) -> list[Probe]:
    """One of each operator, with the commonest types."""

    def rarity(probe: Probe) -> int:
        return sum(FAVOURITES.index(it) if it in FAVOURITES else NO_LIMIT for it in probe.types.values())

    return [min(run, key=rarity) for _, run in itertools.groupby(probes, lambda it: it.schema["name"])]


def values_on_host(probe: Probe, name: str, reply: Reply) -> list[int]:
    """Indices of inputs, and after those of the first output. A node with no copy at all was declined."""
    inputs, outputs = probe.values(name)
    if probe.schema["name"] == "Resize":  # it cannot have both its scales and its sizes
        inputs = [it or max(inputs) for it in inputs]
    watched = set(probe.watched(name))
    if not watched & reply.copied:
        return []
    return [i for i, it in enumerate([*inputs, outputs[0]]) if it in watched - reply.copied]


def ask_in_batches(loader: Loader, probes: Sequence[Probe], is_watched: bool) -> Iterator[tuple[Probe, str, Reply]]:
    """Halves a batch until it gets as far as the placing of nodes, or of copies."""
    batches = [probes[i : i + BATCH] for i in range(0, len(probes), BATCH)]
    while batches:
        batch = batches.pop()
        reply = loader.load(batch_model(batch, is_watched))
        if reply.copied if is_watched else "axis_watcher" in reply.lacking:
            yield from ((it, node_name(i), reply) for i, it in enumerate(batch))
        elif len(batch) > 1 and reply.error:
            batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]


def place_all(loader: Loader, probes: Sequence[Probe]) -> tuple[list[Probe], list[Probe]]:
    """The probes that have a kernel on the GPU, and those whose function body starts and ends there."""
    answers = list(ask_in_batches(loader, probes, False))
    functions = [
        probe
        for probe, name, reply in answers
        if name in reply.lacking and probe.schema["expands"] and probe.schema["name"] != "SequenceMap"
        if all(it in FAVOURITES[:4] for it in probe.types.values())
        if takes(probe.schema["kernels"].get(str(probe.opset), []), probe.types)
    ]
    watched = ask_in_batches(loader, functions, True)
    expanded = [probe for probe, name, reply in watched if {f"{name}_x0", f"{name}_y0"} <= reply.copied]
    with_kernel = {id(probe) for probe, name, reply in answers if name not in reply.lacking}
    return [it for it in probes if id(it) in with_kernel], expanded


def limits_of(loader: Loader) -> Json:
    def newest(least: int, opsets: Callable[[int], dict[str, int]], ir: Callable[[int], int]) -> int:
        versions = range(least + 1, LAST_VERSION)
        replies = loader.load_all(
            [one_node_model("", "Identity", {"": 13} | opsets(it), ir(it), [1], 1, {}) for it in versions]
        )
        return next(
            (
                it - 1
                for it, reply in zip(versions, replies, strict=True)
                if reply.error and not NO_KERNEL.search(reply.error)
            ),
            0,
        )

    def newest_opset(domain: str) -> int:
        return newest(1 if domain else 13, lambda it: {domain: it}, lambda _: 7)

    return {"ir": newest(7, lambda _: {}, lambda it: it), "opsets": {it: newest_opset(it) for it in DOMAINS}}


def bare_refusal(loader: Loader, schema: Json, inputs: int = 0, outputs: int = 0, attributes: bytes = b"") -> str:
    """What the build says of a node with float32 inputs. It has as few as it may, unless a count is given."""
    names = ["x"] * (inputs or schema["least"][0]), [f"y{i}" for i in range(outputs or schema["least"][1] or 1)]
    graph = node("n", schema["domain"], schema["name"], *names, attributes)
    graph += field(11, value("x", "tensor(float)")) + field(12, field(1, "y0"))
    return loader.load(model(graph, {schema["domain"]: schema["since"]})).error


def fitted_schema(loader: Loader, schema: Json) -> Json | None:
    """Another release's schema, less the inputs, outputs and attributes that this one lacks; or None."""
    if NO_OPERATOR.search(bare_refusal(loader, schema)) and not schema["deprecated"]:
        return None
    fitted = dict(schema)
    for side, counts in (("input", (NO_LIMIT, 0)), ("output", (0, NO_LIMIT))):
        most = re.search(
            rf"{side} size {NO_LIMIT} not in range \[min=\d+, max=(\d+)", bare_refusal(loader, schema, *counts)
        )
        fitted[f"{side}s"] = schema[f"{side}s"][: int(most[1])] if most else schema[f"{side}s"]
    fitted["attributes"] = attributes = dict(schema["attributes"])
    while True:
        given = b"".join(attribute(name, it["type"]) for name, it in attributes.items())
        unknown = re.search(r"Unrecognized attribute: (\w+)", bare_refusal(loader, schema, attributes=given))
        if not unknown:
            return fitted
        del attributes[unknown[1]]


def unlisted_release(loader: Loader, older: Json | None, newer: Json | None) -> Json:
    """What a listing would say, but for the kernels, from those of the nearest listed releases."""
    limits = limits_of(loader)

    def by_key(answer: Json | None) -> dict[tuple[str, str, int], Json]:
        return {(it["domain"], it["name"], it["since"]): it for it in (answer or {"schemas": []})["schemas"]}

    def form(schema: Json | None) -> object:
        return schema and [schema[it] for it in ("inputs", "outputs", "attributes")]

    before, after, schemas = by_key(older), by_key(newer), []
    for key, schema in sorted((before | after).items()):
        limit = limits["opsets"][key[0]] or NO_LIMIT
        is_settled = form(before.get(key)) == form(after.get(key)) or (
            not key[0] and key[2] > 1 and not (older and newer)
        )
        fitted = None if key[2] > limit else schema if is_settled else fitted_schema(loader, schema)
        if fitted and form(fitted) == form(before.get(key)) and not is_settled and form(fitted) != form(schema):
            fitted = before[key]
        if fitted:
            kernels = {at: it for at, it in fitted["kernels"].items() if int(at) <= limit}
            earlier = before.get(key, {}).get("kernels", {})
            kernels = {at: it + [old for old in earlier.get(at, []) if old not in it] for at, it in kernels.items()}
            agree = bool(newer) and all(earlier.get(at) == fitted["kernels"][at] for at in kernels)
            schemas.append(fitted | {"kernels": kernels, "is_settled": agree})
    return limits | {"version": loader.build.version, "schemas": schemas, "is_partial": not newer}


def javascript_types(loader: Loader) -> tuple[list[str], list[str]]:
    """The element types of the tensors that can be fed, and of those that can be read."""
    elements, relu = ELEMENTS[1:], node("n", "", "Relu", ["w"], ["y"]) + field(5, tensor("float", "w"))
    result = field(12, value("y", "tensor(float)"))
    fed = [model(relu + field(11, value("x", f"tensor({it})")) + result, {}) for it in elements]
    start = relu + field(11, value("x", "tensor(float)")) + result
    read = [model(start + field(5, tensor(it, "z")) + field(12, value("z", f"tensor({it})")), {}) for it in elements]
    replies = [
        loader.load_all(fed, [element_text(it) for it in elements]),
        loader.load_all(read, ["float32"] * len(read)),
    ]
    can_feed, can_read = (
        [f"tensor({it})" for it, reply in zip(elements, side, strict=True) if not reply.error] for side in replies
    )
    return can_feed, can_read
