/* Checks nodes against their operators, and gives each port its element type. The rules in shapes/ do the rest.
 *
 * A node's attributes state the types of its inputs and outputs, so no type is computed from the inputs: each edge is
 * held against what its two ends say. */
#ifndef UK_FORMATS_TENSORFLOW_INFERENCE_INFERENCE_H
#define UK_FORMATS_TENSORFLOW_INFERENCE_INFERENCE_H

#include "formats/tensorflow/operators/operator.h"
#include "infer/infer.h"
#include "infer/operations/patterns.h"

typedef struct uk_tf_rule uk_tf_rule;

/* What an operator's CPU kernels leave out. */
typedef struct uk_tf_kernels {
  const char *limits; /* the rest of its line in the table */
  bool is_channels_last;
} uk_tf_kernels;

/* An operator that the model uses. */
typedef struct uk_tf_known {
  const uk_tf_operator *definition; /* NULL if there is none */
  uk_name *parameter_names;
  uk_pairs outputs_by_name;
  const uk_tf_rule *rule; /* of its shapes, or NULL */
  uk_roles roles;
  uk_tf_kernels kernels;
  const struct uk_tf_library *library; /* that supplies it, if it has no definition and one is known */
  bool takes_functions;
  bool is_repeatable; /* it has one port, and a visit goes by its attributes and the facts of its inputs alone */
  bool is_fused;      /* a runtime's own layer, which gives the type that it takes, whatever its attributes */
  bool is_internal;   /* the runtime's own, which differs between builds and is not checked */
} uk_tf_known;

/* Where a node's outputs lie among its ports. */
typedef struct uk_tf_ports {
  const uk_tf_known *known; /* NULL if nothing is known */
  const uint32_t *starts;   /* of each output, and then their end. NULL if each has one port */
} uk_tf_ports;

/* How far the trials of a graph's loops have come. */
typedef enum uk_tf_loops { UK_TF_NO_LOOPS, UK_TF_SETTLED, UK_TF_UNSETTLED, UK_TF_GIVEN_UP } uk_tf_loops;

typedef struct uk_tf_state {
  uk_diagnosis *diagnosis;
  uk_tf_release release;
  bool is_between;                           /* the target is newer than `release`, and older than the next */
  bool is_lenient;                           /* see uk_tf_details */
  uk_name_marks places[UK_TF_RELEASE_COUNT]; /* by operator: its place in `known`, from 1 */
  UK_LIST(uk_tf_known *) known;
  uk_tf_known **functions; /* by scope, once called */
  uk_tf_ports *ports;      /* by node, once visited */
  uk_finding **mismatches; /* by node: the finding about the type of its first port */
  const bool *is_read;     /* by output, once needed */
  uint64_t allowance;      /* of ports and arguments, which a few bytes can ask for by the million */
  uint32_t guesses;        /* at misspelt operators */

  const uk_tf_rule *rule;     /* the one that was last begun */
  bool uses_xla;              /* some function may be compiled */
  bool records_shapes;        /* some node may have _output_shapes */
  bool has_reshaped_resource; /* one was assigned another shape, so what any holds is open from then on */
  bool reshapes_variables;    /* some Assign may give a variable another shape than it declares */
  const bool *is_needed;      /* by node; NULL if all are */
  const struct uk_tf_checkpoint *checkpoint; /* once needed */
  struct uk_tf_gate *gates;                  /* by node, if there is a Switch */
  struct uk_tf_way_back *ways_back;          /* by node, and */
  uk_tf_loops *loops;                        /* by scope, if there is a loop of nodes */
} uk_tf_state;

/* One node, held against its operator in one release. */
typedef struct uk_tf_visit {
  uk_context *context;
  uk_tf_state *state;
  uk_tf_release release;
  const uk_tf_known *known;
  const uk_tf_operator *definition;
  uk_attributes attributes;
  /* By parameter. What the node gives; and what holds, which may be a default, or NULL if it is unknown. */
  const uk_attribute **given, **values;
  bool is_trial;   /* nothing is reported */
  bool is_refused; /* there was a fault that this release refuses */
  bool is_stopped; /* there was one after which nothing more is checked */
} uk_tf_visit;

/* Whether anything in the model, such as an operator or an attribute, has this name. */
static inline bool uk_tf_has_name(const uk_model *model, const char *name) {
  return uk_names_find(&model->names, uk_bytes_of(name)) != UK_NONE;
}

bool uk_tf_reshapes_variables(uk_arena *arena, uk_model *model);

uk_tf_known *uk_tf_known_operator(uk_tf_state *state, uint32_t node, uk_tf_release release);
uk_tf_known *uk_tf_known_function(uk_tf_state *state, uint32_t scope);
/* Takes from the allowance, if it has that much. */
static inline bool uk_tf_spend(uk_tf_state *state, uint64_t amount) {
  if (amount > state->allowance) return false;
  state->allowance -= amount;
  return true;
}
/* Whether a release that is not the target's accepts the node. */
bool uk_tf_is_accepted_by(const uk_tf_visit *self, uk_tf_release release);

/* As uk_fault, and adds what other releases make of the node. */
uk_finding *uk_tf_fault(uk_tf_visit *self, uk_code code, unsigned refusal, const char *words);
/* Whether the last fault needs its repair. */
static inline bool uk_tf_wants_repair(const uk_tf_visit *self) {
  return !self->is_trial && !self->state->is_lenient && self->context->is_new_fault;
}
/* A name from the table or the model, as shown. */
static inline const char *uk_tf_show(const uk_tf_visit *self, uk_bytes name) {
  return uk_show(self->context->scratch, name);
}

/* The steps of a visit, in order. */
void uk_tf_bind_attributes(uk_tf_visit *self);
void uk_tf_settle_missing_attributes(uk_tf_visit *self);
void uk_tf_check_inputs(uk_tf_visit *self);
void uk_tf_check_constant(uk_tf_visit *self);
void uk_tf_check_calls(uk_tf_visit *self);
void uk_tf_set_outputs(uk_tf_visit *self);

bool uk_tf_is_repeatable(const uk_tf_known *known, uk_bytes op);
uk_tf_kernels uk_tf_kernels_of(uk_bytes op);
void uk_tf_check_kernels(uk_context *context, const uk_tf_known *known);

/* Shapes. */
const uk_tf_rule *uk_tf_find_rule(uk_bytes op);
void uk_tf_apply_rule(uk_context *ctx, const uk_tf_known *known);
/* For a node whose operator is a function. */
void uk_tf_follow_call(uk_context *ctx, uint32_t function);
/* `is_counted` says whether the number of its outputs is known. */
void uk_tf_check_recorded_shapes(uk_context *ctx, bool is_counted);
void uk_tf_prepare_dataflow(uk_tf_state *state);
/* Whether the Switches before a node let it run. Every visit must ask. */
uk_reach uk_tf_pass_gates(uk_context *ctx);
/* See uk_infer_ops. */
bool uk_tf_needs_trial(void *state, uint32_t scope, uint32_t trials_so_far);

/* The library that has an operator which TensorFlow does not register, or NULL. */
const struct uk_tf_library *uk_tf_library_of(uk_bytes op);
void uk_tf_report_unknown_operator(uk_context *context, const uk_tf_known *known);
/* Reports a node's inputs that name no output of their producer. */
void uk_tf_check_ports(uk_context *context);
/* Holds the functions' returns and the signatures against the tensors that they name. */
void uk_tf_check_declarations(uk_diagnosis *diagnosis, void *state);
/* Sets each function's is_uncalled. */
void uk_tf_find_uncalled(uk_diagnosis *diagnosis);

/* Whether an input of the node may stand for several tensors, so that they cannot be counted. */
bool uk_tf_may_expand(const uk_context *context);

/* See uk_infer_ops. */
bool uk_tf_may_repeat(void *state, uint32_t index);
uk_ref uk_tf_input_named(const uk_model *model, uk_bytes text);
bool uk_tf_takes_element(const uk_model *model, uk_element declared, uk_element fed);
uint32_t uk_tf_port(uk_diagnosis *diagnosis, void *state, uk_ref use);
/* What is wrong with the port that a use names, as in "port 2 of a (Split), which has 2 outputs"; or NULL. */
const char *uk_tf_port_fault(uk_arena *arena, const uk_tf_state *state, uk_ref use);
/* The output that a use reads, or NULL. */
const uk_tf_argument *uk_tf_output_read_by(const uk_tf_state *state, uk_ref use);
/* Whether a function's use reads a whole list that is not known to have just one tensor. */
bool uk_tf_may_read_several(const uk_tf_state *state, uk_ref use);

#endif
