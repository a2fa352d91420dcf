/* The parts that the reports of diff and blame share. */
#ifndef UK_COMPARE_LISTING_H
#define UK_COMPARE_LISTING_H

#include "compare/changes.h"
#include "findings/recorder.h"

enum { UK_LISTED_CHANGES = 10000 }; /* of one kind, in a report */

/* The edge that `use` makes into `reader`, which is the node that has the input or one that holds that node. */
uk_edge_row uk_record_edge(const uk_recorder *recorder, uk_ref use, uint32_t reader);
/* The pairs of nodes that only one model joins, by uk_when. */
void uk_record_pairs(unknot_report *report, const uk_changes *changes, uk_node_pairs pairs[2]);
/* "input", "initializer" and so on. */
const char *uk_declaration_name(const uk_value *value);
/* "2 nodes and 3 edges added; 1 edge removed"; empty if nothing differs. */
const char *uk_show_tally(uk_arena *arena, const uk_tally *tally);
/* "60 of 64 elements differ, by up to 0.5". */
const char *uk_show_data_difference(uk_arena *arena, const uk_data_difference *data);

#endif
