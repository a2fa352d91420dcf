/* Keeps the pages of codes and messages equal to the registry. With --write, writes them instead. */
#include "explain/explain.h"
#include "support/sketch.h"

#include <stdio.h>

#define NOTICE "Generated from the rules in src/ by `./dev generate`. Do not edit."

static void put_entry(uk_text *page, uk_code code) {
  const uk_rule *rule = uk_rules[code];
  uk_print(page, "\n### %s\n\n%s\n\n%s\n\n```text\n%s\n```\n\n**Cure:** %s\n", rule->name, rule->summary,
           uk_rule_meaning(page->arena, code), rule->example, rule->cure);
}

static void make_messages(uk_text *page) {
  uk_put(page,
         "<!-- " NOTICE " -->\n\n# Other tools' messages\n\n"
         "`unknot explain < log` finds these in a log, and with `--model` their causes, by [code](codes.md).\n"
         "Case, colours and line breaks do not matter, and a log may be up to 256 MiB. Text that holds no known\n"
         "message or code exits 2. [explain.schema.json](schemas/explain.schema.json) describes the JSON form.\n\n"
         "| The message holds | From | It usually means |\n|---|---|---|\n");
  uk_known_messages known = uk_list_known_messages(page->arena);
  for (uint32_t i = 0; i < known.count; i++) {
    const uk_known_message *message = known.at[i];
    uk_put(page, "| ");
    for (const char *phrases = message->phrases; *phrases;) {
      uk_bytes phrase = uk_take_part(&phrases, '|');
      uk_print(page, "`%.*s`%s", (int)phrase.length, phrase.at, *phrases ? "; " : "");
    }
    if (message->followed_by) uk_print(page, ", then `%s`", message->followed_by);
    uk_print(page, " | %s | %s |\n", message->tool, message->meaning);
  }
}

/* Hazards come after the last level. */
static unsigned section_of(uk_code code) {
  return uk_code_is_hazard(code) ? UNKNOT_LEVEL_VALUES + 1 : UK_MAX(uk_rules[code]->level, UNKNOT_LEVEL_STRUCTURE);
}

static void make_page(uk_text *page) {
  static const char *const headings[] = {
      "Structure",
      "Operators",
      "Types",
      "Shapes",
      "Values",
      ("Hazards\n\nA hazard is a pattern in a sound model that a consuming tool is known to fail on. `check --target`\n"
       "reports that tool's as warnings. See the guides to [Grappler](grappler.md) and [TensorRT](tensorrt.md).")};
  uk_put(page, "<!-- " NOTICE " -->\n\n# Codes\n\n"
               "Every finding has a code. `unknot explain CODE` prints its entry on this page, and\n"
               "`unknot explain < log` finds [other tools' messages](messages.md) in a log.\n\n"
               "| Code | Level | Meaning |\n|---|---|---|\n");
  uk_text entries = {.arena = page->arena};
  for (unsigned section = 1; section <= UK_COUNT(headings); section++) {
    uk_print(&entries, "\n## %s\n", headings[section - 1]);
    for (uk_code code = 0; code < UK_CODE_COUNT; code++) {
      if (section_of(code) != section) continue;
      uk_print(page, "| [`%s`](#%s) | %s | %s |\n", uk_code_name(code), uk_code_name(code),
               uk_code_is_hazard(code) ? "hazard" : uk_level_name(section), uk_code_summary(code));
      put_entry(&entries, code);
    }
  }
  uk_append(page, uk_text_bytes(&entries));
}

static const struct {
  const char *path;
  void (*make)(uk_text *text);
} files[] = {{"docs/codes.md", make_page}, {"docs/messages.md", make_messages}};

/* Empty if there is no such file. */
static const char *read_file(const char *path) {
  uk_text text = {.arena = sketch_arena()};
  FILE *file = fopen(path, "rb");
  char part[4096];
  while (file && !feof(file) && !ferror(file)) uk_append(&text, (uk_bytes){part, fread(part, 1, sizeof part, file)});
  if (file) assert_int_equal(fclose(file), 0);
  return uk_text_string(&text);
}

static void the_lists_of_codes_are_current(void **state) {
  const bool *may_write = *state;
  for (size_t i = 0; i < UK_COUNT(files); i++) {
    const char *path = uk_format(sketch_arena(), UK_SOURCE_DIR "/%s", files[i].path), *old = read_file(path);
    uk_text text = {.arena = sketch_arena()};
    files[i].make(&text);
    if (strcmp(old, uk_text_string(&text)) == 0) continue;
    if (!*may_write) fail_msg("%s is out of date: run ./dev generate", files[i].path);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(text.at, 1, text.count, file), text.count);
    assert_int_equal(fclose(file), 0);
  }
}

int main(int argc, char **argv) {
  bool may_write = argc > 1 && strcmp(argv[1], "--write") == 0;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate_setup_teardown(the_lists_of_codes_are_current, NULL, sketch_end, &may_write)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
