/* Each command prints its result and sets the exit status, or fails the job. */
#ifndef UK_CLI_COMMANDS_H
#define UK_CLI_COMMANDS_H

#include "cli/cli.h"

void uk_run_check(uk_cli *cli);
void uk_run_info(uk_cli *cli);
void uk_run_sort(uk_cli *cli);
void uk_run_fix(uk_cli *cli);
void uk_run_convert(uk_cli *cli);
void uk_run_diff(uk_cli *cli);
void uk_run_blame(uk_cli *cli);
void uk_run_extract(uk_cli *cli);
void uk_run_explain(uk_cli *cli);

#endif
