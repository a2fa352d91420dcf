/* What the text forms of diff and blame share. */
#ifndef UK_RENDER_TEXT_CHANGES_H
#define UK_RENDER_TEXT_CHANGES_H

#include "compare/records.h"
#include "render/render.h"

/* A line such as "  + edge  relu -> add  (h)". */
void uk_text_edge_change(uk_printer *out, const uk_edge_row *edge, bool is_added);
/* "  … and 12 more", if `total` is more than `shown`. */
void uk_text_rest(uk_printer *out, uint64_t shown, uint64_t total, const char *what);

#endif
