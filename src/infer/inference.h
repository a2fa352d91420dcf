/* The state of one walk, for the files of this folder. */
#ifndef UK_INFER_INFERENCE_H
#define UK_INFER_INFERENCE_H

#include "infer/conditions/conditions.h"
#include "infer/feeds/feeds.h"
#include "infer/infer.h"
#include "infer/ops.h"
#include "infer/polynomial.h"

enum {
  UK_MAX_CALL_DEPTH = 128,  /* of graphs within graphs, past which no function is entered */
  UK_ALL_TRACES = 50000000, /* steps toward the origins of types and sizes, for one model */
  UK_SMALL_CONSTANT = 16    /* elements of a constant that holds no indices, whose content is still read */
};

/* One visit of a scope. */
typedef struct uk_frame {
  struct uk_frame *outer; /* the visit that this one is part of, or NULL */
  uint32_t scope;
  uint32_t caller; /* the call that led into the function around it, or UK_NONE */
  uint32_t depth;
  uk_reach reach;
  bool is_trial, is_first_visit;
  uk_attributes arguments; /* the defaults of that function, and then the call's attributes */
  uk_arena *scratch;
  uk_name domain; /* the last whose opset was looked up */
  int64_t opset;
  uk_finding *failure; /* one that stops every run of this scope */
} uk_frame;

typedef struct uk_scope_state {
  const uint32_t *order; /* of its nodes, if not the file's */
  uint32_t input_count, output_count;
  bool is_prepared, is_visited, is_running;
} uk_scope_state;

/* The finding that stands for all faults with one key. */
typedef struct uk_fault_group {
  uk_bytes key;
  uk_finding *finding;
  const char *noun; /* what its count counts */
  uk_code code;
  unknot_severity severity;
} uk_fault_group;

/* A symbol that can have only one value. */
typedef struct uk_pin {
  uk_size symbol;
  int64_t value;
  uint32_t node;
} uk_pin;

/* An output is one value, unless its node says that it has other ports: each of those is a value too. */
typedef struct uk_ports {
  uint32_t count, room;
  uint32_t second; /* the slot of port 1, which the others follow */
  bool is_set;
} uk_ports;

/* A dimension of an input. */
typedef struct uk_dimension {
  uk_name input;
  uint32_t axis;
  uk_size size; /* to take for it; if unknown, any, 0 included */
} uk_dimension;

typedef struct uk_premises {
  unsigned allowed; /* uk_premise */
  UK_LIST(uk_dimension) dimensions;
  bool is_silent; /* only the facts are wanted, and whether there is a fault */
} uk_premises;

struct uk_inference {
  uk_arena *arena;
  uk_diagnosis *diagnosis;
  uk_model *model;
  const uk_infer_ops *ops;
  void *state;
  uk_sizes *sizes;

  uk_ports *ports; /* by output, once one has any number of ports but 1 */
  /* By uk_slot. The further ports of outputs follow all the definitions. */
  UK_LIST(const uk_fact *) facts;  /* NULL until inferred */
  UK_LIST(const uk_fact *) joined; /* over all calls, inside functions */
  uint32_t *declarations;          /* the value that declares it, plus one */
  uk_name_marks defaults;          /* the initializer of an input, plus one */
  uk_scope_state *scopes;
  uk_pairs subgraphs;          /* owners, and their scopes */
  UK_LIST(uk_arena *) scratch; /* by depth */
  uint64_t visits, work, allowance;
  uk_size *probes;  /* the symbols that size_origins.c follows through a node */
  uint64_t tracing; /* work spent on the origins of sizes and types */

  UK_LIST(const uk_fact *) kept;
  uk_table kept_table;
  uint64_t kept_sizes; /* dimensions and elements */
  UK_LIST(struct uk_call) calls;
  uk_table call_table;
  struct uk_memo *memos;
  uint64_t exceptions; /* faults, and looks at where an input comes from: a visit with either is no memo */

  uk_premises premises;
  unsigned assumed;           /* those that some fact rests on */
  struct uk_inference *proof; /* the walk with none, once a repair has asked for it */
  uk_name_marks input_names;  /* of dimensions: an index into `input_sizes`, plus one */
  UK_LIST(uk_size) input_sizes;
  uint32_t given_names;     /* how many of those the settings give */
  uk_table dimension_table; /* of the premises */
  uk_feeds feeds;

  UK_LIST(uk_fault_group) groups;
  uk_table group_table;
  uk_table reported;        /* nodes and values, by code */
  uk_ids failures;          /* the nodes with a fault of shapes that stops every run */
  uint64_t shape_faults;    /* a hash of the nodes and values that have one */
  uint32_t dormant_failure; /* the first node with a fault of shapes in a subgraph that need not run, plus one */
  UK_LIST(uk_stale_declaration) stale;
  uk_relations relations;       /* that the nodes need of the inputs' sizes */
  bool has_condition;           /* one of them is more than a pin, or than that a size is not 0 */
  struct uk_contract *contract; /* once it has been asked for */
  UK_LIST(uk_index_range) index_ranges;
  uk_name_marks indexing_inputs; /* places in `index_ranges`, plus one */
  uk_table relation_table;
  UK_LIST(uk_pin) pins;
  uk_table pin_table;
  uk_table unknown_operators;
  uint32_t skipped_calls;
};

static inline size_t uk_slot(const uk_inference *self, uk_ref definition) {
  return definition & UK_VALUE_BIT ? (size_t)self->model->outputs.count + (definition & ~UK_VALUE_BIT) : definition;
}

extern const uk_fact uk_poisoned_fact;

/* NULL if there is no such port, or it has not been inferred. */
static inline const uk_fact *uk_port_fact(const uk_inference *self, uk_ref definition, uint32_t port) {
  if (definition == UK_NONE) return NULL;
  if (port == 0) return self->facts.at[uk_slot(self, definition)];
  const uk_ports *ports = self->ports && !(definition & UK_VALUE_BIT) ? &self->ports[definition] : NULL;
  return ports && port < ports->count ? self->facts.at[ports->second + port - 1] : NULL;
}

/* What a node's input reads. */
static inline const uk_fact *uk_fact_read_by(const uk_inference *self, uk_ref u) {
  const uk_use *use = &self->model->uses.at[u];
  if (use->kind == UK_USE_LOOP_BACK) return &uk_unknown_fact;
  const uk_fact *first = uk_port_fact(self, use->definition, 0);
  if (!first) return use->text ? &uk_poisoned_fact : &uk_absent_fact;
  return use->name == use->text || first->is_poisoned ? first : uk_fact_of_use(self, u);
}

/* infer.c */
/* A walk of the same model under other premises, which adds nothing to the diagnosis. It lies in `arena`. */
uk_inference *uk_walk_aside(const uk_inference *self, uk_arena *arena, uk_premises premises);

/* values.c */
void uk_set_fact(uk_inference *self, const uk_frame *frame, uk_ref definition, const uk_fact *fact);
/* Makes room for the values of a node: one for each output, and the rest as further ports of the last. */
void uk_set_value_count(uk_inference *self, const uk_node *node, uint32_t count);
/* Defines one of them. `fact` has been kept. */
void uk_define_value(uk_inference *self, const uk_frame *frame, const uk_node *node, uint32_t position,
                     const uk_fact *fact);
/* After the walk: leaves each value in a function with what holds at all its calls. */
void uk_settle_calls(uk_inference *self);

/* walk.c */
void uk_walk_model(uk_inference *self);
/* What a node that holds no graph would make of other inputs, in a trial. The result lies in the frame's scratch. */
uk_context uk_replay_node(uk_inference *self, uk_frame frame, uint32_t index, const uk_fact *const *inputs);
/* Infers the frame's scope. */
void uk_walk_scope(uk_inference *self, uk_frame *frame, uk_facts inputs);
/* The index in `subgraphs` at which a node's begin. */
uint32_t uk_first_subgraph(const uk_inference *self, uint32_t node);

/* order.c */
/* Indices within the scope. */
const uint32_t *uk_visiting_order(uk_arena *arena, const uk_model *model, uint32_t scope);
/* Starts to fetch what the visits of the nodes that are `left` in the order will soon need. */
void uk_fetch_ahead(const uk_inference *self, const uk_scope *scope, const uint32_t *order, uint32_t left);

/* fact.c */
uk_fact uk_stored_fact(uk_arena *arena, uk_model *model, const uk_tensor *tensor);
bool uk_same_fact(const uk_fact *a, const uk_fact *b);

/* inputs.c */
/* Gives a size to each name of an input's dimension. */
void uk_prepare_inputs(uk_inference *self);
/* What is fed to an input of the main graph, or to a placeholder, that declares this type. */
uk_fact uk_fed_fact(uk_inference *self, const uk_frame *frame, uk_ref definition, uk_type declared);
bool uk_is_fed(const uk_inference *self, uk_ref definition);
/* The size that the inputs give to a declared name, or unknown. */
uk_size uk_size_of_name(const uk_inference *self, uk_size declared);
/* A declared type, with the inputs' sizes for their names. */
uk_type uk_adopt_type(uk_inference *self, uk_arena *scratch, uk_type declared);

/* declarations.c */
void uk_index_declarations(uk_inference *self);
/* Sets the facts of a scope's inputs and initializers. */
void uk_define_values(uk_inference *self, const uk_frame *frame, uk_facts inputs);
/* Holds a node's output against its declaration, and fills in from that what is unknown. */
void uk_apply_declaration(uk_inference *self, const uk_frame *frame, uk_ref definition, uk_fact *fact);

/* faults.c */
/* The tool that runs the format's models, as a message names it. */
const char *uk_runtime_title(const uk_inference *self);
/* Whether a fault of this code is reported in this frame; if so, narrows `refusal` to those who meet it. */
bool uk_is_reported(const uk_inference *self, const uk_frame *frame, uk_code code, unsigned *refusal);
/* Whether this is the first fault with that code and words at a node, or with UK_VALUE_BIT, at a value. */
bool uk_is_first_fault(uk_inference *self, uk_code code, uint32_t place, uk_bytes words);
/* Counts one more fault in the finding for this key, which is new if its count is 1. NULL if it is not listed. */
uk_finding *uk_group_fault(uk_inference *self, uk_code code, unknot_severity severity, uint32_t scope, uk_bytes key,
                           const char *noun);
/* Makes an error of the failure in one branch of a node, all of whose branches fail. */
void uk_make_certain(uk_context *self, uk_finding *finding);
void uk_finish_groups(uk_inference *self);

/* origins.c */
uk_operand uk_operand_of_port(const uk_inference *self, uk_ref definition, uint32_t port);
/* A value that a type or a size came from, and the node that read it. */
typedef struct uk_origin {
  uk_ref definition;
  uint32_t port, reader;
} uk_origin;
void uk_show_origin(uk_context *self, uk_finding *finding, uk_origin origin);

/* size_origins.c */
/* Adds to the table the node's inputs that bear on its fault, after the values that the sizes in a clash came from. */
void uk_show_clash(uk_context *self, uk_finding *finding);
/* Adds what holds a size of the node's inputs to a number. Returns whether that is the content of a constant. */
bool uk_show_pinning_constant(uk_context *self, uk_finding *finding, uk_size size, uk_size number);

/* limit.c */
const char *uk_describe_limit(const uk_inference *self);

#endif
