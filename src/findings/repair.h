/* A repair that a rule asks for. fix makes them in rounds: see repair/fix.c. */
#ifndef UK_FINDINGS_REPAIR_H
#define UK_FINDINGS_REPAIR_H

#include "findings/rule.h"

typedef struct uk_repair uk_repair;
struct uk_round;

/* In the order in which fix goes through them. */
typedef enum uk_phase {
  UK_PHASE_ENCODING,
  UK_PHASE_DROP_FUNCTIONS,
  UK_PHASE_DROP_COPIES,
  UK_PHASE_BINDINGS,
  UK_PHASE_RENAME,
  UK_PHASE_OUTPUTS,
  UK_PHASE_NODE_FIELDS,
  UK_PHASE_REORDER,
  UK_PHASE_VERSIONS,
  UK_PHASE_OPERATORS,
  UK_PHASE_TYPES,
  UK_PHASE_SHAPES,
  UK_PHASE_DECLARATIONS
} uk_phase;

typedef struct uk_repair_kind {
  uk_phase phase;
  uint32_t step; /* its place in the phase, which no other kind has */
  /* Gets, sorted by kind and subject, the repairs of neighbouring steps that share it. Of those with one kind and
   * subject and no detail, it gets one. */
  void (*apply)(struct uk_round *round, const uk_repair *repairs, uint32_t count);
  bool is_guess; /* it rests on what was meant, so it is made only when its code is asked for */
} uk_repair_kind;

struct uk_repair {
  const uk_repair_kind *kind;
  const void *detail;
  uk_code code; /* of the finding that it cures */
  uint32_t subject;
  uint32_t number; /* its position among the repairs as they were added */
};

/* The repairs of every format, and their subjects. */
extern const uk_repair_kind uk_repair_drop_byte_order_mark;
extern const uk_repair_kind uk_repair_drop_function; /* its scope */
extern const uk_repair_kind uk_repair_drop_node;
extern const uk_repair_kind uk_repair_drop_value; /* an index into `values` */
extern const uk_repair_kind uk_repair_reorder;    /* the scope */
extern const uk_repair_kind uk_repair_rebind;     /* a use; its detail is the uk_name to read. A guess */

#endif
