#include "cli/inputs.h"

#include "files/kinds.h"
#include "files/walk.h"

/* One path a line, or between NULs if there are any, as find -print0 writes. */
static void add_listed_paths(uk_arena *arena, uk_words *paths, uk_bytes list) {
  if (uk_bytes_start(list, "\xFF\xFE") || uk_bytes_start(list, "\xFE\xFF"))
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the list of --files-from is in UTF-16; save it as UTF-8");
  if (uk_bytes_start(list, "\xEF\xBB\xBF")) list = uk_bytes_from(list, 3);
  bool has_lines = strlen(list.at) == list.length;
  while (list.length > 0) {
    uk_bytes path = {list.at, strcspn(list.at, has_lines ? "\n" : "")};
    list = uk_bytes_from(list, UK_MIN(path.length + 1, list.length));
    if (has_lines && path.length > 0 && path.at[path.length - 1] == '\r') path.length--;
    if (path.length > 0) UK_PUSH(arena, *paths, uk_bytes_are(path, "-") ? "./-" : uk_bytes_copy(arena, path).at);
  }
}

typedef struct excludes {
  uk_job *job;
  const uk_config *config;
  uk_base_folder current; /* what the flags' patterns are relative to */
  uk_patterns patterns;
} excludes;

static excludes read_excludes(const uk_cli *cli) {
  excludes self = {.job = cli->arena->job, .config = &cli->config};
  uk_words given = cli->arguments.values[UK_FLAG_EXCLUDE];
  if (given.count > 0) self.current = uk_base_folder_at(cli->arena, ".");
  uk_paths patterns = {0};
  for (uint32_t i = 0; i < given.count; i++) {
    const char *pattern = given.at[i];
    /* On a command line, these are paths as the shell means them. */
    if (*pattern == '/' || strncmp(pattern, "../", 3) == 0)
      pattern = uk_format(cli->arena, "./%s", uk_relative_path(cli->arena, self.current, pattern));
    UK_PUSH(cli->arena, patterns, pattern);
  }
  uk_patterns_add(&self.patterns, cli->arena, patterns, 0);
  return self;
}

static bool matches(uk_job *job, const uk_patterns *patterns, uk_base_folder base, const char *path, bool or_folder) {
  if (patterns->list.count == 0) return false;
  uk_arena *scratch = uk_arena_new(job);
  bool found = uk_patterns_match(patterns, scratch, uk_relative_path(scratch, base, path), or_folder).count > 0;
  uk_arena_free(scratch);
  return found;
}

static bool is_excluded(const excludes *self, const char *path, bool or_folder) {
  return matches(self->job, &self->patterns, self->current, path, or_folder) ||
         matches(self->job, &self->config->exclude, self->config->base, path, or_folder);
}

/* A walk enters no excluded folder, unless the user named it. */
static bool excludes_entry(void *context, const char *path) { return is_excluded(context, path, false); }

static bool is_no_model(uk_arena *arena, const char *path) {
  uk_path_info info;
  return uk_path_look(path, &info) && info.kind == UK_PATH_FILE && !uk_is_model_file(arena, path);
}

uk_inputs uk_gather_inputs(uk_cli *cli) {
  uk_arena *arena = cli->arena;
  uk_inputs inputs = {.given = cli->arguments.operands};
  const char *list = uk_flag_value(&cli->arguments, UK_FLAG_FILES_FROM);
  if (list) add_listed_paths(arena, &inputs.given, uk_cli_read_text(cli, list));
  if (inputs.given.count == 0) uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "--files-from lists no path");
  inputs.has_model = UK_NEW(arena, bool, inputs.given.count);
  excludes excluded = read_excludes(cli);
  uk_walk_filter filter = {&excluded, excludes_entry, 0};
  for (uint32_t origin = 0; origin < inputs.given.count; origin++) {
    const char *path = inputs.given.at[origin];
    bool is_stdin = strcmp(path, "-") == 0, is_filtered = !is_stdin && cli->arguments.given[UK_FLAG_FORCE_EXCLUDE];
    if (is_filtered && (is_excluded(&excluded, path, true) || is_no_model(arena, path))) continue;
    if (is_stdin || !uk_is_folder_of_models(arena, path)) {
      UK_PUSH(arena, inputs.list, (uk_input){path, origin, is_filtered});
      continue;
    }
    uk_paths found = uk_walk(arena, path, &filter);
    for (uint32_t i = 0; i < found.count; i++) UK_PUSH(arena, inputs.list, (uk_input){found.at[i], origin, true});
  }
  inputs.unread = filter.unread;
  return inputs;
}

const char *uk_describe_skipped(uk_arena *arena, const uk_inputs *inputs, uint32_t companions) {
  uk_text text = {.arena = arena};
  if (companions > 0) uk_print(&text, "; skipped %s", uk_counted(arena, companions, "companion file"));
  if (inputs->unread > 0)
    uk_print(&text, "%s %s in a format that unknot does not read", companions > 0 ? " and" : "; skipped",
             uk_counted(arena, inputs->unread, "model"));
  return uk_text_string(&text);
}

void uk_require_models(uk_cli *cli, const uk_inputs *inputs) {
  if (cli->arguments.given[UK_FLAG_FORCE_EXCLUDE]) return;
  bool has_excludes = cli->arguments.given[UK_FLAG_EXCLUDE] || cli->config.exclude.list.count > 0;
  for (uint32_t i = 0; i < inputs->given.count; i++) {
    if (inputs->has_model[i]) continue;
    uk_console_complain(&cli->console, "found no model in %s%s; a search takes %s%s",
                        uk_path_show(cli->arena, inputs->given.at[i]), has_excludes ? " that is not excluded" : "",
                        uk_describe_model_files(cli->arena), uk_describe_skipped(cli->arena, inputs, 0));
    cli->exit_status = UK_EXIT_TROUBLE;
  }
}
