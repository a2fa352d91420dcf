"""Each structural fault in each place where nodes can stand. The consumers differ on both."""

import onnx.parser

ONE = "Constant<value = float[2] {1, 1}>()"
TWO = "Constant<value = float[2] {2, 2}>()"
IMPORTS = '"": 17, "local": 1'


def choice(then):
    return (
        f"If(c)<then_branch = t () => (float[2] p) {{ {then} }}, else_branch = e () => (float[2] q) {{ q = Abs(a) }}>"
    )


# Nodes that make b of a and c.
FAULTS = {
    "sound": "b = Neg(a)",
    "unsorted": "b = Neg(h) h = Abs(a)",
    "late_constant": f"b = Add(a, k) k = {ONE}",
    "late_capture": f"b = {choice('p = Neg(h)')} h = Abs(a)",
    "cycle": "h = Add(a, b) b = Neg(h)",
    "undefined_input": "b = Add(a, nothing)",
    "undefined_output": "h = Neg(a)",
    "copied_node": "h = Abs(a) h = Abs(a) b = Neg(h)",
    "copied_constant": f"k = {ONE} k = {ONE} b = Add(a, k)",
    "different_constants": f"k = {ONE} k = {TWO} b = Add(a, k)",
    "one_node_name": "[n] h = Abs(a) [n] b = Neg(h)",
    "shadowed": f"h = Abs(a) b = {choice('h = Neg(a) p = Neg(h)')}",
    "shadowed_constant": f"b = {choice('k = Neg(a) p = Neg(k)')} k = {ONE}",
    "constant_shadows": f"h = Abs(a) b = {choice(f'h = {ONE} p = Neg(h)')}",
    "outer_value_returned": f"p = Abs(a) b = {choice('')}",
    "contrib_not_imported": "b = com.microsoft.Gelu(a)",
    "ml_not_imported": "b = ai.onnx.ml.Binarizer(a)",
    "custom_not_imported": "b = mine.Thing(a)",
}


def parse(nodes, functions="", imports=IMPORTS, ir=8, stored=""):
    header = f"<ir_version: {ir}, opset_import: [{imports}]>"
    return onnx.parser.parse_model(f"{header} g (float[2] a, bool c) => (float[2] b) {stored} {{ {nodes} }}{functions}")


def function(nodes, outputs="b", name="F"):
    return f'<domain: "local", opset_import: [{IMPORTS}]> {name} (a, c) => ({outputs}) {{ {nodes} }}'


def branch(nodes, stored=""):
    inner = nodes.replace("b =", "r =").replace(", b)", ", r)")
    then = f"outer () => (float[2] r) {stored} {{ {inner} }}"
    return f"b = If(c)<then_branch = {then}, else_branch = other () => (float[2] s) {{ s = Abs(a) }}>"


PLACES = {
    "main": parse,
    "subgraph": lambda nodes: parse(branch(nodes)),
    "function": lambda nodes: parse("b = local.F(a, c)", function(nodes)),
    "function_subgraph": lambda nodes: parse("b = local.F(a, c)", function(branch(nodes))),
    "uncalled": lambda nodes: parse("b = Neg(a)", function(nodes)),
}


def edited(model, edit):
    edit(model)
    return model


def inner(model):
    return model.graph.node[0].attribute[0].g


def declarations():
    weights, add, call = "<float[2] w = {1, 2}>", "b = Add(a, w)", "b = local.F(a, c)"
    twice = "<float[2] w = {1, 2}, float[2] w = {3, 4}>"
    negate, absolute = function("b = Neg(a)"), function("b = Abs(a)")
    old = {"ir": 3, "imports": '"": 8'}
    return {
        "nameless_main": edited(parse("b = Neg(a)"), lambda it: it.graph.ClearField("name")),
        "nameless_subgraph": edited(parse(branch("b = Neg(a)")), lambda it: inner(it).ClearField("name")),
        "nameless_function": edited(parse("b = Neg(a)", negate), lambda it: it.functions[0].ClearField("name")),
        "nameless_input": edited(parse("b = Neg(a)"), lambda it: it.graph.input[1].ClearField("name")),
        "nameless_initializer": edited(
            parse("b = Neg(a)", stored=weights), lambda it: it.graph.initializer[0].ClearField("name")
        ),
        "nameless_output": edited(parse("b = Neg(a)"), lambda it: it.graph.output[0].ClearField("name")),
        "no_ir_version": edited(parse("b = Neg(a)"), lambda it: it.ClearField("ir_version")),
        "no_imports_ir_2": edited(parse("b = Neg(a)", ir=2), lambda it: it.ClearField("opset_import")),
        "no_imports": edited(parse("b = Neg(a)"), lambda it: it.ClearField("opset_import")),
        "standard_not_imported": parse("b = Neg(a)", imports='"local": 1'),
        "function_not_imported": parse(call, negate, imports='"": 17'),
        "ir_3_initializer": parse(add, stored=weights, **old),
        "ir_3_initializer_subgraph": parse(branch(add, weights), **old),
        "two_initializers": parse(add, stored=twice),
        "two_initializers_subgraph": parse(branch(add, twice)),
        "initializer_and_constant": parse(f"w = {ONE} {add}", stored=weights),
        "two_inputs": edited(parse("b = Neg(a)"), lambda it: it.graph.input.append(it.graph.input[0])),
        "copied_function": parse(call, negate + negate),
        "different_functions": parse(call, negate + absolute),
        "function_returns_input": parse(call, function("h = Neg(a)", "a")),
        "function_returns_twice": parse("b, d = local.F(a, c)", function("b = Neg(a)", "b, b")),
        "uncalled_returns_input": parse("b = Neg(a)", function("h = Neg(a)", "a")),
        "uncalled_returns_twice": parse("b = Neg(a)", function("b = Neg(a)", "b, b")),
        "recursion": parse(call, function(call)),
        "recursion_uncalled": parse("b = Neg(a)", function(call)),
        "alias_imported": parse("b = Neg(a)", imports='"ai.onnx": 17'),
        "alias_unused": parse("b = com.microsoft.Gelu(a)", imports='"ai.onnx": 17, "com.microsoft": 1'),
    }


def cases():
    placed = {f"{fault}_{place}": put(nodes) for fault, nodes in FAULTS.items() for place, put in PLACES.items()}
    return placed | declarations()
