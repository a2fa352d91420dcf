/* TensorRT's restrictions on the values that go through a Loop or come out of an If. */
#include "formats/onnx/rules/rules.h"

#include <stdlib.h>

/* Operators whose output has the shape of their first input, and those whose output is constant if that input is. */
#define SHAPE_KEEPING_OPS "Identity Cast CastLike Abs Clip Dropout Exp Log Neg Not Relu Sigmoid Softmax Sqrt Tanh"
#define CONSTANT_KEEPING_OPS "Identity Cast Reshape Squeeze Unsqueeze"

enum {
  MAX_STEPS = 256, /* that one value is followed back. Keeps the time linear, and ends a walk round a cycle */
  SHOWN_DIMENSIONS = 12,
  LOOP_FIRST_CARRIED_INPUT = 2, /* after the trip count or iteration, and the condition */
  LOOP_FIRST_CARRIED_OUTPUT = 1 /* of the body, after the condition */
};

/* A graph's inputs or outputs, as indices into `values`. */
static uk_ids values_of(const uk_search *self, uint32_t scope, uk_value_kind kind) {
  uk_ids found = {0};
  UK_EACH_VALUE(v, &self->model->scopes.at[scope]) {
    if (self->model->values.at[v].kind == kind) UK_PUSH(self->scratch, found, v);
  }
  return found;
}

/* An If, and the outputs of its two branches. */
typedef struct choice {
  uint32_t node;
  uk_ids outputs[2];
} choice;
typedef UK_LIST(choice) choices; /* by node */

static int compare_choices(const void *left, const void *right) {
  return UK_COMPARE(((const choice *)left)->node, ((const choice *)right)->node);
}

/* ---- Declared shapes ---- */

typedef const uk_type shape;
typedef enum likeness { SAME_SHAPE, MAY_BE_SAME, OTHER_SIZE, OTHER_RANK } likeness;

typedef struct shape_read {
  const uk_search *search;
  uint32_t value;
  shape *result;
} shape_read;

static void read_shape(uk_job *job, void *argument) {
  (void)job;
  shape_read *read = argument;
  uk_model *model = read->search->model;
  uk_type *type = UK_NEW(read->search->scratch, uk_type, 1);
  *type = uk_declared_type(read->search->scratch, model, read->value);
  if (type->kind == UK_TENSOR && type->has_rank) read->result = type;
}

/* NULL if it declares none. A type that cannot be decoded counts as none: a hazard must not change the verdict. */
static shape *shape_of(const uk_search *self, uint32_t value) {
  shape_read read = {self, value, NULL};
  return uk_try(self->scratch->job, read_shape, &read) ? read.result : NULL;
}

static likeness compare_shapes(shape *a, shape *b) {
  if (!a || !b) return MAY_BE_SAME;
  if (a->rank != b->rank) return OTHER_RANK;
  likeness result = SAME_SHAPE;
  for (size_t i = 0; i < a->rank; i++) {
    if (!uk_size_is_number(a->dims[i]) || !uk_size_is_number(b->dims[i]))
      result = MAY_BE_SAME;
    else if (a->dims[i] != b->dims[i])
      return OTHER_SIZE;
  }
  return result;
}

/* "[1,?,4]". */
static const char *show_shape(uk_arena *arena, shape *self) {
  uk_text text = {.arena = arena};
  uk_put(&text, "[");
  for (size_t i = 0; i < self->rank && i <= SHOWN_DIMENSIONS; i++) {
    if (i > 0) uk_put(&text, ",");
    if (i == SHOWN_DIMENSIONS)
      uk_put(&text, "…");
    else if (uk_size_is_number(self->dims[i]))
      uk_print(&text, "%lld", (long long)self->dims[i]);
    else
      uk_put(&text, "?");
  }
  uk_put(&text, "]");
  return uk_text_string(&text);
}

static const char *show_value(const uk_search *self, uint32_t value) {
  return uk_show_name(self->diagnosis->arena, self->model, self->model->values.at[value].name);
}

/* ---- Loop ---- */

typedef struct trail {
  uk_search *search;
  const choices *ifs;
  uk_ref carried; /* the body's input */
  uint32_t steps;
} trail;

static uint32_t growth_in_branches(trail *self, uint32_t node, uint32_t position, uint32_t concat);

/* Follows a value back to the carried one through operators that cannot make it smaller. Returns a Concat on that way,
 * or UK_NONE. `concat` is the one met so far. */
static uint32_t find_growth(trail *self, uk_ref definition, uint32_t concat) {
  if (definition == self->carried) return concat;
  const uk_model *model = self->search->model;
  uint32_t n = uk_producer(model, definition);
  if (n == UK_NONE || ++self->steps > MAX_STEPS) return UK_NONE;
  const uk_node *node = &model->nodes.at[n];
  if (uk_node_is_among(self->search, n, "If"))
    return growth_in_branches(self, n, definition - node->first_output, concat);
  if (node->input_count > 0 && uk_node_is_among(self->search, n, SHAPE_KEEPING_OPS))
    return find_growth(self, model->uses.at[node->first_input].definition, concat);
  if (!uk_node_is_among(self->search, n, "Concat")) return UK_NONE;
  UK_EACH(u, node->first_input, UK_MIN(node->input_count, MAX_STEPS)) {
    uint32_t found = find_growth(self, model->uses.at[u].definition, node->input_count > 1 ? n : concat);
    if (found != UK_NONE || ++self->steps > MAX_STEPS) return found;
  }
  return UK_NONE;
}

static uint32_t growth_in_branches(trail *self, uint32_t node, uint32_t position, uint32_t concat) {
  const uk_model *model = self->search->model;
  if (self->ifs->count == 0) return UK_NONE;
  const choice *branches =
      bsearch(&(choice){.node = node}, self->ifs->at, self->ifs->count, sizeof(choice), compare_choices);
  for (size_t i = 0; branches && i < UK_COUNT(branches->outputs); i++) {
    if (position >= branches->outputs[i].count) continue;
    uint32_t found = find_growth(self, model->values.at[branches->outputs[i].at[position]].definition, concat);
    if (found != UK_NONE) return found;
  }
  return UK_NONE;
}

static void search_carried_value(uk_search *self, const choices *ifs, uint32_t loop, uint32_t input, uint32_t output) {
  const uk_model *model = self->model;
  shape *going_in = shape_of(self, input), *coming_out = shape_of(self, output);
  likeness declared = compare_shapes(going_in, coming_out);
  if (declared == SAME_SHAPE) return;
  trail way_back = {.search = self, .ifs = ifs, .carried = input | UK_VALUE_BIT};
  uint32_t concat = find_growth(&way_back, model->values.at[output].definition, UK_NONE);
  if (concat == UK_NONE && declared == MAY_BE_SAME) return;

  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding = uk_add_hazard(self, UK_CODE_TENSORRT_LOOP_GROWING_VALUE, model->nodes.at[loop].scope);
  if (!finding) return;
  uk_arena *arena = diagnosis->arena;
  const char *name = show_value(self, input);
  finding->value = model->values.at[input].name;
  finding->message = uk_format(arena, "%s changes shape on each round of %s, which TensorRT does not support", name,
                               uk_hazard_node(self, loop));
  uk_add_site(diagnosis, finding, loop,
              declared == MAY_BE_SAME ? uk_format(arena, "carries %s", name)
                                      : uk_format(arena, "carries %s, which goes in as %s and comes out as %s", name,
                                                  show_shape(arena, going_in), show_shape(arena, coming_out)));
  if (concat != UK_NONE) uk_add_site(diagnosis, finding, concat, "appends to it");
  uk_add_note(diagnosis, finding,
              "TensorRT 10.1 documents that a loop-carried value must keep its shape. Users report \"inputs to "
              "IRecurrenceLayer have different dimensions\".");
  finding->help = "Carry a buffer of the full size and write into it, unroll the loop, or run it outside TensorRT.";
}

/* A function's input may be bound to a constant, so it gets the benefit of the doubt. */
static bool may_be_constant(const uk_search *self, uk_ref definition) {
  const uk_model *model = self->model;
  for (uint32_t steps = 0; definition != UK_NONE && steps < MAX_STEPS; steps++) {
    const uk_value *value = uk_ref_value(model, definition);
    if (value) return value->kind != UK_VALUE_INPUT || model->scopes.at[value->scope].kind == UK_SCOPE_FUNCTION;
    uint32_t n = uk_producer(model, definition);
    const uk_node *node = &model->nodes.at[n];
    if (node->input_count == 0 || !uk_node_is_among(self, n, CONSTANT_KEEPING_OPS))
      return node->role == UK_ROLE_CONSTANT;
    definition = model->uses.at[node->first_input].definition;
  }
  return true;
}

static void search_trip_count(uk_search *self, uint32_t loop, uint32_t scan_outputs) {
  const uk_model *model = self->model;
  const uk_node *node = &model->nodes.at[loop];
  uk_use trips = node->input_count > 0 ? model->uses.at[node->first_input] : (uk_use){0};
  if (trips.name && may_be_constant(self, trips.definition)) return;
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding = uk_add_hazard(self, UK_CODE_TENSORRT_LOOP_SCAN_LENGTH, node->scope);
  if (!finding) return;
  uk_arena *arena = diagnosis->arena;
  finding->value = trips.name;
  finding->message = uk_format(arena, "%s has %s and no constant trip count, which TensorRT needs",
                               uk_hazard_node(self, loop), uk_counted(arena, scan_outputs, "scan output"));
  uk_add_site(diagnosis, finding, loop,
              trips.name ? uk_format(arena, "takes its trip count from %s, %s", uk_show_name(arena, model, trips.name),
                                     uk_show_definition(arena, model, trips.definition))
                         : "has no trip count");
  uk_add_note(diagnosis, finding,
              "TensorRT 10.1 documents that a scan output's length cannot be dynamic. Its parser assumes 1,024 when it "
              "has no usable count.");
  finding->help = "Give the loop a constant trip count: export with fixed shapes, and fold constants.";
}

static void search_loop(uk_search *self, const choices *ifs, uint32_t loop, uint32_t body) {
  uk_ids inputs = values_of(self, body, UK_VALUE_INPUT), outputs = values_of(self, body, UK_VALUE_OUTPUT);
  uint32_t given = self->model->nodes.at[loop].input_count;
  uint32_t carried = UK_MAX(given, LOOP_FIRST_CARRIED_INPUT) - LOOP_FIRST_CARRIED_INPUT;
  if (inputs.count < LOOP_FIRST_CARRIED_INPUT + carried || outputs.count < LOOP_FIRST_CARRIED_OUTPUT + carried) return;
  for (uint32_t i = 0; i < carried; i++)
    search_carried_value(self, ifs, loop, inputs.at[LOOP_FIRST_CARRIED_INPUT + i],
                         outputs.at[LOOP_FIRST_CARRIED_OUTPUT + i]);
  uint32_t scan_outputs = outputs.count - LOOP_FIRST_CARRIED_OUTPUT - carried;
  if (scan_outputs > 0) search_trip_count(self, loop, scan_outputs);
}

/* ---- If ---- */

static void search_branch_output(uk_search *self, uint32_t node, uint32_t position, const uint32_t values[2]) {
  shape *shapes[] = {shape_of(self, values[0]), shape_of(self, values[1])};
  likeness declared = compare_shapes(shapes[0], shapes[1]);
  if (declared < OTHER_SIZE) return;
  const uk_model *model = self->model;
  const uk_node *owner = &model->nodes.at[node];
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding = uk_add_hazard(self, UK_CODE_TENSORRT_BRANCH_SHAPES, owner->scope);
  if (!finding) return;
  uk_arena *arena = diagnosis->arena;
  if (position < owner->output_count) finding->value = model->outputs.at[owner->first_output + position].name;
  finding->message = uk_format(arena, "the branches of %s return different %s, which TensorRT %s",
                               uk_hazard_node(self, node), declared == OTHER_RANK ? "ranks" : "shapes",
                               declared == OTHER_RANK ? "refuses" : "refused until 10.11");
  uk_add_site(diagnosis, finding, node, uk_format(arena, "gets output %u in two shapes", position));
  for (size_t i = 0; i < UK_COUNT(shapes); i++)
    uk_add_declaration(diagnosis, finding, model->values.at[values[i]].scope,
                       uk_format(arena, "output %s is %s", show_value(self, values[i]), show_shape(arena, shapes[i])));
  uk_add_note(diagnosis, finding, "TensorRT required equal shapes until 10.11, and has required equal ranks since.");
  finding->help = declared == OTHER_RANK
                      ? "Reshape both results to one rank, or fold the If away if its condition is constant."
                      : "Pad both results to one shape, or upgrade TensorRT.";
}

static void search_if(uk_search *self, const choice *branches) {
  const uk_ids *outputs = branches->outputs;
  for (uint32_t i = 0; i < UK_MIN(outputs[0].count, outputs[1].count); i++)
    search_branch_output(self, branches->node, i, (uint32_t[]){outputs[0].at[i], outputs[1].at[i]});
}

/* A node's subgraphs are consecutive scopes. */
void uk_search_control_flow(uk_search *self, const bool *is_reached) {
  const uk_model *model = self->model;
  choices ifs = {0};
  uk_ids bodies = {0};
  for (uint32_t s = 1; s < model->scopes.count; s++) {
    uint32_t owner = model->scopes.at[s].owner;
    if (!is_reached[s] || owner == UK_NONE || owner == model->scopes.at[s - 1].owner) continue;
    if (uk_node_is_among(self, owner, "Loop")) UK_PUSH(self->scratch, bodies, s);
    if (s + 1 == model->scopes.count || model->scopes.at[s + 1].owner != owner || !uk_node_is_among(self, owner, "If"))
      continue;
    choice found = {owner, {values_of(self, s, UK_VALUE_OUTPUT), values_of(self, s + 1, UK_VALUE_OUTPUT)}};
    UK_PUSH(self->scratch, ifs, found);
  }
  for (uint32_t i = 0; i < ifs.count; i++) search_if(self, &ifs.at[i]);
  for (uint32_t i = 0; i < bodies.count; i++)
    search_loop(self, &ifs, model->scopes.at[bodies.at[i]].owner, bodies.at[i]);
}

const uk_rule uk_rule_tensorrt_loop_growing_value = {
    .name = "tensorrt-loop-growing-value",
    .summary = "A loop-carried value changes shape, which TensorRT does not support.",
    .meaning = "The value comes back through a Concat with itself, or the Loop's body declares different static shapes "
               "for it going in and coming out. TensorRT 10.1 documents this as unsupported. Users report \"inputs to "
               "IRecurrenceLayer have different dimensions\".",
    .example = "Loop body(i, go, kept) {\n"
               "  next_kept = Concat(kept, boxes)    # longer on each round\n"
               "}",
    .cure = "Carry a buffer of the full size and write into it, unroll the loop, or run it outside TensorRT.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORRT,
    .format = &uk_onnx,
};

const uk_rule uk_rule_tensorrt_loop_scan_length = {
    .name = "tensorrt-loop-scan-length",
    .summary = "A Loop has scan outputs and no constant trip count, which TensorRT needs.",
    .meaning = "A scan output stacks one value from each round. TensorRT 10.1 documents that its length cannot be "
               "dynamic, and its parser assumes 1,024 when it has no usable count.",
    .example = "last, all = Loop(n, \"\", x)    # n is an input; all is a scan output",
    .cure = "Give the loop a constant trip count: export with fixed shapes, and fold constants.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORRT,
    .format = &uk_onnx,
};

const uk_rule uk_rule_tensorrt_branch_shapes = {
    .name = "tensorrt-branch-shapes",
    .summary = "An If's branches declare different output shapes, which TensorRT restricts.",
    .meaning = "TensorRT required equal shapes until 10.11, and has required equal ranks since. unknot compares only "
               "the static shapes that the branches declare.",
    .example = "y = If(flag) then { a: float[4] } else { b: float[8] }",
    .cure = "Pad or reshape both results to one shape, or fold the If away if its condition is constant. Where only "
            "the sizes differ, upgrading helps too.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .hazard_of = UNKNOT_TARGET_TENSORRT,
    .format = &uk_onnx,
};
