#include "subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void broken_promise(const char *file, int line, const char *condition) {
  (void)fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, condition);
  abort();
}

static subject allocate(size_t size) {
  subject self = {.bytes = malloc(size ? size : 1), .size = size};
  REQUIRE(self.bytes);
  return self;
}

static subject examine(subject self) {
  unknot_source source = {.struct_size = sizeof source, .length = self.size, .bytes = self.bytes};
  REQUIRE(unknot_model_read(&source, &self.model, NULL) == UNKNOT_OK);
  REQUIRE(unknot_check(self.model, NULL, &self.report, NULL) == UNKNOT_OK);
  return self;
}

subject subject_new(const uint8_t *data, size_t size) {
  subject self = allocate(size);
  if (size) memcpy(self.bytes, data, size);
  return examine(self);
}

subject subject_written(const subject *from, const unknot_report *made) {
  size_t count = 0, size = 0;
  const unknot_piece *pieces = unknot_report_pieces(made, &count);
  REQUIRE(pieces);
  for (size_t i = 0; i < count; i++) size += pieces[i].length;
  subject self = allocate(size);
  uint8_t *end = self.bytes;
  for (const unknot_piece *piece = pieces; piece < pieces + count; end += piece++->length) {
    REQUIRE(piece->bytes || piece->offset + piece->length <= from->size);
    memcpy(end, piece->bytes ? piece->bytes : from->bytes + piece->offset, piece->length);
  }
  return examine(self);
}

void subject_free(subject *self) {
  unknot_report_free(self->report);
  unknot_model_free(self->model);
  free(self->bytes);
}

bool same_bytes(const subject *a, const subject *b) {
  return a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

static bool read_range(void *context, uint64_t offset, void *buffer, size_t length) {
  const subject *self = context;
  REQUIRE(offset <= self->size && length <= self->size - offset);
  memcpy(buffer, self->bytes + offset, length);
  return true;
}

unknot_source ranged_source(const subject *self) {
  return (unknot_source){
      .struct_size = sizeof(unknot_source), .length = self->size, .context = (void *)self, .read = read_range};
}

char *render(const unknot_report *report, unknot_format format) {
  char *text = NULL;
  REQUIRE(unknot_report_render(report, format, &text, NULL) == UNKNOT_OK);
  bool has_colours = format == UNKNOT_FORMAT_COLOR_TEXT;
  for (const unsigned char *at = (const unsigned char *)text; *at; at++)
    REQUIRE(*at >= ' ' || *at == '\n' || *at == '\t' || (has_colours && *at == '\033'));
  return text;
}

cJSON *report_tree(const unknot_report *report) {
  char *text = render(report, UNKNOT_FORMAT_JSON);
  cJSON *tree = cJSON_ParseWithOpts(text, NULL, true);
  REQUIRE(tree);
  unknot_text_free(text);
  return tree;
}

void require_renders(const unknot_report *report, uint32_t choice) {
  unknot_text_free(render(report, UNKNOT_FORMAT_TEXT));
  unknot_text_free(render(report, (unknot_format)(1 + choice % UNKNOT_FORMAT_JUNIT)));
}

uint32_t choose(uint64_t *state, uint32_t bound) {
  *state = (*state * 6364136223846793005U) + 1442695040888963407U;
  return (uint32_t)(((*state >> 32U) * bound) >> 32U);
}

uint64_t choices_of(const uint8_t *data, size_t size) {
  uint64_t state = 0;
  for (size_t i = 0; i < size; i++) state = (state ^ data[i]) * 1099511628211U;
  return state;
}

unknot_verdict verdict_of(const subject *input, unknot_target target, unknot_level only) {
  unknot_check_options options = {.struct_size = sizeof options, .target = target, .only = only};
  unknot_report *report = NULL;
  REQUIRE(unknot_check(input->model, &options, &report, NULL) == UNKNOT_OK);
  unknot_verdict verdict = unknot_report_verdict(report);
  unknot_text_free(render(report, UNKNOT_FORMAT_TEXT));
  unknot_report_free(report);
  return verdict;
}
