/* The index is a sorted table in LevelDB's layout: blocks of entries, then a block that lists those, then a footer that
 * points to it. The entry with the empty key is the header, and each other is a tensor. */
#include "formats/tensorflow/checkpoint.h"

#include "formats/tensorflow/tensorflow.h"
#include "wire/numbers.h"

#include <stdlib.h>

enum {
  FOOTER_BYTES = 48,
  TRAILER_BYTES = 5, /* of a block: its compression and its checksum */
  LARGEST_BLOCK = 64 << 20,
  MOST_SHARDS = 100000,
  LONGEST_KEY = 512 /* of a tensor whose shape is kept */
};

struct uk_tf_saved_tensor {
  uk_bytes key;
  uk_type type;
};

typedef struct reader {
  uk_arena *arena, *scratch;
  const uk_model *model;
  uk_side_file index;
  uk_tf_checkpoint *result;
  char key[LONGEST_KEY]; /* the start of the last that was read, */
  uint64_t key_length;   /* and its whole length */
} reader;

static _Noreturn void damaged(const reader *self, const char *fault) {
  self->result->damage = fault;
  uk_fail(self->arena->job, UNKNOT_UNREADABLE, "%s", fault);
}

static _Noreturn void give_up(reader *self) {
  self->result->damage = NULL;
  uk_fail(self->arena->job, UNKNOT_UNREADABLE, "the index was not read");
}

static uk_bytes read_range(reader *self, uk_arena *arena, uint64_t offset, size_t length) {
  const unknot_source *source = &self->model->source.from;
  char *bytes = UK_NEW(arena, char, length);
  if (!source->read_side_file || !source->read_side_file(source->context, self->index.location, offset, bytes, length))
    give_up(self);
  return (uk_bytes){bytes, length};
}

static uint64_t take_varint(const reader *self, uk_bytes *rest) {
  uint64_t value = 0;
  for (size_t i = 0; i < rest->length && 7 * i < 64; i++) {
    value |= (uint64_t)(rest->at[i] & 0x7f) << 7 * i;
    if (rest->at[i] & 0x80) continue;
    *rest = uk_bytes_from(*rest, i + 1);
    return value;
  }
  damaged(self, "a number in it is broken");
}

/* CRC-32C, rotated and offset as LevelDB stores it. */
static uint32_t masked_checksum(uk_bytes bytes) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < bytes.length; i++) {
    crc ^= (unsigned char)bytes.at[i];
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0x82f63b78U : 0);
  }
  crc = ~crc;
  return (crc >> 15 | crc << 17) + 0xa282ead8U;
}

/* The entries of the block that `handle` points to. It lies after *end, which moves past it. */
static uk_bytes read_block(reader *self, uk_arena *arena, uk_bytes handle, uint64_t *end) {
  uint64_t offset = take_varint(self, &handle), length = take_varint(self, &handle);
  if (offset < *end || offset > self->index.size || length > self->index.size - offset ||
      self->index.size - offset - length < TRAILER_BYTES)
    damaged(self, "it points to a block that is not in the file");
  if (length > LARGEST_BLOCK) give_up(self);
  *end = offset + length + TRAILER_BYTES;
  uk_bytes block = read_range(self, arena, offset, (size_t)length + TRAILER_BYTES);
  block.length = (size_t)length;
  if (masked_checksum((uk_bytes){block.at, block.length + 1}) != uk_little_endian(block.at + block.length + 1, 4))
    damaged(self, "a block does not match its checksum");
  if (block.at[block.length]) give_up(self); /* compressed, which TensorFlow's writer does not do */
  /* A block ends with a list of offsets, and their number. */
  uint64_t tail = block.length < 4 ? UINT64_MAX : 4 * (uk_little_endian(block.at + block.length - 4, 4) + 1);
  if (tail > block.length) damaged(self, "a block is malformed");
  return (uk_bytes){block.at, block.length - (size_t)tail};
}

/* A key begins with some of the one before it. Gives the value. */
static uk_bytes take_entry(reader *self, uk_bytes *block) {
  uint64_t shared = take_varint(self, block), own = take_varint(self, block), length = take_varint(self, block);
  if (own > block->length || length > block->length - own) damaged(self, "an entry runs past the end of its block");
  if (shared < LONGEST_KEY) memcpy(self->key + shared, block->at, (size_t)UK_MIN(own, LONGEST_KEY - shared));
  self->key_length = UK_MIN(shared, LONGEST_KEY + 1) + own;
  uk_bytes value = {block->at + own, (size_t)length};
  *block = uk_bytes_from(*block, (size_t)(own + length));
  return value;
}

static void read_header(reader *self, uk_cursor header) {
  uk_field shards = {0};
  uk_find_last(header, TF_BUNDLE_SHARD_COUNT, &shards);
  if (self->result->shard_ends || shards.varint > MOST_SHARDS) damaged(self, "its header is malformed");
  self->result->shard_count = (uint32_t)shards.varint;
  self->result->shard_ends = UK_NEW(self->arena, uint64_t, self->result->shard_count + 1);
}

static void read_tensor(reader *self, uk_cursor entry) {
  uint64_t shard = 0, offset = 0, size = 0;
  uk_type type = {.kind = UK_TENSOR};
  for (uk_field field; uk_next(&entry, &field);) {
    if (field.tag == TF_BUNDLE_ENTRY_TYPE) type.element = uk_tf_type(field.varint).element;
    if (field.tag == TF_BUNDLE_ENTRY_SHAPE) uk_tf_read_shape(self->arena, uk_enter(&entry, &field), &type);
    if (field.tag == TF_BUNDLE_ENTRY_SHARD) shard = field.varint;
    if (field.tag == TF_BUNDLE_ENTRY_OFFSET) offset = field.varint;
    if (field.tag == TF_BUNDLE_ENTRY_SIZE) size = field.varint;
  }
  if (self->key_length <= LONGEST_KEY)
    UK_PUSH(
        self->arena, self->result->tensors,
        (struct uk_tf_saved_tensor){uk_bytes_copy(self->arena, (uk_bytes){self->key, (size_t)self->key_length}), type});
  if (size == 0) return; /* empty, or stored in slices that have entries of their own */
  if (shard >= self->result->shard_count || offset > INT64_MAX || size > INT64_MAX)
    damaged(self, "it puts a tensor in a place that cannot exist");
  self->result->shard_ends[shard] = UK_MAX(self->result->shard_ends[shard], offset + size);
  struct uk_tf_checkpoint_total *total = &self->result->totals[type.element];
  total->tensors++;
  total->bytes += size;
  total->elements += UK_MIN(uk_element_count(type), 2 * size);
}

static void read_entries(reader *self, uk_bytes block) {
  while (block.length > 0) {
    uk_bytes value = take_entry(self, &block);
    uk_source source = {0};
    uk_source_init(&source, self->scratch,
                   &(unknot_source){.struct_size = sizeof(unknot_source), .bytes = value.at, .length = value.length});
    (self->key_length > 0 ? read_tensor : read_header)(self, (uk_cursor){.source = &source, .end = value.length});
  }
}

static void read_table(uk_job *job, void *argument) {
  reader *self = argument;
  if (self->index.size < FOOTER_BYTES) damaged(self, self->index.size ? "it is cut short" : "it is empty");
  uk_bytes footer = read_range(self, self->scratch, self->index.size - FOOTER_BYTES, FOOTER_BYTES);
  if (uk_little_endian(footer.at + FOOTER_BYTES - 8, 8) != 0xdb4775248b80fb57U)
    damaged(self, "it does not end as an index does, so it is cut short or another kind of file");
  (void)take_varint(self, &footer); /* the place of a block that TensorFlow leaves empty */
  (void)take_varint(self, &footer);
  uint64_t end = 0;
  uk_arena *lasting = uk_arena_new(job);
  uk_bytes blocks = read_block(self, lasting, footer, &end);
  for (end = 0; blocks.length > 0; uk_arena_clear(self->scratch)) {
    read_entries(self, read_block(self, self->scratch, take_entry(self, &blocks), &end));
  }
  uk_arena_free(lasting);
  if (!self->result->shard_ends) damaged(self, "it has no header");
}

const uk_tf_checkpoint *uk_tf_read_checkpoint(uk_arena *arena, const uk_model *model, uk_side_file index) {
  reader self = {arena, uk_arena_new(arena->job), model, index, .result = UK_NEW(arena, uk_tf_checkpoint, 1)};
  self.result->damage = "an entry does not parse"; /* unless the reader says otherwise */
  self.result->is_read = uk_try(arena->job, read_table, &self);
  if (self.result->is_read) self.result->damage = NULL;
  uk_arena_free(self.scratch);
  return self.result;
}

static int compare_keys(const void *key, const void *tensor) {
  return uk_bytes_compare(*(const uk_bytes *)key, ((const struct uk_tf_saved_tensor *)tensor)->key);
}

uk_type uk_tf_saved_type(const uk_tf_checkpoint *self, uk_bytes key) {
  const struct uk_tf_saved_tensor *found =
      self->tensors.at ? bsearch(&key, self->tensors.at, self->tensors.count, sizeof *found, compare_keys) : NULL;
  return found ? found->type : (uk_type){0};
}
