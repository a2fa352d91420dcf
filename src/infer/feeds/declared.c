/* A feed, against what its input declares. */
#include "infer/inference.h"

#include "model/describe.h"

#include <inttypes.h>

static uk_finding *report(uk_inference *self, uk_code code, const uk_feed *feed, uk_type declared, const char *fed) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding =
      uk_rules[code]->level > diagnosis->settings.level ? NULL : uk_add_finding(diagnosis, code, UNKNOT_ERROR, 0);
  if (!finding) return NULL;
  finding->value = uk_definition_name(self->model, feed->definition);
  const char *type = uk_show_inferred_type(diagnosis->arena, self, declared);
  finding->message = uk_format(diagnosis->arena, "input %s is declared as %s, so it cannot be fed %s",
                               uk_show_name(diagnosis->arena, self->model, finding->value), type, fed);
  uk_add_operand(diagnosis, finding,
                 (uk_operand){.definition = feed->definition, .type = type, .origin = "a graph input"});
  return finding;
}

static const char *shape_help(uk_arena *arena, uk_type declared, uk_type fed) {
  if (declared.rank != fed.rank)
    return uk_format(arena, "Feed a tensor with %s.", uk_counted(arena, declared.rank, "dimension"));
  uint32_t axis = 0;
  while (!uk_size_is_number(declared.dims[axis]) || declared.dims[axis] == fed.dims[axis]) axis++;
  return uk_format(arena,
                   "Axis %u must have the size %" PRId64 ", not %" PRId64
                   ". Feed the declared shape, or export the model again with that dimension dynamic.",
                   axis, declared.dims[axis], fed.dims[axis]);
}

bool uk_feed_fits(uk_inference *self, const uk_feed *feed, uk_type declared, bool reports) {
  uk_arena *arena = self->diagnosis->arena;
  if (feed->is_list && uk_type_has_item(declared)) return true;
  bool is_of_kind = !declared.kind || feed->is_no_tensor == uk_type_has_item(declared);
  if (!is_of_kind && !self->diagnosis->settings.is_whole_feed)
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "input %s is a %s%s",
            uk_show_name(arena, self->model, uk_definition_name(self->model, feed->definition)),
            uk_show_inferred_type(arena, self, declared),
            feed->is_no_tensor ? ": give its shape" : ", and only a tensor has a shape");
  bool has_type =
      is_of_kind &&
      (!feed->type.element || !declared.element || feed->type.element == declared.element ||
       (self->ops->takes_element && self->ops->takes_element(self->model, declared.element, feed->type.element)));
  bool has_shape = !is_of_kind || !uk_shapes_conflict(declared, feed->type);
  uk_finding *finding = NULL;
  if (reports && !has_type)
    finding = report(self, UK_CODE_INPUT_TYPE, feed, declared,
                     is_of_kind           ? uk_element_name(feed->type.element)
                     : feed->is_no_tensor ? "a list or a map"
                                          : "a tensor");
  if (finding)
    finding->help = uk_format(arena, "Convert it to %s before feeding it.",
                              uk_show_inferred_type(arena, self, uk_without_shape(arena, declared)));
  if (!reports || has_shape) return has_shape && is_of_kind;
  finding = report(self, UK_CODE_INPUT_SHAPE, feed, declared,
                   uk_format(arena, "the shape %s", strchr(uk_show_inferred_type(arena, self, feed->type), '[')));
  if (finding) finding->help = shape_help(arena, declared, feed->type);
  return false;
}
