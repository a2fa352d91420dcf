#include "repair/changes.h"

#include "repair/ops.h"

enum { LISTED_CHANGES = 100000 };

uk_change_log uk_change_log_new(unknot_report *report) { return (uk_change_log){.report = report}; }

void uk_change_log_finish(const uk_change_log *self) {
  self->report->has_changes = true;
  self->report->change_count = self->count;
}

uk_round uk_round_new(uk_model *model, uk_change_log *log) {
  uk_arena *arena = uk_arena_new(model->arena->job);
  return (uk_round){arena, model, {.arena = arena, .source = &model->source}, log, NULL, false};
}

bool uk_count_change(uk_round *self) { return self->log->count++ < LISTED_CHANGES; }

void uk_log_change(uk_round *self, const char *kind, uk_code code, uint32_t scope, const char *message) {
  unknot_report *report = self->log->report;
  const char *graph = uk_report_text(report, uk_show_scope(self->arena, self->model, scope));
  UK_PUSH(report->arena, report->changes,
          (uk_change){kind, code < UK_CODE_COUNT ? uk_code_name(code) : NULL, graph, uk_report_text(report, message),
                      self->is_guess, false});
}

void uk_draft_advance(uk_draft *self, uk_round *round) {
  uk_job *job = round->arena->job;
  uk_arena *arena = uk_arena_new(job);
  uk_pieces pieces = self->model->format->repair->splice(&round->edits, self->arena ? round->arena : arena);
  if (self->arena) {
    pieces = uk_spliced_flatten(self->spliced, arena, pieces);
    unknot_model_free(self->model);
    uk_arena_free(self->arena);
  }
  uk_arena_free(round->arena);
  self->arena = arena;
  self->spliced = uk_spliced_new(arena, self->base ? self->base : &self->original->source.from, pieces);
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
