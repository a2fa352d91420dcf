/* Operators on strings, parsers of records, and tables that look strings up. */
#include "formats/tensorflow/shapes/rules.h"

static uint32_t list_length(uk_context *ctx, const char *name) {
  const uk_attribute *list = uk_attribute_named(ctx, name);
  return list ? list->count : 0;
}

/* First come the indices, the values and the shapes of the sparse features, and then the dense features. */
static void parse_example(uk_context *ctx) {
  uk_type batch = uk_need_rank(ctx, 0, "records", 0, 1);
  uint64_t sparse = list_length(ctx, "sparse_types"), dense = list_length(ctx, "dense_shapes");
  if (3 * sparse + dense > ctx->output_count) return;
  uk_size rank = batch.has_rank ? batch.rank + 1 : ANY;
  for (uint32_t i = 0; i < sparse; i++) {
    uk_size count = uk_size_fresh(ctx->sizes, ANY);
    uk_set_shape(ctx, i, DIMS(count, rank));
    uk_set_shape(ctx, (uint32_t)sparse + i, DIMS(count));
    uk_set_shape(ctx, 2 * (uint32_t)sparse + i, DIMS(rank));
  }
  for (uint32_t i = 0; i < dense; i++)
    uk_set_shape(ctx, 3 * (uint32_t)sparse + i, uk_concat_dims(ctx, batch, uk_tf_stated_shape(ctx, "dense_shapes", i)));
}

static void table_of_scalars(uk_context *ctx) { uk_tf_hold_shape(ctx, 0, SCALAR); }
static void table_of_tensors(uk_context *ctx) { uk_tf_hold_shape(ctx, 0, uk_tf_stated_shape(ctx, "value_shape", 0)); }

static void look_up(uk_context *ctx) {
  uk_set_shape(ctx, 0, uk_concat_dims(ctx, input_shape(ctx, 1), held_shape(uk_input(ctx, 0))));
}

const uk_tf_rule uk_tf_text_rules[] = {
    {"AsString DecodeBase64 DecodeCompressed DecodeJSONExample EncodeBase64 RegexFullMatch RegexReplace "
     "StaticRegexFullMatch "
     "StaticRegexReplace StringLength StringLower StringStrip StringToHashBucket StringToHashBucketFast "
     "StringToHashBucketStrong StringToNumber StringUpper UnicodeScript UnicodeTranscode _TensorToHashBucketFast",
     .function = uk_same_shape},
    {"Substr", .pattern = "*X *X *X -> X"},
    {"StringSplit StringSplitV2", .pattern = "[_] () -> [n,2] [n] [2]"},
    {"StringNGrams", .pattern = "[_] [n] -> [?] [n]"},
    {"UnicodeDecode UnicodeDecodeWithOffsets", .pattern = "-> [?] [n]..."},
    {"UnicodeEncode", .pattern = "[_] [_] -> [?]"},
    {"DecodePaddedRaw DecodeRaw", .pattern = "X -> [X,?]"},
    {"DecodeCSV", .pattern = "X -> X..."},
    {"ParseExample ParseExampleV2 ParseSingleExample", .function = parse_example},
    {"HashTableV2 MutableHashTableV2", .pattern = "-> []", table_of_scalars},
    {"HashTable MutableHashTable", .pattern = "-> [2]", table_of_scalars},
    {"MutableHashTableOfTensorsV2", .pattern = "-> []", table_of_tensors},
    {"LookupTableFind LookupTableFindV2", .function = look_up},
    {"LookupTableSize LookupTableSizeV2 ReadFile SerializeTensor ShardedFilename ShardedFilespec StringFormat",
     .pattern = "-> []"},
    {0},
};
