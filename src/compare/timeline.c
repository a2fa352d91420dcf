#include "compare/ops.h"

/* ---- Names ---- */

/* Where the part of `path` that holds the byte before `end` begins. */
static size_t part_start(uk_bytes path, size_t end) {
  while (end > 0 && path.at[end - 1] != '/') end--;
  return end;
}

/* Names the entries by their files, or if two of those are alike, by all that follows the folder that they share. */
static void name_entries(uk_timeline *self, uk_arena *arena, const unknot_stage *stages, bool from_folder) {
  uk_names names;
  uk_names_init(&names, arena);
  size_t shared = SIZE_MAX;
  bool are_distinct = true;
  for (size_t i = 0; i < self->count; i++) {
    uk_bytes path = uk_bytes_of(stages[i].name);
    while (path.length > 1 && path.at[path.length - 1] == '/') path.length--;
    size_t start = part_start(path, path.length), same = 0;
    while (same < UK_MIN(start, shared) && path.at[same] == stages[0].name[same]) same++;
    shared = part_start(path, same);
    self->entries[i] = (uk_timeline_entry){
        .index = i, .name = uk_bytes_from(path, start), .label = path, .time = stages[i].modified_ns};
    are_distinct &= uk_intern(&names, self->entries[i].name) == i + 1;
  }
  for (size_t i = 0; i < self->count; i++) {
    uk_timeline_entry *entry = &self->entries[i];
    entry->label = are_distinct && !from_folder ? entry->name : uk_bytes_from(entry->label, shared);
  }
}

static uk_bytes leading_digits(uk_bytes text) {
  size_t length = 0;
  while (length < text.length && uk_is_digit(text.at[length])) length++;
  return (uk_bytes){text.at, length};
}

static uk_bytes take_number(uk_bytes *text) {
  uk_bytes number = leading_digits(*text);
  *text = uk_bytes_from(*text, number.length);
  while (uk_bytes_start(number, "0")) number = uk_bytes_from(number, 1);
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

/* Whether the labels count the stages: each begins with a number, or with one prefix and then a number of its own.
 * "model_fp16" and "model_fp32" count nothing, so those numbers must start at 0 or 1, leave no gap, or follow a word
 * that says what they are. */
static bool are_numbered(const uk_timeline *self, uk_arena *arena) {
  uk_bytes prefix = self->entries[0].label;
  for (size_t i = 0; i < prefix.length; i++)
    if (uk_is_digit(prefix.at[i])) prefix.length = i;
  uk_names numbers;
  uk_names_init(&numbers, arena);
  uint64_t least = UINT64_MAX, greatest = 0, number = 0;
  for (size_t i = 0; i < self->count; i++) {
    uk_bytes label = self->entries[i].label;
    if (label.length < prefix.length || !uk_bytes_equal((uk_bytes){label.at, prefix.length}, prefix)) return false;
    uk_bytes digits = leading_digits(uk_bytes_from(label, prefix.length));
    if (digits.length == 0) return false;
    if (prefix.length == 0) continue;
    if (self->dumper || !uk_bytes_decimal(digits, &number) ||
        uk_intern(&numbers, (uk_bytes){(const char *)&number, sizeof number}) != i + 1)
      return false;
    least = UK_MIN(least, number);
    greatest = UK_MAX(greatest, number);
  }
  char *word = (char *)uk_bytes_copy(arena, prefix).at;
  for (char *c = word; *c; c++) *c = uk_lower(*c);
  return prefix.length == 0 || least <= 1 || greatest - least < self->count || strstr(word, "step") ||
         strstr(word, "stage") || strstr(word, "pass");
}

/* ---- Orders ---- */

/* What the names of two dumps of one run say for certain. */
static int compare_phases(const uk_timeline_entry *a, const uk_timeline_entry *b) {
  if (a->dump.iteration != b->dump.iteration) return UK_COMPARE(a->dump.iteration, b->dump.iteration);
  return UK_COMPARE(a->dump.phase, b->dump.phase);
}

static int by_name(const void *left, const void *right) {
  const uk_timeline_entry *a = left, *b = right;
  int order = compare_naturally(a->label, b->label);
  if (order == 0) order = uk_bytes_compare(a->label, b->label);
  return order != 0 ? order : UK_COMPARE(a->index, b->index);
}

static int by_pass(const void *left, const void *right) {
  const uk_timeline_entry *a = left, *b = right;
  int order = compare_phases(a, b);
  if (order == 0) order = UK_COMPARE(a->dump.rank, b->dump.rank);
  return order != 0 ? order : by_name(a, b);
}

static int by_address_and_time(const void *left, const void *right) {
  const uk_timeline_entry *a = left, *b = right;
  if (!a->dump.phase != !b->dump.phase) return a->dump.phase ? 1 : -1;
  if (a->dump.address != b->dump.address) return UK_COMPARE(a->dump.address, b->dump.address);
  if (a->time != b->time) return UK_COMPARE(a->time, b->time);
  return a->dump.repeat != b->dump.repeat ? UK_COMPARE(a->dump.repeat, b->dump.repeat) : by_pass(a, b);
}

static int by_repeat_and_time(const void *left, const void *right) {
  const uk_timeline_entry *a = left, *b = right;
  return a->dump.repeat != b->dump.repeat ? UK_COMPARE(a->dump.repeat, b->dump.repeat) : by_address_and_time(a, b);
}

/* ---- Runs ---- */

typedef struct slice {
  uk_timeline_entry *at;
  size_t count;
} slice;
typedef UK_LIST(slice) slices;

static bool starts_run(const uk_timeline_entry *entry) {
  return entry->dump.phase == UK_ITERATION_START && entry->dump.iteration == 0;
}

static bool goes_back(const uk_timeline_entry *earlier, const uk_timeline_entry *later) {
  return earlier->dump.phase && later->dump.phase && compare_phases(earlier, later) > 0;
}

/* Whether these are whole runs, one after the other. */
static bool is_sequence_of_runs(slice dumps) {
  for (size_t i = 1; i < dumps.count; i++) {
    const uk_timeline_entry *earlier = &dumps.at[i - 1], *later = &dumps.at[i];
    if (starts_run(later) ? starts_run(earlier) || !starts_run(&dumps.at[0]) : goes_back(earlier, later)) return false;
  }
  return starts_run(&dumps.at[0]);
}

static void order_run(uk_timeline *self, slice run) {
  for (size_t i = 1; i < run.count; i++) {
    if (!goes_back(&run.at[i - 1], &run.at[i])) continue;
    self->is_shuffled = true;
    uk_sort(run.at, run.count, sizeof *run.at, by_pass);
    return;
  }
}

/* Splits the dumps of one address. The times decide if they can, because `repeat` counts each name alone: after a run
 * that stopped early, one run's dumps have different repeats. */
static void split_runs(uk_timeline *self, uk_arena *arena, slices *runs, slice dumps) {
  bool is_by_time = is_sequence_of_runs(dumps);
  if (!is_by_time) uk_sort(dumps.at, dumps.count, sizeof *dumps.at, by_repeat_and_time);
  for (size_t start = 0, end = 0; start < dumps.count; start = end) {
    do end++;
    while (end < dumps.count &&
           (is_by_time ? !starts_run(&dumps.at[end]) : dumps.at[end].dump.repeat == dumps.at[start].dump.repeat));
    slice run = {dumps.at + start, end - start};
    order_run(self, run);
    UK_PUSH(arena, *runs, run);
  }
}

static int by_start(const void *left, const void *right) {
  const uk_timeline_entry *a = ((const slice *)left)->at, *b = ((const slice *)right)->at;
  return a->time != b->time ? UK_COMPARE(a->time, b->time) : UK_COMPARE(a, b);
}

/* Files that are no dumps make one run. */
static void order_by_time(uk_timeline *self, uk_arena *arena) {
  uk_timeline_entry *all = self->entries;
  uk_sort(all, self->count, sizeof *all, by_address_and_time);
  slices runs = {0};
  for (size_t start = 0, end = 0; start < self->count; start = end) {
    while (end < self->count && !all[end].dump.phase == !all[start].dump.phase &&
           all[end].dump.address == all[start].dump.address)
      end++;
    split_runs(self, arena, &runs, (slice){all + start, end - start});
  }
  UK_SORT(runs, by_start);
  uk_timeline_entry *next = self->entries = UK_NEW(arena, uk_timeline_entry, self->count);
  for (uint32_t run = 0; run < runs.count; run++) {
    for (size_t i = 0; i < runs.at[run].count; i++, next++) {
      *next = runs.at[run].at[i];
      next->run = run;
    }
  }
}

uk_timeline uk_timeline_of(uk_arena *arena, const unknot_stage *stages, size_t count, bool from_folder) {
  uk_timeline self = {.entries = UK_NEW(arena, uk_timeline_entry, count), .count = count};
  name_entries(&self, arena, stages, from_folder);
  for (const uk_format_ops *const *format = uk_formats; *format && !self.dumper; format++) {
    const uk_compare_ops *ops = (*format)->compare;
    if (ops && ops->read_dump_names && ops->read_dump_names(self.entries, count)) self.dumper = ops;
  }
  for (size_t i = 1; !from_folder && i < count; i++)
    self.is_shuffled |= goes_back(&self.entries[i - 1], &self.entries[i]);
  self.order = !from_folder ? UK_AS_GIVEN : are_numbered(&self, arena) ? UK_BY_NAME : UK_BY_TIME;
  if (self.order == UK_BY_NAME) uk_sort(self.entries, count, sizeof *self.entries, by_name);
  if (self.order == UK_BY_TIME) order_by_time(&self, arena);
  return self;
}

bool uk_entries_tie(const uk_timeline *self, const uk_timeline_entry *earlier, const uk_timeline_entry *later) {
  return self->order == UK_BY_TIME && earlier->time == later->time && compare_phases(earlier, later) == 0;
}
