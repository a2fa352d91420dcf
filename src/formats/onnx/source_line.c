/* Finds the user's own line in the stack trace that PyTorch's exporters attach to a node. */
#include "base/limits.h"
#include "formats/onnx/onnx.h"

static uk_bytes take_line(uk_bytes *rest) {
  size_t end = uk_bytes_find(*rest, "\n");
  uk_bytes line = {rest->at, end};
  *rest = uk_bytes_from(*rest, UK_MIN(end + 1, rest->length));
  while (line.length > 0 && uk_is_space(line.at[0])) line = uk_bytes_from(line, 1);
  while (line.length > 0 && uk_is_space(line.at[line.length - 1])) line.length--;
  return line;
}

/* Splits `line` at `marker` into a file and the line number after it. */
static bool split_frame(uk_bytes line, const char *marker, size_t marker_in_file, uk_source_line *frame) {
  size_t at = uk_bytes_find(line, marker);
  if (at == line.length) return false;
  uk_bytes digits = {line.at + at + strlen(marker), 0};
  while (digits.at + digits.length < line.at + line.length && uk_is_digit(digits.at[digits.length])) digits.length++;
  *frame = (uk_source_line){.file = {line.at, at + marker_in_file}};
  return frame->file.length > 0 && uk_bytes_decimal(digits, &frame->line);
}

static bool is_library(uk_bytes file) {
  return uk_bytes_find(file, "site-packages") < file.length || uk_bytes_find(file, "dist-packages") < file.length ||
         uk_bytes_start(file, "<eval_with_key>");
}

/* The innermost frame outside installed packages, else the innermost that is not PyTorch's own, else the innermost. */
static int rank(uk_bytes file) {
  bool is_torch = uk_bytes_find(file, "/torch/") < file.length || uk_bytes_find(file, "\\torch\\") < file.length;
  return !is_library(file) ? 3 : is_torch ? 1 : 2;
}

/* Python lists `File "f.py", line 6, in forward` outermost first, each with its code on the next line.
 * TorchScript lists `f.py(6): forward` innermost first. */
static uk_source_line best_frame(uk_bytes trace) {
  uk_source_line best = {0}, frame;
  int best_rank = 0;
  bool wants_code = false;
  while (trace.length > 0) {
    uk_bytes line = take_line(&trace);
    bool python = uk_bytes_start(line, "File \"") && split_frame(uk_bytes_from(line, 6), "\", line ", 0, &frame);
    if (!python && wants_code) best.code = line;
    bool is_frame = python || (!wants_code && split_frame(line, ".py(", 3, &frame));
    wants_code = false;
    if (!is_frame || rank(frame.file) + python <= best_rank) continue;
    best = frame;
    best_rank = rank(frame.file);
    wants_code = python;
  }
  return best;
}

uk_source_line uk_onnx_source_line(uk_arena *arena, uk_model *model, uint32_t node) {
  uk_source_line found = {0};
  if (!model->nodes.at[node].has_trace) return found;
  uk_cursor cursor = uk_open_at(&model->source, model->nodes.at[node].span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.value.end - field.value.start > UK_MAX_NAME) continue;
    uk_source_line frame = {0};
    if (field.tag == ONNX_NODE_METADATA) {
      uk_cursor pair = uk_enter(&cursor, &field);
      if (uk_bytes_are(uk_find_bytes(pair, ONNX_PAIR_KEY), "pkg.torch.onnx.stack_trace"))
        frame = best_frame(uk_find_bytes(pair, ONNX_PAIR_VALUE));
    } else if (field.tag == ONNX_NODE_DOC && !found.file.length) {
      frame = best_frame(uk_field_bytes(&model->source, &field));
    }
    if (frame.file.length)
      found = (uk_source_line){uk_bytes_copy(arena, frame.file), frame.line, uk_bytes_copy(arena, frame.code)};
  }
  return found;
}
