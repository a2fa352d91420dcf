/* Prints a model's report as JSON, with nothing but the installed header and library. */
#include <stdio.h>
#include <unknot.h>

int main(int argc, char **argv) {
  unknot_file *file = NULL;
  unknot_model *model = NULL;
  unknot_report *report = NULL;
  char *text = NULL;
  unknot_error error;
  bool failed =
      unknot_file_open(argv[argc - 1], &file, &error) || unknot_model_read(unknot_file_source(file), &model, &error) ||
      unknot_check(model, NULL, &report, &error) || unknot_report_render(report, UNKNOT_FORMAT_JSON, &text, &error);
  puts(failed ? error.message : text);
  unknot_text_free(text);
  unknot_report_free(report);
  unknot_model_free(model);
  unknot_file_close(file);
  return failed;
}
