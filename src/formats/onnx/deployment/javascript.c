/* What the npm packages of ONNX Runtime ask of a model, beyond its kernels. */
#include "formats/onnx/operators/support.h"
#include "infer/infer.h"

enum { SHOWN_FILES = 8, FIRST_WITH_SIDE_FILES = 17 };
#define WASM_MEMORY_BYTES ((uint64_t)4 << 30)

static bool holds_map(uk_type type) {
  while (uk_type_has_item(type) && type.kind != UK_MAP) type = *type.item;
  return type.kind == UK_MAP;
}

static const char *help_for(const uk_model *model, const uk_value *value, uk_type type) {
  uint32_t producer =
      value->kind == UK_VALUE_OUTPUT && value->definition != UK_NONE ? uk_producer(model, value->definition) : UK_NONE;
  if (producer != UK_NONE && uk_name_is(model, model->nodes.at[producer].op, "ZipMap"))
    return "Export the classifier with options={\"zipmap\": False}, which returns the probabilities as a tensor. Or "
           "name only the other outputs in session.run.";
  return uk_type_has_item(type) ? "Export the model with tensors as its inputs and outputs."
                                : "Give it a type that JavaScript has, such as float32, with a Cast inside the model.";
}

/* With a sequence, or a type that JavaScript has but cannot be given back, the session is still created, and the runs
 * that need no such value work. */
static bool is_refused(const uk_onnx_state *state, uk_type type) {
  if (uk_type_has_item(type)) return holds_map(type);
  return !uk_onnx_stands_in(state) && !(uk_onnx_javascript_elements(&state->runtime, false) >> type.element & 1);
}

static void check_terminals(uk_diagnosis *self) {
  const uk_onnx_state *state = uk_format_state(self->inference);
  uk_arena *arena = self->arena;
  UK_EACH_VALUE(v, &self->model->scopes.at[0]) {
    const uk_value *value = &self->model->values.at[v];
    uk_type type = {0};
    if (!uk_onnx_is_beyond_javascript(arena, self, &state->runtime, v, &type)) continue;
    bool is_error = is_refused(state, type), is_output = value->kind == UK_VALUE_OUTPUT;
    uk_finding *finding = uk_add_finding(self, UK_CODE_JS_IO_TYPE, is_error ? UNKNOT_ERROR : UNKNOT_WARNING, 0);
    if (!finding) continue;
    const char *place =
        uk_format(arena, "%s %s", is_output ? "output" : "input", uk_show_name(arena, self->model, value->name));
    finding->value = value->name;
    finding->message = uk_format(arena, "the %s is %s, which run() cannot %s in %s", place,
                                 uk_onnx_show_plain(arena, uk_onnx_plain(type)), is_output ? "return" : "be fed",
                                 uk_onnx_show_runtime(arena, &state->runtime));
    finding->help = help_for(self->model, value, type);
    uk_add_declaration(self, finding, 0, place);
  }
}

/* As a JavaScript string that is safe to show. */
static void put_literal(uk_text *text, uk_bytes bytes) {
  uk_put(text, "\"");
  for (size_t start = 0, end = 0; start < bytes.length; start = ++end) {
    while (end < bytes.length && bytes.at[end] != '"' && bytes.at[end] != '\\') end++;
    uk_put_escaped(text, (uk_bytes){bytes.at + start, end - start});
    if (end < bytes.length) uk_print(text, "\\%c", bytes.at[end]);
  }
  uk_put(text, "\"");
}

static const char *show_option(uk_diagnosis *self, const uk_ids *locations) {
  uk_text text = {.arena = self->arena};
  uk_put(&text, "{externalData: [");
  for (uint32_t i = 0; i < UK_MIN(locations->count, SHOWN_FILES); i++) {
    uk_put(&text, i ? ", {path: " : "{path: ");
    put_literal(&text, uk_name_bytes(self->model, locations->at[i]));
    uk_put(&text, ", data: ");
    put_literal(&text, uk_name_bytes(self->model, locations->at[i]));
    uk_put(&text, "}");
  }
  uk_put(&text, locations->count > SHOWN_FILES ? ", …]}" : "]}");
  return uk_text_string(&text);
}

static uk_ids locations_of(uk_diagnosis *self) {
  uk_ids locations = {0};
  uk_name_marks seen = {.arena = self->arena};
  for (uint32_t i = 0; i < self->model->externals.count; i++) {
    uk_name location = self->model->externals.at[i].location;
    if (!location || uk_name_marked(&seen, location)) continue;
    uk_name_mark(&seen, location, 1);
    UK_PUSH(self->arena, locations, location);
  }
  return locations;
}

static void check_side_files(uk_diagnosis *self) {
  uk_ids locations = uk_is_in_browser(&self->settings) ? locations_of(self) : (uk_ids){0};
  if (locations.count == 0) return;
  const uk_onnx_runtime *runtime = &((const uk_onnx_state *)uk_format_state(self->inference))->runtime;
  bool can_take = runtime->release->minor >= FIRST_WITH_SIDE_FILES;
  uk_finding *finding = uk_add_finding(self, UK_CODE_JS_EXTERNAL_DATA, can_take ? UNKNOT_WARNING : UNKNOT_ERROR, 0);
  if (!finding) return;
  finding->message = uk_format(
      self->arena, "the model has weights in %s, which %s %s", uk_counted(self->arena, locations.count, "side file"),
      uk_onnx_show_runtime(self->arena, runtime), can_take ? "does not look for by itself" : "cannot load");
  finding->help =
      can_take ? uk_format(self->arena, "Create the session with %s, where each data is the file's URL, or its bytes.",
                           show_option(self, &locations))
               : "Use onnxruntime-web 1.17 or later, or save the model with its weights inside.";
  if (can_take && self->settings.named == UNKNOT_TARGET_TRANSFORMERS_JS)
    uk_add_note(
        self, finding,
        "transformers.js takes that under session_options, or finds MODEL.onnx_data with use_external_data_format.");
}

static void report_size(uk_diagnosis *self, const char *message, const char *help) {
  uk_finding *finding = uk_add_finding(self, UK_CODE_JS_SIZE, UNKNOT_ERROR, 0);
  if (finding) finding->message = message, finding->help = help;
}

static void check_sizes(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (!uk_is_in_browser(&self->settings)) return;
  uint64_t outside = 0, end = 0;
  uk_name longest = 0;
  for (uint32_t i = 0; i < model->externals.count; i++) {
    const uk_external *tensor = &model->externals.at[i];
    if (tensor->fault != UK_EXTERNAL_SOUND) continue;
    outside += UK_MIN(tensor->size, 2 * WASM_MEMORY_BYTES);
    if (tensor->offset + tensor->size > end) end = tensor->offset + tensor->size, longest = tensor->location;
  }
  /* The file is copied into the memory, and parsed there. A side file's weights go straight to their provider. */
  uint64_t needed = 2 * model->source.from.length + (self->settings.provider ? 0 : outside);
  if (needed > WASM_MEMORY_BYTES)
    report_size(self,
                uk_format(self->arena,
                          "loading the model takes at least %s bytes, and WebAssembly's memory holds 4 GiB",
                          uk_number(self->arena, needed)),
                "Quantize the model, or keep its weights in side files and run it on WebGPU.");
  else if (end >= WASM_MEMORY_BYTES)
    report_size(self,
                uk_format(self->arena,
                          "the side file %s has %s bytes, and WebAssembly reads only the first 4 GiB of one",
                          uk_quote(self, longest), uk_number(self->arena, end)),
                "Split the weights over several files.");
}

const uk_rule uk_rule_js_io_type = {
    .name = "js-io-type",
    .summary = "An input or output has a type that JavaScript cannot feed or read.",
    .meaning =
        "onnxruntime-web and onnxruntime-node take and return only tensors, and not of every element type. A map "
        "or a tensor of such a type is an error, and a sequence a warning. scikit-learn's classifiers return a "
        "sequence of maps unless they are told otherwise.",
    .example = "output_probability = ZipMap(probabilities)    # sequence<map<int64,float32>>",
    .cure = "Export the model with tensors of a common type as its inputs and outputs.",
    .level = UNKNOT_LEVEL_TYPES,
    .format = &uk_onnx,
    .check = check_terminals,
};

const uk_rule uk_rule_js_external_data = {
    .name = "js-external-data",
    .summary = "ONNX Runtime Web must be handed the model's side files.",
    .meaning = "A browser has no folder in which to look for them. Unless each is given in the session option "
               "`externalData`, under the name that the model has for it, the session fails with \"Module.MountedFiles "
               "is not available\". Before 1.17 there is no such option.",
    .example = "initializer { name: \"w\" external_data { key: \"location\" value: \"model.onnx_data\" } }",
    .cure = "Pass the option as the finding prints it.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_onnx,
    .check = check_side_files,
};

const uk_rule uk_rule_js_size = {
    .name = "js-size",
    .summary = "The model is too large for a browser.",
    .meaning = "WebAssembly's memory holds 4 GiB. The model's own file is there twice while it loads, and with the CPU "
               "provider so are all the weights of its side files, once. No tensor may end past the first 4 GiB of its "
               "side file. What a run needs besides is not counted.",
    .example = "model.onnx_data    # 5 GB of float32 weights",
    .cure = "Quantize the model, split its side files, or run it on WebGPU.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_onnx,
    .check = check_sizes,
};
