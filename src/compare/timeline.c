#include "compare/timeline.h"

/* ---- Names ---- */

static uk_bytes last_part(const char *path) {
  uk_bytes name = uk_bytes_of(path);
  while (name.length > 1 && name.at[name.length - 1] == '/') name.length--;
  size_t start = name.length;
  while (start > 0 && name.at[start - 1] != '/') start--;
  return uk_bytes_from(name, start);
}

static bool skip(uk_bytes *text, const char *prefix) {
  if (!uk_bytes_start(*text, prefix)) return false;
  *text = uk_bytes_from(*text, strlen(prefix));
  return true;
}

static uk_bytes leading_digits(uk_bytes text) {
  size_t length = 0;
  while (length < text.length && uk_is_digit(text.at[length])) length++;
  return (uk_bytes){text.at, length};
}

/* Takes "_12" off the end. */
static bool take_last_number(uk_bytes *text, uint64_t *number) {
  size_t start = text->length;
  while (start > 0 && uk_is_digit(text->at[start - 1])) start--;
  if (start == 0 || text->at[start - 1] != '_' || !uk_bytes_decimal(uk_bytes_from(*text, start), number)) return false;
  text->length = start - 1;
  return true;
}

static uk_dump_name read_dump_name(uk_bytes name) {
  uk_dump_name dump = {0}, none = {0};
  bool is_start = skip(&name, "before_");
  if (!(is_start || skip(&name, "after_")) || !skip(&name, "MetaOptimizer")) return none;
  bool is_result = !skip(&name, "_iteration_");
  uk_bytes iteration = leading_digits(name);
  if (is_result ? is_start : !uk_bytes_decimal(iteration, &dump.iteration)) return none;
  name = uk_bytes_from(name, iteration.length);
  while (name.length > 0 && !uk_is_digit(name.at[name.length - 1])) name.length--; /* the extension */
  uint64_t last = 0;
  if (!take_last_number(&name, &last)) return none;
  if (take_last_number(&name, &dump.address))
    dump.repeat = last;
  else
    dump.address = last;
  skip(&name, "_");
  dump.pass = (uk_bytes){name.at, uk_bytes_find(name, "{")}; /* options follow in braces */
  dump.phase = is_start ? UK_ITERATION_START : name.length > 0 ? UK_AFTER_PASS : UK_ITERATION_END;
  if (!is_result) return dump;
  return name.length > 0 ? none : (uk_dump_name){UK_RESULT, UINT64_MAX, dump.pass, dump.address, dump.repeat};
}

static uk_bytes take_number(uk_bytes *text) {
  uk_bytes number = leading_digits(*text);
  *text = uk_bytes_from(*text, number.length);
  while (skip(&number, "0")) continue;
  return number;
}

/* Compares numbers by their value, so that "9_a" comes before "10_b". */
static int compare_naturally(uk_bytes a, uk_bytes b) {
  while (a.length > 0 && b.length > 0) {
    if (uk_is_digit(a.at[0]) && uk_is_digit(b.at[0])) {
      uk_bytes one = take_number(&a), other = take_number(&b);
      int order = one.length != other.length ? UK_COMPARE(one.length, other.length) : uk_bytes_compare(one, other);
      if (order != 0) return order;
    } else {
      if (a.at[0] != b.at[0]) return UK_COMPARE((unsigned char)a.at[0], (unsigned char)b.at[0]);
      a = uk_bytes_from(a, 1);
      b = uk_bytes_from(b, 1);
    }
  }
  return UK_COMPARE(a.length, b.length);
}

/* ---- Orders ---- */

/* The order in which TensorFlow 1.14 runs its passes; for dumps whose times cannot tell. Other passes come last. */
static size_t rank_of(uk_bytes pass) {
  static const char *const passes[] = {"model_pruner",
                                       "implementation_selector",
                                       "function_optimizer",
                                       "constant folding",
                                       "constant_folding",
                                       "shape_optimizer",
                                       "remapper",
                                       "arithmetic_optimizer",
                                       "loop_optimizer",
                                       "dependency_optimizer",
                                       "layout",
                                       "memory_optimizer"};
  size_t rank = 0;
  while (rank < UK_COUNT(passes) && !uk_bytes_are(pass, passes[rank])) rank++;
  return rank;
}

/* What the names of two dumps of one run say for certain. */
static int compare_phases(const uk_moment *a, const uk_moment *b) {
  if (a->dump.iteration != b->dump.iteration) return UK_COMPARE(a->dump.iteration, b->dump.iteration);
  return UK_COMPARE(a->dump.phase, b->dump.phase);
}

static int by_name(const void *left, const void *right) {
  const uk_moment *a = left, *b = right;
  int order = compare_naturally(a->name, b->name);
  if (order == 0) order = uk_bytes_compare(a->name, b->name);
  return order != 0 ? order : UK_COMPARE(a->index, b->index);
}

static int by_pass(const void *left, const void *right) {
  const uk_moment *a = left, *b = right;
  int order = compare_phases(a, b);
  if (order == 0) order = UK_COMPARE(rank_of(a->dump.pass), rank_of(b->dump.pass));
  return order != 0 ? order : by_name(a, b);
}

static int by_address_and_time(const void *left, const void *right) {
  const uk_moment *a = left, *b = right;
  if (!a->dump.phase != !b->dump.phase) return a->dump.phase ? 1 : -1;
  if (a->dump.address != b->dump.address) return UK_COMPARE(a->dump.address, b->dump.address);
  if (a->time != b->time) return UK_COMPARE(a->time, b->time);
  return a->dump.repeat != b->dump.repeat ? UK_COMPARE(a->dump.repeat, b->dump.repeat) : by_pass(a, b);
}

static int by_repeat_and_time(const void *left, const void *right) {
  const uk_moment *a = left, *b = right;
  return a->dump.repeat != b->dump.repeat ? UK_COMPARE(a->dump.repeat, b->dump.repeat) : by_address_and_time(a, b);
}

/* ---- Runs ---- */

typedef struct stretch {
  uk_moment *at;
  size_t count;
} stretch;
typedef UK_LIST(stretch) stretches;

static bool starts_run(const uk_moment *moment) {
  return moment->dump.phase == UK_ITERATION_START && moment->dump.iteration == 0;
}

static bool goes_back(const uk_moment *earlier, const uk_moment *later) {
  return earlier->dump.phase && later->dump.phase && compare_phases(earlier, later) > 0;
}

/* Whether these are whole runs, one after the other. */
static bool is_sequence_of_runs(stretch dumps) {
  for (size_t i = 1; i < dumps.count; i++) {
    const uk_moment *earlier = &dumps.at[i - 1], *later = &dumps.at[i];
    if (starts_run(later) ? starts_run(earlier) || !starts_run(&dumps.at[0]) : goes_back(earlier, later)) return false;
  }
  return starts_run(&dumps.at[0]);
}

static void order_run(uk_timeline *self, stretch run) {
  for (size_t i = 1; i < run.count; i++) {
    if (!goes_back(&run.at[i - 1], &run.at[i])) continue;
    self->is_shuffled = true;
    uk_sort(run.at, run.count, sizeof *run.at, by_pass);
    return;
  }
}

/* Splits the dumps of one address. The times decide if they can, because `repeat` counts each name alone: after a run
 * that stopped early, one run's dumps have different repeats. */
static void split_runs(uk_timeline *self, uk_arena *arena, stretches *runs, stretch dumps) {
  bool is_by_time = is_sequence_of_runs(dumps);
  if (!is_by_time) uk_sort(dumps.at, dumps.count, sizeof *dumps.at, by_repeat_and_time);
  for (size_t start = 0, end = 0; start < dumps.count; start = end) {
    do end++;
    while (end < dumps.count &&
           (is_by_time ? !starts_run(&dumps.at[end]) : dumps.at[end].dump.repeat == dumps.at[start].dump.repeat));
    stretch run = {dumps.at + start, end - start};
    order_run(self, run);
    UK_PUSH(arena, *runs, run);
  }
}

static int by_start(const void *left, const void *right) {
  const uk_moment *a = ((const stretch *)left)->at, *b = ((const stretch *)right)->at;
  return a->time != b->time ? UK_COMPARE(a->time, b->time) : UK_COMPARE(a, b);
}

/* Files that are no dumps of Grappler's make one run. */
static void order_by_time(uk_timeline *self, uk_arena *arena) {
  uk_moment *all = self->moments;
  uk_sort(all, self->count, sizeof *all, by_address_and_time);
  stretches runs = {0};
  for (size_t start = 0, end = 0; start < self->count; start = end) {
    while (end < self->count && !all[end].dump.phase == !all[start].dump.phase &&
           all[end].dump.address == all[start].dump.address)
      end++;
    split_runs(self, arena, &runs, (stretch){all + start, end - start});
  }
  UK_SORT(runs, by_start);
  uk_moment *next = self->moments = UK_NEW(arena, uk_moment, self->count);
  for (uint32_t run = 0; run < runs.count; run++) {
    for (size_t i = 0; i < runs.at[run].count; i++, next++) {
      *next = runs.at[run].at[i];
      next->run = run;
    }
  }
}

uk_timeline uk_timeline_of(uk_arena *arena, const unknot_stage *stages, size_t count, bool from_folder) {
  uk_timeline self = {.moments = UK_NEW(arena, uk_moment, count), .count = count};
  bool are_numbered = true;
  for (size_t i = 0; i < count; i++) {
    uk_bytes name = last_part(stages[i].name);
    self.moments[i] =
        (uk_moment){.index = i, .name = name, .time = stages[i].modified_ns, .dump = read_dump_name(name)};
    are_numbered &= leading_digits(name).length > 0;
    self.is_shuffled |= !from_folder && i > 0 && goes_back(&self.moments[i - 1], &self.moments[i]);
  }
  self.order = !from_folder ? UK_AS_GIVEN : are_numbered ? UK_BY_NAME : UK_BY_TIME;
  if (self.order == UK_BY_NAME) uk_sort(self.moments, count, sizeof *self.moments, by_name);
  if (self.order == UK_BY_TIME) order_by_time(&self, arena);
  return self;
}

bool uk_moments_tie(const uk_timeline *self, const uk_moment *earlier, const uk_moment *later) {
  return self->order == UK_BY_TIME && earlier->time == later->time && compare_phases(earlier, later) == 0;
}
