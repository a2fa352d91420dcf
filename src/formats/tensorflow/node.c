/* Reads a NodeDef, and of its attributes only those that name a function, a frame or another node. */
#include "base/limits.h"
#include "formats/tensorflow/tensorflow.h"

static const struct {
  const char *op;
  uk_role role;
} roles[] = {
    {"Const", UK_ROLE_CONSTANT},
    {"Placeholder", UK_ROLE_PLACEHOLDER},
    {"Merge", UK_ROLE_MERGE},
    {"RefMerge", UK_ROLE_MERGE},
    {"_XlaMerge", UK_ROLE_MERGE},
    {"NextIteration", UK_ROLE_NEXT_ITERATION},
    {"RefNextIteration", UK_ROLE_NEXT_ITERATION},
    {"Enter", UK_ROLE_ENTER},
    {"RefEnter", UK_ROLE_ENTER},
    {"Exit", UK_ROLE_EXIT},
    {"RefExit", UK_ROLE_EXIT},
};

void uk_tf_prepare_nodes(uk_tf_reader *self) {
  uk_names *names = &self->model->names;
  self->roles.arena = self->scratch;
  for (size_t i = 0; i < UK_COUNT(roles); i++)
    uk_name_mark(&self->roles, uk_intern(names, uk_bytes_of(roles[i].op)), roles[i].role);
  self->class_attr = uk_intern(names, uk_bytes_of("_class"));
  self->frame_attr = uk_intern(names, uk_bytes_of("frame_name"));
}

void uk_tf_limit_depth(const uk_tf_reader *self, uint32_t depth) {
  if (depth > UK_MAX_NESTING)
    uk_refuse(self->scratch->job, UK_PAST_LIMIT, "the model is past the limit of %d levels of nested messages",
              UK_MAX_NESTING);
}

void uk_tf_push_entry(uk_tf_reader *self, const uk_cursor *holder, const uk_field *entry) {
  uk_tf_map_entry read = {0};
  uk_cursor cursor = uk_enter(holder, entry);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == TF_MAP_KEY) read.key = uk_intern_field(self->model, &field);
    if (field.tag == TF_MAP_VALUE) read.value = field;
  }
  UK_PUSH(self->scratch, self->entries, read);
}

void uk_tf_keep_last_entries(uk_tf_reader *self, uint32_t first) {
  if (self->entries.count - first < 2) return;
  uk_tf_map_entry *entries = self->entries.at;
  uint32_t generation = ++self->generation, start = self->entries.count;
  for (uint32_t i = self->entries.count; i-- > first;)
    if (uk_name_mark(&self->seen, entries[i].key, generation) != generation) entries[--start] = entries[i];
  memmove(entries + first, entries + start, (self->entries.count - start) * sizeof *entries);
  self->entries.count -= start - first;
}

static void read_value(uk_tf_reader *self, uk_tf_map_entry attr, uk_node *node, uint32_t depth);

/* Reads the attributes that are on the stack from `first` on. Nested ones count as part of their `outer` one. */
static void read_attributes(uk_tf_reader *self, uint32_t first, uk_name outer, uk_node *node, uint32_t depth) {
  uk_tf_keep_last_entries(self, first);
  for (uint32_t i = first; i < self->entries.count; i++) {
    uk_tf_map_entry attr = self->entries.at[i];
    if (depth > 0) attr.key = outer;
    if (attr.value.tag) read_value(self, attr, node, depth);
  }
  self->entries.count = first;
}

static void read_call(uk_tf_reader *self, uk_cursor cursor, uk_name attribute, uk_node *node, uint32_t depth) {
  uk_model *model = self->model;
  uk_tf_limit_depth(self, 3 * depth);
  uk_reference call = {.node = model->nodes.count, .attribute = attribute};
  uint32_t first = self->entries.count;
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == TF_CALL_NAME) call.name = uk_intern_field(model, &field);
    if (field.tag == TF_CALL_ATTR) uk_tf_push_entry(self, &cursor, &field);
  }
  if (call.name) UK_PUSH(model->arena, model->calls, call);
  read_attributes(self, first, attribute, node, depth + 1);
}

static void read_list(uk_tf_reader *self, uk_cursor cursor, uk_name attribute, uk_node *node, uint32_t depth) {
  uk_model *model = self->model;
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == TF_LIST_FUNCTION) read_call(self, uk_enter(&cursor, &field), attribute, node, depth);
    if (field.tag != TF_LIST_STRING || attribute != self->class_attr || depth > 0 || self->details->is_lenient)
      continue;
    uk_bytes text = uk_field_bytes(&model->source, &field);
    if (!uk_bytes_start(text, UK_TF_COLOCATION_PREFIX)) continue;
    uk_name name = uk_intern(&model->names, uk_bytes_from(text, strlen(UK_TF_COLOCATION_PREFIX)));
    UK_PUSH(model->arena, model->node_references, (uk_reference){model->nodes.count, name, attribute, UK_NONE});
  }
}

static void read_value(uk_tf_reader *self, uk_tf_map_entry attr, uk_node *node, uint32_t depth) {
  uk_cursor cursor = uk_open(&self->model->source, &attr.value, &uk__tf__attr_value__descriptor);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == TF_ATTR_FUNCTION) read_call(self, uk_enter(&cursor, &field), attr.key, node, depth);
    if (field.tag == TF_ATTR_LIST) read_list(self, uk_enter(&cursor, &field), attr.key, node, depth);
    if (field.tag == TF_ATTR_STRING && attr.key == self->frame_attr && depth == 0 && node->role == UK_ROLE_ENTER)
      node->variant = uk_intern_field(self->model, &field);
  }
}

static void read_input(uk_model *model, const uk_field *field, bool in_function) {
  uk_name written = uk_intern_field(model, field), producer = 0;
  uk_bytes text = uk_name_bytes(model, written);
  uk_tf_input input = uk_tf_parse_input(text, in_function);
  if (input.is_well_formed)
    producer = input.producer.length == text.length ? written : uk_intern(&model->names, input.producer);
  uk_add_use(model, producer, written, input.is_control ? UK_USE_CONTROL : UK_USE_DATA);
}

void uk_tf_read_node(uk_tf_reader *self, const uk_field *message) {
  uk_model *model = self->model;
  bool in_function = model->scopes.at[self->scope].kind == UK_SCOPE_FUNCTION;
  uk_node *node = uk_begin_node(model, self->scope, message->span);
  uint32_t first_attr = self->entries.count;
  uk_cursor cursor = uk_open(&model->source, message, &uk__tf__node_def__descriptor);
  for (uk_field field; uk_next(&cursor, &field);) {
    switch (field.tag) {
    case TF_NODE_NAME: node->name = uk_intern_field(model, &field); break;
    case TF_NODE_OP: node->op = uk_intern_field(model, &field); break;
    case TF_NODE_INPUT: read_input(model, &field, in_function); break;
    case TF_NODE_ATTR: uk_tf_push_entry(self, &cursor, &field); break;
    default: break;
    }
  }
  node->role = (uint8_t)uk_name_marked(&self->roles, node->op);
  uk_bytes op = uk_name_bytes(model, node->op);
  if (op.at[0] == '_' && uk_bytes_among(op, "_Arg _DeviceArg _Retval _DeviceRetval _Send _Recv _HostSend _HostRecv"))
    self->details->has_runtime_nodes = true;
  node->has_attributes = self->entries.count > first_attr;
  read_attributes(self, first_attr, 0, node, 0);
  uk_add_output(model, node->name);
  uk_add_node(model, node);
}
