/* The ways to choose a part of a model. Each leaves the plan ready to be written. */
#ifndef UK_EXTRACT_CHOOSE_H
#define UK_EXTRACT_CHOOSE_H

#include "extract/plan.h"
#include "findings/report.h"

/* By nodes, or by the values that bound it. Fails with UNKNOT_INVALID_ARGUMENT if the model lacks one. */
void uk_choose_segment(uk_plan *plan, const unknot_extract_options *options, unknot_report *report);
/* Adds `reentry` if a path leaves the chosen nodes and comes back. */
void uk_report_reentry(const uk_plan *plan, unknot_report *report);

/* How much is kept around a finding, from least to most. */
typedef enum uk_reach {
  UK_REACH_SITES_WHOLE, /* its first few nodes, with all of their subgraphs and functions */
  UK_REACH_SITES,       /* the same nodes, with those bodies pruned */
  UK_REACH_PATHS,       /* all its nodes, and the paths between them */
  UK_REACH_PATHS_WHOLE,
  UK_REACH_EVERYTHING
} uk_reach;

/* By plan->finding. */
void uk_choose_finding(uk_plan *plan, uk_reach reach);

#endif
