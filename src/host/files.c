/* The file system on POSIX. */
#include "files/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static int outcome(int result) { return result < 0 ? errno : 0; }

static uk_path_kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return UK_PATH_FILE;
  if (S_ISDIR(mode)) return UK_PATH_FOLDER;
  return S_ISLNK(mode) ? UK_PATH_LINK : UK_PATH_STREAM;
}

static int describe(int result, const struct stat *status, uk_path_info *info) {
  if (result < 0) return errno;
  *info = (uk_path_info){
      .size = (uint64_t)status->st_size,
      /* Unsigned, so that a date past 2262 wraps instead of overflowing. */
      .modified_ns = (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec),
      .device = (uint64_t)status->st_dev,
      .inode = (uint64_t)status->st_ino,
      .mode = status->st_mode & 0777,
      .owner = status->st_uid,
      .group = status->st_gid,
      .kind = kind_of(status->st_mode),
      .links = (uint32_t)status->st_nlink,
  };
  return 0;
}

int uk_host_stat(const char *path, bool follow_link, uk_path_info *info) {
  struct stat status;
  return describe(follow_link ? stat(path, &status) : lstat(path, &status), &status, info);
}

int uk_host_stat_file(int file, uk_path_info *info) {
  struct stat status;
  return describe(fstat(file, &status), &status, info);
}

int uk_host_real_path(const char *path, char *buffer, size_t capacity) {
  char *real = realpath(path, NULL);
  if (!real) return errno;
  bool fits = (size_t)snprintf(buffer, capacity, "%s", real) < capacity;
  free(real);
  return fits ? 0 : ENAMETOOLONG;
}

int uk_host_list(const char *path, void (*visit)(void *context, const char *name), void *context) {
  DIR *folder = opendir(path);
  if (!folder) return errno;
  for (;;) {
    errno = 0;
    const struct dirent *entry = readdir(folder);
    if (!entry) break;
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) visit(context, entry->d_name);
  }
  int failure = errno;
  closedir(folder);
  return failure;
}

int uk_host_open(const char *path, uk_open_mode mode, uint32_t permissions, int *file) {
  static const int flags[] = {
      [UK_OPEN_READ] = O_RDONLY, [UK_OPEN_WRITE] = O_WRONLY, [UK_OPEN_CREATE] = O_WRONLY | O_CREAT | O_EXCL};
  do {
    *file = open(path, flags[mode] | O_CLOEXEC | O_NOCTTY, (mode_t)permissions);
  } while (*file < 0 && errno == EINTR);
  return outcome(*file);
}

/* After a failed read or write. A parent process may have left a pipe non-blocking. */
static bool can_retry(int file, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  struct pollfd wanted = {.fd = file, .events = event};
  return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

int uk_host_read(int file, int64_t offset, void *buffer, size_t length, size_t *count) {
  ssize_t result;
  do {
    result = offset < 0 ? read(file, buffer, length) : pread(file, buffer, length, offset);
  } while (result < 0 && can_retry(file, POLLIN));
  if (result < 0) return errno;
  *count = (size_t)result;
  return 0;
}

int uk_host_skip_rest(int file, uint64_t *skipped) {
  off_t position = lseek(file, 0, SEEK_CUR), end = lseek(file, 0, SEEK_END);
  if (position < 0 || end < 0) return errno;
  *skipped = end > position ? (uint64_t)(end - position) : 0;
  return 0;
}

const void *uk_host_map(int file, size_t length) {
  void *bytes = mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0);
  return bytes == MAP_FAILED ? NULL : bytes;
}

void uk_host_unmap(const void *bytes, size_t length) { munmap((void *)bytes, length); }

int uk_host_write(int file, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t result = write(file, (const char *)bytes + done, length - done);
    if (result < 0 && !can_retry(file, POLLOUT)) return errno;
    if (result > 0) done += (size_t)result;
  }
  return 0;
}

size_t uk_host_copy(int from, uint64_t offset, int to, size_t length) {
#ifdef __linux__
  off_t position = (off_t)offset;
  ssize_t result = copy_file_range(from, &position, to, NULL, length, 0);
  if (result <= 0) return 0;
  /* Starting the disk now overlaps its work with the copying, and shortens the sync at the end. */
  sync_file_range(to, 0, 0, SYNC_FILE_RANGE_WRITE);
  return (size_t)result;
#else
  (void)from, (void)offset, (void)to, (void)length;
  return 0;
#endif
}

int uk_host_sync(int file) { return outcome(fsync(file)); }

int uk_host_close(int file) { return outcome(close(file)); }

int uk_host_set_mode(int file, uint32_t mode) { return outcome(fchmod(file, (mode_t)mode)); }

int uk_host_set_owner(int file, uint32_t owner, uint32_t group) { return outcome(fchown(file, owner, group)); }

int uk_host_make_folder(const char *path, uint32_t permissions) { return outcome(mkdir(path, (mode_t)permissions)); }

int uk_host_rename(const char *from, const char *to) { return outcome(rename(from, to)); }

int uk_host_remove(const char *path) { return outcome(remove(path)); }
