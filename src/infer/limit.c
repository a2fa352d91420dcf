/* The sentences that say what was checked, and what could not be. */
#include "infer/inference.h"

typedef struct gaps {
  uint64_t values, untyped, unshaped;
} gaps;

static void count_fact(gaps *self, const uk_fact *fact) {
  self->values++;
  if (!uk_type_is_complete(fact->type)) {
    self->untyped++;
  } else if (uk_type_is_tensor(fact->type)) {
    bool is_known = fact->type.has_rank;
    for (uint32_t i = 0; is_known && i < fact->type.rank; i++) is_known = uk_size_is_known(fact->type.dims[i]);
    self->unshaped += !is_known;
  }
}

static gaps count_gaps(const uk_inference *self) {
  const uk_model *model = self->model;
  gaps all = {0};
  for (uint32_t o = 0; o < model->outputs.count; o++) {
    if (!model->outputs.at[o].name) continue;
    for (uint32_t port = 0, count = uk_port_count(self, o); port < count; port++)
      count_fact(&all, uk_fact_of_port(self, o, port));
  }
  return all;
}

static const char *values_have(uk_arena *arena, uint64_t count) {
  return uk_format(arena, "%s %s", uk_counted(arena, count, "value"), count == 1 ? "has" : "have");
}

const char *uk_describe_limit(const uk_inference *self) {
  uk_arena *arena = self->diagnosis->arena;
  unknot_level level = self->diagnosis->settings.level;
  bool has_shapes = level >= UNKNOT_LEVEL_SHAPES;
  uk_text text = {.arena = arena};
  uk_put(&text, has_shapes                    ? "Structure, operators, types and shapes were checked"
                : level >= UNKNOT_LEVEL_TYPES ? "Structure, operators and types were checked"
                                              : "Structure and operators were checked");
  uk_put(&text, self->diagnosis->settings.reads_weights ? ", and so were the weights."
                : has_shapes                            ? ", but not the values of the weights."
                : level == UNKNOT_LEVEL_TYPES           ? ", but not shapes or weights."
                                                        : ", but not types, shapes or weights.");

  gaps found = level >= UNKNOT_LEVEL_TYPES ? count_gaps(self) : (gaps){0};
  uint32_t unknown = self->unknown_operators.count;
  if (unknown > 0)
    uk_print(&text, " %s %s unknown%s", uk_counted(arena, unknown, "operator"), unknown == 1 ? "is" : "are",
             !found.untyped                                     ? "."
             : uk_count_severity(self->diagnosis, UNKNOT_ERROR) ? ", and"
                                                                : ", so");
  if (found.untyped > 0) uk_print(&text, " %s no known type.", values_have(arena, found.untyped));
  if (has_shapes && found.unshaped > 0)
    uk_print(&text, " The shape%s of %s of the %s %s not fully known.", found.unshaped == 1 ? "" : "s",
             uk_number(arena, found.unshaped), uk_counted(arena, found.values, "value"),
             found.unshaped == 1 ? "is" : "are");
  if (self->skipped_calls > 0)
    uk_print(&text, " %s went past the limits on depth and repetition.",
             uk_counted(arena, self->skipped_calls, "function call"));
  if (has_shapes && self->has_condition) uk_put(&text, " 'unknot info' lists the conditions on the inputs' sizes.");
  return uk_text_string(&text);
}
