/* TensorFlow graphs as text, and what check and fix make of them. */
#ifndef UK_TESTS_CORE_TENSORFLOW_TEXT_H
#define UK_TESTS_CORE_TENSORFLOW_TEXT_H

#include "core/support.h"

#define ATTR(key, value) " attr { key: '" key "' value { " value " } }"
#define TYPE(key, type) ATTR(key, "type: DT_" type)
#define FLOAT TYPE("T", "FLOAT")
#define IN(holder, name, op, inputs, attrs) holder " { name: '" name "' op: '" op "' input: [" inputs "]" attrs " } "
#define NODE(name, op, inputs, attrs) IN("node", name, op, inputs, attrs)

/* `version` is NULL for no target. */
static inline unknot_report *checked(const char *text, const char *version) {
  unknot_check_options options = {.struct_size = sizeof options, .target_version = version};
  if (version) options.target = UNKNOT_TARGET_TENSORFLOW;
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(sketch_bytes(text)), &options, &report, NULL), UNKNOT_OK);
  return kept(report);
}
#define assert_found(text, version, codes) assert_string_equal(codes_of(checked(text, version)), codes)
#define assert_says(text, version, words) assert_holds(sketch_render(checked(text, version), UNKNOT_FORMAT_TEXT), words)

static inline const char *fixed(const char *text, const char *version) {
  unknot_fix_options options = {
      .struct_size = sizeof options, .target = UNKNOT_TARGET_TENSORFLOW, .target_version = version};
  const unknot_source *source = sketch_bytes(text);
  unknot_report *report = NULL;
  assert_int_equal(unknot_fix(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  return written(source, kept(report)).at;
}

#endif
