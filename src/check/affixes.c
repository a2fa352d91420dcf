#include "check/affixes.h"

enum {
  FEWEST_NAMES = 3,
  SAMPLES = 6,     /* names whose likenesses are tried as patterns, each in a pass over all names */
  CANDIDATES = 32, /* of one sample */
  LONGEST_AFFIX = 256
};

typedef struct search {
  const uk_visibility *visibility;
  uk_missing_name *names;
  uint32_t count;
  uk_text text;
} search;

static bool has_end(uk_bytes whole, uk_bytes part, bool at_end) {
  return whole.length > part.length &&
         memcmp(whole.at + (at_end ? whole.length - part.length : 0), part.at, part.length) == 0;
}

static uk_bytes without_end(uk_bytes whole, size_t length, bool at_end) {
  return (uk_bytes){whole.at + (at_end ? 0 : length), whole.length - length};
}

/* The visible name that a pattern makes of a missing one, or 0. */
static uk_name apply(search *self, const uk_affix *affix, const uk_missing_name *missing) {
  const uk_model *model = self->visibility->model;
  uk_bytes name = uk_name_bytes(model, missing->name);
  if (affix->is_in_definitions) {
    self->text.count = 0;
    uk_append(&self->text, affix->is_suffix ? name : affix->text);
    uk_append(&self->text, affix->is_suffix ? affix->text : name);
    name = uk_text_bytes(&self->text);
  } else if (has_end(name, affix->text, affix->is_suffix)) {
    name = without_end(name, affix->text.length, affix->is_suffix);
  }
  uk_name meant = uk_names_find(&model->names, name);
  return uk_defining_scope(self->visibility, meant, missing->scope) == UK_NONE ? 0 : meant;
}

/* conv_1 and conv_10 are siblings. */
static bool is_telling(uk_bytes text) {
  for (size_t i = 0; i < text.length; i++)
    if (!uk_is_digit(text.at[i])) return text.length <= LONGEST_AFFIX;
  return false;
}

/* The pattern that fits the sample and most other names. Its count is 0 if two fit equally well. */
static uk_affix best_affix(search *self, const uk_missing_name *sample) {
  const uk_model *model = self->visibility->model;
  uk_bytes missing = uk_name_bytes(model, sample->name);
  uk_affix best = {0};
  bool is_tied = false;
  for (uint32_t name = 1, tried = 0; name < self->visibility->name_count && tried < CANDIDATES; name++) {
    if (self->visibility->somewhere[name] == UK_NONE) continue;
    uk_bytes defined = uk_name_bytes(model, name);
    bool is_longer = defined.length > missing.length;
    uk_bytes longer = is_longer ? defined : missing, shorter = is_longer ? missing : defined;
    for (int is_suffix = 0; is_suffix < 2; is_suffix++) {
      if (!has_end(longer, shorter, !is_suffix)) continue;
      uk_affix affix = {without_end(longer, shorter.length, !is_suffix), is_suffix, is_longer, 0};
      if (!is_telling(affix.text) || !apply(self, &affix, sample)) continue;
      tried++;
      for (uint32_t i = 0; i < self->count; i++)
        affix.count += !self->names[i].meant && apply(self, &affix, &self->names[i]);
      if (affix.count >= best.count) is_tied = affix.count == best.count;
      if (affix.count > best.count) best = affix;
    }
  }
  return is_tied ? (uk_affix){0} : best;
}

uint32_t uk_find_affixes(const uk_visibility *visibility, uk_missing_name *names, uint32_t count,
                         uk_affix found[UK_MAX_AFFIXES]) {
  search self = {visibility, names, count, {.arena = visibility->arena}};
  uint32_t patterns = 0, left = count;
  for (uint32_t i = 0, samples = 0; i < count && left >= FEWEST_NAMES && samples < SAMPLES && patterns < UK_MAX_AFFIXES;
       i++) {
    if (names[i].meant) continue;
    samples++;
    uk_affix affix = best_affix(&self, &names[i]);
    if (affix.count < FEWEST_NAMES) continue;
    for (uint32_t n = 0; n < count; n++) {
      if (names[n].meant) continue;
      names[n].meant = apply(&self, &affix, &names[n]);
      names[n].affix = patterns;
    }
    left -= affix.count;
    found[patterns++] = affix;
  }
  return patterns;
}
