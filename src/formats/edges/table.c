#include "formats/edges/table.h"

enum { TELLING_LINES = 100 };

static uk_bytes take_line(uk_bytes *rest) {
  uk_bytes line = {rest->at, 0};
  while (line.length < rest->length && line.at[line.length] != '\n' && line.at[line.length] != '\r') line.length++;
  *rest = uk_bytes_from(*rest, line.length);
  *rest = uk_bytes_from(*rest, uk_bytes_start(*rest, "\r\n") ? 2 : rest->length > 0);
  return line;
}

static bool is_separator(char c) { return c == ',' || c == ';' || c == '|'; }

/* Names may hold a comma, so a line is a row only if it makes no sense as pairs between white space. */
static char separator_of(uk_bytes line) {
  char separator = 0;
  bool is_at_edge = false;
  uint32_t words = 0;
  for (size_t i = 0; i < line.length; i++) {
    bool begins = i == 0 || uk_is_space(line.at[i - 1]), ends = i + 1 == line.length || uk_is_space(line.at[i + 1]);
    words += begins && !uk_is_space(line.at[i]);
    if (!is_separator(line.at[i])) continue;
    if (!separator || line.at[i] == ';') separator = line.at[i];
    is_at_edge |= begins || ends || line.at[i - 1] == '"';
  }
  return is_at_edge || words % 2 == 1 ? separator : 0;
}

/* Steps `line` past a cell and its separator. Within quotes, two stand for one. */
static uk_bytes take_cell(const uk_edge_table *self, uk_bytes *line) {
  uk_text cell = {.arena = self->scratch};
  bool is_quoted = false;
  size_t at = 0;
  for (; at < line->length && (is_quoted || line->at[at] != self->separator); at++) {
    char c = line->at[at];
    bool is_doubled = is_quoted && uk_bytes_start(uk_bytes_from(*line, at), "\"\"");
    if (c == '"' && !is_doubled && (is_quoted || cell.count == 0))
      is_quoted = !is_quoted;
    else if (cell.count > 0 || !uk_is_space(c))
      UK_PUSH(cell.arena, cell, c);
    at += is_doubled;
  }
  *line = uk_bytes_from(*line, UK_MIN(at + 1, line->length));
  while (cell.count > 0 && uk_is_space(cell.at[cell.count - 1])) cell.count--;
  return uk_text_bytes(&cell);
}

static bool is_header(uk_arena *arena, uk_bytes from, uk_bytes to) {
  uk_text both = {.arena = arena};
  uk_append(&both, from);
  uk_put(&both, ">");
  uk_append(&both, to);
  for (uint32_t i = 0; i < both.count; i++) both.at[i] = uk_lower(both.at[i]);
  return uk_bytes_among(uk_text_bytes(&both), "source>target source>destination from>to src>dst");
}

/* Returns how many cells of the line are not empty, and gives the first two of those. */
static uint32_t split_row(const uk_edge_table *self, uk_bytes line, uk_bytes pair[2]) {
  uint32_t count = 0;
  while (line.length > 0) {
    uk_bytes cell = take_cell(self, &line);
    if (cell.length > 0 && count++ < 2) pair[count - 1] = cell;
  }
  return count;
}

static bool take_header(uk_edge_table *self, const uk_bytes pair[2]) {
  self->is_reversed = is_header(self->scratch, pair[1], pair[0]);
  return self->is_reversed || is_header(self->scratch, pair[0], pair[1]);
}

uk_edge_table uk_edge_table_of(uk_arena *scratch, uk_bytes head) {
  /* Tabs are white space, so only a header tells a table of them. */
  uk_edge_table tabs = {.scratch = scratch, .separator = '\t'}, self = {.scratch = scratch};
  uk_bytes rest = head, pair[2] = {0};
  if (split_row(&tabs, take_line(&rest), pair) == 2 && take_header(&tabs, pair)) return tabs;
  for (int i = 0; i < TELLING_LINES && !self.separator; i++) self.separator = separator_of(take_line(&head));
  return self;
}

bool uk_next_table_row(uk_edge_table *self, uk_bytes *rest, uk_bytes pair[2]) {
  while (rest->length > 0) {
    uk_arena_clear(self->scratch);
    self->line++;
    uint32_t count = split_row(self, take_line(rest), pair);
    if (count == 0) continue;
    if (count != 2)
      uk_fail(self->scratch->job, UNKNOT_UNREADABLE,
              "the list has \"%s\" between its names, and line %s has %s, not two",
              uk_show(self->scratch, (uk_bytes){&self->separator, 1}), uk_number(self->scratch, self->line),
              uk_counted(self->scratch, count, "name"));
    bool is_first = !self->has_rows;
    self->has_rows = true;
    if (is_first && take_header(self, pair)) continue;
    uk_bytes first = pair[0];
    if (self->is_reversed) pair[0] = pair[1], pair[1] = first;
    return true;
  }
  return false;
}
