/* Comparing, joining and interning facts. */
#include "infer/inference.h"

/* Past this many kept dimensions and elements, long contents and high ranks are unknown. */
enum { KEPT_SIZES = 8 << 20, SHORT_LIST = 8 };

const uk_fact uk_unknown_fact = {0}, uk_absent_fact = {.is_absent = true}, uk_poisoned_fact = {.is_poisoned = true};

uk_fact uk_stored_fact(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  uk_fact fact = {.type = tensor->type, .is_stored = true};
  fact.type.kind = UK_TENSOR; /* a sparse one is dense to its readers */
  uint64_t count = uk_element_count(tensor->type);
  if (count == UINT64_MAX) return (uk_fact){.type = {.kind = UK_TENSOR, .element = fact.type.element}};
  bool holds_indices = fact.type.element == UK_INT64 || fact.type.element == UK_INT32;
  if (count > UK_SMALL_CONSTANT && !holds_indices) return fact;
  uk_content content = uk_content_of(arena, model, tensor);
  fact.count = content.count;
  fact.floats = content.floats;
  if (!content.integers) return fact;
  uk_size *integers = UK_NEW(arena, uk_size, content.count);
  for (uint32_t i = 0; i < content.count; i++) integers[i] = uk_size_number(content.integers[i]);
  fact.integers = integers;
  return fact;
}

static bool same_words(const void *a, const void *b, uint32_t count) {
  return a == b || (a && b && memcmp(a, b, count * sizeof(uk_size)) == 0);
}

static bool same_type(const uk_type *a, const uk_type *b) {
  for (; a->kind == b->kind && a->element == b->element; a = a->item, b = b->item) {
    if (uk_type_has_item(*a)) continue;
    return a->has_rank == b->has_rank &&
           (!a->has_rank || (a->rank == b->rank && (a->rank == 0 || same_words(a->dims, b->dims, a->rank))));
  }
  return false;
}

static unsigned flags_of(const uk_fact *fact) {
  return (unsigned)(fact->has_length | fact->is_stored << 1 | fact->is_absent << 2 | fact->is_declared << 3 |
                    fact->is_assumed << 4 | fact->is_computed << 5 | fact->is_poisoned << 6 |
                    fact->follows_declared_element << 7);
}

static bool same_indices(const uk_indices *a, const uk_indices *b) {
  return a->input == b->input && a->has_ends == b->has_ends && a->first == b->first && a->last == b->last;
}

bool uk_same_fact(const uk_fact *a, const uk_fact *b) {
  return same_type(&a->type, &b->type) && flags_of(a) == flags_of(b) && a->count == b->count &&
         same_words(a->integers, b->integers, a->count) && same_words(a->floats, b->floats, a->count) &&
         same_indices(&a->indices, &b->indices) && a->divisor == b->divisor && a->length == b->length &&
         a->part_count == b->part_count &&
         (a->part_count == 0 ||
          (a->parts && b->parts &&
           memcmp((const void *)a->parts, (const void *)b->parts, a->part_count * sizeof(uk_fact *)) == 0));
}

static uint64_t mix_words(uint64_t hash, const void *words, uint32_t count) {
  return words && count ? uk_mix_bytes(hash, (uk_bytes){words, count * sizeof(uk_size)}) : hash;
}

static uint64_t hash_fact(const uk_fact *fact) {
  uint64_t hash = uk_mix(flags_of(fact), (uint64_t)fact->length + (uint64_t)fact->indices.last + fact->indices.input);
  const uk_type *type = &fact->type;
  for (; uk_type_has_item(*type); type = type->item) hash = uk_mix(hash, (uint64_t)type->kind << 8 | type->element);
  hash = uk_mix(hash, (uint64_t)type->has_rank << 16 | (uint64_t)type->kind << 8 | type->element);
  if (type->has_rank) hash = mix_words(hash, type->dims, type->rank);
  for (uint32_t i = 0; fact->parts && i < fact->part_count; i++) hash = uk_mix(hash, (uintptr_t)fact->parts[i]);
  return uk_mix(mix_words(mix_words(hash, fact->integers, fact->count), fact->floats, fact->count),
                (uint64_t)fact->divisor);
}

static void *copy_words(uk_inference *self, const void *words, uint32_t count) {
  uk_size *copy = UK_NEW(self->arena, uk_size, count);
  self->kept_sizes += count;
  return count ? memcpy(copy, words, count * sizeof *copy) : copy;
}

static void copy_type(uk_inference *self, uk_type *type) {
  while (uk_type_has_item(*type)) {
    uk_type *item = UK_NEW(self->arena, uk_type, 1);
    *item = *type->item;
    type->item = item;
    type = item;
  }
  if (!type->has_rank) type->rank = 0;
  type->dims = copy_words(self, type->dims, type->rank);
}

static uint32_t innermost_rank(uk_type type, uint32_t *depth) {
  for (; uk_type_has_item(type); ++*depth) type = *type.item;
  return type.has_rank ? type.rank : 0;
}

const uk_fact *uk_keep_fact(uk_inference *self, const uk_fact *fact) {
  uk_fact kept = *fact;
  uint32_t longest = self->kept_sizes > KEPT_SIZES ? SHORT_LIST : UK_MAX_CONTENT, depth = 0;
  if (innermost_rank(kept.type, &depth) > longest) kept.type = uk_without_shape(self->arena, kept.type);
  if (depth > UK_MAX_NESTING) kept.type = (uk_type){0};
  if (kept.count > longest || (!kept.integers && !kept.floats)) {
    kept.integers = NULL;
    kept.floats = NULL;
    kept.divisor = kept.count = 0;
  }
  if (!kept.has_length) kept.length = 0;
  if (!kept.parts || (kept.type.kind == UK_SEQUENCE && kept.part_count > longest)) kept.part_count = 0;
  const uk_fact *few[SHORT_LIST] = {0}, **parts = few;
  if (kept.part_count > SHORT_LIST) {
    parts = UK_NEW(self->arena, const uk_fact *, kept.part_count);
    self->kept_sizes += kept.part_count;
  }
  for (uint32_t i = 0; i < kept.part_count; i++) parts[i] = uk_keep_fact(self, fact->parts[i]);
  kept.parts = kept.part_count ? parts : NULL;

  uint64_t hash = hash_fact(&kept);
  UK_EACH_MATCH(id, &self->kept_table, hash) {
    if (uk_same_fact(self->kept.at[id], &kept)) return self->kept.at[id];
  }
  copy_type(self, &kept.type);
  if (kept.integers) kept.integers = copy_words(self, kept.integers, kept.count);
  if (kept.floats) kept.floats = copy_words(self, kept.floats, kept.count);
  if (kept.parts == few)
    kept.parts = (const uk_fact *const *)memcpy((void *)UK_NEW(self->arena, const uk_fact *, SHORT_LIST),
                                                (const void *)few, sizeof few);
  uk_fact *copy = UK_NEW(self->arena, uk_fact, 1);
  *copy = kept;
  copy->serial = self->kept.count;
  uk_table_add(self->arena, &self->kept_table, hash, self->kept.count);
  UK_PUSH(self->arena, self->kept, copy);
  return copy;
}

static const uk_size *join_sizes(uk_arena *arena, const uk_size *a, const uk_size *b, uint32_t count) {
  uk_size *joined = UK_NEW(arena, uk_size, count);
  for (uint32_t i = 0; i < count; i++) joined[i] = a[i] == b[i] ? a[i] : UK_SIZE_UNKNOWN;
  return joined;
}

static const uk_type *boxed(uk_arena *arena, uk_type type) {
  uk_type *box = UK_NEW(arena, uk_type, 1);
  *box = type;
  return box;
}

uk_type uk_join_types(uk_arena *arena, uk_type a, uk_type b) {
  if (a.kind != b.kind) return (uk_type){0};
  uk_type joined = {.kind = a.kind, .element = a.element == b.element ? a.element : UK_NO_ELEMENT};
  if (uk_type_has_item(a)) {
    joined.item = boxed(arena, uk_join_types(arena, *a.item, *b.item));
  } else if (a.has_rank && b.has_rank && a.rank == b.rank) {
    joined.has_rank = true;
    joined.rank = a.rank;
    joined.dims = join_sizes(arena, a.dims, b.dims, a.rank);
  }
  return joined;
}

uk_fact uk_join_facts(uk_arena *arena, const uk_fact *a, const uk_fact *b) {
  if (a == b || b->is_absent) return *a;
  if (a->is_absent) return *b;
  uk_fact joined = {.type = uk_join_types(arena, a->type, b->type),
                    .has_length = a->has_length && b->has_length && a->length == b->length,
                    .length = a->length,
                    .is_declared = a->is_declared || b->is_declared,
                    .follows_declared_element = a->follows_declared_element || b->follows_declared_element,
                    .is_assumed = a->is_assumed || b->is_assumed,
                    .is_computed = a->is_computed || b->is_computed,
                    .is_poisoned = a->is_poisoned || b->is_poisoned};
  if (a->count != b->count || !same_type(&a->type, &b->type)) return joined;
  joined.count = a->count;
  joined.divisor = a->divisor;
  if (a->integers && b->integers && a->divisor == b->divisor)
    joined.integers = join_sizes(arena, a->integers, b->integers, a->count);
  if (same_words(a->floats, b->floats, a->count)) joined.floats = a->floats;
  return joined;
}

uk_type uk_without_shape(uk_arena *arena, uk_type type) {
  uk_type bare = {.kind = type.kind, .element = type.element};
  if (uk_type_has_item(type)) bare.item = boxed(arena, uk_without_shape(arena, *type.item));
  return bare;
}

bool uk_types_conflict(uk_type a, uk_type b) {
  for (; a.kind && b.kind; a = *a.item, b = *b.item) {
    if (a.kind != b.kind || (a.element && b.element && a.element != b.element)) return true;
    if (!uk_type_has_item(a)) break;
  }
  return false;
}

bool uk_shapes_conflict(uk_type a, uk_type b) {
  for (; uk_type_has_item(a) && uk_type_has_item(b); a = *a.item) b = *b.item;
  if (!a.has_rank || !b.has_rank) return false;
  for (uint32_t i = 0; i < a.rank && a.rank == b.rank; i++)
    if (a.dims[i] != b.dims[i] && uk_size_is_number(a.dims[i]) && uk_size_is_number(b.dims[i])) return true;
  return a.rank != b.rank;
}

bool uk_type_is_complete(uk_type type) {
  for (; uk_type_has_item(type); type = *type.item)
    if (type.kind == UK_MAP && !type.element) return false;
  return type.kind == UK_OPAQUE || (type.kind && type.element);
}
