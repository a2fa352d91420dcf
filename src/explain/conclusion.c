/* Words what a model has to do with a message, and claims no more than was checked. */
#include "explain/explain.h"

/* The structure is always checked in full. Past it much may be unknown, or depend on the feed or on the tool's build;
 * and files may be others where the tool runs. */
static bool is_ruled_out(const uk_model *model, const uk_known_message *message) {
  if (!message->codes || message->has_any_cause || message->depends_on_version) return false;
  if (!uk_may_be_said_of(message, model)) return false;
  for (const char *rest = message->codes; *rest;) {
    uk_code code = uk_code_named(uk_take_part(&rest, ' '));
    if (code == UK_CODE_COUNT || code == UK_CODE_UNREADABLE || code == UK_CODE_EXTERNAL_DATA ||
        uk_rules[code]->level != UNKNOT_LEVEL_STRUCTURE || uk_code_is_hazard(code))
      return false;
  }
  return true;
}

static void put_absence(uk_text *text, const uk_diagnosis *diagnosis, uk_matches matches) {
  bool is_sound = true, was_sought = false, is_foreign = true;
  for (uint32_t i = 0; i < matches.count; i++) {
    const uk_known_message *message = matches.at[i].message;
    is_sound &= is_ruled_out(diagnosis->model, message);
    was_sought |= message->codes || message->has_any_cause;
    is_foreign &= message->target && !uk_may_be_said_of(message, diagnosis->model);
  }
  if (is_foreign) {
    uk_print(text, "The message is about a model of another format than %s.", diagnosis->model->format->title);
    return;
  }
  uk_put(text, is_sound     ? "The file is sound in this respect."
               : was_sought ? "unknot found no cause of this in the file, which does not rule one out."
                            : "No check of the file decides this.");
  for (uint32_t i = 0; i < matches.count; i++) {
    const char *suspect = matches.at[i].message->suspect;
    if (!suspect)
      suspect =
          "Suspect a step that changes the model after this file, or another file than the one that the tool loads.";
    if (!strstr(uk_text_string(text), suspect)) uk_print(text, " %s", suspect);
  }
  if (!is_sound && was_sought) uk_print(text, " %s", diagnosis->limit ? diagnosis->limit : UK_LIMIT_OF_OK);
}

/* Its first code is what usually causes a message. */
static bool are_all_about_feeds(uk_matches matches) {
  for (uint32_t i = 0; i < matches.count; i++) {
    const uk_known_message *message = matches.at[i].message;
    if (!message->is_about_feed &&
        !(message->codes && uk_bytes_start(uk_bytes_of(message->codes), uk_code_name(UK_CODE_INPUT_SHAPE))))
      return false;
  }
  return matches.count > 0;
}

const char *uk_conclude_on_model(const unknot_report *report, uk_causes causes, uk_matches matches) {
  const uk_explain_report *details = report->details;
  uk_text text = {.arena = report->arena};
  uint32_t count = causes.diagnosis->findings.count;
  if (count > 0)
    uk_print(&text, "The model has %s that %s.", uk_counted(text.arena, count, "finding"),
             causes.has_doubt ? "may bear on this"
             : count == 1     ? "causes this"
                              : "cause this");
  else if (details->subjects.count > 0 && are_all_about_feeds(matches))
    uk_put(&text, "Compare what was fed with what the model takes.");
  else if (details->conditions.count > 0)
    uk_put(&text,
           "The model runs only with some sizes of its inputs. Suspect that what was fed breaks a condition below.");
  else if (matches.count > 0)
    put_absence(&text, causes.diagnosis, matches);
  else if (details->subjects.count > 0)
    uk_put(&text, "The text names these parts of the model. unknot found no error in them.");
  else
    uk_put(&text, "The text names no node or value of the model.");
  if (causes.other_errors > 0)
    uk_print(&text, " The model has %s, which 'unknot check' shows.",
             uk_counted(text.arena, causes.other_errors, "other error"));
  return uk_text_string(&text);
}
