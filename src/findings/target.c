#include "findings/target.h"

#include "base/suggest.h"

const uk_provider_names uk_providers[UK_PROVIDER_COUNT] = {[UK_PROVIDER_CPU] = {"cpu", "CPU"},
                                                           [UK_PROVIDER_CUDA] = {"cuda", "CUDA"},
                                                           [UK_PROVIDER_WEBGPU] = {"webgpu", "WebGPU"}};

/* Moves past the digits. Returns false if there are none, or too many. */
static bool take_number(const char **at, uint32_t *number) {
  enum { LARGEST = 999 };
  uk_bytes digits = {*at, strspn(*at, "0123456789")};
  uint64_t value = 0;
  bool is_valid = uk_bytes_decimal(digits, &value) && value <= LARGEST;
  *at += digits.length;
  *number = (uint32_t)value;
  return is_valid;
}

static bool read_release(const char *at, uk_tool_release *release) {
  uint32_t major = 0, minor = 0;
  at += uk_lower(*at) == 'v';
  if (!take_number(&at, &major) || (*at && *at != '.')) return false;
  if (*at++ == '.') {
    if (!take_number(&at, &minor)) return false;
    release->has_patch = *at++ == '.' && take_number(&at, &release->patch);
  }
  release->version = UK_VERSION_NUMBER(major, minor);
  return release->version != 0;
}

uk_tool_release uk_parse_release(uk_job *job, const char *text) {
  uk_tool_release release = {0};
  if (!read_release(text, &release))
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "\"%s\" is no version: write one such as 1.24",
            uk_show(uk_arena_new(job), uk_bytes_of(text)));
  return release;
}

uint32_t uk_parse_version(uk_job *job, const char *text) { return uk_parse_release(job, text).version; }

const char *uk_show_version(uk_arena *arena, uint32_t version) {
  return uk_format(arena, "%u.%u", version / UK_VERSION_NUMBER(1, 0), version % UK_VERSION_NUMBER(1, 0));
}

uint32_t uk_newest_version(unknot_target target) {
  const char *versions = uk_targets[target].versions, *last = strrchr(versions, ' ');
  uk_tool_release release = {0};
  return read_release(last ? last + 1 : versions, &release) ? release.version : 0;
}

/* In lower case, without the spaces around it. */
static uk_bytes normalized(uk_arena *arena, uk_bytes word) {
  while (word.length > 0 && uk_is_space(*word.at)) word = uk_bytes_from(word, 1);
  while (word.length > 0 && uk_is_space(word.at[word.length - 1])) word.length--;
  char *lowered = UK_NEW(arena, char, word.length + 1);
  for (size_t i = 0; i < word.length; i++) lowered[i] = uk_lower(word.at[i]);
  return (uk_bytes){lowered, word.length};
}

uk_provider uk_parse_provider(uk_job *job, const char *text) {
  uk_arena *arena = uk_arena_new(job);
  uk_bytes name = normalized(arena, uk_bytes_of(text));
  /* The runtime's own spelling is CUDAExecutionProvider. */
  size_t suffix = uk_bytes_find(name, "executionprovider");
  if (uk_bytes_are(uk_bytes_from(name, suffix), "executionprovider")) name.length = suffix;
  uk_provider provider = UK_PROVIDER_CPU;
  while (provider < UK_PROVIDER_COUNT && !uk_bytes_are(name, uk_providers[provider].name)) provider++;
  if (uk_bytes_are(name, "wasm")) provider = UK_PROVIDER_CPU;
  if (provider == UK_PROVIDER_COUNT)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the provider must be cpu, cuda or webgpu, not \"%s\"",
            uk_show(arena, uk_bytes_of(text)));
  uk_arena_free(arena);
  return provider;
}

void uk_require_release(uk_job *job, unknot_target target, uk_tool_release release, uk_provider provider) {
  const uk_target *it = &uk_targets[target];
  uint32_t oldest = it->oldest[provider], oldest_of_all = it->oldest[UK_PROVIDER_CPU];
  if (provider && !oldest)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "%s has no %s provider", it->name, uk_providers[provider].title);
  if (!release.version || release.version >= oldest) return;
  uk_arena *arena = uk_arena_new(job);
  if (release.version < oldest_of_all)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknot knows %s from %s on, and nothing of %s", it->name,
            uk_show_version(arena, oldest_of_all), uk_show_version(arena, release.version));
  uk_fail(job, UNKNOT_INVALID_ARGUMENT, "%s has the %s provider from %s on, and not in %s", it->name,
          uk_providers[provider].title, uk_show_version(arena, oldest), uk_show_version(arena, release.version));
}

static bool is_at_least(uk_tool_release release, const uk_dependency *row) {
  if (!release.version || release.version > row->version) return true;
  return release.version == row->version && (!release.has_patch || release.patch >= row->patch);
}

const uk_dependency *uk_dependency_of(unknot_target library, uk_tool_release release) {
  const uk_dependency *row = uk_targets[library].dependencies;
  while (row[1].version && is_at_least(release, &row[1])) row++;
  return row;
}

static unknot_target target_named(uk_arena *arena, uk_bytes given) {
  uk_suggestion meant = {.word = normalized(arena, given)};
  uk_text all = {.arena = arena};
  for (uint32_t i = 1; uk_targets[i].name; i++) {
    const uk_target *it = &uk_targets[i];
    if (uk_bytes_are(meant.word, it->name) || (it->aliases && uk_bytes_among(meant.word, it->aliases)))
      return (unknot_target)i;
    uk_suggest(&meant, it->name);
    uk_print(&all, "%s%s", i == 1 ? "" : it[1].name ? ", " : " or ", it->name);
  }
  if (meant.best)
    uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "there is no target \"%s\"; did you mean %s?", uk_show(arena, given),
            meant.best);
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "the target must be %s, not \"%s\"", uk_text_string(&all),
          uk_show(arena, given));
}

typedef struct parse_call {
  const char *text;
  unknot_target *target;
  const char **version;
} parse_call;

static void parse_target(uk_job *job, void *argument) {
  const parse_call *call = argument;
  uk_require_argument(job, call->text, "text");
  uk_require_argument(job, call->target, "target");
  uk_require_argument(job, call->version, "version");
  size_t scope = *call->text == '@'; /* of an npm package */
  uk_bytes name = {call->text, scope + strcspn(call->text + scope, "@=")};
  const char *version = name.at + name.length;
  unknot_target target = target_named(uk_arena_new(job), name);
  if (*version) {
    version += uk_bytes_start(uk_bytes_of(version), "==") ? 2 : 1;
    version += strspn(version, " ");
    uk_require_release(job, target, uk_parse_release(job, version), UK_PROVIDER_CPU);
  }
  *call->target = target;
  *call->version = *version ? version : NULL;
}

unknot_status unknot_target_parse(const char *text, unknot_target *target, const char **version, unknot_error *error) {
  return uk_run(parse_target, &(parse_call){text, target, version}, error);
}
