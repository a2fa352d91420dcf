/* The man page and the shells' completions, made at build time from the tables of cli/syntax.h. */
#ifndef UK_CLI_MANUAL_MANUAL_H
#define UK_CLI_MANUAL_MANUAL_H

#include "cli/help.h"

void uk_write_man_page(uk_text *out);
void uk_write_bash_completion(uk_text *out);
void uk_write_zsh_completion(uk_text *out);
void uk_write_fish_completion(uk_text *out);

#define UK_EACH_COMMAND(command) for (uk_command command = 0; (command) < UK_COMMAND_COUNT; (command)++)
#define UK_EACH_FLAG(flag, command)                                                                                    \
  for (uk_flag flag = 0; (flag) < UK_FLAG_COUNT; (flag)++)                                                             \
    if (uk_takes_flag(command, flag))

#endif
