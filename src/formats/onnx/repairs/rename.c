/* The ONNX repairs that need a new name. */
#include "formats/onnx/repairs/names.h"
#include "formats/onnx/rules/rules.h"
#include "wire/message.h"

static const char *quote_fresh(const uk_namer *self, uk_name name) {
  return uk_format(self->round->arena, "\"%s\"", uk_show(self->round->arena, uk_names_bytes(&self->made, name)));
}

/* New names, of those in `names.made`; 0 where there is none. */
typedef struct renaming {
  uk_namer names;
  uk_name *of_output, *of_value, *of_node;
} renaming;

static uk_name *slot_of(const renaming *self, uk_ref definition) {
  return definition & UK_VALUE_BIT ? &self->of_value[definition & ~UK_VALUE_BIT] : &self->of_output[definition];
}

static uk_name new_name_of(const renaming *self, uk_ref definition) {
  return definition == UK_NONE ? 0 : *slot_of(self, definition);
}

static void choose(renaming *self, uk_repair repair) {
  uk_round *round = self->names.round;
  const uk_model *model = round->model;
  uk_arena *arena = round->arena;
  bool is_node = repair.kind == &uk_repair_rename_node;
  uk_name old = is_node ? model->nodes.at[repair.subject].name : uk_definition_name(model, repair.subject);
  uk_name fresh = *(is_node ? &self->of_node[repair.subject] : slot_of(self, repair.subject)) =
      uk_namer_make(&self->names, old);
  if (!uk_count_change(round)) return;
  const char *from = uk_quote_name(arena, model, old), *to = quote_fresh(&self->names, fresh);
  if (is_node)
    uk_log_change(round, "rename-node", repair.code, model->nodes.at[repair.subject].scope,
                  uk_format(arena, "renamed node #%u from %s to %s", uk_node_index(model, repair.subject), from, to));
  else if (old)
    uk_log_change(round, "rename-value", repair.code, uk_definition_scope(model, repair.subject),
                  uk_format(arena, "renamed the inner value %s to %s, with its readers", from, to));
  else
    uk_log_change(round, "name-output", repair.code, uk_definition_scope(model, repair.subject),
                  uk_format(arena, "named an omitted output of %s %s",
                            uk_show_node_and_op(arena, model, uk_producer(model, repair.subject)), to));
}

static void set_name(renaming *self, const uk_field *field, uk_name name) {
  if (name) uk_edit_set_string(&self->names.round->edits, field, uk_names_bytes(&self->names.made, name));
}

static void rename_in_node(renaming *self, uint32_t n) {
  uk_model *model = self->names.round->model;
  const uk_node *node = &model->nodes.at[n];
  bool is_touched = self->of_node[n] != 0;
  UK_EACH_USE(u, node) is_touched |= new_name_of(self, model->uses.at[u].definition) != 0;
  UK_EACH_OUTPUT(o, node) is_touched |= self->of_output[o] != 0;
  if (!is_touched) return;
  uint32_t use = 0, output = 0;
  uk_cursor cursor = uk_open_at(&model->source, node->span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_NODE_NAME) set_name(self, &field, self->of_node[n]);
    if (field.tag == ONNX_NODE_INPUT && use < node->input_count)
      set_name(self, &field, new_name_of(self, model->uses.at[node->first_input + use++].definition));
    if (field.tag == ONNX_NODE_OUTPUT && output < node->output_count)
      set_name(self, &field, self->of_output[node->first_output + output++]);
  }
}

static void rename_all(uk_round *self, const uk_repair *repairs, uint32_t count) {
  uk_model *model = self->model;
  renaming plan = {uk_namer_new(self), UK_NEW(self->arena, uk_name, model->outputs.count),
                   UK_NEW(self->arena, uk_name, model->values.count), UK_NEW(self->arena, uk_name, model->nodes.count)};
  for (uint32_t i = 0; i < count; i++) choose(&plan, repairs[i]);
  for (uint32_t n = 0; n < model->nodes.count; n++) rename_in_node(&plan, n);
  for (uint32_t v = 0; v < model->values.count; v++) {
    uk_name name = new_name_of(&plan, model->values.at[v].definition);
    uk_field field = name ? uk_field_at(&model->source, model->values.at[v].name_field) : (uk_field){0};
    set_name(&plan, &field, name);
  }
}

static void add_identities(uk_round *self, const uk_repair *repairs, uint32_t count) {
  uk_model *model = self->model;
  uk_namer names = uk_namer_new(self);
  for (uint32_t i = 0; i < count; i++) {
    const uk_value *output = &model->values.at[repairs[i].subject];
    uk_name fresh = uk_namer_make(&names, output->name);
    uk_text node = {.arena = self->arena}, field = {.arena = self->arena};
    uk_put_bytes_field(&node, ONNX_NODE_INPUT, uk_name_bytes(model, output->name));
    uk_put_bytes_field(&node, ONNX_NODE_OUTPUT, uk_names_bytes(&names.made, fresh));
    uk_put_bytes_field(&node, ONNX_NODE_OP, uk_bytes_of("Identity"));
    uk_put_bytes_field(&field, ONNX_GRAPH_NODE, uk_text_bytes(&node));
    /* The node reads only an outer value, so it is in order wherever it lands in the graph's list. */
    uk_edit_insert_before(&self->edits, output->span, uk_text_bytes(&field));
    uk_field name = uk_field_at(&model->source, output->name_field);
    uk_edit_set_string(&self->edits, &name, uk_names_bytes(&names.made, fresh));
    if (uk_count_change(self))
      uk_log_change(self, "add-identity", repairs[i].code, output->scope,
                    uk_format(self->arena, "added an Identity node that returns the outer value %s as %s",
                              uk_quote_name(self->arena, model, output->name), quote_fresh(&names, fresh)));
  }
}

const uk_repair_kind uk_repair_rename_value = {.apply = rename_all};
const uk_repair_kind uk_repair_rename_node = {.apply = rename_all};
const uk_repair_kind uk_repair_name_output = {.apply = rename_all};

const uk_repair_kind uk_repair_add_identity = {.apply = add_identities};
