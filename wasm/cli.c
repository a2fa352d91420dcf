/* What the command line's host does without JavaScript's help. The rest is in npm/src/node/cli.ts. */
#include "cli/host.h"

uint32_t uk_host_processor_count(void) { return 1; }

void uk_host_for_each(size_t count, uint32_t threads, void (*work)(void *context, size_t index),
                      bool (*deliver)(void *context, size_t index), void *context) {
  (void)threads;
  for (size_t index = 0; index < count; index++) {
    work(context, index);
    if (!deliver(context, index)) return;
  }
}
