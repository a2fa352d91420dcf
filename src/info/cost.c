#include "info/cost.h"

#include "infer/inference.h"
#include "info/values.h"
#include "info/work.h"

#include <math.h>

typedef struct graph_cost {
  bool is_begun, is_done;
  double peak, multiply_adds; /* with what its nodes run */
  uint32_t peak_node;
  double runs;
} graph_cost;

typedef struct accountant {
  uk_arena *arena, *scratch;
  uk_model *model;
  const uk_inference *inference;
  const uk_work_ops *ops;
  uk_name_marks rows; /* by operator: its place in `ops->rows`, plus one */
  uk_pairs inner;     /* nodes, and the subgraphs and functions that they may run; sorted */
  graph_cost *graphs; /* by scope */
  uk_ids finished;    /* scopes, each after those that it runs */
  struct node_cost {
    double multiply_adds; /* its own; NaN if they are unknown */
    uint32_t runs;        /* the costliest of its scopes, or UK_NONE */
    bool is_run;
  } * nodes;
  struct value_cost {
    double bytes;
    uint32_t readers; /* that are still to come */
    bool is_weight;
  } * values; /* by uk_definition_index */
  uk_cost_record *cost;
  uk_ref largest;
  uk_type largest_type;
} accountant;

/* As far as JSON holds an integer exactly. */
static uint64_t whole(double number) { return (uint64_t)UK_MIN(number, 0x1p53); }

/* NaN if it is not known. A handle is nothing beside what it stands for. */
static double bytes_of(uk_type type) {
  if (type.element == UK_RESOURCE) return 0;
  return uk_element_bits(type.element) ? ceil(uk_elements_of(type) * uk_element_bits(type.element) / 8) : NAN;
}

static struct value_cost *value_of(const accountant *self, uk_ref definition) {
  return &self->values[uk_definition_index(self->model, definition)];
}

static bool is_among(const accountant *self, uint32_t node, const char *operators) {
  return uk_bytes_among(uk_name_bytes(self->model, self->model->nodes.at[node].op), operators);
}

/* ---- Values ---- */

static double measure_value(accountant *self, uk_ref definition) {
  struct value_cost *value = value_of(self, definition);
  for (uint32_t port = 0; port < uk_port_count(self->inference, definition); port++) {
    uk_type type = uk_fact_of_port(self->inference, definition, port)->type;
    double bytes = bytes_of(type);
    self->cost->unmeasured_values += isnan(bytes) != 0;
    if (isnan(bytes)) continue;
    value->bytes += bytes;
    if (self->largest != UK_NONE && bytes <= bytes_of(self->largest_type)) continue;
    self->largest = definition;
    self->largest_type = type;
  }
  return value->bytes;
}

static bool makes_weight(const accountant *self, uint32_t n) {
  const uk_node *node = &self->model->nodes.at[n];
  if (node->role == UK_ROLE_CONSTANT || is_among(self, n, self->ops->weights)) return true;
  uk_ref read = node->input_count > 0 ? self->model->uses.at[node->first_input].definition : UK_NONE;
  return read != UK_NONE && value_of(self, read)->is_weight && is_among(self, n, "Identity");
}

/* Counts one more or one fewer reader of a value of this scope. Returns the bytes that are then free. */
static double count_reader(accountant *self, uint32_t scope, uk_ref use, int change) {
  uk_ref definition = uk_use_definition(self->model, use);
  if (definition == UK_NONE || uk_definition_scope(self->model, definition) != scope ||
      (!(use & UK_VALUE_BIT) && self->model->uses.at[use].kind != UK_USE_DATA))
    return 0;
  struct value_cost *value = value_of(self, definition);
  return (value->readers += (uint32_t)change) == 0 ? value->bytes : 0;
}

/* The items of the pairs with this key, which are sorted. */
static uk_pairs pairs_with(uk_pairs all, uint32_t key) {
  uint32_t low = 0;
  for (uint32_t high = all.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (all.at[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == all.count || all.at[low].key != key) return (uk_pairs){0};
  return (uk_pairs){all.at + low, uk_pairs_run_end(&all, low) - low, 0};
}

/* A node reads what its subgraphs do. */
static double count_reads(accountant *self, uint32_t n, uk_pairs captures, int change) {
  const uk_node *node = &self->model->nodes.at[n];
  double freed = 0;
  UK_EACH_USE(u, node) freed += count_reader(self, node->scope, u, change);
  uk_pairs own = pairs_with(captures, n);
  UK_EACH_RECORD(uk_pair, capture, own) freed += count_reader(self, node->scope, capture->item, change);
  return freed;
}

/* ---- Graphs ---- */

static void measure_graph(accountant *self, uint32_t scope, uint32_t depth);

/* Of a node's branches or functions, the costliest is taken to run. Returns the most bytes that any of them needs. */
static double measure_inner_graphs(accountant *self, uint32_t n, uint32_t depth) {
  uint32_t *runs = &self->nodes[n].runs;
  double peak = 0;
  uk_pairs inner = pairs_with(self->inner, n);
  *runs = UK_NONE;
  UK_EACH_RECORD(uk_pair, pair, inner) {
    const graph_cost *graph = &self->graphs[pair->item];
    if (!graph->is_begun && depth < UK_MAX_NESTING) measure_graph(self, pair->item, depth + 1);
    if (!graph->is_done) continue;
    peak = UK_MAX(peak, graph->peak);
    if (*runs == UK_NONE || graph->multiply_adds > self->graphs[*runs].multiply_adds) *runs = pair->item;
  }
  return peak;
}

static double count_work(accountant *self, uint32_t n) {
  uint32_t row = self->nodes[n].runs == UK_NONE ? uk_name_marked(&self->rows, self->model->nodes.at[n].op) : 0;
  self->cost->has_loops |= is_among(self, n, self->ops->loops);
  if (!row) return self->nodes[n].runs == UK_NONE ? 0 : self->graphs[self->nodes[n].runs].multiply_adds;
  uk_worker worker = {self->scratch, self->model, self->inference, n, &self->ops->rows[row - 1]};
  double count = self->nodes[n].multiply_adds = worker.row->count(&worker);
  uk_arena_clear(self->scratch);
  return isnan(count) ? 0 : count;
}

/* A graph with signatures also holds the nodes that save and restore it, which no run of the model needs. */
static void choose_nodes(accountant *self, const uk_scope *scope, const uint32_t *order) {
  const uk_model *model = self->model;
  bool has_signature = false;
  UK_EACH_VALUE(v, scope) {
    uint32_t node = uk_producer(model, model->values.at[v].definition);
    if (model->values.at[v].kind == UK_VALUE_SIGNATURE && node != UK_NONE)
      has_signature = self->nodes[node].is_run = true;
  }
  for (uint32_t i = scope->node_count; i-- > 0;) {
    uint32_t n = scope->first_node + (order ? order[i] : i);
    self->nodes[n].is_run |= !has_signature;
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uint32_t producer = uk_producer(model, model->uses.at[u].definition);
      if (has_signature && self->nodes[n].is_run && producer != UK_NONE) self->nodes[producer].is_run = true;
    }
  }
}

/* Counts the readers of each value, and returns the bytes that are live at the start: the model's inputs. Those of any
 * other graph belong to its caller. */
static double begin_graph(accountant *self, uint32_t s, uk_pairs captures) {
  const uk_scope *scope = &self->model->scopes.at[s];
  double live = 0;
  UK_EACH_NODE(n, scope) {
    if (self->nodes[n].is_run) count_reads(self, n, captures, 1);
  }
  UK_EACH_VALUE(v, scope) {
    const uk_value *value = &self->model->values.at[v];
    if (uk_value_uses(value)) count_reader(self, s, v | UK_VALUE_BIT, 1);
    if (!uk_value_defines(value)) continue;
    self->values[uk_definition_index(self->model, v | UK_VALUE_BIT)].is_weight = value->kind != UK_VALUE_INPUT;
    if (value->kind == UK_VALUE_INPUT && !value->paired && s == 0) live += measure_value(self, v | UK_VALUE_BIT);
  }
  return live;
}

static void measure_graph(accountant *self, uint32_t s, uint32_t depth) {
  const uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[s];
  const uint32_t *order = scope->order == UK_IN_ORDER ? NULL : uk_visiting_order(self->arena, model, s);
  graph_cost *graph = &self->graphs[s];
  uk_pairs captures = {0};
  UK_EACH(i, scope->first_capture, scope->capture_count)
  UK_PUSH(self->arena, captures, (uk_pair){model->captures.at[i].owner, model->captures.at[i].use});
  uk_pairs_sort(&captures);
  choose_nodes(self, scope, order);
  double live = begin_graph(self, s, captures);
  *graph = (graph_cost){.is_begun = true, .peak = live, .peak_node = UK_NONE};
  for (uint32_t i = 0; i < scope->node_count; i++) {
    uint32_t n = scope->first_node + (order ? order[i] : i);
    if (!self->nodes[n].is_run) continue;
    double inner = measure_inner_graphs(self, n, depth), made = 0, unread = 0;
    UK_EACH_OUTPUT(o, &model->nodes.at[n]) {
      self->values[o].is_weight = makes_weight(self, n);
      if (model->outputs.at[o].name && !self->values[o].is_weight) made += measure_value(self, o);
      if (self->values[o].readers == 0) unread += self->values[o].bytes;
    }
    if (live + UK_MAX(made, inner) > graph->peak) {
      graph->peak = live + UK_MAX(made, inner);
      graph->peak_node = n;
    }
    live += made - unread - count_reads(self, n, captures, -1);
    graph->multiply_adds += count_work(self, n);
  }
  graph->is_done = true;
  UK_PUSH(self->arena, self->finished, s);
}

static void list_inner_graphs(accountant *self) {
  const uk_model *model = self->model;
  for (uint32_t s = 0; s < model->scopes.count; s++)
    if (model->scopes.at[s].owner != UK_NONE)
      UK_PUSH(self->arena, self->inner, (uk_pair){model->scopes.at[s].owner, s});
  for (uint32_t n = 0; n < model->nodes.count && model->functions.count > 0; n++)
    if (uk_callee(model, n) != UK_NONE) UK_PUSH(self->arena, self->inner, (uk_pair){n, uk_callee(model, n)});
  UK_EACH_RECORD(uk_reference, call, model->calls) {
    uint32_t function = uk_find_function(model, model->nodes.at[call->node].scope, call->name, 0, 0);
    if (function != UK_NONE) UK_PUSH(self->arena, self->inner, (uk_pair){call->node, function});
  }
  uk_pairs_sort(&self->inner);
}

/* ---- The record ---- */

static int by_work(const void *left, const void *right) {
  const uk_work_record *a = left, *b = right;
  return a->multiply_adds != b->multiply_adds ? UK_COMPARE(b->multiply_adds, a->multiply_adds) : strcmp(a->op, b->op);
}

static void record_work(accountant *self, uk_recorder *recorder) {
  uk_cost_record *cost = self->cost;
  uk_name_marks places = {.arena = self->arena};
  self->graphs[0].runs = 1;
  for (uint32_t i = self->finished.count; i-- > 0;) {
    double runs = UK_MIN(self->graphs[self->finished.at[i]].runs, 0x1p53);
    UK_EACH_NODE(n, &self->model->scopes.at[self->finished.at[i]]) {
      const struct node_cost *node = &self->nodes[n];
      uk_name op = self->model->nodes.at[n].op;
      if (!node->is_run || runs == 0) continue;
      if (node->runs != UK_NONE) self->graphs[node->runs].runs += runs;
      cost->uncounted_nodes += isnan(node->multiply_adds) != 0;
      if (!(node->multiply_adds > 0)) continue;
      if (!uk_name_marked(&places, op)) {
        UK_PUSH(recorder->report->arena, cost->operators, (uk_work_record){uk_record_name(recorder, op), 0});
        uk_name_mark(&places, op, cost->operators.count);
      }
      uint64_t *total = &cost->operators.at[uk_name_marked(&places, op) - 1].multiply_adds;
      *total = whole((double)*total + runs * node->multiply_adds);
    }
  }
  UK_SORT(cost->operators, by_work);
  cost->multiply_adds = whole(self->graphs[0].multiply_adds);
}

/* NaN if that of any is not known. */
static double bytes_of_all(const uk_terminals *terminals) {
  double bytes = 0;
  UK_EACH_RECORD(uk_terminal, terminal, *terminals) bytes += terminal->has_default ? 0 : bytes_of(terminal->type);
  return bytes;
}

static void record_memory(const accountant *self, uk_recorder *recorder) {
  uk_cost_record *cost = self->cost;
  cost->peak_bytes = whole(self->graphs[0].peak);
  if (self->graphs[0].peak_node != UK_NONE) cost->peak_node = uk_record_label(recorder, self->graphs[0].peak_node);
  if (self->largest == UK_NONE) return;
  cost->largest = UK_NEW(recorder->report->arena, uk_value_record, 1);
  *cost->largest =
      (uk_value_record){.name = uk_record_name(recorder, uk_definition_name(self->model, self->largest)),
                        .type = uk_record_type(recorder, self->inference, self->largest_type),
                        .graph = uk_record_graph(recorder, uk_definition_scope(self->model, self->largest))};
  cost->largest_bytes = whole(bytes_of(self->largest_type));
}

uk_cost_record *uk_record_cost(uk_recorder *recorder, const uk_diagnosis *diagnosis,
                               const uk_description *description) {
  uk_model *model = diagnosis->model;
  double input_bytes = bytes_of_all(&description->inputs);
  if (!diagnosis->inference || !model->format->info || isnan(input_bytes) || description->inputs.count == 0 ||
      uk_verdict_of(diagnosis) > UNKNOT_VERDICT_UNSORTED)
    return NULL;
  uk_arena *arena = uk_arena_new(model->arena->job);
  accountant self = {.arena = arena,
                     .scratch = uk_arena_new(arena->job),
                     .model = model,
                     .inference = diagnosis->inference,
                     .ops = model->format->info->work,
                     .rows.arena = arena,
                     .graphs = UK_NEW(arena, graph_cost, model->scopes.count),
                     .nodes = UK_NEW(arena, struct node_cost, model->nodes.count),
                     .values = UK_NEW(arena, struct value_cost, (size_t)model->outputs.count + model->values.count),
                     .cost = UK_NEW(recorder->report->arena, uk_cost_record, 1),
                     .largest = UK_NONE};
  for (uint32_t row = 0; self.ops->rows[row].names; row++) {
    for (const char *names = self.ops->rows[row].names; *names;) {
      uk_name op = uk_names_find(&model->names, uk_take_part(&names, ' '));
      if (op != UK_NONE) uk_name_mark(&self.rows, op, row + 1);
    }
  }
  list_inner_graphs(&self);
  measure_graph(&self, 0, 0);
  self.cost->input_bytes = whole(input_bytes);
  self.cost->output_bytes = bytes_of_all(&description->outputs);
  record_memory(&self, recorder);
  record_work(&self, recorder);
  uk_arena_free(self.scratch);
  uk_arena_free(arena);
  return self.cost;
}
