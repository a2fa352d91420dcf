/* Which findings of a model cause another tool's message. */
#include "check/check.h"
#include "explain/explain.h"
#include "explain/mentions.h"

/* How well a finding answers a message, from worst to best. Only the last two are called its cause. */
typedef enum relevance {
  UNRELATED,
  POSSIBLE,
  SAME_KIND, /* it has one of the message's codes, and the message points nowhere else */
  SAME_PLACE /* it has one of them, at the node or value that the message names */
} relevance;

typedef struct search {
  uk_mentions mentions;
  const uk_known_message *message; /* NULL if it is unknown */
  const bool *is_upstream;         /* of the nodes that it states, or if the model has none of them, that it names */
  bool has_stated_node;            /* the model has the node that it states */
  bool is_of_run;                  /* the runtime's optimizer has renamed and fused nodes by then */
} search;

/* How the nodes of one finding stand to the message. */
typedef struct overlap {
  bool has_nodes, is_stated, is_named, is_upstream, fits_operator;
} overlap;

static void add_node(const search *self, overlap *found, uint32_t n) {
  const uk_model *model = self->mentions.model;
  if (n == UK_NONE) return;
  found->has_nodes = true;
  found->is_stated |= uk_states_node(&self->mentions, n);
  found->is_named |= uk_names_node(&self->mentions, n);
  found->fits_operator |= uk_fits_operator(&self->mentions, n);
  for (; n != UK_NONE && self->is_upstream; n = model->scopes.at[model->nodes.at[n].scope].owner)
    found->is_upstream |= self->is_upstream[n];
}

static overlap overlap_of(const search *self, const uk_finding *finding) {
  overlap found = {.is_named = uk_name_marked(&self->mentions.named, finding->value)};
  for (uint32_t i = 0; i < finding->nodes.count; i++) add_node(self, &found, finding->nodes.at[i]);
  for (uint32_t i = 0; i < finding->sites.count; i++) add_node(self, &found, finding->sites.at[i].node);
  return found;
}

/* Whether the message states an operator that a runtime makes of several others. */
static bool is_fusion(const uk_mentions *mentions) {
  static const char *const parts[] = {"Fused", "Gemm", "Gelu", "Norm", "Attention", "QLinear", "Integer", "Reorder"};
  for (uint32_t i = 0; i < mentions->operators.count; i++)
    for (size_t j = 0; j < UK_COUNT(parts); j++)
      if (uk_bytes_find(mentions->operators.at[i], parts[j]) < mentions->operators.at[i].length) return true;
  return false;
}

/* For a finding that has one of the message's codes. */
static relevance relevance_of_kin(const search *self, const uk_finding *finding, overlap found) {
  if (found.is_stated) return SAME_PLACE;
  if (found.is_named && !found.has_nodes && !self->mentions.operators.count) return SAME_PLACE;
  if (self->has_stated_node) {
    /* The node that trips over a fault of the structure is often innocent. */
    if (uk_rules[finding->code]->level == UNKNOT_LEVEL_STRUCTURE) return SAME_KIND;
    return found.is_upstream || found.is_named || !found.has_nodes ? POSSIBLE : UNRELATED;
  }
  if (found.has_nodes && !found.fits_operator)
    return self->is_of_run && is_fusion(&self->mentions) ? POSSIBLE : UNRELATED;
  if (self->mentions.states_node) return !self->is_of_run ? UNRELATED : found.is_upstream ? SAME_PLACE : POSSIBLE;
  if (found.is_named) return SAME_PLACE;
  return self->mentions.has_quotes && finding->value ? POSSIBLE : SAME_KIND;
}

static relevance relevance_of(const search *self, const uk_finding *finding) {
  const uk_known_message *message = self->message;
  if (finding->severity == UNKNOT_NOTE) return UNRELATED;
  overlap found = overlap_of(self, finding);
  if (message && (uk_message_has_code(message, finding->code) || uk_message_has_code(message, finding->fault)))
    return relevance_of_kin(self, finding, found);
  if (finding->severity != UNKNOT_ERROR) return UNRELATED;
  if (!message) return found.is_upstream ? POSSIBLE : UNRELATED;
  if (message->has_any_cause && found.is_stated) return SAME_PLACE;
  if (message->has_any_cause && !self->mentions.states_node) return POSSIBLE;
  return self->has_stated_node && found.is_upstream && (message->codes || message->has_any_cause) ? POSSIBLE
                                                                                                  : UNRELATED;
}

/* Raises `relevances` for the findings that answer one message best. */
static void mark_causes(const uk_diagnosis *diagnosis, const uk_known_message *message, uk_bytes text,
                        uint8_t *relevances) {
  uk_arena *arena = uk_arena_new(diagnosis->arena->job);
  search self = {.mentions = uk_find_mentions(arena, diagnosis->model, text), .message = message};
  self.is_upstream = uk_find_upstream(arena, &self.mentions, uk_states_node);
  self.has_stated_node = self.is_upstream != NULL;
  if (!self.has_stated_node) self.is_upstream = uk_find_upstream(arena, &self.mentions, uk_names_node);
  self.is_of_run = uk_bytes_find(text, "while running") < text.length;
  uint8_t *own = UK_NEW(arena, uint8_t, diagnosis->findings.count), best = UNRELATED;
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    own[i] = (uint8_t)relevance_of(&self, diagnosis->findings.at[i]);
    best = UK_MAX(best, own[i]);
  }
  for (uint32_t i = 0; i < diagnosis->findings.count; i++)
    if (own[i] == best) relevances[i] = UK_MAX(relevances[i], best);
  uk_arena_free(arena);
}

static uk_causes keep_causes(uk_diagnosis *diagnosis, uk_matches matches, uk_bytes log) {
  uk_causes causes = {.diagnosis = diagnosis};
  if (diagnosis->unreadable.message) return causes;
  uint8_t *relevances = UK_NEW(diagnosis->arena, uint8_t, diagnosis->findings.count);
  for (uint32_t m = 0; m < matches.count; m++)
    if (uk_may_be_said_of(matches.at[m].message, diagnosis->model))
      mark_causes(diagnosis, matches.at[m].message, matches.at[m].surroundings, relevances);
  if (matches.count == 0) mark_causes(diagnosis, NULL, uk_end_of_log(log), relevances);
  causes.other_errors = uk_count_severity(diagnosis, UNKNOT_ERROR);
  uint32_t kept = 0;
  memset(diagnosis->counts, 0, sizeof diagnosis->counts);
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    if (relevances[i] == UNRELATED) continue;
    uk_finding *finding = diagnosis->findings.at[kept++] = diagnosis->findings.at[i];
    diagnosis->counts[finding->code][finding->severity]++;
    causes.has_doubt |= relevances[i] == POSSIBLE;
  }
  diagnosis->findings.count = kept;
  causes.other_errors -= uk_count_severity(diagnosis, UNKNOT_ERROR);
  return causes;
}

/* The newest version that gives the message, of those before the newest of all; or no diagnosis. */
static uk_causes try_older_versions(uk_model *model, uk_settings settings, uk_matches matches, uk_bytes log) {
  uk_arena *arena = uk_arena_new(model->arena->job);
  uk_ids versions = {0};
  for (const char *rest = uk_targets[settings.target].versions; *rest;)
    UK_PUSH(arena, versions, uk_parse_version(arena->job, uk_bytes_copy(arena, uk_take_part(&rest, ' ')).at));
  for (uint32_t back = 2; back <= versions.count; back++) {
    settings.version = versions.at[versions.count - back];
    uk_diagnosis *diagnosis = uk_diagnose(model, settings, NULL);
    uk_causes causes = keep_causes(diagnosis, matches, log);
    if (diagnosis->findings.count > 0) {
      UK_PUSH(diagnosis->arena, diagnosis->notices,
              uk_format(diagnosis->arena,
                        "No version was given. These findings are for %s %s, the newest that has them.",
                        uk_targets[settings.target].title, uk_show_version(arena, settings.version)));
      return causes;
    }
    uk_arena_free(diagnosis->arena);
  }
  return (uk_causes){0};
}

uk_causes uk_find_causes(uk_model *model, uk_settings settings, uk_matches matches, uk_bytes log) {
  bool depends_on_version = false;
  for (uint32_t m = 0; m < matches.count && !model->unreadable.message; m++) {
    const uk_known_message *message = matches.at[m].message;
    if (!settings.target && uk_loads(message->target, model))
      uk_set_target(model->arena->job, &settings, message->target, (uk_tool_release){0}, message->provider);
    depends_on_version |=
        message->depends_on_version && (message->target == settings.target || message->target == settings.named);
  }
  uk_causes causes = keep_causes(uk_diagnose(model, settings, NULL), matches, log);
  if (causes.diagnosis->findings.count > 0 || !depends_on_version || settings.version) return causes;
  uk_causes older = try_older_versions(model, settings, matches, log);
  return older.diagnosis ? older : causes;
}
