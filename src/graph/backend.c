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

unknot_status uk_backend_bad_edge(const unknot_sort_task *tasks, size_t index, unknot_error *error) {
  const unknot_edges *graph = &tasks[index].graph;
  uint32_t i = 0;
  while (i + 1 < graph->edge_count && graph->from[i] < graph->node_count && graph->to[i] < graph->node_count) i++;
  return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT,
                         "graph %zu has %" PRIu32 " nodes, but its edge %" PRIu32 " goes from %" PRIu32 " to %" PRIu32,
                         index, graph->node_count, i, graph->from[i], graph->to[i]);
}
