/* What the command line asks about a model beyond the public interface. */
#ifndef UK_CHECK_FACTS_H
#define UK_CHECK_FACTS_H

#include "unknot.h"

/* Whether the file is no model, but one that usually lies beside models: a fingerprint, a tensor, a label map. */
bool uk_model_is_companion(const unknot_model *self);
/* The nodes of every graph. */
uint32_t uk_model_node_count(const unknot_model *self);
/* The distinct external-data locations that stay within the model's folder, normalised. The model owns them. */
const char *const *uk_model_side_files(const unknot_model *self, size_t *count);

#endif
