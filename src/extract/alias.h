/* The names of an anonymous extract. Each kind counts from 1, in the order in which its names are written. */
#ifndef UK_EXTRACT_ALIAS_H
#define UK_EXTRACT_ALIAS_H

#include "extract/extract_report.h"
#include "extract/plan.h"

typedef enum uk_alias_kind {
  UK_ALIAS_NODE, /* and a function's arguments, where they are read like nodes */
  UK_ALIAS_VALUE,
  UK_ALIAS_GRAPH,
  UK_ALIAS_OPERATOR, /* or function: a node calls either in the same way */
  UK_ALIAS_DOMAIN,
  UK_ALIAS_OVERLOAD,
  UK_ALIAS_DIMENSION,
  UK_ALIAS_ATTRIBUTE,
  UK_ALIAS_OUTPUT, /* of an operator or function */
  UK_ALIAS_FRAME,
  UK_ALIAS_SIGNATURE,
  UK_ALIAS_STRING, /* the value of an attribute */
  UK_ALIAS_ENUM,   /* a value by its name in text. It is written as a number, or as 0, unless it is public */
  UK_ALIAS_KIND_COUNT
} uk_alias_kind;

typedef struct uk_aliases {
  uk_names keys;              /* a letter for the kind, small for a private twin of a public word, and then the name */
  UK_LIST(const char *) list; /* by key, from 1; NULL for a public word, which stays */
  uint32_t counts[UK_ALIAS_KIND_COUNT];
  uk_text key;
  const uk_plan *plan;
} uk_aliases;

uk_aliases *uk_aliases_new(const uk_plan *plan);
/* What to write for a name. With `is_private`, it is replaced even if it is spelled like a standard operator. */
uk_bytes uk_alias(uk_aliases *self, uk_alias_kind kind, uk_bytes name, bool is_private);
/* Whether `alias` was written for `name`, as a name of any kind. */
bool uk_is_alias(uk_aliases *self, uk_bytes alias, uk_bytes name);

/* Lists each name that was replaced, by kind. */
void uk_report_aliases(unknot_report *report, const uk_aliases *self);

#endif
