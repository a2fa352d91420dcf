/* The linker's --wrap sends the library's allocations here. */
#include "faults.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

static struct {
  fault_kind kind;
  unsigned successes;
  bool is_armed, has_struck;
} fault;
static long live;

bool fault_strikes(fault_kind kind) {
  if (!fault.is_armed || kind != fault.kind || fault.successes-- > 0) return false;
  fault.is_armed = false;
  return fault.has_struck = true;
}

void fault_arm(fault_kind kind, unsigned successes) {
  fault.kind = kind;
  fault.successes = successes;
  fault.is_armed = true;
  fault.has_struck = false;
}

bool fault_disarm(void) {
  fault.is_armed = false;
  return fault.has_struck;
}

long live_allocations(void) { return live; }

/* cJSON is a shared library, which --wrap does not reach. */
__attribute__((constructor)) static void hook_cjson(void) { cJSON_InitHooks(&(cJSON_Hooks){malloc, free}); }

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);
char *__wrap_strdup(const char *text);
char *__real_realpath(const char *path, char *buffer), *__wrap_realpath(const char *path, char *buffer);

static void *counted(void *memory) {
  live += memory != NULL;
  return memory;
}

void *__wrap_malloc(size_t size) { return fault_strikes(FAULT_ALLOCATION) ? NULL : counted(__real_malloc(size)); }

void *__wrap_calloc(size_t count, size_t size) {
  return fault_strikes(FAULT_ALLOCATION) ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *memory, size_t size) {
  if (!memory) return __wrap_malloc(size);
  return fault_strikes(FAULT_ALLOCATION) ? NULL : __real_realloc(memory, size);
}

char *__wrap_strdup(const char *text) {
  char *copy = __wrap_malloc(strlen(text) + 1);
  return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

char *__wrap_realpath(const char *path, char *buffer) {
  char *real = __real_realpath(path, buffer);
  return buffer ? real : counted(real);
}

void __wrap_free(void *memory) {
  live -= memory != NULL;
  __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier) */
