/* The renderers. Each works from a report's records alone, writes as it goes, and escapes every string that it takes
 * from them, since a saved report may hold anything. */
#ifndef UK_RENDER_RENDER_H
#define UK_RENDER_RENDER_H

#include "findings/report.h"

typedef void uk_renderer(uk_printer *out, const unknot_report *report);

/* How a command's report is shown. */
typedef struct uk_report_kind {
  const char *command;
  uk_renderer *text; /* without the notices */
  uk_map *map;       /* of its `details`, which are this large; NULL if it has none */
  size_t size;
} uk_report_kind;

const uk_report_kind *uk_report_kind_of(const unknot_report *report);
/* The report that `json`, which must outlast it, was written from, as far as the renderers need it. */
unknot_report *uk_report_from_json(uk_job *job, const cJSON *json);

/* A report in each format. The last two give what lies between a document's opening and its closing. */
uk_renderer uk_render_text, uk_render_json, uk_render_dot, uk_render_markdown, uk_render_github, uk_render_concise,
    uk_render_sarif, uk_render_junit;
const char *uk_sarif_opening(uk_arena *arena);

/* The text of each command. */
uk_renderer uk_text_check, uk_text_info, uk_text_sort, uk_text_fix, uk_text_diff, uk_text_blame, uk_text_explain,
    uk_text_extract, uk_text_convert;

uk_map uk_map_diff, uk_map_blame;

/* Parts of the text that commands share. A `file` may be NULL. */
uk_color uk_severity_color(unknot_severity severity);
/* One finding in full, and a blank line. */
void uk_text_finding(uk_printer *out, const unknot_report *report, const uk_finding_record *finding, const char *file);
/* The report's errors and warnings: the first of each code in full, and a count of the rest. */
void uk_text_findings(uk_printer *out, const unknot_report *report, const char *file);
/* "2 errors and 1 warning in 5 nodes, 3 graphs". */
void uk_text_tally(uk_printer *out, const unknot_report *report);

/* `text`, or `otherwise` if that is NULL or empty. */
static inline const char *uk_or(const char *text, const char *otherwise) { return text && *text ? text : otherwise; }

#endif
