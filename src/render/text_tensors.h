#ifndef UK_RENDER_TEXT_TENSORS_H
#define UK_RENDER_TEXT_TENSORS_H

#include "info/info_report.h"

/* The table of tensors that info gives when it has read the weights, and what float16 would do to them. */
void uk_text_tensors(uk_printer *out, const uk_info_report *info);

#endif
