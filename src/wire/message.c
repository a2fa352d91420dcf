#include "wire/message.h"

#include <inttypes.h>

static void *allocate(void *arena, size_t size) { return uk_alloc(arena, size, 1); }

static void leave(void *arena, void *memory) {
  (void)arena;
  (void)memory;
}

void *uk_decode(uk_arena *arena, uk_source *source, const uk_field *field, uk_schema *schema) {
  ProtobufCAllocator allocator = {allocate, leave, arena};
  uk_bytes bytes = uk_field_bytes(source, field);
  ProtobufCMessage *message = protobuf_c_message_unpack(schema, &allocator, bytes.length, (const uint8_t *)bytes.at);
  if (message) return message;

  /* protobuf-c refuses groups and known numbers with another wire type, which protobuf skips: try without them. */
  uk_text kept = {.arena = arena};
  uk_cursor cursor = uk_open(source, field, schema);
  for (uk_field inner; uk_next(&cursor, &inner);) {
    const ProtobufCFieldDescriptor *known = protobuf_c_message_descriptor_get_field(schema, uk_field_number(&inner));
    bool has_length = known && (known->type == PROTOBUF_C_TYPE_BYTES || known->type == PROTOBUF_C_TYPE_MESSAGE);
    size_t length = (size_t)(inner.span.end - inner.span.start);
    if (known && uk_field_wire(&inner) == (has_length ? UK_WIRE_LENGTH : UK_WIRE_VARINT))
      uk_append(&kept, (uk_bytes){uk_source_peek(source, inner.span.start, length), length});
  }
  message = protobuf_c_message_unpack(schema, &allocator, kept.count, (const uint8_t *)uk_text_string(&kept));
  if (!message)
    uk_fail(arena->job, UNKNOT_UNREADABLE, "the file is damaged at byte %" PRIu64 ": a %s does not parse",
            field->span.start, schema->short_name);
  return message;
}

void uk_put_varint(uk_text *out, uint64_t value) {
  for (; value > 0x7f; value >>= 7) UK_PUSH(out->arena, *out, (char)(value | 0x80));
  UK_PUSH(out->arena, *out, (char)value);
}

void uk_put_bytes_field(uk_text *out, uint32_t tag, uk_bytes bytes) {
  uk_put_varint(out, tag);
  uk_put_varint(out, bytes.length);
  uk_append(out, bytes);
}
