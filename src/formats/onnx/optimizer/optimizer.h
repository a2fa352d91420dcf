/* Valid patterns on which ONNX Runtime's graph optimizer fails. A file has one, with its repair. */
#ifndef UK_FORMATS_ONNX_OPTIMIZER_OPTIMIZER_H
#define UK_FORMATS_ONNX_OPTIMIZER_OPTIMIZER_H

#include "formats/onnx/repairs/draft.h"

/* What the searches ask of a model. The lists are made when they are first needed. */
typedef struct uk_onnx_matcher {
  uk_model *model;
  uk_onnx_survey survey;
  struct uk_onnx_readers {
    uint32_t count;                      /* a graph's output counts too */
    uint32_t last;                       /* a node, or UK_NONE for a graph's output */
  } * readers;                           /* by uk_definition_index */
  struct uk_onnx_half_graph *half_graph; /* see layer_norm.c */
} uk_onnx_matcher;

typedef struct uk_onnx_optimizer_fault {
  const char *op; /* of the node that the finding points at */
  bool (*matches)(uk_onnx_matcher *matcher, uint32_t node);
  uint8_t since, until; /* minor versions: the first with the fault, and the first without; 0 for an open end */
  bool is_cpu_only, is_browser_only;
  const char *what;    /* follows the node */
  const char *message; /* the runtime's own; NULL if it loads the model, and computes something else */
  const char *pass;    /* as disabled_optimizers takes it */
  const char *level;   /* the highest graphOptimizationLevel without the fault */

  const uk_repair_kind *repair; /* its subject is the node */
  bool (*can_repair)(uk_onnx_survey *survey, uint32_t node);
  const char *effect;
} uk_onnx_optimizer_fault;

extern const uk_onnx_optimizer_fault uk_onnx_relu_clip_fault, uk_onnx_layer_norm_fault, uk_onnx_outer_scale_fault,
    uk_onnx_outer_blocks_fault, uk_onnx_outer_zero_point_fault, uk_onnx_rank_range_fault;

/* All of these take UK_NONE, and give false or UK_NONE. `ops` are standard operators, with spaces between. */
bool uk_onnx_node_is(const uk_model *model, uint32_t node, const char *ops);
uk_ref uk_onnx_operand(const uk_model *model, uint32_t node, uint32_t input);
uint32_t uk_onnx_count_readers(uk_onnx_matcher *self, uk_ref definition);
/* The one node that reads a node's first output, if it is among `ops` and in the same graph. */
uint32_t uk_onnx_only_reader(uk_onnx_matcher *self, uint32_t node, const char *ops);
/* Whether a value is stored, or the runtime folds it into a constant. Errs towards no. */
bool uk_onnx_is_folded(uk_onnx_matcher *self, uk_ref definition);
int64_t uk_onnx_node_integer(uk_onnx_matcher *self, uint32_t node, const char *attribute, int64_t fallback);

static inline const uk_fact *uk_onnx_operand_fact(const uk_onnx_matcher *self, uint32_t node, uint32_t input) {
  return uk_fact_of(self->survey.inference, uk_onnx_operand(self->model, node, input));
}

#endif
