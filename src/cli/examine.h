/* Takes one input of check from its path to its report. Safe on any thread, and never fails a job. */
#ifndef UK_CLI_EXAMINE_H
#define UK_CLI_EXAMINE_H

#include "cli/inputs.h"
#include "cli/options.h"

/* Start with only the first four set. It ends skipped, misused, with a report, or with none for lack of memory. */
typedef struct uk_examination {
  const uk_input *input;
  uk_model_options options;
  bool names_file; /* the report is to name the model's file, even where its folder was given */
  uk_watcher watcher;
  bool is_skipped;
  unknot_file *file;
  unknot_model *model;
  unknot_report *report;
  char *misuse; /* why the options do not fit this model */
} uk_examination;

/* Leaves a model for uk_examine_model, unless the input is skipped or has its report already. */
void uk_examine_read(uk_examination *self);
/* Checks and frees the model, if there is one. */
void uk_examine_model(uk_examination *self, unknot_sorter *sorter);
void uk_examination_release(uk_examination *self);

#endif
