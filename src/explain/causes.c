/* Which findings of a model cause another tool's message. */
#include "check/check.h"
#include "explain/explain.h"

enum { LONGEST_NAME = 512, LONGEST_UNKNOWN_LOG = 16 * 1024 };

/* How well a finding answers a message, from worst to best. */
typedef enum relevance {
  UNRELATED,
  UPSTREAM,      /* another kind of fault, at or above the node that the message names */
  SAME_KIND,     /* it has one of the message's codes, */
  SAME_OPERATOR, /* and the message names its operator, */
  SAME_PLACE     /* or its node or value */
} relevance;

typedef struct search {
  const uk_model *model;
  uk_arena *arena;
  uk_name_marks named; /* the model's names that stand in the message */
  bool *is_upstream;   /* by node: a node that it names is this one, or waits for it */
} search;

static bool is_word_part(char c) { return uk_is_letter(c) || uk_is_digit(c) || (unsigned char)c > 0x7f; }

static bool sets_name_off(char c) { return c != '\0' && strchr("'\"`(){}[]", c); }

/* Tools set a name off with quotes or brackets, or put it after a colon. Elsewhere, a name that is a plain word would
 * be found in their prose. An optimizer adds to a name, as in "conv_nchwc", so a part of a longer word counts too. */
static void mark_names_at(search *self, uk_bytes text, size_t start) {
  bool is_plain = !(start > 0 && sets_name_off(text.at[start - 1])) && !(start > 1 && text.at[start - 2] == ':');
  for (size_t end = start + 1; end <= UK_MIN(text.length, start + LONGEST_NAME); end++) {
    char last = text.at[end - 1];
    if (last == '\n') return;
    is_plain &= last == ' ' || (last >= 'a' && last <= 'z');
    if (is_plain && last == ' ') return;
    if (is_plain || (end < text.length && is_word_part(text.at[end]) && is_word_part(last))) continue;
    uk_name name = uk_names_find(&self->model->names, (uk_bytes){text.at + start, end - start});
    if (name != UK_NONE) uk_name_mark(&self->named, name, 1);
  }
}

static void mark_names(search *self, uk_bytes text) {
  for (size_t start = 0; start < text.length; start++) {
    bool follows_word = start > 0 && (is_word_part(text.at[start - 1]) || text.at[start - 1] == '_');
    if (!follows_word && !uk_is_space(text.at[start])) mark_names_at(self, text, start);
  }
}

static bool names_node(const search *self, uint32_t n) {
  const uk_node *node = &self->model->nodes.at[n];
  bool is_named = uk_name_marked(&self->named, node->name);
  UK_EACH_OUTPUT(o, node) is_named |= uk_name_marked(&self->named, self->model->outputs.at[o].name) != 0;
  return is_named;
}

static void mark_upstream(search *self) {
  const uk_model *model = self->model;
  uk_ids pending = {0};
  self->is_upstream = UK_NEW(self->arena, bool, model->nodes.count);
  for (uint32_t n = 0; n < model->nodes.count; n++)
    if (names_node(self, n)) UK_PUSH(self->arena, pending, n);
  while (pending.count > 0) {
    uint32_t n = pending.at[--pending.count];
    if (n == UK_NONE || self->is_upstream[n]) continue;
    self->is_upstream[n] = true;
    UK_EACH_USE(u, &model->nodes.at[n]) UK_PUSH(self->arena, pending, uk_producer(model, model->uses.at[u].definition));
  }
}

static relevance relevance_at(const search *self, uint32_t n, bool has_code) {
  if (n == UK_NONE) return UNRELATED;
  if (has_code && names_node(self, n)) return SAME_PLACE;
  if (has_code) return uk_name_marked(&self->named, self->model->nodes.at[n].op) ? SAME_OPERATOR : SAME_KIND;
  for (; n != UK_NONE; n = self->model->scopes.at[self->model->nodes.at[n].scope].owner)
    if (self->is_upstream[n]) return UPSTREAM;
  return UNRELATED;
}

static relevance relevance_of(const search *self, const uk_finding *finding, const uk_known_message *message) {
  bool is_error = finding->severity == UNKNOT_ERROR;
  bool has_code =
      message && ((message->has_any_cause && is_error) ||
                  (message->codes && uk_bytes_among(uk_bytes_of(uk_code_name(finding->code)), message->codes)));
  if (finding->severity == UNKNOT_NOTE || (!has_code && (!is_error || (message && !message->codes)))) return UNRELATED;
  if (has_code && uk_name_marked(&self->named, finding->value)) return SAME_PLACE;
  relevance best = has_code ? SAME_KIND : UNRELATED;
  for (uint32_t i = 0; i < finding->nodes.count; i++)
    best = UK_MAX(best, relevance_at(self, finding->nodes.at[i], has_code));
  for (uint32_t i = 0; i < finding->sites.count; i++)
    best = UK_MAX(best, relevance_at(self, finding->sites.at[i].node, has_code));
  return best;
}

/* Marks the findings that answer one message best. */
static void mark_causes(uk_diagnosis *diagnosis, const uk_known_message *message, uk_bytes text, bool *is_cause) {
  search self = {diagnosis->model, uk_arena_new(diagnosis->arena->job), {0}, NULL};
  self.named.arena = self.arena;
  mark_names(&self, text);
  mark_upstream(&self);
  uint8_t *relevances = UK_NEW(self.arena, uint8_t, diagnosis->findings.count), best = UNRELATED;
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    relevances[i] = (uint8_t)relevance_of(&self, diagnosis->findings.at[i], message);
    best = UK_MAX(best, relevances[i]);
  }
  for (uint32_t i = 0; best && i < diagnosis->findings.count; i++) is_cause[i] |= relevances[i] == best;
  uk_arena_free(self.arena);
}

/* Returns whether any finding is left. */
static bool keep_causes(uk_diagnosis *diagnosis, uk_matches matches, uk_bytes log, size_t *other_errors) {
  if (diagnosis->unreadable.message) return true;
  bool *is_cause = UK_NEW(diagnosis->arena, bool, diagnosis->findings.count);
  for (uint32_t m = 0; m < matches.count; m++)
    mark_causes(diagnosis, matches.at[m].message, matches.at[m].surroundings, is_cause);
  if (matches.count == 0)
    mark_causes(diagnosis, NULL, uk_bytes_from(log, log.length - UK_MIN(log.length, LONGEST_UNKNOWN_LOG)), is_cause);
  *other_errors = uk_count_severity(diagnosis, UNKNOT_ERROR);
  uint32_t kept = 0;
  memset(diagnosis->counts, 0, sizeof diagnosis->counts);
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    if (!is_cause[i]) continue;
    uk_finding *finding = diagnosis->findings.at[kept++] = diagnosis->findings.at[i];
    diagnosis->counts[finding->code][finding->severity]++;
  }
  diagnosis->findings.count = kept;
  *other_errors -= uk_count_severity(diagnosis, UNKNOT_ERROR);
  return kept > 0;
}

/* The newest version that gives the message, of those before the newest of all; or NULL. */
static uk_diagnosis *try_older_versions(uk_model *model, uk_settings settings, uk_matches matches, uk_bytes log,
                                        size_t *other_errors) {
  uk_arena *arena = uk_arena_new(model->arena->job);
  uk_ids versions = {0};
  for (const char *rest = uk_targets[settings.target].versions; *rest;)
    UK_PUSH(arena, versions, uk_parse_version(arena->job, uk_bytes_copy(arena, uk_take_part(&rest, ' ')).at));
  for (uint32_t back = 2; back <= versions.count; back++) {
    settings.version = versions.at[versions.count - back];
    uk_diagnosis *diagnosis = uk_diagnose(model, settings, NULL);
    if (keep_causes(diagnosis, matches, log, other_errors)) {
      UK_PUSH(diagnosis->arena, diagnosis->notices,
              uk_format(diagnosis->arena,
                        "No version was given. These findings are for %s %s, the newest that has them.",
                        uk_targets[settings.target].title, uk_show_version(arena, settings.version)));
      return diagnosis;
    }
    uk_arena_free(diagnosis->arena);
  }
  return NULL;
}

uk_diagnosis *uk_find_causes(uk_model *model, uk_settings settings, uk_matches matches, uk_bytes log,
                             size_t *other_errors) {
  bool depends_on_version = false;
  for (uint32_t m = 0; m < matches.count && !model->unreadable.message; m++) {
    const uk_known_message *message = matches.at[m].message;
    if (!settings.target && uk_loads(message->target, model))
      uk_set_target(model->arena->job, &settings, message->target, (uk_tool_release){0}, UK_PROVIDER_CPU);
    depends_on_version |= message->depends_on_version && (message->target == settings.target || message->target == settings.named);
  }
  uk_diagnosis *diagnosis = uk_diagnose(model, settings, NULL);
  if (keep_causes(diagnosis, matches, log, other_errors) || !depends_on_version || settings.version) return diagnosis;
  size_t older_errors = 0;
  uk_diagnosis *older = try_older_versions(model, settings, matches, log, &older_errors);
  if (older) *other_errors = older_errors;
  return older ? older : diagnosis;
}
