#include "support/sketch.h"

#include "findings/report.h"
#include "formats/onnx/fields.h"
#include "wire/message.h"

#include <stdlib.h>

/* A job that never unwinds: a test has no use for recovering from a lack of memory. */
static uk_job job;
static uk_arena *arena;
static UK_LIST(void *) models, reports, trees;

uk_arena *sketch_arena(void) { return arena ? arena : (arena = uk_arena_new(&job)); }

int sketch_end(void **state) {
  (void)state;
  for (uint32_t i = 0; i < models.count; i++) unknot_model_free(models.at[i]);
  for (uint32_t i = 0; i < reports.count; i++) unknot_report_free(reports.at[i]);
  for (uint32_t i = 0; i < trees.count; i++) cJSON_Delete(trees.at[i]);
  memset(&trees, 0, sizeof trees);
  memset(&models, 0, sizeof models);
  memset(&reports, 0, sizeof reports);
  uk_arena_free(sketch_arena());
  arena = NULL;
  return 0;
}

/* ---- Words ---- */

static bool take(const char **at, char sign) {
  *at += strspn(*at, " ");
  return **at == sign && ++*at;
}

static const char *take_word(const char **at, const char *ends) {
  *at += strspn(*at, " ");
  uk_bytes word = {*at, strcspn(*at, ends)};
  *at += word.length;
  assert_true(word.length > 0);
  return uk_bytes_are(word, "_") ? "" : uk_bytes_copy(sketch_arena(), word).at;
}

static const char *take_name(const char **at) { return take_word(at, " ,;:=()[]{}"); }

static bool has_statement(const char **at) {
  while (take(at, ';')) continue;
  return **at && !take(at, '}');
}

static uk_text new_text(void) { return (uk_text){.arena = sketch_arena()}; }

static const unknot_source *source_of(uk_bytes bytes) {
  unknot_source *source = UK_NEW(sketch_arena(), unknot_source, 1);
  *source = (unknot_source){.struct_size = sizeof *source, .name = "sketch", .length = bytes.length, .bytes = bytes.at};
  return source;
}

const unknot_source *sketch_bytes(const char *text) { return source_of(uk_bytes_of(text)); }

/* ---- ONNX ---- */

static void put_string(uk_text *out, uint32_t tag, const char *text) {
  uk_put_bytes_field(out, tag, uk_bytes_of(text));
}
static void put_message(uk_text *out, uint32_t tag, uk_text message) {
  uk_put_bytes_field(out, tag, message.count > 0 ? uk_text_bytes(&message) : uk_bytes_of(""));
}

static void put_number(uk_text *out, uint32_t tag, uint64_t number) {
  uk_put_varint(out, tag);
  uk_put_varint(out, number);
}

static void put_opsets(uk_text *out, uint32_t tag) {
  static const char *const domains[] = {"", "local", "custom"};
  for (size_t i = 0; i < UK_COUNT(domains); i++) {
    uk_text opset = new_text();
    put_string(&opset, UK_LENGTH(1), domains[i]);
    put_number(&opset, UK_VARINT(2), i == 0 ? 18 : 1);
    put_message(out, tag, opset);
  }
}

static uk_text value_info(const char **at) {
  uk_text info = new_text(), type = new_text(), tensor = new_text(), shape = new_text();
  put_string(&info, ONNX_VALUE_NAME, take_name(at));
  put_number(&tensor, UK_VARINT(1), 1);
  if (take(at, '[')) {
    for (; !take(at, ']'); take(at, ',')) {
      const char *size = take_name(at);
      uk_text dimension = new_text();
      if (uk_is_digit(*size))
        put_number(&dimension, UK_VARINT(1), strtoull(size, NULL, 10));
      else
        put_string(&dimension, UK_LENGTH(2), size);
      put_message(&shape, UK_LENGTH(1), dimension);
    }
    put_message(&tensor, UK_LENGTH(2), shape);
  }
  put_message(&type, UK_LENGTH(1), tensor);
  put_message(&info, ONNX_VALUE_TYPE, type);
  return info;
}

static uk_text onnx_graph(const char **at, uk_text *model, bool is_function);

static uk_text onnx_node(const char **at, const char *word, uk_text *model) {
  uk_text node = new_text();
  if (take(at, ':')) {
    put_string(&node, ONNX_NODE_NAME, word);
    word = take_name(at);
  }
  for (put_string(&node, ONNX_NODE_OUTPUT, word); take(at, ',');) put_string(&node, ONNX_NODE_OUTPUT, take_name(at));
  assert_true(take(at, '='));
  const char *op = take_name(at), *dot = strchr(op, '.');
  if (dot) uk_put_bytes_field(&node, ONNX_NODE_DOMAIN, (uk_bytes){op, (size_t)(dot - op)});
  put_string(&node, ONNX_NODE_OP, dot ? dot + 1 : op);
  assert_true(take(at, '('));
  for (; !take(at, ')'); take(at, ',')) put_string(&node, ONNX_NODE_INPUT, take_name(at));
  while (uk_is_letter((*at)[strspn(*at, " ")])) {
    uk_text attribute = new_text();
    put_string(&attribute, ONNX_ATTRIBUTE_NAME, take_name(at));
    assert_true(take(at, '{'));
    put_message(&attribute, ONNX_ATTRIBUTE_GRAPH, onnx_graph(at, model, false));
    put_number(&attribute, ONNX_ATTRIBUTE_TYPE, ONNX_TYPE_GRAPH);
    put_message(&node, ONNX_NODE_ATTRIBUTE, attribute);
  }
  return node;
}

static void put_onnx_function(const char **at, uk_text *model) {
  const char *name = take_name(at);
  assert_true(take(at, '{'));
  uk_text function = onnx_graph(at, model, true);
  put_string(&function, ONNX_FUNCTION_NAME, name);
  put_string(&function, ONNX_FUNCTION_DOMAIN, "local");
  put_opsets(&function, ONNX_FUNCTION_OPSET);
  put_message(model, ONNX_MODEL_FUNCTION, function);
}

static uk_text onnx_graph(const char **at, uk_text *model, bool is_function) {
  uk_text graph = new_text();
  if (!is_function) put_string(&graph, ONNX_GRAPH_NAME, "g");
  while (has_statement(at)) {
    const char *word = take_name(at);
    bool is_input = strcmp(word, "input") == 0;
    if (is_input || strcmp(word, "output") == 0) {
      if (is_function)
        put_string(&graph, is_input ? ONNX_FUNCTION_INPUT : ONNX_FUNCTION_OUTPUT, take_name(at));
      else
        put_message(&graph, is_input ? ONNX_GRAPH_INPUT : ONNX_GRAPH_OUTPUT, value_info(at));
    } else if (strcmp(word, "init") == 0) {
      uk_text tensor = new_text();
      put_number(&tensor, ONNX_TENSOR_TYPE, 1);
      put_string(&tensor, ONNX_TENSOR_NAME, take_name(at));
      put_message(&graph, ONNX_GRAPH_INITIALIZER, tensor);
    } else if (strcmp(word, "function") == 0) {
      put_onnx_function(at, model);
    } else {
      put_message(&graph, is_function ? ONNX_FUNCTION_NODE : ONNX_GRAPH_NODE, onnx_node(at, word, model));
    }
  }
  return graph;
}

const unknot_source *sketch_onnx(const char *sketch) {
  uk_text model = new_text();
  put_number(&model, ONNX_MODEL_IR_VERSION, 10);
  put_opsets(&model, ONNX_MODEL_OPSET);
  uk_text graph = onnx_graph(&sketch, &model, false);
  put_message(&model, ONNX_MODEL_GRAPH, graph);
  return source_of(uk_text_bytes(&model));
}

/* ---- TensorFlow ---- */

/* `signature` is NULL in a main graph. */
static void put_tensorflow_graph(const char **at, uk_text *out, uk_text *signature) {
  while (has_statement(at)) {
    const char *word = take_name(at);
    if (strcmp(word, "function") == 0) {
      uk_text inner = new_text();
      uk_print(&inner, "signature { name: '%s' ", take_name(at));
      assert_true(take(at, '{'));
      uk_put(out, "library { function {\n");
      put_tensorflow_graph(at, out, &inner);
      uk_print(out, "%s } } }\n", uk_text_string(&inner));
    } else if (signature && strcmp(word, "input") == 0) {
      uk_print(signature, "input_arg { name: '%s' } ", take_name(at));
    } else if (signature && strcmp(word, "output") == 0) {
      uint32_t number = signature->count;
      uk_print(signature, "output_arg { name: 'out%u' } ", number);
      uk_print(out, "ret { key: 'out%u' value: '%s' }\n", number, take_word(at, " ;}"));
    } else {
      assert_true(take(at, '='));
      uk_print(out, "%s { name: '%s' op: '%s'", signature ? "node_def" : "node", word, take_name(at));
      assert_true(take(at, '('));
      for (; !take(at, ')'); take(at, ',')) uk_print(out, " input: '%s'", take_word(at, ",)"));
      uk_put(out, " }\n");
    }
  }
}

const unknot_source *sketch_tensorflow(const char *sketch) {
  uk_text text = new_text();
  put_tensorflow_graph(&sketch, &text, NULL);
  return source_of(uk_text_bytes(&text));
}

/* ---- Results ---- */

unknot_model *sketch_read(const unknot_source *source) {
  unknot_model *model = NULL;
  assert_int_equal(unknot_model_read(source, &model, NULL), UNKNOT_OK);
  UK_PUSH(sketch_arena(), models, model);
  return model;
}

const char *sketch_render(unknot_report *report, unknot_format format) {
  uint32_t known = 0;
  while (known < reports.count && reports.at[known] != report) known++;
  if (known == reports.count) UK_PUSH(sketch_arena(), reports, report);
  char *text = NULL;
  assert_int_equal(unknot_report_render(report, format, &text, NULL), UNKNOT_OK);
  const char *copy = uk_bytes_copy(sketch_arena(), uk_bytes_of(text)).at;
  unknot_text_free(text);
  return copy;
}

const cJSON *sketch_json(unknot_report *report) {
  sketch_render(report, UNKNOT_FORMAT_TEXT);
  cJSON *tree = cJSON_Parse(sketch_render(report, UNKNOT_FORMAT_JSON));
  assert_non_null(tree);
  UK_PUSH(sketch_arena(), trees, tree);
  return tree;
}

const char *sketch_show(const cJSON *item, const char *key) {
  assert_non_null(item);
  uk_text text = new_text();
  if (key) {
    uk_put(&text, "[");
    for (const cJSON *part = item->child; part; part = part->next)
      uk_print(&text, "%s%s", sketch_show(uk_json_get(part, key), NULL), part->next ? "," : "");
    uk_put(&text, "]");
    return uk_text_string(&text);
  }
  uk_json_print(&text, item);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < text.count; i++)
    if (text.at[i] != '"' && text.at[i] != '\n') text.at[kept++] = text.at[i];
  text.count = kept;
  return uk_text_string(&text);
}
