/* Types and values, as the report of info keeps them. */
#ifndef UK_INFO_VALUES_H
#define UK_INFO_VALUES_H

#include "findings/recorder.h"
#include "infer/infer.h"
#include "info/info_report.h"

/* `inference` may be NULL. */
uk_type_record *uk_record_type(const uk_recorder *recorder, const uk_inference *inference, uk_type type);
/* Every input, initializer and node output of every graph and function, in the file's order. */
void uk_record_values(uk_recorder *recorder, const uk_inference *inference, uk_info_report *info);

#endif
