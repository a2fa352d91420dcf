/* The index of a checkpoint, which says where in its shards each tensor lies. */
#ifndef UK_FORMATS_TENSORFLOW_CHECKPOINT_H
#define UK_FORMATS_TENSORFLOW_CHECKPOINT_H

#include "formats/tensorflow/side_files.h"
#include "model/type.h"

#define UK_TF_VARIABLES "variables/variables"

typedef struct uk_tf_checkpoint {
  const char *damage; /* why the index does not parse, as shown; or NULL */
  bool is_read;       /* false too if it is compressed, or the caller could not read it */
  uint32_t shard_count;
  uint64_t *shard_ends; /* the bytes that each must have */
  struct uk_tf_checkpoint_total {
    uint64_t tensors, elements, bytes;
  } totals[UK_ELEMENT_COUNT];
  UK_LIST(struct uk_tf_saved_tensor) tensors; /* sorted by their keys */
} uk_tf_checkpoint;

/* `index` is present. */
const uk_tf_checkpoint *uk_tf_read_checkpoint(uk_arena *arena, const uk_model *model, uk_side_file index);

/* Unknown if it has no such tensor. */
uk_type uk_tf_saved_type(const uk_tf_checkpoint *self, uk_bytes key);

#endif
