#ifndef UK_CLI_OUTPUT_H
#define UK_CLI_OUTPUT_H

#include "cli/cli.h"

/* Writes the model of cli->report, which was made from files[0], to -o or else in place. */
void uk_cli_save(uk_cli *cli);

#endif
