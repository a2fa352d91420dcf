/* Where a model runs, as a format describes it and as info reports it. docs/targets.md says what the fields mean. */
#ifndef UK_INFO_DEPLOYMENT_H
#define UK_INFO_DEPLOYMENT_H

#include "findings/recorder.h"

/* One package with one provider. */
typedef struct uk_runtime_row {
  const char *target, *provider;
  const char *oldest;    /* the first release that runs the model, or NULL */
  const char *newest;    /* the last, if later ones do not; else NULL */
  const char *hindrance; /* what stops the newest release, as shown, or NULL */
  uint32_t copies;       /* in the newest release */
  bool has_copies, is_all_on_cpu;
} uk_runtime_row;
typedef UK_LIST(uk_runtime_row) uk_runtime_rows;

/* Nodes of one operator. */
typedef struct uk_fallback {
  const char *reason;
  uk_ids nodes;
  uint32_t copies;
} uk_fallback;

typedef struct uk_placement {
  const char *provider;
  uint32_t nodes, on_cpu, copies;
  UK_LIST(uk_fallback) fallbacks;
  const char *feature;                   /* an optional one that the device must have, or NULL */
  uint64_t largest_buffer, buffer_limit; /* in bytes; the limit is 0 unless every device has one */
} uk_placement;

typedef struct uk_fallback_record {
  const char *op, *reason;
  uint32_t count, copies;
  uk_texts nodes;
} uk_fallback_record;

typedef struct uk_device_record {
  uk_texts features;
  uint64_t largest_buffer, default_limit;
} uk_device_record;

typedef struct uk_placement_record {
  const char *provider;
  uint32_t nodes, on_cpu, copies;
  UK_LIST(uk_fallback_record) fallbacks;
  const uk_device_record *device; /* or NULL */
} uk_placement_record;

uk_runtime_rows uk_record_runtimes(unknot_report *report, const uk_runtime_rows *rows);
/* NULL for NULL. */
const uk_placement_record *uk_record_placement(const uk_recorder *recorder, const uk_placement *placement);
void uk_map_runtime_row(uk_mapper *m, void *record);
void uk_map_placement(uk_mapper *m, void *record);

#endif
