/* Edge lists, as text or as an array. In both, the pair "a b" makes b wait for a, and "a a" only says that a exists. */
#ifndef UK_FORMATS_EDGES_EDGE_LIST_H
#define UK_FORMATS_EDGES_EDGE_LIST_H

#include "model/model.h"

/* A few bytes of an array can name a node of any number, and each node up to it takes memory. */
enum { UK_MAX_NUMBERED_NODES = 100000000 };

typedef struct uk_edge_list {
  uk_model *model; /* one scope, whose nodes are only counted: see uk_edge_list_name_nodes */
  bool is_array;   /* then a node's name is its number */
  uint32_t node_count;
  uint32_t extra_edges; /* how many the caller may push. With none, the lists may be the source's own bytes. */
  uk_ids from, to;
} uk_edge_list;

/* A file that is no edge list gives a model that is unreadable. Only an array takes a `least_node_count`. */
uk_edge_list uk_edge_list_read(uk_job *job, const unknot_source *source, uint32_t least_node_count,
                               uint32_t extra_edges);
/* The node that has this name, or '#' and this index. Fails if there is none. */
uint32_t uk_edge_list_find(const uk_edge_list *self, const char *name);
/* Gives the model its nodes, with names for `count` of them. The rest cost no memory until they are touched. */
void uk_edge_list_name_nodes(uk_edge_list *self, const uint32_t *nodes, uint32_t count);

/* The readers, whose argument is the list. They fail with UNKNOT_UNREADABLE. */
uk_work uk_edge_text_read, uk_edge_array_read;

#endif
