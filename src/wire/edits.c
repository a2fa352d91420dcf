/* Turns changes to fields into edits of spans, which in text means minding commas and comments. */
#include "wire/message.h"
#include "wire/splice.h"
#include "wire/text_format.h"

static void add(uk_edits *self, uk_span place, uk_bytes bytes, uk_span moved) {
  UK_PUSH(self->arena, self->list, (uk_edit){place, moved, bytes.at, (uint32_t)bytes.length, self->list.count});
}

void uk_edit_replace(uk_edits *self, uk_span place, uk_bytes bytes) { add(self, place, bytes, (uk_span){0}); }

void uk_edit_insert_before(uk_edits *self, uk_span place, uk_bytes bytes) { add(self, place, bytes, place); }

void uk_edit_unwrap(uk_edits *self, uk_span place, uk_span inner) { add(self, place, uk_bytes_of(""), inner); }

void uk_edit_set_string(uk_edits *self, const uk_field *field, uk_bytes value) {
  uk_text out = {.arena = self->arena};
  uk_put_bytes_field(&out, field->tag, value);
  uk_edit_replace(self, field->span, uk_text_bytes(&out));
}

static bool is_indent(char c) { return c == ' ' || c == '\t'; }

/* Where the line of `at` starts, if only indentation comes before it there; else UINT64_MAX. */
static uint64_t bare_line_start(const uk_source *source, uint64_t at) {
  while (at > source->text->start && is_indent(source->window[at - 1])) at--;
  return at == source->text->start || source->window[at - 1] == '\n' ? at : UINT64_MAX;
}

/* Where the line of `at` ends, before its CR or LF, if only a comment follows it there; else UINT64_MAX. */
static uint64_t bare_line_end(const uk_source *source, uint64_t at) {
  const char *text = source->window;
  uint64_t end = source->from.length;
  while (at < end && is_indent(text[at])) at++;
  if (at < end && text[at] == '#')
    while (at < end && text[at] != '\n') at++;
  if (at < end && text[at] == '\r') at++;
  if (at < end && text[at] != '\n') return UINT64_MAX;
  return text[at - 1] == '\r' ? at - 1 : at;
}

/* The comments in a span, each with its line end. */
static uk_bytes comments_in(uk_edits *self, uk_span span) {
  uk_text kept = {.arena = self->arena};
  const char *text = self->source->window;
  for (uint64_t at = span.start; at < span.end;) {
    uint64_t start = at++;
    if (text[start] == '"' || text[start] == '\'') at = uk_text_skip_string(self->source, start);
    if (text[start] != '#') continue;
    while (at < span.end && text[at - 1] != '\n') at++;
    uk_append(&kept, uk_text_at(self->source, (uk_span){start, at}));
  }
  return uk_text_bytes(&kept);
}

/* Removes a field with the separator after it, and its line if that leaves nothing there. */
static void drop_text(uk_edits *self, uk_span span) {
  const uk_source *source = self->source;
  uint64_t length = source->from.length, next = uk_text_skip_blank(source, span.end, length);
  if (next < length && (source->window[next] == ',' || source->window[next] == ';')) span.end = next + 1;
  uint64_t line_start = bare_line_start(source, span.start), line_end = bare_line_end(source, span.end);
  if (line_start != UINT64_MAX && line_end != UINT64_MAX) {
    if (line_end < length && source->window[line_end] == '\r') line_end++;
    span = (uk_span){line_start, UK_MIN(line_end + 1, length)};
  }
  uk_edit_replace(self, span, comments_in(self, span));
}

/* The offset of the last character before `at` that is neither blank nor comment. `at` starts a list's element. */
static uint64_t previous_token(uk_source *source, uint64_t at) {
  const char *text = source->window;
  for (;;) {
    while (is_indent(text[at - 1])) at--;
    if (text[at - 1] != '\n') return at - 1;
    uint64_t line_end = --at;
    while (at > source->text->start && text[at - 1] != '\n') at--;
    while (at < line_end && text[at] != '#')
      at = text[at] == '"' || text[at] == '\'' ? uk_text_skip_string(source, at) : at + 1;
    while (text[at - 1] != '\n' && uk_is_space(text[at - 1])) at--;
  }
}

static int compare_spans(const void *left, const void *right) {
  return UK_COMPARE(((const uk_span *)left)->start, ((const uk_span *)right)->start);
}

/* Each dropped element takes the comma after it. A run that ends its list takes the comma before it too. */
static void drop_all_text(uk_edits *self) {
  uk_source *source = self->source;
  uint64_t length = source->from.length, run_start = 0, run_next = UINT64_MAX;
  UK_SORT(self->dropped_text, compare_spans);
  for (uint32_t i = 0; i < self->dropped_text.count; i++) {
    uk_span span = self->dropped_text.at[i];
    if (i > 0 && span.start == self->dropped_text.at[i - 1].start) continue;
    drop_text(self, span);
    if (!uk_field_at(source, span).listed) continue;
    if (span.start != run_next) run_start = span.start;
    uint64_t after = uk_text_skip_blank(source, span.end, length);
    run_next = source->window[after] == ',' ? uk_text_skip_blank(source, after + 1, length) : UINT64_MAX;
    if (run_next != UINT64_MAX) continue;
    uint64_t before = previous_token(source, run_start);
    if (source->window[before] == ',') uk_edit_replace(self, (uk_span){before, before + 1}, uk_bytes_of(""));
  }
}

void uk_edit_drop(uk_edits *self, uk_span field) {
  if (self->source->text)
    UK_PUSH(self->arena, self->dropped_text, field);
  else
    uk_edit_replace(self, field, uk_bytes_of(""));
}

/* Widens a field that has its lines to itself by the comments above and beside it. A file's opening comment stays. */
static bool take_comments(const uk_source *source, uk_span *span) {
  const char *text = source->window;
  uint64_t start = bare_line_start(source, span->start), end = bare_line_end(source, span->end);
  if (start == UINT64_MAX || end == UINT64_MAX || !uk_is_letter(text[span->start])) return false;
  *span = (uk_span){start, end};
  while (start > source->text->start) {
    uint64_t above = start - 1;
    while (above > source->text->start && text[above - 1] != '\n') above--;
    uint64_t first = above;
    while (is_indent(text[first])) first++;
    if (text[first] != '#') {
      span->start = start;
      break;
    }
    start = above;
  }
  return true;
}

/* What can trade places in text: whole lines where every field has its own, else just the values. */
static const uk_span *movable_text(uk_edits *self, const uk_span *fields, uint32_t count) {
  uk_span *spans = UK_NEW(self->arena, uk_span, count);
  bool by_lines = true;
  for (uint32_t i = 0; by_lines && i < count; i++) {
    spans[i] = fields[i];
    by_lines = take_comments(self->source, &spans[i]);
  }
  for (uint32_t i = 0; !by_lines && i < count; i++) spans[i] = uk_field_at(self->source, fields[i]).value;
  return spans;
}

void uk_edit_permute(uk_edits *self, const uk_span *fields, const uint32_t *order, uint32_t count) {
  if (self->source->text) fields = movable_text(self, fields, count);
  for (uint32_t i = 0; i < count; i++)
    if (order[i] != i) add(self, fields[i], uk_bytes_of(""), fields[order[i]]);
}

static int compare_edits(const void *left, const void *right) {
  const uk_edit *a = left, *b = right;
  return a->place.start != b->place.start ? UK_COMPARE(a->place.start, b->place.start)
                                          : UK_COMPARE(a->number, b->number);
}

void uk_edits_finish(uk_edits *self) {
  drop_all_text(self);
  UK_SORT(self->list, compare_edits);
}
