/* The numbers that stored elements stand for. */
#ifndef UK_VALUES_ELEMENTS_H
#define UK_VALUES_ELEMENTS_H

#include "values/storage.h"

/* The loops over all the weights are plain C that compilers turn into vector instructions. On x86-64 each is built a
 * second time for AVX2, since the baseline has no minimum or maximum for most integers. */
#if defined(__x86_64__) && !defined(__AVX2__)
#define UK_HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#define UK_WIDE_VECTORS __attribute__((target("avx2")))
#else
#define UK_HAS_WIDE_VECTORS false
#define UK_WIDE_VECTORS
#endif
/* WebAssembly is built for size, which leaves a loop alone unless it has this before it. */
#ifdef __wasm_simd128__
#define UK_IN_VECTORS _Pragma("clang loop vectorize(enable)")
#else
#define UK_IN_VECTORS
#endif
#define UK_ALWAYS_INLINE inline __attribute__((always_inline))

/* A number that may lie at any address in a file's bytes. */
#define UK_UNALIGNED(type) type __attribute__((aligned(1), may_alias))

/* From this size on, a number rounds to an infinity in float16; up to that one, to 0. */
#define UK_FLOAT16_OVERFLOW 65520.0
#define UK_FLOAT16_UNDERFLOW 0x1p-25
#define UK_FLOAT16_LARGEST 65504.0

/* `bits` are those of one element, at the low end. */
double uk_element_value(uk_element element, uint64_t bits);
/* Decodes `count` elements. `first` counts from `bytes`. */
void uk_decode_elements(const uk_storage *storage, const char *bytes, size_t first, size_t count, double *numbers);

#endif
