/* Turns the operands and --files-from of check and fix into the list of what to read. */
#ifndef UK_CLI_INPUTS_H
#define UK_CLI_INPUTS_H

#include "cli/cli.h"

typedef struct uk_input {
  const char *path;
  uint32_t origin; /* which given path it is, or was found under */
  bool was_found;  /* by a walk, or as if by one: that skips a model's companions */
} uk_input;

typedef struct uk_inputs {
  uk_words given;
  bool *has_model; /* by given path; for the command to set */
  UK_LIST(uk_input) list;
  uint32_t unread; /* models that a search left out for their format */
} uk_inputs;

uk_inputs uk_gather_inputs(uk_cli *cli);
/* For a summary: "; skipped 2 companion files and ...", or nothing. */
const char *uk_describe_skipped(uk_arena *arena, const uk_inputs *inputs, uint32_t companions);
/* Complains of each given path that gave no model, and sets the exit status. */
void uk_require_models(uk_cli *cli, const uk_inputs *inputs);

#endif
