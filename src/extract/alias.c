#include "extract/alias.h"

#include "extract/ops.h"

static const struct {
  const char *name, *prefix;
} kinds[UK_ALIAS_KIND_COUNT] = {
    {"node", "n"},        {"value", "v"},           {"graph", "g"},     {"operator", "Op"},
    {"domain", "domain"}, {"overload", "overload"}, {"dimension", "d"}, {"attribute", "a"},
    {"output", "o"},      {"frame", "frame"},       {"signature", "s"}, {"string", "text"},
    {"enum", "E"},
};

uk_aliases *uk_aliases_new(const uk_plan *plan) {
  uk_aliases *self = UK_NEW(plan->arena, uk_aliases, 1);
  *self = (uk_aliases){.key.arena = plan->arena, .plan = plan};
  uk_names_init(&self->keys, plan->arena);
  return self;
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
  const uk_extract_ops *ops = self->plan->model->format->extract;
  int letter = (is_private && ops->is_public(self->plan, kind, name) ? 'a' : 'A') + (int)kind;
  uk_name key = uk_intern(&self->keys, key_of(self, letter, name));
  if (key > self->list.count) {
    const char *alias = NULL;
    if (is_private || !ops->is_public(self->plan, kind, name))
      alias = uk_format(arena, "%s%s%u", ops->alias_prefix ? ops->alias_prefix(kind, name) : "", kinds[kind].prefix,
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

void uk_report_aliases(unknot_report *report, const uk_aliases *self) {
  uk_extract_report *details = report->details;
  for (int kind = 0; kind < UK_ALIAS_KIND_COUNT; kind++) {
    for (uint32_t i = 0; i < self->list.count && self->counts[kind] > 0; i++) {
      uk_bytes key = uk_names_bytes(&self->keys, i + 1);
      if (!self->list.at[i] || uk_lower(key.at[0]) != 'a' + kind) continue;
      UK_PUSH(report->arena, details->mapping,
              (uk_alias_record){kinds[kind].name, uk_report_text(report, self->list.at[i]),
                                uk_report_bytes(report, uk_bytes_from(key, 1))});
    }
  }
}
