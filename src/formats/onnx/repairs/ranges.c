#include "formats/onnx/repairs/ranges.h"

#include "wire/numbers.h"

#include <float.h>
#include <math.h>

static double magnitude(double number) { return number < 0 ? -number : number; }

static double number_at(uk_content content, uint32_t i) {
  return content.floats ? content.floats[i] : (double)content.integers[i];
}

static void include(uk_onnx_range *range, uk_content content) {
  for (uint32_t i = 0; i < content.count; i++) {
    double number = number_at(content, i), size = magnitude(number);
    range->has_fraction |= !isfinite(number) || (size < 0x1p53 && number != (double)(int64_t)number);
    if (!isfinite(number) || number == 0) continue;
    range->lowest = UK_MIN(range->lowest, number);
    range->highest = UK_MAX(range->highest, number);
    if (range->finest == 0 || size < range->finest) range->finest = size;
  }
}

/* The elements in `data` are little-endian, and one after another. */
static void include_run(uk_onnx_range *range, uk_model *model, uk_span data, uk_element element) {
  uk_arena *scratch = uk_arena_new(model->arena->job);
  size_t width = uk_element_bits(element) / 8;
  for (uint64_t at = data.start; at + width <= data.end; at += UK_MAX_CONTENT * width) {
    uint32_t count = (uint32_t)UK_MIN(UK_MAX_CONTENT, (data.end - at) / width);
    const char *bytes = uk_source_peek(&model->source, at, count * width);
    int64_t *bits = UK_NEW(scratch, int64_t, count);
    for (uint32_t i = 0; i < count; i++) bits[i] = (int64_t)uk_little_endian(bytes + i * width, width);
    include(range, uk_content_from_bits(scratch, element, bits, count));
    uk_arena_clear(scratch);
  }
  uk_arena_free(scratch);
}

uk_onnx_range uk_onnx_range_of(uk_onnx_survey *survey, const uk_tensor *tensor, bool reads_weights) {
  uk_model *model = survey->model;
  uk_element element = tensor->type.element;
  uk_content content = uk_content_of(survey->scratch, model, tensor);
  uk_onnx_range range = {.is_known = content.integers || content.floats};
  if (range.is_known) include(&range, content);
  if (range.is_known || !reads_weights || tensor->attribute || tensor->type.kind != UK_TENSOR ||
      !uk_element_has_content(element))
    return range;
  bool is_packed_plainly = !tensor->has_raw_data && (element == UK_FLOAT32 || element == UK_FLOAT64);
  uint32_t tag = is_packed_plainly ? UK_PACKED(uk_onnx_data_tag(element)) : ONNX_TENSOR_RAW_DATA;
  uk_cursor cursor = uk_open_at(&model->source, tensor->span, NULL);
  for (uk_field field; uk_next(&cursor, &field);) {
    if (field.tag != tag) continue;
    include_run(&range, model, field.value, element);
    range.is_known = true;
  }
  return range;
}

static bool is_only_rounded(uk_element element, double number) {
  const double PRECISION = 128; /* bfloat16's, the coarsest */
  return magnitude(uk_onnx_round(element, number) - number) <= magnitude(number) / PRECISION;
}

static double largest(uk_onnx_range range) { return UK_MAX(-range.lowest, range.highest); }

static bool fits_integer(uk_onnx_range range, uk_element element) {
  bool is_signed = element == UK_INT8 || element == UK_INT16 || element == UK_INT32 || element == UK_INT64;
  double half = (double)(UINT64_C(1) << (uk_element_bits(element) - 1));
  return !range.has_fraction && range.lowest >= (is_signed ? -half : 0) &&
         range.highest < (is_signed ? half : 2 * half);
}

/* Beside the largest number, one that vanishes is no more than a rounding error. */
bool uk_onnx_range_fits(uk_onnx_range range, uk_element element) {
  if (!uk_element_is_float(element)) return fits_integer(range, element);
  return largest(range) <= uk_onnx_round(element, DBL_MAX) && is_only_rounded(element, largest(range));
}

bool uk_onnx_keeps_role(uk_onnx_range range, uk_element element, uk_bytes op, uint32_t input, bool is_rewritten) {
  const double stands_for_infinity = 1e9;
  bool is_float = uk_element_is_float(element), is_divisor = input == 1 && uk_bytes_among(op, "Div Mod");
  if (uk_onnx_range_fits(range, element)) return !is_float || !is_divisor || is_only_rounded(element, range.finest);
  if (!is_float || !is_rewritten) return false;
  if (uk_bytes_among(op, "Clip Greater GreaterOrEqual Less LessOrEqual Max Min")) return true;
  return uk_bytes_among(op, "Add Pad Sub Sum Where") &&
         (range.highest <= uk_onnx_round(element, DBL_MAX) || range.highest >= stands_for_infinity);
}

double uk_onnx_nearest(uk_element element, double number) {
  double rounded = uk_onnx_round(element, number), least = element == UK_FLOAT16 ? 0x1p-24 : FLT_MIN;
  return rounded != 0 || number == 0 ? rounded : number < 0 ? -least : least;
}

static bool is_repeat(uk_content content, uint32_t index) {
  for (uint32_t i = 0; i < index; i++)
    if (number_at(content, i) == number_at(content, index)) return true;
  return false;
}

/* Every number that is out of the type's range is named, and the first few of those that are only rounded. */
const char *uk_onnx_show_changed_numbers(uk_arena *arena, uk_content content, uk_element element) {
  enum { NAMED_ROUNDINGS = 4 };
  uk_text text = {.arena = arena};
  uint32_t roundings = 0, unnamed = 0;
  for (uint32_t i = 0; uk_element_is_float(element) && i < content.count; i++) {
    double old = number_at(content, i), now = uk_onnx_nearest(element, old);
    if (old == now || isnan(old)) continue;
    if (is_only_rounded(element, old) && roundings++ >= NAMED_ROUNDINGS) {
      unnamed++;
    } else if (!is_repeat(content, i)) {
      const char *before = uk_show_float(arena, old), *after = uk_show_float(arena, now);
      uk_print(&text, "%s%s %s%s", text.count ? ", " : ": ", before, strcmp(before, after) ? "became " : "was rounded",
               strcmp(before, after) ? after : "");
    }
  }
  if (unnamed) uk_print(&text, ", and %s more %s rounded", uk_number(arena, unnamed), unnamed > 1 ? "were" : "was");
  return uk_text_string(&text);
}
