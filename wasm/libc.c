/* Functions that take the place of Emscripten's own. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* emmalloc's does not check the product. */
void *calloc(size_t count, size_t size) {
  size_t total = 0;
  void *memory = __builtin_mul_overflow(count, size, &total) ? NULL : malloc(total);
  return memory ? memset(memory, 0, total) : NULL;
}

static inline __attribute__((always_inline)) uint64_t word_at(const unsigned char *bytes) {
  uint64_t word = 0;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

static inline __attribute__((always_inline)) void put_word(unsigned char *bytes, uint64_t word) {
  __builtin_memcpy(bytes, &word, sizeof word);
}

/* An engine runs memory.copy and memory.fill by a call out of WebAssembly, which pays only for this many bytes. */
enum { LEAST_BULK = 192 };

void *memcpy(void *restrict to, const void *restrict from, size_t length) {
  unsigned char *a = to;
  const unsigned char *b = from;
  if (length >= LEAST_BULK) return __builtin_memcpy(to, from, length);
  for (size_t i = 0; length < 8 && i < length; i++) a[i] = b[i];
  for (size_t i = 0; i + 8 < length; i += 8) put_word(a + i, word_at(b + i));
  if (length >= 8) put_word(a + length - 8, word_at(b + length - 8));
  return to;
}

void *memset(void *to, int byte, size_t length) {
  unsigned char *a = to;
  uint64_t word = (unsigned char)byte * UINT64_C(0x0101010101010101);
  if (length >= LEAST_BULK) return __builtin_memset(to, byte, length);
  for (size_t i = 0; length < 8 && i < length; i++) a[i] = (unsigned char)byte;
  for (size_t i = 0; i + 8 < length; i += 8) put_word(a + i, word);
  if (length >= 8) put_word(a + length - 8, word);
  return to;
}

/* musl's goes a byte at a time unless both sides are aligned, which names in a file are not. */
int memcmp(const void *left, const void *right, size_t length) {
  const unsigned char *a = left, *b = right;
  size_t i = 0;
  while (length - i >= 8 && word_at(a + i) == word_at(b + i)) i += 8;
  if (length >= 8 && length - i < 8 && word_at(a + length - 8) == word_at(b + length - 8)) return 0;
  while (i < length && a[i] == b[i]) i++;
  return i < length ? a[i] - b[i] : 0;
}
