/* Models for tests, from a few words. Statements end with ';':
 *
 *   input x[1,?]; init w; output y[4];            declarations; a shape is optional
 *   label: a, _, b = Op(x, _) body{ ... };        an ONNX node; `_` is omitted, and the label is optional
 *   y = local.F(x); function F { ... };           a call, and its function
 *   a = Op(x, y:1, ^z);                           a TensorFlow node
 */
#ifndef UK_TESTS_SKETCH_H
#define UK_TESTS_SKETCH_H

#include "base/json.h"

#include <stdarg.h>

#include <cmocka.h>

/* What these return lasts until sketch_end, which is a cmocka teardown. */
const unknot_source *sketch_onnx(const char *sketch);
const unknot_source *sketch_tensorflow(const char *sketch);
const unknot_source *sketch_bytes(const char *text);
unknot_model *sketch_read(const unknot_source *source);
/* Takes over a report, and gives what it renders. */
const char *sketch_render(unknot_report *report, unknot_format format);
const cJSON *sketch_json(unknot_report *report);
/* One item as JSON without quotes: "[[a,b]]". With `key`, the list of that field of each of its items. */
const char *sketch_show(const cJSON *item, const char *key);
uk_arena *sketch_arena(void);
int sketch_end(void **state);

#define SKETCH_TEST(function) cmocka_unit_test_teardown(function, sketch_end)
#define assert_holds(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

#endif
