/* One model for all formats: scopes of nodes, whose names are interned and whose bytes stay in the file.
 *
 * Everything lies in flat arrays and refers to the rest by index. A scope's nodes and values, and a node's inputs and
 * outputs, are consecutive and in file order. A "node" is an index into `nodes`; its "index" counts within its scope.
 */
#ifndef UK_MODEL_MODEL_H
#define UK_MODEL_MODEL_H

#include "base/names.h"
#include "base/source.h"

typedef struct uk_format_ops uk_format_ops;
typedef struct uk_container uk_container;

/* What the rules need to know of an operator. */
typedef enum uk_role {
  UK_ROLE_OTHER,
  UK_ROLE_CONSTANT,
  UK_ROLE_PLACEHOLDER,
  UK_ROLE_MERGE,
  UK_ROLE_NEXT_ITERATION,
  UK_ROLE_ENTER,
  UK_ROLE_EXIT
} uk_role;

typedef struct uk_node {
  uk_span span;
  uk_name name, op;
  uk_name domain;  /* empty for the standard one, however it is spelled */
  uk_name variant; /* the overload of the function that it calls, or an Enter's frame */
  uint32_t scope;
  uint32_t first_input, input_count;   /* in `uses` */
  uint32_t first_output, output_count; /* in `outputs`; unless the format names values, one: its own name */
  uint8_t role;                        /* uk_role */
  bool owns_graphs;
  bool has_attributes;
  bool has_trace; /* a doc string or metadata, which may hold a source line */
} uk_node;

/* A place where a name stands. For a definition: an index into `outputs`. For a use: an index into `uses`.
 * With UK_VALUE_BIT, either is an index into `values`. UK_NONE is no place. */
typedef uint32_t uk_ref;
#define UK_VALUE_BIT 0x80000000U

typedef enum uk_use_kind {
  UK_USE_DATA,
  UK_USE_CONTROL,
  UK_USE_LOOP_BACK /* a legal edge from NextIteration to Merge, which no order counts */
} uk_use_kind;

/* An input of a node. */
typedef struct uk_use {
  uk_name name; /* the value, or else its producer; empty for an omitted or a malformed input */
  uk_name text; /* as written, with any '^' and port */
  uk_ref definition;
  uk_use_kind kind;
} uk_use;

typedef struct uk_output {
  uk_name name;
  uint32_t node;
} uk_output;

typedef enum uk_value_kind {
  UK_VALUE_INPUT, /* these three define a name */
  UK_VALUE_INITIALIZER,
  UK_VALUE_SPARSE_INITIALIZER,
  UK_VALUE_OUTPUT, /* these three use one: a graph's output or a function's `ret`, */
  UK_VALUE_CONTROL_OUTPUT,
  UK_VALUE_SIGNATURE,
  UK_VALUE_INFO,   /* these two only mention one: a value_info, */
  UK_VALUE_MENTION /* and a tensor's name in a quantization or sharding annotation */
} uk_value_kind;

/* A name that a scope declares outside its nodes. */
typedef struct uk_value {
  uk_span span;       /* the field that declares it */
  uk_span name_field; /* the string within that holds the name */
  uk_name name;
  uk_name text;  /* as written */
  uk_name label; /* the output argument or signature entry that it stands for */
  uk_ref definition;
  uint32_t scope;
  uint8_t kind; /* uk_value_kind */
  bool paired;  /* an input and an initializer that share their name: a default value */
} uk_value;

typedef enum uk_scope_kind {
  UK_SCOPE_MAIN, /* one for a model, or for each meta graph */
  UK_SCOPE_SUBGRAPH,
  UK_SCOPE_FUNCTION,
  UK_SCOPE_INITIALIZATION, /* the two graphs of a training step */
  UK_SCOPE_ALGORITHM
} uk_scope_kind;

typedef enum uk_order_state { UK_IN_ORDER, UK_NOT_IN_ORDER, UK_KNOWN_ACYCLIC, UK_KNOWN_CYCLIC } uk_order_state;

typedef struct uk_scope {
  /* The field that holds the scope; {0, 0} is the file. With `part_tag`, the scope is instead every field with that
   * tag inside it, since protobuf merges a message that is given twice. See uk_parts. */
  uk_span span;
  uint32_t part_tag;
  uint8_t kind;             /* uk_scope_kind */
  uint8_t order;            /* uk_order_state */
  bool is_training;         /* a training graph, or inside one */
  bool has_objects;         /* a main graph whose meta graph has an object graph */
  bool takes_graphs;        /* a function with a graph-valued attribute reference, whose reads cannot be seen */
  uk_name name;             /* of the graph or function */
  uk_name domain, overload; /* of a function */
  uk_name attribute;        /* of a subgraph. For a meta graph: its tags, joined by commas */
  uint32_t position;        /* in its list of graphs, functions, training steps or meta graphs */
  uint32_t parent;          /* the scope whose names it can read, or UK_NONE */
  uint32_t owner;           /* the node that holds a subgraph, or UK_NONE */
  uint32_t root;            /* the outermost scope through `parent` */
  uint32_t main;            /* the main graph of its model or meta graph */
  uint32_t depth;           /* owners above it */
  uint32_t first_child, last_child, next_sibling;
  uint32_t first_node, node_count;
  uint32_t first_value, value_count;
  uint32_t first_opset, opset_count; /* of a main graph or function */
  uint32_t first_capture, capture_count;
} uk_scope;

/* A read, from inside `owner`, of a node's output in the owner's own scope. */
typedef struct uk_capture {
  uint32_t owner;
  uk_ref use;
} uk_capture;

/* A definition whose name was taken: in its own scope (a duplicate), or further out (it shadows). */
typedef struct uk_clash {
  uk_ref earlier, later;
  uint32_t owner; /* shadowing: the node in the earlier one's scope that encloses the later, or UK_NONE */
} uk_clash;

/* An attribute that names a function, or another node. */
typedef struct uk_reference {
  uint32_t node;
  uk_name name, attribute;
  uk_ref definition; /* of a node */
} uk_reference;

typedef struct uk_opset {
  uk_span span; /* the field that holds it */
  uk_name domain;
  bool is_spelled_out; /* the standard domain, by its name */
  int64_t version;
} uk_opset;

typedef enum uk_external_fault {
  UK_EXTERNAL_SOUND,
  UK_EXTERNAL_NO_LOCATION,
  UK_EXTERNAL_OUTSIDE, /* absolute, or climbing out of the folder */
  UK_EXTERNAL_BAD_NUMBER,
  UK_EXTERNAL_BAD_SIZE,
  UK_EXTERNAL_WRONG_LENGTH,
  UK_EXTERNAL_INLINE_TOO,
  UK_EXTERNAL_UNKNOWN_KEY
} uk_external_fault;

/* A tensor whose data is in a side file. */
typedef struct uk_external {
  uk_span span;         /* the field that holds it */
  uint32_t scope, node; /* node is UK_NONE for an initializer or a default */
  uint32_t value;       /* an initializer's index into `values`, or UK_NONE */
  uk_name tensor;
  uk_name location; /* as written */
  uk_name path;     /* normalised; empty if it may not be opened */
  uk_name detail;   /* the key or number at fault */
  uint64_t offset, size;
  uk_external_fault fault;
} uk_external;

typedef struct uk_function_key {
  uint32_t main;
  uk_name name, domain, overload;
  uint32_t scope;
} uk_function_key;

/* Why a file is no model. */
typedef struct uk_unreadable {
  const char *message, *help; /* NULL for a model that was read */
  bool is_companion;          /* it is a kind of file that lies beside models */
} uk_unreadable;

struct unknot_model {
  uk_arena *arena;
  uk_source source;
  const uk_format_ops *format; /* these two are NULL if the file is of none */
  const uk_container *container;
  uk_unreadable unreadable;

  uk_names names;
  struct uk_prefetched_name {
    uint64_t offset;
    uint32_t hash;
  } prefetched[256];        /* while reading: the hashes of names just ahead, by their place in the file */
  UK_LIST(uk_scope) scopes; /* a parent comes before its children; scope 0 is the first main graph */
  UK_LIST(uk_node) nodes;
  UK_LIST(uk_use) uses;
  UK_LIST(uk_output) outputs;
  UK_LIST(uk_value) values;
  uint64_t weight; /* of all the above, towards the size limits */

  const void *details;   /* whatever else the format's reader keeps */
  int64_t implied_opset; /* of the standard domain, where it is not imported; or 0 */
  UK_LIST(uk_opset) opsets;
  UK_LIST(uk_function_key) default_calls; /* the operators in default graphs; `scope` is the function that has one */
  UK_LIST(uk_external) externals;
  UK_LIST(const char *) side_files;
  UK_LIST(uk_reference) calls, node_references;

  /* Filled by uk_model_resolve, as is every `definition`. */
  UK_LIST(uk_capture) captures; /* by scope */
  UK_LIST(uk_clash) duplicates, shadows;
  UK_LIST(uk_function_key) functions; /* sorted */
  uk_ids undefined;                   /* uses by nodes that have a name and no definition */
  uint64_t edge_count;
  uint32_t back_edge_count;
};
typedef struct unknot_model uk_model;

/* An empty model, in a new arena of `job`. */
uk_model *uk_model_new(uk_job *job, const unknot_source *source);
/* Readies a model that an earlier job made for use in `job`. Fails on NULL. */
uk_model *uk_model_use(uk_job *job, unknot_model *model);
/* The same, and fails with UNKNOT_UNREADABLE if it is no model. */
uk_model *uk_model_use_readable(uk_job *job, unknot_model *model);

/* Says what the file is instead of a model. The words must last as long as the model. */
void uk_decline(uk_model *self, const char *message, const char *help);

/* Binds every use to its definition, and notes what is captured, duplicated, shadowed or out of order. */
void uk_model_resolve(uk_model *self);

static inline uk_bytes uk_name_bytes(const uk_model *self, uk_name name) { return uk_names_bytes(&self->names, name); }

static inline bool uk_name_is(const uk_model *self, uk_name name, const char *text) {
  return uk_bytes_are(uk_name_bytes(self, name), text);
}

static inline bool uk_value_defines(const uk_value *value) { return value->kind <= UK_VALUE_SPARSE_INITIALIZER; }
static inline bool uk_value_uses(const uk_value *value) {
  return !uk_value_defines(value) && value->kind < UK_VALUE_INFO;
}

/* The value that a definition or a use is, or NULL if it is a node's or UK_NONE. */
static inline uk_value *uk_ref_value(const uk_model *self, uk_ref ref) {
  return ref != UK_NONE && ref & UK_VALUE_BIT ? &self->values.at[ref & ~UK_VALUE_BIT] : NULL;
}

/* The node that makes a definition, or UK_NONE. */
static inline uint32_t uk_producer(const uk_model *self, uk_ref definition) {
  return definition & UK_VALUE_BIT ? UK_NONE : self->outputs.at[definition].node;
}

static inline uint32_t uk_definition_scope(const uk_model *self, uk_ref definition) {
  return definition & UK_VALUE_BIT ? self->values.at[definition & ~UK_VALUE_BIT].scope
                                   : self->nodes.at[self->outputs.at[definition].node].scope;
}

static inline uk_name uk_definition_name(const uk_model *self, uk_ref definition) {
  return definition & UK_VALUE_BIT ? self->values.at[definition & ~UK_VALUE_BIT].name
                                   : self->outputs.at[definition].name;
}

static inline uint32_t uk_node_index(const uk_model *self, uint32_t node) {
  return node - self->scopes.at[self->nodes.at[node].scope].first_node;
}

/* The node that a use belongs to, or UK_NONE for a value. A binary search. */
uint32_t uk_reader(const uk_model *self, uk_ref use);
uint32_t uk_use_scope(const uk_model *self, uk_ref use);
uk_ref uk_use_definition(const uk_model *self, uk_ref use);
/* The node of `scope` that holds the inner scope `inner`, or UK_NONE. */
uint32_t uk_enclosing_node(const uk_model *self, uint32_t inner, uint32_t scope);

/* Whether a node, an output or a signature reads each definition: first by output, and after those by value. */
bool *uk_find_read_definitions(uk_arena *arena, const uk_model *self);
static inline size_t uk_definition_index(const uk_model *self, uk_ref definition) {
  return definition & UK_VALUE_BIT ? (size_t)self->outputs.count + (definition & ~UK_VALUE_BIT) : definition;
}

/* The order of `functions`. */
int uk_compare_function_keys(const void *left, const void *right);
/* The first function with this identity that `scope` can call, or UK_NONE. */
uint32_t uk_find_function(const uk_model *self, uint32_t scope, uk_name name, uk_name domain, uk_name overload);
/* The function that a node calls by its operator, or UK_NONE. */
uint32_t uk_callee(const uk_model *self, uint32_t node);
/* The version at which `scope` imports a domain, or -1. */
int64_t uk_opset_version(const uk_model *self, uint32_t scope, uk_name domain);

/* Loops over the indices of a scope's nodes or values, a node's uses or outputs, or a scope's child scopes. */
#define UK_EACH(variable, first, count)                                                                                \
  for (uint32_t variable = (first), variable##_end = (first) + (count); (variable) < variable##_end; (variable)++)
#define UK_EACH_NODE(variable, scope) UK_EACH(variable, (scope)->first_node, (scope)->node_count)
#define UK_EACH_VALUE(variable, scope) UK_EACH(variable, (scope)->first_value, (scope)->value_count)
#define UK_EACH_USE(variable, node) UK_EACH(variable, (node)->first_input, (node)->input_count)
#define UK_EACH_OUTPUT(variable, node) UK_EACH(variable, (node)->first_output, (node)->output_count)
#define UK_EACH_CHILD(variable, model, scope)                                                                          \
  for (uint32_t variable = (scope)->first_child; (variable) != UK_NONE;                                                \
       (variable) = (model)->scopes.at[variable].next_sibling)

#endif
