/* Reads pairs of names, as tsort does: "a b" makes b wait for a, and "a a" only says that a exists. */
#ifndef UK_FORMATS_EDGES_EDGE_LIST_H
#define UK_FORMATS_EDGES_EDGE_LIST_H

#include "model/model.h"

/* Nodes are numbered as they first appear, and node i has the name i + 1. */
typedef struct uk_edge_list {
  uk_model *model; /* one scope, whose nodes are only counted: see uk_edge_list_name_nodes */
  uk_ids from, to;
} uk_edge_list;

/* A text that is no edge list gives a model that is unreadable. */
uk_edge_list uk_edge_list_read(uk_job *job, const unknot_source *source);
/* Gives the model its nodes, with names for `count` of them. The rest cost no memory until they are touched. */
void uk_edge_list_name_nodes(uk_edge_list *self, const uint32_t *nodes, uint32_t count);

#endif
