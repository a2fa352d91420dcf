/* The report of info. */
#include "infer/typed_sketch.h"

static const char *const MODEL =
    "input x float32[batch,seq]; input c bool[]; input free float32[?]; init w float32[8,4]; init one float32[1];"
    "init row int64[2] -1,8; rows = Reshape x,row; h = MatMul rows,w; longer = Concat free,one axis=0;"
    "found = NonZero x; items = SequenceConstruct x; plugged = custom.Op x; info plugged int8[batch];"
    "y = If c then_branch={ a = Relu h; output a float32; } else_branch={ b = Relu h; output b float32; };"
    "output y float32[rows,4]; output found int64[2,count];";

static unknot_report *info_of(const unknot_source *source, const char *flags, bool values) {
  unknot_check_options given = sketch_options(flags);
  unknot_info_options options = {
      .struct_size = sizeof options, .inputs = given.inputs, .input_count = given.input_count, .values = values};
  unknot_report *report = NULL;
  assert_int_equal(unknot_info(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  return report;
}

static const char *value_of(const cJSON *report, const char *name) {
  UK_JSON_EACH(value, report, "values") {
    if (uk_json_is(value, "name", name)) return sketch_show(value, NULL);
  }
  return "no such value";
}

TEST(every_value_has_a_type_a_shape_and_a_scope) {
  const cJSON *report = sketch_json(info_of(typed_sketch(MODEL), "", true));
  assert_string_equal(sketch_show(uk_json_get(report, "values"), "name"),
                      "[x,c,free,w,one,row,rows,h,longer,found,items,plugged,y,a,b]");
  assert_string_equal(value_of(report, "h"), "{name:h,type:float32,shape:[(batch*seq)//8,4],scope:[],op:MatMul}");
  assert_holds(value_of(report, "c"), "shape:[]");
  assert_holds(value_of(report, "longer"), "shape:[null]");
  assert_holds(value_of(report, "found"), "shape:[2,null]");
  assert_holds(value_of(report, "items"), "type:sequence<float32>,shape:null");
  assert_holds(value_of(report, "plugged"), "type:int8,shape:[batch],declared:true");
  assert_holds(value_of(report, "a"), "graph:main/y/then_branch,scope:[{");
  assert_holds(value_of(sketch_json(info_of(typed_sketch(MODEL), "x=2x8", true)), "h"), "shape:[2,4]");
  assert_null(uk_json_get(sketch_json(info_of(typed_sketch(MODEL), "", false)), "values"));
}

TEST(the_summary_says_what_the_model_is) {
  const cJSON *report = sketch_json(info_of(typed_sketch(MODEL), "", false));
  assert_string_equal(uk_json_string(report, "producer"), "sketch");
  assert_string_equal(sketch_show(uk_json_get(report, "versions"), "value"), "[8,17,1,1]");
  assert_string_equal(sketch_show(uk_json_get(report, "outputs"), "shape"), "[[(batch*seq)//8,4],[2,count]]");
  assert_string_equal(sketch_show(uk_json_first(report, "operators"), NULL), "{op:Relu,domain:,count:2}");
  assert_holds(sketch_show(uk_json_get(report, "weights"), NULL),
               "{tensors:3,elements:35,bytes:148,types:[{type:float32");
  assert_string_equal(sketch_show(uk_json_get(report, "conditions"), NULL),
                      "[{condition:batch*seq % 8 == 0,text:batch*seq is a multiple of 8,node:rows,op:Reshape}]");
  const char *plain = "input x float32[1]; y = Relu x; output y float32[1];";
  assert_string_equal(uk_json_string(sketch_json(info_of(typed_sketch(plain), "", false)), "oldest_runtime"),
                      "onnxruntime@1.14");
}

TEST(a_saved_report_renders_as_the_live_one) {
  const char *json = sketch_render(info_of(typed_sketch(MODEL), "", true), UNKNOT_FORMAT_JSON);
  const char *live = sketch_render(info_of(typed_sketch(MODEL), "", true), UNKNOT_FORMAT_TEXT);
  char *saved = NULL;
  assert_int_equal(unknot_json_render(json, strlen(json), UNKNOT_FORMAT_TEXT, &saved, NULL), UNKNOT_OK);
  assert_string_equal(saved, live);
  unknot_text_free(saved);
  assert_holds(live, "148 bytes, 35 elements in 3 tensors");
  assert_holds(live, "Values of main/y/then_branch");
}

TEST(text_from_the_model_stays_text) {
  uk_bytes pair = JOIN(string(ONNX_PAIR_KEY, "k\033[2J"), string(ONNX_PAIR_VALUE, "v\n\xff"));
  const unknot_source *source = source_of(JOIN(bytes_of(typed_sketch("input x\033 float32[n\033];")),
                                               field(ONNX_MODEL_METADATA, pair), string(ONNX_MODEL_PRODUCER, "p\033")));
  const char *text = sketch_render(info_of(source, "", true), UNKNOT_FORMAT_TEXT);
  assert_null(strchr(text, '\033'));
  assert_holds(text, "v\\n\\xff");
}

static int status_of(const unknot_source *source, const char *flags) {
  unknot_report *report = info_of(source, flags, true);
  int status = unknot_report_exit_status(report);
  sketch_render(report, UNKNOT_FORMAT_TEXT);
  return status;
}

TEST(only_shapes_that_cannot_be_fed_or_a_file_that_is_no_model_fail) {
  assert_int_equal(status_of(typed_sketch("a = Relu b; b = Relu a;"), ""), 0);
  assert_int_equal(status_of(typed_sketch(MODEL), "x=2x8"), 0);
  assert_int_equal(status_of(typed_sketch(MODEL), "x=2"), 1);
  assert_int_equal(status_of(typed_sketch(MODEL), "x=3x3"), 1);
  assert_int_equal(status_of(sketch_bytes("no model"), ""), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(every_value_has_a_type_a_shape_and_a_scope),
      SKETCH_TEST(the_summary_says_what_the_model_is),
      SKETCH_TEST(a_saved_report_renders_as_the_live_one),
      SKETCH_TEST(text_from_the_model_stays_text),
      SKETCH_TEST(only_shapes_that_cannot_be_fed_or_a_file_that_is_no_model_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
