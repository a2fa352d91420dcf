#include "infer/typed_sketch.h"

#include "formats/onnx/onnx.h"
#include "infer/infer.h"

#include <stdlib.h>

static bool take(const char **at, char c) {
  while (**at == ' ') ++*at;
  if (**at != c) return false;
  ++*at;
  return true;
}

static const char *word(const char **at, const char *ends) {
  while (**at == ' ') ++*at;
  size_t length = strcspn(*at, ends);
  *at += length;
  return uk_bytes_copy(sketch_arena(), (uk_bytes){*at - length, length}).at;
}

static uint64_t integer(const char *text) { return (uint64_t)strtoll(text, NULL, 10); }

static uk_bytes value_info(const char **at) {
  uk_bytes name = string(ONNX_VALUE_NAME, word(at, " ;")), dims = RAW("");
  uk_bytes tensor = number(ONNX_TYPE_ELEMENT, uk_element_named(uk_bytes_of(word(at, "[;"))));
  if (take(at, '[')) {
    for (; !take(at, ']'); take(at, ',')) {
      const char *size = word(at, ",]");
      dims = JOIN(dims, field(ONNX_SHAPE_DIM, *size == '?'         ? RAW("")
                                              : uk_is_digit(*size) ? number(ONNX_DIM_VALUE, integer(size))
                                                                   : string(ONNX_DIM_PARAM, size)));
    }
    tensor = JOIN(tensor, field(ONNX_TYPE_SHAPE, dims));
  }
  return JOIN(name, field(ONNX_VALUE_TYPE, field(ONNX_TYPE_OF_TENSOR, tensor)));
}

static uk_bytes initializer(const char **at) {
  uk_bytes tensor = string(ONNX_TENSOR_NAME, word(at, " "));
  uk_element element = uk_element_named(uk_bytes_of(word(at, "[")));
  size_t count = 1, width = uk_element_bits(element) / 8;
  for (take(at, '['); !take(at, ']'); take(at, ',')) {
    uint64_t size = integer(word(at, ",]"));
    tensor = JOIN(tensor, number(ONNX_TENSOR_DIM, size));
    count *= (size_t)size;
  }
  char *data = UK_NEW(sketch_arena(), char, count *width);
  for (size_t i = 0; i < count; i++, take(at, ',')) {
    uint64_t value = integer(word(at, ",;"));
    for (size_t byte = 0; byte < width; byte++) data[i * width + byte] = (char)(value >> 8 * byte);
  }
  return JOIN(tensor, number(ONNX_TENSOR_TYPE, element), field(ONNX_TENSOR_RAW_DATA, (uk_bytes){data, count * width}));
}

static uk_bytes statements(const char **at, bool is_function, uk_text *functions);

static uk_bytes attribute(const char **at, uk_text *functions) {
  uk_bytes fields = string(ONNX_ATTRIBUTE_NAME, word(at, "="));
  take(at, '=');
  if (take(at, '{'))
    return JOIN(fields, number(ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_GRAPH),
                field(ONNX_ATTRIBUTE_GRAPH, statements(at, false, functions)));
  if (take(at, '@'))
    return JOIN(fields, number(ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_INT), string(ONNX_ATTRIBUTE_REFERENCE, word(at, " ;")));
  if (take(at, '\''))
    return JOIN(fields, number(ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_STRING), string(ONNX_ATTRIBUTE_STRING, word(at, " ;")));
  if (!take(at, '['))
    return JOIN(fields, number(ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_INT),
                number(ONNX_ATTRIBUTE_INT, integer(word(at, " ;"))));
  for (; !take(at, ']'); take(at, ',')) fields = JOIN(fields, number(ONNX_ATTRIBUTE_INTS, integer(word(at, ",]"))));
  return JOIN(fields, number(ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_INTS));
}

static uk_bytes names(uint32_t tag, const char *list) {
  uk_bytes fields = RAW("");
  for (; *list; take(&list, ',')) {
    const char *name = word(&list, ",");
    fields = JOIN(fields, string(tag, strcmp(name, "_") == 0 ? "" : name));
  }
  return fields;
}

static uk_bytes node(const char **at, const char *outputs, uk_text *functions) {
  assert_true(take(at, '='));
  const char *op = word(at, " "), *dot = strrchr(op, '.');
  bool has_inputs = strcmp(op, "Constant") != 0;
  uk_bytes fields =
      JOIN(string(ONNX_NODE_NAME, outputs), names(ONNX_NODE_OUTPUT, outputs), string(ONNX_NODE_OP, dot ? dot + 1 : op),
           field(ONNX_NODE_DOMAIN, (uk_bytes){op, dot ? (size_t)(dot - op) : 0}));
  if (has_inputs) fields = JOIN(fields, names(ONNX_NODE_INPUT, word(at, " ;")));
  while (!take(at, ';')) fields = JOIN(fields, field(ONNX_NODE_ATTRIBUTE, attribute(at, functions)));
  --*at;
  return fields;
}

static uk_bytes imports(uint32_t tag, uint64_t opset) {
  return JOIN(field(tag, number(ONNX_OPSET_VERSION, opset)),
              field(tag, JOIN(string(ONNX_OPSET_DOMAIN, "local"), number(ONNX_OPSET_VERSION, 1))),
              field(tag, JOIN(string(ONNX_OPSET_DOMAIN, "custom"), number(ONNX_OPSET_VERSION, 1))));
}

static void function(const char **at, uk_text *functions) {
  uk_bytes fields = JOIN(string(ONNX_FUNCTION_NAME, word(at, " ")), string(ONNX_FUNCTION_DOMAIN, "local"),
                         imports(ONNX_FUNCTION_OPSET, 17));
  while (!take(at, '{')) fields = JOIN(fields, field(ONNX_FUNCTION_DEFAULT, attribute(at, functions)));
  uk_put_bytes_field(functions, ONNX_MODEL_FUNCTION, JOIN(fields, statements(at, true, functions)));
}

static uk_bytes statements(const char **at, bool is_function, uk_text *functions) {
  uk_text out = {.arena = sketch_arena()};
  if (!is_function) uk_append(&out, string(ONNX_GRAPH_NAME, "graph"));
  while (!take(at, '}') && **at) {
    const char *first = word(at, " ");
    bool is_input = strcmp(first, "input") == 0, is_output = strcmp(first, "output") == 0;
    if (is_function && (is_input || is_output))
      uk_append(&out, string(is_input ? ONNX_FUNCTION_INPUT : ONNX_FUNCTION_OUTPUT, word(at, ";")));
    else if (is_input || is_output || strcmp(first, "info") == 0)
      uk_put_bytes_field(&out,
                         is_input    ? ONNX_GRAPH_INPUT
                         : is_output ? ONNX_GRAPH_OUTPUT
                                     : ONNX_GRAPH_VALUE_INFO,
                         value_info(at));
    else if (strcmp(first, "init") == 0)
      uk_put_bytes_field(&out, ONNX_GRAPH_INITIALIZER, initializer(at));
    else if (strcmp(first, "function") == 0)
      function(at, functions);
    else
      uk_put_bytes_field(&out, is_function ? ONNX_FUNCTION_NODE : ONNX_GRAPH_NODE, node(at, first, functions));
    assert_true(take(at, ';'));
  }
  return uk_text_bytes(&out);
}

const unknot_source *typed_sketch(const char *sketch) {
  uk_text functions = {.arena = sketch_arena()};
  uint64_t opset = 17;
  if (uk_bytes_start(uk_bytes_of(sketch), "opset "))
    assert_true(uk_bytes_decimal(uk_bytes_from(uk_take_part(&sketch, ';'), strlen("opset ")), &opset));
  uk_bytes graph = field(ONNX_MODEL_GRAPH, statements(&sketch, false, &functions));
  return source_of(JOIN(number(ONNX_MODEL_IR_VERSION, 8), string(ONNX_MODEL_PRODUCER, "sketch"),
                        imports(ONNX_MODEL_OPSET, opset), graph, uk_text_bytes(&functions)));
}

unknot_check_options sketch_options(const char *flags) {
  unknot_input *inputs = UK_NEW(sketch_arena(), unknot_input, strlen(flags));
  unknot_dim *dims = UK_NEW(sketch_arena(), unknot_dim, strlen(flags));
  unknot_check_options options = {.struct_size = sizeof options, .inputs = inputs, .dims = dims};
  while (*flags) {
    const char *name = word(&flags, "=");
    take(&flags, '=');
    const char *value = word(&flags, " ");
    if (strcmp(name, "target") == 0)
      assert_int_equal(unknot_target_parse(value, &options.target, &options.target_version, NULL), UNKNOT_OK);
    else if (strcmp(name, "provider") == 0)
      options.provider = value;
    else if (strcmp(name, "only") == 0)
      options.only = strcmp(value, "types") == 0 ? UNKNOT_LEVEL_TYPES : UNKNOT_LEVEL_OPERATORS;
    else if (strcmp(name, "feed") == 0)
      options.whole_feed = true;
    else if (*name == '#')
      dims[options.dim_count++] = (unknot_dim){name + 1, strtoll(value, NULL, 10)};
    else
      inputs[options.input_count++] = (unknot_input){name, value};
  }
  return options;
}

static unknot_report *report_of(const char *sketch, const char *flags) {
  unknot_check_options options = sketch_options(flags);
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(typed_sketch(sketch)), &options, &report, NULL), UNKNOT_OK);
  return report;
}

const cJSON *check_sketch(const char *sketch, const char *flags) { return sketch_json(report_of(sketch, flags)); }

const char *sketch_text(const char *sketch, const char *flags) {
  return sketch_render(report_of(sketch, flags), UNKNOT_FORMAT_TEXT);
}

const char *sketch_codes(const char *sketch, const char *flags) {
  uk_text text = {.arena = sketch_arena()};
  const cJSON *report = check_sketch(sketch, flags);
  UK_JSON_EACH(finding, report, "findings") {
    uk_print(&text, "%s%s%s", text.count ? " " : "", uk_json_string(finding, "code"),
             uk_json_is(finding, "severity", "error") ? "" : "?");
  }
  return uk_text_string(&text);
}

typedef struct question {
  unknot_model *model;
  unknot_check_options options;
  const char *name; /* NULL for the conditions */
  uk_text answer;
} question;

static void answer(uk_job *job, void *argument) {
  question *self = argument;
  uk_model *model = uk_model_use(job, self->model);
  const uk_inference *inference = uk_infer_model(model, uk_settings_of(job, &self->options));
  uint32_t count = 0;
  const uk_condition *conditions = uk_conditions(inference, &count);
  for (uint32_t i = 0; i < count && !self->name; i++)
    uk_print(&self->answer, "%s%s", i ? "; " : "", conditions[i].text);
  if (!self->name) return;
  uk_ref found = UK_NONE;
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_value_defines(&model->values.at[v]) && uk_name_is(model, model->values.at[v].name, self->name))
      found = v | UK_VALUE_BIT;
  for (uint32_t o = 0; o < model->outputs.count; o++)
    if (uk_name_is(model, model->outputs.at[o].name, self->name)) found = o;
  uk_put(&self->answer,
         found == UK_NONE ? "no such value" : uk_show_fact(sketch_arena(), inference, uk_fact_of(inference, found)));
}

const char *sketch_fact(const char *sketch, const char *flags, const char *name) {
  question asked = {sketch_read(typed_sketch(sketch)), sketch_options(flags), name, {.arena = sketch_arena()}};
  assert_int_equal(uk_run(answer, &asked, NULL), UNKNOT_OK);
  return uk_text_string(&asked.answer);
}

const char *sketch_conditions(const char *sketch) { return sketch_fact(sketch, "", NULL); }
