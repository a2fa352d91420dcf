/* Reads the table of operators, one at a time and only when asked. Its lines are sorted by their first word:
 *
 *   NAME RELEASES [!REMOVED_IN] INPUT... > OUTPUT... [; ATTRIBUTE...]
 *   NAME RELEASES ~ [-NAME | ATTRIBUTE]...     what differs from the line above, which is of a newer release
 *   NAME contrib                               tf.contrib has it
 *   @NUMBER TYPE,...                           a set of types
 *
 * An input or output is name:[&][COUNT*](ATTRIBUTE | $TYPE), where & marks a reference. An attribute is
 * name:KIND[[]][>=MINIMUM][{ALLOWED,...}][=DEFAULT,...]. A string is escaped as in a URL, and a lone % is empty. */
#include "formats/tensorflow/operators/operator.h"

#include "base/suggest.h"
#include "findings/settings.h"

#include <stdlib.h>

static const char table_text[] =
#include "formats/tensorflow/operators/table.inc"
    ;
static const uk_bytes table = {table_text, sizeof table_text - 1};

static const struct {
  const char *name;
  uint32_t version;
} releases[UK_TF_RELEASE_COUNT] = {
    {"1.10", UK_VERSION_NUMBER(1, 10)}, {"1.14", UK_VERSION_NUMBER(1, 14)}, {"2.19", UK_VERSION_NUMBER(2, 19)}};

uint32_t uk_tf_version_of(uk_tf_release release) { return releases[release].version; }
const char *uk_tf_release_name(uk_tf_release release) { return releases[release].name; }

/* Takes what comes before the first of `stops`. */
static uk_bytes take_until(uk_bytes *rest, const char *stops) {
  uk_bytes head = {rest->at, 0};
  while (head.length < rest->length && !strchr(stops, rest->at[head.length])) head.length++;
  *rest = uk_bytes_from(*rest, head.length);
  return head;
}

static bool accept(uk_bytes *rest, const char *prefix) {
  if (!uk_bytes_start(*rest, prefix)) return false;
  *rest = uk_bytes_from(*rest, strlen(prefix));
  return true;
}

/* The same, and steps over the separator. */
static uk_bytes take(uk_bytes *rest, const char *separator) {
  uk_bytes head = take_until(rest, separator);
  accept(rest, separator);
  return head;
}

static uk_bytes first_word(uk_bytes line) { return take_until(&line, " \n"); }

uk_bytes uk_tf_search_lines(uk_bytes lines, uk_bytes word) {
  size_t low = 0, high = lines.length;
  while (low < high) {
    size_t start = low + (high - low) / 2;
    while (start > low && lines.at[start - 1] != '\n') start--;
    uk_bytes rest = uk_bytes_from(lines, start);
    if (uk_bytes_compare(first_word(rest), word) < 0)
      low = start + take(&rest, "\n").length + 1;
    else
      high = start;
  }
  uk_bytes found = uk_bytes_from(lines, low);
  return uk_bytes_equal(first_word(found), word) ? found : uk_bytes_of("");
}

/* Steps to the next line about `name`, and gives what follows the name. */
static bool next_line(uk_bytes *lines, uk_bytes name, uk_bytes *line) {
  *line = take(lines, "\n");
  return line->length > 0 && uk_bytes_equal(take(line, " "), name);
}

static uk_bytes lines_about(uk_bytes name) {
  return uk_bytes_start(name, "@") ? uk_bytes_of("") : uk_tf_search_lines(table, name);
}

static uint32_t count_items(uk_bytes list) {
  uint32_t count = list.length > 0;
  for (size_t i = 0; i < list.length; i++) count += list.at[i] == ',';
  return count;
}

static const uk_bytes *read_strings(uk_arena *arena, uk_bytes list) {
  uk_bytes *strings = UK_NEW(arena, uk_bytes, count_items(list));
  for (uk_bytes *string = strings; list.length > 0; string++) {
    uk_bytes item = take(&list, ",");
    uk_text text = {.arena = arena};
    for (uk_append(&text, take(&item, "%")); item.length >= 2; uk_append(&text, take(&item, "%"))) {
      UK_PUSH(arena, text, (char)strtol((char[]){item.at[0], item.at[1], 0}, NULL, 16));
      item = uk_bytes_from(item, 2);
    }
    string->length = text.count;
    string->at = uk_text_string(&text);
  }
  return strings;
}

static void read_default(uk_arena *arena, uk_bytes list, uk_attribute *self) {
  self->count = count_items(list);
  if (self->count == 0 || self->kind == UK_ATTRIBUTE_TENSOR || uk_bytes_start(list, "other")) return;
  if (self->kind == UK_ATTRIBUTE_STRING || self->kind == UK_ATTRIBUTE_FUNCTION) {
    self->strings = read_strings(arena, list);
  } else if (self->kind == UK_ATTRIBUTE_FLOAT) {
    double *floats = UK_NEW(arena, double, self->count);
    for (uint32_t i = 0; i < self->count; i++) floats[i] = (float)strtod(take(&list, ",").at, NULL);
    self->floats = floats;
  } else if (self->kind == UK_ATTRIBUTE_TYPE || self->kind == UK_ATTRIBUTE_SHAPE) {
    uk_type *types = UK_NEW(arena, uk_type, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
      uk_bytes item = take(&list, ",");
      types[i] = (uk_type){
          .kind = UK_TENSOR, .element = (uint8_t)uk_element_named(item), .has_rank = uk_bytes_are(item, "scalar")};
    }
    self->types = types;
  } else {
    int64_t *integers = UK_NEW(arena, int64_t, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
      uk_bytes item = take(&list, ",");
      integers[i] = uk_bytes_are(item, "true") ? 1 : strtoll(item.at, NULL, 10);
    }
    self->integers = integers;
  }
}

static void read_allowed(uk_arena *arena, uk_bytes list, uk_tf_parameter *self) {
  if (self->kind == UK_ATTRIBUTE_STRING) {
    self->choice_count = count_items(list);
    self->choices = read_strings(arena, list);
    return;
  }
  if (uk_bytes_start(list, "@")) {
    uk_bytes lines = uk_tf_search_lines(table, list);
    next_line(&lines, list, &list);
  }
  while (list.length > 0) self->allowed_types |= (uint64_t)1 << uk_element_named(take(&list, ","));
}

static uk_tf_parameter read_parameter(uk_arena *arena, uk_bytes word) {
  static const char *const kinds[UK_ATTRIBUTE_KIND_COUNT] = {
      [UK_ATTRIBUTE_FLOAT] = "float",   [UK_ATTRIBUTE_INT] = "int",      [UK_ATTRIBUTE_STRING] = "string",
      [UK_ATTRIBUTE_TENSOR] = "tensor", [UK_ATTRIBUTE_TYPE] = "type",    [UK_ATTRIBUTE_BOOL] = "bool",
      [UK_ATTRIBUTE_SHAPE] = "shape",   [UK_ATTRIBUTE_FUNCTION] = "func"};
  uk_tf_parameter self = {.name = take(&word, ":")};
  for (uint8_t kind = 0; !self.kind && kind < UK_ATTRIBUTE_KIND_COUNT; kind++)
    if (kinds[kind] && accept(&word, kinds[kind])) self.kind = kind;
  self.is_list = accept(&word, "[]");
  self.has_minimum = accept(&word, ">=");
  if (self.has_minimum) self.minimum = strtoll(take_until(&word, "{=").at, NULL, 10);
  if (accept(&word, "{")) read_allowed(arena, take(&word, "}"), &self);
  self.has_default = accept(&word, "=");
  self.fallback = (uk_attribute){.kind = self.kind, .is_list = self.is_list, .states_kind = true};
  if (self.has_default) read_default(arena, word, &self.fallback);
  return self;
}

uint32_t uk_tf_find_parameter(const uk_tf_operator *self, uk_bytes name) {
  for (uint32_t i = 0; i < self->parameters.count; i++)
    if (uk_bytes_equal(self->parameters.at[i].name, name)) return i;
  return UK_NONE;
}

/* Adds, replaces or drops each. */
static void read_parameters(uk_arena *arena, uk_bytes words, uk_tf_operator *self) {
  UK_RESERVE(arena, self->parameters, 1);
  while (words.length > 0) {
    uk_bytes word = take(&words, " ");
    if (accept(&word, "-")) {
      uk_tf_parameter *dropped = &self->parameters.at[uk_tf_find_parameter(self, word)];
      memmove(dropped, dropped + 1,
              (size_t)(self->parameters.at + --self->parameters.count - dropped) * sizeof *dropped);
      continue;
    }
    uk_tf_parameter parameter = read_parameter(arena, word);
    uint32_t known = uk_tf_find_parameter(self, parameter.name);
    if (known == UK_NONE)
      UK_PUSH(arena, self->parameters, parameter);
    else
      self->parameters.at[known] = parameter;
  }
}

static uk_tf_argument read_argument(const uk_tf_operator *owner, uk_bytes word) {
  uk_tf_argument self = {.name = take(&word, ":"), .type_attribute = UK_NONE, .count_attribute = UK_NONE};
  self.is_reference = accept(&word, "&");
  if (memchr(word.at, '*', word.length)) self.count_attribute = uk_tf_find_parameter(owner, take(&word, "*"));
  if (accept(&word, "$")) {
    self.element = (uint8_t)uk_element_named(word);
  } else {
    self.type_attribute = uk_tf_find_parameter(owner, word);
    self.is_type_list = owner->parameters.at[self.type_attribute].is_list;
  }
  return self;
}

static void read_arguments(uk_arena *arena, uk_bytes words, uk_tf_operator *self) {
  self->removed_in = accept(&words, "!") ? (uint32_t)strtol(take(&words, " ").at, NULL, 10) : UK_NONE;
  for (uk_bytes word = take(&words, " "); !uk_bytes_are(word, ">"); word = take(&words, " "))
    UK_PUSH(arena, self->inputs, read_argument(self, word));
  while (words.length > 0) UK_PUSH(arena, self->outputs, read_argument(self, take(&words, " ")));
}

/* "1.14" or "1.10-2.19". The names of releases sort as their numbers do. */
static bool spans(uk_bytes range, uk_tf_release release) {
  uk_bytes name = uk_bytes_of(releases[release].name), first = take(&range, "-");
  return uk_bytes_compare(first, name) <= 0 && uk_bytes_compare(name, range.length ? range : first) <= 0;
}

const uk_tf_operator *uk_tf_operator_named(uk_arena *arena, uk_bytes name, uk_tf_release release) {
  uk_tf_operator self = {0};
  uk_bytes lines = lines_about(name), arguments = uk_bytes_of(">");
  for (uk_bytes line; next_line(&lines, name, &line) && !uk_bytes_are(line, "contrib");) {
    uk_bytes range = take(&line, " ");
    if (!accept(&line, "~")) {
      arguments = take(&line, ";");
      self.parameters.count = 0;
    }
    accept(&line, " ");
    read_parameters(arena, line, &self);
    if (!spans(range, release)) continue;
    read_arguments(arena, arguments, &self);
    return memcpy(UK_NEW(arena, uk_tf_operator, 1), &self, sizeof self);
  }
  return NULL;
}

bool uk_tf_is_operator(uk_bytes name) { return lines_about(name).length > 0; }

bool uk_tf_is_contrib_operator(uk_bytes name) {
  uk_bytes lines = lines_about(name);
  for (uk_bytes line; next_line(&lines, name, &line);)
    if (uk_bytes_are(line, "contrib")) return true;
  return false;
}

bool uk_tf_is_public_word(uk_bytes word) {
  if (uk_bytes_start(word, "list(") && word.at[word.length - 1] == ')')
    word = (uk_bytes){word.at + strlen("list("), word.length - strlen("list()")};
  for (const char *at = table_text; *at;) {
    size_t length = strcspn(at, " :,{}[>=\n");
    if (!uk_is_digit(*at) && uk_bytes_equal((uk_bytes){at, length}, word)) return true;
    at += length + 1;
  }
  return false;
}

const char *uk_tf_nearest_operator(uk_arena *arena, uk_bytes name) {
  enum { LONGEST = 100 };
  uk_suggestion meant = {.word = name};
  const char *best = NULL;
  for (uk_bytes lines = table; lines.length > 0 && name.length < LONGEST;) {
    uk_bytes line = take(&lines, "\n"), word = take(&line, " ");
    if (!uk_is_letter(word.at[0]) || word.length >= LONGEST || !spans(take(&line, " "), UK_TF_NEWEST)) continue;
    char candidate[LONGEST] = {0};
    uk_suggest(&meant, memcpy(candidate, word.at, word.length));
    if (meant.best == candidate) meant.best = best = uk_bytes_copy(arena, word).at;
  }
  return best;
}
