/* The result of a command, as records that the renderers turn into words. A field has the name that it has in JSON.
 * Text is valid UTF-8 that the report owns, or NULL where the command has nothing to say. */
#ifndef UK_FINDINGS_REPORT_H
#define UK_FINDINGS_REPORT_H

#include "base/joined.h"
#include "findings/record.h"

/* A report's `limit`, after a check of the structure. */
#define UK_LIMIT_OF_OK "Structure only: operators, types and shapes were not checked."

/* A sorted graph. */
typedef struct uk_listing {
  const uint32_t *order; /* NULL if there is none */
  const char **labels;   /* by place in the order; NULL if the nodes are their numbers */
  uint32_t count;
} uk_listing;

typedef struct uk_change {
  const char *kind, *code, *graph, *message;
  bool guess;
  bool rounding; /* the results may differ by rounding */
} uk_change;

typedef struct uk_notice {
  unknot_severity severity;
  const char *message;
} uk_notice;

typedef struct uk_stats {
  uint64_t nodes, edges, graphs, loops;
} uk_stats;

struct unknot_report {
  uk_arena *arena; /* owns all of the report */
  uk_names texts;
  const char *command, *file, *format, *summary, *next_step, *limit;
  const char *level, *target, *target_version, *provider, *suggested_target, *backend;
  unknot_verdict verdict;
  int exit_status;
  UK_LIST(uk_notice) notices;

  bool has_stats, has_findings, has_cycle; /* the first: a model was checked, or found to be none */
  uk_stats stats;
  size_t counts[UNKNOT_NOTE + 1]; /* by severity */
  uk_finding_records findings;
  uk_feed_record *feed; /* or NULL */
  uint32_t unlisted[UK_CODE_COUNT], ignored;

  bool has_changes; /* the model was to be rewritten */
  UK_LIST(uk_change) changes;
  uint64_t change_count;
  uk_listing listing;
  uk_pieces pieces;       /* `at` is NULL if there is nothing to write */
  uk_arena *pieces_arena; /* NULL unless the pieces have an arena of their own */
  uk_repacking repacking; /* what convert did with the weights */
  const char *output;     /* where they were written */
  uk_texts side_files_to_bring, side_files_written, side_files_unverified;

  void *details; /* the command's own record, which render/render.c says how to map and show; or NULL */
  cJSON *json;   /* the fields of an answer to the page, which has no other form */
};

/* An empty report, which belongs to `job` until it is handed over. */
unknot_report *uk_report_new(uk_job *job, const char *command);
/* Call first in a job that ends by handing over a report: fails on NULL, and clears `*result`. */
void uk_report_expect(uk_job *job, unknot_report **result);
void uk_report_hand_over(unknot_report *self, unknot_report **result);

/* The report's one copy of any bytes, with NUL and invalid UTF-8 spelled as \xNN. */
const char *uk_report_bytes(unknot_report *self, uk_bytes bytes);
/* The same for text. NULL gives "". */
const char *uk_report_text(unknot_report *self, const char *text);
/* Sets the verdict, with the exit status that goes with it. */
void uk_report_set_verdict(unknot_report *self, unknot_verdict verdict);
/* Adds a remark on the run, which the text form prints last. The message is copied. */
void uk_report_add_notice(unknot_report *self, unknot_severity severity, const char *message);
/* Makes this the report of a file that is no model. `help` may be NULL. */
void uk_report_decline(unknot_report *self, const char *name, const char *message, const char *help);

/* "ok", "unsorted", "invalid" or "unreadable". */
const char *uk_verdict_name(unknot_verdict verdict);

#endif
