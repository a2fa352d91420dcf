/* What one run of a model takes, in bytes and in multiply-adds. docs/cli.md says how each is counted. */
#ifndef UK_INFO_COST_H
#define UK_INFO_COST_H

#include "findings/recorder.h"
#include "info/info_report.h"
#include "info/ops.h"

/* NULL unless the model has no error, and the size of every input is known. */
uk_cost_record *uk_record_cost(uk_recorder *recorder, const uk_diagnosis *diagnosis, const uk_description *description);

#endif
