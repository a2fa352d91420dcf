#include "findings/report.h"

#include "findings/rule.h"

unknot_report *uk_report_new(uk_job *job, const char *command) {
  uk_arena *arena = uk_arena_new(job);
  unknot_report *self = UK_NEW(arena, unknot_report, 1);
  self->arena = arena;
  self->json = uk_json_add_object(arena, NULL, NULL);
  uk_json_add_number(arena, self->json, "schema", 1);
  uk_json_add_string(arena, self->json, "command", command);
  return self;
}

void uk_report_expect(uk_job *job, unknot_report **result) {
  uk_require_argument(job, result, "report");
  *result = NULL;
}

void uk_report_hand_over(unknot_report *self, unknot_report **result) {
  uk_arena_keep(self->arena);
  if (self->pieces_arena) uk_arena_keep(self->pieces_arena);
  *result = self;
}

const char *uk_verdict_name(unknot_verdict verdict) {
  static const char *const names[] = {"ok", "unsorted", "invalid", "unreadable"};
  return names[verdict];
}

void uk_report_set_string(unknot_report *self, const char *key, const char *text) {
  const char *copy = uk_utf8(self->arena, uk_bytes_of(text));
  cJSON *old = uk_json_get(self->json, key);
  if (cJSON_IsString(old))
    old->valuestring = (char *)copy;
  else
    uk_json_add_string(self->arena, self->json, key, copy);
}

cJSON *uk_report_list(unknot_report *self, const char *key) {
  cJSON *list = uk_json_get(self->json, key);
  return list ? list : uk_json_add_array(self->arena, self->json, key);
}

void uk_report_set_verdict(unknot_report *self, unknot_verdict verdict) {
  self->verdict = verdict;
  self->exit_status = verdict == UNKNOT_VERDICT_UNREADABLE ? 2 : verdict != UNKNOT_VERDICT_OK;
  uk_report_set_string(self, "verdict", uk_verdict_name(verdict));
}

void uk_report_add_counts(unknot_report *self) {
  cJSON *counts = uk_json_add_object(self->arena, self->json, "counts");
  for (unknot_severity severity = UNKNOT_ERROR; severity <= UNKNOT_NOTE; severity++)
    uk_json_add_number(self->arena, counts, uk_severity_name(severity), self->counts[severity]);
}

void uk_report_add_notice(unknot_report *self, unknot_severity severity, const char *message) {
  cJSON *notice = uk_json_add_object(self->arena, uk_report_list(self, "notices"), NULL);
  uk_json_add_string(self->arena, notice, "severity", uk_severity_name(severity));
  uk_json_add_bytes(self->arena, notice, "message", uk_bytes_of(message));
}

void uk_report_decline(unknot_report *self, const char *name, const char *message, const char *help) {
  static const char *const stats[] = {"nodes", "edges", "graphs", "loops"};
  uk_arena *arena = self->arena;
  if (!help) help = "Check that the path names a readable model file.";
  uk_report_set_string(self, "file", name ? name : "");
  uk_report_set_string(self, "format", "unknown");
  uk_report_set_verdict(self, UNKNOT_VERDICT_UNREADABLE);
  uk_report_set_string(self, "summary", "The file could not be read as a model.");
  uk_report_set_string(self, "next_step", help);
  cJSON *zeros = uk_json_add_object(arena, self->json, "stats");
  for (size_t i = 0; i < UK_COUNT(stats); i++) uk_json_add_number(arena, zeros, stats[i], 0);
  self->counts[UNKNOT_ERROR] = 1;
  uk_report_add_counts(self);

  cJSON *finding = uk_json_add_object(arena, uk_report_list(self, "findings"), NULL);
  uk_json_add_number(arena, finding, "number", 1);
  uk_json_add_string(arena, finding, "code", uk_code_name(UK_CODE_UNREADABLE));
  uk_json_add_string(arena, finding, "severity", uk_severity_name(UNKNOT_ERROR));
  uk_json_add_bool(arena, finding, "fixable", false);
  uk_json_add_string(arena, finding, "graph", "");
  uk_json_add_array(arena, finding, "scope");
  uk_json_add_bytes(arena, finding, "message", uk_bytes_of(message));
  uk_json_add_bytes(arena, finding, "help", uk_bytes_of(help));
  uk_json_add_array(arena, finding, "notes");
  uk_json_add_array(arena, finding, "nodes");
  uk_json_add_array(arena, finding, "node_indices");
  uk_json_add_number(arena, finding, "node_count", 0);
  uk_json_add_array(arena, finding, "sites");
  uk_json_add_number(arena, finding, "site_count", 0);
}

unknot_verdict unknot_report_verdict(const unknot_report *self) { return self->verdict; }

int unknot_report_exit_status(const unknot_report *self) { return self->exit_status; }

size_t unknot_report_count(const unknot_report *self, unknot_severity severity) {
  return (unsigned)severity <= UNKNOT_NOTE ? self->counts[severity] : 0;
}

const unknot_piece *unknot_report_pieces(const unknot_report *self, size_t *count) {
  if (count) *count = self->pieces.count;
  return self->pieces.at;
}

const uint32_t *unknot_report_order(const unknot_report *self, size_t *count) {
  if (count) *count = self->listing.count;
  return self->listing.order;
}

void unknot_report_free(unknot_report *self) {
  if (!self) return;
  if (self->pieces_arena) uk_arena_free(self->pieces_arena);
  uk_arena_free(self->arena);
}
