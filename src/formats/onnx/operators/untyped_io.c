/* Inputs, outputs and other declarations whose type is missing or invalid. */
#include "formats/onnx/operators/checks.h"
#include "infer/infer.h"
#include "infer/proof.h"

typedef enum gap { SOUND, NO_TYPE, NO_ELEMENT, STRANGE_ELEMENT, NO_SHAPE, GAP_COUNT } gap;
typedef enum place { INPUT, DEFAULT, OUTPUT, INFO, PLACE_COUNT } place;

static const uint8_t refusals[PLACE_COUNT][GAP_COUNT] = {
    [INPUT] = {0, UK_BY_BOTH, UK_BY_BOTH, UK_BY_BOTH, UK_BY_CHECKER},
    [DEFAULT] = {0, UK_BY_CHECKER, UK_BY_BOTH, UK_BY_BOTH, UK_BY_CHECKER},
    [OUTPUT] = {0, UK_BY_CHECKER, UK_BY_RUNTIME, UK_BY_BOTH, UK_BY_CHECKER},
    [INFO] = {0, 0, UK_BY_RUNTIME, UK_BY_BOTH, 0},
};

/* A subgraph may leave a type out, but may not state an empty one. */
static unsigned refusal_of(const uk_value *value, place where, gap lack) {
  return value->scope == 0 ? refusals[where][lack] : lack == NO_ELEMENT ? UK_BY_RUNTIME : UK_BY_NOBODY;
}

static gap gap_in(uk_type type) {
  if (type.kind == UK_NO_TYPE) return NO_TYPE;
  bool lacks_shape = uk_type_is_tensor(type) && !type.has_rank;
  while (uk_type_has_item(type)) type = *type.item;
  if (uk_type_is_tensor(type) && !type.element) return type.has_strange_element ? STRANGE_ELEMENT : NO_ELEMENT;
  return lacks_shape ? NO_SHAPE : SOUND;
}

static const char *help_for(uk_diagnosis *diagnosis, const uk_value *value, place where, gap lack) {
  uk_type type = uk_proven_type(diagnosis->arena, diagnosis->inference, value->definition);
  if (where == INFO) return "Remove the value_info, which no tool needs.";
  if (where == OUTPUT && uk_type_is_complete(type) && (lack != NO_SHAPE || type.has_rank))
    return uk_format(diagnosis->arena, "Declare %s as %s, which is what the graph makes.",
                     uk_show_name(diagnosis->arena, diagnosis->model, value->name),
                     uk_show_inferred_type(diagnosis->arena, diagnosis->inference, type));
  if (lack == NO_SHAPE)
    return "Declare a shape. A dimension may be a name or be left open, but their number must be given.";
  return "Declare its element type and shape, as onnx.helper.make_tensor_value_info does.";
}

static uk_finding *report(uk_onnx_state *self, uk_fault_record fault, place where, gap lack) {
  static const char *const lacks[GAP_COUNT] = {"", "no type", "no element type",
                                               "an element type that is no known type", "no shape"};
  static const char *const places[PLACE_COUNT] = {"input", "input", "output", "value_info of"};
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  const uk_value *value = &model->values.at[fault.index];
  bool may_be_newer =
      lack == STRANGE_ELEMENT && uk_onnx_ir_version(model) > uk_onnx_find_release(UK_ONNX_CHECKER, 0)->ir;
  unsigned refusal = may_be_newer ? UK_BY_NOBODY : refusal_of(value, where, lack);
  uk_finding *finding =
      uk_onnx_report_in_scope(self, fault, refusal, value->scope,
                              uk_format(diagnosis->arena, "the %s %s has %s", places[where],
                                        uk_show_name(diagnosis->arena, model, value->name), lacks[lack]));
  if (!finding) return NULL;
  finding->value = value->name;
  finding->help = help_for(diagnosis, value, where, lack);
  if (refusal == UK_BY_CHECKER)
    uk_add_note(diagnosis, finding, "onnx.checker refuses this, and ONNX Runtime does without.");
  if (refusal == UK_BY_RUNTIME)
    uk_add_note(diagnosis, finding, "ONNX Runtime reports this as \"Invalid tensor data type 0\".");
  return finding;
}

void uk_onnx_check_declared_types(uk_onnx_state *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_model *model = diagnosis->model;
  if (diagnosis->settings.level < uk_rule_untyped_io.level) return;
  uk_arena *scratch = uk_arena_new(model->arena->job);
  uk_finding *findings[2][PLACE_COUNT][GAP_COUNT] = {0}; /* one for a gap in the main graph, and one for it below */
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (model->scopes.at[value->scope].root != 0 || model->scopes.at[value->scope].is_training) continue;
    bool is_used_info =
        value->kind == UK_VALUE_INFO && value->definition != UK_NONE && !uk_ref_value(model, value->definition);
    if (value->kind != UK_VALUE_INPUT && value->kind != UK_VALUE_OUTPUT && !is_used_info) continue;
    place where = is_used_info ? INFO : value->kind == UK_VALUE_OUTPUT ? OUTPUT : value->paired ? DEFAULT : INPUT;
    uk_arena_clear(scratch);
    gap lack = gap_in(uk_declared_type(scratch, model, v));
    if (!refusal_of(value, where, lack)) continue;

    uk_finding **finding = &findings[value->scope != 0][where][lack];
    uk_fault_record fault = {.kind = lack == NO_SHAPE ? UK_ONNX_UNRANKED_VALUE : UK_ONNX_UNTYPED_VALUE,
                             .index = v,
                             .node = UK_NONE,
                             .finding = *finding};
    if (*finding) {
      (*finding)->count = UK_MAX((*finding)->count, 1) + 1;
      UK_PUSH(diagnosis->arena, self->diagnosis->faults, fault);
    } else {
      *finding = report(self, fault, where, lack);
    }
    if (*finding && uk_wants_site(*finding))
      uk_add_declaration(diagnosis, *finding, value->scope,
                         uk_format(diagnosis->arena, "%s %s",
                                   where == INFO     ? "value_info"
                                   : where == OUTPUT ? "output"
                                                     : "input",
                                   uk_show_name(scratch, model, value->name)));
  }
  uk_arena_free(scratch);
}

const uk_rule uk_rule_untyped_io = {
    .name = "untyped-io",
    .summary = "An input or an output has no type.",
    .meaning =
        "Each input and output of the main graph must declare an element type and a shape. ONNX Runtime needs only the "
        "inputs' element types, "
        "but refuses any declaration whose element type is 0. Tools that cut a graph often leave the new ends untyped.",
    .example = "input: pixels    # no type",
    .cure = "Declare the type. For an output, the finding gives the one that is inferred.",
    .level = UNKNOT_LEVEL_TYPES,
    .format = &uk_onnx,
};
