/* The sizes of the model's inputs: those that the caller will feed, and symbols for the rest. */
#include "infer/inference.h"

#include "base/suggest.h"
#include "model/describe.h"

enum { LISTED_INPUTS = 8 };

struct uk_feed {
  uk_ref definition;
  uk_type shape;
};

static uk_bytes trimmed(uk_bytes text) {
  while (text.length > 0 && uk_is_space(text.at[0])) text = uk_bytes_from(text, 1);
  while (text.length > 0 && uk_is_space(text.at[text.length - 1])) text.length--;
  return text;
}

/* "[2,5]", "(2, 5)", "(2,)", "2,5" or "2x5"; "[]" for a scalar. */
static uk_type parse_shape(uk_arena *arena, const unknot_input *input) {
  uk_bytes text = trimmed(uk_bytes_of(input->shape));
  bool is_bracketed = text.length >= 2 && ((text.at[0] == '[' && text.at[text.length - 1] == ']') ||
                                           (text.at[0] == '(' && text.at[text.length - 1] == ')'));
  if (is_bracketed) text = trimmed((uk_bytes){text.at + 1, text.length - 2});
  UK_LIST(uk_size) dims = {0};
  bool is_valid = is_bracketed || text.length > 0;
  while (is_valid && text.length > 0) {
    size_t end = 0;
    while (end < text.length && text.at[end] != ',' && uk_lower(text.at[end]) != 'x') end++;
    uint64_t size = 0;
    is_valid =
        uk_bytes_decimal(trimmed((uk_bytes){text.at, end}), &size) && (end + 1 != text.length || text.at[end] == ',');
    UK_PUSH(arena, dims, (uk_size)size);
    text = uk_bytes_from(text, UK_MIN(end + 1, text.length));
  }
  if (!is_valid || dims.count > UK_MAX_CONTENT)
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "\"%s\" is no shape for %s: write whole numbers, as in [2,5] or 2x5",
            uk_show(arena, uk_bytes_of(input->shape)), uk_show(arena, uk_bytes_of(input->name)));
  return uk_tensor_type(UK_NO_ELEMENT, dims.at, dims.count);
}

/* The main graph's inputs, or its placeholders. */
static uk_ids list_inputs(uk_arena *arena, const uk_model *model, bool with_placeholders) {
  uk_ids inputs = {0};
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    if (model->values.at[v].kind == UK_VALUE_INPUT) UK_PUSH(arena, inputs, v | UK_VALUE_BIT);
  }
  if (!with_placeholders) return inputs;
  UK_EACH_NODE(n, &model->scopes.at[0]) {
    if (model->nodes.at[n].role == UK_ROLE_PLACEHOLDER) UK_PUSH(arena, inputs, model->nodes.at[n].first_output);
  }
  return inputs;
}

static uk_ref find_input(const uk_inference *self, const uk_ids *inputs, const char *text) {
  const uk_model *model = self->model;
  uk_bytes wanted = uk_bytes_of(text);
  if (self->ops->port && wanted.length > 2 && strcmp(text + wanted.length - 2, ":0") == 0) wanted.length -= 2;
  uk_name name = uk_names_find(&model->names, wanted);
  for (uint32_t i = 0; i < inputs->count; i++)
    if (uk_definition_name(model, inputs->at[i]) == name) return inputs->at[i];
  uk_suggestion meant = {.word = wanted};
  uk_text known = {.arena = self->arena};
  for (uint32_t i = 0; i < inputs->count; i++) {
    const char *shown = uk_show_name(self->arena, model, uk_definition_name(model, inputs->at[i]));
    uk_suggest(&meant, shown);
    if (i <= LISTED_INPUTS) uk_print(&known, "%s%s", i ? ", " : "", i < LISTED_INPUTS ? shown : "…");
  }
  uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "the model has no input \"%s\"%s",
          uk_show(self->arena, uk_bytes_of(text)),
          meant.best      ? uk_format(self->arena, "; did you mean %s?", meant.best)
          : inputs->count ? uk_format(self->arena, ": it has %s", uk_text_string(&known))
                          : ", nor any other");
}

static const uk_type *fed_shape(const uk_inference *self, uk_ref definition) {
  uint64_t hash = uk_mix(0, definition);
  UK_EACH_MATCH(id, &self->feed_table, hash) {
    if (self->feeds.at[id].definition == definition) return &self->feeds.at[id].shape;
  }
  return NULL;
}

bool uk_is_fed(const uk_inference *self, uk_ref definition) {
  return self->feeds.count > 0 && fed_shape(self, definition);
}

/* Converters write "?", "-1" or "None" for a dimension that has no name. */
static uk_name name_of(const uk_inference *self, uk_size size) {
  if (uk_size_kind_of(size) != UK_SIZE_IS_NAME) return 0;
  uk_bytes text = uk_name_bytes(self->model, uk_size_index(size));
  if (uk_bytes_among(text, "None none null unknown")) return 0;
  for (size_t i = 0; i < text.length; i++)
    if (uk_is_letter(text.at[i]) || text.at[i] & 0x80) return uk_size_index(size);
  return 0;
}

static uk_size size_named(const uk_inference *self, uk_name name) {
  uint32_t mark = uk_name_marked(&self->input_names, name);
  return mark ? self->input_sizes.at[mark - 1] : UK_SIZE_UNKNOWN;
}

static uk_size look_up(void *context, uk_bytes text) {
  const uk_inference *self = context;
  return size_named(self, uk_names_find(&self->model->names, text));
}

/* First the names that are fed, then the other identifiers, and then names such as "past + 1", which build on those. */
typedef enum naming_round { FED, IDENTIFIERS, EXPRESSIONS, ROUND_COUNT } naming_round;

static void name_dimensions(uk_inference *self, uk_ref input, uk_type declared, naming_round round) {
  const uk_type *fed = fed_shape(self, input);
  if (!declared.has_rank || (fed != NULL) != (round == FED) || (fed && fed->rank != declared.rank)) return;
  for (uint32_t axis = 0; axis < declared.rank; axis++) {
    uk_name name = name_of(self, declared.dims[axis]);
    if (!name || (!fed && uk_is_identifier(uk_name_bytes(self->model, name)) != (round == IDENTIFIERS))) continue;
    uint32_t mark = uk_name_marked(&self->input_names, name);
    if (mark && fed && self->input_sizes.at[mark - 1] != fed->dims[axis])
      self->input_sizes.at[mark - 1] = UK_SIZE_UNKNOWN;
    self->has_shared_name |= mark && !fed;
    if (mark) continue;
    uk_size size = fed ? fed->dims[axis] : UK_SIZE_UNKNOWN;
    if (self->shares_names && round == EXPRESSIONS) {
      size = uk_parse_size(self->sizes, uk_name_bytes(self->model, name), look_up, self);
      if (uk_size_is_number(size) && size < 0) size = UK_SIZE_UNKNOWN;
      self->has_shared_name |= uk_size_is_known(size);
    }
    if (self->shares_names && !uk_size_is_known(size))
      size = uk_input_symbol(self->sizes, name, true, uk_definition_name(self->model, input), axis);
    UK_PUSH(self->arena, self->input_sizes, size);
    uk_name_mark(&self->input_names, name, self->input_sizes.count);
  }
}

void uk_prepare_inputs(uk_inference *self) {
  const uk_settings *settings = &self->diagnosis->settings;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_ids inputs = list_inputs(scratch, self->model, settings->input_count > 0);
  for (size_t i = 0; i < settings->input_count; i++) {
    struct uk_feed feed = {find_input(self, &inputs, settings->inputs[i].name),
                           parse_shape(self->arena, &settings->inputs[i])};
    if (fed_shape(self, feed.definition))
      uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "the shape of %s is given twice",
              uk_show(scratch, uk_bytes_of(settings->inputs[i].name)));
    uk_table_add(self->arena, &self->feed_table, uk_mix(0, feed.definition), self->feeds.count);
    UK_PUSH(self->arena, self->feeds, feed);
  }
  uk_type *declared = UK_NEW(scratch, uk_type, inputs.count);
  for (uint32_t i = 0; i < inputs.count; i++)
    if (inputs.at[i] & UK_VALUE_BIT) declared[i] = uk_declared_type(scratch, self->model, inputs.at[i] & ~UK_VALUE_BIT);
  for (naming_round round = FED; round < ROUND_COUNT; round++)
    for (uint32_t i = 0; i < inputs.count; i++) name_dimensions(self, inputs.at[i], declared[i], round);
  uk_arena_free(scratch);
}

/* In an item of a sequence a name tells nothing, since it may stand for another size in each item. */
static uk_type adopt(uk_inference *self, uk_arena *scratch, uk_type declared, bool is_item) {
  if (uk_type_has_item(declared)) {
    uk_type *item = UK_NEW(scratch, uk_type, 1);
    *item = adopt(self, scratch, *declared.item, true);
    declared.item = item;
  }
  if (!declared.has_rank) return declared;
  uk_size *dims = UK_NEW(scratch, uk_size, declared.rank);
  for (uint32_t i = 0; i < declared.rank; i++) {
    uk_name name = is_item || !self->shares_names ? 0 : name_of(self, declared.dims[i]);
    dims[i] = name || uk_size_is_number(declared.dims[i]) ? declared.dims[i] : UK_SIZE_UNKNOWN;
    if (name && uk_name_marked(&self->input_names, name)) dims[i] = size_named(self, name);
    self->has_shared_name |= name != 0;
  }
  declared.dims = dims;
  return declared;
}

uk_type uk_adopt_type(uk_inference *self, uk_arena *scratch, uk_type declared) {
  return adopt(self, scratch, declared, false);
}

static void report_clash(uk_inference *self, uk_ref definition, uk_type declared, uk_type fed) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_arena *arena = diagnosis->arena;
  if (diagnosis->settings.level < UNKNOT_LEVEL_SHAPES) return;
  uk_finding *finding = uk_add_finding(diagnosis, UK_CODE_INPUT_SHAPE, UNKNOT_ERROR, 0);
  if (!finding) return;
  finding->value = uk_definition_name(self->model, definition);
  const char *type = uk_show_inferred_type(arena, self, declared);
  finding->message = uk_format(arena, "input %s is declared as %s, so it cannot be fed the shape %s",
                               uk_show_name(arena, self->model, finding->value), type,
                               strchr(uk_show_inferred_type(arena, self, fed), '['));
  finding->help = declared.rank != fed.rank
                      ? uk_format(arena, "Feed a tensor with %s.", uk_counted(arena, declared.rank, "dimension"))
                      : "Feed the declared shape, or export the model again with that dimension dynamic.";
  uk_add_operand(diagnosis, finding, (uk_operand){.definition = definition, .type = type, .origin = "a graph input"});
}

uk_fact uk_fed_fact(uk_inference *self, const uk_frame *frame, uk_ref definition, uk_type declared) {
  uk_arena *scratch = frame->scratch;
  const uk_type *fed = fed_shape(self, definition);
  if (fed && uk_type_has_item(declared))
    uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "input %s is a %s, and only a tensor has a shape",
            uk_show_name(scratch, self->model, uk_definition_name(self->model, definition)),
            uk_show_inferred_type(scratch, self, declared));
  if (fed && uk_shapes_conflict(declared, *fed)) {
    if (!frame->is_trial) report_clash(self, definition, declared, *fed);
    return (uk_fact){.type = uk_without_shape(scratch, declared), .is_poisoned = true};
  }
  if (fed) {
    uk_fact fact = {.type = uk_tensor_type(declared.element, fed->dims, fed->rank), .is_computed = !declared.has_rank};
    for (uint32_t i = 0; declared.has_rank && i < declared.rank; i++)
      fact.is_computed |= declared.dims[i] != fed->dims[i];
    return fact;
  }
  /* No runtime holds the items of a sequence to their declared shape. */
  if (uk_type_has_item(declared)) return (uk_fact){.type = uk_adopt_type(self, scratch, declared), .is_assumed = true};
  if (!declared.has_rank || declared.rank > UK_MAX_CONTENT) return (uk_fact){.type = declared};
  uk_fact fact = {.type = declared};
  uk_size *dims = UK_NEW(scratch, uk_size, declared.rank);
  for (uint32_t axis = 0; axis < declared.rank; axis++) {
    uk_name name = name_of(self, declared.dims[axis]);
    dims[axis] = name ? (self->shares_names ? size_named(self, name) : UK_SIZE_UNKNOWN) : declared.dims[axis];
    fact.is_computed |= name && uk_size_is_number(dims[axis]);
    if (name ? !uk_size_is_known(dims[axis]) : !uk_size_is_number(dims[axis]))
      dims[axis] = uk_input_symbol(self->sizes, name, false, uk_definition_name(self->model, definition), axis);
  }
  fact.type.dims = dims;
  return fact;
}
