/* All that the jobs know of a format. Each folder of formats/ fills one such table, and formats/list.c names them. */
#ifndef UK_MODEL_FORMAT_H
#define UK_MODEL_FORMAT_H

#include "model/model.h"
#include "model/type.h"
#include "wire/cursor.h"

typedef struct uk_tensor uk_tensor;
typedef struct uk_content uk_content;
typedef struct uk_attribute uk_attribute;
typedef struct uk_attributes uk_attributes;

/* One kind of file of a format. */
struct uk_container {
  const uk_format_ops *format;
  const char *name;     /* as reports give it */
  uk_schema *schema;    /* of the whole file; NULL if it is no protobuf */
  bool has_meta_graphs; /* it may hold several main graphs */
};

/* The line of Python that made a node. */
typedef struct uk_source_line {
  uk_bytes file; /* empty if the node carries no trace */
  uint64_t line;
  uk_bytes code; /* may be empty */
} uk_source_line;

struct uk_format_ops {
  const char *title;             /* as a message names it */
  const uk_format_ops *based_on; /* a format whose rules hold for this one too, or NULL */
  /* A node's outputs have names of their own, which other nodes read. Otherwise a node is read by its name and a port.
   */
  bool names_values;
  const char *training_note;  /* why a fault in a training graph is only a warning */
  const char *read_only_help; /* set if its files cannot be written: what to do instead */
  bool needs_order;           /* a producer must be listed before its readers */

  /* Optional, for a format that is no protobuf. If the file is its own, sets model->container or declines the file. */
  void (*recognize)(uk_model *model, uk_bytes head);
  /* Fills the model through model/build.h. */
  void (*read)(uk_model *model);
  uk_schema *node_schema, *function_schema;
  uk_schema *graph_holder_schema; /* of the message that holds a main graph, in a format that may be text */

  /* See model/attribute.h. */
  uk_attributes (*node_attributes)(uk_arena *arena, uk_model *model, uint32_t node);
  uk_attributes (*function_attributes)(uk_arena *arena, uk_model *model, uint32_t scope);
  uk_type (*declared_type)(uk_arena *arena, uk_model *model, uint32_t value);
  bool (*constant)(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor);
  uk_content (*content)(uk_arena *arena, uk_model *model, const uk_tensor *tensor);
  /* Asked only of a node that has a trace. */
  uk_source_line (*source_line)(uk_arena *arena, uk_model *model, uint32_t node);

  /* What each job needs besides, in that job's own terms. NULL where the format does not take part. */
  const struct uk_check_ops *check;
  const struct uk_infer_ops *infer;
  const struct uk_value_ops *values;
  const struct uk_repair_ops *repair;
  const struct uk_convert_ops *convert;
  const struct uk_info_ops *info;
  const struct uk_compare_ops *compare;
  const struct uk_explain_ops *explain;
  const struct uk_extract_ops *extract;
  const struct uk_file_ops *files;
};

/* Sets the model's container by the file's content, or declines the file. Fails with UNKNOT_UNREADABLE on a model that
 * is cut short or a text that does not parse. */
void uk_sniff(uk_model *model);
/* The model belongs to `job` until uk_arena_keep(model->arena); unknot_model_free frees it early. */
uk_model *uk_model_read(uk_job *job, const unknot_source *source);
/* The reason that `job` just failed with, and what to do about it. */
uk_unreadable uk_why_unreadable(uk_arena *arena, const uk_model *model, const uk_job *job);

/* Fails with UNKNOT_INVALID_ARGUMENT if the model is of a format that cannot be written. */
void uk_require_writable(const uk_model *model);

/* Every format that holds models, and then NULL. */
extern const uk_format_ops *const uk_formats[];

#endif
