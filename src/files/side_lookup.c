#include "files/side_lookup.h"

#include "files/file.h"
#include "files/path.h"

#include <errno.h>
#include <stdio.h>

static bool locate(const unknot_file *file, const char *location, char path[UK_MAX_PATH_BYTES]) {
  return snprintf(path, UK_MAX_PATH_BYTES, "%s%s", file->folder, location) < UK_MAX_PATH_BYTES;
}

/* A model file may be a link itself, into a cache that holds its side files too. That folder is its own as well. */
static unknot_side_file_kind follow_links(const unknot_file *file, const char *path) {
  char target[UK_MAX_PATH_BYTES], home[UK_MAX_PATH_BYTES];
  if (uk_host_real_path(path, target, sizeof target)) return UNKNOT_SIDE_FILE_LINKED;
  if (uk_host_real_path(*file->folder ? file->folder : ".", home, sizeof home) || uk_path_within(home, target))
    return UNKNOT_SIDE_FILE_LINKED;
  if (uk_host_real_path(file->path, home, sizeof home)) return UNKNOT_SIDE_FILE_LINKED;
  home[uk_path_name(home) - home] = '\0';
  return uk_path_within(home, target) ? UNKNOT_SIDE_FILE_LINKED_ALONG : UNKNOT_SIDE_FILE_LINKED_OUT;
}

unknot_side_file_kind uk_look_at_side_file(void *context, const char *location, uint64_t *size) {
  const unknot_file *file = context;
  char path[UK_MAX_PATH_BYTES];
  if (!locate(file, location, path)) return UNKNOT_SIDE_FILE_MISSING;
  uk_path_info info;
  int failure = uk_host_stat(path, false, &info);
  bool linked = !failure && info.kind == UK_PATH_LINK;
  if (linked) failure = uk_host_stat(path, true, &info);
  if (failure == ENOENT || failure == ENOTDIR || failure == ELOOP || failure == ENAMETOOLONG)
    return UNKNOT_SIDE_FILE_MISSING;
  if (failure) return UNKNOT_SIDE_FILE_UNKNOWN;
  if (info.kind != UK_PATH_FILE) return UNKNOT_SIDE_FILE_OTHER;
  *size = info.size;
  bool may_pass_link = linked || strchr(location, '/');
  unknot_side_file_kind link = may_pass_link ? follow_links(file, path) : UNKNOT_SIDE_FILE_LINKED;
  if (linked || link != UNKNOT_SIDE_FILE_LINKED) return link;
  return info.links > 1 ? UNKNOT_SIDE_FILE_HARD_LINKED : UNKNOT_SIDE_FILE_REGULAR;
}

bool uk_read_side_file(void *context, const char *location, uint64_t offset, void *buffer, size_t length) {
  char path[UK_MAX_PATH_BYTES];
  return locate(context, location, path) && uk_path_read(path, offset, buffer, length) == length;
}
