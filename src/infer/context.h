/* All that a format's rules see of one node, and what they can say about it. */
#ifndef UK_INFER_CONTEXT_H
#define UK_INFER_CONTEXT_H

#include "findings/diagnosis.h"
#include "infer/fact.h"
#include "infer/size.h"
#include "model/attribute.h"

typedef struct uk_inference uk_inference;

/* Whether the nodes of a graph run when the model does. */
typedef enum uk_reach {
  UK_ALWAYS_RUNS,
  UK_MAY_RUN,
  UK_NEVER_RUNS,  /* it is still loaded */
  UK_NEVER_CALLED /* a function that nothing calls, whose inputs are unknown */
} uk_reach;

/* What the facts of a walk may rest on besides the file, as a set. See infer.c. */
typedef enum uk_premise {
  UK_FED = 1,            /* the inputs are as the settings say */
  UK_EQUAL_NAMES = 2,    /* dimensions of one name are equal */
  UK_NOT_EMPTY = 4,      /* no size of an input is 0 */
  UK_TRUE_SHAPES = 8,    /* a declared shape that cannot be checked is true */
  UK_KEPT_DEFAULTS = 16, /* an input's default is not replaced */
  UK_WINDOWS_FIT = 32,   /* no input of a pool is smaller than its window */
  UK_SIMPLY_EMPTY = 64 /* a tensor is empty only where a single size of the inputs is 0, and is then not indexed with */
} uk_premise;

/* Whether this walk may rest on a premise, which it then does. */
bool uk_assume(uk_inference *inference, uk_premise premise);

/* A node is visited once for each call of its function, and several times in a loop's body. */
typedef struct uk_context {
  uk_inference *inference;
  uk_diagnosis *diagnosis; /* its arena is the one for a finding's words */
  uk_model *model;
  uk_sizes *sizes;
  uk_arena *scratch; /* emptied after the node. What the outputs point to may lie here: the walk copies it */
  void *state;       /* the format's own: see uk_infer_ops.begin */

  uint32_t index; /* into the model's nodes */
  const uk_node *node;
  int64_t opset;   /* the version at which its graph or function imports its domain, or -1 */
  int64_t version; /* for the format to set: that of the operator's definition */
  /* A reference is replaced by the caller's attribute or the default, under this node's name for it, and is left out
   * if there is neither. In a function that nothing calls it stays, with `reference` set and no values. */
  uk_attributes attributes;

  const uk_fact *const *inputs; /* never NULL each; without control inputs */
  uint32_t input_count;
  uk_fact *outputs; /* all unknown at first, for the rules to fill in */
  uint32_t output_count;

  uk_reach reach;       /* that of its graph, which a rule may raise for this node */
  bool is_first_visit;  /* do here what is needed once for a node, such as counting it. Never set in a trial */
  bool is_trial;        /* the walk is trying a loop's shapes, and nothing is reported */
  bool is_faulty;       /* set by a fault: the outputs will be unknown. A rule may set it, or clear it */
  bool has_bad_shape;   /* set by a fault of the shapes level: the outputs keep only their element types */
  bool is_beyond_plain; /* the outputs get is_computed */
  bool is_new_fault;    /* the last fault was reported, and for the first time at this node: add its repair now */
  uk_finding
      *finding; /* with `is_new_fault`: the one that it counts in, even as a repeat; NULL if that is not listed */

  struct uk_frame *frame; /* the rest is the walk's */
  uk_size clash[2];
  bool has_clash;
  bool is_unknown_operator, has_open_reference, has_assumed_input;
  const char *clash_note;

} uk_context;

/* Called before the rules of each node, whose `inputs` it may replace, to infer a model as a repair will leave it. */
typedef struct uk_input_hook {
  void (*call)(struct uk_input_hook *self, uk_context *context);
} uk_input_hook;

/* ---- Inputs, attributes and outputs ---- */

/* Past the last one, an absent input. */
static inline const uk_fact *uk_input(const uk_context *self, uint32_t input) {
  return input < self->input_count ? self->inputs[input] : &uk_absent_fact;
}
static inline bool uk_has_input(const uk_context *self, uint32_t input) { return !uk_input(self, input)->is_absent; }
/* UK_NONE if it is absent or undefined. */
uk_ref uk_input_definition(const uk_context *self, uint32_t input);
/* Its name, as shown. */
const char *uk_show_input(const uk_context *self, uint32_t input);

static inline const uk_attribute *uk_attribute_named(const uk_context *self, const char *name) {
  return uk_find_attribute(self->model, self->attributes, name);
}
/* `fallback` if there is none of that name and kind. */
int64_t uk_int_attribute(const uk_context *self, const char *name, int64_t fallback);
double uk_float_attribute(const uk_context *self, const char *name, double fallback);
uk_bytes uk_string_attribute(const uk_context *self, const char *name, const char *fallback);

/* Past the last one, a fact that is thrown away. */
uk_fact *uk_output_fact(uk_context *self, uint32_t output);
/* Makes `outputs` that many unknown facts. Those past the node's own outputs are further ports of its last. */
void uk_set_port_count(uk_context *self, uint32_t count);
/* A stored tensor's type, and its content if it is small: up to UK_MAX_CONTENT indices, or 16 other numbers. */
uk_fact uk_fact_of_tensor(const uk_context *self, const uk_tensor *tensor);
/* Counts the node among those whose operator is unknown, for the report's limit. Call it after any fault about that:
 * the declarations of its outputs are then trusted. */
void uk_mark_unknown_operator(uk_context *self);

/* As shown, in the scratch arena. */
const char *uk_type_text(const uk_context *self, uk_type type);  /* "float32[batch,8]" */
const char *uk_shape_text(const uk_context *self, uk_type type); /* "[batch,8]" */
const char *uk_size_text(const uk_context *self, uk_size size);

/* ---- Faults ---- */

/* Reports a fault of this node. The message is the node, as in "add (Add)", a space, and the formatted words.
 * Faults with the same code, severity, operator and words are one finding with a count, so name no value in them that
 * the table of operands can show. Returns the finding only when it is new, and NULL when it is a repeat, past `--only`,
 * or in a trial. The calls below take NULL. */
uk_finding *uk_fault(uk_context *self, uk_code code, unsigned refusal, const char *format, ...) UK_PRINTF(4);
void uk_fault_help(uk_context *self, uk_finding *finding, const char *format, ...) UK_PRINTF(3);
void uk_fault_note(uk_context *self, uk_finding *finding, const char *format, ...) UK_PRINTF(3);
/* Adds an input, or any definition that has been inferred, to the table of operands. */
void uk_fault_input(uk_context *self, uk_finding *finding, uint32_t input);
void uk_fault_definition(uk_context *self, uk_finding *finding, uk_ref definition);
/* Adds an input, after the value that its element type first came from. */
void uk_fault_type_origin(uk_context *self, uk_finding *finding, uint32_t input);

/* shape-mismatch and invalid-constant, as UK_AT_RUN. Both show the node's inputs and have a help that may be replaced.
 * After a uk_expect call that failed, they trace its sizes back to the input, weight or constant that they came from.
 */
uk_finding *uk_shape_fault(uk_context *self, const char *format, ...) UK_PRINTF(2);
uk_finding *uk_constant_fault(uk_context *self, const char *format, ...) UK_PRINTF(2);

/* What the node needs in order to run. Each returns false if that cannot hold, and the rule then reports the fault.
 * If it holds only for some sizes of the model's inputs, it is recorded as a condition, which may be a fixed-size. */
bool uk_expect_equal(uk_context *self, uk_size a, uk_size b);
bool uk_expect_at_most(uk_context *self, uk_size a, uk_size b);
bool uk_expect_multiple(uk_context *self, uk_size size, uk_size divisor);
/* Every element of an input of the model is an index into an axis of this size. This one reports its own fault. */
bool uk_expect_indices(uk_context *self, uk_ref input, uk_size size);
/* Equal, and `*size` becomes the better known of the two. */
bool uk_expect_same(uk_context *self, uk_size *size, uk_size other);
/* Equal or one of them 1, and `*size` becomes the result. */
bool uk_expect_broadcast(uk_context *self, uk_size *size, uk_size other);
/* `size` is 1 or `target`. */
bool uk_expect_broadcast_to(uk_context *self, uk_size size, uk_size target);

/* ---- Subgraphs and functions ----
 * The walk enters every subgraph and function that no rule does, with the inputs that it declares. */

typedef struct uk_facts {
  const uk_fact **at; /* each lasts as long as the inference */
  uint32_t count;
} uk_facts;

/* The scope that this node holds in that attribute, or UK_NONE. */
uint32_t uk_subgraph(const uk_context *self, const char *attribute);
/* Infers a subgraph of this node, and returns its outputs. An input past `inputs` is as declared. */
uk_facts uk_infer_subgraph(uk_context *self, uint32_t scope, uk_facts inputs, uk_reach reach);
/* The same for subgraphs of which one runs, and it is unknown which. If all of them fail, so does the node. */
void uk_infer_branches(uk_context *self, const uint32_t *scopes, uint32_t count, uk_facts *outputs);
/* As uk_infer_subgraph, reporting nothing. Returns false, and does nothing, once the walk has used up its allowance of
 * visits. */
bool uk_try_subgraph(uk_context *self, uint32_t scope, uk_facts inputs, uk_facts *outputs);
/* Infers a function for this node's inputs and attributes, and returns its outputs: none if it is recursive or past
 * the allowance. A call like an earlier one costs nothing. */
uk_facts uk_infer_call(uk_context *self, uint32_t function);
/* The same for a function that a node names in an attribute, with these inputs and its default attributes. */
uk_facts uk_infer_function(uk_context *self, uint32_t function, uk_facts inputs, uk_reach reach);
/* As uk_try_subgraph. */
bool uk_try_function(uk_context *self, uint32_t function, uk_facts inputs, uk_facts *outputs);
/* How many inputs or outputs a scope declares, and the index in the model's `values` of one of them, or UK_NONE. */
uint32_t uk_count_values(const uk_context *self, uint32_t scope, uk_value_kind kind);
uint32_t uk_nth_value(const uk_model *model, uint32_t scope, uk_value_kind kind, uint32_t position);
/* A lasting copy. Equal facts give one pointer. */
const uk_fact *uk_keep_fact(uk_inference *inference, const uk_fact *fact);

#endif
