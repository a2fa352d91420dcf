/* Finds the messages of other tools in a log, and their causes in a model. */
#ifndef UK_EXPLAIN_EXPLAIN_H
#define UK_EXPLAIN_EXPLAIN_H

#include "explain/explain_report.h"
#include "explain/ops.h"
#include "findings/diagnosis.h"

enum { UK_MAX_TEXT_MIB = 256 };

/* A rule's meaning, and then what each format adds to it. */
const char *uk_rule_meaning(uk_arena *arena, uk_code code);

typedef UK_LIST(const uk_known_message *) uk_known_messages;

/* Those of every format. */
uk_known_messages uk_list_known_messages(uk_arena *arena);

/* Whether the message is from a tool of the model's format, or of one that shares its rules. */
bool uk_may_be_said_of(const uk_known_message *message, const uk_model *model);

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

static inline bool uk_message_has_code(const uk_known_message *message, uk_code code) {
  return message->codes && uk_bytes_among(uk_bytes_of(uk_code_name(code)), message->codes);
}

/* Where a log that holds no known message has its error. */
static inline uk_bytes uk_end_of_log(uk_bytes log) {
  return uk_bytes_from(log, log.length - UK_MIN(log.length, 16384));
}

typedef struct uk_causes {
  uk_diagnosis *diagnosis; /* with only the findings that answer the messages */
  size_t other_errors;     /* that were left out */
  bool has_doubt;          /* some of those findings are only possible causes */
} uk_causes;

/* Checks a model for the causes of the matches; with no match, for the faults at or above what `log` names. Without a
 * target in the settings, the messages' own tool is the target. */
uk_causes uk_find_causes(uk_model *model, uk_settings settings, uk_matches matches, uk_bytes log);

/* Adds to the report the inputs, nodes and values that the matches, or else `log`, are about, and the conditions on
 * those inputs. */
void uk_report_subjects(unknot_report *report, uk_model *model, uk_matches matches, uk_bytes log);

/* What the report's findings and subjects come to, in a few sentences. */
const char *uk_conclude_on_model(const unknot_report *report, uk_causes causes, uk_matches matches);

#endif
