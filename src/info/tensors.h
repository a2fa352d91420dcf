/* The list of tensors that info gives when it reads the weights. docs/json.md says what its fields mean. */
#ifndef UK_INFO_TENSORS_H
#define UK_INFO_TENSORS_H

#include "findings/recorder.h"
#include "info/info_report.h"

/* Lists those of the diagnosis, if it has read them. */
void uk_record_tensors(uk_recorder *recorder, const uk_diagnosis *diagnosis, uk_info_report *info);

#endif
