/* The weightsManifest: groups of weights, each with the shards that hold them. */
#include "formats/tfjs/tfjs.h"

/* No shard is this large, and sums of such sizes cannot overflow. */
#define LARGEST_WEIGHT ((uint64_t)1 << 40)

static const char *text_at(const cJSON *object, const char *key) {
  const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
  return text ? text : "";
}

/* UINT64_MAX if it is no shape. */
static uint64_t count_elements(const cJSON *shape) {
  double count = 1;
  if (!cJSON_IsArray(shape)) return UINT64_MAX;
  for (const cJSON *size = shape->child; size; size = size->next) {
    if (!cJSON_IsNumber(size) || size->valuedouble < 0 || size->valuedouble != size->valueint) return UINT64_MAX;
    count *= size->valuedouble;
  }
  return count <= (double)LARGEST_WEIGHT ? (uint64_t)count : UINT64_MAX;
}

static uk_type type_of(uk_arena *arena, uk_element element, const cJSON *shape) {
  UK_LIST(uk_size) dims = {0};
  for (const cJSON *size = shape->child; size; size = size->next) UK_PUSH(arena, dims, size->valueint);
  return (uk_type){
      .kind = UK_TENSOR, .element = (uint8_t)element, .has_rank = true, .rank = dims.count, .dims = dims.at};
}

static const char *fault_of_quantization(uk_arena *arena, const cJSON *quantization, uk_element element) {
  uk_bytes stored = uk_bytes_of(text_at(quantization, "dtype"));
  bool is_affine = uk_bytes_among(stored, "uint8 uint16");
  if (!is_affine && !uk_bytes_are(stored, "float16"))
    return uk_format(arena, "is quantized to \"%s\", which is none of uint8, uint16 and float16",
                     uk_show(arena, stored));
  if (element != UK_FLOAT32 && !(is_affine && element == UK_INT32))
    return uk_format(arena, "is %s, which cannot be quantized to %s", uk_element_name(element), stored.at);
  bool has_range =
      cJSON_GetObjectItemCaseSensitive(quantization, "min") && cJSON_GetObjectItemCaseSensitive(quantization, "scale");
  return is_affine && !has_range ? "is quantized, and lacks its min or its scale" : NULL;
}

static uk_tfjs_weight read_weight(uk_model *model, const cJSON *entry) {
  enum { STRING_LENGTH_BYTES = 4 };
  uk_bytes type = uk_bytes_of(text_at(entry, "dtype"));
  const cJSON *quantization = cJSON_GetObjectItemCaseSensitive(entry, "quantization");
  const cJSON *shape = cJSON_GetObjectItemCaseSensitive(entry, "shape");
  uint64_t count = count_elements(shape);
  uk_tfjs_weight self = {.name = uk_intern(&model->names, uk_bytes_of(text_at(entry, "name"))),
                         .stored = uk_element_named(type)};
  if (!uk_bytes_among(type, "float32 int32 bool complex64 string"))
    self.fault =
        uk_format(model->arena, "has the dtype \"%s\", which TensorFlow.js does not have", uk_show(model->arena, type));
  else if (count == UINT64_MAX)
    self.fault = "has no valid shape";
  else if (quantization)
    self.fault = fault_of_quantization(model->arena, quantization, self.stored);
  if (self.fault) return self;
  self.type = type_of(model->arena, self.stored, shape);
  if (quantization) self.stored = uk_element_named(uk_bytes_of(text_at(quantization, "dtype")));
  self.least = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(quantization, "min"));
  self.scale = cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(quantization, "scale"));
  self.elements = count;
  self.bytes = count * (self.stored == UK_STRING ? STRING_LENGTH_BYTES : uk_element_bits(self.stored) / 8);
  return self;
}

static const cJSON *first_of_list(const uk_model *model, const cJSON *group, const char *key) {
  const cJSON *list = cJSON_GetObjectItemCaseSensitive(group, key);
  if (!cJSON_IsArray(list))
    uk_fail(model->arena->job, UNKNOT_UNREADABLE, "a group of its weightsManifest has no list of %s", key);
  return list->child;
}

void uk_tfjs_read_manifest(uk_model *model, const cJSON *manifest, uk_tfjs_details *details) {
  details->places.arena = model->arena;
  if (!manifest) return;
  if (!cJSON_IsArray(manifest)) uk_fail(model->arena->job, UNKNOT_UNREADABLE, "its weightsManifest is not a list");
  for (const cJSON *entry = manifest->child; entry; entry = entry->next) {
    uk_tfjs_group group = {0};
    for (const cJSON *path = first_of_list(model, entry, "paths"); path; path = path->next) {
      if (!cJSON_IsString(path))
        uk_fail(model->arena->job, UNKNOT_UNREADABLE, "a path in its weightsManifest is not a string");
      UK_PUSH(model->arena, group.paths, uk_intern(&model->names, uk_bytes_of(path->valuestring)));
    }
    for (const cJSON *item = first_of_list(model, entry, "weights"); item; item = item->next) {
      uk_tfjs_weight weight = read_weight(model, item);
      weight.group = details->groups.count;
      weight.offset = group.bytes;
      weight.has_offset = !group.is_inexact;
      group.bytes = UK_MIN(group.bytes + weight.bytes, LARGEST_WEIGHT);
      group.is_inexact |= weight.fault || weight.stored == UK_STRING;
      UK_PUSH(model->arena, details->weights, weight);
      uk_name_mark(&details->places, weight.name, details->weights.count);
    }
    UK_PUSH(model->arena, details->groups, group);
  }
}
