/* The interface that the CPU and CUDA both implement, and that unknot_sorter chooses between. */
#ifndef UK_GRAPH_BACKEND_H
#define UK_GRAPH_BACKEND_H

#include "unknot.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The arguments of unknot_sorter_sort. The order and the tasks' pointers are valid, but the ends of edges are the
 * backend's to check, since it reads them anyway. */
typedef struct uk_sort_job {
  unknot_order order;
  unknot_sort_task *tasks;
  size_t count;
  uint32_t level_limit; /* a device gives up with UNKNOT_UNSUPPORTED after this many levels */
} uk_sort_job;

typedef struct uk_backend uk_backend;
struct uk_backend {
  unknot_status (*sort)(uk_backend *self, const uk_sort_job *job, unknot_error *error);
  void (*close)(uk_backend *self);
};

typedef unknot_status uk_backend_open(uk_backend **backend, unknot_error *error);

/* A large graph is sorted on up to `threads` threads, or with 0, on one for each core. */
unknot_status uk_cpu_open(unsigned threads, uk_backend **backend, unknot_error *error);
/* Fails with UNKNOT_NO_DEVICE in a build without CUDA. */
unknot_status uk_cuda_open(uk_backend **backend, unknot_error *error);

/* unknot_sorter_new, with `open_device` in the place of uk_cuda_open. */
unknot_status uk_sorter_new(unknot_backend backend, uk_backend_open *open_device, unknot_sorter **sorter,
                            unknot_error *error);

/* How many levels the GPU may spend on a job, counting its start-up unless it has `started`.
 * 0 if the CPU is expected to finish first even where the graphs are shallow. */
uint32_t uk_device_level_budget(const uk_sort_job *job, bool started);

/* Sets `error`, which may be NULL, and returns `status`. */
unknot_status uk_backend_fail(unknot_error *error, unknot_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails with UNKNOT_INVALID_ARGUMENT for tasks[index], naming its first edge with an end that is no node. */
unknot_status uk_backend_bad_edge(const unknot_sort_task *tasks, size_t index, unknot_error *error);

#ifdef __cplusplus
}
#endif

#endif
