#include "compare/listing.h"

#include "model/describe.h"

const char *uk_declaration_name(const uk_value *value) {
  static const char *const names[] = {"input",          "initializer", "sparse initializer", "output",
                                      "control output", "signature",   "declaration",        "annotation"};
  return names[value->kind];
}

/* Appends "2 nodes and 3 edges added". */
static void put_counts(uk_text *text, const uint64_t counts[5], const char *verb) {
  static const char *const nouns[] = {"graph", "node", "edge", "value", "version"};
  size_t kinds = 0, shown = 0;
  for (size_t i = 0; i < UK_COUNT(nouns); i++) kinds += counts[i] > 0;
  for (size_t i = 0; i < UK_COUNT(nouns); i++) {
    if (counts[i] == 0) continue;
    if (text->count > 0) uk_put(text, shown == 0 ? "; " : shown + 1 == kinds ? " and " : ", ");
    uk_put(text, uk_counted(text->arena, counts[i], nouns[i]));
    shown++;
  }
  if (kinds > 0) uk_print(text, " %s", verb);
}

const char *uk_show_tally(uk_arena *arena, const uk_tally *tally) {
  uk_text text = {.arena = arena};
  for (int when = UK_AFTER; when >= UK_BEFORE; when--)
    put_counts(&text, (uint64_t[]){tally->graphs[when], tally->nodes[when], tally->edges[when], tally->values[when], 0},
               when == UK_AFTER ? "added" : "removed");
  put_counts(&text, (uint64_t[]){0, tally->changed_nodes, 0, tally->changed_values, tally->changed_versions},
             "changed");
  return uk_text_string(&text);
}

const char *uk_show_data_difference(uk_arena *arena, const uk_data_difference *data) {
  if (data->differing == 0) return "with the same numbers";
  uk_text text = {.arena = arena};
  uk_print(&text, "%s of %s differ%s", uk_number(arena, data->differing), uk_counted(arena, data->elements, "element"),
           data->differing == 1 ? "s" : "");
  if (data->differing > data->not_finite)
    uk_print(&text, ", by %s%s", data->differing > 1 ? "up to " : "", uk_show_float(arena, data->largest_difference));
  if (data->not_finite > 0)
    uk_print(&text, "; %s %s NaN or infinite on one side", uk_number(arena, data->not_finite),
             data->not_finite == 1 ? "is" : "are");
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

uk_edge_row uk_record_edge(const uk_recorder *recorder, uk_ref use, uint32_t reader) {
  const uk_model *model = recorder->model;
  uint32_t scope = model->nodes.at[reader].scope;
  uk_ref definition = uk_use_definition(model, use);
  uint32_t producer = uk_producer(model, definition);
  bool is_outer = definition != UK_NONE && uk_definition_scope(model, definition) != scope;
  return (uk_edge_row){.from = uk_report_bytes(recorder->report, source_label(recorder->scratch, model, use)),
                       .to = uk_record_label(recorder, reader),
                       .value = uk_record_name(recorder, text_of(model, use)),
                       .kind = is_outer ? UK_EDGE_CAPTURE : uk_edge_kind_of(model, scope, use),
                       .from_index = producer == UK_NONE ? 0 : uk_node_index(model, producer),
                       .to_index = uk_node_index(model, reader),
                       .has_from_index = producer != UK_NONE && !is_outer,
                       .has_to_index = true};
}

/* ---- Pairs of nodes ---- */

typedef struct node_link {
  uint32_t reader;    /* for a capture, the owner in the producer's graph */
  uint32_t shared[3]; /* equal in the two models for the same pair */
} node_link;

/* Returns false if the input joins no two nodes: it is omitted, or reads something that a graph declares. */
static bool find_link(const uk_side *side, uint32_t node, uint32_t u, node_link *found) {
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
  *found = (node_link){node, {is_by_name, source, uk_shared_node(side, node)}};
  return true;
}

static uk_bytes key_of(const node_link *self) { return (uk_bytes){(const char *)self->shared, sizeof self->shared}; }

static uk_node_pairs record_pairs(unknot_report *report, const uk_side *side, const uk_side *other) {
  uk_arena *scratch = uk_arena_new(report->arena->job);
  uk_names links;
  uk_names_init(&links, scratch);
  uk_pairs candidates = {0}; /* for each of `links`, from 1: a reader and an input */
  node_link found;
  for (uint32_t n = 0; n < side->model->nodes.count; n++) {
    UK_EACH_USE(u, &side->model->nodes.at[n]) {
      if (side->unmatched_uses[u] && find_link(side, n, u, &found) &&
          uk_intern(&links, key_of(&found)) > candidates.count)
        UK_PUSH(scratch, candidates, (uk_pair){found.reader, u});
    }
  }
  for (uint32_t n = 0; candidates.count > 0 && n < other->model->nodes.count; n++) {
    UK_EACH_USE(u, &other->model->nodes.at[n]) {
      uk_name known = find_link(other, n, u, &found) ? uk_names_find(&links, key_of(&found)) : UK_NONE;
      if (known != UK_NONE) candidates.at[known - 1].key = UK_NONE;
    }
  }
  uk_node_pairs pairs = {0};
  for (uint32_t i = 0; i < candidates.count && pairs.count < UK_LISTED_CHANGES; i++) {
    if (candidates.at[i].key == UK_NONE) continue;
    const char **ends = UK_NEW(report->arena, const char *, 2);
    ends[0] = uk_report_bytes(report, source_label(scratch, side->model, candidates.at[i].item));
    ends[1] = uk_report_bytes(report, uk_node_label(scratch, side->model, candidates.at[i].key));
    UK_PUSH(report->arena, pairs, (uk_texts){ends, 2, 2});
  }
  uk_arena_free(scratch);
  return pairs;
}

void uk_record_pairs(unknot_report *report, const uk_changes *changes, uk_node_pairs pairs[2]) {
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++)
    pairs[when] = record_pairs(report, &changes->sides[when], &changes->sides[!when]);
}
