/* Tells what a file is by its content. */
#ifndef UK_FORMATS_SNIFF_H
#define UK_FORMATS_SNIFF_H

#include "model/model.h"

/* Sets the model's format, or says in `unreadable` what the file is instead. Fails with UNKNOT_UNREADABLE on a model
 * that is cut short or a text that does not parse. */
void uk_sniff(uk_model *model);

/* Recognises a file that is no protobuf by its first bytes. Returns false if it knows none like it. */
bool uk_sniff_foreign(uk_model *model, uk_bytes head);

void uk_decline(uk_model *model, const char *message, const char *help);

#endif
