/* What the file alone proves of a value: it holds in every run that succeeds, whatever is fed. This is all that a
 * repair or a conversion may know, and scripts/architecture.py keeps the other questions of infer.h out of them.
 *
 * An element type may come from a declaration, since runtimes hold a model to those. */
#ifndef UK_INFER_PROOF_H
#define UK_INFER_PROOF_H

#include "infer/context.h"

/* As uk_infer_model, in one walk that assumes nothing. */
uk_inference *uk_prove_model(uk_model *model, uk_settings settings);

/* As uk_fact_of and uk_fact_of_use. If the inference assumed anything, the first call walks the model again. */
const uk_fact *uk_proven(const uk_inference *inference, uk_ref definition);
const uk_fact *uk_proven_use(const uk_inference *inference, uk_ref use);
/* A node that fails in a branch or a loop that need not run, or UK_NONE. A runtime loads such a model only as long as
 * it knows too little of the sizes to see that, so no more of them may be written down. */
uint32_t uk_dormant_failure(const uk_inference *inference);
/* Those that the sizes in these facts belong to. */
uk_sizes *uk_proven_sizes(const uk_inference *inference);
/* A size of such a fact as a model can declare it: a number, the name of an input's dimension, or unknown. */
uk_size uk_declarable_size(const uk_inference *inference, uk_size size);
/* The type of a value, with its sizes so. */
uk_type uk_proven_type(uk_arena *arena, const uk_inference *inference, uk_ref definition);

#endif
