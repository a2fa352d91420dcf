#include "formats/tensorflow/side_files.h"

/* Without its empty and "." parts; NULL if it may not be opened. */
static const char *location_of(uk_arena *arena, uk_bytes path) {
  uk_text location = {.arena = arena};
  if (uk_bytes_start(path, "/")) return NULL;
  for (size_t start = 0, end = 0; start < path.length; start = ++end) {
    for (; end < path.length && path.at[end] != '/'; end++)
      if (strchr("\\:", path.at[end])) return NULL; /* NUL too */
    uk_bytes part = {path.at + start, end - start};
    if (uk_bytes_are(part, "..")) return NULL;
    if (part.length == 0 || uk_bytes_are(part, ".")) continue;
    if (location.count > 0) uk_put(&location, "/");
    uk_append(&location, part);
  }
  return location.count > 0 ? uk_text_string(&location) : NULL;
}

uk_side_file uk_tf_look_at(uk_arena *arena, const uk_model *model, uk_bytes path) {
  const unknot_source *source = &model->source.from;
  uk_side_file file = {.location = location_of(arena, path)};
  if (!file.location || !source->side_file) return file;
  switch (source->side_file(source->context, file.location, &file.size)) {
  case UNKNOT_SIDE_FILE_UNKNOWN: break;
  case UNKNOT_SIDE_FILE_MISSING: file.state = UK_FILE_MISSING; break;
  case UNKNOT_SIDE_FILE_OTHER: file.state = UK_FILE_NOT_REGULAR; break;
  default: file.state = UK_FILE_PRESENT;
  }
  return file;
}

bool uk_tf_is_lfs_pointer(const uk_model *model, uk_side_file file) {
  enum { LONGEST_POINTER = 1024 };
  static const char opening[] = "version https://git-lfs";
  const unknot_source *source = &model->source.from;
  char head[sizeof opening - 1];
  return file.state == UK_FILE_PRESENT && file.size >= sizeof head && file.size <= LONGEST_POINTER &&
         source->read_side_file && source->read_side_file(source->context, file.location, 0, head, sizeof head) &&
         memcmp(head, opening, sizeof head) == 0;
}
