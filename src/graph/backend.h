/* The interface that the CPU and CUDA both implement, and that unknot_sorter chooses between. */
#ifndef UK_GRAPH_BACKEND_H
#define UK_GRAPH_BACKEND_H

#include "unknot.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct uk_backend uk_backend;
struct uk_backend {
  /* As unknot_sorter_sort. The order and the tasks' pointers are valid, but the ends of edges are the backend's to
   * check, since it reads them anyway. */
  unknot_status (*sort)(uk_backend *self, unknot_order order, unknot_sort_task *tasks, size_t count,
                        unknot_error *error);
  void (*close)(uk_backend *self);
};

typedef unknot_status uk_backend_open(uk_backend **backend, unknot_error *error);

unknot_status uk_cpu_open(uk_backend **backend, unknot_error *error);
/* Fails with UNKNOT_NO_DEVICE in a build without CUDA. */
unknot_status uk_cuda_open(uk_backend **backend, unknot_error *error);

/* unknot_sorter_new, with `open_device` in the place of uk_cuda_open. */
unknot_status uk_sorter_new(unknot_backend backend, uk_backend_open *open_device, unknot_sorter **sorter,
                            unknot_error *error);

/* Whether the GPU is expected to finish these tasks first, counting its start-up unless it has `started`. */
bool uk_device_pays(unknot_order order, const unknot_sort_task *tasks, size_t count, bool started);

/* Sets `error`, which may be NULL, and returns `status`. */
unknot_status uk_backend_fail(unknot_error *error, unknot_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails with UNKNOT_INVALID_ARGUMENT, naming the edge, if one in tasks[index] has an end that is no node. */
unknot_status uk_backend_check_edges(const unknot_sort_task *tasks, size_t index, unknot_error *error);

#ifdef __cplusplus
}
#endif

#endif
