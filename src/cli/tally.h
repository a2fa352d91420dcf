/* What a check of many models adds up to. */
#ifndef UK_CLI_TALLY_H
#define UK_CLI_TALLY_H

#include "cli/inputs.h"
#include "cli/options.h"

typedef struct uk_limit_use {
  const char *first_file;
  uint32_t count;
} uk_limit_use;

/* The names that the settings gave any model under one key, and which of them a model had. */
typedef struct uk_setting_names {
  uk_names given;
  uk_name_marks found;
} uk_setting_names;

typedef struct uk_tally {
  uk_arena *arena;
  uint32_t models, with_warnings, skipped;
  uint32_t by_verdict[UNKNOT_VERDICT_UNREADABLE + 1];
  uk_names limits;                  /* what the reports say was not checked */
  UK_LIST(uk_limit_use) limit_uses; /* by name in `limits`, less one */
  uk_setting_names inputs, dims;
} uk_tally;

void uk_tally_init(uk_tally *self, uk_arena *arena);
/* Notes the inputs and dimensions that a model's options have from the settings: before they are fitted to it, and then
 * as found. */
void uk_tally_inputs(uk_tally *self, const uk_model_options *options, bool are_found);
/* Warns of each of those that no model had. */
void uk_tally_warn_of_inputs(const uk_tally *self, uk_cli *cli);
void uk_tally_add(uk_tally *self, const char *path, const unknot_report *report);
/* Each distinct limit on a line, so that the reports need not repeat it. */
const char *uk_tally_limits(const uk_tally *self);
const char *uk_tally_summary(const uk_tally *self, const uk_inputs *inputs);

#endif
