#include "base/joined.h"

const uk_side_part *uk_side_part_at(const uk_repacking *self, uint64_t offset) {
  uint32_t low = 0, high = self->parts.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (self->parts.at[middle].start + self->parts.at[middle].length <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low < self->parts.count ? &self->parts.at[low] : NULL;
}

/* Reads as much as lies in one file or gap, and returns how much that is; 0 on failure. */
static size_t read_some(const uk_joined *self, uint64_t offset, char *buffer, size_t length) {
  const unknot_source *model = self->model;
  if (offset < model->length) {
    length = (size_t)UK_MIN(length, model->length - offset);
    if (model->bytes) memcpy(buffer, (const char *)model->bytes + offset, length);
    return model->bytes || model->read(model->context, offset, buffer, length) ? length : 0;
  }
  const uk_side_part *part = uk_side_part_at(self->repacking, offset);
  if (!part || offset < part->start) {
    *buffer = 0;
    return 1;
  }
  length = (size_t)UK_MIN(length, part->start + part->length - offset);
  return model->read_side_file &&
                 model->read_side_file(model->context, part->location, offset - part->start, buffer, length)
             ? length
             : 0;
}

static bool read_joined(void *context, uint64_t offset, void *buffer, size_t length) {
  for (size_t done = 0, count = 0; done < length; done += count) {
    count = read_some(context, offset + done, (char *)buffer + done, length - done);
    if (count == 0) return false;
  }
  return true;
}

static bool pass_progress(void *context, uint64_t done, uint64_t total) {
  const unknot_source *model = ((const uk_joined *)context)->model;
  return model->progress(model->context, done, total);
}

/* Once the weights have moved, the model needs no side file but the new one. */
static unknot_side_file_kind show_data_file(void *context, const char *location, uint64_t *size) {
  const uk_repacking *repacking = ((const uk_joined *)context)->repacking;
  if (!repacking->data_file || strcmp(location, repacking->data_file) != 0) return UNKNOT_SIDE_FILE_UNKNOWN;
  *size = uk_pieces_length(repacking->data);
  return UNKNOT_SIDE_FILE_REGULAR;
}

const uk_joined *uk_joined_new(uk_arena *arena, const unknot_source *model, const uk_repacking *repacking) {
  uk_joined *self = UK_NEW(arena, uk_joined, 1);
  const uk_side_part *last = repacking->parts.count > 0 ? &repacking->parts.at[repacking->parts.count - 1] : NULL;
  *self = (uk_joined){.model = model, .repacking = repacking};
  self->source = (unknot_source){.struct_size = sizeof self->source,
                                 .name = model->name,
                                 .length = last ? last->start + last->length : model->length,
                                 .context = self,
                                 .read = read_joined,
                                 .progress = model->progress ? pass_progress : NULL,
                                 .side_file = show_data_file};
  return self;
}
