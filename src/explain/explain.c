/* The explain command. */
#include "explain/explain.h"

#include "base/suggest.h"
#include "check/check.h"
#include "explain/explain_report.h"

enum { LONGEST_CODE = 64 };

const char *uk_rule_meaning(uk_arena *arena, uk_code code) {
  uk_text text = {.arena = arena};
  uk_put(&text, uk_rules[code]->meaning);
  for (const uk_format_ops *const *format = uk_formats; *format; format++) {
    for (const uk_rule_note *note = (*format)->explain ? (*format)->explain->notes : NULL; note && note->text; note++)
      if (note->code == code) uk_print(&text, " %s", note->text);
  }
  return uk_text_string(&text);
}

static const char *target_name(unknot_target target) { return target ? uk_targets[target].name : NULL; }

static void add_code(unknot_report *report, uk_code code) {
  const uk_rule *rule = uk_rules[code];
  UK_PUSH(report->arena, ((uk_explain_report *)report->details)->codes,
          (uk_code_record){rule->name, rule->summary, uk_rule_meaning(report->arena, code), rule->example, rule->cure,
                           target_name(rule->hazard_of)});
}

static uk_texts split(unknot_report *report, const char *text, char separator) {
  uk_texts parts = {0};
  while (text && *text) UK_PUSH(report->arena, parts, uk_report_bytes(report, uk_take_part(&text, separator)));
  return parts;
}

static void add_match(unknot_report *report, const uk_match *match) {
  const uk_known_message *message = match->message;
  UK_PUSH(report->arena, ((uk_explain_report *)report->details)->messages,
          (uk_message_record){message->id, message->tool, uk_report_bytes(report, match->excerpt), message->meaning,
                              target_name(message->target), match->line, match->count,
                              split(report, message->codes, ' '), split(report, message->commands, '\n')});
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

/* The next step for text that is not known. `word` is NULL if the text is too long to be a code. */
static const char *advise(uk_arena *arena, const char *word) {
  uk_suggestion meant = {.word = uk_bytes_of(word ? word : "")};
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) uk_suggest(&meant, uk_code_name(code));
  if (meant.best) return uk_format(arena, "Did you mean 'unknot explain %s'?", meant.best);
  return "'unknot check MODEL' finds the faults of a model, and 'unknot explain' lists the codes.";
}

/* unknot's own output names a code as "error[cycle]". */
static void add_quoted_codes(unknot_report *report, uk_bytes text) {
  bool is_quoted[UK_CODE_COUNT + 1] = {0};
  for (const char *at = text.at, *end = at + text.length; (at = memchr(at, '[', (size_t)(end - at))) != NULL; at++) {
    size_t before = (size_t)(at - text.at);
    if (!(before >= 5 && memcmp(at - 5, "error", 5) == 0) && !(before >= 7 && memcmp(at - 7, "warning", 7) == 0))
      continue;
    uk_bytes name = {at + 1, UK_MIN((size_t)(end - at - 1), LONGEST_CODE)};
    name.length = uk_bytes_find(name, "]");
    is_quoted[uk_code_named(name)] = true;
  }
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (is_quoted[code]) add_code(report, code);
}

static void conclude(unknot_report *report, const char *kind, const char *summary, const char *next_step) {
  ((uk_explain_report *)report->details)->kind = kind;
  report->summary = summary;
  report->next_step = next_step;
}

/* Returns the messages that it found. */
static uk_matches answer(unknot_report *report, uk_arena *scratch, uk_bytes text) {
  const uk_explain_report *details = report->details;
  uk_bytes trimmed = trim(text);
  const char *word = trimmed.length <= LONGEST_CODE ? spell_as_code(scratch, trimmed) : NULL;
  uk_code named = word ? uk_code_named(uk_bytes_of(word)) : UK_CODE_COUNT;
  if (named != UK_CODE_COUNT) {
    add_code(report, named);
    conclude(report, "code", uk_code_summary(named), NULL);
    return (uk_matches){0};
  }
  for (uk_code code = 0; word && code < UK_CODE_COUNT; code++)
    if (strstr(uk_code_name(code), word)) add_code(report, code);
  if (details->codes.count > 0) {
    conclude(report, "codes", trimmed.length > 0 ? "These codes hold that word." : "These are all the codes.",
             "Run 'unknot explain CODE' for an example and the cure.");
    return (uk_matches){0};
  }
  add_quoted_codes(report, text);
  if (details->codes.count > 0) {
    conclude(report, "code", "The text names unknot's own codes.", NULL);
    return (uk_matches){0};
  }

  uk_matches matches = uk_scan_log(scratch, text);
  for (uint32_t i = 0; i < matches.count; i++) add_match(report, &matches.at[i]);
  if (matches.count > 0)
    conclude(report, "messages",
             uk_format(report->arena, "The text holds %s.", uk_counted(scratch, matches.count, "known message")), NULL);
  else
    conclude(report, "unknown", "This is none of unknot's codes, and holds no error message that unknot knows.",
             advise(report->arena, word));
  return matches;
}

static void add_causes(unknot_report *report, uk_model *model, uk_settings settings, uk_matches matches,
                       uk_bytes text) {
  uk_explain_report *details = report->details;
  /* A code asks for the model's findings of that code. */
  for (uint32_t i = 0; i < details->codes.count && strcmp(details->kind, "code") == 0; i++) {
    uk_known_message *asked = UK_NEW(report->arena, uk_known_message, 1);
    *asked = (uk_known_message){.codes = details->codes.at[i].code,
                                .suspect = "",
                                .target = uk_rules[uk_code_named(uk_bytes_of(details->codes.at[i].code))]->hazard_of};
    UK_PUSH(report->arena, matches, (uk_match){.message = asked});
  }
  uk_causes found = uk_find_causes(model, settings, matches, text);
  const uk_diagnosis *causes = found.diagnosis;
  if (causes->unreadable.message) {
    const char *summary = report->summary;
    uk_report_diagnosis(report, causes);
    report->summary = summary;
    details->conclusion = "The file could not be read as a model.";
    bool is_cause = false;
    for (uint32_t i = 0; i < matches.count; i++)
      is_cause |= uk_message_has_code(matches.at[i].message, UK_CODE_UNREADABLE);
    if (is_cause) report->exit_status = 0;
    return;
  }
  report->file = uk_report_text(report, model->source.from.name);
  uk_report_settings(report, causes);
  uk_report_findings(report, causes);
  for (unknot_severity severity = UNKNOT_ERROR; severity <= UNKNOT_NOTE; severity++)
    report->counts[severity] = uk_count_severity(causes, severity);
  for (uint32_t i = 0; i < causes->notices.count; i++) uk_report_add_notice(report, UNKNOT_NOTE, causes->notices.at[i]);
  if ((causes->findings.count == 0 || found.has_doubt) && details->codes.count == 0)
    uk_report_subjects(report, model, matches, text);
  details->conclusion = uk_conclude_on_model(report, found, matches);
  if (causes->findings.count + details->subjects.count > 0) uk_report_set_verdict(report, UNKNOT_VERDICT_OK);
}

typedef struct explain_call {
  uk_bytes text;
  bool has_model;
  unknot_model *model;
  const unknot_check_options *options;
  unknot_report **report;
} explain_call;

static void run_explain(uk_job *job, void *argument) {
  explain_call *call = argument;
  uk_report_expect(job, call->report);
  if (call->text.length == 0) call->text.at = "";
  uk_require_argument(job, call->text.at, "text");
  if (call->text.length > (size_t)UK_MAX_TEXT_MIB << 20)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the text is past the limit of %d MiB; give only the lines with the error",
            UK_MAX_TEXT_MIB);
  unknot_report *report = uk_report_new(job, "explain");
  const uk_explain_report *details = report->details = UK_NEW(report->arena, uk_explain_report, 1);
  uk_matches matches = answer(report, uk_arena_new(job), call->text);
  uk_report_set_verdict(report, details->codes.count + details->messages.count > 0 ? UNKNOT_VERDICT_OK
                                                                                   : UNKNOT_VERDICT_UNREADABLE);
  if (call->has_model) {
    unknot_check_options options = {0};
    uk_read_options(job, &options, sizeof options, call->options);
    add_causes(report, uk_model_use(job, call->model), uk_settings_of(job, &options), matches, call->text);
  }
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_explain(const char *text, size_t length, unknot_report **report, unknot_error *error) {
  return uk_run(run_explain, &(explain_call){.text = {text, length}, .report = report}, error);
}

unknot_status unknot_explain_model(const char *text, size_t length, unknot_model *model,
                                   const unknot_check_options *options, unknot_report **report, unknot_error *error) {
  return uk_run(run_explain, &(explain_call){{text, length}, true, model, options, report}, error);
}
