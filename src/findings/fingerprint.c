/* Users keep fingerprints in files, so what goes into one, and how, must not change. */
#include "findings/fingerprint.h"

#include <inttypes.h>
#include <stdio.h>

/* 64-bit FNV-1a, over the bytes and their length. */
static uint64_t add_number(uint64_t hash, uint64_t number) {
  for (int shift = 0; shift < 64; shift += 8) hash = (hash ^ (uint8_t)(number >> shift)) * 0x100000001b3U;
  return hash;
}

static uint64_t add_bytes(uint64_t hash, uk_bytes bytes) {
  for (size_t i = 0; i < bytes.length; i++) hash = (hash ^ (uint8_t)bytes.at[i]) * 0x100000001b3U;
  return add_number(hash, bytes.length);
}

static const uint64_t EMPTY = 0xcbf29ce484222325U;

/* A node is known by its name, which may be missing or repeated, and by what it makes. */
static uint64_t add_node(uint64_t hash, const uk_model *model, uint32_t n) {
  const uk_node *node = &model->nodes.at[n];
  hash = add_bytes(add_bytes(hash, uk_name_bytes(model, node->name)), uk_name_bytes(model, node->op));
  UK_EACH_OUTPUT(o, node) hash = add_bytes(hash, uk_name_bytes(model, model->outputs.at[o].name));
  return add_number(EMPTY, hash); /* sums of these must not cancel */
}

/* Recurses once for each level of nesting. `known` is by scope. */
static uint64_t hash_scope(const uk_model *model, uint64_t *known, uint32_t s) {
  if (known[s]) return known[s];
  const uk_scope *scope = &model->scopes.at[s];
  uint64_t hash = add_bytes(EMPTY, uk_name_bytes(model, scope->attribute));
  if (scope->kind == UK_SCOPE_FUNCTION) {
    const uk_name names[] = {scope->name, scope->domain, scope->overload};
    for (size_t i = 0; i < UK_COUNT(names); i++) hash = add_bytes(hash, uk_name_bytes(model, names[i]));
    return known[s] = add_number(hash, hash_scope(model, known, scope->main));
  }
  hash = add_number(add_number(hash, scope->kind == UK_SCOPE_ALGORITHM), scope->position);
  if (scope->kind != UK_SCOPE_SUBGRAPH) return known[s] = add_number(hash, scope->is_training);
  return known[s] = add_number(hash, add_node(hash_scope(model, known, scope->parent), model, scope->owner));
}

static bool mentions(const uk_model *model, const uk_node *node, uk_name name) {
  UK_EACH_USE(u, node) if (model->uses.at[u].name == name || model->uses.at[u].text == name) return true;
  UK_EACH_OUTPUT(o, node) if (model->outputs.at[o].name == name) return true;
  return node->name == name;
}

/* A finding about many nodes may name the value of whichever comes first. */
static bool has_own_value(const uk_model *model, const uk_finding *finding) {
  for (uint32_t i = 0; finding->nodes.count > 1 && i < finding->nodes.count; i++)
    if (!mentions(model, &model->nodes.at[finding->nodes.at[i]], finding->value)) return false;
  return true;
}

/* Likewise, one that stands for faults in several graphs lies in whichever comes first. */
static bool spans_graphs(const uk_finding *finding) {
  for (uint32_t i = 0; finding->count > 1 && i < finding->sites.count; i++)
    if (finding->sites.at[i].scope != finding->scope) return true;
  return false;
}

static uint64_t hash_finding(const uk_model *model, uint64_t *scopes, const uk_finding *finding,
                             unknot_severity severity) {
  uint64_t hash = add_bytes(EMPTY, uk_bytes_of(uk_code_name(finding->fault))), sum = 0;
  hash = add_bytes(hash, uk_bytes_of(uk_severity_name(severity)));
  if (spans_graphs(finding)) {
    for (uint32_t i = 0; finding->site_count == finding->sites.count && i < finding->sites.count; i++) {
      uint64_t scope = hash_scope(model, scopes, finding->sites.at[i].scope);
      sum += finding->sites.at[i].node == UK_NONE ? scope : add_node(scope, model, finding->sites.at[i].node);
    }
    return add_number(add_number(hash, sum), finding->site_count);
  }
  hash = add_number(hash, hash_scope(model, scopes, finding->scope));
  if (finding->code == UK_CODE_OUT_OF_ORDER) return hash; /* which nodes come too early is a matter of the order */
  if (finding->code != UK_CODE_CYCLE && has_own_value(model, finding))
    hash = add_bytes(hash, uk_name_bytes(model, finding->value));
  for (uint32_t i = 0; i < finding->nodes.count; i++) sum += add_node(EMPTY, model, finding->nodes.at[i]);
  return add_number(hash, sum);
}

typedef struct hashed {
  uint64_t hash;
  uint32_t index;
} hashed;

static int by_hash(const void *left, const void *right) {
  const hashed *a = left, *b = right;
  return a->hash != b->hash ? UK_COMPARE(a->hash, b->hash) : UK_COMPARE(a->index, b->index);
}

/* By finding: its fingerprint if it were at least as severe as `severity`. */
static uint64_t *fingerprints_at(uk_arena *arena, const uk_diagnosis *self, unknot_severity severity) {
  uint32_t count = self->findings.count;
  uint64_t *scopes = UK_NEW(arena, uint64_t, self->model->scopes.count), *result = UK_NEW(arena, uint64_t, count);
  hashed *sorted = UK_NEW(arena, hashed, count);
  for (uint32_t i = 0; i < count; i++) {
    const uk_finding *finding = self->findings.at[i];
    sorted[i] = (hashed){hash_finding(self->model, scopes, finding, UK_MIN(finding->severity, severity)), i};
  }
  /* Findings that are alike so far are numbered, so that one more of them is a new one. */
  uk_sort(sorted, count, sizeof *sorted, by_hash);
  for (uint32_t first = 0, i = 0; first < count; first = i)
    for (; i < count && sorted[i].hash == sorted[first].hash; i++)
      result[sorted[i].index] = add_number(sorted[i].hash, i - first) | 1;
  return result;
}

void uk_fingerprint_findings(const uk_diagnosis *self) {
  if (self->findings.count == 0 || self->findings.at[0]->fingerprint) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  const uint64_t *fingerprints = fingerprints_at(scratch, self, UNKNOT_NOTE);
  for (uint32_t i = 0; i < self->findings.count; i++) self->findings.at[i]->fingerprint = fingerprints[i];
  uk_arena_free(scratch);
}

static bool is_known(const uk_names *known, uint64_t fingerprint) {
  char text[17];
  (void)snprintf(text, sizeof text, "%016" PRIx64, fingerprint);
  return uk_names_find(known, uk_bytes_of(text)) != UK_NONE;
}

void uk_apply_baseline(uk_diagnosis *self, const char *const *fingerprints, size_t count) {
  if (count == 0) return;
  uk_require_argument(self->arena->job, fingerprints, "baseline");
  uk_names known;
  uk_names_init(&known, self->arena);
  for (size_t i = 0; i < count; i++) {
    uk_require_argument(self->arena->job, fingerprints[i], "a fingerprint");
    uk_intern(&known, uk_bytes_of(fingerprints[i]));
  }
  uk_fingerprint_findings(self);
  /* What was accepted stays so where it is less severe, as it may be for another target. */
  const uint64_t *as_errors = fingerprints_at(self->arena, self, UNKNOT_ERROR),
                 *as_warnings = fingerprints_at(self->arena, self, UNKNOT_WARNING);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < self->findings.count; i++) {
    uk_finding *finding = self->findings.at[i];
    if (!is_known(&known, finding->fingerprint) && !is_known(&known, as_warnings[i]) && !is_known(&known, as_errors[i]))
      self->findings.at[kept++] = finding;
    else
      self->counts[finding->code][finding->severity]--;
  }
  self->ignored += self->findings.count - kept;
  self->findings.count = kept;
}
