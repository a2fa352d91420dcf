#include "check/tolerance.h"

static uk_consumers consumer_of(const uk_settings *settings) {
  switch (settings->target) {
  case UNKNOT_TARGET_ONNX: return UK_THE_CHECKER;
  case UNKNOT_TARGET_ONNXRUNTIME: return UK_THE_RUNTIME;
  case UNKNOT_TARGET_TENSORRT: return UK_THE_COMPILER;
  default: return UK_NO_CONSUMER;
  }
}

bool uk_target_is_among(const uk_diagnosis *self, unsigned consumers) {
  return (consumer_of(&self->settings) & consumers) != 0;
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
