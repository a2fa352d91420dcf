/* Turns the operands and --files-from of check into the list of what to read. */
#ifndef UK_CLI_INPUTS_H
#define UK_CLI_INPUTS_H

#include "cli/cli.h"

typedef struct uk_input {
  const char *path;
  uint32_t origin; /* which given path it is, or was found under */
  bool was_found;  /* by a walk, which skips a model's companions */
} uk_input;

typedef struct uk_inputs {
  uk_words given;
  UK_LIST(uk_input) list;
} uk_inputs;

uk_inputs uk_gather_inputs(uk_cli *cli);

#endif
