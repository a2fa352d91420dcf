#include "check/facts.h"

#include "model/describe.h"

bool uk_model_is_companion(const unknot_model *self) { return self->unreadable.is_companion; }

uint32_t uk_model_node_count(const unknot_model *self) { return self->unreadable.message ? 0 : self->nodes.count; }

const char *const *uk_model_side_files(const unknot_model *self, size_t *count) {
  *count = self->side_files.count;
  return self->side_files.at;
}
