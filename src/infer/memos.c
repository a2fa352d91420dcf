#include "infer/memos.h"

#include "infer/inference.h"

enum { MOST_MEMOS = 1024 };

static bool copy_attributes(uk_inference *self, const uk_node *node, uk_memo_key *key) {
  uk_source *source = &self->model->source;
  uk_cursor cursor = uk_open_at(source, node->span, NULL);
  uk_skip_strings_before(&cursor, self->ops->attribute_tag);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != self->ops->attribute_tag) continue;
    uint64_t length = field.span.end - field.span.start;
    if (length > sizeof key->attributes - key->attribute_bytes) return false;
    memcpy(key->attributes + key->attribute_bytes, uk_source_peek(source, field.span.start, (size_t)length),
           (size_t)length);
    key->attribute_bytes += (uint8_t)length;
  }
  return true;
}

static bool are_alike(const uk_memo_key *a, const uk_memo_key *b) {
  bool alike = a->revision == b->revision && a->op == b->op && a->domain == b->domain && a->variant == b->variant &&
               a->input_count == b->input_count && a->output_count == b->output_count &&
               a->omitted_outputs == b->omitted_outputs && a->attribute_bytes == b->attribute_bytes;
  for (uint32_t i = 0; alike && i < a->input_count; i++) alike = a->inputs[i] == b->inputs[i];
  return alike && (a->attribute_bytes == 0 || memcmp(a->attributes, b->attributes, a->attribute_bytes) == 0);
}

uk_memo *uk_find_memo(uk_inference *self, const uk_node *node) {
  if (node->input_count > UK_MEMO_INPUTS || node->output_count > UK_MEMO_OUTPUTS || node->owns_graphs) return NULL;
  const uk_model *model = self->model;
  uk_memo_key key; /* what lies past its counts is never read */
  key.revision = self->sizes->revision;
  key.op = node->op, key.domain = node->domain, key.variant = node->variant;
  key.input_count = (uint8_t)node->input_count, key.output_count = (uint8_t)node->output_count;
  key.omitted_outputs = key.attribute_bytes = 0;
  for (uint32_t i = 0; i < node->output_count; i++)
    key.omitted_outputs |= (uint8_t)(!model->outputs.at[node->first_output + i].name << i);
  uint64_t hash = uk_mix(0, node->op);
  for (uint32_t i = 0; i < node->input_count; i++) {
    key.inputs[i] = uk_fact_read_by(self, node->first_input + i);
    hash = uk_mix(hash, key.inputs[i]->serial);
  }
  if (node->has_attributes) {
    if (!copy_attributes(self, node, &key)) return NULL;
    hash = uk_mix_bytes(hash, (uk_bytes){key.attributes, key.attribute_bytes});
  }

  uint32_t count = UK_MIN(model->nodes.count, MOST_MEMOS);
  if (!self->memos) self->memos = UK_NEW(self->arena, uk_memo, count);
  uk_memo *entry = &self->memos[(hash >> 32) * count >> 32];
  if (!entry->holds || !are_alike(&entry->key, &key)) *entry = (uk_memo){.key = key};
  return entry;
}
