/* What diff and blame need to know of a format. Every member is optional. */
#ifndef UK_COMPARE_OPS_H
#define UK_COMPARE_OPS_H

#include "compare/timeline.h"
#include "findings/rule.h"
#include "model/format.h"

typedef struct uk_version {
  const char *name; /* as shown */
  int64_t number;
} uk_version;
typedef UK_LIST(uk_version) uk_versions;

typedef struct uk_compare_ops {
  /* The versions that a main graph or a function states. */
  uk_versions (*versions)(uk_arena *arena, uk_model *model, uint32_t scope);

  /* The rest is for a format whose optimizer dumps the graph after each pass. This fills in `dump` for the entries
   * whose names say that they are such dumps, and returns whether there are any. */
  bool (*read_dump_names)(uk_timeline_entry *entries, size_t count);
  const char *optimizer;
  /* The errors that healthy passes leave in a dump, and why they do no harm there. */
  bool (*is_harmless_in_dump)(uk_code code);
  const char *why_harmless;
  /* What to do if this pass is known to bring this error; else NULL. */
  const char *(*advise)(uk_bytes pass, uk_code code);
} uk_compare_ops;

#endif
