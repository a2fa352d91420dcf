/* Name resolution. One table gives each name its innermost definition; a scope enters its own on the way in, and
 * restores what they hid on the way out. */
#include "base/limits.h"
#include "model/model.h"

typedef struct resolver {
  uk_model *model;
  uk_ref *bound;
  uint32_t owners[UK_MAX_NESTING + 1]; /* by depth: the node that the walk is inside */
  uk_pairs hidden;                     /* names, and the outer definitions that inner ones now hide */
  uint32_t next_reference;
} resolver;

/* An input may have an initializer of its name, which is its default value. */
static bool pair_up(uk_value *a, uk_value *b) {
  if (!a || !b || a->paired || (a->kind == UK_VALUE_INPUT) == (b->kind == UK_VALUE_INPUT)) return false;
  a->paired = b->paired = true;
  return true;
}

static uint32_t owner_in(const resolver *self, uint32_t outer, uint32_t scope) {
  const uk_scope *scopes = self->model->scopes.at;
  return scopes[outer].is_training == scopes[scope].is_training ? self->owners[scopes[outer].depth] : UK_NONE;
}

static void define_again(resolver *self, uint32_t scope, uk_name name, uk_ref definition) {
  uk_model *model = self->model;
  uk_ref earlier = self->bound[name];
  uint32_t earlier_scope = uk_definition_scope(model, earlier);
  /* A training algorithm counts as the main graph's continuation. */
  if (earlier_scope == scope || model->scopes.at[scope].kind == UK_SCOPE_ALGORITHM) {
    if (!pair_up(uk_ref_value(model, earlier), uk_ref_value(model, definition)))
      UK_PUSH(model->arena, model->duplicates, (uk_clash){earlier, definition, UK_NONE});
    return;
  }
  UK_PUSH(model->arena, model->shadows, (uk_clash){earlier, definition, owner_in(self, earlier_scope, scope)});
  UK_PUSH(model->arena, self->hidden, (uk_pair){name, earlier});
  self->bound[name] = definition;
}

static inline void define(resolver *self, uint32_t scope, uk_name name, uk_ref definition) {
  if (name == 0) return;
  if (self->bound[name] == UK_NONE)
    self->bound[name] = definition;
  else
    define_again(self, scope, name, definition);
}

static void define_values(resolver *self, uint32_t scope, bool inputs) {
  UK_EACH_VALUE(v, &self->model->scopes.at[scope]) {
    const uk_value *value = &self->model->values.at[v];
    if (uk_value_defines(value) && (value->kind == UK_VALUE_INPUT) == inputs)
      define(self, scope, value->name, v | UK_VALUE_BIT);
  }
}

/* Counts the edge that a use makes, and notes if it runs against the order of the file. */
static inline void connect(resolver *self, uint32_t scope, uint32_t reader, uk_ref use, uint32_t producer) {
  uk_model *model = self->model;
  uint32_t home = scope;
  if (producer - model->scopes.at[scope].first_node >= model->scopes.at[scope].node_count) {
    home = model->nodes.at[producer].scope;
    reader = owner_in(self, home, scope);
    if (reader != UK_NONE) UK_PUSH(model->arena, model->captures, (uk_capture){reader, use});
  }
  if (reader == UK_NONE) return;
  model->edge_count++;
  if (producer >= reader) model->scopes.at[home].order = UK_NOT_IN_ORDER;
}

static bool comes_from_next_iteration(const resolver *self, const uk_use *use) {
  uint32_t producer = uk_producer(self->model, self->bound[use->name]);
  return producer != UK_NONE && self->model->nodes.at[producer].role == UK_ROLE_NEXT_ITERATION;
}

/* A Merge's data edges from NextIteration are legal if it has another, its entry. An undefined input counts as one,
 * so that a missing Enter is not also a cycle. */
static void mark_back_edges(resolver *self, const uk_node *merge) {
  uk_use *uses = self->model->uses.at;
  bool has_entry = false;
  UK_EACH_USE(u, merge) has_entry |= uses[u].kind == UK_USE_DATA && !comes_from_next_iteration(self, &uses[u]);
  UK_EACH_USE(u, merge) {
    if (!has_entry || uses[u].kind != UK_USE_DATA || !comes_from_next_iteration(self, &uses[u])) continue;
    uses[u].kind = UK_USE_LOOP_BACK;
    self->model->back_edge_count++;
    self->model->edge_count++;
  }
}

static void resolve_node(resolver *self, uint32_t n) {
  uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[n];
  UK_FETCH_AHEAD(model->nodes, n);
  if (node->role == UK_ROLE_MERGE) mark_back_edges(self, node);
  UK_EACH_USE(u, node) {
    uk_use *use = &model->uses.at[u];
    use->definition = self->bound[use->name];
    if (use->definition == UK_NONE && use->name) UK_PUSH(model->arena, model->undefined, u);
    uint32_t producer = uk_producer(model, use->definition);
    if (producer != UK_NONE && use->kind != UK_USE_LOOP_BACK) connect(self, node->scope, n, u, producer);
  }
  /* Scopes that have such references do not nest, so they are resolved in the order in which those were read. */
  for (; self->next_reference < model->node_references.count; self->next_reference++) {
    uk_reference *reference = &model->node_references.at[self->next_reference];
    if (reference->node != n) break;
    reference->definition = self->bound[reference->name];
  }
}

static void resolve_values(resolver *self, uint32_t scope) {
  uk_model *model = self->model;
  UK_EACH_VALUE(v, &model->scopes.at[scope]) {
    uk_value *value = &model->values.at[v];
    value->definition = uk_value_defines(value) ? v | UK_VALUE_BIT : self->bound[value->name];
    uint32_t producer = uk_producer(model, value->definition);
    if (uk_value_uses(value) && producer != UK_NONE) connect(self, scope, UK_NONE, v | UK_VALUE_BIT, producer);
  }
}

static void forget(resolver *self, uint32_t scope, uk_name name) {
  if (self->bound[name] != UK_NONE && uk_definition_scope(self->model, self->bound[name]) == scope)
    self->bound[name] = UK_NONE;
}

/* Recurses once for each level of nesting, which the readers have limited. */
static void resolve_scope(resolver *self, uint32_t s) {
  uk_model *model = self->model;
  const uk_scope *scope = &model->scopes.at[s];
  uint32_t hidden_before = self->hidden.count;
  define_values(self, s, false); /* initializers first: a pair is known by its initializer */
  define_values(self, s, true);
  UK_EACH_NODE(n, scope) {
    UK_FETCH_AHEAD(model->nodes, n);
    UK_EACH_OUTPUT(o, &model->nodes.at[n]) define(self, s, model->outputs.at[o].name, o);
  }

  UK_EACH_NODE(n, scope) resolve_node(self, n);
  resolve_values(self, s);
  UK_EACH_CHILD(child, model, scope) {
    self->owners[scope->depth] = model->scopes.at[child].owner;
    resolve_scope(self, child);
  }

  if (model->scopes.count == 1) return;
  UK_EACH_VALUE(v, scope) forget(self, s, model->values.at[v].name);
  UK_EACH_NODE(n, scope) UK_EACH_OUTPUT(o, &model->nodes.at[n]) forget(self, s, model->outputs.at[o].name);
  for (; self->hidden.count > hidden_before; self->hidden.count--)
    self->bound[self->hidden.at[self->hidden.count - 1].key] = self->hidden.at[self->hidden.count - 1].item;
}

static int compare_captures(const void *left, const void *right) {
  const uk_capture *a = left, *b = right;
  return a->owner != b->owner ? UK_COMPARE(a->owner, b->owner) : UK_COMPARE(a->use, b->use);
}

void uk_model_resolve(uk_model *self) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  resolver walk = {.model = self, .bound = uk_new_ids(scratch, self->names.texts.count)};
  for (uint32_t s = 0; s < self->scopes.count; s++) {
    const uk_scope *scope = &self->scopes.at[s];
    if (scope->parent == UK_NONE) resolve_scope(&walk, s);
    if (scope->kind == UK_SCOPE_FUNCTION && scope->name)
      UK_PUSH(self->arena, self->functions,
              (uk_function_key){scope->main, scope->name, scope->domain, scope->overload, s});
  }
  uk_arena_free(scratch);

  UK_SORT(self->functions, uk_compare_function_keys);
  UK_SORT(self->captures, compare_captures);
  for (uint32_t c = 0; c < self->captures.count; c++) {
    uk_scope *scope = &self->scopes.at[self->nodes.at[self->captures.at[c].owner].scope];
    if (scope->capture_count++ == 0) scope->first_capture = c;
  }
}
