/* Keeps docs/codes.md equal to what explain prints. With --write, writes the page instead. */
#include "explain/explain.h"
#include "support/sketch.h"

#include <stdio.h>

#define PAGE UK_SOURCE_DIR "/docs/codes.md"

static void put_code(uk_text *page, uk_code code) {
  const uk_rule *entry = uk_rules[code];
  uk_print(page, "\n### %s\n\n%s\n\n%s\n\n```text\n%s\n```\n\n**Cure:** %s\n", uk_code_name(code),
           uk_code_summary(code), uk_rule_meaning(page->arena, code), entry->example, entry->cure);
}

static void put_message(uk_text *page, const uk_known_message *message) {
  uk_put(page, "| ");
  for (const char *phrases = message->phrases; *phrases;) {
    uk_bytes phrase = uk_take_part(&phrases, '|');
    uk_print(page, "`%.*s`%s", (int)phrase.length, phrase.at, *phrases ? "; " : "");
  }
  if (message->followed_by) uk_print(page, ", then `%s`", message->followed_by);
  uk_print(page, " | %s | %s |\n", message->tool, message->meaning);
}

static const char *reference_page(void) {
  uk_text page = {.arena = sketch_arena()};
  uk_put(&page, "<!-- Made from src/explain by `build/tests/explain_reference --write`. Change the words there. -->\n\n"
                "# Codes and messages\n\n"
                "Every finding has a code. `unknot explain CODE` prints its entry on this page, and `unknot explain < "
                "log` finds\n"
                "[other tools' messages](#other-tools-messages) in a log.\n\n"
                "| Code | Meaning |\n|---|---|\n");
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    uk_print(&page, "| [`%s`](#%s) | %s |\n", uk_code_name(code), uk_code_name(code), uk_code_summary(code));
  uk_put(&page, "\n## Faults in the file\n");
  uk_code code = 0;
  for (; !uk_code_is_hazard(code); code++) put_code(&page, code);
  uk_put(&page, "\n## Hazards\n\n"
                "A hazard is a pattern in a sound model that a consuming tool is known to fail on. `check --target "
                "tensorflow` and\n"
                "`check --target tensorrt` report them as warnings. See the guides to [Grappler](grappler.md) and "
                "[TensorRT](tensorrt.md).\n");
  for (; code < UK_CODE_COUNT; code++) put_code(&page, code);
  uk_put(&page, "\n## Other tools' messages\n\n"
                "Case, colours and line breaks do not matter, and a log may be up to 256 MiB. Text that holds no known "
                "message or code\n"
                "exits 2. [explain.schema.json](schemas/explain.schema.json) describes the JSON form.\n\n"
                "| The message holds | From | It usually means |\n|---|---|---|\n");
  uk_known_messages known = uk_list_known_messages(page.arena);
  for (uint32_t i = 0; i < known.count; i++) put_message(&page, known.at[i]);
  return uk_text_string(&page);
}

static void the_page_is_up_to_date(void **state) {
  (void)state;
  const char *expected = reference_page();
  size_t room = strlen(expected) + 1;
  char *actual = UK_NEW(sketch_arena(), char, room + 1);
  FILE *file = fopen(PAGE, "r");
  assert_non_null(file);
  size_t length = fread(actual, 1, room, file);
  assert_int_equal(fclose(file), 0);
  if (!uk_bytes_are((uk_bytes){actual, length}, expected))
    fail_msg("docs/codes.md is out of date: run this test with --write");
}

static void write_the_page(void **state) {
  (void)state;
  FILE *file = fopen(PAGE, "w");
  assert_non_null(file);
  assert_true(fputs(reference_page(), file) >= 0);
  assert_int_equal(fclose(file), 0);
}

int main(int argc, char **argv) {
  const struct CMUnitTest check[] = {SKETCH_TEST(the_page_is_up_to_date)}, write[] = {SKETCH_TEST(write_the_page)};
  if (argc > 1 && strcmp(argv[1], "--write") == 0) return cmocka_run_group_tests(write, NULL, NULL);
  return cmocka_run_group_tests(check, NULL, NULL);
}
