/* What a host adds to reports: facts about files, which the core never sees. */
#ifndef UK_RENDER_AMEND_H
#define UK_RENDER_AMEND_H

#include "base/printable.h"
#include "findings/report.h"

/* The report of a file that could not be opened. `help` may be NULL. */
unknot_status uk_report_unreadable(const char *name, const char *message, const char *help, unknot_report **report);
/* Adds {severity, message} to the report's `notices`, which the text form prints last. */
unknot_status uk_report_notice(unknot_report *self, unknot_severity severity, const char *message);
/* These copy `text` into one of the report's own fields. */
unknot_status uk_report_set_text(unknot_report *self, const char **field, const char *text);
unknot_status uk_report_append_text(unknot_report *self, uk_texts *field, const char *text);

#endif
