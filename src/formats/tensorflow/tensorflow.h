/* Reading TensorFlow's GraphDef, MetaGraphDef and SavedModel, binary or text. */
#ifndef UK_FORMATS_TENSORFLOW_TENSORFLOW_H
#define UK_FORMATS_TENSORFLOW_TENSORFLOW_H

#include "formats/tensorflow/fields.h"
#include "model/attribute.h"
#include "model/build.h"

extern const uk_format_ops uk_tensorflow;
extern const uk_container uk_tf_graph_def, uk_tf_meta_graph, uk_tf_saved_model;
extern const struct uk_infer_ops uk_tf_infer;
extern const struct uk_info_ops uk_tf_info;
extern const struct uk_work_ops uk_tf_work;
extern const struct uk_compare_ops uk_tf_compare;
extern const struct uk_file_ops uk_tf_files;
extern const struct uk_explain_ops uk_tf_explain;
extern const struct uk_extract_ops uk_tf_extract;

void uk_tf_read(uk_model *model);

struct uk_diagnosis;
struct uk_description;
/* The part of info that needs only the graph: its inputs, its outputs and its version. */
void uk_tf_describe_graph(struct uk_diagnosis *diagnosis, struct uk_description *description);

/* What one of the model's `values` is in the file. */
typedef struct uk_tf_declaration {
  uk_span span;           /* the ArgDef or TensorInfo that gives its type, if any does */
  uk_name signature, key; /* of a signature's entry */
  bool is_output;
  bool is_list; /* an argument that stands for several tensors */
} uk_tf_declaration;

/* What a main graph and its meta graph say of themselves. */
typedef struct uk_tf_graph {
  uint32_t producer;  /* the GraphDef version that wrote it */
  uk_name written_by; /* TensorFlow's version */
  uk_name prefix_node,
      restore_node; /* its saver's: the one that is fed a checkpoint's path, and the one that reads it */
  bool has_saver;
  bool has_old_checkpoint; /* of format V1, which has no index */
} uk_tf_graph;

/* The model's `details`. */
typedef struct uk_tf_details {
  UK_LIST(uk_tf_declaration) declarations; /* by value */
  UK_LIST(uk_tf_graph) graphs;             /* by main scope */
  bool has_runtime_nodes; /* those that only a session adds, to pass values in, out and between devices */

  /* For a format that is based on this one. */
  bool is_lenient;           /* its runtime reads few attributes, takes any name, and has its own operators */
  bool has_external_weights; /* a tensor with no data has it elsewhere, and is not zeros */
  const char *own_operators; /* those that TensorFlow lacks, separated by spaces */
  const void *extension;     /* whatever else it keeps */
} uk_tf_details;

/* uk_tf_read, for a format that is based on this one. */
void uk_tf_read_with(uk_model *model, uk_tf_details details);

static inline const uk_tf_details *uk_tf_details_of(const uk_model *model) { return model->details; }

static inline const uk_tf_graph *uk_tf_graph_of(const uk_model *model, uint32_t scope) {
  return &uk_tf_details_of(model)->graphs.at[model->scopes.at[scope].main];
}

/* Whether one of the model's `values` is an entry of a signature for clients. The others name a node that the loader
 * runs. */
static inline bool uk_tf_is_served(const uk_model *model, uint32_t value) {
  return model->values.at[value].kind == UK_VALUE_SIGNATURE &&
         !uk_bytes_start(uk_name_bytes(model, uk_tf_details_of(model)->declarations.at[value].signature),
                         "__saved_model_");
}

/* The type that TensorFlow.js takes and gives where a graph states this one. */
uk_element uk_tf_narrowed_element(uk_element element);

/* See model/attribute.h. */
uk_attributes uk_tf_node_attributes(uk_arena *arena, uk_model *model, uint32_t node);
uk_attributes uk_tf_function_attributes(uk_arena *arena, uk_model *model, uint32_t scope);
uk_type uk_tf_declared_type(uk_arena *arena, uk_model *model, uint32_t value);
bool uk_tf_constant(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor);
uk_content uk_tf_content(uk_arena *arena, uk_model *model, const uk_tensor *tensor);

typedef UK_LIST(uk_bytes) uk_tf_strings;
/* Those that a tensor of strings lists. */
uk_tf_strings uk_tf_read_strings(uk_arena *arena, uk_model *model, const uk_tensor *tensor);

/* By node: whether restoring the model or running its outputs runs it. With no signature, every node of a main graph is
 * an output's. */
const bool *uk_tf_find_needed(uk_arena *arena, const uk_model *model);

/* A tensor of a DataType. A reference, such as DT_FLOAT_REF, has its element and is strange too. */
uk_type uk_tf_type(uint64_t data_type);
/* DT_INVALID if TensorFlow has no such type. */
uint32_t uk_tf_data_type(uk_element element);
/* Whether it is one such as DT_FLOAT. */
bool uk_tf_is_type_name(uk_bytes name);
/* Gives `type` the shape in a TensorShapeProto. */
void uk_tf_read_shape(uk_arena *arena, uk_cursor shape, uk_type *type);
uk_tensor uk_tf_decode_tensor(uk_arena *arena, uk_model *model, const uk_field *message);
/* The field that lists the numbers of this type, where they are not raw. */
uint32_t uk_tf_data_tag(uk_element element);
/* Whether a field holds numbers of the repeated field `tag`: packed, one by one or as text. */
bool uk_tf_holds_numbers(const uk_source *source, const uk_field *field, uint32_t tag);

/* An input taken apart: "^a", "a:1", or in a function "a:output:1". */
typedef struct uk_tf_input {
  uk_bytes producer;
  uk_bytes output; /* in a function */
  uint32_t index;  /* the port, or in a function the place in that output */
  bool has_index;
  bool is_control;
  bool is_well_formed;
  bool names_output; /* a function's form for a node; without it, the producer must be an argument */
} uk_tf_input;

uk_tf_input uk_tf_parse_input(uk_bytes text, bool in_function);
bool uk_tf_is_valid_name(uk_bytes name, bool in_function);

#define UK_TF_COLOCATION_PREFIX "loc:@"

/* Private to the reader. */
typedef struct uk_tf_map_entry {
  uk_name key;
  uk_field value; /* tag 0 if there is none */
} uk_tf_map_entry;

typedef struct uk_tf_reader {
  uk_model *model;
  uk_tf_details *details;
  uk_arena *scratch;
  uint32_t scope;
  UK_LIST(uk_tf_map_entry) entries; /* a stack: nested maps lie above the map being read */
  uk_name_marks seen;
  uint32_t generation;
  uk_name_marks roles; /* by operator */
  uk_name class_attr, frame_attr;
} uk_tf_reader;

void uk_tf_push_entry(uk_tf_reader *self, const uk_cursor *holder, const uk_field *entry);
/* Of the entries from `first` on, keeps the last one of each key, as protobuf's maps do. */
void uk_tf_keep_last_entries(uk_tf_reader *self, uint32_t first);
void uk_tf_prepare_nodes(uk_tf_reader *self);
void uk_tf_read_node(uk_tf_reader *self, const uk_field *message);
/* Fails if messages that can hold themselves are nested past the limit. */
void uk_tf_limit_depth(const uk_tf_reader *self, uint32_t depth);

#endif
