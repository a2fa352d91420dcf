/* Einsum, as products of two operands at a time. MatMul broadcasts all axes but its last two, so nothing is reshaped.
 */
#include "formats/onnx/opsets/recipes.h"

/* The axes of an ellipsis get the labels below ROWS, counted from its end. Two more label the axes of size 1 that make
 * a matrix of a vector. */
enum { ROWS = '<', COLUMNS = '>', MAX_LABELS = 128 };

typedef struct labels {
  char at[MAX_LABELS];
  uint32_t count;
} labels;

typedef struct operand {
  uk_term tensor;
  labels axes;
} operand;

static uint32_t place_of(const labels *self, char label) {
  uint32_t i = 0;
  while (i < self->count && self->at[i] != label) i++;
  return i;
}

static bool has(const labels *self, char label) { return place_of(self, label) < self->count; }

/* Returns whether it is new. */
static bool add(labels *self, char label) {
  if (has(self, label)) return false;
  self->at[self->count++] = label;
  return true;
}

static void add_all(labels *self, const labels *more) {
  for (uint32_t i = 0; i < more->count; i++) (void)add(self, more->at[i]);
}

static uint32_t count_letters(uk_bytes text) {
  uint32_t count = 0;
  for (size_t i = 0; i < text.length; i++) count += uk_is_letter(text.at[i]);
  return count;
}

/* `spread` is the number of axes that an ellipsis stands for. */
static labels read_labels(uk_recipe *r, uk_bytes text, uint32_t spread) {
  labels found = {0};
  for (size_t i = 0; i < text.length; i++) {
    if (uk_is_letter(text.at[i]) && !add(&found, text.at[i]))
      (void)uk_give_up(r, "takes a diagonal, which needs opset 12");
    for (; text.at[i] == '.' && spread > 0; spread--) (void)add(&found, (char)spread);
  }
  return found;
}

static operand sum_all_but(uk_recipe *r, operand x, const labels *kept) {
  int64_t axes[MAX_LABELS];
  uint32_t count = 0;
  labels left = {0};
  for (uint32_t i = 0; i < x.axes.count; i++) {
    if (has(kept, x.axes.at[i]))
      (void)add(&left, x.axes.at[i]);
    else
      axes[count++] = i;
  }
  return (operand){uk_new_reduce(r, "ReduceSum", x.tensor, uk_integers(r, axes, count), false), left};
}

/* With its axes in this order, and a size of 1 for those that it lacks. */
static uk_term aligned(uk_recipe *r, operand x, const labels *order) {
  int64_t present[MAX_LABELS], missing[MAX_LABELS];
  uint32_t count = 0;
  for (uint32_t i = 0; i < order->count; i++) {
    if (has(&x.axes, order->at[i]))
      present[count++] = place_of(&x.axes, order->at[i]);
    else
      missing[i - count] = i;
  }
  return uk_new_unsqueeze(r, uk_new_transpose(r, x.tensor, uk_integers(r, present, count)),
                          uk_integers(r, missing, order->count - count));
}

static char last_only_in(const labels *self, const labels *other, char fallback) {
  for (uint32_t i = self->count; i-- > 0;)
    if (!has(other, self->at[i])) return self->at[i];
  return fallback;
}

/* An axis to sum over. A size of 1 is broadcast along any other, which MatMul does not do, so an open size gets an
 * Expand. */
static char inner_label(const uk_recipe *r, operand a, operand b, const labels *kept) {
  for (uint32_t i = a.axes.count; i-- > 0;) {
    char label = a.axes.at[i];
    bool is_one = uk_known_size(r, a.tensor, i) == 1 || uk_known_size(r, b.tensor, place_of(&b.axes, label)) == 1;
    if (has(&b.axes, label) && !has(kept, label) && !is_one) return label;
  }
  return 0;
}

static operand multiply(uk_recipe *r, operand a, operand b, const labels *kept) {
  labels for_a = *kept, for_b = *kept;
  add_all(&for_a, &b.axes);
  add_all(&for_b, &a.axes);
  a = sum_all_but(r, a, &for_a);
  b = sum_all_but(r, b, &for_b);
  labels all = a.axes, batch = {0};
  add_all(&all, &b.axes);
  char inner = inner_label(r, a, b, kept);
  if (!inner) return (operand){OP("Mul", aligned(r, a, &all), aligned(r, b, &all)), all};
  char rows = last_only_in(&a.axes, &b.axes, ROWS), columns = last_only_in(&b.axes, &a.axes, COLUMNS);
  for (uint32_t i = 0; i < all.count; i++)
    if (all.at[i] != inner && all.at[i] != rows && all.at[i] != columns) (void)add(&batch, all.at[i]);
  labels left = batch, right = batch, made = batch;
  add_all(&left, &(labels){{rows, inner}, 2});
  add_all(&right, &(labels){{inner, columns}, 2});
  add_all(&made, &(labels){{rows, columns}, 2});
  uk_term first = aligned(r, a, &left), second = aligned(r, b, &right);
  uk_term in_a = uk_size_of(r, a.tensor, place_of(&a.axes, inner)),
          in_b = uk_size_of(r, b.tensor, place_of(&b.axes, inner));
  if (!in_a.literal) first = uk_with_rank(r, OP("Expand", first, in_b), left.count);
  if (!in_b.literal) second = uk_with_rank(r, OP("Expand", second, JOIN(in_a, INTS(1))), right.count);
  return (operand){OP("MatMul", first, second), made};
}

/* With no arrow, the result has the ellipsis, and then the letters that occur once, in order. */
static labels implied_result(const operand *operands, uint32_t count, uint32_t spread) {
  labels found = {0};
  for (; spread > 0; spread--) (void)add(&found, (char)spread);
  for (int letter = 'A'; letter <= 'z'; letter++) {
    uint32_t uses = 0;
    for (uint32_t i = 0; i < count; i++) uses += has(&operands[i].axes, (char)letter);
    if (uses == 1) (void)add(&found, (char)letter);
  }
  return found;
}

bool uk_write_einsum(uk_recipe *r) {
  uk_bytes equation = uk_text_setting(r, "equation", "");
  size_t arrow = uk_bytes_find(equation, "->");
  const char *rest = uk_bytes_copy(r->arena, (uk_bytes){equation.at, arrow}).at;
  uint32_t count = r->draft->inputs.count, spread = 0;
  operand *operands = UK_NEW(r->arena, operand, count);
  for (uint32_t i = 0; i < count; i++) {
    uk_bytes text = uk_take_part(&rest, ',');
    uint32_t rank = uk_needed_rank(r, uk_given(r, i)), own = rank - UK_MIN(rank, count_letters(text));
    operands[i] = (operand){uk_given(r, i), read_labels(r, text, own)};
    spread = UK_MAX(spread, own);
    if (r->reason || operands[i].axes.count != rank) return false;
  }
  if (count == 0) return false;
  labels result = arrow < equation.length ? read_labels(r, uk_bytes_from(equation, arrow), spread)
                                          : implied_result(operands, count, spread);
  operand product = operands[0];
  for (uint32_t i = 1; i < count; i++) {
    labels kept = result;
    for (uint32_t later = i + 1; later < count; later++) add_all(&kept, &operands[later].axes);
    product = sum_all_but(r, multiply(r, product, operands[i], &kept), &kept);
  }
  *r->outputs = aligned(r, sum_all_but(r, product, &result), &result);
  return r->rounds = true;
}
