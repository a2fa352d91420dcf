#include "values/pass.h"

#include "values/stream.h"

enum {
#ifdef __wasm__
  PIECE_BYTES = 1024 * 1024, /* each read is a call into JavaScript, which costs a browser over a millisecond */
#else
  PIECE_BYTES = 256 * 1024, /* so that what was just read is still in the core's own cache */
#endif
  BATCH_BYTES = 64 * 1024 * 1024, /* between two reports of progress */
  BATCH_PIECES = 1024,
  SMALL_BYTES = 16 * 1024, /* that the source's window is likely to hold */
  MAX_WORKERS = 8          /* more would only wait for memory */
};

typedef struct reading {
  uk_storage storages[2];
  uint32_t key;
} reading;

typedef struct piece {
  const reading *of;
  uint64_t first;
  size_t count;
  const uk_storage *unreadable; /* set if a read failed, */
  uk_extent failed;             /* with that read */
} piece;

struct uk_pass {
  uk_arena *arena, *scratch;
  const uk_measure *measure;
  uk_deliver *deliver;
  void *context;
  char *result; /* of the tensor that is being read */
  char *buffers[MAX_WORKERS];
  UK_LIST(reading) large;
  uint64_t done, total; /* bytes of those */

  piece *pieces; /* the batch, */
  char *results; /* and a result for each */
  size_t piece_count, next_piece;
  uint64_t batch_bytes;
};

uk_pass *uk_pass_new(uk_job *job, const uk_measure *measure, uk_deliver *deliver, void *context) {
  uk_arena *arena = uk_arena_new(job);
  uk_pass *self = UK_NEW(arena, uk_pass, 1);
  *self = (uk_pass){.arena = arena,
                    .scratch = uk_arena_new(job),
                    .measure = measure,
                    .deliver = deliver,
                    .context = context,
                    .result = uk_alloc(arena, 1, measure->result_size)};
  return self;
}

static uint64_t bytes_of(const uk_storage *storage, uint64_t count) {
  return (count * uk_element_bits(storage->element) + 7) / 8;
}

static uint64_t bytes_of_all(const uk_pass *self, const uk_storage *storages, uint64_t count) {
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < self->measure->tensors; i++) bytes += bytes_of(&storages[i], count);
  return bytes;
}

/* How many elements the piece that starts at `first` has. */
static size_t piece_length(const uk_pass *self, const uk_storage *storages, uint64_t first) {
  uint32_t bits = 1;
  for (uint32_t i = 0; i < self->measure->tensors; i++) bits = UK_MAX(bits, uk_element_bits(storages[i].element));
  return (size_t)UK_MIN(storages->count - first, PIECE_BYTES * 8 / bits);
}

static void hand_over(uk_pass *self, uint32_t key, const char *obstacle) {
  self->deliver(self->context, key, self->result, obstacle);
  memset(self->result, 0, self->measure->result_size);
}

/* ---- From front to back ---- */

/* Returns false if a list has too few or too many numbers. */
static bool read_in_order(uk_pass *self, const uk_storage *storages) {
  uint32_t tensors = self->measure->tensors;
  uk_stream streams[2];
  char *buffers[2];
  uk_slice slice = {.storages = storages, .times = 1};
  for (uint32_t i = 0; i < tensors; i++) {
    streams[i] = uk_stream_of(self->scratch, &storages[i]);
    slice.bytes[i] = buffers[i] =
        UK_NEW(self->scratch, char, (size_t)bytes_of(&storages[i], piece_length(self, storages, 0)));
  }
  for (bool have_ended = false; slice.first < storages->count; slice.first += slice.count * slice.times) {
    slice.count = have_ended ? 1 : piece_length(self, storages, slice.first);
    if (have_ended) slice.times = storages->count - slice.first;
    have_ended = true;
    for (uint32_t i = 0; i < tensors; i++) {
      uk_stream_read(&streams[i], buffers[i], (size_t)bytes_of(&storages[i], slice.count));
      if (streams[i].has_ended && !storages[i].repeats_last) return false;
      have_ended &= streams[i].has_ended;
    }
    self->measure->take(self->result, &slice);
  }
  return uk_stream_fits(&streams[0]) && (tensors == 1 || uk_stream_fits(&streams[1]));
}

/* ---- In pieces ---- */

static void read_piece(const uk_pass *self, size_t index, char *buffer) {
  piece *part = &self->pieces[index];
  uk_slice slice = {.storages = part->of->storages, .first = part->first, .count = part->count, .times = 1};
  for (uint32_t i = 0; i < self->measure->tensors; i++) {
    const uk_storage *storage = &slice.storages[i];
    slice.bytes[i] = uk_fetch_bytes(storage, bytes_of(storage, slice.first), (size_t)bytes_of(storage, slice.count),
                                    buffer + (size_t)i * PIECE_BYTES, &part->failed);
    if (slice.bytes[i]) continue;
    part->unreadable = storage;
    return;
  }
  self->measure->take(self->results + index * self->measure->result_size, &slice);
}

/* Nothing here may fail the job, which would unwind another thread's stack. */
static void work_on_batch(void *pass, size_t worker) {
  uk_pass *self = pass;
  for (size_t index; (index = __atomic_fetch_add(&self->next_piece, 1, __ATOMIC_RELAXED)) < self->piece_count;)
    read_piece(self, index, self->buffers[worker]);
}

static size_t count_workers(const uk_pass *self) {
  enum { BYTES_FOR_A_THREAD = 2 * 1024 * 1024 };
  const unknot_source *first = &self->large.at->storages->model->source.from,
                      *last = &self->large.at->storages[self->measure->tensors - 1].model->source.from;
  /* The first source's threads may read the other only if it is of the same make. */
  if (!first->for_each || last->for_each != first->for_each || last->read != first->read ||
      last->read_side_file != first->read_side_file)
    return 1;
  return (size_t)UK_MIN(1 + self->batch_bytes / BYTES_FOR_A_THREAD, MAX_WORKERS);
}

static void run_workers(uk_pass *self) {
  const unknot_source *source = &self->large.at->storages->model->source.from;
  size_t workers = count_workers(self);
  for (size_t i = 0; i < workers; i++)
    if (!self->buffers[i]) self->buffers[i] = uk_alloc(self->arena, self->measure->tensors, PIECE_BYTES);
  self->next_piece = 0;
  if (workers > 1)
    source->for_each(source, workers, work_on_batch, self);
  else
    work_on_batch(self, 0);
}

static void report_progress(const uk_pass *self) {
  for (uint32_t i = 0; i < self->measure->tensors; i++) {
    const unknot_source *source = &self->large.at->storages[i].model->source.from;
    if (source->progress && !source->progress(source->context, self->done, self->total))
      uk_require(self->arena->job, UNKNOT_CANCELLED);
  }
}

static void read_batch(uk_pass *self) {
  size_t size = self->measure->result_size;
  memset(self->results, 0, self->piece_count * size);
  run_workers(self);
  for (size_t i = 0; i < self->piece_count; i++) {
    const piece *part = &self->pieces[i];
    if (part->unreadable) uk_fail_to_read(part->unreadable->model, part->failed);
    self->measure->merge(self->result, self->results + i * size);
    if (part->first + part->count == part->of->storages->count) hand_over(self, part->of->key, NULL);
  }
  self->done += self->batch_bytes;
  self->piece_count = 0;
  self->batch_bytes = 0;
  report_progress(self);
}

static void read_in_pieces(uk_pass *self) {
  self->pieces = UK_NEW(self->arena, piece, BATCH_PIECES);
  self->results = uk_alloc(self->arena, BATCH_PIECES, self->measure->result_size);
  report_progress(self);
  for (uint32_t i = 0; i < self->large.count; i++) {
    const reading *tensor = &self->large.at[i];
    for (uint64_t first = 0; first < tensor->storages->count;) {
      size_t count = piece_length(self, tensor->storages, first);
      self->pieces[self->piece_count++] = (piece){.of = tensor, .first = first, .count = count};
      self->batch_bytes += bytes_of_all(self, tensor->storages, count);
      first += count;
      if (self->piece_count == BATCH_PIECES || self->batch_bytes >= BATCH_BYTES) read_batch(self);
    }
  }
  if (self->piece_count > 0) read_batch(self);
}

static bool is_large(const uk_pass *self, const uk_storage *storages) {
  bool is_worth_it = false;
  for (uint32_t i = 0; i < self->measure->tensors; i++) {
    if (storages[i].form != UK_IN_EXTENTS || storages[i].count == 0) return false;
    is_worth_it |= storages[i].extents.at->side_file || uk_storage_size(&storages[i]) > SMALL_BYTES;
  }
  return is_worth_it;
}

static void put_off(uk_pass *self, const uk_storage *storages, uint32_t key) {
  reading tensor = {.key = key};
  for (uint32_t i = 0; i < self->measure->tensors; i++) {
    uk_storage *copy = &tensor.storages[i];
    *copy = storages[i];
    copy->extents.at = UK_NEW(self->arena, uk_extent, copy->extents.count);
    memcpy(copy->extents.at, storages[i].extents.at, copy->extents.count * sizeof(uk_extent));
  }
  UK_PUSH(self->arena, self->large, tensor);
  self->total += bytes_of_all(self, storages, storages->count);
}

void uk_pass_add(uk_pass *self, const uk_storage *storages, uint32_t key) {
  const char *obstacle = storages->obstacle ? storages->obstacle : storages[self->measure->tensors - 1].obstacle;
  if (obstacle)
    hand_over(self, key, obstacle);
  else if (is_large(self, storages))
    put_off(self, storages, key);
  else
    hand_over(self, key, read_in_order(self, storages) ? NULL : UK_VIOLATION_DATA);
  uk_arena_clear(self->scratch);
}

void uk_pass_finish(uk_pass *self) {
  if (self->large.count > 0) read_in_pieces(self);
  uk_arena_free(self->scratch);
  uk_arena_free(self->arena);
}
