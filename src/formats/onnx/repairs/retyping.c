/* Widening a constant of indices or sizes is safe. Any other conversion is a guess, which must keep each number's role.
 */
#include "formats/onnx/repairs/retyping.h"

#include "formats/onnx/repairs/draft.h"
#include "formats/onnx/repairs/ranges.h"

#define EACH_INPUT(i, survey, clash)                                                                                   \
  UK_EACH(i, 0, (survey)->model->nodes.at[(clash)->node].input_count) if (uk_onnx_is_in_clash(clash, i))

static const uk_onnx_parameter *parameter_of(const uk_onnx_type_clash *clash, uint32_t input) {
  return uk_onnx_parameter_at(&clash->signature->inputs, input);
}

static uk_element element_of(const uk_onnx_type_clash *clash, uint32_t input) {
  return clash->inputs[input]->type.element;
}

static uk_ref definition_of(const uk_model *model, const uk_onnx_type_clash *clash, uint32_t input) {
  return model->uses.at[model->nodes.at[clash->node].first_input + input].definition;
}

static const uk_onnx_type_set *allowed_types(const uk_onnx_type_clash *clash) {
  return &clash->signature->constraints.at[parameter_of(clash, clash->input)->constraint].types;
}

static bool allows(const uk_onnx_type_clash *clash, uk_element element) {
  return allowed_types(clash)->elements[UK_ONNX_OF_TENSOR] >> element & 1;
}

bool uk_onnx_is_in_clash(const uk_onnx_type_clash *clash, uint32_t input) {
  const uk_onnx_parameter *parameter = parameter_of(clash, input);
  return parameter && parameter->constraint == parameter_of(clash, clash->input)->constraint &&
         clash->inputs[input]->type.kind == UK_TENSOR && element_of(clash, input);
}

/* The type that the operator, or another of its inputs, asks for in place of one that is not allowed. */
static uk_element required_element(const uk_onnx_survey *survey, const uk_onnx_type_clash *clash) {
  uk_onnx_plain_type only = uk_onnx_set_decides(allowed_types(clash));
  if (only.element) return only.form == UK_ONNX_OF_TENSOR ? only.element : UK_NO_ELEMENT;
  if (allowed_types(clash)->elements[UK_ONNX_OF_TENSOR] == (1U << UK_INT32 | 1U << UK_INT64)) return UK_INT64;
  EACH_INPUT(i, survey, clash) {
    if (!parameter_of(clash, i)->is_mixed && allows(clash, element_of(clash, i))) return element_of(clash, i);
  }
  return UK_NO_ELEMENT;
}

/* Whether the inputs of a mismatch are indices, whose type does not reach the output, or parts of a computed shape. */
static bool are_sizes(const uk_onnx_survey *survey, const uk_onnx_type_clash *clash) {
  const uk_onnx_signature *signature = clash->signature;
  uint8_t constraint = parameter_of(clash, clash->input)->constraint;
  bool are_indices = constraint != signature->inputs.at[0].constraint, has_wide = false, has_computed = false;
  for (uint32_t i = 0; i < signature->outputs.count; i++)
    are_indices &= signature->outputs.at[i].constraint != constraint;
  EACH_INPUT(i, survey, clash) {
    const uk_fact *fact = clash->inputs[i];
    has_wide |= fact->type.element == UK_INT64;
    has_computed |= fact->type.element == UK_INT64 && !fact->is_stored && fact->integers;
  }
  return has_wide && (are_indices || has_computed);
}

static bool is_number(uk_element element) { return element != UK_BOOL && uk_element_has_content(element); }

static bool needs_only_widening(uk_onnx_survey *survey, const uk_onnx_type_clash *clash) {
  EACH_INPUT(i, survey, clash) {
    uk_element element = element_of(clash, i);
    uk_tensor tensor;
    bool is_narrow = uk_element_is_integer(element) && is_number(element) && uk_element_bits(element) < 64;
    if (element != UK_INT64 &&
        !(is_narrow && uk_onnx_is_fixed(survey, definition_of(survey->model, clash, i), &tensor)))
      return false;
  }
  return true;
}

static bool is_unsigned(uk_element element) {
  return element == UK_UINT8 || element == UK_UINT16 || element == UK_UINT32 || element == UK_UINT64;
}

static bool holds_every_value(uk_element integer, uk_element other) {
  return uk_element_is_integer(other) && uk_element_bits(integer) > uk_element_bits(other) &&
         (is_unsigned(other) || !is_unsigned(integer));
}

/* Where the operator demands a type, a computed value is taken to fit it. Where there is a choice, it must. */
static bool can_convert(uk_onnx_survey *survey, const uk_onnx_type_clash *clash, uint32_t input, uk_element element) {
  uk_model *model = survey->model;
  uk_ref definition = definition_of(model, clash, input);
  uk_bytes op = uk_name_bytes(model, model->nodes.at[clash->node].op);
  uk_element own = element_of(clash, input);
  bool is_truncated = uk_element_is_float(own) && !uk_element_is_float(element);
  if (is_truncated && uk_bytes_are(op, "Div")) return false;
  uk_tensor tensor;
  bool is_stored = uk_constant_of(survey->scratch, model, definition, &tensor);
  uk_onnx_range range = is_stored ? uk_onnx_range_of(survey, &tensor, clash->reads_weights) : (uk_onnx_range){0};
  bool may_be_mask = is_stored && tensor.is_external && tensor.type.rank > 1 && uk_bytes_among(op, "Add Sub Sum Where");
  if (may_be_mask && uk_element_bits(element) < uk_element_bits(own)) return false;
  uk_onnx_literal literal;
  if (range.is_known)
    return uk_onnx_keeps_role(range, element, op, input,
                              uk_onnx_can_add_constant(model, clash->node) &&
                                  uk_onnx_convert_literal(survey, definition, element, &literal));
  if (uk_element_is_float(element))
    return !clash->too_narrow || !(clash->too_narrow[uk_definition_index(model, definition)] >> element & 1);
  return clash->code == UK_CODE_TYPE_NOT_ALLOWED || holds_every_value(element, own);
}

static bool suits(uk_onnx_survey *survey, const uk_onnx_type_clash *clash, uk_element element) {
  if (!is_number(element) || !allows(clash, element)) return false;
  EACH_INPUT(i, survey, clash) {
    if (element_of(clash, i) != element && !can_convert(survey, clash, i, element)) return false;
  }
  return true;
}

/* The type that was asked for. If that would harm a number, the type of another input, or else a wider one. */
static uk_element guess_element(uk_onnx_survey *survey, const uk_onnx_type_clash *clash, uk_element asked) {
  uint32_t present = 0;
  EACH_INPUT(i, survey, clash) {
    /* Behind another fault, a type may be that fault's doing. */
    if (!is_number(element_of(clash, i)) || (clash->code == UK_CODE_TYPE_MISMATCH && clash->inputs[i]->is_poisoned))
      return UK_NO_ELEMENT;
    present |= 1U << element_of(clash, i);
  }
  if (suits(survey, clash, asked)) return asked;
  if (clash->code != UK_CODE_TYPE_MISMATCH) return UK_NO_ELEMENT;
  for (uk_element element = UK_FLOAT32; element <= UK_BFLOAT16; element++)
    if (element != asked && present >> element & 1 && suits(survey, clash, element)) return element;
  bool has_floats = present & (1U << UK_FLOAT16 | 1U << UK_BFLOAT16 | 1U << UK_FLOAT32 | 1U << UK_FLOAT64);
  uk_element wider = has_floats ? UK_FLOAT32 : UK_INT64;
  return suits(survey, clash, wider) ? wider : UK_NO_ELEMENT;
}

uk_onnx_retyping uk_onnx_settle_clash(uk_onnx_survey *survey, const uk_onnx_type_clash *clash) {
  enum { WITH_NUMBERED_CAST = 6 };
  const uk_model *model = survey->model;
  if (!uk_onnx_is_in_clash(clash, clash->input) ||
      uk_opset_version(model, model->nodes.at[clash->node].scope, 0) < WITH_NUMBERED_CAST)
    return (uk_onnx_retyping){0};
  bool is_mismatch = clash->code == UK_CODE_TYPE_MISMATCH;
  uk_element asked = is_mismatch ? clash->preferred : required_element(survey, clash);
  if ((is_mismatch ? are_sizes(survey, clash) : asked == UK_INT64) && needs_only_widening(survey, clash))
    return (uk_onnx_retyping){UK_INT64, clash->code, false};
  return (uk_onnx_retyping){guess_element(survey, clash, asked), clash->code, true};
}
