/* What sorting a model and sorting an edge list share. */
#ifndef UK_REPAIR_SORT_H
#define UK_REPAIR_SORT_H

#include "check/check.h"

/* Reads and validates a caller's options. */
unknot_sort_options uk_read_sort_options(uk_job *job, const unknot_sort_options *given);

#endif
