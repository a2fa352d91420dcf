/* The editable graph's storage and public calls. Each edit checks and allocates first, then asks for a new order, and
 * only then touches the edges, which cannot fail. */
#include "graph/editable.h"
#include "graph/backend.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* For ids and for edges. It leaves the sequence's labels room to spare. */
#define MOST ((uint32_t)INT32_MAX)

static const char *const kind_names[] = {"data", "control", "loop-back"};

/* ---- Failures ---- */

static unknot_status out_of_memory(unknot_error *error) {
  return uk_backend_fail(error, UNKNOT_OUT_OF_MEMORY, "out of memory while editing a graph");
}

static unknot_status null_argument(unknot_error *error, const char *name) {
  return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "the %s is NULL", name);
}

static unknot_status check_node(const unknot_graph *self, uint32_t node, unknot_error *error) {
  if (!self) return null_argument(error, "graph");
  if (unknot_graph_has_node(self, node)) return UNKNOT_OK;
  return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "node %" PRIu32 " %s", node,
                         node < self->id_count ? "was removed" : "does not exist");
}

static unknot_status check_edge(const unknot_graph *self, unknot_edge edge, unknot_error *error) {
  if (edge.kind > UNKNOT_EDGE_LOOP_BACK)
    return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "%" PRIu32 " is not a kind of edge", edge.kind);
  unknot_status status = check_node(self, edge.from, error);
  return status == UNKNOT_OK ? check_node(self, edge.to, error) : status;
}

/* Says `reason` and the recorded path, of which a long one shows only its start and `last`. */
static unknot_status refuse(const unknot_graph *self, const char *reason, uint32_t length, uint32_t last,
                            unknot_error *error) {
  enum { SHOWN = 16 };
  if (!error) return UNKNOT_CYCLE;
  char start[SHOWN * sizeof "4294967295 -> "] = "";
  size_t used = 0;
  for (uint32_t i = 0; i < length && i < SHOWN; i++)
    used += (size_t)snprintf(start + used, sizeof start - used, "%" PRIu32 " -> ", self->path[i]);
  if (length <= SHOWN) return uk_backend_fail(error, UNKNOT_CYCLE, "%s: %s%" PRIu32, reason, start, last);
  return uk_backend_fail(error, UNKNOT_CYCLE, "%s: %s(%" PRIu32 " more) -> %" PRIu32, reason, start, length - SHOWN,
                         last);
}

static unknot_status refuse_cycle(const unknot_graph *self, unknot_error *error) {
  return refuse(self, "the edit would close a cycle", self->path_length, self->path[0], error);
}

/* ---- Storage ---- */

static uint32_t grown(uint32_t capacity, uint32_t needed) {
  uint32_t doubled = capacity > MOST / 2 ? MOST : 2 * capacity;
  return needed > doubled ? needed : doubled;
}

/* Returns the array as it was, and clears `ok`, for lack of memory. */
static void *resized(void *array, uint32_t count, size_t size, bool *ok) {
  void *larger = *ok && count <= PTRDIFF_MAX / size ? realloc(array, count * size) : NULL;
  *ok = larger != NULL;
  return larger ? larger : array;
}

static bool reserve_ids(unknot_graph *self, uint32_t count) {
  if (count > MOST - self->id_count) return false;
  if (self->id_count + count <= self->id_capacity) return true;
  uint32_t capacity = grown(self->id_capacity, self->id_count + count);
  bool ok = true;
  self->vertices = resized(self->vertices, capacity, sizeof *self->vertices, &ok);
  self->order.places = resized(self->order.places, capacity, sizeof *self->order.places, &ok);
  self->visits[UK_FORWARD] = resized(self->visits[UK_FORWARD], capacity, sizeof(uk_visit), &ok);
  self->visits[UK_BACKWARD] = resized(self->visits[UK_BACKWARD], capacity, sizeof(uk_visit), &ok);
  self->path = resized(self->path, capacity, sizeof *self->path, &ok);
  if (ok) self->id_capacity = capacity;
  return ok;
}

static bool reserve_links(unknot_graph *self, uint32_t count) {
  if (count > MOST - self->edge_count) return false;
  if (self->edge_count + count <= self->link_capacity) return true;
  uint32_t capacity = grown(self->link_capacity, self->edge_count + count);
  bool ok = true;
  self->links = resized(self->links, capacity, sizeof *self->links, &ok);
  if (ok) self->link_capacity = capacity;
  return ok;
}

static void attach(unknot_graph *self, uint32_t index, uk_direction direction, uint32_t node) {
  uk_link *link = &self->links[index];
  uk_vertex *vertex = &self->vertices[node];
  link->owner[direction] = node;
  link->previous[direction] = UK_NO_EDGE;
  link->next[direction] = vertex->first[direction];
  if (vertex->first[direction] != UK_NO_EDGE) self->links[vertex->first[direction]].previous[direction] = index;
  vertex->first[direction] = index;
  vertex->degree[direction]++;
}

static void detach(unknot_graph *self, uint32_t index, uk_direction direction) {
  const uk_link *link = &self->links[index];
  uk_vertex *vertex = &self->vertices[link->owner[direction]];
  uint32_t previous = link->previous[direction];
  uint32_t next = link->next[direction];
  if (previous == UK_NO_EDGE)
    vertex->first[direction] = next;
  else
    self->links[previous].next[direction] = next;
  if (next != UK_NO_EDGE) self->links[next].previous[direction] = previous;
  vertex->degree[direction]--;
}

static void add_link(unknot_graph *self, unknot_edge edge) {
  uint32_t index = self->free_link;
  if (index == UK_NO_EDGE)
    index = self->link_count++;
  else
    self->free_link = self->links[index].next[UK_FORWARD];
  self->links[index].kind = (unknot_edge_kind)edge.kind;
  attach(self, index, UK_FORWARD, edge.from);
  attach(self, index, UK_BACKWARD, edge.to);
  self->edge_count++;
}

static void remove_link(unknot_graph *self, uint32_t index) {
  detach(self, index, UK_FORWARD);
  detach(self, index, UK_BACKWARD);
  self->links[index].next[UK_FORWARD] = self->free_link;
  self->free_link = index;
  self->edge_count--;
}

static void change_producer(unknot_graph *self, uint32_t index, uint32_t producer) {
  detach(self, index, UK_FORWARD);
  attach(self, index, UK_FORWARD, producer);
}

/* Looks in the shorter of the two lists, since a constant may have 100,000 consumers. */
static unknot_status find_link(const unknot_graph *self, unknot_edge edge, uint32_t *index, unknot_error *error) {
  unknot_status status = check_edge(self, edge, error);
  if (status != UNKNOT_OK) return status;
  const uint32_t ends[2] = {edge.from, edge.to};
  uk_direction direction = self->vertices[edge.from].degree[UK_FORWARD] < self->vertices[edge.to].degree[UK_BACKWARD]
                               ? UK_FORWARD
                               : UK_BACKWARD;
  for (uint32_t i = self->vertices[ends[direction]].first[direction]; i != UK_NO_EDGE;
       i = self->links[i].next[direction]) {
    if (self->links[i].owner[!direction] != ends[!direction] || self->links[i].kind != edge.kind) continue;
    *index = i;
    return UNKNOT_OK;
  }
  return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "there is no %s edge from node %" PRIu32 " to node %" PRIu32,
                         kind_names[edge.kind], edge.from, edge.to);
}

unknot_graph *unknot_graph_new(void) {
  unknot_graph *self = malloc(sizeof *self);
  if (self) *self = (unknot_graph){.order = uk_sequence_empty(), .free_link = UK_NO_EDGE};
  return self;
}

void unknot_graph_free(unknot_graph *self) {
  if (!self) return;
  free(self->vertices);
  free(self->order.places);
  free(self->visits[UK_FORWARD]);
  free(self->visits[UK_BACKWARD]);
  free(self->path);
  free(self->links);
  free(self);
}

/* ---- Edits ---- */

unknot_status unknot_graph_add_nodes(unknot_graph *self, uint32_t count, uint32_t *first, unknot_error *error) {
  if (!self) return null_argument(error, "graph");
  if (!reserve_ids(self, count)) return out_of_memory(error);
  if (first) *first = self->id_count;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t node = self->id_count++;
    self->vertices[node] = (uk_vertex){.first = {UK_NO_EDGE, UK_NO_EDGE}};
    uk_sequence_insert(&self->order, node, self->order.end.previous);
  }
  self->node_count += count;
  return UNKNOT_OK;
}

unknot_status unknot_graph_remove_node(unknot_graph *self, uint32_t node, unknot_error *error) {
  unknot_status status = check_node(self, node, error);
  if (status != UNKNOT_OK) return status;
  uk_vertex *vertex = &self->vertices[node];
  while (vertex->first[UK_FORWARD] != UK_NO_EDGE) remove_link(self, vertex->first[UK_FORWARD]);
  while (vertex->first[UK_BACKWARD] != UK_NO_EDGE) remove_link(self, vertex->first[UK_BACKWARD]);
  uk_sequence_remove(&self->order, node);
  vertex->removed = true;
  self->node_count--;
  return UNKNOT_OK;
}

unknot_status unknot_graph_add_edge(unknot_graph *self, uint32_t from, uint32_t to, unknot_edge_kind kind,
                                    unknot_error *error) {
  unknot_edge edge = {from, to, kind};
  unknot_status status = check_edge(self, edge, error);
  if (status != UNKNOT_OK) return status;
  if (!reserve_links(self, 1)) return out_of_memory(error);
  if (kind != UNKNOT_EDGE_LOOP_BACK && !uk_order_allow_edge(self, from, to)) return refuse_cycle(self, error);
  add_link(self, edge);
  return UNKNOT_OK;
}

unknot_status unknot_graph_add_edges(unknot_graph *self, const unknot_edge *edges, uint32_t count,
                                     unknot_error *error) {
  if (!self) return null_argument(error, "graph");
  if (count == 0) return UNKNOT_OK;
  if (!edges) return null_argument(error, "list of edges");
  for (uint32_t i = 0; i < count; i++) {
    unknot_status status = check_edge(self, edges[i], error);
    if (status != UNKNOT_OK) return status;
  }
  if (!reserve_links(self, count)) return out_of_memory(error);
  unknot_status status = uk_order_allow_edges(self, edges, count);
  if (status == UNKNOT_CYCLE) return refuse_cycle(self, error);
  if (status != UNKNOT_OK) return out_of_memory(error);
  for (uint32_t i = 0; i < count; i++) add_link(self, edges[i]);
  return UNKNOT_OK;
}

unknot_status unknot_graph_remove_edge(unknot_graph *self, uint32_t from, uint32_t to, unknot_edge_kind kind,
                                       unknot_error *error) {
  uint32_t index = 0;
  unknot_status status = find_link(self, (unknot_edge){from, to, kind}, &index, error);
  if (status == UNKNOT_OK) remove_link(self, index);
  return status;
}

/* A redirect may look for a cycle while the old edges are still there. The search is for a path from a consumer to
 * the new producer, and a shortest one never passes through a consumer again. */

unknot_status unknot_graph_redirect_input(unknot_graph *self, uint32_t node, uint32_t old_from, uint32_t new_from,
                                          unknot_edge_kind kind, unknot_error *error) {
  uint32_t index = 0;
  unknot_status status = find_link(self, (unknot_edge){old_from, node, kind}, &index, error);
  if (status == UNKNOT_OK) status = check_node(self, new_from, error);
  if (status != UNKNOT_OK) return status;
  if (kind != UNKNOT_EDGE_LOOP_BACK && !uk_order_allow_edge(self, new_from, node)) return refuse_cycle(self, error);
  change_producer(self, index, new_from);
  return UNKNOT_OK;
}

unknot_status unknot_graph_redirect_consumers(unknot_graph *self, uint32_t old_from, uint32_t new_from,
                                              unknot_error *error) {
  unknot_status status = check_edge(self, (unknot_edge){old_from, new_from, UNKNOT_EDGE_DATA}, error);
  if (status != UNKNOT_OK || old_from == new_from) return status;
  if (!uk_order_allow_consumers(self, old_from, new_from)) return refuse_cycle(self, error);
  for (uint32_t index = self->vertices[old_from].first[UK_FORWARD]; index != UK_NO_EDGE;) {
    uint32_t next = self->links[index].next[UK_FORWARD];
    if (self->links[index].owner[UK_BACKWARD] != new_from) change_producer(self, index, new_from);
    index = next;
  }
  return UNKNOT_OK;
}

/* ---- Questions ---- */

bool unknot_graph_has_node(const unknot_graph *self, uint32_t node) {
  return self && node < self->id_count && !self->vertices[node].removed;
}

uint32_t unknot_graph_edge_count(const unknot_graph *self) { return self ? self->edge_count : 0; }

unknot_status unknot_graph_can_fuse(unknot_graph *self, const uint32_t *nodes, uint32_t count, unknot_error *error) {
  if (!self) return null_argument(error, "graph");
  if (count > 0 && !nodes) return null_argument(error, "list of nodes");
  for (uint32_t i = 0; i < count; i++) {
    unknot_status status = check_node(self, nodes[i], error);
    if (status != UNKNOT_OK) return status;
  }
  if (!uk_order_find_reentry(self, nodes, count)) return UNKNOT_OK;
  uint32_t last = self->path_length - 1;
  return refuse(self, "a path leaves the nodes and comes back", last, self->path[last], error);
}

uint32_t unknot_graph_path(const unknot_graph *self, uint32_t *nodes, uint32_t capacity) {
  if (!self || self->path_length == 0) return 0;
  if (nodes && capacity >= self->path_length) memcpy(nodes, self->path, self->path_length * sizeof *nodes);
  return self->path_length;
}

uint32_t unknot_graph_order(const unknot_graph *self, uint32_t *nodes, uint32_t capacity) {
  if (!self) return 0;
  if (!nodes || capacity < self->node_count) return self->node_count;
  uint32_t count = 0;
  for (uint32_t node = self->order.end.next; node != UK_SEQUENCE_END; node = self->order.places[node].next)
    nodes[count++] = node;
  return count;
}

static int compare_edges(const void *left, const void *right) {
  const unknot_edge *a = left;
  const unknot_edge *b = right;
  if (a->from != b->from) return a->from < b->from ? -1 : 1;
  if (a->to != b->to) return a->to < b->to ? -1 : 1;
  return (int)a->kind - (int)b->kind;
}

static uint32_t list_edges(const unknot_graph *self, uint32_t node, uk_direction direction, unknot_edge *edges,
                           uint32_t capacity) {
  if (!unknot_graph_has_node(self, node)) return 0;
  const uk_vertex *vertex = &self->vertices[node];
  if (!edges || capacity < vertex->degree[direction]) return vertex->degree[direction];
  uint32_t count = 0;
  for (uint32_t i = vertex->first[direction]; i != UK_NO_EDGE; i = self->links[i].next[direction]) {
    const uk_link *link = &self->links[i];
    edges[count++] = (unknot_edge){link->owner[UK_FORWARD], link->owner[UK_BACKWARD], link->kind};
  }
  qsort(edges, count, sizeof *edges, compare_edges);
  return count;
}

uint32_t unknot_graph_fan_in(const unknot_graph *self, uint32_t node, unknot_edge *edges, uint32_t capacity) {
  return list_edges(self, node, UK_BACKWARD, edges, capacity);
}

uint32_t unknot_graph_fan_out(const unknot_graph *self, uint32_t node, unknot_edge *edges, uint32_t capacity) {
  return list_edges(self, node, UK_FORWARD, edges, capacity);
}
