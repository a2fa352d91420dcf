/* What --input and --dim ask the inputs to be declared as. */
#include "base/suggest.h"
#include "formats/onnx/sizes/sizes.h"

static uk_bytes trimmed(uk_bytes text) {
  while (text.length > 0 && uk_is_space(text.at[0])) text = uk_bytes_from(text, 1);
  while (text.length > 0 && uk_is_space(text.at[text.length - 1])) text.length--;
  return text;
}

/* A number or a name; unknown for anything else. */
static uk_size parse_size(uk_model *model, uk_bytes text) {
  uint64_t number = 0;
  text = trimmed(text);
  if (uk_bytes_decimal(text, &number)) return (uk_size)number;
  bool is_quoted =
      text.length > 2 && (text.at[0] == '"' || text.at[0] == '\'') && text.at[text.length - 1] == text.at[0];
  if (is_quoted) text = (uk_bytes){text.at + 1, text.length - 2};
  bool is_name = text.length > 0 && (uk_is_letter(text.at[0]) || text.at[0] == '_' || text.at[0] & 0x80);
  return is_name && !uk_bytes_are(text, "None") ? uk_size_tagged(UK_SIZE_IS_NAME, uk_intern(&model->names, text))
                                                : UK_SIZE_UNKNOWN;
}

/* An x parts sizes only where it has numbers alone around it: "1x3x64x64". */
static bool is_product(uk_bytes text) {
  for (size_t i = 0; i < text.length; i++)
    if (!uk_is_digit(text.at[i]) && !uk_is_space(text.at[i]) && uk_lower(text.at[i]) != 'x') return false;
  return text.length > 0 && uk_is_digit(text.at[0]);
}

/* "[batch,3]", "(2,)", "2,5" or "2x5", perhaps after the name of an element type. It has no rank if it is none. */
static uk_type parse_type(uk_arena *arena, uk_model *model, uk_bytes text) {
  size_t bracket = UK_MIN(uk_bytes_find(text, "["), uk_bytes_find(text, "("));
  bool is_bracketed = bracket<text.length, is_valid = text.length> 0;
  uk_element element = UK_NO_ELEMENT;
  if (is_bracketed) {
    element = uk_element_named(trimmed((uk_bytes){text.at, bracket}));
    if ((bracket > 0 && !element) || text.at[text.length - 1] != (text.at[bracket] == '[' ? ']' : ')'))
      return (uk_type){0};
    text = trimmed((uk_bytes){text.at + bracket + 1, text.length - bracket - 2});
  }
  char separator = is_product(text) ? 'x' : ',';
  UK_LIST(uk_size) dims = {0};
  while (is_valid && text.length > 0) {
    size_t end = 0;
    while (end < text.length && uk_lower(text.at[end]) != separator) end++;
    UK_PUSH(arena, dims, parse_size(model, (uk_bytes){text.at, end}));
    is_valid = uk_size_is_known(dims.at[dims.count - 1]) && dims.count <= UK_MAX_CONTENT &&
               (end + 1 != text.length || separator == ',') &&
               (is_bracketed || dims.count > 1 || end < text.length || uk_size_is_number(dims.at[0]));
    text = uk_bytes_from(text, UK_MIN(end + 1, text.length));
  }
  return is_valid ? uk_tensor_type(element, dims.at, dims.count) : (uk_type){0};
}

static _Noreturn void fail_on_name(uk_arena *arena, const char *what, const uk_suggestion *meant) {
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the model has no %s \"%s\"%s", what, uk_show(arena, meant->word),
          meant->best ? uk_format(arena, "; did you mean %s?", meant->best) : "; 'unknot info' lists its inputs");
}

static _Noreturn void fail_on_input(uk_arena *arena, const uk_model *model, uk_onnx_new_inputs all, const char *name) {
  uk_suggestion meant = {.word = uk_bytes_of(name)};
  for (uint32_t i = 0; i < all.count; i++)
    uk_suggest(&meant, uk_show_name(arena, model, model->values.at[all.at[i].value].name));
  fail_on_name(arena, "input", &meant);
}

static void read_shape(uk_arena *arena, uk_model *model, uk_onnx_new_input *input, const unknot_input *given) {
  const char *name = uk_show(arena, uk_bytes_of(given->name));
  const char *old = uk_show_type(arena, &model->names, input->old, NULL, NULL);
  uk_type type = parse_type(arena, model, trimmed(uk_bytes_of(given->shape)));
  if (input->is_given) uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the shape of %s is given twice", name);
  if (!type.has_rank)
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT,
            "\"%s\" is no shape for %s: write a number to fix a size and a name to free it, as in [batch,3,640,640]",
            uk_show(arena, uk_bytes_of(given->shape)), name);
  if (input->old.kind != UK_TENSOR || (type.element && type.element != input->old.element) ||
      (input->old.has_rank && type.rank != input->old.rank))
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT,
            "%s is declared as %s, and convert changes only its sizes: it cannot become %s", name, old,
            uk_show(arena, uk_bytes_of(given->shape)));
  input->asked = uk_tensor_type(input->old.element, type.dims, type.rank);
  input->is_given = true;
}

/* Gives each name that has a number that number, and notes which were met. */
static void fix_names(uk_arena *arena, uk_type *type, const uk_settings *asked, const uk_name_marks *places,
                      bool *is_met) {
  if (type->kind != UK_TENSOR || !type->has_rank) return;
  uk_size *dims = UK_NEW(arena, uk_size, type->rank);
  for (uint32_t axis = 0; axis < type->rank; axis++) {
    uk_size size = type->dims[axis];
    uint32_t place = uk_size_kind_of(size) == UK_SIZE_IS_NAME ? uk_name_marked(places, uk_size_index(size)) : 0;
    dims[axis] = place ? (uk_size)asked->dims[place - 1].size : size;
    if (place) is_met[place - 1] = true;
  }
  type->dims = dims;
}

static _Noreturn void fail_on_dim(uk_arena *arena, const uk_model *model, uk_onnx_new_inputs all, const char *name) {
  uk_suggestion meant = {.word = uk_bytes_of(name)};
  for (uint32_t i = 0; i < all.count; i++) {
    uk_type type = all.at[i].old;
    for (uint32_t axis = 0; type.kind == UK_TENSOR && axis < type.rank; axis++)
      if (uk_size_kind_of(type.dims[axis]) == UK_SIZE_IS_NAME)
        uk_suggest(&meant, uk_show_name(arena, model, uk_size_index(type.dims[axis])));
  }
  fail_on_name(arena, "input with a dimension", &meant);
}

static void read_dims(uk_arena *arena, uk_model *model, uk_onnx_new_inputs all, const uk_settings *asked) {
  uk_name_marks places = {.arena = arena};
  bool *is_met = UK_NEW(arena, bool, asked->dim_count);
  for (uint32_t i = 0; i < asked->dim_count; i++)
    if (uk_name_mark(&places, uk_intern(&model->names, uk_bytes_of(asked->dims[i].name)), i + 1))
      uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the size of %s is given twice",
              uk_show(arena, uk_bytes_of(asked->dims[i].name)));
  for (uint32_t i = 0; i < all.count; i++) {
    uk_type old = all.at[i].old;
    fix_names(arena, &old, asked, &places, is_met);
    fix_names(arena, &all.at[i].asked, asked, &places, is_met);
  }
  for (uint32_t i = 0; i < asked->dim_count; i++)
    if (!is_met[i]) fail_on_dim(arena, model, all, asked->dims[i].name);
}

uk_onnx_new_inputs uk_onnx_read_new_inputs(uk_arena *arena, uk_model *model, const uk_settings *asked) {
  uk_onnx_new_inputs all = {0};
  uk_name_marks places = {.arena = arena};
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    if (model->values.at[v].kind != UK_VALUE_INPUT) continue;
    uk_type type = uk_declared_type(arena, model, v);
    UK_PUSH(arena, all, (uk_onnx_new_input){v, type, type, false});
    uk_name_mark(&places, model->values.at[v].name, all.count);
  }
  for (size_t i = 0; i < asked->input_count; i++) {
    uint32_t place = uk_name_marked(&places, uk_names_find(&model->names, uk_bytes_of(asked->inputs[i].name)));
    if (!place) fail_on_input(arena, model, all, asked->inputs[i].name);
    read_shape(arena, model, &all.at[place - 1], &asked->inputs[i]);
  }
  if (asked->dim_count > 0) read_dims(arena, model, all, asked);
  return all;
}
