/* Writing is splicing: a new file is ranges of the old one with a few new bytes between them. */
#ifndef UK_WIRE_SPLICE_H
#define UK_WIRE_SPLICE_H

#include "base/pieces.h"
#include "wire/cursor.h"

/* Puts `bytes` and then the old `moved`, either of which may be empty, where `place` was. `moved` lies in the place of
 * some edit, and the edits inside it go with it. In a binary file both spans are whole fields, at any depth. Of two
 * edits of one place, the first counts. */
typedef struct uk_edit {
  uk_span place;
  uk_span moved;
  const char *bytes;
  uint32_t length;
  uint32_t number; /* its position among the edits as they were made */
} uk_edit;

/* Start with {.arena = arena, .source = source}. */
typedef struct uk_edits {
  uk_arena *arena;
  uk_source *source;
  UK_LIST(uk_edit) list;
  UK_LIST(uk_span) dropped_text; /* become edits once all are known, since neighbours share commas */
} uk_edits;

/* `bytes` must last until the edits are applied. */
void uk_edit_replace(uk_edits *self, uk_span place, uk_bytes bytes);
void uk_edit_insert_before(uk_edits *self, uk_span place, uk_bytes bytes);
/* Puts `inner`, a run of binary fields at any depth within `place`, where that was. The edits inside the run go with
 * it, but none may replace its first field. */
void uk_edit_unwrap(uk_edits *self, uk_span place, uk_span inner);
/* Replaces a binary string field. */
void uk_edit_set_string(uk_edits *self, const uk_field *field, uk_bytes value);
/* Removes a field. In text its comments stay, and a list that loses elements keeps valid commas. */
void uk_edit_drop(uk_edits *self, uk_span field);
/* Puts fields[order[i]] where fields[i] was. In text, a field on lines of its own takes its comments along. */
void uk_edit_permute(uk_edits *self, const uk_span *fields, const uint32_t *order, uint32_t count);

/* Completes the list and sorts it by place. */
void uk_edits_finish(uk_edits *self);

/* The edited file, with the lengths of the enclosing messages corrected. The pieces are allocated in `arena`. */
uk_pieces uk_edits_apply(uk_edits *self, uk_arena *arena);

#endif
