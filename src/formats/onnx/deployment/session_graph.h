/* A model as ONNX Runtime has it when it asks the providers: with its functions inlined, its constants folded, and the
 * rewrites done that every provider gets. */
#ifndef UK_FORMATS_ONNX_DEPLOYMENT_SESSION_GRAPH_H
#define UK_FORMATS_ONNX_DEPLOYMENT_SESSION_GRAPH_H

#include "formats/onnx/operators/support.h"

typedef enum uk_session_origin {
  UK_SESSION_COMPUTED,
  UK_SESSION_CONSTANT,
  UK_SESSION_INPUT,   /* of its graph */
  UK_SESSION_CAPTURED /* stands in a subgraph for a value further out */
} uk_session_origin;

typedef struct uk_session_value {
  const uk_fact *fact;
  uint32_t producer; /* UK_NONE unless it is computed */
  uint32_t graph;
  uint32_t readers;  /* nodes' inputs, graphs' outputs and captures */
  uint32_t stand_in; /* the last value that captured it, or 0 */
  uint8_t origin;    /* uk_session_origin */
} uk_session_value;

typedef struct uk_session_node {
  const uk_onnx_node_form *form;
  uint32_t node;                       /* of the model */
  uint32_t first_input, input_count;   /* in `inputs` */
  uint32_t first_output, output_count; /* in `values` */
  bool is_removed;
} uk_session_node;

enum { UK_SESSION_ABSENT = 0 }; /* the value of an input that is left out */

typedef struct uk_session_graph {
  uk_arena *arena;
  uk_onnx_state *state;
  UK_LIST(uk_session_node) nodes; /* of all graphs; a producer comes before its readers */
  UK_LIST(uk_session_value) values;
  uk_ids inputs;
} uk_session_graph;

/* Made when it is first asked for. NULL if the model has a cycle or an undefined name, or expands past all reason. */
const uk_session_graph *uk_onnx_session_graph(uk_onnx_state *state);

static inline uint32_t uk_session_input(const uk_session_graph *self, const uk_session_node *node, uint32_t input) {
  return input < node->input_count ? self->inputs.at[node->first_input + input] : UK_SESSION_ABSENT;
}
/* Whether it has one of these standard operators, with spaces between. */
bool uk_session_is(const uk_session_graph *self, const uk_session_node *node, const char *operators);

/* session_fusions.c */
void uk_session_fuse(uk_session_graph *self);

#endif
