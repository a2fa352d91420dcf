/* What TensorFlow's structural rules share. */
#ifndef UK_FORMATS_TENSORFLOW_RULES_RULES_H
#define UK_FORMATS_TENSORFLOW_RULES_RULES_H

#include "check/rules.h"
#include "formats/tensorflow/repairs/repairs.h"

extern const uk_check_ops uk_tf_check;

/* The members of uk_check_ops that hold for every format with TensorFlow's graphs. */
#define UK_TF_CHECK_HOOKS                                                                                              \
  .passes = uk_tf_passes, .loop_operators = {"While", "StatelessWhile"}, .same_definition = uk_tf_same_definition,     \
  .is_deterministic = uk_tf_is_deterministic, .is_plain_call = uk_tf_is_plain_call,                                    \
  .judge_recursion = uk_tf_judge_recursion, .add_duplicate_function = uk_tf_add_duplicate_function,                    \
  .allows_identical_functions = true
extern const uk_check_pass uk_tf_passes[];
bool uk_tf_same_definition(uk_model *model, uk_ref a, uk_ref b);
bool uk_tf_is_deterministic(uk_model *model, uint32_t node);
bool uk_tf_is_plain_call(const uk_model *model, const uk_reference *call);
const char *uk_tf_judge_recursion(const uk_model *model, uint32_t scope, bool is_endless, unknot_severity *severity);
uk_finding *uk_tf_add_duplicate_function(uk_diagnosis *self, uint32_t scope, bool are_identical);

/* In a function, a node's output goes by "node:output" and an argument by its bare name. */
bool uk_tf_names_wrong_kind(const uk_model *model, uk_name text, uk_ref definition);
extern const char uk_tf_function_forms[];

void uk_check_tf_returns(uk_diagnosis *self);
void uk_check_tf_file_name(uk_diagnosis *self);
uk_finding *uk_add_dangling_colocation(uk_diagnosis *self, const uk_ids *colocations, uint32_t scope);
/* Whether tf.saved_model.load is what loads this scope. */
bool uk_is_tf2_saved_model(const uk_model *model, uint32_t scope);

/* Whether a SavedModel's file has neither variables nor assets beside it, as when only the graph is passed around. */
bool uk_tf_is_alone(uk_diagnosis *self);
/* Whether Grappler or the runtime wrote the file, to be read and not imported: by its name, or by its nodes. */
bool uk_tf_is_dump(const uk_model *model);
/* Of a fault that only the importer minds. */
static inline unknot_severity uk_tf_severity_in_dump(const uk_diagnosis *self) {
  return self->settings.target ? UNKNOT_WARNING : UNKNOT_NOTE;
}
/* Whether any node has one of these operators, which are separated by spaces. */
bool uk_tf_uses_operator(const uk_model *model, const char *operators);
/* Whether the attribute that names a function is one that the node's operator does not take. */
bool uk_tf_is_stray_call(uk_arena *arena, const uk_model *model, const uk_reference *call);

void uk_find_grappler_hazards(uk_search *self);

#endif
