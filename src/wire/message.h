/* Small binary messages, decoded by protobuf-c, and single fields written by hand. */
#ifndef UK_WIRE_MESSAGE_H
#define UK_WIRE_MESSAGE_H

#include "wire/cursor.h"

/* Decodes the message in a binary field into `arena`. protobuf-c has no depth limit and copies every byte, so
 * `schema` must not be recursive, and the field is held to UK_MAX_NAME. Fails on malformed bytes. */
void *uk_decode(uk_arena *arena, uk_source *source, const uk_field *field, uk_schema *schema);

static inline uk_bytes uk_binary_bytes(ProtobufCBinaryData data) {
  return (uk_bytes){data.len ? (const char *)data.data : "", data.len};
}

void uk_put_varint(uk_text *out, uint64_t value);
/* Appends a whole LENGTH field. */
void uk_put_bytes_field(uk_text *out, uint32_t tag, uk_bytes bytes);

#endif
