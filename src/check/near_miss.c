#include "check/near_miss.h"

enum {
  MAX_EFFORT = 8 * 1000 * 1000, /* comparisons for a whole model, of 32 bytes each */
  MAX_MISSES = 3,
  TWO_EDITS = 4, /* as a distance */
  FAR = 100,
  IS_READ = 1,
  IS_DESCRIBED = 2
};

uk_near_miss_search uk_near_miss_search_new(uk_diagnosis *diagnosis, uk_arena *scratch) {
  const uk_model *model = diagnosis->model;
  uint32_t count = model->names.texts.count;
  uk_near_miss_search self = {
      .diagnosis = diagnosis, .names = uk_visibility_new(scratch, model), .marks = UK_NEW(scratch, uint8_t, count)};
  for (uint32_t u = 0; u < model->uses.count; u++) self.marks[model->uses.at[u].name] |= IS_READ;
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (!uk_value_defines(value)) self.marks[value->name] |= uk_value_uses(value) ? IS_READ : IS_DESCRIBED;
  }
  return self;
}

/* Removes what both start with and what both end with, whatever its case. */
static void trim(uk_bytes *a, uk_bytes *b) {
  size_t same = 0, most = UK_MIN(a->length, b->length);
  while (same < most && uk_lower(a->at[same]) == uk_lower(b->at[same])) same++;
  *a = uk_bytes_from(*a, same);
  *b = uk_bytes_from(*b, same);
  while (a->length && b->length && uk_lower(a->at[a->length - 1]) == uk_lower(b->at[b->length - 1])) {
    a->length--;
    b->length--;
  }
}

/* Whether `edits` insertions, deletions, substitutions or swaps, at most two, turn one into the other. */
static bool is_within(uk_bytes a, uk_bytes b, size_t edits) {
  if (UK_MAX(a.length, b.length) - UK_MIN(a.length, b.length) > edits) return false;
  trim(&a, &b);
  if (UK_MAX(a.length, b.length) <= edits) return true;
  if (edits == 0 || !a.length || !b.length) return false;
  bool is_swap =
      a.length > 1 && b.length > 1 && uk_lower(a.at[0]) == uk_lower(b.at[1]) && uk_lower(a.at[1]) == uk_lower(b.at[0]);
  return is_within(uk_bytes_from(a, 1), uk_bytes_from(b, 1), edits - 1) ||
         is_within(uk_bytes_from(a, 1), b, edits - 1) || is_within(a, uk_bytes_from(b, 1), edits - 1) ||
         (is_swap && is_within(uk_bytes_from(a, 2), uk_bytes_from(b, 2), edits - 1));
}

static bool is_digits(uk_bytes text) {
  for (size_t i = 0; i < text.length; i++)
    if (!uk_is_digit(text.at[i])) return false;
  return true;
}

/* Whether `longer` is `shorter` with a port or a short suffix after it, or a name scope before it. */
static bool is_decorated(uk_bytes longer, uk_bytes shorter) {
  size_t extra = longer.length - shorter.length;
  char after = longer.at[shorter.length];
  bool has_suffix = after == ':' || (shorter.length >= 3 && extra <= 12 && (after == '_' || after == '.'));
  return (has_suffix && memcmp(longer.at, shorter.at, shorter.length) == 0) ||
         (longer.at[extra - 1] == '/' && memcmp(longer.at + extra, shorter.at, shorter.length) == 0);
}

/* Lower is nearer. A name that nothing reads is the likelier one to have lost its reader. */
static uint32_t distance(uk_bytes wanted, uk_bytes candidate, bool is_read) {
  uk_bytes a = wanted, b = candidate;
  trim(&a, &b);
  if (!a.length && !b.length) return is_read;
  if (is_read && is_digits(a) && is_digits(b)) return FAR; /* conv_12 and conv_13 are siblings, not a slip */
  if (wanted.length != candidate.length &&
      (wanted.length > candidate.length ? is_decorated(wanted, candidate) : is_decorated(candidate, wanted)))
    return 2U + is_read;
  if (wanted.length >= 3 && is_within(a, b, 1)) return 2U + is_read;
  return wanted.length >= 6 && is_within(a, b, 2) ? (uint32_t)TWO_EDITS + is_read : FAR;
}

static void consider(uk_near_miss_search *self, uk_finding *finding, uk_name name, uint32_t *best) {
  const uk_model *model = self->diagnosis->model;
  if (!name || name == finding->value) return;
  uk_bytes candidate = uk_name_bytes(model, name);
  self->effort += 1 + candidate.length / 32;
  uint32_t score = distance(uk_name_bytes(model, finding->value), candidate, self->marks[name] & IS_READ);
  if (score < *best) finding->near_misses.count = 0;
  if (score > *best || score == FAR || finding->near_misses.count == MAX_MISSES) return;
  *best = score;
  for (uint32_t i = 0; i < finding->near_misses.count; i++)
    if (finding->near_misses.at[i] == name) return;
  UK_PUSH(self->diagnosis->arena, finding->near_misses, name);
}

static void find_near_misses(uk_near_miss_search *self, uk_finding *finding, uint32_t reader) {
  const uk_model *model = self->diagnosis->model;
  uint32_t best = FAR;
  for (uint32_t s = finding->scope; s != UK_NONE; s = model->scopes.at[s].parent) {
    const uk_scope *scope = &model->scopes.at[s];
    self->effort += scope->value_count;
    UK_EACH_VALUE(v, scope)
    if (uk_value_defines(&model->values.at[v])) consider(self, finding, model->values.at[v].name, &best);
    UK_EACH_NODE(n, scope) {
      self->effort++;
      UK_EACH_OUTPUT(o, &model->nodes.at[n]) if (n != reader) consider(self, finding, model->outputs.at[o].name, &best);
    }
    reader = scope->owner;
  }
}

/* For fix, which must bind every name and so has no budget. Two edits are tried only where nothing is nearer. */
static void look_up_near_misses(uk_near_miss_search *self, uk_finding *finding, uint32_t reader) {
  if (!self->index) self->index = uk_name_index_new(&self->names);
  uint32_t best = FAR;
  for (uint32_t edits = 1; edits <= 2 && best >= TWO_EDITS; edits++) {
    uk_ids like = uk_names_like(self->index, finding->value, edits);
    for (uint32_t i = 0; i < like.count; i++)
      if (uk_defining_scope(&self->names, like.at[i], finding->scope) != UK_NONE &&
          (reader == UK_NONE || uk_producer(self->names.model, self->names.somewhere[like.at[i]]) != reader))
        consider(self, finding, like.at[i], &best);
  }
}

static const char *list_misses(const uk_diagnosis *diagnosis, const uk_ids *misses) {
  uk_text text = {.arena = diagnosis->arena};
  for (uint32_t i = 0; i < misses->count; i++)
    uk_print(&text, "%s%s", i == 0 ? "" : i + 1 < misses->count ? ", " : " or ", uk_quote(diagnosis, misses->at[i]));
  return uk_text_string(&text);
}

void uk_find_near_misses(uk_near_miss_search *self, uk_finding *finding, uint32_t reader) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  const bool *may_guess = diagnosis->settings.may_guess;
  bool is_to_be_bound = may_guess && may_guess[finding->code];
  if (finding->is_brief && !is_to_be_bound) return;
  if (is_to_be_bound)
    look_up_near_misses(self, finding, reader);
  else if (self->effort < MAX_EFFORT)
    find_near_misses(self, finding, reader);
  else
    uk_add_note(diagnosis, finding, "Near misses were not looked for, since so many names are undefined.");
  if (self->marks[finding->value] & IS_DESCRIBED)
    uk_add_note(diagnosis, finding, "A value_info or an annotation mentions the name, but that does not define it.");

  uk_ref elsewhere = self->names.somewhere[finding->value];
  if (elsewhere != UK_NONE) {
    uint32_t scope = uk_definition_scope(model, elsewhere);
    uk_add_note(diagnosis, finding,
                uk_format(diagnosis->arena, "It exists in %s, as %s, but that scope is not visible from here.",
                          uk_show_scope(diagnosis->arena, model, scope),
                          uk_show_definition(diagnosis->arena, model, elsewhere)));
    if (model->format->names_values)
      finding->help =
          model->scopes.at[scope].root == model->scopes.at[finding->scope].root
              ? "A value leaves a subgraph only as one of its outputs. Return it, and read the owner's output."
              : "A function shares no names with the graphs around it. Pass the value as an input or an output.";
  }
  if (finding->near_misses.count > 0)
    finding->help = uk_format(diagnosis->arena, "Did you mean %s?", list_misses(diagnosis, &finding->near_misses));
}
