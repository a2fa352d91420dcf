#include "render/command.h"

/* In single quotes nothing is special to a POSIX shell. What cannot be printed needs $'...', which has escapes. */
static void put_word(uk_text *line, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+:,./-=";
  if (*word && *word != '=' && word[strspn(word, plain)] == '\0') {
    uk_print(line, " %s", word);
    return;
  }
  uk_text shown = {.arena = line->arena};
  uk_put_escaped(&shown, uk_bytes_of(word));
  bool has_escapes = shown.count != strlen(word);
  uk_put(line, has_escapes ? " $'" : " '");
  while (*word) {
    size_t length = strcspn(word, has_escapes ? "'\\" : "'");
    uk_put_escaped(line, (uk_bytes){word, length});
    word += length;
    if (*word) uk_put(line, !has_escapes ? "'\\''" : *word == '\'' ? "\\x27" : "\\\\");
    word += *word != '\0';
  }
  uk_put(line, "'");
}

static void put_option(uk_text *line, const char *name, const char *value) {
  if (!value) return;
  put_word(line, name);
  put_word(line, value);
}

/* "model.fixed.pb" for "model.pb", and "saved.fixed" for "saved/". */
static const char *output_for(uk_arena *arena, const char *file, const char *mark) {
  size_t length = strlen(file);
  while (length > 1 && file[length - 1] == '/') length--;
  size_t name = length, dot = length;
  for (; name > 0 && file[name - 1] != '/'; name--)
    if (file[name - 1] == '.' && dot == length) dot = name - 1;
  if (strspn(file + name, ".") >= length - name) return uk_format(arena, "%.*s/../%s", (int)length, file, mark);
  if (dot == name) dot = length;
  return uk_format(arena, "%.*s.%s%.*s", (int)dot, file, mark, (int)(length - dot), file + dot);
}

static void put_feed(uk_text *line, const uk_feed_record *feed) {
  UK_EACH_RECORD(uk_given_record, dim, feed->dims)
  put_option(line, "--dim", uk_format(line->arena, "%s=%s", dim->name, dim->value));
  UK_EACH_RECORD(uk_given_record, input, feed->inputs) {
    put_option(line, "--input", input->name);
    put_word(line, input->value);
  }
}

const char *uk_show_command(uk_arena *arena, const uk_action *action, const char *file, const uk_feed_record *feed) {
  static const char *const marks[][2] = {{"fix", "fixed"}, {"sort", "sorted"}, {"convert", "converted"}};
  if (!file || !*file || strcmp(file, "-") == 0) file = "MODEL";
  if (*file == '-') file = uk_format(arena, "./%s", file);
  uk_text line = {.arena = arena};
  uk_put(&line, "unknot");
  put_word(&line, action->command);
  put_word(&line, file);
  put_option(&line, "--target", action->target);
  put_option(&line, "--provider", action->provider);
  if (action->opset) uk_print(&line, " --opset %u", action->opset);
  if (action->with_feed && feed) put_feed(&line, feed);
  put_option(&line, "--guess", action->guess);
  for (size_t i = 0; i < UK_COUNT(marks); i++)
    if (strcmp(action->command, marks[i][0]) == 0) put_option(&line, "-o", output_for(arena, file, marks[i][1]));
  return uk_text_string(&line);
}
