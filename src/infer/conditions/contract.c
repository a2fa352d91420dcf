/* From the relations of a walk to the fewest and simplest conditions that say the same. */
#include "infer/inference.h"

#include "findings/record.h"

enum { LISTED_CONDITIONS = 100, SAMPLES = 10, SAMPLED_SYMBOLS = 3, SOLVED_SYMBOLS = 64 };

typedef struct builder {
  uk_arena *arena, *scratch;
  uk_sizes *sizes;
  uk_contract *contract;
  uk_assignment assignment;  /* empty between uses */
  uk_relations left;         /* that are in no clause yet */
  const uk_domain **domains; /* by atom */
} builder;

static void add_clause(builder *self, uk_relation relation, const uk_domain *domain) {
  if (self->contract->clauses.count < LISTED_CONDITIONS)
    UK_PUSH(self->arena, self->contract->clauses, (uk_clause){relation, domain});
}

/* The atom that `size` is, if it is a symbol that `other` does not have; else 0. */
static uint32_t lone_symbol(builder *self, uk_size size, uk_size other) {
  const uk_atom *atom = uk_atom_of(self->sizes, size);
  if (!atom || atom->kind > UK_ATOM_AXIS) return 0;
  uint32_t id = (uint32_t)(atom - self->sizes->atoms.at);
  uk_ids others = {0};
  uk_list_symbols(self->scratch, self->sizes, other, &others);
  UK_EACH(i, 0, others.count) if (others.at[i] == id) return 0;
  return id;
}

/* An equation that gives one symbol is a clause, and takes that symbol out of the other relations. */
static void eliminate_symbols(builder *self) {
  uk_relations *left = &self->left;
  for (uint32_t i = 0; i < left->count && self->contract->clauses.count < LISTED_CONDITIONS; i++) {
    uk_relation equation = left->at[i];
    if (equation.kind != UK_EQUAL) continue;
    uint32_t a = lone_symbol(self, equation.a, equation.b), b = lone_symbol(self, equation.b, equation.a);
    if (!a && !b) continue;
    add_clause(self, a ? equation : (uk_relation){UK_EQUAL, equation.b, equation.a, equation.node}, NULL);
    self->assignment.values[UK_MAX(a, b)] = a > b ? equation.b : equation.a;
    UK_EACH(j, 0, left->count)
    left->at[j] = uk_simplify_relation(self->sizes, uk_relation_with(self->sizes, left->at[j], self->assignment));
    self->assignment.values[UK_MAX(a, b)] = UK_SIZE_UNKNOWN;
  }
}

static void add_domain(builder *self, uint32_t atom, uk_relations relations) {
  uk_domain *domain = UK_NEW(self->arena, uk_domain, 1);
  *domain = uk_solve_domain(self->arena, self->sizes, atom, relations, self->assignment);
  self->domains[atom] = domain;
  uk_size symbol = uk_atom_size(self->sizes, atom);
  if (domain->least == domain->most) {
    add_clause(self, (uk_relation){UK_EQUAL, symbol, domain->least, domain->most_node}, NULL);
    return;
  }
  if (domain->least > 0) add_clause(self, (uk_relation){UK_AT_MOST, domain->least, symbol, domain->least_node}, NULL);
  if (domain->most != UK_NO_BOUND)
    add_clause(self, (uk_relation){UK_AT_MOST, symbol, domain->most, domain->most_node}, NULL);
  if (domain->period > 1)
    add_clause(self, (uk_relation){UK_MULTIPLE, symbol, domain->period, domain->period_node}, domain);
  UK_EACH_RECORD(uk_relation, relation, domain->others) add_clause(self, *relation, NULL);
}

/* Leaves the relations that have several symbols. */
static void solve_single_symbols(builder *self) {
  uk_relations *own = UK_NEW(self->scratch, uk_relations, self->assignment.count), several = {0};
  UK_EACH_RECORD(uk_relation, relation, self->left) {
    uk_ids symbols = uk_relation_symbols(self->scratch, self->sizes, *relation);
    if (!uk_size_is_known(relation->a) || !uk_size_is_known(relation->b) || relation->a == relation->b) continue;
    if (symbols.count == 1) UK_PUSH(self->scratch, own[symbols.at[0]], *relation);
    if (symbols.count > 1) UK_PUSH(self->scratch, several, *relation);
  }
  for (uint32_t atom = 0, solved = 0; atom < self->assignment.count; atom++) {
    if (own[atom].count > 0 && solved++ < SOLVED_SYMBOLS) {
      add_domain(self, atom, own[atom]);
      continue;
    }
    UK_EACH_RECORD(uk_relation, relation, own[atom]) add_clause(self, *relation, NULL);
  }
  self->left = several;
}

/* Sizes from the whole of a symbol's domain, or -1. */
static int64_t sample(builder *self, uint32_t atom, uint32_t index) {
  static const int64_t after[SAMPLES] = {-1, 0, 1, 2, 4, 18, 62, 332, 9000, 1 << 18};
  const uk_domain *domain = self->domains[atom];
  if (!domain) return after[index] + 1;
  int64_t size = uk_nearest_in(self->sizes, domain, domain->least + after[index], 1, self->assignment);
  return size >= 0 || domain->most == UK_NO_BOUND ? size : domain->most;
}

/* Whether the relation holds wherever the symbols from `next` on lie in their domains, by a grid of samples. */
static bool always_holds(builder *self, uk_relation relation, uk_ids symbols, uint32_t next) {
  if (next == symbols.count)
    return uk_relation_holds(self->sizes, uk_relation_with(self->sizes, relation, self->assignment)) != UK_NO;
  bool holds = true;
  for (uint32_t i = 0; i < SAMPLES && holds; i++) {
    int64_t size = sample(self, symbols.at[next], i);
    self->assignment.values[symbols.at[next]] = size;
    holds = size < 0 || always_holds(self, relation, symbols, next + 1);
  }
  self->assignment.values[symbols.at[next]] = UK_SIZE_UNKNOWN;
  return holds;
}

static bool implies(uk_sizes *sizes, uk_relation strong, uk_relation weak) {
  bool is_same_pair = strong.a == weak.a && strong.b == weak.b,
       is_pair = is_same_pair || (strong.a == weak.b && strong.b == weak.a);
  if (strong.kind == UK_EQUAL) return is_pair;
  if (strong.kind >= UK_BROADCAST && weak.kind == UK_BROADCAST) return is_pair;
  if (strong.kind != UK_AT_MOST || weak.kind != UK_AT_MOST) return is_same_pair && strong.kind == weak.kind;
  return uk_size_at_most(sizes, uk_size_sub(sizes, strong.b, strong.a), uk_size_sub(sizes, weak.b, weak.a)) == UK_YES;
}

static void add_other_relations(builder *self) {
  uk_relations kept = {0};
  for (uint32_t i = 0; i < self->left.count && kept.count < LISTED_CONDITIONS; i++) {
    uk_relation relation = self->left.at[i];
    bool is_implied = false;
    UK_EACH_RECORD(uk_relation, known, kept) is_implied = is_implied || implies(self->sizes, *known, relation);
    uk_ids symbols = uk_relation_symbols(self->scratch, self->sizes, relation);
    if (is_implied || (symbols.count <= SAMPLED_SYMBOLS && always_holds(self, relation, symbols, 0))) continue;
    uint32_t count = 0;
    UK_EACH(k, 0, kept.count) if (!implies(self->sizes, relation, kept.at[k])) kept.at[count++] = kept.at[k];
    kept.count = count;
    UK_PUSH(self->scratch, kept, relation);
  }
  UK_EACH_RECORD(uk_relation, relation, kept) add_clause(self, *relation, NULL);
}

uk_contract *uk_contract_of(uk_arena *arena, const uk_inference *walk) {
  uk_sizes *sizes = walk->sizes;
  builder self = {
      .arena = arena, .scratch = uk_arena_new(arena->job), .sizes = sizes, .contract = UK_NEW(arena, uk_contract, 1)};
  self.contract->walk = walk;
  self.assignment = uk_new_assignment(self.scratch, sizes);
  self.domains = UK_NEW(self.scratch, const uk_domain *, self.assignment.count);
  /* The bounds that the walk has learned are among the conditions, and must not prove themselves. */
  uk_forget_bounds(sizes);
  UK_EACH_RECORD(uk_relation, relation, walk->relations)
  UK_PUSH(self.scratch, self.left, uk_simplify_relation(sizes, *relation));
  eliminate_symbols(&self);
  solve_single_symbols(&self);
  add_other_relations(&self);
  sizes->shows_axes = !(walk->premises.allowed & UK_EQUAL_NAMES);
  UK_EACH_RECORD(uk_clause, clause, self.contract->clauses)
  UK_PUSH(arena, self.contract->conditions, uk_word_clause(arena, sizes, *clause));
  uk_arena_free(self.scratch);
  return self.contract;
}

const uk_condition *uk_conditions(const uk_inference *inference, uint32_t *count) {
  *count = 0;
  if (!inference || inference->relations.count == 0) return NULL;
  uk_inference *self = (uk_inference *)inference;
  /* Conditions must hold for the smallest sizes too. */
  uk_premises premises = {.allowed = self->premises.allowed & ~(unsigned)(UK_NOT_EMPTY | UK_WINDOWS_FIT)};
  if (!self->contract) self->contract = uk_contract_of(self->arena, uk_walk_aside(self, self->arena, premises));
  *count = self->contract->conditions.count;
  return self->contract->conditions.at;
}
