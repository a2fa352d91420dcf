/* The relations that nodes need between the sizes of the model's inputs. */
#include "infer/inference.h"

enum { MOST_RELATIONS = 4000 };

bool uk_binds_inputs(const uk_context *self, uk_size a, uk_size b) {
  if (self->is_trial || self->reach != UK_ALWAYS_RUNS || self->has_bad_shape || self->has_assumed_input) return false;
  return uk_size_is_of_inputs(self->sizes, a) && uk_size_is_of_inputs(self->sizes, b);
}

void uk_record_condition(uk_context *self, uk_relation_kind kind, uk_size a, uk_size b) {
  uk_inference *inference = self->inference;
  if (inference->relations.count == MOST_RELATIONS || !uk_binds_inputs(self, a, b)) return;
  uint64_t hash = uk_mix(uk_mix(kind, (uint64_t)a), (uint64_t)b);
  UK_EACH_MATCH(id, &inference->relation_table, hash) {
    const uk_relation *known = &inference->relations.at[id];
    if (known->kind == kind && known->a == a && known->b == b) return;
  }
  uk_table_add(inference->arena, &inference->relation_table, hash, inference->relations.count);
  UK_PUSH(inference->arena, inference->relations, (uk_relation){kind, a, b, self->index});
  inference->has_condition =
      inference->has_condition || kind != UK_AT_MOST ||
      !uk_size_is_filled(self->sizes, uk_size_add(self->sizes, uk_size_sub(self->sizes, b, a), 1));
}

uk_assignment uk_new_assignment(uk_arena *arena, const uk_sizes *sizes) {
  uk_assignment self = {UK_NEW(arena, uk_size, sizes->atoms.count), sizes->atoms.count};
  for (uint32_t i = 0; i < self.count; i++) self.values[i] = UK_SIZE_UNKNOWN;
  return self;
}

uk_relation uk_relation_with(uk_sizes *sizes, uk_relation relation, uk_assignment assignment) {
  relation.a = uk_substitute(sizes, relation.a, assignment.values, assignment.count);
  relation.b = uk_substitute(sizes, relation.b, assignment.values, assignment.count);
  return relation;
}

static uk_truth either(uk_truth a, uk_truth b) { return a == UK_YES || b == UK_YES ? UK_YES : a == b ? a : UK_MAYBE; }

uk_truth uk_relation_holds(uk_sizes *sizes, uk_relation relation) {
  uk_size a = relation.a, b = relation.b;
  switch (relation.kind) {
  case UK_EQUAL: return uk_size_equal(sizes, a, b);
  case UK_AT_MOST: return uk_size_at_most(sizes, a, b);
  case UK_MULTIPLE: return uk_size_divides(sizes, b, a);
  case UK_BROADCAST_TO: return either(uk_size_equal(sizes, a, b), uk_size_equal(sizes, a, 1));
  default: return either(either(uk_size_equal(sizes, a, b), uk_size_equal(sizes, a, 1)), uk_size_equal(sizes, b, 1));
  }
}

uk_ids uk_relation_symbols(uk_arena *arena, const uk_sizes *sizes, uk_relation relation) {
  uk_ids atoms = {0};
  uk_list_symbols(arena, sizes, relation.a, &atoms);
  uk_list_symbols(arena, sizes, relation.b, &atoms);
  return atoms;
}

/* Cancels what both sides have, and leaves neither with a negative term. */
static void balance(uk_sizes *sizes, uk_relation *self) {
  uk_polynomial difference, left = {0}, right = {0};
  uk_load(sizes, &difference, uk_size_sub(sizes, self->a, self->b));
  int64_t common = 0;
  for (uint32_t i = 0; i < difference.count; i++) common = uk_gcd(common, difference.terms[i].coefficient);
  for (uint32_t i = 0; i < difference.count; i++) {
    uk_term term = difference.terms[i];
    if (term.coefficient == INT64_MIN) return;
    term.coefficient /= term.coefficient < 0 ? -common : common;
    uk_add_term(difference.terms[i].coefficient < 0 ? &right : &left, term);
  }
  uk_size a = uk_store(sizes, &left), b = uk_store(sizes, &right);
  if (!difference.is_unknown && uk_size_is_known(a) && uk_size_is_known(b))
    *self = (uk_relation){self->kind, a, b, self->node};
}

/* What a slice that is cut off, as min(seq, 512) is, needs in order to match `whole`: the limit, or else unknown. */
static uk_size cut_off_at(const uk_sizes *sizes, uk_size cut, uk_size whole) {
  const uk_atom *atom = uk_atom_of(sizes, cut);
  if (!atom || atom->kind != UK_ATOM_MIN) return UK_SIZE_UNKNOWN;
  return atom->a == whole ? atom->b : atom->b == whole ? atom->a : UK_SIZE_UNKNOWN;
}

/* A broadcast equals a size where one operand does, and the other is 1 or does too. */
static bool unwrap_broadcast(const uk_sizes *sizes, uk_relation *self, uk_size both, uk_size other) {
  const uk_atom *atom = uk_atom_of(sizes, both);
  if (!atom || atom->kind != UK_ATOM_BROADCAST || (atom->a != other && atom->b != other)) return false;
  *self = (uk_relation){UK_BROADCAST_TO, atom->a == other ? atom->b : atom->a, other, self->node};
  return true;
}

uk_relation uk_simplify_relation(uk_sizes *sizes, uk_relation self) {
  if (self.kind <= UK_AT_MOST) balance(sizes, &self);
  for (int side = 0; side < 2 && self.kind != UK_AT_MOST && self.kind != UK_MULTIPLE; side++) {
    uk_size part = side ? self.b : self.a, whole = side ? self.a : self.b, limit = cut_off_at(sizes, part, whole);
    /* Cut off at 1, it would still broadcast. */
    if (uk_size_is_known(limit) && (self.kind == UK_EQUAL || uk_size_equal(sizes, limit, 1) == UK_NO))
      return uk_simplify_relation(sizes, (uk_relation){UK_AT_MOST, whole, limit, self.node});
    if (self.kind == UK_EQUAL && unwrap_broadcast(sizes, &self, part, whole)) break;
  }
  return self;
}
