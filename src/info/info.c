/* unknot_info: what a model is. */
#include "check/check.h"
#include "infer/table.h"
#include "info/cost.h"
#include "info/describe.h"
#include "info/tensors.h"
#include "info/values.h"

static void record_properties(unknot_report *report, uk_property_records *records, const uk_properties *properties) {
  UK_EACH_RECORD(uk_property, property, *properties) {
    UK_PUSH(report->arena, *records,
            (uk_property_record){uk_report_bytes(report, property->name), uk_report_bytes(report, property->value)});
  }
}

static void record_terminals(const uk_recorder *recorder, const uk_inference *inference, uk_terminal_records *records,
                             const uk_terminals *terminals) {
  unknot_report *report = recorder->report;
  UK_EACH_RECORD(uk_terminal, terminal, *terminals) {
    const uk_index_range *range = uk_index_range_of(inference, uk_names_find(&recorder->model->names, terminal->name));
    UK_PUSH(report->arena, *records,
            (uk_terminal_record){{uk_report_bytes(report, terminal->name),
                                  uk_record_type(recorder, inference, terminal->type), NULL, NULL},
                                 terminal->signature.length ? uk_report_bytes(report, terminal->signature) : NULL,
                                 terminal->has_default,
                                 range ? (uint64_t)range->size : 0});
  }
}

static int compare_operators(const void *left, const void *right) {
  const uk_operator_record *a = left, *b = right;
  if (a->count != b->count) return UK_COMPARE(b->count, a->count);
  return strcmp(a->domain, b->domain) != 0 ? strcmp(a->domain, b->domain) : strcmp(a->op, b->op);
}

static void record_operators(const uk_recorder *recorder, uk_info_report *info) {
  const uk_model *model = recorder->model;
  uk_table table = {0};
  uk_pairs names = {0}; /* the domain and operator of each record */
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    uint64_t hash = uk_mix(0, (uint64_t)node->domain << 32 | node->op);
    uint32_t found = names.count;
    UK_EACH_MATCH(id, &table, hash) {
      if (id < names.count && names.at[id].key == node->domain && names.at[id].item == node->op) found = id;
    }
    if (found == names.count) {
      uk_table_add(recorder->scratch, &table, hash, found);
      UK_PUSH(recorder->scratch, names, (uk_pair){node->domain, node->op});
      UK_PUSH(recorder->report->arena, info->operators,
              (uk_operator_record){uk_record_name(recorder, node->op), uk_record_name(recorder, node->domain), 0});
    }
    info->operators.at[found].count++;
  }
  UK_SORT(info->operators, compare_operators);
}

static int compare_weights(const void *left, const void *right) {
  const uk_weight_record *a = left, *b = right;
  return a->bytes != b->bytes ? UK_COMPARE(b->bytes, a->bytes) : strcmp(a->type ? a->type : "", b->type ? b->type : "");
}

static void record_weights(const uk_recorder *recorder, uk_weights_record *weights, const uk_description *description) {
  unknot_report *report = recorder->report;
  for (uk_element element = UK_NO_ELEMENT; element < UK_ELEMENT_COUNT; element++) {
    struct uk_weight_total total = description->weights[element];
    if (total.tensors == 0) continue;
    UK_PUSH(report->arena, weights->types,
            (uk_weight_record){uk_element_name(element), total.tensors, total.elements, total.bytes});
    weights->all.tensors += total.tensors;
    weights->all.elements += total.elements;
    weights->all.bytes += total.bytes;
  }
  UK_SORT(weights->types, compare_weights);
  for (uint32_t i = 0; i < recorder->model->side_files.count; i++)
    UK_PUSH(report->arena, weights->side_files, uk_report_text(report, recorder->model->side_files.at[i]));
}

static void record_conditions(const uk_recorder *recorder, const uk_inference *inference, uk_info_report *info) {
  uint32_t count = 0;
  const uk_condition *conditions = uk_conditions(inference, &count);
  for (uint32_t i = 0; i < count; i++)
    UK_PUSH(recorder->report->arena, info->conditions,
            (uk_condition_record){uk_report_text(recorder->report, conditions[i].text),
                                  uk_report_text(recorder->report, conditions[i].words),
                                  uk_record_label(recorder, conditions[i].node),
                                  uk_record_name(recorder, recorder->model->nodes.at[conditions[i].node].op)});
}

static const char *text_or_null(unknot_report *report, const char *text) {
  return text ? uk_report_text(report, text) : NULL;
}

typedef struct info_work {
  unknot_report *report;
  uk_diagnosis *diagnosis;
  bool lists_values;
} info_work;

static void record_info(uk_job *job, void *argument) {
  const info_work *work = argument;
  unknot_report *report = work->report;
  const uk_inference *inference = work->diagnosis->inference;
  const uk_description *description = uk_describe_model(work->diagnosis);
  uk_recorder recorder = {report, work->diagnosis->model, uk_arena_new(job), NULL};
  uk_info_report *info = UK_NEW(report->arena, uk_info_report, 1);
  info->producer = description->producer.length ? uk_report_bytes(report, description->producer) : NULL;
  info->oldest_runtime = text_or_null(report, description->oldest_runtime);
  info->runtime_remark = text_or_null(report, description->runtime_remark);
  info->runtimes = uk_record_runtimes(report, &description->runtimes);
  info->placement = uk_record_placement(&recorder, description->placement);
  info->functions = recorder.model->functions.count;
  record_properties(report, &info->versions, &description->versions);
  record_properties(report, &info->metadata, &description->metadata);
  record_terminals(&recorder, inference, &info->inputs, &description->inputs);
  record_terminals(&recorder, inference, &info->outputs, &description->outputs);
  record_operators(&recorder, info);
  record_weights(&recorder, &info->weights, description);
  record_conditions(&recorder, inference, info);
  if (work->lists_values) uk_record_values(&recorder, inference, info);
  uk_record_tensors(&recorder, work->diagnosis, info);
  info->cost = uk_record_cost(&recorder, work->diagnosis, description);
  report->details = info;
}

/* Only shapes that the caller gave, and that cannot work, make info fail. */
static bool has_refused_input(const uk_diagnosis *diagnosis) {
  for (uk_code code = 0; code < UK_CODE_COUNT && diagnosis->settings.input_count + diagnosis->settings.dim_count > 0;
       code++)
    if (uk_rules[code]->level == UNKNOT_LEVEL_SHAPES && diagnosis->counts[code][UNKNOT_ERROR] > 0) return true;
  return false;
}

typedef struct info_call {
  unknot_model *model;
  const unknot_info_options *options;
  unknot_report **report;
} info_call;

static void run_info(uk_job *job, void *argument) {
  const info_call *call = argument;
  uk_report_expect(job, call->report);
  unknot_info_options options = {0};
  uk_read_options(job, &options, sizeof options, call->options);
  uk_model *model = uk_model_use(job, call->model);
  uk_settings settings = uk_settings_of(job, &(unknot_check_options){.target = options.target,
                                                                     .target_version = options.target_version,
                                                                     .provider = options.provider,
                                                                     .inputs = options.inputs,
                                                                     .input_count = options.input_count,
                                                                     .dims = options.dims,
                                                                     .dim_count = options.dim_count});
  settings.lists_shapes = true;
  settings.reads_weights = options.weights;
  uk_diagnosis *diagnosis = uk_diagnose(model, settings, NULL);
  unknot_report *report = uk_report_new(job, "info");
  if (!diagnosis->unreadable.message && !uk_try(job, record_info, &(info_work){report, diagnosis, options.values}))
    diagnosis->unreadable = uk_why_unreadable(diagnosis->arena, model, job);
  uk_report_diagnosis(report, diagnosis);
  if (report->details && !has_refused_input(diagnosis)) report->exit_status = 0;
  uk_report_hand_over(report, call->report);
}

unknot_status unknot_info(unknot_model *model, const unknot_info_options *options, unknot_report **report,
                          unknot_error *error) {
  return uk_run(run_info, &(info_call){model, options, report}, error);
}
