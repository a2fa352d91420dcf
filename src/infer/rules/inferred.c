/* The faults that the walk, or a format's rules for shapes and control flow, come upon. */
#include "findings/rule.h"

const uk_rule uk_rule_subgraph_signature = {
    .name = "subgraph-signature",
    .summary = "A subgraph's inputs or outputs do not fit the node that runs it.",
    .meaning = "A conditional or a loop passes values to its subgraph by position, and takes the results back the same "
               "way. Their numbers must match, both branches must give the same types, and a value that a loop carries "
               "must keep its type.",
    .example = "y = If(c) {\n"
               "  then: Cast(x, to=float16)\n"
               "  else: Identity(x)    # float32\n"
               "}",
    .cure = "Add or remove the subgraph's input or output, or cast it. A tool that edits only the main graph leaves "
            "this behind.",
    .level = UNKNOT_LEVEL_TYPES,
};

const uk_rule uk_rule_call_signature = {
    .name = "call-signature",
    .summary = "A call has more inputs or outputs than its function.",
    .meaning =
        "A call may leave out a function's last inputs, which then count as omitted. It cannot pass more than the "
        "function takes, or ask for more than it returns.",
    .example = "function Gate(x) -> (y)\n"
               "y = Gate(x, mask)    # one too many",
    .cure = "Make the call and the function agree, or call the overload that was meant.",
    .level = UNKNOT_LEVEL_OPERATORS,
};

const uk_rule uk_rule_stale_type = {
    .name = "stale-type",
    .summary = "A value is declared with another type than it has.",
    .meaning = "An output, an input or a `value_info` gives a type, and the node or initializer that makes the value "
               "gives another. A conversion to float16 or an inserted Cast often leaves the old declarations behind.",
    .example = "value_info h: float32\n"
               "h = Cast(x, to=float16)",
    .cure = "Remove the `value_info`, or correct the declaration. If the declaration is right, cast the value.",
    .level = UNKNOT_LEVEL_TYPES,
};

const uk_rule uk_rule_input_shape = {
    .name = "input-shape",
    .summary = "A shape given with --input does not fit the input's declaration.",
    .meaning = "A runtime refuses a tensor whose rank, or whose size on a fixed dimension, is not the declared one.",
    .example = "input x: float32[1,3,224,224]\n"
               "--input x 4x3x224x224",
    .cure = "Feed the declared shape, or export the model again with that dimension dynamic.",
    .level = UNKNOT_LEVEL_SHAPES,
};

const uk_rule uk_rule_shape_mismatch = {
    .name = "shape-mismatch",
    .summary = "A node cannot work on inputs of these shapes.",
    .meaning =
        "Ranks or sizes that must agree do not, for any input or for those given with `--input`. Such a model may "
        "load, and then fails on its first run. The finding shows where each clashing size came from. In a "
        "subgraph that may never run, it is a warning.",
    .example = "h: float32[batch,64]\n"
               "w: float32[10,64]\n"
               "y = MatMul(h, w)    # w needs 64 rows",
    .cure = "Correct the input, weight or constant that gives the wrong size, or the node that reads it.",
    .level = UNKNOT_LEVEL_SHAPES,
};

const uk_rule uk_rule_invalid_constant = {
    .name = "invalid-constant",
    .summary = "An axis, an index or another constant is out of range for its input.",
    .meaning = "The value is an attribute or a constant input: an axis, a permutation, an index, the sizes of a split, "
               "a stride or a count of groups. No input of the inferred shape can be used with it.",
    .example = "x: float32[batch,8]\n"
               "y = Softmax(x, axis=2)",
    .cure = "Correct the value, or the shape of the input that it is applied to.",
    .level = UNKNOT_LEVEL_SHAPES,
};

const uk_rule uk_rule_stale_shape = {
    .name = "stale-shape",
    .summary = "A value is declared with another shape than it has.",
    .meaning =
        "The declared rank, or a declared number, differs from the inferred one. A runtime mostly goes on with a "
        "warning, but a strict checker refuses the model and compilers plan with the wrong size. An input whose "
        "initializer has another shape is refused by all.",
    .example = "output labels: int64[1,1,5]\n"
               "labels = ArgMax(scores, keepdims=0)    # [1,5]",
    .cure = "Remove the `value_info`, or declare the inferred shape.",
    .level = UNKNOT_LEVEL_SHAPES,
};

const uk_rule uk_rule_fixed_size = {
    .name = "fixed-size",
    .summary = "A dimension is declared free, but the model runs for one value only.",
    .meaning =
        "An exporter that traces one example turns its sizes into constants. The input still names the dimension, "
        "so the model loads, and fails for any other size. The finding names the constant that pins it.",
    .example = "x: float32[batch,2,3]\n"
               "y = Reshape(x, [1,6])",
    .cure = "Export again with the dimension dynamic, put -1 in the constant, or declare the one size that works.",
    .level = UNKNOT_LEVEL_SHAPES,
};
