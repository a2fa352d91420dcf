/* The characters of the text format: blanks, strings and brackets. */
#include "base/limits.h"
#include "wire/text_format.h"

static bool ends_line(const uk_source *source, uint64_t at) {
  const char *text = source->window;
  return text[at] == '\n' || (text[at] == '\r' && (at + 1 == source->from.length || text[at + 1] != '\n'));
}

static uint32_t count_line_ends(const uk_source *source, uint64_t start, uint64_t end) {
  uint32_t count = 0;
  for (uint64_t i = start; i < end; i++) count += ends_line(source, i);
  return count;
}

uint32_t uk_text_line(uk_source *source, uint64_t offset) {
  enum { BLOCK = 1024 };
  uk_ids *lines = &source->text->lines;
  uint64_t block = offset / BLOCK;
  if (lines->count == 0) UK_PUSH(source->arena, *lines, 1);
  for (uint64_t i = lines->count; i <= block; i++)
    UK_PUSH(source->arena, *lines, lines->at[i - 1] + count_line_ends(source, (i - 1) * BLOCK, i * BLOCK));
  return lines->at[block] + count_line_ends(source, block * BLOCK, offset);
}

static _Noreturn void refuse(uk_source *source, uint64_t offset, uk_cause cause, const char *fault) {
  uint32_t column = 1;
  for (uint64_t i = offset; i > source->text->start && !ends_line(source, i - 1); i--)
    column += (source->window[i - 1] & 0xc0) != 0x80;
  uint32_t line = source->text->fault_line = uk_text_line(source, offset);
  uk_refuse(source->arena->job, cause, "line %u, column %u: %s", line, column, fault);
}

void uk_text_fail(uk_source *source, uint64_t offset, const char *fault) { refuse(source, offset, UK_DAMAGED, fault); }

uint64_t uk_text_skip_blank(const uk_source *source, uint64_t at, uint64_t end) {
  const char *text = source->window;
  for (; at < end; at++) {
    if (text[at] == '#') {
      const char *newline = memchr(text + at, '\n', (size_t)(end - at));
      if (!newline) return end;
      at = (uint64_t)(newline - text);
    } else if (!uk_is_space(text[at])) {
      break;
    }
  }
  return at;
}

uint64_t uk_text_skip_string(uk_source *source, uint64_t at) {
  const char *text = source->window;
  uint64_t end = source->from.length, i = at + 1;
  for (; i < end && text[i] != '\n'; i++) {
    if (text[i] == text[at]) return i + 1;
    i += text[i] == '\\';
  }
  uk_text_fail(source, at,
               i < end ? "this string is not closed before the end of its line"
                       : "the file is cut short: it ends inside this string");
}

static void pair_brackets(uk_source *source) {
  uk_pairs *brackets = &source->text->brackets;
  const char *text = source->window;
  uint32_t open[UK_MAX_NESTING], depth = 0, end = (uint32_t)source->from.length;
  bool has_bare_returns = !memchr(text, '\n', end) && memchr(text, '\r', end);
  for (uint32_t at = source->text->start; at < end; at++) {
    switch (text[at]) {
    case '#':
      if (has_bare_returns)
        uk_text_fail(source, at,
                     "lines end in CR alone, so this comment swallows the rest of the file: save it with LF or CRLF");
      at = (uint32_t)uk_text_skip_blank(source, at, end) - 1;
      break;
    case '"':
    case '\'': at = (uint32_t)uk_text_skip_string(source, at) - 1; break;
    case '/': uk_text_fail(source, at, "comments start with #, and a name with a slash needs quotes");
    case '[': /* the name of an Any, such as [type.googleapis.com/x.Y], holds the format's only bare slashes */
      while (at + 1 < end && (uk_is_letter(text[at + 1]) || text[at + 1] == '.' || text[at + 1] == '/')) at++;
      break;
    case '{':
    case '<':
      if (depth == UK_MAX_NESTING)
        refuse(source, at, UK_PAST_LIMIT,
               uk_format(source->arena, "messages nest past the limit of %d", UK_MAX_NESTING));
      open[depth++] = brackets->count;
      UK_PUSH(source->arena, *brackets, (uk_pair){at, 0});
      break;
    case '}':
    case '>':
      if (depth == 0 || text[brackets->at[open[depth - 1]].key] != (text[at] == '}' ? '{' : '<'))
        uk_text_fail(source, at, "this bracket closes nothing");
      brackets->at[open[--depth]].item = at;
      break;
    default: break;
    }
  }
  if (depth > 0)
    uk_text_fail(source, brackets->at[open[depth - 1]].key,
                 "this bracket is never closed: its partner is missing, or the file is cut short");
}

void uk_text_begin(uk_source *source) {
  if (source->from.length > UK_MAX_PROTOBUF)
    uk_refuse(source->arena->job, UK_PAST_LIMIT, "the file is text, and larger than the limit of 2 GiB");
  uk_bytes whole = uk_source_load(source);
  source->text = UK_NEW(source->arena, uk_text_index, 1);
  source->text->start = uk_bytes_start(whole, UK_BYTE_ORDER_MARK) ? sizeof UK_BYTE_ORDER_MARK - 1 : 0;
  source->text->decoded.arena = source->arena;
  pair_brackets(source);
}

/* Reads from `least` to `most` digits at *at. Returns UK_NONE if there are too few. */
static uint32_t read_digits(const char **at, uint32_t base, int least, int most) {
  uint32_t value = 0;
  for (int count = 0; count < most; count++, ++*at) {
    char c = uk_lower(**at);
    uint32_t digit = uk_is_digit(c) ? (uint32_t)(c - '0') : uk_is_letter(c) ? (uint32_t)(c - 'a' + 10) : base;
    if (digit >= base) return count < least ? UK_NONE : value;
    value = value * base + digit;
  }
  return value;
}

static void put_byte(uk_text *out, uint32_t byte) { UK_PUSH(out->arena, *out, (char)byte); }

static void put_code_point(uk_text *out, uint32_t code) {
  int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  put_byte(out, following ? 0xff80U >> following | code >> 6 * following : code);
  while (following-- > 0) put_byte(out, 0x80 | (code >> 6 * following & 0x3f));
}

/* Decodes the escape after the backslash at `at`, inside a closed string. Returns its end, or NULL if it is bad. */
static const char *put_escape(uk_text *out, const char *at) {
  static const char letters[] = "abfnrtv\\?'\"", meanings[] = "\a\b\f\n\r\t\v\\?'\"";
  char kind = *++at;
  const char *letter = memchr(letters, kind, sizeof letters - 1);
  if (letter) {
    put_byte(out, (uint32_t)meanings[letter - letters]);
    return at + 1;
  }
  if (kind != 'u' && kind != 'U') {
    bool hex = uk_lower(kind) == 'x';
    at += hex;
    uint32_t byte = read_digits(&at, hex ? 16 : 8, 1, hex ? 2 : 3);
    put_byte(out, byte);
    return byte == UK_NONE ? NULL : at;
  }
  at++;
  int width = kind == 'u' ? 4 : 8;
  uint32_t code = read_digits(&at, 16, width, width);
  if (code >= 0xd800 && code < 0xdc00 && at[0] == '\\' && at[1] == 'u') {
    const char *after = at + 2;
    uint32_t low = read_digits(&after, 16, 4, 4);
    if (low >= 0xdc00 && low < 0xe000) {
      code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
      at = after;
    }
  }
  put_code_point(out, code);
  return code > 0x10ffff ? NULL : at;
}

/* Returns the length. Unless it `keeps` the bytes, `decoded` holds only the last few. */
static uint64_t decode(uk_source *source, uk_span value, bool keeps) {
  const char *text = source->window;
  uk_text *out = &source->text->decoded;
  uint64_t dropped = out->count = 0;
  for (uint64_t start = value.start; start < value.end;) {
    const char *at = text + start + 1;
    while (*at != text[start]) {
      const char *next = at + 1;
      if (*at == '\\')
        next = put_escape(out, at);
      else
        put_byte(out, (unsigned char)*at);
      if (!next) uk_text_fail(source, (uint64_t)(at - text), "this is not a valid escape");
      at = next;
      if (keeps) continue;
      dropped += out->count;
      out->count = 0;
    }
    start = uk_text_skip_blank(source, (uint64_t)(at - text) + 1, value.end);
  }
  return dropped + out->count;
}

uk_bytes uk_text_decode(uk_source *source, uk_span value) {
  uk_bytes inside = uk_text_at(source, (uk_span){value.start + 1, value.end - 1});
  if (!memchr(inside.at, '\\', inside.length) && !memchr(inside.at, source->window[value.start], inside.length))
    return inside;
  size_t length = (size_t)decode(source, value, true);
  return (uk_bytes){uk_text_string(&source->text->decoded), length};
}

uint64_t uk_text_decoded_length(uk_source *source, uk_span value) { return decode(source, value, false); }
