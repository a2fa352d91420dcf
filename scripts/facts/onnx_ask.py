"""Asks the installed onnx or onnxruntime what it knows of operators, and prints the answer as JSON.

It runs in each release's own environment, so it needs only that package, and Python 3.9.
usage: onnx_ask.py onnx | onnx_ask.py onnxruntime [NAME...]    where each NAME is an operator with a function body
       onnx_ask.py load PROVIDER    creates sessions for onnx_builds.py, as onnx_load.cjs does
"""

from __future__ import annotations

import base64
import itertools
import json
import math
import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

Json = dict[str, Any]

DOMAINS = [
    "",
    "ai.onnx.ml",
    "ai.onnx.preview",
    "ai.onnx.preview.training",
    "ai.onnx.training",
    "com.microsoft",
    "com.microsoft.nchwc",
    "com.ms.internal.nhwc",
]
ELEMENTS = [
    "undefined",
    "float",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "int32",
    "int64",
    "string",
    "bool",
    "float16",
    "double",
    "uint32",
    "uint64",
    "complex64",
    "complex128",
    "bfloat16",
    "float8e4m3fn",
    "float8e4m3fnuz",
    "float8e5m2",
    "float8e5m2fnuz",
    "uint4",
    "int4",
    "float4e2m1",
    "float8e8m0",
    "uint2",
    "int2",
]
# The runtime does not tell which of its own operators have a function body.
RUNTIME_FUNCTIONS = [("com.microsoft", name) for name in ("BiasGelu", "FastGelu", "Gelu", "QuickGelu")]
RUNTIME_FUNCTIONS += [("", "LayerNormalization")]
# Attributes that choose a body with other kernels. A type counts as taken if any body loads with it.
OTHER_BODIES: dict[str, list[Json]] = {
    "Gelu": [{"approximate": "tanh"}],
    "NegativeLogLikelihoodLoss": [{"reduction": "none"}],
    "SoftmaxCrossEntropyLoss": [{"reduction": "none"}],
}
MOST_TRIALS = 64  # of one operator at one opset
NO_LIMIT = 100
INT_MAX = 2**31 - 1


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """The fields of an attribute: integers, floats and strings."""
    stream = iter(message)

    def read_varint(first: int) -> int:
        return first if first < 128 else first & 127 | read_varint(next(stream)) << 7

    for first in stream:
        number, wire = divmod(read_varint(first), 8)
        if wire == 5:
            yield number, struct.unpack("<f", bytes(itertools.islice(stream, 4)))[0]
        elif wire == 2:
            yield number, bytes(itertools.islice(stream, read_varint(next(stream)))).decode()
        else:
            yield number, (read_varint(next(stream)) + 2**63) % 2**64 - 2**63


def one_node_model(
    domain: str, op: str, opsets: dict[str, int], ir: int, inputs: Sequence[int], outputs: int, attributes: Json
) -> bytes:
    """Its inputs are tensors of the given element types and of any shape. Its attributes are integers or strings."""
    node = field(4, op) + field(7, domain)
    node += b"".join(field(1, f"x{i}") for i in range(len(inputs)))
    node += b"".join(field(2, f"y{i}") for i in range(outputs))
    for name, value in attributes.items():
        held = field(3, value) + field(20, 2) if isinstance(value, int) else field(4, value) + field(20, 3)
        node += field(5, field(1, name) + held)
    graph = field(1, node) + field(2, "trial") + field(12, field(1, "y0"))
    for i, element in enumerate(inputs):
        graph += field(11, field(1, f"x{i}") + field(2, field(1, field(1, element))))
    imports = b"".join(field(8, field(1, name) + field(2, version)) for name, version in opsets.items())
    return field(1, ir) + imports + field(7, graph)


def describe_parameter(parameter: Any, is_onnx: bool) -> Json:
    return {
        "name": parameter.name,
        "type": parameter.type_str if is_onnx else parameter.typeStr,
        "option": parameter.option.name,
        "homogeneous": parameter.is_homogeneous if is_onnx else parameter.isHomogeneous,
    }


def describe(schema: Any, is_onnx: bool) -> Json:
    attributes = {
        name: {
            "type": int(it.type),
            "required": it.required,
            "default": [value for number, value in fields(it._default_value) if number in (2, 3, 4, 7, 8, 9)],
        }
        for name, it in sorted(schema.attributes.items())
    }
    return {
        "domain": schema.domain,
        "name": schema.name,
        "since": schema.since_version,
        "deprecated": schema.deprecated,
        "inputs": [describe_parameter(it, is_onnx) for it in schema.inputs],
        "outputs": [describe_parameter(it, is_onnx) for it in schema.outputs],
        "least": [schema.min_input, schema.min_output],
        "constraints": {it.type_param_str: sorted(it.allowed_type_strs) for it in schema.type_constraints},
        "attributes": attributes,
    }


def takes_any_attribute(schema: Json, refusal: Callable[[bytes], str]) -> bool:
    """The schemas do not tell, so the operator is tried with an attribute that it does not define."""
    if schema["deprecated"] or schema["name"] == "Constant":
        return False
    opsets = {"": 13, schema["domain"]: schema["since"]}
    inputs, outputs = schema["least"]
    model = one_node_model(schema["domain"], schema["name"], opsets, 7, [1] * inputs, outputs or 1, {"other": 1})
    return "Unrecognized attribute" not in refusal(model)


def ask_onnx() -> Json:
    import onnx

    def refusal(data: bytes) -> str:
        model, context = onnx.load_from_string(data), onnx.checker.C.CheckerContext()
        context.ir_version = model.ir_version
        context.opset_imports = {it.domain: it.version for it in model.opset_import}
        try:
            onnx.checker.check_node(model.graph.node[0], context)
        except onnx.checker.ValidationError as error:
            return str(error)
        return ""

    found = onnx.defs.get_all_schemas_with_history()
    schemas = [describe(it, True) for it in found]
    for schema in schemas:
        schema["any_attributes"] = takes_any_attribute(schema, refusal)
    return {
        "version": onnx.__version__,
        "ir": onnx.IR_VERSION,
        "opsets": {domain: last for domain, (_, last) in onnx.defs.C.schema_version_map().items()},
        "history": [list(row[1:4]) for row in onnx.helper.VERSION_TABLE],
        "functions": sorted({it.name for it in found if it.has_function or it.has_context_dependent_function}),
        "schemas": schemas,
    }


def runtime_refusal(model: bytes, provider: str = "cpu") -> str:
    """Why ONNX Runtime does not load a model, with no optimizer to help it; empty if it does."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 4 if provider == "cpu" else 1, 1
    try:
        providers = [f"{provider.upper()}ExecutionProvider"]
        onnxruntime.InferenceSession(model, options, providers=providers, enable_fallback=False)
    except Exception as error:
        return str(error)
    return ""


def serve(provider: str) -> None:
    import onnxruntime

    onnxruntime.set_default_logger_severity(4 if provider == "cpu" else 1)
    for line in sys.stdin:
        for request in json.loads(line):
            print("error", json.dumps(runtime_refusal(base64.b64decode(request["model"]), provider)), flush=True)
        print("done", flush=True)


def newest(least: int, model: Callable[[int], bytes]) -> int:
    """The last version from `least` on that loads, or 0 if all do."""
    return next((version - 1 for version in range(least + 1, NO_LIMIT) if runtime_refusal(model(version))), 0)


def registered_kernels(schema: Json, kernels: Sequence[Any]) -> list[dict[str, list[str]]]:
    """A kernel that is open towards later opsets serves only the version that it starts at."""
    since = schema["since"]
    return [
        {name: sorted(types) for name, types in it.type_constraints.items()}
        for it in kernels
        if it.version_range[0] == since or it.version_range[0] < since <= it.version_range[1] < INT_MAX
    ]


def expansions(schema: Json, opsets: dict[str, int]) -> list[dict[str, list[str]]]:
    """The input types with which the runtime loads an operator that has a function body. Only a trial tells."""
    inputs = schema["inputs"][: schema["least"][0]]
    choices = {it["type"]: schema["constraints"].get(it["type"], [it["type"]]) for it in inputs}
    if not all(it.startswith("tensor(") for types in choices.values() for it in types):
        return [{}]
    required = {name: 1 for name, it in schema["attributes"].items() if it["required"]}
    settings = [required] if schema["domain"] else [required, *OTHER_BODIES.get(schema["name"], [])]

    def loads(bound: dict[str, str]) -> bool:
        elements = [ELEMENTS.index(bound[it["type"]][len("tensor(") : -1]) for it in inputs]
        call = (schema["domain"], schema["name"], opsets, 8, elements, schema["least"][1])
        return any(not runtime_refusal(one_node_model(*call, attributes)) for attributes in settings)

    if math.prod(map(len, choices.values())) > MOST_TRIALS:  # then each is tried alone, beside float32
        plain = dict.fromkeys(choices, "tensor(float)")
        return [{name: [it for it in types if loads(plain | {name: it})] for name, types in choices.items()}]
    trials = ({name: types[i] for i, name in enumerate(choices)} for types in itertools.product(*choices.values()))
    return [
        {name: [it] for name, it in bound.items() if name in schema["constraints"]} for bound in trials if loads(bound)
    ]


def ask_runtime(functions: Sequence[str]) -> Json:
    import onnxruntime
    from onnxruntime.capi import _pybind_state as state

    onnxruntime.set_default_logger_severity(4)

    def identity(opsets: dict[str, int], ir: int = 7) -> bytes:
        return one_node_model("", "Identity", {"": 13} | opsets, ir, [1], 1, {})

    def newest_opset(domain: str) -> int:
        return newest(1 if domain else 13, lambda version: identity({domain: version}))

    ir = newest(7, lambda version: identity({}, version))
    limits = {domain: newest_opset(domain) for domain in DOMAINS}
    schemas = [describe(it, False) for it in state.get_all_operator_schema()]
    schemas = [it for it in schemas if it["since"] <= (limits[it["domain"]] or NO_LIMIT)]
    kernels: dict[tuple[str, str, str], list[Any]] = {}
    for kernel in state.get_all_opkernel_def():
        kernels.setdefault((kernel.provider, kernel.domain, kernel.op_name), []).append(kernel)

    for schema in schemas:
        domain, name, since = schema["domain"], schema["name"], schema["since"]
        schema["any_attributes"] = takes_any_attribute(schema, runtime_refusal)
        own = registered_kernels(schema, kernels.get(("CPUExecutionProvider", domain, name), []))
        schema["kernels"] = {since: own}
        schema["cuda"] = registered_kernels(schema, kernels.get(("CUDAExecutionProvider", domain, name), []))
        schema["expands"] = (domain, name) in RUNTIME_FUNCTIONS or (not domain and name in functions)
        if schema["deprecated"]:
            continue
        if domain and schema["expands"]:
            schema["kernels"][since] = own + expansions(schema, {"": 17, domain: since})
        elif schema["expands"]:
            later = [it["since"] for it in schemas if (it["domain"], it["name"]) == ("", name) and it["since"] > since]
            for opset in range(since, min(later, default=limits[""] + 1)):
                schema["kernels"][opset] = own + expansions(schema, {"": opset})
    return {"version": onnxruntime.__version__, "ir": ir, "opsets": limits, "schemas": schemas}


if __name__ == "__main__":
    if sys.argv[1] == "load":
        serve(sys.argv[2])
    else:
        json.dump(ask_onnx() if sys.argv[1] == "onnx" else ask_runtime(sys.argv[2:]), sys.stdout)
