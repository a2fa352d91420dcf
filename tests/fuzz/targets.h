/* The fuzz targets. Each takes any bytes, and aborts if the library breaks a promise on them. */
#ifndef UK_FUZZ_TARGETS_H
#define UK_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

/* check, in every format, with info, explain and diff. Its seeds and mutations decide whether it tries the wire or the
 * text reader. */
void fuzz_check(const uint8_t *data, size_t size);
void fuzz_edges(const uint8_t *data, size_t size);
/* fix, convert, and sort with a rewrite. */
void fuzz_fix(const uint8_t *data, size_t size);
void fuzz_extract(const uint8_t *data, size_t size);
/* A model.json, with shards beside it; and the index of a SavedModel's variables. */
void fuzz_tfjs(const uint8_t *data, size_t size);
void fuzz_checkpoint(const uint8_t *data, size_t size);

#endif
