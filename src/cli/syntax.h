/* The commands and flags, as the tables that both the parser and the help read. */
#ifndef UK_CLI_SYNTAX_H
#define UK_CLI_SYNTAX_H

#include "base/text.h"

typedef enum uk_command {
  UK_COMMAND_CHECK,
  UK_COMMAND_INFO,
  UK_COMMAND_SORT,
  UK_COMMAND_FIX,
  UK_COMMAND_CONVERT,
  UK_COMMAND_DIFF,
  UK_COMMAND_BLAME,
  UK_COMMAND_EXTRACT,
  UK_COMMAND_EXPLAIN,
  UK_COMMAND_COUNT
} uk_command;

typedef struct uk_command_syntax {
  const char *name;
  const char *usage; /* what follows the name */
  const char *summary;
  const char *details;
  const char *examples;
  uint32_t min_operands, max_operands;
} uk_command_syntax;

extern const uk_command_syntax uk_commands[UK_COMMAND_COUNT];

typedef enum uk_flag {
  UK_FLAG_OUTPUT,
  UK_FLAG_IN_PLACE,
  UK_FLAG_DRY_RUN,
  UK_FLAG_STRICT,
  UK_FLAG_IGNORE,
  UK_FLAG_VALUES,
  UK_FLAG_WEIGHTS,
  UK_FLAG_MODEL,
  UK_FLAG_TARGET,
  UK_FLAG_PROVIDER,
  UK_FLAG_ONLY,
  UK_FLAG_DIM,
  UK_FLAG_INPUT,
  UK_FLAG_GUESS,
  UK_FLAG_RENAME,
  UK_FLAG_OPSET,
  UK_FLAG_EMBED_DATA,
  UK_FLAG_EXTERNAL_DATA,
  UK_FLAG_BASELINE,
  UK_FLAG_WRITE_BASELINE,
  UK_FLAG_EXCLUDE,
  UK_FLAG_FORCE_EXCLUDE,
  UK_FLAG_JOBS,
  UK_FLAG_FILES_FROM,
  UK_FLAG_ORDER,
  UK_FLAG_AFTER,
  UK_FLAG_EDGES,
  UK_FLAG_NODES,
  UK_FLAG_BACKEND,
  UK_FLAG_FINDING,
  UK_FLAG_NODE,
  UK_FLAG_FROM,
  UK_FLAG_TO,
  UK_FLAG_TYPE,
  UK_FLAG_NO_WEIGHTS,
  UK_FLAG_ANONYMIZE,
  UK_FLAG_CONFIG,
  UK_FLAG_NO_CONFIG,
  UK_FLAG_FORMAT,
  UK_FLAG_COLOR,
  UK_FLAG_HELP,
  UK_FLAG_COUNT
} uk_flag;

/* One of the words that a flag accepts. */
typedef struct uk_choice {
  const char *name;
  int value;
  bool check_only;
} uk_choice;

enum { UK_COLOR_AUTO, UK_COLOR_ALWAYS, UK_COLOR_NEVER };

typedef struct uk_flag_syntax {
  const char *name;
  const char *help;
  uint32_t commands;        /* a bit for each that takes it */
  uint32_t value_count;     /* 0, 1 or 2 */
  const char *values;       /* what help calls them */
  const uk_choice *choices; /* ends with a NULL name; the value 0 is the default */
  char letter;
  bool repeats;
} uk_flag_syntax;

extern const uk_flag_syntax uk_flags[UK_FLAG_COUNT];

static inline bool uk_takes_flag(uk_command command, uk_flag flag) { return uk_flags[flag].commands >> command & 1; }

static inline bool uk_takes_path(uk_flag flag) {
  return uk_flags[flag].values && uk_bytes_among(uk_bytes_of(uk_flags[flag].values), "OUT FILE PATH PATTERN");
}

static inline bool uk_takes_code(uk_flag flag) { return flag == UK_FLAG_IGNORE || flag == UK_FLAG_GUESS; }

static inline bool uk_takes_choice(uk_command command, const uk_choice *choice) {
  return !choice->check_only || command == UK_COMMAND_CHECK;
}

#endif
