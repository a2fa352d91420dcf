/* What extract reports besides its check of the part. docs/json.md describes the fields. */
#ifndef UK_EXTRACT_EXTRACT_REPORT_H
#define UK_EXTRACT_EXTRACT_REPORT_H

#include "findings/report.h"

typedef struct uk_input_record {
  const char *name, *value;
} uk_input_record;

typedef struct uk_alias_record {
  const char *kind, *name, *original;
} uk_alias_record;

typedef struct uk_shown_finding {
  uint32_t number, shown_as;
  const char *code;
} uk_shown_finding;

typedef struct uk_reentry_step {
  const char *from, *to, *value, *kind;
} uk_reentry_step;

typedef struct uk_reentry {
  const char *message, *help;
  uint32_t length;
  UK_LIST(uk_reentry_step) path;
} uk_reentry;

typedef struct uk_extract_report {
  bool is_written;
  uint64_t bytes;
  bool text, weights, anonymized;
  UK_LIST(uk_input_record) inputs;
  uk_texts outputs;
  uk_shown_finding *finding;
  uk_reentry *reentry;
  UK_LIST(uk_alias_record) mapping;
} uk_extract_report;

uk_map uk_map_extract_report;

#endif
