/* The readers whose input is, or comes with, a file beside the model. */
#include "subject.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

typedef struct contents {
  const uint8_t *bytes;
  size_t size;
} contents;

/* Every file beside the model has the same contents. */
static unknot_side_file_kind look(void *context, const char *location, uint64_t *size) {
  REQUIRE(location[0] != '/' && strncmp(location, "../", 3) != 0 && !strstr(location, "/../"));
  *size = ((const contents *)context)->size;
  return UNKNOT_SIDE_FILE_REGULAR;
}

static bool read_range(void *context, const char *location, uint64_t offset, void *buffer, size_t length) {
  (void)location;
  const contents *file = context;
  REQUIRE(offset <= file->size && length <= file->size - offset);
  memcpy(buffer, file->bytes + offset, length);
  return true;
}

static unknot_verdict check_beside(contents model_file, contents side_file) {
  unknot_source source = {.struct_size = sizeof source,
                          .length = model_file.size,
                          .bytes = model_file.bytes,
                          .context = &side_file,
                          .side_file = look,
                          .read_side_file = read_range};
  unknot_model *model = NULL;
  unknot_report *report = NULL;
  uint64_t choices = choices_of(side_file.bytes, side_file.size);
  REQUIRE(unknot_model_read(&source, &model, NULL) == UNKNOT_OK);
  REQUIRE(unknot_check(model, NULL, &report, NULL) == UNKNOT_OK);
  require_renders(report, choose(&choices, UINT32_MAX));
  unknot_verdict verdict = unknot_report_verdict(report);
  unknot_report_free(report);
  unknot_model_free(model);
  return verdict;
}

void fuzz_tfjs(const uint8_t *data, size_t size) {
  (void)check_beside((contents){data, size}, (contents){data, size});
  fuzz_check(data, size);
}

static uint8_t *put_number(uint8_t *at, uint64_t number, size_t width) {
  for (size_t i = 0; i < width; i++) *at++ = (uint8_t)(number >> 8 * i);
  return at;
}

/* A varint of three bytes. */
static uint8_t *put_offset(uint8_t *at, size_t offset) {
  return put_number(at, (offset & 0x7f) | (offset << 1 & 0x7f00) | (offset << 2 & 0x7f0000) | 0x8080, 3);
}

/* Ends the block from `start` to `at`: no restart offsets, no compression, and the masked CRC-32C. */
static uint8_t *end_block(const uint8_t *start, uint8_t *at) {
  at = put_number(at, 0, 5);
  uint32_t crc = UINT32_MAX;
  for (; start < at; start++) {
    crc ^= *start;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0x82f63b78U : 0);
  }
  crc = ~crc;
  return put_number(at, (crc >> 15 | crc << 17) + 0xa282ead8U, 4);
}

/* No mutation gets past a checksum, so the bytes are also tried as the entries of an otherwise sound index. */
void fuzz_checkpoint(const uint8_t *data, size_t size) {
  enum { SPARE = 128, LARGEST = 1 << 20, COUNT_BYTES = 4, LISTING_BYTES = 9, HANDLES_BYTES = 40 };
  static const char text[] = "meta_graphs { saver_def { version: V2 } graph_def { node { name: 'n' op: 'NoOp' } } }";
  const contents saved_model = {(const uint8_t *)text, sizeof text - 1};
  REQUIRE(check_beside(saved_model, (contents){data, size}) != UNKNOT_VERDICT_UNREADABLE);
  if (size == 0 || size > LARGEST) return;

  uint8_t *index = calloc(size + SPARE, 1);
  REQUIRE(index);
  memcpy(index, data, size);
  uint8_t *listing = end_block(index, index + size);
  uint8_t *footer = end_block(listing, put_offset(put_offset(put_number(listing, 6 << 16, 3), 0), size + COUNT_BYTES));
  put_offset(put_offset(footer + 2, (size_t)(listing - index)), LISTING_BYTES + COUNT_BYTES);
  uint8_t *end = put_number(footer + HANDLES_BYTES, 0xdb4775248b80fb57U, 8);
  REQUIRE(check_beside(saved_model, (contents){index, (size_t)(end - index)}) != UNKNOT_VERDICT_UNREADABLE);
  free(index);
}
