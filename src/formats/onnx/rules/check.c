/* What the common rules need to know of ONNX. */
#include "formats/onnx/repairs/repairs.h"
#include "formats/onnx/rules/rules.h"

static const char *judge_recursion(const uk_model *model, uint32_t scope, bool is_endless, unknot_severity *severity) {
  (void)model, (void)scope, (void)is_endless;
  *severity = UNKNOT_ERROR;
  return "onnx.checker accepts this in 1.21 and refuses it in 1.23. ONNX Runtime refuses it from 1.27, and before that "
         "crashes if the function is called.";
}

/* The checker looks at a model's functions as a whole from 1.23, and the runtime began to in steps. */
static unsigned if_older(const uk_diagnosis *self, uint32_t runtime_minor) {
  uint32_t version = uk_tool_version(&self->settings);
  return (version < UK_VERSION_NUMBER(1, 23) ? UK_THE_CHECKER : UK_NO_CONSUMER) |
         (version < UK_VERSION_NUMBER(1, runtime_minor) ? UK_THE_RUNTIME : UK_NO_CONSUMER);
}

static unsigned who_takes_recursion(const uk_diagnosis *self, uint32_t scope) {
  return self->settings.target && self->scopes[scope].is_uncalled ? if_older(self, 27) : UK_NO_CONSUMER;
}

bool uk_onnx_lifts_subgraph_constants(const uk_diagnosis *self) {
  return uk_target_is_among(self, UK_THE_RUNTIME) && uk_tool_version(&self->settings) < UK_VERSION_NUMBER(1, 18);
}

static unsigned who_sorts(const uk_diagnosis *self, uint32_t scope, bool has_capture, bool are_constants) {
  uk_scope_kind kind = self->model->scopes.at[scope].kind;
  bool is_lifted = kind == UK_SCOPE_SUBGRAPH && are_constants && uk_onnx_lifts_subgraph_constants(self);
  return (kind == UK_SCOPE_MAIN || is_lifted ? UK_THE_RUNTIME : UK_NO_CONSUMER) |
         (kind != UK_SCOPE_FUNCTION && !has_capture ? UK_THE_COMPILER : UK_NO_CONSUMER);
}

static uk_finding *add_duplicate_function(uk_diagnosis *self, uint32_t scope, bool are_identical) {
  bool is_taken =
      self->settings.target ? uk_target_is_among(self, if_older(self, 31) | UK_THE_COMPILER) : are_identical;
  uk_finding *finding =
      uk_add_finding(self, UK_CODE_DUPLICATE_FUNCTION, is_taken ? UNKNOT_WARNING : UNKNOT_ERROR, scope);
  if (finding)
    uk_add_note(self, finding,
                "onnx.checker accepts this in 1.21 and refuses it in 1.23. ONNX Runtime runs the last function, and "
                "from 1.31 refuses the model. TensorRT runs the first.");
  return finding;
}

static const uk_check_pass passes[] = {{UK_STAGE_SYNTAX, uk_find_onnx_uncalled},
                                       {UK_STAGE_SYNTAX, uk_check_onnx_declarations},
                                       {UK_STAGE_ORDER, uk_check_onnx_outputs},
                                       {UK_STAGE_LAST, uk_check_onnx_bindings},
                                       {0}};

const uk_check_ops uk_onnx_check = {
    .passes = passes,
    .loop_operators = {"Loop", "Scan"},
    .same_definition = uk_onnx_same_definition,
    .is_deterministic = uk_onnx_is_deterministic,
    .judge_recursion = judge_recursion,
    .who_takes_recursion = who_takes_recursion,
    .add_duplicate_function = add_duplicate_function,
    .propose_repairs = uk_onnx_propose_repairs,
    .cycle_note = "onnx.checker reports this as \"must be topologically sorted\", and ONNX Runtime as \"not acyclic\".",
    .undefined_note = "onnx.checker reports this as \"must be topologically sorted\", and ONNX Runtime refuses it too.",
    .duplicate_note =
        "onnx.checker refuses this as not in \"single static assignment\" form, and so does ONNX Runtime.",
    .duplicate_constant_note = "onnx.checker and TensorRT refuse this. ONNX Runtime runs it, with the last definition.",
    .order_notes = {[UK_SCOPE_MAIN] =
                        "onnx.checker refuses this. ONNX Runtime and TensorRT sort a main graph themselves.",
                    [UK_SCOPE_SUBGRAPH] =
                        "onnx.checker and ONNX Runtime both refuse an unsorted subgraph. TensorRT sorts it.",
                    [UK_SCOPE_FUNCTION] = "onnx.checker refuses this, and ONNX Runtime fails if the function is "
                                          "called. TensorRT does not sort function bodies."},
    .last_constant_reader = "ONNX Runtime",
    .too_large_help = "Save the weights as external data, which has no such limit.",
    .who_sorts = who_sorts,
    .takes_main_constant_twice = UK_THE_RUNTIME,
    .takes_undefined_function_output = UK_THE_CHECKER,
    .targets = {UNKNOT_TARGET_ONNX, UNKNOT_TARGET_ONNXRUNTIME, UNKNOT_TARGET_TENSORRT},
    .hazard_target = UNKNOT_TARGET_TENSORRT,
    .hazard_tool = "TensorRT",
    .other_target_notice = "%s's hazards do not apply to an ONNX model.",
    .find_hazards = uk_find_tensorrt_hazards,
};
