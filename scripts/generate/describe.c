/* Prints the core's codes, targets, options and reports as JSON. */
#include "describe.h"

#include "api/options.h"
#include "findings/settings.h"
#include "render/render.h"

#include <stdio.h>

static const char *option_type_name(uk_option_type type) {
  switch (type) {
  case UK_OPTION_FLAG: return "flag";
  case UK_OPTION_NEGATED_FLAG: return "negated flag";
  case UK_OPTION_NUMBER: return "number";
  case UK_OPTION_TEXT: return "text";
  case UK_OPTION_CHOICE: return "choice";
  case UK_OPTION_TARGET: return "target";
  case UK_OPTION_NAMES: return "names";
  case UK_OPTION_CODES: return "codes";
  case UK_OPTION_FINGERPRINTS: return "fingerprints";
  case UK_OPTION_NODES: return "nodes";
  case UK_OPTION_NODE_PAIRS: return "node pairs";
  case UK_OPTION_TEXT_BY_NAME: return "text by name";
  case UK_OPTION_SHAPE_BY_NAME: return "shape by name";
  case UK_OPTION_FEED: return "feed";
  case UK_OPTION_SIZE_BY_NAME: return "size by name";
  }
  return NULL;
}

static void add_option(uk_arena *arena, cJSON *options, const uk_option *option) {
  cJSON *added = uk_json_add_object(arena, options, NULL);
  uk_json_add_string(arena, added, "name", option->name);
  uk_json_add_string(arena, added, "type", option_type_name(option->type));
  uk_json_add_string(arena, added, "help", option->help);
  cJSON *choices = uk_json_add_array(arena, added, "choices");
  for (unsigned i = 0; i < option->choice_count; i++)
    if (option->choices[i]) uk_json_add_string(arena, choices, NULL, option->choices[i]);
}

static void add_commands(uk_arena *arena, cJSON *commands) {
  for (const uk_option_table *table = uk_option_tables; table->command; table++) {
    cJSON *command = uk_json_add_object(arena, commands, table->command);
    cJSON *options = uk_json_add_array(arena, command, "options");
    for (size_t i = 0; i < table->count; i++) add_option(arena, options, &table->options[i]);
    const uk_report_kind *kind = uk_report_kind_of(&(unknot_report){.command = table->command});
    if (kind->map)
      uk_json_add_number(arena, command, "details", describe_record(uk_alloc(arena, 1, kind->size), kind->map));
  }
}

static void add_targets(uk_arena *arena, cJSON *targets) {
  for (const uk_target *target = uk_targets + 1; target->name; target++) {
    cJSON *added = uk_json_add_object(arena, targets, NULL);
    uk_json_add_string(arena, added, "name", target->name);
    uk_json_add_string(arena, added, "title", target->title);
    uk_json_add_string(arena, added, "versions", target->versions);
  }
}

/* The fields that any report may have. */
static void map_report(uk_mapper *m, void *record) {
  (void)record;
  (void)uk_report_from_json(m->arena->job, NULL);
}

static void describe(uk_job *job, void *argument) {
  (void)argument;
  uk_text text = {.arena = uk_arena_new(job)};
  uk_arena *arena = text.arena;
  cJSON *root = uk_json_add_object(arena, NULL, NULL), *codes = uk_json_add_array(arena, root, "codes");
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) uk_json_add_string(arena, codes, NULL, uk_code_name(code));
  add_targets(arena, uk_json_add_array(arena, root, "targets"));
  describe_start(arena, root);
  uk_json_add_number(arena, root, "report", describe_record(NULL, map_report));
  add_commands(arena, uk_json_add_object(arena, root, "commands"));
  uk_json_print(&text, root);
  if (puts(uk_text_string(&text)) < 0) uk_require(job, UNKNOT_IO_ERROR);
}

int main(void) {
  unknot_error error;
  if (uk_run(describe, NULL, &error) == UNKNOT_OK) return 0;
  (void)fprintf(stderr, "describe: %s\n", error.message);
  return 1;
}
