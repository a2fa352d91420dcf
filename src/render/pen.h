/* Writes text for a terminal, in colour or without. */
#ifndef UK_RENDER_PEN_H
#define UK_RENDER_PEN_H

#include "base/text.h"

typedef struct uk_pen {
  uk_text text; /* its arena also serves as scratch */
  bool has_color;
} uk_pen;

typedef enum uk_ink { UK_PLAIN, UK_BOLD, UK_DIM, UK_RED, UK_YELLOW, UK_GREEN, UK_BLUE } uk_ink;

/* Writes words of our own, which may hold line ends. */
void uk_pen_put(uk_pen *self, uk_ink ink, const char *words);
/* Writes a string from a report, with its control characters escaped. */
void uk_pen_quote(uk_pen *self, uk_ink ink, const char *text);
/* The same for a name, which is shortened if it is very long. */
void uk_pen_name(uk_pen *self, uk_ink ink, const char *name);
/* The ink of "error", "warning" or "note". */
uk_ink uk_severity_ink(const char *severity);

#endif
