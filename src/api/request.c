/* The one way into the commands for the packages and the page. */
#include "api/request.h"

#include "files/stages.h"

typedef struct reading {
  cJSON *json;
  uk_request_work *work;
  void *context;
} reading;

static void read_and_work(uk_job *job, void *argument) {
  const reading *call = argument;
  if (!cJSON_IsObject(call->json)) uk_fail(job, UNKNOT_INVALID_ARGUMENT, "a request is one JSON object");
  uk_request request = {
      .arena = uk_arena_new(job), .json = call->json, .command = uk_json_string(call->json, "command")};
  const uk_option_table *table = uk_option_tables;
  while (table->command && strcmp(table->command, request.command) != 0) table++;
  if (!table->command)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "unknown command \"%s\"",
            uk_show(request.arena, uk_bytes_of(request.command)));
  request.options = uk_options_from_json(request.arena, table, uk_json_get(call->json, "options"));
  unknot_error error;
  if (call->work(&request, call->context, &error) != UNKNOT_OK) uk_fail(job, error.status, "%s", error.message);
}

unknot_status uk_with_request(const char *json, uk_request_work *work, void *context, unknot_error *error) {
  reading call = {cJSON_Parse(json), work, context};
  unknot_status status = uk_run(read_and_work, &call, error);
  cJSON_Delete(call.json);
  return status;
}

static unknot_status blame(const uk_request *request, const unknot_operands *operands, unknot_report **report,
                           unknot_error *error) {
  uint32_t count = uk_json_length(request->json, "stages"), i = 0;
  unknot_stage *stages = UK_NEW(request->arena, unknot_stage, count);
  const char **names = UK_NEW(request->arena, const char *, count);
  UK_JSON_EACH(stage, request->json, "stages") {
    uint64_t modified_ms = UK_MIN(uk_json_number(stage, "modified_ms"), (uint64_t)INT64_MAX / 1000000);
    names[i] = uk_json_string(stage, "name");
    stages[i] = (unknot_stage){names[i], (int64_t)modified_ms * 1000000};
    i++;
  }
  if (!operands->open) return uk_blame_paths(names, count, &request->options.check, (uk_watcher){0}, report, error);
  unknot_blame_options options = {.struct_size = sizeof options,
                                  .stages = stages,
                                  .stage_count = count,
                                  .from_folder = uk_json_bool(request->json, "from_folder"),
                                  .context = operands->context,
                                  .open = operands->open,
                                  .close = operands->close,
                                  .check = &request->options.check};
  return unknot_blame(&options, report, error);
}

static unknot_status explain(const uk_request *request, const unknot_operands *operands, unknot_report **report,
                             unknot_error *error) {
  if (operands->model)
    return unknot_explain_model(operands->text, operands->text_length, operands->model, &request->options.check, report,
                                error);
  const cJSON *options = uk_json_get(request->json, "options");
  for (const cJSON *option = options ? options->child : NULL; option; option = option->next)
    if (!cJSON_IsNull(option))
      uk_fail(request->arena->job, UNKNOT_INVALID_ARGUMENT, "the option %s needs a model", option->string);
  return unknot_explain(operands->text, operands->text_length, report, error);
}

typedef struct command_call {
  const unknot_operands *operands;
  unknot_report **report;
} command_call;

static unknot_status run_command(uk_request *request, void *context, unknot_error *error) {
  const command_call *call = context;
  unknot_operands operands = {0};
  uk_read_options(request->arena->job, &operands, sizeof operands, call->operands);
  uk_options *options = &request->options;
  options->convert.check = options->extract.check = &options->check;
  unknot_model *model = operands.model;
  unknot_report **report = call->report;
  uk_bytes command = uk_bytes_of(request->command);
  if (uk_bytes_are(command, "check")) return unknot_check(model, &options->check, report, error);
  if (uk_bytes_are(command, "info")) return unknot_info(model, &options->info, report, error);
  if (uk_bytes_are(command, "sort")) return unknot_sort(model, &options->sort, report, error);
  if (uk_bytes_are(command, "sort_edges")) return unknot_sort_edge_list(operands.edges, &options->sort, report, error);
  if (uk_bytes_are(command, "fix")) return unknot_fix(model, &options->fix, report, error);
  if (uk_bytes_are(command, "convert")) return unknot_convert(model, &options->convert, report, error);
  if (uk_bytes_are(command, "extract")) return unknot_extract(model, &options->extract, report, error);
  if (uk_bytes_are(command, "diff"))
    return unknot_diff_with(model, operands.later_model, &options->diff, report, error);
  return (uk_bytes_are(command, "blame") ? blame : explain)(request, &operands, report, error);
}

unknot_status unknot_request(const char *json, const unknot_operands *operands, unknot_report **report,
                             unknot_error *error) {
  if (report) *report = NULL;
  return uk_with_request(json, run_command, &(command_call){operands, report}, error);
}
