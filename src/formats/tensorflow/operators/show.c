/* An operator in words. */
#include "formats/tensorflow/operators/operator.h"

#include <inttypes.h>

const char *uk_tf_show_types(uk_arena *arena, uint64_t types) {
  uk_text text = {.arena = arena};
  for (uk_element element = 1; element < UK_ELEMENT_COUNT; element++) {
    if (!(types >> element & 1)) continue;
    uk_print(&text, "%s%s", text.count == 0 ? "" : types >> element > 1 ? ", " : " or ", uk_element_name(element));
  }
  return uk_text_string(&text);
}

static void put_arguments(uk_text *text, const uk_tf_operator *self, const uk_tf_argument *arguments, uint32_t count) {
  uk_put(text, "(");
  for (const uk_tf_argument *argument = arguments; count-- > 0; argument++) {
    uk_print(text, "%s: %s", uk_show(text->arena, argument->name), argument->is_reference ? "ref " : "");
    if (argument->count_attribute != UK_NONE)
      uk_print(text, "%s * ", uk_show(text->arena, self->parameters.at[argument->count_attribute].name));
    if (argument->type_attribute != UK_NONE)
      uk_put(text, uk_show(text->arena, self->parameters.at[argument->type_attribute].name));
    else
      uk_put(text, argument->element ? uk_element_name(argument->element) : "?");
    if (count > 0) uk_put(text, ", ");
  }
  uk_put(text, ")");
}

const char *uk_tf_show_operator(uk_arena *arena, const uk_model *model, uk_bytes name, const uk_tf_operator *self) {
  uk_text text = {.arena = arena};
  uk_put(&text, uk_show(arena, name));
  put_arguments(&text, self, self->inputs.at, self->inputs.count);
  uk_put(&text, " -> ");
  put_arguments(&text, self, self->outputs.at, self->outputs.count);
  for (uint32_t i = 0; i < self->parameters.count && !self->is_function; i++) {
    const uk_tf_parameter *parameter = &self->parameters.at[i];
    uk_print(&text, "\n%s: %s", uk_show(arena, parameter->name),
             parameter->allowed_types && !parameter->is_list
                 ? uk_tf_show_types(arena, parameter->allowed_types)
                 : uk_attribute_kind_name(parameter->kind, parameter->is_list));
    if (parameter->has_minimum) uk_print(&text, ", at least %" PRId64, parameter->minimum);
    if (parameter->has_default) uk_print(&text, " = %s", uk_show_attribute(arena, model, &parameter->fallback));
  }
  return uk_text_string(&text);
}
