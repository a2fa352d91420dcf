/* unknot_extract: chooses a part, writes it, and checks what was written. */
#include "check/check.h"
#include "check/rules.h"
#include "extract/draft.h"

enum { NAMED_VALUES = 5 }; /* in one message */

typedef struct extract_call {
  unknot_model *model;
  const unknot_extract_options *options;
  unknot_report **report;
} extract_call;

/* ---- A segment ---- */

/* "\"a\", \"b\" and 3 more". */
static const char *show_ports(const uk_plan *plan, const uk_ports *ports) {
  uk_text text = {.arena = plan->arena};
  for (uint32_t i = 0; i < UK_MIN(ports->count, NAMED_VALUES); i++)
    uk_print(&text, "%s\"%s\"", i > 0 ? ", " : "", uk_show(plan->arena, uk_port_name(plan, ports->at[i])));
  if (ports->count > NAMED_VALUES) uk_print(&text, " and %u more", ports->count - NAMED_VALUES);
  return uk_text_string(&text);
}

static void require_types(const uk_extract_draft *self) {
  const uk_ports *untyped = &self->plan.untyped;
  if (untyped->count == 0) return;
  uk_fail(self->plan.arena->job, UNKNOT_INVALID_ARGUMENT,
          "an input needs a type, and that of %s is neither declared nor can it be inferred. Give %s with --type VALUE "
          "'float32[1,3]', or cut elsewhere",
          show_ports(&self->plan, untyped), untyped->count == 1 ? "it" : "each");
}

static void require_sound_cut(const uk_extract_draft *self) {
  if (self->diagnosis->unreadable.message)
    uk_fail(self->plan.arena->job, UNKNOT_INVALID_ARGUMENT,
            "this segment's nodes are so damaged that a file of them would not be taken for a model. Cut elsewhere");
  const uk_finding *error = uk_find_new_error(self, self->diagnosis);
  if (!error) return;
  uk_fail(self->plan.arena->job, UNKNOT_INVALID_ARGUMENT, "this segment would not be a valid model: %s. %s",
          error->message,
          error->code == UK_CODE_FRAME_MISMATCH
              ? "It cuts through a while loop: take the whole loop, or cut behind every Enter and before every Exit"
              : "Cut elsewhere");
}

static void note_segment(const uk_extract_draft *self, unknot_report *report) {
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
  if (self->plan.untyped_outputs.count > 0)
    uk_report_add_notice(report, UNKNOT_NOTE,
                         uk_format(plan->arena, "%s --type can give it for %s.",
                                   plan->model->format->extract->untyped_output_note,
                                   show_ports(plan, &self->plan.untyped_outputs)));
}

/* A type that was given overrides what is known of the value, so it may not fit the nodes that read it. */
static void warn_of_given_types(const uk_extract_draft *self, unknot_report *report) {
  uk_settings settings = {.level = self->plan.diagnosis->settings.level};
  const uk_finding *error = uk_find_new_error(self, uk_diagnose(self->diagnosis->model, settings, NULL));
  if (!error) return;
  uk_report_add_notice(
      report, UNKNOT_WARNING,
      uk_format(self->plan.arena, "With the types of --type, the extract has a new error: %s.", error->message));
}

static uk_extract_draft *extract_segment(const uk_diagnosis *source, const unknot_extract_options *options,
                                         unknot_report *report) {
  uk_extract_draft *self = uk_extract_draft_new(source, options);
  uk_choose_segment(&self->plan, options);
  uk_report_idle_starts(&self->plan, report);
  if (options->type_count > 0) uk_follow_given_types(&self->plan, *options);
  uk_extract_draft_write(self, UK_STRUCTURE_ONLY);
  require_types(self);
  require_sound_cut(self);
  uk_report_diagnosis(report, self->diagnosis);
  uk_report_reentry(&self->plan, report);
  note_segment(self, report);
  if (options->type_count > 0) warn_of_given_types(self, report);
  return self;
}

/* ---- The command ---- */

static void describe(const uk_extract_draft *self, unknot_report *report) {
  const uk_plan *plan = &self->plan;
  const uk_extract_ops *ops = plan->model->format->extract;
  uk_extract_report *details = report->details;
  details->is_written = true;
  details->bytes = self->diagnosis->model->source.from.length;
  details->text = plan->model->source.text != NULL;
  details->weights = !plan->no_weights;
  details->anonymized = self->plan.aliases != NULL;
  for (uint32_t i = 0; i < plan->inputs.count; i++) {
    uk_port port = plan->inputs.at[i];
    uk_bytes value = uk_port_name(plan, port),
             name = ops->input_name && uk_ports_find(&plan->cuts, port) ? ops->input_name(plan, port) : value;
    UK_PUSH(report->arena, details->inputs,
            (uk_input_record){uk_report_bytes(report, name), uk_report_bytes(report, value)});
  }
  for (uint32_t i = 0; i < plan->outputs.count; i++)
    UK_PUSH(report->arena, details->outputs, uk_report_bytes(report, uk_port_name(plan, plan->outputs.at[i])));
  if (self->plan.aliases) uk_report_aliases(report, self->plan.aliases);
  report->pieces = self->pieces;
  report->pieces_arena = self->storage;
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
    describe((options.finding ? uk_extract_finding : extract_segment)(source, &options, report), report);
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_extract(unknot_model *model, const unknot_extract_options *options, unknot_report **report,
                             unknot_error *error) {
  return uk_run(run_extract, &(extract_call){model, options, report}, error);
}
