/* Tells what a file is by its content. */
#ifndef UK_FORMATS_SNIFF_H
#define UK_FORMATS_SNIFF_H

#include "model/format.h"

/* Recognises a file that is no protobuf by its first bytes. Returns false if it knows none like it. */
bool uk_sniff_foreign(uk_model *model, uk_bytes head);
/* The same for other tools' text that has the extension of a model. It uses the source, so `head` does not last. */
bool uk_sniff_companion_text(uk_model *model, uk_bytes head);

#endif
