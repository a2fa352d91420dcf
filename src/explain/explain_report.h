/* What explain reports. docs/json.md describes the fields. */
#ifndef UK_EXPLAIN_EXPLAIN_REPORT_H
#define UK_EXPLAIN_EXPLAIN_REPORT_H

#include "findings/report.h"

typedef struct uk_code_record {
  const char *code, *summary, *meaning, *example, *cure, *target;
} uk_code_record;

typedef struct uk_message_record {
  const char *id, *tool, *excerpt, *meaning, *target;
  uint32_t line, count;
  uk_texts codes, commands;
} uk_message_record;

/* A part of the model that a message is about. */
typedef struct uk_subject_record {
  const char *kind;                 /* "input", "node" or "value" */
  const char *name, *type, *remark; /* a node's type is its operator */
} uk_subject_record;

typedef struct uk_feed_condition {
  const char *condition, *text, *node; /* in Python's syntax, in words, and the first node that needs it */
} uk_feed_condition;

typedef struct uk_explain_report {
  const char *kind; /* "code", "codes", "messages" or "unknown" */
  UK_LIST(uk_code_record) codes;
  UK_LIST(uk_message_record) messages;
  const char *conclusion; /* about the model, if one was given */
  UK_LIST(uk_subject_record) subjects;
  UK_LIST(uk_feed_condition) conditions;
} uk_explain_report;

uk_map uk_map_explain_report;

#endif
