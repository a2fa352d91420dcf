/* What the rules of values ask of a model: what each node does to numbers, which constants reach it, and who reads
 * its result. All of it is worked out on demand, since most models have no suspect number. */
#ifndef UK_VALUES_SURVEY_H
#define UK_VALUES_SURVEY_H

#include "infer/infer.h"
#include "infer/table.h"
#include "values/ops.h"
#include "values/weights.h"

enum { UK_FEW_NUMBERS = 16 }; /* a constant of at most this many is looked at, whoever reads it */

typedef struct uk_value_survey {
  uk_diagnosis *diagnosis;
  uk_arena *arena;
  uk_model *model;
  const uk_value_ops *ops;
  const uk_weights *weights; /* NULL unless the settings ask for them */

  uk_name_marks rows; /* by operator: its place in `ops->operators`, plus one */
  uk_name vendor_domain;
  uk_ids constants; /* the nodes that hold one, or fill with one */
  uk_ids suspects;  /* the nodes that divide, take a root or a logarithm, or have a scale, a variance or an epsilon */
  bool casts_to_float16;

  uk_name_marks known; /* by uk_definition_index: the place in `statistics`, plus one */
  UK_LIST(uk_statistics) statistics;
  uint32_t *first_reader; /* by uk_definition_index, once needed, into */
  uk_pair *readers;       /* nodes, and their uses. For a graph's output: UK_NONE, and the value */
  uint64_t effort;
  UK_LIST(struct uk_value_group) groups;
  uk_table group_table;
} uk_value_survey;

/* The diagnosis's own, which the first call makes. NULL if the level has not run, or cannot for this format. */
uk_value_survey *uk_survey_values(uk_diagnosis *diagnosis);

/* These take UK_NONE, and never return NULL. */
const uk_operator_numbers *uk_numbers_of(const uk_value_survey *self, uint32_t node);
static inline uk_operation uk_operation_of(const uk_value_survey *self, uint32_t node) {
  return uk_numbers_of(self, node)->operation;
}
/* The use that is a node's input, or UK_NONE if it has none there that is defined. */
uk_ref uk_input_use(const uk_value_survey *self, uint32_t node, uint32_t index);
/* The node that makes what a use reads, and the one behind any rearranging and casts. Both take UK_NONE. */
uint32_t uk_maker_of(const uk_value_survey *self, uk_ref use);
uint32_t uk_origin_of(const uk_value_survey *self, uk_ref use);
uk_element uk_element_at(const uk_value_survey *self, uk_ref use);
/* Whether a caller may feed another value in an initializer's place. */
bool uk_is_replaceable(const uk_value_survey *self, uk_ref definition);

/* A constant, as a node gets it. */
typedef struct uk_constant {
  uk_ref definition;
  uk_type type;
  uk_statistics stored;
  uk_statistics arrives; /* after any cast to float16 */
  bool is_narrowed;      /* there is such a cast */
  uint32_t first_reader; /* the node that reads the definition itself, */
  uk_ref first_use;      /* and its use */
} uk_constant;

/* Whether a definition is a constant whose numbers are known: any with the weights, and otherwise one of at most
 * UK_MAX_CONTENT elements in the model's own file. */
bool uk_constant_at(uk_value_survey *self, uk_ref definition, uk_constant *constant);
/* The same for a node's input, through any rearranging and casts, unless the caller may replace it. */
bool uk_constant_input(uk_value_survey *self, uint32_t node, uint32_t index, uk_constant *constant);
/* Whether that input is a stored tensor, of any size. */
bool uk_is_stored_input(const uk_value_survey *self, uint32_t node, uint32_t index);

typedef struct uk_readers {
  const uk_pair *at;
  uint32_t count;
} uk_readers;

uk_readers uk_readers_of(uk_value_survey *self, uk_ref definition);
/* Counts a step of a search along readers, and returns false once all searches have had their share. */
bool uk_may_search(uk_value_survey *self);
/* Whether a NaN from this node does no harm: nothing runs or reads the node, or its readers test or choose. */
bool uk_is_guarded(uk_value_survey *self, uint32_t node);

#endif
