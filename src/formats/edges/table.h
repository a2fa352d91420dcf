/* An edge list as a spreadsheet saves it: a pair on each line, with a comma or the like between, and maybe quoted. */
#ifndef UK_FORMATS_EDGES_TABLE_H
#define UK_FORMATS_EDGES_TABLE_H

#include "base/text.h"

typedef struct uk_edge_table {
  uk_arena *scratch;
  char separator; /* 0 if the text is no table, but names between white space */
  uint64_t line;
  bool has_rows;
  bool is_reversed; /* its header puts the target first */
} uk_edge_table;

/* Tells from the first lines whether a text is a table. */
uk_edge_table uk_edge_table_of(uk_arena *scratch, uk_bytes head);
/* Steps `rest`, which holds whole lines, past the next pair. Its names last until the next call.
 * Fails with UNKNOT_UNREADABLE at a line that is neither a pair, a header nor empty. */
bool uk_next_table_row(uk_edge_table *self, uk_bytes *rest, uk_bytes pair[2]);

#endif
