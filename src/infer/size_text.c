/* Sizes in Python's syntax. */
#include "infer/polynomial.h"

#include <inttypes.h>

static void put_sum(uk_text *text, const uk_sizes *self, uk_size size);

static void put_name(uk_text *text, const uk_sizes *self, uk_name name, bool is_alone) {
  uk_bytes bytes = uk_names_bytes(self->names, name);
  uk_print(text, is_alone || uk_is_identifier(bytes) ? "%s" : "(%s)", uk_show(text->arena, bytes));
}

static bool shows_name(const uk_sizes *self, const uk_atom *atom) {
  return atom->name && !(self->shows_axes && atom->kind == UK_ATOM_AXIS);
}

static void put_operand(uk_text *text, const uk_sizes *self, uk_size size) {
  const uk_atom *atom = uk_atom_of(self, size);
  bool is_simple = atom ? atom->kind != UK_ATOM_DIV && atom->kind != UK_ATOM_MOD : uk_size_is_number(size) && size >= 0;
  if (!is_simple) uk_put(text, "(");
  put_sum(text, self, size);
  if (!is_simple) uk_put(text, ")");
}

/* `is_alone` if no sign or factor stands right beside it. */
static void put_atom(uk_text *text, const uk_sizes *self, const uk_atom *atom, bool is_alone) {
  if (shows_name(self, atom)) {
    put_name(text, self, atom->name, false);
  } else if (atom->kind == UK_ATOM_AXIS) {
    put_name(text, self, atom->input, true);
    uk_print(text, ".shape[%u]", atom->axis);
  } else if (atom->kind == UK_ATOM_DIV || atom->kind == UK_ATOM_MOD) {
    if (!is_alone) uk_put(text, "(");
    put_operand(text, self, atom->a);
    uk_put(text, atom->kind == UK_ATOM_DIV ? "//" : "%");
    put_operand(text, self, atom->b);
    if (!is_alone) uk_put(text, ")");
  } else if (atom->kind == UK_ATOM_BROADCAST) { /* the larger, but 0 beside 1 gives 0 */
    uk_put(text, "min(");
    put_atom(text, self, &(uk_atom){.kind = UK_ATOM_MAX, .a = atom->a, .b = atom->b}, true);
    uk_put(text, ", ");
    put_operand(text, self, atom->a);
    uk_put(text, "*");
    put_operand(text, self, atom->b);
    uk_put(text, ")");
  } else {
    uk_put(text, atom->kind == UK_ATOM_MIN ? "min(" : "max(");
    put_sum(text, self, atom->a);
    uk_put(text, ", ");
    put_sum(text, self, atom->b);
    uk_put(text, ")");
  }
}

static void put_term(uk_text *text, const uk_sizes *self, const uk_term *term, bool is_first) {
  bool is_negative = term->coefficient < 0;
  uint64_t magnitude = is_negative ? 0 - (uint64_t)term->coefficient : (uint64_t)term->coefficient;
  uk_put(text, is_first ? (is_negative ? "-" : "") : (is_negative ? " - " : " + "));
  if (uk_term_is_constant(term) || magnitude != 1)
    uk_print(text, uk_term_is_constant(term) ? "%" PRIu64 : "%" PRIu64 "*", magnitude);
  bool is_alone = magnitude == 1 && !term->factors[1] && !(is_first && is_negative);
  for (int f = UK_MAX_FACTORS - 1; f >= 0; f--) {
    if (!term->factors[f]) continue;
    put_atom(text, self, &self->atoms.at[term->factors[f]], is_alone);
    if (f > 0) uk_put(text, "*");
  }
}

/* What is added comes before what is taken away, and in each group older symbols first and the constant last. */
static void put_sum(uk_text *text, const uk_sizes *self, uk_size size) {
  const uk_expression *sum = uk_expression_of(self, size);
  if (!sum) {
    uk_print(text, "%" PRId64, size);
    return;
  }
  uint32_t symbolic = sum->count - (uint32_t)uk_term_is_constant(&sum->terms[sum->count - 1]), start = text->count;
  for (int is_negative = 0; is_negative < 2; is_negative++) {
    for (uint32_t i = 0; i < sum->count; i++) {
      const uk_term *term = &sum->terms[i < symbolic ? symbolic - 1 - i : i];
      if ((term->coefficient < 0) == is_negative) put_term(text, self, term, text->count == start);
    }
  }
}

static void put_whole(uk_text *text, const uk_sizes *self, uk_size size) {
  const uk_expression *sum = uk_expression_of(self, size);
  const uk_atom *atom = uk_atom_of(self, size);
  if (uk_size_kind_of(size) == UK_SIZE_IS_NAME || (atom && shows_name(self, atom)))
    put_name(text, self, atom ? atom->name : uk_size_index(size), true);
  else if (!uk_size_is_known(size) || (sum && sum->traits & UK_HAS_DATA))
    uk_put(text, "?");
  else
    put_sum(text, self, size);
}

const char *uk_show_size(uk_arena *arena, const uk_sizes *self, uk_size size) {
  uk_text text = {.arena = arena};
  put_whole(&text, self, size);
  return uk_text_string(&text);
}

void uk_put_size(uk_text *text, const void *sizes, uk_size size) {
  put_whole(text, sizes, uk_size_is_named(sizes, size) ? size : UK_SIZE_UNKNOWN);
}
