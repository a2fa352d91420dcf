/* ONNX Runtime plans its memory from the declared shapes: a value takes the buffer of a dead one whose dimensions have
 * the same names. Where a value_info misnames a size, the value may not fit, and the run fails. */
#include "formats/onnx/rules/rules.h"
#include "infer/infer.h"
#include "infer/proof.h"

enum { TRIED_DECLARATIONS = 4 };

/* These get a buffer of their own, whatever the optimizer fuses into them. */
static bool allocates(const uk_model *model, const uk_node *node) {
  return !node->domain &&
         uk_bytes_among(uk_name_bytes(model, node->op), "MatMul Gemm Conv Concat Softmax LayerNormalization");
}

static bool is_same_type(uk_type a, uk_type b) {
  return a.element == b.element && a.has_rank && a.rank == b.rank &&
         memcmp(a.dims, b.dims, b.rank * sizeof *b.dims) == 0;
}

/* By node: whether `reuser` depends on it. The runtime has an order of its own, so only these are sure to run first. */
static bool *find_ancestors(uk_arena *arena, const uk_model *model, uint32_t reuser) {
  bool *is_ancestor = UK_NEW(arena, bool, model->nodes.count);
  for (uint32_t n = reuser + 1; n-- > model->scopes.at[0].first_node;) {
    if (n != reuser && !is_ancestor[n]) continue;
    UK_EACH_USE(u, &model->nodes.at[n]) {
      uint32_t producer = uk_producer(model, model->uses.at[u].definition);
      if (producer != UK_NONE) is_ancestor[producer] = true;
    }
  }
  return is_ancestor;
}

/* By output: the last node that may need its buffer, which any reader but those above may share. UK_NONE if the
 * buffer may be needed after the ancestors have run. With no list of those, every node is one. */
static uint32_t *find_last_needs(uk_arena *arena, const uk_model *model, const bool *is_ancestor) {
  const uk_scope *graph = &model->scopes.at[0];
  uint32_t *last = UK_NEW(arena, uint32_t, model->outputs.count);
  UK_EACH_VALUE(v, graph) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_OUTPUT && !(value->definition & UK_VALUE_BIT)) last[value->definition] = UK_NONE;
  }
  UK_EACH(c, graph->first_capture, graph->capture_count)
  last[uk_use_definition(model, model->captures.at[c].use)] = UK_NONE;
  for (uint32_t n = graph->first_node + graph->node_count; n-- > graph->first_node;) {
    const uk_node *node = &model->nodes.at[n];
    uint32_t need = n;
    UK_EACH_OUTPUT(o, node)
    need = allocates(model, node) || uk_name_is(model, node->op, "Shape") ? n : UK_MAX(need, last[o]);
    if (is_ancestor && !is_ancestor[n]) need = UK_NONE;
    UK_EACH_USE(u, node) {
      uk_ref input = model->uses.at[u].definition;
      if (!(input & UK_VALUE_BIT)) last[input] = UK_MAX(last[input], need);
    }
  }
  return last;
}

/* By output: whether the runtime plans with this declared type for it. Equal numbers under other names do not count. */
static bool *find_namesakes(const uk_diagnosis *self, uk_arena *arena, uk_type declared) {
  uk_model *model = self->model;
  const uk_scope *graph = &model->scopes.at[0];
  bool *is_namesake = UK_NEW(arena, bool, model->outputs.count);
  UK_EACH_NODE(n, graph) {
    const uk_node *node = &model->nodes.at[n];
    if (node->output_count > 0 && allocates(model, node))
      is_namesake[node->first_output] =
          is_same_type(uk_proven_type(arena, self->inference, node->first_output), declared);
  }
  UK_EACH_VALUE(v, graph) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INFO && !(value->definition & UK_VALUE_BIT))
      is_namesake[value->definition] |= is_same_type(uk_declared_type(arena, model, v), declared);
  }
  return is_namesake;
}

/* Whether a buffer of this declared type is free when `reuser` runs, and no node in between has taken it. */
static bool has_free_buffer(const uk_diagnosis *self, uk_arena *arena, uk_type declared, uint32_t reuser) {
  const uk_model *model = self->model;
  const uint32_t *last = find_last_needs(arena, model, find_ancestors(arena, model, reuser));
  const bool *is_namesake = find_namesakes(self, arena, declared);
  uk_type type = uk_type_as_named(arena, self->inference, declared);
  uint32_t *freed = UK_NEW(arena, uint32_t, reuser), spare = 0;
  for (uint32_t n = model->scopes.at[0].first_node; n < reuser; n++) {
    const uk_node *node = &model->nodes.at[n];
    if (node->output_count > 0 && allocates(model, node) && is_namesake[node->first_output] &&
        is_same_type(uk_fact_of(self->inference, node->first_output)->type, type)) {
      spare -= spare > 0;
      if (last[node->first_output] > n && last[node->first_output] < reuser) freed[last[node->first_output]]++;
    }
    spare += freed[n];
  }
  return spare > 0;
}

static bool overflows(uk_diagnosis *self, uk_arena *arena, const uint32_t *last, uint32_t value) {
  uk_model *model = self->model;
  uk_ref definition = model->values.at[value].definition;
  uint32_t producer = uk_producer(model, definition);
  uk_type declared = uk_declared_type(arena, model, value),
          planned = uk_type_as_named(arena, self->inference, declared);
  uint64_t needed = uk_element_count(uk_fact_of(self->inference, definition)->type);
  return producer != UK_NONE && allocates(model, &model->nodes.at[producer]) && last[definition] != UK_NONE &&
         needed != UINT64_MAX && uk_element_count(planned) < needed && has_free_buffer(self, arena, declared, producer);
}

void uk_onnx_check_buffer_reuse(uk_diagnosis *self) {
  uint32_t count = 0, tried = 0;
  const uk_stale_declaration *stale = uk_stale_declarations(self->inference, &count);
  if (count == 0 || uk_severity_of(self, UK_BY_RUNTIME) != UNKNOT_ERROR ||
      self->model->scopes.at[0].order != UK_IN_ORDER)
    return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  const uint32_t *last = find_last_needs(scratch, self->model, NULL);
  for (uint32_t i = 0; i < count && tried < TRIED_DECLARATIONS; i++) {
    uk_finding *finding = stale[i].finding;
    if (!stale[i].is_misnamed || !finding || finding->severity == UNKNOT_ERROR) continue;
    tried++;
    if (overflows(self, scratch, last, stale[i].value)) uk_set_severity(self, finding, UNKNOT_ERROR);
  }
  uk_arena_free(scratch);
}
