/* Stored tensors whose data does not fit their dimensions and type. Long data is judged by its length alone. */
#include "formats/onnx/operators/checks.h"
#include "infer/infer.h"
#include "wire/numbers.h"

enum { LONGEST_VARINT = 10, COUNTED_BYTES = 16384 }; /* a longer list of varints is not read */

typedef struct verdict {
  const char *words; /* that follow the tensor's name; NULL if it is sound */
  const char *note, *help;
  unsigned if_read, if_unread; /* uk_refusal */
} verdict;

static const char rewrite[] = "Write the tensor again, as onnx.numpy_helper.from_array does.";

static uint32_t field_bit(uint32_t tag) { return 1U << (tag >> 3); }

/* The numbers in the list of `tag`, as far as their length tells. */
static void count_numbers(uk_arena *arena, uk_model *model, const uk_tensor *tensor, uint32_t tag, uint64_t *least,
                          uint64_t *most) {
  *least = *most = 0;
  uk_cursor cursor = uk_open_at(&model->source, tensor->span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (!uk_field_repeats(&field, tag)) continue;
    uint64_t length = field.value.end - field.value.start;
    if (field.tag != tag && (tag & 7) == UK_WIRE_VARINT && length > COUNTED_BYTES) {
      *least += (length + LONGEST_VARINT - 1) / LONGEST_VARINT;
      *most += length;
      continue;
    }
    uint64_t count = field.tag == tag ? 1 : uk_read_numbers(arena, &model->source, &field, tag, &(uk_numbers){0}, 0);
    *least += count;
    *most += count;
  }
}

/* The likely reason for raw data of that length. */
static const char *guess_cause(uk_arena *arena, const uk_tensor *tensor, uint64_t count, uint64_t needed) {
  uint64_t length = tensor->data_length, width = uk_element_bits(tensor->type.element) / 8;
  if (tensor->type.rank == 0 && width > 0 && length > width && length % width == 0)
    return uk_format(
        arena,
        "Its dims are empty, which means one %s, and its data is enough for %s. The dims were probably left out.",
        uk_element_name(tensor->type.element), uk_number(arena, length / width));
  if (count > 0 && width > 0 && length % count == 0 && (length == 2 * needed || 2 * length == needed))
    return uk_format(arena,
                     "The data has %s for each element, and %s takes %s. The type may have been changed without "
                     "converting the data.",
                     uk_counted(arena, length / count, "byte"), uk_element_name(tensor->type.element),
                     uk_number(arena, needed / count));
  return NULL;
}

static verdict judge_length(uk_arena *arena, uk_model *model, const uk_tensor *tensor, uint64_t count) {
  uk_element element = tensor->type.element;
  uint32_t bits = uk_element_bits(element);
  uint64_t needed = count, least = tensor->data_length, most = least;
  if (bits > 0 && bits < 8) /* packed, in bytes or in numbers */
    needed = (count + 8 / bits - 1) / (8 / bits);
  else if (tensor->has_raw_data)
    needed = count > UINT64_MAX / 16 ? UINT64_MAX : count * (bits / 8);
  else if (element == UK_COMPLEX64 || element == UK_COMPLEX128)
    needed = 2 * count;
  if (!tensor->has_raw_data) count_numbers(arena, model, tensor, uk_onnx_data_tag(element), &least, &most);
  if (least <= needed && needed <= most) return (verdict){0};

  const char *unit = tensor->has_raw_data ? "byte" : element == UK_STRING ? "string" : "number";
  const char *bound = least == most ? "" : needed < least ? "at least " : "at most ";
  verdict it = {.if_read = UK_BY_BOTH, .if_unread = most == 0 || count == 0 ? UK_BY_CHECKER : UK_BY_NOBODY};
  it.words = uk_format(arena, "holds %s%s, and its type and dims call for %s", bound,
                       most ? uk_counted(arena, needed < least ? least : most, unit) : "no data",
                       uk_counted(arena, needed, unit));
  it.help = "Correct its type or dims if only they were edited. If data was lost, export the model again.";
  if (most == 0)
    it.note = tensor->data_fields
                  ? "Its data is in the field of another element type."
                  : "A model that is loaded without its external data and saved again can end up like this.";
  else if (tensor->has_raw_data)
    it.note = guess_cause(arena, tensor, count, needed);
  return it;
}

static verdict judge(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  uk_type type = tensor->type;
  uint64_t count = uk_element_count(type);
  if (type.kind != UK_TENSOR) return (verdict){0};
  if (!type.element) {
    bool may_be_newer =
        type.has_strange_element && uk_onnx_ir_version(model) > uk_onnx_find_release(UK_ONNX_CHECKER, 0)->ir;
    unsigned refusal = may_be_newer ? UK_BY_NOBODY : UK_BY_BOTH;
    return (verdict){type.has_strange_element ? "has a data_type that is no known type" : "has no data_type", NULL,
                     rewrite, refusal, refusal};
  }
  if (tensor->is_external) return (verdict){0}; /* the rules of external data have measured it */
  if (count == UINT64_MAX)
    return (verdict){"has a dimension that is negative or too large", NULL, rewrite, UK_BY_BOTH, UK_BY_NOBODY};
  if (type.element == UK_STRING && tensor->data_fields & field_bit(ONNX_TENSOR_RAW_DATA))
    return (verdict){"holds strings as raw_data, which has no form for them", NULL, rewrite, UK_BY_BOTH, UK_BY_CHECKER};
  uk_tensor plain = *tensor;
  plain.has_raw_data &= type.element != UK_STRING;
  verdict it = judge_length(arena, model, &plain, count);
  if (!it.words && tensor->data_fields & (tensor->data_fields - 1))
    return (verdict){"holds data in more than one field",
                     "ONNX Runtime reads raw_data, or else the field of the tensor's type.", rewrite, UK_BY_CHECKER,
                     UK_BY_CHECKER};
  return it;
}

static void check_initializer(uk_onnx_state *self, uk_arena *scratch, uint32_t v) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_model *model = diagnosis->model;
  const uk_value *value = &model->values.at[v];
  uk_tensor tensor;
  if (!uk_constant_of(scratch, model, v | UK_VALUE_BIT, &tensor)) return;
  self->initializers[tensor.type.element]++;
  verdict it = judge(scratch, model, &tensor);
  if (!it.words) return;

  uk_arena *arena = diagnosis->arena;
  bool is_read = value->paired || uk_onnx_is_read(self, v | UK_VALUE_BIT);
  const char *name = uk_show_name(arena, model, value->name),
             *type = uk_show_type(arena, &model->names, tensor.type, NULL, NULL);
  uk_finding *finding = uk_onnx_report_in_scope(self, (uk_fault_record){.kind = UK_ONNX_TENSOR_SIZE, .index = v},
                                                is_read ? it.if_read : it.if_unread, value->scope,
                                                uk_format(arena, "the initializer %s %s", name, it.words));
  if (!finding) return;
  finding->value = value->name;
  finding->help = is_read ? it.help : "Remove it: nothing reads it.";
  uk_add_declaration(diagnosis, finding, value->scope, uk_format(arena, "initializer %s", name));
  uk_add_operand(diagnosis, finding,
                 (uk_operand){.definition = v | UK_VALUE_BIT, .type = type, .origin = "an initializer"});
  if (it.note) uk_add_note(diagnosis, finding, uk_format(arena, "%s", it.note));
}

void uk_onnx_check_initializers(uk_onnx_state *self) {
  const uk_model *model = self->diagnosis->model;
  uk_arena *scratch = uk_arena_new(model->arena->job);
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INITIALIZER) check_initializer(self, scratch, v);
    if (value->kind == UK_VALUE_OUTPUT && value->scope == 0)
      self->output_elements |= (uint64_t)1 << uk_declared_type(scratch, self->diagnosis->model, v).element;
    uk_arena_clear(scratch);
  }
  uk_arena_free(scratch);
}

void uk_onnx_check_attribute_tensors(uk_context *context) {
  for (uint32_t i = 0; i < context->attributes.count; i++) {
    const uk_attribute *attribute = &context->attributes.at[i];
    if (attribute->kind != UK_ATTRIBUTE_TENSOR || attribute->is_list || !attribute->tensors) continue;
    verdict it = judge(context->scratch, context->model, attribute->tensors);
    if (!it.words) continue;
    bool is_unread = context->node->role == UK_ROLE_CONSTANT && context->node->output_count == 1 &&
                     !uk_onnx_is_read(context->state, context->node->first_output);
    unsigned refusal = is_unread ? it.if_unread : it.if_read;
    uk_finding *finding = uk_onnx_report(
        context, (uk_fault_record){.kind = UK_ONNX_TENSOR_SIZE, .index = i, .attribute = attribute->name},
        refusal | (it.if_read == UK_BY_CHECKER ? UK_HARMLESS : 0),
        uk_format(context->scratch, "has a tensor in its attribute %s that %s",
                  uk_show_name(context->scratch, context->model, attribute->name), it.words));
    uk_fault_note(context, finding, "The tensor is %s.", uk_type_text(context, attribute->tensors->type));
    if (it.note) uk_fault_note(context, finding, "%s", it.note);
    uk_fault_help(context, finding, "%s", it.help);
  }
}
