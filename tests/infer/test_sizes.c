/* The arithmetic on sizes, held against plain evaluation. */
#include "core/support.h"
#include "infer/polynomial.h"

enum { NAMES = 3, SAMPLES = 24, POOL = 14 };
static const char *const words[NAMES] = {"batch", "seq", "past"};

typedef struct algebra {
  uk_names names;
  uk_sizes *sizes;
  uk_size symbols[NAMES];
  const int64_t *values; /* to put for the symbols, or NULL */
} algebra;

static algebra *new_algebra(bool interns_backwards, bool may_be_empty) {
  algebra *self = UK_NEW(sketch_arena(), algebra, 1);
  uk_names_init(&self->names, sketch_arena());
  self->sizes = uk_sizes_new(sketch_arena(), &self->names);
  for (int i = NAMES - 1; i >= 0 && interns_backwards; i--) uk_intern(&self->names, uk_bytes_of(words[i]));
  for (uint32_t i = 0; i < NAMES; i++)
    self->symbols[i] = uk_input_symbol(
        self->sizes,
        (uk_atom){.name = uk_intern(&self->names, uk_bytes_of(words[i])), .axis = i, .may_be_empty = may_be_empty},
        true);
  return self;
}

static uk_size look_up(void *context, uk_bytes name) {
  const algebra *self = context;
  for (int i = 0; i < NAMES; i++)
    if (uk_bytes_are(name, words[i])) return self->values ? self->values[i] : self->symbols[i];
  return UK_SIZE_UNKNOWN;
}

static uk_size parse(algebra *self, const char *text) {
  return uk_parse_size(self->sizes, uk_bytes_of(text), look_up, self);
}
static const char *shown(const algebra *self, uk_size size) { return uk_show_size(sketch_arena(), self->sizes, size); }

TEST(equal_sizes_have_one_form) {
  static const char *const cases[][2] = {
      {"(batch*seq*64)//(batch*64)", "seq"},
      {"seq + past - seq", "past"},
      {"seq*batch", "batch*seq"},
      {"(batch*(past + seq)*12)//((past + seq)*4)", "3*batch"},
      {"(seq + 2 - 3)//2 + 1", "(seq + 1)//2"},
      {"((seq + 1)//2 + 1)//2", "(seq + 3)//4"},
      {"(6*seq + 4)//4", "(3*seq)//2 + 1"},
      {"seq + (7 - seq%7)%7", "7*((seq + 6)//7)"},
      {"(seq + (7 - seq%7)%7)%7", "0"},
      {"(seq%4)//4", "0"},
      {"min(seq, 9223372036854775807)", "seq"},
      {"min(seq, 2147483647)", "seq"},
      {"max(seq, -9223372036854775807)", "seq"},
      {"min(min(seq, 512), seq)", "min(seq, 512)"},
      {"min(past + seq, past)", "past"},
      {"min(batch*seq, seq)", "seq"},
      {"min(seq//2, seq)", "seq//2"},
      {"seq - max(seq - 1, 0)", "1"},
      {"5 - seq//2", "5 - seq//2"},
      {"0 - seq//2", "-(seq//2)"},
  };
  for (int backwards = 0; backwards < 2; backwards++) {
    algebra *self = new_algebra(backwards, false);
    for (size_t i = 0; i < UK_COUNT(cases); i++)
      assert_string_equal(shown(self, parse(self, cases[i][0])), cases[i][1]);
  }
}

TEST(comparisons_are_three_valued) {
  algebra *self = new_algebra(false, false);
  uk_sizes *sizes = self->sizes;
  uk_size seq = parse(self, "seq"), found = uk_size_fresh(sizes, seq);
  assert_int_equal(uk_size_equal(sizes, seq, -1), UK_NO);
  assert_int_equal(uk_size_equal(sizes, seq, 0), UK_MAYBE);
  assert_int_equal(uk_size_equal(sizes, parse(self, "6*seq"), 4), UK_NO);
  assert_int_equal(uk_size_equal(sizes, parse(self, "seq + past + 1"), seq), UK_NO);
  assert_int_equal(uk_size_equal(sizes, UK_SIZE_UNKNOWN, UK_SIZE_UNKNOWN), UK_MAYBE);
  assert_int_equal(uk_size_equal(sizes, found, uk_size_fresh(sizes, seq)), UK_MAYBE);
  assert_int_equal(uk_size_at_most(sizes, found, seq), UK_YES);
  assert_int_equal(uk_size_at_most(sizes, 1, seq), UK_MAYBE);
  assert_false(sizes->has_assumed_filled);
  assert_true(uk_size_at_most_unless_empty(sizes, 1, seq) && sizes->has_assumed_filled);
  assert_int_equal(uk_size_divides(sizes, 4, parse(self, "8*seq + 2")), UK_NO);
  assert_int_equal(uk_size_divides(sizes, 4, parse(self, "6*seq")), UK_MAYBE);
  assert_int_equal(uk_size_broadcast(sizes, parse(self, "min(seq, 512)"), seq), seq);
  assert_string_equal(shown(self, uk_size_add(sizes, found, 1)), "?");

  uk_size convolved = parse(self, "(seq - 10)//5 + 1");
  assert_int_equal(uk_size_equal(sizes, convolved, -1), UK_MAYBE);
  uk_learn_bound(sizes, convolved, 0);
  assert_int_equal(uk_size_equal(sizes, convolved, -1), UK_NO);
}

TEST(what_overflows_or_grows_too_long_is_unknown) {
  algebra *self = new_algebra(false, false);
  uk_sizes *sizes = self->sizes;
  uk_size seq = parse(self, "seq"), nested = seq;
  assert_int_equal(uk_size_add(sizes, INT64_MAX, 1), UK_SIZE_UNKNOWN);
  assert_int_equal(uk_size_div(sizes, INT64_MIN, -1), UK_SIZE_UNKNOWN);
  assert_int_equal(uk_size_truncating_div(sizes, INT64_MIN, -1), UK_SIZE_UNKNOWN);
  assert_int_equal(uk_size_div(sizes, seq, 0), UK_SIZE_UNKNOWN);
  assert_int_equal(uk_size_mul(sizes, uk_size_mul(sizes, seq, INT64_MAX), 2), UK_SIZE_UNKNOWN);
  assert_int_equal(parse(self, "seq*seq*seq*seq*seq*seq*seq"), UK_SIZE_UNKNOWN);
  for (int i = 0; i < UK_MAX_SYMBOLS; i++) nested = uk_size_div(sizes, uk_size_mul(sizes, nested, 3), 2);
  assert_int_equal(nested, UK_SIZE_UNKNOWN);
}

/* ---- Random expressions, with their values at some sizes of the inputs ---- */

typedef struct sampled {
  uk_size size;
  int64_t values[SAMPLES];
  bool is_defined[SAMPLES]; /* no division by zero and no failed broadcast lies behind it */
} sampled;

static uint32_t draw(uint64_t *seed, uint32_t below) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*seed >> 33) % below;
}

static int64_t floored(int64_t a, int64_t b) { return (a - ((a % b) + b) % b) / b; }

typedef enum operation { ADD, SUB, MUL, DIV, MOD, CEIL, TRUNCATE, MIN, MAX, BROADCAST, OPERATIONS } operation;

static uk_size (*const operations[])(uk_sizes *, uk_size, uk_size) = {
    uk_size_add, uk_size_sub, uk_size_mul,      uk_size_div, uk_size_mod, uk_size_ceil_div, uk_size_truncating_div,
    uk_size_min, uk_size_max, uk_size_broadcast};

static bool evaluate(operation kind, int64_t a, int64_t b, int64_t *result) {
  if (kind >= DIV && kind <= TRUNCATE && b == 0) return false;
  if (kind == BROADCAST && (a < 0 || b < 0 || (a != b && a != 1 && b != 1))) return false;
  int64_t divisor = b ? b : 1;
  const int64_t results[] = {
      a + b,       a - b,        a * b,        floored(a, divisor), a - b * floored(a, divisor), -floored(-a, divisor),
      a / divisor, UK_MIN(a, b), UK_MAX(a, b), a == 1 ? b : a};
  *result = results[kind];
  return *result > -1000000 && *result < 1000000;
}

static void assert_truth(uk_truth truth, bool holds) { assert_int_not_equal(truth, holds ? UK_NO : UK_YES); }

static void check_pair(algebra *self, const sampled *a, const sampled *b) {
  uk_truth equal = uk_size_equal(self->sizes, a->size, b->size),
           divides = uk_size_divides(self->sizes, a->size, b->size);
  uk_truth below = uk_size_at_most_unless_empty(self->sizes, a->size, b->size)
                       ? UK_YES
                       : uk_size_at_most(self->sizes, a->size, b->size);
  for (int s = 0; s < SAMPLES; s++) {
    if (!a->is_defined[s] || !b->is_defined[s]) continue;
    assert_truth(equal, a->values[s] == b->values[s]);
    assert_truth(below, a->values[s] <= b->values[s]);
    if (a->values[s] != 0) assert_truth(divides, b->values[s] % a->values[s] == 0);
  }
}

/* Returns how many values it compared. Without `is_filled` names may be 0. */
static int check_round(uint64_t *seed, bool is_filled) {
  algebra *self = new_algebra(false, !is_filled);
  int64_t points[SAMPLES][NAMES];
  sampled pool[POOL];
  int count = 0, compared = 0;
  for (; count < 2 * NAMES; count++) {
    pool[count].size = count < NAMES ? self->symbols[count] : (int64_t)draw(seed, 12) - 3;
    for (int s = 0; s < SAMPLES; s++) {
      if (count < NAMES) points[s][count] = is_filled + draw(seed, s % 2 ? 3 : 40);
      pool[count].values[s] = count < NAMES ? points[s][count] : pool[count].size;
      pool[count].is_defined[s] = true;
    }
  }
  for (; count < POOL; count++) {
    operation kind = draw(seed, OPERATIONS);
    const sampled *a = &pool[count - 1 - (int)draw(seed, draw(seed, 2) ? 2 : (uint32_t)count)],
                  *b = &pool[draw(seed, (uint32_t)count)];
    sampled *made = &pool[count];
    check_pair(self, a, b);
    check_pair(self, b, a);
    made->size = operations[kind](self->sizes, a->size, b->size);
    const char *text = shown(self, made->size);
    for (int s = 0; s < SAMPLES; s++) {
      made->is_defined[s] =
          a->is_defined[s] && b->is_defined[s] && evaluate(kind, a->values[s], b->values[s], &made->values[s]);
      if (!made->is_defined[s] || !uk_size_is_known(made->size) || strlen(text) > UK_MAX_SYMBOLS) continue;
      self->values = points[s];
      if (parse(self, text) != made->values[s])
        fail_msg("operation %d of %s and %s is not %s", kind, shown(self, a->size), shown(self, b->size), text);
      compared++;
    }
  }
  return compared;
}

TEST(printed_sizes_and_proofs_agree_with_evaluation) {
  enum { ROUNDS = 4000 };
  uint64_t seed = 1;
  int compared = 0;
  for (int round = 0; round < ROUNDS; round++) {
    compared += check_round(&seed, round % 2);
    sketch_end(NULL);
  }
  assert_true(compared > ROUNDS * SAMPLES * (POOL - 2 * NAMES) / 2);
}

/* With coefficients near the ends of int64, a sum or a quotient is still exact, or else unknown. */
TEST(huge_numbers_never_wrap_around) {
  static const int64_t numbers[] = {INT64_MAX, INT64_MIN, INT64_MAX - 1, INT64_MIN + 1, (int64_t)1 << 62, INT32_MAX, -1,
                                    2,         3};
  uint64_t seed = 1;
  for (int round = 0; round < 3000; round++) {
    algebra *self = new_algebra(false, false);
    uk_size size = self->symbols[0];
    int64_t at_one = 1;
    bool is_exact = true;
    for (int step = 0; step < 5; step++) {
      operation kind = draw(&seed, OPERATIONS);
      int64_t number = numbers[draw(&seed, UK_COUNT(numbers))];
      bool is_symbol = draw(&seed, 4) == 0;
      uk_size other = is_symbol ? self->symbols[1] : number;
      (void)uk_size_equal(self->sizes, size, other);
      (void)uk_size_divides(self->sizes, other, size);
      size = operations[kind](self->sizes, size, other);
      at_one = operations[kind](self->sizes, at_one, is_symbol ? 1 : number);
      is_exact &= kind <= CEIL && uk_size_is_known(at_one);
      if (!is_exact || !uk_size_is_known(size)) continue;
      assert_int_not_equal(uk_size_equal(self->sizes, size, at_one), UK_NO);
      self->values = (const int64_t[NAMES]){1, 1, 1};
      uk_size evaluated = parse(self, shown(self, size));
      assert_true(evaluated == at_one || !uk_size_is_known(evaluated));
    }
    sketch_end(NULL);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(equal_sizes_have_one_form),
      SKETCH_TEST(comparisons_are_three_valued),
      SKETCH_TEST(what_overflows_or_grows_too_long_is_unknown),
      SKETCH_TEST(printed_sizes_and_proofs_agree_with_evaluation),
      SKETCH_TEST(huge_numbers_never_wrap_around),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
