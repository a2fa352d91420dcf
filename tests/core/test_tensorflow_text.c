/* What TensorFlow's text parser refuses beyond bad syntax, and the values that it reads. */
#include "core/support.h"
#include "model/attribute.h"

#define NODE(fields) "node { name: 'a' op: 'NoOp' " fields " }"
#define VALUE(fields) NODE("attr { key: '_v' value { " fields " } }")
#define assert_refused(text, words) assert_holds(first(sketch_bytes(text), "message"), words)

TEST(a_single_field_is_given_once_at_any_depth) {
  assert_refused(NODE("name: 'b'"), "name is given twice");
  assert_refused(NODE("") "library {} library {}", "library is given twice");
  assert_refused(NODE("") "versions { producer: 1 producer: 1 }", "producer is given twice");
  assert_refused(VALUE("tensor { dtype: DT_FLOAT dtype: DT_INT32 }"), "dtype is given twice");
  assert_refused(VALUE("tensor { tensor_shape { dim { size: 1 size: 2 } } }"), "size is given twice");
  assert_refused(VALUE("i: 0 i: 0"), "i is given twice");
  assert_refused(VALUE("i: 1 f: 1"), "f is given beside i");
  assert_codes(sketch_bytes(NODE("device: '' \"\" device: '/cpu:0'")), "");
  assert_codes(sketch_bytes(VALUE("shape { dim { size: 0 size: 2 } dim {} }")), "");
}

TEST(only_a_repeated_field_takes_a_list) {
  assert_refused(NODE("device: ['x']"), "device takes one value");
  assert_refused(NODE("device: []"), "device takes one value");
  assert_refused(VALUE("shape: [{}]"), "shape takes one value");
  assert_refused(VALUE("shape { dim { size: [1] } }"), "size takes one value");
  assert_refused(VALUE("list { i [1] }"), "expected ':' after i");
  assert_codes(sketch_bytes(VALUE("shape { dim [{ size: 1 }, {}] dim: [] }")), "");
}

TEST(a_value_has_its_fields_type) {
  assert_refused(VALUE("i: 1.5"), "i takes a whole number");
  assert_refused(VALUE("i: 9223372036854775808"), "i takes a whole number");
  assert_refused(VALUE("tensor { int_val: 2147483648 }"), "int_val takes a whole number");
  assert_refused(VALUE("tensor { uint32_val: -1 }"), "uint32_val takes a whole number");
  assert_refused(VALUE("tensor { float_val: 1e }"), "float_val takes a number");
  assert_refused(VALUE("b: yes"), "b takes true or false");
  assert_refused(VALUE("type: 'DT_FLOAT'"), "type takes a bare value");
  assert_refused(VALUE("tensor { floats: 1 }"), "has no field called floats");
}

TEST(an_unknown_enum_is_one_warning_for_each_name) {
  const unknot_source *model = sketch_bytes(VALUE("list { type: [DT_FLOAT32, DT_FLOAT32] }"));
  assert_codes(model, "unknown-enum?");
  assert_holds(first(model, "help"), "DT_FLOAT?");
  assert_codes(sketch_bytes(VALUE("tensor { dtype: DT_NEW }")), "unknown-enum?");
  assert_codes(sketch_bytes(VALUE("list { type: [1, 77, DT_HALF_REF] }")), "");
}

static uk_model *usable(const char *text) { return uk_model_use(sketch_arena()->job, sketch_read(sketch_bytes(text))); }

static const char *shown(const char *text) {
  uk_model *model = usable(text);
  return uk_show_attribute(sketch_arena(), model, uk_node_attributes(sketch_arena(), model, 0).at);
}

TEST(values_are_read_in_every_spelling) {
  assert_string_equal(shown(VALUE("list { i: [0x10, -010, - 9223372036854775808] }")), "[16,-8,-9223372036854775808]");
  assert_string_equal(shown(VALUE("list { f: [1e-3f, .5, -2., 0.00125E+2, -Infinity] }")), "[0.001,0.5,-2,0.125,-inf]");
  assert_string_equal(shown(VALUE("list { b: [t, False, 1] }")), "[true,false,true]");
  assert_string_equal(shown(VALUE("list { type: [DT_HALF, 9] }")), "[float16,int64]");
  assert_string_equal(shown(VALUE("shape { dim { size: -1 } dim { size: 3 } }")), "[?,3]");
}

#define CONSTANT(data)                                                                                                 \
  "node { name: 'c' op: 'Const' attr { key: 'value' value { tensor { dtype: DT_INT32 "                                 \
  "tensor_shape { dim { size: 2 } } " data " } } } }"

static uk_content content_of(const char *text) {
  uk_model *model = usable(text);
  uk_tensor tensor;
  assert_true(uk_constant_of(sketch_arena(), model, 0, &tensor));
  return uk_content_of(sketch_arena(), model, &tensor);
}

TEST(a_constants_short_list_goes_on_with_its_last_number) {
  assert_int_equal(content_of(CONSTANT("int_val: 7")).integers[1], 7);
  assert_int_equal(content_of(CONSTANT("")).integers[1], 0);
  assert_int_equal(content_of(CONSTANT("tensor_content: '\\001\\0\\0\\0\\376\\377\\377\\377'")).integers[1], -2);
  assert_null(content_of(CONSTANT("int_val: [1, 2, 3]")).integers);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_single_field_is_given_once_at_any_depth),
      SKETCH_TEST(only_a_repeated_field_takes_a_list),
      SKETCH_TEST(a_value_has_its_fields_type),
      SKETCH_TEST(an_unknown_enum_is_one_warning_for_each_name),
      SKETCH_TEST(values_are_read_in_every_spelling),
      SKETCH_TEST(a_constants_short_list_goes_on_with_its_last_number),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
