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
static bool matches(uk_paths pattern, uk_paths names, bool or_folder) {
  uint32_t next = 0, retry = UK_NONE, retry_name = 0;
  for (uint32_t name = 0; name < names.count && !(or_folder && next == pattern.count);) {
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

struct uk_pattern {
  uk_paths names;
  uint32_t tag;
};

enum { LONGEST_KEY = 64 };

/* "/a/b/", so that a key can say where a name begins or ends. */
static uk_bytes enclose(uk_arena *arena, uk_paths names) {
  uk_text text = {.arena = arena};
  uk_put(&text, "/");
  for (uint32_t i = 0; i < names.count; i++) uk_print(&text, "%s/", names.at[i]);
  return uk_bytes_of(uk_text_string(&text));
}

static uint32_t patterns_with(const uk_patterns *self, uk_bytes key) {
  uk_name name = uk_names_find(&self->keys, key);
  return name < self->by_key.count ? self->by_key.at[name].count : 0;
}

/* Of the runs of plain text, which every matching path holds, the one that the fewest patterns have for a key. */
static uk_bytes choose_key(const uk_patterns *self, const char *text) {
  uk_bytes best = uk_bytes_of("/");
  while (*text) {
    uk_bytes run = {text, strcspn(text, "*?[\\")};
    text += run.length;
    text += strspn(text, "*?");
    if (*text == '[' || *text == '\\') text += strcspn(text, "/");
    run = uk_bytes_from(run, run.length - UK_MIN(run.length, LONGEST_KEY));
    int order = UK_COMPARE(patterns_with(self, run), patterns_with(self, best));
    if (run.length > 1 && (best.length == 1 || order < 0 || (order == 0 && run.length > best.length))) best = run;
  }
  return best;
}

static void add_pattern(uk_patterns *self, uk_arena *arena, const char *text, uint32_t tag) {
  struct uk_pattern pattern = {.tag = tag};
  bool is_anchored = *text == '/' || strncmp(text, "./", 2) == 0;
  split(arena, &pattern.names, is_anchored ? text : uk_format(arena, "**/%s", text));
  uk_bytes key = choose_key(self, enclose(arena, pattern.names).at);
  uk_name name = uk_intern(&self->keys, key);
  while (self->by_key.count <= name) UK_PUSH(arena, self->by_key, (uk_ids){0});
  UK_PUSH(arena, self->by_key.at[name], self->list.count);
  UK_PUSH(arena, self->list, pattern);
  for (uint32_t i = 0; i < self->key_lengths.count; i++)
    if (self->key_lengths.at[i] == key.length) return;
  UK_PUSH(arena, self->key_lengths, (uint32_t)key.length);
}

void uk_patterns_add(uk_patterns *self, uk_arena *arena, uk_paths texts, uint32_t tag) {
  if (self->list.count == 0) uk_names_init(&self->keys, arena);
  for (uint32_t i = 0; i < texts.count; i++) add_pattern(self, arena, texts.at[i], tag);
}

/* The patterns whose key the path holds, by tag. One may be listed several times. */
static uk_pairs find_candidates(const uk_patterns *self, uk_arena *arena, uk_bytes path) {
  uk_pairs found = {0};
  for (uint32_t i = 0; i < self->key_lengths.count; i++) {
    for (size_t start = 0, length = self->key_lengths.at[i]; start + length <= path.length; start++) {
      uk_name key = uk_names_find(&self->keys, (uk_bytes){path.at + start, length});
      uk_ids patterns = key == UK_NONE ? (uk_ids){0} : self->by_key.at[key];
      for (uint32_t j = 0; j < patterns.count; j++)
        UK_PUSH(arena, found, (uk_pair){self->list.at[patterns.at[j]].tag, patterns.at[j]});
    }
  }
  uk_pairs_sort(&found);
  return found;
}

uk_ids uk_patterns_match(const uk_patterns *self, uk_arena *arena, const char *relative, bool or_folder) {
  uk_paths names = {0};
  split(arena, &names, relative);
  uk_pairs candidates = find_candidates(self, arena, enclose(arena, names));
  uk_ids tags = {0};
  for (uint32_t i = 0; i < candidates.count; i++) {
    uk_pair it = candidates.at[i];
    bool is_listed = tags.count > 0 && tags.at[tags.count - 1] == it.key;
    if (!is_listed && matches(self->list.at[it.item].names, names, or_folder)) UK_PUSH(arena, tags, it.key);
  }
  return tags;
}
