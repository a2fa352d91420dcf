/* Takes one input of check from its path to its rendered report. Safe on any thread, and never fails a job. */
#ifndef UK_CLI_EXAMINE_H
#define UK_CLI_EXAMINE_H

#include "cli/inputs.h"

/* How reports are rendered. */
typedef struct uk_style {
  unknot_format format;
  bool omits_limit; /* which a closing summary then states for all */
} uk_style;

/* Start with it zeroed. */
typedef struct uk_examination {
  unknot_file *file;
  unknot_model *model;
  char *text;   /* NULL if it was skipped, or memory ran out */
  char *misuse; /* in place of `text`: why the options do not fit this model */
  unknot_verdict verdict;
  int exit_status;
  bool has_warnings;
  bool is_skipped;
} uk_examination;

/* Leaves a model for uk_examine_model, unless the input is skipped or has its report already. */
void uk_examine_read(uk_examination *self, const uk_input *input, uk_style style);
/* Checks and frees the model, if there is one. */
void uk_examine_model(uk_examination *self, const unknot_check_options *options, uk_style style);
/* Frees what it holds, and keeps its results. */
void uk_examination_release(uk_examination *self);

#endif
