#include "cli/cli.h"

#include "files/file.h"
#include "files/path.h"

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
  uk_cli_require(self, uk_open_input(path, &self->files[0], &self->error));
  const unknot_source *source = &self->files[0]->source;
  if (source->length >= SIZE_MAX) uk_require(self->arena->job, UNKNOT_OUT_OF_MEMORY);
  size_t length = (size_t)source->length;
  if (source->bytes) return uk_bytes_copy(self->arena, (uk_bytes){source->bytes, length});
  char *text = UK_NEW(self->arena, char, length + 1);
  self->error.status = source->read(source->context, 0, text, length) ? UNKNOT_OK : UNKNOT_IO_ERROR;
  uk_cli_require(self, self->error.status);
  return (uk_bytes){text, length};
}

unknot_check_options uk_cli_check_options(const uk_cli *self) {
  const uk_arguments *arguments = &self->arguments;
  uk_words pairs = arguments->values[UK_FLAG_INPUT];
  unknot_input *inputs = UK_NEW(self->arena, unknot_input, pairs.count / 2);
  for (uint32_t i = 0; i < pairs.count; i += 2) inputs[i / 2] = (unknot_input){pairs.at[i], pairs.at[i + 1]};
  return (unknot_check_options){.struct_size = sizeof(unknot_check_options),
                                .target = arguments->target,
                                .target_version = arguments->target_version,
                                .only = arguments->numbers[UK_FLAG_ONLY],
                                .inputs = inputs,
                                .input_count = pairs.count / 2,
                                .strict = arguments->given[UK_FLAG_STRICT],
                                .ignore = arguments->values[UK_FLAG_IGNORE].at,
                                .ignore_count = arguments->values[UK_FLAG_IGNORE].count,
                                .sorter = self->sorter};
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

void uk_cli_write_report(uk_cli *self, int file, const char *text) {
  size_t length = strlen(text);
  uk_console_write(&self->console, file, text);
  if (length > 0 && text[length - 1] != '\n') uk_console_write(&self->console, file, "\n");
}

void uk_cli_free(uk_cli *self) {
  unknot_report_free(self->report);
  unknot_sorter_free(self->sorter);
  for (size_t i = 0; i < UK_COUNT(self->files); i++) {
    unknot_model_free(self->models[i]);
    unknot_file_close(self->files[i]);
  }
}
