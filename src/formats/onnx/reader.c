/* Reads the scopes of an ONNX model breadth first: a subgraph is only noted when its owner is read, and is read
 * afterwards. That keeps each scope's nodes together, and nothing recurses. */
#include "formats/onnx/onnx.h"
#include "wire/message.h"

typedef struct reader {
  uk_model *model;
  uk_onnx_details *details;
  uk_name constant, standard_domain;
  uint32_t scope;
} reader;

static uk_name domain_of(const reader *self, uk_bytes domain) {
  uk_name name = uk_intern(&self->model->names, domain);
  return name == self->standard_domain ? 0 : name;
}

static void add_value(reader *self, uk_value_kind kind, const uk_field *declaration, uk_named named) {
  uk_add_value(self->model, (uk_value){.span = declaration->span,
                                       .name_field = named.field,
                                       .name = named.name,
                                       .text = named.name,
                                       .scope = self->scope,
                                       .kind = (uint8_t)kind});
}

static uk_named name_in(reader *self, const uk_field *field) {
  return (uk_named){uk_intern_field(self->model, field), field->span};
}

/* Adds the value that the message in `field` names in its field `name_tag`. */
static void add_named(reader *self, uk_value_kind kind, const uk_field *field, uint32_t name_tag) {
  uk_field name;
  bool found = uk_find_last(uk_open(&self->model->source, field, NULL), name_tag, &name);
  add_value(self, kind, field, found ? name_in(self, &name) : (uk_named){0});
}

/* Adds a mention for each message with `tag` inside `field`. */
static void add_mentions(reader *self, const uk_field *field, uint32_t tag, uint32_t name_tag) {
  uk_cursor cursor = uk_open(&self->model->source, field, NULL);
  for (uk_field inner; uk_next(&cursor, &inner);)
    if (inner.tag == tag) add_named(self, UK_VALUE_MENTION, &inner, name_tag);
}

static uk_named read_sparse_tensor(reader *self, const uk_field *sparse, uint32_t node) {
  uk_named name = {0};
  uk_cursor cursor = uk_open(&self->model->source, sparse, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != ONNX_SPARSE_VALUES && field.tag != ONNX_SPARSE_INDICES) continue;
    uk_named own = uk_onnx_read_tensor(self->model, &field, self->scope, node);
    if (field.tag == ONNX_SPARSE_VALUES && own.field.end) name = own;
  }
  return name;
}

static void read_attribute_tensor(reader *self, const uk_field *field, uint32_t node) {
  if (field->tag == ONNX_ATTRIBUTE_TENSOR || field->tag == ONNX_ATTRIBUTE_TENSORS)
    uk_onnx_read_tensor(self->model, field, self->scope, node);
  if (field->tag == ONNX_ATTRIBUTE_SPARSE_TENSOR || field->tag == ONNX_ATTRIBUTE_SPARSE_TENSORS)
    read_sparse_tensor(self, field, node);
}

/* Notes the subgraphs of an attribute of the node being read. */
static void add_subgraphs(reader *self, const uk_field *attribute) {
  uk_model *model = self->model;
  uk_cursor cursor = uk_open(&model->source, attribute, NULL);
  uk_scope subgraph = {.kind = UK_SCOPE_SUBGRAPH, .parent = self->scope, .owner = model->nodes.count};
  subgraph.attribute = uk_intern(&model->names, uk_find_bytes(cursor, ONNX_ATTRIBUTE_NAME));
  bool has_single = false;
  for (uk_field field; uk_next(&cursor, &field);) {
    has_single |= field.tag == ONNX_ATTRIBUTE_GRAPH;
    if (field.tag != ONNX_ATTRIBUTE_GRAPHS) continue;
    subgraph.span = field.span;
    uk_add_scope(model, subgraph);
    subgraph.position++;
  }
  subgraph.span = attribute->span;
  subgraph.part_tag = ONNX_ATTRIBUTE_GRAPH;
  subgraph.position = 0;
  if (has_single) uk_add_scope(model, subgraph);
}

/* Returns whether the attribute holds subgraphs. */
static bool read_attribute(reader *self, const uk_field *attribute) {
  uk_model *model = self->model;
  bool has_graphs = false, is_reference = false;
  uint64_t type = 0;
  uk_cursor cursor = uk_open(&model->source, attribute, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    has_graphs |= field.tag == ONNX_ATTRIBUTE_GRAPH || field.tag == ONNX_ATTRIBUTE_GRAPHS;
    if (field.tag == ONNX_ATTRIBUTE_REFERENCE) is_reference = field.value.end > field.value.start;
    if (field.tag == ONNX_ATTRIBUTE_TYPE) type = field.varint;
    read_attribute_tensor(self, &field, model->nodes.count);
  }
  if (is_reference && (type == ONNX_TYPE_GRAPH || type == ONNX_TYPE_GRAPHS))
    model->scopes.at[model->scopes.at[self->scope].root].takes_graphs = true;
  if (has_graphs && !is_reference) add_subgraphs(self, attribute);
  return has_graphs && !is_reference;
}

static inline void add_name(uk_model *model, uk_node *node, uint32_t tag, uk_name name) {
  if (tag == ONNX_NODE_INPUT)
    uk_push_use(model, name, name, UK_USE_DATA);
  else if (tag == ONNX_NODE_OUTPUT)
    uk_push_output(model, name);
  else
    *(tag == ONNX_NODE_NAME ? &node->name : &node->op) = name;
}

/* Reads the names that a node begins with, which are all of most nodes. Returns where they end. */
static inline uint64_t read_leading_names(uk_model *model, uk_node *node, uk_span payload) {
  uk_strings names = uk_leading_strings(&model->source, payload);
  uk_bytes name;
  for (uint32_t tag = 0; (tag = uk_next_string(&names, ONNX_NODE_OP, &name)); payload.start += name.length) {
    payload.start += UK_STRING_HEADER;
    add_name(model, node, tag, uk_intern_at(model, payload.start, name));
  }
  uk_add_weight(model, model->uses.count - node->first_input + model->outputs.count - node->first_output);
  return payload.start;
}

static void read_node(reader *self, const uk_field *message) {
  uk_model *model = self->model;
  uk_node *node = uk_begin_node(model, self->scope, message->span);
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  cursor.at = read_leading_names(model, node, message->value);
  for (uk_field field; cursor.at < cursor.end && uk_next(&cursor, &field);) {
    switch (field.tag) {
    case ONNX_NODE_INPUT:
    case ONNX_NODE_OUTPUT:
      uk_add_weight(model, 1);
      add_name(model, node, field.tag, uk_intern_field(model, &field));
      break;
    case ONNX_NODE_NAME:
    case ONNX_NODE_OP: add_name(model, node, field.tag, uk_intern_field(model, &field)); break;
    case ONNX_NODE_ATTRIBUTE:
      node->has_attributes = true;
      node->owns_graphs |= read_attribute(self, &field);
      break;
    case ONNX_NODE_DOMAIN: node->domain = uk_intern(&model->names, uk_field_bytes(&model->source, &field)); break;
    case ONNX_NODE_OVERLOAD: node->variant = uk_intern_field(model, &field); break;
    case ONNX_NODE_DEVICE: add_mentions(self, &field, ONNX_DEVICE_SHARDING, ONNX_SHARDING_TENSOR); break;
    case ONNX_NODE_DOC:
    case ONNX_NODE_METADATA: node->has_trace = true; break;
    default: break;
    }
  }
  if (node->domain == self->standard_domain) {
    node->domain = 0;
    UK_PUSH(model->arena, self->details->spelled_out, model->nodes.count);
  }
  if (node->op == self->constant && !node->domain) node->role = UK_ROLE_CONSTANT;
  uk_add_node(model, node);
}

static void read_graph(reader *self, uk_cursor cursor) {
  uint64_t prefetched_to = 0;
  uk_model *model = self->model;
  for (uk_field field; uk_next(&cursor, &field);) {
    switch (field.tag) {
    case ONNX_GRAPH_NODE:
      uk_prefetch_names(model, &cursor, &prefetched_to);
      read_node(self, &field);
      break;
    case ONNX_GRAPH_NAME: model->scopes.at[self->scope].name = uk_intern_field(model, &field); break;
    case ONNX_GRAPH_INPUT: add_named(self, UK_VALUE_INPUT, &field, ONNX_VALUE_NAME); break;
    case ONNX_GRAPH_OUTPUT: add_named(self, UK_VALUE_OUTPUT, &field, ONNX_VALUE_NAME); break;
    case ONNX_GRAPH_VALUE_INFO: add_named(self, UK_VALUE_INFO, &field, ONNX_VALUE_NAME); break;
    case ONNX_GRAPH_INITIALIZER:
      add_value(self, UK_VALUE_INITIALIZER, &field, uk_onnx_read_tensor(model, &field, self->scope, UK_NONE));
      break;
    case ONNX_GRAPH_SPARSE_INITIALIZER:
      add_value(self, UK_VALUE_SPARSE_INITIALIZER, &field, read_sparse_tensor(self, &field, UK_NONE));
      break;
    case ONNX_GRAPH_ANNOTATION:
      add_named(self, UK_VALUE_MENTION, &field, ONNX_ANNOTATION_TENSOR);
      add_mentions(self, &field, ONNX_ANNOTATION_PARAMETER, ONNX_PAIR_VALUE);
      break;
    default: break;
    }
  }
}

static void read_opset(reader *self, const uk_field *message) {
  uk_model *model = self->model;
  uk_opset opset = {.span = message->span};
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_OPSET_DOMAIN) opset.domain = uk_intern_field(model, &field);
    if (field.tag == ONNX_OPSET_VERSION) opset.version = (int64_t)field.varint;
  }
  opset.is_spelled_out = opset.domain == self->standard_domain;
  if (opset.is_spelled_out) opset.domain = 0;
  uk_scope *importer = &model->scopes.at[self->scope];
  if (importer->opset_count++ == 0) importer->first_opset = model->opsets.count;
  uk_add_weight(model, 2);
  UK_PUSH(model->arena, model->opsets, opset);
}

static void read_default(reader *self, const uk_field *attribute, uint32_t depth);

static void read_default_node(reader *self, const uk_field *message, uint32_t depth) {
  uk_model *model = self->model;
  uk_function_key call = {.scope = self->scope};
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_NODE_OP) call.name = uk_intern_field(model, &field);
    if (field.tag == ONNX_NODE_DOMAIN) call.domain = domain_of(self, uk_field_bytes(&model->source, &field));
    if (field.tag == ONNX_NODE_OVERLOAD) call.overload = uk_intern_field(model, &field);
    if (field.tag == ONNX_NODE_OUTPUT) uk_intern_field(model, &field); /* so that no new name is one of these */
    if (field.tag == ONNX_NODE_ATTRIBUTE) read_default(self, &field, depth + 1);
  }
  uk_add_weight(model, 2);
  UK_PUSH(model->arena, model->default_calls, call);
}

/* A default graph is no scope, since no tool checks it. But the functions that it calls and its tensors are needed. */
static void read_default(reader *self, const uk_field *attribute, uint32_t depth) {
  uk_model *model = self->model;
  if (depth > UK_MAX_NESTING)
    uk_refuse(model->arena->job, UK_PAST_LIMIT, "the model is past the limit of %d levels of nested subgraphs",
              UK_MAX_NESTING);
  uk_cursor cursor = uk_open(&model->source, attribute, NULL);
  for (uk_field field, inner; uk_next(&cursor, &field);) {
    read_attribute_tensor(self, &field, UK_NONE);
    if (field.tag != ONNX_ATTRIBUTE_GRAPH && field.tag != ONNX_ATTRIBUTE_GRAPHS) continue;
    for (uk_cursor graph = uk_enter(&cursor, &field); uk_next(&graph, &inner);) {
      if (inner.tag == ONNX_GRAPH_NODE) read_default_node(self, &inner, depth);
      if (inner.tag == ONNX_GRAPH_INITIALIZER) uk_onnx_read_tensor(model, &inner, self->scope, UK_NONE);
    }
  }
}

static void read_function(reader *self, uk_cursor cursor) {
  uk_model *model = self->model;
  for (uk_field field; uk_next(&cursor, &field);) {
    uk_scope *function = &model->scopes.at[self->scope];
    switch (field.tag) {
    case ONNX_FUNCTION_NODE: read_node(self, &field); break;
    case ONNX_FUNCTION_NAME: function->name = uk_intern_field(model, &field); break;
    case ONNX_FUNCTION_DOMAIN: function->domain = domain_of(self, uk_field_bytes(&model->source, &field)); break;
    case ONNX_FUNCTION_OVERLOAD: function->overload = uk_intern_field(model, &field); break;
    case ONNX_FUNCTION_INPUT: add_value(self, UK_VALUE_INPUT, &field, name_in(self, &field)); break;
    case ONNX_FUNCTION_OUTPUT: add_value(self, UK_VALUE_OUTPUT, &field, name_in(self, &field)); break;
    case ONNX_FUNCTION_VALUE_INFO: add_named(self, UK_VALUE_INFO, &field, ONNX_VALUE_NAME); break;
    case ONNX_FUNCTION_OPSET: read_opset(self, &field); break;
    case ONNX_FUNCTION_DEFAULT: read_default(self, &field, 0); break;
    default: break;
    }
  }
}

static void read_training_step(const reader *self, const uk_field *message, uint32_t step) {
  uk_model *model = self->model;
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  uk_scope graph = {.span = message->span, .position = step, .owner = UK_NONE};
  bool has_initialization = false, has_algorithm = false;
  for (uk_field field; uk_next(&cursor, &field);) {
    /* The specification's default for either graph is an empty one. */
    has_initialization |= field.tag == ONNX_TRAINING_INITIALIZATION && field.value.end > field.value.start;
    has_algorithm |= field.tag == ONNX_TRAINING_ALGORITHM && field.value.end > field.value.start;
    if (field.tag != ONNX_TRAINING_INITIALIZATION_BINDING && field.tag != ONNX_TRAINING_UPDATE_BINDING) continue;
    uk_cursor pair = uk_enter(&cursor, &field);
    uk_onnx_training_binding binding = {.step = step, .is_update = field.tag == ONNX_TRAINING_UPDATE_BINDING};
    binding.key = uk_intern(&model->names, uk_find_bytes(pair, ONNX_PAIR_KEY));
    binding.value = uk_intern(&model->names, uk_find_bytes(pair, ONNX_PAIR_VALUE));
    uk_add_weight(model, 1);
    UK_PUSH(model->arena, self->details->bindings, binding);
  }
  graph.kind = UK_SCOPE_INITIALIZATION;
  graph.part_tag = ONNX_TRAINING_INITIALIZATION;
  graph.parent = UK_NONE;
  if (has_initialization) uk_add_scope(model, graph);
  graph.kind = UK_SCOPE_ALGORITHM;
  graph.part_tag = ONNX_TRAINING_ALGORITHM;
  graph.parent = 0;
  if (has_algorithm) uk_add_scope(model, graph);
}

static void read_model_fields(reader *self) {
  uk_model *model = self->model;
  uk_add_scope(model,
               (uk_scope){.kind = UK_SCOPE_MAIN, .part_tag = ONNX_MODEL_GRAPH, .parent = UK_NONE, .owner = UK_NONE});
  uk_scope function = {.kind = UK_SCOPE_FUNCTION, .parent = UK_NONE, .owner = UK_NONE};
  uint32_t steps = 0;
  uk_cursor cursor = uk_open_file(&model->source, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_MODEL_IR_VERSION) self->details->ir_version = (int64_t)field.varint;
    if (field.tag == ONNX_MODEL_OPSET) read_opset(self, &field);
    if (field.tag == ONNX_MODEL_TRAINING) read_training_step(self, &field, steps++);
    if (field.tag != ONNX_MODEL_FUNCTION) continue;
    function.span = field.span;
    uk_add_scope(model, function);
    function.position++;
  }
}

void uk_onnx_read(uk_model *model) {
  reader self = {.model = model, .details = UK_NEW(model->arena, uk_onnx_details, 1)};
  model->details = self.details;
  self.constant = uk_intern(&model->names, uk_bytes_of("Constant"));
  self.standard_domain = uk_intern(&model->names, uk_bytes_of("ai.onnx"));
  read_model_fields(&self);
  model->implied_opset = self.details->ir_version < 3;
  for (; self.scope < model->scopes.count; self.scope++) {
    uk_begin_scope(model, self.scope);
    uk_parts parts = uk_parts_of(model, self.scope);
    for (uk_cursor part; uk_next_part(&parts, &part);)
      (model->scopes.at[self.scope].kind == UK_SCOPE_FUNCTION ? read_function : read_graph)(&self, part);
    uk_end_scope(model, self.scope);
  }
  uk_onnx_list_side_files(model);
}
