#include "findings/settings.h"

#include "findings/rule.h"

static uint32_t count_targets(void) {
  uint32_t count = 1;
  while (uk_targets[count].name) count++;
  return count;
}

void uk_set_target(uk_job *job, uk_settings *self, unknot_target named, uk_tool_release release, uk_provider provider) {
  uk_require_release(job, named, release, provider);
  self->named = named;
  self->named_release = release;
  if (uk_targets[named].dependencies) {
    const uk_dependency *dependency = uk_dependency_of(named, release);
    named = dependency->package;
    release = (uk_tool_release){.version = dependency->package_version};
  }
  self->target = uk_targets[named].tool ? uk_targets[named].tool : named;
  self->package = uk_targets[named].package;
  self->version = release.version, self->patch = release.patch, self->has_patch = release.has_patch;
  self->provider = provider;
  self->has_provider = provider != UK_PROVIDER_CPU;
}

uk_settings uk_target_settings(const uk_settings *other) {
  return (uk_settings){.target = other->target,
                       .version = other->version,
                       .patch = other->patch,
                       .has_patch = other->has_patch,
                       .package = other->package,
                       .provider = other->provider,
                       .has_provider = other->has_provider,
                       .named = other->named,
                       .named_release = other->named_release};
}

/* A provider alone means the first target that has providers. */
static void read_target(uk_job *job, uk_settings *self, const unknot_check_options *options) {
  unknot_target target = options->target;
  while (options->provider && !options->target && !uk_has_providers(target)) target++;
  if (options->provider && !uk_has_providers(target))
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "%s has no execution providers", uk_targets[target].name);
  uk_set_target(job, self, target,
                options->target_version ? uk_parse_release(job, options->target_version) : (uk_tool_release){0},
                options->provider ? uk_parse_provider(job, options->provider) : UK_PROVIDER_CPU);
  self->has_provider = options->provider != NULL;
}

uk_settings uk_settings_of(uk_job *job, const unknot_check_options *options) {
  if ((unsigned)options->target >= count_targets())
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown target %d", (int)options->target);
  if ((unsigned)options->only > UNKNOT_LEVEL_VALUES)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown level %d", (int)options->only);
  if (options->target_version && !options->target) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "a version needs a target");
  if (options->dim_count > 0) uk_require_argument(job, options->dims, "dims");
  for (size_t i = 0; i < options->dim_count; i++) {
    uk_require_argument(job, options->dims[i].name, "a dimension's name");
    if (options->dims[i].size < 0) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the size of a dimension cannot be negative");
  }
  if (options->weights && options->only && options->only != UNKNOT_LEVEL_VALUES)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "weights are read at the level values, so the check cannot stop after %s",
            uk_level_name(options->only));
  if (options->input_count > 0) uk_require_argument(job, options->inputs, "inputs");
  for (size_t i = 0; i < options->input_count; i++) {
    uk_require_argument(job, options->inputs[i].name, "an input's name");
    uk_require_argument(job, options->inputs[i].shape, "an input's shape");
  }
  uk_settings settings = {.level = options->only ? options->only : UNKNOT_LEVEL_VALUES,
                          .reads_weights = options->weights,
                          .inputs = options->inputs,
                          .input_count = options->input_count,
                          .dims = options->dims,
                          .dim_count = options->dim_count,
                          .is_whole_feed = options->whole_feed};
  read_target(job, &settings, options);
  return settings;
}

static void validate(uk_job *job, void *options) { (void)uk_settings_of(job, options); }

unknot_status uk_validate_provider(unknot_target target, const char *version, const char *provider,
                                   unknot_error *error) {
  return uk_run(validate, &(unknot_check_options){.target = target, .target_version = version, .provider = provider},
                error);
}

unknot_severity uk_severity_for(const uk_settings *self, unsigned refusal) {
  unsigned of_target = self->target ? UK_BY_TARGET | uk_targets[self->target].acts_as : UK_BY_NOBODY;
  return (refusal & UK_BY_BOTH) == UK_BY_BOTH || refusal & (UK_AT_RUN | of_target) ? UNKNOT_ERROR : UNKNOT_WARNING;
}

static uk_tool_release named_release(const uk_settings *self) {
  return uk_named_target(self)->dependencies ? self->named_release
                                             : (uk_tool_release){self->version, self->patch, self->has_patch};
}

const char *uk_show_named_version(uk_arena *arena, const uk_settings *self) {
  uint32_t version = named_release(self).version;
  return version ? uk_show_version(arena, version) : NULL;
}

const char *uk_show_target(uk_arena *arena, const uk_settings *self) {
  uk_tool_release release = named_release(self);
  uk_text text = {.arena = arena};
  uk_put(&text, uk_named_target(self)->name);
  if (release.version) uk_print(&text, "@%s", uk_show_version(arena, release.version));
  if (release.has_patch) uk_print(&text, ".%u", release.patch);
  return uk_text_string(&text);
}
