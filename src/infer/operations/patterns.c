#include "infer/operations/patterns.h"

enum { LETTERS = 26, MOST_ITEMS = 8 };

typedef struct term {
  char bracket; /* '[', '{', '(' or '_' */
  bool repeats;
  uint32_t count;
  const char *items[MOST_ITEMS]; /* where each begins */
} term;

/* What the letters stand for. An entry counts only if its bit is set. */
typedef struct match {
  uk_context *ctx;
  uk_roles roles;
  uint32_t bound_sizes, bound_runs;
  uk_size sizes[LETTERS];
  uk_type runs[LETTERS];
} match;

static const char *role_of(uk_roles roles, uint32_t input) {
  return roles.count > 0 ? roles.at[UK_MIN(input, roles.count - 1)] : "an input";
}

static bool is_small(char c) { return c >= 'a' && c <= 'z'; }
static bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
static bool is_run(const char *item) { return *item == '*' || is_capital(*item); }
static bool is_letter_alone(const char *item) { return is_small(*item) && item[1] != '+'; }
static int run_index(const char *item) { return item[*item == '*'] - 'A'; }

/* Moves `*text` past the term and the space after it. */
static term take_term(const char **text) {
  const char *at = *text, *end = at + strcspn(at, " ");
  term self = {.bracket = is_run(at) ? (char)'[' : *at, .repeats = end[-1] == '.'};
  if (is_run(at)) self.items[self.count++] = at;
  for (; at < end; at++)
    if (strchr("[{(,", *at) && !strchr("]})", at[1])) self.items[self.count++] = at + 1;
  *text = end + (*end == ' ');
  return self;
}

static uk_size size_of(const match *self, const char *item) {
  if (is_letter_alone(item)) return self->bound_sizes >> (*item - 'a') & 1 ? self->sizes[*item - 'a'] : ANY;
  if (*item == '_') return ANY;
  if (*item == '?') return uk_size_fresh(self->ctx->sizes, ANY);
  uk_size sum = 0;
  do {
    uk_size part = uk_is_digit(*item) ? 0 : 1;
    while (uk_is_digit(*item)) part = 10 * part + (*item++ - '0');
    if (is_small(*item)) part = times(self->ctx, part, size_of(self, (const char[]){*item++, 0}));
    sum = plus(self->ctx, sum, part);
  } while (*item++ == '+');
  return sum;
}

static uk_type run_of(const match *self, const char *item) {
  return self->bound_runs >> run_index(item) & 1 ? self->runs[run_index(item)] : UNRANKED;
}

/* The axes that an input's run must have, if that is known yet. */
static uk_type wanted_run(const match *self, const char *item) { return *item == '*' ? UNRANKED : run_of(self, item); }

static void bind_size(match *self, const char *item, uk_size size) {
  self->bound_sizes |= 1U << (*item - 'a');
  self->sizes[*item - 'a'] = size;
}

static void bind_run(match *self, const char *item, uk_type axes) {
  bool is_bound = self->bound_runs >> run_index(item) & 1;
  if (*item != '*' && !axes.has_rank) return;
  self->runs[run_index(item)] = *item == '*' && is_bound ? uk_broadcast(self->ctx, run_of(self, item), axes) : axes;
  self->bound_runs |= 1U << run_index(item);
}

/* The axes that the term's items are known to take, and how many of its runs may take more. */
static uint32_t known_rank(const match *self, const term *pattern, uint32_t *open_runs) {
  uint32_t rank = 0;
  for (uint32_t i = 0; i < pattern->count; i++) {
    uk_type run = is_run(pattern->items[i]) ? wanted_run(self, pattern->items[i]) : DIMS(ANY);
    *open_runs += !run.has_rank;
    rank += run.rank;
  }
  return rank;
}

/* Lays the items along `actual`, whose rank fits or is unknown, and returns the shape that they ask for. A letter that
 * is still unknown takes what it meets, as every letter does with `overrides`. */
static uk_type lay_out(match *self, const term *pattern, uk_type actual, uint32_t spare, bool overrides) {
  uk_type wanted = SCALAR;
  for (uint32_t i = 0; i < pattern->count; i++) {
    const char *item = pattern->items[i];
    if (!is_run(item)) {
      if (is_letter_alone(item) && (overrides || !uk_size_is_known(size_of(self, item))))
        bind_size(self, item, dim(actual, wanted.rank));
      wanted = uk_concat_dims(self->ctx, wanted, DIMS(size_of(self, item)));
      continue;
    }
    uk_type run = wanted_run(self, item);
    bool is_met = overrides ? *item != '*' : !run.has_rank;
    uk_type met = uk_dims_before(uk_dims_from(actual, wanted.rank), run.has_rank ? run.rank : spare);
    if (is_met) bind_run(self, item, met);
    wanted = uk_concat_dims(self->ctx, wanted, run.has_rank ? run : met);
  }
  return wanted;
}

static void match_shape(match *self, const term *pattern, uint32_t input, uint32_t rank, bool is_open) {
  const char *role = role_of(self->roles, input);
  uk_type actual = uk_need_rank(self->ctx, input, role, rank, is_open ? UK_MAX_RANK : rank);
  uint32_t spare = actual.has_rank ? actual.rank - rank : 0;
  uk_type wanted = lay_out(self, pattern, actual, spare, false);
  if (actual.has_rank) (void)lay_out(self, pattern, uk_need_shape(self->ctx, input, role, wanted), spare, true);
}

static void match_content(match *self, const term *pattern, uint32_t input, uint32_t count, bool is_open) {
  uk_context *ctx = self->ctx;
  const char *role = role_of(self->roles, input);
  if (pattern->bracket == '{') uk_need_rank(ctx, input, role, 0, 1);
  if (!is_open) uk_need_volume(ctx, input, role, pattern->bracket == '{' ? count : 1);
  if (pattern->count == 0) return;
  uk_int_list list = uk_input_list(ctx, input, role);
  uk_need_items_at_least(ctx, list, 0);
  if (has_failed(ctx)) return;
  (void)lay_out(self, pattern, list_shape(list), list.count - UK_MIN(count, list.count), false);
  for (uint32_t i = 0; i < pattern->count; i++)
    if (is_letter_alone(pattern->items[i]))
      bind_size(self, pattern->items[i], or_fresh(ctx, size_of(self, pattern->items[i]), ANY));
}

/* Returns false if the term has two runs that cannot be told apart yet. */
static bool match_input(match *self, const term *pattern, uint32_t input) {
  uint32_t open_runs = 0, rank = known_rank(self, pattern, &open_runs);
  if (pattern->bracket != '_' && open_runs <= 1 && rank <= UK_MAX_RANK)
    (pattern->bracket == '[' ? match_shape : match_content)(self, pattern, input, rank, open_runs == 1);
  return open_runs <= 1;
}

static void set_output(match *self, const term *pattern, uint32_t output) {
  if (pattern->bracket == '_') return;
  uk_type shape = SCALAR;
  for (uint32_t i = 0; i < pattern->count; i++) {
    const char *item = pattern->items[i];
    if (is_letter_alone(item) && !(self->bound_sizes >> (*item - 'a') & 1)) bind_size(self, item, size_of(self, "?"));
    shape = uk_concat_dims(self->ctx, shape, is_run(item) ? run_of(self, item) : DIMS(size_of(self, item)));
  }
  uk_set_shape(self->ctx, output, shape);
}

void uk_apply_pattern(uk_context *ctx, const char *pattern, uk_roles roles) {
  match self = {.ctx = ctx, .roles = roles};
  term deferred = {.bracket = '_'};
  uint32_t deferred_input = 0;
  for (uint32_t input = 0; *pattern && *pattern != '-'; input++) {
    term next = take_term(&pattern);
    if (!match_input(&self, &next, input)) deferred = next, deferred_input = input;
    while (next.repeats && ++input < ctx->input_count) (void)match_input(&self, &next, input);
  }
  (void)match_input(&self, &deferred, deferred_input);
  if (*pattern) pattern += strlen("-> ");
  for (uint32_t output = 0; *pattern && output < ctx->output_count; output++) {
    term next = take_term(&pattern);
    do set_output(&self, &next, output);
    while (next.repeats && ++output < ctx->output_count);
  }
}
