/* What TensorFlow's structural rules share. */
#ifndef UK_FORMATS_TENSORFLOW_RULES_RULES_H
#define UK_FORMATS_TENSORFLOW_RULES_RULES_H

#include "check/rules.h"
#include "formats/tensorflow/repairs/repairs.h"

extern const uk_check_ops uk_tf_check;

/* In a function, a node's output goes by "node:output" and an argument by its bare name. */
bool uk_tf_names_wrong_kind(const uk_model *model, uk_name text, uk_ref definition);
extern const char uk_tf_function_forms[];

void uk_check_tf_returns(uk_diagnosis *self);
uk_finding *uk_add_dangling_colocation(uk_diagnosis *self, const uk_ids *colocations, uint32_t scope);
/* Whether tf.saved_model.load is what loads this scope. */
bool uk_is_tf2_saved_model(const uk_model *model, uint32_t scope);

/* Whether a SavedModel's file has neither variables nor assets beside it, as when only the graph is passed around. */
bool uk_tf_is_alone(uk_diagnosis *self);
/* Whether any node has one of these operators, which are separated by spaces. */
bool uk_tf_uses_operator(const uk_model *model, const char *operators);
/* Whether the attribute that names a function is one that the node's operator does not take. */
bool uk_tf_is_stray_call(uk_arena *arena, const uk_model *model, const uk_reference *call);

void uk_find_grappler_hazards(uk_search *self);

#endif
