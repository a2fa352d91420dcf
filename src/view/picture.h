/* A small drawing of a part of a model: what to show, but not where. */
#ifndef UK_VIEW_PICTURE_H
#define UK_VIEW_PICTURE_H

#include "view/question.h"

enum { UK_LAST_REVEAL = 4 };

typedef enum uk_vertex_kind {
  UK_VERTEX_NODE,
  UK_VERTEX_VALUE,     /* something that a scope declares */
  UK_VERTEX_MISSING,   /* a name that nothing defines */
  UK_VERTEX_CONTESTED, /* a name that is defined more than once */
  UK_VERTEX_FOLD       /* many nodes, or many edges' other ends */
} uk_vertex_kind;

typedef struct uk_vertex {
  uk_vertex_kind kind;
  uint32_t subject; /* the node, the index into `values` or the name; else UK_NONE */
  uint32_t scope;
  uint32_t leads_to;                 /* of a fold: the item whose details go on from it */
  const char *title, *name, *remark; /* as shown; the last two may be NULL */
  bool is_context;                   /* only a neighbour of what the picture is about */
  bool is_faulty, is_warned;         /* the fault is only a warning, in a picture that is of no one finding */
} uk_vertex;

/* UK_NONE unless it is a node or a value. */
static inline uint32_t uk_item_of(const uk_vertex *vertex) {
  return vertex->kind == UK_VERTEX_NODE    ? vertex->subject
         : vertex->kind == UK_VERTEX_VALUE ? vertex->subject | UK_VALUE_BIT
                                           : UK_NONE;
}

typedef struct uk_link {
  uint32_t from, to; /* vertices */
  const char *kind;  /* an edge's kind; "inside", from a subgraph to its owner; or "relation", which `label` words */
  const char *label; /* as shown, or NULL */
  const char *type;  /* likewise, of the value that it carries */
  uint32_t count;    /* of the edges that it stands for */
  bool is_context, is_faulty, is_warned, is_suspect, is_added;
  bool is_tangled; /* on a cycle, but not on the one that is shown */
  bool is_upward;  /* runs against the flow of the picture */
} uk_link;

typedef struct uk_picture {
  uk_arena *arena;
  uk_view *view;
  uk_model *model;
  uint32_t scale; /* 1, and twice as much for each step of `reveal` */
  UK_LIST(uk_vertex) vertices;
  UK_LIST(uk_link) links;
  uint32_t *of_node, *of_value, *of_name; /* vertices, or UK_NONE */
  bool *is_linked;                        /* uses, by place */
  uk_names added;                         /* the edges that the question lists */
  bool marks_findings;                    /* all of them, as a picture of no one finding does */
  const char *severity;                   /* of its finding, or NULL */
  const char *caption;                    /* what was left out, or NULL */
} uk_picture;

uk_picture uk_picture_begin(const uk_question *question);
/* Writes the picture as the answer. */
void uk_picture_end(const uk_picture *self, const uk_question *question);

/* Each returns a vertex, and adds it as context unless it is there. */
uint32_t uk_draw_node(uk_picture *self, uint32_t node);
uint32_t uk_draw_value(uk_picture *self, uint32_t value);
uint32_t uk_draw_name(uk_picture *self, uk_vertex_kind kind, uk_name name, uint32_t scope);
uint32_t uk_draw_item(uk_picture *self, uint32_t item);
/* These two always add one. */
uint32_t uk_draw_fold(uk_picture *self, const char *title, uint32_t scope, uint32_t leads_to);
uint32_t uk_draw_vertex(uk_picture *self, uk_vertex vertex);
/* Makes a vertex part of what the picture is about, and returns it. */
uint32_t uk_feature(uk_picture *self, uint32_t vertex, bool is_faulty);

/* The vertex that a use reads from, or that reads; UK_NONE if it is not there and `may_add` is false. */
uint32_t uk_draw_producer(uk_picture *self, uk_ref use, bool may_add);
uint32_t uk_draw_reader(uk_picture *self, uk_ref use, bool may_add);

/* Each returns a link, valid until the next. Links of one kind between the same vertices are counted, not repeated. */
uk_link *uk_draw_link(uk_picture *self, uint32_t from, uint32_t to, const char *kind, const char *label);
uk_link *uk_draw_use(uk_picture *self, uk_ref use, uint32_t from, uint32_t to);

bool uk_reads_initializer(const uk_model *model, uk_ref use);
/* Whether the question lists the edge that `use` makes. */
bool uk_is_added(const uk_picture *self, uk_ref use);

/* Draws the edges among the featured vertices, and up to `fan` neighbours on either side of each; folds the rest. */
void uk_draw_neighbours(uk_picture *self, uint32_t fan);

/* Draws the edge that `use` makes as faulty, by way of the node that reads it if that is in a subgraph. */
uk_link *uk_draw_fault(uk_picture *self, uk_ref use, uint32_t from, uint32_t to, bool is_capture);
/* With its neighbours. */
void uk_draw_cycle(uk_picture *self, const uk_finding *finding);
/* Draws the ways from the finding's operands to `clash`, a node that is drawn or UK_NONE. */
void uk_draw_operands(uk_picture *self, const uk_finding *finding, uint32_t clash);
/* As many neighbours as suit the picture of a finding. */
void uk_draw_surroundings(uk_picture *self);

#endif
