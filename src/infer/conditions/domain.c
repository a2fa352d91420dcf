/* The sizes of one symbol that satisfy some relations, found by evaluating them. Strides make quotients of quotients,
 * which no simplifier reduces to "a multiple of 32", but whose truth is bounded and periodic. */
#include "infer/inference.h"

#include "findings/record.h"

enum {
  DENSE = 34,
  DOUBLINGS = 26,
  PROBES = DENSE + 3 * DOUBLINGS,
  WINDOW = 4 * UK_LONGEST_PERIOD,
  MOST_PERIODIC = 256
};

typedef struct solver {
  uk_sizes *sizes;
  uk_assignment assignment;
  uk_domain *domain;
} solver;

/* Ascending: every small size, and then three for each doubling. */
static int64_t probe(uint32_t index) {
  if (index < DENSE) return index;
  int64_t power = (int64_t)64 << (index - DENSE) / 3;
  return (const int64_t[]){power - power / 4 - 5, power, power + 1}[(index - DENSE) % 3];
}

static uk_relation at(const solver *self, uk_relation relation, int64_t size) {
  uk_size *value = &self->assignment.values[self->domain->atom], old = *value;
  *value = size;
  relation = uk_relation_with(self->sizes, relation, self->assignment);
  *value = old;
  return relation;
}

static bool holds_at(const solver *self, uk_relation relation, int64_t size) {
  return uk_relation_holds(self->sizes, at(self, relation, size)) != UK_NO;
}

/* The last size from `inside` toward `outside` at which the relation holds. */
static int64_t bisect(const solver *self, uk_relation relation, int64_t inside, int64_t outside) {
  for (int64_t middle; (middle = inside + (outside - inside) / 2) != inside;)
    *(holds_at(self, relation, middle) ? &inside : &outside) = middle;
  return inside;
}

/* Whether the two sides change places between two probes, where they may be equal unseen. */
static bool crosses(const solver *self, uk_relation relation) {
  int last = 0;
  for (uint32_t i = 0; i < PROBES; i++) {
    uk_relation there = at(self, relation, probe(i));
    int sign = uk_size_is_number(there.a) && uk_size_is_number(there.b) ? UK_COMPARE(there.a, there.b) : 0;
    if (sign * last < 0) return true;
    last = sign;
  }
  return false;
}

/* If the relation holds on one interval, narrows the domain to that. */
static bool narrow(const solver *self, uk_relation relation) {
  uint32_t first = PROBES, last = 0, count = 0;
  for (uint32_t i = 0; i < PROBES; i++) {
    if (!holds_at(self, relation, probe(i))) continue;
    first = UK_MIN(first, i);
    last = i;
    count++;
  }
  if (count == 0 || count != last - first + 1) return false;
  uk_domain *domain = self->domain;
  int64_t least = first > 0 ? bisect(self, relation, probe(first), probe(first - 1)) : 0;
  int64_t most = last + 1 < PROBES ? bisect(self, relation, probe(last), probe(last + 1)) : UK_NO_BOUND;
  if (least > domain->least) domain->least = least, domain->least_node = relation.node;
  if (most < domain->most) domain->most = most, domain->most_node = relation.node;
  return true;
}

static bool is_interval(const solver *self, uk_relation relation) {
  if (relation.kind == UK_MULTIPLE) return false;
  if (relation.kind == UK_AT_MOST) return narrow(self, relation);
  if (relation.kind != UK_EQUAL) return !crosses(self, relation) && narrow(self, relation);
  bool is_below = narrow(self, (uk_relation){UK_AT_MOST, relation.a, relation.b, relation.node});
  return narrow(self, (uk_relation){UK_AT_MOST, relation.b, relation.a, relation.node}) && is_below;
}

static bool is_within(const uk_domain *domain, int64_t size) { return size >= domain->least && size <= domain->most; }

/* Clears `works`, which is from the domain's least size on, where the relation fails. Returns whether it fails at a
 * size that has worked so far, or at a large one. */
static bool strike_out(const solver *self, uk_relation relation, bool *works, uint32_t width) {
  bool is_needed = false;
  for (uint32_t i = 0; i < width; i++) {
    if (!works[i] || holds_at(self, relation, self->domain->least + i)) continue;
    works[i] = false;
    is_needed = true;
  }
  for (uint32_t i = DENSE; i < PROBES && !is_needed; i++)
    is_needed = probe(i) >= self->domain->least + width && is_within(self->domain, probe(i)) &&
                !holds_at(self, relation, probe(i));
  return is_needed;
}

static bool others_hold(const solver *self, int64_t size) {
  UK_EACH_RECORD(uk_relation, relation, self->domain->others) {
    if (!holds_at(self, *relation, size)) return false;
  }
  return true;
}

/* Replaces the other relations by remainders, if from the first size that works on, that is all they say. */
static void find_period(const solver *self, const bool *works, uint32_t width) {
  uk_domain *domain = self->domain;
  uint32_t first = 0, period = 1;
  while (first < width && !works[first]) first++;
  while (period <= UK_LONGEST_PERIOD && first + 2 * period <= width &&
         memcmp(works + first, works + first + period, width - first - period) != 0)
    period++;
  if (period > UK_LONGEST_PERIOD || first + 2 * period > width) return;
  int64_t start = domain->least + first;
  for (uint32_t i = 0; i < PROBES; i++)
    if (probe(i) >= start && is_within(domain, probe(i)) &&
        others_hold(self, probe(i)) != works[first + (probe(i) - start) % period])
      return;
  domain->period = period;
  domain->period_node = domain->others.at->node;
  domain->others.count = 0;
  for (uint32_t i = 0; i < period; i++) domain->allows[(start + i) % period] = works[first + i];
  for (int64_t size = domain->least; size < start; size++)
    if (domain->allows[size % period]) domain->least = start, domain->least_node = domain->period_node;
}

uk_domain uk_solve_domain(uk_arena *arena, uk_sizes *sizes, uint32_t atom, uk_relations relations,
                          uk_assignment assignment) {
  uk_domain domain = {.atom = atom,
                      .most = UK_NO_BOUND,
                      .period = 1,
                      .allows = {true},
                      .least_node = UK_NONE,
                      .most_node = UK_NONE,
                      .period_node = UK_NONE};
  solver self = {sizes, assignment, &domain};
  uk_relations rest = {0};
  UK_EACH_RECORD(uk_relation, relation, relations) {
    if (!is_interval(&self, *relation)) UK_PUSH(arena, rest, *relation);
  }
  if (domain.least > domain.most || rest.count > MOST_PERIODIC) {
    domain.others = rest;
    return domain;
  }
  bool works[WINDOW];
  uint32_t width = (uint32_t)UK_MIN(domain.most - domain.least, WINDOW - 1) + 1;
  memset(works, true, sizeof works);
  UK_EACH_RECORD(uk_relation, relation, rest) {
    if (strike_out(&self, *relation, works, width)) UK_PUSH(arena, domain.others, *relation);
  }
  if (domain.others.count > 0) find_period(&self, works, width);
  return domain;
}

bool uk_domain_has(uk_sizes *sizes, const uk_domain *self, int64_t size, uk_assignment assignment) {
  return is_within(self, size) && self->allows[size % self->period] &&
         others_hold(&(solver){sizes, assignment, (uk_domain *)self}, size);
}

int64_t uk_nearest_in(uk_sizes *sizes, const uk_domain *self, int64_t size, int step, uk_assignment assignment) {
  if (size == UK_NO_BOUND) return step > 0 ? -1 : self->most;
  int64_t from = step > 0 ? UK_MAX(size + 1, self->least) : UK_MIN(size - 1, self->most), best = -1;
  for (int64_t next = from; is_within(self, next) && (next - from) * step < WINDOW && next < UK_NO_BOUND; next += step)
    if (uk_domain_has(sizes, self, next, assignment)) return next;
  /* A size that is too far to be met so is one that a relation names. */
  UK_EACH_RECORD(uk_relation, relation, self->others) {
    const uk_size named[] = {relation->a, relation->b, 1};
    for (size_t i = 0; i < UK_COUNT(named); i++) {
      bool is_nearer =
          named[i] >= 0 && UK_COMPARE(named[i], size) == step && (best < 0 || UK_COMPARE(best, named[i]) == step);
      if (is_nearer && uk_domain_has(sizes, self, named[i], assignment)) best = named[i];
    }
  }
  return best;
}
