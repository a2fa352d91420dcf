/* The blame command: checks each stage of a timeline, and compares it with the one before. */
#include "check/check.h"
#include "compare/faults.h"
#include "compare/listing.h"
#include "compare/ops.h"
#include "values/survey.h"

enum { EXAMINED_FINDINGS = 100 }; /* of the first bad stage, whose causes are looked for */

/* An error, for as long as it lasts. */
typedef struct fault {
  uk_history *history;                 /* NULL if the report does not list it */
  const uk_timeline_entry *brought_by; /* NULL if it is in its run's first stage */
  const uk_timeline_entry *last_seen;
} fault;

typedef struct stage {
  const uk_timeline_entry *entry; /* NULL unless its source is open */
  size_t index;                   /* the entry's, which outlives a job that fails */
  uk_model *model;
  uk_diagnosis *diagnosis;
  uk_recorder recorder;
  uk_texts set_aside;
  fault **faults; /* by finding; NULL for one that is no error */
} stage;

typedef struct blame {
  const unknot_blame_options *given;
  unknot_report **result;
  unknot_blame_options options;
  uk_arena *scratch;
  unknot_report *report;
  uk_timeline timeline;
  stage previous, current;
  uk_blame_report *details;
  uk_settings settings;
  bool is_ignored[UK_CODE_COUNT], was_set_aside[UK_CODE_COUNT];
  const uk_timeline_entry *latest; /* that was listed, readable or not */
  const uk_timeline_entry *first_bad, *last_good;
  const uk_timeline_entry *first_uncured; /* the first whose error reaches the end of its run */
  uint32_t unreadable_count, tie_count;
  uk_code first_code;
  bool has_unread_weights;
  bool skips_unreadable; /* just before first_bad */
} blame;

static const char *path_of(const blame *self, const uk_timeline_entry *entry) {
  return entry ? uk_report_text(self->report, self->options.stages[entry->index].name) : NULL;
}

/* "arithmetic_optimizer, iteration 0" for a dump; else the file's name. */
static const char *label_of(uk_arena *arena, const uk_timeline_entry *entry) {
  const uk_dump_name *dump = &entry->dump;
  const char *iteration = uk_number(arena, dump->iteration);
  switch (dump->phase) {
  case UK_ITERATION_START: return uk_format(arena, "start of iteration %s", iteration);
  case UK_ITERATION_END: return uk_format(arena, "end of iteration %s", iteration);
  case UK_RESULT: return "result";
  case UK_AFTER_PASS: return uk_format(arena, "%s, iteration %s", uk_utf8(arena, dump->pass), iteration);
  default: return uk_utf8(arena, entry->label);
  }
}

/* ---- Stages ---- */

/* Whoever has the weights read is after the step that brought a bad number, which check only warns of. */
static void count_numbers_as_errors(uk_diagnosis *diagnosis) {
  for (uint32_t f = 0; f < diagnosis->findings.count; f++) {
    uk_finding *finding = diagnosis->findings.at[f];
    if (uk_rules[finding->code]->level != UNKNOT_LEVEL_VALUES || finding->severity != UNKNOT_WARNING) continue;
    diagnosis->counts[finding->code][UNKNOT_WARNING]--;
    diagnosis->counts[finding->code][finding->severity = UNKNOT_ERROR]++;
  }
}

/* The notices of the first stage are reported anyway. */
static void note_unread_weights(blame *self) {
  const uk_value_survey *values = self->current.diagnosis->values;
  if (!values || !values->weights->gaps || !self->report->level || self->has_unread_weights) return;
  self->has_unread_weights = true;
  uk_report_add_notice(self->report, UNKNOT_NOTE,
                       uk_format(self->scratch, "In %s: %s",
                                 uk_show(self->scratch, uk_bytes_of(label_of(self->scratch, self->current.entry))),
                                 values->weights->gaps));
}

static void open_stage(blame *self, const uk_timeline_entry *entry) {
  uk_job *job = self->scratch->job;
  const unknot_source *source = self->options.open(self->options.context, entry->index);
  if (!source)
    uk_fail(job, UNKNOT_IO_ERROR, "cannot open %s",
            uk_show(self->scratch, uk_bytes_of(self->options.stages[entry->index].name)));
  self->current = (stage){.entry = entry, .index = entry->index};
  self->current.model = uk_model_read(job, source);
  uk_diagnosis *diagnosis = self->current.diagnosis = uk_diagnose(self->current.model, self->settings, NULL);
  uk_fingerprint_findings(diagnosis);
  if (self->settings.reads_weights) {
    count_numbers_as_errors(diagnosis);
    note_unread_weights(self);
  }
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) {
    bool is_harmless = entry->dump.phase != UK_NO_DUMP && self->timeline.dumper->is_harmless_in_dump(code);
    if (is_harmless && !self->is_ignored[code] && diagnosis->counts[code][UNKNOT_ERROR] > 0) {
      UK_PUSH(self->report->arena, self->current.set_aside, uk_code_name(code));
      self->was_set_aside[code] = true;
    }
    if (is_harmless || self->is_ignored[code]) uk_ignore_code(diagnosis, code);
  }
  self->current.recorder = (uk_recorder){self->report, self->current.model, self->current.diagnosis->arena, NULL};
  self->current.faults = UK_NEW(self->current.diagnosis->arena, fault *, self->current.diagnosis->findings.count);
}

static void close_stage(blame *self, stage *closing) {
  if (!closing->entry) return;
  uk_arena_free(closing->diagnosis->arena);
  unknot_model_free(closing->model);
  size_t index = closing->index;
  *closing = (stage){0};
  if (self->options.close) self->options.close(self->options.context, index);
}

static uk_stage_row begin_row(blame *self, const uk_timeline_entry *entry) {
  const uk_dump_name *dump = &entry->dump;
  bool starts_run = !self->latest || self->latest->run != entry->run;
  self->details->runs += starts_run;
  self->tie_count += !starts_run && uk_entries_tie(&self->timeline, self->latest, entry);
  return (uk_stage_row){.file = path_of(self, entry),
                        .index = entry->index,
                        .run = self->details->runs,
                        .label = label_of(self->report->arena, entry),
                        .pass = dump->phase == UK_AFTER_PASS ? uk_report_bytes(self->report, dump->pass) : NULL,
                        .iteration = dump->iteration,
                        .has_iteration = dump->phase != UK_NO_DUMP && dump->phase != UK_RESULT,
                        .set_aside = self->current.set_aside};
}

static void end_row(blame *self, uk_stage_row *row) {
  const uk_diagnosis *diagnosis = self->current.diagnosis;
  row->errors = uk_count_severity(diagnosis, UNKNOT_ERROR);
  if (diagnosis->unreadable.message) {
    row->status = UK_STATUS_UNREADABLE;
    row->message = uk_report_text(self->report, diagnosis->unreadable.message);
  } else {
    row->nodes = diagnosis->model->nodes.count;
    if (row->new_errors > 0)
      row->status = UK_STATUS_BROKE;
    else if (row->status != UK_STATUS_BROKEN)
      row->status = row->errors > 0 ? UK_STATUS_INHERITED : row->cured_errors > 0 ? UK_STATUS_CURED : UK_STATUS_SOUND;
  }
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (diagnosis->counts[code][UNKNOT_ERROR] > 0) UK_PUSH(self->report->arena, row->codes, uk_code_name(code));
  UK_PUSH(self->report->arena, self->details->stages, *row);
}

/* ---- Faults ---- */

static fault *new_fault(blame *self, uint32_t finding, const uk_timeline_entry *brought_by, uk_finding_records *list) {
  fault *made = self->current.faults[finding] = UK_NEW(self->scratch, fault, 1);
  *made = (fault){.brought_by = brought_by, .last_seen = self->current.entry};
  if (!list) return made;
  uk_arena *arena = self->report->arena;
  uk_finding_record record = uk_record_finding(&self->current.recorder, self->current.diagnosis->findings.at[finding]);
  record.history = made->history = UK_NEW(arena, uk_history, 1);
  made->history->file = path_of(self, self->current.entry);
  UK_PUSH(arena, *list, record);
  return made;
}

static void inherit_fault(blame *self, uint32_t finding) {
  new_fault(self, finding, NULL,
            self->details->inherited_count++ < UK_LISTED_CHANGES ? &self->details->inherited : NULL);
}

static void cure(blame *self, const fault *cured) {
  if (cured->history) cured->history->cured_by = path_of(self, self->current.entry);
}

static void begin_run(blame *self) {
  const uk_diagnosis *diagnosis = self->current.diagnosis;
  for (uint32_t i = 0; !self->report->level && i < diagnosis->notices.count; i++)
    uk_report_add_notice(self->report, UNKNOT_NOTE, diagnosis->notices.at[i]);
  uk_report_settings(self->report, diagnosis);
  for (uint32_t f = 0; f < diagnosis->findings.count; f++)
    if (diagnosis->findings.at[f]->severity == UNKNOT_ERROR) inherit_fault(self, f);
}

static void end_run(blame *self) {
  for (uint32_t f = 0; self->previous.entry && f < self->previous.diagnosis->findings.count; f++) {
    const uk_timeline_entry *origin = self->previous.faults[f] ? self->previous.faults[f]->brought_by : NULL;
    if (origin && (!self->first_uncured || origin < self->first_uncured)) self->first_uncured = origin;
  }
  close_stage(self, &self->previous);
}

static void mark_first_bad(blame *self, const uk_changes *changes) {
  self->first_bad = self->current.entry;
  self->last_good = self->previous.entry;
  self->skips_unreadable = self->latest != self->previous.entry;
  uk_record_pairs(self->report, changes, self->details->pairs);
}

static void bring_fault(blame *self, const uk_transition *transition, uint32_t f) {
  if (!self->first_bad) mark_first_bad(self, transition->changes);
  bool is_listed = self->first_bad == self->current.entry;
  new_fault(self, f, self->current.entry, is_listed ? &self->report->findings : NULL);
  if (!is_listed) return;
  const uk_finding *finding = self->current.diagnosis->findings.at[f];
  if (self->report->counts[UNKNOT_ERROR]++ == 0) self->first_code = finding->code;
  if (self->report->counts[UNKNOT_ERROR] <= EXAMINED_FINDINGS)
    uk_record_causes(&self->current.recorder, transition, finding,
                     &self->report->findings.at[self->report->findings.count - 1]);
}

static void follow_faults(blame *self, const uk_transition *transition, uk_stage_row *row) {
  stage *previous = &self->previous, *current = &self->current;
  const uint32_t *earlier = uk_find_counterparts(transition, UK_AFTER);
  for (uint32_t f = 0; f < current->diagnosis->findings.count; f++) {
    if (current->diagnosis->findings.at[f]->severity != UNKNOT_ERROR) continue;
    if (earlier[f] == UK_NONE)
      bring_fault(self, transition, f);
    else if (earlier[f] == UK_WAS_HIDDEN)
      new_fault(self, f, NULL, NULL);
    else
      current->faults[f] = previous->faults[earlier[f]];
    current->faults[f]->last_seen = current->entry;
    row->new_errors += earlier[f] == UK_NONE;
    if (current->faults[f]->brought_by) row->status = UK_STATUS_BROKEN;
  }
  const uint32_t *later = uk_find_counterparts(transition, UK_BEFORE);
  for (uint32_t f = 0; f < previous->diagnosis->findings.count; f++) {
    if (!previous->faults[f] || later[f] != UK_NONE) continue;
    row->cured_errors++;
    if (previous->faults[f]->last_seen != current->entry) cure(self, previous->faults[f]); /* a part may live on */
  }
}

static void compare_stages(blame *self, uk_stage_row *row) {
  uk_depth depth = self->settings.reads_weights                    ? UK_WITH_WEIGHTS
                   : self->settings.level > UNKNOT_LEVEL_STRUCTURE ? UK_WITH_CONTENTS
                                                                   : UK_ONLY_STRUCTURE;
  uk_changes *changes = uk_compare_models(self->scratch->job, self->previous.model, self->current.model, depth);
  row->changes = UK_NEW(self->report->arena, uk_tally, 1);
  *row->changes = changes->total;
  follow_faults(self, &(uk_transition){changes, {self->previous.diagnosis, self->current.diagnosis}}, row);
  if (self->first_bad == self->current.entry) self->details->changes = row->changes;
  uk_arena_free(changes->arena);
}

static void take_stage(blame *self, const uk_timeline_entry *entry) {
  if (self->previous.entry && self->previous.entry->run != entry->run) end_run(self);
  open_stage(self, entry);
  bool is_readable = !self->current.diagnosis->unreadable.message;
  if (is_readable || !self->options.from_folder || !self->current.diagnosis->unreadable.is_companion) {
    uk_stage_row row = begin_row(self, entry);
    if (!is_readable)
      self->unreadable_count++;
    else if (!self->previous.entry)
      begin_run(self);
    else
      compare_stages(self, &row);
    end_row(self, &row);
    self->latest = entry;
  }
  close_stage(self, is_readable ? &self->previous : &self->current);
  if (!is_readable) return;
  self->previous = self->current;
  self->current = (stage){0};
}

/* ---- The conclusion ---- */

static const char *show_stage(uk_arena *arena, const uk_timeline_entry *entry) {
  const uk_dump_name *dump = &entry->dump;
  if (dump->phase != UK_AFTER_PASS) return uk_show(arena, uk_bytes_of(label_of(arena, entry)));
  return uk_format(arena, "%s in iteration %s", uk_show(arena, dump->pass), uk_number(arena, dump->iteration));
}

static const char *summary_of(const blame *self) {
  uk_arena *arena = self->report->arena;
  uk_text text = {.arena = arena};
  if (!self->first_bad) {
    uk_print(&text, "No stage%s brings a new error", self->unreadable_count > 0 ? " that could be read" : "");
    if (self->details->inherited_count > 0)
      uk_print(&text, ", but %s %s there from the start", uk_counted(arena, self->details->inherited_count, "error"),
               self->details->inherited_count == 1 ? "was" : "were");
  } else {
    size_t errors = self->report->counts[UNKNOT_ERROR];
    uk_print(&text, "The first bad stage is %s: it brings %s (%s%s)", show_stage(arena, self->first_bad),
             uk_counted(arena, errors, "new error"), errors > 1 ? "the first is " : "", uk_code_name(self->first_code));
    if (!self->first_uncured)
      uk_put(&text, ". No new error reaches the last stage");
    else if (self->first_uncured != self->first_bad)
      uk_print(&text, ". The first error that reaches the last stage comes from %s",
               show_stage(arena, self->first_uncured));
  }
  uk_put(&text, ".");
  return uk_text_string(&text);
}

static const char *next_step_of(const blame *self) {
  const uk_timeline_entry *bad = self->first_bad;
  const char *known = bad && bad->dump.phase ? self->timeline.dumper->advise(bad->dump.pass, self->first_code) : NULL;
  if (known) return known;
  if (bad)
    return "Turn that step off, or report it with these two stages. 'unknot diff' on them shows all that it changed.";
  if (self->unreadable_count > 0) return "Write the unreadable stages again.";
  if (self->details->inherited_count > 0)
    return "Run 'unknot check' on the first stage, and look at the tool that wrote it.";
  if (self->settings.reads_weights)
    return "If the results are still wrong, 'unknot diff' shows how far each stage moved the weights.";
  return "If a tool still refuses the last stage, run 'unknot check --target' on it, or give the tool's message to "
         "'unknot explain'. If it runs and gives NaN, add --weights.";
}

static void add_notices(blame *self) {
  unknot_report *report = self->report;
  const uk_compare_ops *dumper = self->timeline.dumper;
  if (self->tie_count > 0)
    uk_report_add_notice(
        report, UNKNOT_WARNING,
        "Modification times tie, so the order of the stages is partly a guess from their names. Use the "
        "original folder, copy it with 'cp -a', or name the stages in order.");
  else if (self->timeline.order == UK_BY_TIME && !dumper)
    uk_report_add_notice(report, UNKNOT_NOTE,
                         "The names do not number the stages, so their modification times order them. If that is "
                         "wrong, number them, or name the stages in order.");
  if (dumper && self->timeline.is_shuffled)
    uk_report_add_notice(
        report, UNKNOT_WARNING,
        uk_format(self->scratch,
                  self->timeline.order == UK_AS_GIVEN
                      ? "%s's names say that these stages are not in the order given. Pass their folder instead."
                      : "The modification times contradict %s's names, so the passes are in the order in which it "
                        "usually runs them. Use the original folder, or copy it with 'cp -a'.",
                  dumper->optimizer));
  uk_text codes = {.arena = self->scratch};
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (self->was_set_aside[code]) uk_print(&codes, "%s%s", codes.count > 0 ? " and " : "", uk_code_name(code));
  if (dumper && codes.count > 0)
    uk_report_add_notice(report, UNKNOT_NOTE,
                         uk_format(self->scratch, "The dumps' %s errors, which check reports, do not count here: %s.",
                                   uk_text_string(&codes), dumper->why_harmless));
  if (self->skips_unreadable)
    uk_report_add_notice(report, UNKNOT_WARNING,
                         "The stage before the first bad one is unreadable, so the fault may be its own.");
}

static void conclude(blame *self) {
  unknot_report *report = self->report;
  self->details->first_bad = path_of(self, self->first_bad);
  self->details->previous = path_of(self, self->last_good);
  self->details->first_uncured = path_of(self, self->first_uncured);
  self->details->order = self->timeline.order;
  report->summary = summary_of(self);
  report->next_step = next_step_of(self);
  unknot_verdict verdict = self->first_bad ? UNKNOT_VERDICT_UNSORTED : UNKNOT_VERDICT_OK;
  UK_EACH_RECORD(uk_finding_record, finding, report->findings) {
    if (finding->code != uk_code_name(UK_CODE_OUT_OF_ORDER)) verdict = UNKNOT_VERDICT_INVALID;
  }
  uk_report_set_verdict(report, self->unreadable_count > 0 ? UNKNOT_VERDICT_UNREADABLE : verdict);
  add_notices(self);
}

static void require_two_stages(uk_job *job, size_t count) {
  if (count < 2)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT,
            "blame needs at least two stages to compare; 'unknot check' looks at one model");
}

static void run_blame(uk_job *job, void *argument) {
  blame *self = argument;
  uk_report_expect(job, self->result);
  uk_require_argument(job, self->given, "options");
  unknot_blame_options *options = &self->options;
  uk_read_options(job, options, sizeof *options, self->given);
  require_two_stages(job, options->stage_count);
  uk_require_argument(job, options->stages, "stages");
  if (!options->open) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "open must not be NULL");
  for (size_t i = 0; i < options->stage_count; i++) uk_require_argument(job, options->stages[i].name, "a stage's name");

  self->scratch = uk_arena_new(job);
  unknot_check_options check = {0};
  uk_read_options(job, &check, sizeof check, options->check);
  self->settings = uk_settings_of(job, &check);
  uk_read_codes(self->scratch, check.ignore, check.ignore_count, "ignore", self->is_ignored);
  self->timeline = uk_timeline_of(self->scratch, options->stages, options->stage_count, options->from_folder);
  unknot_report *report = self->report = uk_report_new(job, "blame");
  report->has_findings = true;
  report->details = self->details = UK_NEW(report->arena, uk_blame_report, 1);
  for (size_t i = 0; i < self->timeline.count; i++) take_stage(self, &self->timeline.entries[i]);
  end_run(self);
  require_two_stages(job, self->details->stages.count);
  conclude(self);
  uk_report_hand_over(report, self->result);
}

unknot_status unknot_blame(const unknot_blame_options *options, unknot_report **report, unknot_error *error) {
  blame self = {.given = options, .result = report};
  unknot_status status = uk_run(run_blame, &self, error);
  /* A job that failed has freed the stages, but not closed them. */
  if (self.current.entry && self.options.close) self.options.close(self.options.context, self.current.index);
  if (self.previous.entry && self.options.close) self.options.close(self.options.context, self.previous.index);
  return status;
}
