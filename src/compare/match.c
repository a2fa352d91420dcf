/* Matches the scopes and the nodes of two models. */
#include "compare/changes.h"

/* The ways to know a node again, from the surest. The first keeps duplicate names from depending on their order. */
typedef enum node_key { BY_EVERYTHING, BY_NAME_AND_OUTPUT, BY_NAME, BY_OUTPUT, NODE_KEY_COUNT } node_key;
enum { BY_ANY_OUTPUT = NODE_KEY_COUNT, BY_PLACE /* of a scope */ };

static void share_names(uk_changes *self) {
  const uk_names *before = &self->sides[UK_BEFORE].model->names, *after = &self->sides[UK_AFTER].model->names;
  uint32_t *shared = self->sides[UK_BEFORE].shared_names = UK_NEW(self->arena, uint32_t, before->texts.count);
  uk_name guess = 1; /* names are numbered as they are met, so a stretch that the files share needs no hashing */
  for (uk_name name = 1; name < before->texts.count; name++) {
    uk_bytes text = uk_names_bytes(before, name);
    bool is_next = guess < after->texts.count && uk_bytes_equal(text, uk_names_bytes(after, guess));
    uk_name found = is_next ? guess : uk_names_find(after, text);
    shared[name] = found != UK_NONE ? found : after->texts.count + name;
    if (found != UK_NONE) guess = found + 1;
  }
}

static uk_name leading_output(const uk_model *model, const uk_node *node) {
  UK_EACH_OUTPUT(o, node) {
    if (model->outputs.at[o].name) return model->outputs.at[o].name;
  }
  return 0;
}

/* Returns false, and builds nothing, if the node has no such key. `scope` is the later model's. */
static bool build_node_key(uk_matcher *matcher, const uk_side *side, uint32_t scope, uint32_t n, node_key by) {
  const uk_model *model = side->model;
  const uk_node *node = &model->nodes.at[n];
  uk_name output = leading_output(model, node);
  if (by == BY_OUTPUT ? !output : by != BY_EVERYTHING && !node->name) return false;
  uk_key_add(matcher, by);
  uk_key_add(matcher, scope);
  if (by != BY_OUTPUT) uk_key_add(matcher, uk_shared_name(side, node->name));
  if (by != BY_NAME) uk_key_add(matcher, uk_shared_name(side, output));
  if (by != BY_EVERYTHING) return true;
  uk_key_add(matcher, uk_shared_name(side, node->op));
  UK_EACH_USE(u, node) uk_key_add(matcher, uk_shared_name(side, model->uses.at[u].text));
  return true;
}

static void join_nodes(uk_changes *self, uint32_t before, uint32_t after) {
  self->sides[UK_BEFORE].node_matches[before] = after;
  self->sides[UK_AFTER].node_matches[after] = before;
}

static bool have_one_key(uk_changes *self, uk_matcher *matcher, uint32_t before, uint32_t after) {
  build_node_key(matcher, &self->sides[UK_BEFORE], 0, before, BY_EVERYTHING);
  uint32_t length = matcher->key.count;
  build_node_key(matcher, &self->sides[UK_AFTER], 0, after, BY_EVERYTHING);
  const uint32_t *key = matcher->key.at;
  bool are_equal = matcher->key.count == 2 * length && memcmp(key, key + length, length * sizeof *key) == 0;
  matcher->key.count = 0;
  return are_equal;
}

static void build_output_key(uk_matcher *matcher, const uk_side *side, uint32_t scope, uint32_t output) {
  uk_key_add(matcher, BY_ANY_OUTPUT);
  uk_key_add(matcher, scope);
  uk_key_add(matcher, uk_shared_name(side, side->model->outputs.at[output].name));
}

/* The last resort, for a node whose first output was renamed, named or dropped. */
static void match_by_any_output(uk_changes *self, uk_matcher *matcher, uint32_t scope) {
  const uk_side *before = &self->sides[UK_BEFORE], *after = &self->sides[UK_AFTER];
  UK_EACH_NODE(n, &after->model->scopes.at[scope]) UK_EACH_OUTPUT(o, &after->model->nodes.at[n]) {
    if (after->node_matches[n] != UK_NONE || !after->model->outputs.at[o].name) continue;
    build_output_key(matcher, after, scope, o);
    uk_matcher_offer(matcher, n);
  }
  UK_EACH_NODE(n, &before->model->scopes.at[after->scope_matches[scope]])
  UK_EACH_OUTPUT(o, &before->model->nodes.at[n]) {
    if (before->node_matches[n] != UK_NONE) continue;
    build_output_key(matcher, before, scope, o);
    uint32_t match = uk_matcher_claim(matcher);
    if (match != UK_NONE && after->node_matches[match] == UK_NONE) join_nodes(self, n, match);
  }
}

static void match_nodes(uk_changes *self, uk_matcher *matcher, uint32_t scope) {
  const uk_side *before = &self->sides[UK_BEFORE], *after = &self->sides[UK_AFTER];
  const uk_scope *earlier = &before->model->scopes.at[after->scope_matches[scope]],
                 *later = &after->model->scopes.at[scope];
  /* Most passes leave the two ends of the list alone. */
  uint32_t shorter = UK_MIN(earlier->node_count, later->node_count), head = 0;
  for (; head < shorter && have_one_key(self, matcher, earlier->first_node + head, later->first_node + head); head++)
    join_nodes(self, earlier->first_node + head, later->first_node + head);
  uint32_t earlier_end = earlier->first_node + earlier->node_count, later_end = later->first_node + later->node_count;
  for (uint32_t left = shorter - head; left > 0 && have_one_key(self, matcher, earlier_end - 1, later_end - 1); left--)
    join_nodes(self, --earlier_end, --later_end);

  for (node_key by = 0; by < NODE_KEY_COUNT; by++) {
    for (uint32_t n = later_end; n-- > later->first_node + head;)
      if (after->node_matches[n] == UK_NONE && build_node_key(matcher, after, scope, n, by))
        uk_matcher_offer(matcher, n);
    for (uint32_t n = earlier->first_node + head; n < earlier_end; n++) {
      if (before->node_matches[n] != UK_NONE || !build_node_key(matcher, before, scope, n, by)) continue;
      uint32_t match = uk_matcher_claim(matcher);
      if (match != UK_NONE) join_nodes(self, n, match);
    }
  }
}

static bool has_one_main_graph(const uk_model *model) {
  return model->scopes.count == 1 || model->scopes.at[1].kind != UK_SCOPE_MAIN;
}

static void build_scope_key(const uk_changes *self, uk_matcher *matcher, const uk_side *side, uint32_t s) {
  const uk_scope *scope = &side->model->scopes.at[s];
  uk_key_add(matcher, BY_PLACE);
  uk_key_add(matcher, scope->kind);
  if (scope->kind == UK_SCOPE_MAIN) {
    bool are_alone =
        has_one_main_graph(self->sides[UK_BEFORE].model) && has_one_main_graph(self->sides[UK_AFTER].model);
    if (!are_alone) uk_key_add(matcher, uk_shared_name(side, scope->attribute));
  } else if (scope->kind == UK_SCOPE_FUNCTION) {
    uk_key_add(matcher, side->when == UK_AFTER ? scope->main : side->scope_matches[scope->main]);
    uk_key_add(matcher, uk_shared_name(side, scope->name));
    uk_key_add(matcher, uk_shared_name(side, scope->domain));
    uk_key_add(matcher, uk_shared_name(side, scope->overload));
  } else {
    uk_key_add(matcher, scope->owner == UK_NONE ? UK_NONE : uk_shared_node(side, scope->owner));
    uk_key_add(matcher, uk_shared_name(side, scope->attribute));
    uk_key_add(matcher, scope->position);
  }
}

void uk_match_models(uk_changes *self, uk_matcher *matcher) {
  uk_side *before = &self->sides[UK_BEFORE], *after = &self->sides[UK_AFTER];
  share_names(self);
  for (uint32_t s = after->model->scopes.count; s-- > 0;) {
    build_scope_key(self, matcher, after, s);
    uk_matcher_offer(matcher, s);
  }
  /* A scope's owner and its main graph come before it, so they have their matches by then. */
  for (uint32_t s = 0; s < before->model->scopes.count; s++) {
    build_scope_key(self, matcher, before, s);
    uint32_t match = before->scope_matches[s] = uk_matcher_claim(matcher);
    if (match == UK_NONE) continue;
    after->scope_matches[match] = s;
    match_nodes(self, matcher, match);
    match_by_any_output(self, matcher, match);
  }
}
