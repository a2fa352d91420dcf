/* What a stage did that causes one of its errors. */
#include "compare/faults.h"
#include "compare/listing.h"

enum { LISTED_EDGES = 100 }; /* of one finding */

typedef struct trace {
  const uk_changes *changes;
  const uk_side *before, *after;
  const uk_model *model; /* the later one */
  const uk_finding *finding;
  uk_arena *arena;
  uk_pairs added, removed; /* the edges that cause it: a reader and an input */
  uk_pair overtaken;       /* a reader that the stage moved ahead of its producer, and that input; else UK_NONE */
  bool *is_member;         /* of a cycle, by index in its graph */
} trace;

static uint32_t producer_in_scope(const trace *self, uk_ref use) {
  uint32_t producer = uk_producer(self->model, uk_use_definition(self->model, use));
  return producer != UK_NONE && self->model->nodes.at[producer].scope == self->finding->scope ? producer : UK_NONE;
}

static bool was_in_order(const trace *self, uint32_t producer, uint32_t reader) {
  const uint32_t *matches = self->after->node_matches;
  return matches[producer] == UK_NONE || matches[reader] == UK_NONE || matches[producer] < matches[reader];
}

/* Whether the edge that `use` makes into `reader` has a part in the fault. */
static bool takes_part(const trace *self, uint32_t reader, uk_ref use) {
  const uk_use *input = use & UK_VALUE_BIT ? NULL : &self->model->uses.at[use];
  uint32_t producer = producer_in_scope(self, use);
  uk_name value = self->finding->value;
  switch (self->finding->code) {
  case UK_CODE_CYCLE:
    return producer != UK_NONE && self->is_member && self->is_member[uk_node_index(self->model, producer)] &&
           !(input && input->kind == UK_USE_LOOP_BACK);
  case UK_CODE_OUT_OF_ORDER: return producer != UK_NONE && producer >= reader;
  case UK_CODE_UNDEFINED_INPUT: return input && input->name == value && input->definition == UK_NONE;
  case UK_CODE_MALFORMED_INPUT: return input && (!value || input->text == value || input->name == value);
  case UK_CODE_CONTROL_BEFORE_DATA:
  case UK_CODE_FRAME_MISMATCH: return true;
  default: return input && !uk_is_structural(self->finding) && input->kind != UK_USE_CONTROL;
  }
}

static void examine_edge(trace *self, uint32_t reader, uk_ref use) {
  if (!takes_part(self, reader, use)) return;
  if (uk_use_is_unmatched(self->after, use))
    UK_PUSH(self->arena, self->added, (uk_pair){reader, use});
  else if (self->finding->code == UK_CODE_OUT_OF_ORDER && self->overtaken.key == UK_NONE &&
           was_in_order(self, producer_in_scope(self, use), reader))
    self->overtaken = (uk_pair){reader, use};
}

static uint32_t first_capture(const uk_model *model, uint32_t owner) {
  uint32_t low = 0, high = model->captures.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (model->captures.at[middle].owner < owner)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void examine_node(trace *self, uint32_t n) {
  const uk_model *model = self->model;
  UK_EACH_USE(u, &model->nodes.at[n]) examine_edge(self, n, u);
  if (model->nodes.at[n].owns_graphs)
    for (uint32_t c = first_capture(model, n); c < model->captures.count && model->captures.at[c].owner == n; c++)
      examine_edge(self, n, model->captures.at[c].use);
  /* A node gets its frame from its inputs, so losing one can move it. Its operator may need one, too. */
  uint32_t match = self->after->node_matches[n];
  if ((self->finding->code != UK_CODE_FRAME_MISMATCH && uk_is_structural(self->finding)) || match == UK_NONE) return;
  UK_EACH_USE(u, &self->before->model->nodes.at[match]) {
    if (self->before->unmatched_uses[u]) UK_PUSH(self->arena, self->removed, (uk_pair){match, u});
  }
}

/* Free its arena afterwards. */
static trace trace_edges(const uk_transition *transition, const uk_finding *finding) {
  const uk_changes *changes = transition->changes;
  const uk_model *model = changes->sides[UK_AFTER].model;
  const uk_scope *scope = &model->scopes.at[finding->scope];
  trace self = {.changes = changes,
                .before = &changes->sides[UK_BEFORE],
                .after = &changes->sides[UK_AFTER],
                .model = model,
                .finding = finding,
                .arena = uk_arena_new(changes->arena->job),
                .overtaken = {UK_NONE, UK_NONE}};
  if (finding->code == UK_CODE_CYCLE) {
    self.is_member = UK_NEW(self.arena, bool, scope->node_count);
    for (uint32_t i = 0; i < finding->nodes.count; i++) self.is_member[finding->nodes.at[i] - scope->first_node] = true;
  }
  if (finding->code == UK_CODE_OUT_OF_ORDER) {
    UK_EACH_NODE(n, scope) examine_node(&self, n);
  } else {
    for (uint32_t i = 0; i < finding->nodes.count; i++) examine_node(&self, finding->nodes.at[i]);
  }
  return self;
}

bool uk_has_causing_edge(const uk_transition *self, const uk_finding *finding) {
  trace result = trace_edges(self, finding);
  bool has_any = result.added.count > 0 || result.removed.count > 0 || result.overtaken.key != UK_NONE;
  uk_arena_free(result.arena);
  return has_any;
}

/* ---- Causes other than edges ---- */

static uk_ref definition_in(const uk_side *side, uint32_t scope, uk_name shared_name) {
  const uk_model *model = side->model;
  for (; scope != UK_NONE; scope = model->scopes.at[scope].parent) {
    UK_EACH_VALUE(v, &model->scopes.at[scope]) {
      if (uk_value_defines(&model->values.at[v]) && uk_shared_name(side, model->values.at[v].name) == shared_name)
        return v | UK_VALUE_BIT;
    }
    UK_EACH_NODE(n, &model->scopes.at[scope]) UK_EACH_OUTPUT(o, &model->nodes.at[n]) {
      if (uk_shared_name(side, model->outputs.at[o].name) == shared_name) return o;
    }
  }
  return UK_NONE;
}

/* What became of a name that is now undefined, or NULL if it never was defined. */
static const char *lost_definition(uk_arena *arena, const trace *self) {
  uk_name name = self->finding->value;
  uk_ref definition = definition_in(self->before, self->after->scope_matches[self->finding->scope], name);
  if (definition == UK_NONE) return NULL;
  const uk_model *earlier = self->before->model;
  const char *shown = uk_show_name(arena, self->model, name);
  uint32_t producer = uk_producer(earlier, definition);
  if (producer == UK_NONE)
    return uk_format(arena, "removed %s, %s", shown, uk_show_definition(arena, earlier, definition));
  const char *node = uk_show_node_and_op(arena, earlier, producer);
  if (self->before->node_matches[producer] != UK_NONE)
    return uk_format(arena, "changed the outputs of %s, which made %s", node, shown);
  return earlier->format->names_values ? uk_format(arena, "removed %s, which made %s", node, shown)
                                       : uk_format(arena, "removed %s", node);
}

const char *uk_show_node_change(uk_arena *arena, const uk_changes *changes, uint32_t n) {
  uint32_t match = changes->sides[UK_AFTER].node_matches[n];
  unsigned bits = changes->node_changes[n] & ~(unsigned)UK_OTHER_ATTRIBUTES;
  if (match != UK_NONE && !bits) return NULL;
  const char *node = uk_show_node_and_op(arena, changes->sides[UK_AFTER].model, n);
  if (match == UK_NONE) return uk_format(arena, "added %s", node);
  if (bits & (UK_OTHER_OPERATOR | UK_OTHER_NAME))
    return uk_format(arena, "turned %s into %s", uk_show_node_and_op(arena, changes->sides[UK_BEFORE].model, match),
                     node);
  return uk_format(arena, bits & UK_OTHER_OUTPUTS ? "changed the outputs of %s" : "reordered the inputs of %s", node);
}

static uk_texts structural_causes(const trace *self) {
  const uk_finding *finding = self->finding;
  uk_arena *arena = self->arena;
  bool is_about_missing_name = finding->code == UK_CODE_UNDEFINED_INPUT || finding->code == UK_CODE_UNDEFINED_OUTPUT ||
                               finding->code == UK_CODE_DANGLING_COLOCATION;
  const char *cause = is_about_missing_name && finding->value ? lost_definition(arena, self) : NULL;
  if (self->after->scope_matches[finding->scope] == UK_NONE)
    cause = uk_format(arena, "added the graph %s", uk_show_scope(arena, self->model, finding->scope));
  if (self->overtaken.key != UK_NONE)
    cause = uk_format(arena, "listed %s before %s", uk_show_node_and_op(arena, self->model, self->overtaken.key),
                      uk_show_node_and_op(arena, self->model, producer_in_scope(self, self->overtaken.item)));
  uk_texts causes = {0};
  if (cause) UK_PUSH(arena, causes, cause);
  for (uint32_t i = 0, room = causes.count + UK_LISTED_CAUSES; i < finding->nodes.count && causes.count < room; i++) {
    cause = uk_show_node_change(arena, self->changes, finding->nodes.at[i]);
    if (cause) UK_PUSH(arena, causes, cause);
  }
  return causes;
}

/* ---- The report ---- */

static void record_edges(uk_recorder *recorder, const trace *self, uk_when when, uk_pairs edges) {
  uk_blame_report *blame = recorder->report->details;
  const uk_recorder side = {recorder->report, self->changes->sides[when].model, self->arena, NULL};
  for (uint32_t i = 0; i < UK_MIN(edges.count, LISTED_EDGES); i++) {
    uk_causing_edge row = {uk_record_edge(&side, edges.at[i].item, edges.at[i].key),
                           uk_record_graph(recorder, self->finding->scope), when, self->finding->number};
    if (when == UK_BEFORE) row.edge.has_from_index = row.edge.has_to_index = false; /* they are the later stage's */
    UK_PUSH(recorder->report->arena, blame->causing_edges, row);
  }
}

/* The report leaves out the middle of a very long path, so a step is known by the node that it leaves. */
static void mark_added_steps(const trace *self, uk_finding_record *record) {
  if (self->finding->code != UK_CODE_CYCLE) return;
  const uk_step *step = self->finding->path.at, *end = step + self->finding->path.count;
  for (uint32_t i = 0; i < record->path.count; i++) {
    uk_step_record *item = &record->path.at[i];
    while (step < end && uk_node_index(self->model, step->from) != item->from_index) step++;
    item->is_compared = true;
    item->added = step < end && item->kind != UK_STEP_ELIDED && uk_use_is_unmatched(self->after, step->use);
  }
}

typedef struct upstream_search {
  const trace *from;
  const uk_transition *transition;
  uk_texts causes;
} upstream_search;

static void search_upstream(uk_job *job, void *argument) {
  (void)job;
  upstream_search *self = argument;
  self->causes = uk_trace_upstream(self->from->arena, self->transition, self->from->finding);
}

void uk_record_causes(uk_recorder *recorder, const uk_transition *self, const uk_finding *finding,
                      uk_finding_record *record) {
  trace result = trace_edges(self, finding);
  record_edges(recorder, &result, UK_AFTER, result.added);
  record_edges(recorder, &result, UK_BEFORE, result.removed);
  record->history->is_traced = true;
  record->history->edge_count = (uint64_t)result.added.count + result.removed.count;
  upstream_search search = {&result, self, structural_causes(&result)};
  bool is_explained = uk_is_structural(finding) && (search.causes.count > 0 || record->history->edge_count > 0);
  /* Where a declaration is damaged, what is known of the nodes stands. */
  if (!is_explained && self->changes->has_contents) (void)uk_try(result.arena->job, search_upstream, &search);
  for (uint32_t i = 0; i < search.causes.count; i++)
    UK_PUSH(recorder->report->arena, record->history->causes, uk_report_text(recorder->report, search.causes.at[i]));
  mark_added_steps(&result, record);
  uk_arena_free(result.arena);
}
