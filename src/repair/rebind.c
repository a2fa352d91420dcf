#include "repair/rebind.h"

#include "check/visibility.h"
#include "repair/ops.h"

typedef struct bindings {
  uk_round *round;
  uk_rebinding names;
  uk_name_marks logged; /* by old name: the new one that the report has */
} bindings;

static bindings bindings_new(uk_round *round) {
  return (bindings){round,
                    {UK_NEW(round->arena, uk_name, round->model->uses.count),
                     UK_NEW(round->arena, uk_name, round->model->values.count)},
                    {.arena = round->arena}};
}

static void bind(bindings *self, uk_ref use, uk_name name, uk_code code) {
  uk_round *round = self->round;
  const uk_model *model = round->model;
  const uk_value *value = uk_ref_value(model, use);
  uk_name old = value ? value->name : model->uses.at[use].name;
  *(value ? &self->names.of_value[use & ~UK_VALUE_BIT] : &self->names.of_use[use]) = name;
  if (uk_name_mark(&self->logged, old, name) != name && uk_count_change(round))
    uk_log_change(round, "rebind", code, uk_use_scope(model, use),
                  uk_format(round->arena, "made the readers of %s read %s", uk_quote_name(round->arena, model, old),
                            uk_quote_name(round->arena, model, name)));
}

static void rebind(uk_round *round, const uk_repair *repairs, uint32_t count) {
  bindings plan = bindings_new(round);
  for (uint32_t i = 0; i < count; i++)
    bind(&plan, repairs[i].subject, *(const uk_name *)repairs[i].detail, repairs[i].code);
  round->model->format->repair->rebind(round, plan.names);
}

const uk_repair_kind uk_repair_rebind = {.apply = rebind, .is_guess = true};

/* By old name, the new one. */
static uk_name_marks read_renames(uk_round *round, const uk_visibility *names, const unknot_rename *renames,
                                  size_t count) {
  uk_arena *arena = round->arena;
  uk_name_marks new_names = {.arena = arena};
  for (size_t i = 0; i < count; i++) {
    uk_require_argument(arena->job, renames[i].from, "the old name of a rename");
    uk_require_argument(arena->job, renames[i].to, "the new name of a rename");
    uk_name from = uk_names_find(&round->model->names, uk_bytes_of(renames[i].from)),
            to = uk_names_find(&round->model->names, uk_bytes_of(renames[i].to));
    const char *shown = uk_show(arena, uk_bytes_of(renames[i].from));
    if (to == UK_NONE || names->somewhere[to] == UK_NONE)
      uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT,
              "nothing in the model defines \"%s\", so the readers of \"%s\" cannot read it",
              uk_show(arena, uk_bytes_of(renames[i].to)), shown);
    uk_name earlier = from && from != UK_NONE ? uk_name_mark(&new_names, from, to) : 0;
    if (earlier && earlier != to) uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "\"%s\" is given two new names", shown);
  }
  return new_names;
}

/* The node that makes the new name goes on reading the old one, so that it can be put in between. */
static bool makes(const uk_model *model, const uk_node *node, uk_name name) {
  UK_EACH_OUTPUT(o, node) if (model->outputs.at[o].name == name) return true;
  return false;
}

void uk_apply_renames(uk_round *round, const unknot_rename *renames, size_t count) {
  const uk_model *model = round->model;
  uk_require_argument(round->arena->job, renames, "a list of renames");
  uk_visibility names = uk_visibility_new(round->arena, model);
  uk_name_marks new_names = read_renames(round, &names, renames, count);
  bindings plan = bindings_new(round);
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    UK_EACH_USE(u, node) {
      uk_name name = uk_name_marked(&new_names, model->uses.at[u].name);
      if (name && name != model->uses.at[u].name && uk_defining_scope(&names, name, node->scope) != UK_NONE &&
          !makes(model, node, name))
        bind(&plan, u, name, UK_CODE_UNDEFINED_INPUT);
    }
  }
  /* A caller knows the model's outputs by name, so one that exists keeps it. */
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    uk_name name = uk_value_uses(value) ? uk_name_marked(&new_names, value->name) : 0;
    bool is_public = model->scopes.at[value->scope].kind == UK_SCOPE_MAIN && value->definition != UK_NONE;
    if (name && name != value->name && !is_public && uk_defining_scope(&names, name, value->scope) != UK_NONE)
      bind(&plan, v | UK_VALUE_BIT, name, UK_CODE_UNDEFINED_OUTPUT);
  }
  round->model->format->repair->rebind(round, plan.names);
  for (size_t i = 0; i < count; i++)
    if (!uk_name_marked(&plan.logged, uk_names_find(&model->names, uk_bytes_of(renames[i].from))))
      uk_report_add_notice(round->log->report, UNKNOT_WARNING,
                           uk_format(round->arena,
                                     "Nothing that can see \"%s\" reads \"%s\", so that rename changed nothing.",
                                     uk_show(round->arena, uk_bytes_of(renames[i].to)),
                                     uk_show(round->arena, uk_bytes_of(renames[i].from))));
}
