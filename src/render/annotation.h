/* A finding as CI systems show it: plain lines beside a file. */
#ifndef UK_RENDER_ANNOTATION_H
#define UK_RENDER_ANNOTATION_H

#include "base/json.h"

/* The message, the place, the notes and the help, a line each. No name in it can start a line. */
const char *uk_annotation_text(uk_arena *arena, const cJSON *finding);
/* "error", "warning" or "note", whatever a saved report holds. */
const char *uk_annotation_severity(const cJSON *finding);
/* The file that the findings of `report` are about, without a leading "./". Empty if it names none. */
const char *uk_annotation_file(const cJSON *report);

#endif
