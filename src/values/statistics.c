/* Floats of one sign are in the order of their bits. So the least and the greatest bits of a block, read once as signed
 * and once as unsigned, are its extremes in every type, and one loop over integers serves them all. Only a block whose
 * extremes are out of the ordinary is then decoded. */
#include "values/statistics.h"

#include "values/elements.h"

#include <math.h>

enum { BLOCK = 8192, DECODED = 256 }; /* elements */

static void add_occurrences(uk_occurrences *self, uint64_t count, uint64_t first) {
  if (count > 0 && (self->count == 0 || first < self->first)) self->first = first;
  self->count += count;
}

static void widen_range(uk_statistics *self, double lowest, double highest, uint64_t finite) {
  if (finite == 0) return;
  if (self->finite == 0 || lowest < self->lowest) self->lowest = lowest;
  if (self->finite == 0 || highest > self->highest) self->highest = highest;
  self->finite += finite;
}

void uk_statistics_add(uk_statistics *self, double number, uint64_t times) {
  uint64_t index = self->count;
  double size = fabs(number);
  self->count += times;
  if (isnan(number)) {
    add_occurrences(&self->nans, times, index);
  } else if (isinf(number)) {
    add_occurrences(&self->infinities, times, index);
    if (number < 0) self->negative_infinities += times;
  } else {
    widen_range(self, number, number, times);
    if (size >= UK_FLOAT16_OVERFLOW) add_occurrences(&self->overflowing, times, index);
    if (size <= UK_FLOAT16_UNDERFLOW) *(size == 0 ? &self->zeros : &self->vanishing) += times;
  }
}

static void merge(void *result, const void *rest) {
  uk_statistics *self = result;
  const uk_statistics *later = rest;
  add_occurrences(&self->nans, later->nans.count, self->count + later->nans.first);
  add_occurrences(&self->infinities, later->infinities.count, self->count + later->infinities.first);
  add_occurrences(&self->overflowing, later->overflowing.count, self->count + later->overflowing.first);
  widen_range(self, later->lowest, later->highest, later->finite);
  self->count += later->count;
  self->zeros += later->zeros;
  self->negative_infinities += later->negative_infinities;
  self->vanishing += later->vanishing;
}

static double narrow(double number) {
  return fabs(number) <= UK_FLOAT16_UNDERFLOW ? 0 : UK_MAX(-UK_FLOAT16_OVERFLOW, UK_MIN(number, UK_FLOAT16_OVERFLOW));
}

uk_statistics uk_statistics_in_float16(uk_statistics self) {
  if (self.lowest <= -UK_FLOAT16_OVERFLOW) /* of two signs, one positive infinity stands for however many there are */
    self.negative_infinities += self.overflowing.count - (self.highest >= UK_FLOAT16_OVERFLOW);
  add_occurrences(&self.infinities, self.overflowing.count, self.overflowing.first);
  self.finite -= self.overflowing.count;
  self.zeros += self.vanishing;
  self.overflowing.count = self.vanishing = 0;
  self.lowest = narrow(self.lowest);
  self.highest = narrow(self.highest);
  return self;
}

/* ---- Blocks, as bits ---- */

typedef struct outline {
  uint64_t size_bits, tiny; /* given: an element's bits but for a float's sign, and the most that float16 makes 0 */
  uint64_t extremes[4];
  uint32_t zeros, tiny_ones; /* the latter include the former */
} outline;

#define DEFINE_OUTLINE(bits, counter)                                                                                  \
  static UK_ALWAYS_INLINE void outline_##bits(const char *bytes, size_t count, outline *out) {                         \
    typedef UK_UNALIGNED(uint##bits##_t) element;                                                                      \
    uint##bits##_t size_bits = (uint##bits##_t)out->size_bits, least = UINT##bits##_MAX, greatest = 0;                 \
    int##bits##_t tiny = (int##bits##_t)out->tiny, lowest = INT##bits##_MAX, highest = INT##bits##_MIN;                \
    counter zeros = 0, others = 0;                                                                                     \
    UK_IN_VECTORS for (size_t i = 0; i < count; i++) {                                                                 \
      uint##bits##_t code = ((const element *)bytes)[i];                                                               \
      int##bits##_t number = (int##bits##_t)code, size = (int##bits##_t)(code & size_bits);                            \
      least = UK_MIN(least, code);                                                                                     \
      greatest = UK_MAX(greatest, code);                                                                               \
      lowest = UK_MIN(lowest, number);                                                                                 \
      highest = UK_MAX(highest, number);                                                                               \
      zeros = (counter)(zeros + (size == 0));                                                                          \
      if ((bits) > 8) others = (counter)(others + (size > tiny));                                                      \
    }                                                                                                                  \
    *out = (outline){.extremes = {least, greatest, (uint##bits##_t)lowest, (uint##bits##_t)highest},                   \
                     .zeros = (uint32_t)zeros,                                                                         \
                     .tiny_ones = (uint32_t)(tiny ? count - others : zeros)};                                          \
  }

/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): outline_packed fills all that it counts */
DEFINE_OUTLINE(8, uint16_t)
DEFINE_OUTLINE(16, uint16_t)
DEFINE_OUTLINE(32, uint32_t)
DEFINE_OUTLINE(64, uint64_t)

/* Elements of under a byte are spread out first, each to the top of one. `count` fills whole bytes. */
static UK_ALWAYS_INLINE void outline_packed(uint32_t width, const char *bytes, size_t count, outline *out) {
  char spread[BLOCK];
  size_t length = count * width / 8;
  unsigned top = 0xff00U >> width;
  for (uint32_t place = 0; place < 8 / width; place++) {
    uint8_t factor = (uint8_t)(1 << place * width);
    UK_IN_VECTORS
    for (size_t i = 0; i < length; i++) spread[place * length + i] = (char)((uint8_t)(bytes[i] * factor) & top);
  }
  out->size_bits <<= 8 - width;
  outline_8(spread, count, out);
  for (size_t i = 0; i < UK_COUNT(out->extremes); i++) out->extremes[i] >>= 8 - width;
}

static UK_ALWAYS_INLINE void outline_any(uint32_t width, const char *bytes, size_t count, outline *out) {
  switch (width) {
  case 64: outline_64(bytes, count, out); break;
  case 32: outline_32(bytes, count, out); break;
  case 16: outline_16(bytes, count, out); break;
  case 8: outline_8(bytes, count, out); break;
  default: outline_packed(width, bytes, count, out);
  }
}

static UK_WIDE_VECTORS void outline_widely(uint32_t width, const char *bytes, size_t count, outline *out) {
  outline_any(width, bytes, count, out);
}

/* The bits of UK_FLOAT16_UNDERFLOW, in the types that reach below it. */
static uint64_t tiny_bits(uk_element element) {
  return element == UK_FLOAT64    ? 0x3e60000000000000
         : element == UK_FLOAT32  ? 0x33000000
         : element == UK_BFLOAT16 ? 0x3300
                                  : 0;
}

/* Returns false, and adds nothing, if the block has to be decoded. */
static bool add_ordinary_block(uk_statistics *self, uk_element element, const char *bytes, size_t count) {
  uint32_t width = uk_element_bits(element);
  bool is_float = uk_element_is_float(element);
  if (element == UK_FLOAT8_E8M0 || count * width % 8 != 0) return false; /* that type has no sign and no 0 */
  outline found = {.size_bits = UINT64_MAX >> (64 - width + is_float), .tiny = tiny_bits(element)};
  if (UK_HAS_WIDE_VECTORS)
    outline_widely(width, bytes, count, &found);
  else
    outline_any(width, bytes, count, &found);
  double lowest = INFINITY, highest = -INFINITY;
  for (size_t i = 0; i < UK_COUNT(found.extremes); i++) {
    double number = uk_element_value(element, found.extremes[i]);
    if (is_float && !(fabs(number) < UK_FLOAT16_OVERFLOW)) return false;
    lowest = UK_MIN(lowest, number);
    highest = UK_MAX(highest, number);
  }
  widen_range(self, lowest, highest, count);
  self->count += count;
  self->zeros += found.zeros;
  self->vanishing += found.tiny_ones - found.zeros;
  return true;
}

static void add_decoded(uk_statistics *self, const uk_slice *slice, size_t first, size_t end) {
  double numbers[DECODED];
  for (size_t count = 0; first < end; first += count) {
    count = UK_MIN(end - first, DECODED);
    uk_decode_elements(slice->storages, slice->bytes[0], first, count, numbers);
    for (size_t i = 0; i < count; i++) uk_statistics_add(self, numbers[i], slice->times);
  }
}

static void take(void *result, const uk_slice *slice) {
  const uk_storage *storage = slice->storages;
  for (size_t first = 0, count = 0; first < slice->count; first += count) {
    count = UK_MIN(slice->count - first, BLOCK);
    const char *bytes = slice->bytes[0] + first * uk_element_bits(storage->element) / 8;
    if (storage->is_affine || slice->times > 1 || !add_ordinary_block(result, storage->element, bytes, count))
      add_decoded(result, slice, first, first + count);
  }
}

const uk_measure uk_measure_statistics = {1, sizeof(uk_statistics), take, merge};
