/* Writes an extract of a protobuf format in the source's form, binary or text, from new fields and filtered old ones.
 *
 * A message is filtered by a list of rules. Any field without a rule is copied, unless the list is taken as an
 * allow-list, as it always is in an anonymous extract. Copies stay ranges of the source, so no weight is read. */
#ifndef UK_FORMATS_EMIT_H
#define UK_FORMATS_EMIT_H

#include "base/pieces.h"
#include "extract/ops.h"
#include "wire/cursor.h"

/* Whether a field counts as a weight whatever it is, where weights are left out and in the extract of a finding. */
static inline bool uk_is_large(const uk_field *field) { return field->value.end - field->value.start > 16 * 1024; }

/* Whether a list of numbers is short enough for a shape, and so for an anonymous extract that keeps attributes. */
static inline bool uk_is_short(const uk_field *field) { return field->value.end - field->value.start <= 256; }

/* A range of the source that belongs at a place in the new bytes. */
typedef struct uk_hole {
  uint32_t position;
  uk_span span;
} uk_hole;

/* What is being written. */
typedef struct uk_place {
  uint32_t node;       /* or UK_NONE */
  uint32_t next;       /* its next output or input */
  uint32_t next_scope; /* its next subgraph, or the model's next function or training graph */
  bool is_private;     /* a node or function outside the standard domains */
  bool drops_floats;   /* the attribute's list of floats counts as a weight */
  bool drops_integers; /* so does its list of integers */
  bool has_data;       /* the attribute is a table or the like, and no setting */
  bool has_equation;
  uint32_t blanked;     /* how many of its items have been replaced */
  bool has_colocations; /* the node's have been written */
} uk_place;

typedef struct uk_emitter {
  uk_plan *plan;
  uk_model *model;
  uk_source *source;
  uk_aliases *aliases;     /* NULL unless the extract is anonymous */
  bool drops_large_fields; /* large fields are dropped */
  bool lists_only;         /* rules are allow-lists */
  uk_arena *scratch;
  uk_place place;
  uk_text bytes;
  UK_LIST(uk_hole) holes;
  uint64_t borrowed; /* the length of all holes */
  uint32_t depth;
  uint32_t *declarations; /* by name, the value that gives its type in the current graph */
} uk_emitter;

typedef struct uk_field_rule uk_field_rule;
typedef void uk_copier(uk_emitter *self, const uk_field_rule *rule, const uk_field *field);

enum { UK_FORM_ANY, UK_FORM_NUMBER, UK_FORM_NUMBERS /* maybe packed */, UK_FORM_STRING, UK_FORM_MESSAGE };

/* A list of rules ends with {0}. */
struct uk_field_rule {
  uint16_t tag;
  uint8_t form;     /* a field of another form has no rule, as it is unknown to protobuf */
  uint8_t kind;     /* of a name: its uk_alias_kind */
  const char *name; /* in the text format; NULL in a format that has none */
  uk_copier *copy;  /* NULL drops the field */
  const uk_field_rule *inner;
};

uk_copier uk_copy_number, uk_copy_name, uk_copy_message;
/* Writes a 1 for each float of a field, so that an anonymous extract keeps their count alone. */
uk_copier uk_blank_floats;

#define UK_DROP(tag, name)                                                                                             \
  { tag, UK_FORM_ANY, 0, name, NULL, NULL }
#define UK_KEEP_NUMBER(tag, name)                                                                                      \
  { tag, UK_FORM_NUMBER, 0, name, uk_copy_number, NULL }
#define UK_KEEP_NUMBERS(tag, name)                                                                                     \
  { tag, UK_FORM_NUMBERS, 0, name, uk_copy_number, NULL }
#define UK_KEEP_NAME(tag, name, kind)                                                                                  \
  { tag, UK_FORM_STRING, UK_ALIAS_##kind, name, uk_copy_name, NULL }
#define UK_KEEP_MESSAGE(tag, name, rules)                                                                              \
  { tag, UK_FORM_MESSAGE, 0, name, uk_copy_message, rules }
#define UK_HANDLE(tag, name, form, copier, rules)                                                                      \
  { tag, form, 0, name, copier, rules }

/* Steps to the next field, and gives its rule or NULL. */
bool uk_next_ruled(uk_cursor *cursor, const uk_field_rule *rules, uk_field *field, const uk_field_rule **rule);
/* Finds the last field of the message in `holder` that has the rule with this tag. */
bool uk_find_ruled(uk_source *source, const uk_field *holder, const uk_field_rule *rules, uint32_t tag,
                   uk_field *found);
void uk_filter_fields(uk_emitter *self, uk_cursor cursor, const uk_field_rule *rules);
/* Writes the message in `field` by rule->inner, even where it would come out the same. */
uk_copier uk_filter_message;
/* The same, with only the listed fields. */
uk_copier uk_strip_message;
/* Writes a field as it is, under the rule's tag. */
uk_copier uk_copy_whole;

typedef struct uk_opening {
  uint32_t position, hole;
  uint64_t borrowed;
} uk_opening;

uk_opening uk_emit_open(uk_emitter *self, uint32_t tag, const char *name);
void uk_emit_close(uk_emitter *self, uk_opening opening);
void uk_emit_number(uk_emitter *self, uint32_t tag, const char *name, uint64_t value);
void uk_emit_enum(uk_emitter *self, uint32_t tag, const char *name, const ProtobufCEnumValue *value);
void uk_emit_string(uk_emitter *self, uint32_t tag, const char *name, uk_bytes value);
/* A name, or in an anonymous extract its alias. */
uk_bytes uk_emitted_name(uk_emitter *self, uk_alias_kind kind, uk_bytes name);
void uk_emit_name(uk_emitter *self, uint32_t tag, const char *name, uk_alias_kind kind, uk_bytes value);
/* A binary field of that many zero bytes. */
void uk_emit_zeros(uk_emitter *self, uint32_t tag, size_t length);
/* Copies whole binary fields. */
void uk_emit_span(uk_emitter *self, uk_span span);

/* Runs a format's `emit` for the plan, and gives the file as pieces that `arena` owns. */
uk_pieces uk_emit_plan(uk_plan *plan, uk_arena *arena, void (*emit)(uk_emitter *self));

#endif
