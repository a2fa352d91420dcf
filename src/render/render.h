/* The renderers. Each works from a report's JSON alone, and escapes every string that it takes from there. */
#ifndef UK_RENDER_RENDER_H
#define UK_RENDER_RENDER_H

#include "findings/report.h"
#include "render/pen.h"

/* The text of any report, with its notices. `listing` is all zero but for a sort that has not been through JSON. */
void uk_text_report(uk_pen *pen, const cJSON *report, const uk_listing *listing);

/* Text, for check, sort and fix, and the parts of it that other commands reuse. */
void uk_text_check(uk_pen *pen, const cJSON *report);
void uk_text_sort(uk_pen *pen, const cJSON *report, const uk_listing *listing);
void uk_text_fix(uk_pen *pen, const cJSON *report);
/* One finding in full, and a blank line. */
void uk_text_finding(uk_pen *pen, const cJSON *finding, const char *file);
/* The errors and warnings in `findings` of `report`: the first of each code in full, and a count of the rest. */
void uk_text_findings(uk_pen *pen, const cJSON *report, const char *file);
/* "2 errors and 1 warning in 5 nodes, 3 graphs", from `counts` and `stats`. */
void uk_text_tally(uk_pen *pen, const cJSON *report);

/* Text, for the other commands. The caller adds the notices. */
void uk_text_diff(uk_pen *pen, const cJSON *report);
void uk_text_blame(uk_pen *pen, const cJSON *report);
void uk_text_explain(uk_pen *pen, const cJSON *report);
void uk_text_extract(uk_pen *pen, const cJSON *report);

/* The other formats, for any report. */
void uk_render_dot(uk_text *out, const cJSON *report);
void uk_render_markdown(uk_text *out, const cJSON *report);
void uk_render_github(uk_text *out, const cJSON *report);
void uk_render_sarif(uk_text *out, const cJSON *report);

#endif
