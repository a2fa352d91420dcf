/* Turns a written model's pieces into the parts of a Blob. Weights stay slices of the source, but a reordered graph
 * is a piece for every node, and a Blob of a million slices is unusable: short pieces are copied together. */
#include "base/joined.h"
#include "findings/report.h"
#include "js.h"

/* A read costs the same up to some tens of kilobytes, so ranges this close together share one. */
enum { WIDEST_GAP = 16 << 10, WINDOW_SIZE = 1 << 20 };

typedef struct copy {
  uint64_t offset;
  size_t length;
  char *destination;
} copy;

typedef struct gathering {
  const unknot_report *report;
  const unknot_source *model;
  uk_pieces pieces;
  double least_slice;
  uk_arena *arena;
  const unknot_source *joined; /* the model and its side files */
  UK_LIST(copy) copies;
} gathering;

static bool is_slice(const gathering *self, const unknot_piece *piece) {
  return !piece->bytes && (double)piece->length >= self->least_slice && piece->offset < self->model->length;
}

static int by_offset(const void *a, const void *b) {
  const copy *left = a, *right = b;
  return left->offset != right->offset ? UK_COMPARE(left->offset, right->offset)
                                       : UK_COMPARE(left->destination, right->destination);
}

static void require(const gathering *self, bool is_done) {
  uk_require(self->arena->job, is_done ? UNKNOT_OK : UNKNOT_IO_ERROR);
}

/* Where the group of neighbours that begins with copy `first` ends, and in `end`, where its bytes do. */
static uint32_t find_group(const gathering *self, uint32_t first, uint64_t *end) {
  const copy *copies = self->copies.at;
  uint64_t start = copies[first].offset;
  uint32_t next = first + 1;
  for (*end = start + copies[first].length; next < self->copies.count; next++) {
    uint64_t its_end = UK_MAX(*end, copies[next].offset + copies[next].length);
    if (copies[next].offset > *end + WIDEST_GAP || its_end - start > WINDOW_SIZE || its_end > self->model->length)
      break;
    *end = its_end;
  }
  return next;
}

/* Makes the copies in the order of the file, with one read for each group. */
static void make_copies(gathering *self) {
  UK_SORT(self->copies, by_offset);
  char *window = UK_NEW(self->arena, char, WINDOW_SIZE);
  const copy *copies = self->copies.at;
  for (uint32_t first = 0, next = 0; first < self->copies.count; first = next) {
    uint64_t start = copies[first].offset, end = 0;
    next = find_group(self, first, &end);
    bool is_alone = next == first + 1;
    char *into = is_alone ? copies[first].destination : window;
    require(self, self->joined->read(self->joined->context, start, into, (size_t)(end - start)));
    for (uint32_t i = first; i < next && !is_alone; i++)
      memcpy(copies[i].destination, window + (copies[i].offset - start), copies[i].length);
  }
}

/* Puts the new bytes in their places in `bytes`, and lists the copies that fill the rest. */
static void plan_copies(gathering *self, char *bytes) {
  UK_EACH_RECORD(unknot_piece, piece, self->pieces) {
    if (is_slice(self, piece)) continue;
    if (piece->bytes)
      memcpy(bytes, piece->bytes, (size_t)piece->length);
    else
      UK_PUSH(self->arena, self->copies, (copy){piece->offset, (size_t)piece->length, bytes});
    bytes += piece->length;
  }
}

static void pass_parts(const gathering *self, const char *bytes) {
  size_t run = 0;
  UK_EACH_RECORD(unknot_piece, piece, self->pieces) {
    if (!is_slice(self, piece)) {
      run += (size_t)piece->length;
      continue;
    }
    if (run > 0) require(self, uk_js_on_part(bytes, 0, (double)run));
    require(self, uk_js_on_part(NULL, (double)piece->offset, (double)piece->length));
    bytes += run;
    run = 0;
  }
  require(self, uk_js_on_part(bytes, 0, (double)run));
}

static void gather(uk_job *job, void *argument) {
  gathering *self = argument;
  self->arena = uk_arena_new(job);
  self->joined = &uk_joined_new(self->arena, self->model, &self->report->repacking)->source;
  uint64_t size = 1;
  UK_EACH_RECORD(unknot_piece, piece, self->pieces) size += is_slice(self, piece) ? 0 : piece->length;
  if (size > SIZE_MAX) uk_require(job, UNKNOT_OUT_OF_MEMORY);
  char *bytes = UK_NEW(self->arena, char, (size_t)size);
  plan_copies(self, bytes);
  make_copies(self);
  pass_parts(self, bytes);
}

unknot_status uk_js_gather(const unknot_report *report, const unknot_source *source, bool is_data, double least_slice,
                           unknot_error *error) {
  gathering self = {.report = report,
                    .model = source,
                    .pieces = is_data ? report->repacking.data : report->pieces,
                    .least_slice = least_slice};
  return self.pieces.at ? uk_run(gather, &self, error) : UNKNOT_OK;
}
