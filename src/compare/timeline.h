/* Puts the stages of a pipeline in order, and tells its runs apart. */
#ifndef UK_COMPARE_TIMELINE_H
#define UK_COMPARE_TIMELINE_H

#include "compare/records.h"

/* What an optimizer writes in the name of a dump. */
typedef struct uk_dump_name {
  enum { UK_NO_DUMP, UK_ITERATION_START, UK_AFTER_PASS, UK_ITERATION_END, UK_RESULT } phase;
  uint64_t iteration; /* the greatest for the result, which is written after all of them */
  uk_bytes pass;
  uint32_t rank;    /* of the pass, in the order in which the optimizer usually runs them */
  uint64_t address; /* of the graph in memory, which later runs may use again */
  uint64_t repeat;  /* how often the process had written this name before */
} uk_dump_name;

typedef struct uk_timeline_entry {
  size_t index;   /* in the caller's stages */
  uk_bytes name;  /* without its folder */
  uk_bytes label; /* with as much of its folder as tells it from the others */
  int64_t time;
  uk_dump_name dump;
  uint32_t run; /* ascending along the timeline, and equal just within a run */
} uk_timeline_entry;

typedef struct uk_timeline {
  uk_timeline_entry *entries;
  size_t count;
  uk_stage_order order;
  const struct uk_compare_ops *dumper; /* of the format whose dumps are among them, or NULL */
  bool is_shuffled;                    /* some dumps' times, or the order given, contradict their names */
} uk_timeline;

uk_timeline uk_timeline_of(uk_arena *arena, const unknot_stage *stages, size_t count, bool from_folder);
/* Whether only a guess puts `later` after `earlier`, because their times are equal. */
bool uk_entries_tie(const uk_timeline *self, const uk_timeline_entry *earlier, const uk_timeline_entry *later);

#endif
