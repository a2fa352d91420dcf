#include "render/pen.h"

static void dip(uk_pen *self, uk_ink ink, bool begins) {
  static const char *const codes[] = {"\033[0m",    "\033[1m",    "\033[2m",   "\033[1;31m",
                                      "\033[1;33m", "\033[1;32m", "\033[1;34m"};
  if (self->has_color && ink != UK_PLAIN) uk_put(&self->text, codes[begins ? ink : UK_PLAIN]);
}

void uk_pen_put(uk_pen *self, uk_ink ink, const char *words) {
  dip(self, ink, true);
  uk_put(&self->text, words);
  dip(self, ink, false);
}

void uk_pen_quote(uk_pen *self, uk_ink ink, const char *text) {
  dip(self, ink, true);
  uk_put_escaped(&self->text, uk_bytes_of(text));
  dip(self, ink, false);
}

void uk_pen_name(uk_pen *self, uk_ink ink, const char *name) {
  uk_pen_put(self, ink, uk_show(self->text.arena, uk_bytes_of(name)));
}

uk_ink uk_severity_ink(const char *severity) {
  return strcmp(severity, "error") == 0 ? UK_RED : strcmp(severity, "warning") == 0 ? UK_YELLOW : UK_BLUE;
}
