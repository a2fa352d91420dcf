/* From the faults that rules report to findings: how severe each is, and which are the same. */
#include "infer/inference.h"

#include "model/describe.h"

#include <stdarg.h>
#include <stdio.h>

enum { SHOWN_REPEATS = 5 };

__attribute__((format(printf, 2, 0))) static const char *words_of(uk_arena *arena, const char *format,
                                                                  va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  size_t size = (size_t)UK_MAX(length, 0) + 1;
  char *words = UK_NEW(arena, char, size);
  (void)vsnprintf(words, size, format, arguments);
  return words;
}

const char *uk_runtime_title(const uk_inference *self) { return uk_targets[self->ops->runtime].title; }

bool uk_is_reported(const uk_inference *self, const uk_frame *frame, uk_code code, unsigned *refusal) {
  unknot_level level = uk_rules[code]->level;
  if (frame->is_trial || level > self->diagnosis->settings.level) return false;
  if (frame->reach >= UK_NEVER_RUNS && (*refusal & ~(unsigned)UK_HARMLESS) == UK_AT_RUN) return false;
  if (frame->reach != UK_ALWAYS_RUNS) *refusal &= ~(unsigned)UK_AT_RUN;
  /* In a function that nothing calls, the checker looks only at the operators, and the runtime at nothing. */
  if (frame->reach == UK_NEVER_CALLED) *refusal &= level == UNKNOT_LEVEL_OPERATORS ? UK_BY_CHECKER : UK_BY_NOBODY;
  return true;
}

bool uk_is_first_fault(uk_inference *self, uk_code code, uint32_t place, uk_bytes words) {
  uint64_t where = uk_mix(uk_mix(0, place), code), hash = uk_mix_bytes(where, words);
  UK_EACH_MATCH(known, &self->reported, hash) {
    if (known == place) return false;
  }
  uk_table_add(self->arena, &self->reported, hash, place);
  if (uk_rules[code]->level == UNKNOT_LEVEL_SHAPES) self->shape_faults += where | 1;
  return true;
}

uk_finding *uk_group_fault(uk_inference *self, uk_code code, unknot_severity severity, uint32_t scope, uk_bytes key,
                           const char *noun) {
  uint64_t hash = uk_mix_bytes(uk_mix(code, severity), key);
  UK_EACH_MATCH(id, &self->group_table, hash) {
    const uk_fault_group *group = &self->groups.at[id];
    if (group->code != code || group->severity != severity || !uk_bytes_equal(group->key, key)) continue;
    if (group->finding) group->finding->count++;
    return group->finding;
  }
  uk_finding *finding = uk_add_finding(self->diagnosis, code, severity, scope);
  if (finding) finding->count = 1;
  uk_table_add(self->arena, &self->group_table, hash, self->groups.count);
  UK_PUSH(self->arena, self->groups, (uk_fault_group){uk_bytes_copy(self->arena, key), finding, noun, code, severity});
  return finding;
}

void uk_finish_groups(uk_inference *self) {
  uk_arena *arena = self->diagnosis->arena;
  for (uint32_t i = 0; i < self->groups.count; i++) {
    uk_finding *finding = self->groups.at[i].finding;
    if (!finding || finding->count < 2) continue;
    finding->message = uk_format(arena, "%s (and %s more %s%s)", finding->message, uk_number(arena, finding->count - 1),
                                 self->groups.at[i].noun, finding->count > 2 ? "s" : "");
    finding->site_count = UK_MAX(finding->site_count, finding->count);
  }
}

static const char MAY_NOT_RUN[] = "This fails only if the subgraph runs, which depends on the model's inputs.";

void uk_make_certain(uk_context *self, uk_finding *finding) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_set_severity(diagnosis, finding, UNKNOT_ERROR);
  for (uint32_t i = 0; i < finding->notes.count; i++)
    if (finding->notes.at[i] == MAY_NOT_RUN)
      finding->notes.at[i] = uk_format(diagnosis->arena, "Every branch of %s fails.",
                                       uk_show_node_and_op(self->scratch, self->model, self->index));
}

/* Why a fault that would be an error is none here, or NULL. */
static const char *excuse(const uk_context *self, unsigned refusal) {
  if (self->reach == UK_NEVER_CALLED) return "Nothing calls this function, so the model loads until something does.";
  if (!(refusal & UK_AT_RUN)) return NULL;
  if (self->reach != UK_ALWAYS_RUNS) return MAY_NOT_RUN;
  if (!self->has_assumed_input) return NULL;
  return "This rests on a declared shape that could not be checked, or on an input's default value, which may be "
         "replaced.";
}

static void add_repeat(uk_context *self, uk_finding *finding) {
  if (finding->count <= SHOWN_REPEATS)
    uk_add_site(self->diagnosis, finding, self->index, "has the same fault");
  else if (self->node->scope == finding->scope)
    UK_PUSH(self->diagnosis->arena, finding->nodes, self->index);
}

__attribute__((format(printf, 4, 0))) static uk_finding *report(uk_context *self, uk_code code, unsigned refusal,
                                                                const char *format, va_list arguments) {
  uk_diagnosis *diagnosis = self->diagnosis;
  self->inference->exceptions++;
  if (!(refusal & UK_HARMLESS))
    *(uk_rules[code]->level == UNKNOT_LEVEL_SHAPES ? &self->has_bad_shape : &self->is_faulty) = true;
  unsigned met =
      refusal & ~(refusal & UK_AT_RUN && self->has_assumed_input && self->reach < UK_NEVER_RUNS ? UK_AT_RUN : 0U);
  bool is_dormant = (self->reach == UK_MAY_RUN || self->reach == UK_NEVER_RUNS) && refusal & UK_AT_RUN &&
                    self->has_bad_shape && !self->is_trial;
  if (is_dormant && !self->inference->dormant_failure) self->inference->dormant_failure = self->index + 1;
  self->is_new_fault = false;
  self->finding = NULL;
  if (!uk_is_reported(self->inference, &(uk_frame){.reach = self->reach, .is_trial = self->is_trial}, code, &met))
    return NULL;
  const char *words = words_of(self->scratch, format, arguments);
  if (!uk_is_first_fault(self->inference, code, self->index, uk_bytes_of(words))) return NULL;
  if (met & UK_AT_RUN && uk_rules[code]->level == UNKNOT_LEVEL_SHAPES)
    UK_PUSH(self->inference->arena, self->inference->failures, self->index);
  if (self->inference->premises.is_silent) return NULL;
  self->is_new_fault = true;

  uk_text key = {.arena = self->scratch};
  uk_print(&key, "%u %u %d ", self->node->op, self->node->domain,
           self->model->scopes.at[self->node->scope].is_training);
  uk_put(&key, words);
  unknot_severity severity = uk_severity_of(diagnosis, met);
  uk_finding *finding = uk_group_fault(self->inference, code, severity, self->node->scope, uk_text_bytes(&key), "node");
  self->finding = finding;
  if (refusal & UK_AT_RUN && !self->has_assumed_input && self->reach == self->frame->reach)
    self->frame->failure = finding;
  if (finding && finding->count > 1) add_repeat(self, finding);
  if (!finding || finding->count > 1) return NULL;

  finding->message =
      uk_format(diagnosis->arena, "%s %s", uk_show_node_and_op(self->scratch, self->model, self->index), words);
  finding->help = uk_rules[code]->cure;
  uk_add_site(diagnosis, finding, self->index, "");
  if (self->frame->caller != UK_NONE) uk_add_site(diagnosis, finding, self->frame->caller, "calls the function");
  const char *why = severity != uk_severity_of(diagnosis, refusal) ? excuse(self, refusal) : NULL;
  if (why) uk_add_note(diagnosis, finding, why);
  return finding;
}

uk_finding *uk_fault(uk_context *self, uk_code code, unsigned refusal, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  uk_finding *finding = report(self, code, refusal, format, arguments);
  va_end(arguments);
  return finding;
}

void uk_fault_help(uk_context *self, uk_finding *finding, const char *format, ...) {
  if (!finding) return;
  va_list arguments;
  va_start(arguments, format);
  finding->help = words_of(self->diagnosis->arena, format, arguments);
  va_end(arguments);
}

void uk_fault_note(uk_context *self, uk_finding *finding, const char *format, ...) {
  if (!finding || finding->is_brief) return;
  va_list arguments;
  va_start(arguments, format);
  uk_add_note(self->diagnosis, finding, words_of(self->diagnosis->arena, format, arguments));
  va_end(arguments);
}

static uk_finding *explained(uk_context *self, uk_finding *finding, const char *help) {
  if (finding) finding->help = help;
  if (finding && !finding->is_brief) {
    uk_show_clash(self, finding);
    if (self->clash_note) uk_fault_note(self, finding, "%s", self->clash_note);
  }
  self->has_clash = false;
  self->clash_note = NULL;
  return finding;
}

static bool fails_at_load(const uk_context *self) {
  if (!self->has_clash || !uk_size_is_number(self->clash[0]) || !uk_size_is_number(self->clash[1])) return false;
  for (uint32_t i = 0; i < self->input_count; i++)
    if (self->inputs[i]->is_computed || self->inputs[i]->is_assumed) return false;
  return self->inference->ops->compares_sizes_at_load && self->inference->ops->compares_sizes_at_load(self);
}

uk_finding *uk_shape_fault(uk_context *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  uk_finding *finding =
      report(self, UK_CODE_SHAPE_MISMATCH, UK_AT_RUN | (fails_at_load(self) ? UK_BY_BOTH : 0), format, arguments);
  va_end(arguments);
  return explained(self, finding,
                   self->inference->assumed & UK_FED
                       ? "Feed a shape that fits, or correct the weight or constant that gives the wrong size."
                       : "Correct the input, weight or constant that gives the wrong size, or the node that reads it.");
}

uk_finding *uk_constant_fault(uk_context *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  uk_finding *finding = report(self, UK_CODE_INVALID_CONSTANT, UK_AT_RUN, format, arguments);
  va_end(arguments);
  return explained(self, finding, "Correct the value, or the shape of the input that it is applied to.");
}
