/* Where the weights lie in the shards. TensorFlow.js joins all of those, and takes the manifest's weights from them one
 * after the other. */
#include "formats/tfjs/values/values.h"

#include "formats/tensorflow/side_files.h"
#include "formats/tensorflow/values/values.h"
#include "formats/tfjs/tfjs.h"
#include "values/stream.h"

typedef struct layout {
  uk_storage joined;    /* all the shards, as bytes. With an obstacle, no weight's place is certain */
  uint64_t *shard_ends; /* within `joined` */
  uint64_t *starts;     /* by weight, and then the end of the last */
} layout;

static void join_shards(layout *self, uk_store *store, const uk_tfjs_details *details) {
  uk_storage *joined = &self->joined;
  *joined = uk_storage_of(store->model, UK_UINT8, 0);
  for (uint32_t g = 0; g < details->groups.count; g++) {
    const uk_ids *paths = &details->groups.at[g].paths;
    for (uint32_t i = 0; i < paths->count && !joined->obstacle; i++) {
      const char *location =
          uk_tf_look_at(store->arena, store->model, uk_name_bytes(store->model, paths->at[i])).location;
      uk_stored_file file = {.obstacle = "a shard lies outside the model's folder"};
      if (location) file = uk_store_file(store, uk_bytes_of(location));
      joined->obstacle = file.obstacle;
      UK_PUSH(store->arena, joined->extents, (uk_extent){file.location, 0, file.size});
    }
  }
  self->shard_ends = UK_NEW(store->arena, uint64_t, joined->extents.count + 1);
  for (uint32_t i = 0; i < joined->extents.count; i++)
    self->shard_ends[i] = joined->count += joined->extents.at[i].length;
}

/* Each string has four bytes of length before it. Returns an offset past the shards if they do not hold them all. */
static uint64_t skip_strings(const layout *self, uint64_t at, uint64_t count) {
  char buffer[16 * 1024];
  uk_span held = {0};
  for (uint32_t length = 0; count > 0; count--, at += sizeof length + length) {
    if (at + sizeof length > self->joined.count) return self->joined.count + 1;
    if (at + sizeof length > held.end) {
      uk_extent failed;
      held = (uk_span){at, UK_MIN(at + sizeof buffer, self->joined.count)};
      if (!uk_fetch_bytes(&self->joined, at, (size_t)(held.end - at), buffer, &failed))
        uk_fail_to_read(self->joined.model, failed);
    }
    memcpy(&length, buffer + (at - held.start), sizeof length);
  }
  return at;
}

static const layout *layout_of(uk_store *store) {
  enum { PADDING = 4 };
  if (store->state) return store->state;
  const uk_tfjs_details *details = uk_tfjs_details_of(store->model);
  layout *self = store->state = UK_NEW(store->arena, layout, 1);
  self->starts = UK_NEW(store->arena, uint64_t, (size_t)details->weights.count + 1);
  join_shards(self, store, details);
  uint64_t at = 0, size = self->joined.count;
  for (uint32_t i = 0; i < details->weights.count && !self->joined.obstacle && at <= size; i++) {
    const uk_tfjs_weight *weight = &details->weights.at[i];
    if (weight->fault) self->joined.obstacle = "an entry of the manifest cannot be decoded";
    self->starts[i + 1] = at =
        weight->type.element == UK_STRING ? skip_strings(self, at, weight->elements) : at + weight->bytes;
  }
  if (!self->joined.obstacle && (at > size || size - at >= PADDING))
    self->joined.obstacle = "the shards do not add up to the manifest's weights";
  return self;
}

static void store_in_shards(uk_storage *self, uk_arena *arena, const layout *all, uk_span span) {
  uint32_t shard = 0;
  for (uint32_t end = all->joined.extents.count; shard < end;) {
    uint32_t middle = shard + (end - shard) / 2;
    if (all->shard_ends[middle] <= span.start)
      shard = middle + 1;
    else
      end = middle;
  }
  for (; span.start < span.end; shard++) {
    uk_extent whole = all->joined.extents.at[shard];
    uint64_t left = all->shard_ends[shard] - span.start, length = UK_MIN(left, span.end - span.start);
    if (length > 0) UK_PUSH(arena, self->extents, (uk_extent){whole.side_file, whole.length - left, length});
    span.start += length;
  }
}

static uk_storage locate(uk_store *store, uk_arena *arena, const uk_tensor *tensor, uint32_t node) {
  uk_model *model = store->model;
  if (node == UK_NONE || model->nodes.at[node].role != UK_ROLE_CONSTANT)
    return uk_tf_locate(store, arena, tensor, node);
  const layout *all = layout_of(store);
  uint32_t place = uk_name_marked(&uk_tfjs_details_of(model)->places, model->nodes.at[node].name);
  if (all->joined.obstacle || !place)
    return (uk_storage){.model = model,
                        .obstacle = all->joined.obstacle ? all->joined.obstacle : "the manifest has no entry for it"};
  const uk_tfjs_weight *weight = &uk_tfjs_details_of(model)->weights.at[place - 1];
  uk_span span = {all->starts[place - 1], all->starts[place]};
  uk_storage self = uk_storage_of(model, weight->stored, weight->elements);
  if (self.holds_strings) self.count = span.end - span.start;
  self.is_affine = weight->stored != weight->type.element && weight->stored != UK_FLOAT16;
  self.rounds = self.is_affine && weight->type.element == UK_INT32;
  self.scale = self.is_affine ? weight->scale : 0;
  self.offset = self.is_affine ? weight->least : 0;
  store_in_shards(&self, arena, all, span);
  return self;
}

const uk_value_ops uk_tfjs_values = {UK_TF_VALUE_HOOKS, .locate = locate};
