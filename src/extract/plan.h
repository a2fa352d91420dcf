/* Which parts of a model an extract holds, and where it is cut. */
#ifndef UK_EXTRACT_PLAN_H
#define UK_EXTRACT_PLAN_H

#include "extract/types.h"
#include "infer/infer.h"

/* How a node, a value or a scope stands to the extract. */
enum { UK_LEFT_OUT, UK_NEEDED, UK_CHOSEN };

/* A value at the edge of the extract. */
typedef struct uk_port {
  uk_ref definition;
  uint32_t index;      /* which output of a main graph's node that has ports; else 0 */
  const uk_type *type; /* as the user gave it, or NULL */
} uk_port;
typedef UK_LIST(uk_port) uk_ports;

/* Constants, by where they begin in the file. */
typedef UK_LIST(uint64_t) uk_offsets;

/* The most elements of an integer tensor that may be a shape, axes or the like, and not a weight. */
enum { UK_LONGEST_SHAPE = 16 };

typedef struct uk_plan {
  uk_arena *arena;
  uk_model *model;
  const uk_diagnosis *diagnosis; /* of the whole model */
  const uk_finding *finding;     /* the one to show; NULL for a segment */
  const uk_inference *inference; /* of the whole model; may be NULL */
  struct uk_aliases *aliases;    /* NULL unless the extract is anonymous */
  uk_offsets withheld;           /* small integer constants that lose their values too */
  bool withholds_all;
  bool no_weights;
  bool is_detailed;    /* the finding is past the structure, so attributes and small integer constants are kept */
  bool follows_inputs; /* the producers of what a node reads are needed, up to `starts` */
  bool prunes_bodies;  /* a subgraph or a function holds only its chosen nodes */
  bool cuts_constants; /* constants and variables become inputs like any other value */
  bool is_everything;  /* nothing is left out but data */
  uint32_t main;

  uint8_t *nodes, *values, *scopes; /* how each stands */
  uint32_t node_count;
  uk_ids pending_nodes, pending_scopes;
  uint32_t *first_owned; /* by node: its first subgraph, or UK_NONE */
  uint32_t *namesakes;   /* by scope: the next function of the same identity, in a ring */

  uk_ports starts, types; /* what --from and --type name, sorted */
  uk_ports cuts;          /* what is read and not made, in any scope, sorted; with `starts` */
  uk_ports inputs;        /* of the main graph: those of --from at first, and all once it is written */
  uk_ports outputs;       /* of the main graph */

  /* Filled in as it is written. */
  uk_ports untyped, untyped_outputs; /* inputs and outputs that lack a type */
  uk_offsets disclosed;              /* small integer constants that kept their values; one may be listed twice */
} uk_plan;

/* Call once the fields down to `main` are set. Nothing is kept yet. */
void uk_plan_begin(uk_plan *self);
void uk_keep_node(uk_plan *self, uint32_t node, uint8_t standing);
void uk_keep_scope(uk_plan *self, uint32_t scope);
/* Keeps what makes a value, if the extract is to make it too. */
void uk_keep_definition(uk_plan *self, uk_port value);
/* Keeps all that the kept nodes need: owners, subgraphs, functions, constants and initializers. */
void uk_plan_close(uk_plan *self);
/* Ends the choosing: lists the cuts, and keeps the declarations of what is kept. */
void uk_plan_cut(uk_plan *self);
/* Lists as outputs what the chosen nodes make for the rest of the model. */
void uk_plan_outputs(uk_plan *self);
/* A scope's nodes, kept or not, as indices in the order to write them. */
const uint32_t *uk_plan_order(const uk_plan *self, uint32_t scope);

/* What a use reads. */
uk_port uk_port_of(const uk_model *model, uk_ref use);
/* As users write it: "h", or with ports, "split" or "split:1". */
uk_bytes uk_port_name(const uk_plan *self, uk_port port);
/* A name that the model does not have: `port`'s own, with its index and underscores. */
uk_bytes uk_fresh_name(const uk_plan *plan, uk_port port);
/* Sorts the ports and drops repeats. */
void uk_ports_sort(uk_ports *ports);
/* The first sorted port that is not before `port`, as an index. */
uint32_t uk_ports_seek(const uk_ports *ports, uk_port port);
/* NULL if the sorted `ports` lack it. */
const uk_port *uk_ports_find(const uk_ports *ports, uk_port port);

/* Whether a small integer constant is to lose its values. If not, it is listed as disclosed. */
bool uk_plan_withholds(uk_plan *self, uk_span constant);
/* Whether the extract makes or declares the definition itself. */
bool uk_plan_defines(const uk_plan *self, uk_ref definition);
/* A control input from outside is dropped, since the extract runs after all that it was cut from, unless it is what
 * the extract has to show. */
static inline bool uk_plan_cuts_controls(const uk_plan *self) {
  return self->finding && self->finding->code == UK_CODE_CONTROL_BEFORE_DATA;
}
/* Whether a node stands for a variable, whose value is in a checkpoint. */
bool uk_is_variable(const uk_model *model, uint32_t node);
/* The first of the `count` references, which are by node, whose node is not before `node`. */
uint32_t uk_first_reference(const uk_reference *references, uint32_t count, uint32_t node);

#endif
