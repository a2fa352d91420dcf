#include "findings/report.h"

unknot_report *uk_report_new(uk_job *job, const char *command) {
  uk_arena *arena = uk_arena_new(job);
  unknot_report *self = UK_NEW(arena, unknot_report, 1);
  self->arena = arena;
  self->json = uk_json_add_object(arena, NULL, NULL);
  self->command = command;
  uk_names_init(&self->texts, arena);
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

const char *uk_report_bytes(unknot_report *self, uk_bytes bytes) {
  if (bytes.length == 0) return "";
  if (!uk_is_utf8(bytes)) bytes = uk_bytes_of(uk_utf8(self->arena, bytes));
  uk_name name = uk_intern(&self->texts, bytes);
  return self->texts.texts.at[name];
}

const char *uk_report_text(unknot_report *self, const char *text) {
  return text ? uk_report_bytes(self, uk_bytes_of(text)) : "";
}

void uk_report_set_verdict(unknot_report *self, unknot_verdict verdict) {
  self->verdict = verdict;
  self->exit_status = verdict == UNKNOT_VERDICT_UNREADABLE ? 2 : verdict != UNKNOT_VERDICT_OK;
}

void uk_report_add_notice(unknot_report *self, unknot_severity severity, const char *message) {
  UK_PUSH(self->arena, self->notices, (uk_notice){severity, uk_report_text(self, message)});
}

void uk_report_decline(unknot_report *self, const char *name, const char *message, const char *help) {
  static const uk_graph_record no_graph = {.shown = ""};
  self->file = uk_report_text(self, name);
  self->format = "unknown";
  uk_report_set_verdict(self, UNKNOT_VERDICT_UNREADABLE);
  self->summary = "The file could not be read as a model.";
  self->next_step = uk_report_text(self, help ? help : "Check that the path names a readable model file.");
  self->has_stats = self->has_findings = true;
  self->counts[UNKNOT_ERROR] = 1;
  UK_PUSH(self->arena, self->findings,
          (uk_finding_record){.number = 1,
                              .code = uk_code_name(UK_CODE_UNREADABLE),
                              .severity = UNKNOT_ERROR,
                              .graph = &no_graph,
                              .message = uk_report_text(self, message),
                              .help = self->next_step});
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

uint64_t unknot_report_size(const unknot_report *self) {
  uint64_t size = 0;
  UK_EACH_RECORD(unknot_piece, piece, self->pieces) size += piece->length;
  return size;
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
