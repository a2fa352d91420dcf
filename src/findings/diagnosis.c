#include "findings/diagnosis.h"

uk_diagnosis *uk_diagnosis_new(uk_model *model, uk_settings settings, unknot_sorter *sorter) {
  uk_arena *arena = uk_arena_new(model->arena->job);
  uk_diagnosis *self = UK_NEW(arena, uk_diagnosis, 1);
  self->arena = arena;
  self->model = model;
  self->sorter = sorter;
  self->settings = settings;
  self->unreadable = model->unreadable;
  self->scopes = UK_NEW(arena, uk_scope_facts, model->scopes.count);
  return self;
}

uk_finding *uk_add_finding(uk_diagnosis *self, uk_code code, unknot_severity severity, uint32_t scope) {
  /* No tool checks training graphs, so a model with a fault there still loads and runs. */
  bool is_unchecked = severity == UNKNOT_ERROR && self->model->scopes.at[scope].is_training;
  if (is_unchecked) severity = UNKNOT_WARNING;
  uint32_t before = self->counts[code][severity]++;
  if (before >= UK_LISTED_FINDINGS) return NULL;
  uk_finding *finding = UK_NEW(self->arena, uk_finding, 1);
  *finding = (uk_finding){.code = code,
                          .fault = code,
                          .severity = severity,
                          .number = self->findings.count + 1,
                          .is_brief = before >= UK_DETAILED_FINDINGS,
                          .scope = scope,
                          .blocked = UK_NONE};
  UK_PUSH(self->arena, self->findings, finding);
  if (is_unchecked) uk_add_note(self, finding, self->model->format->training_note);
  return finding;
}

void uk_set_severity(uk_diagnosis *self, uk_finding *finding, unknot_severity severity) {
  self->counts[finding->code][finding->severity]--;
  self->counts[finding->code][severity]++;
  finding->severity = severity;
}

void uk_add_note(uk_diagnosis *self, uk_finding *finding, const char *note) {
  if (!finding->is_brief) UK_PUSH(self->arena, finding->notes, note);
}

bool uk_wants_site(const uk_finding *finding) { return !finding->is_brief && finding->sites.count < UK_LISTED_SITES; }

static void add(uk_diagnosis *self, uk_finding *finding, uk_site site) {
  finding->site_count++;
  if (uk_wants_site(finding)) UK_PUSH(self->arena, finding->sites, site);
}

void uk_add_site(uk_diagnosis *self, uk_finding *finding, uint32_t node, const char *label) {
  uint32_t scope = self->model->nodes.at[node].scope;
  add(self, finding, (uk_site){node, scope, label});
  if (scope == finding->scope && (finding->nodes.count == 0 || finding->nodes.at[finding->nodes.count - 1] != node))
    UK_PUSH(self->arena, finding->nodes, node);
}

void uk_add_declaration(uk_diagnosis *self, uk_finding *finding, uint32_t scope, const char *label) {
  add(self, finding, (uk_site){UK_NONE, scope, label});
}

void uk_add_repair(uk_diagnosis *self, const uk_repair_kind *kind, uk_code code, uint32_t subject) {
  uk_add_detailed_repair(self, kind, code, subject, NULL);
}

void uk_add_detailed_repair(uk_diagnosis *self, const uk_repair_kind *kind, uk_code code, uint32_t subject,
                            const void *detail) {
  UK_PUSH(self->arena, self->repairs, (uk_repair){kind, detail, code, subject, self->repairs.count, 0});
}

void uk_add_operand(uk_diagnosis *self, uk_finding *finding, uk_operand operand) {
  if (finding->is_brief || finding->operands.count == UK_LISTED_SITES) return;
  for (uint32_t i = 0; i < finding->operands.count; i++) {
    const uk_operand *known = &finding->operands.at[i];
    if (known->definition == operand.definition && uk_bytes_equal(known->name, operand.name)) return;
  }
  UK_PUSH(self->arena, finding->operands, operand);
}

const char *uk_quote(const uk_diagnosis *self, uk_name name) { return uk_quote_name(self->arena, self->model, name); }

size_t uk_count_severity(const uk_diagnosis *self, unknot_severity severity) {
  size_t count = 0;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) count += self->counts[code][severity];
  return count;
}

uint32_t uk_count_code(const uk_diagnosis *self, uk_code code) {
  return self->counts[code][UNKNOT_ERROR] + self->counts[code][UNKNOT_WARNING] + self->counts[code][UNKNOT_NOTE];
}

unknot_verdict uk_verdict_of(const uk_diagnosis *self) {
  if (self->unreadable.message) return UNKNOT_VERDICT_UNREADABLE;
  size_t errors = uk_count_severity(self, UNKNOT_ERROR);
  if (errors == 0) return UNKNOT_VERDICT_OK;
  return errors == self->counts[UK_CODE_OUT_OF_ORDER][UNKNOT_ERROR] ? UNKNOT_VERDICT_UNSORTED : UNKNOT_VERDICT_INVALID;
}

static int compare_findings(const void *left, const void *right) {
  const uk_finding *a = *(uk_finding *const *)left, *b = *(uk_finding *const *)right;
  if (uk_code_is_hazard(a->code) != uk_code_is_hazard(b->code)) return uk_code_is_hazard(a->code) ? 1 : -1;
  if (a->severity != b->severity) return UK_COMPARE(a->severity, b->severity);
  return a->code != b->code ? UK_COMPARE(a->code, b->code) : UK_COMPARE(a->number, b->number);
}

void uk_number_findings(uk_diagnosis *self) {
  uk_sort(self->findings.at, self->findings.count, sizeof(uk_finding *), compare_findings);
  for (uint32_t i = 0; i < self->findings.count; i++) self->findings.at[i]->number = i + 1;
}

void uk_ignore_code(uk_diagnosis *self, uk_code code) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < self->findings.count; i++)
    if (self->findings.at[i]->code != code) self->findings.at[kept++] = self->findings.at[i];
  self->findings.count = kept;
  self->ignored += uk_count_code(self, code);
  memset(self->counts[code], 0, sizeof self->counts[code]);
}
