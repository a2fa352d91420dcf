/* What inference needs to know of a format. */
#ifndef UK_INFER_OPS_H
#define UK_INFER_OPS_H

#include "infer/context.h"

/* The walk may start again from nothing, with its findings, repairs and notices taken back: see infer.c. So a format
 * keeps what it learns in its state, and nowhere else. */
typedef struct uk_infer_ops {
  /* The targets that UK_BY_CHECKER and UK_BY_RUNTIME stand for. A format with one consumer reports UK_BY_BOTH. */
  unknot_target checker, runtime;
  const char *unsqueeze; /* the operator that adds an axis, for advice */
  /* Its declarations are held against what is inferred (stale-type, stale-shape), and fill in what is not. */
  bool checks_declarations;
  /* If not 0, a node of the main graph may take the outputs of an earlier one that is like it: see memos.h. This
   * is the tag of the fields that hold its attributes. Only for a binary format whose rules
   * look beyond a node's facts and attributes only to report a fault, or through uk_input_definition. */
  uint32_t attribute_tag;
  /* Optional, for a format of which that holds only at some nodes: whether it does at this one. */
  bool (*may_repeat)(void *state, uint32_t node);

  bool keeps_open_references; /* a reference to an attribute that the call does not give stays, and is not left out */

  /* Optional. Before the walk; returns the contexts' `state`, in the diagnosis's arena. */
  void *(*begin)(uk_diagnosis *diagnosis);
  /* Checks a node and fills in its outputs. It comes after the nodes that it reads, but for a loop's back edge, whose
   * fact is unknown. So is that of an undefined input, and of one on a cycle. NULL if the format infers nothing. */
  void (*node)(uk_context *context);
  /* Optional. Whether to walk a scope as a trial once more before its visit, as a loop that is a cycle of nodes needs.
   */
  bool (*needs_trial)(void *state, uint32_t scope, uint32_t trials_so_far);
  /* Optional. After the walk, when infer/infer.h answers. */
  void (*end)(uk_diagnosis *diagnosis, void *state);

  /* For a format whose nodes have ports: the one that a use reads, or UK_NONE. Its producer has been visited. */
  uint32_t (*port)(uk_diagnosis *diagnosis, void *state, uk_ref use);
  /* Optional. The name by which a port is read. */
  uk_bytes (*port_name)(uk_arena *arena, const uk_model *model, uint32_t node, uint32_t port);
  /* Optional. The input that a caller may also know by this name, such as a signature's, or UK_NONE. */
  uk_ref (*input_named)(const uk_model *model, uk_bytes name);
  /* Optional. Whether an input of one element type may be fed another. */
  bool (*takes_element)(const uk_model *model, uk_element declared, uk_element fed);
  /* Optional. Whether the caller may feed an input that has an initializer. */
  bool (*defaults_can_be_fed)(const uk_model *model);
  /* Optional. Whether the checker and the runtime compare this node's sizes when they load the model, where they know
   * them. A clash is then an error even in a branch that does not run. */
  bool (*compares_sizes_at_load)(const uk_context *context);
  /* Optional. A node's operator as its version defines it, in lines, as shown; NULL if it is unknown. */
  const char *(*signature)(uk_arena *arena, uk_model *model, uint32_t node);
} uk_infer_ops;

#endif
