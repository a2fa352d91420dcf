/* A condition in Python's syntax, and in words. */
#include "infer/inference.h"

static const char *operand(uk_arena *arena, const char *text, const char *signs) {
  return strpbrk(text, signs) ? uk_format(arena, "(%s)", text) : text;
}

static const char *in_words(uk_arena *arena, const uk_sizes *sizes, uk_size size) {
  return uk_size_is_number(size) && size >= 0 ? uk_number(arena, (uint64_t)size) : uk_show_size(arena, sizes, size);
}

static uk_condition word_remainders(uk_arena *arena, const char *name, const uk_domain *domain) {
  uint32_t period = domain->period, count = 0, above = 0, below = 0;
  uk_text list = {.arena = arena};
  for (uint32_t i = 0; i < period; i++)
    if (domain->allows[i]) uk_print(&list, "%s%u", count++ ? ", " : "", i);
  while (domain->allows[above]) above++;
  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a period is at least 1 */
  while (domain->allows[(period - below) % period]) below++;
  const char *symbol = operand(arena, name, " +-*/%"), *remainders = uk_text_string(&list);
  if (count > 1 && (count == above || count == below))
    return (uk_condition){.text = uk_format(arena, "%s%s %% %u < %u", count == below ? "-" : "", symbol, period, count),
                          .words = uk_format(arena, "%s is a multiple of %u, or at most %u %s one", name, period,
                                             count - 1, count == below ? "below" : "above")};
  return (uk_condition){
      .text = uk_format(arena, count == 1 ? "%s %% %u == %s" : "%s %% %u in (%s)", symbol, period, remainders),
      .words = count == 1 && above ? uk_format(arena, "%s is a multiple of %u", name, period)
                                   : uk_format(arena, "%s is a multiple of %u plus %s%s", name, period,
                                               count > 1 ? "one of " : "", remainders)};
}

/* A lone symbol makes the best subject, and a number the worst. */
static int rank_as_subject(const uk_sizes *sizes, uk_size size) {
  const uk_atom *atom = uk_atom_of(sizes, size);
  return uk_size_is_number(size) ? 0 : atom && atom->kind <= UK_ATOM_AXIS ? 2 : 1;
}

static uk_condition word_relation(uk_arena *arena, const uk_sizes *sizes, uk_relation relation) {
  bool is_turned =
      relation.kind <= UK_AT_MOST && rank_as_subject(sizes, relation.b) > rank_as_subject(sizes, relation.a);
  uk_size left = is_turned ? relation.b : relation.a, right = is_turned ? relation.a : relation.b;
  const char *a = uk_show_size(arena, sizes, left), *b = uk_show_size(arena, sizes, right),
             *said = in_words(arena, sizes, right);
  switch (relation.kind) {
  case UK_EQUAL:
    return (uk_condition){.text = uk_format(arena, "%s == %s", a, b), .words = uk_format(arena, "%s is %s", a, said)};
  case UK_AT_MOST:
    return (uk_condition){.text = uk_format(arena, "%s %s %s", a, is_turned ? ">=" : "<=", b),
                          .words = uk_format(arena, "%s is at %s %s", a, is_turned ? "least" : "most", said)};
  case UK_MULTIPLE:
    return (uk_condition){.text = uk_format(arena, "%s %% %s == 0", operand(arena, a, " "), operand(arena, b, " */%")),
                          .words = uk_format(arena, "%s is a multiple of %s", a, said)};
  case UK_BROADCAST_TO:
    return (uk_condition){.text = uk_format(arena, "%s in (1, %s)", a, b),
                          .words = uk_format(arena, "%s is 1 or %s", a, said)};
  default:
    return (uk_condition){.text = uk_format(arena, "%s == %s or 1 in (%s, %s)", a, b, a, b),
                          .words = uk_format(arena, "%s is %s, or one of the two is 1", a, said)};
  }
}

uk_condition uk_word_clause(uk_arena *arena, uk_sizes *sizes, uk_clause clause) {
  uk_condition condition = clause.domain
                               ? word_remainders(arena, uk_show_size(arena, sizes, clause.relation.a), clause.domain)
                               : word_relation(arena, sizes, clause.relation);
  condition.node = clause.relation.node;
  return condition;
}
