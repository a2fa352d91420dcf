#include "formats/onnx/opsets/versions.h"
#include "values/elements.h"

#include <math.h>

const uk_node *uk_onnx_node_of(const uk_onnx_draft *draft) {
  uk_node *node = UK_NEW(draft->survey->scratch, uk_node, 1);
  *node = draft->survey->model->nodes.at[draft->node];
  node->op = draft->op;
  return node;
}

/* Enough of a context for the checks of types. */
static uk_context context_of(const uk_onnx_draft *draft) {
  uk_arena *scratch = draft->survey->scratch;
  const uk_node *node = uk_onnx_node_of(draft);
  const uk_fact **inputs = UK_NEW(scratch, const uk_fact *, draft->inputs.count);
  uk_fact *facts = UK_NEW(scratch, uk_fact, (size_t)draft->output_count + draft->inputs.count);
  for (uint32_t i = 0; i < draft->output_count; i++) facts[i].type = draft->outputs[i].type;
  for (uint32_t i = 0; i < draft->inputs.count; i++) {
    facts[draft->output_count + i].type = uk_draft_input_type(draft, i);
    inputs[i] = &facts[draft->output_count + i];
  }
  return (uk_context){.model = draft->survey->model,
                      .node = node,
                      .inputs = inputs,
                      .input_count = draft->inputs.count,
                      .outputs = facts,
                      .output_count = draft->output_count};
}

static const char *violation_of_attributes(const uk_onnx_draft *draft, const uk_onnx_signature *signature) {
  for (uint32_t i = 0; i < draft->attributes.count; i++) {
    const uk_onnx_setting *given = &draft->attributes.at[i];
    const uk_onnx_attribute *defined = uk_onnx_attribute_named(signature, given->name);
    if (defined ? defined->kind != given->value.kind || defined->is_list != given->value.is_list ||
                      uk_draft_attribute(draft, given->name) != &given->value
                : !(signature->schema->flags & UK_ONNX_ANY_ATTRIBUTES) && !uk_bytes_start(given->name, "__"))
      return "has an attribute that it may not have there";
  }
  bool lacks_one = strcmp(signature->schema->name, "Split") == 0 && signature->schema->since >= 18 &&
                   !uk_draft_has_input(draft, 1) && !uk_draft_attribute(draft, uk_bytes_of("num_outputs"));
  for (uint32_t i = 0; i < signature->attributes.count; i++)
    lacks_one |=
        signature->attributes.at[i].is_required && !uk_draft_attribute(draft, signature->attributes.at[i].name);
  return lacks_one ? "lacks an attribute that is required there" : NULL;
}

static const char *violation_of_types(const uk_onnx_draft *draft, const uk_onnx_signature *signature) {
  uk_arena *scratch = draft->survey->scratch;
  uk_context context = context_of(draft);
  uk_onnx_violations found = {0};
  uk_onnx_find_type_violations(&context, signature, &found);
  if (found.count > 0)
    return uk_format(scratch, "does not take %s there",
                     uk_onnx_show_plain(scratch, uk_onnx_plain(context.inputs[found.at->index]->type)));
  for (uint32_t i = 0; i < context.output_count; i++) {
    uk_onnx_plain_type type = uk_onnx_plain(context.outputs[i].type);
    uint8_t constraint = uk_onnx_parameter_at(&signature->outputs, i)->constraint;
    if (uk_onnx_is_known(type) && !uk_onnx_set_admits(&signature->constraints.at[constraint].types, type))
      return uk_format(scratch, "cannot make %s there", uk_onnx_show_plain(scratch, type));
  }
  return NULL;
}

const char *uk_onnx_violation_of(const uk_onnx_draft *draft, const uk_onnx_signature *signature) {
  const uk_onnx_parameters *inputs = &signature->inputs;
  uint32_t outputs = draft->output_count;
  if (draft->inputs.count > inputs->most) return "has an input that it does not take there";
  if (outputs < signature->outputs.least || outputs > signature->outputs.most) return "has other outputs there";
  for (uint32_t i = 0; i < inputs->count; i++) {
    bool is_required = inputs->at[i].is_variadic ? draft->inputs.count < inputs->least : !inputs->at[i].is_optional;
    if (is_required && !uk_draft_has_input(draft, i))
      return uk_format(draft->survey->scratch, "needs its input %.*s there", UK_BYTES(inputs->at[i].name));
  }
  const char *reason = violation_of_attributes(draft, signature);
  return reason ? reason : violation_of_types(draft, signature);
}

bool uk_onnx_draft_has_kernel(const uk_onnx_draft *draft, const uk_onnx_variant *variant) {
  uk_context context = context_of(draft);
  uk_onnx_binding binding = uk_onnx_bind(&context, variant->signature);
  uint32_t count = variant->signature->constraints.count;
  if (uk_onnx_kernels_take(variant->kernels, binding.types, count)) return true;
  for (uint32_t i = 0; i < count; i++) /* the runtime casts around float16 */
    if (binding.types[i].element == UK_FLOAT16) binding.types[i].element = UK_FLOAT32;
  return uk_onnx_kernels_take(variant->kernels, binding.types, count);
}

uk_element uk_onnx_data_element(const uk_onnx_draft *draft) {
  uk_onnx_input data = uk_draft_input(draft, 0);
  return data.use == UK_NONE ? uk_draft_type_of(draft, data).element : uk_onnx_element_of(draft->survey, data.use);
}

static const char *about(const uk_onnx_step *step, const char *before, uk_bytes name, const char *after) {
  uk_arena *scratch = step->draft->survey->scratch;
  return uk_format(scratch, "%s %s %s", before, uk_show(scratch, name), after);
}

/* A bound or a filler in the type of its data. Rounding it first gives what rounding the result gave. */
static double in_type(uk_element element, double number) {
  bool overflows = element == UK_FLOAT16 && (number >= UK_FLOAT16_OVERFLOW || number <= -UK_FLOAT16_OVERFLOW);
  return overflows ? number * INFINITY : uk_onnx_round(element, number);
}

static const char *move_to_input(const uk_onnx_step *step, uk_onnx_setting given, uint32_t index) {
  uk_onnx_draft *draft = step->draft;
  uk_arena *scratch = draft->survey->scratch;
  const uk_attribute *value = &given.value;
  if (!value->integers)
    return about(step, "has an attribute", given.name, "that is empty, very long, or set by a caller");
  if (uk_draft_has_input(draft, index) || !uk_draft_has_input(draft, 0)) return "is not valid as it stands";
  bool is_float = value->kind == UK_ATTRIBUTE_FLOAT;
  uk_element element = is_float ? UK_FLOAT32 : UK_INT64;
  if (step->newer->inputs.at[index].constraint == step->newer->inputs.at[0].constraint)
    element = uk_onnx_data_element(draft);
  if (is_float && !uk_element_is_float(element))
    return about(step, "has an attribute", given.name, "that must have the type of its data, which is unknown");
  uk_content content = {value->count, is_float ? NULL : value->integers, is_float ? value->floats : NULL};
  /* TopK alone wants its one number as a vector. */
  const uk_onnx_literal *literal =
      value->is_list || uk_bytes_are(given.name, "k")
          ? uk_onnx_vector(scratch, element, content)
          : uk_onnx_scalar(scratch, element, is_float ? in_type(element, *value->floats) : (double)*value->integers);
  uk_draft_set_input(draft, index, (uk_onnx_input){.use = UK_NONE, .literal = literal});
  uk_draft_drop(draft, given.name);
  uk_draft_note(draft, "moved", given.name, " into an input");
  return NULL;
}

static const char *move_to_attribute(const uk_onnx_step *step, const uk_onnx_attribute *defined, uint32_t index) {
  uk_onnx_literal literal;
  if (!uk_draft_literal(step->draft, index, &literal))
    return about(step, "has an input", defined->name, "that is no constant, and must be an attribute there");
  uk_content content = literal.content;
  uk_attribute value = {.kind = (uint8_t)defined->kind, .is_list = defined->is_list, .count = content.count};
  if (defined->kind == UK_ATTRIBUTE_FLOAT)
    value.floats = content.floats;
  else
    value.integers = content.integers;
  bool fits = value.integers && content.count > 0 && (defined->is_list ? literal.type.rank <= 1 : content.count == 1);
  for (uint32_t i = 0; fits && content.floats && i < content.count; i++)
    fits = uk_onnx_round(UK_FLOAT32, content.floats[i]) == content.floats[i];
  if (!fits) return about(step, "has an input", defined->name, "that the attribute cannot hold");
  uk_draft_set_input(step->draft, index, UK_ONNX_OMITTED);
  uk_draft_set(step->draft, defined->name, value);
  uk_draft_note(step->draft, "moved", defined->name, " into an attribute");
  return NULL;
}

/* An attribute that the other version lacks becomes an input, or goes if it has its default. */
static const char *settle_attributes(const uk_onnx_step *step) {
  uk_onnx_draft *draft = step->draft;
  const uk_onnx_signature *from = step->is_raising ? step->older : step->newer,
                          *to = step->is_raising ? step->newer : step->older;
  for (uint32_t i = 0; i < from->attributes.count; i++) {
    const uk_onnx_attribute *defined = &from->attributes.at[i];
    const uk_attribute *given = uk_draft_attribute(draft, defined->name);
    if (!given || uk_onnx_attribute_named(to, defined->name)) continue;
    if (given->kind != defined->kind || given->is_list != defined->is_list) return "is not valid as it stands";
    uint32_t input = step->is_raising ? uk_onnx_input_for_attribute(to, defined->name) : UK_NONE;
    if (input != UK_NONE) {
      const char *reason = move_to_input(step, (uk_onnx_setting){defined->name, *given}, input);
      if (reason) return reason;
    } else if (uk_onnx_has_default_value(draft->survey->scratch, defined, given)) {
      uk_draft_drop(draft, defined->name);
      uk_draft_note(draft, "dropped", defined->name, ", which had its default");
    } else {
      return about(step, "needs its attribute", defined->name, "and may not have it there");
    }
  }
  return NULL;
}

static const char *cross(const uk_onnx_step *step) {
  const char *reason = uk_onnx_take_step(step);
  for (uint32_t i = 0; !reason && !step->is_raising && i < step->older->attributes.count; i++) {
    const uk_onnx_attribute *defined = &step->older->attributes.at[i];
    uint32_t input = uk_onnx_input_for_attribute(step->newer, defined->name);
    if (uk_draft_has_input(step->draft, input)) reason = move_to_attribute(step, defined, input);
  }
  return reason ? reason : settle_attributes(step);
}

const uk_onnx_schema *uk_onnx_version_at(uk_onnx_schemas history, int64_t opset) {
  const uk_onnx_schema *schema = uk_onnx_schema_at(history, opset, NULL);
  for (uint32_t i = 0; schema && schema->flags & UK_ONNX_DEPRECATED && i < history.count; i++)
    if (history.at[i].since == schema->since && !(history.at[i].flags & UK_ONNX_DEPRECATED)) return &history.at[i];
  return schema;
}

const char *uk_onnx_carry(uk_onnx_draft *draft, uk_onnx_schemas history, int64_t from, int64_t to) {
  uk_onnx_survey *survey = draft->survey;
  const uk_onnx_schema *now = uk_onnx_version_at(history, from), *goal = uk_onnx_version_at(history, to);
  if (now == goal) return NULL;
  if (!now) return "is no operator of its own opset";
  if (goal && goal->flags & UK_ONNX_DEPRECATED)
    return uk_format(survey->scratch, "was removed in opset %u", goal->since);
  if (!goal || !goal->known[UK_ONNX_CHECKER].last) return "does not exist there";
  /* A node with some other fault is carried along with it. */
  bool was_valid = !uk_onnx_violation_of(draft, uk_onnx_cached_signature(survey->state, now));
  for (int64_t opset = from; opset != to;) {
    opset += from < to ? 1 : -1;
    const uk_onnx_schema *next = uk_onnx_version_at(history, opset);
    if (next == now) continue;
    if (!next) return "does not exist in every opset on the way";
    const uk_onnx_signature *left = uk_onnx_cached_signature(survey->state, now),
                            *reached = uk_onnx_cached_signature(survey->state, next);
    const char *reason =
        cross(from < to ? &(uk_onnx_step){draft, left, reached, true} : &(uk_onnx_step){draft, reached, left, false});
    if (reason) return reason;
    now = next;
  }
  for (uint32_t i = 0; i < draft->inputs.count; i++)
    if (draft->inputs.at[i].literal && to < 9 && !uk_onnx_can_add_constant(survey->model, draft->node))
      return "needs a constant that this IR version and opset cannot hold";
  return was_valid ? uk_onnx_violation_of(draft, uk_onnx_cached_signature(survey->state, goal)) : NULL;
}

bool uk_onnx_differs(const uk_onnx_draft *draft, uk_onnx_schemas history, int64_t from, int64_t to) {
  uk_onnx_draft trial = uk_draft_copy(draft);
  (void)uk_onnx_carry(&trial, history, from, to);
  return trial.differs;
}

int64_t uk_onnx_differs_among(const uk_onnx_draft *draft, uk_onnx_schemas history, int64_t from, uint64_t opsets) {
  enum { BITS = 64 };
  from = UK_MAX(UK_MIN(from, BITS - 1), 1);
  for (int64_t way = -1; way <= 1; way += 2) {
    const uk_onnx_schema *tried = uk_onnx_version_at(history, from);
    for (int64_t to = from + way; to > 0 && to < BITS; to += way) {
      if (!(opsets >> to & 1) || uk_onnx_version_at(history, to) == tried) continue;
      tried = uk_onnx_version_at(history, to);
      if (uk_onnx_differs(draft, history, from, to)) return to;
    }
  }
  return 0;
}
