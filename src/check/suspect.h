/* Which edge of a cycle is most likely at fault, and why. */
#ifndef UK_CHECK_SUSPECT_H
#define UK_CHECK_SUSPECT_H

#include "findings/diagnosis.h"

/* Start with zeros. */
typedef struct uk_suspect {
  uint32_t edge, from, to, score;
  uint32_t rivals; /* other edges that look just as guilty */
} uk_suspect;

/* Considers one more edge of the cycle. */
void uk_weigh_suspect(uk_suspect *self, const uk_model *model, uk_step step, uint32_t edge);
/* The help of a cycle's finding. */
const char *uk_explain_suspect(uk_arena *arena, const uk_model *model, uk_step step, const uk_suspect *suspect);

#endif
