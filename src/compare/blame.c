/* The blame command: checks each stage of a timeline, and compares it with the one before. */
#include "check/check.h"
#include "compare/faults.h"
#include "compare/listing.h"
#include "compare/timeline.h"
#include "model/format.h"

enum { EXAMINED_FINDINGS = 100 }; /* of the guilty stage, whose causes are looked for */

/* An error, for as long as it lasts. */
typedef struct fault {
  uk_history *history;         /* NULL if the report does not list it */
  const uk_moment *brought_by; /* NULL if it is in its run's first stage */
  const uk_moment *last_seen;
} fault;

typedef struct stage {
  const uk_moment *moment; /* NULL unless its source is open */
  size_t index;            /* the moment's, which outlives a job that fails */
  uk_model *model;
  uk_diagnosis *diagnosis;
  uk_recorder recorder;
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
  cJSON *stages, *guilty_edges;
  uk_finding_records *inherited;
  const uk_moment *latest; /* that was listed, readable or not */
  const uk_moment *first_bad, *last_good;
  const uk_moment *first_uncured; /* the first whose error reaches the end of its run */
  uint32_t stage_count, run_count, unreadable_count, tie_count, inherited_count;
  uk_code first_code;
  bool skips_unreadable; /* just before first_bad */
} blame;

static const char *path_of(const blame *self, const uk_moment *moment) {
  return moment ? uk_utf8(self->report->arena, uk_bytes_of(self->options.stages[moment->index].name)) : NULL;
}

/* "arithmetic_optimizer, iteration 0" for a dump of Grappler's; else the file's name. */
static const char *label_of(uk_arena *arena, const uk_moment *moment) {
  const uk_dump_name *dump = &moment->dump;
  const char *iteration = uk_number(arena, dump->iteration);
  switch (dump->phase) {
  case UK_ITERATION_START: return uk_format(arena, "start of iteration %s", iteration);
  case UK_ITERATION_END: return uk_format(arena, "end of iteration %s", iteration);
  case UK_RESULT: return "result";
  case UK_AFTER_PASS: return uk_format(arena, "%s, iteration %s", uk_utf8(arena, dump->pass), iteration);
  default: return uk_utf8(arena, moment->name);
  }
}

/* ---- Stages ---- */

static void open_stage(blame *self, const uk_moment *moment) {
  uk_job *job = self->scratch->job;
  const unknot_source *source = self->options.open(self->options.context, moment->index);
  if (!source)
    uk_fail(job, UNKNOT_IO_ERROR, "cannot open %s",
            uk_show(self->scratch, uk_bytes_of(self->options.stages[moment->index].name)));
  self->current = (stage){.moment = moment, .index = moment->index};
  self->current.model = uk_model_read(job, source);
  self->current.diagnosis = uk_diagnose(self->current.model, UK_STRUCTURE_ONLY, NULL);
  /* Only the importer, which a dump never goes through, refuses these. Healthy passes leave stale colocations, and the
   * runtime gives its own nodes names that start with '_'. */
  if (moment->dump.phase != UK_NO_DUMP) {
    uk_ignore_code(self->current.diagnosis, UK_CODE_DANGLING_COLOCATION);
    uk_ignore_code(self->current.diagnosis, UK_CODE_INVALID_NAME);
  }
  self->current.recorder = (uk_recorder){self->report, self->current.model, self->current.diagnosis->arena, NULL};
  self->current.faults = UK_NEW(self->current.diagnosis->arena, fault *, self->current.diagnosis->findings.count);
}

static void close_stage(blame *self, stage *closing) {
  if (!closing->moment) return;
  uk_arena_free(closing->diagnosis->arena);
  unknot_model_free(closing->model);
  size_t index = closing->index;
  *closing = (stage){0};
  if (self->options.close) self->options.close(self->options.context, index);
}

static cJSON *list_stage(blame *self, const uk_moment *moment) {
  uk_arena *arena = self->report->arena;
  bool starts_run = !self->latest || self->latest->run != moment->run;
  self->run_count += starts_run;
  self->tie_count += !starts_run && uk_moments_tie(&self->timeline, self->latest, moment);
  self->stage_count++;
  cJSON *json = uk_json_add_object(arena, self->stages, NULL);
  uk_json_add_string(arena, json, "file", path_of(self, moment));
  uk_json_add_number(arena, json, "index", moment->index);
  uk_json_add_number(arena, json, "run", self->run_count);
  uk_json_add_string(arena, json, "label", label_of(arena, moment));
  if (moment->dump.phase == UK_AFTER_PASS) uk_json_add_bytes(arena, json, "pass", moment->dump.pass);
  if (moment->dump.phase != UK_NO_DUMP && moment->dump.phase != UK_RESULT)
    uk_json_add_number(arena, json, "iteration", moment->dump.iteration);
  return json;
}

typedef struct outcome {
  uint32_t brought, cured;
  bool has_brought_error; /* by this stage or an earlier one */
} outcome;

static void describe_stage(blame *self, cJSON *json, outcome what) {
  uk_arena *arena = self->report->arena;
  const uk_model *model = self->current.model;
  const uk_diagnosis *diagnosis = self->current.diagnosis;
  size_t errors = uk_count_severity(diagnosis, UNKNOT_ERROR);
  const char *status = what.has_brought_error ? "broken" : errors > 0 ? "inherited" : "sound";
  if (what.cured > 0 && errors == 0) status = "cured";
  if (what.brought > 0) status = "broke";
  uk_json_add_string(arena, json, "status", model->unreadable.message ? "unreadable" : status);
  if (model->unreadable.message) uk_json_add_bytes(arena, json, "message", uk_bytes_of(model->unreadable.message));
  uk_json_add_number(arena, json, "nodes", model->unreadable.message ? 0 : model->nodes.count);
  uk_json_add_number(arena, json, "errors", errors);
  uk_json_add_number(arena, json, "new_errors", what.brought);
  uk_json_add_number(arena, json, "cured_errors", what.cured);
  cJSON *codes = uk_json_add_array(arena, json, "codes");
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (diagnosis->counts[code][UNKNOT_ERROR] > 0) uk_json_add_string(arena, codes, NULL, uk_code_name(code));
}

/* ---- Faults ---- */

static fault *new_fault(blame *self, uint32_t finding, const uk_moment *brought_by, uk_finding_records *list) {
  fault *made = self->current.faults[finding] = UK_NEW(self->scratch, fault, 1);
  *made = (fault){.brought_by = brought_by, .last_seen = self->current.moment};
  if (!list) return made;
  uk_arena *arena = self->report->arena;
  uk_finding_record record = uk_record_finding(&self->current.recorder, self->current.diagnosis->findings.at[finding]);
  record.history = made->history = UK_NEW(arena, uk_history, 1);
  made->history->file = path_of(self, self->current.moment);
  UK_PUSH(arena, *list, record);
  return made;
}

static void inherit_fault(blame *self, uint32_t finding) {
  new_fault(self, finding, NULL, self->inherited_count++ < UK_LISTED_CHANGES ? self->inherited : NULL);
}

static void cure(blame *self, const fault *cured) {
  if (cured->history) cured->history->cured_by = path_of(self, self->current.moment);
}

static void begin_run(blame *self) {
  const uk_diagnosis *diagnosis = self->current.diagnosis;
  for (uint32_t f = 0; f < diagnosis->findings.count; f++)
    if (diagnosis->findings.at[f]->severity == UNKNOT_ERROR) inherit_fault(self, f);
}

static void end_run(blame *self) {
  for (uint32_t f = 0; self->previous.moment && f < self->previous.diagnosis->findings.count; f++) {
    const uk_moment *culprit = self->previous.faults[f] ? self->previous.faults[f]->brought_by : NULL;
    if (culprit && (!self->first_uncured || culprit < self->first_uncured)) self->first_uncured = culprit;
  }
  close_stage(self, &self->previous);
}

static void accuse(blame *self, const uk_changes *changes) {
  self->first_bad = self->current.moment;
  self->last_good = self->previous.moment;
  self->skips_unreadable = self->latest != self->previous.moment;
  uk_json_add_tally(self->report->arena, self->report->json, "changes", &changes->total);
  uk_json_add_edge_pairs(self->report->arena, self->report->json, changes);
}

static void bring_fault(blame *self, const uk_transition *transition, uint32_t f) {
  if (!self->first_bad) accuse(self, transition->changes);
  bool is_listed = self->first_bad == self->current.moment;
  new_fault(self, f, self->current.moment, is_listed ? &self->report->findings : NULL);
  if (!is_listed) return;
  const uk_finding *finding = self->current.diagnosis->findings.at[f];
  if (self->report->counts[UNKNOT_ERROR]++ == 0) self->first_code = finding->code;
  if (self->report->counts[UNKNOT_ERROR] <= EXAMINED_FINDINGS)
    uk_report_guilt(self->report->arena, transition, finding,
                    &self->report->findings.at[self->report->findings.count - 1], self->guilty_edges);
}

static outcome follow_faults(blame *self, const uk_transition *transition) {
  stage *previous = &self->previous, *current = &self->current;
  outcome what = {0};
  const uint32_t *earlier = uk_find_counterparts(transition, UK_AFTER);
  for (uint32_t f = 0; f < current->diagnosis->findings.count; f++) {
    if (current->diagnosis->findings.at[f]->severity != UNKNOT_ERROR) continue;
    if (earlier[f] == UK_NONE)
      bring_fault(self, transition, f);
    else if (earlier[f] == UK_WAS_HIDDEN)
      new_fault(self, f, NULL, NULL);
    else
      current->faults[f] = previous->faults[earlier[f]];
    current->faults[f]->last_seen = current->moment;
    what.brought += earlier[f] == UK_NONE;
    what.has_brought_error |= current->faults[f]->brought_by != NULL;
  }
  const uint32_t *later = uk_find_counterparts(transition, UK_BEFORE);
  for (uint32_t f = 0; f < previous->diagnosis->findings.count; f++) {
    if (!previous->faults[f] || later[f] != UK_NONE) continue;
    what.cured++;
    if (previous->faults[f]->last_seen != current->moment) cure(self, previous->faults[f]); /* a part may live on */
  }
  return what;
}

static outcome compare_stages(blame *self, cJSON *json) {
  uk_changes *changes = uk_compare_models(self->scratch->job, self->previous.model, self->current.model);
  uk_json_add_tally(self->report->arena, json, "changes", &changes->total);
  outcome what = follow_faults(self, &(uk_transition){changes, {self->previous.diagnosis, self->current.diagnosis}});
  uk_arena_free(changes->arena);
  return what;
}

static void take_stage(blame *self, const uk_moment *moment) {
  if (self->previous.moment && self->previous.moment->run != moment->run) end_run(self);
  open_stage(self, moment);
  bool is_readable = !self->current.model->unreadable.message;
  if (is_readable || !self->options.from_folder || !self->current.model->unreadable.is_companion) {
    cJSON *json = list_stage(self, moment);
    outcome what = {0};
    if (!is_readable)
      self->unreadable_count++;
    else if (!self->previous.moment)
      begin_run(self);
    else
      what = compare_stages(self, json);
    describe_stage(self, json, what);
    self->latest = moment;
  }
  close_stage(self, is_readable ? &self->previous : &self->current);
  if (!is_readable) return;
  self->previous = self->current;
  self->current = (stage){0};
}

/* ---- The conclusion ---- */

static const char *show_stage(uk_arena *arena, const uk_moment *moment) {
  const uk_dump_name *dump = &moment->dump;
  if (dump->phase != UK_AFTER_PASS) return uk_show(arena, uk_bytes_of(label_of(arena, moment)));
  return uk_format(arena, "%s in iteration %s", uk_show(arena, dump->pass), uk_number(arena, dump->iteration));
}

static const char *summary_of(const blame *self) {
  uk_arena *arena = self->report->arena;
  uk_text text = {.arena = arena};
  if (!self->first_bad) {
    uk_print(&text, "No stage%s brings a new error", self->unreadable_count > 0 ? " that could be read" : "");
    if (self->inherited_count > 0)
      uk_print(&text, ", but %s %s there from the start", uk_counted(arena, self->inherited_count, "error"),
               self->inherited_count == 1 ? "was" : "were");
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
  const uk_moment *bad = self->first_bad;
  if (bad && self->first_code == UK_CODE_CYCLE && uk_bytes_are(bad->dump.pass, "arithmetic_optimizer"))
    return "Run 'unknot check --target tensorflow' on your graph, or on the stage before. If this is a known bug, that "
           "names the versions and the ways round.";
  if (bad)
    return "Turn that step off, or report it with these two stages. 'unknot diff' on them shows all that it changed.";
  if (self->unreadable_count > 0) return "Write the unreadable stages again.";
  if (self->inherited_count > 0) return "Run 'unknot check' on the first stage, and look at the tool that wrote it.";
  return "If a tool still refuses the last stage, run 'unknot check --target' on it, or give the tool's message to "
         "'unknot explain'.";
}

static void add_notices(blame *self) {
  unknot_report *report = self->report;
  if (self->tie_count > 0)
    uk_report_add_notice(
        report, UNKNOT_WARNING,
        "Modification times tie, so the order of the stages is partly a guess from their names. Use the "
        "original folder, copy it with 'cp -a', or name the stages in order.");
  if (self->timeline.is_shuffled)
    uk_report_add_notice(
        report, UNKNOT_WARNING,
        self->timeline.order == UK_AS_GIVEN
            ? "Grappler's names say that these stages are not in the order given. Pass their folder instead."
            : "The modification times contradict Grappler's names, so the passes are in the order in which "
              "TensorFlow 1.14 runs them. Use the original folder, or copy it with 'cp -a'.");
  if (self->skips_unreadable)
    uk_report_add_notice(report, UNKNOT_WARNING,
                         "The stage before the first bad one is unreadable, so the fault may be its own.");
}

static void conclude(blame *self) {
  static const char *const orders[] = {"given", "name", "time"};
  unknot_report *report = self->report;
  uk_arena *arena = report->arena;
  if (!self->first_bad) uk_json_add_edge_pairs(arena, report->json, NULL);
  uk_json_add_string(arena, report->json, "first_bad", path_of(self, self->first_bad));
  uk_json_add_string(arena, report->json, "previous", path_of(self, self->last_good));
  uk_json_add_string(arena, report->json, "first_uncured", path_of(self, self->first_uncured));
  uk_json_add_string(arena, report->json, "order", orders[self->timeline.order]);
  uk_json_add_number(arena, report->json, "runs", self->run_count);
  uk_json_add_number(arena, report->json, "inherited_count", self->inherited_count);
  uk_json_add_string(arena, report->json, "summary", summary_of(self));
  uk_json_add_string(arena, report->json, "next_step", next_step_of(self));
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
  self->timeline = uk_timeline_of(self->scratch, options->stages, options->stage_count, options->from_folder);
  unknot_report *report = self->report = uk_report_new(job, "blame");
  self->stages = uk_json_add_array(report->arena, report->json, "stages");
  report->has_findings = true;
  self->guilty_edges = uk_json_add_array(report->arena, report->json, "guilty_edges");
  report->details = self->inherited = UK_NEW(report->arena, uk_finding_records, 1);
  for (size_t i = 0; i < self->timeline.count; i++) take_stage(self, &self->timeline.moments[i]);
  end_run(self);
  require_two_stages(job, self->stage_count);
  conclude(self);
  uk_report_hand_over(report, self->result);
}

unknot_status unknot_blame(const unknot_blame_options *options, unknot_report **report, unknot_error *error) {
  blame self = {.given = options, .result = report};
  unknot_status status = uk_run(run_blame, &self, error);
  /* A job that failed has freed the stages, but not closed them. */
  if (self.current.moment && self.options.close) self.options.close(self.options.context, self.current.index);
  if (self.previous.moment && self.options.close) self.options.close(self.options.context, self.previous.index);
  return status;
}
