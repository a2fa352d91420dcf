#ifndef UK_CLI_HELP_H
#define UK_CLI_HELP_H

#include "base/text.h"
#include "cli/syntax.h"

/* Whole lines, for the help and the man page. */
extern const char uk_purpose[], uk_exit_statuses[];

const char *uk_general_help(uk_arena *arena);
const char *uk_command_help(uk_arena *arena, uk_command command);
/* The words that a flag accepts in a command, as "a, b or c". */
const char *uk_list_choices(uk_arena *arena, uk_command command, uk_flag flag);
/* What a flag does in a command, with the words that it accepts, on one line. */
const char *uk_describe_flag(uk_arena *arena, uk_command command, uk_flag flag);

#endif
