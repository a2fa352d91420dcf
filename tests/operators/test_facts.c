/* The generated tables, as the C code reads them. */
#include "findings/settings.h"
#include "formats/onnx/operators/kernels.h"
#include "support/sketch.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

static const uk_onnx_release *runtime(uint32_t minor) {
  return uk_onnx_find_release(UK_ONNX_RUNTIME, UK_VERSION_NUMBER(1, minor));
}

static const uk_onnx_schema *schema(const char *name, int64_t opset, const uk_onnx_release *release) {
  return uk_onnx_schema_at(uk_onnx_history(UK_ONNX_STANDARD, uk_bytes_of(name)), opset, release);
}

static void assert_types_are_read(const uk_onnx_type_set *set) {
  uint32_t all = 0;
  for (size_t form = 0; form < UK_ONNX_FORM_COUNT; form++) all |= set->elements[form];
  assert_true(all != 0 && !(all >> UK_NO_ELEMENT & 1));
}

TEST(every_schema_is_found_and_read) {
  uk_onnx_schemas all = uk_onnx_all_schemas();
  for (const uk_onnx_schema *it = all.at; it < all.at + all.count; it++) {
    uk_onnx_schemas history = uk_onnx_history(it->domain, uk_bytes_of(it->name));
    assert_true(history.at <= it && it < history.at + history.count);
    assert_true(it == history.at || it[-1].since <= it->since);
    const uk_onnx_signature *signature = uk_onnx_signature_of(sketch_arena(), it);
    assert_true(signature->constraints.count <= UK_ONNX_MAX_CONSTRAINTS);
    for (uint32_t i = 0; i < signature->constraints.count; i++)
      assert_types_are_read(&signature->constraints.at[i].types);
  }
}

static void assert_kernels_are_read(const uk_onnx_signature *signature, uk_onnx_kernel_entry entry) {
  const uk_onnx_kernels *kernels = uk_onnx_read_kernels(sketch_arena(), signature, entry);
  for (uint32_t k = 0; k < kernels->count * UK_ONNX_MAX_CONSTRAINTS; k++) {
    const uk_onnx_type_set *set = kernels->at[k / UK_ONNX_MAX_CONSTRAINTS].types[k % UK_ONNX_MAX_CONSTRAINTS];
    if (set) assert_types_are_read(set);
  }
}

TEST(every_kernel_is_read) {
  uk_onnx_schemas all = uk_onnx_all_schemas();
  uint32_t count = 0;
  const uk_onnx_release *releases = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  for (const uk_onnx_schema *it = all.at; it < all.at + all.count; it++) {
    const uk_onnx_signature *signature = uk_onnx_signature_of(sketch_arena(), it);
    for (uint32_t r = 0; r < count; r++) {
      if (!uk_onnx_span_has(it->known[UK_ONNX_RUNTIME], &releases[r])) continue;
      for (uk_package package = UK_PACKAGE_NODE; package <= UK_PACKAGE_WEB_WEBGPU; package++) {
        uk_provider provider = package == UK_PACKAGE_NODE ? UK_PROVIDER_CUDA : UK_PROVIDER_WEBGPU;
        uk_onnx_runtime build = uk_onnx_runtime_of(&releases[r], package, provider);
        assert_kernels_are_read(signature, uk_onnx_cpu_entry(it, it->since, &build));
        assert_kernels_are_read(signature, uk_onnx_gpu_entry(it, it->since, &build));
      }
    }
  }
}

TEST(the_targets_list_the_known_releases) {
  for (uk_onnx_tool tool = UK_ONNX_CHECKER; tool < UK_ONNX_TOOL_COUNT; tool++) {
    uint32_t count = 0;
    const uk_onnx_release *releases = uk_onnx_releases(tool, &count);
    uk_text text = {.arena = sketch_arena()};
    for (uint32_t i = 0; i < count; i++) uk_print(&text, "%s1.%u", i ? " " : "", releases[i].minor);
    assert_string_equal(uk_targets[tool == UK_ONNX_CHECKER ? UNKNOT_TARGET_ONNX : UNKNOT_TARGET_ONNXRUNTIME].versions,
                        uk_text_string(&text));
  }
}

TEST(a_version_with_no_facts_takes_the_nearest_older) {
  assert_int_equal(runtime(28)->minor, 27);
  assert_int_equal(runtime(24)->minor, 24);
  assert_int_equal(runtime(4)->minor, 14);
  assert_ptr_equal(runtime(900), uk_onnx_find_release(UK_ONNX_RUNTIME, 0));
}

TEST(each_tool_has_its_own_version_of_an_operator) {
  assert_null(schema("Einsum", 11, NULL));
  assert_int_equal(schema("Conv", 21, NULL)->since, 11);
  assert_null(schema("LayerNormalization", 16, uk_onnx_find_release(UK_ONNX_CHECKER, 0)));
  assert_int_equal(schema("LayerNormalization", 16, runtime(17))->since, 1);
  assert_true(schema("Upsample", 10, NULL)->flags & UK_ONNX_DEPRECATED);
  assert_true(schema("Range", 11, NULL)->flags & UK_ONNX_DETERMINISTIC);
  assert_false(schema("Dropout", 7, NULL)->flags & UK_ONNX_DETERMINISTIC);
}

TEST(a_signature_is_shown) {
  assert_string_equal(
      uk_onnx_show_signature(sketch_arena(), uk_onnx_signature_of(sketch_arena(), schema("Gemm", 7, NULL))),
      "Gemm(A: T, B: T, C: T) -> Y: T\n"
      "since opset 7 of ai.onnx\n"
      "T: float16, float32 or float64\n"
      "attribute alpha: float, by default 1\n"
      "attribute beta: float, by default 1\n"
      "attribute transA: int, by default 0\n"
      "attribute transB: int, by default 0");
}

TEST(a_default_is_recognised) {
  const uk_onnx_signature *signature = uk_onnx_signature_of(sketch_arena(), schema("LeakyRelu", 16, NULL));
  const uk_onnx_attribute *alpha = uk_onnx_attribute_named(signature, uk_bytes_of("alpha"));
  uk_attribute given = {.kind = UK_ATTRIBUTE_FLOAT, .count = 1, .floats = &(double){(double)0.01F}};
  assert_true(uk_onnx_has_default_value(sketch_arena(), alpha, &given));
  given.floats = &(double){0.1};
  assert_false(uk_onnx_has_default_value(sketch_arena(), alpha, &given));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(every_schema_is_found_and_read),
      SKETCH_TEST(every_kernel_is_read),
      SKETCH_TEST(the_targets_list_the_known_releases),
      SKETCH_TEST(a_version_with_no_facts_takes_the_nearest_older),
      SKETCH_TEST(each_tool_has_its_own_version_of_an_operator),
      SKETCH_TEST(a_signature_is_shown),
      SKETCH_TEST(a_default_is_recognised),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
