#include "findings/rule.h"

const uk_rule uk_rule_input_value = {
    .name = "input-value",
    .summary = "An input that indexes a table is fed an index that lies outside it.",
    .meaning = "Token ids that come from another tokenizer, or positions past the last one, have no row in the table "
               "that they select from.",
    .example = "input_ids: int64[1,5] = 101..50256\n"
               "rows = Gather(table: float32[30522,768], input_ids)",
    .cure = "Use the tokenizer that belongs to the model. `unknot info` shows the range of each such input.",
    .level = UNKNOT_LEVEL_SHAPES,
};
