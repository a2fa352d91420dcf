/* Paths: their parts, what they lead to, and how messages quote them. */
#ifndef UK_FILES_PATH_H
#define UK_FILES_PATH_H

#include "base/text.h"
#include "files/host.h"

enum { UK_MAX_PATH_BYTES = 4096 };

typedef UK_LIST(const char *) uk_paths;

/* `name` within `folder`. An empty folder is the current one, and adds nothing. */
const char *uk_path_join(uk_arena *arena, const char *folder, const char *name);
/* The folder that holds `path`, with its final '/'; empty for the current one. */
const char *uk_path_folder(uk_arena *arena, const char *path);
/* The same path without any final '/'. */
const char *uk_path_trim(uk_arena *arena, const char *path);
/* What follows the last '/'. */
const char *uk_path_name(const char *path);
/* What is left of `path` within `folder`, or NULL if it lies elsewhere. Both are absolute, with no "." or "..". */
const char *uk_path_within(const char *folder, const char *path);
/* Orders paths by their bytes, for uk_sort. */
int uk_path_compare(const void *a, const void *b);

/* A path may hold any bytes, so a message quotes this. */
const char *uk_path_show(uk_arena *arena, const char *path);
/* Unless the errno `code` is 0, fails the arena's job with "cannot ACTION PATH: reason". */
void uk_path_require(uk_arena *arena, int code, const char *action, const char *path);

/* Describes what `path` leads to, or returns false if that is nothing that can be seen. */
bool uk_path_look(const char *path, uk_path_info *info);
bool uk_same_file(const uk_path_info *a, const uk_path_info *b);
/* Whether `path` leads to the file that `info` describes. */
bool uk_path_is(const char *path, const uk_path_info *info);
bool uk_path_is_folder(const char *path);
bool uk_path_is_link(const char *path);
/* Reads up to `length` bytes of a plain file, and returns how many it could. */
size_t uk_path_read(const char *path, uint64_t offset, void *buffer, size_t length);
/* Gives the path of each entry of `folder`, sorted. Returns 0 or an errno code. */
int uk_path_list(uk_arena *arena, const char *folder, uk_paths *entries);

#endif
