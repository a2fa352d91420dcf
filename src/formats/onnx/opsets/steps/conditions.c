#include "formats/onnx/opsets/steps/conditions.h"

const char *uk_step_differs(const uk_onnx_step *step, const char *how) {
  step->draft->differs = true;
  return uk_format(step->draft->survey->scratch, "%s from opset %u", how, step->newer->schema->since);
}

const char *uk_step_needs_newer(const uk_onnx_step *step, const char *what) {
  return uk_format(step->draft->survey->scratch, "needs opset %u for %s", step->newer->schema->since, what);
}

const uk_attribute *uk_step_given(const uk_onnx_step *step, const char *name) {
  return uk_draft_attribute(step->draft, uk_bytes_of(name));
}

int64_t uk_step_integer(const uk_onnx_step *step, const char *name, uint32_t index, int64_t fallback) {
  const uk_attribute *value = uk_step_given(step, name);
  if (!value) return fallback;
  return value->kind == UK_ATTRIBUTE_INT && value->integers && index < value->count ? value->integers[index]
                                                                                    : UK_SIZE_UNKNOWN;
}

bool uk_step_may_be(const uk_onnx_step *step, const char *name, const char *words) {
  const uk_attribute *value = uk_step_given(step, name);
  return value && (value->kind != UK_ATTRIBUTE_STRING || !value->strings || uk_bytes_among(value->strings[0], words));
}

bool uk_step_is_text(const uk_onnx_step *step, const char *name, const char *words) {
  return uk_step_may_be(step, name, words) && uk_step_given(step, name)->kind == UK_ATTRIBUTE_STRING &&
         uk_step_given(step, name)->strings;
}

void uk_step_set_integer(const uk_onnx_step *step, const char *name, int64_t number) {
  int64_t *value = UK_NEW(step->draft->survey->scratch, int64_t, 1);
  *value = number;
  uk_draft_set(step->draft, uk_bytes_of(name), (uk_attribute){.kind = UK_ATTRIBUTE_INT, .count = 1, .integers = value});
  uk_draft_note(step->draft, "set", uk_bytes_of(name),
                uk_format(step->draft->survey->scratch, " to %lld", (long long)number));
}

void uk_step_set_text(const uk_onnx_step *step, const char *name, const char *text) {
  uk_bytes *value = UK_NEW(step->draft->survey->scratch, uk_bytes, 1);
  *value = uk_bytes_of(text);
  uk_draft_set(step->draft, uk_bytes_of(name),
               (uk_attribute){.kind = UK_ATTRIBUTE_STRING, .count = 1, .strings = value});
  uk_draft_note(step->draft, "set", uk_bytes_of(name), uk_format(step->draft->survey->scratch, " to %s", text));
}

const char *uk_step_drop(const uk_onnx_step *step, const char *name) {
  if (uk_step_given(step, name)) uk_draft_note(step->draft, "dropped", uk_bytes_of(name), ", which is not needed");
  uk_draft_drop(step->draft, uk_bytes_of(name));
  return NULL;
}

bool uk_step_holds_only(const uk_onnx_step *step, uint32_t input, int64_t least, int64_t most) {
  uk_onnx_literal literal;
  if (!uk_draft_literal(step->draft, input, &literal) || !literal.content.integers) return false;
  for (uint32_t i = 0; i < literal.content.count; i++)
    if (literal.content.integers[i] < least || literal.content.integers[i] > most) return false;
  return literal.content.count > 0;
}

void uk_step_set_input(const uk_onnx_step *step, uint32_t index, const char *name, const uk_onnx_literal *literal) {
  uk_draft_set_input(step->draft, index, (uk_onnx_input){.use = UK_NONE, .literal = literal});
  uk_draft_note(step->draft, literal ? "wrote out" : "dropped", uk_bytes_of(name),
                literal ? "" : ", which is not needed");
}

bool uk_step_is_empty(const uk_onnx_step *step, uint32_t input) {
  uk_type type = uk_draft_input_type(step->draft, input);
  return type.has_rank && type.rank == 1 && type.dims[0] == 0;
}
