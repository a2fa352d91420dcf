/* Compares what was matched: their inputs, operators, outputs and declarations. */
#include "compare/changes.h"

#include "model/format.h"

/* Where an input comes from, in numbers that the two models share. */
typedef struct origin {
  enum { OMITTED, CONTROL_INPUT, NAMED_VALUE, NODE_OUTPUT } kind;
  uint32_t source; /* a name or a node */
  uint32_t port;   /* an output's position, or where nodes are read by name, the input as written */
} origin;

/* Where values have no names, an input names its producer, whether or not there is one; and "a:0" is "a". */
static origin origin_of(const uk_side *side, uint32_t u) {
  const uk_model *model = side->model;
  const uk_use *use = &model->uses.at[u];
  if (!model->format->names_values) {
    uk_bytes suffix = uk_bytes_from(uk_name_bytes(model, use->text), uk_name_bytes(model, use->name).length);
    uk_name text = uk_bytes_are(suffix, ":0") ? use->name : use->text;
    return (origin){use->kind == UK_USE_CONTROL ? CONTROL_INPUT : NAMED_VALUE, uk_shared_name(side, use->name),
                    uk_shared_name(side, text)};
  }
  uint32_t producer = uk_producer(model, use->definition);
  if (producer == UK_NONE) return (origin){use->name ? NAMED_VALUE : OMITTED, uk_shared_name(side, use->name), 0};
  return (origin){NODE_OUTPUT, uk_shared_node(side, producer),
                  use->definition - model->nodes.at[producer].first_output};
}

static bool origins_equal(origin a, origin b) { return a.kind == b.kind && a.source == b.source && a.port == b.port; }

/* Steps through a node's inputs. Past the end, each is an omitted one. */
static origin next_origin(const uk_side *side, uint32_t *use, uint32_t end, bool data_only) {
  while (data_only && *use < end && side->model->uses.at[*use].kind == UK_USE_CONTROL) ++*use;
  return *use < end ? origin_of(side, (*use)++) : (origin){OMITTED, 0, 0};
}

static bool inputs_equal(const uk_changes *self, const uk_node *const nodes[2], bool data_only) {
  uint32_t a = nodes[0]->first_input, a_end = a + nodes[0]->input_count;
  uint32_t b = nodes[1]->first_input, b_end = b + nodes[1]->input_count;
  while (a < a_end || b < b_end)
    if (!origins_equal(next_origin(&self->sides[0], &a, a_end, data_only),
                       next_origin(&self->sides[1], &b, b_end, data_only)))
      return false;
  return true;
}

static void mark_uses_unmatched(uk_side *side, const uk_node *node) {
  UK_EACH_USE(u, node) side->unmatched_uses[u] = side->model->uses.at[u].text || !side->model->format->names_values;
}

static void build_use_key(uk_matcher *matcher, uint32_t node, origin from) {
  uk_key_add(matcher, node);
  uk_key_add(matcher, from.kind);
  uk_key_add(matcher, from.source);
  uk_key_add(matcher, from.port);
}

static void match_uses(uk_changes *self, uk_matcher *matcher, uint32_t n, const uk_node *const nodes[2]) {
  uk_side *before = &self->sides[UK_BEFORE], *after = &self->sides[UK_AFTER];
  mark_uses_unmatched(before, nodes[UK_BEFORE]);
  mark_uses_unmatched(after, nodes[UK_AFTER]);
  UK_EACH_USE(u, nodes[UK_AFTER]) {
    build_use_key(matcher, n, origin_of(after, u));
    uk_matcher_offer(matcher, u);
  }
  UK_EACH_USE(u, nodes[UK_BEFORE]) {
    build_use_key(matcher, n, origin_of(before, u));
    uint32_t match = uk_matcher_claim(matcher);
    if (match != UK_NONE) before->unmatched_uses[u] = after->unmatched_uses[match] = false;
  }
}

static bool has_unmatched_data_input(const uk_side *side, const uk_node *node) {
  UK_EACH_USE(u, node) {
    if (side->unmatched_uses[u] && side->model->uses.at[u].kind != UK_USE_CONTROL) return true;
  }
  return false;
}

static uint32_t shared_output(const uk_side *side, const uk_node *node, uint32_t position) {
  return position < node->output_count
             ? uk_shared_name(side, side->model->outputs.at[node->first_output + position].name)
             : 0;
}

static void compare_nodes(uk_changes *self, uk_matcher *matcher, uint32_t n) {
  const uk_side *before = &self->sides[UK_BEFORE], *after = &self->sides[UK_AFTER];
  const uk_node *earlier = &before->model->nodes.at[after->node_matches[n]], *later = &after->model->nodes.at[n];
  const uk_node *const nodes[] = {earlier, later};
  bool name_values = before->model->format->names_values && after->model->format->names_values;
  uint8_t changes = 0;
  if (uk_shared_name(before, earlier->op) != later->op || uk_shared_name(before, earlier->domain) != later->domain ||
      (name_values && uk_shared_name(before, earlier->variant) != later->variant))
    changes |= UK_OTHER_OPERATOR;
  if (uk_shared_name(before, earlier->name) != later->name) changes |= UK_OTHER_NAME;
  for (uint32_t i = 0; name_values && i < UK_MAX(earlier->output_count, later->output_count); i++)
    if (shared_output(before, earlier, i) != shared_output(after, later, i)) changes |= UK_OTHER_OUTPUTS;
  if (!inputs_equal(self, nodes, false)) {
    match_uses(self, matcher, n, nodes);
    if (inputs_equal(self, nodes, true))
      self->is_reordered[later->scope] = true;
    else if (!has_unmatched_data_input(before, earlier) && !has_unmatched_data_input(after, later))
      changes |= UK_OTHER_INPUT_ORDER;
  }
  self->node_changes[n] = changes;
}

/* ---- Declarations ---- */

/* A mere remark on a type may come and go. It counts only where both models have it, and it differs. */
static bool is_essential(const uk_value *value) { return value->kind < UK_VALUE_INFO; }

/* Callers pass these by position. */
static bool is_positional(const uk_value *value, uk_value_kind kind) { return value->kind == kind && !value->paired; }

static void build_value_key(uk_matcher *matcher, const uk_side *side, uint32_t scope, const uk_value *value) {
  uk_key_add(matcher, scope | UK_VALUE_BIT);
  uk_key_add(matcher, value->kind);
  uk_key_add(matcher, uk_shared_name(side, value->label));
  uk_key_add(matcher, uk_shared_name(side, value->text));
}

static bool has_unmatched_value(const uk_side *side, const uk_scope *scope, uk_value_kind kind) {
  UK_EACH_VALUE(v, scope) {
    if (side->unmatched_values[v] && side->model->values.at[v].kind == kind) return true;
  }
  return false;
}

/* Where the same inputs or outputs stand in another order, those that moved count as removed and added. */
static void mark_moved_values(uk_changes *self, const uk_scope *earlier, const uk_scope *later, uk_value_kind kind) {
  uk_side *before = &self->sides[UK_BEFORE], *after = &self->sides[UK_AFTER];
  if (has_unmatched_value(before, earlier, kind) || has_unmatched_value(after, later, kind)) return;
  const uk_value *old_values = before->model->values.at, *new_values = after->model->values.at;
  uint32_t match = later->first_value, end = match + later->value_count;
  UK_EACH_VALUE(v, earlier) {
    if (!is_positional(&old_values[v], kind)) continue;
    while (match < end && !is_positional(&new_values[match], kind)) match++;
    if (match == end) return;
    if (uk_shared_name(before, old_values[v].text) != new_values[match].text)
      before->unmatched_values[v] = after->unmatched_values[match] = true;
    match++;
  }
}

static void compare_values(uk_changes *self, uk_matcher *matcher, uint32_t scope) {
  uk_side *before = &self->sides[UK_BEFORE], *after = &self->sides[UK_AFTER];
  const uk_scope *earlier = &before->model->scopes.at[after->scope_matches[scope]],
                 *later = &after->model->scopes.at[scope];
  /* Backwards, so that those of one name pair off in order. */
  for (uint32_t v = later->first_value + later->value_count; v-- > later->first_value;) {
    if (after->model->values.at[v].kind > UK_VALUE_INFO) continue;
    build_value_key(matcher, after, scope, &after->model->values.at[v]);
    uk_matcher_offer(matcher, v);
  }
  UK_EACH_VALUE(v, earlier) {
    if (before->model->values.at[v].kind > UK_VALUE_INFO) continue;
    build_value_key(matcher, before, scope, &before->model->values.at[v]);
    uint32_t match = uk_matcher_claim(matcher);
    if (match == UK_NONE) continue;
    before->unmatched_values[v] = after->unmatched_values[match] = false;
    self->value_matches[match] = v;
  }
  mark_moved_values(self, earlier, later, UK_VALUE_INPUT);
  mark_moved_values(self, earlier, later, UK_VALUE_OUTPUT);
}

/* ---- The whole ---- */

static void compare_scopes(uk_changes *self, uk_matcher *matcher, uint32_t scope) {
  const uk_side *after = &self->sides[UK_AFTER];
  uint32_t latest = 0;
  UK_EACH_NODE(n, &after->model->scopes.at[scope]) {
    uint32_t match = after->node_matches[n];
    if (match == UK_NONE) continue;
    if (match < latest) self->is_reordered[scope] = true;
    latest = match;
    compare_nodes(self, matcher, n);
  }
  compare_values(self, matcher, scope);
}

void uk_tally_scope(const uk_changes *self, uk_when when, uint32_t scope, uk_tally *tally) {
  const uk_side *side = &self->sides[when];
  const uk_scope *home = &side->model->scopes.at[scope];
  tally->graphs[when] += side->scope_matches[scope] == UK_NONE;
  UK_EACH_NODE(n, home) {
    tally->nodes[when] += side->node_matches[n] == UK_NONE;
    tally->changed_nodes += when == UK_AFTER && self->node_changes[n];
    UK_EACH_USE(u, &side->model->nodes.at[n]) tally->edges[when] += side->unmatched_uses[u];
  }
  UK_EACH_VALUE(v, home) {
    tally->values[when] += side->unmatched_values[v];
    tally->changed_values += when == UK_AFTER && self->changed_values[v];
  }
  if (when == UK_AFTER) tally->changed_versions += self->changed_versions[scope];
}

bool uk_tally_is_empty(const uk_tally *self) { return memcmp(self, &(uk_tally){0}, sizeof *self) == 0; }

static uk_side new_side(uk_arena *arena, uk_model *model, uk_when when) {
  uk_side side = {.model = model,
                  .when = when,
                  .scope_matches = uk_new_ids(arena, model->scopes.count),
                  .node_matches = uk_new_ids(arena, model->nodes.count),
                  .unmatched_uses = UK_NEW(arena, bool, model->uses.count),
                  .unmatched_values = UK_NEW(arena, bool, model->values.count)};
  for (uint32_t v = 0; v < model->values.count; v++) side.unmatched_values[v] = is_essential(&model->values.at[v]);
  return side;
}

uk_changes *uk_compare_models(uk_job *job, uk_model *before, uk_model *after, uk_depth depth) {
  uk_arena *arena = uk_arena_new(job);
  uk_changes *self = UK_NEW(arena, uk_changes, 1);
  *self = (uk_changes){.arena = arena,
                       .depth = depth,
                       .sides = {new_side(arena, before, UK_BEFORE), new_side(arena, after, UK_AFTER)},
                       .node_changes = UK_NEW(arena, uint8_t, after->nodes.count),
                       .value_matches = uk_new_ids(arena, after->values.count),
                       .changed_values = UK_NEW(arena, bool, after->values.count),
                       .changed_versions = UK_NEW(arena, uint32_t, after->scopes.count),
                       .is_reordered = UK_NEW(arena, bool, after->scopes.count)};
  uk_matcher matcher;
  uk_matcher_init(&matcher, uk_arena_new(job));
  uk_match_models(self, &matcher);
  uk_arena_free(matcher.arena);

  uk_matcher_init(&matcher, uk_arena_new(job));
  for (uint32_t s = 0; s < after->scopes.count; s++)
    if (self->sides[UK_AFTER].scope_matches[s] != UK_NONE) compare_scopes(self, &matcher, s);
  uk_arena_free(matcher.arena);

  /* Reading stepped over the contents, so they may be damaged. */
  self->has_contents = depth >= UK_WITH_CONTENTS && before->format->compare == after->format->compare &&
                       uk_try(job, uk_compare_contents, self);
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    uk_side *side = &self->sides[when];
    for (uint32_t n = 0; n < side->model->nodes.count; n++)
      if (side->node_matches[n] == UK_NONE) mark_uses_unmatched(side, &side->model->nodes.at[n]);
    for (uint32_t s = 0; s < side->model->scopes.count; s++) uk_tally_scope(self, when, s, &self->total);
  }
  return self;
}
