/* Parses a command line. Bad usage fails the job with UNKNOT_INVALID_ARGUMENT. */
#ifndef UK_CLI_ARGUMENTS_H
#define UK_CLI_ARGUMENTS_H

#include "cli/syntax.h"
#include "files/config.h"

typedef uk_paths uk_words;

typedef struct uk_arguments {
  uk_command command; /* UK_COMMAND_COUNT if there is none */
  bool wants_version;
  uk_words operands;
  bool given[UK_FLAG_COUNT];
  uk_words values[UK_FLAG_COUNT];
  int numbers[UK_FLAG_COUNT]; /* of a choice or a count; 0 if not given */
  uk_dims dims;
  unknot_target target;
  const char *target_version;
} uk_arguments;

/* Unless help or the version is asked for, the result is a complete and consistent request. */
void uk_parse_arguments(uk_arguments *self, uk_arena *arena, int argc, char **argv);

/* The value of a flag that does not repeat, or NULL. */
static inline const char *uk_flag_value(const uk_arguments *self, uk_flag flag) {
  return self->given[flag] ? self->values[flag].at[0] : NULL;
}

#endif
