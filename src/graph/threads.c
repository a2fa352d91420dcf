#include "graph/threads.h"

typedef struct loop {
  size_t next, count, grain;
  uk_range_work *work;
  void *context;
} loop;

/* Ranges are taken as threads come free, so one that the system sets aside holds up only the range that it has. */
static void *take_ranges(void *argument) {
  loop *self = argument;
  for (;;) {
    size_t begin = __atomic_fetch_add(&self->next, self->grain, __ATOMIC_RELAXED);
    if (begin >= self->count) return NULL;
    self->work(self->context, begin, self->count - begin < self->grain ? self->count : begin + self->grain);
  }
}

#ifdef __wasm__

unsigned uk_usable_threads(void) { return 1; }

void uk_parallel_for(unsigned threads, size_t count, size_t grain, uk_range_work *work, void *context) {
  (void)threads;
  take_ranges(&(loop){0, count, grain, work, context});
}

#else
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

unsigned uk_usable_threads(void) {
#ifdef __linux__
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : UK_MAX_THREADS;
#else
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
#endif
  if (cores < 1) return 1;
  return cores < UK_MAX_THREADS ? (unsigned)cores : UK_MAX_THREADS;
}

void uk_parallel_for(unsigned threads, size_t count, size_t grain, uk_range_work *work, void *context) {
  loop shared = {0, count, grain, work, context};
  pthread_t others[UK_MAX_THREADS];
  size_t started = 0;
  while (started + 1 < threads && started + 1 < UK_MAX_THREADS && (started + 1) * grain < count &&
         pthread_create(&others[started], NULL, take_ranges, &shared) == 0)
    started++;
  take_ranges(&shared);
  while (started > 0) pthread_join(others[--started], NULL);
}

#endif
