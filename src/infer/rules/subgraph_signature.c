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
