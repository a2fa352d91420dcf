/* What a model needs of its inputs' sizes: the relations that its nodes ask for, and the contract that they come to. */
#ifndef UK_INFER_CONDITIONS_CONDITIONS_H
#define UK_INFER_CONDITIONS_CONDITIONS_H

#include "infer/infer.h"

/* ---- relations.c ---- */

typedef enum uk_relation_kind { UK_EQUAL, UK_AT_MOST, UK_MULTIPLE, UK_BROADCAST, UK_BROADCAST_TO } uk_relation_kind;

typedef struct uk_relation {
  uk_relation_kind kind;
  uk_size a, b;
  uint32_t node; /* the first that needs it */
} uk_relation;
typedef UK_LIST(uk_relation) uk_relations;

/* Whether every run of the model needs something of these sizes, which are of its inputs alone. */
bool uk_binds_inputs(const uk_context *self, uk_size a, uk_size b);
void uk_record_condition(uk_context *self, uk_relation_kind kind, uk_size a, uk_size b);

/* Sizes for symbols, as uk_substitute takes them. */
typedef struct uk_assignment {
  uk_size *values;
  uint32_t count;
} uk_assignment;

/* One that leaves every symbol so far as it is. */
uk_assignment uk_new_assignment(uk_arena *arena, const uk_sizes *sizes);
uk_relation uk_relation_with(uk_sizes *sizes, uk_relation relation, uk_assignment assignment);
uk_truth uk_relation_holds(uk_sizes *sizes, uk_relation relation);
/* The same relation, put as simply as it can be. */
uk_relation uk_simplify_relation(uk_sizes *sizes, uk_relation relation);
/* The atoms of its symbols. */
uk_ids uk_relation_symbols(uk_arena *arena, const uk_sizes *sizes, uk_relation relation);

/* ---- domain.c ---- */

enum { UK_LONGEST_PERIOD = 256 };
#define UK_NO_BOUND INT64_MAX

/* The sizes that one symbol may have. */
typedef struct uk_domain {
  uint32_t atom;
  int64_t least, most;
  uint32_t period;                             /* 1 if every remainder will do */
  bool allows[UK_LONGEST_PERIOD];              /* by remainder */
  uint32_t least_node, most_node, period_node; /* that need each, or UK_NONE */
  uk_relations others;                         /* what bounds and remainders do not say */
} uk_domain;

/* Of relations that have no other symbol. `assignment` is scratch space, and is left as it was. */
uk_domain uk_solve_domain(uk_arena *arena, uk_sizes *sizes, uint32_t atom, uk_relations relations,
                          uk_assignment assignment);
bool uk_domain_has(uk_sizes *sizes, const uk_domain *self, int64_t size, uk_assignment assignment);
/* The size in it that is nearest to `size` on the side of `step`, 1 or -1; or -1 if none is found. */
int64_t uk_nearest_in(uk_sizes *sizes, const uk_domain *self, int64_t size, int step, uk_assignment assignment);

/* ---- contract.c ---- */

/* One condition: a relation, or if `domain` is set, its remainders. */
typedef struct uk_clause {
  uk_relation relation;
  const uk_domain *domain;
} uk_clause;

typedef struct uk_contract {
  const uk_inference *walk; /* whose sizes and relations these are */
  UK_LIST(uk_clause) clauses;
  UK_LIST(uk_condition) conditions; /* one for each clause */
} uk_contract;

uk_contract *uk_contract_of(uk_arena *arena, const uk_inference *walk);

/* ---- words.c ---- */

uk_condition uk_word_clause(uk_arena *arena, uk_sizes *sizes, uk_clause clause);

#endif
