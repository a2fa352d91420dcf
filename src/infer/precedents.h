/* A model repeats its layers, so most nodes are like an earlier one: the same operator and attributes on the same
 * facts. Such a node takes that one's outputs, and is not checked again. */
#ifndef UK_INFER_PRECEDENTS_H
#define UK_INFER_PRECEDENTS_H

#include "infer/context.h"

enum { UK_PRECEDENT_INPUTS = 6, UK_PRECEDENT_OUTPUTS = 3, UK_PRECEDENT_ATTRIBUTE_BYTES = 128 };

/* All that the outcome of a visit in the main graph rests on, unless it makes an exception of itself. */
typedef struct uk_likeness {
  uint64_t revision; /* of what is known of sizes */
  uk_name op, domain, variant;
  uint8_t input_count, output_count, omitted_outputs, attribute_bytes;
  const uk_fact *inputs[UK_PRECEDENT_INPUTS];
  char attributes[UK_PRECEDENT_ATTRIBUTE_BYTES]; /* as they are in the file */
} uk_likeness;

typedef struct uk_precedent {
  uk_likeness likeness;
  const uk_fact *outputs[UK_PRECEDENT_OUTPUTS]; /* before their declarations are applied */
  bool holds;
} uk_precedent;

/* One that holds for this node, or else an entry that the node's visit may fill in. NULL if the node is too large. */
uk_precedent *uk_find_precedent(uk_inference *self, const uk_node *node);

#endif
