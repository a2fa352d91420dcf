/* Writes the nodes that stand for one of the model's. They are found from its outputs, so none is idle. */
#include "formats/onnx/opsets/recipes.h"

typedef struct writing {
  uk_onnx_editor *editor;
  uk_model *model;
  const uk_onnx_draft *draft;
  const uk_node *node;
  uk_text nodes;
  uk_ids operators;
  uint32_t count; /* of the nodes that are no constants */
} writing;

static uk_term resolved(uk_term term) {
  while (term.result && uk_onnx_is_given(term.result->value)) term = term.result->value;
  return term;
}

static uk_bytes own_name(const writing *self, uint32_t output) {
  return uk_name_bytes(self->model, self->model->outputs.at[self->node->first_output + output].name);
}

static uk_bytes fresh_name(const writing *self) {
  uk_namer *namer = &self->editor->names;
  return uk_names_bytes(&namer->made, uk_namer_make(namer, self->model->outputs.at[self->node->first_output].name));
}

static void copy_field(const writing *self, uk_text *out, uk_span span) {
  for (uint64_t at = span.start; at < span.end; at += UK_MAX_CONTENT) {
    size_t length = (size_t)UK_MIN(span.end - at, UK_MAX_CONTENT);
    uk_append(out, (uk_bytes){uk_source_peek(&self->model->source, at, length), length});
  }
}

/* The node that makes the first output keeps the old one's name, and the trace of where it came from. */
static void put_node(writing *self, uk_bytes op, uk_bytes first_output, uk_text *fields) {
  uk_put_bytes_field(fields, ONNX_NODE_OP, op);
  bool is_heir = uk_bytes_equal(first_output, own_name(self, 0));
  if (!is_heir)
    uk_put_bytes_field(fields, ONNX_NODE_NAME,
                       uk_names_find(&self->model->names, first_output) == UK_NONE ? first_output : fresh_name(self));
  uk_cursor old = uk_open_at(&self->model->source, self->node->span, NULL);
  for (uk_field field; is_heir && uk_next(&old, &field);)
    if (field.tag == ONNX_NODE_NAME || field.tag == ONNX_NODE_DOC || field.tag == ONNX_NODE_METADATA)
      copy_field(self, fields, field.span);
  bool is_in_function = self->model->scopes.at[self->node->scope].kind == UK_SCOPE_FUNCTION;
  uk_put_bytes_field(&self->nodes, is_in_function ? ONNX_FUNCTION_NODE : ONNX_GRAPH_NODE, uk_text_bytes(fields));
}

static void put_constant(writing *self, uk_bytes name, const uk_onnx_literal *literal) {
  uk_text fields = {.arena = self->editor->survey.scratch};
  uk_put_bytes_field(&fields, ONNX_NODE_OUTPUT, name);
  uk_onnx_put_constant_value(&fields, literal);
  put_node(self, uk_bytes_of("Constant"), name, &fields);
}

static void count_operator(writing *self, uk_name op) {
  self->count++;
  for (uint32_t i = 0; i < self->operators.count; i++)
    if (self->operators.at[i] == op) return;
  UK_PUSH(self->editor->survey.scratch, self->operators, op);
}

static uk_bytes put_term(writing *self, uk_term term);

static void put_draft(writing *self, uk_onnx_draft *node) {
  uk_text fields = {.arena = self->editor->survey.scratch};
  node->is_put = true;
  for (uint32_t i = 0; i < node->inputs.count; i++)
    uk_put_bytes_field(&fields, ONNX_NODE_INPUT, put_term(self, node->inputs.at[i]));
  for (uint32_t i = 0; i < node->output_count; i++) {
    uk_onnx_result *output = &node->outputs[i];
    if (!output->name.length) output->name = output->is_omitted ? uk_bytes_of("") : fresh_name(self);
    uk_put_bytes_field(&fields, ONNX_NODE_OUTPUT, output->name);
  }
  for (uint32_t i = 0; i < node->attributes.count; i++) {
    const uk_onnx_setting *attribute = &node->attributes.at[i];
    if (attribute->value.span.end)
      copy_field(self, &fields, attribute->value.span);
    else
      uk_onnx_put_attribute(&fields, attribute->name, &attribute->value);
  }
  count_operator(self, node->op);
  put_node(self, uk_name_bytes(self->model, node->op), node->outputs->name, &fields);
}

/* Writes whatever makes a term, and gives its name. */
static uk_bytes put_term(writing *self, uk_term term) {
  term = resolved(term);
  if (term.result) {
    if (!term.result->maker->is_put) put_draft(self, term.result->maker);
    return term.result->name;
  }
  if (term.literal) {
    uk_bytes name = fresh_name(self);
    put_constant(self, name, term.literal);
    return name;
  }
  if (term.use == UK_NONE) return uk_bytes_of("");
  const uk_use *use = &self->model->uses.at[term.use];
  if (use->definition != UK_NONE) self->editor->usage[uk_definition_index(self->model, use->definition)].reads++;
  return uk_name_bytes(self->model, use->name);
}

static void put_output(writing *self, uk_bytes name, uk_term value) {
  if (value.literal) {
    put_constant(self, name, value.literal);
    return;
  }
  uk_bytes made = put_term(self, value);
  if (uk_bytes_equal(made, name)) return;
  uk_text fields = {.arena = self->editor->survey.scratch};
  uk_put_bytes_field(&fields, ONNX_NODE_INPUT, made);
  uk_put_bytes_field(&fields, ONNX_NODE_OUTPUT, name);
  count_operator(self, uk_intern(&self->model->names, uk_bytes_of("Identity")));
  put_node(self, uk_bytes_of("Identity"), name, &fields);
}

static const char *describe(const writing *self) {
  uk_text text = {.arena = self->editor->survey.scratch};
  if (self->count == 0) return "a tensor";
  if (self->count > 1) uk_print(&text, "%u nodes: ", self->count);
  for (uint32_t i = 0; i < self->operators.count; i++)
    uk_print(&text, "%s%s", i ? ", " : "", uk_show_name(text.arena, self->model, self->operators.at[i]));
  return uk_text_string(&text);
}

const char *uk_onnx_write_out(uk_onnx_editor *editor, const uk_onnx_draft *draft) {
  uk_model *model = editor->round->model;
  writing self = {editor, model, draft, &model->nodes.at[draft->node], {.arena = editor->round->arena}, {0}, 0};
  UK_EACH_USE(u, self.node) {
    if (model->uses.at[u].definition == UK_NONE) continue;
    struct uk_onnx_usage *usage = &editor->usage[uk_definition_index(model, model->uses.at[u].definition)];
    usage->reads--;
    usage->has_lost_reader = true;
  }
  for (uint32_t i = 0; i < draft->output_count; i++) {
    uk_term value = resolved(draft->outputs[i].value);
    if (value.result && !value.result->name.length) value.result->name = own_name(&self, i);
  }
  for (uint32_t i = 0; i < draft->output_count; i++) {
    uk_term value = resolved(draft->outputs[i].value);
    if (!draft->outputs[i].is_omitted && uk_onnx_is_given(value)) put_output(&self, own_name(&self, i), value);
  }
  uk_edit_replace(&editor->round->edits, self.node->span, uk_text_bytes(&self.nodes));
  return describe(&self);
}
