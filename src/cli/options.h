/* Puts together how a model is checked: the settings file, the flags over it, and the baseline. */
#ifndef UK_CLI_OPTIONS_H
#define UK_CLI_OPTIONS_H

#include "cli/cli.h"

typedef struct uk_model_options {
  unknot_check_options check; /* without its inputs and dimensions */
  uk_input_shapes inputs;     /* the settings file's, and then the flags' */
  uk_dims dims;               /* likewise */
  uint32_t flag_input_count, flag_dim_count;
} uk_model_options;

/* Reads the settings file, and for check, the baseline. */
void uk_read_settings(uk_cli *cli);
/* `path` is NULL for the settings that no override has changed. */
uk_model_options uk_options_for(const uk_cli *cli, const char *path);
/* The options with their inputs and dimensions. A settings file speaks of many models, so of its own only those that
 * `model` has are kept, and none if that is NULL. Safe on any thread. */
unknot_check_options uk_options_fit(uk_model_options *self, unknot_model *model);

#endif
