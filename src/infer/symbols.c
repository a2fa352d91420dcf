/* The symbols that expressions are made of, and putting numbers in their place. */
#include "infer/polynomial.h"

uk_size uk_size_fresh(uk_sizes *self, uk_size limit) {
  self->fresh_count++;
  if (limit == 0) return 0;
  return uk_symbol(self, (uk_atom){.kind = UK_ATOM_FRESH, .a = limit, .traits = UK_HAS_DATA});
}

uk_size uk_atom_size(const uk_sizes *self, uint32_t atom) {
  return uk_find_expression(self, &(uk_term){1, {atom}}, 1)->size;
}

uk_size uk_input_symbol(uk_sizes *self, uk_atom atom, bool is_shared) {
  uk_size named = uk_size_tagged(UK_SIZE_IS_NAME, atom.name);
  if (atom.name && is_shared && uk_expression_of(self, named)) return named;
  atom.kind = atom.name && is_shared ? UK_ATOM_NAME : UK_ATOM_AXIS;
  atom.traits = atom.name ? 0 : UK_HAS_UNNAMED;
  uint64_t hash = uk_mix(uk_mix(atom.kind, atom.input), atom.axis);
  UK_EACH_MATCH(id, &self->atom_table, hash) {
    const uk_atom *known = &self->atoms.at[id];
    if (known->kind == UK_ATOM_AXIS && known->input == atom.input && known->axis == atom.axis)
      return uk_atom_size(self, id);
  }
  uk_size size = uk_symbol(self, atom);
  if (uk_size_is_known(size)) uk_table_add(self->arena, &self->atom_table, hash, self->atoms.count - 1);
  return size;
}

void uk_list_symbols(uk_arena *arena, const uk_sizes *self, uk_size size, uk_ids *atoms) {
  const uk_expression *sum = uk_expression_of(self, size);
  for (uint32_t i = sum ? sum->count : 0; i-- > 0;) {
    for (int f = 0; f < UK_MAX_FACTORS && sum->terms[i].factors[f]; f++) {
      uint32_t id = sum->terms[i].factors[f], place = 0;
      const uk_atom *atom = &self->atoms.at[id];
      if (atom->kind > UK_ATOM_FRESH) {
        uk_list_symbols(arena, self, atom->a, atoms);
        uk_list_symbols(arena, self, atom->b, atoms);
      }
      while (place < atoms->count && atoms->at[place] != id) place++;
      if (atom->kind <= UK_ATOM_AXIS && place == atoms->count) UK_PUSH(arena, *atoms, id);
    }
  }
}

static uk_size substitute_atom(uk_sizes *self, uint32_t id, const uk_size *values, uint32_t count) {
  uk_atom atom = self->atoms.at[id];
  if (atom.kind <= UK_ATOM_FRESH)
    return id < count && uk_size_is_known(values[id]) ? values[id] : uk_atom_size(self, id);
  uk_size a = uk_substitute(self, atom.a, values, count), b = uk_substitute(self, atom.b, values, count);
  switch (atom.kind) {
  case UK_ATOM_DIV: return uk_size_div(self, a, b);
  case UK_ATOM_MOD: return uk_size_mod(self, a, b);
  case UK_ATOM_MIN: return uk_size_min(self, a, b);
  case UK_ATOM_MAX: return uk_size_max(self, a, b);
  default:
    return uk_size_is_number(a) && uk_size_is_number(b) && a != b && a != 1 && b != 1 ? UK_SIZE_UNKNOWN
                                                                                      : uk_size_broadcast(self, a, b);
  }
}

uk_size uk_substitute(uk_sizes *self, uk_size size, const uk_size *values, uint32_t count) {
  const uk_expression *found = uk_expression_of(self, size);
  if (!found) return size;
  uk_expression sum = *found;
  uk_size total = 0;
  for (uint32_t i = 0; i < sum.count; i++) {
    uk_size product = sum.terms[i].coefficient;
    for (int f = 0; f < UK_MAX_FACTORS && sum.terms[i].factors[f]; f++)
      product = uk_size_mul(self, product, substitute_atom(self, sum.terms[i].factors[f], values, count));
    total = uk_size_add(self, total, product);
  }
  return total;
}

bool uk_size_is_named(const uk_sizes *self, uk_size size) {
  if (uk_size_kind_of(size) != UK_SIZE_IS_EXPRESSION) return uk_size_is_known(size);
  return !(uk_expression_of(self, size)->traits & (UK_HAS_DATA | UK_HAS_UNNAMED));
}

bool uk_size_depends_on_data(const uk_sizes *self, uk_size size) {
  return uk_size_kind_of(size) == UK_SIZE_IS_EXPRESSION && uk_expression_of(self, size)->traits & UK_HAS_DATA;
}

bool uk_size_is_of_inputs(const uk_sizes *self, uk_size size) {
  const uk_expression *expression = uk_expression_of(self, size);
  return expression ? !(expression->traits & (UK_HAS_DATA | UK_HAS_OTHER_NAME)) : uk_size_is_number(size);
}

bool uk_solve(uk_sizes *self, uk_size a, uk_size b, uk_size *symbol, int64_t *value) {
  uk_polynomial sum;
  uk_load(self, &sum, a);
  uk_add_size(self, &sum, b, UK_CONSTANT(-1));
  int64_t constant = uk_constant_term(&sum);
  sum.count -= constant != 0;
  if (sum.is_unknown || sum.count != 1 || sum.terms->factors[1] || constant == INT64_MIN) return false;
  if (self->atoms.at[sum.terms->factors[0]].kind > UK_ATOM_AXIS || constant % sum.terms->coefficient != 0) return false;
  *value = -constant / sum.terms->coefficient;
  sum.terms->coefficient = 1;
  *symbol = uk_store(self, &sum);
  return true;
}
