/* An attribute that holds one kind of value, and does not say which. */
#include "formats/onnx/repairs/repairs.h"

static void state_types(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_model *model = round->model;
  for (uint32_t i = 0; i < count; i++) {
    const uk_attribute *attribute = repairs[i].detail;
    uk_text field = {.arena = round->arena};
    uk_onnx_put_number(&field, ONNX_ATTRIBUTE_TYPE, uk_onnx_attribute_type(attribute->kind, attribute->is_list));
    uk_onnx_replace_fields(round, uk_open_at(&model->source, attribute->span, NULL), ONNX_ATTRIBUTE_TYPE,
                           uk_text_bytes(&field));
    if (uk_count_change(round))
      uk_log_change(round, "type-attribute", repairs[i].code, model->nodes.at[repairs[i].subject].scope,
                    uk_format(round->arena, "set the type of the attribute %s of %s to %s",
                              uk_show_name(round->arena, model, attribute->name),
                              uk_show_node_and_op(round->arena, model, repairs[i].subject),
                              uk_attribute_kind_name(attribute->kind, attribute->is_list)));
  }
}

const uk_repair_kind uk_repair_type_attribute = {.apply = state_types};

/* Returns whether that leaves none without its type. */
static bool propose_for_node(uk_onnx_proposals *self, uint32_t node) {
  uk_attributes attributes = uk_node_attributes(self->survey.scratch, self->survey.model, node);
  bool is_complete = true;
  for (uint32_t i = 0; i < attributes.count; i++) {
    const uk_attribute *given = &attributes.at[i];
    if (given->states_kind) continue;
    if (!given->name || given->filled != UK_ATTRIBUTE_BIT(given->kind, given->is_list)) {
      is_complete = false;
      continue;
    }
    uk_attribute *kept = UK_NEW(self->diagnosis->arena, uk_attribute, 1);
    *kept = (uk_attribute){.span = given->span, .name = given->name, .kind = given->kind, .is_list = given->is_list};
    uk_add_detailed_repair(self->diagnosis, &uk_repair_type_attribute, UK_CODE_ATTRIBUTE_TYPE, node, kept);
  }
  uk_arena_clear(self->survey.scratch);
  return is_complete;
}

void uk_onnx_propose_attribute_types(uk_onnx_proposals *self) {
  uint32_t node = UK_NONE;
  bool is_complete = false;
  for (uint32_t i = 0; i < self->fault_count; i++) {
    const uk_fault_record *fault = &self->faults[i];
    if (fault->kind != UK_ONNX_ATTRIBUTE_UNTYPED) continue;
    if (fault->node != node) is_complete = propose_for_node(self, node = fault->node);
    if (is_complete)
      uk_offer_repair(self->diagnosis, fault->finding, "does that");
    else
      uk_onnx_mark_unfixable(self, fault->finding);
  }
}
