/* Usage: repair MODEL OUT. Repairs a model, writes it, and prints what was changed and what is left. */
#include <stdio.h>
#include <unknot.h>

/* The new model is a list of pieces: new bytes, or stretches of the old file. */
static bool write_piece(const unknot_source *source, unknot_piece piece, FILE *out) {
  const char *bytes = piece.bytes ? piece.bytes : source->bytes ? (const char *)source->bytes + piece.offset : NULL;
  if (bytes) return fwrite(bytes, 1, piece.length, out) == piece.length;
  char block[65536];
  for (uint64_t done = 0; done < piece.length; done += sizeof block) {
    size_t length = piece.length - done < sizeof block ? (size_t)(piece.length - done) : sizeof block;
    if (!source->read(source->context, piece.offset + done, block, length)) return false;
    if (fwrite(block, 1, length, out) != length) return false;
  }
  return true;
}

static bool write_model(const unknot_source *source, const unknot_report *report, const char *path) {
  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  FILE *out = pieces ? fopen(path, "wbx") : NULL; /* never over an existing file, which could be the input */
  bool written = out != NULL;
  for (size_t i = 0; written && i < count; i++) written = write_piece(source, pieces[i], out);
  return out && fclose(out) == 0 && written;
}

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
      unknot_report_render(report, UNKNOT_FORMAT_TEXT, &text, &error) != UNKNOT_OK) {
    fprintf(stderr, "%s\n", error.message);
  } else {
    fputs(text, stdout);
    if (write_model(unknot_file_source(file), report, argv[2]))
      status = unknot_report_exit_status(report);
    else
      fprintf(stderr, "%s was not written\n", argv[2]);
  }
  unknot_text_free(text);
  unknot_report_free(report);
  unknot_model_free(model);
  unknot_file_close(file);
  return status;
}
