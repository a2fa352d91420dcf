/* A repository's settings file. */
#ifndef UK_FILES_CONFIG_H
#define UK_FILES_CONFIG_H

#include "files/json_file.h"
#include "files/pattern.h"

#define UK_CONFIG_NAME "unknot.json"

typedef UK_LIST(unknot_input) uk_input_shapes;
typedef UK_LIST(unknot_dim) uk_dims;

/* How to check a model. */
typedef struct uk_model_config {
  bool has_target;
  unknot_target target;
  const char *target_version, *provider;
  unknot_level only;
  uk_input_shapes inputs;
  uk_dims dims;
  uk_paths ignore;
} uk_model_config;

/* Start with it zeroed, which is no settings, and close `json` however the job ended. */
typedef struct uk_config {
  uk_json_file json;
  uk_base_folder base;
  uk_model_config general;
  UK_LIST(uk_model_config) overrides;
  uk_patterns overridden; /* tagged with the index of their override */
  uk_patterns exclude;
  const char *baseline; /* a path, or NULL */
  bool strict;
} uk_config;

/* The settings file of the working directory or of the nearest folder above it, or NULL. */
const char *uk_find_config(uk_arena *arena);
void uk_config_read(uk_config *self, uk_arena *arena, const char *path);

/* The general settings under each override that matches `path`, which may be NULL. The lists are the caller's own. */
uk_model_config uk_config_for(const uk_config *self, uk_arena *arena, const char *path);
/* Lays `upper` over `self`. Ignored codes add up, and an input's shape or a dimension's size replaces the one it had.
 */
void uk_model_config_apply(uk_model_config *self, uk_arena *arena, const uk_model_config *upper);

#endif
