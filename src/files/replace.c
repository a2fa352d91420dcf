#include "files/replace.h"

#include "files/file.h"
#include "files/message.h"
#include "files/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TEMPORARY_NAMES = 100000 };

int uk_make_temporary(const char *path, uint32_t permissions, int *handle, char **temporary) {
  int folder_length = (int)(uk_path_name(path) - path);
  int failure = EEXIST;
  for (unsigned number = 1; failure == EEXIST && number <= MAX_TEMPORARY_NAMES; number++) {
    if (asprintf(temporary, "%.*s.unknot-%u.tmp", folder_length, path, number) < 0) return ENOMEM;
    failure = handle ? uk_host_open(*temporary, UK_OPEN_CREATE, permissions, handle)
                     : uk_host_make_folder(*temporary, permissions);
    if (failure) free(*temporary);
  }
  return failure;
}

unknot_status uk_replace_file(const char *path, const char *name, const uk_splice *content, uk_meter *meter,
                              unknot_error *error) {
  uk_path_info old;
  bool replaces = uk_host_stat(path, false, &old) == 0;
  bool from_file = content->file && content->file->info.kind == UK_PATH_FILE;
  uint32_t mode = replaces ? old.mode : from_file ? content->file->info.mode : 0666;

  int handle;
  char *temporary;
  int failure = uk_make_temporary(path, mode, &handle, &temporary);
  if (failure) return uk_system_fail(error, failure, "write", name);
  /* Both may be refused, to a user who is not the owner or by a file system without modes, and the model is still good.
   * The file was created no more open than `mode`. */
  if (replaces) uk_host_set_owner(handle, old.owner, old.group);
  if (replaces || from_file) uk_host_set_mode(handle, mode);

  unknot_status status = uk_splice_write(content, handle, name, meter, error);
  if (status == UNKNOT_OK) failure = uk_host_sync(handle);
  int close_failure = uk_host_close(handle);
  if (!failure) failure = close_failure;
  if (status == UNKNOT_OK && !failure) failure = uk_host_rename(temporary, path);
  if (status == UNKNOT_OK && failure) status = uk_system_fail(error, failure, "write", name);
  if (status != UNKNOT_OK) uk_host_remove(temporary);
  free(temporary);
  return status;
}
