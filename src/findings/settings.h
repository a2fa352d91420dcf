/* What a model is checked against, and how far. */
#ifndef UK_FINDINGS_SETTINGS_H
#define UK_FINDINGS_SETTINGS_H

#include "base/text.h"

/* A version as one number that keeps their order. */
#define UK_VERSION_NUMBER(major, minor) ((major)*1000U + (minor))

typedef struct uk_settings {
  unknot_target target;
  uint32_t version;   /* a UK_VERSION_NUMBER, or 0 for the newest that is known */
  unknot_level level; /* the last to run; never UNKNOT_LEVEL_ALL */
  const unknot_input *inputs;
  size_t input_count;
  int64_t opset; /* if not 0, inference reads the standard operators at this version, whatever the model imports */
  bool stops_at_repair; /* the later levels do not run while the structure has a safe repair, which fix makes first */
} uk_settings;

#define UK_STRUCTURE_ONLY ((uk_settings){.level = UNKNOT_LEVEL_STRUCTURE})

/* Takes them from a caller's options, which have been through uk_read_options. Fails on what is not valid. */
uk_settings uk_settings_of(uk_job *job, const unknot_check_options *options);

/* A consuming tool. formats/targets.c lists them, by unknot_target, and ends with one that has no name. */
typedef struct uk_target {
  const char *name;     /* as --target takes it */
  const char *title;    /* as a message names it */
  const char *versions; /* those that unknot has facts of, oldest first, with spaces between */
} uk_target;
extern const uk_target uk_targets[];

/* Reads "1", "1.24", "1.24.2" or "1.24.0.dev1", or fails. What follows the minor number changes no fact. */
uint32_t uk_parse_version(uk_job *job, const char *text);
/* "1.24". */
const char *uk_show_version(uk_arena *arena, uint32_t version);

#endif
