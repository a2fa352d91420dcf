/* Loop and Scan. The values that a loop carries start with the shapes that come in, and lose what the body changes. */
#include "formats/onnx/inference/control_flow_support.h"

#include <inttypes.h>

enum { TRIALS = 3 };

/* A body, whose inputs from `first_carried` on come back as its outputs from `first_result` on. */
typedef struct loop {
  uk_context *context;
  uint32_t body;
  uk_facts inputs;
  uint32_t first_carried, first_result, carried_count;
} loop;

static uk_facts new_facts(const uk_context *context, uint32_t count) {
  return (uk_facts){UK_NEW(context->scratch, const uk_fact *, count), count};
}

static const uk_fact *without_shape(const uk_context *context, const uk_fact *fact) {
  return uk_keep_fact(context->inference, &(uk_fact){.type = uk_without_shape(context->scratch, fact->type),
                                                     .is_poisoned = fact->is_poisoned});
}

/* What holds of a carried value both before a pass and after it. */
static const uk_fact *widened(const uk_context *context, const uk_fact *before, const uk_fact *after) {
  uk_fact joined = uk_join_facts(context->scratch, before, after);
  if (!uk_type_is_complete(joined.type)) return without_shape(context, before);
  joined.is_computed = true;
  joined.is_stored = joined.is_declared = false;
  return uk_keep_fact(context->inference, &joined);
}

/* Tries the body until the carried facts hold for every pass. Returns its outputs for those, or none. */
static uk_facts settle(loop *self) {
  const uk_fact **carried = self->inputs.at + self->first_carried;
  for (uint32_t i = 0; i < self->carried_count; i++) carried[i] = widened(self->context, carried[i], carried[i]);
  uk_facts results = {0};
  bool is_stable = self->carried_count == 0;
  for (int trial = 0;
       trial < TRIALS && !is_stable && uk_try_subgraph(self->context, self->body, self->inputs, &results); trial++) {
    is_stable = true;
    for (uint32_t i = 0; i < self->carried_count; i++) {
      const uk_fact *after = results.at[self->first_result + i];
      /* A pass that fails has no next one, and the fault is reported for the shapes that it met. */
      const uk_fact *both = after->is_poisoned ? carried[i] : widened(self->context, carried[i], after);
      is_stable &= both == carried[i];
      carried[i] = both;
    }
  }
  for (uint32_t i = 0; i < self->carried_count && !is_stable; i++)
    carried[i] = without_shape(self->context, carried[i]);
  return is_stable ? results : (uk_facts){0};
}

static uk_type unwrapped(uk_type type) { return type.kind == UK_OPTIONAL ? *type.item : type; }

/* Infers the body and sets the outputs that are carried. Returns the body's outputs, or none after a fault. */
static uk_facts run(loop *self, uk_reach reach) {
  uk_context *context = self->context;
  /* Within an outer loop's trial there is nothing to report, and a further visit would double at each level. */
  uk_facts results = settle(self);
  if (!context->is_trial || results.count == 0) results = uk_infer_subgraph(context, self->body, self->inputs, reach);
  for (uint32_t i = 0; i < self->carried_count; i++) {
    const uk_fact *before = self->inputs.at[self->first_carried + i], *after = results.at[self->first_result + i];
    if (uk_types_conflict(unwrapped(before->type), unwrapped(after->type))) {
      uk_finding *finding = uk_fault(context, UK_CODE_SUBGRAPH_SIGNATURE, UK_BY_BOTH,
                                     "carries a value that goes in as %s and comes back as %s",
                                     uk_type_text(context, uk_without_shape(context->scratch, before->type)),
                                     uk_type_text(context, uk_without_shape(context->scratch, after->type)));
      uk_fault_input(context, finding, self->first_carried + i);
      uk_onnx_show_result(context, finding, self->body, self->first_result + i);
      uk_fault_help(context, finding, "Cast the initial value or the body's output, so that both have one type.");
      return (uk_facts){0};
    }
    uk_fact *output = uk_output_fact(context, i);
    if (after->is_poisoned || (after->type.kind && after->type.kind != before->type.kind))
      *output = *without_shape(context, after);
    else
      *output = reach == UK_ALWAYS_RUNS && after->type.kind ? *after : *before;
    output->is_computed = true;
    output->is_assumed |= after->is_assumed;
  }
  return results;
}

/* The results of all passes, stacked along a new axis. */
static void stack(uk_context *context, uk_fact *output, const uk_fact *result, int64_t axis, uk_size length) {
  uk_type type = result->type;
  *output = (uk_fact){.type = {.kind = UK_TENSOR, .element = uk_type_is_tensor(type) ? type.element : UK_NO_ELEMENT},
                      .is_assumed = result->is_assumed,
                      .is_computed = true,
                      .is_poisoned = result->is_poisoned};
  if (!type.has_rank) return;
  int64_t rank = (int64_t)type.rank + 1;
  if (axis < -rank || axis >= rank) {
    (void)uk_constant_fault(context, "has the scan output axis %" PRId64 ", for an output of rank %" PRId64, axis,
                            rank);
    return;
  }
  uk_size *dims = UK_NEW(context->scratch, uk_size, (size_t)rank);
  for (uint32_t i = 0, from = 0; i < rank; i++) dims[i] = i == (axis + rank) % rank ? length : type.dims[from++];
  output->type = uk_tensor_type(type.element, dims, (uint32_t)rank);
}

/* Whether the body hands on the condition that it was given, or always gives true. */
static bool never_stops_early(const uk_context *context, uint32_t body, const uk_fact *result) {
  const uk_model *model = context->model;
  uk_ref source = model->values.at[uk_nth_value(model, body, UK_VALUE_OUTPUT, 0)].definition;
  uint32_t producer = uk_producer(model, source);
  if (producer != UK_NONE && model->nodes.at[producer].input_count == 1 && !model->nodes.at[producer].domain &&
      uk_name_is(model, model->nodes.at[producer].op, "Identity"))
    source = model->uses.at[model->nodes.at[producer].first_input].definition;
  return uk_onnx_only_element(result) == 1 || source == (uk_nth_value(model, body, UK_VALUE_INPUT, 1) | UK_VALUE_BIT);
}

static void check_condition(uk_context *context, uint32_t body, const uk_fact *result) {
  if (!uk_types_conflict(result->type, (uk_type){.kind = UK_TENSOR, .element = UK_BOOL})) return;
  uk_finding *finding = uk_fault(context, UK_CODE_SUBGRAPH_SIGNATURE, UK_AT_RUN,
                                 "needs a bool condition as the first output of its body, and gets %s",
                                 uk_type_text(context, result->type));
  uk_onnx_show_result(context, finding, body, 0);
}

/* The count of passes or the condition. At load the latter has the shape of the node's own; at run, both have the rank,
 * 0 or 1, that the body declares. */
static const uk_fact *counter(const uk_context *context, uint32_t body, uint32_t position, uk_element element) {
  static const uk_size one = 1;
  uk_type declared =
      uk_declared_type(context->scratch, context->model, uk_nth_value(context->model, body, UK_VALUE_INPUT, position));
  uk_fact fact = {.type = uk_tensor_type(element, &one, declared.has_rank && declared.rank > 0)};
  fact.type.has_rank = declared.has_rank && declared.rank <= 1;
  const uk_fact *given = uk_input(context, position);
  if (element == UK_BOOL && !given->is_computed && uk_type_is_tensor(declared) && given->type.has_rank &&
      declared.has_rank && given->type.rank != declared.rank)
    fact.type = uk_tensor_type(element, given->type.dims, given->type.rank);
  return uk_keep_fact(context->inference, &fact);
}

void uk_onnx_infer_loop(uk_context *context) {
  uint32_t carried = context->input_count > 2 ? context->input_count - 2 : 0;
  loop self = {context, UK_NONE, new_facts(context, 2 + carried), 2, 1, carried};
  self.body = uk_onnx_body(context, "body", 2 + carried, 1 + UK_MAX(context->output_count, carried));
  if (self.body == UK_NONE) return;
  self.inputs.at[0] = counter(context, self.body, 0, UK_INT64);
  self.inputs.at[1] = counter(context, self.body, 1, UK_BOOL);
  for (uint32_t i = 2; i < self.inputs.count; i++)
    self.inputs.at[i] = uk_has_input(context, i) ? context->inputs[i] : &uk_unknown_fact;

  uk_size trips = uk_onnx_only_element(uk_input(context, 0));
  uk_size starts = uk_has_input(context, 1) ? uk_onnx_only_element(context->inputs[1]) : 1;
  bool has_trip = !uk_has_input(context, 0) || uk_size_at_most(context->sizes, 1, trips) == UK_YES;
  uk_reach reach = starts == 0 || uk_size_at_most(context->sizes, trips, 0) == UK_YES ? UK_NEVER_RUNS
                   : starts == 1 && has_trip                                          ? UK_ALWAYS_RUNS
                                                                                      : UK_MAY_RUN;
  uk_facts results = run(&self, reach);
  if (results.count == 0) return;
  check_condition(context, self.body, results.at[0]);
  if (context->output_count <= carried) return;

  uk_size length = uk_size_max(context->sizes, trips, 0);
  if (reach == UK_NEVER_RUNS)
    length = 0;
  else if (starts != 1 || !uk_size_is_known(length) || !never_stops_early(context, self.body, results.at[0]))
    length = uk_size_fresh(context->sizes, length);
  bool has_pass = reach == UK_ALWAYS_RUNS || (reach == UK_MAY_RUN && uk_assume(context->inference, UK_TRUE_SHAPES));
  for (uint32_t i = carried; i < context->output_count; i++) {
    /* With no pass, the runtime makes up the shape from the body's declarations. */
    const uk_fact *result = results.at[1 + i];
    stack(context, &context->outputs[i], has_pass ? result : without_shape(context, result), 0, length);
  }
}

static int64_t listed_axis(const uk_context *context, const char *name, uint32_t position) {
  const uk_attribute *axes = uk_attribute_named(context, name);
  return axes && axes->kind == UK_ATTRIBUTE_INT && axes->integers && position < axes->count ? axes->integers[position]
                                                                                            : 0;
}

/* What one pass sees of a scanned input, whose length along the axis must be that of the others. */
static const uk_fact *slice(uk_context *context, const uk_fact *input, int64_t axis, uk_size *length) {
  uk_type type = input->type;
  int64_t rank = type.rank;
  if (!type.has_rank || context->has_bad_shape) return without_shape(context, input);
  if (axis < -rank || axis >= rank) {
    (void)uk_constant_fault(context, "scans along axis %" PRId64 " of an input of rank %" PRId64, axis, rank);
    return without_shape(context, input);
  }
  uk_size *dims = UK_NEW(context->scratch, uk_size, type.rank);
  for (uint32_t i = 0, kept = 0; i < type.rank; i++) {
    if (i != (axis + rank) % rank)
      dims[kept++] = type.dims[i];
    else if (!uk_expect_same(context, length, type.dims[i]))
      (void)uk_shape_fault(context, "scans inputs of different lengths, %s and %s", uk_size_text(context, *length),
                           uk_size_text(context, type.dims[i]));
  }
  return uk_keep_fact(context->inference, &(uk_fact){.type = uk_tensor_type(type.element, dims, type.rank - 1),
                                                     .is_assumed = input->is_assumed,
                                                     .is_computed = input->is_computed,
                                                     .is_poisoned = input->is_poisoned});
}

/* A list of axes or directions has an item for each scanned input, or for each stacked output. */
static void check_list(uk_context *context, const char *name, uint32_t count, const char *noun, bool holds_directions) {
  const uk_attribute *list = uk_attribute_named(context, name);
  if (!list || list->kind != UK_ATTRIBUTE_INT || list->count == 0 || context->is_faulty) return;
  unsigned refusal = holds_directions ? UK_BY_RUNTIME | UK_AT_RUN : UK_BY_BOTH;
  if (list->count != count)
    uk_fault_help(context,
                  uk_fault(context, UK_CODE_ATTRIBUTE_VALUE, refusal, "has %s in its attribute %s, and %s",
                           uk_counted(context->scratch, list->count, "value"), name,
                           uk_counted(context->scratch, count, noun)),
                  "Give it one for each %s, or remove it.", noun);
  for (uint32_t i = 0; holds_directions && list->integers && i < list->count && !context->is_faulty; i++)
    if (list->integers[i] != 0 && list->integers[i] != 1)
      uk_fault_help(context,
                    uk_fault(context, UK_CODE_ATTRIBUTE_VALUE, refusal, "does not take %" PRId64 " in its attribute %s",
                             list->integers[i], name),
                    "Use 0 for forward, and 1 for reverse.");
}

static void check_lists(uk_context *context, uint32_t scanned, uint32_t stacked) {
  check_list(context, "scan_input_axes", scanned, "scanned input", false);
  check_list(context, "scan_output_axes", stacked, "scan output", false);
  check_list(context, context->opset < 9 ? "directions" : "scan_input_directions", scanned, "scanned input", true);
  check_list(context, "scan_output_directions", stacked, "scan output", true);
}

void uk_onnx_infer_scan(uk_context *context) {
  /* At opset 8 the first input gives the sequences' lengths, and every other has a batch axis in front. */
  uint32_t is_batched = context->opset < 9, count = context->input_count - UK_MIN(is_batched, context->input_count);
  int64_t scanned = uk_int_attribute(context, "num_scan_inputs", 0);
  if (context->has_open_reference) return;
  if (scanned < 1 || scanned > count || count - scanned > context->output_count) {
    (void)uk_fault(context, UK_CODE_SUBGRAPH_SIGNATURE, UK_BY_BOTH, "has num_scan_inputs %" PRId64 ", with %s and %s",
                   scanned, uk_counted(context->scratch, count, "input"),
                   uk_counted(context->scratch, context->output_count, "output"));
    return;
  }
  loop self = {context,
               uk_onnx_body(context, "body", count, context->output_count),
               new_facts(context, count),
               0,
               0,
               count - (uint32_t)scanned};
  if (self.body == UK_NONE) return;
  check_lists(context, (uint32_t)scanned, context->output_count - self.carried_count);
  if (context->is_faulty) return;
  uk_size batch = UK_SIZE_UNKNOWN, length = UK_SIZE_UNKNOWN;
  for (uint32_t i = 0; i < count; i++) {
    const uk_fact *input = uk_has_input(context, i + is_batched) ? context->inputs[i + is_batched] : &uk_unknown_fact;
    if (is_batched) input = slice(context, input, 0, &batch);
    if (i >= self.carried_count)
      input = slice(context, input, listed_axis(context, "scan_input_axes", i - self.carried_count), &length);
    self.inputs.at[i] = input;
  }
  uk_facts results = run(&self, uk_size_at_most(context->sizes, 1, length) == UK_YES ? UK_ALWAYS_RUNS : UK_MAY_RUN);
  for (uint32_t i = 0; i < results.count; i++) {
    uk_fact *output = &context->outputs[i];
    if (i >= self.carried_count)
      stack(context, output, results.at[i], listed_axis(context, "scan_output_axes", i - self.carried_count), length);
    uk_fact item = *output;
    if (is_batched) stack(context, output, &item, 0, batch);
  }
}
