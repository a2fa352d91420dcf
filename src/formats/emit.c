#include "formats/emit.h"

#include "base/limits.h"
#include "wire/message.h"
#include "wire/text_format.h"

#include <inttypes.h>

/* A subgraph is three messages deep, and the innermost still has types. */
enum { DEEPEST = 4 * UK_MAX_NESTING };

void uk_emit_span(uk_emitter *self, uk_span span) {
  UK_PUSH(self->plan->arena, self->holes, (uk_hole){self->bytes.count, span});
  self->borrowed += span.end - span.start;
}

/* ---- New fields ---- */

static void begin_field(uk_emitter *self, uint32_t tag, const char *name, const char *joint) {
  if (self->source->text)
    uk_print(&self->bytes, "%*s%s%s", (int)(2 * self->depth), "", name, joint);
  else
    uk_put_varint(&self->bytes, tag);
}

uk_opening uk_emit_open(uk_emitter *self, uint32_t tag, const char *name) {
  begin_field(self, UK_PACKED(tag), name, " {\n");
  if (++self->depth > DEEPEST)
    uk_refuse(self->plan->arena->job, UK_PAST_LIMIT, "the model is past the limit of %d levels of nested messages",
              DEEPEST);
  return (uk_opening){self->bytes.count, self->holes.count, self->borrowed};
}

void uk_emit_close(uk_emitter *self, uk_opening opening) {
  self->depth--;
  if (self->source->text) {
    begin_field(self, 0, "}", "\n");
    return;
  }
  /* The length is known only now: append it, and rotate it to the front of the message. */
  uint32_t end = self->bytes.count;
  uk_put_varint(&self->bytes, end - opening.position + self->borrowed - opening.borrowed);
  char length[10], *message = self->bytes.at + opening.position;
  uint32_t size = self->bytes.count - end;
  memcpy(length, self->bytes.at + end, size);
  memmove(message + size, message, end - opening.position);
  memcpy(message, length, size);
  for (uint32_t i = opening.hole; i < self->holes.count; i++) self->holes.at[i].position += size;
}

void uk_emit_number(uk_emitter *self, uint32_t tag, const char *name, uint64_t value) {
  begin_field(self, UK_VARINT(tag >> 3), name, ": ");
  if (self->source->text)
    uk_print(&self->bytes, "%" PRId64 "\n", (int64_t)value);
  else
    uk_put_varint(&self->bytes, value);
}

void uk_emit_enum(uk_emitter *self, uint32_t tag, const char *name, const ProtobufCEnumValue *value) {
  begin_field(self, UK_VARINT(tag >> 3), name, ": ");
  if (self->source->text)
    uk_print(&self->bytes, "%s\n", value->name);
  else
    uk_put_varint(&self->bytes, (uint64_t)value->value);
}

void uk_emit_string(uk_emitter *self, uint32_t tag, const char *name, uk_bytes value) {
  if (!self->source->text) {
    uk_put_bytes_field(&self->bytes, UK_PACKED(tag), value);
    return;
  }
  begin_field(self, 0, name, ": \"");
  for (size_t i = 0; i < value.length; i++) {
    unsigned char c = (unsigned char)value.at[i];
    uk_print(&self->bytes, c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\%03o" : "%c", c);
  }
  uk_put(&self->bytes, "\"\n");
}

void uk_emit_zeros(uk_emitter *self, uint32_t tag, size_t length) {
  uk_put_bytes_field(&self->bytes, tag, (uk_bytes){UK_NEW(self->plan->arena, char, length + 1), length});
}

uk_bytes uk_emitted_name(uk_emitter *self, uk_alias_kind kind, uk_bytes name) {
  bool is_private = kind == UK_ALIAS_OPERATOR && self->place.is_private;
  return self->aliases ? uk_alias(self->aliases, kind, name, is_private) : name;
}

void uk_emit_name(uk_emitter *self, uint32_t tag, const char *name, uk_alias_kind kind, uk_bytes value) {
  uk_emit_string(self, tag, name, uk_emitted_name(self, kind, value));
}

/* ---- Old fields ---- */

static bool has_form(const uk_source *source, const uk_field *field, uint8_t form) {
  bool has_length = uk_field_wire(field) == UK_WIRE_LENGTH;
  switch (form) {
  case UK_FORM_NUMBER: return uk_field_wire(field) == UK_WIRE_VARINT;
  case UK_FORM_NUMBERS: return uk_field_wire(field) == UK_WIRE_VARINT || (has_length && !source->text);
  case UK_FORM_STRING: return has_length && !(source->text && uk_field_may_be_message(source, field));
  case UK_FORM_MESSAGE: return uk_field_may_be_message(source, field);
  default: return true;
  }
}

bool uk_next_ruled(uk_cursor *cursor, const uk_field_rule *rules, uk_field *field, const uk_field_rule **rule) {
  if (!uk_next(cursor, field)) return false;
  const uk_source *source = cursor->source;
  for (*rule = rules; *rule && (*rule)->tag; ++*rule) {
    bool is_named = source->text ? uk_bytes_are(uk_text_at(source, cursor->name), (*rule)->name)
                                 : uk_field_number(field) == (*rule)->tag >> 3;
    if (is_named && has_form(source, field, (*rule)->form)) return true;
  }
  *rule = NULL;
  return true;
}

bool uk_find_ruled(uk_source *source, const uk_field *holder, const uk_field_rule *rules, uint32_t tag,
                   uk_field *found) {
  bool is_found = false;
  uk_cursor cursor = uk_open(source, holder, NULL);
  const uk_field_rule *rule = NULL;
  for (uk_field field; uk_next_ruled(&cursor, rules, &field, &rule);) {
    if (!rule || rule->tag != tag) continue;
    *found = field;
    is_found = true;
  }
  return is_found;
}

void uk_filter_message(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uk_opening opening = uk_emit_open(self, rule->tag, rule->name);
  uk_filter_fields(self, uk_open(self->source, field, NULL), rule->inner);
  uk_emit_close(self, opening);
}

void uk_strip_message(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  bool was_listing = self->lists_only;
  self->lists_only = true;
  uk_filter_message(self, rule, field);
  self->lists_only = was_listing;
}

void uk_copy_whole(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  if (self->source->text && uk_field_may_be_message(self->source, field)) {
    /* Text is laid out afresh, so that it does not depend on the source's line ends or depth. */
    uk_filter_message(self, &(uk_field_rule){.name = rule->name}, field);
    return;
  }
  begin_field(self, (rule->tag & ~7U) | uk_field_wire(field), rule->name, ": ");
  if (!self->source->text && uk_field_wire(field) == UK_WIRE_LENGTH)
    uk_put_varint(&self->bytes, field->value.end - field->value.start);
  uk_emit_span(self, field->value);
  if (self->source->text) uk_put(&self->bytes, "\n");
}

void uk_copy_message(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  (self->drops_large_fields ? uk_filter_message : uk_copy_whole)(self, rule, field);
}

void uk_copy_number(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  if (!self->aliases ||
      (self->source->text &&
       self->model->format->extract->is_public(self->plan, UK_ALIAS_ENUM, uk_text_at(self->source, field->value)))) {
    uk_copy_whole(self, rule, field);
  } else if (uk_field_wire(field) == UK_WIRE_VARINT) {
    uk_emit_number(self, rule->tag, rule->name, field->varint);
  } else {
    for (uk_cursor packed = uk_open(self->source, field, NULL); packed.at < packed.end;)
      uk_emit_number(self, rule->tag, rule->name, uk_read_varint(&packed));
  }
}

void uk_blank_floats(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uint64_t count = self->source->text ? 1 : (field->value.end - field->value.start) / sizeof(float);
  for (; count > 0 && uk_is_short(field); count--) {
    begin_field(self, UK_FIXED32(rule->tag >> 3), rule->name, ": ");
    uk_append(&self->bytes, self->source->text ? uk_bytes_of("1\n") : (uk_bytes){"\0\0\x80\x3f", sizeof(float)});
  }
}

void uk_copy_name(uk_emitter *self, const uk_field_rule *rule, const uk_field *field) {
  uk_emit_name(self, rule->tag, rule->name, rule->kind, uk_field_bytes(self->source, field));
}

static void copy_unlisted(uk_emitter *self, const uk_cursor *cursor, const uk_field *field) {
  if (self->lists_only || (self->drops_large_fields && uk_is_large(field))) return;
  if (self->source->text)
    uk_copy_whole(self,
                  &(uk_field_rule){.name = uk_bytes_copy(self->plan->arena, uk_text_at(self->source, cursor->name)).at},
                  field);
  else
    uk_emit_span(self, field->span);
}

/* Recurses once for each level of nesting, which uk_emit_open limits. */
void uk_filter_fields(uk_emitter *self, uk_cursor cursor, const uk_field_rule *rules) {
  const uk_field_rule *rule = NULL;
  for (uk_field field; uk_next_ruled(&cursor, rules, &field, &rule);) {
    if (!rule)
      copy_unlisted(self, &cursor, &field);
    else if (rule->copy)
      rule->copy(self, rule, &field);
  }
}

static uk_pieces finish(uk_emitter *self, uk_arena *arena) {
  uk_pieces pieces = {0};
  uk_emit_span(self, (uk_span){0});
  uint32_t done = 0;
  for (uint32_t i = 0; i < self->holes.count; i++) {
    uk_hole hole = self->holes.at[i];
    if (hole.position > done)
      UK_PUSH(self->plan->arena, pieces, (unknot_piece){self->bytes.at + done, 0, hole.position - done});
    if (hole.span.end > hole.span.start)
      UK_PUSH(self->plan->arena, pieces, (unknot_piece){NULL, hole.span.start, hole.span.end - hole.span.start});
    done = hole.position;
  }
  return uk_pieces_gather(arena, self->source, pieces);
}

uk_pieces uk_emit_plan(uk_plan *plan, uk_arena *arena, void (*emit)(uk_emitter *self)) {
  uk_emitter self = {.plan = plan,
                     .model = plan->model,
                     .source = &plan->model->source,
                     .aliases = plan->aliases,
                     .drops_large_fields = plan->no_weights || plan->finding,
                     .lists_only = plan->aliases != NULL,
                     .scratch = uk_arena_new(arena->job),
                     .bytes.arena = plan->arena};
  emit(&self);
  uk_arena_free(self.scratch);
  return finish(&self, arena);
}
