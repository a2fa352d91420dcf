/* Tells a model.json from other JSON, and reads it. */
#include "formats/tfjs/tfjs.h"

#include "model/files.h"
#include "wire/message.h"
#include "wire/text_format.h"

#include <errno.h>

enum { LARGEST_FILE = 256 << 20 };

static uk_bytes skip_spaces(uk_bytes text) {
  while (text.length > 0 && uk_is_space(text.at[0])) text = uk_bytes_from(text, 1);
  return text;
}

static bool starts_object(uk_bytes head) {
  if (uk_bytes_start(head, UK_BYTE_ORDER_MARK)) head = uk_bytes_from(head, strlen(UK_BYTE_ORDER_MARK));
  return uk_bytes_start(skip_spaces(head), "{");
}

/* The offset of the quote that closes the string at `at`, or the end. */
static size_t string_end(uk_bytes text, size_t at) {
  for (at++; at < text.length && text.at[at] != '"'; at++) at += text.at[at] == '\\';
  return UK_MIN(at, text.length);
}

/* Only a file's head is at hand, so this follows the outermost keys without parsing it. */
bool uk_tfjs_claims(uk_bytes head) {
  if (!starts_object(head)) return false;
  ptrdiff_t depth = 0;
  for (size_t at = 0; at < head.length; at++) {
    char c = head.at[at];
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    if (c != '"') continue;
    size_t start = at + 1;
    at = string_end(head, at);
    if (depth != 1 || at == head.length) continue;
    uk_bytes key = {head.at + start, at - start}, rest = skip_spaces(uk_bytes_from(head, at + 1));
    if (!uk_bytes_start(rest, ":")) continue;
    rest = skip_spaces(uk_bytes_from(rest, 1));
    if (uk_bytes_among(key, "modelTopology weightsManifest")) return true;
    if (uk_bytes_are(key, "format") &&
        (uk_bytes_start(rest, "\"graph-model\"") || uk_bytes_start(rest, "\"layers-model\"")))
      return true;
  }
  return false;
}

static bool is_unclosed(uk_bytes text) {
  ptrdiff_t depth = 0;
  for (size_t at = 0; at < text.length; at++) {
    char c = text.at[at];
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    if (c == '"') at = string_end(text, at);
  }
  return depth > 0;
}

static void decline_syntax(uk_model *model, uk_bytes text, size_t offset) {
  uk_bytes end = text;
  while (end.length > 0 && uk_is_space(end.at[end.length - 1])) end.length--;
  enum { LONGEST_TOKEN = 4096 }; /* the parser stops at the start of the one that it cannot finish */
  if (is_unclosed(text) && offset + LONGEST_TOKEN >= end.length) {
    uk_decline(model,
               uk_format(model->arena,
                         "the file is a TensorFlow.js model that is cut short: its JSON ends after %s, unclosed",
                         uk_counted(model->arena, text.length, "byte")),
               "The download or copy did not finish. Fetch the file again, and compare its size with the original's.");
    return;
  }
  size_t line = 1, line_start = 0;
  for (size_t at = 0; at < offset; at++) {
    if (text.at[at] != '\n') continue;
    line++;
    line_start = at + 1;
  }
  uk_decline(model,
             uk_format(model->arena, "the file is a TensorFlow.js model whose JSON is broken at line %zu, column %zu",
                       line, offset - line_start + 1),
             "Correct the text at that place, or fetch the file again. JSON has no comments, and no comma before a "
             "closing bracket.");
}

static const cJSON *member(const cJSON *object, const char *key) {
  const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
  return cJSON_IsNull(item) ? NULL : item;
}

static uk_name name_at(uk_model *model, const cJSON *object, const char *key) {
  const char *text = cJSON_GetStringValue(member(object, key));
  return text ? uk_intern(&model->names, uk_bytes_of(text)) : 0;
}

static void put_meta_graph(uk_text *out, const cJSON *graph, const cJSON *signature, const char *tag) {
  uk_text part = {.arena = out->arena};
  if (tag) {
    uk_put_bytes_field(&part, TF_INFO_TAG, uk_bytes_of(tag));
    uk_put_bytes_field(out, TF_META_INFO, uk_text_bytes(&part));
  }
  uk_tfjs_put_message(out, TF_META_GRAPH, &uk__tf__graph_def__descriptor, graph);
  if (!cJSON_IsObject(signature)) return;
  part.count = 0;
  uk_put_bytes_field(&part, TF_MAP_KEY, uk_bytes_of("default"));
  uk_tfjs_put_message(&part, TF_MAP_VALUE, &uk__tf__signature_def__descriptor, signature);
  uk_put_bytes_field(out, TF_META_SIGNATURE, uk_text_bytes(&part));
}

static uk_bytes translate_graphs(uk_model *model, const cJSON *root) {
  const cJSON *graph = member(root, "modelTopology"), *initializer = member(root, "modelInitializer");
  const cJSON *signature = member(member(root, "userDefinedMetadata"), "signature");
  if (!signature) signature = member(root, "signature");
  uk_text first = {.arena = model->arena}, second = first, both = first;
  put_meta_graph(&first, graph, signature, NULL);
  model->container = member(initializer, "node") ? &uk_tfjs_initialized_model : &uk_tfjs_model;
  if (!model->container->has_meta_graphs) return uk_text_bytes(&first);
  put_meta_graph(&second, initializer, NULL, "initializer");
  uk_put_bytes_field(&both, TF_SAVED_MODEL_META_GRAPH, uk_text_bytes(&first));
  uk_put_bytes_field(&both, TF_SAVED_MODEL_META_GRAPH, uk_text_bytes(&second));
  return uk_text_bytes(&both);
}

static bool is_layers_model(const cJSON *root) {
  const cJSON *topology = member(root, "modelTopology");
  const char *format = cJSON_GetStringValue(member(root, "format"));
  return !member(topology, "node") && (member(topology, "model_config") || member(topology, "class_name") ||
                                       (format && strcmp(format, "layers-model") == 0));
}

typedef struct translation {
  uk_model *model;
  const cJSON *root;
  uk_bytes graphs;
} translation;

static void translate(uk_job *job, void *argument) {
  translation *self = argument;
  uk_model *model = self->model;
  model->arena->job = job;
  if (is_layers_model(self->root)) {
    uk_decline(model, "the file is a TensorFlow.js layers model, which describes Keras layers and holds no graph",
               "tf.loadLayersModel loads it. To check it here, convert the Keras model with tensorflowjs_converter "
               "--output_format=tfjs_graph_model.");
    model->unreadable.is_companion = true;
    return;
  }
  if (!cJSON_IsArray(member(member(self->root, "modelTopology"), "node")))
    uk_fail(job, UNKNOT_UNREADABLE, "it has no list of nodes at modelTopology.node");
  uk_tfjs_details *details = UK_NEW(model->arena, uk_tfjs_details, 1);
  details->generated_by = name_at(model, self->root, "generatedBy");
  details->converted_by = name_at(model, self->root, "convertedBy");
  uk_tfjs_read_manifest(model, member(self->root, "weightsManifest"), details);
  model->details = details;
  self->graphs = translate_graphs(model, self->root);
}

void uk_tfjs_recognize(uk_model *model, uk_bytes head) {
  uk_job *job = model->arena->job;
  if (!starts_object(head)) return;
  head.length = (size_t)UK_MIN(model->source.from.length, UK_FILE_HEAD_BYTES);
  head.at = uk_source_peek(&model->source, 0, head.length);
  if (!uk_tfjs_claims(head)) return;
  if (model->source.from.length > LARGEST_FILE)
    uk_refuse(job, UK_PAST_LIMIT, "the file is a TensorFlow.js model, and larger than the limit of 256 MiB");

  uk_bytes text = uk_source_load(&model->source);
  const char *end = text.at;
  errno = 0; /* the only sign that the parser ran out of memory */
  cJSON *root = cJSON_ParseWithLengthOpts(text.at, text.length, &end, false);
  if (!root && errno == ENOMEM) uk_require(job, UNKNOT_OUT_OF_MEMORY);
  uk_bytes rest = skip_spaces(uk_bytes_from(text, (size_t)(end - text.at)));
  /* The tree is cJSON's and no arena's, so the work on it is a job of its own, whose failure stops here. */
  translation self = {.model = model, .root = root};
  unknot_error error = {0};
  bool is_parsed = root && rest.length == 0;
  unknot_status status = is_parsed ? uk_run(translate, &self, &error) : UNKNOT_OK;
  model->arena->job = job;
  cJSON_Delete(root);

  if (!is_parsed) {
    decline_syntax(model, text, text.length - rest.length);
  } else if (status == UNKNOT_UNREADABLE) {
    model->container = NULL;
    uk_decline(model, uk_format(model->arena, "the file is a damaged TensorFlow.js model: %s", error.message),
               "Undo the edit that did this, or convert the model again with tensorflowjs_converter.");
  } else if (status != UNKNOT_OK) {
    uk_fail(job, status, "%s", error.message);
  } else if (model->container) {
    unknot_source graphs = model->source.from;
    graphs.bytes = self.graphs.at;
    graphs.length = self.graphs.length;
    model->source = (uk_source){0};
    uk_source_init(&model->source, model->arena, &graphs);
  }
}

void uk_tfjs_read(uk_model *model) {
  uk_tf_details details = {.is_lenient = true,
                           .has_external_weights = true,
                           .own_operators = "Prelu FusedDepthwiseConv2dNative DepthwiseConv2d Conv1D",
                           .extension = model->details};
  uk_tf_read_with(model, details);
}
