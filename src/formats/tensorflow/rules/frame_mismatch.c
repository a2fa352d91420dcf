/* frame-mismatch. A frame is known by its name, since no name may have two parents. */
#include "formats/tensorflow/rules/rules.h"

enum { ROOT = 0 };
/* The frame of a node at or after a fault. It agrees with any other, so that one fault is one finding. */
#define UNKNOWN UK_NONE

typedef struct walker {
  uk_diagnosis *diagnosis;
  const uk_scope *scope;
  uk_name *delivers;     /* by index: the frame that a node's outputs are in */
  uk_name_marks parents; /* by frame: its parent plus one, for the frames in `entered` */
  uk_ids entered;
} walker;

static const char *show_frame(const uk_diagnosis *self, uk_name frame) {
  return frame == ROOT ? "the root frame" : uk_format(self->arena, "frame %s", uk_quote(self, frame));
}

static uk_finding *report(walker *self, uint32_t node, const char *fault, const char *help) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding =
      uk_add_finding(diagnosis, UK_CODE_FRAME_MISMATCH, UNKNOT_ERROR, diagnosis->model->nodes.at[node].scope);
  if (!finding) return NULL;
  finding->message =
      uk_format(diagnosis->arena, "%s %s", uk_show_node(diagnosis->arena, diagnosis->model, node), fault);
  finding->help = help;
  uk_add_site(diagnosis, finding, node, fault);
  uk_add_note(diagnosis, finding, "TensorFlow imports this, and fails only when this part of the graph is run.");
  return finding;
}

static uk_name frame_of_input(const walker *self, uint32_t use) {
  const uk_model *model = self->diagnosis->model;
  uint32_t producer = uk_producer(model, model->uses.at[use].definition);
  return producer == UK_NONE ? ROOT : self->delivers[producer - self->scope->first_node];
}

static void report_inputs(walker *self, uint32_t node, uint32_t one, uint32_t other) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  uk_finding *finding = report(self, node, "has inputs from different frames",
                               "A value gets into a while loop only through an Enter node, and out only through an "
                               "Exit. So does a control edge.");
  const uint32_t uses[] = {one, other};
  for (size_t i = 0; finding && i < UK_COUNT(uses); i++) {
    const uk_use *use = &model->uses.at[uses[i]];
    const char *frame = show_frame(diagnosis, frame_of_input(self, uses[i]));
    uint32_t producer = uk_producer(model, use->definition);
    if (producer == UK_NONE)
      uk_add_declaration(diagnosis, finding, finding->scope,
                         uk_format(diagnosis->arena, "argument %s is in %s", uk_quote(diagnosis, use->name), frame));
    else
      uk_add_site(diagnosis, finding, producer, uk_format(diagnosis->arena, "delivers into %s", frame));
  }
}

/* The frame that a node's inputs agree on. Loops' ways back count only once every node has its frame. */
static uk_name frame_of_inputs(walker *self, uint32_t node, bool with_ways_back) {
  const uk_model *model = self->diagnosis->model;
  uint32_t first = UK_NONE;
  bool is_known = true;
  UK_EACH_USE(u, &model->nodes.at[node]) {
    if (model->uses.at[u].kind == UK_USE_LOOP_BACK && !with_ways_back) continue;
    uk_name frame = frame_of_input(self, u);
    is_known &= frame != UNKNOWN;
    if (frame == UNKNOWN) continue;
    if (first == UK_NONE) first = u;
    if (frame == frame_of_input(self, first)) continue;
    report_inputs(self, node, first, u);
    return UNKNOWN;
  }
  return !is_known ? UNKNOWN : first == UK_NONE ? ROOT : frame_of_input(self, first);
}

static uk_name enter(walker *self, uint32_t node, uk_name outer) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_name frame = diagnosis->model->nodes.at[node].variant;
  if (!frame) {
    report(self, node, "has no frame_name", "Give it the frame_name of the loop's other Enter nodes.");
    return UNKNOWN;
  }
  if (outer == UNKNOWN) return UNKNOWN;
  uint32_t known = uk_name_mark(&self->parents, frame, outer + 1);
  if (known == 0) UK_PUSH(self->parents.arena, self->entered, frame);
  if (known == 0 || known == outer + 1) return frame;
  uk_name_mark(&self->parents, frame, known);
  report(self, node,
         uk_format(diagnosis->arena, "enters %s from %s, but another node enters it from %s",
                   show_frame(diagnosis, frame), show_frame(diagnosis, outer), show_frame(diagnosis, known - 1)),
         "Each loop needs a frame_name of its own, and a value enters nested loops one at a time.");
  return UNKNOWN;
}

static uk_name deliver(walker *self, uint32_t node) {
  uk_name frame = frame_of_inputs(self, node, false);
  uint8_t role = self->diagnosis->model->nodes.at[node].role;
  /* A feed takes the place of a Placeholder and drops its control inputs, so they do not settle its frame. */
  if (role == UK_ROLE_PLACEHOLDER && frame != ROOT) return UNKNOWN;
  if (role == UK_ROLE_ENTER) return enter(self, node, frame);
  if (role != UK_ROLE_EXIT || frame == UNKNOWN) return frame;
  if (frame != ROOT) return uk_name_marked(&self->parents, frame) - 1;
  report(self, node, "is an Exit outside any loop", "Restore the Enter nodes of its loop, or remove the Exit.");
  return UNKNOWN;
}

static void check_scope(walker *self, uint32_t s) {
  const uk_model *model = self->diagnosis->model;
  uk_arena *scratch = uk_arena_new(model->arena->job);
  const uk_scope *scope = self->scope = &model->scopes.at[s];
  unknot_edges graph = uk_scope_graph_of(scratch, model, s, 0).edges;
  uint32_t *order = UK_NEW(scratch, uint32_t, graph.node_count), count = 0;
  uk_require(scratch->job, unknot_toposort(&graph, UNKNOT_ORDER_KAHN, order, &count));
  self->delivers = UK_NEW(scratch, uk_name, count);
  for (uint32_t i = 0; i < count; i++) self->delivers[order[i]] = deliver(self, scope->first_node + order[i]);
  UK_EACH_NODE(n, scope) {
    if (model->nodes.at[n].role == UK_ROLE_MERGE && self->delivers[n - scope->first_node] != UNKNOWN)
      frame_of_inputs(self, n, true);
  }
  while (self->entered.count > 0) uk_name_mark(&self->parents, self->entered.at[--self->entered.count], 0);
  uk_arena_free(scratch);
}

static void check_frames(uk_diagnosis *self) {
  const uk_model *model = self->model;
  walker walk = {.diagnosis = self, .parents.arena = uk_arena_new(self->arena->job)};
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    bool has_frames = false;
    UK_EACH_NODE(n, &model->scopes.at[s])
    has_frames |= model->nodes.at[n].role == UK_ROLE_ENTER || model->nodes.at[n].role == UK_ROLE_EXIT;
    if (has_frames && !self->scopes[s].is_cyclic && !self->scopes[s].is_broken) check_scope(&walk, s);
  }
  uk_arena_free(walk.parents.arena);
}

const uk_rule uk_rule_frame_mismatch = {
    .name = "frame-mismatch",
    .summary = "A value crosses the edge of a while loop without an Enter or an Exit.",
    .meaning =
        "A TensorFlow v1 while loop runs in a frame of its own, and all inputs of a node, control inputs too, must be "
        "in one frame. Importing does not check this. Running fails with \"inputs from different frames\".",
    .example = "limit = Const()\n"
               "loop/Less = Less(loop/Merge, limit)    # limit has no Enter",
    .cure = "Bring the value into the loop through an Enter, or out of it through an Exit.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .check = check_frames,
};
