#include "cli/cli.h"

#include "explain/explain.h"
#include "files/file.h"
#include "files/path.h"
#include "render/amend.h"
#include "render/document.h"

void uk_cli_require(uk_cli *self, unknot_status status) {
  if (status == UNKNOT_OK) return;
  for (size_t i = 0; i < UK_COUNT(self->files); i++) uk_file_explain_failure(self->files[i], &self->error);
  uk_fail(self->arena->job, status, "%s", self->error.message);
}

unknot_status uk_open_input(const char *path, unknot_file **file, unknot_error *error) {
  return strcmp(path, "-") == 0 ? uk_file_open_stdin(file, error) : unknot_file_open(path, file, error);
}

uk_bytes uk_cli_read_text(uk_cli *self, const char *path) {
  if (uk_path_is_folder(path))
    uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "%s is a folder, not a text", uk_path_show(self->arena, path));
  const uint32_t limit = (uint32_t)UK_MAX_TEXT_MIB << 20;
  uk_cli_require(self, uk_file_open_text(strcmp(path, "-") == 0 ? NULL : path, limit, &self->files[0], &self->error));
  if (self->files[0]->source.length > limit)
    uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT,
            "%s is past the limit of %d MiB; give only the lines that matter",
            uk_path_show(self->arena, self->files[0]->path), UK_MAX_TEXT_MIB);
  uk_bytes text = uk_file_read_all(self->files[0], self->arena);
  uk_cli_release(self);
  return text;
}

void uk_cli_start_sorter(uk_cli *self) {
  uk_cli_require(self, unknot_sorter_new(self->arguments.numbers[UK_FLAG_BACKEND], &self->sorter, &self->error));
}

unknot_format uk_cli_format(const uk_cli *self, int file) {
  unknot_format format = self->arguments.numbers[UK_FLAG_FORMAT];
  int color = self->arguments.numbers[UK_FLAG_COLOR];
  bool has_color = color == UK_COLOR_ALWAYS || (color == UK_COLOR_AUTO && uk_console_has_color(file));
  return format == UNKNOT_FORMAT_TEXT && has_color ? UNKNOT_FORMAT_COLOR_TEXT : format;
}

/* /dev/stdout is a link that may lead to a plain file, which must be written to and not replaced. */
bool uk_cli_writes_model_to_stdout(const uk_cli *self) {
  const char *output = uk_flag_value(&self->arguments, UK_FLAG_OUTPUT);
  return output && uk_bytes_among(uk_bytes_of(output), "- /dev/stdout /dev/fd/1 /proc/self/fd/1");
}

void uk_cli_separate(uk_cli *self, bool is_one_line) {
  if (self->has_output && uk_cli_prints(self, UNKNOT_FORMAT_TEXT) && !(is_one_line && self->follows_one_line))
    uk_console_write(&self->console, UK_STDOUT, "\n");
  self->follows_one_line = is_one_line;
  self->has_output = true;
}

typedef struct printing {
  uk_cli *cli;
  int file;
  bool has_begun, ends_line;
} printing;

/* A short report comes in one part. */
static bool print_part(void *context, const char *bytes, size_t length) {
  printing *self = context;
  uk_cli *cli = self->cli;
  if (length == 0) return true;
  if (!self->has_begun) {
    if (cli->has_output)
      uk_console_write(&cli->console, self->file, uk_document_separator(uk_cli_format(cli, self->file)));
    uk_cli_separate(cli, !memchr(bytes, '\n', length - 1));
  }
  self->has_begun = true;
  self->ends_line = bytes[length - 1] == '\n';
  uk_console_write_bytes(&cli->console, self->file, bytes, length);
  return !cli->console.output_failure;
}

void uk_cli_print_report(uk_cli *self, const unknot_report *report) {
  printing state = {.cli = self, .file = uk_cli_writes_model_to_stdout(self) ? UK_STDERR : UK_STDOUT};
  unknot_format format = uk_cli_format(self, state.file);
  self->exit_status = UK_MAX(self->exit_status, unknot_report_exit_status(report));
  unknot_status status = uk_report_write_part(report, format, print_part, &state, &self->error);
  if (!self->console.output_failure) uk_cli_require(self, status);
  if (state.has_begun && !state.ends_line && !*uk_document_closing(format))
    uk_console_write(&self->console, state.file, "\n");
}

/* A script that asked for JSON gets a report even of a file that cannot be opened. */
const unknot_source *uk_cli_open(uk_cli *self, size_t slot, const char *path) {
  unknot_error error;
  if (uk_open_input(path, &self->files[slot], &error) == UNKNOT_OK) return &self->files[slot]->source;
  if (uk_cli_prints(self, UNKNOT_FORMAT_JSON) &&
      uk_report_unreadable(path, error.message, NULL, &self->report) == UNKNOT_OK)
    uk_cli_print_report(self, self->report);
  uk_fail(self->arena->job, error.status, "%s", error.message);
}

static void show_reading(void *console, uint64_t done, uint64_t total) {
  if (done < total) uk_console_progress(console, "Read", done / 1000000, total / 1000000, "MB");
}

uk_watcher uk_cli_watcher(uk_cli *self) {
  const uk_arguments *arguments = &self->arguments;
  bool reads_weights =
      arguments->command == UK_COMMAND_DIFF ? !arguments->given[UK_FLAG_NO_WEIGHTS] : arguments->given[UK_FLAG_WEIGHTS];
  return (uk_watcher){reads_weights ? show_reading : NULL, &self->console};
}

unknot_model *uk_cli_read_model(uk_cli *self, size_t slot, const char *path) {
  const unknot_source *source = uk_cli_open(self, slot, path);
  uk_file_watch(self->files[slot], uk_cli_watcher(self));
  uk_cli_require(self, unknot_model_read(source, &self->models[slot], &self->error));
  return self->models[slot];
}

void uk_cli_release(uk_cli *self) {
  unknot_report_free(self->report);
  self->report = NULL;
  for (size_t i = 0; i < UK_COUNT(self->files); i++) {
    unknot_model_free(self->models[i]);
    unknot_file_close(self->files[i]);
    self->models[i] = NULL;
    self->files[i] = NULL;
  }
}

void uk_cli_free(uk_cli *self) {
  uk_cli_release(self);
  unknot_sorter_free(self->sorter);
  uk_json_file_close(&self->config.json);
  uk_json_file_close(&self->baseline.json);
}
