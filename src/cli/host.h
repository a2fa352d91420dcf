/* What the command line needs from its host beyond the file system. It prints with uk_host_write. */
#ifndef UK_CLI_HOST_H
#define UK_CLI_HOST_H

#include "files/host.h"

/* The command line itself, for a host's main() to call. argv[0] is the program. Returns the exit status. */
int uk_cli_main(int argc, char **argv);

bool uk_host_is_terminal(int file);
/* An environment variable, or NULL. It stays valid until the next call. */
const char *uk_host_variable(const char *name);
/* Milliseconds on a clock that never goes back. */
double uk_host_now_ms(void);
void uk_host_sleep_ms(uint32_t duration);

/* How many threads can run at once. */
uint32_t uk_host_processor_count(void);
/* Calls `work` for each index below `count` on up to `threads` threads, and then `deliver` for it on the calling
 * thread, in order. Work runs only a few indices a thread ahead of delivery. Once `deliver` returns false no more is
 * delivered or started. A host without threads calls the two in turn. */
void uk_host_for_each(size_t count, uint32_t threads, void (*work)(void *context, size_t index),
                      bool (*deliver)(void *context, size_t index), void *context);

/* While `hold` is true, a request to stop, such as Ctrl-C, waits so that temporary files can be removed first, and
 * uk_host_is_interrupted says whether one came. A host that cannot do this does nothing and says false. */
void uk_host_hold_interrupts(bool hold);
bool uk_host_is_interrupted(void);

#endif
