/* The sizes of the model's inputs: those that the caller will feed, and symbols for the rest. */
#include "infer/inference.h"

#include "base/suggest.h"
#include "findings/record.h"
#include "model/describe.h"

bool uk_is_fed(const uk_inference *self, uk_ref definition) {
  return self->feeds.count > 0 && uk_feed_of(self, definition);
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

static void set_size_named(uk_inference *self, uk_name name, uk_size size) {
  UK_PUSH(self->arena, self->input_sizes, size);
  uk_name_mark(&self->input_names, name, self->input_sizes.count);
}

/* Whether the settings give the size of every dimension of this name. Those come first. */
static bool is_given(const uk_inference *self, uk_name name) {
  uint32_t mark = uk_name_marked(&self->input_names, name);
  return mark > 0 && mark <= self->given_names;
}

static uk_size look_up(void *context, uk_bytes text) {
  const uk_inference *self = context;
  uk_name name = uk_names_find(&self->model->names, text);
  return name == UK_NONE ? UK_SIZE_UNKNOWN : size_named(self, name);
}

static uk_size symbol_of(uk_inference *self, uk_name name, bool is_shared, uk_ref definition, uint32_t axis) {
  uk_atom atom = {.name = name,
                  .input = uk_definition_name(self->model, definition),
                  .axis = axis,
                  .may_be_empty = !(self->premises.allowed & UK_NOT_EMPTY)};
  uint64_t hash = uk_mix(atom.input, axis);
  UK_EACH_MATCH(id, &self->dimension_table, hash) {
    const uk_dimension *stated = &self->premises.dimensions.at[id];
    if (stated->input != atom.input || stated->axis != axis) continue;
    if (uk_size_is_known(stated->size)) return stated->size;
    atom.may_be_empty = true;
  }
  return uk_input_symbol(self->sizes, atom, is_shared);
}

/* First the names that are fed, then the other identifiers, and then names such as "past + 1", which build on those. */
typedef enum naming_round { FED, IDENTIFIERS, EXPRESSIONS, ROUND_COUNT } naming_round;

static void name_dimensions(uk_inference *self, uk_ref input, uk_type declared, naming_round round) {
  const uk_feed *fed = uk_feed_of(self, input);
  if (!declared.has_rank || (fed != NULL) != (round == FED) || (fed && fed->type.rank != declared.rank)) return;
  for (uint32_t axis = 0; axis < declared.rank; axis++) {
    uk_name name = name_of(self, declared.dims[axis]);
    if (!name || is_given(self, name)) continue;
    if (!fed && uk_is_identifier(uk_name_bytes(self->model, name)) != (round == IDENTIFIERS)) continue;
    uint32_t mark = uk_name_marked(&self->input_names, name);
    if (mark && fed && self->input_sizes.at[mark - 1] != fed->type.dims[axis])
      self->input_sizes.at[mark - 1] = UK_SIZE_UNKNOWN;
    if (mark && !fed) (void)uk_assume(self, UK_EQUAL_NAMES);
    if (mark) continue;
    uk_size size = fed ? fed->type.dims[axis] : UK_SIZE_UNKNOWN;
    if (round == EXPRESSIONS) {
      size = uk_parse_size(self->sizes, uk_name_bytes(self->model, name), look_up, self);
      if (uk_size_is_number(size) && size < 0) size = UK_SIZE_UNKNOWN;
      if (uk_size_is_known(size)) (void)uk_assume(self, UK_EQUAL_NAMES);
    }
    set_size_named(self, name, uk_size_is_known(size) ? size : symbol_of(self, name, true, input, axis));
  }
}

static void give_dimension(uk_inference *self, const unknot_dim *dim, const uk_type *declared, uint32_t count) {
  uk_arena *arena = self->arena;
  uk_name wanted = uk_names_find(&self->model->names, uk_bytes_of(dim->name));
  const char *shown = uk_show(arena, uk_bytes_of(dim->name));
  if (wanted != UK_NONE && is_given(self, wanted))
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the size of %s is given twice", shown);
  uk_suggestion meant = {.word = uk_bytes_of(dim->name)};
  for (const uk_type *type = declared; type < declared + count; type++) {
    for (uint32_t axis = 0; type->has_rank && axis < type->rank; axis++) {
      if (uk_size_kind_of(type->dims[axis]) != UK_SIZE_IS_NAME || uk_size_index(type->dims[axis]) != wanted) continue;
      set_size_named(self, wanted, (uk_size)dim->size);
      self->given_names++;
      return;
    }
  }
  for (const uk_type *type = declared; type < declared + count; type++)
    for (uint32_t axis = 0; type->has_rank && axis < type->rank; axis++)
      if (name_of(self, type->dims[axis]))
        uk_suggest(&meant, uk_show_name(arena, self->model, uk_size_index(type->dims[axis])));
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "no input has a dimension \"%s\"%s", shown,
          meant.best ? uk_format(arena, "; did you mean %s?", meant.best) : ": 'unknot info' shows their names");
}

void uk_prepare_inputs(uk_inference *self) {
  const uk_settings *settings = &self->diagnosis->settings;
  uk_read_feeds(self);
  UK_EACH(i, 0, self->premises.dimensions.count) {
    uk_dimension stated = self->premises.dimensions.at[i];
    uk_table_add(self->arena, &self->dimension_table, uk_mix(stated.input, stated.axis), i);
  }
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_ids inputs = uk_list_inputs(scratch, self->model, false);
  uk_type *declared = UK_NEW(scratch, uk_type, inputs.count);
  UK_EACH(i, 0, inputs.count) declared[i] = uk_declared_type(scratch, self->model, inputs.at[i] & ~UK_VALUE_BIT);
  for (size_t i = 0; i < settings->dim_count && uk_assume(self, UK_FED); i++)
    give_dimension(self, &settings->dims[i], declared, inputs.count);
  for (naming_round round = FED; round < ROUND_COUNT && self->premises.allowed & UK_EQUAL_NAMES; round++)
    UK_EACH(i, 0, inputs.count) name_dimensions(self, inputs.at[i], declared[i], round);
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
    uk_name name = is_item ? 0 : name_of(self, declared.dims[i]);
    if (name && !uk_assume(self, UK_EQUAL_NAMES)) name = 0;
    dims[i] = name || uk_size_is_number(declared.dims[i]) ? declared.dims[i] : UK_SIZE_UNKNOWN;
    if (name && uk_name_marked(&self->input_names, name)) dims[i] = size_named(self, name);
  }
  declared.dims = dims;
  return declared;
}

uk_type uk_adopt_type(uk_inference *self, uk_arena *scratch, uk_type declared) {
  return adopt(self, scratch, declared, false);
}

uk_size uk_size_of_name(const uk_inference *self, uk_size declared) {
  uk_name name = name_of(self, declared);
  return name ? size_named(self, name) : UK_SIZE_UNKNOWN;
}

static uk_fact fact_of_feed(const uk_feed *feed, uk_type declared) {
  uk_fact fact = {.type = uk_tensor_type(declared.element ? declared.element : feed->type.element, feed->type.dims,
                                         feed->type.rank),
                  .is_computed = !declared.has_rank};
  for (uint32_t i = 0; declared.has_rank && i < declared.rank; i++)
    fact.is_computed |= declared.dims[i] != feed->type.dims[i];
  if (!uk_element_is_integer(fact.type.element) && fact.type.element != UK_BOOL) return fact;
  fact.integers = feed->content.at;
  fact.count = feed->content.count;
  return fact;
}

static uk_fact fact_of_declaration(uk_inference *self, uk_arena *scratch, uk_ref definition, uk_type declared) {
  /* No runtime holds the items of a sequence to their declared shape. */
  if (uk_type_has_item(declared))
    return uk_assume(self, UK_TRUE_SHAPES)
               ? (uk_fact){.type = uk_adopt_type(self, scratch, declared), .is_assumed = true}
               : (uk_fact){.type = uk_without_shape(scratch, declared)};
  uk_fact fact = {.type = declared};
  if (!declared.has_rank || declared.rank > UK_MAX_CONTENT) return fact;
  uk_size *dims = UK_NEW(scratch, uk_size, declared.rank);
  for (uint32_t axis = 0; axis < declared.rank; axis++) {
    bool is_open = !uk_size_is_number(declared.dims[axis]);
    dims[axis] = is_open ? uk_size_of_name(self, declared.dims[axis]) : declared.dims[axis];
    if (!uk_size_is_known(dims[axis]))
      dims[axis] = symbol_of(self, name_of(self, declared.dims[axis]), false, definition, axis);
    fact.is_computed |= is_open && uk_size_is_number(dims[axis]);
  }
  fact.type.dims = dims;
  return fact;
}

uk_fact uk_fed_fact(uk_inference *self, const uk_frame *frame, uk_ref definition, uk_type declared) {
  const uk_feed *feed = uk_feed_of(self, definition);
  /* An optional input is fed what it holds. */
  uk_type taken = declared.kind == UK_OPTIONAL && self->diagnosis->settings.is_whole_feed ? *declared.item : declared;
  if (feed && !uk_feed_fits(self, feed, taken, !frame->is_trial))
    return (uk_fact){.type = uk_without_shape(frame->scratch, declared), .is_poisoned = true};
  uk_fact fact = feed && !feed->is_no_tensor && !uk_type_has_item(declared)
                     ? fact_of_feed(feed, declared)
                     : fact_of_declaration(self, frame->scratch, definition, declared);
  if (fact.type.element == UK_INT64 || fact.type.element == UK_INT32) fact.indices.input = definition + 1;
  return fact;
}
