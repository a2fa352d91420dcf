#include "base/printable.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Returns the length of the UTF-8 sequence, or 0 if it is not well formed (RFC 3629). */
static size_t decode(const unsigned char *bytes, size_t available, uint32_t *code) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  *code = bytes[0];
  if (*code < 0x80) return 1;
  size_t length = *code >= 0xf0 ? 4 : *code >= 0xe0 ? 3 : 2;
  if (*code < 0xc0 || *code > 0xf4 || length > available) return 0;
  *code &= 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    *code = *code << 6 | (bytes[i] & 0x3fU);
  }
  bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_invisible(uint32_t code) {
  return code <= 0x9f || code == 0x61c || code == 0x200b || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) || code == 0xfeff || code == 0xfffe ||
         code == 0xffff;
}

uk_character uk_next_character(const char *bytes, size_t length, bool controls) {
  uint32_t code = 0;
  size_t decoded = decode((const unsigned char *)bytes, length, &code);
  uk_character next = {.length = decoded ? decoded : 1};
  if (controls && decoded && (code == '\n' || code == '\r' || code == '\t'))
    (void)snprintf(next.escape, sizeof next.escape, "\\%c", code == '\n' ? 'n' : code == '\r' ? 'r' : 't');
  else if (!decoded || code == 0 || (controls && (code < ' ' || code == 0x7f)))
    (void)snprintf(next.escape, sizeof next.escape, "\\x%02x", (unsigned char)bytes[0]);
  else if (controls && code >= 0x80 && is_invisible(code))
    (void)snprintf(next.escape, sizeof next.escape, "\\u%04x", (unsigned)code);
  return next;
}

char *uk_printable(char *buffer, size_t size, const char *text) {
  size_t written = 0;
  for (size_t left = strlen(text); left > 0;) {
    uk_character next = uk_next_character(text, left, true);
    size_t length = next.escape[0] ? strlen(next.escape) : next.length;
    if (written + length >= size) break;
    memcpy(buffer + written, next.escape[0] ? next.escape : text, length);
    written += length;
    text += next.length;
    left -= next.length;
  }
  buffer[written] = '\0';
  return buffer;
}
