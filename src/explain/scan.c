/* Finds known messages in a log. */
#include "explain/explain.h"

enum {
  NEARBY = 400,        /* a message's second phrase comes within this */
  SURROUNDINGS = 1000, /* and the node that it is about, or its framing, within this */
  /* Every STRIDE-th place of the log is looked up by its next GRAM bytes. Any phrase covers one such place. */
  GRAM = 8,
  STRIDE = UK_SHORTEST_PHRASE - GRAM + 1,
  SLOT_BITS = 16,
  EXCERPT_LENGTH = 200,
  EXCERPT_LEAD = 60,
  ESCAPE = 0x1b
};

/* The length of what stands at the start of `text` and carries no meaning: a colour or a control character. */
static size_t noise_length(uk_bytes text) {
  unsigned char first = (unsigned char)text.at[0];
  if (first != ESCAPE || !uk_bytes_start(text, "\x1b[")) return first < ' ' && !uk_is_space(text.at[0]);
  size_t length = 2;
  while (length < text.length && (uk_is_digit(text.at[length]) || text.at[length] == ';')) length++;
  return length + (length < text.length && uk_is_letter(text.at[length]));
}

/* Editors and Python's repr spell an apostrophe in their own ways. */
static size_t apostrophe_length(uk_bytes text) {
  return text.at[0] == '\'' ? 1 : uk_bytes_start(text, "\\'") ? 2 : uk_bytes_start(text, "’") ? 3 : 0;
}

/* Appends `text` in lower case, with one space for any white space, and without noise and apostrophes. Stops when `out`
 * holds `limit` bytes, and returns how much of `text` that took. */
static size_t fold(uk_text *out, uk_bytes text, size_t limit) {
  char plain[256]; /* 0 for what may be dropped */
  for (int c = 0; c < 256; c++)
    plain[c] = uk_is_space((char)c) ? ' ' : c < ' ' || c == '\'' || c == '\\' || c == 0xe2 ? 0 : uk_lower((char)c);
  UK_RESERVE(out->arena, *out, UK_MIN(text.length, limit));
  char *folded = out->at;
  size_t at = 0, count = out->count;
  bool follows_space = count == 0 || folded[count - 1] == ' ';
  while (at < text.length && count < limit) {
    char c = plain[(unsigned char)text.at[at]];
    if (!c) {
      uk_bytes rest = uk_bytes_from(text, at);
      size_t dropped = noise_length(rest) + apostrophe_length(rest);
      at += dropped;
      if (dropped > 0) continue;
      c = rest.at[0];
    }
    folded[count] = c;
    count += !(follows_space & (c == ' '));
    follows_space = c == ' ';
    at++;
  }
  out->count = (uint32_t)count;
  return at;
}

static uk_bytes folded(uk_arena *arena, uk_bytes phrase) {
  uk_text text = {.arena = arena};
  fold(&text, phrase, SIZE_MAX);
  const char *string = uk_text_string(&text);
  return (uk_bytes){string, text.count};
}

static void list_messages(uk_arena *arena, const uk_explain_ops *ops, uk_known_messages *list) {
  for (size_t t = 0; ops && t < UK_COUNT(ops->tables) && ops->tables[t]; t++)
    for (const uk_known_message *message = ops->tables[t]; message->id; message++) UK_PUSH(arena, *list, message);
}

uk_known_messages uk_list_known_messages(uk_arena *arena) {
  uk_known_messages list = {0};
  for (const uk_format_ops *const *format = uk_formats; *format; format++)
    list_messages(arena, (*format)->explain, &list);
  return list;
}

bool uk_may_be_said_of(const uk_known_message *message, const uk_model *model) {
  uk_arena *scratch = uk_arena_new(model->arena->job);
  uk_known_messages list = {0};
  for (const uk_format_ops *const *format = uk_formats; *format; format++)
    if (*format == model->format || *format == model->format->based_on || (*format)->based_on == model->format)
      list_messages(scratch, (*format)->explain, &list);
  bool is_listed = !message->id; /* it stands for a code that was asked for */
  for (uint32_t i = 0; i < list.count; i++) is_listed |= list.at[i] == message;
  uk_arena_free(scratch);
  return is_listed;
}

typedef struct phrase {
  uk_bytes text;
  const char *followed_by;
  uint32_t message;
  uint32_t count; /* in the log */
} phrase;

/* One of the first places in a phrase. */
typedef struct gram {
  uint32_t phrase, offset;
  uint32_t next; /* in its slot, plus one */
} gram;

typedef struct phrase_index {
  uk_known_messages messages;
  UK_LIST(phrase) phrases;
  UK_LIST(gram) grams;
  uint16_t *slots; /* a gram, plus one */
} phrase_index;

static uint32_t slot_of(const char *bytes) {
  uint64_t word = 0;
  memcpy(&word, bytes, GRAM);
  return (uint32_t)(word * 0x9e3779b97f4a7c15U >> (64 - SLOT_BITS));
}

static phrase_index index_phrases(uk_arena *arena) {
  phrase_index self = {.messages = uk_list_known_messages(arena), .slots = UK_NEW(arena, uint16_t, 1U << SLOT_BITS)};
  for (uint32_t m = 0; m < self.messages.count; m++) {
    const uk_known_message *message = self.messages.at[m];
    const char *followed_by = message->followed_by ? folded(arena, uk_bytes_of(message->followed_by)).at : NULL;
    for (const char *rest = message->phrases; *rest;) {
      uk_bytes text = folded(arena, uk_take_part(&rest, '|'));
      for (uint32_t offset = 0; offset < STRIDE && offset + GRAM <= text.length; offset++) {
        uint16_t *slot = &self.slots[slot_of(text.at + offset)];
        UK_PUSH(arena, self.grams, (gram){self.phrases.count, offset, *slot});
        *slot = (uint16_t)self.grams.count;
      }
      UK_PUSH(arena, self.phrases, (phrase){text, followed_by, m, 0});
    }
  }
  return self;
}

static bool stands_at(const phrase *self, uk_bytes log, size_t start) {
  if (log.length - start < self->text.length || memcmp(log.at + start, self->text.at, self->text.length) != 0)
    return false;
  uk_bytes nearby = {log.at + start, UK_MIN(log.length - start, NEARBY)};
  return !self->followed_by || uk_bytes_find(nearby, self->followed_by) < nearby.length;
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the index is never empty, which the analyzer cannot see */

/* Places in the log, each with its phrase. Of those that overlap, the longest stays. */
static uk_pairs find_phrases(uk_arena *arena, const phrase_index *index, uk_bytes log) {
  uk_pairs hits = {0};
  for (size_t at = 0; at + GRAM <= log.length; at += STRIDE) {
    for (uint32_t g = index->slots[slot_of(log.at + at)]; g; g = index->grams.at[g - 1].next) {
      gram it = index->grams.at[g - 1];
      const phrase *found = &index->phrases.at[it.phrase];
      if (at < it.offset || !stands_at(found, log, at - it.offset)) continue;
      uk_pair hit = {(uint32_t)(at - it.offset), it.phrase};
      uk_pair *last = hits.count > 0 ? &hits.at[hits.count - 1] : NULL;
      size_t last_length = last ? index->phrases.at[last->item].text.length : 0;
      if (!last || last->key + last_length <= hit.key)
        UK_PUSH(arena, hits, hit);
      else if (found->text.length > last_length)
        *last = hit;
    }
  }
  return hits;
}

/* Drops each general message that has a specific one near it, and all but the first of those that frame each other. */
static void drop_framing(const phrase_index *index, uk_pairs *hits) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < hits->count; i++) {
    uk_pair hit = hits->at[i];
    bool is_general = index->messages.at[index->phrases.at[hit.item].message]->is_general;
    bool is_near = kept > 0 && hit.key - hits->at[kept - 1].key < SURROUNDINGS;
    if (is_near && is_general) continue;
    if (is_near && index->messages.at[index->phrases.at[hits->at[kept - 1].item].message]->is_general) kept--;
    hits->at[kept++] = hit;
  }
  hits->count = kept;
}

static bool ends_line(char c) { return c == '\n' || c == '\r'; }
static bool continues_character(char c) { return (c & 0xc0) == 0x80; }

/* The line around `at`; of a long one, the part from a little before. */
static uk_bytes excerpt_at(uk_arena *arena, uk_bytes log, size_t at) {
  size_t start = at, end = at;
  while (start > 0 && !ends_line(log.at[start - 1])) start--;
  while (end < log.length && !ends_line(log.at[end])) end++;
  uk_text text = {.arena = arena};
  if (end - start > EXCERPT_LENGTH && at - start > EXCERPT_LEAD) {
    for (start = at - EXCERPT_LEAD; start < at && log.at[start - 1] != ' ';) start++;
    uk_put(&text, "…");
  }
  while (start < end &&
         (text.count < EXCERPT_LENGTH || (text.count < EXCERPT_LENGTH + 3 && continues_character(log.at[start])))) {
    size_t noise = noise_length((uk_bytes){log.at + start, end - start});
    if (noise == 0 && (text.count > 0 || !uk_is_space(log.at[start]))) uk_append(&text, (uk_bytes){log.at + start, 1});
    start += UK_MAX(noise, 1);
  }
  if (start < end) uk_put(&text, "…");
  return uk_text_bytes(&text);
}

uk_matches uk_scan_log(uk_arena *arena, uk_bytes log) {
  phrase_index index = index_phrases(arena);
  uk_text plain = {.arena = arena};
  fold(&plain, log, SIZE_MAX);
  uk_pairs hits = find_phrases(arena, &index, uk_text_bytes(&plain));
  drop_framing(&index, &hits);

  /* Folding again, up to each first place, finds it in the log. */
  uk_matches found = {0};
  uint32_t *match_of = uk_new_ids(arena, index.messages.count), line = 1;
  size_t at = 0;
  plain.count = 0;
  for (uint32_t i = 0; i < hits.count; i++) {
    phrase *hit = &index.phrases.at[hits.at[i].item];
    if (match_of[hit->message] == UK_NONE) {
      size_t end = at + fold(&plain, uk_bytes_from(log, at), hits.at[i].key + 1);
      for (; at < end; at++) line += log.at[at] == '\n';
      size_t start = at - UK_MIN(at, SURROUNDINGS);
      match_of[hit->message] = found.count;
      UK_PUSH(arena, found,
              (uk_match){index.messages.at[hit->message],
                         line,
                         0,
                         excerpt_at(arena, log, at - 1),
                         {log.at + start, UK_MIN(log.length, at + SURROUNDINGS) - start}});
    }
    /* One message may hold several of its phrases. */
    uk_match *match = &found.at[match_of[hit->message]];
    hit->count++;
    match->count = UK_MAX(match->count, hit->count);
  }
  return found;
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */
