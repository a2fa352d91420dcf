/* Usage: repair MODEL OUT. Repairs a model, saves it, and prints what was changed and what is left. */
#include <stdio.h>
#include <unknot.h>

int main(int argc, char **argv) {
  unknot_error error = {.message = "usage: repair MODEL OUT"};
  unknot_file *file = NULL;
  unknot_model *model = NULL;
  unknot_report *report = NULL;
  char *text = NULL;
  int status = 2;
  if (argc != 3 || unknot_file_open(argv[1], &file, &error) != UNKNOT_OK ||
      unknot_model_read(unknot_file_source(file), &model, &error) != UNKNOT_OK ||
      unknot_fix(model, NULL, &report, &error) != UNKNOT_OK ||
      unknot_report_save(report, unknot_file_source(file), argv[2], &error) != UNKNOT_OK ||
      unknot_report_render(report, UNKNOT_FORMAT_TEXT, &text, &error) != UNKNOT_OK) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    fputs(text, stdout);
    status = unknot_report_exit_status(report);
  }
  unknot_text_free(text);
  unknot_report_free(report);
  unknot_model_free(model);
  unknot_file_close(file);
  return status;
}
