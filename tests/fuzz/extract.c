#include "model/model.h"
#include "subject.h"
#include "targets.h"

#include <stdio.h>
#include <string.h>

static const char *code_of(const cJSON *finding) { return cJSON_GetStringValue(cJSON_GetObjectItem(finding, "code")); }

static bool has_code(const unknot_report *report, const char *code) {
  cJSON *tree = report_tree(report);
  bool found = false;
  const cJSON *finding = NULL;
  cJSON_ArrayForEach(finding, cJSON_GetObjectItem(tree, "findings")) found |= strcmp(code_of(finding), code) == 0;
  cJSON_Delete(tree);
  return found;
}

/* Returns false if the options were refused, or a part that check does not parse is damaged. */
static bool extract(const subject *input, const unknot_extract_options *options, subject *output) {
  unknot_report *report = NULL;
  unknot_error error;
  unknot_status status = unknot_extract(input->model, options, &report, &error);
  REQUIRE(status == UNKNOT_OK || status == UNKNOT_INVALID_ARGUMENT || status == UNKNOT_UNREADABLE);
  REQUIRE(status == UNKNOT_OK || error.message[0]);
  bool made = report && unknot_report_pieces(report, &(size_t){0});
  if (report) require_renders(report, (uint32_t)input->size);
  if (made) {
    *output = subject_written(input, report);
    REQUIRE(unknot_report_verdict(output->report) != UNKNOT_VERDICT_UNREADABLE);
  }
  unknot_report_free(report);
  return made;
}

static void try_finding(const subject *input, unknot_extract_options options, uint64_t *choices) {
  cJSON *tree = report_tree(input->report);
  const cJSON *findings = cJSON_GetObjectItem(tree, "findings");
  const cJSON *chosen = cJSON_GetArrayItem(findings, (int)choose(choices, cJSON_GetArraySize(findings)));
  options.finding = chosen ? (uint32_t)cJSON_GetObjectItem(chosen, "number")->valueint : 1;
  subject output;
  if (extract(input, &options, &output)) {
    REQUIRE(!chosen || has_code(output.report, code_of(chosen)));
    subject_free(&output);
  }
  cJSON_Delete(tree);
}

enum { MOST = 32 };

/* Gives a type to the first values of the main graph, whose names only the model itself can tell. */
static uint32_t type_values(const uk_model *model, unknot_value_type *types) {
  static char names[MOST][256];
  uint32_t count = 0;
  for (uint32_t i = 0; i < model->outputs.count && count < MOST; i++) {
    uk_bytes name = uk_name_bytes(model, model->outputs.at[i].name);
    if (name.length == 0 || model->nodes.at[model->outputs.at[i].node].scope != 0) continue;
    (void)snprintf(names[count], sizeof names[count], "%.*s", (int)name.length, name.at);
    types[count] = (unknot_value_type){names[count], "float32[2]"};
    count++;
  }
  return count;
}

static void try_segment(const subject *input, unknot_extract_options options, uint64_t *choices) {
  unknot_value_type types[MOST];
  uint32_t count = type_values(input->model, types);
  if (count == 0) return;
  options.types = types;
  options.type_count = choose(choices, 4) ? count : 0;
  char indices[MOST][16];
  const char *nodes[MOST];
  if (choose(choices, 2)) {
    options.nodes = nodes;
    options.node_count = 1 + choose(choices, count);
    for (uint32_t i = 0; i < options.node_count; i++) {
      (void)snprintf(indices[i], sizeof indices[i], "#%u", choose(choices, count));
      nodes[i] = indices[i];
    }
  } else {
    options.from = &types[choose(choices, count)].value;
    options.from_count = choose(choices, 2);
    options.to = &types[choose(choices, count)].value;
    options.to_count = choose(choices, 4) > 0;
  }
  subject output;
  if (!extract(input, &options, &output)) return;
  /* The types that are given here are arbitrary, and without its weights a part is not meant to run. */
  bool is_faithful = options.type_count == 0 && !options.no_weights && !options.anonymize;
  unknot_level level = is_faithful ? UNKNOT_LEVEL_SHAPES : UNKNOT_LEVEL_STRUCTURE;
  if (unknot_report_verdict(input->report) == UNKNOT_VERDICT_OK)
    REQUIRE(verdict_of(&output, UNKNOT_TARGET_NONE, level) == UNKNOT_VERDICT_OK);
  subject_free(&output);
}

void fuzz_extract(const uint8_t *data, size_t size) {
  uint64_t choices = choices_of(data, size);
  subject input = subject_new(data, size);
  if (unknot_report_verdict(input.report) != UNKNOT_VERDICT_UNREADABLE) {
    uint32_t privacy = choose(&choices, 3);
    unknot_extract_options options = {
        .struct_size = sizeof options, .no_weights = privacy == 1, .anonymize = privacy == 2};
    try_finding(&input, options, &choices);
    try_segment(&input, options, &choices);
  }
  subject_free(&input);
}
