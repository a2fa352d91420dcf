/* Looks for the least of a model that still shows a finding. */
#include "check/check.h"
#include "check/rules.h"
#include "extract/draft.h"

enum {
  SMALL_EXTRACT = 32,    /* nodes: up to here, the subgraphs and functions around a finding stay whole */
  MOST_TRIALS = 200,     /* of doing without a constant, */
  TRIAL_NODES = 10000000 /* each of which goes over all of the model's nodes */
};

typedef struct attempt {
  const uk_diagnosis *source;
  const unknot_extract_options *options;
  const uk_finding *finding;
  uk_extent extent;
  uk_offsets withheld;
  bool withholds_all;
} attempt;

/* A draft that shows the finding, or neither. */
typedef struct showing {
  uk_extract_draft *draft;
  const uk_finding *finding;
} showing;

static const uk_finding *find_number(const uk_diagnosis *diagnosis, uint32_t number) {
  for (uint32_t i = 0; i < diagnosis->findings.count; i++)
    if (diagnosis->findings.at[i]->number == number) return diagnosis->findings.at[i];
  return NULL;
}

/* The finding in the extract that stands for the chosen one: of its kind, and about the same name. Where that is an
 * edge, which cutting may change, or has been replaced in parts, the first of its kind will do. The sizes that were fed
 * are declared in the extract, so a finding about them comes out as that of the node which fails. */
static const uk_finding *find_counterpart(uk_extract_draft *self) {
  const uk_finding *wanted = self->plan.finding, *alike = NULL;
  const uk_model *source = self->plan.model, *part = self->diagnosis->model;
  uk_aliases *aliases = self->plan.aliases;
  uk_bytes name = uk_name_bytes(source, wanted->value);
  bool needs_name =
      !aliases && wanted->code != UK_CODE_CYCLE && wanted->code != UK_CODE_OUT_OF_ORDER && !self->plan.is_detailed;
  for (uint32_t i = 0; i < self->diagnosis->findings.count; i++) {
    const uk_finding *found = self->diagnosis->findings.at[i];
    if (found->fault != wanted->fault || found->severity != wanted->severity ||
        part->scopes.at[found->scope].depth != source->scopes.at[wanted->scope].depth)
      continue;
    uk_bytes found_name = uk_name_bytes(part, found->value);
    if (aliases ? uk_is_alias(aliases, found_name, name) : uk_bytes_equal(found_name, name)) return found;
    if (!alike && !needs_name) alike = found;
  }
  return alike;
}

/* Whether the extract is fit to send: cutting has made no error of a new kind, and whole bodies brought in no other. */
static bool is_clean(const uk_extract_draft *self, uk_extent extent) {
  if (extent == UK_EXTENT_SITES_WHOLE)
    return uk_count_severity(self->diagnosis, UNKNOT_ERROR) == (self->plan.finding->severity == UNKNOT_ERROR);
  return (extent != UK_EXTENT_SITES && (extent != UK_EXTENT_PATHS || !self->plan.is_detailed)) ||
         !uk_find_new_error(self, self->diagnosis);
}

static bool is_past_structure(const uk_finding *finding) {
  return uk_rules[finding->code]->level > UNKNOT_LEVEL_STRUCTURE;
}

static showing try_to_show(const attempt *how) {
  const uk_diagnosis *source = how->source;
  bool is_detailed = is_past_structure(how->finding);
  /* The shapes that were given for the inputs are written into the extract. */
  uk_settings settings = uk_target_settings(&source->settings);
  settings.level = is_detailed ? source->settings.level : UNKNOT_LEVEL_STRUCTURE;
  uk_extract_draft *self = uk_extract_draft_new(source, how->options);
  self->plan.finding = how->finding;
  self->plan.is_detailed = is_detailed;
  self->plan.withheld = how->withheld;
  self->plan.withholds_all = how->withholds_all;
  self->plan.cuts_constants =
      how->options->anonymize && !is_detailed && source->model->format->extract->needs_constant_values;
  uk_choose_finding(&self->plan, how->extent);
  if (how->extent != UK_EXTENT_SITES_WHOLE || self->plan.node_count <= SMALL_EXTRACT) {
    uk_extract_draft_write(self, settings);
    const uk_finding *shown = find_counterpart(self);
    if (shown && is_clean(self, how->extent)) return (showing){self, shown};
  }
  uk_extract_draft_free(self);
  return (showing){0};
}

/* Replaces `best` if the attempt shows the same fault, and no other besides. */
static bool improve(showing *best, const attempt *how) {
  showing next = try_to_show(how);
  if (!next.draft) return false;
  bool is_same =
      strcmp(next.finding->message, best->finding->message) == 0 &&
      uk_count_severity(next.draft->diagnosis, UNKNOT_ERROR) <= uk_count_severity(best->draft->diagnosis, UNKNOT_ERROR);
  uk_extract_draft_free(is_same ? best->draft : next.draft);
  if (is_same) *best = next;
  return is_same;
}

static int compare_offsets(const void *left, const void *right) {
  return UK_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* A few integers may be a shape, or a table that is nobody's business. Only a trial without them can tell. */
static void withhold_constants(showing *best, attempt how) {
  uk_arena *arena = how.source->arena;
  uk_offsets disclosed = {0};
  UK_EACH_RECORD(uint64_t, offset, best->draft->plan.disclosed) UK_PUSH(arena, disclosed, *offset);
  how.withholds_all = true;
  if (disclosed.count == 0 || improve(best, &how)) return;
  how.withholds_all = false;
  UK_SORT(disclosed, compare_offsets);
  uint32_t trials = UK_MIN(MOST_TRIALS, TRIAL_NODES / (how.source->model->nodes.count + 1));
  for (uint32_t i = 0; i < disclosed.count && trials > 0; i++) {
    if (i > 0 && disclosed.at[i] == disclosed.at[i - 1]) continue;
    UK_PUSH(arena, how.withheld, disclosed.at[i]);
    how.withheld.count -= !improve(best, &how);
    trials--;
  }
}

static _Noreturn void refuse(uk_job *job, const uk_finding *finding, bool drops_data) {
  bool is_detailed = is_past_structure(finding);
  bool is_about_files = finding->code == UK_CODE_VARIABLES || finding->code == UK_CODE_ASSETS;
  uk_fail(job, UNKNOT_INVALID_ARGUMENT, "no extract can show finding %u (%s): it rests on %s", finding->number,
          uk_code_name(finding->code),
          is_about_files ? "the files beside the model"
          : drops_data   ? "data that --no-weights and --anonymize leave out"
          : is_detailed  ? "large tensors, or on the shapes that are fed"
                         : "large tensors, or on the size of the file");
}

uk_extract_draft *uk_extract_finding(const uk_diagnosis *source, const unknot_extract_options *options,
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
  bool drops_data = options->no_weights || options->anonymize;
  if (drops_data && finding->code == UK_CODE_EXTERNAL_DATA) refuse(job, finding, drops_data);

  attempt how = {source, options, finding, .extent = UK_EXTENT_SITES_WHOLE};
  showing best;
  while (!(best = try_to_show(&how)).draft)
    if (how.extent++ == UK_EXTENT_EVERYTHING) refuse(job, finding, drops_data);
  if (options->anonymize) withhold_constants(&best, how);
  uk_report_diagnosis(report, best.draft->diagnosis);
  report->exit_status = 0; /* the error is what was asked for */
  uk_extract_report *details = report->details;
  details->finding = UK_NEW(report->arena, uk_shown_finding, 1);
  *details->finding = (uk_shown_finding){finding->number, best.finding->number, uk_code_name(finding->code)};
  return best.draft;
}
