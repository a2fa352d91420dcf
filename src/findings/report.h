/* The result of a command: a JSON tree, which every other format is rendered from, and what the C API gives beside it.
 */
#ifndef UK_FINDINGS_REPORT_H
#define UK_FINDINGS_REPORT_H

#include "base/json.h"
#include "base/pieces.h"

/* A report's `limit`. */
#define UK_LIMIT_OF_OK "Structure only: operators, types and shapes were not checked."

/* A sorted graph. It stays out of the tree until JSON is asked for, since it may have millions of nodes. */
typedef struct uk_listing {
  const uint32_t *order; /* NULL if there is none */
  const char **labels;   /* valid UTF-8, by place in the order */
  uint32_t count;
} uk_listing;

struct unknot_report {
  uk_arena *arena; /* owns all of the report */
  cJSON *json;
  unknot_verdict verdict;
  int exit_status;
  size_t counts[UNKNOT_NOTE + 1]; /* by severity */
  uk_pieces pieces;               /* `at` is NULL if there is nothing to write */
  uk_arena *pieces_arena;         /* NULL unless the pieces have an arena of their own */
  uk_listing listing;
};

/* A report of {"schema": 1, "command": command}, which belongs to `job` until it is handed over. */
unknot_report *uk_report_new(uk_job *job, const char *command);
/* Call first in a job that ends by handing over a report: fails on NULL, and clears `*result`. */
void uk_report_expect(uk_job *job, unknot_report **result);
void uk_report_hand_over(unknot_report *self, unknot_report **result);

/* Sets a field to a copy of `text`. `key` is not copied. */
void uk_report_set_string(unknot_report *self, const char *key, const char *text);
/* The array at `key`, which is added if it is not there. */
cJSON *uk_report_list(unknot_report *self, const char *key);
/* Adds `counts` from the struct to the tree. */
void uk_report_add_counts(unknot_report *self);
/* Sets the verdict in the struct and in the tree, with the exit status that goes with it. */
void uk_report_set_verdict(unknot_report *self, unknot_verdict verdict);
/* Adds {severity, message} to `notices`, which the text form prints last. The message is copied. */
void uk_report_add_notice(unknot_report *self, unknot_severity severity, const char *message);
/* Makes this the report of a file that is no model. `help` may be NULL. */
void uk_report_decline(unknot_report *self, const char *name, const char *message, const char *help);

/* "ok", "unsorted", "invalid" or "unreadable". */
const char *uk_verdict_name(unknot_verdict verdict);

#endif
