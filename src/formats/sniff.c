/* Protobuf files carry no signature, so they are told apart by the shape of their top-level fields. */
#include "formats/sniff.h"

#include "formats/onnx/onnx.h"
#include "formats/tensorflow/tensorflow.h"
#include "wire/text_format.h"

enum { HEAD = 4096, LONGEST_OP = 1024 };

static const char formats_read[] =
    "unknot reads ONNX models, TensorFlow GraphDefs, MetaGraphDefs and SavedModels, and TensorFlow.js graph models.";
static const char ask_for_saved_model[] = "Check the saved_model.pb beside it, or the whole folder.";

static void decline_companion(uk_model *model, const char *message, const char *help) {
  uk_decline(model, message, help);
  model->unreadable.is_companion = true;
}

/* The bytes that are being guessed at may be anything, so here a field that does not parse only ends its message. */
typedef struct guess {
  uk_cursor cursor;
  uk_field field;
  bool found;
} guess;

static void step(uk_job *job, void *argument) {
  (void)job;
  guess *self = argument;
  self->found = uk_next(&self->cursor, &self->field);
}

static bool next_guess(guess *self) { return uk_try(self->cursor.source->arena->job, step, self) && self->found; }

static guess inside(uk_source *source, const uk_field *field) {
  return (guess){.cursor = uk_open(source, field, NULL)};
}

static bool is_op(uk_source *source, const uk_field *field) {
  if (field->value.end - field->value.start > LONGEST_OP) return false;
  uk_bytes op = uk_field_bytes(source, field);
  for (size_t i = 0; i < op.length; i++)
    if (op.at[i] <= ' ' || op.at[i] > '~') return false;
  return op.length > 0;
}

static bool is_node(uk_source *source, const uk_field *message) {
  bool has_name = false, has_op = false;
  for (guess node = inside(source, message); !(has_name && has_op) && next_guess(&node);) {
    has_name |= node.field.tag == TF_NODE_NAME;
    has_op |= node.field.tag == TF_NODE_OP && is_op(source, &node.field);
  }
  return has_name && has_op;
}

/* Whether there is a node under `field`, along a path of tags that ends with 0. */
static bool holds_node(uk_source *source, const uk_field *field, const uint32_t *path) {
  if (!*path) return is_node(source, field);
  for (guess inner = inside(source, field); next_guess(&inner);)
    if (inner.field.tag == *path && holds_node(source, &inner.field, path + 1)) return true;
  return false;
}

static bool is_keras_entry(uk_source *source, const uk_field *field) {
  for (guess entry = inside(source, field); next_guess(&entry);)
    if (entry.field.tag == UK_LENGTH(3) && entry.field.value.end - entry.field.value.start >= 4)
      return memcmp(uk_source_peek(source, entry.field.value.start, 4), "root", 4) == 0;
  return false;
}

/* Sets of the top-level field numbers below 64 that were seen with each wire type. */
typedef struct outline {
  uint64_t varints, lengths, others;
  bool complete; /* the scan reached the end of the file */
  bool has_keras_entry;
  const uk_container *format; /* if a node gave it away */
  uint64_t stop;              /* where an incomplete scan ended */
} outline;

#define BIT(number) ((uint64_t)1 << (number))

static const uk_container *format_by_nodes(uk_source *source, const uk_field *field) {
  if (field->tag == TF_GRAPH_NODE && is_node(source, field)) return &uk_tf_graph_def;
  if (field->tag != UK_LENGTH(2)) return NULL;
  if (holds_node(source, field, (const uint32_t[]){TF_GRAPH_NODE, 0})) return &uk_tf_meta_graph;
  if (holds_node(source, field, (const uint32_t[]){TF_META_GRAPH, TF_GRAPH_NODE, 0})) return &uk_tf_saved_model;
  return holds_node(source, field, (const uint32_t[]){TF_LIBRARY_FUNCTION, TF_FUNCTION_NODE, 0})
             ? &uk_tf_graph_def
             : NULL; /* a library with no main graph */
}

static outline scan(uk_source *source) {
  outline seen = {0};
  guess top = {.cursor = uk_open_file(source, NULL)};
  while (!seen.format && next_guess(&top)) {
    uint32_t wire = uk_field_wire(&top.field);
    uint64_t *set = wire == UK_WIRE_VARINT ? &seen.varints : wire == UK_WIRE_LENGTH ? &seen.lengths : &seen.others;
    bool is_first = seen.stop == 0;
    *set |= BIT(UK_MIN(uk_field_number(&top.field), 63));
    seen.stop = top.cursor.at;
    if (seen.varints & BIT(2)) continue; /* a tensor, whose fields may be any bytes */
    seen.format = format_by_nodes(source, &top.field);
    if (is_first && top.field.tag == UK_LENGTH(1)) seen.has_keras_entry = is_keras_entry(source, &top.field);
  }
  seen.complete = seen.stop == source->from.length;
  return seen;
}

/* The format of a file whose scan stopped early, if what it has so far is how such a file begins. */
static const uk_container *format_of_fragment(uk_source *source, const outline *seen) {
  const uint64_t onnx_header = BIT(2) | BIT(3) | BIT(4) | BIT(6) | BIT(8) | BIT(14) | BIT(20) | BIT(25);
  if (seen->others || seen->varints & ~(BIT(1) | BIT(5)) || seen->lengths & ~(onnx_header | BIT(1))) return NULL;
  size_t available = (size_t)UK_MIN(source->from.length - seen->stop, 16), after_length = 1;
  const unsigned char *next = (const unsigned char *)uk_source_peek(source, seen->stop, available);
  while (after_length < available && next[after_length++] > 0x7f) continue;
  bool begins_with_field_1 = after_length < available && next[after_length] == UK_LENGTH(1);
  if (seen->varints & BIT(1))
    return next[0] == TF_SAVED_MODEL_META_GRAPH && begins_with_field_1 ? &uk_tf_saved_model : &uk_onnx_model;
  if (!begins_with_field_1) return NULL;
  if (next[0] == TF_META_GRAPH) return &uk_tf_meta_graph;
  return next[0] == TF_GRAPH_NODE ? &uk_tf_graph_def : NULL;
}

static void sniff_binary(uk_model *model) {
  const uint64_t graph_fields = BIT(1) | BIT(2) | BIT(4) | BIT(5);
  outline seen = scan(&model->source);
  if (seen.format) {
    model->container = seen.format;
  } else if (seen.varints & BIT(2) && seen.complete) {
    if (seen.varints & (BIT(3) | BIT(4)))
      decline_companion(model, "the file is a SavedModel's fingerprint, which holds only hashes", ask_for_saved_model);
    else
      decline_companion(model, "the file is a lone tensor (an ONNX TensorProto), such as a test's input or output",
                        "Check the model that it belongs to, usually model.onnx one folder up.");
  } else if (seen.lengths & BIT(7) && !(seen.lengths & BIT(1)) && (seen.complete || seen.varints & BIT(1))) {
    model->container = &uk_onnx_model;
  } else if (seen.has_keras_entry && seen.lengths == BIT(1) && !seen.varints) {
    decline_companion(model, "the file is Keras metadata, which describes layers but holds no graph",
                      ask_for_saved_model);
  } else if (!seen.complete) {
    model->container = format_of_fragment(&model->source, &seen); /* its reader will say where it breaks off */
  } else if (seen.lengths & BIT(4) && !(seen.lengths & ~graph_fields) && !(seen.varints & ~BIT(3)) && !seen.others) {
    model->container = &uk_tf_graph_def; /* versions, and no node that has both a name and an op */
  } else if (seen.varints & BIT(1) && !(seen.lengths & BIT(1))) {
    uk_decline(model, "the file starts like an ONNX model or a SavedModel, but holds no graph",
               "It may have been cut short, or saved before its graph was set. Download or export it again.");
  }
  if (!model->container && !model->unreadable.message)
    uk_decline(model, "the file is in no format that unknot knows: it may be raw weights, encrypted or damaged",
               formats_read);
}

static const uk_container *format_by_name(uk_bytes name) {
  if (uk_bytes_among(name, "node library versions")) return &uk_tf_graph_def;
  if (uk_bytes_among(name, "meta_info_def graph_def")) return &uk_tf_meta_graph;
  if (uk_bytes_among(name, "saved_model_schema_version meta_graphs")) return &uk_tf_saved_model;
  return uk_bytes_among(name, "ir_version opset_import") ? &uk_onnx_model : NULL;
}

/* Whether any line starts with the top-level field of a graph file. Tells a broken graph from other text. */
static bool mentions_graph(uk_bytes head) {
  for (size_t at = 0, end = 0; at < head.length; at = end + 1) {
    while (at < head.length && (uk_is_space(head.at[at]) || (unsigned char)head.at[at] > 0x7f)) at++;
    for (end = at; end < head.length && (uk_is_letter(head.at[end]) || head.at[end] == '_');) end++;
    if (format_by_name((uk_bytes){head.at + at, end - at})) return true;
    while (end < head.length && head.at[end] != '\n' && head.at[end] != '\r') end++;
  }
  return false;
}

static void name_text(uk_job *job, void *argument) {
  uk_model *model = argument;
  uk_text_begin(&model->source);
  uk_cursor cursor = uk_open_file(&model->source, NULL);
  uk_bytes first = {0};
  for (uk_field field; !model->container && uk_next(&cursor, &field);) {
    if (!first.length) first = uk_text_at(&model->source, cursor.name);
    model->container = format_by_name(uk_text_at(&model->source, cursor.name));
  }
  (void)job;
  if (model->container == &uk_onnx_model)
    uk_decline(model, "the file is an ONNX model in protobuf's text format, which runtimes do not load",
               "Convert it with onnx.save(onnx.load(path, format=\"textproto\"), \"model.onnx\").");
  else if (!model->container && !first.length)
    decline_companion(model, "the file is empty but for spaces and comments", formats_read);
  else if (!model->container)
    decline_companion(
        model,
        uk_format(model->arena,
                  "the file is protobuf text that starts with \"%s\": a label map or a configuration, not a graph",
                  uk_show(model->arena, first)),
        "A graph's text starts with node, graph_def or meta_graphs. Check the model beside this file.");
}

static void sniff_text(uk_model *model, uk_bytes head) {
  uk_job *job = model->arena->job;
  bool is_graph = mentions_graph(head), is_json = head.at[0] == '{' || head.at[0] == '[';
  if ((!is_json && uk_sniff_companion_text(model, head)) || uk_try(job, name_text, model)) return;
  if (is_graph) {
    model->format = &uk_tensorflow;
    uk_refuse(job, job->cause, "%s", job->error.message);
  }
  uk_decline(model,
             is_json ? "the file is JSON, such as a configuration or a server's error message"
                     : uk_format(model->arena, "the file is text, but not a graph in protobuf's text format (%s)",
                                 job->error.message),
             formats_read);
}

static bool is_text(uk_bytes head) {
  for (size_t i = 0; i < head.length; i++)
    if ((unsigned char)head.at[i] < ' ' && !uk_is_space(head.at[i])) return false;
  return true;
}

void uk_sniff(uk_model *model) {
  size_t length = (size_t)UK_MIN(model->source.from.length, HEAD);
  if (length == 0) {
    uk_decline(model, "the file is empty",
               "The export or the download failed. Check for a full disk, and try it again.");
    return;
  }
  uk_bytes head = {uk_source_peek(&model->source, 0, length), length};
  if (uk_sniff_foreign(model, head)) return;
  for (const uk_format_ops *const *format = uk_formats; *format; format++) {
    if (!(*format)->recognize) continue;
    (*format)->recognize(model, head);
    if (model->container || model->unreadable.message) return;
    head.at = uk_source_peek(&model->source, 0, length);
  }
  if (is_text(head))
    sniff_text(model, head);
  else
    sniff_binary(model);
}
