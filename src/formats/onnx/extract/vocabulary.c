/* The words that ONNX itself defines. */
#include "formats/onnx/extract/tensors.h"
#include "formats/onnx/operators/schemas.h"

/* Values of attributes that are no operator's default. */
static const char choices[] = "SAME_UPPER SAME_LOWER VALID constant reflect edge wrap nearest linear cubic bilinear "
                              "bicubic asymmetric align_corners "
                              "pytorch_half_pixel tf_crop_and_resize half_pixel_symmetric tf_half_pixel_for_nn "
                              "output_half_pixel floor ceil round_prefer_ceil "
                              "not_larger not_smaller border reflection reverse bidirectional CRD LEFT RIGHT tanh Tanh "
                              "Sigmoid Relu add mul max min sum mean none";

static bool is_word_part(char c) { return uk_is_letter(c) || uk_is_digit(c) || c == '_'; }

static bool holds_word(const char *text, uk_bytes word) {
  while (*text) {
    uk_bytes found = {text, 0};
    while (is_word_part(text[found.length])) found.length++;
    if (uk_is_letter(*text) && uk_bytes_equal(found, word)) return true;
    text += UK_MAX(found.length, 1);
  }
  return false;
}

static bool is_in_attributes(uk_bytes word) {
  uk_onnx_schemas all = uk_onnx_all_schemas();
  for (uint32_t i = 0; i < all.count; i++)
    if (holds_word(all.at[i].attributes, word)) return true;
  return false;
}

/* Such as "bij,bjk->bik". */
static bool is_equation(uk_bytes text) {
  enum { LONGEST_TERM = 6 };
  size_t term = 0;
  for (size_t i = 0; i < text.length; i++) {
    term = uk_is_letter(text.at[i]) ? term + 1 : 0;
    if (term > LONGEST_TERM || (term == 0 && (!text.at[i] || !strchr(",.->", text.at[i])))) return false;
  }
  return uk_bytes_find(text, "->") < text.length;
}

/* ONNX Runtime's domains are public where the finding needs their operators to be known. */
bool uk_onnx_is_public(const uk_plan *plan, uk_alias_kind kind, uk_bytes name) {
  uk_onnx_domain end = plan->is_detailed ? UK_ONNX_DOMAIN_COUNT : UK_ONNX_MICROSOFT;
  for (uk_onnx_domain domain = UK_ONNX_STANDARD; kind == UK_ALIAS_OPERATOR && domain < end; domain++)
    if (uk_onnx_history(domain, name).count > 0) return true;
  if (kind == UK_ALIAS_DOMAIN) return uk_onnx_domain_named(name) < end;
  if (kind == UK_ALIAS_STRING && (uk_bytes_among(name, choices) || is_equation(name))) return true;
  return (kind == UK_ALIAS_ATTRIBUTE || kind == UK_ALIAS_STRING) && is_in_attributes(name);
}
