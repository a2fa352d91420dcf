/* Einsum. As in NumPy, a size of 1 broadcasts against the same letter of another operand. */
#include "infer/operations/operations.h"

enum { LETTER_CODES = 128, MAX_EQUATION = 4096 };

typedef struct term {
  uint8_t letters[UK_MAX_RANK];
  uint32_t count;
  uint32_t ellipsis; /* the letters before it, or UK_NONE */
} term;

typedef struct equation {
  const char *shown;
  uk_bytes rest;
  uk_size sizes[LETTER_CODES];
  uint32_t uses[LETTER_CODES];
  uk_type batch; /* what the ellipses stand for */
} equation;

static bool take(equation *self, const char *sign) {
  while (uk_bytes_start(self->rest, " ")) self->rest = uk_bytes_from(self->rest, 1);
  if (!uk_bytes_start(self->rest, sign)) return false;
  self->rest = uk_bytes_from(self->rest, strlen(sign));
  return true;
}

static term take_term(equation *self) {
  term found = {.ellipsis = UK_NONE};
  for (;;) {
    if (found.ellipsis == UK_NONE && take(self, "...")) found.ellipsis = found.count;
    take(self, "");
    if (self->rest.length == 0 || !uk_is_letter(self->rest.at[0]) || found.count == UK_MAX_RANK) return found;
    found.letters[found.count++] = (uint8_t)self->rest.at[0];
    self->rest = uk_bytes_from(self->rest, 1);
  }
}

static void bind_operand(uk_context *ctx, equation *self, uint32_t input) {
  term operand = take_term(self);
  bool has_ellipsis = operand.ellipsis != UK_NONE;
  uk_type shape = input_shape(ctx, input);
  if (shape.has_rank && (has_ellipsis ? shape.rank < operand.count : shape.rank != operand.count))
    SHAPE_FAULT(ctx, "has the equation %s, which names %u axes of input %u, and gets %s", self->shown, operand.count,
                input, uk_shape_text(ctx, shape));
  if (has_ellipsis)
    self->batch = uk_broadcast(
        ctx, self->batch, uk_dims_before(uk_dims_from(shape, operand.ellipsis), (int64_t)shape.rank - operand.count));
  for (uint32_t i = 0; i < operand.count && !has_failed(ctx); i++) {
    uint8_t letter = operand.letters[i];
    uk_size size = dim(shape, i < operand.ellipsis ? i : (int64_t)i - operand.count), known = self->sizes[letter];
    if (self->uses[letter]++ == 0)
      self->sizes[letter] = size;
    else if (!uk_expect_broadcast(ctx, &self->sizes[letter], size))
      SHAPE_FAULT(ctx, "has the equation %s, where %c is both %s and %s", self->shown, letter, uk_size_text(ctx, known),
                  uk_size_text(ctx, size));
  }
}

/* With no arrow: the ellipsis, and then the letters that come once, in order. */
static term implicit_result(const equation *self) {
  term result = {.ellipsis = 0};
  for (uint32_t letter = 0; letter < LETTER_CODES; letter++)
    if (self->uses[letter] == 1) result.letters[result.count++] = (uint8_t)letter;
  return result;
}

static bool has_mixed_case(term result) {
  return result.count > 0 && result.letters[0] < 'a' && result.letters[result.count - 1] >= 'a';
}

void uk_einsum(uk_context *ctx, uk_bytes text) {
  if (text.length == 0 || text.length > MAX_EQUATION) return;
  equation self = {
      .shown = uk_format(ctx->scratch, "\"%s\"", uk_show(ctx->scratch, text)), .rest = text, .batch = SCALAR};
  uint32_t operands = 0;
  do bind_operand(ctx, &self, operands++);
  while (take(&self, ","));
  bool is_explicit = take(&self, "->");
  term result = is_explicit ? take_term(&self) : implicit_result(&self);
  if (self.rest.length > 0)
    CONSTANT_FAULT(ctx, "has the equation %s, which cannot be read from \"%s\" on", self.shown,
                   uk_show(ctx->scratch, self.rest));
  if (operands != ctx->input_count)
    CONSTANT_FAULT(ctx, "has the equation %s, which is for %s, and gets %u", self.shown,
                   uk_counted(ctx->scratch, operands, "input"), ctx->input_count);
  uk_size dims[UK_MAX_RANK];
  for (uint32_t i = 0; i < result.count; i++) {
    if (self.uses[result.letters[i]] == 0)
      CONSTANT_FAULT(ctx, "has the equation %s, whose result has %c, which no input has", self.shown,
                     result.letters[i]);
    dims[i] = !is_explicit && has_mixed_case(result)
                  ? ANY
                  : self.sizes[result.letters[i]]; /* runtimes sort the cases differently */
  }
  uk_type shape = shape_from(dims, result.count);
  uk_set_shape(ctx, 0, result.ellipsis == UK_NONE ? shape : uk_splice_dims(ctx, shape, result.ellipsis, 0, self.batch));
}
