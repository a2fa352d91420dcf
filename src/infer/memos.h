/* A model repeats its layers, so most nodes are like an earlier one: the same operator and attributes on the same
 * facts. Such a node takes that one's outputs, and is not checked again. */
#ifndef UK_INFER_MEMOS_H
#define UK_INFER_MEMOS_H

#include "infer/context.h"

enum { UK_MEMO_INPUTS = 6, UK_MEMO_OUTPUTS = 3, UK_MEMO_ATTRIBUTE_BYTES = 128 };

/* All that the outcome of a visit in the main graph rests on, unless it makes an exception of itself. */
typedef struct uk_memo_key {
  uint64_t revision; /* of what is known of sizes */
  uk_name op, domain, variant;
  uint8_t input_count, output_count, omitted_outputs, attribute_bytes;
  const uk_fact *inputs[UK_MEMO_INPUTS];
  char attributes[UK_MEMO_ATTRIBUTE_BYTES]; /* as they are in the file */
} uk_memo_key;

typedef struct uk_memo {
  uk_memo_key key;
  const uk_fact *outputs[UK_MEMO_OUTPUTS]; /* before their declarations are applied */
  bool holds;
} uk_memo;

/* One that holds for this node, or else an entry that the node's visit may fill in. NULL if the node is too large. */
uk_memo *uk_find_memo(uk_inference *self, const uk_node *node);

#endif
