/* SARIF 2.1.0 in three parts, so that one document can take the results of many reports as they come. */
#ifndef UK_RENDER_SARIF_H
#define UK_RENDER_SARIF_H

#include "base/arena.h"

/* All that comes before the first result. */
const char *uk_sarif_opening(uk_arena *arena);
/* The results of one report, with commas between them; empty if it has none. Free it with unknot_text_free. */
unknot_status uk_report_sarif_results(const unknot_report *report, char **text);
#define UK_SARIF_CLOSING "\n]}]}\n"

#endif
