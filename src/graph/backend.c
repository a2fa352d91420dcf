/* Error reports that the backends share. */
#include "graph/backend.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

unknot_status uk_backend_fail(unknot_error *error, unknot_status status, const char *format, ...) {
  if (!error) return status;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->status = status;
  return status;
}

unknot_status uk_backend_check_edges(const unknot_sort_task *tasks, size_t index, unknot_error *error) {
  const unknot_edges *graph = &tasks[index].graph;
  for (uint32_t i = 0; i < graph->edge_count; i++)
    if (graph->from[i] >= graph->node_count || graph->to[i] >= graph->node_count)
      return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT,
                             "graph %zu has %" PRIu32 " nodes, but its edge %" PRIu32 " goes from %" PRIu32
                             " to %" PRIu32,
                             index, graph->node_count, i, graph->from[i], graph->to[i]);
  return UNKNOT_OK;
}

#ifndef UK_HAVE_CUDA
unknot_status uk_cuda_open(uk_backend **backend, unknot_error *error) {
  *backend = NULL;
  return uk_backend_fail(error, UNKNOT_NO_DEVICE, "cannot use CUDA: this build of unknot was made without it");
}
#endif
