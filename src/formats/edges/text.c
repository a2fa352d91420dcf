/* Reads pairs of names, as tsort does, or from a table of two columns. Nodes are numbered as they first appear, and
 * node i has the name i + 1. */
#include "formats/edges/edge_list.h"

#include "base/limits.h"
#include "formats/edges/table.h"
#include "formats/sniff.h"
#include "wire/text_format.h"

enum { BATCH = 32 }; /* names whose cache misses overlap */

typedef struct reader {
  uk_edge_list *list;
  uk_name waiting; /* the first of a pair */
  uint64_t pairs;
  uk_edge_table table;
} reader;

static void add_names(reader *self, const uk_bytes *words, const uint32_t *hashes, size_t count) {
  uk_edge_list *list = self->list;
  uk_model *model = list->model;
  for (size_t i = 0; i < count; i++) {
    uk_name name = uk_intern_hashed(&model->names, words[i], hashes[i]), first = self->waiting;
    self->waiting = first ? 0 : name;
    if (!first) continue;
    if (++self->pairs > UK_MAX_EDGE_PAIRS)
      uk_refuse(model->arena->job, UK_PAST_LIMIT, "the list is past the limit of %s",
                uk_counted(model->arena, UK_MAX_EDGE_PAIRS, "pair"));
    if (first == name) continue;
    UK_PUSH(model->arena, list->from, first - 1);
    UK_PUSH(model->arena, list->to, name - 1);
  }
}

/* Reads the words that are known to end within `text`, and returns how many bytes that took. */
static size_t read_words(reader *self, uk_bytes text, bool is_last) {
  uk_model *model = self->list->model;
  while (!is_last && text.length > 0 && !uk_is_space(text.at[text.length - 1])) text.length--;
  uk_bytes words[BATCH];
  uint32_t hashes[BATCH];
  size_t count = 0;
  for (size_t start = 0, end = 0; start < text.length; start = end + 1) {
    for (end = start; end < text.length && !uk_is_space(text.at[end]);) end++;
    if (end == start) continue;
    words[count] = (uk_bytes){text.at + start, end - start};
    hashes[count] = uk_names_prefetch(&model->names, words[count]);
    if (++count < BATCH) continue;
    add_names(self, words, hashes, count);
    count = 0;
  }
  add_names(self, words, hashes, count);
  return text.length;
}

/* The same for the rows of a table. */
static size_t read_rows(reader *self, uk_bytes text, bool is_last) {
  uk_names *names = &self->list->model->names;
  while (!is_last && text.length > 0 && text.at[text.length - 1] != '\n' && text.at[text.length - 1] != '\r')
    text.length--;
  if (!is_last && text.length > 0 && text.at[text.length - 1] == '\r') text.length--; /* it may be half of a line end */
  for (uk_bytes rest = text, pair[2]; uk_next_table_row(&self->table, &rest, pair);) {
    uint32_t hashes[] = {uk_names_prefetch(names, pair[0]), uk_names_prefetch(names, pair[1])};
    add_names(self, pair, hashes, 2);
  }
  return text.length;
}

static uk_bytes peek_text(uk_source *source, uint64_t at) {
  uk_bytes text = {.length = (size_t)UK_MIN(source->from.length - at, UK_MAX_NAME)};
  text.at = text.length > 0 ? uk_source_peek(source, at, text.length) : "";
  if (memchr(text.at, 0, text.length))
    uk_fail(source->arena->job, UNKNOT_UNREADABLE,
            "the file holds NUL bytes, so it is binary or UTF-16 and no edge list");
  return text;
}

void uk_edge_text_read(uk_job *job, void *argument) {
  reader self = {.list = argument};
  uk_model *model = self.list->model;
  uint64_t length = model->source.from.length;
  uint64_t at = uk_bytes_start(peek_text(&model->source, 0), UK_BYTE_ORDER_MARK) ? strlen(UK_BYTE_ORDER_MARK) : 0;
  self.table = uk_edge_table_of(uk_arena_new(job), peek_text(&model->source, at));
  while (at < length) {
    uk_bytes text = peek_text(&model->source, at);
    size_t taken = (self.table.separator ? read_rows : read_words)(&self, text, at + text.length == length);
    if (taken == 0)
      uk_refuse(job, UK_PAST_LIMIT, "a name is past the limit of %s",
                uk_counted(model->arena, UK_MAX_NAME - 1, "byte"));
    at += taken;
  }
  if (self.waiting)
    uk_fail(job, UNKNOT_UNREADABLE, "the list has an odd number of names: the last, \"%s\", has no partner",
            uk_show(model->arena, uk_name_bytes(model, self.waiting)));
  self.list->node_count = model->names.texts.count - 1;
}
