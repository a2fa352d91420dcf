/* Inference: the walk that gives each value a type, a shape and maybe a content. */
#ifndef UK_INFER_INFER_H
#define UK_INFER_INFER_H

#include "findings/diagnosis.h"

/* Runs the levels past the structure, adds their findings, and sets diagnosis->inference and diagnosis->limit. */
void uk_infer(uk_diagnosis *diagnosis);

#endif
