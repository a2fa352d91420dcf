#include "compare/listing.h"

#include "model/describe.h"

cJSON *uk_json_add_tally(uk_arena *arena, cJSON *parent, const char *key, const uk_tally *tally) {
  cJSON *counts = uk_json_add_object(arena, parent, key);
  uk_json_add_number(arena, counts, "added_graphs", tally->graphs[UK_AFTER]);
  uk_json_add_number(arena, counts, "removed_graphs", tally->graphs[UK_BEFORE]);
  uk_json_add_number(arena, counts, "added_nodes", tally->nodes[UK_AFTER]);
  uk_json_add_number(arena, counts, "removed_nodes", tally->nodes[UK_BEFORE]);
  uk_json_add_number(arena, counts, "changed_nodes", tally->changed_nodes);
  uk_json_add_number(arena, counts, "added_edges", tally->edges[UK_AFTER]);
  uk_json_add_number(arena, counts, "removed_edges", tally->edges[UK_BEFORE]);
  uk_json_add_number(arena, counts, "added_values", tally->values[UK_AFTER]);
  uk_json_add_number(arena, counts, "removed_values", tally->values[UK_BEFORE]);
  return counts;
}

const char *uk_show_tally(uk_arena *arena, const uk_tally *tally) {
  static const char *const nouns[] = {"graph", "node", "edge", "value"};
  uk_text text = {.arena = arena};
  for (int when = UK_AFTER; when >= UK_BEFORE; when--) {
    const uint64_t counts[] = {tally->graphs[when], tally->nodes[when], tally->edges[when], tally->values[when]};
    size_t kinds = 0, shown = 0;
    for (size_t i = 0; i < UK_COUNT(counts); i++) kinds += counts[i] > 0;
    for (size_t i = 0; i < UK_COUNT(counts); i++) {
      if (counts[i] == 0) continue;
      if (text.count > 0) uk_put(&text, shown == 0 ? "; " : shown + 1 == kinds ? " and " : ", ");
      uk_put(&text, uk_counted(arena, counts[i], nouns[i]));
      shown++;
    }
    if (kinds > 0) uk_put(&text, when == UK_AFTER ? " added" : " removed");
  }
  if (tally->changed_nodes > 0)
    uk_print(&text, "%s%s changed", text.count > 0 ? "; " : "", uk_counted(arena, tally->changed_nodes, "node"));
  return uk_text_string(&text);
}

static uk_name text_of(const uk_model *model, uk_ref use) {
  const uk_value *value = uk_ref_value(model, use);
  return value ? value->text : model->uses.at[use].text;
}

/* The producer; or the name that is read, if no node defines it. */
static uk_bytes source_label(uk_arena *arena, const uk_model *model, uk_ref use) {
  uint32_t producer = uk_producer(model, uk_use_definition(model, use));
  if (producer != UK_NONE) return uk_node_label(arena, model, producer);
  uk_name name = use & UK_VALUE_BIT ? 0 : model->uses.at[use].name;
  return uk_name_bytes(model, name ? name : text_of(model, use));
}

cJSON *uk_json_add_edge(uk_arena *arena, cJSON *edges, const uk_model *model, uk_ref use, uint32_t reader,
                        bool with_indices) {
  uint32_t scope = model->nodes.at[reader].scope;
  uk_ref definition = uk_use_definition(model, use);
  uint32_t producer = uk_producer(model, definition);
  bool is_outer = definition != UK_NONE && uk_definition_scope(model, definition) != scope;
  cJSON *edge = uk_json_add_object(arena, edges, NULL);
  uk_json_add_bytes(arena, edge, "from", source_label(arena, model, use));
  uk_json_add_bytes(arena, edge, "to", uk_node_label(arena, model, reader));
  uk_json_add_bytes(arena, edge, "value", uk_name_bytes(model, text_of(model, use)));
  uk_json_add_string(arena, edge, "kind",
                     uk_edge_kind_name(is_outer ? UK_EDGE_CAPTURE : uk_edge_kind_of(model, scope, use)));
  if (!with_indices) return edge;
  if (producer != UK_NONE && !is_outer) uk_json_add_number(arena, edge, "from_index", uk_node_index(model, producer));
  uk_json_add_number(arena, edge, "to_index", uk_node_index(model, reader));
  return edge;
}

/* ---- Pairs of nodes ---- */

typedef struct joint {
  uint32_t reader;    /* for a capture, the owner in the producer's graph */
  uint32_t shared[3]; /* equal in the two models for the same pair */
} joint;

/* Returns false if the input joins no two nodes: it is omitted, or reads something that a graph declares. */
static bool find_joint(const uk_side *side, uint32_t node, uint32_t u, joint *found) {
  const uk_model *model = side->model;
  const uk_use *use = &model->uses.at[u];
  if (!use->name || uk_ref_value(model, use->definition)) return false;
  uint32_t producer = uk_producer(model, use->definition), scope = model->nodes.at[node].scope;
  if (producer != UK_NONE && model->nodes.at[producer].scope != scope) {
    uint32_t owner = uk_enclosing_node(model, scope, model->nodes.at[producer].scope);
    if (owner != UK_NONE) node = owner;
  }
  bool is_by_name = producer == UK_NONE || !model->format->names_values;
  uint32_t source = is_by_name ? uk_shared_name(side, use->name) : uk_shared_node(side, producer);
  *found = (joint){node, {is_by_name, source, uk_shared_node(side, node)}};
  return true;
}

static uk_bytes key_of(const joint *self) { return (uk_bytes){(const char *)self->shared, sizeof self->shared}; }

static void add_pairs(uk_arena *arena, cJSON *pairs, const uk_side *side, const uk_side *other) {
  uk_arena *scratch = uk_arena_new(arena->job);
  uk_names joints;
  uk_names_init(&joints, scratch);
  uk_pairs candidates = {0}; /* for each of `joints`, from 1: a reader and an input */
  joint found;
  for (uint32_t n = 0; n < side->model->nodes.count; n++) {
    UK_EACH_USE(u, &side->model->nodes.at[n]) {
      if (side->lone_uses[u] && find_joint(side, n, u, &found) && uk_intern(&joints, key_of(&found)) > candidates.count)
        UK_PUSH(scratch, candidates, (uk_pair){found.reader, u});
    }
  }
  for (uint32_t n = 0; candidates.count > 0 && n < other->model->nodes.count; n++) {
    UK_EACH_USE(u, &other->model->nodes.at[n]) {
      uk_name known = find_joint(other, n, u, &found) ? uk_names_find(&joints, key_of(&found)) : UK_NONE;
      if (known != UK_NONE) candidates.at[known - 1].key = UK_NONE;
    }
  }
  for (uint32_t i = 0, listed = 0; i < candidates.count && listed < UK_LISTED_CHANGES; i++) {
    if (candidates.at[i].key == UK_NONE) continue;
    cJSON *pair = uk_json_add_array(arena, pairs, NULL);
    uk_json_add_bytes(arena, pair, NULL, source_label(scratch, side->model, candidates.at[i].item));
    uk_json_add_bytes(arena, pair, NULL, uk_node_label(scratch, side->model, candidates.at[i].key));
    listed++;
  }
  uk_arena_free(scratch);
}

void uk_json_add_edge_pairs(uk_arena *arena, cJSON *object, const uk_changes *changes) {
  cJSON *added = uk_json_add_array(arena, object, "added_edges");
  cJSON *removed = uk_json_add_array(arena, object, "removed_edges");
  if (!changes) return;
  add_pairs(arena, added, &changes->sides[UK_AFTER], &changes->sides[UK_BEFORE]);
  add_pairs(arena, removed, &changes->sides[UK_BEFORE], &changes->sides[UK_AFTER]);
}
