/* Every command of the C interface, run on bytes through a source whose calls can be made to fail. */
#ifndef UK_ROBUST_COMMANDS_H
#define UK_ROBUST_COMMANDS_H

#include <unknot.h>

typedef struct input {
  const char *name;
  const uint8_t *bytes;
  size_t size;
  bool is_in_memory; /* else it is read by range */
} input;

typedef enum command {
  COMMAND_CHECK,
  COMMAND_CHECK_TENSORFLOW,
  COMMAND_CHECK_TENSORRT,
  COMMAND_SORT,
  COMMAND_SORT_EDGES,
  COMMAND_FIX,
  COMMAND_CONVERT,
  COMMAND_DIFF,
  COMMAND_BLAME,
  COMMAND_EXTRACT_NODE,
  COMMAND_EXTRACT_FINDING,
  COMMAND_EXPLAIN,
  COMMAND_EXPLAIN_MODEL,
  COMMAND_INFO,
  COMMAND_COUNT
} command;

typedef struct outcome {
  unknot_status status;  /* of the command's own call, once no fault was in its way */
  unknot_status failure; /* of the call that a fault struck, which was then made again on the same handles */
  unknot_verdict verdict;
  uint64_t digest; /* of the rendered report and of the model that was made */
} outcome;

/* Renders the report in `format`. diff and blame compare `whole` with `subject`. */
outcome run_command(command which, const input *subject, const input *whole, unknot_format format);

/* Calls `visit` with each file among the fixtures that has at most `largest` bytes. Returns how many there were. */
unsigned for_each_fixture(size_t largest, void (*visit)(const input *fixture));

#endif
