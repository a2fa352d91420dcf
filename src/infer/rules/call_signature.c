#include "findings/rule.h"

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
