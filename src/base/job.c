#include "base/job.h"

#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool completes(uk_job *job, uk_work *work, void *argument) {
  jmp_buf escape;
  jmp_buf *outer = job->escape;
  job->escape = &escape;
  if (setjmp(escape) != 0) {
    job->escape = outer;
    return false;
  }
  work(job, argument);
  job->escape = outer;
  return true;
}

unknot_status uk_run(uk_work *work, void *argument, unknot_error *error) {
  uk_job job = {0};
  if (completes(&job, work, argument)) job.error = (unknot_error){UNKNOT_OK, ""};
  while (job.arenas) uk_arena_free(job.arenas);
  if (error) *error = job.error;
  return job.error.status;
}

bool uk_try(uk_job *job, uk_work *work, void *argument) {
  if (completes(job, work, argument)) return true;
  if (job->error.status != UNKNOT_UNREADABLE) longjmp(*job->escape, 1);
  return false;
}

void uk_fail(uk_job *job, unknot_status status, const char *format, ...) {
  unknot_error error = {.status = status}; /* apart from job->error, which an argument may point into */
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  job->error = error;
  job->cause = UK_DAMAGED;
  longjmp(*job->escape, 1);
}

void uk_refuse(uk_job *job, uk_cause cause, const char *format, ...) {
  unknot_error error = {.status = UNKNOT_UNREADABLE};
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  job->error = error;
  job->cause = cause;
  longjmp(*job->escape, 1);
}

void uk_require(uk_job *job, unknot_status status) {
  if (status != UNKNOT_OK) uk_fail(job, status, "%s", unknot_status_text(status));
}

void uk_require_argument(uk_job *job, const void *pointer, const char *name) {
  if (!pointer) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "%s must not be NULL", name);
}

void uk_read_options(uk_job *job, void *copy, size_t size, const void *given) {
  if (!given) return;
  size_t given_size = *(const size_t *)given;
  if (given_size < sizeof(size_t)) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "struct_size must be the size of the struct");
  memcpy(copy, given, UK_MIN(size, given_size));
}

const char *unknot_version(void) { return UK_VERSION; }

const char *unknot_status_text(unknot_status status) {
  switch (status) {
  case UNKNOT_OK: return "ok";
  case UNKNOT_CYCLE: return "the graph has a cycle";
  case UNKNOT_INVALID_ARGUMENT: return "invalid argument";
  case UNKNOT_OUT_OF_MEMORY: return "out of memory";
  case UNKNOT_IO_ERROR: return "reading or writing failed";
  case UNKNOT_CANCELLED: return "cancelled";
  case UNKNOT_UNREADABLE: return "not a readable model";
  case UNKNOT_UNSUPPORTED: return "not supported by this backend";
  case UNKNOT_NO_DEVICE: return "no CUDA device";
  case UNKNOT_DEVICE_ERROR: return "the CUDA device failed";
  }
  return "unknown status";
}

void unknot_text_free(char *text) { free(text); }
