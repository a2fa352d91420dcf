/* The C side of the Node.js file system host. The calls themselves are in npm/src/node/host.ts. */
#include "files/file.h"
#include "files/kinds.h"
#include "files/save.h"
#include "js.h"
#include "render/amend.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(offsetof(uk_path_info, mode) == 32 && offsetof(uk_path_info, kind) == 44 &&
                   offsetof(uk_path_info, links) == 48,
               "folders.ts writes four 64-bit fields and then five 32-bit ones");

enum { LARGEST_COPIED_FILE = 16 << 20 };

/* The first stands for any that is not listed. */
static const struct {
  int code;
  const char *name;
  const char *text;
} failures[] = {
    {EIO, "EIO", "Input/output error"},
    {EACCES, "EACCES", "Permission denied"},
    {EBADF, "EBADF", "Bad file descriptor"},
    {EBUSY, "EBUSY", "Device or resource busy"},
    {EDQUOT, "EDQUOT", "Disk quota exceeded"},
    {EEXIST, "EEXIST", "File exists"},
    {EFBIG, "EFBIG", "File too large"},
    {EINVAL, "EINVAL", "Invalid argument"},
    {EISDIR, "EISDIR", "Is a directory"},
    {ELOOP, "ELOOP", "Too many levels of symbolic links"},
    {EMFILE, "EMFILE", "Too many open files"},
    {ENAMETOOLONG, "ENAMETOOLONG", "File name too long"},
    {ENFILE, "ENFILE", "Too many open files in system"},
    {ENODEV, "ENODEV", "No such device"},
    {ENOENT, "ENOENT", "No such file or directory"},
    {ENOMEM, "ENOMEM", "Cannot allocate memory"},
    {ENOSPC, "ENOSPC", "No space left on device"},
    {ENOSYS, "ENOSYS", "Function not implemented"},
    {ENOTDIR, "ENOTDIR", "Not a directory"},
    {ENOTEMPTY, "ENOTEMPTY", "Directory not empty"},
    {ENOTSUP, "ENOTSUP", "Operation not supported"},
    {ENXIO, "ENXIO", "No such device or address"},
    {EPERM, "EPERM", "Operation not permitted"},
    {EPIPE, "EPIPE", "Broken pipe"},
    {EROFS, "EROFS", "Read-only file system"},
    {ESPIPE, "ESPIPE", "Illegal seek"},
    {ETXTBSY, "ETXTBSY", "Text file busy"},
    {EXDEV, "EXDEV", "Invalid cross-device link"},
};
enum { FAILURE_COUNT = sizeof failures / sizeof *failures };

int uk_js_errno(const char *name) {
  size_t i = FAILURE_COUNT - 1;
  while (i > 0 && strcmp(name, failures[i].name) != 0) i--;
  return failures[i].code;
}

/* In place of Emscripten's, which words several of these differently from the native build's C library. */
char *strerror(int code) {
  size_t i = FAILURE_COUNT - 1;
  while (i > 0 && code != failures[i].code) i--;
  return (char *)failures[i].text;
}

/* Node.js cannot copy a range between files. */
size_t uk_host_copy(int from, uint64_t offset, int to, size_t length) {
  (void)from;
  (void)offset;
  (void)to;
  (void)length;
  return 0;
}

/* Nor can it map one. */
const void *uk_host_map(int file, size_t length) {
  (void)file;
  (void)length;
  return NULL;
}

void uk_host_unmap(const void *bytes, size_t length) {
  (void)bytes;
  (void)length;
}

/* Nor can it seek, so the rest is read. */
int uk_host_skip_rest(int file, uint64_t *skipped) {
  enum { STEP = 1 << 20 };
  char *buffer = malloc(STEP);
  int failure = buffer ? 0 : ENOMEM;
  *skipped = 0;
  for (size_t count = 1; !failure && count > 0; *skipped += count) {
    count = 0;
    failure = uk_host_read(file, -1, buffer, STEP, &count);
  }
  free(buffer);
  return failure;
}

const char *uk_js_file_path(const unknot_file *file) { return file->path; }

const char *uk_js_file_to_slice(const unknot_file *file) {
  return file->info.kind == UK_PATH_FILE && file->source.length > LARGEST_COPIED_FILE ? file->path : NULL;
}

const char *uk_js_file_failure(const unknot_file *file) {
  if (!file->read_failure) return NULL;
  unknot_error *error = uk_js_error();
  error->status = UNKNOT_IO_ERROR;
  uk_file_explain_failure(file, error);
  return error->message;
}

unknot_status uk_js_check_found(const char *request, const char *path, unknot_report **report, unknot_error *error) {
  unknot_file *file = NULL;
  unknot_model *model = NULL;
  *report = NULL;
  unknot_status status = unknot_file_open(path, &file, error);
  if (status == UNKNOT_OK) status = unknot_model_read(&file->source, &model, error);
  if (status == UNKNOT_OK && !uk_is_companion(file, model))
    status = uk_js_request(request, model, NULL, NULL, 0, NULL, report, error);
  if (status != UNKNOT_OK && status != UNKNOT_INVALID_ARGUMENT) {
    uk_file_explain_failure(file, error);
    status = uk_report_unreadable(path, error->message, NULL, report);
  }
  unknot_model_free(model);
  unknot_file_close(file);
  return status;
}

unknot_status uk_js_save(unknot_report *report, const unknot_source *source, const unknot_file *file,
                         const unknot_model *model, const char *output, bool is_part, unknot_error *error) {
  uk_save_request request = {.source = source, .file = file, .model = model, .output = output, .is_part = is_part};
  return uk_save(&request, report, error);
}
