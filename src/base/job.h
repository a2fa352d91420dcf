/* A job is one call into the library. Its work fails by unwinding to uk_run, which frees every arena that the job
 * made and did not keep. So code inside a job checks no allocation and no read, and must own memory only in arenas. */
#ifndef UK_BASE_JOB_H
#define UK_BASE_JOB_H

#include "unknot.h"

#include <setjmp.h>

#define UK_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define UK_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define UK_MIN(a, b) ((a) < (b) ? (a) : (b))
#define UK_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct uk_arena uk_arena;

/* Why input is UNKNOT_UNREADABLE. */
typedef enum uk_cause { UK_DAMAGED, UK_CUT_SHORT, UK_PAST_LIMIT } uk_cause;

typedef struct uk_job {
  jmp_buf *escape;
  unknot_error error;
  uk_cause cause;
  uk_arena *arenas;
} uk_job;

typedef void uk_work(uk_job *job, void *argument);

/* Runs `work` as a new job. `error` may be NULL. */
unknot_status uk_run(uk_work *work, void *argument, unknot_error *error);
/* Runs `work` inside `job`. Returns false if it failed with UNKNOT_UNREADABLE, whose reason is then in job->error;
 * any other failure goes on unwinding. */
bool uk_try(uk_job *job, uk_work *work, void *argument);

_Noreturn void uk_fail(uk_job *job, unknot_status status, const char *format, ...) UK_PRINTF(3);
/* Fails with UNKNOT_UNREADABLE, for another cause than damage. */
_Noreturn void uk_refuse(uk_job *job, uk_cause cause, const char *format, ...) UK_PRINTF(3);
/* Fails with `status`, in its standard words, unless it is UNKNOT_OK. */
void uk_require(uk_job *job, unknot_status status);
/* Fails with UNKNOT_INVALID_ARGUMENT if `pointer` is NULL. */
void uk_require_argument(uk_job *job, const void *pointer, const char *name);

/* Copies a caller's struct that begins with its size, which may come from an older or a newer header, over the zeroed
 * `copy`. NULL leaves the defaults. */
void uk_read_options(uk_job *job, void *copy, size_t size, const void *given);

#endif
