/* unknot_extract: chooses a part, writes it, and checks what was written. */
#include "check/check.h"
#include "check/rules.h"
#include "extract/choose.h"
#include "extract/ops.h"

enum {
  SMALL_EXTRACT = 32, /* nodes: up to here, the subgraphs and functions around a finding stay whole */
  NAMED_VALUES = 5    /* in one message */
};

typedef struct extract_call {
  unknot_model *model;
  const unknot_extract_options *options;
  unknot_report **report;
} extract_call;

/* One written extract. All of it lives in plan.arena, but for its pieces and the model that was read back. */
typedef struct draft {
  uk_plan plan;
  uk_emitter emitter;
  uk_arena *storage;
  uk_pieces pieces;
  uk_diagnosis *diagnosis;
} draft;

static draft *new_draft(const uk_diagnosis *source, const unknot_extract_options *options) {
  uk_arena *arena = uk_arena_new(source->arena->job);
  draft *self = UK_NEW(arena, draft, 1);
  self->plan = (uk_plan){.arena = arena,
                         .model = source->model,
                         .diagnosis = source,
                         .inference = source->inference,
                         .no_weights = options->no_weights || options->anonymize};
  self->emitter = (uk_emitter){.plan = &self->plan,
                               .model = source->model,
                               .source = &source->model->source,
                               .aliases = options->anonymize ? uk_aliases_new(&self->plan) : NULL,
                               .drops_large_fields = self->plan.no_weights || options->finding,
                               .lists_only = options->anonymize,
                               .scratch = uk_arena_new(arena->job),
                               .bytes.arena = arena};
  return self;
}

static void free_draft(draft *self) {
  if (self->diagnosis) {
    uk_model *model = self->diagnosis->model;
    uk_arena_free(self->diagnosis->arena);
    unknot_model_free(model);
    uk_arena_free(self->storage);
  }
  uk_arena_free(self->plan.arena);
}

static void emit(draft *self) { self->plan.model->format->extract->emit(&self->emitter); }

static void read_back(draft *self, uk_arena *storage, uk_settings settings) {
  uk_plan *plan = &self->plan;
  self->pieces = uk_emit_finish(&self->emitter, storage);
  uk_spliced *spliced = uk_spliced_new(plan->arena, &plan->model->source.from, self->pieces);
  spliced->source.file_name = NULL; /* a part does not take the place of its source */
  self->diagnosis = uk_diagnose(uk_model_read(plan->arena->job, &spliced->source), settings, NULL);
}

/* An error of a kind that the source does not have, and so one that cutting made; or NULL. */
static const uk_finding *find_new_error(const draft *self, const uk_diagnosis *extract) {
  for (uint32_t i = 0; i < extract->findings.count; i++) {
    const uk_finding *found = extract->findings.at[i];
    if (found->severity == UNKNOT_ERROR && !self->plan.diagnosis->counts[found->code][UNKNOT_ERROR]) return found;
  }
  return NULL;
}

/* ---- A segment ---- */

/* "\"a\", \"b\" and 3 more". */
static const char *show_ports(const uk_plan *plan, const uk_ports *ports) {
  uk_text text = {.arena = plan->arena};
  for (uint32_t i = 0; i < UK_MIN(ports->count, NAMED_VALUES); i++)
    uk_print(&text, "%s\"%s\"", i > 0 ? ", " : "", uk_show(plan->arena, uk_port_name(plan, ports->at[i])));
  if (ports->count > NAMED_VALUES) uk_print(&text, " and %u more", ports->count - NAMED_VALUES);
  return uk_text_string(&text);
}

static void require_types(const draft *self) {
  const uk_ports *untyped = &self->emitter.untyped;
  if (untyped->count == 0) return;
  uk_fail(self->plan.arena->job, UNKNOT_INVALID_ARGUMENT,
          "an input needs a type, and that of %s is neither declared nor can it be inferred. Give %s with --type VALUE "
          "'float32[1,3]', or cut elsewhere",
          show_ports(&self->plan, untyped), untyped->count == 1 ? "it" : "each");
}

static void require_sound_cut(const draft *self) {
  if (self->diagnosis->unreadable.message)
    uk_fail(self->plan.arena->job, UNKNOT_INVALID_ARGUMENT,
            "this segment's nodes are so damaged that a file of them would not be taken for a model. Cut elsewhere");
  const uk_finding *error = find_new_error(self, self->diagnosis);
  if (!error) return;
  uk_fail(self->plan.arena->job, UNKNOT_INVALID_ARGUMENT, "this segment would not be a valid model: %s. %s",
          error->message,
          error->code == UK_CODE_FRAME_MISMATCH
              ? "It cuts through a while loop: take the whole loop, or cut behind every Enter and before every Exit"
              : "Cut elsewhere");
}

static void note_segment(const draft *self, unknot_report *report) {
  const uk_plan *plan = &self->plan;
  uk_ports variables = {0};
  UK_EACH_NODE(n, plan->model->scopes.at) {
    if (plan->nodes[n] && uk_is_variable(plan->model, n))
      UK_PUSH(plan->arena, variables, (uk_port){.definition = plan->model->nodes.at[n].first_output});
  }
  if (variables.count > 0 && !plan->no_weights)
    uk_report_add_notice(report, UNKNOT_NOTE,
                         uk_format(plan->arena,
                                   "The values of variables are in the checkpoint, not in the extract. Assign them "
                                   "before running it, or extract from a frozen graph: %s",
                                   show_ports(plan, &variables)));
  if (self->emitter.untyped_outputs.count > 0)
    uk_report_add_notice(report, UNKNOT_NOTE,
                         uk_format(plan->arena, "%s --type can give it for %s.",
                                   plan->model->format->extract->untyped_output_note,
                                   show_ports(plan, &self->emitter.untyped_outputs)));
}

/* A type that was given overrides what is known of the value, so it may not fit the nodes that read it. */
static void warn_of_given_types(const draft *self, unknot_report *report) {
  uk_settings settings = {.level = self->plan.diagnosis->settings.level};
  const uk_finding *error = find_new_error(self, uk_diagnose(self->diagnosis->model, settings, NULL));
  if (!error) return;
  uk_report_add_notice(
      report, UNKNOT_WARNING,
      uk_format(self->plan.arena, "With the types of --type, the extract has a new error: %s.", error->message));
}

static draft *extract_segment(const uk_diagnosis *source, const unknot_extract_options *options,
                              unknot_report *report) {
  draft *self = new_draft(source, options);
  uk_choose_segment(&self->plan, options, report);
  emit(self);
  require_types(self);
  read_back(self, report->arena, UK_STRUCTURE_ONLY);
  require_sound_cut(self);
  uk_report_diagnosis(report, self->diagnosis);
  uk_report_reentry(&self->plan, report);
  note_segment(self, report);
  if (options->type_count > 0) warn_of_given_types(self, report);
  return self;
}

/* ---- A finding ---- */

static const uk_finding *find_number(const uk_diagnosis *diagnosis, uint32_t number) {
  for (uint32_t i = 0; i < diagnosis->findings.count; i++)
    if (diagnosis->findings.at[i]->number == number) return diagnosis->findings.at[i];
  return NULL;
}

/* The finding in the extract that stands for the chosen one: of its kind, and about the same name. Where that is an
 * edge, which cutting may change, or has been replaced in parts, the first of its kind will do. */
static const uk_finding *find_counterpart(draft *self) {
  const uk_finding *wanted = self->plan.finding, *alike = NULL;
  const uk_model *source = self->plan.model, *part = self->diagnosis->model;
  uk_aliases *aliases = self->emitter.aliases;
  uk_bytes name = uk_name_bytes(source, wanted->value);
  bool needs_name =
      !aliases && wanted->code != UK_CODE_CYCLE && wanted->code != UK_CODE_OUT_OF_ORDER && !self->plan.is_detailed;
  for (uint32_t i = 0; i < self->diagnosis->findings.count; i++) {
    const uk_finding *found = self->diagnosis->findings.at[i];
    if (found->code != wanted->code || found->severity != wanted->severity ||
        part->scopes.at[found->scope].depth != source->scopes.at[wanted->scope].depth)
      continue;
    uk_bytes found_name = uk_name_bytes(part, found->value);
    if (aliases ? uk_is_alias(aliases, found_name, name) : uk_bytes_equal(found_name, name)) return found;
    if (!alike && !needs_name) alike = found;
  }
  return alike;
}

/* Whether the extract is fit to send: cutting has made no error of a new kind, and whole bodies brought in no other. */
static bool is_clean(const draft *self, uk_extent extent) {
  if (extent == UK_EXTENT_SITES_WHOLE)
    return uk_count_severity(self->diagnosis, UNKNOT_ERROR) == (self->plan.finding->severity == UNKNOT_ERROR);
  return (extent != UK_EXTENT_SITES && (extent != UK_EXTENT_PATHS || !self->plan.is_detailed)) ||
         !find_new_error(self, self->diagnosis);
}

static draft *extract_finding(const uk_diagnosis *source, const unknot_extract_options *options,
                              unknot_report *report) {
  uk_job *job = report->arena->job;
  /* Hazards are numbered after the other findings, and each format has one target that has any. */
  if (!find_number(source, options->finding) && !source->settings.target) {
    uk_settings with_hazards = source->settings;
    with_hazards.target = source->model->format->check->hazard_target;
    source = uk_diagnose(source->model, with_hazards, NULL);
  }
  const uk_finding *finding = find_number(source, options->finding);
  if (!finding)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "there is no finding %u: the model has %s", options->finding,
            source->findings.count ? uk_counted(source->arena, source->findings.count, "finding") : "none");
  bool is_detailed = uk_rules[finding->code]->level > UNKNOT_LEVEL_STRUCTURE;
  /* The shapes that were given for the inputs are written into the extract. */
  uk_settings settings = uk_target_settings(&source->settings);
  settings.level = is_detailed ? source->settings.level : UNKNOT_LEVEL_STRUCTURE;
  bool drops_data = options->no_weights || options->anonymize;
  bool is_hopeless = drops_data && finding->code == UK_CODE_EXTERNAL_DATA;

  for (uk_extent extent = UK_EXTENT_SITES_WHOLE; extent <= UK_EXTENT_EVERYTHING && !is_hopeless; extent++) {
    draft *self = new_draft(source, options);
    self->plan.finding = finding;
    self->plan.is_detailed = is_detailed;
    self->plan.cuts_constants =
        options->anonymize && !is_detailed && source->model->format->extract->needs_constant_values;
    uk_choose_finding(&self->plan, extent);
    const uk_finding *shown = NULL;
    if (extent != UK_EXTENT_SITES_WHOLE || self->plan.node_count <= SMALL_EXTRACT) {
      emit(self);
      read_back(self, self->storage = uk_arena_new(job), settings);
      shown = find_counterpart(self);
    }
    if (shown && is_clean(self, extent)) {
      self->pieces = uk_emit_finish(&self->emitter, report->arena);
      uk_report_diagnosis(report, self->diagnosis);
      report->exit_status = 0; /* the error is what was asked for */
      uk_extract_report *details = report->details;
      details->finding = UK_NEW(report->arena, uk_shown_finding, 1);
      *details->finding = (uk_shown_finding){finding->number, shown->number, uk_code_name(finding->code)};
      return self;
    }
    free_draft(self);
  }
  bool is_about_files = finding->code == UK_CODE_VARIABLES || finding->code == UK_CODE_ASSETS;
  uk_fail(job, UNKNOT_INVALID_ARGUMENT, "no extract can show finding %u (%s): it rests on %s", finding->number,
          uk_code_name(finding->code),
          is_about_files ? "the files beside the model"
          : drops_data   ? "data that --no-weights and --anonymize leave out"
          : is_detailed  ? "large tensors, or on the shapes that are fed"
                         : "large tensors, or on the size of the file");
}

/* ---- The command ---- */

static void describe(const draft *self, unknot_report *report) {
  const uk_plan *plan = &self->plan;
  const uk_extract_ops *ops = plan->model->format->extract;
  uk_extract_report *details = report->details;
  details->is_written = true;
  details->bytes = self->diagnosis->model->source.from.length;
  details->text = plan->model->source.text != NULL;
  details->weights = !plan->no_weights;
  details->anonymized = self->emitter.aliases != NULL;
  for (uint32_t i = 0; i < plan->inputs.count; i++) {
    uk_port port = plan->inputs.at[i];
    uk_bytes value = uk_port_name(plan, port),
             name = ops->input_name && uk_ports_find(&plan->cuts, port) ? ops->input_name(plan, port) : value;
    UK_PUSH(report->arena, details->inputs,
            (uk_input_record){uk_report_bytes(report, name), uk_report_bytes(report, value)});
  }
  for (uint32_t i = 0; i < plan->outputs.count; i++)
    UK_PUSH(report->arena, details->outputs, uk_report_bytes(report, uk_port_name(plan, plan->outputs.at[i])));
  if (self->emitter.aliases) uk_report_aliases(report, self->emitter.aliases);
  report->pieces = self->pieces;
}

static void run_extract(uk_job *job, void *argument) {
  const extract_call *call = argument;
  uk_report_expect(job, call->report);
  unknot_extract_options options = {0};
  uk_read_options(job, &options, sizeof options, call->options);
  if ((options.finding > 0) + (options.node_count > 0) + (options.from_count + options.to_count > 0) != 1)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "choose the part in one way: by a finding, by nodes, or by from and to");
  if (options.node_count) uk_require_argument(job, options.nodes, "nodes");
  if (options.from_count) uk_require_argument(job, options.from, "from");
  if (options.to_count) uk_require_argument(job, options.to, "to");
  if (options.type_count) uk_require_argument(job, options.types, "types");

  unknot_check_options check = {0};
  uk_read_options(job, &check, sizeof check, options.check);
  uk_model *model = uk_model_use(job, call->model);
  uk_require_writable(model);
  uk_diagnosis *source = uk_diagnose(model, uk_settings_of(job, &check), NULL);
  /* Cut values need their types, whichever levels the findings are numbered by. */
  if (check.only && check.only < UNKNOT_LEVEL_SHAPES && !source->unreadable.message) {
    check.only = 0;
    source->inference = uk_infer_model(model, uk_settings_of(job, &check));
  }
  unknot_report *report = uk_report_new(job, "extract");
  report->details = UK_NEW(report->arena, uk_extract_report, 1);
  if (source->unreadable.message)
    uk_report_diagnosis(report, source);
  else
    describe((options.finding ? extract_finding : extract_segment)(source, &options, report), report);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_extract(unknot_model *model, const unknot_extract_options *options, unknot_report **report,
                             unknot_error *error) {
  return uk_run(run_extract, &(extract_call){model, options, report}, error);
}
