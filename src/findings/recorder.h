/* Copies what a report says of a model into the report. */
#ifndef UK_FINDINGS_RECORDER_H
#define UK_FINDINGS_RECORDER_H

#include "findings/diagnosis.h"
#include "findings/report.h"

/* Start with the first three. */
typedef struct uk_recorder {
  unknot_report *report;
  uk_model *model;
  uk_arena *scratch;
  const uk_graph_record **graphs; /* by scope: those recorded so far */
} uk_recorder;

const char *uk_record_name(const uk_recorder *self, uk_name name);
/* See uk_node_label. */
const char *uk_record_label(const uk_recorder *self, uint32_t node);
const uk_graph_record *uk_record_graph(uk_recorder *self, uint32_t scope);
/* The line of Python that made the node, or NULL. */
const uk_source_record *uk_record_source(const uk_recorder *self, uint32_t node);
/* Sets the report's `feed`, if the settings give one. */
void uk_record_feed(unknot_report *report, const uk_settings *settings);
uk_finding_record uk_record_finding(uk_recorder *self, const uk_finding *finding);

#endif
