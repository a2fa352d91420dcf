#include "infer/precedents.h"

#include "infer/inference.h"

enum { MOST_PRECEDENTS = 1024 };

static bool copy_attributes(uk_inference *self, const uk_node *node, uk_likeness *likeness) {
  uk_source *source = &self->model->source;
  uk_cursor cursor = uk_open_at(source, node->span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != self->ops->attribute_tag) continue;
    uint64_t length = field.span.end - field.span.start;
    if (length > sizeof likeness->attributes - likeness->attribute_bytes) return false;
    memcpy(likeness->attributes + likeness->attribute_bytes, uk_source_peek(source, field.span.start, (size_t)length),
           (size_t)length);
    likeness->attribute_bytes += (uint8_t)length;
  }
  return true;
}

static bool are_alike(const uk_likeness *a, const uk_likeness *b) {
  bool alike = a->revision == b->revision && a->op == b->op && a->domain == b->domain && a->variant == b->variant &&
               a->input_count == b->input_count && a->output_count == b->output_count &&
               a->omitted_outputs == b->omitted_outputs && a->attribute_bytes == b->attribute_bytes;
  for (uint32_t i = 0; alike && i < a->input_count; i++) alike = a->inputs[i] == b->inputs[i];
  return alike && (a->attribute_bytes == 0 || memcmp(a->attributes, b->attributes, a->attribute_bytes) == 0);
}

uk_precedent *uk_find_precedent(uk_inference *self, const uk_node *node) {
  if (node->input_count > UK_PRECEDENT_INPUTS || node->output_count > UK_PRECEDENT_OUTPUTS || node->owns_graphs)
    return NULL;
  const uk_model *model = self->model;
  uk_likeness likeness; /* what lies past its counts is never read */
  likeness.revision = self->sizes->revision;
  likeness.op = node->op, likeness.domain = node->domain, likeness.variant = node->variant;
  likeness.input_count = (uint8_t)node->input_count, likeness.output_count = (uint8_t)node->output_count;
  likeness.omitted_outputs = likeness.attribute_bytes = 0;
  for (uint32_t i = 0; i < node->output_count; i++)
    likeness.omitted_outputs |= (uint8_t)(!model->outputs.at[node->first_output + i].name << i);
  uint64_t hash = uk_mix(0, node->op);
  for (uint32_t i = 0; i < node->input_count; i++) {
    likeness.inputs[i] = uk_fact_read_by(self, node->first_input + i);
    hash = uk_mix(hash, likeness.inputs[i]->serial);
  }
  if (node->has_attributes) {
    if (!copy_attributes(self, node, &likeness)) return NULL;
    hash = uk_mix_bytes(hash, (uk_bytes){likeness.attributes, likeness.attribute_bytes});
  }

  uint32_t count = UK_MIN(model->nodes.count, MOST_PRECEDENTS);
  if (!self->precedents) self->precedents = UK_NEW(self->arena, uk_precedent, count);
  uk_precedent *entry = &self->precedents[(hash >> 32) * count >> 32];
  if (!entry->holds || !are_alike(&entry->likeness, &likeness)) *entry = (uk_precedent){.likeness = likeness};
  return entry;
}
