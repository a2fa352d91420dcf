/* Packages, providers and releases. The expected placements are those that the real providers logged. */
#include "infer/typed_sketch.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define RESIZE                                                                                                         \
  "input x float32[1,3,8,8]; output y float32[?,?,?,?]; init s float32[4] 1,1,2,2; a = Relu x; b = Resize a,_,s;"      \
  "y = Sigmoid b;"
#define CUDA_22 "target=ort@1.22 provider=cuda"
#define WEBGPU "target=ort@1.31 provider=webgpu"

static const cJSON *info_of(const char *sketch, const char *flags) {
  unknot_check_options given = sketch_options(flags);
  unknot_info_options options = {.struct_size = sizeof options,
                                 .inputs = given.inputs,
                                 .input_count = given.input_count,
                                 .target = given.target,
                                 .target_version = given.target_version,
                                 .provider = given.provider};
  unknot_report *report = NULL;
  assert_int_equal(unknot_info(sketch_read(typed_sketch(sketch)), &options, &report, NULL), UNKNOT_OK);
  return sketch_json(report);
}

static const char *placement_of(const char *sketch, const char *flags) {
  return sketch_show(uk_json_get(info_of(sketch, flags), "placement"), NULL);
}

static const char *refusal_of(const char *target, const char *provider) {
  unknot_error *error = UK_NEW(sketch_arena(), unknot_error, 1);
  unknot_check_options options = {.struct_size = sizeof options, .provider = provider};
  unknot_report *report = NULL;
  if (unknot_target_parse(target, &options.target, &options.target_version, error) == UNKNOT_OK)
    (void)unknot_check(sketch_read(typed_sketch(RESIZE)), &options, &report, error);
  unknot_report_free(report);
  return error->message;
}

TEST(targets_are_read_as_people_type_them) {
  static const struct {
    const char *text;
    unknot_target target;
    const char *version;
  } cases[] = {{"ORT==1.22.1", UNKNOT_TARGET_ONNXRUNTIME, "1.22.1"},
               {"onnxruntime == 1.20", UNKNOT_TARGET_ONNXRUNTIME, "1.20"},
               {"TF@2.19", UNKNOT_TARGET_TENSORFLOW, "2.19"},
               {"trt", UNKNOT_TARGET_TENSORRT, ""},
               {"onnxruntime-web/WebGPU@1.25", UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU, "1.25"},
               {"@huggingface/transformers@3.5.1", UNKNOT_TARGET_TRANSFORMERS_JS, "3.5.1"}};
  for (size_t i = 0; i < UK_COUNT(cases); i++) {
    unknot_target target = UNKNOT_TARGET_NONE;
    const char *version = NULL;
    assert_int_equal(unknot_target_parse(cases[i].text, &target, &version, NULL), UNKNOT_OK);
    assert_int_equal(target, cases[i].target);
    assert_string_equal(version ? version : "", cases[i].version);
  }
}

TEST(what_does_not_exist_is_bad_usage) {
  assert_holds(refusal_of("ort@1.13", NULL), "from 1.14 on");
  assert_holds(refusal_of("ort@", NULL), "is no version");
  assert_holds(refusal_of("onnxruntime-web", "cuda"), "has no CUDA provider");
  assert_holds(refusal_of("onnxruntime-web@1.20", "webgpu"), "from 1.21 on");
  assert_holds(refusal_of("tf", "cpu"), "no execution providers");
  assert_holds(refusal_of("ort", "metal"), "cpu, cuda or webgpu");
  assert_string_equal(refusal_of("ort", "CUDAExecutionProvider"), "");
  assert_string_equal(refusal_of("onnxruntime-web", "wasm"), "");
}

TEST(each_release_has_its_own_limits) {
  assert_string_equal(sketch_codes("opset 19;" RESIZE, "target=ort@1.14"), "opset-too-new");
  assert_string_equal(sketch_codes("opset 19;" RESIZE, "target=ort@1.15"), "");
  assert_string_equal(sketch_codes("opset 26;" RESIZE, "target=ort@1.24"), "opset-too-new");
  assert_string_equal(sketch_codes("opset 26;" RESIZE, "target=ort@1.25"), "");
  assert_string_equal(sketch_codes("opset 23;" RESIZE, "target=transformers.js@3.8"), "opset-too-new");
  assert_string_equal(sketch_codes("opset 23;" RESIZE, "target=transformers.js@4.0"), "");
}

TEST(what_a_newer_release_may_have_added_is_a_warning) {
  const char *narrow = "input x int16[2]; output y int16[2]; y = Relu x;";
  assert_string_equal(sketch_codes(narrow, "target=ort@1.22"), "no-kernel");
  assert_holds(sketch_text(narrow, "target=ort@1.99"), "warning[no-kernel]");
  assert_holds(sketch_text(narrow, "target=ort@1.99"), "note[unknown-release]");
  assert_holds(sketch_text(narrow, "target=ort@1.24 provider=cuda"), "warning[no-kernel]");
  assert_holds(sketch_text(narrow, "target=ort@1.24 provider=cuda"), "so it used those of 1.22");
  assert_holds(sketch_text("input x float32[2]; output y float32[2]; y = Rleu x;", "target=ort@1.99"),
               "error[unknown-op]");
}

TEST(the_webgpu_import_is_a_smaller_build) {
  const char *wide = "input x float64[2]; output y float64[2]; y = Add x,x;";
  assert_string_equal(sketch_codes(wide, "target=onnxruntime-web@1.25"), "");
  assert_string_equal(sketch_codes(wide, "target=onnxruntime-web/webgpu@1.24"), "");
  assert_string_equal(sketch_codes(wide, "target=transformers.js@4.0"), "no-kernel");
  assert_holds(sketch_text(wide, "target=onnxruntime-web/webgpu@1.25"), "The default import of onnxruntime-web has");
  assert_holds(
      sketch_show(uk_json_get(info_of(wide, ""), "runtimes"), NULL),
      "target:onnxruntime-web/webgpu,provider:cpu,oldest:1.17,newest:1.24,hindrance:no kernel for Add on float64");
}

TEST(javascript_has_only_some_types) {
  const char *brain = "input x float32[2]; output y bfloat16[2]; y = Cast x to=16;";
  assert_string_equal(sketch_codes(brain, "target=ort"), "");
  assert_string_equal(sketch_codes(brain, "target=onnxruntime-web"), "js-io-type");
  assert_string_equal(sketch_codes(brain, "target=onnxruntime-node"), "js-io-type");
}

TEST(the_web_fails_on_a_range_up_to_a_fixed_rank) {
#define AXES(shape)                                                                                                    \
  "input x float32" shape                                                                                              \
  "; output y int64[?]; init a int64[] 0; init b int64[] 1; s = Shape x; n = Size s; y = Range a,n,b;"
  assert_string_equal(sketch_codes(AXES("[3,4]"), "target=onnxruntime-web@1.24"), "optimizer-fault");
  assert_string_equal(sketch_codes(AXES("[3,4]"), "target=onnxruntime-web@1.23"), "");
  assert_string_equal(sketch_codes(AXES("[3,4]"), "target=ort"), "");
  assert_string_equal(sketch_codes(AXES("[1,2]"), "target=onnxruntime-web"), "");
  assert_string_equal(sketch_codes(AXES("[n,4]"), "target=onnxruntime-web x=3x4"), "");
}

TEST(a_node_that_only_cuda_has_is_no_fault) {
  const char *brain = "input x bfloat16[2]; output y bfloat16[2]; y = Add x,x;";
  assert_string_equal(sketch_codes(brain, "target=ort@1.22"), "no-kernel");
  assert_holds(sketch_text(brain, "target=ort@1.22"), "The CUDA provider has this kernel.");
  assert_string_equal(sketch_codes(brain, CUDA_22), "");
}

TEST(a_round_trip_is_a_warning_that_names_the_cure) {
  assert_string_equal(placement_of("opset 20;" RESIZE, CUDA_22),
                      "{provider:cuda,nodes:3,on_cpu:1,copies:2,"
                      "fallbacks:[{op:Resize,count:1,copies:2,reason:no kernel past opset 18,nodes:[b]}]}");
  const char *text = sketch_text("opset 20;" RESIZE, CUDA_22);
  assert_holds(text, "warning[cpu-fallback]: 1 Resize node runs on the CPU, which costs 2 copies");
  assert_holds(text, "1.30 has the kernel.");
  assert_holds(text, "At opset 18 the model computes the same, and nothing is copied.");
  assert_string_equal(sketch_codes("opset 18;" RESIZE, CUDA_22), "");
  assert_string_equal(sketch_codes("opset 20;" RESIZE, "target=ort@1.30 provider=cuda"), "");
}

TEST(a_fallback_at_either_end_is_a_note) {
  const char *last = "opset 20; input x float32[1,3,8,8]; output y float32[?,?,?,?]; init s float32[4] 1,1,2,2;"
                     "a = Relu x; y = Resize a,_,s;";
  assert_holds(sketch_text(last, CUDA_22),
               "note[cpu-fallback]: 1 node has no CUDA kernel and runs on the CPU, which costs 1 copy: Resize");
}

TEST(fix_takes_the_opset_with_fewest_copies) {
  unknot_fix_options options = {
      .struct_size = sizeof options, .target = UNKNOT_TARGET_ONNXRUNTIME, .target_version = "1.22", .provider = "cuda"};
  unknot_report *report = NULL;
  assert_int_equal(unknot_fix(sketch_read(typed_sketch("opset 20;" RESIZE)), &options, &report, NULL), UNKNOT_OK);
  const cJSON *json = sketch_json(report);
  assert_string_equal(sketch_show(uk_json_get(json, "findings"), NULL), "[]");
  assert_holds(sketch_show(uk_json_get(json, "changes"), NULL), "18");
}

TEST(arithmetic_on_shapes_stays_on_the_cpu_and_costs_nothing) {
  const char *flatten = "input x float32[n,4,2]; output y float32[n,8]; init i int64[1] 0; init r int64[1] -1;"
                        "a = Relu x; s = Shape a; g = Gather s,i; m = Mul g,g; c = Concat m,r axis=0; y = Reshape a,c;";
  assert_string_equal(placement_of(flatten, CUDA_22), "{provider:cuda,nodes:6,on_cpu:3,copies:0,fallbacks:[]}");
  assert_string_equal(placement_of(flatten, "x=1x4x2 " CUDA_22), placement_of(flatten, CUDA_22));
}

TEST(what_is_folded_or_merged_is_not_placed) {
  assert_holds(
      placement_of("input x float32[2]; output y float32[2]; init w float32[2] 1,2; s = Sinh w; y = Add x,s;", CUDA_22),
      "nodes:1,on_cpu:0,copies:0");
  assert_holds(placement_of("input x float32[2]; output y float32[2]; r = Relu x; a = Sinh r; b = Sinh r; y = Add a,b;",
                            CUDA_22),
               "nodes:3,on_cpu:1,copies:2");
}

TEST(a_function_is_placed_at_each_call) {
  assert_holds(placement_of("input x float32[2]; output y float32[2]; a = local.F x; y = local.F a;"
                            "function F { input p; q = Relu p; r = Sinh q; s = Neg r; output s; };",
                            CUDA_22),
               "nodes:6,on_cpu:2,copies:4");
}

TEST(an_attribute_can_keep_a_node_from_the_gpu) {
#define LSTM(attributes)                                                                                               \
  "input x float32[5,1,2]; output y float32[5,1,1,3]; init w float32[1,12,2]; init r float32[1,12,3];"                 \
  "y = LSTM x,w,r hidden_size=3" attributes ";"
  assert_holds(placement_of(LSTM(""), CUDA_22), "on_cpu:0");
  assert_holds(placement_of(LSTM(" input_forget=1"), CUDA_22), "reason:no kernel for input_forget = 1");
}

TEST(webgpu_says_what_the_device_needs) {
  const char *half = "input x float16[9000,9000]; output y float16[9000,9000]; y = Sigmoid x;";
  assert_holds(placement_of(half, WEBGPU),
               "device:{features:[shader-f16],largest_buffer:162000000,default_limit:134217728}");
  assert_holds(sketch_show(check_sketch(half, WEBGPU), NULL), "bindings of only 128 MiB");
  assert_string_equal(sketch_codes("input x float32[9,9]; output y float32[9,9]; y = Sigmoid x;", WEBGPU), "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(targets_are_read_as_people_type_them),
      SKETCH_TEST(what_does_not_exist_is_bad_usage),
      SKETCH_TEST(each_release_has_its_own_limits),
      SKETCH_TEST(what_a_newer_release_may_have_added_is_a_warning),
      SKETCH_TEST(the_webgpu_import_is_a_smaller_build),
      SKETCH_TEST(javascript_has_only_some_types),
      SKETCH_TEST(the_web_fails_on_a_range_up_to_a_fixed_rank),
      SKETCH_TEST(a_node_that_only_cuda_has_is_no_fault),
      SKETCH_TEST(a_round_trip_is_a_warning_that_names_the_cure),
      SKETCH_TEST(a_fallback_at_either_end_is_a_note),
      SKETCH_TEST(fix_takes_the_opset_with_fewest_copies),
      SKETCH_TEST(arithmetic_on_shapes_stays_on_the_cpu_and_costs_nothing),
      SKETCH_TEST(what_is_folded_or_merged_is_not_placed),
      SKETCH_TEST(a_function_is_placed_at_each_call),
      SKETCH_TEST(an_attribute_can_keep_a_node_from_the_gpu),
      SKETCH_TEST(webgpu_says_what_the_device_needs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
