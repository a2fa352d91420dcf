/* What the tests of the core share, beyond sketches. */
#ifndef UK_TESTS_CORE_SUPPORT_H
#define UK_TESTS_CORE_SUPPORT_H

#include "findings/report.h"
#include "formats/onnx/fields.h"
#include "support/sketch.h"
#include "wire/message.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

static inline const unknot_source *source_of(uk_bytes bytes) {
  unknot_source *source = UK_NEW(sketch_arena(), unknot_source, 1);
  *source = (unknot_source){.struct_size = sizeof *source, .name = "sketch", .length = bytes.length, .bytes = bytes.at};
  return source;
}

static inline uk_bytes bytes_of(const unknot_source *source) {
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a test that got no model fails here */
  return (uk_bytes){source->bytes, (size_t)source->length};
}

/* Protobuf by hand. Joining two messages merges them. */
static inline uk_bytes join_all(const uk_bytes *parts, size_t count) {
  uk_text out = {.arena = sketch_arena()};
  for (size_t i = 0; i < count; i++) uk_append(&out, parts[i]);
  const char *joined = uk_text_string(&out);
  return (uk_bytes){joined, out.count};
}
#define JOIN(...) join_all((const uk_bytes[]){__VA_ARGS__}, sizeof((const uk_bytes[]){__VA_ARGS__}) / sizeof(uk_bytes))
#define RAW(literal) ((uk_bytes){literal, sizeof(literal) - 1})

static inline uk_bytes field(uint32_t tag, uk_bytes value) {
  uk_text out = {.arena = sketch_arena()};
  uk_put_bytes_field(&out, tag, value);
  return uk_text_bytes(&out);
}

static inline uk_bytes string(uint32_t tag, const char *text) { return field(tag, uk_bytes_of(text)); }

static inline uk_bytes number(uint32_t tag, uint64_t value) {
  uk_text out = {.arena = sketch_arena()};
  uk_put_varint(&out, tag);
  uk_put_varint(&out, value);
  return uk_text_bytes(&out);
}

/* An ONNX sketch with more fields of the model after it. */
static inline const unknot_source *onnx_with(const char *sketch, uk_bytes more) {
  return source_of(JOIN(bytes_of(sketch_onnx(sketch)), more));
}

static inline unknot_report *kept(unknot_report *report) {
  sketch_render(report, UNKNOT_FORMAT_TEXT);
  return report;
}

/* A sketch's operators and types are not meant to be valid. */
static const unknot_check_options check_structure = {.struct_size = sizeof check_structure,
                                                     .only = UNKNOT_LEVEL_STRUCTURE};
static const unknot_fix_options fix_structure = {.struct_size = sizeof fix_structure, .only = UNKNOT_LEVEL_STRUCTURE};

static inline unknot_report *check(const unknot_source *source) {
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(source), &check_structure, &report, NULL), UNKNOT_OK);
  return kept(report);
}

static inline unknot_report *fix(const unknot_source *source) {
  unknot_report *report = NULL;
  assert_int_equal(unknot_fix(sketch_read(source), &fix_structure, &report, NULL), UNKNOT_OK);
  return kept(report);
}

/* "cycle shadowed-name?+": each code, with ? for a warning, . for a note and + if it is fixable. */
static inline const char *codes_of(unknot_report *report) {
  uk_text text = {.arena = sketch_arena()};
  UK_JSON_EACH(finding, sketch_json(report), "findings") {
    uk_print(&text, "%s%s%s%s", text.count ? " " : "", uk_json_string(finding, "code"),
             uk_json_is(finding, "severity", "warning") ? "?"
             : uk_json_is(finding, "severity", "note")  ? "."
                                                        : "",
             uk_json_bool(finding, "fixable") ? "+" : "");
  }
  return uk_text_string(&text);
}
#define assert_codes(source, codes) assert_string_equal(codes_of(check(source)), codes)

/* A field of the first finding. */
static inline const char *first(const unknot_source *source, const char *key) {
  return sketch_show(uk_json_get(uk_json_first(sketch_json(check(source)), "findings"), key), NULL);
}

static inline uk_bytes written(const unknot_source *source, const unknot_report *report) {
  uk_text out = {.arena = sketch_arena()};
  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(report, &count);
  assert_non_null(pieces);
  for (size_t i = 0; i < count; i++)
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a test that got no model fails here */
    uk_append(&out, (uk_bytes){pieces[i].bytes ? pieces[i].bytes : (const char *)source->bytes + pieces[i].offset,
                               (size_t)pieces[i].length});
  return JOIN(uk_text_bytes(&out));
}

#define assert_same_bytes(a, b) assert_string_equal(uk_utf8(sketch_arena(), a), uk_utf8(sketch_arena(), b))

#endif
