/* What the tests of both targets' hazards share. */
#ifndef UK_TESTS_HAZARDS_H
#define UK_TESTS_HAZARDS_H

#include "support/sketch.h"

static inline unknot_report *check_for(unknot_target target, const unknot_source *source) {
  unknot_report *report = NULL;
  unknot_check_options options = {.struct_size = sizeof options, .target = target, .only = UNKNOT_LEVEL_STRUCTURE};
  assert_int_equal(unknot_check(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  return report;
}

/* The codes of the errors and warnings, each followed by a space. */
static inline const char *codes_for(unknot_target target, const unknot_source *source) {
  uk_text codes = {.arena = sketch_arena()};
  UK_JSON_EACH(finding, sketch_json(check_for(target, source)), "findings") {
    if (!uk_json_is(finding, "severity", "note")) uk_print(&codes, "%s ", uk_json_string(finding, "code"));
  }
  return uk_text_string(&codes);
}

#endif
