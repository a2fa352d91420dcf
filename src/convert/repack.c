#include "convert/repack.h"

/* Runtimes map a tensor if it begins at a page. On Windows it must begin at 64 KiB, which only large ones are worth. */
enum { PAGE_BYTES = 4096, GRANULE_BYTES = 65536, LARGE_TENSOR_BYTES = 1 << 20 };

static bool is_plain_location(const char *location) {
  if (!*location || strpbrk(location, "\\:") || strstr(location, "..") || location[strlen(location) - 1] == '/')
    return false;
  for (const char *rest = location; *rest;) {
    uk_bytes name = uk_take_part(&rest, '/');
    if (name.length == 0 || uk_bytes_are(name, ".")) return false;
  }
  return uk_is_utf8(uk_bytes_of(location));
}

void uk_require_repack_options(uk_job *job, const unknot_convert_options *options) {
  if (!options->external_data) return;
  if (options->embed_data)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the weights can be embedded or made external, but not both");
  if (!is_plain_location(options->external_data))
    uk_fail(job, UNKNOT_INVALID_ARGUMENT,
            "\"%s\" cannot name the external data: give a name in the written model's folder, such as weights.bin or "
            "data/weights.bin, with no backslash, colon or two dots",
            uk_show(uk_arena_new(job), uk_bytes_of(options->external_data)));
}

static bool refuse(uk_repack *self, const uk_external *tensor, const char *reason, const char *help) {
  uk_diagnosis *diagnosis = self->conversion->diagnosis;
  uk_finding *finding = uk_conversion_refuse(
      self->conversion, tensor->scope,
      uk_format(diagnosis->arena, "the data of %s cannot be moved: its side file %s %s",
                uk_quote(diagnosis, tensor->tensor), uk_quote(diagnosis, tensor->location), reason));
  if (finding) finding->help = help;
  return false;
}

/* Puts a tensor's side file after the others. A link out of the folder could lead to any of the user's files. */
static bool add_part(uk_repack *self, const uk_external *tensor) {
  const unknot_source *source = &self->conversion->draft.original->source.from;
  unknot_report *report = self->conversion->log.report;
  uk_side_part part = {uk_bytes_copy(report->arena, uk_name_bytes(self->conversion->draft.model, tensor->path)).at, 0,
                       0};
  unknot_side_file_kind kind = source->side_file && source->read_side_file
                                   ? source->side_file(source->context, part.location, &part.length)
                                   : UNKNOT_SIDE_FILE_UNKNOWN;
  if (kind == UNKNOT_SIDE_FILE_LINKED_OUT)
    return refuse(self, tensor, "is behind a symbolic link out of the model's folder",
                  "If that is the right file, copy it in the link's place, as 'cp -L' does.");
  if (kind != UNKNOT_SIDE_FILE_REGULAR && kind != UNKNOT_SIDE_FILE_LINKED && kind != UNKNOT_SIDE_FILE_HARD_LINKED)
    return refuse(self, tensor, "cannot be read", "Give the model by its path, with its side files beside it.");
  uint32_t count = self->result->parts.count;
  uk_side_part last = count > 0 ? self->result->parts.at[count - 1] : (uk_side_part){.length = source->length};
  part.start = last.start + last.length + 1;
  UK_PUSH(report->arena, self->result->parts, part);
  uk_name_mark(&self->parts, tensor->path, count + 1);
  return true;
}

static const uk_side_part *part_of(const uk_repack *self, const uk_external *tensor) {
  return &self->result->parts.at[uk_name_marked(&self->parts, tensor->path) - 1];
}

/* A fault in a tensor that nothing reads is only a warning, and so has come this far. */
static bool add_parts(uk_repack *self) {
  UK_EACH_RECORD(uk_external, tensor, self->conversion->draft.model->externals) {
    const char *help = "The external-data finding says what is wrong with it.";
    if (tensor->fault != UK_EXTERNAL_SOUND) return refuse(self, tensor, "is wrongly described", help);
    if (!uk_name_marked(&self->parts, tensor->path) && !add_part(self, tensor)) return false;
    if (tensor->offset + tensor->size > part_of(self, tensor)->length)
      return refuse(self, tensor, "is too short", help);
  }
  return true;
}

/* Puts the draft on the joined files, and has the edits see the side files as a tail of the model, which they drop. */
static void join(uk_repack *self) {
  uk_draft *draft = &self->conversion->draft;
  const unknot_source *original = &draft->original->source.from;
  const unknot_source *whole = draft->base =
      &uk_joined_new(uk_arena_new(self->round.arena->job), original, self->result)->source;
  if (draft->arena) {
    uk_pieces pieces = {0};
    UK_EACH_RECORD(unknot_piece, piece, draft->spliced->pieces) UK_PUSH(draft->arena, pieces, *piece);
    if (whole->length > original->length)
      UK_PUSH(draft->arena, pieces, (unknot_piece){NULL, original->length, whole->length - original->length});
    draft->spliced = uk_spliced_new(draft->arena, whole, pieces);
    whole = &draft->spliced->source;
  }
  uk_source *source = self->round.edits.source = UK_NEW(self->round.arena, uk_source, 1);
  uk_source_init(source, self->round.arena, whole);
  uk_span tail = {draft->model->source.from.length, whole->length};
  if (tail.end > tail.start) uk_edit_replace(&self->round.edits, tail, uk_bytes_of(""));
}

bool uk_repack_begin(uk_repack *self, uk_conversion *conversion) {
  unknot_report *report = conversion->log.report;
  *self = (uk_repack){.conversion = conversion, .round = uk_conversion_round(conversion), .result = &report->repacking};
  self->parts.arena = self->round.arena;
  uk_names_init(&self->stored, self->round.arena);
  if (!add_parts(self)) return false;
  join(self);
  return true;
}

uk_span uk_repack_locate(const uk_repack *self, const uk_external *tensor) {
  const uk_draft *draft = &self->conversion->draft;
  uint64_t start =
      part_of(self, tensor)->start - draft->original->source.from.length + draft->model->source.from.length;
  return (uk_span){start + tensor->offset, start + tensor->offset + tensor->size};
}

static void append(uk_repack *self, unknot_piece piece) {
  if (piece.length > 0) UK_PUSH(self->conversion->log.report->arena, self->result->data, piece);
  self->data_length += piece.length;
}

uint64_t uk_repack_store(uk_repack *self, uk_span span, uk_bytes bytes) {
  const uk_draft *draft = &self->conversion->draft;
  uk_arena *arena = self->conversion->log.report->arena;
  uk_name known = bytes.at ? 0 : uk_intern(&self->stored, (uk_bytes){(const char *)&span, sizeof span});
  if (known && known <= self->offsets.count) return self->offsets.at[known - 1];

  unknot_piece data = {bytes.at, span.start, bytes.at ? bytes.length : span.end - span.start};
  uint64_t alignment = data.length >= LARGE_TENSOR_BYTES ? GRANULE_BYTES : PAGE_BYTES;
  if (!self->zeros) self->zeros = UK_NEW(arena, char, GRANULE_BYTES);
  append(self, (unknot_piece){self->zeros, 0, (alignment - self->data_length % alignment) % alignment});
  uint64_t offset = self->data_length;
  if (known) UK_PUSH(self->round.arena, self->offsets, offset);
  uk_pieces pieces = {&data, 1, 1};
  if (draft->arena && !bytes.at) pieces = uk_spliced_flatten(draft->spliced, arena, pieces);
  UK_EACH_RECORD(unknot_piece, piece, pieces) append(self, *piece);
  return offset;
}

static void log_move(uk_repack *self) {
  uk_arena *arena = self->round.arena;
  const char *file = self->result->data_file;
  const char *amount =
      uk_format(arena, "%s, %s,", uk_counted(arena, self->tensors, "tensor"), uk_counted(arena, self->bytes, "byte"));
  if (!uk_count_change(&self->round)) return;
  uk_log_change(&self->round, file ? "external-data" : "embed-data", UK_ASKED_FOR, 0,
                file ? uk_format(arena, "moved %s to %s", amount, uk_show(arena, uk_bytes_of(file)))
                     : uk_format(arena, "moved %s into the model's file", amount));
}

static void refuse_size(uk_conversion *conversion, uint64_t length) {
  uk_arena *arena = conversion->diagnosis->arena;
  uk_finding *finding =
      uk_conversion_refuse(conversion, 0,
                           uk_format(arena, "the model's file would have %s or more, and protobuf stops at 2 GiB",
                                     uk_counted(arena, length, "byte")));
  if (finding && conversion->options.embed_data)
    finding->help = "A model of this size needs its weights in a side file. They can be gathered in a single one.";
}

void uk_repack_finish(uk_repack *self) {
  uk_conversion *conversion = self->conversion;
  unknot_report *report = conversion->log.report;
  if (conversion->options.embed_data && self->bytes > UK_MAX_PROTOBUF) {
    refuse_size(conversion, self->bytes);
    return;
  }
  if (self->data_length > 0)
    self->result->data_file = uk_bytes_copy(report->arena, uk_bytes_of(conversion->options.external_data)).at;
  else if (conversion->options.external_data)
    uk_report_add_notice(report, UNKNOT_NOTE, "No tensor is large enough to be moved out, so there is no side file.");
  if (self->tensors > 0) log_move(self);
  uk_conversion_advance(conversion, &self->round);
  uint64_t length = conversion->draft.model->source.from.length;
  if (length > UK_MAX_PROTOBUF) refuse_size(conversion, length);
}
