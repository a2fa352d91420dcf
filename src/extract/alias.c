#include "extract/alias.h"

#include "base/json.h"
#include "extract/operators.h"
#include "formats/tensorflow/tensorflow.h"

static const struct {
  const char *name, *prefix;
} kinds[UK_ALIAS_KIND_COUNT] = {
    {"node", "n"},        {"value", "v"},           {"graph", "g"},     {"operator", "Op"},
    {"domain", "domain"}, {"overload", "overload"}, {"dimension", "d"}, {"attribute", "a"},
    {"output", "o"},      {"frame", "frame"},       {"signature", "s"},
};

uk_aliases *uk_aliases_new(uk_arena *arena, bool is_onnx) {
  uk_aliases *self = UK_NEW(arena, uk_aliases, 1);
  *self = (uk_aliases){.key.arena = arena, .is_onnx = is_onnx};
  uk_names_init(&self->keys, arena);
  return self;
}

static bool is_public(const uk_aliases *self, uk_alias_kind kind, uk_bytes name) {
  if (kind == UK_ALIAS_OPERATOR) return uk_is_standard_operator(name, self->is_onnx);
  if (kind == UK_ALIAS_DOMAIN) return uk_onnx_is_standard_domain(name);
  return (kind == UK_ALIAS_ATTRIBUTE || kind == UK_ALIAS_OUTPUT) && uk_is_standard_label(name);
}

/* TensorFlow reads meaning into the form of some names, and findings depend on it, so their aliases keep that form. */
static const char *mark_of(uk_alias_kind kind, uk_bytes name) {
  if (kind == UK_ALIAS_NODE) return uk_tf_is_valid_name(name, false) ? "" : uk_tf_is_valid_name(name, true) ? "_" : "!";
  if (kind == UK_ALIAS_OPERATOR && uk_bytes_start(name, "__inference_")) return "__inference_";
  return kind == UK_ALIAS_ATTRIBUTE && name.at[0] == '_' ? "_" : "";
}

static uk_bytes key_of(uk_aliases *self, int letter, uk_bytes name) {
  self->key.count = 0;
  UK_PUSH(self->key.arena, self->key, (char)letter);
  uk_append(&self->key, name);
  return uk_text_bytes(&self->key);
}

uk_bytes uk_alias(uk_aliases *self, uk_alias_kind kind, uk_bytes name, bool is_private) {
  if (name.length == 0) return name;
  uk_arena *arena = self->key.arena;
  int letter = (is_private && is_public(self, kind, name) ? 'a' : 'A') + (int)kind;
  uk_name key = uk_intern(&self->keys, key_of(self, letter, name));
  if (key > self->list.count) {
    const char *alias = NULL;
    if (is_private || !is_public(self, kind, name))
      alias = uk_format(arena, "%s%s%u", self->is_onnx ? "" : mark_of(kind, name), kinds[kind].prefix,
                        ++self->counts[kind]);
    UK_PUSH(arena, self->list, alias);
  }
  return self->list.at[key - 1] ? uk_bytes_of(self->list.at[key - 1]) : name;
}

bool uk_is_alias(uk_aliases *self, uk_bytes alias, uk_bytes name) {
  for (int kind = 0; kind < UK_ALIAS_KIND_COUNT; kind++) {
    uk_name key = uk_names_find(&self->keys, key_of(self, 'A' + kind, name));
    if (key != UK_NONE && self->list.at[key - 1] && uk_bytes_are(alias, self->list.at[key - 1])) return true;
  }
  return false;
}

void uk_json_add_aliases(uk_arena *arena, cJSON *mapping, const uk_aliases *self) {
  for (int kind = 0; kind < UK_ALIAS_KIND_COUNT; kind++) {
    for (uint32_t i = 0; i < self->list.count && self->counts[kind] > 0; i++) {
      uk_bytes key = uk_names_bytes(&self->keys, i + 1);
      if (!self->list.at[i] || uk_lower(key.at[0]) != 'a' + kind) continue;
      cJSON *entry = uk_json_add_object(arena, mapping, NULL);
      uk_json_add_string(arena, entry, "kind", kinds[kind].name);
      uk_json_add_bytes(arena, entry, "name", uk_bytes_of(self->list.at[i]));
      uk_json_add_bytes(arena, entry, "original", uk_bytes_from(key, 1));
    }
  }
}
