/* The step of convert that embeds the tensors' data, or moves it to one side file. */
#include "convert/repack.h"
#include "formats/onnx/convert.h"
#include "formats/onnx/onnx.h"
#include "wire/message.h"
#include "wire/numbers.h"

#include <inttypes.h>

enum { SMALLEST_MOVED_BYTES = 1024, EXTERNAL = 1 /* a data_location */ };

static bool says_where_data_is(const uk_field *field) {
  uint32_t number = uk_field_number(field);
  return (number >= ONNX_TENSOR_FLOATS >> 3 && number <= ONNX_TENSOR_UINT64S >> 3 && number != ONNX_TENSOR_NAME >> 3) ||
         field->tag == ONNX_TENSOR_EXTERNAL_DATA || field->tag == ONNX_TENSOR_DATA_LOCATION;
}

/* Puts `fields` and then `data` in the place of the fields that hold a tensor's data or say where it is. */
static void replace_data(uk_repack *self, uk_span tensor, const uk_text *fields, uk_span data) {
  uk_edits *edits = &self->round.edits;
  uint32_t first = edits->list.count;
  uk_cursor cursor = uk_open_at(&self->round.model->source, tensor, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (!says_where_data_is(&field)) continue;
    uk_edit *last = edits->list.count > first ? &edits->list.at[edits->list.count - 1] : NULL;
    if (last && last->place.end == field.span.start)
      last->place.end = field.span.end;
    else
      uk_edit_replace(edits, field.span, last ? uk_bytes_of("") : uk_text_bytes(fields));
  }
  edits->list.at[first].moved = data;
}

static void embed(uk_repack *self, uk_span tensor, uk_span data) {
  uk_text fields = {.arena = self->round.arena};
  uk_put_varint(&fields, ONNX_TENSOR_RAW_DATA);
  uk_put_varint(&fields, data.end - data.start);
  replace_data(self, tensor, &fields, data);
  self->tensors++;
  self->bytes += data.end - data.start;
}

static void put_entry(uk_text *fields, const char *key, const char *value) {
  uk_text entry = {.arena = fields->arena};
  uk_put_bytes_field(&entry, ONNX_PAIR_KEY, uk_bytes_of(key));
  uk_put_bytes_field(&entry, ONNX_PAIR_VALUE, uk_bytes_of(value));
  uk_put_bytes_field(fields, ONNX_TENSOR_EXTERNAL_DATA, uk_text_bytes(&entry));
}

static void move_out(uk_repack *self, uk_span tensor, uk_span data, uk_bytes bytes) {
  uint64_t length = bytes.at ? bytes.length : data.end - data.start;
  uk_text fields = {.arena = self->round.arena};
  put_entry(&fields, "location", self->conversion->options.external_data);
  put_entry(&fields, "offset", uk_format(fields.arena, "%" PRIu64, uk_repack_store(self, data, bytes)));
  put_entry(&fields, "length", uk_format(fields.arena, "%" PRIu64, length));
  uk_put_varint(&fields, ONNX_TENSOR_DATA_LOCATION);
  uk_put_varint(&fields, EXTERNAL);
  replace_data(self, tensor, &fields, (uk_span){0});
  self->tensors++;
  self->bytes += length;
}

/* ---- Tensors in the model's file ---- */

/* The one field that holds the data just as a side file does, if there is one. */
static bool find_raw_data(uk_source *source, const uk_tensor *tensor, uint64_t size, uk_field *field) {
  uint32_t tag = uk_onnx_data_tag(tensor->type.element);
  if (!tensor->has_raw_data && (tag & 7) == UK_WIRE_VARINT) return false;
  return uk_find_last(uk_open_at(source, tensor->span, NULL),
                      tensor->has_raw_data ? ONNX_TENSOR_RAW_DATA : UK_PACKED(tag), field) &&
         field->value.end - field->value.start == size && tensor->data_length == size;
}

static void put_little_endian(uk_text *out, uint64_t bits, uint32_t width) {
  for (uint32_t i = 0; i < width; i++) UK_PUSH(out->arena, *out, (char)(bits >> 8 * i));
}

/* A list of numbers as raw data, which has to be held in memory. An entry of a type under 8 bits is a whole byte. */
static uk_bytes make_raw_data(uk_repack *self, const uk_tensor *tensor) {
  uk_source *source = &self->round.model->source;
  uint32_t tag = uk_onnx_data_tag(tensor->type.element), width = UK_MAX(uk_element_bits(tensor->type.element) / 8, 1);
  uk_text raw = {.arena = self->conversion->log.report->arena};
  uk_cursor cursor = uk_open_at(source, tensor->span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (!uk_field_repeats(&field, tag)) continue;
    if ((tag & 7) != UK_WIRE_VARINT) {
      uint32_t length = (uint32_t)(field.value.end - field.value.start);
      UK_RESERVE(raw.arena, raw, length);
      uk_source_copy(source, field.value, raw.at + raw.count);
      raw.count += length;
    } else if (field.tag == tag) {
      put_little_endian(&raw, field.varint, width);
    } else {
      for (uk_cursor packed = uk_open(source, &field, NULL); packed.at < packed.end;)
        put_little_endian(&raw, uk_read_varint(&packed), width);
    }
  }
  return uk_text_bytes(&raw);
}

/* Shape inference, ONNX Runtime's too, reads no side file, so what may be a list of sizes stays. */
static bool may_be_sizes(uk_type type) {
  return (type.element == UK_INT64 || type.element == UK_INT32) && type.rank <= 1 &&
         uk_element_count(type) <= UK_MAX_CONTENT;
}

static void move_if_large(uk_repack *self, uk_arena *scratch, uk_ref definition) {
  uk_model *model = self->round.model;
  uk_tensor tensor;
  uk_arena_clear(scratch);
  if (!uk_constant_of(scratch, model, definition, &tensor) || tensor.is_external || tensor.attribute) return;
  uint64_t count = uk_element_count(tensor.type), size = (count * uk_element_bits(tensor.type.element) + 7) / 8;
  if (tensor.type.kind != UK_TENSOR || count > UINT64_MAX / 256 || size < SMALLEST_MOVED_BYTES ||
      may_be_sizes(tensor.type))
    return;
  uk_field field;
  if (find_raw_data(&model->source, &tensor, size, &field)) {
    move_out(self, tensor.span, field.value, (uk_bytes){0});
  } else if (!tensor.has_raw_data && size <= UK_MAX_PROTOBUF && tensor.data_length <= UK_MAX_PROTOBUF) {
    uk_bytes raw = make_raw_data(self, &tensor);
    if (raw.length == size) move_out(self, tensor.span, (uk_span){0}, raw);
  }
}

/* onnx.load does not fetch the data of training graphs, nor that of initializers in a function's subgraphs. */
static void move_large_tensors(uk_repack *self) {
  const uk_model *model = self->round.model;
  uk_arena *scratch = uk_arena_new(self->round.arena->job);
  UK_EACH_RECORD(uk_scope, scope, model->scopes) {
    if (scope->is_training || model->scopes.at[scope->root].kind == UK_SCOPE_FUNCTION) continue;
    UK_EACH_VALUE(v, scope) {
      if (model->values.at[v].kind == UK_VALUE_INITIALIZER) move_if_large(self, scratch, v | UK_VALUE_BIT);
    }
    UK_EACH_NODE(n, scope) {
      const uk_node *node = &model->nodes.at[n];
      if (node->role == UK_ROLE_CONSTANT && node->output_count == 1) move_if_large(self, scratch, node->first_output);
    }
  }
  uk_arena_free(scratch);
}

/* ---- The step ---- */

/* With a type that is newer than unknot and no length, there is no telling how much of the side file is the tensor's.
 */
static bool has_known_sizes(uk_conversion *self) {
  uk_model *model = self->draft.model;
  UK_EACH_RECORD(uk_external, external, model->externals) {
    if (external->size > 0) continue;
    uk_field field = uk_field_at(&model->source, external->span);
    if (!uk_onnx_decode_tensor(self->diagnosis->arena, model, &field).type.has_strange_element) continue;
    uk_conversion_refuse(self, external->scope,
                         uk_format(self->diagnosis->arena,
                                   "the data of %s cannot be moved: its type and length are unknown",
                                   uk_quote(self->diagnosis, external->tensor)));
    return false;
  }
  return true;
}

void uk_onnx_move_data(uk_conversion *self) {
  bool moves_out = self->options.external_data != NULL;
  if (!moves_out && (!self->options.embed_data || self->draft.model->externals.count == 0)) return;
  uk_repack repack;
  if (!has_known_sizes(self) || !uk_repack_begin(&repack, self)) return;
  UK_EACH_RECORD(uk_external, external, self->draft.model->externals) {
    uk_span data = uk_repack_locate(&repack, external);
    /* A length of 0 would stand for all of the side file. */
    if (moves_out && external->size > 0)
      move_out(&repack, external->span, data, (uk_bytes){0});
    else
      embed(&repack, external->span, data);
  }
  if (moves_out) move_large_tensors(&repack);
  uk_repack_finish(&repack);
}
