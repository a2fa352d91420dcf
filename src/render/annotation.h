/* A finding as CI systems show it: plain lines beside a file. */
#ifndef UK_RENDER_ANNOTATION_H
#define UK_RENDER_ANNOTATION_H

#include "render/render.h"

typedef struct uk_annotation {
  const unknot_report *report;
  const uk_finding_record *finding;
  const char *file; /* without a leading "./". Empty if the report names none */
  const char *text; /* the message, the place, the notes and the help, a line each. No name in it can start a line */
  uk_arena *scratch;
} uk_annotation;

/* Calls `write` for each finding. An annotation lasts for that call alone. */
void uk_write_annotations(uk_printer *out, const unknot_report *report,
                          void (*write)(uk_printer *out, const uk_annotation *annotation));

#endif
