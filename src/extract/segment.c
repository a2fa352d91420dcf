/* Segments: the nodes that a user names, or all that lies between values. */
#include "check/rules.h"
#include "extract/choose.h"

typedef struct chooser {
  uk_plan *plan;
  const uk_model *model;
  const uk_scope *main;
  uk_ref *definitions; /* of each name, in the main graph */
  uint32_t name_count; /* when they were indexed: a type may bring more */
} chooser;

uk_ref *uk_index_definitions(uk_arena *arena, const uk_model *model) {
  uk_ref *found = uk_new_ids(arena, model->names.texts.count);
  /* As in the model, the first counts, and an initializer stands for the input that it is the default of. */
  UK_EACH_VALUE(v, model->scopes.at) {
    const uk_value *value = &model->values.at[v];
    bool is_default = value->paired && value->kind == UK_VALUE_INPUT;
    if (uk_value_defines(value) && !is_default && found[value->name] == UK_NONE) found[value->name] = v | UK_VALUE_BIT;
  }
  UK_EACH_NODE(n, model->scopes.at) {
    UK_EACH_OUTPUT(o, &model->nodes.at[n]) {
      if (found[model->outputs.at[o].name] == UK_NONE) found[model->outputs.at[o].name] = o;
    }
  }
  return found;
}

static uk_port pick_value(const chooser *self, const char *text) {
  uk_arena *arena = self->plan->arena;
  const uk_model *model = self->model;
  uk_require_argument(arena->job, text, "a value's name");
  uk_bytes name = uk_bytes_of(text);
  if (!model->format->names_values) {
    const char *colon = strrchr(text, ':');
    uint64_t index = 0;
    if (colon && uk_bytes_decimal(uk_bytes_of(colon + 1), &index) && index <= INT32_MAX)
      text = uk_bytes_copy(arena, (uk_bytes){text, (size_t)(colon - text)}).at;
    uk_name known = uk_names_find(&model->names, uk_bytes_of(text));
    uk_ref found = known < self->name_count ? self->definitions[known] : UK_NONE;
    if (found == UK_NONE) found = model->nodes.at[uk_pick_node(model, 0, text)].first_output;
    return (uk_port){.definition = found, .index = (uint32_t)index};
  }
  uk_name known = name.length ? uk_names_find(&model->names, name) : UK_NONE;
  if (known < self->name_count && self->definitions[known] != UK_NONE)
    return (uk_port){.definition = self->definitions[known]};
  const char *hint = "";
  UK_EACH_NODE(n, self->main) {
    const uk_node *node = &model->nodes.at[n];
    if (node->name == known && node->output_count > 0)
      hint = uk_format(arena, ": that is a node, which makes \"%s\"",
                       uk_show_name(arena, model, model->outputs.at[node->first_output].name));
  }
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the main graph defines no value \"%s\"%s", uk_show(arena, name), hint);
}

/* uk_pick_node searches the graph, so the usual forms are looked up here: a user may name every node. */
static void choose_nodes(const chooser *self, const char *const *names, size_t count) {
  const uint32_t several = UK_NONE - 1;
  const uk_model *model = self->model;
  uint32_t *named = uk_new_ids(self->plan->arena, model->names.texts.count);
  UK_EACH_NODE(n, self->main) named[model->nodes.at[n].name] = named[model->nodes.at[n].name] == UK_NONE ? n : several;
  for (size_t i = 0; i < count; i++) {
    uk_require_argument(model->arena->job, names[i], "a node's name");
    uk_name name = uk_names_find(&model->names, uk_bytes_of(names[i]));
    uint64_t node = name == UK_NONE || name == 0 ? UK_NONE : named[name];
    if (node == UK_NONE && names[i][0] == '#' && !uk_bytes_decimal(uk_bytes_of(names[i] + 1), &node)) node = UK_NONE;
    uk_keep_node(self->plan, node < self->main->node_count ? (uint32_t)node : uk_pick_node(model, 0, names[i]),
                 UK_CHOSEN);
  }
}

static void read_types(const chooser *self, const unknot_extract_options *options) {
  uk_plan *plan = self->plan;
  for (size_t i = 0; i < options->type_count; i++) {
    uk_port port = pick_value(self, options->types[i].value);
    uk_require_argument(plan->arena->job, options->types[i].type, "a type");
    port.type = uk_parse_type(plan->arena, plan->model, options->types[i].type);
    UK_PUSH(plan->arena, plan->types, port);
  }
  uk_ports_sort(&plan->types);
  if (plan->types.count < options->type_count)
    uk_fail(plan->arena->job, UNKNOT_INVALID_ARGUMENT, "a value is given more than one type");
}

/* Appends the values to `listed`, each once and in their order, and returns them sorted. */
static uk_ports pick_values(const chooser *self, const char *const *names, size_t count, uk_ports *listed) {
  uk_arena *arena = self->plan->arena;
  uk_ports sorted = {0};
  for (size_t i = 0; i < count; i++) UK_PUSH(arena, sorted, pick_value(self, names[i]));
  uk_ports_sort(&sorted);
  bool *is_listed = UK_NEW(arena, bool, sorted.count);
  for (size_t i = 0; i < count; i++) {
    uk_port port = pick_value(self, names[i]);
    uint32_t at = uk_ports_seek(&sorted, port);
    if (!is_listed[at]) UK_PUSH(arena, *listed, port);
    is_listed[at] = true;
  }
  return sorted;
}

/* The node of the main graph that is, or holds, `node`; UK_NONE inside a function or a training graph. */
static uint32_t outermost(const uk_model *model, uint32_t node) {
  uint32_t scope = model->nodes.at[node].scope;
  return scope == 0 ? node : uk_enclosing_node(model, scope, 0);
}

/* Without --to, the outputs are those of the model that depend on a start; where it lists none, the nodes that end a
 * path. */
static void choose_ends(const chooser *self) {
  uk_plan *plan = self->plan;
  const uk_model *model = self->model;
  uk_scope_graph graph = uk_scope_graph_of(plan->arena, model, 0, 0);
  uk_csr outgoing = uk_group_edges(plan->arena, &graph.edges, graph.from);
  bool *depends = UK_NEW(plan->arena, bool, self->main->node_count);
  uk_ids pending = {0};
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uint32_t reader = uk_ports_find(&plan->starts, uk_port_of(model, u)) ? outermost(model, n) : UK_NONE;
      if (reader != UK_NONE) UK_PUSH(plan->arena, pending, reader);
    }
  }
  while (pending.count > 0) {
    uint32_t n = pending.at[--pending.count];
    if (depends[n]) continue;
    depends[n] = true;
    for (uint32_t i = outgoing.offsets[n]; i < outgoing.offsets[n + 1]; i++)
      UK_PUSH(plan->arena, pending, graph.to[outgoing.edges[i]]);
  }
  if (model->format->names_values) {
    UK_EACH_VALUE(v, self->main) {
      uk_port port = {.definition = model->values.at[v].definition};
      uint32_t producer = uk_producer(model, port.definition);
      if (model->values.at[v].kind == UK_VALUE_OUTPUT && producer != UK_NONE && depends[producer])
        UK_PUSH(plan->arena, plan->outputs, port);
    }
  } else {
    UK_EACH_NODE(n, self->main) {
      const uk_node *node = &model->nodes.at[n];
      if (depends[n] && outgoing.offsets[n] == outgoing.offsets[n + 1] && node->role != UK_ROLE_NEXT_ITERATION)
        UK_PUSH(plan->arena, plan->outputs, (uk_port){.definition = node->first_output});
    }
  }
  if (plan->outputs.count == 0)
    uk_fail(plan->arena->job, UNKNOT_INVALID_ARGUMENT, "no output of the model depends on --from: name one with --to");
}

static uint8_t *standing_of(const uk_plan *plan, uk_ref definition) {
  uint32_t producer = uk_producer(plan->model, definition);
  return producer == UK_NONE ? &plan->values[definition & ~UK_VALUE_BIT] : &plan->nodes[producer];
}

/* A constant that is there twice is copied once. Between definitions that differ, only the user can choose. */
static void settle_duplicate(uk_plan *plan, uk_clash clash) {
  uk_model *model = plan->model;

  uint8_t *earlier = standing_of(plan, clash.earlier), *later = standing_of(plan, clash.later);
  if (!*earlier || earlier == later) return;
  bool is_same = uk_same_definition(model, clash.earlier, clash.later);
  if (is_same &&
      (uk_ref_value(model, clash.later) || model->nodes.at[uk_producer(model, clash.later)].role == UK_ROLE_CONSTANT))
    *later = UK_LEFT_OUT;
  else if (!is_same && !*later)
    uk_fail(plan->arena->job, UNKNOT_INVALID_ARGUMENT,
            "the segment needs \"%s\", which the model defines in two different ways: 'unknot check' shows them",
            uk_show_name(plan->arena, model, uk_definition_name(model, clash.later)));
}

void uk_report_idle_starts(const uk_plan *plan, unknot_report *report) {
  const uk_model *model = plan->model;
  bool *is_read = UK_NEW(plan->arena, bool, plan->starts.count + 1);
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      const uk_port *start = plan->nodes[n] ? uk_ports_find(&plan->starts, uk_port_of(model, u)) : NULL;
      if (start) is_read[start - plan->starts.at] = true;
    }
  }
  for (uint32_t i = 0; i < plan->starts.count; i++)
    if (!is_read[i])
      uk_report_add_notice(report, UNKNOT_WARNING,
                           uk_format(plan->arena, "No node of the segment reads the input \"%s\".",
                                     uk_show(plan->arena, uk_port_name(plan, plan->starts.at[i]))));
}

void uk_choose_segment(uk_plan *plan, const unknot_extract_options *options) {
  const uk_model *model = plan->model;
  chooser self = {plan, model, &model->scopes.at[0], uk_index_definitions(plan->arena, model),
                  model->names.texts.count};
  uk_plan_begin(plan);
  read_types(&self, options);
  choose_nodes(&self, options->nodes, options->node_count);
  plan->follows_inputs = options->node_count == 0;
  plan->starts = pick_values(&self, options->from, options->from_count, &plan->inputs);
  pick_values(&self, options->to, options->to_count, &plan->outputs);
  if (plan->follows_inputs && options->to_count == 0) choose_ends(&self);
  for (uint32_t i = 0; i < plan->outputs.count; i++) uk_keep_definition(plan, plan->outputs.at[i]);
  uk_plan_close(plan);
  if (!plan->follows_inputs) uk_plan_outputs(plan);
  for (uint32_t i = 0; i < model->duplicates.count; i++) settle_duplicate(plan, model->duplicates.at[i]);
  uk_plan_cut(plan);
}
