#include "subject.h"
#include "targets.h"

#include <string.h>

static bool has_pieces(const unknot_report *report) { return unknot_report_pieces(report, &(size_t){0}) != NULL; }

/* There are two reasons not to rewrite a model that can be read. */
static bool is_refused(unknot_status status, const unknot_error *error) {
  REQUIRE(status == UNKNOT_OK || (status == UNKNOT_UNREADABLE && strstr(error->message, "mixes two formats")) ||
          (status == UNKNOT_INVALID_ARGUMENT &&
           (strstr(error->message, "does not write") || strstr(error->message, "does not take"))));
  return status != UNKNOT_OK;
}

static bool lists_changes(const unknot_report *report) {
  cJSON *tree = report_tree(report);
  bool has_any = cJSON_GetArraySize(cJSON_GetObjectItem(tree, "changes")) > 0;
  cJSON_Delete(tree);
  return has_any;
}

static bool fix(const subject *input, unknot_fix_options options, uint32_t format_choice, subject *output) {
  unknot_report *report = NULL;
  unknot_error error;
  if (is_refused(unknot_fix(input->model, &options, &report, &error), &error)) return false;
  require_renders(report, format_choice);
  *output = subject_written(input, report);
  REQUIRE(unknot_report_verdict(output->report) != UNKNOT_VERDICT_UNREADABLE);
  REQUIRE(verdict_of(output, options.target, UNKNOT_LEVEL_SHAPES) == unknot_report_verdict(report));
  REQUIRE(!lists_changes(report) || !same_bytes(input, output));
  unknot_report_free(report);
  return true;
}

static void try_fix(const subject *input, uint64_t *choices) {
  static const char *const guesses[] = {"type-mismatch", "undefined-input", "fixed-size"};
  unknot_fix_options options = {.struct_size = sizeof options,
                                .target = (unknot_target)choose(choices, UNKNOT_TARGET_TFJS + 1),
                                .guesses = guesses,
                                .guess_count = choose(choices, 3) ? 0 : sizeof guesses / sizeof *guesses};
  subject once, twice;
  if (!fix(input, options, choose(choices, UINT32_MAX), &once)) return;
  REQUIRE(fix(&once, options, 0, &twice));
  REQUIRE(same_bytes(&once, &twice));
  if (unknot_report_verdict(input->report) == UNKNOT_VERDICT_OK) {
    REQUIRE(unknot_report_verdict(once.report) == UNKNOT_VERDICT_OK);
    if (!options.target && !options.guess_count && unknot_report_count(input->report, UNKNOT_WARNING) == 0)
      REQUIRE(same_bytes(input, &once));
  }
  subject_free(&once);
  subject_free(&twice);
}

static void try_sort(const subject *input, uint64_t *choices) {
  unknot_order order = (unknot_order)choose(choices, UNKNOT_ORDER_KAHN + 1);
  unknot_sort_options options = {.struct_size = sizeof options, .order = order, .rewrite = true};
  unknot_report *report = NULL;
  unknot_error error;
  if (is_refused(unknot_sort(input->model, &options, &report, &error), &error)) return;
  require_renders(report, choose(choices, UINT32_MAX));
  REQUIRE(has_pieces(report) || unknot_report_exit_status(report) != 0);
  if (has_pieces(report)) {
    subject output = subject_written(input, report);
    unknot_verdict verdict = unknot_report_verdict(output.report);
    REQUIRE(verdict == UNKNOT_VERDICT_OK || verdict == UNKNOT_VERDICT_INVALID);
    REQUIRE(verdict == UNKNOT_VERDICT_OK || unknot_report_verdict(input->report) == UNKNOT_VERDICT_INVALID);
    subject_free(&output);
  }
  unknot_report_free(report);
}

/* What convert writes has no error, and is already as asked. */
static void try_convert(const subject *input, uint64_t *choices) {
  enum { OLDEST = 9, COUNT = 17 };
  unknot_convert_options options = {.struct_size = sizeof options, .opset = OLDEST + choose(choices, COUNT)};
  unknot_report *report = NULL, *again = NULL;
  unknot_error error;
  if (is_refused(unknot_convert(input->model, &options, &report, &error), &error)) return;
  require_renders(report, choose(choices, UINT32_MAX));
  REQUIRE(has_pieces(report) == (unknot_report_exit_status(report) == 0));
  if (has_pieces(report)) {
    subject output = subject_written(input, report);
    REQUIRE(verdict_of(&output, UNKNOT_TARGET_NONE, UNKNOT_LEVEL_SHAPES) == UNKNOT_VERDICT_OK);
    REQUIRE(unknot_convert(output.model, &options, &again, NULL) == UNKNOT_OK && !lists_changes(again));
    unknot_report_free(again);
    subject_free(&output);
  }
  unknot_report_free(report);
}

void fuzz_fix(const uint8_t *data, size_t size) {
  static void (*const tries[])(const subject *, uint64_t *) = {try_sort, try_convert, try_fix, try_fix, try_fix};
  uint64_t choices = choices_of(data, size);
  subject input = subject_new(data, size);
  if (unknot_report_verdict(input.report) != UNKNOT_VERDICT_UNREADABLE)
    tries[choose(&choices, sizeof tries / sizeof *tries)](&input, &choices);
  subject_free(&input);
}
