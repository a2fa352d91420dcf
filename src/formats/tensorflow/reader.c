/* Reads the main graph of each meta graph, with its signatures, and then the functions that the graphs hold. */
#include "formats/tensorflow/tensorflow.h"
#include "wire/text_format.h"

static void add_value(uk_tf_reader *self, uk_value value, uk_tf_declaration declaration) {
  uk_add_value(self->model, value);
  UK_PUSH(self->model->arena, self->details->declarations, declaration);
}

static void add_use(uk_tf_reader *self, uk_value_kind kind, const uk_field *field, uk_name label,
                    uk_tf_declaration declaration) {
  uk_model *model = self->model;
  uk_value value = {.span = field->span, .label = label, .scope = self->scope, .kind = (uint8_t)kind};
  if (field->tag) value.name = value.text = uk_intern_field(model, field);
  if (kind != UK_VALUE_CONTROL_OUTPUT) {
    uk_tf_input input = uk_tf_parse_input(uk_name_bytes(model, value.text), kind == UK_VALUE_OUTPUT);
    value.name = input.is_well_formed && !input.is_control ? uk_intern(&model->names, input.producer) : 0;
  }
  if (value.text || kind != UK_VALUE_SIGNATURE) add_value(self, value, declaration);
}

/* Pushes the entries of the map with `tag`, one for each key. Returns where they start on the stack. */
static uint32_t push_map(uk_tf_reader *self, uk_cursor cursor, uint32_t tag) {
  uint32_t first = self->entries.count;
  for (uk_field field; uk_next(&cursor, &field);)
    if (field.tag == tag) uk_tf_push_entry(self, &cursor, &field);
  uk_tf_keep_last_entries(self, first);
  return first;
}

static void read_tensor_info(uk_tf_reader *self, const uk_field *info, uk_name label, uk_tf_declaration entry,
                             uint32_t depth) {
  uk_tf_declaration typed = entry;
  typed.span = info->span;
  uk_tf_limit_depth(self, 2 * depth);
  uk_cursor cursor = uk_open(&self->model->source, info, &uk__tf__tensor_info__descriptor);
  for (uk_field field, inner; uk_next(&cursor, &field);) {
    if (field.tag == TF_TENSOR_INFO_NAME) add_use(self, UK_VALUE_SIGNATURE, &field, label, typed);
    if (field.tag != TF_TENSOR_INFO_SPARSE && field.tag != TF_TENSOR_INFO_COMPOSITE) continue;
    for (uk_cursor parts = uk_enter(&cursor, &field); uk_next(&parts, &inner);) {
      if (field.tag == TF_TENSOR_INFO_COMPOSITE && inner.tag == TF_COMPOSITE_COMPONENT)
        read_tensor_info(self, &inner, label, entry, depth + 1);
      if (field.tag == TF_TENSOR_INFO_SPARSE && uk_field_wire(&inner) == UK_WIRE_LENGTH && uk_field_number(&inner) &&
          inner.tag <= TF_SPARSE_LAST_NAME)
        add_use(self, UK_VALUE_SIGNATURE, &inner, label, entry);
    }
  }
}

static void read_signature_side(uk_tf_reader *self, uk_tf_map_entry signature, uint32_t tag) {
  uk_model *model = self->model;
  uint32_t first = push_map(self, uk_open(&model->source, &signature.value, &uk__tf__signature_def__descriptor), tag);
  for (uint32_t i = first; i < self->entries.count; i++) {
    uk_tf_map_entry tensor = self->entries.at[i];
    const char *label =
        uk_format(self->scratch, "%s \"%s\" of signature \"%s\"", tag == TF_SIGNATURE_INPUT ? "input" : "output",
                  uk_show(self->scratch, uk_name_bytes(model, tensor.key)),
                  uk_show(self->scratch, uk_name_bytes(model, signature.key)));
    uk_tf_declaration entry = {.signature = signature.key, .key = tensor.key, .is_output = tag == TF_SIGNATURE_OUTPUT};
    if (tensor.value.tag) read_tensor_info(self, &tensor.value, uk_intern(&model->names, uk_bytes_of(label)), entry, 0);
  }
  self->entries.count = first;
}

static void read_saver(uk_model *model, uk_cursor saver, uk_tf_graph *graph) {
  graph->has_saver = graph->has_old_checkpoint = true;
  for (uk_field field; uk_next(&saver, &field);) {
    if (field.tag == TF_SAVER_FORMAT) graph->has_old_checkpoint = field.varint != UK__TF__CHECKPOINT_FORMAT_VERSION__V2;
    if (field.tag != TF_SAVER_PREFIX && field.tag != TF_SAVER_RESTORE) continue;
    uk_tf_input tensor = uk_tf_parse_input(uk_name_bytes(model, uk_intern_field(model, &field)), false);
    if (tensor.is_well_formed)
      *(field.tag == TF_SAVER_PREFIX ? &graph->prefix_node : &graph->restore_node) =
          uk_intern(&model->names, tensor.producer);
  }
}

static void read_meta_graph(uk_tf_reader *self, uk_cursor meta, uk_tf_graph *graph) {
  uk_model *model = self->model;
  uk_text tags = {.arena = self->scratch};
  uint32_t first = self->entries.count;
  for (uk_field field, tag; uk_next(&meta, &field);) {
    if (field.tag == TF_META_OBJECT_GRAPH) model->scopes.at[self->scope].has_objects = true;
    if (field.tag == TF_META_SIGNATURE) uk_tf_push_entry(self, &meta, &field);
    if (field.tag == TF_META_SAVER) read_saver(model, uk_enter(&meta, &field), graph);
    if (field.tag != TF_META_INFO) continue;
    for (uk_cursor info = uk_enter(&meta, &field); uk_next(&info, &tag);) {
      if (tag.tag == TF_INFO_VERSION) graph->written_by = uk_intern_field(model, &tag);
      if (tag.tag != TF_INFO_TAG) continue;
      if (tags.count > 0) uk_put(&tags, ",");
      uk_append(&tags, uk_field_bytes(&model->source, &tag));
    }
  }
  model->scopes.at[self->scope].attribute = uk_intern(&model->names, uk_text_bytes(&tags));
  uk_tf_keep_last_entries(self, first);
  for (uint32_t i = first; i < self->entries.count; i++) {
    if (!self->entries.at[i].value.tag) continue;
    read_signature_side(self, self->entries.at[i], TF_SIGNATURE_INPUT);
    read_signature_side(self, self->entries.at[i], TF_SIGNATURE_OUTPUT);
  }
  self->entries.count = first;
}

static void read_main_graph(uk_tf_reader *self) {
  uk_model *model = self->model;
  uk_scope function = {.kind = UK_SCOPE_FUNCTION, .parent = UK_NONE, .owner = UK_NONE, .main = self->scope};
  uk_parts parts = uk_parts_of(model, self->scope);
  uk_tf_graph about = {0};
  if (model->scopes.at[self->scope].part_tag) read_meta_graph(self, parts.holder, &about);
  for (uk_cursor graph; uk_next_part(&parts, &graph);) {
    uint64_t prefetched_to = 0;
    for (uk_field field, inner; uk_next(&graph, &field);) {
      uk_prefetch_names(model, &graph, &prefetched_to);
      if (field.tag == TF_GRAPH_NODE) uk_tf_read_node(self, &field);
      if (field.tag == TF_GRAPH_VERSIONS && uk_find_last(uk_enter(&graph, &field), TF_VERSIONS_PRODUCER, &inner))
        about.producer = (uint32_t)UK_MAX((int32_t)inner.varint, 0);
      if (field.tag != TF_GRAPH_LIBRARY) continue;
      for (uk_cursor library = uk_enter(&graph, &field); uk_next(&library, &inner);) {
        if (inner.tag != TF_LIBRARY_FUNCTION) continue;
        function.span = inner.span;
        uk_add_scope(model, function);
        function.position++;
      }
    }
  }
  UK_PUSH(model->arena, self->details->graphs, about);
}

typedef UK_LIST(uk_tf_declaration) declarations;

/* Adds the arguments as values, and collects the outputs. */
static void read_function_signature(uk_tf_reader *self, uk_cursor signature, declarations *outputs) {
  uk_model *model = self->model;
  for (uk_field field; uk_next(&signature, &field);) {
    if (field.tag == TF_OP_NAME) model->scopes.at[self->scope].name = uk_intern_field(model, &field);
    if (field.tag != TF_OP_INPUT && field.tag != TF_OP_OUTPUT) continue;
    uk_tf_declaration declaration = {.span = field.span, .is_output = field.tag == TF_OP_OUTPUT};
    uk_cursor argument = uk_enter(&signature, &field);
    for (uk_field part; uk_next(&argument, &part);) {
      if (part.tag == TF_ARGUMENT_NAME) declaration.key = uk_intern_field(model, &part);
      if (part.tag == TF_ARGUMENT_NUMBER_ATTR || part.tag == TF_ARGUMENT_TYPE_LIST_ATTR)
        declaration.is_list |= uk_field_bytes(&model->source, &part).length > 0;
    }
    uk_name name = declaration.key;
    if (declaration.is_output)
      UK_PUSH(self->scratch, *outputs, declaration);
    else
      add_value(self, (uk_value){.span = field.span, .name = name, .text = name, .scope = self->scope}, declaration);
  }
}

/* Adds each output with its `ret` entry, or with no text if it has none. Surplus entries are ignored. */
static void read_returns(uk_tf_reader *self, uk_cursor function, const declarations *outputs) {
  uint32_t first = push_map(self, function, TF_FUNCTION_RET);
  uint32_t base = self->generation + 1; /* marks from here on are places on the stack */
  self->generation += self->entries.count - first;
  for (uint32_t i = first; i < self->entries.count; i++)
    uk_name_mark(&self->seen, self->entries.at[i].key, base + i - first);
  for (uint32_t i = 0; i < outputs->count; i++) {
    uk_name output = outputs->at[i].key;
    uint32_t mark = uk_name_marked(&self->seen, output);
    uk_field ret = mark >= base ? self->entries.at[first + mark - base].value : (uk_field){0};
    add_use(self, UK_VALUE_OUTPUT, &ret, output, outputs->at[i]);
  }
  self->entries.count = first;

  push_map(self, function, TF_FUNCTION_CONTROL_RET);
  for (uint32_t i = first; i < self->entries.count; i++)
    add_use(self, UK_VALUE_CONTROL_OUTPUT, &self->entries.at[i].value, self->entries.at[i].key, (uk_tf_declaration){0});
  self->entries.count = first;
}

static void read_function(uk_tf_reader *self) {
  uk_cursor function = uk_parts_of(self->model, self->scope).holder, cursor = function;
  declarations outputs = {0};
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == TF_FUNCTION_SIGNATURE) read_function_signature(self, uk_enter(&cursor, &field), &outputs);
    if (field.tag == TF_FUNCTION_NODE) uk_tf_read_node(self, &field);
  }
  read_returns(self, function, &outputs);
}

static void add_main_graphs(uk_model *model, uk_cursor file) {
  uk_scope graph = {.kind = UK_SCOPE_MAIN, .parent = UK_NONE, .owner = UK_NONE};
  graph.part_tag = model->container == &uk_tf_graph_def ? 0 : TF_META_GRAPH;
  if (!model->container->has_meta_graphs) {
    uk_add_scope(model, graph);
    return;
  }
  for (uk_field field; uk_next(&file, &field);) {
    if (field.tag != TF_SAVED_MODEL_META_GRAPH) continue;
    graph.span = field.span;
    uk_add_scope(model, graph);
    graph.position++;
  }
  if (model->scopes.count == 0)
    uk_fail(model->arena->job, UNKNOT_UNREADABLE, "the file is a SavedModel that holds no meta graph");
}

void uk_tf_read_with(uk_model *model, uk_tf_details details) {
  uk_cursor file = uk_open_file(&model->source, model->container->schema);
  if (model->source.text) uk_text_validate(file);

  uk_tf_reader self = {.model = model, .scratch = uk_arena_new(model->arena->job)};
  model->details = self.details = UK_NEW(model->arena, uk_tf_details, 1);
  *self.details = details;
  self.seen.arena = self.scratch;
  uk_tf_prepare_nodes(&self);
  add_main_graphs(model, file);
  for (; self.scope < model->scopes.count; self.scope++) {
    uk_begin_scope(model, self.scope);
    (model->scopes.at[self.scope].kind == UK_SCOPE_MAIN ? read_main_graph : read_function)(&self);
    uk_end_scope(model, self.scope);
  }
  uk_arena_free(self.scratch);
}

void uk_tf_read(uk_model *model) { uk_tf_read_with(model, (uk_tf_details){0}); }
