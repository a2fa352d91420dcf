#include "subject.h"
#include "targets.h"

#include <string.h>

static void require_same_report_by_range(const subject *input) {
  unknot_source source = ranged_source(input);
  unknot_model *model = NULL;
  unknot_report *report = NULL;
  REQUIRE(unknot_model_read(&source, &model, NULL) == UNKNOT_OK);
  REQUIRE(unknot_check(model, NULL, &report, NULL) == UNKNOT_OK);
  unknot_model_free(model);
  char *from_memory = render(input->report, UNKNOT_FORMAT_JSON), *by_range = render(report, UNKNOT_FORMAT_JSON);
  REQUIRE(strcmp(from_memory, by_range) == 0);
  unknot_text_free(from_memory);
  unknot_text_free(by_range);
  unknot_report_free(report);
}

static void require_same_text_from_saved_json(const unknot_report *report) {
  char *json = render(report, UNKNOT_FORMAT_JSON), *direct = render(report, UNKNOT_FORMAT_TEXT);
  char *saved = NULL;
  REQUIRE(unknot_json_render(json, strlen(json), UNKNOT_FORMAT_TEXT, &saved, NULL) == UNKNOT_OK);
  REQUIRE(strcmp(direct, saved) == 0);
  unknot_text_free(json);
  unknot_text_free(direct);
  unknot_text_free(saved);
}

static void require_levels_only_to_add_errors(const subject *input, unknot_target target) {
  if (verdict_of(input, target, UNKNOT_LEVEL_SHAPES) == UNKNOT_VERDICT_OK)
    REQUIRE(verdict_of(input, target, UNKNOT_LEVEL_STRUCTURE) == UNKNOT_VERDICT_OK);
}

static void require_info(const subject *input) {
  unknot_info_options options = {.struct_size = sizeof options, .values = true};
  unknot_report *report = NULL;
  unknot_status status = unknot_info(input->model, &options, &report, NULL);
  REQUIRE(status == UNKNOT_OK || unknot_report_verdict(input->report) != UNKNOT_VERDICT_OK);
  if (report) require_same_text_from_saved_json(report);
  unknot_report_free(report);
}

static void require_explanation(const subject *input) {
  unknot_report *report = NULL;
  REQUIRE(unknot_explain_model((const char *)input->bytes, input->size, input->model, NULL, &report, NULL) ==
          UNKNOT_OK);
  require_same_text_from_saved_json(report);
  unknot_report_free(report);
}

static void require_no_difference_from_a_copy(const subject *input) {
  if (unknot_report_verdict(input->report) == UNKNOT_VERDICT_UNREADABLE) return;
  subject copy = subject_new(input->bytes, input->size);
  unknot_report *report = NULL;
  REQUIRE(unknot_diff(input->model, copy.model, &report, NULL) == UNKNOT_OK);
  REQUIRE(unknot_report_exit_status(report) == 0);
  unknot_report_free(report);
  subject_free(&copy);
}

void fuzz_check(const uint8_t *data, size_t size) {
  uint64_t choices = choices_of(data, size);
  subject input = subject_new(data, size);
  bool has_errors = unknot_report_count(input.report, UNKNOT_ERROR) > 0;
  REQUIRE(has_errors == (unknot_report_verdict(input.report) != UNKNOT_VERDICT_OK));
  require_renders(input.report, choose(&choices, UINT32_MAX));
  switch (choose(&choices, 8)) {
  case 0: require_same_report_by_range(&input); break;
  case 1: require_same_text_from_saved_json(input.report); break;
  case 2: require_info(&input); break;
  case 3: require_explanation(&input); break;
  case 4: require_no_difference_from_a_copy(&input); break;
  default: require_levels_only_to_add_errors(&input, (unknot_target)choose(&choices, UNKNOT_TARGET_TFJS + 1));
  }
  subject_free(&input);
}
