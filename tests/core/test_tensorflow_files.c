/* The files beside a model: a SavedModel's variables and assets, and TensorFlow.js's manifest and shards. */
#include "core/support.h"

#include <stdio.h>

#define SAVED UK_SOURCE_DIR "/tests/fixtures/refusals/saved_model_data_file_missing.sound/"
#define TFJS UK_SOURCE_DIR "/tests/fixtures/tfjs/sound/"
#define INDEX "variables/variables.index"
#define DATA "variables/variables.data-00000-of-00001"
#define POINTER RAW("version https://git-lfs.github.com/spec/v1\noid sha256:0123456789abcdef\nsize 32\n")

/* A folder is a list of these, up to one with no name. One with no bytes is missing. */
typedef struct file {
  const char *name;
  uk_bytes bytes;
} file;

static uk_bytes load(const char *path) {
  enum { LARGEST = 1 << 14 };
  char *bytes = UK_NEW(sketch_arena(), char, LARGEST);
  FILE *stream = fopen(path, "rb");
  assert_non_null(stream);
  size_t length = fread(bytes, 1, LARGEST - 1, stream);
  assert_int_equal(fclose(stream), 0);
  return (uk_bytes){bytes, length};
}

static const file *find(const file *folder, const char *location) {
  while (folder->name && strcmp(folder->name, location) != 0) folder++;
  return folder;
}

static unknot_side_file_kind look(void *context, const char *location, uint64_t *size) {
  *size = find(context, location)->bytes.length;
  return find(context, location)->bytes.at ? UNKNOT_SIDE_FILE_REGULAR : UNKNOT_SIDE_FILE_MISSING;
}

static bool read_range(void *context, const char *location, uint64_t offset, void *buffer, size_t length) {
  uk_bytes bytes = find(context, location)->bytes;
  assert_true(offset + length <= bytes.length);
  memcpy(buffer, bytes.at + offset, length);
  return true;
}

static unknot_report *checked(uk_bytes model, file *folder) {
  unknot_source source = *source_of(model);
  source.context = folder;
  source.side_file = look;
  source.read_side_file = read_range;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(&source), NULL, &report, NULL), UNKNOT_OK);
  return kept(report);
}

#define assert_finds(report, codes, words)                                                                             \
  do {                                                                                                                 \
    unknot_report *found = (report);                                                                                   \
    assert_string_equal(codes_of(found), codes);                                                                       \
    assert_holds(sketch_render(found, UNKNOT_FORMAT_TEXT), words);                                                     \
  } while (0)

static unknot_report *saved_with(uk_bytes index, uk_bytes data) {
  return checked(load(SAVED "saved_model.pb"), (file[]){{INDEX, index}, {DATA, data}, {0}});
}

TEST(variables) {
  uk_bytes index = load(SAVED INDEX), data = load(SAVED DATA), none = {0};
  assert_finds(saved_with(index, data), "", "ok");
  assert_finds(saved_with(index, JOIN(data, data)), "", "ok");
  assert_finds(saved_with(index, none), "variables", DATA " is missing");
  assert_finds(saved_with(index, uk_bytes_from(data, 1)), "variables", "it has 31 bytes, and the index needs 32");
  assert_finds(saved_with(index, POINTER), "variables", DATA " is a Git LFS pointer");
  assert_finds(saved_with(POINTER, data), "variables", INDEX " is a Git LFS pointer");
  assert_finds(saved_with(none, data), "variables", INDEX " is missing");
  assert_finds(saved_with(none, none), "variables.", "only the graph was checked");
}

TEST(every_prefix_of_an_index_and_every_garbled_byte_of_its_blocks_is_damage) {
  enum { FOOTER = 48, EMPTY_BLOCK = 13 };
  uk_bytes index = load(SAVED INDEX), data = load(SAVED DATA);
  size_t unread = 0;
  for (size_t at = 0; at < index.length; at++) {
    assert_finds(saved_with((uk_bytes){index.at, at}, data), "variables", INDEX " is damaged");
    char *garbled = memcpy(UK_NEW(sketch_arena(), char, index.length), index.at, index.length);
    garbled[at] ^= 0x55;
    unread += !*codes_of(saved_with((uk_bytes){garbled, index.length}, data)) && at < index.length - FOOTER;
  }
  assert_int_equal(unread, EMPTY_BLOCK);
}

/* clang-format off */
#define STRINGS(name, value) "node { name: '" name "' op: 'Const' attr { key: 'dtype' value { type: DT_STRING } } " \
  "attr { key: 'value' value { tensor { dtype: DT_STRING tensor_shape { dim { size: 1 } } string_val: '" value "' } } } } "
#define RESTORING(size, prefix) RAW("meta_graphs { saver_def { filename_tensor_name: 'path:0' version: V2 } graph_def { " \
  STRINGS("path", "") STRINGS("other", "") STRINGS("names", "gain") STRINGS("slices", "") \
  "node { name: 'r' op: 'RestoreV2' input: ['" prefix "', 'names', 'slices'] " \
  "attr { key: 'dtypes' value { list { type: DT_FLOAT } } } } " \
  "node { name: 'v' op: 'VariableV2' attr { key: 'dtype' value { type: DT_FLOAT } } " \
  "attr { key: 'shape' value { shape { dim { size: " #size " } } } } } " \
  "node { name: 'a' op: 'Assign' input: ['v', 'r'] attr { key: 'T' value { type: DT_FLOAT } } } } }")
/* clang-format on */

TEST(a_variable_has_the_shape_that_the_index_gives) {
  file folder[] = {{INDEX, load(SAVED INDEX)}, {DATA, load(SAVED DATA)}, {0}};
  assert_finds(checked(RESTORING(8, "path"), folder), "", "ok");
  assert_finds(checked(RESTORING(9, "path"), folder), "shape-mismatch", "assigns [8] to a variable of shape [9]");
  assert_finds(checked(RESTORING(9, "other"), folder), "", "ok");
}

#define WITH_ASSET(op, listing)                                                                                        \
  RAW("meta_graphs { graph_def { node { name: 'n' op: 'Custom' } node { name: 'r' " op " } } " listing " }")
#define COLLECTED(any) "collection_def { key: 'saved_model_assets' value { any_list { value { " any " } } } }"
#define READER "op: 'ReadFile' input: 'n'"

TEST(assets) {
  file present[] = {{"assets/v.txt", RAW("a")}, {0}}, absent[] = {{INDEX, RAW("")}, {0}};
  const uk_bytes models[] = {
      WITH_ASSET(READER, "asset_file_def { filename: 'v.txt' }"),
      WITH_ASSET(READER, COLLECTED("value: '\\022\\005v.txt'")),
      WITH_ASSET(READER, COLLECTED("[type.googleapis.com/tensorflow.AssetFileDef] { filename: 'v.txt' }"))};
  for (size_t i = 0; i < UK_COUNT(models); i++) {
    assert_finds(checked(models[i], present), "unknown-op?", "ok");
    assert_finds(checked(models[i], absent), "assets unknown-op?", "assets/v.txt is missing");
  }
  assert_finds(checked(WITH_ASSET("op: 'NoOp'", "asset_file_def { filename: 'v.txt' }"), absent), "unknown-op? assets?",
               "may run without it");
}

#define HARM(name) checked(load(UK_SOURCE_DIR "/tests/fixtures/harm/" name), (file[]){{0}})

TEST(files_that_once_got_a_wrong_verdict) {
  assert_finds(HARM("const_with_data_input.pbtxt"), "malformed-input", "Identity");
  assert_finds(HARM("stray_function_attribute.pb"), "unknown-attribute?", "ignores the attribute");
  assert_finds(HARM("text_field_twice.pbtxt"), "unreadable", "name is given twice");
  assert_finds(HARM("text_list_on_scalar.pbtxt"), "unreadable", "name takes one value");
  assert_finds(HARM("text_unknown_enum.pbtxt"), "unknown-enum?", "Did you mean DT_FLOAT?");
}

/* The sound model with its first `old` replaced, and with this as its second shard. */
static unknot_report *tfjs_with(const char *old, const char *new, uk_bytes shard) {
  uk_bytes json = load(TFJS "model.json");
  size_t at = uk_bytes_find(json, old);
  assert_true(at < json.length);
  return checked(
      JOIN((uk_bytes){json.at, at}, uk_bytes_of(new), uk_bytes_from(json, at + strlen(old))),
      (file[]){{"group1-shard1of2.bin", load(TFJS "group1-shard1of2.bin")}, {"group1-shard2of2.bin", shard}, {0}});
}
#define SHARD load(TFJS "group1-shard2of2.bin")
#define EDITED(old, new) tfjs_with(old, new, SHARD)

TEST(shards_add_up_to_the_manifest) {
  assert_string_equal(uk_json_string(sketch_json(EDITED("{", "\xef\xbb\xbf\r\n{")), "format"), "tfjs");
  assert_finds(EDITED("\"group1-shard1", "\"./group1-shard1"), "", "ok");
  assert_finds(EDITED("\"group1-shard1", "\"../group1-shard1"), "", "could not be looked at");
  assert_finds(tfjs_with("{", "{", (uk_bytes){0}), "weights", "\"group1-shard2of2.bin\" is missing");
  assert_finds(tfjs_with("{", "{", POINTER), "weights", "Git LFS pointer");
  assert_finds(tfjs_with("{", "{", uk_bytes_from(SHARD, 1)), "weights",
               "have 21 bytes, and the manifest's weights take 22");
  assert_finds(tfjs_with("{", "{", JOIN(SHARD, SHARD)), "weights", "have 32 bytes");
  assert_finds(EDITED("\"uint8\"", "\"uint16\""), "weights", "take 24");
  assert_finds(EDITED("\"uint8\"", "\"int4\""), "weights", "is quantized to \"int4\"");
  assert_finds(EDITED("\"kernel\", \"shape\"", "\"Const\", \"shape\""), "weights", "kernel (Const) has no weight");
}

TEST(tensorflows_rules_hold_as_far_as_the_runtime_minds) {
  assert_finds(EDITED("[\"leak\"]", "[\"y\"]"), "cycle", "waits for itself");
  assert_finds(EDITED("[\"leak\"]", "[\"x:1\"]"), "output-port", "port 1 of x");
  assert_finds(EDITED("\"Softmax\"", "\"Digamma\""), "unsupported-op", "does not run the operator \"Digamma\"");
  assert_finds(EDITED("\"Softmax\"", "\"Mine\""), "unsupported-op?", "tf.registerOp");
  assert_finds(EDITED("\"node\": [", "\"node\": [{\"name\": \"_a b\", \"op\": \"Timestamp\"},"), "unsupported-op?",
               "do not depend on it");
  assert_finds(
      EDITED("[\"leak\"], \"attr\": {\"T\": {\"type\": \"DT_FLOAT\"", "[\"leak\"], \"attr\": {\"T\": {\"type\": 19"),
      "type-mismatch?", "needs float16");
}

#define RESHAPING(more)                                                                                                \
  RAW("{\"modelTopology\": {\"node\": [{\"name\": \"x\", \"op\": \"Placeholder\", \"attr\": {\"dtype\": {\"type\": "   \
      "1}, "                                                                                                           \
      "\"shape\": {\"shape\": {\"dim\": [{\"size\": 6}]}}}}, {\"name\": \"to\", \"op\": \"Const\", \"attr\": "         \
      "{\"dtype\": {\"type\": 3}, "                                                                                    \
      "\"value\": {\"tensor\": {\"dtype\": 3}}}}, {\"name\": \"y\", \"op\": \"Reshape\", \"input\": [\"x\", \"to\"], " \
      "\"attr\": {\"T\": {\"type\": 1}}}]}, \"weightsManifest\": [{\"paths\": [\"a\", \"b\"], "                        \
      "\"weights\": [{\"name\": \"to\", \"shape\": [2], \"dtype\": \"int32\"" more "}]}]}")
#define SHARDS(a, b) ((file[]){{"a", RAW(a)}, {"b", RAW(b)}, {0}})

TEST(a_constant_that_steers_a_shape_is_read_from_the_shards) {
  assert_finds(checked(RESHAPING(""), SHARDS("\2\0\0", "\0\3\0\0\0")), "", "ok");
  assert_finds(checked(RESHAPING(""), SHARDS("\2\0\0", "\0\4\0\0\0")), "shape-mismatch", "cannot reshape [6] to [2,4]");
  assert_finds(checked(RESHAPING(""), SHARDS("\2\0\0\0\4\0\0\0", "more")), "weights", "have 12 bytes");
#define QUANTIZED ", \"quantization\": {\"dtype\": \"uint8\", \"min\": -1, \"scale\": 0.5}"
  assert_finds(checked(RESHAPING(QUANTIZED), SHARDS("\0", "\12")), "shape-mismatch", "cannot reshape [6] to [-1,4]");
}

TEST(broken_json_gets_a_clear_error) {
  uk_bytes json = load(TFJS "model.json");
  for (size_t length = strlen("{\"format\": \"graph-model\""); length < json.length - 1; length += 7)
    assert_finds(checked((uk_bytes){json.at, length}, (file[]){{0}}), "unreadable",
                 "TensorFlow.js model that is cut short");
  assert_finds(EDITED("\"Prelu\",", "\"Prelu\""), "unreadable", "JSON is broken at line");
  assert_finds(EDITED("[\"leak\"]", "[1]"), "unreadable", "the input of node \"y\" is not a list of strings");
  assert_finds(EDITED("\"node\":", "\"nodes\":"), "unreadable", "no list of nodes");
  assert_finds(EDITED("\"paths\":", "\"path\":"), "unreadable", "no list of paths");
  assert_finds(EDITED("\"node\":", "\"model_config\":"), "unreadable", "layers model");
  assert_finds(checked(RAW("{\"a\": {\"modelTopology\": {}}}"), (file[]){{0}}), "unreadable", "the file is JSON");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(variables),
      SKETCH_TEST(every_prefix_of_an_index_and_every_garbled_byte_of_its_blocks_is_damage),
      SKETCH_TEST(a_variable_has_the_shape_that_the_index_gives),
      SKETCH_TEST(assets),
      SKETCH_TEST(files_that_once_got_a_wrong_verdict),
      SKETCH_TEST(shards_add_up_to_the_manifest),
      SKETCH_TEST(tensorflows_rules_hold_as_far_as_the_runtime_minds),
      SKETCH_TEST(a_constant_that_steers_a_shape_is_read_from_the_shards),
      SKETCH_TEST(broken_json_gets_a_clear_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
