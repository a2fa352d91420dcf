/* What TensorFlow's structural rules share. */
#ifndef UK_FORMATS_TENSORFLOW_RULES_RULES_H
#define UK_FORMATS_TENSORFLOW_RULES_RULES_H

#include "check/rules.h"
#include "formats/tensorflow/repairs/repairs.h"

extern const uk_check_ops uk_tf_check;

void uk_check_tf_returns(uk_diagnosis *self);
uk_finding *uk_add_dangling_colocation(uk_diagnosis *self, const uk_ids *colocations, uint32_t scope);
/* Whether tf.saved_model.load is what loads this scope. */
bool uk_is_tf2_saved_model(const uk_model *model, uint32_t scope);

/* Whether nothing ever runs the function that an attribute names, since the node's operator does not take it. */
bool uk_tf_is_idle_call(uk_arena *arena, const uk_model *model, const uk_reference *call);

void uk_find_grappler_hazards(uk_search *self);

#endif
