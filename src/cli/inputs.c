#include "cli/inputs.h"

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

uk_inputs uk_gather_inputs(uk_cli *cli) {
  uk_arena *arena = cli->arena;
  uk_inputs inputs = {.given = cli->arguments.operands};
  const char *list = uk_flag_value(&cli->arguments, UK_FLAG_FILES_FROM);
  if (list) add_listed_paths(arena, &inputs.given, uk_cli_read_text(cli, list));
  if (inputs.given.count == 0) uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "--files-from lists no path");
  for (uint32_t origin = 0; origin < inputs.given.count; origin++) {
    const char *path = inputs.given.at[origin];
    if (strcmp(path, "-") == 0 || !uk_is_folder_of_models(arena, path)) {
      UK_PUSH(arena, inputs.list, (uk_input){path, origin, false});
      continue;
    }
    uk_paths found = uk_walk(arena, path, NULL);
    for (uint32_t i = 0; i < found.count; i++) UK_PUSH(arena, inputs.list, (uk_input){found.at[i], origin, true});
  }
  return inputs;
}
