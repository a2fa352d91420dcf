/* Reading TensorFlow's GraphDef, MetaGraphDef and SavedModel, binary or text. */
#ifndef UK_FORMATS_TENSORFLOW_TENSORFLOW_H
#define UK_FORMATS_TENSORFLOW_TENSORFLOW_H

#include "formats/tensorflow/fields.h"
#include "model/build.h"

extern const uk_format_ops uk_tensorflow;
extern const uk_container uk_tf_graph_def, uk_tf_meta_graph, uk_tf_saved_model;
extern const struct uk_infer_ops uk_tf_infer;
extern const struct uk_info_ops uk_tf_info;
extern const struct uk_compare_ops uk_tf_compare;
extern const struct uk_file_ops uk_tf_files;
extern const struct uk_explain_ops uk_tf_explain;
extern const struct uk_extract_ops uk_tf_extract;

void uk_tf_read(uk_model *model);

/* An input taken apart: "^a", "a:1", or in a function "a:output:1". */
typedef struct uk_tf_input {
  uk_bytes producer;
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
  uk_arena *scratch;
  uint32_t scope;
  UK_LIST(uk_tf_map_entry) entries; /* a stack: nested maps lie above the map being read */
  uk_name_marks seen;
  uint32_t generation;
  uk_name first_role, class_attr, frame_attr;
} uk_tf_reader;

void uk_tf_push_entry(uk_tf_reader *self, const uk_cursor *holder, const uk_field *entry);
/* Of the entries from `first` on, keeps the last one of each key, as protobuf's maps do. */
void uk_tf_keep_last_entries(uk_tf_reader *self, uint32_t first);
void uk_tf_prepare_nodes(uk_tf_reader *self);
void uk_tf_read_node(uk_tf_reader *self, const uk_field *message);
/* Fails if messages that can hold themselves are nested past the limit. */
void uk_tf_limit_depth(const uk_tf_reader *self, uint32_t depth);

#endif
