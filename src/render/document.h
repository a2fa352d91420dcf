/* The reports of many files as one document: its opening, their parts with a separator between those that are not
 * empty, and its closing. The three are "" for a format that has none. */
#ifndef UK_RENDER_DOCUMENT_H
#define UK_RENDER_DOCUMENT_H

#include "base/printer.h"

const char *uk_document_opening(uk_arena *arena, unknot_format format);
const char *uk_document_separator(unknot_format format);
const char *uk_document_closing(unknot_format format);

/* As unknot_report_write, without the opening and the closing. */
unknot_status uk_report_write_part(const unknot_report *self, unknot_format format, uk_sink *write, void *context,
                                   unknot_error *error);

#endif
