/* The normal form behind size.h, for the files that implement it. */
#ifndef UK_INFER_POLYNOMIAL_H
#define UK_INFER_POLYNOMIAL_H

#include "infer/size.h"
#include "infer/table.h"

typedef enum uk_atom_kind {
  UK_ATOM_NAME,  /* every dimension of that name */
  UK_ATOM_AXIS,  /* one dimension of one input, whatever its name */
  UK_ATOM_FRESH, /* `a` is its limit */
  UK_ATOM_DIV,   /* the rest are of `a` and `b` */
  UK_ATOM_MOD,   /* by an expression: a remainder by a number is written with a quotient */
  UK_ATOM_MIN,
  UK_ATOM_MAX,
  UK_ATOM_BROADCAST
} uk_atom_kind;

/* What an expression is made of, as a set. */
enum { UK_HAS_DATA = 1, UK_HAS_UNNAMED = 2, UK_HAS_OTHER_NAME = 4 /* one that no input has */ };

/* Which of the inputs' sizes a proof takes to be at least 1. */
typedef enum uk_filling { UK_NONE_FILLED, UK_ASSUMED_FILLED, UK_ALL_FILLED, UK_FILLING_COUNT } uk_filling;

typedef struct uk_range {
  double low, high; /* may be infinite */
} uk_range;

/* Atoms are numbered from 1 as they are made, and that is their order in the normal form. */
typedef struct uk_atom {
  uk_size a, b;
  uk_range range[UK_FILLING_COUNT];
  uk_name name;  /* of a dimension, or 0 */
  uk_name input; /* with `axis`, the first dimension of an input that it stands for; else 0 */
  uint32_t axis;
  uint16_t length; /* towards UK_MAX_SYMBOLS */
  uint8_t kind, traits;
  bool may_be_empty;      /* a dimension that is not to be assumed to be at least 1 */
  bool is_assumed_filled; /* some answer has rested on that */
} uk_atom;

typedef struct uk_term {
  int64_t coefficient;
  uint32_t factors[UK_MAX_FACTORS]; /* atoms, descending, and then zeros */
} uk_term;

/* A sum that is being worked on. Its terms descend by their factors, so a constant comes last. */
typedef struct uk_polynomial {
  uint32_t count;
  bool is_unknown;
  uk_term terms[UK_MAX_TERMS];
} uk_polynomial;

typedef struct uk_expression {
  const uk_term *terms;
  uk_size size;
  int64_t least; /* a lower bound that the walk has learned, or INT64_MIN */
  uint16_t length;
  uint8_t count, traits;
} uk_expression;

struct uk_sizes {
  uk_arena *arena;
  const uk_names *names;
  UK_LIST(uk_atom) atoms;
  UK_LIST(uk_expression) expressions;
  UK_LIST(struct uk_size_result) results; /* of the costly operations */
  uk_table atom_table, expression_table, result_table;
  uk_name_marks named;     /* the expression of each name, plus one */
  uint64_t revision;       /* how often a bound has been learned, after which sizes may simplify further */
  uint64_t fresh_count;    /* calls of uk_size_fresh */
  bool shows_axes;         /* a dimension is shown as x.shape[0] even if it has a name, since names are not shared */
  bool has_assumed_filled; /* as some atom's */
};

void uk_load(uk_sizes *self, uk_polynomial *polynomial, uk_size size);
uk_size uk_store(uk_sizes *self, const uk_polynomial *polynomial);
/* NULL if it has not been stored. */
uk_expression *uk_find_expression(const uk_sizes *self, const uk_term *terms, uint32_t count);
/* Of a size that is neither a number nor unknown. NULL for a name that no arithmetic has met. */
const uk_expression *uk_expression_of(const uk_sizes *self, uk_size size);
/* The atom that a size is all of, or NULL. Lasts until the next is made. */
const uk_atom *uk_atom_of(const uk_sizes *self, uk_size size);
/* A new symbol, or the one compound of that kind and operands. */
uk_size uk_symbol(uk_sizes *self, uk_atom atom);
uk_size uk_compound(uk_sizes *self, uk_atom_kind kind, uk_size a, uk_size b);

static inline bool uk_term_is_constant(const uk_term *term) { return term->factors[0] == 0; }
int64_t uk_constant_term(const uk_polynomial *self);
void uk_add_term(uk_polynomial *self, uk_term term);
/* Adds `factor` times `other`, which is not `self`. */
void uk_add_product(uk_polynomial *self, const uk_polynomial *other, uk_term factor);
void uk_add_size(uk_sizes *self, uk_polynomial *sum, uk_size size, uk_term factor);
/* Takes the factors of `divisor` out of `term`, or returns false if it lacks one. Coefficients play no part. */
bool uk_divide_factors(uk_term *term, const uk_term *divisor);
/* Of magnitudes; 1 if that does not fit. */
int64_t uk_gcd(int64_t a, int64_t b);

#define UK_CONSTANT(number) ((uk_term){.coefficient = (number)})

/* bounds.c */
void uk_set_ranges(uk_sizes *self, uk_atom *atom);
/* Notes that a size is at least `least` in every run that succeeds. */
void uk_learn_bound(uk_sizes *self, uk_size size, int64_t least);
void uk_forget_bounds(uk_sizes *self);
/* Whether a size is at least 1 wherever no input is empty. */
bool uk_size_is_filled(uk_sizes *self, uk_size size);

/* symbols.c and size_parser.c */
/* The symbol for a dimension of an input, of which `atom` has the name, input, axis and may_be_empty. With
 * `is_shared`, all dimensions of one name have one symbol. */
uk_size uk_input_symbol(uk_sizes *self, uk_atom atom, bool is_shared);
/* Adds the atoms of the inputs' dimensions that a size is made of, and that the list lacks. */
void uk_list_symbols(uk_arena *arena, const uk_sizes *self, uk_size size, uk_ids *atoms);
/* The size that is just this atom. */
uk_size uk_atom_size(const uk_sizes *self, uint32_t atom);
/* A size with its symbols replaced: `values` is by atom, and has room for the first `count`. One that it lacks or does
 * not know stays. Sizes that do not broadcast give an unknown one. */
uk_size uk_substitute(uk_sizes *self, uk_size size, const uk_size *values, uint32_t count);
/* What a dimension's name such as "past + 1" says, given the size that `look_up` has for each identifier. */
uk_size uk_parse_size(uk_sizes *self, uk_bytes text, uk_size (*look_up)(void *context, uk_bytes name), void *context);
bool uk_is_identifier(uk_bytes text);
/* Whether it is a number, or made only of the inputs' dimensions. */
bool uk_size_is_of_inputs(const uk_sizes *self, uk_size size);
/* If a == b holds for just one value of one symbol, gives both. */
bool uk_solve(uk_sizes *self, uk_size a, uk_size b, uk_size *symbol, int64_t *value);

#endif
