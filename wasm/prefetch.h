/* WebAssembly has no prefetch, and a plain load in its place would wait for memory. Loads that come one straight after
 * another wait together, so the addresses are saved up. One that has been freed meanwhile is still safe to read.
 * CMakeLists.txt includes this ahead of the sources that look names up. */
#ifndef UK_WASM_PREFETCH_H
#define UK_WASM_PREFETCH_H

static inline void uk_prefetch_in_batches(const void *address) {
  enum { BATCH = 64 };
  static const volatile char *pending[BATCH];
  static unsigned count;
  pending[count++ % BATCH] = address;
  if (count % BATCH == 0)
    for (unsigned i = 0; i < BATCH; i++) (void)*pending[i];
}

#define __builtin_prefetch uk_prefetch_in_batches /* NOLINT(bugprone-reserved-identifier) */

#endif
