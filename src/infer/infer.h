/* Inference: the walk that gives each value a type, a shape and maybe a content, and what other jobs can ask of it. */
#ifndef UK_INFER_INFER_H
#define UK_INFER_INFER_H

#include "infer/context.h"

/* Runs the levels past the structure, adds their findings, and sets diagnosis->inference and diagnosis->limit.
 * Fails with UNKNOT_INVALID_ARGUMENT if the settings name an input that the model lacks, or give no shape for it. */
void uk_infer(uk_diagnosis *diagnosis);
/* For a job that wants only the results. They lie in a new arena of the model's job. NULL if the format has none. */
uk_inference *uk_infer_model(uk_model *model, uk_settings settings);

/* These take a NULL inference, and UK_NONE, and then know nothing. They never return NULL.
 * Inside a function, a fact is what holds at every call. */
const uk_fact *uk_fact_of(const uk_inference *self, uk_ref definition);
const uk_fact *uk_fact_of_port(const uk_inference *self, uk_ref definition, uint32_t port);
/* What a node's input, or a graph's output, reads. */
const uk_fact *uk_fact_of_use(const uk_inference *self, uk_ref use);
/* 1 unless its node has set another number. */
uint32_t uk_port_count(const uk_inference *self, uk_ref definition);

/* The port that a use reads: 0 unless the format's nodes have ports; UK_NONE if it is unknown. */
uint32_t uk_port_read_by(const uk_inference *self, uk_ref use);

/* As shown: "float32[batch,seq + 1]", and with the content of a small tensor, "int64[2] = [1,6]". */
const char *uk_show_inferred_type(uk_arena *arena, const uk_inference *self, uk_type type);
const char *uk_show_fact(uk_arena *arena, const uk_inference *self, const uk_fact *fact);
uk_sizes *uk_sizes_of(const uk_inference *self);
/* What the format's `begin` returned. */
void *uk_format_state(const uk_inference *self);
/* The row that shows a definition in a finding's table. */
uk_operand uk_operand_of(const uk_inference *self, uk_ref definition);

/* Something that the sizes of the model's inputs must satisfy. Both texts are as shown. */
typedef struct uk_condition {
  const char *text;  /* in Python's syntax: "seq <= 512" */
  const char *words; /* "seq is at most 512" */
  uint32_t node;     /* the first that needs it */
} uk_condition;

/* The first hundred, without those that others imply. The first call works them out. */
const uk_condition *uk_conditions(const uk_inference *self, uint32_t *count);

/* An input whose elements select from an axis of this size, the smallest of those that they do. */
typedef struct uk_index_range {
  uk_ref input;
  int64_t size;
  uint32_t node;
} uk_index_range;

/* NULL if the input of that name indexes nothing. */
const uk_index_range *uk_index_range_of(const uk_inference *self, uk_name input);

/* After the repairs have been proposed: finds what a whole feed lacks, and makes each failure that a feed causes a
 * finding about the input at fault. */
void uk_check_feeds(uk_diagnosis *diagnosis);

/* A declaration that contradicts inference. */
typedef struct uk_stale_declaration {
  uint32_t value;      /* an index into the model's `values` */
  uk_code code;        /* stale-type or stale-shape */
  uk_finding *finding; /* which may stand for many; NULL if it is not listed */
  bool is_misnamed;    /* it gives a size the name of an input's dimension that differs */
} uk_stale_declaration;

/* A declared type, with the size that is fed, or that the inputs give, in place of each name. */
uk_type uk_type_as_named(uk_arena *arena, const uk_inference *self, uk_type declared);

const uk_stale_declaration *uk_stale_declarations(const uk_inference *self, uint32_t *count);

#endif
