#include "values/findings.h"

#include "findings/offer.h"

#include <math.h>

struct uk_value_group {
  uk_code code;
  uint32_t scope, kind, last_node;
  uk_finding *finding;
};

static struct uk_value_group *group_of(uk_value_survey *self, const uk_value_fault *fault) {
  uint32_t scope = self->model->nodes.at[fault->node].scope;
  uint64_t hash = uk_mix(uk_mix(fault->code, scope), fault->kind);
  UK_EACH_MATCH(id, &self->group_table, hash) {
    struct uk_value_group *group = &self->groups.at[id];
    if (group->code == fault->code && group->scope == scope && group->kind == fault->kind) return group;
  }
  uk_table_add(self->arena, &self->group_table, hash, self->groups.count);
  UK_PUSH(self->arena, self->groups,
          (struct uk_value_group){fault->code, scope, fault->kind, UK_NONE,
                                  uk_add_finding(self->diagnosis, fault->code, fault->severity, scope)});
  return &self->groups.at[self->groups.count - 1];
}

uk_finding *uk_add_value_fault(uk_value_survey *self, uk_value_fault fault) {
  enum { SHOWN_CONSTANTS = 5 };
  struct uk_value_group *group = group_of(self, &fault);
  uk_finding *finding = group->finding;
  if (!finding || group->last_node == fault.node) return finding;
  group->last_node = fault.node;
  if (fault.constant && finding->count < SHOWN_CONSTANTS) uk_show_constant(self, finding, fault.constant);
  finding->count++;
  uk_add_site(self->diagnosis, finding, fault.node, fault.deed);
  return finding;
}

void uk_finish_value_faults(uk_value_survey *self, uk_code code) {
  for (uint32_t i = 0; i < self->groups.count; i++) {
    uk_finding *finding = self->groups.at[i].finding;
    if (!finding || finding->code != code || finding->count < 2) continue;
    finding->message = uk_format(self->arena, "%s (and %s)", finding->message,
                                 uk_counted(self->arena, finding->count - 1, "more node"));
  }
}

void uk_show_constant(uk_value_survey *self, uk_finding *finding, const uk_constant *constant) {
  if (!finding->value) finding->value = uk_definition_name(self->model, constant->definition);
  if (!finding->is_brief)
    uk_add_operand(self->diagnosis, finding, uk_operand_of(self->diagnosis->inference, constant->definition));
}

const char *uk_quote_constant(const uk_value_survey *self, const uk_constant *constant) {
  return uk_quote(self->diagnosis, uk_definition_name(self->model, constant->definition));
}

const char *uk_say_zeros(const uk_value_survey *self, const uk_constant *constant) {
  const uk_statistics *stored = &constant->stored, *arrives = &constant->arrives;
  if (stored->zeros == stored->count) return stored->count == 1 ? "is 0" : "is all zeros";
  if (stored->count == 1)
    return uk_format(self->arena, "is %s, which a cast to float16 makes 0", uk_show_float(self->arena, stored->lowest));
  return uk_format(self->arena, "has %s among its %s elements%s", uk_counted(self->arena, arrives->zeros, "zero"),
                   uk_number(self->arena, stored->count),
                   arrives->zeros > stored->zeros ? " once it is cast to float16" : "");
}

void uk_offer_cure(uk_value_survey *self, uk_finding *finding, uk_code code, uk_cure cure, const char *effect) {
  if (self->ops->propose_cure && self->ops->propose_cure(self->diagnosis, code, cure))
    uk_offer_guess(self->diagnosis, finding, effect);
}

/* `absent` if the node has no such attribute, and NaN if it is no plain number. */
static double number_attribute(const uk_value_survey *self, uint32_t node, const char *name, double absent) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  const uk_attribute *found = uk_find_attribute(self->model, uk_node_attributes(scratch, self->model, node), name);
  double number = found ? NAN : absent;
  if (found && found->floats && found->kind == UK_ATTRIBUTE_FLOAT) number = *found->floats;
  if (found && found->integers && found->kind == UK_ATTRIBUTE_BOOL) number = (double)*found->integers;
  uk_arena_free(scratch);
  return number;
}

double uk_epsilon_of(const uk_value_survey *self, uint32_t node) {
  return number_attribute(self, node, "epsilon", uk_numbers_of(self, node)->epsilon);
}

bool uk_variance_of(uk_value_survey *self, uint32_t node, uk_constant *variance) {
  uint32_t inputs = uk_numbers_of(self, node)->variances;
  const char *training = self->ops->training_attribute;
  return inputs && uk_constant_input(self, node, (uint32_t)__builtin_ctz(inputs), variance) &&
         (!training || number_attribute(self, node, training, 1) == 0);
}
