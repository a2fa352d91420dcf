/* A node while its inputs and attributes are being changed, and the editor that writes such drafts. */
#ifndef UK_FORMATS_ONNX_REPAIRS_DRAFT_H
#define UK_FORMATS_ONNX_REPAIRS_DRAFT_H

#include "formats/onnx/repairs/names.h"
#include "formats/onnx/repairs/repairs.h"

/* With no use, literal or result, it is omitted. */
typedef struct uk_onnx_input {
  uk_ref use;                     /* one of the node's own, or UK_NONE */
  const uk_onnx_literal *literal; /* a new constant */
  uk_element converted;           /* if set, it reads the use's value as this type */
  struct uk_onnx_result *result;  /* of a new node: see opsets/recipe.h */
} uk_onnx_input;

#define UK_ONNX_OMITTED ((uk_onnx_input){.use = UK_NONE})

static inline bool uk_onnx_is_given(uk_onnx_input input) {
  return input.use != UK_NONE || input.literal || input.result;
}

/* An output of a draft. */
typedef struct uk_onnx_result {
  uk_type type;
  bool is_omitted;
  struct uk_onnx_draft *maker; /* NULL for an output of the model's own node */
  uk_onnx_input value;         /* what stands for it, once its node is written out; else omitted */
  uk_bytes name;               /* of a new one, once it is being written */
} uk_onnx_result;

typedef struct uk_onnx_setting {
  uk_bytes name;
  uk_attribute value; /* a new one has no span */
} uk_onnx_setting;

/* A node of the model, or a new one that helps to stand for it. It lies in the survey's scratch arena. */
typedef struct uk_onnx_draft {
  uk_onnx_survey *survey;
  uint32_t node;
  uk_name op;
  UK_LIST(uk_onnx_input) inputs;
  UK_LIST(uk_onnx_setting) attributes;
  uk_onnx_result *outputs;
  uint32_t output_count;
  uk_text changes;     /* in words; empty if there are none */
  int64_t opset;       /* that a new node is written for */
  bool differs;        /* the node as it stands means something else in a version that it was converted across */
  bool is_written_out; /* other nodes compute its outputs */
  bool rounds;         /* and they may round otherwise */
  bool is_put;         /* a new node that has been written */
} uk_onnx_draft;

/* Empties the scratch arena, and with it any earlier draft. */
uk_onnx_draft uk_onnx_draft_of(uk_onnx_survey *survey, uint32_t node);
/* One with lists of inputs and attributes of its own. */
uk_onnx_draft uk_draft_copy(const uk_onnx_draft *self);
/* NULL if there is none. */
const uk_attribute *uk_draft_attribute(const uk_onnx_draft *self, uk_bytes name);
void uk_draft_drop(uk_onnx_draft *self, uk_bytes name);
void uk_draft_set(uk_onnx_draft *self, uk_bytes name, uk_attribute value);
bool uk_draft_has_input(const uk_onnx_draft *self, uint32_t index);
/* Omitted inputs fill any gap, and none is left at the end. */
void uk_draft_set_input(uk_onnx_draft *self, uint32_t index, uk_onnx_input input);
uk_onnx_input uk_draft_input(const uk_onnx_draft *self, uint32_t index);
/* These three give only what the file proves. */
uk_type uk_draft_type_of(const uk_onnx_draft *self, uk_onnx_input input);
uk_type uk_draft_input_type(const uk_onnx_draft *self, uint32_t index);
/* The elements of a small integer tensor, some of which may be no numbers; none if they are unknown. */
uk_content uk_draft_sizes(const uk_onnx_draft *self, uint32_t index);
/* Whether the input is a small constant, or integers that are always the same. */
bool uk_draft_literal(const uk_onnx_draft *self, uint32_t index, uk_onnx_literal *literal);
/* Adds to `changes`. */
void uk_draft_note(uk_onnx_draft *self, const char *verb, uk_bytes name, const char *rest);

typedef struct uk_onnx_editor {
  uk_round *round;
  uk_onnx_survey survey;
  uk_namer names;
  struct uk_onnx_usage {
    uint32_t reads;
    bool has_lost_reader, has_new_type;
    uint8_t copy_element; /* the last converted copy, which later readers in its scope share */
    uint32_t copy_scope;
    uk_name copy;
  } * usage; /* by uk_definition_index */
} uk_onnx_editor;

uk_onnx_editor uk_onnx_editor_new(uk_round *round);
/* Whether a constant can be put before this node: an initializer, or where there can be none, a Constant node. */
bool uk_onnx_can_add_constant(const uk_model *model, uint32_t node);
/* Appends such a constant, as fields of the graph or function of `node`. With `as_node` it is never an initializer. */
void uk_onnx_put_constant(uk_text *out, const uk_model *model, uint32_t node, uk_bytes name,
                          const uk_onnx_literal *literal, bool as_node);
void uk_onnx_put_identity(uk_text *out, const uk_model *model, uint32_t node, uk_name input, uk_name output);
/* Whether a definition is a small constant that can be written as another type, and if so that constant. */
bool uk_onnx_convert_literal(uk_onnx_survey *survey, uk_ref definition, uk_element element, uk_onnx_literal *literal);
/* At most once for a node, and in the order of the nodes. */
void uk_onnx_write_draft(uk_onnx_editor *self, const uk_onnx_draft *draft);
/* Replaces the type and data of an initializer, or the value of a Constant node. */
void uk_onnx_rewrite_constant(uk_onnx_editor *self, uk_ref definition, const uk_onnx_literal *literal);
/* Drops the constants that have lost their last reader, and the value_infos that no longer hold. */
void uk_onnx_editor_finish(uk_onnx_editor *self);

#endif
