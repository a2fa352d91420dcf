/* What can be said of a model of any format. */
#ifndef UK_INFO_DESCRIBE_H
#define UK_INFO_DESCRIBE_H

#include "info/ops.h"

/* The main graph's inputs and outputs and the weights, and then whatever the format adds. */
uk_description *uk_describe_model(uk_diagnosis *diagnosis);

#endif
