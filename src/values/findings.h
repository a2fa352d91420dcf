/* Wording what the rules of values find. */
#ifndef UK_VALUES_FINDINGS_H
#define UK_VALUES_FINDINGS_H

#include "model/describe.h"
#include "values/survey.h"

/* A fault of one node. Layers repeat, so those with one code, scope and `kind` make one finding. */
typedef struct uk_value_fault {
  uk_code code;
  unknot_severity severity;
  uint32_t node;
  uint32_t kind;               /* the rule's own */
  const uk_constant *constant; /* that causes it, or NULL */
  const char *deed;            /* what the node does: "divides by it" */
} uk_value_fault;

/* Counts the fault. Returns its finding, or NULL if that is not listed. A new one has no message yet. */
uk_finding *uk_add_value_fault(uk_value_survey *self, uk_value_fault fault);
/* Ends the messages of a code's findings with how many more nodes they stand for. */
void uk_finish_value_faults(uk_value_survey *self, uk_code code);

/* Makes the constant the finding's value, and shows it in its table. */
void uk_show_constant(uk_value_survey *self, uk_finding *finding, const uk_constant *constant);
/* Its name in quotes. */
const char *uk_quote_constant(const uk_value_survey *self, const uk_constant *constant);
/* "is 0", "is 1e-12, which a cast to float16 makes 0" or "has 3 zeros among its 64 elements". */
const char *uk_say_zeros(const uk_value_survey *self, const uk_constant *constant);
/* Offers the cure as a guess, if the format can make it. */
void uk_offer_cure(uk_value_survey *self, uk_finding *finding, uk_code code, uk_cure cure, const char *effect);

/* A node's attribute `epsilon`, or its default. NaN if a function's caller gives it. */
double uk_epsilon_of(const uk_value_survey *self, uint32_t node);
/* The stored variance that a normalization reads. */
bool uk_variance_of(uk_value_survey *self, uint32_t node, uk_constant *variance);

#endif
