/* The tools that load models. A target is a tool, a version, the package that it comes in, and a provider. */
#ifndef UK_FINDINGS_TARGET_H
#define UK_FINDINGS_TARGET_H

#include "base/text.h"

/* A version as one number that keeps their order. */
#define UK_VERSION_NUMBER(major, minor) ((major)*1000U + (minor))

/* The kinds of consumer that refuse a fault, as a set. uk_severity_of says what that means for a target. */
typedef enum uk_refusal {
  UK_BY_NOBODY = 0,  /* a warning for any target */
  UK_BY_CHECKER = 1, /* a tool that validates the format */
  UK_BY_RUNTIME = 2, /* the format's own runtime, when it loads the model */
  UK_BY_BOTH = 3,
  UK_AT_RUN = 4,    /* the node cannot run: a warning where it only may run, and nothing where it never does */
  UK_BY_TARGET = 8, /* the target in the settings refuses it, whichever that is */
  UK_HARMLESS = 16  /* added to any of these: the outputs are as they would be without the fault */
} uk_refusal;

typedef enum uk_package { UK_PACKAGE_NATIVE, UK_PACKAGE_NODE, UK_PACKAGE_WEB, UK_PACKAGE_WEB_WEBGPU } uk_package;

typedef enum uk_provider { UK_PROVIDER_CPU, UK_PROVIDER_CUDA, UK_PROVIDER_WEBGPU, UK_PROVIDER_COUNT } uk_provider;

typedef struct uk_provider_names {
  const char *name;  /* as --provider takes it */
  const char *title; /* as a message names it */
} uk_provider_names;
extern const uk_provider_names uk_providers[UK_PROVIDER_COUNT];

/* From this release on, a library runs its models with that package and version of a tool. */
typedef struct uk_dependency {
  uint32_t version, patch;
  unknot_target package;
  uint32_t package_version;
} uk_dependency;

/* What --target names. formats/targets.c lists them, by unknot_target, and ends with one that has no name. */
typedef struct uk_target {
  const char *name;     /* as --target takes it */
  const char *title;    /* as a message names it */
  const char *versions; /* those that unknot has facts of, oldest first, with spaces between */
  const char *aliases;  /* with spaces between, or NULL */
  unknot_target tool;   /* the one that it is a package of, or none */
  uk_package package;
  uk_refusal acts_as; /* UK_BY_CHECKER, UK_BY_RUNTIME or neither */
  /* The oldest release that may be asked for with each provider; 0 where it has no such provider. */
  uint32_t oldest[UK_PROVIDER_COUNT];
  const uk_dependency *dependencies; /* of a library, oldest first, up to one with no version; else NULL */
} uk_target;
extern const uk_target uk_targets[];

static inline bool uk_has_providers(unknot_target target) { return uk_targets[target].oldest[UK_PROVIDER_CPU] != 0; }
/* The newest that unknot has facts of, or 0. */
uint32_t uk_newest_version(unknot_target target);

typedef struct uk_tool_release {
  uint32_t version; /* a UK_VERSION_NUMBER, or 0 for the newest that is known */
  uint32_t patch;
  bool has_patch; /* without one, the last patch is meant */
} uk_tool_release;

/* Reads "1", "1.24", "1.24.2" or "1.24.0.dev1", or fails. */
uk_tool_release uk_parse_release(uk_job *job, const char *text);
/* The same without the patch. */
uint32_t uk_parse_version(uk_job *job, const char *text);
/* "1.24". */
const char *uk_show_version(uk_arena *arena, uint32_t version);

/* Reads a name in any letter case, or fails. */
uk_provider uk_parse_provider(uk_job *job, const char *text);
/* Fails unless the target has that release, and the provider in it. */
void uk_require_release(uk_job *job, unknot_target target, uk_tool_release release, uk_provider provider);
/* What a library's release runs its models with. The release is one that uk_require_release lets pass. */
const uk_dependency *uk_dependency_of(unknot_target library, uk_tool_release release);

#endif
