/* What a model says of itself. */
#include "formats/onnx/deployment/deployment.h"

#include <inttypes.h>

enum { LONGEST_TEXT = 4096 }; /* a longer one, such as a vocabulary in the metadata, is cut */

static uk_bytes read_text(uk_arena *arena, uk_model *model, const uk_field *field) {
  size_t length = (size_t)UK_MIN(field->value.end - field->value.start, LONGEST_TEXT);
  uk_text text = {.arena = arena};
  uk_append(&text, (uk_bytes){uk_source_peek(&model->source, field->value.start, length), length});
  if (length == field->value.end - field->value.start) return uk_text_bytes(&text);
  while (text.count > 0 && (text.at[--text.count] & 0xc0) == 0x80) continue;
  uk_put(&text, "…");
  return uk_text_bytes(&text);
}

static uk_property read_pair(uk_arena *arena, uk_model *model, const uk_field *message) {
  uk_property pair = {{"", 0}, {"", 0}};
  uk_cursor cursor = uk_open(&model->source, message, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_PAIR_KEY) pair.name = read_text(arena, model, &field);
    if (field.tag == ONNX_PAIR_VALUE) pair.value = read_text(arena, model, &field);
  }
  return pair;
}

static uk_property numbered(uk_arena *arena, uk_bytes name, int64_t number) {
  return (uk_property){name, uk_bytes_of(uk_format(arena, "%" PRId64, number))};
}

static void read_header(uk_arena *arena, uk_model *model, uk_description *self) {
  uk_bytes producer = {"", 0}, version = {"", 0};
  uk_cursor cursor = uk_open_file(&model->source, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag == ONNX_MODEL_PRODUCER) producer = read_text(arena, model, &field);
    if (field.tag == ONNX_MODEL_PRODUCER_VERSION) version = read_text(arena, model, &field);
    if (field.tag == ONNX_MODEL_METADATA) UK_PUSH(arena, self->metadata, read_pair(arena, model, &field));
    if (field.tag == ONNX_MODEL_VERSION && field.varint)
      UK_PUSH(arena, self->metadata, numbered(arena, uk_bytes_of("model_version"), (int64_t)field.varint));
    if ((field.tag == ONNX_MODEL_DOMAIN || field.tag == ONNX_MODEL_DOC) && field.value.end > field.value.start)
      UK_PUSH(arena, self->metadata,
              (uk_property){uk_bytes_of(field.tag == ONNX_MODEL_DOC ? "doc_string" : "domain"),
                            read_text(arena, model, &field)});
  }
  uk_text both = {.arena = arena};
  uk_append(&both, producer);
  if (producer.length > 0 && version.length > 0) uk_put(&both, " ");
  uk_append(&both, version);
  self->producer = uk_text_bytes(&both);
}

static void describe(uk_diagnosis *diagnosis, uk_description *self) {
  uk_arena *arena = diagnosis->arena;
  uk_model *model = diagnosis->model;
  read_header(arena, model, self);
  if (diagnosis->inference) uk_onnx_describe_deployment(diagnosis, self);
  UK_PUSH(arena, self->versions, numbered(arena, uk_bytes_of("IR"), uk_onnx_ir_version(model)));
  UK_EACH(i, model->scopes.at[0].first_opset, model->scopes.at[0].opset_count) {
    const uk_opset *opset = &model->opsets.at[i];
    UK_PUSH(
        arena, self->versions,
        numbered(arena, opset->domain ? uk_name_bytes(model, opset->domain) : uk_bytes_of("ai.onnx"), opset->version));
  }
}

const uk_info_ops uk_onnx_info = {describe, .work = &uk_onnx_work};
