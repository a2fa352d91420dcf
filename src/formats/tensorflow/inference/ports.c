/* A node's ports: their number and types, and which of them a use reads. */
#include "formats/tensorflow/inference/inference.h"

void uk_tf_set_outputs(uk_tf_visit *self) {
  uk_context *context = self->context;
  const uk_tf_argument *outputs = self->definition->outputs.at;
  uint32_t count = self->definition->outputs.count, *starts = NULL;
  uint64_t total = 0;
  bool has_lists = false;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t length = uk_tf_argument_length(self->values, &outputs[i]);
    has_lists |= length != 1;
    total += length;
  }
  if (total >= UK_NONE) return;
  if (has_lists) starts = UK_NEW(context->diagnosis->arena, uint32_t, count + 1);
  for (uint32_t i = 0; starts && i < count; i++)
    starts[i + 1] = starts[i] + uk_tf_argument_length(self->values, &outputs[i]);
  self->state->ports[context->index] = (uk_tf_ports){self->known, starts};
  if (total > 1 && !uk_tf_spend(self->state, total)) return;

  uk_set_port_count(context, (uint32_t)total);
  if (total == 0) return;
  uk_fact *port = context->outputs;
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t k = 0, length = uk_tf_argument_length(self->values, &outputs[i]); k < length; k++)
      port++->type =
          (uk_type){.kind = UK_TENSOR, .element = (uint8_t)uk_tf_argument_element(self->values, &outputs[i], k)};
}

static uint32_t start_of(uk_tf_ports ports, uint32_t output) { return ports.starts ? ports.starts[output] : output; }

/* What a use names in its producer. */
typedef struct address {
  uk_tf_ports ports;
  uint32_t producer;
  uk_tf_input input;
  uint32_t output;        /* that it names in a function, or UK_NONE */
  uint32_t first, length; /* of the ports that its index counts in */
} address;

static uint32_t output_named(const uk_model *model, const uk_tf_known *known, uk_bytes text) {
  const uk_pairs *outputs = &known->outputs_by_name;
  if (outputs->count == 1) return uk_bytes_equal(known->definition->outputs.at->name, text) ? 0 : UK_NONE;
  uk_name name = uk_names_find(&model->names, text);
  uint32_t low = 0, high = outputs->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (outputs->at[middle].key < name)
      low = middle + 1;
    else
      high = middle;
  }
  return low < outputs->count && outputs->at[low].key == name ? outputs->at[low].item : UK_NONE;
}

static address address_of(const uk_tf_state *state, uk_ref use) {
  const uk_model *model = state->diagnosis->model;
  const uk_value *value = uk_ref_value(model, use);
  address self = {.producer = uk_producer(model, uk_use_definition(model, use)), .output = UK_NONE};
  if (self.producer == UK_NONE) return self;
  bool in_function = model->scopes.at[model->nodes.at[self.producer].scope].kind == UK_SCOPE_FUNCTION;
  self.input = uk_tf_parse_input(uk_name_bytes(model, value ? value->text : model->uses.at[use].text), in_function);
  if (self.input.is_control || self.input.names_output != in_function) return self;
  self.ports = state->ports[self.producer];
  if (!self.ports.known) return self;
  if (!in_function) {
    self.length = start_of(self.ports, self.ports.known->definition->outputs.count);
  } else if ((self.output = output_named(model, self.ports.known, self.input.output)) != UK_NONE) {
    self.first = start_of(self.ports, self.output);
    self.length = start_of(self.ports, self.output + 1) - self.first;
  }
  return self;
}

uint32_t uk_tf_port(uk_diagnosis *diagnosis, void *state, uk_ref use) {
  const uk_use *plain = use & UK_VALUE_BIT ? NULL : &diagnosis->model->uses.at[use];
  if (plain && plain->name == plain->text) return 0;
  address at = address_of(state, use);
  if (!at.input.names_output) return at.input.is_control ? UK_NONE : at.input.index;
  return at.input.index < at.length && (at.input.has_index || at.length == 1) ? at.first + at.input.index : UK_NONE;
}

bool uk_tf_may_read_several(const uk_tf_state *state, uk_ref use) {
  const uk_model *model = state->diagnosis->model;
  const uk_value *argument = uk_ref_value(model, uk_use_definition(model, use));
  if (argument) return uk_tf_details_of(model)->declarations.at[argument - model->values.at].is_list;
  address at = address_of(state, use);
  return at.input.names_output && !at.input.has_index && at.length != 1;
}

const uk_tf_argument *uk_tf_output_read_by(const uk_tf_state *state, uk_ref use) {
  address at = address_of(state, use);
  if (at.input.index >= at.length || at.ports.known->definition->is_function) return NULL;
  uint32_t output = 0;
  while (start_of(at.ports, output + 1) <= at.first + at.input.index) output++;
  return &at.ports.known->definition->outputs.at[output];
}

static const char *show_outputs(uk_arena *arena, const uk_tf_operator *definition) {
  enum { SHOWN = 8 };
  uk_text text = {.arena = arena};
  uk_put(&text, definition->outputs.count == 0 ? "no output" : "only ");
  for (uint32_t i = 0; i < UK_MIN(definition->outputs.count, SHOWN + 1); i++)
    uk_print(&text, "%s%s", i ? ", " : "", i < SHOWN ? uk_show(arena, definition->outputs.at[i].name) : "…");
  return uk_text_string(&text);
}

/* An argument is one tensor, unless it is a list. */
static const char *argument_fault(uk_arena *arena, const uk_model *model, uk_ref use, const uk_value *argument) {
  const uk_value *value = uk_ref_value(model, use);
  uk_tf_input input = uk_tf_parse_input(uk_name_bytes(model, value ? value->text : model->uses.at[use].text), true);
  uint64_t index = 0;
  if (uk_tf_details_of(model)->declarations.at[argument - model->values.at].is_list ||
      !uk_bytes_decimal(input.output, &index) || index == 0)
    return NULL;
  return uk_format(arena, "item %s of the argument %s, which is one tensor", uk_number(arena, index),
                   uk_show_name(arena, model, argument->name));
}

const char *uk_tf_port_fault(uk_arena *arena, const uk_tf_state *state, uk_ref use) {
  const uk_model *model = state->diagnosis->model;
  const uk_value *argument = uk_ref_value(model, uk_use_definition(model, use));
  if (argument) return argument_fault(arena, model, use, argument);
  address at = address_of(state, use);
  if (!at.ports.known || at.input.index < at.length || (at.output != UK_NONE && !at.input.has_index)) return NULL;
  const char *producer = uk_show_node_and_op(arena, model, at.producer);
  if (!at.input.names_output)
    return uk_format(arena, "port %u of %s, which has %s", at.input.index, producer,
                     at.length ? uk_counted(arena, at.length, "output") : "no output");
  const char *output = uk_show(arena, at.input.output);
  if (at.output == UK_NONE)
    return uk_format(arena, "the output %s of %s, which has %s", output, producer,
                     show_outputs(arena, at.ports.known->definition));
  return uk_format(arena, "item %u of the output %s of %s, which holds %s", at.input.index, output, producer,
                   uk_counted(arena, at.length, "tensor"));
}

void uk_tf_check_ports(uk_context *context) {
  const uk_tf_state *state = context->state;
  const uk_model *model = context->model;
  UK_EACH_USE(u, context->node) {
    const uk_use *use = &model->uses.at[u];
    uint32_t producer = uk_producer(model, use->definition);
    if (use->kind == UK_USE_CONTROL || use->definition == UK_NONE) continue;
    uk_tf_ports ports = producer == UK_NONE ? (uk_tf_ports){0} : state->ports[producer];
    if (use->name == use->text && ports.known && start_of(ports, ports.known->definition->outputs.count) > 0) continue;
    const char *fault = uk_tf_port_fault(context->scratch, state, u);
    /* A loop's way back has not been visited yet. */
    uint32_t port = use->kind == UK_USE_LOOP_BACK ? address_of(state, u).input.index : 0;
    if (port > 0)
      fault = uk_format(context->scratch, "port %u of %s, which has 1 output", port,
                        uk_show_node_and_op(context->scratch, model, producer));
    if (!fault) continue;
    bool is_certain = !state->is_lenient || model->scopes.at[context->node->scope].kind != UK_SCOPE_FUNCTION;
    uk_finding *finding = uk_fault(context, UK_CODE_OUTPUT_PORT, (is_certain ? UK_BY_BOTH : UK_BY_NOBODY) | UK_HARMLESS,
                                   "reads %s", fault);
    if (!finding) return;
    finding->value = use->text;
    if (producer != UK_NONE) uk_add_site(context->diagnosis, finding, producer, "has no such output");
    finding->help = ports.known && ports.known->definition->outputs.count == 0
                        ? "To wait for a node that has no output, write a control input, with '^'."
                        : "Ports count from 0. A rewrite has probably changed the producer, or rewired the input and "
                          "kept its old port.";
    return;
  }
}
