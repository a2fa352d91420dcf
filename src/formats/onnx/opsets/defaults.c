#include "formats/onnx/opsets/defaults.h"

/* Switches of ONNX Runtime's attention operators. Their schemas give them no default, or -1, and their kernels take
 * them to be 0 when they are left out. */
static bool is_switched_off(const uk_onnx_schema *schema, uk_bytes name, const uk_attribute *given) {
  if (schema->domain != UK_ONNX_MICROSOFT || given->is_list || !given->integers) return false;
  if (given->kind == UK_ATTRIBUTE_FLOAT) return uk_bytes_are(name, "softcap") && given->floats[0] == 0;
  return given->kind == UK_ATTRIBUTE_INT && given->integers[0] == 0 &&
         uk_bytes_among(
             name, "do_rotary interleaved is_packed_batching kv_cache_bit_width rotary_interleaved smooth_softmax");
}

/* The attribute of such a fault, in the scratch arena; else NULL. */
static const uk_attribute *default_of(uk_onnx_survey *survey, const uk_fault_record *fault) {
  if (fault->kind != UK_ONNX_UNKNOWN_ATTRIBUTE || !fault->signature) return NULL;
  uk_arena_clear(survey->scratch);
  uk_attributes attributes = uk_node_attributes(survey->scratch, survey->model, fault->node);
  const uk_attribute *given = &attributes.at[fault->index];
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the fault is of an attribute that the node has */
  uk_bytes name = uk_name_bytes(survey->model, given->name);
  const uk_onnx_schema *own = fault->signature->schema;
  uk_onnx_schemas history = uk_onnx_history(own->domain, uk_bytes_of(own->name));
  bool is_defined = false;
  for (uint32_t i = 0; i < history.count; i++) {
    if (history.at[i].since != own->since) continue;
    const uk_onnx_attribute *defined =
        uk_onnx_attribute_named(uk_onnx_cached_signature(survey->state, &history.at[i]), name);
    if (!defined) continue;
    if (defined->is_required || defined->kind != given->kind) return NULL;
    if (!uk_onnx_has_default_value(survey->scratch, defined, given) && !is_switched_off(own, name, given)) return NULL;
    is_defined = true;
  }
  return is_defined ? given : NULL;
}

bool uk_onnx_holds_default(uk_onnx_survey *survey, const uk_fault_record *fault) { return default_of(survey, fault); }

/* Each subject is a node, and its detail the attribute. */
static void drop_attributes(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  for (uint32_t i = 0; i < count; i++) {
    const uk_attribute *attribute = repairs[i].detail;
    uk_edit_drop(&round->edits, attribute->span);
    if (uk_count_change(round))
      uk_log_change(round, "drop-attribute", repairs[i].code, model->nodes.at[repairs[i].subject].scope,
                    uk_format(round->arena, "dropped the attribute %s of %s, which had its default",
                              uk_show_name(round->arena, model, attribute->name),
                              uk_show_node_and_op(round->arena, model, repairs[i].subject)));
  }
}

const uk_repair_kind uk_repair_drop_default = {.apply = drop_attributes};

void uk_onnx_propose_dropping_defaults(uk_onnx_proposals *self) {
  for (uint32_t i = 0; i < self->fault_count; i++) {
    const uk_fault_record *fault = &self->faults[i];
    const uk_attribute *given = default_of(&self->survey, fault);
    if (given) {
      uk_attribute *kept = UK_NEW(self->diagnosis->arena, uk_attribute, 1);
      *kept = (uk_attribute){.span = given->span, .name = given->name};
      uk_add_detailed_repair(self->diagnosis, &uk_repair_drop_default, UK_CODE_UNKNOWN_ATTRIBUTE, fault->node, kept);
      uk_offer_repair(self->diagnosis, fault->finding, "drops it, since it has its default");
    } else if (fault->kind == UK_ONNX_UNKNOWN_ATTRIBUTE && fault->signature->schema->domain > UK_ONNX_ML) {
      uk_onnx_mark_unfixable(self, fault->finding);
    }
  }
}
