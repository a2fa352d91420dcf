/* A round of convert that moves weights into the model's file, or out to a new side file. No weight is read: each
 * becomes a piece of the file that it lies in. The format says which tensors move, and rewrites their descriptions. */
#ifndef UK_CONVERT_REPACK_H
#define UK_CONVERT_REPACK_H

#include "convert/conversion.h"

typedef struct uk_repack {
  uk_conversion *conversion;
  uk_round round;            /* its edits' source is the draft with the side files after it */
  uk_repacking *result;      /* the report's */
  uk_name_marks parts;       /* by a side file's path: its index in result->parts, plus one */
  uk_names stored;           /* the spans that are in the new side file, */
  UK_LIST(uint64_t) offsets; /* and where each is, from the name 1 on */
  uint64_t data_length;
  const char *zeros;
  uint64_t tensors, bytes; /* that were moved */
} uk_repack;

/* Fails with UNKNOT_INVALID_ARGUMENT if the options that move weights contradict each other, or name no usable file. */
void uk_require_repack_options(uk_job *job, const unknot_convert_options *options);

/* Returns false, having refused the conversion, if the model has external data that cannot be read. */
bool uk_repack_begin(uk_repack *self, uk_conversion *conversion);
/* Where an external tensor's data lies in the edits' source. */
uk_span uk_repack_locate(const uk_repack *self, const uk_external *tensor);
/* Adds data to the new side file, aligned so that it can be mapped, and returns its offset there. The data is a span of
 * the edits' source, which is stored once however often it is given, or else `bytes`, which the report must own. */
uint64_t uk_repack_store(uk_repack *self, uk_span span, uk_bytes bytes);
/* Applies the round's edits, or refuses the conversion if the model's file would be too large. */
void uk_repack_finish(uk_repack *self);

#endif
