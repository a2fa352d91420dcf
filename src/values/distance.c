#include "values/distance.h"

#include "values/elements.h"
#include "wire/numbers.h"

#include <math.h>

enum { BLOCK = 512 }; /* elements */

static void merge(void *result, const void *rest) {
  uk_distance *self = result;
  const uk_distance *later = rest;
  if (self->differing == 0) self->first = later->first;
  self->differing += later->differing;
  self->not_finite += later->not_finite;
  self->largest = UK_MAX(self->largest, later->largest);
}

static UK_ALWAYS_INLINE int64_t bits_of(double number) {
  int64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

/* All but `first`, which is right only if every difference is finite. Sizes are compared as bits, since compilers make
 * no vectors of a float's maximum. */
static UK_ALWAYS_INLINE uk_distance estimate(const double *a, const double *b, size_t count) {
  int64_t largest = 0;
  uint64_t differing = 0;
  UK_IN_VECTORS
  for (size_t i = 0; i < count; i++) {
    int64_t size = bits_of(a[i] - b[i]) & INT64_MAX;
    largest = UK_MAX(largest, size);
    differing += bits_of(a[i]) != bits_of(b[i]);
  }
  return (uk_distance){.differing = differing, .largest = uk_double_from_bits((uint64_t)largest)};
}

static UK_WIDE_VECTORS uk_distance estimate_widely(const double *a, const double *b, size_t count) {
  return estimate(a, b, count);
}

static void add_element(uk_distance *self, size_t index, double difference) {
  bool is_finite = isfinite(difference);
  merge(self, &(uk_distance){1, index, !is_finite, is_finite ? fabs(difference) : 0});
}

static uk_distance measure_numbers(const double *a, const double *b, size_t count) {
  uk_distance found = UK_HAS_WIDE_VECTORS ? estimate_widely(a, b, count) : estimate(a, b, count);
  if (isfinite(found.largest)) {
    while (found.differing > 0 && bits_of(a[found.first]) == bits_of(b[found.first])) found.first++;
    return found;
  }
  found = (uk_distance){0};
  for (size_t i = 0; i < count; i++)
    if (bits_of(a[i]) != bits_of(b[i]) && !(isnan(a[i]) && isnan(b[i]))) add_element(&found, i, a[i] - b[i]);
  return found;
}

/* A double does not hold every integer of 64 bits. */
static uk_distance measure_integers(const uk_slice *slice, size_t first, size_t count) {
  uint64_t sign = slice->storages->element == UK_INT64 ? (uint64_t)1 << 63 : 0;
  uk_distance found = {0};
  for (size_t i = 0; i < count; i++) {
    uint64_t a = uk_little_endian(slice->bytes[0] + (first + i) * sizeof a, sizeof a) ^ sign;
    uint64_t b = uk_little_endian(slice->bytes[1] + (first + i) * sizeof b, sizeof b) ^ sign;
    if (a != b) add_element(&found, i, (double)(a > b ? a - b : b - a));
  }
  return found;
}

static bool are_stored_alike(const uk_storage *a, const uk_storage *b) {
  return a->element == b->element && a->is_affine == b->is_affine && a->scale == b->scale && a->offset == b->offset;
}

static bool have_same_bytes(const uk_slice *slice, size_t first, size_t count) {
  size_t width = uk_element_bits(slice->storages->element), start = first * width / 8;
  return are_stored_alike(&slice->storages[0], &slice->storages[1]) &&
         memcmp(slice->bytes[0] + start, slice->bytes[1] + start, (count * width + 7) / 8) == 0;
}

static uk_distance measure_block(const uk_slice *slice, size_t first, size_t count) {
  uk_element element = slice->storages->element;
  if (have_same_bytes(slice, first, count)) return (uk_distance){0};
  if ((element == UK_INT64 || element == UK_UINT64) && element == slice->storages[1].element)
    return measure_integers(slice, first, count);
  double numbers[2][BLOCK];
  for (size_t i = 0; i < 2; i++) uk_decode_elements(&slice->storages[i], slice->bytes[i], first, count, numbers[i]);
  return measure_numbers(numbers[0], numbers[1], count);
}

static void take(void *result, const uk_slice *slice) {
  if (have_same_bytes(slice, 0, slice->count)) return;
  for (size_t first = 0; first < slice->count; first += BLOCK) {
    uk_distance found = measure_block(slice, first, UK_MIN(slice->count - first, BLOCK));
    found.first += slice->first + first;
    found.differing *= slice->times;
    found.not_finite *= slice->times;
    merge(result, &found);
  }
}

const uk_measure uk_measure_distance = {2, sizeof(uk_distance), take, merge};
