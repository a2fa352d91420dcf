/* Parallel work with ordered delivery, on POSIX threads. */
#include "cli/host.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* How many indices each thread may finish ahead of delivery: enough to hide one slow file among quick ones. */
enum { LEAD_PER_THREAD = 16, STACK_SIZE = 8 << 20 };

typedef struct crew {
  void (*work)(void *context, size_t index);
  void *context;
  size_t lead;
  pthread_mutex_t lock; /* guards the rest */
  pthread_cond_t can_start;
  pthread_cond_t can_deliver;
  size_t end; /* no index from here on is started */
  size_t started;
  size_t delivered;
  bool *finished; /* by index modulo `lead` */
} crew;

uint32_t uk_host_processor_count(void) {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (uint32_t)count : 1;
}

static void *run_worker(void *argument) {
  crew *self = argument;
  pthread_mutex_lock(&self->lock);
  while (self->started < self->end) {
    if (self->started - self->delivered == self->lead) {
      pthread_cond_wait(&self->can_start, &self->lock);
      continue;
    }
    size_t index = self->started++;
    pthread_mutex_unlock(&self->lock);
    self->work(self->context, index);
    pthread_mutex_lock(&self->lock);
    self->finished[index % self->lead] = true;
    if (index == self->delivered) pthread_cond_signal(&self->can_deliver);
  }
  pthread_mutex_unlock(&self->lock);
  return NULL;
}

static void deliver_in_order(crew *self, bool (*deliver)(void *context, size_t index)) {
  pthread_mutex_lock(&self->lock);
  while (self->delivered < self->end) {
    size_t index = self->delivered;
    while (!self->finished[index % self->lead]) pthread_cond_wait(&self->can_deliver, &self->lock);
    pthread_mutex_unlock(&self->lock);
    bool wants_more = deliver(self->context, index);
    pthread_mutex_lock(&self->lock);
    self->finished[index % self->lead] = false;
    self->delivered++;
    if (!wants_more) self->end = 0;
    pthread_cond_signal(&self->can_start);
  }
  pthread_cond_broadcast(&self->can_start);
  pthread_mutex_unlock(&self->lock);
}

/* Returns how many threads the system allowed. */
static size_t start_workers(crew *self, pthread_t *workers, size_t wanted) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return 0;
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  size_t count = 0;
  while (count < wanted && pthread_create(&workers[count], &attributes, run_worker, self) == 0) count++;
  pthread_attr_destroy(&attributes);
  return count;
}

void uk_host_for_each(size_t count, uint32_t threads, void (*work)(void *context, size_t index),
                      bool (*deliver)(void *context, size_t index), void *context) {
  size_t wanted = threads < count ? threads : count;
  crew self = {.work = work,
               .context = context,
               .lead = wanted * LEAD_PER_THREAD,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .can_start = PTHREAD_COND_INITIALIZER,
               .can_deliver = PTHREAD_COND_INITIALIZER,
               .end = count};
  pthread_t *workers = NULL;
  if (wanted > 1) {
    workers = calloc(wanted, sizeof *workers);
    self.finished = calloc(self.lead, sizeof *self.finished);
  }
  size_t worker_count = workers && self.finished ? start_workers(&self, workers, wanted) : 0;
  if (worker_count > 0) {
    deliver_in_order(&self, deliver);
  } else {
    for (size_t index = 0; index < count; index++) {
      work(context, index);
      if (!deliver(context, index)) break;
    }
  }
  for (size_t i = 0; i < worker_count; i++) pthread_join(workers[i], NULL);
  free(workers);
  free(self.finished);
}
