/* The conditions on the sizes of the model's inputs, each put as simply as it can be. */
#include "infer/inference.h"

bool uk_binds_inputs(const uk_context *self, uk_size a, uk_size b) {
  if (self->is_trial || self->reach != UK_ALWAYS_RUNS || self->has_bad_shape || self->has_assumed_input) return false;
  return uk_size_is_of_inputs(self->sizes, a) && uk_size_is_of_inputs(self->sizes, b);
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
  if (!difference.is_unknown && uk_size_is_known(a) && uk_size_is_known(b)) *self = (uk_relation){self->kind, a, b};
}

/* A slice that is cut off at 512, min(seq, 512), matches seq while seq is at most that. */
static bool record_cut_off(uk_context *self, uk_size cut, uk_size whole) {
  const uk_atom *atom = uk_atom_of(self->sizes, cut);
  if (!atom || atom->kind != UK_ATOM_MIN || (atom->a != whole && atom->b != whole)) return false;
  uk_record_condition(self, UK_AT_MOST, whole, atom->a == whole ? atom->b : atom->a);
  return true;
}

/* A size that is halved and doubled again is itself if it is even. */
static bool record_round_trip(uk_context *self, uk_size rounded, uk_size whole) {
  const uk_expression *multiple = uk_expression_of(self->sizes, rounded);
  if (!multiple || multiple->count != 1) return false;
  int64_t step = multiple->terms->coefficient;
  if (step < 2 || (uk_size_mul(self->sizes, uk_size_div(self->sizes, whole, step), step) != rounded &&
                   uk_size_mul(self->sizes, uk_size_ceil_div(self->sizes, whole, step), step) != rounded))
    return false;
  uk_record_condition(self, UK_MULTIPLE, whole, step);
  return true;
}

/* A bound on a quotient is one on its dividend. */
static bool record_undivided(uk_context *self, uk_relation relation) {
  bool is_lower = uk_size_is_number(relation.a);
  const uk_atom *found = uk_atom_of(self->sizes, is_lower ? relation.b : relation.a);
  uk_size bound = is_lower ? relation.a : relation.b;
  if (!found || found->kind != UK_ATOM_DIV || !uk_size_is_number(found->b) || !uk_size_is_number(bound)) return false;
  uk_atom quotient = *found;
  uk_size least = uk_size_mul(self->sizes, bound, quotient.b);
  if (is_lower || relation.kind == UK_EQUAL) uk_record_condition(self, UK_AT_MOST, least, quotient.a);
  if (!is_lower || relation.kind == UK_EQUAL)
    uk_record_condition(self, UK_AT_MOST, quotient.a, uk_size_add(self->sizes, least, quotient.b - 1));
  return true;
}

static const char *show_relation(const uk_context *self, uk_relation relation) {
  bool is_turned = uk_size_is_number(relation.a) && relation.kind <= UK_AT_MOST;
  const char *a = uk_size_text(self, is_turned ? relation.b : relation.a);
  const char *b = uk_size_text(self, is_turned ? relation.a : relation.b);
  uk_arena *arena = self->scratch;
  switch (relation.kind) {
  case UK_EQUAL: return uk_format(arena, "%s == %s", a, b);
  case UK_AT_MOST: return uk_format(arena, "%s %s %s", a, is_turned ? ">=" : "<=", b);
  case UK_MULTIPLE:
    return uk_format(arena, "%s %% %s == 0", strchr(a, ' ') ? uk_format(arena, "(%s)", a) : a,
                     strpbrk(b, " */%") ? uk_format(arena, "(%s)", b) : b);
  case UK_BROADCAST_TO: return uk_format(arena, "%s in (1, %s)", a, b);
  default: return uk_format(arena, "%s == %s or 1 in (%s, %s)", a, b, a, b);
  }
}

static bool is_new(uk_inference *self, uk_relation relation) {
  uint64_t hash = uk_mix(uk_mix(relation.kind, (uint64_t)relation.a), (uint64_t)relation.b);
  UK_EACH_MATCH(id, &self->relation_table, hash) {
    const uk_relation *known = &self->relations.at[id];
    if (known->kind == relation.kind && known->a == relation.a && known->b == relation.b) return false;
  }
  uk_table_add(self->arena, &self->relation_table, hash, self->relations.count);
  UK_PUSH(self->arena, self->relations, relation);
  return true;
}

void uk_record_condition(uk_context *self, uk_relation_kind kind, uk_size a, uk_size b) {
  uk_inference *inference = self->inference;
  uk_relation relation = {kind, a, b};
  if (inference->conditions.count == UK_LISTED_CONDITIONS || !uk_binds_inputs(self, a, b) ||
      !is_new(inference, relation))
    return;
  if (kind <= UK_AT_MOST) balance(self->sizes, &relation);
  a = relation.a;
  b = relation.b;
  if (kind != UK_AT_MOST && kind != UK_MULTIPLE && (record_cut_off(self, a, b) || record_cut_off(self, b, a))) return;
  if (kind == UK_EQUAL && (record_round_trip(self, a, b) || record_round_trip(self, b, a))) return;
  if (kind <= UK_AT_MOST && record_undivided(self, relation)) return;
  const char *text = show_relation(self, relation);
  for (uint32_t i = 0; i < inference->conditions.count; i++)
    if (strcmp(inference->conditions.at[i].text, text) == 0) return;
  UK_PUSH(inference->arena, inference->conditions,
          (uk_condition){uk_format(inference->arena, "%s", text), self->index});
}
