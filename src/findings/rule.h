/* A rule: one kind of fault, with the words that explain it and the function that looks for it. */
#ifndef UK_FINDINGS_RULE_H
#define UK_FINDINGS_RULE_H

#include "base/text.h"

struct uk_diagnosis;
struct uk_format_ops;

/* Most rules of a level run last. The others settle what later ones depend on. */
typedef enum uk_stage { UK_STAGE_SYNTAX = -3, UK_STAGE_NAMES, UK_STAGE_ORDER, UK_STAGE_LAST } uk_stage;

/* Prose marks code with `backticks`. */
typedef struct uk_rule {
  const char *name;    /* its code, as reports spell it: "out-of-order" */
  const char *summary; /* one short sentence */
  const char *meaning;
  const char *example; /* lines, to be shown as they are */
  const char *cure;
  unknot_level level;
  unknot_target hazard_of;            /* the tool that is known to fail on this pattern in a sound model, or none */
  const struct uk_format_ops *format; /* NULL for a rule of every format */
  uk_stage stage;
  /* Runs in the rule's level and stage, after inference if the level is not the structure. NULL if inference, or the
   * search of another rule in its file, comes upon this fault. */
  void (*check)(struct uk_diagnosis *diagnosis);
} uk_rule;

typedef enum uk_code {
#define UK_RULE(code, rule) UK_CODE_##code,
#include "findings/registry.h"
#undef UK_RULE
  UK_CODE_COUNT
} uk_code;

#define UK_RULE(code, rule) extern const uk_rule uk_rule_##rule;
#include "findings/registry.h" /* NOLINT(readability-duplicate-include) */
#undef UK_RULE

extern const uk_rule *const uk_rules[UK_CODE_COUNT];

static inline const char *uk_code_name(uk_code code) { return uk_rules[code]->name; }
static inline const char *uk_code_summary(uk_code code) { return uk_rules[code]->summary; }
static inline bool uk_code_is_hazard(uk_code code) { return uk_rules[code]->hazard_of != UNKNOT_TARGET_NONE; }
/* UK_CODE_COUNT if there is no such code. */
uk_code uk_code_named(uk_bytes name);

/* "error", "warning" or "note". */
const char *uk_severity_name(unknot_severity severity);
/* "structure", "operators", "types", "shapes" or "values". */
const char *uk_level_name(unknot_level level);

#endif
