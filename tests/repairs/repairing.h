/* Runs fix on a typed sketch, and shows the result in few words. */
#ifndef UK_TESTS_REPAIRS_REPAIRING_H
#define UK_TESTS_REPAIRS_REPAIRING_H

#include "infer/typed_sketch.h"

typedef struct repaired {
  const unknot_source *source; /* what fix wrote */
  const char *changes;         /* their kinds, each with ? if it is a guess */
  const char *left;            /* the codes of the errors and warnings that remain */
  const char *text;            /* the report, as JSON */
  /* "opset 17; s int64[1] = [6]; y = Reshape x,s; output y float32[6]": initializers, nodes, value_infos, outputs. */
  const char *model;
} repaired;

/* The model imports this opset. Its functions stay at 17. */
const unknot_source *at_opset(int opset, const char *sketch);
/* `flags` are those of check_sketch, and `guess` is a code or NULL. Asserts that a second fix changes nothing. */
repaired repair(const unknot_source *source, const char *flags, const char *guess);
repaired repair_with(const unknot_source *source, unknot_fix_options options);
/* Runs convert. If it writes nothing, `source` and `model` are NULL. */
repaired convert_with(const unknot_source *source, const unknot_check_options *check);
/* The check's report, as JSON. */
const char *advice(const unknot_source *source, const char *flags);

#define assert_unchanged(source, flags, guess) assert_string_equal(repair(source, flags, guess).changes, "")

#endif
