#include "check/tolerance.h"

bool uk_target_is_among(const uk_diagnosis *self, unsigned consumers) {
  const uk_settings *settings = &self->settings;
  unsigned target = uk_target_acts_as(settings, UK_BY_CHECKER)   ? UK_THE_CHECKER
                    : uk_target_acts_as(settings, UK_BY_RUNTIME) ? UK_THE_RUNTIME
                    : settings->target                           ? UK_THE_COMPILER
                                                                 : UK_NO_CONSUMER;
  return (target & consumers) != 0;
}

uk_finding *uk_add_structural_error(uk_diagnosis *self, uk_code code, uint32_t scope, unsigned tolerant) {
  bool is_unseen =
      self->scopes[self->model->scopes.at[scope].root].is_uncalled && uk_target_is_among(self, UK_THE_RUNTIME);

  uk_finding *finding = uk_add_finding(self, code, is_unseen ? UNKNOT_WARNING : uk_error_unless(self, tolerant), scope);
  if (finding && is_unseen)
    uk_add_note(self, finding, "Nothing calls this function, so the model loads until something does.");
  return finding;
}

void uk_note_consumers(uk_diagnosis *self, uk_finding *finding, const char *note) {
  if (!self->model->scopes.at[finding->scope].is_training) uk_add_note(self, finding, note);
}
