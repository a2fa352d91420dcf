/* Reads a JSON file that people keep in a repository, and says where it is wrong. */
#ifndef UK_FILES_JSON_FILE_H
#define UK_FILES_JSON_FILE_H

#include "base/json.h"

/* Start with it zeroed, and close it however the job ended. */
typedef struct uk_json_file {
  uk_arena *arena;
  const char *path;
  unknot_file *file;
  cJSON *root; /* an object */
} uk_json_file;

/* Fails unless the file is a JSON object whose "version", if it has one, is at most `version`. */
void uk_json_file_read(uk_json_file *self, uk_arena *arena, const char *path, unsigned version);
void uk_json_file_close(uk_json_file *self);

/* Fails with UNKNOT_INVALID_ARGUMENT and "PATH: message". */
_Noreturn void uk_json_file_refuse(const uk_json_file *self, const char *format, ...) UK_PRINTF(2);
/* Fails if `object` has a key twice, or one that is not among `keys`, which end with NULL. */
void uk_json_file_require_keys(const uk_json_file *self, const cJSON *object, const char *const *keys);

#endif
