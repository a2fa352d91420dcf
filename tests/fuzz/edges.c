#include "formats/edges/edge_list.h"
#include "subject.h"
#include "targets.h"

#include <stdlib.h>

static void require_each_node_once(const uint32_t *order, size_t count) {
  bool *seen = calloc(count + 1, sizeof *seen);
  REQUIRE(seen);
  for (size_t i = 0; i < count; i++) {
    REQUIRE(order[i] < count && !seen[order[i]]);
    seen[order[i]] = true;
  }
  free(seen);
}

/* A few bytes of an array can ask for seconds of honest work. */
static void refuse_large_graph(uk_job *job, void *source) {
  if (uk_edge_list_read(job, source, 0, 0).node_count > 100000) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "too large");
}

void fuzz_edges(const uint8_t *data, size_t size) {
  uint64_t choices = choices_of(data, size);
  unknot_source source = {.struct_size = sizeof source, .length = size, .bytes = data};
  if (uk_run(refuse_large_graph, &source, NULL) != UNKNOT_OK) return;
  int first_status = 0;
  for (unknot_order kind = UNKNOT_ORDER_STABLE; kind <= UNKNOT_ORDER_KAHN; kind++) {
    unknot_sort_options options = {.struct_size = sizeof options, .order = kind};
    unknot_report *report = NULL;
    REQUIRE(unknot_sort_edge_list(&source, &options, &report, NULL) == UNKNOT_OK);
    if (kind == UNKNOT_ORDER_STABLE) first_status = unknot_report_exit_status(report);
    REQUIRE(unknot_report_exit_status(report) == first_status);
    size_t count = 0;
    const uint32_t *order = unknot_report_order(report, &count);
    REQUIRE((order != NULL) == (first_status == 0));
    if (order) require_each_node_once(order, count);
    require_renders(report, choose(&choices, UINT32_MAX));
    unknot_report_free(report);
  }
}
