#include "base/printer.h"

enum { PART_SIZE = 64 * 1024, SHORT_NAME = 128 };

static void switch_color(uk_printer *self, uk_color color, bool begins) {
  static const char *const codes[] = {"\033[0m",    "\033[1m",    "\033[2m",   "\033[1;31m",
                                      "\033[1;33m", "\033[1;32m", "\033[1;34m"};
  if (self->has_color && color != UK_PLAIN) uk_put(&self->text, codes[begins ? color : UK_PLAIN]);
}

void uk_write(uk_printer *self, uk_color color, const char *words) {
  switch_color(self, color, true);
  uk_put(&self->text, words);
  switch_color(self, color, false);
  if (self->text.count > 0 && self->text.at[self->text.count - 1] == '\n') uk_printer_drain(self);
}

void uk_write_escaped(uk_printer *self, uk_color color, const char *text) {
  switch_color(self, color, true);
  uk_put_escaped(&self->text, uk_bytes_of(text));
  switch_color(self, color, false);
}

void uk_write_name(uk_printer *self, uk_color color, const char *name) {
  uk_write_escaped(self, color, strlen(name) <= SHORT_NAME ? name : uk_show(self->text.arena, uk_bytes_of(name)));
}

void uk_write_line(uk_printer *self, const char *lead, uk_color color, const char *text) {
  if (!text || !*text) return;
  uk_write(self, UK_PLAIN, lead);
  uk_write_escaped(self, color, text);
  uk_write(self, UK_PLAIN, "\n");
}

void uk_write_padding(uk_printer *self, size_t width, size_t column) {
  static const char spaces[] = "                ";
  for (; width < column; width += sizeof spaces - 1)
    uk_append(&self->text, (uk_bytes){spaces, UK_MIN(column - width, sizeof spaces - 1)});
}

size_t uk_width(const char *text) {
  size_t width = uk_printable_prefix(uk_bytes_of(text));
  for (text += width; *text; text++) width += (*text & 0xc0) != 0x80;
  return width;
}

void uk_printer_drain(uk_printer *self) {
  if (self->text.count >= PART_SIZE) uk_printer_flush(self);
}

void uk_printer_flush(uk_printer *self) {
  if (!self->sink || self->text.count == 0) return;
  if (!self->sink(self->context, uk_text_string(&self->text), self->text.count))
    uk_fail(self->text.arena->job, UNKNOT_IO_ERROR, "the report could not be written");
  self->text.count = 0;
}
