/* duplicate-definition and duplicate-function: names that are defined twice, and whether a copy can be dropped. */
#include "check/rules.h"
#include "formats/same.h"

static void add_definition_site(uk_diagnosis *self, uk_finding *finding, uk_ref definition, bool is_first) {
  const uk_model *model = self->model;
  const uk_value *value = uk_ref_value(model, definition);
  const char *deed = is_first ? "defines it" : "defines it again";
  if (!value) {
    uint32_t node = uk_producer(model, definition);
    uk_add_site(self, finding, node,
                uk_wants_site(finding) ? uk_format(self->arena, "%s, as node #%u", deed, uk_node_index(model, node))
                                       : NULL);
  } else {
    uk_add_declaration(self, finding, value->scope,
                       uk_wants_site(finding)
                           ? uk_format(self->arena, "%s %s", uk_show_definition(self->arena, model, definition), deed)
                           : NULL);
  }
}

static bool is_constant(const uk_model *model, uk_ref definition) {
  const uk_value *value = uk_ref_value(model, definition);
  return value ? value->kind != UK_VALUE_INPUT
               : model->nodes.at[uk_producer(model, definition)].role == UK_ROLE_CONSTANT;
}

/* The definitions of one name. */
typedef struct group {
  const uk_pair *later; /* each one's `item` */
  uint32_t count;
  uk_ref first;
  bool is_identical, is_droppable, is_constant;
} group;

static void report_group(uk_diagnosis *self, const group *it) {
  const uk_model *model = self->model;
  uk_finding *finding = uk_add_finding(self, UK_CODE_DUPLICATE_DEFINITION, UNKNOT_ERROR,
                                       uk_definition_scope(model, it->later[it->count - 1].item));
  if (!finding) return;
  finding->value = uk_definition_name(model, it->first);
  finding->count = it->count + 1;
  finding->fixable = it->is_droppable;
  finding->likeness = it->is_identical ? UK_IDENTICAL : UK_DIFFERENT;
  finding->message =
      uk_format(self->arena, "%s is defined %s, %s", uk_quote(self, finding->value),
                it->count == 1 ? "twice" : uk_format(self->arena, "%s times", uk_number(self->arena, finding->count)),
                it->is_identical ? "by identical copies" : "and the definitions are not identical");
  add_definition_site(self, finding, it->first, true);
  for (uint32_t i = 0; i < it->count; i++) add_definition_site(self, finding, it->later[i].item, false);
  if (model->format != UK_ONNX)
    uk_add_note(self, finding, "TensorFlow refuses this: \"is not unique\".");
  else if (finding->severity == UNKNOT_ERROR)
    uk_add_note(
        self, finding,
        it->is_constant
            ? "onnx.checker and TensorRT refuse this. ONNX Runtime runs it, with the last definition."
            : "onnx.checker refuses this as not in \"single static assignment\" form, and so does ONNX Runtime.");
  if (it->is_droppable)
    finding->help = "'unknot fix' keeps the first copy and drops the rest.";
  else if (it->is_identical)
    finding->help =
        "Copies of this operator may compute different values, so none is dropped. Remove one, or rename its outputs.";
  else
    finding->help =
        "Only you can tell which one each reader means. Remove a definition, or rename it with its readers.";
}

static void judge_group(uk_diagnosis *self, group *it) {
  uk_model *model = self->model;
  uint32_t producer = uk_producer(model, it->first), constant_nodes = producer != UK_NONE;
  it->is_identical = true;
  it->is_constant = is_constant(model, it->first);
  for (uint32_t i = 0; i < it->count; i++) {
    it->is_identical = it->is_identical && uk_same_definition(model, it->first, it->later[i].item);
    it->is_constant &= is_constant(model, it->later[i].item);
    constant_nodes += uk_producer(model, it->later[i].item) != UK_NONE;
  }
  it->is_droppable = it->is_identical &&
                     (producer == UK_NONE || model->format != UK_ONNX || uk_onnx_is_deterministic(model, producer));
  for (uint32_t i = 0; it->is_droppable && i < it->count; i++) {
    uk_ref copy = it->later[i].item;
    if (producer == UK_NONE)
      uk_add_repair(self, UK_REPAIR_DROP_VALUE, UK_CODE_DUPLICATE_DEFINITION, copy & ~UK_VALUE_BIT);
    else
      uk_add_repair(self, UK_REPAIR_DROP_NODE, UK_CODE_DUPLICATE_DEFINITION, uk_producer(model, copy));
  }
  if (it->is_droppable) return;
  uk_scope_facts *facts = &self->scopes[uk_definition_scope(model, it->first)];
  facts->is_broken = true;
  UK_PUSH(self->arena, self->contested, it->first);
  if (model->format == UK_ONNX && it->is_constant && constant_nodes > 1 && !facts->order_matters)
    facts->order_matters = uk_format(self->arena, "different Constants define %s, and ONNX Runtime uses the last",
                                     uk_quote(self, uk_definition_name(model, it->first)));
}

void uk_check_duplicates(uk_diagnosis *self) {
  const uk_model *model = self->model;
  uk_pairs clashes = {0};
  for (uint32_t i = 0; i < model->duplicates.count; i++)
    UK_PUSH(self->arena, clashes, (uk_pair){model->duplicates.at[i].earlier, model->duplicates.at[i].later});
  uk_pairs_sort(&clashes);
  group previous = {.first = UK_NONE};
  for (uint32_t start = 0, end = 0; start < clashes.count; start = end) {
    end = uk_pairs_run_end(&clashes, start);
    group it = {.later = &clashes.at[start], .count = end - start, .first = clashes.at[start].key};
    /* A copied node repeats each of its outputs, and is one fault. */
    uint32_t producer = uk_producer(model, it.first);
    bool is_same_copy = previous.is_identical && producer != UK_NONE &&
                        producer == uk_producer(model, previous.first) && it.count == previous.count;
    if (!is_same_copy) {
      judge_group(self, &it);
      report_group(self, &it);
      previous = it;
    } else if (!previous.is_droppable) {
      UK_PUSH(self->arena, self->contested, it.first);
    }
  }
}

static void report_functions(uk_diagnosis *self, const uk_function_key *copies, uint32_t count) {
  uk_model *model = self->model;
  bool is_onnx = model->format == UK_ONNX, identical = true;
  for (uint32_t i = 1; identical && i < count; i++) identical = uk_same_function(model, copies->scope, copies[i].scope);
  if (identical && !is_onnx) return; /* TensorFlow accepts these */
  for (uint32_t i = 1; identical && i < count; i++)
    uk_add_repair(self, UK_REPAIR_DROP_FUNCTION, UK_CODE_DUPLICATE_FUNCTION, copies[i].scope);
  uk_finding *finding = uk_add_finding(self, is_onnx ? UK_CODE_DUPLICATE_FUNCTION : UK_CODE_DUPLICATE_DEFINITION,
                                       UNKNOT_ERROR, copies->scope);
  if (!finding) return;
  finding->value = copies->name;
  finding->count = count;
  finding->fixable = identical;
  finding->likeness = identical ? UK_IDENTICAL : UK_DIFFERENT;
  finding->message = uk_format(self->arena, "%s %s functions are called %s", uk_number(self->arena, count),
                               identical ? "identical" : "different", uk_quote(self, copies->name));
  finding->help =
      identical ? "'unknot fix' keeps the first copy and drops the rest."
                : "Only you can tell which one each caller means. Remove a function, or rename it with its callers.";
  if (is_onnx)
    uk_add_note(self, finding,
                "onnx.checker accepts this in 1.21 and refuses it in 1.23. ONNX Runtime runs the last function, and "
                "TensorRT the first.");
  for (uint32_t i = 0; i < count; i++) {
    const uk_scope *copy = &model->scopes.at[copies[i].scope];
    uk_add_declaration(self, finding, copies[i].scope,
                       uk_wants_site(finding) ? uk_format(self->arena, "function #%u, of %s", copy->position,
                                                          uk_counted(self->arena, copy->node_count, "node"))
                                              : NULL);
  }
}

void uk_check_duplicate_functions(uk_diagnosis *self) {
  const uk_model *model = self->model;
  for (uint32_t start = 0, end = 0; start < model->functions.count; start = end) {
    uk_function_key key = model->functions.at[start];
    for (; end < model->functions.count; end++) {
      key.scope = model->functions.at[end].scope;
      if (uk_compare_function_keys(&key, &model->functions.at[end]) != 0) break;
    }
    if (end - start > 1) report_functions(self, &model->functions.at[start], end - start);
  }
}
