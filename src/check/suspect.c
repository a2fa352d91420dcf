#include "check/suspect.h"

/* Writers list a producer before its readers, and a later edit usually does not. Constants are the exception: tools
 * append them anywhere. */
static bool runs_backwards(const uk_model *model, uk_step step) {
  return step.from >= step.to && model->nodes.at[step.from].role != UK_ROLE_CONSTANT;
}

/* An edge that looks like a loop's way back, but is not a legal one. */
static bool spoils_loop(const uk_model *model, uk_step step) {
  if (model->nodes.at[step.to].role != UK_ROLE_MERGE) return false;
  uint8_t source = model->nodes.at[step.from].role;
  return source == UK_ROLE_NEXT_ITERATION ||
         (step.from > step.to && step.kind == UK_EDGE_DATA && source != UK_ROLE_ENTER);
}

static uint32_t score_of(const uk_model *model, uk_step step) {
  if (step.kind == UK_EDGE_EXTRA) return 32;
  return 1 + 8U * spoils_loop(model, step) + 4U * runs_backwards(model, step) + 3U * (step.kind == UK_EDGE_CONTROL) +
         (step.kind == UK_EDGE_CAPTURE);
}

void uk_weigh_suspect(uk_suspect *self, const uk_model *model, uk_step step, uint32_t edge) {
  uint32_t score = score_of(model, step);
  /* An input that is repeated, as in Add(h, h), is one suspect. */
  bool is_repeat = step.from == self->from && step.to == self->to;
  if (score > self->score)
    *self = (uk_suspect){edge, step.from, step.to, score, 0};
  else if (score == self->score && !is_repeat)
    self->rivals++;
}

static const char *explain_loop(uk_arena *arena, const uk_model *model, uk_step step) {
  const char *from = uk_show_node(arena, model, step.from), *to = uk_show_node(arena, model, step.to);
  if (model->nodes.at[step.from].role != UK_ROLE_NEXT_ITERATION)
    return uk_format(arena, "%s feeding %s directly: a loop may come back to its Merge only through a NextIteration.",
                     from, to);
  if (step.kind == UK_EDGE_CONTROL)
    return uk_format(arena, "the control edge from %s to %s: a loop's way back must be a data edge.", from, to);
  return uk_format(arena, "%s having no data input but %s, so the loop can never start: restore its Enter.", to, from);
}

static const char *explain_edge(uk_arena *arena, const uk_model *model, uk_step step) {
  const char *from = uk_show_node(arena, model, step.from), *to = uk_show_node(arena, model, step.to);
  if (spoils_loop(model, step)) return explain_loop(arena, model, step);
  if (step.use == UK_NONE)
    return uk_format(arena, "the pair \"%s %s\", which leads back to an earlier node.", from, to);
  if (step.kind == UK_EDGE_CONTROL)
    return uk_format(arena, "the control input ^%s of %s: rewrites often leave a stale one behind.", from, to);
  uint32_t reader = uk_reader(model, step.use);
  const char *value = uk_show_name(arena, model, uk_definition_name(model, uk_use_definition(model, step.use)));
  const char *read = reader == UK_NONE ? uk_format(arena, "a subgraph of %s returning %s", to, value)
                                       : uk_format(arena, "%s reading %s", uk_show_node(arena, model, reader), value);
  if (step.from != step.to)
    return uk_format(arena, "%s%s.", read, step.from > step.to ? ", which is made later in the file" : "");
  return uk_format(
      arena,
      "%s, which is %s own output. That is often left by rewiring every reader of a value, the new node included.",
      read, reader == step.to ? "its" : uk_format(arena, "%s's", to));
}

const char *uk_explain_suspect(uk_arena *arena, const uk_model *model, uk_step step, const uk_suspect *suspect) {
  if (step.kind == UK_EDGE_EXTRA)
    return uk_format(arena, "%s cannot come after %s, which %s. Leave that extra dependency out.",
                     uk_show_node(arena, model, step.to), uk_show_node(arena, model, step.from),
                     step.from == step.to ? "is the same node" : "already waits for it");
  const char *doubt = suspect->rivals == 0
                          ? ""
                          : uk_format(arena, " But %s just as suspect.",
                                      uk_format(arena, "%s %s", uk_counted(arena, suspect->rivals, "other edge"),
                                                suspect->rivals == 1 ? "is" : "are"));
  return uk_format(arena, "Reordering cannot cure a cycle. The likely fault is %s%s", explain_edge(arena, model, step),
                   doubt);
}
