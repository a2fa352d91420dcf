/* Finds known messages in a log. */
#include "explain/explain.h"

enum { NEARBY = 400, EXCERPT_LENGTH = 200, EXCERPT_LEAD = 60, ESCAPE = 0x1b };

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
  UK_RESERVE(out->arena, *out, UK_MIN(text.length, limit));
  size_t at = 0;
  while (at < text.length && out->count < limit) {
    uk_bytes rest = uk_bytes_from(text, at);
    size_t dropped = noise_length(rest) + apostrophe_length(rest);
    at += UK_MAX(dropped, 1);
    if (dropped > 0) continue;
    if (!uk_is_space(rest.at[0]))
      out->at[out->count++] = uk_lower(rest.at[0]);
    else if (out->count > 0 && out->at[out->count - 1] != ' ')
      out->at[out->count++] = ' ';
  }
  return at;
}

static const char *folded(uk_arena *arena, const char *phrase) {
  uk_text text = {.arena = arena};
  fold(&text, uk_bytes_of(phrase), SIZE_MAX);
  return uk_text_string(&text);
}

/* Counts the times that a phrase stands in `log`, and blanks them. Lowers `first` to the place of the earliest. */
static uint32_t take_phrase(uk_text *log, const char *phrase, const char *followed_by, uint32_t *first) {
  uint32_t count = 0;
  size_t length = strlen(phrase);
  for (size_t at = 0; (at += uk_bytes_find(uk_bytes_from(uk_text_bytes(log), at), phrase)) < log->count; at += length) {
    uk_bytes nearby = {log->at + at, UK_MIN(log->count - at, NEARBY)};
    if (followed_by && uk_bytes_find(nearby, followed_by) == nearby.length) continue;
    memset(log->at + at, '.', length);
    *first = UK_MIN(*first, (uint32_t)at);
    count++;
  }
  return count;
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

uk_sightings uk_scan_log(uk_arena *arena, uk_bytes log) {
  uk_text plain = {.arena = arena};
  fold(&plain, log, SIZE_MAX);
  uk_pairs places = {0}; /* in `plain`, each with its message */
  uint32_t *counts = UK_NEW(arena, uint32_t, uk_known_message_count);
  for (uint32_t m = 0; plain.count > 0 && m < uk_known_message_count; m++) {
    const uk_known_message *message = &uk_known_messages[m];
    const char *followed_by = message->followed_by ? folded(arena, message->followed_by) : NULL;
    uint32_t first = UK_NONE;
    for (size_t p = 0; p < UK_COUNT(message->phrases) && message->phrases[p]; p++) {
      uint32_t count = take_phrase(&plain, folded(arena, message->phrases[p]), followed_by, &first);
      counts[m] = UK_MAX(counts[m], count); /* one message may hold several of its phrases */
    }
    if (first != UK_NONE) UK_PUSH(arena, places, (uk_pair){first, m});
  }
  uk_pairs_sort(&places);

  /* Folding again, up to each place, finds it in the log. */
  uk_sightings found = {0};
  size_t at = 0;
  uint32_t line = 1;
  plain.count = 0;
  for (uint32_t i = 0; i < places.count; i++) {
    size_t end = at + fold(&plain, uk_bytes_from(log, at), places.at[i].key + 1);
    for (; at < end; at++) line += log.at[at] == '\n';
    uint32_t m = places.at[i].item;
    UK_PUSH(arena, found, (uk_sighting){&uk_known_messages[m], line, counts[m], excerpt_at(arena, log, at - 1)});
  }
  return found;
}
