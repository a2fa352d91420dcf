/* How the weights are read: only when asked, with progress, on the threads that a source offers, and safely when a file
 * fails. What is found in them is held against NumPy in tests/interop/test_values.py. */
#include "formats/onnx/fields.h"
#include "support/sketch.h"
#include "wire/message.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

enum { ROWS = 20000, COLUMNS = 1000, BYTES = ROWS * COLUMNS * sizeof(float) }; /* more than one batch */

static void put_number(uk_text *out, uint32_t tag, uint64_t number) {
  uk_put_varint(out, tag);
  uk_put_varint(out, number);
}

/* A model with one weight, w, which is all of the side file w.bin. */
static uk_bytes model_bytes(void) {
  uk_text entry = {.arena = sketch_arena()}, tensor = entry, graph = entry, opset = entry, model = entry;
  uk_put_bytes_field(&entry, ONNX_PAIR_KEY, uk_bytes_of("location"));
  uk_put_bytes_field(&entry, ONNX_PAIR_VALUE, uk_bytes_of("w.bin"));
  put_number(&tensor, ONNX_TENSOR_DIM, ROWS);
  put_number(&tensor, ONNX_TENSOR_DIM, COLUMNS);
  put_number(&tensor, ONNX_TENSOR_TYPE, 1);
  uk_put_bytes_field(&tensor, ONNX_TENSOR_NAME, uk_bytes_of("w"));
  uk_put_bytes_field(&tensor, ONNX_TENSOR_EXTERNAL_DATA, uk_text_bytes(&entry));
  put_number(&tensor, ONNX_TENSOR_DATA_LOCATION, 1);
  uk_put_bytes_field(&graph, ONNX_GRAPH_NAME, uk_bytes_of("g"));
  uk_put_bytes_field(&graph, ONNX_GRAPH_INITIALIZER, uk_text_bytes(&tensor));
  put_number(&opset, ONNX_OPSET_VERSION, 17);
  put_number(&model, ONNX_MODEL_IR_VERSION, 8);
  uk_put_bytes_field(&model, ONNX_MODEL_GRAPH, uk_text_bytes(&graph));
  uk_put_bytes_field(&model, ONNX_MODEL_OPSET, uk_text_bytes(&opset));
  return uk_text_bytes(&model);
}

/* A side file of zeros, but for one NaN. */
typedef struct side {
  uint64_t nan_at, readable; /* an element, and how many bytes a read can reach */
  uint64_t bytes_read, done, reports, cancel_at;
} side;

static unknot_side_file_kind look(void *context, const char *location, uint64_t *size) {
  (void)context;
  assert_string_equal(location, "w.bin");
  *size = BYTES;
  return UNKNOT_SIDE_FILE_REGULAR;
}

static bool read_side(void *context, const char *location, uint64_t offset, void *buffer, size_t length) {
  (void)location;
  side *self = context;
  uint64_t at = self->nan_at * sizeof(float);
  self->bytes_read += length;
  memset(buffer, 0, length);
  if (at >= offset && at < offset + length) memcpy((char *)buffer + (at - offset), &(float){NAN}, sizeof(float));
  return offset + length <= self->readable;
}

static bool advance(void *context, uint64_t done, uint64_t total) {
  side *self = context;
  if (total < BYTES) return true; /* of the model's own file */
  assert_in_range(done, self->done, total);
  self->done = done;
  self->reports++;
  return done < self->cancel_at;
}

static unknot_model *model_with(side *file) {
  uk_bytes bytes = model_bytes();
  return sketch_read(&(unknot_source){.struct_size = sizeof(unknot_source),
                                      .length = bytes.length,
                                      .bytes = bytes.at,
                                      .context = file,
                                      .progress = advance,
                                      .side_file = look,
                                      .read_side_file = read_side});
}

static const side SOUND = {.nan_at = ROWS * COLUMNS - 1, .readable = BYTES, .cancel_at = UINT64_MAX};
static const unknot_check_options WITH_WEIGHTS = {sizeof WITH_WEIGHTS, .weights = true};

TEST(weights_are_read_only_when_asked_and_then_once) {
  side file = SOUND;
  unknot_model *model = model_with(&file);
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(model, NULL, &report, NULL), UNKNOT_OK);
  unknot_report_free(report);
  assert_int_equal(
      unknot_diff_with(model, model, &(unknot_diff_options){sizeof(unknot_diff_options), true}, &report, NULL),
      UNKNOT_OK);
  assert_string_equal(uk_json_string(sketch_json(report), "result"), "same-graph");
  assert_int_equal(file.bytes_read, 0);

  assert_int_equal(unknot_check(model, &WITH_WEIGHTS, &report, NULL), UNKNOT_OK);
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "\"w\" holds 1 NaN, at [19999,999], and nothing reads it");
  assert_in_range(file.bytes_read, BYTES, BYTES + 1024);
  assert_int_equal(file.done, BYTES);
  assert_true(file.reports > 2);
}

TEST(a_scan_and_a_diff_can_be_cancelled) {
  side file = SOUND, other = SOUND;
  file.cancel_at = 1;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(model_with(&file), &WITH_WEIGHTS, &report, NULL), UNKNOT_CANCELLED);
  assert_true(file.bytes_read < BYTES);
  file.done = 0;
  assert_int_equal(unknot_diff(model_with(&other), model_with(&file), &report, NULL), UNKNOT_CANCELLED);
  assert_null(report);
}

TEST(a_side_file_that_shrinks_is_named) {
  side file = SOUND;
  file.readable = 1 << 20;
  unknot_report *report = NULL;
  unknot_error error;
  assert_int_equal(unknot_check(model_with(&file), &WITH_WEIGHTS, &report, &error), UNKNOT_IO_ERROR);
  assert_holds(error.message, "at byte 1048576 of side file \"w.bin\" of model: the file may have changed or shrunk");
}

TEST(weights_need_the_level_of_values) {
  side file = SOUND;
  unknot_check_options options = WITH_WEIGHTS;
  options.only = UNKNOT_LEVEL_SHAPES;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(model_with(&file), &options, &report, NULL), UNKNOT_INVALID_ARGUMENT);
}

static void write_at(const char *path, const char *mode, long offset, const void *bytes, size_t length) {
  FILE *file = fopen(path, mode);
  assert_non_null(file);
  assert_int_equal(fseek(file, offset, SEEK_SET), 0);
  assert_int_equal(fwrite(bytes, 1, length, file), length);
  assert_int_equal(fclose(file), 0);
}

TEST(the_threads_of_a_file_find_the_first_and_count_all) {
  char folder[] = UK_BINARY_DIR "/weights-XXXXXX";
  assert_non_null(mkdtemp(folder));
  const char *path = uk_format(sketch_arena(), "%s/m.onnx", folder),
             *data = uk_format(sketch_arena(), "%s/w.bin", folder);
  uk_bytes bytes = model_bytes();
  write_at(path, "wb", 0, bytes.at, bytes.length);
  write_at(data, "wb", BYTES - sizeof(float), &(float){1}, sizeof(float));
  for (long row = 7; row < ROWS; row += 1000)
    write_at(data, "r+b", row * COLUMNS * (long)sizeof(float), &(float){NAN}, sizeof(float));

  unknot_file *file = NULL;
  unknot_model *model = NULL;
  unknot_report *report = NULL;
  assert_int_equal(unknot_file_open(path, &file, NULL), UNKNOT_OK);
  assert_non_null(unknot_file_source(file)->for_each);
  assert_int_equal(unknot_model_read(unknot_file_source(file), &model, NULL), UNKNOT_OK);
  assert_int_equal(unknot_check(model, &WITH_WEIGHTS, &report, NULL), UNKNOT_OK);
  unknot_model_free(model);
  unknot_file_close(file);
  assert_int_equal(remove(path) | remove(data) | rmdir(folder), 0);
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "holds 20 NaNs, the first at [7,0]");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(weights_are_read_only_when_asked_and_then_once),
      SKETCH_TEST(a_scan_and_a_diff_can_be_cancelled),
      SKETCH_TEST(a_side_file_that_shrinks_is_named),
      SKETCH_TEST(weights_need_the_level_of_values),
      SKETCH_TEST(the_threads_of_a_file_find_the_first_and_count_all),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
