/* The parts that the reports of diff and blame share. Everything is copied into `arena`. */
#ifndef UK_COMPARE_LISTING_H
#define UK_COMPARE_LISTING_H

#include "base/json.h"
#include "compare/changes.h"

enum { UK_LISTED_CHANGES = 10000 }; /* of one kind, in a report */

cJSON *uk_json_add_tally(uk_arena *arena, cJSON *parent, const char *key, const uk_tally *tally);
/* Appends the edge that `use` makes into `reader`, which is the node that has the input or one that holds that node. */
cJSON *uk_json_add_edge(uk_arena *arena, cJSON *edges, const uk_model *model, uk_ref use, uint32_t reader,
                        bool with_indices);
/* Adds `added_edges` and `removed_edges`: the pairs of nodes that only one model joins. `changes` may be NULL. */
void uk_json_add_edge_pairs(uk_arena *arena, cJSON *object, const uk_changes *changes);
/* "2 nodes and 3 edges added, 1 edge removed"; empty if nothing differs. */
const char *uk_show_tally(uk_arena *arena, const uk_tally *tally);

#endif
