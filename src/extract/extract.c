/* unknot_extract: chooses a part, writes it, and checks what was written. */
#include "check/check.h"
#include "extract/choose.h"
#include "extract/emit.h"
#include "model/format.h"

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
                         .no_weights = options->no_weights || options->anonymize};
  self->emitter =
      (uk_emitter){.plan = &self->plan,
                   .model = source->model,
                   .source = &source->model->source,
                   .aliases = options->anonymize ? uk_aliases_new(arena, source->model->format->names_values) : NULL,
                   .is_lean = self->plan.no_weights || options->finding,
                   .is_strict = options->anonymize,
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

static void emit(draft *self) {
  (self->plan.model->format->names_values ? uk_emit_onnx : uk_emit_tensorflow)(&self->emitter);
}

static void read_back(draft *self, uk_arena *storage, unknot_target target) {
  uk_plan *plan = &self->plan;
  self->pieces = uk_emit_finish(&self->emitter, storage);
  uk_spliced *spliced = uk_spliced_new(plan->arena, &plan->model->source.from, self->pieces);
  self->diagnosis = uk_diagnose(uk_model_read(plan->arena->job, &spliced->source),
                                (uk_settings){.target = target, .level = UNKNOT_LEVEL_STRUCTURE}, NULL);
}

/* An error of a kind that the source does not have, and so one that cutting made; or NULL. */
static const uk_finding *find_new_error(const draft *self) {
  for (uint32_t i = 0; i < self->diagnosis->findings.count; i++) {
    const uk_finding *found = self->diagnosis->findings.at[i];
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
          "an input needs a type, and the model declares none for %s. Give %s with --type VALUE 'float32[1,3]', or %s",
          show_ports(&self->plan, untyped), untyped->count == 1 ? "it" : "each",
          self->plan.model->format->names_values
              ? "run shape inference first: onnx.shape_inference.infer_shapes_path(model, output)"
              : "cut elsewhere. TensorFlow's shape inference knows it: import the graph and print the tensor");
}

static void require_sound_cut(const draft *self) {
  if (self->diagnosis->model->unreadable.message)
    uk_fail(self->plan.arena->job, UNKNOT_INVALID_ARGUMENT,
            "this segment's nodes are so damaged that a file of them would not be taken for a model. Cut elsewhere");
  const uk_finding *error = find_new_error(self);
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
                         uk_format(plan->arena,
                                   "ONNX Runtime infers the type of an output, but onnx.checker wants it declared. "
                                   "--type can give it for %s.",
                                   show_ports(plan, &self->emitter.untyped_outputs)));
}

static draft *extract_segment(const uk_diagnosis *source, const unknot_extract_options *options,
                              unknot_report *report) {
  draft *self = new_draft(source, options);
  uk_choose_segment(&self->plan, options, report);
  emit(self);
  require_types(self);
  read_back(self, report->arena, UNKNOT_TARGET_NONE);
  require_sound_cut(self);
  uk_report_diagnosis(report, self->diagnosis);
  uk_report_reentry(&self->plan, report);
  note_segment(self, report);
  return self;
}

/* ---- A finding ---- */

static unknot_target target_of(const uk_model *model) {
  return model->format->names_values ? UNKNOT_TARGET_TENSORRT : UNKNOT_TARGET_TENSORFLOW;
}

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
  bool needs_name = !aliases && wanted->code != UK_CODE_CYCLE && wanted->code != UK_CODE_OUT_OF_ORDER;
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
static bool is_clean(const draft *self, uk_reach reach) {
  if (reach == UK_REACH_SITES_WHOLE)
    return uk_count_severity(self->diagnosis, UNKNOT_ERROR) == (self->plan.finding->severity == UNKNOT_ERROR);
  return reach != UK_REACH_SITES || !find_new_error(self);
}

static draft *extract_finding(const uk_diagnosis *source, const unknot_extract_options *options,
                              unknot_report *report) {
  uk_job *job = report->arena->job;
  /* Hazards are numbered after the other findings, and each format has one target. */
  if (!find_number(source, options->finding))
    source = uk_diagnose(source->model,
                         (uk_settings){.target = target_of(source->model), .level = UNKNOT_LEVEL_STRUCTURE}, NULL);
  const uk_finding *finding = find_number(source, options->finding);
  if (!finding)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "there is no finding %u: the model has %s", options->finding,
            source->findings.count ? uk_counted(source->arena, source->findings.count, "finding") : "none");
  unknot_target target = uk_code_is_hazard(finding->code) ? target_of(source->model) : UNKNOT_TARGET_NONE;
  bool drops_data = options->no_weights || options->anonymize;
  bool is_hopeless = drops_data && finding->code == UK_CODE_EXTERNAL_DATA;

  for (uk_reach reach = UK_REACH_SITES_WHOLE; reach <= UK_REACH_EVERYTHING && !is_hopeless; reach++) {
    draft *self = new_draft(source, options);
    self->plan.finding = finding;
    /* TensorFlow would complain of a Const without its value before it came to the finding. */
    self->plan.cuts_constants = options->anonymize && !source->model->format->names_values;
    uk_choose_finding(&self->plan, reach);
    const uk_finding *shown = NULL;
    if (reach != UK_REACH_SITES_WHOLE || self->plan.node_count <= SMALL_EXTRACT) {
      emit(self);
      read_back(self, self->storage = uk_arena_new(job), target);
      shown = find_counterpart(self);
    }
    if (shown && is_clean(self, reach)) {
      self->pieces = uk_emit_finish(&self->emitter, report->arena);
      uk_report_diagnosis(report, self->diagnosis);
      report->exit_status = 0; /* the error is what was asked for */
      cJSON *json = uk_json_add_object(report->arena, report->json, "finding");
      uk_json_add_number(report->arena, json, "number", finding->number);
      uk_json_add_string(report->arena, json, "code", uk_code_name(finding->code));
      uk_json_add_number(report->arena, json, "shown_as", shown->number);
      return self;
    }
    free_draft(self);
  }
  uk_fail(job, UNKNOT_INVALID_ARGUMENT, "no extract can show finding %u (%s): it rests on %s", finding->number,
          uk_code_name(finding->code),
          drops_data ? "data that --no-weights and --anonymize leave out"
                     : "large tensors, or on the size of the file");
}

/* ---- The command ---- */

static void describe(const draft *self, unknot_report *report) {
  const uk_plan *plan = &self->plan;
  uk_arena *arena = report->arena;
  uk_json_add_number(arena, report->json, "bytes", self->diagnosis->model->source.from.length);
  uk_json_add_bool(arena, report->json, "text", plan->model->source.text != NULL);
  uk_json_add_bool(arena, report->json, "weights", !plan->no_weights);
  uk_json_add_bool(arena, report->json, "anonymized", self->emitter.aliases != NULL);
  cJSON *inputs = uk_json_add_array(arena, report->json, "inputs");
  for (uint32_t i = 0; i < plan->inputs.count; i++) {
    uk_port port = plan->inputs.at[i];
    bool is_placeholder = !plan->model->format->names_values && uk_ports_find(&plan->cuts, port);
    cJSON *input = uk_json_add_object(arena, inputs, NULL);
    uk_json_add_bytes(arena, input, "name", (is_placeholder ? uk_placeholder_name : uk_port_name)(plan, port));
    uk_json_add_bytes(arena, input, "value", uk_port_name(plan, port));
  }
  cJSON *outputs = uk_json_add_array(arena, report->json, "outputs");
  for (uint32_t i = 0; i < plan->outputs.count; i++)
    uk_json_add_bytes(arena, outputs, NULL, uk_port_name(plan, plan->outputs.at[i]));
  if (self->emitter.aliases)
    uk_json_add_aliases(arena, uk_json_add_array(arena, report->json, "mapping"), self->emitter.aliases);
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

  const uk_diagnosis *source = uk_diagnose(uk_model_use(job, call->model), UK_STRUCTURE_ONLY, NULL);
  unknot_report *report = uk_report_new(job, "extract");
  if (source->model->unreadable.message)
    uk_report_diagnosis(report, source);
  else
    describe((options.finding ? extract_finding : extract_segment)(source, &options, report), report);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_extract(unknot_model *model, const unknot_extract_options *options, unknot_report **report,
                             unknot_error *error) {
  return uk_run(run_extract, &(extract_call){model, options, report}, error);
}
