/* Puts the stages of a pipeline in order, and tells its runs apart. */
#ifndef UK_COMPARE_TIMELINE_H
#define UK_COMPARE_TIMELINE_H

#include "base/text.h"

/* What Grappler writes in a name: "after_MetaOptimizer_iteration_0_remapper_140735695638816_1.pbtxt". */
typedef struct uk_dump_name {
  enum { UK_NO_DUMP, UK_ITERATION_START, UK_AFTER_PASS, UK_ITERATION_END, UK_RESULT } phase;
  uint64_t iteration; /* the greatest for the result, which is written after all of them */
  uk_bytes pass;
  uint64_t address; /* of the graph in memory, which later runs may use again */
  uint64_t repeat;  /* how often the process had written this name before */
} uk_dump_name;

typedef struct uk_moment {
  size_t index;  /* in the caller's stages */
  uk_bytes name; /* without its folder */
  int64_t time;
  uk_dump_name dump;
  uint32_t run; /* ascending along the timeline, and equal just within a run */
} uk_moment;

typedef struct uk_timeline {
  uk_moment *moments;
  size_t count;
  enum { UK_AS_GIVEN, UK_BY_NAME, UK_BY_TIME } order;
  bool is_shuffled; /* some dumps' times, or the order given, contradict their names */
} uk_timeline;

uk_timeline uk_timeline_of(uk_arena *arena, const unknot_stage *stages, size_t count, bool from_folder);
/* Whether only a guess puts `later` after `earlier`, because their times are equal. */
bool uk_moments_tie(const uk_timeline *self, const uk_moment *earlier, const uk_moment *later);

#endif
