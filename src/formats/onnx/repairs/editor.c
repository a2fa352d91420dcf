/* Writes drafts of nodes, with the constants and Casts that they need. */
#include "formats/onnx/repairs/draft.h"
#include "formats/onnx/repairs/ranges.h"

static struct uk_onnx_usage *usage_of(const uk_onnx_editor *self, uk_ref definition) {
  return &self->usage[uk_definition_index(self->round->model, definition)];
}

uk_onnx_editor uk_onnx_editor_new(uk_round *round) {
  const uk_model *model = round->model;
  uk_onnx_editor self = {
      round, uk_onnx_survey_new(round->diagnosis), uk_namer_new(round),
      UK_NEW(round->arena, struct uk_onnx_usage, (size_t)model->outputs.count + model->values.count)};
  for (uint32_t u = 0; u < model->uses.count; u++)
    if (model->uses.at[u].definition != UK_NONE) usage_of(&self, model->uses.at[u].definition)->reads++;
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (value->paired) usage_of(&self, v | UK_VALUE_BIT)->reads++;
    if (!uk_value_defines(value) && value->kind != UK_VALUE_INFO && value->definition != UK_NONE)
      usage_of(&self, value->definition)->reads++;
  }
  return self;
}

/* Before IR version 4, an initializer had to be an input too. */
static bool takes_initializers(const uk_model *model, uint32_t node) {
  const uk_scope *scope = &model->scopes.at[model->nodes.at[node].scope];
  return uk_onnx_ir_version(model) >= 4 && model->scopes.at[scope->root].kind != UK_SCOPE_FUNCTION;
}

bool uk_onnx_can_add_constant(const uk_model *model, uint32_t node) {
  enum { WITH_INTEGER_CONSTANTS = 9 };
  return takes_initializers(model, node) ||
         uk_opset_version(model, model->nodes.at[node].scope, 0) >= WITH_INTEGER_CONSTANTS;
}

bool uk_onnx_convert_literal(uk_onnx_survey *survey, uk_ref definition, uk_element element, uk_onnx_literal *literal) {
  if (!uk_onnx_literal_of(survey, definition, literal) || !uk_element_has_content(element)) return false;
  uk_content content = literal->content;
  if (content.floats ? !uk_element_is_float(element) : element != UK_INT64 && element != UK_INT32) return false;
  for (uint32_t i = 0; element == UK_INT32 && i < content.count; i++)
    if (content.integers[i] < INT32_MIN || content.integers[i] > INT32_MAX) return false;
  double *floats = content.floats ? UK_NEW(survey->scratch, double, content.count + 1) : NULL;
  for (uint32_t i = 0; floats && i < content.count; i++) floats[i] = uk_onnx_nearest(element, content.floats[i]);
  literal->content.floats = floats;
  literal->type.element = (uint8_t)element;
  return true;
}

/* What goes before a node, and into it. */
typedef struct writing {
  uk_onnx_editor *editor;
  uint32_t node;
  uk_text before, inputs;
} writing;

static uk_bytes fresh_bytes(const writing *self, uk_name name) {
  return uk_names_bytes(&self->editor->names.made, name);
}

/* Appends a node that is to stand beside `neighbour`. */
static void put_node(uk_text *out, const uk_model *model, uint32_t neighbour, const char *op, uk_bytes output,
                     uk_text *fields) {
  uk_put_bytes_field(fields, ONNX_NODE_OUTPUT, output);
  uk_put_bytes_field(fields, ONNX_NODE_OP, uk_bytes_of(op));
  bool is_in_function = model->scopes.at[model->nodes.at[neighbour].scope].kind == UK_SCOPE_FUNCTION;
  uk_put_bytes_field(out, is_in_function ? ONNX_FUNCTION_NODE : ONNX_GRAPH_NODE, uk_text_bytes(fields));
}

void uk_onnx_put_constant(uk_text *out, const uk_model *model, uint32_t node, uk_bytes name,
                          const uk_onnx_literal *literal, bool as_node) {
  uk_text fields = {.arena = out->arena};
  if (takes_initializers(model, node) && !as_node) {
    uk_onnx_put_tensor(&fields, name, literal);
    uk_put_bytes_field(out, ONNX_GRAPH_INITIALIZER, uk_text_bytes(&fields));
  } else {
    uk_onnx_put_constant_value(&fields, literal);
    put_node(out, model, node, "Constant", name, &fields);
  }
}

void uk_onnx_put_identity(uk_text *out, const uk_model *model, uint32_t node, uk_name input, uk_name output) {
  uk_text fields = {.arena = out->arena};
  uk_put_bytes_field(&fields, ONNX_NODE_INPUT, uk_name_bytes(model, input));
  put_node(out, model, node, "Identity", uk_name_bytes(model, output), &fields);
}

static uk_name add_constant(writing *self, uk_name stem, const uk_onnx_literal *literal) {
  uk_name name = uk_namer_make(&self->editor->names, stem);
  uk_text fields = {.arena = self->editor->survey.scratch};
  uk_onnx_put_constant(&fields, self->editor->round->model, self->node, fresh_bytes(self, name), literal, false);
  uk_append(&self->before, uk_text_bytes(&fields));
  return name;
}

static uk_name add_cast(writing *self, uk_name input, int64_t element) {
  uk_name name = uk_namer_make(&self->editor->names, input);
  uk_text fields = {.arena = self->editor->survey.scratch};
  uk_put_bytes_field(&fields, ONNX_NODE_INPUT, uk_name_bytes(self->editor->round->model, input));
  uk_onnx_put_attribute(&fields, uk_bytes_of("to"),
                        &(uk_attribute){.kind = UK_ATTRIBUTE_INT, .count = 1, .integers = &element});
  uk_put_bytes_field(&fields, ONNX_NODE_NAME, fresh_bytes(self, name));
  put_node(&self->before, self->editor->round->model, self->node, "Cast", fresh_bytes(self, name), &fields);
  return name;
}

/* A converted constant, or else a Cast, which leaves a weight as it is. */
static uk_name converted_copy(writing *self, const uk_use *use, uk_element element) {
  const uk_model *model = self->editor->round->model;
  struct uk_onnx_usage *usage = usage_of(self->editor, use->definition);
  uint32_t scope = model->nodes.at[self->node].scope;
  if (usage->copy && usage->copy_scope == scope && usage->copy_element == element) return usage->copy;
  uk_onnx_literal literal;
  bool is_literal = uk_onnx_can_add_constant(model, self->node) &&
                    uk_onnx_convert_literal(&self->editor->survey, use->definition, element, &literal);
  usage->reads += !is_literal;
  usage->copy_scope = scope;
  usage->copy_element = (uint8_t)element;
  return usage->copy = is_literal ? add_constant(self, use->name, &literal) : add_cast(self, use->name, element);
}

/* A new constant is named after the one that it replaces, or else after the node's result. */
static uk_name stem_for(const uk_model *model, const uk_node *node, uk_onnx_input input) {
  if (input.use != UK_NONE) return model->uses.at[input.use].name;
  return node->output_count > 0 ? model->outputs.at[node->first_output].name : 0;
}

static void put_input(writing *self, uk_onnx_input input) {
  const uk_model *model = self->editor->round->model;
  uk_bytes name = uk_bytes_of("");
  if (input.literal) {
    name = fresh_bytes(self, add_constant(self, stem_for(model, &model->nodes.at[self->node], input), input.literal));
  } else if (input.converted) {
    name = fresh_bytes(self, converted_copy(self, &model->uses.at[input.use], input.converted));
  } else if (input.use != UK_NONE) {
    const uk_use *use = &model->uses.at[input.use];
    name = uk_name_bytes(model, use->name);
    if (use->definition != UK_NONE) usage_of(self->editor, use->definition)->reads++;
  }
  uk_put_bytes_field(&self->inputs, ONNX_NODE_INPUT, name);
}

/* The attributes that the draft keeps are still in the order of the file. */
static void write_attributes(uk_round *round, const uk_onnx_draft *draft, uk_text *added) {
  for (uint32_t i = 0; i < draft->attributes.count; i++)
    if (!draft->attributes.at[i].value.span.end)
      uk_onnx_put_attribute(added, draft->attributes.at[i].name, &draft->attributes.at[i].value);
  uint32_t next = 0;
  uk_cursor cursor = uk_open_at(&round->model->source, round->model->nodes.at[draft->node].span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != ONNX_NODE_ATTRIBUTE) continue;
    if (next < draft->attributes.count && draft->attributes.at[next].value.span.start == field.span.start)
      next++;
    else
      uk_edit_drop(&round->edits, field.span);
  }
}

void uk_onnx_write_draft(uk_onnx_editor *self, const uk_onnx_draft *draft) {
  uk_round *round = self->round;
  uk_model *model = round->model;
  const uk_node *node = &model->nodes.at[draft->node];
  writing out = {self, draft->node, {.arena = round->arena}, {.arena = round->arena}};
  UK_EACH_USE(u, node) {
    if (model->uses.at[u].definition == UK_NONE) continue;
    usage_of(self, model->uses.at[u].definition)->reads--;
    usage_of(self, model->uses.at[u].definition)->has_lost_reader = true;
  }
  for (uint32_t i = 0; i < draft->inputs.count; i++) put_input(&out, draft->inputs.at[i]);
  write_attributes(round, draft, &out.inputs);
  uk_onnx_replace_fields(round, uk_open_at(&model->source, node->span, NULL), ONNX_NODE_INPUT,
                         uk_text_bytes(&out.inputs));
  if (out.before.count > 0) uk_edit_insert_before(&round->edits, node->span, uk_text_bytes(&out.before));
}

static bool holds_data(const uk_field *field, uk_element element) {
  return field->tag == ONNX_TENSOR_RAW_DATA || field->tag == uk_onnx_data_tag(element) ||
         field->tag == UK_PACKED(uk_onnx_data_tag(element));
}

void uk_onnx_rewrite_constant(uk_onnx_editor *self, uk_ref definition, const uk_onnx_literal *literal) {
  uk_round *round = self->round;
  uk_model *model = round->model;
  const uk_value *value = uk_ref_value(model, definition);
  uk_text fields = {.arena = round->arena};
  uk_span holder = value ? value->span : model->nodes.at[uk_producer(model, definition)].span;
  uk_cursor message = uk_open_at(&model->source, holder, NULL);
  (value ? uk_onnx_put_data : uk_onnx_put_constant_value)(&fields, literal);
  uk_onnx_replace_fields(round, message, value ? ONNX_TENSOR_TYPE : ONNX_NODE_ATTRIBUTE, uk_text_bytes(&fields));
  uk_element old = uk_proven(self->survey.inference, definition)->type.element;
  for (uk_field field; value && uk_next(&message, &field);)
    if (holds_data(&field, old)) uk_edit_drop(&round->edits, field.span);
  usage_of(self, definition)->has_new_type = true;
}

static bool is_orphan(const uk_onnx_editor *self, uk_ref definition) {
  return usage_of(self, definition)->has_lost_reader && usage_of(self, definition)->reads == 0;
}

/* Only a constant can lose its last reader: any other value is then read by a Cast. */
void uk_onnx_editor_finish(uk_onnx_editor *self) {
  const uk_model *model = self->round->model;
  uk_edits *edits = &self->round->edits;
  for (uint32_t o = 0; o < model->outputs.count; o++)
    if (is_orphan(self, o)) uk_edit_drop(edits, model->nodes.at[model->outputs.at[o].node].span);
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    bool is_info = value->kind == UK_VALUE_INFO && value->definition != UK_NONE;
    if (is_info ? is_orphan(self, value->definition) || usage_of(self, value->definition)->has_new_type
                : is_orphan(self, v | UK_VALUE_BIT))
      uk_edit_drop(edits, value->span);
  }
  uk_onnx_survey_free(&self->survey);
}
