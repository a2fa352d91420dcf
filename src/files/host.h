/* The file system, as a host gives it: src/host on POSIX, and the npm package on Node.js.
 *
 * A host only passes calls on; every decision is made in src/files. A function that returns int gives 0, or the
 * <errno.h> code of its failure. An open file is a small number. */
#ifndef UK_FILES_HOST_H
#define UK_FILES_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UK_STDIN = 0, UK_STDOUT = 1, UK_STDERR = 2 };

typedef enum uk_path_kind {
  UK_PATH_FILE = 0,
  UK_PATH_FOLDER = 1,
  UK_PATH_LINK = 2,
  UK_PATH_STREAM = 3 /* a pipe, a socket or a device */
} uk_path_kind;

typedef struct uk_path_info {
  uint64_t size;
  int64_t modified_ns;
  uint64_t device; /* with `inode`, what two names of one file share */
  uint64_t inode;
  uint32_t mode; /* the nine permission bits */
  uint32_t owner;
  uint32_t group;
  uk_path_kind kind;
  uint32_t links; /* how many names the file has */
} uk_path_info;

int uk_host_stat(const char *path, bool follow_link, uk_path_info *info);
int uk_host_stat_file(int file, uk_path_info *info);
/* The absolute path, with no link in it, of something that exists. ENAMETOOLONG if `buffer` is too small. */
int uk_host_real_path(const char *path, char *buffer, size_t capacity);
/* Calls `visit` with each name in a folder but "." and "..", in any order. */
int uk_host_list(const char *path, void (*visit)(void *context, const char *name), void *context);

typedef enum uk_open_mode {
  UK_OPEN_READ = 0,
  UK_OPEN_WRITE = 1, /* something that exists, such as a pipe */
  UK_OPEN_CREATE = 2 /* a new file, to write; EEXIST if the name is taken */
} uk_open_mode;

/* A created file gets `permissions`, less the user's mask. */
int uk_host_open(const char *path, uk_open_mode mode, uint32_t permissions, int *file);
/* Reads up to `length` bytes at `offset`, or where that is -1, the next ones, waiting for them. 0 bytes is the end. */
int uk_host_read(int file, int64_t offset, void *buffer, size_t length, size_t *count);
/* Moves a plain file from its position to its end, and says how many bytes lay between. */
int uk_host_skip_rest(int file, uint64_t *skipped);
/* The first `length` bytes of a file as memory to read, or NULL, which makes the caller read them. */
const void *uk_host_map(int file, size_t length);
void uk_host_unmap(const void *bytes, size_t length);
/* Appends all `length` bytes, waiting for room. */
int uk_host_write(int file, const void *bytes, size_t length);
/* Appends up to `length` bytes of `from` to `to` without passing them through memory, and returns how many.
 * 0 makes the caller read and write them itself, so a host may always return it. */
size_t uk_host_copy(int from, uint64_t offset, int to, size_t length);
/* Returns once the file is on its disk. */
int uk_host_sync(int file);
int uk_host_close(int file);

int uk_host_set_mode(int file, uint32_t mode);
int uk_host_set_owner(int file, uint32_t owner, uint32_t group);
/* The folder gets `permissions`, less the user's mask. EEXIST if the name is taken. */
int uk_host_make_folder(const char *path, uint32_t permissions);
/* Replaces a file, or an empty folder, in one step. */
int uk_host_rename(const char *from, const char *to);
/* Removes a file or an empty folder. */
int uk_host_remove(const char *path);

#endif
