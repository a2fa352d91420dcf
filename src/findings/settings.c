#include "findings/settings.h"

#include "base/suggest.h"

uint32_t uk_parse_version(uk_job *job, const char *text) {
  enum { LARGEST = 999 };
  const char *digits = "0123456789", *at = text + (*text == 'v');
  uint64_t major = 0, minor = 0;
  size_t length = strspn(at, digits);
  bool is_valid = uk_bytes_decimal((uk_bytes){at, length}, &major);
  if (at[length] == '.') {
    at += length + 1;
    is_valid &= uk_bytes_decimal((uk_bytes){at, strspn(at, digits)}, &minor);
  } else {
    is_valid &= at[length] == '\0';
  }
  if (!is_valid || major > LARGEST || minor > LARGEST || major + minor == 0)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "\"%s\" is no version: write one such as 1.24",
            uk_show(uk_arena_new(job), uk_bytes_of(text)));
  return UK_VERSION_NUMBER((uint32_t)major, (uint32_t)minor);
}

static uint32_t count_targets(void) {
  uint32_t count = 1;
  while (uk_targets[count].name) count++;
  return count;
}

uk_settings uk_settings_of(uk_job *job, const unknot_check_options *options) {
  if ((unsigned)options->target >= count_targets())
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown target %d", (int)options->target);
  if ((unsigned)options->only > UNKNOT_LEVEL_SHAPES)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown level %d", (int)options->only);
  if (options->target_version && !options->target) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "a version needs a target");
  if (options->input_count > 0) uk_require_argument(job, options->inputs, "inputs");
  for (size_t i = 0; i < options->input_count; i++) {
    uk_require_argument(job, options->inputs[i].name, "an input's name");
    uk_require_argument(job, options->inputs[i].shape, "an input's shape");
  }
  return (uk_settings){.target = options->target,
                       .version = options->target_version ? uk_parse_version(job, options->target_version) : 0,
                       .level = options->only ? options->only : UNKNOT_LEVEL_SHAPES,
                       .inputs = options->inputs,
                       .input_count = options->input_count};
}

const char *uk_show_version(uk_arena *arena, uint32_t version) {
  return uk_format(arena, "%u.%u", version / UK_VERSION_NUMBER(1, 0), version % UK_VERSION_NUMBER(1, 0));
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
  uk_bytes name = {call->text, strcspn(call->text, "@")};
  *call->version = name.at[name.length] ? name.at + name.length + 1 : NULL;
  uk_suggestion meant = {.word = name};
  uk_text all = {.arena = uk_arena_new(job)};
  for (uint32_t i = 1; uk_targets[i].name; i++) {
    if (uk_bytes_are(name, uk_targets[i].name)) {
      if (*call->version) (void)uk_parse_version(job, *call->version);
      *call->target = (unknot_target)i;
      return;
    }
    uk_suggest(&meant, uk_targets[i].name);
    uk_print(&all, "%s%s", i == 1 ? "" : uk_targets[i + 1].name ? ", " : " or ", uk_targets[i].name);
  }
  uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the target must be %s, not \"%s\"%s", uk_text_string(&all),
          uk_show(all.arena, name), meant.best ? uk_format(all.arena, "; did you mean %s?", meant.best) : "");
}

unknot_status unknot_target_parse(const char *text, unknot_target *target, const char **version, unknot_error *error) {
  return uk_run(parse_target, &(parse_call){text, target, version}, error);
}
