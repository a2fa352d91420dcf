/* A planned change of one domain's opset. Every way to a new opset, in fix and in convert, is such a plan. */
#ifndef UK_FORMATS_ONNX_OPSETS_PLAN_H
#define UK_FORMATS_ONNX_OPSETS_PLAN_H

#include "formats/onnx/opsets/recipes.h"

typedef struct uk_onnx_plan {
  uk_onnx_domain domain;
  uk_name name;                  /* of the domain */
  int64_t from, to;              /* the model's opset */
  uint8_t *written_for;          /* by node: the opset whose form it has, if not its own */
  bool *lacks_kernel;            /* by node: it has no CPU kernel now, and is to get one */
  const bool *is_cast;           /* by node: a Cast reads its result */
  const uk_inference *inference; /* that the plan rests on */
  bool keeps_kernels;            /* a node that has a CPU kernel must have one afterwards */
  bool may_add_nodes;            /* else each node stays one node of its operator */
} uk_onnx_plan;

/* With no `to` yet, in the diagnosis's arena. NULL if the model imports no version of the domain. */
uk_onnx_plan *uk_onnx_plan_new(uk_onnx_survey *survey, uk_onnx_domain domain);
/* A plan that brings the standard domain to an opset with the same meaning, node for node, or NULL if there is none. */
const uk_onnx_plan *uk_onnx_plan_opset(uk_onnx_survey *survey, int64_t opset);

/* The convert command, for the target of these settings. */
uk_action uk_onnx_convert_action(uk_arena *arena, const uk_settings *settings, int64_t opset);
/* By the target, or with none, by the newest ONNX Runtime. */
int64_t uk_onnx_newest_opset_taken(const uk_onnx_state *state, uk_onnx_domain domain);
/* The version that a node's model or function imports. */
int64_t uk_onnx_own_opset(const uk_model *model, uint32_t node);
uk_onnx_schemas uk_onnx_history_of(const uk_model *model, const uk_onnx_plan *plan, uint32_t node);
/* uk_onnx_carry, from the opset that the node is written for. */
const char *uk_onnx_convert_to(uk_onnx_draft *draft, const uk_onnx_plan *plan, int64_t to);

/* Why the model can have no other opset at all, as a sentence, or NULL. */
const char *uk_onnx_opset_is_pinned(const uk_model *model);
/* Makes a node's draft what the plan makes of it. Gives the reason if it cannot. */
const char *uk_onnx_plan_node(uk_onnx_draft *draft, const uk_onnx_plan *plan, int64_t to);
/* The reason that a node keeps the whole model from an opset, in the survey's scratch arena. */
const char *uk_onnx_obstacle(uk_onnx_survey *survey, const uk_onnx_plan *plan, uint32_t node, int64_t to);
/* The first node from `start` on that has one, or UK_NONE. */
uint32_t uk_onnx_next_obstacle(uk_onnx_survey *survey, const uk_onnx_plan *plan, uint32_t start, int64_t to);

/* Runs through the opsets of a range by their distance from `start`, the higher first. */
#define UK_EACH_OPSET(opset, start, oldest, newest)                                                                    \
  for (int64_t attempt = 0, opset = (start); attempt <= 2 * (int64_t)(newest);                                         \
       attempt++, (opset) = (start) + (attempt % 2 ? attempt / 2 + 1 : -attempt / 2))                                  \
    if ((opset) >= (oldest) && (opset) <= (newest))

/* Sets the imports to plan->to, and converts every node. `code` is that of the finding that this cures. */
void uk_onnx_carry_out(uk_round *round, const uk_onnx_plan *plan, uk_code code);
void uk_onnx_set_ir_version(uk_round *round, int64_t version, uk_code code);

/* The detail of both is the plan. */
extern const uk_repair_kind uk_repair_set_opset;    /* the domain */
extern const uk_repair_kind uk_repair_convert_node; /* a node, which is converted to its own opset */

#endif
