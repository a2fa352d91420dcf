/* A NumPy array as the description of a feed. */
#include "support.h"

#include "formats/npy.h"

static const char *describe(int version, const char *descr, const char *order, const char *shape, uk_bytes items) {
  uk_text file = {.arena = sketch_arena()};
  const char *header =
      uk_format(file.arena, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, order, shape);
  uk_put(&file, "\x93NUMPY");
  uk_append(&file, (uk_bytes){(const char[]){(char)version, 0, (char)strlen(header), 0, 0, 0}, version == 1 ? 4 : 6});
  uk_put(&file, header);
  uk_append(&file, items);
  uk_source source;
  uk_source_init(&source, file.arena, &(unknot_source){sizeof(unknot_source), .bytes = file.at, .length = file.count});
  return uk_npy_describe(&source);
}

#define ITEMS(text) ((uk_bytes){text, sizeof(text) - 1})

TEST(a_few_integers_are_listed_by_rows_whatever_the_order_of_bytes_and_axes) {
  assert_string_equal(describe(1, "<i2", "False", "(2,)", ITEMS("\x01\x02\xfe\xff")), "int16[2] = [513,-2]");
  assert_string_equal(describe(2, ">i2", "False", "(2,)", ITEMS("\x01\x02\xff\xfe")), "int16[2] = [258,-2]");
  assert_string_equal(describe(3, "|u1", "True", "(2, 3)", ITEMS("\1\4\2\5\3\xff")), "uint8[2,3] = [1,2,3,4,5,255]");
  assert_string_equal(describe(1, "|b1", "False", "()", ITEMS("\1")), "bool[] = [1]");
  assert_string_equal(describe(1, "<u8", "False", "(1,)", ITEMS("\xff\xff\xff\xff\xff\xff\xff\xff")),
                      "uint64[1] = [9223372036854775807]");
}

TEST(many_integers_give_their_range) {
  enum { COUNT = 3000000 };
  char *items = UK_NEW(sketch_arena(), char, COUNT);
  items[1] = -7;
  items[COUNT - 1] = 99;
  assert_string_equal(describe(1, "|i1", "False", "(3, 1000000)", (uk_bytes){items, COUNT}),
                      "int8[3,1000000] = -7..99");
}

TEST(other_arrays_give_their_shape_and_the_type_that_is_known) {
  assert_string_equal(describe(1, "<f2", "False", "(1, 1)", ITEMS("\0\0")), "float16[1,1]");
  assert_string_equal(describe(1, "<i8", "False", "(1, 0, 64)", ITEMS("")), "int64[1,0,64]");
  assert_string_equal(describe(1, "<U1", "False", "(1,)", ITEMS("a\0\0\0")), "string[1]");
  assert_string_equal(describe(1, "<V2", "False", "(1,)", ITEMS("\0\0")), "[1]");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_few_integers_are_listed_by_rows_whatever_the_order_of_bytes_and_axes),
      SKETCH_TEST(many_integers_give_their_range),
      SKETCH_TEST(other_arrays_give_their_shape_and_the_type_that_is_known),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
