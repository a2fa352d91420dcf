/* unknot_extract as a library call: what it reads, what it leaves of the model, and misuse. */
#include "support/sketch.h"
#include "wire/message.h"

enum { WEIGHT = 1 << 30 };

/* A model whose last bytes are the data of its initializer w, which are never stored. */
typedef struct heavy_model {
  unknot_source source;
  uk_text head;
  uint64_t weight_read;
} heavy_model;

static bool read_heavy(void *context, uint64_t offset, void *buffer, size_t length) {
  heavy_model *self = context;
  size_t stored = offset < self->head.count ? UK_MIN(length, (size_t)(self->head.count - offset)) : 0;
  memset(buffer, 0, length);
  if (stored) memcpy(buffer, self->head.at + offset, stored);
  self->weight_read += length - stored;
  return true;
}

static heavy_model *make_heavy(const char *sketch) {
  static const char tensor[] = "\x10\x01\x42\x01w\x4a"; /* float, named w, and the tag of its data */
  const unknot_source *light = sketch_onnx(sketch);
  heavy_model *self = UK_NEW(sketch_arena(), heavy_model, 1);
  self->head.arena = sketch_arena();
  uk_append(&self->head, (uk_bytes){light->bytes, (size_t)light->length});
  uint64_t tensor_length = strlen(tensor) + 5 + WEIGHT; /* each length takes 5 bytes */
  uk_put_varint(&self->head, UK_LENGTH(7));
  uk_put_varint(&self->head, 6 + tensor_length);
  uk_put_varint(&self->head, UK_LENGTH(5));
  uk_put_varint(&self->head, tensor_length);
  uk_put(&self->head, tensor);
  uk_put_varint(&self->head, WEIGHT);
  self->source = (unknot_source){
      .struct_size = sizeof self->source, .length = self->head.count + WEIGHT, .context = self, .read = read_heavy};
  return self;
}

static void weights_stay_ranges_of_the_source(void **state) {
  (void)state;
  heavy_model *heavy = make_heavy("input x[1]; a: h = Add(x, w); b: y = Relu(h); output y[1];");
  unknot_extract_options options = {.struct_size = sizeof options, .nodes = (const char *[]){"a"}, .node_count = 1};
  unknot_report *report = NULL;
  assert_int_equal(unknot_extract(sketch_read(&heavy->source), &options, &report, NULL), UNKNOT_OK);
  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  uint64_t held = 0, ranges = 0;
  for (size_t i = 0; i < count; i++) *(pieces[i].bytes ? &held : &ranges) += pieces[i].length;
  assert_in_range(held, 1, 200);
  assert_in_range(ranges, WEIGHT, WEIGHT + 200);
  assert_in_range(heavy->weight_read, 0, WEIGHT / 1000); /* a window may overlap their ends */
  assert_int_equal(uk_json_number(sketch_json(report), "bytes"), held + ranges);
}

static void a_model_gives_the_same_extract_again(void **state) {
  (void)state;
  unknot_model *model = sketch_read(sketch_tensorflow("x = Placeholder(); s = Split(x); y = Neg(s:1);"));
  unknot_extract_options options = {.struct_size = sizeof options,
                                    .nodes = (const char *[]){"y"},
                                    .node_count = 1,
                                    .types = &(unknot_value_type){"s:1", "int32"},
                                    .type_count = 1};
  for (int round = 0; round < 2; round++) {
    unknot_report *report = NULL;
    assert_int_equal(unknot_extract(model, &options, &report, NULL), UNKNOT_OK);
    assert_string_equal(sketch_show(uk_json_get(sketch_json(report), "inputs"), "name"), "[s_1]");
  }
}

static void misuse_is_an_invalid_argument(void **state) {
  (void)state;
  unknot_model *model = sketch_read(sketch_onnx("input x[1]; a: y = Relu(x); output y[1];"));
  const char *const node[] = {"a"}, *const value[] = {"y"}, *const null[] = {NULL};
  const unknot_extract_options misuses[] = {
      {.no_weights = true},
      {.finding = 1},
      {.finding = 1, .nodes = node, .node_count = 1},
      {.nodes = node, .node_count = 1, .to = value, .to_count = 1},
      {.node_count = 1},
      {.nodes = null, .node_count = 1},
      {.from = null, .from_count = 1},
      {.to = value, .to_count = 1, .type_count = 1},
      {.to = value, .to_count = 1, .types = &(unknot_value_type){"y", NULL}, .type_count = 1},
  };
  for (size_t i = 0; i < UK_COUNT(misuses); i++) {
    unknot_extract_options options = misuses[i];
    options.struct_size = sizeof options;
    unknot_report *report = (unknot_report *)model;
    assert_int_equal(unknot_extract(model, &options, &report, NULL), UNKNOT_INVALID_ARGUMENT);
    assert_null(report);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(weights_stay_ranges_of_the_source),
                                     SKETCH_TEST(a_model_gives_the_same_extract_again),
                                     SKETCH_TEST(misuse_is_an_invalid_argument)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
