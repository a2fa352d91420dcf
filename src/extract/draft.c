#include "extract/draft.h"

#include "check/check.h"

uk_extract_draft *uk_extract_draft_new(const uk_diagnosis *source, const unknot_extract_options *options) {
  uk_arena *arena = uk_arena_new(source->arena->job);
  uk_extract_draft *self = UK_NEW(arena, uk_extract_draft, 1);
  self->plan = (uk_plan){.arena = arena,
                         .model = source->model,
                         .diagnosis = source,
                         .inference = source->inference,
                         .no_weights = options->no_weights || options->anonymize};
  if (options->anonymize) self->plan.aliases = uk_aliases_new(&self->plan);
  return self;
}

void uk_extract_draft_free(uk_extract_draft *self) {
  if (self->storage) {
    uk_model *model = self->diagnosis->model;
    uk_arena_free(self->diagnosis->arena);
    unknot_model_free(model);
    uk_arena_free(self->storage);
  }
  uk_arena_free(self->plan.arena);
}

void uk_extract_draft_write(uk_extract_draft *self, uk_settings settings) {
  uk_plan *plan = &self->plan;
  self->storage = uk_arena_new(plan->arena->job);
  self->pieces = plan->model->format->extract->write(plan, self->storage);
  uk_spliced *spliced = uk_spliced_new(plan->arena, &plan->model->source.from, self->pieces);
  spliced->source.file_name = NULL; /* a part does not take the place of its source */
  self->diagnosis = uk_diagnose(uk_model_read(plan->arena->job, &spliced->source), settings, NULL);
}

const uk_finding *uk_find_new_error(const uk_extract_draft *self, const uk_diagnosis *extract) {
  for (uint32_t i = 0; i < extract->findings.count; i++) {
    const uk_finding *found = extract->findings.at[i];
    if (self->plan.finding && found->code == self->plan.finding->fault) continue;
    if (found->severity == UNKNOT_ERROR && !self->plan.diagnosis->counts[found->code][UNKNOT_ERROR]) return found;
  }
  return NULL;
}
