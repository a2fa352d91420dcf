#include "extract/plan.h"

#include "extract/ops.h"

/* ---- Ports ---- */

static int compare_ports(const void *left, const void *right) {
  const uk_port *a = left, *b = right;
  return a->definition != b->definition ? UK_COMPARE(a->definition, b->definition) : UK_COMPARE(a->index, b->index);
}

void uk_ports_sort(uk_ports *ports) {
  UK_SORT(*ports, compare_ports);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < ports->count; i++)
    if (kept == 0 || compare_ports(&ports->at[kept - 1], &ports->at[i]) != 0) ports->at[kept++] = ports->at[i];
  ports->count = kept;
}

uint32_t uk_ports_seek(const uk_ports *ports, uk_port port) {
  uint32_t low = 0, high = ports->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (compare_ports(&ports->at[middle], &port) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const uk_port *uk_ports_find(const uk_ports *ports, uk_port port) {
  uint32_t at = uk_ports_seek(ports, port);
  return at < ports->count && compare_ports(&ports->at[at], &port) == 0 ? &ports->at[at] : NULL;
}

uk_port uk_port_of(const uk_model *model, uk_ref use) {
  uk_port port = {.definition = uk_use_definition(model, use)};
  if (model->format->names_values || port.definition == UK_NONE || use & UK_VALUE_BIT) return port;
  const uk_use *input = &model->uses.at[use];
  bool in_main = model->scopes.at[uk_definition_scope(model, port.definition)].kind == UK_SCOPE_MAIN;
  uint64_t index = 0;
  if (in_main && input->kind != UK_USE_CONTROL && input->text != input->name)
    uk_bytes_decimal(uk_bytes_from(uk_name_bytes(model, input->text), uk_name_bytes(model, input->name).length + 1),
                     &index);
  port.index = (uint32_t)UK_MIN(index, UINT32_MAX);
  return port;
}

uk_bytes uk_port_name(const uk_plan *self, uk_port port) {
  uk_bytes name = uk_name_bytes(self->model, uk_definition_name(self->model, port.definition));
  return port.index ? uk_bytes_of(uk_format(self->arena, "%s:%u", name.at, port.index)) : name;
}

uk_bytes uk_fresh_name(const uk_plan *plan, uk_port port) {
  uk_text name = {.arena = plan->arena};
  uk_append(&name, uk_name_bytes(plan->model, uk_definition_name(plan->model, port.definition)));
  uk_print(&name, "_%u", port.index);
  while (uk_names_find(&plan->model->names, uk_text_bytes(&name)) != UK_NONE) uk_put(&name, "_");
  return uk_text_bytes(&name);
}

/* ---- Constants ---- */

bool uk_plan_withholds(uk_plan *self, uk_span constant) {
  for (uint32_t i = 0; i < self->withheld.count; i++)
    if (self->withheld.at[i] == constant.start) return true;
  if (!self->withholds_all) UK_PUSH(self->arena, self->disclosed, constant.start);
  return self->withholds_all;
}

/* ---- What is needed ---- */

uint32_t uk_first_reference(const uk_reference *references, uint32_t count, uint32_t node) {
  uint32_t low = 0;
  while (low < count) {
    uint32_t middle = low + (count - low) / 2;
    if (references[middle].node < node)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

bool uk_is_variable(const uk_model *model, uint32_t node) {
  const char *operators = model->format->extract->variable_operators;
  return operators && uk_bytes_among(uk_name_bytes(model, model->nodes.at[node].op), operators);
}

bool uk_plan_defines(const uk_plan *self, uk_ref definition) {
  return definition & UK_VALUE_BIT ? self->values[definition & ~UK_VALUE_BIT]
                                   : self->nodes[uk_producer(self->model, definition)];
}

void uk_plan_begin(uk_plan *self) {
  const uk_model *model = self->model;
  uint32_t *first_owned = self->first_owned = uk_new_ids(self->arena, model->nodes.count);
  for (uint32_t s = model->scopes.count; s-- > 0;)
    if (model->scopes.at[s].owner != UK_NONE) first_owned[model->scopes.at[s].owner] = s;
  /* Functions of one identity form a ring. Tools disagree on which of them counts, so all are kept. */
  uint32_t *namesake = self->namesakes = uk_new_ids(self->arena, model->scopes.count);
  for (uint32_t i = 0; i < model->functions.count; i++) {
    const uk_function_key *key = &model->functions.at[i];
    uint32_t first = uk_find_function(model, key->scope, key->name, key->domain, key->overload);
    namesake[key->scope] = first == key->scope ? first : namesake[first];
    namesake[first] = key->scope;
  }
  self->nodes = UK_NEW(self->arena, uint8_t, model->nodes.count);
  self->values = UK_NEW(self->arena, uint8_t, model->values.count);
  self->scopes = UK_NEW(self->arena, uint8_t, model->scopes.count);
  uk_keep_scope(self, self->main);
}

void uk_keep_node(uk_plan *self, uint32_t node, uint8_t standing) {
  if (node == UK_NONE) return;
  if (!self->nodes[node]) {
    self->node_count++;
    UK_PUSH(self->arena, self->pending_nodes, node);
  }
  self->nodes[node] = UK_MAX(self->nodes[node], standing);
}

void uk_keep_scope(uk_plan *self, uint32_t scope) {
  if (scope == UK_NONE || self->scopes[scope]) return;
  self->scopes[scope] = UK_NEEDED;
  UK_PUSH(self->arena, self->pending_scopes, scope);
}

static void keep_value(uk_plan *self, uint32_t value) { self->values[value] = UK_MAX(self->values[value], UK_NEEDED); }

void uk_keep_definition(uk_plan *self, uk_port value) {
  const uk_model *model = self->model;
  if (value.definition == UK_NONE || uk_ports_find(&self->starts, value)) return;
  uint32_t producer = uk_producer(model, value.definition);
  if (producer == UK_NONE) {
    keep_value(self, value.definition & ~UK_VALUE_BIT);
    return;
  }
  uint8_t role = model->nodes.at[producer].role;
  bool is_source = role == UK_ROLE_PLACEHOLDER ||
                   (!self->cuts_constants && (role == UK_ROLE_CONSTANT || uk_is_variable(model, producer)));
  /* An input could not stand for a computed shape. */
  bool is_shape = self->is_detailed && uk_fact_of(self->inference, value.definition)->integers;
  if (is_source || is_shape || self->follows_inputs)
    uk_keep_node(self, producer, !is_source && self->follows_inputs && !self->finding ? UK_CHOSEN : UK_NEEDED);
}

/* A control input is followed like any other, but not into a node that the extract starts from. */
static void keep_control_input(uk_plan *self, uk_port port) {
  uint32_t start = uk_ports_seek(&self->starts, port);
  bool is_start = start < self->starts.count && self->starts.at[start].definition == port.definition;
  if (self->follows_inputs && !is_start) uk_keep_definition(self, port);
}

static void close_node(uk_plan *self, uint32_t n) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  uk_keep_scope(self, node->scope);
  UK_EACH_USE(u, node) {
    (model->uses.at[u].kind == UK_USE_CONTROL ? keep_control_input : uk_keep_definition)(self, uk_port_of(model, u));
  }
  for (uint32_t s = self->first_owned[n]; s < model->scopes.count && model->scopes.at[s].owner == n; s++)
    uk_keep_scope(self, s);
  uk_keep_scope(self, uk_callee(model, n));
  for (uint32_t c = uk_first_reference(model->calls.at, model->calls.count, n);
       c < model->calls.count && model->calls.at[c].node == n; c++)
    uk_keep_scope(self, uk_find_function(model, node->scope, model->calls.at[c].name, 0, 0));
}

/* They are listed by scope. */
static uint32_t first_default_call(const uk_model *model, uint32_t scope) {
  uint32_t low = 0, high = model->default_calls.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (model->default_calls.at[middle].scope < scope)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void close_scope(uk_plan *self, uint32_t s) {
  const uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[s];
  uk_keep_node(self, scope->owner, UK_CHOSEN);
  uk_keep_scope(self, self->namesakes[s]);
  for (uint32_t i = first_default_call(model, s);
       i < model->default_calls.count && model->default_calls.at[i].scope == s; i++) {
    const uk_function_key *call = &model->default_calls.at[i];
    uk_keep_scope(self, uk_find_function(model, s, call->name, call->domain, call->overload));
  }
  bool is_whole = scope->kind == UK_SCOPE_MAIN ? self->is_everything : !self->prunes_bodies;
  if (scope->kind == UK_SCOPE_MAIN && !is_whole) return;
  UK_EACH_VALUE(v, scope) {
    /* Inputs go by position, and so do the outputs of a function whose values have no names. */
    const uk_value *value = &model->values.at[v];
    if (is_whole || value->kind == UK_VALUE_INPUT || !model->format->names_values) keep_value(self, v);
    if (is_whole && uk_value_uses(value)) uk_keep_definition(self, (uk_port){.definition = value->definition});
  }
  if (is_whole) UK_EACH_NODE(n, scope) uk_keep_node(self, n, UK_NEEDED);
}

void uk_plan_close(uk_plan *self) {
  while (self->pending_nodes.count + self->pending_scopes.count > 0) {
    if (self->pending_nodes.count > 0)
      close_node(self, self->pending_nodes.at[--self->pending_nodes.count]);
    else
      close_scope(self, self->pending_scopes.at[--self->pending_scopes.count]);
  }
}

/* ---- The edge of the extract ---- */

static void cut_if_missing(uk_plan *self, uk_ref use) {
  uk_port port = uk_port_of(self->model, use);
  if (port.definition != UK_NONE && !uk_plan_defines(self, port.definition)) UK_PUSH(self->arena, self->cuts, port);
}

/* `defined` marks with `s + 1` the names that the scope's part of the extract defines. */
static void cut_scope(uk_plan *self, uint32_t s, uint32_t *defined) {
  const uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[s];
  UK_EACH_NODE(n, scope) {
    if (!self->nodes[n]) continue;
    UK_EACH_OUTPUT(o, &model->nodes.at[n]) defined[model->outputs.at[o].name] = s + 1;
    UK_EACH_USE(u, &model->nodes.at[n]) {
      if (uk_plan_cuts_controls(self) || model->uses.at[u].kind != UK_USE_CONTROL) cut_if_missing(self, u);
    }
  }
  UK_EACH_VALUE(v, scope) {
    if (self->values[v] && uk_value_defines(&model->values.at[v])) defined[model->values.at[v].name] = s + 1;
  }
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &model->values.at[v];
    bool goes_with_name = value->paired || value->kind == UK_VALUE_INFO ||
                          (value->kind == UK_VALUE_OUTPUT && scope->kind != UK_SCOPE_MAIN);
    if (goes_with_name && value->name && defined[value->name] == s + 1) keep_value(self, v);
    if (self->values[v] && uk_value_uses(value)) cut_if_missing(self, v | UK_VALUE_BIT);
  }
}

void uk_plan_cut(uk_plan *self) {
  uint32_t *defined = UK_NEW(self->arena, uint32_t, self->model->names.texts.count);
  for (uint32_t s = 0; s < self->model->scopes.count; s++)
    if (self->scopes[s]) cut_scope(self, s, defined);
  for (uint32_t i = 0; i < self->starts.count; i++) UK_PUSH(self->arena, self->cuts, self->starts.at[i]);
  uk_ports_sort(&self->cuts);
}

static bool is_chosen_in_main(const uk_plan *self, uk_ref definition) {
  uint32_t producer = uk_producer(self->model, definition);
  return producer != UK_NONE && self->nodes[producer] == UK_CHOSEN &&
         self->model->nodes.at[producer].scope == self->main;
}

void uk_plan_outputs(uk_plan *self) {
  enum { READ_INSIDE = 1, LISTED = 2 };
  const uk_model *model = self->model;
  uint8_t *marks = UK_NEW(self->arena, uint8_t, model->outputs.count);
  bool *is_read = UK_NEW(self->arena, bool, model->nodes.count);
  uk_ports others = {0};
  /* The model's own outputs come first, in their order. */
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (value->kind != UK_VALUE_OUTPUT || !is_chosen_in_main(self, value->definition)) continue;
    is_read[uk_producer(model, value->definition)] = true;
    uk_port port = {.definition = value->definition};
    if (value->scope == self->main) {
      if (marks[port.definition] != LISTED) UK_PUSH(self->arena, self->outputs, port);
      marks[port.definition] = LISTED;
    } else if (!self->values[v]) {
      UK_PUSH(self->arena, others, port);
    }
  }
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uk_port port = uk_port_of(model, u);
      if (model->uses.at[u].kind == UK_USE_CONTROL || !is_chosen_in_main(self, port.definition)) continue;
      is_read[uk_producer(model, port.definition)] = true;
      if (!self->nodes[n]) UK_PUSH(self->arena, others, port);
    }
  }
  /* A node that nothing reads is an output where graphs list none. Elsewhere it is dead, and serves only for want of
   * any other. */
  bool lists_unread = !model->format->names_values || self->outputs.count + others.count == 0;
  UK_EACH_NODE(n, &model->scopes.at[self->main]) {
    UK_EACH_OUTPUT(o, &model->nodes.at[n]) {
      if (lists_unread && !is_read[n] && self->nodes[n] == UK_CHOSEN && model->outputs.at[o].name)
        UK_PUSH(self->arena, others, (uk_port){.definition = o});
    }
  }
  uk_ports_sort(&others);
  for (uint32_t i = 0; i < others.count; i++)
    if (marks[others.at[i].definition] != LISTED) UK_PUSH(self->arena, self->outputs, others.at[i]);
}

/* ---- Order ---- */

const uint32_t *uk_plan_order(const uk_plan *self, uint32_t s) {
  const uk_scope *scope = &self->model->scopes.at[s];
  const uint8_t *kept = self->nodes + scope->first_node;
  uint32_t *order = UK_NEW(self->arena, uint32_t, scope->node_count), count = 0;
  /* A finding may depend on the order, and an ambiguous graph's meaning does. */
  if (!self->finding && scope->order != UK_IN_ORDER && !self->diagnosis->scopes[s].order_matters) {
    uk_arena *scratch = uk_arena_new(self->arena->job);
    uk_scope_graph graph = uk_scope_graph_of(scratch, self->model, s, 0);
    uint32_t edge_count = graph.edges.edge_count;
    graph.edges.edge_count = 0;
    for (uint32_t e = 0; e < edge_count; e++) {
      bool is_severed = kept[graph.from[e]] && uk_ports_find(&self->starts, uk_port_of(self->model, graph.uses[e]));
      if (kept[graph.to[e]] && !is_severed) uk_scope_graph_add(&graph, graph.from[e], graph.to[e], graph.uses[e]);
    }
    unknot_status status = unknot_toposort(&graph.edges, UNKNOT_ORDER_STABLE, order, &count);
    uk_arena_free(scratch);
    if (status == UNKNOT_OK) return order;
    if (status != UNKNOT_CYCLE) uk_require(self->arena->job, status);
  }
  for (uint32_t i = 0; i < scope->node_count; i++) order[i] = i;
  return order;
}
