/* Usage: unknot-manual MAN BASH ZSH FISH. Writes those four files. */
#include "cli/manual/manual.h"

#include <stdio.h>

static void (*const writers[])(uk_text *) = {uk_write_man_page, uk_write_bash_completion, uk_write_zsh_completion,
                                             uk_write_fish_completion};

static void write_files(uk_job *job, void *argument) {
  char **paths = argument;
  for (size_t i = 0; i < UK_COUNT(writers); i++) {
    uk_text text = {.arena = uk_arena_new(job)};
    writers[i](&text);
    FILE *file = fopen(paths[i], "w");
    bool is_written = file && fwrite(text.at, 1, text.count, file) == text.count;
    if (!file || fclose(file) != 0 || !is_written) uk_fail(job, UNKNOT_IO_ERROR, "cannot write %s", paths[i]);
  }
}

int main(int argc, char **argv) {
  unknot_error error = {.message = "usage: unknot-manual MAN BASH ZSH FISH"};
  if (argc == UK_COUNT(writers) + 1 && uk_run(write_files, argv + 1, &error) == UNKNOT_OK) return 0;
  (void)fprintf(stderr, "%s\n", error.message);
  return 1;
}
