/* What extract needs to know of a format. */
#ifndef UK_EXTRACT_OPS_H
#define UK_EXTRACT_OPS_H

#include "base/pieces.h"
#include "extract/alias.h"

typedef struct uk_extract_ops {
  /* Writes all that the plan keeps, as pieces that `arena` owns, and fills in what the plan leaves to it. */
  uk_pieces (*write)(uk_plan *plan, uk_arena *arena);
  /* Whether a word is the format's own, and so all the text that an anonymous extract may share with its source. */
  bool (*is_public)(const uk_plan *plan, uk_alias_kind kind, uk_bytes name);
  /* Optional. What an alias must start with, where the format reads meaning into the form of a name. */
  const char *(*alias_prefix)(uk_alias_kind kind, uk_bytes name);
  bool (*has_element)(uk_element element);
  /* Optional. The name of the input that stands for a cut value, if it may differ from the value's own. */
  uk_bytes (*input_name)(const uk_plan *plan, uk_port port);
  const char *variable_operators; /* whose values are in a checkpoint, with spaces between; may be NULL */
  bool needs_constant_values;     /* its tools complain of a constant without a value before anything else */
  const char *untyped_output_note;
} uk_extract_ops;

#endif
