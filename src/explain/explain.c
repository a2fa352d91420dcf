/* The explain command. */
#include "explain/explain.h"

#include "base/suggest.h"
#include "findings/report.h"
#include "findings/settings.h"

enum { MAX_TEXT_MIB = 256, LONGEST_CODE = 64 };

static void add_code(uk_arena *arena, cJSON *codes, uk_code code) {
  const uk_rule *entry = uk_rules[code];
  cJSON *json = uk_json_add_object(arena, codes, NULL);
  uk_json_add_string(arena, json, "code", uk_code_name(code));
  uk_json_add_string(arena, json, "summary", uk_code_summary(code));
  uk_json_add_string(arena, json, "meaning", entry->meaning);
  uk_json_add_string(arena, json, "example", entry->example);
  uk_json_add_string(arena, json, "cure", entry->cure);
  if (!uk_code_is_hazard(code)) return;
  uk_json_add_string(arena, json, "target", uk_targets[entry->hazard_of].name);
}

static void add_strings(uk_arena *arena, cJSON *list, const char *const *strings, size_t room) {
  for (size_t i = 0; i < room && strings[i]; i++) uk_json_add_string(arena, list, NULL, strings[i]);
}

static void add_sighting(uk_arena *arena, cJSON *messages, const uk_sighting *sighting) {
  const uk_known_message *message = sighting->message;
  cJSON *json = uk_json_add_object(arena, messages, NULL);
  uk_json_add_string(arena, json, "id", message->id);
  uk_json_add_string(arena, json, "tool", message->tool);
  uk_json_add_number(arena, json, "line", sighting->line);
  uk_json_add_number(arena, json, "count", sighting->count);
  uk_json_add_bytes(arena, json, "excerpt", sighting->excerpt);
  uk_json_add_string(arena, json, "meaning", message->meaning);
  add_strings(arena, uk_json_add_array(arena, json, "codes"), message->codes, UK_COUNT(message->codes));
  add_strings(arena, uk_json_add_array(arena, json, "commands"), message->commands, UK_COUNT(message->commands));
  if (message->target) uk_json_add_string(arena, json, "target", message->target);
}

static uk_bytes trim(uk_bytes text) {
  if (uk_bytes_start(text, "\xef\xbb\xbf")) text = uk_bytes_from(text, 3);
  while (text.length > 0 && uk_is_space(text.at[0])) text = uk_bytes_from(text, 1);
  while (text.length > 0 && uk_is_space(text.at[text.length - 1])) text.length--;
  return text;
}

/* "Out_of_order" gives "out-of-order". */
static const char *spell_as_code(uk_arena *arena, uk_bytes text) {
  char *word = UK_NEW(arena, char, text.length + 1);
  for (size_t i = 0; i < text.length; i++)
    word[i] = text.at[i] == '_' || (unsigned char)text.at[i] <= ' ' ? '-' : uk_lower(text.at[i]);
  return word;
}

typedef struct answer {
  const char *kind, *summary, *next_step;
} answer;

/* The next step for text that is not known. `word` is NULL if the text is too long to be a code. */
static const char *advise(uk_arena *arena, const char *word) {
  uk_suggestion meant = {.word = uk_bytes_of(word ? word : "")};
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) uk_suggest(&meant, uk_code_name(code));
  if (meant.best) return uk_format(arena, "Did you mean 'unknot explain %s'?", meant.best);
  return "'unknot check MODEL' finds any fault in a model's structure, and 'unknot explain' lists the codes.";
}

static answer find_answer(uk_arena *arena, uk_arena *scratch, uk_bytes text, cJSON *codes, cJSON *messages) {
  static const char *const ask_for_one = "Run 'unknot explain CODE' for an example and the cure.";
  uk_bytes trimmed = trim(text);
  const char *word = trimmed.length <= LONGEST_CODE ? spell_as_code(scratch, trimmed) : NULL;
  uk_code named = word ? uk_code_named(uk_bytes_of(word)) : UK_CODE_COUNT;
  if (named != UK_CODE_COUNT) {
    add_code(arena, codes, named);
    return (answer){"code", uk_code_summary(named), NULL};
  }
  for (uk_code code = 0; word && code < UK_CODE_COUNT; code++)
    if (strstr(uk_code_name(code), word)) add_code(arena, codes, code);
  if (codes->child)
    return (answer){"codes", trimmed.length > 0 ? "These codes hold that word." : "These are all the codes.",
                    ask_for_one};

  /* unknot's own output names a code as "error[cycle]". */
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (uk_bytes_find(text, uk_format(scratch, "error[%s]", uk_code_name(code))) < text.length ||
        uk_bytes_find(text, uk_format(scratch, "warning[%s]", uk_code_name(code))) < text.length)
      add_code(arena, codes, code);
  if (codes->child) return (answer){"code", "The text names unknot's own codes.", NULL};

  uk_sightings sightings = uk_scan_log(scratch, text);
  for (uint32_t i = 0; i < sightings.count; i++) add_sighting(arena, messages, &sightings.at[i]);
  if (sightings.count > 0)
    return (answer){"messages",
                    uk_format(arena, "The text holds %s.", uk_counted(arena, sightings.count, "known message")), NULL};
  return (answer){"unknown", "This is none of unknot's codes, and holds no error message that unknot knows.",
                  advise(arena, word)};
}

typedef struct explain_call {
  uk_bytes text;
  unknot_report **report;
} explain_call;

static void run_explain(uk_job *job, void *argument) {
  explain_call *call = argument;
  uk_report_expect(job, call->report);
  if (call->text.length == 0) call->text.at = "";
  uk_require_argument(job, call->text.at, "text");
  if (call->text.length > (size_t)MAX_TEXT_MIB << 20)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the text is past the limit of %d MiB; give only the lines with the error",
            MAX_TEXT_MIB);
  unknot_report *report = uk_report_new(job, "explain");
  uk_arena *arena = report->arena;
  cJSON *codes = uk_json_add_array(arena, report->json, "codes");
  cJSON *messages = uk_json_add_array(arena, report->json, "messages");
  answer found = find_answer(arena, uk_arena_new(job), call->text, codes, messages);
  uk_json_add_string(arena, report->json, "kind", found.kind);
  uk_json_add_string(arena, report->json, "summary", found.summary);
  if (found.next_step) uk_json_add_string(arena, report->json, "next_step", found.next_step);
  uk_report_set_verdict(report, codes->child || messages->child ? UNKNOT_VERDICT_OK : UNKNOT_VERDICT_UNREADABLE);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_explain(const char *text, size_t length, unknot_report **report, unknot_error *error) {
  return uk_run(run_explain, &(explain_call){{text, length}, report}, error);
}
