/* What a model is checked against, and how far. */
#ifndef UK_FINDINGS_SETTINGS_H
#define UK_FINDINGS_SETTINGS_H

#include "findings/target.h"

typedef struct uk_settings {
  unknot_target target; /* the tool, in whichever package */
  uint32_t version;     /* the tool's: a UK_VERSION_NUMBER, or 0 for the newest that is known */
  uint32_t patch;
  bool has_patch;
  uk_package package;
  uk_provider provider;
  bool has_provider; /* one was named, if only the CPU */
  /* The target as it was named, which may be a package of the tool, or a library with versions of its own. */
  unknot_target named;
  uk_tool_release named_release;

  unknot_level level; /* the last to run; never UNKNOT_LEVEL_ALL */
  bool reads_weights; /* the level of values reads every tensor, and not only the small ones */
  const unknot_input *inputs;
  size_t input_count;
  const unknot_dim *dims;
  size_t dim_count;
  bool is_whole_feed;
  bool lists_shapes; /* every shape will be shown, so each must be right for a size of 0 too */
  int64_t opset;     /* if not 0, inference reads the standard operators at this version, whatever the model imports */
  bool stops_at_repair;  /* the later levels do not run while the structure has a safe repair, which fix makes first */
  const bool *may_guess; /* by code, while fix is guessing; else NULL */
  struct uk_input_hook *input_hook; /* optional: see infer/context.h */
} uk_settings;

#define UK_STRUCTURE_ONLY ((uk_settings){.level = UNKNOT_LEVEL_STRUCTURE})

/* Takes them from a caller's options, which have been through uk_read_options. Fails on what is not valid. */
uk_settings uk_settings_of(uk_job *job, const unknot_check_options *options);

/* Whether a provider's name is valid, and goes with the target, which may be none. */
unknot_status uk_validate_provider(unknot_target target, const char *version, const char *provider,
                                   unknot_error *error);
/* Replaces the target and its provider. Fails if they do not go together. */
void uk_set_target(uk_job *job, uk_settings *self, unknot_target named, uk_tool_release release, uk_provider provider);
/* Settings with the same target as `other`, and nothing else set. */
uk_settings uk_target_settings(const uk_settings *other);

/* Whether the target is that kind of consumer: UK_BY_CHECKER or UK_BY_RUNTIME. */
static inline bool uk_target_acts_as(const uk_settings *self, uk_refusal kind) {
  return uk_targets[self->target].acts_as & kind;
}
/* The severity of a fault that this set of uk_refusal meets. */
unknot_severity uk_severity_for(const uk_settings *self, unsigned refusal);

static inline bool uk_is_in_browser(const uk_settings *self) { return self->package >= UK_PACKAGE_WEB; }
static inline uint32_t uk_tool_version(const uk_settings *self) {
  return self->version ? self->version : uk_newest_version(self->target);
}
static inline const uk_target *uk_named_target(const uk_settings *self) {
  return &uk_targets[self->named ? self->named : self->target];
}
/* Whether that is a library in a release past those that are known, which may use a later tool. */
static inline bool uk_is_newer_library(const uk_settings *self) {
  return uk_named_target(self)->dependencies && self->named_release.version > uk_newest_version(self->named);
}
/* The named target's version as a report gives it, "1.24", or NULL. */
const char *uk_show_named_version(uk_arena *arena, const uk_settings *self);
/* As --target takes it, with any version and patch. */
const char *uk_show_target(uk_arena *arena, const uk_settings *self);

#endif
