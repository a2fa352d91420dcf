/* Inputs whose elements select from a table, as token ids do. */
#include "infer/inference.h"

#include "model/describe.h"

#include <inttypes.h>

const uk_index_range *uk_index_range_of(const uk_inference *self, uk_name input) {
  uint32_t mark = self && input != UK_NONE ? uk_name_marked(&self->indexing_inputs, input) : 0;
  return mark ? &self->index_ranges.at[mark - 1] : NULL;
}

static void record_range(uk_inference *self, uk_index_range range) {
  uk_name name = uk_definition_name(self->model, range.input);
  uk_index_range *known = (uk_index_range *)uk_index_range_of(self, name);
  if (known && range.size < known->size) *known = range;
  if (known) return;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a mark is a place in the list */
  UK_PUSH(self->arena, self->index_ranges, range);
  uk_name_mark(&self->indexing_inputs, name, self->index_ranges.count);
}

bool uk_expect_indices(uk_context *self, uk_ref input, uk_size size) {
  if (size < 1) return true;
  if (uk_binds_inputs(self, size, size)) record_range(self->inference, (uk_index_range){input, size, self->index});
  const uk_feed *feed = uk_feed_of(self->inference, input);
  /* Some operators count a negative index from the end. */
  if (!feed || !feed->has_range || (feed->least >= -size && feed->most < size)) return true;
  int64_t index = feed->most >= size ? feed->most : feed->least;
  const char *name = uk_show_name(self->scratch, self->model, uk_definition_name(self->model, input));
  uk_finding *finding =
      uk_fault(self, UK_CODE_INPUT_VALUE, UK_AT_RUN, "is given the index %" PRId64 " by %s", index, name);
  if (!finding) return false;
  finding->value = uk_definition_name(self->model, input);
  finding->message =
      uk_format(self->diagnosis->arena, "%s holds the index %" PRId64 ", and its values must lie in 0 to %s", name,
                index, uk_number(self->scratch, (uint64_t)size - 1));
  uk_fault_definition(self, finding, input);
  uk_fault_input(self, finding, 0);
  uk_fault_note(self, finding, "%s selects with them from an axis of size %s.",
                uk_show_node_and_op(self->scratch, self->model, self->index), uk_number(self->scratch, (uint64_t)size));
  uk_fault_help(
      self, finding,
      "If they are tokens, use the tokenizer that belongs to this model. If they are positions, shorten the input.");
  return false;
}
