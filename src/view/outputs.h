/* What an item gives out, with who reads it: a node's outputs or ports, or a value itself. */
#ifndef UK_VIEW_OUTPUTS_H
#define UK_VIEW_OUTPUTS_H

#include "view/question.h"

typedef struct uk_view_output {
  uk_bytes name;
  const uk_fact *fact;
  uk_ids readers;  /* uses */
  bool is_control; /* no output at all: these readers only wait for the node */
} uk_view_output;
typedef UK_LIST(uk_view_output) uk_view_outputs;

/* A row for control readers comes last, if there are any. */
uk_view_outputs uk_outputs_of(uk_arena *arena, uk_view *view, uint32_t item);

#endif
