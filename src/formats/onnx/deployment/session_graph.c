#include "formats/onnx/deployment/session_graph.h"

#include "base/limits.h"
#include "infer/inference.h"

enum { EXPANSION = 8, SPARE_NODES = 1000000, SHARED_ELEMENTS = 8 };

typedef struct builder {
  uk_session_graph *graph;
  uk_model *model;
  const uk_inference *inference;
  const uk_onnx_forms *forms;
  uk_arena *scratch;
  uint32_t *value_of; /* by uk_definition_index, as of the latest call of its function */
  uk_table constants, computations;
  uint32_t graph_count;
  uint64_t allowance; /* of visits */
} builder;

/* Where nodes go. A function or a branch that is sure to run adds its nodes to the graph around it. */
typedef struct site {
  uint32_t graph, depth;
} site;

static void add_scope(builder *self, uint32_t scope, site where);

bool uk_session_is(const uk_session_graph *self, const uk_session_node *node, const char *operators) {
  const uk_node *it = node->form->context.node;
  return !it->domain && uk_bytes_among(uk_name_bytes(self->state->diagnosis->model, it->op), operators);
}

static uint32_t add_value(builder *self, uk_session_origin origin, const uk_fact *fact, uint32_t graph) {
  UK_PUSH(self->graph->arena, self->graph->values,
          (uk_session_value){.fact = fact, .producer = UK_NONE, .graph = graph, .origin = (uint8_t)origin});
  return self->graph->values.count - 1;
}

/* Small constants that are equal become one. */
static uint32_t add_constant(builder *self, const uk_fact *fact) {
  if ((!fact->integers && !fact->floats) || fact->count > SHARED_ELEMENTS)
    return add_value(self, UK_SESSION_CONSTANT, fact, 0);
  uint64_t hash = uk_mix(0, (uintptr_t)fact);
  UK_EACH_MATCH(id, &self->constants, hash) {
    if (self->graph->values.at[id].fact == fact) return id;
  }
  uk_table_add(self->scratch, &self->constants, hash, self->graph->values.count);
  return add_value(self, UK_SESSION_CONSTANT, fact, 0);
}

static uint32_t *slot(const builder *self, uk_ref definition) {
  return &self->value_of[uk_definition_index(self->model, definition)];
}

static uint32_t read_value(builder *self, uk_ref definition, site where) {
  uint32_t id = definition == UK_NONE ? UK_SESSION_ABSENT : *slot(self, definition);
  uk_session_value value = self->graph->values.at[id];
  if (value.origin == UK_SESSION_CONSTANT || value.graph == where.graph) return id;
  if (value.stand_in && self->graph->values.at[value.stand_in].graph == where.graph) return value.stand_in;
  uint32_t stand_in = add_value(self, UK_SESSION_CAPTURED, value.fact, where.graph);
  self->graph->values.at[id].stand_in = stand_in;
  self->graph->values.at[id].readers++;
  return stand_in;
}

/* Gives a node's outputs the values that an inlined scope returns. */
static void take_outputs(builder *self, const uk_node *node, uint32_t scope, site where) {
  uint32_t position = 0;
  UK_EACH_VALUE(v, &self->model->scopes.at[scope]) {
    const uk_value *value = &self->model->values.at[v];
    if (value->kind == UK_VALUE_OUTPUT && position < node->output_count)
      *slot(self, node->first_output + position++) = read_value(self, value->definition, where);
  }
}

static void inline_call(builder *self, uint32_t index, site where) {
  const uk_node *node = &self->model->nodes.at[index];
  uint32_t function = uk_callee(self->model, index), position = 0;
  UK_EACH_VALUE(v, &self->model->scopes.at[function]) {
    if (self->model->values.at[v].kind != UK_VALUE_INPUT) continue;
    uk_ref given =
        position < node->input_count ? self->model->uses.at[node->first_input + position++].definition : UK_NONE;
    *slot(self, v | UK_VALUE_BIT) = read_value(self, given, where);
  }
  add_scope(self, function, (site){where.graph, where.depth + 1});
  take_outputs(self, node, function, where);
}

static void add_graph(builder *self, uint32_t scope, uint32_t depth) {
  site where = {self->graph_count++, depth};
  const uk_scope *it = &self->model->scopes.at[scope];
  UK_EACH_VALUE(v, it) {
    if (self->model->values.at[v].kind == UK_VALUE_INPUT)
      *slot(self, v | UK_VALUE_BIT) =
          add_value(self, UK_SESSION_INPUT, uk_fact_of(self->inference, v | UK_VALUE_BIT), where.graph);
  }
  add_scope(self, scope, where);
  UK_EACH_VALUE(v, it) {
    if (self->model->values.at[v].kind != UK_VALUE_OUTPUT) continue;
    uint32_t output = read_value(self, self->model->values.at[v].definition, where);
    self->graph->values.at[output].readers++;
  }
}

static const uk_session_value *input_of(const builder *self, const uk_session_node *node, uint32_t input) {
  return &self->graph->values.at[uk_session_input(self->graph, node, input)];
}

#define EACH_SUBGRAPH(i, self, owner)                                                                                  \
  for (uint32_t i = uk_first_subgraph((self)->inference, owner);                                                       \
       (i) < (self)->inference->subgraphs.count && (self)->inference->subgraphs.at[i].key == (owner); (i)++)

/* The branch that a constant condition takes, or UK_NONE. */
static uint32_t sure_branch(const builder *self, const uk_session_node *node) {
  const uk_session_value *condition = input_of(self, node, 0);
  const uk_fact *fact = condition->fact;
  if (!uk_session_is(self->graph, node, "If") || condition->origin != UK_SESSION_CONSTANT || !fact->integers ||
      fact->count != 1 || !uk_size_is_number(*fact->integers))
    return UK_NONE;
  EACH_SUBGRAPH(i, self, node->node) {
    uint32_t scope = self->inference->subgraphs.at[i].item;
    if (uk_name_is(self->model, self->model->scopes.at[scope].attribute,
                   *fact->integers ? "then_branch" : "else_branch"))
      return scope;
  }
  return UK_NONE;
}

static bool has_fixed_shape(uk_type type) {
  for (uint32_t i = 0; type.has_rank && i < type.rank; i++)
    if (!uk_size_is_number(type.dims[i])) return false;
  return type.has_rank;
}

static bool is_pure(const uk_session_node *node) {
  const uk_onnx_signature *signature = node->form->op->signature;
  return signature && signature->schema->flags & UK_ONNX_DETERMINISTIC;
}

/* A DequantizeLinear is kept for the providers that compute on quantized weights. */
static bool is_folded(const builder *self, const uk_session_node *node) {
  if (uk_session_is(self->graph, node, "Shape") && has_fixed_shape(input_of(self, node, 0)->fact->type)) return true;
  for (uint32_t i = 0; i < node->input_count; i++)
    if (input_of(self, node, i)->origin != UK_SESSION_CONSTANT) return false;
  return is_pure(node) && !uk_session_is(self->graph, node, "DequantizeLinear");
}

static bool is_constant(const builder *self, const uk_session_node *node, uint32_t input, int64_t number) {
  const uk_session_value *value = input_of(self, node, input);
  const uk_fact *fact = value->fact;
  if (value->origin != UK_SESSION_CONSTANT || fact->count != 1) return false;
  const uk_type *other = &input_of(self, node, 1 - input)->fact->type;
  if (fact->type.rank > 0 && (!other->has_rank || other->rank < fact->type.rank)) return false;
  return fact->floats ? *fact->floats == (double)number : fact->integers && *fact->integers == number;
}

/* The input that a node hands on unchanged, or UK_NONE. */
static uint32_t unchanged_input(const builder *self, const uk_session_node *node) {
  const uk_session_graph *graph = self->graph;
  const uk_context *context = &node->form->context;
  if (node->input_count == 0 || node->output_count == 0) return UK_NONE;
  if (uk_session_is(graph, node, "Identity Dropout")) return 0;
  uk_element element = input_of(self, node, 0)->fact->type.element;
  if (uk_session_is(graph, node, "Cast CastLike"))
    return element && element == context->outputs->type.element ? 0 : UK_NONE;
  if (!uk_session_is(graph, node, "Add Sub Mul Div") || node->input_count != 2) return UK_NONE;
  int64_t neutral = uk_session_is(graph, node, "Mul Div");
  if (is_constant(self, node, 1, neutral)) return 0;
  return uk_session_is(graph, node, "Add Mul") && is_constant(self, node, 0, neutral) ? 1 : UK_NONE;
}

static bool compute_the_same(const builder *self, const uk_session_node *a, const uk_session_node *b) {
  const uint32_t *inputs = self->graph->inputs.at;
  return a->form->op == b->form->op && a->form->attributes == b->form->attributes && a->input_count == b->input_count &&
         a->output_count == b->output_count &&
         memcmp(inputs + a->first_input, inputs + b->first_input, a->input_count * sizeof *inputs) == 0;
}

/* An earlier node that computes the same, or else NULL, and this one is noted. */
static const uk_session_node *find_twin(builder *self, const uk_session_node *node) {
  if (!is_pure(node) || node->input_count == 0 || uk_session_is(self->graph, node, "DequantizeLinear")) return NULL;
  uint64_t hash = uk_mix(node->form->attributes, (uintptr_t)node->form->op);
  for (uint32_t i = 0; i < node->input_count; i++) hash = uk_mix(hash, uk_session_input(self->graph, node, i));
  UK_EACH_MATCH(id, &self->computations, hash) {
    if (compute_the_same(self, &self->graph->nodes.at[id], node)) return &self->graph->nodes.at[id];
  }
  uk_table_add(self->scratch, &self->computations, hash, self->graph->nodes.count);
  return NULL;
}

/* Returns false if the node stays. */
static bool optimize_away(builder *self, const uk_session_node *node, site where) {
  const uk_node *it = &self->model->nodes.at[node->node];
  uint32_t branch = sure_branch(self, node), input = unchanged_input(self, node);
  if (branch != UK_NONE) {
    add_scope(self, branch, (site){where.graph, where.depth + 1});
    take_outputs(self, it, branch, where);
  } else if (input != UK_NONE) {
    UK_EACH_OUTPUT(o, it) * slot(self, o) = uk_session_input(self->graph, node, input);
  } else if (it->role == UK_ROLE_CONSTANT || is_folded(self, node)) {
    UK_EACH_OUTPUT(o, it) * slot(self, o) = add_constant(self, uk_fact_of(self->inference, o));
  } else {
    const uk_session_node *twin = find_twin(self, node);
    if (!twin) return false;
    for (uint32_t i = 0; i < it->output_count; i++) *slot(self, it->first_output + i) = twin->first_output + i;
  }
  return true;
}

static void add_node(builder *self, uint32_t index, site where) {
  uk_session_graph *graph = self->graph;
  const uk_node *it = &self->model->nodes.at[index];
  uk_session_node node = {.form = &self->forms->list.at[self->forms->of_node[index]],
                          .node = index,
                          .first_input = graph->inputs.count,
                          .input_count = it->input_count,
                          .output_count = it->output_count};
  if (!node.form->op) {
    inline_call(self, index, where);
    return;
  }
  UK_EACH_USE(u, it) UK_PUSH(graph->arena, graph->inputs, read_value(self, self->model->uses.at[u].definition, where));
  if (optimize_away(self, &node, where)) return;
  node.first_output = graph->values.count;
  for (uint32_t i = 0; i < node.input_count; i++) graph->values.at[uk_session_input(graph, &node, i)].readers++;
  UK_EACH_OUTPUT(o, it) {
    *slot(self, o) = add_value(self, UK_SESSION_COMPUTED, uk_fact_of(self->inference, o), where.graph);
    graph->values.at[graph->values.count - 1].producer = graph->nodes.count;
  }
  UK_PUSH(graph->arena, graph->nodes, node);
  if (!it->owns_graphs) return;
  EACH_SUBGRAPH(i, self, index) add_graph(self, self->inference->subgraphs.at[i].item, where.depth + 1);
}

static void add_scope(builder *self, uint32_t scope, site where) {
  const uk_scope *it = &self->model->scopes.at[scope];
  uint64_t work = 1 + (uint64_t)it->value_count;
  UK_EACH_NODE(n, it)
  work += 1 + (uint64_t)self->model->nodes.at[n].input_count + self->model->nodes.at[n].output_count;
  if (where.depth > UK_MAX_CALL_DEPTH || work >= self->allowance) self->allowance = 0;
  if (self->allowance == 0) return;
  self->allowance -= work;
  bool takes_defaults = self->model->format->infer->defaults_can_be_fed(self->model);
  UK_EACH_VALUE(v, it) {
    const uk_value *value = &self->model->values.at[v];
    bool is_stored = value->kind == UK_VALUE_INITIALIZER || value->kind == UK_VALUE_SPARSE_INITIALIZER;
    const uk_fact *fact = uk_fact_of(self->inference, v | UK_VALUE_BIT);
    if (value->paired && takes_defaults)
      *slot(self, v | UK_VALUE_BIT) = add_value(self, UK_SESSION_INPUT, fact, where.graph);
    else if (is_stored || value->paired)
      *slot(self, v | UK_VALUE_BIT) = add_constant(self, fact);
  }
  const uint32_t *order = self->inference->scopes[scope].order;
  for (uint32_t i = 0; i < it->node_count && self->allowance; i++)
    add_node(self, it->first_node + (order ? order[i] : i), where);
}

static void remove_unread_nodes(uk_session_graph *self) {
  for (uint32_t n = self->nodes.count; n-- > 0;) {
    uk_session_node *node = &self->nodes.at[n];
    uint32_t readers = 0;
    UK_EACH(o, node->first_output, node->output_count) readers += self->values.at[o].readers;
    if (node->is_removed || readers > 0) continue;
    node->is_removed = true;
    for (uint32_t i = 0; i < node->input_count; i++) self->values.at[uk_session_input(self, node, i)].readers--;
  }
}

const uk_session_graph *uk_onnx_session_graph(uk_onnx_state *state) {
  uk_diagnosis *diagnosis = state->diagnosis;
  uk_model *model = diagnosis->model;
  if (state->session_graph || diagnosis->has_cycle || model->undefined.count > 0) return state->session_graph;
  uk_session_graph *graph = UK_NEW(diagnosis->arena, uk_session_graph, 1);
  *graph = (uk_session_graph){.arena = diagnosis->arena, .state = state};
  size_t definitions = (size_t)model->outputs.count + model->values.count;
  builder self = {.graph = graph,
                  .model = model,
                  .inference = diagnosis->inference,
                  .forms = uk_onnx_forms_of(state),
                  .scratch = uk_arena_new(diagnosis->arena->job),
                  .allowance =
                      EXPANSION * ((uint64_t)definitions + model->nodes.count + model->uses.count) + SPARE_NODES};
  self.value_of = UK_NEW(self.scratch, uint32_t, definitions);
  (void)add_value(&self, UK_SESSION_CONSTANT, &uk_absent_fact, 0);
  add_graph(&self, 0, 0);
  uk_arena_free(self.scratch);
  if (self.allowance == 0) return NULL;
  remove_unread_nodes(graph);
  uk_session_fuse(graph);
  remove_unread_nodes(graph);
  return state->session_graph = graph;
}
