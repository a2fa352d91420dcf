/* A Const's value is the weight of its name, whatever its node says. The small ones that steer shapes are read. */
#include "formats/tfjs/tfjs.h"

#include "formats/tensorflow/side_files.h"
#include "wire/numbers.h"

#include <math.h>

static const uk_tfjs_weight *weight_named(const uk_model *model, uk_name name) {
  const uk_tfjs_details *details = uk_tfjs_details_of(model);
  uint32_t place = uk_name_marked(&details->places, name);
  return place && !details->weights.at[place - 1].fault ? &details->weights.at[place - 1] : NULL;
}

bool uk_tfjs_constant(uk_arena *arena, uk_model *model, uk_ref definition, uk_tensor *tensor) {
  if (!uk_tf_constant(arena, model, definition, tensor)) return false;
  const uk_tfjs_weight *weight = weight_named(model, uk_definition_name(model, definition));
  if (!weight) return true;
  tensor->key = weight->name;
  tensor->type = weight->type;
  tensor->is_external = true;
  return true;
}

/* The shards of a group are one run of bytes. Where their sizes do not add up, no weight is where it should be. */
static void measure_shards(uk_arena *arena, const uk_model *model, uk_tfjs_group *group) {
  enum { PADDING = 4 };
  uint64_t *ends = UK_NEW(model->arena, uint64_t, group->paths.count + 1), total = 0;
  bool is_whole = true;
  for (uint32_t i = 0; i < group->paths.count && is_whole; i++) {
    uk_side_file shard = uk_tf_look_at(arena, model, uk_name_bytes(model, group->paths.at[i]));
    is_whole = shard.state == UK_FILE_PRESENT;
    ends[i] = total += shard.size;
  }
  if (!is_whole || total < group->bytes || (!group->is_inexact && total - group->bytes >= PADDING))
    memset(ends, 0, group->paths.count * sizeof *ends);
  group->ends = ends;
}

static bool read_bytes(uk_arena *arena, const uk_model *model, const uk_tfjs_weight *weight, char *bytes) {
  enum { MOST_SHARDS = 1024 };
  const unknot_source *source = &model->source.from;
  uk_tfjs_group *group = &uk_tfjs_details_of(model)->groups.at[weight->group];
  if (!weight->has_offset || !source->read_side_file || group->paths.count > MOST_SHARDS) return false;
  if (!group->ends) measure_shards(arena, model, group);
  uint64_t at = weight->offset, end = at + weight->bytes;
  for (uint32_t i = 0; i < group->paths.count && at < end; i++) {
    if (group->ends[i] <= at) continue;
    uint64_t start = i > 0 ? group->ends[i - 1] : 0, length = UK_MIN(group->ends[i], end) - at;
    const char *location = uk_tf_look_at(arena, model, uk_name_bytes(model, group->paths.at[i])).location;
    if (!source->read_side_file(source->context, location, at - start, bytes + (at - weight->offset), (size_t)length))
      return false;
    at += length;
  }
  return at == end;
}

static uk_content dequantized(uk_arena *arena, const uk_tfjs_weight *weight, uk_content steps) {
  double *floats = UK_NEW(arena, double, steps.count + 1);
  int64_t *integers = UK_NEW(arena, int64_t, steps.count + 1);
  for (uint32_t i = 0; i < steps.count; i++) {
    double number = (double)steps.integers[i] * weight->scale + weight->least;
    if (!(fabs(number) < INT32_MAX)) return (uk_content){0};
    floats[i] = (float)number;
    integers[i] = (int64_t)floor(number + 0.5);
  }
  return weight->type.element == UK_INT32 ? (uk_content){steps.count, .integers = integers}
                                          : (uk_content){steps.count, .floats = floats};
}

uk_content uk_tfjs_content(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  const uk_tfjs_weight *weight = tensor->key ? weight_named(model, tensor->key) : NULL;
  if (!weight) return uk_tf_content(arena, model, tensor);
  char *bytes = UK_NEW(arena, char, (size_t)weight->bytes + 1);
  if (!uk_element_has_content(weight->stored) || !read_bytes(arena, model, weight, bytes)) return (uk_content){0};
  size_t width = uk_element_bits(weight->stored) / 8;
  int64_t *bits = UK_NEW(arena, int64_t, (size_t)weight->elements + 1);
  for (size_t i = 0; i < weight->elements; i++) bits[i] = (int64_t)uk_little_endian(bytes + i * width, width);
  uk_content stored = uk_content_from_bits(arena, weight->stored, bits, (uint32_t)weight->elements);
  return stored.integers && weight->stored != weight->type.element ? dequantized(arena, weight, stored) : stored;
}
