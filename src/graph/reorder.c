/* Keeps a topological order under edits (Pearce and Kelly, "A dynamic topological sort algorithm for directed acyclic
 * graphs", 2006).
 *
 * An edge that goes against the order starts two searches, both confined to the stretch of the order between its
 * ends: forward from its consumer and backward from its producer. If they meet, the edge closes a cycle. In the paper
 * both run to their end, and their nodes swap places in an array. Here the order is a list, so the searches take turns
 * and only the one that ends first has its nodes moved. That makes the commonest rewrite, a new node spliced into an
 * early edge, cost a few steps instead of a walk over everything downstream. */
#include "graph/editable.h"
#include "graph/scratch.h"

/* One breadth-first search. */
typedef struct frontier {
  uk_direction direction;
  uint64_t bound; /* it keeps to the near side of this rank */
  uk_visit *visits;
  uint32_t count;
  uint32_t head;    /* how many visits have been taken up */
  uint32_t link;    /* the next edge of the latest of them */
  uint32_t meeting; /* the edge that led to a node of the other search */
} frontier;

static frontier frontier_start(const unknot_graph *self, uk_direction direction, uint64_t bound) {
  return (frontier){direction, bound, self->visits[direction], 0, 0, UK_NO_EDGE, UK_NO_EDGE};
}

static void visit(unknot_graph *self, frontier *search, uint32_t node, uint32_t parent) {
  uk_vertex *vertex = &self->vertices[node];
  uint64_t rank = uk_sequence_rank(&self->order, node);
  if (vertex->seen || (search->direction == UK_FORWARD ? rank >= search->bound : rank <= search->bound)) return;
  vertex->seen = (uint8_t)(1 + search->direction);
  vertex->parent = parent;
  search->visits[search->count++] = (uk_visit){rank, node};
}

/* Follows one edge. Returns false if none is left, or if this one meets the other search. */
static bool advance(unknot_graph *self, frontier *search) {
  uk_direction direction = search->direction;
  while (search->link == UK_NO_EDGE) {
    if (search->head == search->count) return false;
    search->link = self->vertices[search->visits[search->head++].node].first[direction];
  }
  const uk_link *link = &self->links[search->link];
  if (link->kind != UNKNOT_EDGE_LOOP_BACK) {
    uint32_t next = link->owner[!direction];
    if (self->vertices[next].seen == 1 + !direction) {
      search->meeting = search->link;
      return false;
    }
    visit(self, search, next, link->owner[direction]);
  }
  search->link = link->next[direction];
  return true;
}

static void forget(unknot_graph *self, const frontier *search) {
  for (uint32_t i = 0; i < search->count; i++) self->vertices[search->visits[i].node].seen = 0;
}

/* The path goes from where the forward search began, over the meeting edge, to where the backward one began. */
static void record_path(unknot_graph *self, uint32_t meeting) {
  const uint32_t *ends = self->links[meeting].owner;
  uint32_t length = 0;
  for (uint32_t node = ends[UK_FORWARD]; node != UK_NO_NODE; node = self->vertices[node].parent) length++;
  uint32_t place = length;
  for (uint32_t node = ends[UK_FORWARD]; node != UK_NO_NODE; node = self->vertices[node].parent)
    self->path[--place] = node;
  for (uint32_t node = ends[UK_BACKWARD]; node != UK_NO_NODE; node = self->vertices[node].parent)
    self->path[length++] = node;
  self->path_length = length;
}

static int compare_visits(const void *left, const void *right) {
  uint64_t a = ((const uk_visit *)left)->rank;
  uint64_t b = ((const uk_visit *)right)->rank;
  return (a > b) - (a < b);
}

static void move_after(unknot_graph *self, uint32_t node, uint32_t after) {
  uk_sequence_remove(&self->order, node);
  uk_sequence_insert(&self->order, node, after);
}

/* The nodes keep their order among themselves. */
static void move_visited(unknot_graph *self, const frontier *search, uint32_t after) {
  qsort(search->visits, search->count, sizeof *search->visits, compare_visits);
  for (uint32_t i = 0; i < search->count; i++) {
    move_after(self, search->visits[i].node, after);
    after = search->visits[i].node;
  }
}

/* `forward` holds those of the producer's new consumers that come before it. */
static bool put_before_consumers(unknot_graph *self, uint32_t producer, frontier *forward) {
  if (forward->count == 0) return true;
  uk_visit earliest = forward->visits[0];
  for (uint32_t i = 1; i < forward->count; i++)
    if (forward->visits[i].rank < earliest.rank) earliest = forward->visits[i];
  frontier backward = frontier_start(self, UK_BACKWARD, earliest.rank);
  visit(self, &backward, producer, UK_NO_NODE);

  frontier *turn = &backward;
  while (advance(self, turn)) turn = turn == forward ? &backward : forward;
  forget(self, forward);
  forget(self, &backward);
  if (turn->meeting != UK_NO_EDGE) {
    record_path(self, turn->meeting);
    return false;
  }
  move_visited(self, turn, turn == forward ? producer : self->order.places[earliest.node].previous);
  return true;
}

bool uk_order_allow_edge(unknot_graph *self, uint32_t from, uint32_t to) {
  if (from == to) {
    self->path[0] = from;
    self->path_length = 1;
    return false;
  }
  frontier forward = frontier_start(self, UK_FORWARD, uk_sequence_rank(&self->order, from));
  visit(self, &forward, to, UK_NO_NODE);
  return put_before_consumers(self, from, &forward);
}

static void visit_consumers(unknot_graph *self, frontier *forward, uint32_t producer, uint32_t parent) {
  for (uint32_t i = self->vertices[producer].first[UK_FORWARD]; i != UK_NO_EDGE; i = self->links[i].next[UK_FORWARD])
    if (self->links[i].kind != UNKNOT_EDGE_LOOP_BACK) visit(self, forward, self->links[i].owner[UK_BACKWARD], parent);
}

bool uk_order_allow_consumers(unknot_graph *self, uint32_t old_from, uint32_t new_from) {
  frontier forward = frontier_start(self, UK_FORWARD, uk_sequence_rank(&self->order, new_from));
  visit_consumers(self, &forward, old_from, UK_NO_NODE);
  return put_before_consumers(self, new_from, &forward);
}

bool uk_order_find_reentry(unknot_graph *self, const uint32_t *nodes, uint32_t count) {
  /* The set stands in for a backward search that never advances. Nothing after its last node can lead into it. */
  frontier members = frontier_start(self, UK_BACKWARD, 0);
  for (uint32_t i = 0; i < count; i++) visit(self, &members, nodes[i], UK_NO_NODE);
  frontier outside = frontier_start(self, UK_FORWARD, 0);
  for (uint32_t i = 0; i < members.count; i++)
    if (members.visits[i].rank > outside.bound) outside.bound = members.visits[i].rank;
  for (uint32_t i = 0; i < members.count; i++)
    visit_consumers(self, &outside, members.visits[i].node, members.visits[i].node);
  while (advance(self, &outside)) {
  }
  forget(self, &members);
  forget(self, &outside);
  if (outside.meeting == UK_NO_EDGE) return false;
  record_path(self, outside.meeting);
  return true;
}

/* Lists the edges that the order must respect, old and new, with their ends as places in the present order. */
static uint32_t list_constraints(const unknot_graph *self, const unknot_edge *edges, uint32_t count,
                                 const uint32_t *place, uint32_t *from, uint32_t *to) {
  uint32_t length = 0;
  /* New edges come first, so that a cycle is reported through one of them. */
  for (uint32_t i = 0; i < count; i++) {
    if (edges[i].kind == UNKNOT_EDGE_LOOP_BACK) continue;
    from[length] = place[edges[i].from];
    to[length++] = place[edges[i].to];
  }
  for (uint32_t node = self->order.end.next; node != UK_SEQUENCE_END; node = self->order.places[node].next) {
    for (uint32_t i = self->vertices[node].first[UK_FORWARD]; i != UK_NO_EDGE; i = self->links[i].next[UK_FORWARD]) {
      if (self->links[i].kind == UNKNOT_EDGE_LOOP_BACK) continue;
      from[length] = place[node];
      to[length++] = place[self->links[i].owner[UK_BACKWARD]];
    }
  }
  return length;
}

unknot_status uk_order_allow_edges(unknot_graph *self, const unknot_edge *edges, uint32_t count) {
  uint32_t edge_count = self->edge_count + count;
  uint32_t *block = uk_ids_new((2 * ((uint64_t)edge_count + self->node_count)) + self->id_count);
  if (!block) return UNKNOT_OUT_OF_MEMORY;
  uint32_t *rest = block;
  uint32_t *from = uk_ids_take(&rest, edge_count);
  uint32_t *to = uk_ids_take(&rest, edge_count);
  uint32_t *node_at = uk_ids_take(&rest, self->node_count);
  uint32_t *sorted = uk_ids_take(&rest, self->node_count);
  uint32_t *place = uk_ids_take(&rest, self->id_count);
  uint32_t node_count = unknot_graph_order(self, node_at, self->node_count);
  for (uint32_t i = 0; i < node_count; i++) place[node_at[i]] = i;

  unknot_edges graph = {node_count, list_constraints(self, edges, count, place, from, to), from, to};
  uint32_t length = 0;
  unknot_status status = unknot_toposort(&graph, UNKNOT_ORDER_STABLE, sorted, &length);
  if (status == UNKNOT_OK) {
    for (uint32_t i = 0; i < length; i++)
      move_after(self, node_at[sorted[i]], i == 0 ? UK_SEQUENCE_END : node_at[sorted[i - 1]]);
  } else if (status == UNKNOT_CYCLE) {
    for (uint32_t i = 0; i < length; i++) self->path[i] = node_at[sorted[i]];
    self->path_length = length;
  }
  free(block);
  return status;
}
