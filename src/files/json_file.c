#include "files/json_file.h"

#include "base/suggest.h"
#include "files/file.h"
#include "files/path.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_MEGABYTES = 100 };

void uk_json_file_refuse(const uk_json_file *self, const char *format, ...) {
  char message[sizeof(unknot_error)];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "%s: %s", uk_path_show(self->arena, self->path), message);
}

static uk_bytes read_text(uk_json_file *self) {
  if (uk_path_is_folder(self->path)) uk_json_file_refuse(self, "this is a folder, not a JSON file");
  const uint32_t limit = MAX_MEGABYTES * UINT32_C(1000000);
  unknot_error error;
  if (uk_file_open_text(self->path, limit, &self->file, &error) != UNKNOT_OK)
    uk_fail(self->arena->job, error.status, "%s", error.message);
  if (self->file->source.length > limit)
    uk_json_file_refuse(self, "the file is larger than the limit of %d MB", MAX_MEGABYTES);
  return uk_file_read_all(self->file, self->arena);
}

static _Noreturn void refuse_syntax(const uk_json_file *self, uk_bytes text, const char *fault) {
  unsigned line = 1;
  for (const char *at = text.at; at < fault; at++) line += *at == '\n';
  const char *end = text.at + text.length;
  if (fault >= end) uk_json_file_refuse(self, "the file ends on line %u, before its JSON does", line);
  uk_json_file_refuse(self, "line %u is not valid JSON, which has double quotes, no comments and no final commas",
                      line);
}

void uk_json_file_read(uk_json_file *self, uk_arena *arena, const char *path, unsigned version) {
  self->arena = arena;
  self->path = path;
  uk_bytes text = read_text(self);
  if (strlen(text.at) != text.length) uk_json_file_refuse(self, "the file is not text in UTF-8");
  if (text.length == 0) uk_json_file_refuse(self, "the file is empty");
  const char *end = text.at;
  errno = 0; /* the only sign that the parser ran out of memory */
  self->root = cJSON_ParseWithOpts(text.at, &end, true);
  if (!self->root && errno == ENOMEM) uk_require(arena->job, UNKNOT_OUT_OF_MEMORY);
  if (!self->root) refuse_syntax(self, text, end);
  if (!cJSON_IsObject(self->root)) uk_json_file_refuse(self, "the file must hold one JSON object, in { and }");
  const cJSON *given = uk_json_get(self->root, "version");
  if (!given) return;
  if (!cJSON_IsNumber(given) || given->valuedouble < 1)
    uk_json_file_refuse(self, "\"version\" must be the number %u", version);
  if (given->valuedouble > version)
    uk_json_file_refuse(self, "the file has version %d, and this unknot reads version %u; use a newer unknot",
                        given->valueint, version);
}

void uk_json_file_close(uk_json_file *self) {
  cJSON_Delete(self->root);
  unknot_file_close(self->file);
  self->root = NULL;
  self->file = NULL;
}

static _Noreturn void refuse_key(const uk_json_file *self, const char *key, const char *const *keys) {
  uk_suggestion suggestion = {.word = uk_bytes_of(key)};
  uk_text all = {.arena = self->arena};
  for (size_t i = 0; keys[i]; i++) {
    uk_suggest(&suggestion, keys[i]);
    uk_print(&all, "%s%s", i == 0 ? "" : keys[i + 1] ? ", " : " and ", keys[i]);
  }
  const char *shown = uk_show(self->arena, suggestion.word);
  if (suggestion.best) uk_json_file_refuse(self, "unknown key \"%s\"; did you mean \"%s\"?", shown, suggestion.best);
  uk_json_file_refuse(self, "unknown key \"%s\"; the keys here are %s", shown, uk_text_string(&all));
}

void uk_json_file_require_keys(const uk_json_file *self, const cJSON *object, const char *const *keys) {
  for (const cJSON *item = object->child; item; item = item->next) {
    size_t known = 0;
    while (keys[known] && strcmp(keys[known], item->string) != 0) known++;
    if (!keys[known]) refuse_key(self, item->string, keys);
    if (uk_json_get(object, item->string) != item) uk_json_file_refuse(self, "\"%s\" is given twice", item->string);
  }
}
