/* Where the fact of each value is kept. */
#include "infer/inference.h"

/* A name with two different definitions may mean either. */
static bool is_contested(const uk_inference *self, uk_ref definition) {
  const uk_ids *contested = &self->diagnosis->contested;
  uint32_t low = 0, high = contested->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (contested->at[middle] == definition) return true;
    if (contested->at[middle] < definition)
      low = middle + 1;
    else
      high = middle;
  }
  return false;
}

static void set_slot(uk_inference *self, const uk_frame *frame, size_t slot, const uk_fact *fact) {
  self->facts.at[slot] = fact;
  if (frame->caller == UK_NONE || frame->is_trial) return;
  while (self->joined.count < self->facts.count) UK_PUSH(self->arena, self->joined, NULL);
  const uk_fact **joined = &self->joined.at[slot];
  if (*joined && *joined != fact) {
    uk_fact both = uk_join_facts(frame->scratch, *joined, fact);
    fact = uk_keep_fact(self, &both);
  }
  *joined = fact;
}

void uk_set_fact(uk_inference *self, const uk_frame *frame, uk_ref definition, const uk_fact *fact) {
  set_slot(self, frame, uk_slot(self, definition), is_contested(self, definition) ? &uk_poisoned_fact : fact);
}

void uk_set_value_count(uk_inference *self, const uk_node *node, uint32_t count) {
  if (node->output_count == 0 || (count == node->output_count && !self->ports)) return;
  if (!self->ports) self->ports = UK_NEW(self->arena, uk_ports, self->model->outputs.count);
  uk_ref last = node->first_output + node->output_count - 1;
  uk_ports *ports = &self->ports[last];
  ports->is_set = true;
  ports->count = count + 1 - node->output_count;
  if (ports->count == 0) self->facts.at[last] = &uk_unknown_fact;
  if (ports->count <= UK_MAX(ports->room, 1)) return;
  ports->room = ports->count;
  ports->second = self->facts.count;
  for (uint32_t port = 1; port < ports->count; port++) UK_PUSH(self->arena, self->facts, NULL);
}

void uk_define_value(uk_inference *self, const uk_frame *frame, const uk_node *node, uint32_t position,
                     const uk_fact *fact) {
  if (position >= node->output_count) {
    uk_ref last = node->first_output + node->output_count - 1;
    set_slot(self, frame, self->ports[last].second + position - node->output_count,
             is_contested(self, last) ? &uk_poisoned_fact : fact);
    return;
  }
  uk_ref definition = node->first_output + position;
  if (self->declarations && self->declarations[definition]) {
    uk_fact declared = *fact;
    uk_apply_declaration(self, frame, definition, &declared);
    if (!uk_same_fact(&declared, fact)) fact = uk_keep_fact(self, &declared);
  }
  uk_set_fact(self, frame, definition, fact);
}

void uk_settle_calls(uk_inference *self) {
  /* What held at the calls that were followed need not hold at the others. */
  for (uint32_t slot = 0; slot < self->joined.count; slot++)
    if (self->joined.at[slot]) self->facts.at[slot] = self->skipped_calls ? NULL : self->joined.at[slot];
}
