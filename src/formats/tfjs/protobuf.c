/* Turns protobuf's JSON form into its binary one, by a schema. What TensorFlow.js never reads may have any form, so
 * only a fault in a graph's nodes, or in their names, operators and inputs, is refused. Other faults are left out. */
#include "formats/tfjs/tfjs.h"

#include "wire/message.h"
#include "wire/text_format.h"

#include <math.h>

typedef const ProtobufCFieldDescriptor field_schema;

typedef struct writer {
  uk_text *out;
  uint32_t depth;
} writer;

/* A key is a field's name, as it is or in camel case. */
static bool names_field(const char *key, const char *name) {
  for (; *name; name++, key++) {
    bool is_camel = *name == '_' && *key != '_';
    name += is_camel;
    if ((is_camel ? uk_lower(*key) : *key) != *name) return false;
  }
  return !*key;
}

/* Starts a LENGTH field, whose content begins at the returned offset. */
static uint32_t open_field(writer *self, uint32_t tag) {
  uk_put_varint(self->out, tag);
  return self->out->count;
}

static void close_field(writer *self, uint32_t start) {
  enum { LONGEST_LENGTH = 5 };
  uk_text *out = self->out;
  uint32_t end = out->count;
  uk_put_varint(out, end - start);
  char length[LONGEST_LENGTH];
  size_t width = out->count - end;
  memcpy(length, out->at + end, width);
  memmove(out->at + start + width, out->at + start, end - start);
  memcpy(out->at + start, length, width);
}

static void put_base64(uk_text *out, const char *text) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (uint32_t bits = 0, count = 0; *text; text++) {
    const char *digit = strchr(alphabet, *text);
    if (!digit) continue;
    bits = (bits & 0xff) << 6 | (uint32_t)(digit - alphabet);
    count += 6;
    if (count < 8) continue;
    count -= 8;
    UK_PUSH(out->arena, *out, (char)(bits >> count));
  }
}

/* The schemas call every string bytes. These are the ones that TensorFlow's own do, and JSON encodes. */
static bool is_encoded(field_schema *field) {
  return uk_bytes_among(uk_bytes_of(field->name), "s tensor_content string_val");
}

static bool put_string(writer *self, field_schema *field, const cJSON *value) {
  if (!cJSON_IsString(value) && !(cJSON_IsArray(value) && is_encoded(field))) return false;
  uint32_t start = open_field(self, UK_LENGTH(field->id));
  if (cJSON_IsString(value)) (is_encoded(field) ? put_base64 : uk_put)(self->out, value->valuestring);
  for (const cJSON *code = value->child; code; code = code->next) /* as early converters wrote them */
    UK_PUSH(self->out->arena, *self->out, (char)code->valueint);
  close_field(self, start);
  return true;
}

static bool put_float(writer *self, field_schema *field, const cJSON *value) {
  const char *word = cJSON_IsString(value) ? value->valuestring : "";
  double number = strcmp(word, "Infinity") == 0    ? INFINITY
                  : strcmp(word, "-Infinity") == 0 ? -INFINITY
                                                   : cJSON_GetNumberValue(value);
  float single = (float)number;
  uint32_t single_bits = 0;
  uint64_t bits = 0;
  memcpy(&single_bits, &single, sizeof single);
  memcpy(&bits, &number, sizeof number);
  bool is_single = field->type == PROTOBUF_C_TYPE_FLOAT;
  if (is_single) bits = single_bits;
  uk_put_varint(self->out, is_single ? UK_FIXED32(field->id) : UK_FIXED64(field->id));
  for (size_t i = 0; i < (is_single ? sizeof single : sizeof number); i++, bits >>= 8)
    UK_PUSH(self->out->arena, *self->out, (char)bits);
  return true;
}

/* A 64-bit integer is written as a string, and an enum by its name. */
static bool read_integer(field_schema *field, const cJSON *value, uint64_t *number) {
  if (cJSON_IsBool(value)) {
    *number = cJSON_IsTrue(value) != 0;
  } else if (cJSON_IsNumber(value) && fabs(value->valuedouble) < 0x1p63) {
    *number = (uint64_t)(int64_t)value->valuedouble;
  } else if (!cJSON_IsString(value)) {
    return false;
  } else if (field->type == PROTOBUF_C_TYPE_ENUM) {
    const ProtobufCEnumValue *known =
        protobuf_c_enum_descriptor_get_value_by_name(field->descriptor, value->valuestring);
    *number = known ? (uint64_t)known->value : UK_UNKNOWN_ENUM;
  } else {
    bool is_negative = value->valuestring[0] == '-';
    if (!uk_bytes_decimal(uk_bytes_of(value->valuestring + is_negative), number)) return false;
    if (is_negative) *number = 0 - *number;
  }
  return true;
}

static void put_object(writer *self, uint32_t tag, uk_schema *schema, const cJSON *object);

/* Returns false if the value has another form than the field. */
static bool put_value(writer *self, field_schema *field, const cJSON *value) {
  uint64_t number = 0;
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE:
    if (cJSON_IsObject(value)) put_object(self, UK_LENGTH(field->id), field->descriptor, value);
    return cJSON_IsObject(value);
  case PROTOBUF_C_TYPE_BYTES: return put_string(self, field, value);
  case PROTOBUF_C_TYPE_FLOAT:
  case PROTOBUF_C_TYPE_DOUBLE: return put_float(self, field, value);
  default:
    if (!read_integer(field, value, &number)) return false;
    uk_put_varint(self->out, UK_VARINT(field->id));
    uk_put_varint(self->out, number);
    return true;
  }
}

static void put_map(writer *self, field_schema *field, const cJSON *map) {
  uk_schema *entry = field->descriptor;
  if (entry->fields[0].type != PROTOBUF_C_TYPE_BYTES) return;
  for (const cJSON *value = map->child; value; value = value->next) {
    uint32_t start = open_field(self, UK_LENGTH(field->id));
    uk_put_bytes_field(self->out, TF_MAP_KEY, uk_bytes_of(value->string));
    put_value(self, &entry->fields[1], value);
    close_field(self, start);
  }
}

static bool put_field(writer *self, field_schema *field, const cJSON *value) {
  if (field->label != PROTOBUF_C_LABEL_REPEATED) return put_value(self, field, value);
  if (field->type == PROTOBUF_C_TYPE_MESSAGE && strstr(((uk_schema *)field->descriptor)->short_name, "MapEntry")) {
    if (cJSON_IsObject(value)) put_map(self, field, value);
    return cJSON_IsObject(value);
  }
  bool is_sound = cJSON_IsArray(value);
  for (const cJSON *item = is_sound ? value->child : NULL; item; item = item->next)
    is_sound &= put_value(self, field, item);
  return is_sound;
}

static void refuse_if_needed(const writer *self, uk_schema *schema, field_schema *field, const cJSON *object) {
  uk_arena *arena = self->out->arena;
  if (field->descriptor == &uk__tf__node_def__descriptor)
    uk_fail(arena->job, UNKNOT_UNREADABLE, "a list of nodes holds something that is no object");
  if (schema != &uk__tf__node_def__descriptor || UK_LENGTH(field->id) > TF_NODE_INPUT) return;
  const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, "name"));
  uk_fail(arena->job, UNKNOT_UNREADABLE, "the %s of %s is not a %s", field->name,
          name ? uk_format(arena, "node \"%s\"", uk_show(arena, uk_bytes_of(name))) : "a node",
          field->label == PROTOBUF_C_LABEL_REPEATED ? "list of strings" : "string");
}

static void put_object(writer *self, uint32_t tag, uk_schema *schema, const cJSON *object) {
  if (++self->depth > UK_MAX_NESTING)
    uk_fail(self->out->arena->job, UNKNOT_UNREADABLE, "its objects nest past the limit of %d", UK_MAX_NESTING);
  uint32_t start = open_field(self, tag);
  for (const cJSON *value = object->child; value; value = value->next) {
    field_schema *field = schema->fields, *end = schema->n_fields ? field + schema->n_fields : field;
    while (field != end && !names_field(value->string, field->name)) field++;
    if (field != end && !cJSON_IsNull(value) && !put_field(self, field, value))
      refuse_if_needed(self, schema, field, object);
  }
  close_field(self, start);
  self->depth--;
}

void uk_tfjs_put_message(uk_text *out, uint32_t tag, uk_schema *schema, const cJSON *object) {
  put_object(&(writer){out, 0}, tag, schema, object);
}
