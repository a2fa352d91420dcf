/* Turns a written model's pieces into the parts of a Blob. Weights stay slices of the source, but a reordered graph
 * is a piece for every node, and a Blob of a million slices is unusable: short pieces are copied together. */
#include "js.h"

#include <stdlib.h>
#include <string.h>

/* A read costs the same up to some tens of kilobytes, so ranges this close together share one. */
enum { WIDEST_GAP = 16 << 10, WINDOW_SIZE = 1 << 20 };

typedef struct copy {
  uint64_t offset;
  size_t length;
  char *destination;
} copy;

static bool is_slice(const unknot_piece *piece, double least_slice) {
  return !piece->bytes && (double)piece->length >= least_slice;
}

static int by_offset(const void *a, const void *b) {
  uint64_t left = ((const copy *)a)->offset;
  uint64_t right = ((const copy *)b)->offset;
  return (left > right) - (left < right);
}

static bool read_source(const unknot_source *source, uint64_t offset, char *buffer, size_t length) {
  if (!source->bytes) return source->read(source->context, offset, buffer, length);
  memcpy(buffer, (const char *)source->bytes + offset, length);
  return true;
}

/* Makes the copies in the order of the file, with one read for each group of neighbours. */
static bool make_copies(const unknot_source *source, copy *copies, size_t count, char *window) {
  qsort(copies, count, sizeof *copies, by_offset);
  for (size_t first = 0, next = 0; first < count; first = next) {
    uint64_t start = copies[first].offset;
    uint64_t end = start + copies[first].length;
    for (next = first + 1; next < count && copies[next].offset <= end + WIDEST_GAP; next++) {
      uint64_t its_end = copies[next].offset + copies[next].length;
      if (its_end - start > WINDOW_SIZE || end - start > WINDOW_SIZE) break;
      if (its_end > end) end = its_end;
    }
    bool is_alone = next == first + 1;
    if (!read_source(source, start, is_alone ? copies[first].destination : window, (size_t)(end - start))) return false;
    for (size_t i = first; i < next && !is_alone; i++)
      memcpy(copies[i].destination, window + (copies[i].offset - start), copies[i].length);
  }
  return true;
}

/* Puts the new bytes in their places in `bytes`, and lists the copies that fill the rest. Returns their number. */
static size_t plan_copies(const unknot_piece *pieces, size_t count, double least_slice, char *bytes, copy *copies) {
  size_t copy_count = 0;
  for (const unknot_piece *piece = pieces; piece < pieces + count; piece++) {
    if (is_slice(piece, least_slice)) continue;
    if (piece->bytes)
      memcpy(bytes, piece->bytes, (size_t)piece->length);
    else
      copies[copy_count++] = (copy){piece->offset, (size_t)piece->length, bytes};
    bytes += piece->length;
  }
  return copy_count;
}

static bool pass_parts(const unknot_piece *pieces, size_t count, double least_slice, const char *bytes) {
  size_t run = 0;
  for (const unknot_piece *piece = pieces; piece < pieces + count; piece++) {
    if (!is_slice(piece, least_slice)) {
      run += (size_t)piece->length;
      continue;
    }
    if (run > 0 && !uk_js_on_part(bytes, 0, (double)run)) return false;
    if (!uk_js_on_part(NULL, (double)piece->offset, (double)piece->length)) return false;
    bytes += run;
    run = 0;
  }
  return uk_js_on_part(bytes, 0, (double)run);
}

unknot_status uk_js_gather(const unknot_report *report, const unknot_source *source, double least_slice) {
  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  if (!pieces) return UNKNOT_OK;
  uint64_t size = WINDOW_SIZE;
  for (size_t i = 0; i < count; i++) size += is_slice(&pieces[i], least_slice) ? 0 : pieces[i].length;

  char *window = size <= SIZE_MAX ? malloc((size_t)size) : NULL;
  copy *copies = calloc(count + 1, sizeof *copies);
  unknot_status status = UNKNOT_OUT_OF_MEMORY;
  if (window && copies) {
    char *bytes = window + WINDOW_SIZE;
    bool done = make_copies(source, copies, plan_copies(pieces, count, least_slice, bytes, copies), window) &&
                pass_parts(pieces, count, least_slice, bytes);
    status = done ? UNKNOT_OK : UNKNOT_IO_ERROR;
  }
  free(window);
  free(copies);
  return status;
}
