/* The grammar of the text format: fields, values and lists. */
#include "wire/text_format.h"

static bool is_word(char c) { return uk_is_letter(c) || uk_is_digit(c) || c == '_'; }

/* The next character that counts, or NUL at the end of the message. */
static char look(uk_cursor *self) {
  self->at = uk_text_skip_blank(self->source, self->at, self->end);
  return self->at < self->end ? self->source->window[self->at] : '\0';
}

static bool accept(uk_cursor *self, char wanted) {
  if (look(self) != wanted) return false;
  self->at++;
  return true;
}

static _Noreturn void expected(const uk_cursor *self, const char *what) {
  uk_text_fail(self->source, self->at, uk_format(self->source->arena, "expected %s", what));
}

static const char *shown_name(const uk_cursor *self) {
  return uk_show(self->source->arena, uk_text_at(self->source, self->name));
}

static uint64_t closing_bracket(uk_text_index *index, uint64_t opening) {
  const uk_pairs *brackets = &index->brackets;
  uint32_t low = 0, high = brackets->count;
  if (brackets->at[index->hint].key <= opening) { /* walks go forwards, so gallop from the last hit */
    uint32_t stride = 1;
    for (low = index->hint; stride < high - low && brackets->at[low + stride].key <= opening; stride *= 2)
      low += stride;
    high = low + UK_MIN(stride, high - low);
  }
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(brackets->at[middle].key <= opening ? &low : &high) = middle;
  }
  index->hint = low;
  return brackets->at[low].item;
}

static void read_value(uk_cursor *self, uk_field *field) {
  const char *text = self->source->window;
  char first = look(self);
  uint64_t end = field->value.start = self->at;
  field->tag = UK_WIRE_LENGTH;
  if (first == '{' || first == '<') {
    end = closing_bracket(self->source->text, self->at) + 1;
  } else if (first == '"' || first == '\'') {
    while (look(self) == '"' || look(self) == '\'') end = self->at = uk_text_skip_string(self->source, self->at);
  } else {
    field->tag = UK_WIRE_VARINT;
    accept(self, '-');
    if (!is_word(look(self)) && look(self) != '.') expected(self, "a value");
    for (end = self->at; end < self->end; end++) {
      bool exponent_sign = (text[end] == '-' || text[end] == '+') && uk_lower(text[end - 1]) == 'e';
      if (!is_word(text[end]) && text[end] != '.' && !exponent_sign) break;
    }
    if (!uk_bytes_decimal(uk_text_at(self->source, (uk_span){self->at, end}), &field->varint)) field->varint = 0;
    if (first == '-') field->varint = 0 - field->varint;
  }
  self->at = field->span.end = field->value.end = end;
}

static void read_name(uk_cursor *self) {
  const char *text = self->source->window;
  self->name.start = self->at;
  if (text[self->at] == '[') { /* an extension or an Any */
    do self->at++;
    while (self->at < self->end && (is_word(text[self->at]) || text[self->at] == '.' || text[self->at] == '/'));
    if (!accept(self, ']')) expected(self, "']' after the name of an extension");
  } else {
    if (!is_word(text[self->at]) || uk_is_digit(text[self->at])) expected(self, "a field name");
    while (self->at < self->end && is_word(text[self->at])) self->at++;
  }
  self->name.end = self->at;
}

/* The field of the latest name, or NULL. */
static const ProtobufCFieldDescriptor *known_field(const uk_cursor *self) {
  uk_bytes name = uk_text_at(self->source, self->name);
  for (unsigned i = 0; self->schema && i < self->schema->n_fields; i++) {
    const ProtobufCFieldDescriptor *known = &self->schema->fields[i];
    if (known->name[0] == name.at[0] && uk_bytes_are(name, known->name)) return known;
  }
  return NULL;
}

/* Gives the field its number, and refuses a value that its type cannot take. */
static void apply_schema(const uk_cursor *self, uk_field *field) {
  const ProtobufCFieldDescriptor *known = known_field(self);
  if (!known) return;
  bool is_message = uk_field_may_be_message(self->source, field);
  bool is_string = !is_message && field->tag == UK_WIRE_LENGTH;
  bool wants_message = known->type == PROTOBUF_C_TYPE_MESSAGE;
  bool wants_string = known->type == PROTOBUF_C_TYPE_BYTES || known->type == PROTOBUF_C_TYPE_STRING;
  if (is_message != wants_message || is_string != wants_string) {
    const char *wanted = wants_message ? "a message in braces" : wants_string ? "a quoted string" : "a bare value";
    uk_text_fail(self->source, field->value.start, uk_format(self->source->arena, "%s takes %s", known->name, wanted));
  }
  if (field->tag == UK_WIRE_VARINT) field->varint = uk_text_scalar(self->source, field->value, known);
  field->tag |= known->id << 3;
}

static void check_list(const uk_cursor *self, bool has_colon) {
  const ProtobufCFieldDescriptor *known = known_field(self);
  if (known && known->label != PROTOBUF_C_LABEL_REPEATED)
    uk_text_fail(self->source, self->at - 1,
                 uk_format(self->source->arena, "%s takes one value, not a list", known->name));
  if (known && known->type != PROTOBUF_C_TYPE_MESSAGE && !has_colon)
    uk_text_fail(self->source, self->at - 1, uk_format(self->source->arena, "expected ':' after %s", known->name));
}

static void accept_separator(uk_cursor *self) {
  if (!accept(self, ',')) accept(self, ';');
}

/* Moves to the next value, past a field's name or a list's punctuation. */
static bool find_value(uk_cursor *self, uk_field *field) {
  while (!self->in_list) {
    look(self);
    if (self->at >= self->end) return false;
    field->span.start = self->at;
    read_name(self);
    bool colon = accept(self, ':');
    if (!accept(self, '[')) {
      if (colon || look(self) == '{' || look(self) == '<') return true;
      expected(self, uk_format(self->source->arena, "':' or '{' after %s", shown_name(self)));
    }
    check_list(self, colon);
    self->in_list = !accept(self, ']');
    if (!self->in_list) accept_separator(self);
  }
  look(self);
  field->span.start = self->at;
  field->listed = true;
  return true;
}

bool uk_text_next(uk_cursor *self, uk_field *field) {
  *field = (uk_field){0};
  if (!find_value(self, field)) return false;
  read_value(self, field);
  apply_schema(self, field);
  if (self->in_list && accept(self, ',')) {
    if (look(self) == '\0') expected(self, "a value");
    return true;
  }
  if (self->in_list && !accept(self, ']')) expected(self, "',' or ']'");
  self->in_list = false;
  accept_separator(self);
  return true;
}

uk_field uk_text_field_at(uk_source *source, uk_span span) {
  uk_cursor cursor = {.source = source, .at = span.start, .end = span.end};
  uk_field field = {.span = span, .listed = !is_word(source->window[span.start])};
  if (!field.listed) find_value(&cursor, &field);
  read_value(&cursor, &field);
  return field;
}
