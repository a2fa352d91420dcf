#include "infer/proof.h"

#include "infer/inference.h"

static const uk_inference *proof_of(const uk_inference *inference) {
  if (!inference || !inference->assumed) return inference;
  uk_inference *self = (uk_inference *)inference;
  if (!self->proof) self->proof = uk_walk_aside(self, self->arena, (uk_premises){0});
  return self->proof;
}

const uk_fact *uk_proven(const uk_inference *inference, uk_ref definition) {
  return uk_fact_of(proof_of(inference), definition);
}

const uk_fact *uk_proven_use(const uk_inference *inference, uk_ref use) {
  return uk_fact_of_use(proof_of(inference), use);
}

uint32_t uk_dormant_failure(const uk_inference *inference) {
  return inference ? proof_of(inference)->dormant_failure - 1 : UK_NONE;
}

uk_sizes *uk_proven_sizes(const uk_inference *inference) { return uk_sizes_of(proof_of(inference)); }

uk_size uk_declarable_size(const uk_inference *inference, uk_size size) {
  if (uk_size_kind_of(size) != UK_SIZE_IS_EXPRESSION) return size;
  const uk_atom *atom = uk_atom_of(uk_proven_sizes(inference), size);
  return atom && atom->name ? uk_size_tagged(UK_SIZE_IS_NAME, atom->name) : UK_SIZE_UNKNOWN;
}

uk_type uk_proven_type(uk_arena *arena, const uk_inference *inference, uk_ref definition) {
  uk_type type = uk_proven(inference, definition)->type;
  if (!type.has_rank) return uk_without_shape(arena, type);
  uk_size *dims = UK_NEW(arena, uk_size, type.rank);
  for (uint32_t i = 0; i < type.rank; i++) dims[i] = uk_declarable_size(inference, type.dims[i]);
  type.dims = dims;
  return type;
}
