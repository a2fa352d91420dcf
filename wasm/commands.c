/* The calls that take a struct, for JavaScript, which knows no struct's layout. */
#include "js.h"

_Static_assert(sizeof(unknot_edge) == 3 * sizeof(uint32_t), "graph.ts reads and writes these as three words");

/* The sources are JavaScript's to close. */
static const unknot_source *open_stage(void *context, size_t index) { return ((const unknot_source **)context)[index]; }

unknot_status uk_js_request(const char *json, unknot_model *model, unknot_model *later_model, const char *text,
                            size_t text_length, const unknot_source **stages, unknot_report **report,
                            unknot_error *error) {
  unknot_operands operands = {.struct_size = sizeof operands,
                              .model = model,
                              .later_model = later_model,
                              .text = text,
                              .text_length = text_length,
                              .context = stages,
                              .open = stages ? open_stage : NULL};
  return unknot_request(json, &operands, report, error);
}

unknot_status uk_js_toposort(uint32_t node_count, uint32_t edge_count, const uint32_t *from, const uint32_t *to,
                             unknot_order order, uint32_t *nodes, uint32_t *count) {
  return unknot_toposort(&(unknot_edges){node_count, edge_count, from, to}, order, nodes, count);
}
