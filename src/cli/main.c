#include "cli/host.h"

#include <signal.h>

int main(int argc, char **argv) {
  /* A closed pipe and a limit on file size then fail the write, which is cleaned up and reported. */
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  return uk_cli_main(argc, argv);
}
