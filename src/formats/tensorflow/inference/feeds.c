/* The names and types by which a graph is fed. */
#include "formats/tensorflow/inference/inference.h"

static uk_ref if_placeholder(const uk_model *model, uint32_t node) {
  if (node == UK_NONE) return UK_NONE;
  const uk_node *self = &model->nodes.at[node];
  return self->role == UK_ROLE_PLACEHOLDER || uk_name_is(model, self->op, "PlaceholderWithDefault") ? self->first_output
                                                                                                    : UK_NONE;
}

/* Where several signatures have the key, the default one's counts. */
static uk_ref signature_input(const uk_model *model, uk_name key) {
  uk_ref found = UK_NONE;
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    const uk_tf_declaration *entry = &uk_tf_details_of(model)->declarations.at[v];
    if (entry->key == key && !entry->is_output &&
        (found == UK_NONE || uk_name_is(model, entry->signature, "serving_default")))
      found = if_placeholder(model, uk_producer(model, model->values.at[v].definition));
  }
  return found;
}

uk_ref uk_tf_input_named(const uk_model *model, uk_bytes text) {
  uk_ref found = signature_input(model, uk_names_find(&model->names, text));
  if (found != UK_NONE) return found;
  uk_tf_input tensor = uk_tf_parse_input(text, false);
  if (!tensor.is_well_formed || tensor.is_control || tensor.index > 0) return UK_NONE;
  uk_name name = uk_names_find(&model->names, tensor.producer);
  UK_EACH_NODE(n, &model->scopes.at[0]) {
    if (model->nodes.at[n].name == name) return if_placeholder(model, n);
  }
  return UK_NONE;
}

uk_element uk_tf_narrowed_element(uk_element element) {
  switch (element) {
  case UK_FLOAT16:
  case UK_FLOAT64: return UK_FLOAT32;
  case UK_INT8:
  case UK_UINT8:
  case UK_INT64: return UK_INT32;
  case UK_COMPLEX128: return UK_COMPLEX64;
  default: return element;
  }
}

bool uk_tf_takes_element(const uk_model *model, uk_element declared, uk_element fed) {
  return uk_tf_details_of(model)->is_lenient && uk_tf_narrowed_element(declared) == fed;
}
