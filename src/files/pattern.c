#include "files/pattern.h"

#include <fnmatch.h>

/* Appends the names of `path`, leaving out "." and resolving ".." by the text alone. */
static void split(uk_arena *arena, uk_paths *names, const char *path) {
  while (*path) {
    uk_bytes name = {path, strcspn(path, "/")};
    path += name.length + (path[name.length] == '/');
    if (name.length == 0 || uk_bytes_are(name, ".")) continue;
    if (uk_bytes_are(name, "..") && names->count > 0 && strcmp(names->at[names->count - 1], "..") != 0)
      names->count--;
    else
      UK_PUSH(arena, *names, uk_bytes_copy(arena, name).at);
  }
}

uk_base_folder uk_base_folder_at(uk_arena *arena, const char *folder) {
  char *path = UK_NEW(arena, char, UK_MAX_PATH_BYTES), *current = UK_NEW(arena, char, UK_MAX_PATH_BYTES);
  uk_path_require(arena, uk_host_real_path(".", current, UK_MAX_PATH_BYTES), "open", "the working directory");
  uk_path_require(arena, uk_host_real_path(*folder ? folder : ".", path, UK_MAX_PATH_BYTES), "open", folder);
  return (uk_base_folder){path, current};
}

static const char *relate(uk_arena *arena, uk_base_folder base, const char *path) {
  uk_paths from = {0}, to = {0};
  split(arena, &from, base.path);
  if (*path != '/') split(arena, &to, base.current);
  split(arena, &to, path);
  uint32_t shared = 0;
  while (shared < from.count && shared < to.count && strcmp(from.at[shared], to.at[shared]) == 0) shared++;
  uk_text text = {.arena = arena};
  for (uint32_t i = shared; i < from.count; i++) uk_put(&text, text.count > 0 ? "/.." : "..");
  for (uint32_t i = shared; i < to.count; i++) uk_print(&text, "%s%s", text.count > 0 ? "/" : "", to.at[i]);
  return uk_text_string(&text);
}

const char *uk_relative_path(uk_arena *arena, uk_base_folder base, const char *path) {
  const char *relative = relate(arena, base, path);
  if (strncmp(relative, "../", 3) != 0) return relative;
  /* The path may reach the base through a link. */
  char real[UK_MAX_PATH_BYTES];
  path = uk_path_trim(arena, path);
  if (uk_host_real_path(uk_path_join(arena, uk_path_folder(arena, path), "."), real, sizeof real)) return relative;
  const char *inside = uk_path_within(base.path, real);
  return inside ? uk_path_join(arena, inside, uk_path_name(path)) : relative;
}

static bool is_any_depth(uk_paths pattern, uint32_t index) {
  return index < pattern.count && strcmp(pattern.at[index], "**") == 0;
}

/* After a mismatch, the latest `**` takes one more name. Earlier ones never need to. */
static bool matches(uk_paths pattern, uk_paths names) {
  uint32_t next = 0, retry = UK_NONE, retry_name = 0;
  for (uint32_t name = 0; name < names.count;) {
    if (is_any_depth(pattern, next)) {
      retry = ++next;
      retry_name = name;
    } else if (next < pattern.count && fnmatch(pattern.at[next], names.at[name], 0) == 0) {
      next++;
      name++;
    } else if (retry != UK_NONE) {
      next = retry;
      name = ++retry_name;
    } else {
      return false;
    }
  }
  while (is_any_depth(pattern, next)) next++;
  return next == pattern.count;
}

bool uk_patterns_match(uk_arena *arena, uk_paths patterns, const char *relative, bool or_folder) {
  uk_paths names = {0};
  split(arena, &names, relative);
  for (uint32_t i = 0; i < patterns.count; i++) {
    const char *text = patterns.at[i];
    uk_paths pattern = {0};
    split(arena, &pattern,
          uk_format(arena, "%s%s%s", *text == '/' || strncmp(text, "./", 2) == 0 ? "" : "**/", text,
                    or_folder ? "/**" : ""));
    if (matches(pattern, names)) return true;
  }
  return false;
}
