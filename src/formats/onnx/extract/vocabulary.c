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

/* The letters keep their order, since that of an implicit output goes by it. */
uk_bytes uk_onnx_plain_equation(uk_arena *arena, uk_bytes text) {
  char letters[128] = {0}, next = 'a';
  int count = 0;
  for (size_t i = 0; i < text.length; i++) {
    if (!uk_is_letter(text.at[i]) && (!text.at[i] || !strchr(",.-> ", text.at[i]))) return (uk_bytes){0};
    count += uk_is_letter(text.at[i]) && !letters[(size_t)text.at[i]];
    letters[(size_t)text.at[i]] = text.at[i];
  }
  if (count > 26) next = 'A';
  for (size_t c = 0; c < sizeof letters; c++)
    if (uk_is_letter(letters[c])) letters[c] = next, next = next == 'Z' ? 'a' : (char)(next + 1);
  char *plain = UK_NEW(arena, char, text.length + 1);
  for (size_t i = 0; i < text.length; i++) plain[i] = letters[(size_t)text.at[i]];
  return (uk_bytes){plain, text.length};
}

bool uk_onnx_is_data_attribute(const uk_model *model, uint32_t node, uk_bytes name, bool is_list) {
  if (node == UK_NONE || uk_callee(model, node) != UK_NONE) return false;
  uk_bytes op = uk_name_bytes(model, model->nodes.at[node].op);
  uk_bytes domain_name = uk_name_bytes(model, model->nodes.at[node].domain);
  uk_onnx_domain domain = uk_onnx_domain_named(domain_name);
  if (domain >= UK_ONNX_DOMAIN_COUNT || uk_onnx_history(domain, op).count == 0) return true;
  if (uk_bytes_are(domain_name, "ai.onnx.ml") || uk_bytes_among(op, "TfIdfVectorizer StringNormalizer Tokenizer"))
    if (is_list && !uk_bytes_among(name, "inputdimensions vectors_per_class")) return true;
  return uk_bytes_start(name, "default_") || uk_bytes_start(name, "replaced_value") ||
         uk_bytes_among(name, "value_string value_strings pattern delimiter locale pad_value tokenexp");
}

/* ONNX Runtime's domains are public where the finding needs their operators to be known. */
bool uk_onnx_is_public(const uk_plan *plan, uk_alias_kind kind, uk_bytes name) {
  uk_onnx_domain end = plan->is_detailed ? UK_ONNX_DOMAIN_COUNT : UK_ONNX_MICROSOFT;
  for (uk_onnx_domain domain = UK_ONNX_STANDARD; kind == UK_ALIAS_OPERATOR && domain < end; domain++)
    if (uk_onnx_history(domain, name).count > 0) return true;
  if (kind == UK_ALIAS_DOMAIN) return uk_onnx_domain_named(name) < end;
  if (kind == UK_ALIAS_STRING && uk_bytes_among(name, choices)) return true;
  return (kind == UK_ALIAS_ATTRIBUTE || kind == UK_ALIAS_STRING) && is_in_attributes(name);
}
