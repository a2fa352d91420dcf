/* The table of values in a finding, and where a type or a size in it came from. */
#include "infer/inference.h"

#include "model/describe.h"

enum { LONGEST_TRACE = 1000, FOLLOWED_INPUTS = 16, ALL_TRACES = 50000000 /* sizes looked at, for one model */ };

static uk_operand operand_of_port(const uk_inference *self, uk_ref definition, uint32_t port) {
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

uk_operand uk_operand_of(const uk_inference *self, uk_ref definition) { return operand_of_port(self, definition, 0); }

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
                     operand_of_port(self->inference, use->definition, uk_port_read_by(self->inference, u)));
    return;
  }
}

/* A value that some property came from, and the node that read it. */
typedef struct origin {
  uk_ref definition;
  uint32_t reader, port;
} origin;

typedef bool has_property(const uk_fact *fact, int64_t property);

/* Goes back for as long as an input has the property too. Of several, `from_last` takes the last: a node's data comes
 * first, and the weights and constants that set its sizes after that. */
static origin trace(uk_inference *self, uint32_t node, has_property *has, int64_t property, bool from_last) {
  origin found = {UK_NONE, UK_NONE, 0};
  for (uint32_t step = 0; step < LONGEST_TRACE && self->tracing < ALL_TRACES && node != UK_NONE; step++) {
    const uk_node *reader = &self->model->nodes.at[node];
    uk_ref source = UK_NONE;
    UK_EACH(u, reader->first_input, UK_MIN(reader->input_count, FOLLOWED_INPUTS)) {
      const uk_use *use = &self->model->uses.at[u];
      const uk_fact *fact = uk_fact_of_use(self, u);
      self->tracing += 8 + (uint64_t)fact->count + fact->type.rank;
      if (use->kind == UK_USE_DATA && (from_last || source == UK_NONE) && has(fact, property)) source = u;
    }
    if (source == UK_NONE) break;
    found = (origin){self->model->uses.at[source].definition, node, uk_port_read_by(self, source)};
    node = uk_producer(self->model, found.definition);
  }
  return found;
}

static void show_origin(uk_context *self, uk_finding *finding, origin found, bool names_reader) {
  if (found.definition == UK_NONE) return;
  uk_operand operand = operand_of_port(self->inference, found.definition, found.port);
  if (names_reader)
    operand.origin = uk_format(self->diagnosis->arena, "%s, read by %s", operand.origin,
                               uk_show_node_and_op(self->scratch, self->model, found.reader));
  uk_add_operand(self->diagnosis, finding, operand);
}

static bool has_element(const uk_fact *fact, int64_t element) { return fact->type.element == element; }

void uk_fault_type_origin(uk_context *self, uk_finding *finding, uint32_t input) {
  if (!finding || finding->is_brief) return;
  uk_element element = uk_input(self, input)->type.element;
  uint32_t producer = uk_producer(self->model, uk_input_definition(self, input));
  if (element) show_origin(self, finding, trace(self->inference, producer, has_element, element, false), true);
  uk_fault_input(self, finding, input);
}

static bool holds_size(const uk_fact *fact, uk_size size) {
  for (uint32_t i = 0; fact->integers && i < fact->count; i++)
    if (fact->integers[i] == size) return true;
  return false;
}

static bool has_size(const uk_fact *fact, uk_size size) {
  for (uint32_t i = 0; fact->type.has_rank && i < fact->type.rank; i++)
    if (fact->type.dims[i] == size) return true;
  return holds_size(fact, size);
}

static bool holds_number(const uk_fact *fact, int64_t unused) {
  (void)unused;
  for (uint32_t i = 0; fact->integers && i < fact->count; i++)
    if (uk_size_is_number(fact->integers[i]) && fact->integers[i] > 0) return true;
  return false;
}

void uk_show_size_origin(uk_context *self, uk_finding *finding, uk_size size) {
  if (!uk_size_is_known(size) || (uk_size_is_number(size) && size <= 1)) return; /* these are everywhere */
  origin found = trace(self->inference, self->index, has_size, size, true);
  if (found.reader != self->index) show_origin(self, finding, found, true);
}

bool uk_show_pinning_constant(uk_context *self, uk_finding *finding, uk_size size, uk_size number) {
  uint32_t count = UK_MIN(self->input_count, FOLLOWED_INPUTS);
  /* The number is a size in a shape, or else the product of the numbers in a computed shape. */
  for (uint32_t i = count; i-- > 0;) {
    const uk_fact *input = self->inputs[i];
    bool is_plain = uk_size_is_number(number) && has_size(input, number) && !has_size(input, size);
    if (!is_plain && !holds_number(input, 0)) continue;
    origin read = {uk_input_definition(self, i), self->index, 0};
    origin first = trace(self->inference, uk_producer(self->model, read.definition), is_plain ? has_size : holds_number,
                         number, true);
    show_origin(self, finding, first, true);
    show_origin(self, finding, read, true);
    const uk_fact *source = first.definition == UK_NONE ? input : uk_fact_of(self->inference, first.definition);
    return source->is_stored && source->integers;
  }
  uk_show_size_origin(self, finding, number);
  for (uint32_t i = 0; i < count; i++) uk_fault_input(self, finding, i);
  return false;
}
