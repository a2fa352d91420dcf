/* Shares a loop among threads that live only as long as the loop. WebAssembly has none. */
#ifndef UK_GRAPH_THREADS_H
#define UK_GRAPH_THREADS_H

#include <stddef.h>

enum { UK_MAX_THREADS = 16 };

/* How many cores the calling thread may run on, from 1 to UK_MAX_THREADS. */
unsigned uk_usable_threads(void);

typedef void uk_range_work(void *context, size_t begin, size_t end);

/* Covers 0 to `count` with calls of `work` on at most `grain` items each, in any order, and returns when all are done.
 * The caller is one of the `threads`, and does the share of any that cannot be started. */
void uk_parallel_for(unsigned threads, size_t count, size_t grain, uk_range_work *work, void *context);

#endif
