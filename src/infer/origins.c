/* The table of values in a finding, and where a type in it came from. */
#include "infer/inference.h"

#include "model/describe.h"

enum { LONGEST_TRACE = 1000, FOLLOWED_INPUTS = 16 };

uk_operand uk_operand_of_port(const uk_inference *self, uk_ref definition, uint32_t port) {
  const uk_model *model = self->model;
  uk_arena *arena = self->diagnosis->arena;
  uint32_t producer = uk_producer(model, definition);
  const uk_fact *fact = uk_fact_of_port(self, definition, port);
  uk_operand operand = {.definition = definition, .type = uk_show_fact(arena, self, fact)};
  if (producer == UK_NONE)
    operand.origin =
        uk_is_fed(self, definition) ? "a graph input, as fed" : uk_show_definition(arena, model, definition);
  else
    operand.origin = uk_format(arena, "from %s%s", uk_show_node_and_op(arena, model, producer),
                               fact->is_declared ? ", as declared" : "");
  if (producer != UK_NONE && port > 0 && port != UK_NONE && self->ops->port_name)
    operand.name = self->ops->port_name(arena, model, producer, port);
  return operand;
}

uk_operand uk_operand_of(const uk_inference *self, uk_ref definition) {
  return uk_operand_of_port(self, definition, 0);
}

void uk_fault_definition(uk_context *self, uk_finding *finding, uk_ref definition) {
  if (finding && !finding->is_brief && definition != UK_NONE)
    uk_add_operand(self->diagnosis, finding, uk_operand_of(self->inference, definition));
}

void uk_fault_input(uk_context *self, uk_finding *finding, uint32_t input) {
  if (!finding || finding->is_brief || !uk_has_input(self, input)) return;
  UK_EACH_USE(u, self->node) {
    const uk_use *use = &self->model->uses.at[u];
    if (use->kind == UK_USE_CONTROL || input-- > 0) continue;
    if (use->definition != UK_NONE)
      uk_add_operand(self->diagnosis, finding,
                     uk_operand_of_port(self->inference, use->definition, uk_port_read_by(self->inference, u)));
    return;
  }
}

void uk_show_origin(uk_context *self, uk_finding *finding, uk_origin origin) {
  if (origin.definition == UK_NONE) return;
  uk_operand operand = uk_operand_of_port(self->inference, origin.definition, origin.port);
  operand.origin = uk_format(self->diagnosis->arena, "%s, read by %s", operand.origin,
                             uk_show_node_and_op(self->scratch, self->model, origin.reader));
  uk_add_operand(self->diagnosis, finding, operand);
}

/* Goes back for as long as an input has the element type too. */
static uk_origin trace_element(uk_inference *self, uint32_t node, uk_element element) {
  uk_origin found = {UK_NONE, 0, UK_NONE};
  for (uint32_t step = 0; step < LONGEST_TRACE && self->tracing < UK_ALL_TRACES && node != UK_NONE; step++) {
    const uk_node *reader = &self->model->nodes.at[node];
    uk_ref u = reader->first_input, end = u + UK_MIN(reader->input_count, FOLLOWED_INPUTS);
    while (u < end && (self->model->uses.at[u].kind != UK_USE_DATA || uk_fact_of_use(self, u)->type.element != element))
      u++;
    self->tracing += FOLLOWED_INPUTS;
    if (u == end) break;
    found = (uk_origin){self->model->uses.at[u].definition, uk_port_read_by(self, u), node};
    node = uk_producer(self->model, found.definition);
  }
  return found;
}

void uk_fault_type_origin(uk_context *self, uk_finding *finding, uint32_t input) {
  if (!finding || finding->is_brief) return;
  uk_element element = uk_input(self, input)->type.element;
  uint32_t producer = uk_producer(self->model, uk_input_definition(self, input));
  if (element) uk_show_origin(self, finding, trace_element(self->inference, producer, element));
  uk_fault_input(self, finding, input);
}
