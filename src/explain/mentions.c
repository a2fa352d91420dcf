#include "explain/mentions.h"

enum { LONGEST_NAME = 512 };

/* What tools put before the name of the node that a message is about, and the characters that end that name. */
static const struct {
  const char *opening, *closers;
} node_cues[] = {{"node name: ", ")"}, {"in node (", ")"}, {"of node (", ")"},  {"Node (", ")"},
                 {"Node(", ")"},       {"Name:'", "'"},    {"Name: ", " \r\n"}, {"node with name '", "'"},
                 {"Node, (\"", "\""},  {"{{node ", "}"},   {"Node '", "'"},     {"Node: '", "'"}};

/* The same for its operator. */
static const char *const operator_cues[] = {"op_type:",
                                            "Optype (",
                                            "operator (",
                                            "OpType: ",
                                            ") Op (",
                                            "while running ",
                                            "implementation for ",
                                            "registered for ",
                                            "for operator ",
                                            "Fatal error: ",
                                            "Op type not registered '",
                                            "Op<name="};

static bool is_word_part(char c) { return uk_is_letter(c) || uk_is_digit(c) || (unsigned char)c > 0x7f; }

static bool is_one_of(char c, const char *set) { return c != '\0' && strchr(set, c); }

/* The longest of the model's names at `start`, or 0. Tools set a name off with quotes or brackets, or put it after a
 * colon. Elsewhere, a name that is a plain word would be found in their prose, and a number counts only in quotes. An
 * optimizer adds to a name, as in "conv_nchwc", so a part of a longer word counts too. */
static uk_name name_at(const uk_model *model, uk_bytes text, size_t start) {
  char before = start > 0 ? text.at[start - 1] : ' ';
  bool is_plain = !is_one_of(before, "'\"`(){}[]:") && !(start > 1 && text.at[start - 2] == ':');
  bool is_number = !is_one_of(before, "'\"`");
  uk_name longest = 0;
  for (size_t end = start + 1; end <= UK_MIN(text.length, start + LONGEST_NAME); end++) {
    char last = text.at[end - 1];
    is_plain &= last == ' ' || (last >= 'a' && last <= 'z');
    is_number &= uk_is_digit(last);
    if (last == '\n' || (is_plain && last == ' ')) break;
    if (is_plain || is_number || (end < text.length && is_word_part(text.at[end]) && is_word_part(last))) continue;
    uk_name name = uk_names_find(&model->names, (uk_bytes){text.at + start, end - start});
    if (name != UK_NONE) longest = name;
  }
  return longest;
}

static void find_names(uk_mentions *self, uk_bytes text) {
  for (size_t start = 0; start < text.length; start++) {
    bool follows_word = start > 0 && (is_word_part(text.at[start - 1]) || text.at[start - 1] == '_');
    uk_name name = follows_word || uk_is_space(text.at[start]) ? 0 : name_at(self->model, text, start);
    if (!name) continue;
    uk_name_mark(&self->named, name, 1);
    start += uk_name_bytes(self->model, name).length - 1;
  }
}

/* Steps `rest` past the next `cue`. */
static bool skip_past(uk_bytes *rest, const char *cue) {
  size_t at = uk_bytes_find(*rest, cue);
  if (at == rest->length) return false;
  *rest = uk_bytes_from(*rest, at + strlen(cue));
  return true;
}

/* An importer may put a scope before the name, as in "import/conv". */
static void state_node(uk_mentions *self, uk_bytes name) {
  self->states_node |= name.length > 0;
  do {
    uk_name known = name.length > 0 ? uk_names_find(&self->model->names, name) : UK_NONE;
    if (known == UK_NONE) continue;
    uk_name_mark(&self->stated, known, 1);
    return;
  } while (skip_past(&name, "/"));
}

/* Without its domain, as in "com.example:Gate(-1)". */
static uk_bytes operator_at(uk_bytes text) {
  size_t start = 0, end = 0;
  for (; end < UK_MIN(text.length, LONGEST_NAME) && (is_word_part(text.at[end]) || is_one_of(text.at[end], "_.:"));
       end++)
    if (!is_word_part(text.at[end]) && text.at[end] != '_' && end + 1 < text.length && uk_is_letter(text.at[end + 1]))
      start = end + 1;
  while (end > start && is_one_of(text.at[end - 1], ".:")) end--;
  return (uk_bytes){text.at + start, end - start};
}

static void find_statements(uk_mentions *self, uk_arena *arena, uk_bytes text) {
  for (size_t i = 0; i < UK_COUNT(node_cues); i++) {
    for (uk_bytes rest = text; skip_past(&rest, node_cues[i].opening);) {
      uk_bytes name = {rest.at, 0};
      while (name.length < UK_MIN(rest.length, LONGEST_NAME) && !is_one_of(name.at[name.length], node_cues[i].closers))
        name.length++;
      state_node(self, name);
    }
  }
  for (size_t i = 0; i < UK_COUNT(operator_cues); i++) {
    for (uk_bytes rest = text; skip_past(&rest, operator_cues[i]);) {
      uk_bytes op = operator_at(rest);
      if (op.length > 0 && op.at[0] >= 'A' && op.at[0] <= 'Z') UK_PUSH(arena, self->operators, op);
    }
  }
}

uk_mentions uk_find_mentions(uk_arena *arena, const uk_model *model, uk_bytes text) {
  uk_mentions self = {.model = model, .named.arena = arena, .stated.arena = arena};
  self.has_quotes = uk_bytes_find(text, "'") < text.length || uk_bytes_find(text, "\"") < text.length;
  find_names(&self, text);
  find_statements(&self, arena, text);
  return self;
}

bool uk_fits_operator(const uk_mentions *self, uint32_t node) {
  static const char *const prefixes[] = {"", "Fused", "Nhwc", "NhwcFused", "QLinear", "Bias", "Skip"};
  uk_bytes op = uk_name_bytes(self->model, self->model->nodes.at[node].op);
  for (uint32_t i = 0; i < self->operators.count; i++) {
    uk_bytes stated = self->operators.at[i];
    for (size_t j = 0; j < UK_COUNT(prefixes); j++)
      if (uk_bytes_start(stated, prefixes[j]) && uk_bytes_equal(uk_bytes_from(stated, strlen(prefixes[j])), op))
        return true;
  }
  return self->operators.count == 0;
}

bool uk_states_node(const uk_mentions *self, uint32_t node) {
  return uk_name_marked(&self->stated, self->model->nodes.at[node].name) && uk_fits_operator(self, node);
}

bool uk_names_node(const uk_mentions *self, uint32_t n) {
  const uk_node *node = &self->model->nodes.at[n];
  bool is_named = uk_name_marked(&self->named, node->name) || uk_name_marked(&self->stated, node->name);
  UK_EACH_OUTPUT(o, node) is_named |= uk_name_marked(&self->named, self->model->outputs.at[o].name) != 0;
  return is_named;
}

bool *uk_find_upstream(uk_arena *arena, const uk_mentions *self, bool (*is_start)(const uk_mentions *, uint32_t)) {
  const uk_model *model = self->model;
  uk_ids pending = {0};
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (is_start(self, n)) UK_PUSH(arena, pending, n);
  if (pending.count == 0) return NULL;
  bool *is_upstream = UK_NEW(arena, bool, model->nodes.count);
  while (pending.count > 0) {
    uint32_t n = pending.at[--pending.count];
    if (n == UK_NONE || is_upstream[n]) continue;
    is_upstream[n] = true;
    UK_EACH_USE(u, &model->nodes.at[n]) UK_PUSH(arena, pending, uk_producer(model, model->uses.at[u].definition));
  }
  return is_upstream;
}
