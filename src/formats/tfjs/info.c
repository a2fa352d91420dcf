#include "formats/tfjs/tfjs.h"
#include "info/ops.h"

static void describe(uk_diagnosis *diagnosis, uk_description *description) {
  const uk_model *model = diagnosis->model;
  const uk_tfjs_details *details = uk_tfjs_details_of(model);
  uk_tf_describe_graph(diagnosis, description);
  description->producer = uk_name_bytes(model, details->converted_by);
  if (details->generated_by)
    UK_PUSH(diagnosis->arena, description->metadata,
            (uk_property){uk_bytes_of("generatedBy"), uk_name_bytes(model, details->generated_by)});
  /* The manifest knows what the weights take once they are quantized, and the graph does not. */
  memset(description->weights, 0, sizeof description->weights);
  for (uint32_t i = 0; i < details->weights.count; i++) {
    const uk_tfjs_weight *weight = &details->weights.at[i];
    if (weight->fault) continue;
    description->weights[weight->type.element].tensors++;
    description->weights[weight->type.element].elements += weight->elements;
    description->weights[weight->type.element].bytes += weight->bytes;
  }
}

const uk_info_ops uk_tfjs_info = {.describe = describe, .work = &uk_tf_work};
