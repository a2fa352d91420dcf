/* Finds the messages of other tools in a log, and their causes in a model. */
#ifndef UK_EXPLAIN_EXPLAIN_H
#define UK_EXPLAIN_EXPLAIN_H

#include "explain/ops.h"
#include "findings/diagnosis.h"

enum { UK_MAX_TEXT_MIB = 256 };

/* A rule's meaning, and then what each format adds to it. */
const char *uk_rule_meaning(uk_arena *arena, uk_code code);

typedef UK_LIST(const uk_known_message *) uk_known_messages;

/* Those of every format. */
uk_known_messages uk_list_known_messages(uk_arena *arena);

/* Where a log holds a known message. */
typedef struct uk_match {
  const uk_known_message *message;
  uint32_t line; /* of the first time, from 1 */
  uint32_t count;
  uk_bytes excerpt;      /* that line, without colours and controls */
  uk_bytes surroundings; /* the part of the log around it, which may name a node */
} uk_match;
typedef UK_LIST(uk_match) uk_matches;

/* In the order of the log. Case, colours, apostrophes and line breaks do not matter. */
uk_matches uk_scan_log(uk_arena *arena, uk_bytes log);

/* Checks a model, and keeps in the diagnosis only the findings that cause the matches; with no match, those that `log`
 * names. Without a target in the settings, the messages' own tool is the target. Errors that were left out are counted
 * in `other_errors`. */
uk_diagnosis *uk_find_causes(uk_model *model, uk_settings settings, uk_matches matches, uk_bytes log,
                             size_t *other_errors);

#endif
