#include "repair/changes.h"

#include "model/format.h"

enum { LISTED_CHANGES = 100000 };

uk_change_log uk_change_log_new(unknot_report *report) {
  return (uk_change_log){.report = report, .entries = uk_json_add_array(report->arena, NULL, NULL)};
}

void uk_change_log_finish(const uk_change_log *self) {
  uk_json_add_bool(self->report->arena, self->report->json, "changed", self->count > 0);
  uk_json_add_number(self->report->arena, self->report->json, "change_count", self->count);
  cJSON_AddItemToObjectCS(self->report->json, "changes", self->entries);
}

uk_round uk_round_new(uk_model *model, uk_change_log *log) {
  uk_arena *arena = uk_arena_new(model->arena->job);
  return (uk_round){arena, model, {.arena = arena, .source = &model->source}, log, NULL};
}

bool uk_count_change(uk_round *self) { return self->log->count++ < LISTED_CHANGES; }

void uk_log_change(uk_round *self, const char *kind, uk_code code, uint32_t scope, const char *message) {
  uk_arena *arena = self->log->report->arena;
  cJSON *entry = uk_json_add_object(arena, self->log->entries, NULL);
  uk_json_add_string(arena, entry, "kind", kind);
  uk_json_add_string(arena, entry, "code", uk_code_name(code));
  uk_json_add_string(arena, entry, "graph", uk_show_scope(arena, self->model, scope));
  uk_json_add_bytes(arena, entry, "message", uk_bytes_of(message));
}

void uk_draft_advance(uk_draft *self, uk_round *round) {
  uk_job *job = round->arena->job;
  uk_arena *arena = uk_arena_new(job);
  uk_pieces pieces = uk_edits_apply(&round->edits, self->arena ? round->arena : arena);
  if (self->arena) {
    pieces = uk_spliced_flatten(self->spliced, arena, pieces);
    unknot_model_free(self->model);
    uk_arena_free(self->arena);
  }
  uk_arena_free(round->arena);
  self->arena = arena;
  self->spliced = uk_spliced_new(arena, &self->original->source.from, pieces);
  self->model = uk_model_read(job, &self->spliced->source);
  if (self->model->container && self->model->container != self->original->container)
    uk_fail(job, UNKNOT_UNREADABLE,
            "the file mixes two formats: it reads as %s, but once rewritten as %s. It is probably damaged, so nothing "
            "was written. Export it again",
            self->original->container->name, self->model->container->name);
}

void uk_draft_deliver(const uk_draft *self, unknot_report *report) {
  if (self->model->unreadable.message)
    uk_fail(report->arena->job, UNKNOT_UNREADABLE, "the rewritten model would not be readable: %s",
            self->model->unreadable.message);
  if (self->arena) {
    report->pieces = self->spliced->pieces;
    report->pieces_arena = self->arena;
  } else {
    UK_PUSH(report->arena, report->pieces, (unknot_piece){NULL, 0, self->original->source.from.length});
  }
}
