/* A repair that a rule asks for. fix makes them in rounds: see repair/fix.c. */
#ifndef UK_FINDINGS_REPAIR_H
#define UK_FINDINGS_REPAIR_H

#include "findings/rule.h"

typedef struct uk_repair uk_repair;
struct uk_round;

/* Its format's table says when it is made: see repair/ops.h. */
typedef struct uk_repair_kind {
  /* Gets the repairs of one round, sorted by kind and subject. Of those with one kind and subject and no detail, it
   * gets one. */
  void (*apply)(struct uk_round *round, const uk_repair *repairs, uint32_t count);
  bool is_guess; /* it rests on what was meant, so it is made only when its code is asked for */
} uk_repair_kind;

struct uk_repair {
  const uk_repair_kind *kind;
  const void *detail;
  uk_code code; /* of the finding that it cures */
  uint32_t subject;
  uint32_t number; /* its position among the repairs as they were added */
  uint32_t place;  /* its kind's in the format's table, once fix has looked */
};

/* The repairs of every format, and their subjects. */
extern const uk_repair_kind uk_repair_drop_function; /* its scope */
extern const uk_repair_kind uk_repair_drop_node;
extern const uk_repair_kind uk_repair_drop_value; /* an index into `values` */
extern const uk_repair_kind uk_repair_reorder;    /* the scope */
extern const uk_repair_kind uk_repair_rebind;     /* a use; its detail is the uk_name to read. A guess */

#endif
