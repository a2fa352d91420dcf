/* What the parts of a model are called in reports. A "label" is raw bytes; a "shown" form is safe in a message. */
#ifndef UK_MODEL_DESCRIBE_H
#define UK_MODEL_DESCRIBE_H

#include "model/format.h"

const char *uk_show_name(uk_arena *arena, const uk_model *model, uk_name name);
/* The same in double quotes. */
const char *uk_quote_name(uk_arena *arena, const uk_model *model, uk_name name);
/* Its name, or if it has none, its operator and index: "Add#12". */
uk_bytes uk_node_label(uk_arena *arena, const uk_model *model, uint32_t node);
const char *uk_show_node(uk_arena *arena, const uk_model *model, uint32_t node);
/* "add (Add)". */
const char *uk_show_node_and_op(uk_arena *arena, const uk_model *model, uint32_t node);
/* "main", "main [serve]", "main/choose/then_branch", "function local.Gelu" or "training 0 algorithm", as shown. */
const char *uk_show_scope(uk_arena *arena, const uk_model *model, uint32_t scope);
/* The way down from the owner in `outer` to `inner`: "body > choose > then_branch", as shown. */
const char *uk_show_way_down(uk_arena *arena, const uk_model *model, uint32_t outer, uint32_t inner);
/* "a graph input", "an initializer" or "an output of add (Add)", as shown. */
const char *uk_show_definition(uk_arena *arena, const uk_model *model, uk_ref definition);

/* The node of `scope` that a user means by a name, by a label, or by '#' and an index. A name wins over the other two.
 * Fails with UNKNOT_INVALID_ARGUMENT if that is no node, or more than one. */
uint32_t uk_pick_node(const uk_model *model, uint32_t scope, const char *text);

#endif
