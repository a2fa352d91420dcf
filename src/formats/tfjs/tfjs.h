/* TensorFlow.js graph models. A model.json holds a GraphDef as JSON, and a manifest of the weights that lie in shards
 * beside it. Reading turns the graph into binary protobuf in memory, which then takes the file's place as the model's
 * source. So all that TensorFlow's folder does holds here too, and nothing can be written back. */
#ifndef UK_FORMATS_TFJS_TFJS_H
#define UK_FORMATS_TFJS_TFJS_H

#include "formats/tensorflow/tensorflow.h"

#include <cjson/cJSON.h>

extern const uk_format_ops uk_tfjs;
/* The second is for a model that has a graph to initialize it too. */
extern const uk_container uk_tfjs_model, uk_tfjs_initialized_model;
extern const struct uk_file_ops uk_tfjs_files;
extern const struct uk_info_ops uk_tfjs_info;

typedef struct uk_tfjs_weight {
  uk_name name;
  uk_type type;
  uk_element stored;   /* another type, if it is quantized */
  double least, scale; /* of one that is quantized to integers */
  uint32_t group;
  bool has_offset; /* false behind strings, whose length only the shard tells */
  uint64_t offset;
  uint64_t elements, bytes; /* as stored; for strings the least that they can take */
  const char *fault;        /* why TensorFlow.js cannot decode it, as shown; or NULL */
} uk_tfjs_weight;

/* Weights that lie one after the other in the joined shards. */
typedef struct uk_tfjs_group {
  uk_ids paths; /* names */
  uint64_t bytes;
  bool is_inexact; /* it has strings, or a weight with a fault, so `bytes` is only the least */
  uint64_t *ends;  /* of each shard in the group's bytes, once a weight has been read; all 0 if they do not add up */
} uk_tfjs_group;

/* What a model.json has besides its graphs. */
typedef struct uk_tfjs_details {
  uk_name generated_by, converted_by;
  UK_LIST(uk_tfjs_group) groups;
  UK_LIST(uk_tfjs_weight) weights;
  uk_name_marks places; /* by name: a weight's index plus one */
} uk_tfjs_details;

static inline const uk_tfjs_details *uk_tfjs_details_of(const uk_model *model) {
  return uk_tf_details_of(model)->extension;
}

extern const struct uk_explain_ops uk_tfjs_explain;

/* Whether a file that begins so is a model.json, of a graph model or of layers. */
bool uk_tfjs_claims(uk_bytes head);
void uk_tfjs_recognize(uk_model *model, uk_bytes head);
void uk_tfjs_read(uk_model *model);

/* See model/attribute.h. */
bool uk_tfjs_constant(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor);
uk_content uk_tfjs_content(uk_arena *arena, uk_model *model, const uk_tensor *tensor);

/* These fail with UNKNOT_UNREADABLE on what has the wrong form. */
void uk_tfjs_read_manifest(uk_model *model, const cJSON *manifest, uk_tfjs_details *details);
/* Appends `object` as the binary field `tag`, whose message has `schema`. */
void uk_tfjs_put_message(uk_text *out, uint32_t tag, uk_schema *schema, const cJSON *object);

#endif
