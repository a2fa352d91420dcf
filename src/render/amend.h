/* What a host adds to reports: facts about files, which the core never sees. */
#ifndef UK_RENDER_AMEND_H
#define UK_RENDER_AMEND_H

#include "base/printable.h"
#include "unknot.h"

/* The report of a file that could not be opened. `help` may be NULL. */
unknot_status uk_report_unreadable(const char *name, const char *message, const char *help, unknot_report **report);
/* Adds {severity, message} to the report's `notices`, which the text form prints last. */
unknot_status uk_report_notice(unknot_report *self, unknot_severity severity, const char *message);
/* Sets a string field. Setting `output` makes the text form say where the model was written. */
unknot_status uk_report_set_field(unknot_report *self, const char *key, const char *value);
/* Appends to a field that is a list of strings. */
unknot_status uk_report_append_field(unknot_report *self, const char *key, const char *value);

#endif
