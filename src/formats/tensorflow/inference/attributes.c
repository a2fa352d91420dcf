/* The attributes that a node gives: unknown ones, and those of the wrong kind or value. */
#include "formats/tensorflow/inference/inference.h"

#include "base/suggest.h"
#include "formats/tensorflow/repairs/repairs.h"
#include "wire/text_format.h"

#include <inttypes.h>

static bool same_item(const uk_attribute *a, const uk_attribute *b, uint32_t i) {
  switch ((uk_attribute_kind)a->kind) {
  case UK_ATTRIBUTE_INT:
  case UK_ATTRIBUTE_BOOL: return a->integers[i] == b->integers[i];
  case UK_ATTRIBUTE_FLOAT: return a->floats[i] == b->floats[i];
  case UK_ATTRIBUTE_STRING:
    /* A string that is too long to read is empty. */
    return uk_bytes_equal(a->strings[i], b->strings[i]) && a->span.end - a->span.start < UK_MAX_NAME;
  case UK_ATTRIBUTE_TYPE: return a->types[i].element == b->types[i].element && !a->types[i].has_strange_element;
  case UK_ATTRIBUTE_SHAPE: return a->types[i].has_rank == b->types[i].has_rank && a->types[i].rank == 0;
  case UK_ATTRIBUTE_FUNCTION: return a->strings[i].length == 0 && b->strings[i].length == 0;
  default: return false;
  }
}

/* Errs only towards no. */
static bool is_default(const uk_attribute *attribute, const uk_tf_parameter *parameter) {
  const uk_attribute *fallback = &parameter->fallback;
  if (!parameter->has_default || attribute->reference || attribute->count != fallback->count) return false;
  if (attribute->count == 0) return true;
  if (attribute->filled != UK_ATTRIBUTE_BIT(fallback->kind, fallback->is_list) || !fallback->integers) return false;
  for (uint32_t i = 0; i < attribute->count; i++)
    if (!same_item(attribute, fallback, i)) return false;
  return true;
}

/* Whether some release takes the attribute, and in each that does, it has its default value. */
static bool is_default_elsewhere(const uk_tf_visit *self, const uk_attribute *attribute, bool *is_taken) {
  bool is_default_in_all = true;
  for (uk_tf_release release = 0; release < UK_TF_RELEASE_COUNT; release++) {
    const uk_tf_operator *other = uk_tf_known_operator(self->state, self->context->index, release)->definition;
    uint32_t index =
        other ? uk_tf_find_parameter(other, uk_name_bytes(self->context->model, attribute->name)) : UK_NONE;
    if (index == UK_NONE) continue;
    *is_taken = true;
    is_default_in_all &= is_default(attribute, &other->parameters.at[index]);
  }
  return *is_taken && is_default_in_all;
}

static const char *nearest_parameter(const uk_tf_visit *self, uk_bytes name) {
  uk_suggestion meant = {.word = name};
  for (uint32_t i = 0; i < self->definition->parameters.count; i++)
    uk_suggest(&meant, uk_name_bytes(self->context->model, self->known->parameter_names[i]).at);
  return meant.best;
}

/* Releases before 2 refuse such an attribute. The newest logs it and goes on. */
static void report_unknown(uk_tf_visit *self, const uk_attribute *attribute) {
  uk_context *context = self->context;
  uk_bytes name = uk_name_bytes(context->model, attribute->name);
  if (uk_bytes_start(name, "_") || self->state->is_lenient) return;
  bool is_ignored = self->release == UK_TF_NEWEST;
  /* A call may carry options for the runtime, and only an old importer holds it to the function's signature. */
  if (self->definition->is_function &&
      (is_ignored || context->model->scopes.at[context->node->scope].kind != UK_SCOPE_MAIN))
    return;
  bool is_taken = false, is_droppable = !self->is_trial && is_default_elsewhere(self, attribute, &is_taken);
  uk_finding *finding = uk_tf_fault(
      self, UK_CODE_UNKNOWN_ATTRIBUTE, (is_ignored ? UK_BY_NOBODY : UK_BY_BOTH) | UK_HARMLESS,
      uk_format(context->scratch, "has the attribute %s%s, which %s", uk_tf_show(self, name),
                is_droppable ? " with its default value" : "",
                is_taken ? uk_format(context->scratch, "TensorFlow %s does not know", uk_tf_release_name(self->release))
                         : "its operator does not take"));
  if (is_droppable && uk_tf_wants_repair(self))
    uk_tf_drop_attribute(context->diagnosis, UK_CODE_UNKNOWN_ATTRIBUTE, context->index, attribute->name);
  if (!finding) return;
  finding->value = attribute->name;
  finding->fixable = is_droppable;
  if (is_ignored)
    uk_fault_note(context, finding,
                  "TensorFlow %s logs this and ignores the attribute. TensorFlow 1 refuses the graph.",
                  uk_tf_release_name(self->release));
  const char *meant = nearest_parameter(self, name);
  if (is_droppable)
    finding->help = "The repair drops it, which changes nothing that the node computes.";
  else if (is_taken)
    uk_fault_help(context, finding,
                  "Its value, %s, is not the default, so dropping it could change the result. Load the graph in the "
                  "version that wrote it.",
                  uk_show_attribute(context->scratch, context->model, attribute));
  else if (meant)
    uk_fault_help(context, finding, "Did you mean %s?", meant);
  else
    finding->help = "Remove it, or load the graph in the version that wrote it. A rewrite that changes a node's op "
                    "often leaves the old attributes behind.";
}

static bool check_kind(uk_tf_visit *self, const uk_tf_parameter *parameter, const uk_attribute *attribute) {
  if (attribute->filled == UK_ATTRIBUTE_BIT(parameter->kind, parameter->is_list)) return true;
  if (!attribute->filled && parameter->is_list) return true;
  uk_arena *scratch = self->context->scratch;
  const char *held = attribute->filled & (attribute->filled - 1)
                         ? "a list of several kinds"
                         : uk_attribute_kind_name(attribute->kind, attribute->is_list);
  uk_finding *finding =
      uk_tf_fault(self, UK_CODE_ATTRIBUTE_TYPE, UK_BY_BOTH,
                  uk_format(scratch, "needs %s of the kind %s, and has %s", uk_tf_show(self, parameter->name),
                            uk_attribute_kind_name(parameter->kind, parameter->is_list), held));
  uk_fault_help(
      self->context, finding,
      "Write the value in the field of its kind: i, f, s, b, type, shape, tensor or func, inside list { } for a list.");
  return false;
}

static void check_minimum(uk_tf_visit *self, const uk_tf_parameter *parameter, const uk_attribute *attribute) {
  int64_t amount = parameter->is_list ? attribute->count : attribute->integers[0];
  if (amount >= parameter->minimum) return;
  uk_tf_fault(self, UK_CODE_ATTRIBUTE_VALUE, UK_BY_BOTH,
              uk_format(self->context->scratch, "needs %s to %s at least %" PRId64 ", not %" PRId64,
                        uk_tf_show(self, parameter->name), parameter->is_list ? "have a length of" : "be",
                        parameter->minimum, amount));
}

static void check_choice(uk_tf_visit *self, const uk_tf_parameter *parameter, uk_bytes value) {
  for (uint32_t i = 0; i < parameter->choice_count; i++)
    if (uk_bytes_equal(value, parameter->choices[i])) return;
  uk_text words = {.arena = self->context->scratch};
  uk_print(&words, "needs %s to be", uk_tf_show(self, parameter->name));
  for (uint32_t i = 0; i < parameter->choice_count; i++)
    uk_print(&words, "%s \"%s\"",
             i == 0                            ? ""
             : i + 1 < parameter->choice_count ? ","
                                               : " or",
             parameter->choices[i].at);
  uk_print(&words, ", not \"%s\"", uk_tf_show(self, value));
  uk_tf_fault(self, UK_CODE_ATTRIBUTE_VALUE, UK_BY_BOTH, uk_text_string(&words));
}

static void check_type(uk_tf_visit *self, const uk_tf_parameter *parameter, uk_type type) {
  uk_context *context = self->context;
  bool is_plain = type.element && !type.has_strange_element;
  if (is_plain && uk_tf_allows(parameter, type.element)) return;
  const char *name = uk_tf_show(self, parameter->name);
  if (is_plain) {
    uk_finding *finding =
        uk_tf_fault(self, UK_CODE_TYPE_NOT_ALLOWED, UK_BY_BOTH,
                    uk_format(context->scratch, "does not take %s for %s", uk_element_name(type.element), name));
    uk_fault_help(context, finding, "%s may be %s. Put a Cast on each side of the node.", name,
                  uk_tf_show_types(context->scratch, parameter->allowed_types));
  } else if (type.element || !type.has_strange_element) {
    uk_finding *finding = uk_tf_fault(self, UK_CODE_ATTRIBUTE_VALUE, UK_BY_BOTH,
                                      type.element ? uk_format(context->scratch, "has a reference to %s as its %s",
                                                               uk_element_name(type.element), name)
                                                   : uk_format(context->scratch, "has DT_INVALID as its %s", name));
    uk_fault_help(context, finding,
                  "An attribute holds a plain type, such as DT_FLOAT. In Python that is dtype.base_dtype.");
  } else if (!context->model->source.text || context->model->source.text->unknown_enums.count == 0) {
    uk_finding *finding = uk_tf_fault(self, UK_CODE_ATTRIBUTE_VALUE, UK_BY_RUNTIME,
                                      uk_format(context->scratch, "has a number that is no type as its %s", name));
    uk_fault_help(context, finding, "Correct it, or if a newer TensorFlow wrote the graph, load it there.");
  }
}

static void check_value(uk_tf_visit *self, const uk_tf_parameter *parameter, const uk_attribute *attribute) {
  if (!parameter->kind || !check_kind(self, parameter, attribute)) return;
  if (parameter->has_minimum) check_minimum(self, parameter, attribute);
  for (uint32_t i = 0; attribute->integers && i < attribute->count && !self->is_stopped; i++) {
    if (parameter->kind == UK_ATTRIBUTE_TYPE) check_type(self, parameter, attribute->types[i]);
    if (parameter->choice_count > 0) check_choice(self, parameter, attribute->strings[i]);
  }
}

static void report_empty(uk_tf_visit *self, const uk_tf_parameter *parameter) {
  if (parameter->is_list) return;
  uk_finding *finding = uk_tf_fault(
      self, UK_CODE_ATTRIBUTE_TYPE, UK_BY_NOBODY | UK_HARMLESS,
      uk_format(self->context->scratch, "has the attribute %s with no value", uk_tf_show(self, parameter->name)));
  uk_fault_note(self->context, finding,
                "Python's import_graph_def puts the default there. The C++ importer has no such step.");
  uk_fault_help(self->context, finding,
                "Remove it. In Python, merely reading node.attr[name] adds an empty attribute.");
}

/* Of two attributes with one name the last counts. */
static bool is_overridden(const uk_tf_visit *self, const uk_attribute *attribute) {
  enum { LOOKED_AT = 64 };
  const uk_attribute *end = self->attributes.at + self->attributes.count;
  if (end - attribute > LOOKED_AT) return true; /* no operator has so many, and the last ones are reported */
  for (const uk_attribute *later = attribute + 1; later < end; later++)
    if (later->name == attribute->name) return true;
  return false;
}

void uk_tf_bind_attributes(uk_tf_visit *self) {
  uint32_t count = self->definition->parameters.count;
  for (uint32_t i = 0; i < self->attributes.count; i++) {
    const uk_attribute *attribute = &self->attributes.at[i];
    uint32_t p = 0;
    while (p < count && self->known->parameter_names[p] != attribute->name) p++;
    if (p < count)
      self->given[p] = attribute;
    else if (!is_overridden(self, attribute))
      report_unknown(self, attribute);
  }
  for (uint32_t p = 0; p < count && !self->is_stopped; p++) {
    const uk_tf_parameter *parameter = &self->definition->parameters.at[p];
    const uk_attribute *given = self->given[p];
    if (given && given->reference) continue;
    if (given && !given->kind && !given->is_list && parameter->has_default && parameter->kind) {
      report_empty(self, parameter);
      given = NULL;
    }
    if (given) check_value(self, parameter, given);
    self->values[p] = given ? given : parameter->has_default ? &parameter->fallback : NULL;
  }
}
