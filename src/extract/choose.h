/* The ways to choose a part of a model. Each leaves the plan ready to be written. */
#ifndef UK_EXTRACT_CHOOSE_H
#define UK_EXTRACT_CHOOSE_H

#include "extract/extract_report.h"
#include "extract/plan.h"

/* By nodes, or by the values that bound it. Fails with UNKNOT_INVALID_ARGUMENT if the model lacks one. */
void uk_choose_segment(uk_plan *plan, const unknot_extract_options *options);
/* By name: what defines it in the main graph, or UK_NONE. */
uk_ref *uk_index_definitions(uk_arena *arena, const uk_model *model);
/* Warns of each value of --from that no chosen node reads. */
void uk_report_idle_starts(const uk_plan *plan, unknot_report *report);
/* Adds `reentry` if a path leaves the chosen nodes and comes back. */
void uk_report_reentry(const uk_plan *plan, unknot_report *report);

/* How much is kept around a finding, from least to most. */
typedef enum uk_extent {
  UK_EXTENT_SITES_WHOLE, /* its first few nodes, with all of their subgraphs and functions */
  UK_EXTENT_SITES,       /* the same nodes, with those bodies pruned */
  /* These two are all that the nodes depend on, for a finding past the structure. */
  UK_EXTENT_PATHS, /* all its nodes, and the paths between them */
  UK_EXTENT_PATHS_WHOLE,
  UK_EXTENT_EVERYTHING
} uk_extent;

/* By plan->finding. */
void uk_choose_finding(uk_plan *plan, uk_extent extent);

#endif
