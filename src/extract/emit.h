/* Writes a new protobuf file in the source's form, binary or text, from new fields and sifted old ones.
 *
 * A message is sifted by a list of rules. Any field without a rule is copied, unless the list is taken as an
 * allow-list, as it always is in an anonymous extract. Copies stay ranges of the source, so no weight is read. */
#ifndef UK_EXTRACT_EMIT_H
#define UK_EXTRACT_EMIT_H

#include "base/pieces.h"
#include "extract/alias.h"
#include "extract/plan.h"
#include "wire/cursor.h"

/* Whether a field counts as a weight whatever it is, where weights are left out and in the extract of a finding. */
static inline bool uk_is_heavy(const uk_field *field) { return field->value.end - field->value.start > 16 * 1024; }

/* A range of the source that belongs at a place in the new bytes. */
typedef struct uk_hole {
  uint32_t position;
  uk_span span;
} uk_hole;

/* What is being written. */
typedef struct uk_place {
  uint32_t node;        /* or UK_NONE */
  uint32_t next;        /* its next output in ONNX, or its next input in TensorFlow */
  uint32_t next_scope;  /* ONNX: its next subgraph, or the model's next function or training graph */
  bool is_private;      /* ONNX: a node or function outside the standard domains */
  bool drops_floats;    /* ONNX: the attribute's list of floats counts as a weight */
  bool has_colocations; /* TensorFlow: the node's have been written */
} uk_place;

typedef struct uk_emitter {
  uk_plan *plan;
  uk_model *model;
  uk_source *source;
  uk_aliases *aliases; /* NULL unless the extract is anonymous */
  bool is_lean;        /* heavy fields are dropped */
  bool is_strict;      /* rules are allow-lists */
  uk_place place;
  uk_text bytes;
  UK_LIST(uk_hole) holes;
  uint64_t borrowed; /* the length of all holes */
  uint32_t depth;
  uint32_t *declarations; /* ONNX: by name, the value that gives its type in the current graph */
  uk_ports untyped;       /* inputs of a segment that lack a type */
  uk_ports untyped_outputs;
} uk_emitter;

typedef struct uk_field_rule uk_field_rule;
typedef void uk_copier(uk_emitter *self, const uk_field_rule *rule, const uk_field *field);

enum { UK_ANY, UK_NUMBER, UK_NUMBERS /* maybe packed */, UK_TEXT_FORM, UK_MESSAGE };

/* A list of rules ends with {0}. */
struct uk_field_rule {
  uint8_t number;
  uint8_t form;     /* a field of another form has no rule, as it is unknown to protobuf */
  uint8_t kind;     /* of a name: its uk_alias_kind */
  const char *name; /* in the text format; NULL for ONNX */
  uk_copier *copy;  /* NULL drops the field */
  const uk_field_rule *inner;
};

uk_copier uk_copy_number, uk_copy_name, uk_copy_message;

#define UK_DROP(number, name)                                                                                          \
  { number, UK_ANY, 0, name, NULL, NULL }
#define UK_KEEP_NUMBER(number, name)                                                                                   \
  { number, UK_NUMBER, 0, name, uk_copy_number, NULL }
#define UK_KEEP_NUMBERS(number, name)                                                                                  \
  { number, UK_NUMBERS, 0, name, uk_copy_number, NULL }
#define UK_KEEP_NAME(number, name, kind)                                                                               \
  { number, UK_TEXT_FORM, UK_ALIAS_##kind, name, uk_copy_name, NULL }
#define UK_KEEP_MESSAGE(number, name, rules)                                                                           \
  { number, UK_MESSAGE, 0, name, uk_copy_message, rules }
#define UK_HANDLE(number, name, form, copier, rules)                                                                   \
  { number, form, 0, name, copier, rules }

/* Steps to the next field, and gives its rule or NULL. */
bool uk_next_ruled(uk_cursor *cursor, const uk_field_rule *rules, uk_field *field, const uk_field_rule **rule);
/* Finds the last field of the message in `holder` that has the rule with this number. */
bool uk_find_ruled(uk_source *source, const uk_field *holder, const uk_field_rule *rules, uint32_t number,
                   uk_field *found);
void uk_sift(uk_emitter *self, uk_cursor cursor, const uk_field_rule *rules);
/* Writes the message in `field` by rule->inner, even where it would come out the same. */
uk_copier uk_sift_message;
/* The same, with only the listed fields. */
uk_copier uk_strip_message;
/* Writes a field as it is, under the rule's number. */
uk_copier uk_copy_whole;

typedef struct uk_opening {
  uint32_t position, hole;
  uint64_t borrowed;
} uk_opening;

uk_opening uk_emit_open(uk_emitter *self, uint32_t number, const char *name);
void uk_emit_close(uk_emitter *self, uk_opening opening);
void uk_emit_number(uk_emitter *self, uint32_t number, const char *name, uint64_t value);
void uk_emit_string(uk_emitter *self, uint32_t number, const char *name, uk_bytes value);
/* A name, or in an anonymous extract its alias. */
uk_bytes uk_emitted_name(uk_emitter *self, uk_alias_kind kind, uk_bytes name);
void uk_emit_name(uk_emitter *self, uint32_t number, const char *name, uk_alias_kind kind, uk_bytes value);
/* Copies whole binary fields. */
void uk_emit_span(uk_emitter *self, uk_span span);
/* A name that the model does not have: `port`'s own, with its index and underscores. */
uk_bytes uk_fresh_name(const uk_plan *plan, uk_port port);

/* The file, as pieces that `arena` owns. */
uk_pieces uk_emit_finish(uk_emitter *self, uk_arena *arena);

/* The two formats. Each writes all that the plan keeps, and completes its `inputs`. */
void uk_emit_onnx(uk_emitter *self);
void uk_emit_tensorflow(uk_emitter *self);
/* The node of a TensorFlow extract that stands for a cut value. */
uk_bytes uk_placeholder_name(const uk_plan *plan, uk_port port);

#endif
