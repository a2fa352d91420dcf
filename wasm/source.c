/* A byte source whose callbacks are JavaScript's. */
#include "js.h"

#include <stdlib.h>
#include <string.h>

typedef struct js_source {
  unknot_source source;
  uint32_t id;
  char name[];
} js_source;

static uint32_t id_of(const void *context) { return ((const js_source *)context)->id; }

static bool read_range(void *context, uint64_t offset, void *buffer, size_t length) {
  return uk_js_on_read(id_of(context), (double)offset, buffer, length);
}

static bool report_progress(void *context, uint64_t done, uint64_t total) {
  return uk_js_on_progress(id_of(context), (double)done, (double)total);
}

static unknot_side_file_kind look_at_side_file(void *context, const char *location, uint64_t *size) {
  double found_size = 0;
  unknot_side_file_kind kind = uk_js_on_side_file(id_of(context), location, &found_size);
  *size = (uint64_t)found_size;
  return kind;
}

static bool read_side_file(void *context, const char *location, uint64_t offset, void *buffer, size_t length) {
  return uk_js_on_read_side_file(id_of(context), location, (double)offset, buffer, length);
}

unknot_source *uk_js_source_new(uint32_t id, const char *name, double length, bool has_side_files) {
  size_t name_size = name ? strlen(name) + 1 : 0;
  js_source *self = malloc(sizeof *self + name_size);
  if (!self) return NULL;
  self->id = id;
  self->source = (unknot_source){
      .struct_size = sizeof self->source,
      .name = name ? memcpy(self->name, name, name_size) : NULL,
      .length = (uint64_t)length,
      .context = self,
      .read = read_range,
      .progress = report_progress,
      .side_file = has_side_files ? look_at_side_file : NULL,
      .read_side_file = has_side_files ? read_side_file : NULL,
  };
  return &self->source;
}
