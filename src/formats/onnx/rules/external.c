/* external-data: one finding for each side file and kind of fault, with the tensors that it concerns. */
#include "formats/onnx/rules/rules.h"

/* The tensors of one location. */
typedef struct group {
  uk_diagnosis *diagnosis;
  const uk_pair *tensors; /* each one's `item` indexes `externals` */
  uint32_t count;
  const bool *is_read; /* see uk_find_read_definitions */
} group;

static const uk_external *tensor_at(const group *self, uint32_t i) {
  return &self->diagnosis->model->externals.at[self->tensors[i].item];
}

/* ONNX Runtime drops a constant that nothing reads before it looks at the data, and onnx.checker never looks. */
static bool is_loaded(const group *self, const uk_external *tensor) {
  const uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  if (diagnosis->scopes[model->scopes.at[tensor->scope].root].is_uncalled) return false;
  if (tensor->value != UK_NONE)
    return model->values.at[tensor->value].paired ||
           self->is_read[uk_definition_index(model, tensor->value | UK_VALUE_BIT)] ||
           diagnosis->scopes[tensor->scope].is_broken;
  const uk_node *node = tensor->node != UK_NONE ? &model->nodes.at[tensor->node] : NULL;
  return !node || node->role != UK_ROLE_CONSTANT || node->output_count != 1 || self->is_read[node->first_output] ||
         diagnosis->scopes[tensor->scope].is_broken;
}

static bool is_any_loaded(const group *self) {
  for (uint32_t i = 0; i < self->count; i++)
    if (is_loaded(self, tensor_at(self, i))) return true;
  return false;
}

/* A fault is an error if the target refuses it, and with another target or none, if either of these two does. */
static unknot_severity severity_of(const group *self, bool checker_refuses, bool runtime_refuses) {
  if (uk_target_is_among(self->diagnosis, UK_THE_CHECKER)) runtime_refuses = false;
  if (uk_target_is_among(self->diagnosis, UK_THE_RUNTIME)) checker_refuses = false;
  return checker_refuses || runtime_refuses ? UNKNOT_ERROR : UNKNOT_WARNING;
}

static const char unread_note[] = "Nothing reads the tensor, so onnx.checker and ONNX Runtime accept the model.";

static uk_finding *begin(const group *self, unknot_severity severity, const uk_external *first, const char *fault,
                         const char *help) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding = uk_add_finding(diagnosis, UK_CODE_EXTERNAL_DATA, severity, first->scope);
  if (!finding) return NULL;
  finding->value = first->location;
  finding->message = first->location
                         ? uk_format(diagnosis->arena, "side file %s %s", uk_quote(diagnosis, first->location), fault)
                         : fault;
  finding->help = help;
  return finding;
}

static const char *describe(const uk_diagnosis *self, const uk_external *tensor) {
  uk_arena *arena = self->arena;
  const char *detail = uk_quote(self, tensor->detail);
  switch (tensor->fault) {
  case UK_EXTERNAL_BAD_NUMBER: return uk_format(arena, "gives %s as a number", detail);
  case UK_EXTERNAL_UNKNOWN_KEY: return uk_format(arena, "has the key %s", detail);
  case UK_EXTERNAL_WRONG_LENGTH:
    return uk_format(arena, "needs %s, but gives its length as %s", uk_counted(arena, tensor->size, "byte"),
                     uk_show_name(arena, self->model, tensor->detail));
  case UK_EXTERNAL_SOUND:
    return uk_format(arena, "needs %s from offset %s", uk_counted(arena, tensor->size, "byte"),
                     uk_number(arena, tensor->offset));
  default: return "is marked as external";
  }
}

static void add_tensor(uk_diagnosis *self, uk_finding *finding, const uk_external *tensor) {
  if (!finding) return;
  finding->count++;
  const char *deed = uk_wants_site(finding) ? describe(self, tensor) : NULL;
  if (tensor->node != UK_NONE)
    uk_add_site(self, finding, tensor->node, deed ? uk_format(self->arena, "holds a tensor that %s", deed) : NULL);
  else
    uk_add_declaration(self, finding, tensor->scope,
                       deed ? uk_format(self->arena, "tensor %s %s", uk_quote(self, tensor->tensor), deed) : NULL);
}

static void check_descriptions(const group *self) {
  static const struct {
    const char *fault, *help;
  } words[] = {
      [UK_EXTERNAL_NO_LOCATION] = {"an external tensor names no side file",
                                   "Give it a \"location\", or store its data in the model."},
      [UK_EXTERNAL_OUTSIDE] = {"lies outside the model's folder",
                               "Move the file beside the model, and make the location relative, without \"..\"."},
      [UK_EXTERNAL_BAD_NUMBER] = {"is given an offset or length that is not a non-negative decimal",
                                  "ONNX Runtime refuses this. Save the model again."},
      [UK_EXTERNAL_BAD_SIZE] = {"is to hold a tensor whose shape or type gives no size in bytes",
                                "Strings cannot be external, and dimensions may not be negative or overflow."},
      [UK_EXTERNAL_WRONG_LENGTH] =
          {"is given a length that does not match the tensor's shape and type",
           "ONNX Runtime refuses this. A converter may have changed the type and not the data."},
      [UK_EXTERNAL_INLINE_TOO] = {"is to hold a tensor that has data in the model too",
                                  "Clear the data in the model, or the tensor's data_location."},
      [UK_EXTERNAL_UNKNOWN_KEY] = {"is described with an unknown key",
                                   "ONNX Runtime refuses this. The keys are location, offset, length and checksum."}};
  uk_finding *findings[UK_COUNT(words)] = {0};
  bool is_begun[UK_COUNT(words)] = {0};
  /* The checker refuses these three even in a tensor that nothing reads. */
  static const bool checker_refuses[UK_COUNT(words)] = {
      [UK_EXTERNAL_NO_LOCATION] = true, [UK_EXTERNAL_OUTSIDE] = true, [UK_EXTERNAL_INLINE_TOO] = true};
  bool runtime_refuses[UK_COUNT(words)] = {0};
  for (uint32_t i = 0; i < self->count; i++)
    runtime_refuses[tensor_at(self, i)->fault] |= is_loaded(self, tensor_at(self, i));
  runtime_refuses[UK_EXTERNAL_INLINE_TOO] = false;
  for (uint32_t i = 0; i < self->count; i++) {
    const uk_external *tensor = tensor_at(self, i);
    if (tensor->fault == UK_EXTERNAL_SOUND) continue;
    bool by_checker = checker_refuses[tensor->fault], by_runtime = runtime_refuses[tensor->fault];
    if (!is_begun[tensor->fault])
      findings[tensor->fault] =
          begin(self, severity_of(self, by_checker, by_runtime), tensor, words[tensor->fault].fault,
                by_checker || by_runtime ? words[tensor->fault].help : unread_note);
    is_begun[tensor->fault] = true;
    add_tensor(self->diagnosis, findings[tensor->fault], tensor);
  }
}

static void report_all(const group *self, unknot_severity severity, const char *fault, const char *help) {
  uk_finding *finding = begin(self, severity, tensor_at(self, 0), fault, help);
  for (uint32_t i = 0; i < self->count; i++) add_tensor(self->diagnosis, finding, tensor_at(self, i));
}

/* Offsets and sizes are below 2^63, so their sum cannot overflow. */
static uint64_t end_of(const uk_external *tensor) {
  return tensor->fault == UK_EXTERNAL_SOUND ? tensor->offset + tensor->size : 0;
}

static void check_length(const group *self, uint64_t size) {
  uk_arena *arena = self->diagnosis->arena;
  const uk_external *furthest = tensor_at(self, 0);
  for (uint32_t i = 1; i < self->count; i++)
    if (end_of(tensor_at(self, i)) > end_of(furthest)) furthest = tensor_at(self, i);
  if (end_of(furthest) <= size) return;
  const char *fault =
      uk_format(arena, "is %s too short: it has %s of %s", uk_counted(arena, end_of(furthest) - size, "byte"),
                uk_number(arena, size), uk_number(arena, end_of(furthest)));
  bool is_refused = false;
  for (uint32_t i = 0; i < self->count; i++)
    is_refused |= end_of(tensor_at(self, i)) > size && is_loaded(self, tensor_at(self, i));
  uk_finding *finding = begin(self, severity_of(self, false, is_refused), furthest, fault,
                              "Fetch the file again. It is cut off, a Git LFS pointer, or another model's.");
  if (finding)
    uk_add_note(self->diagnosis, finding,
                is_refused ? "onnx.checker accepts this. ONNX Runtime refuses it." : unread_note);
  for (uint32_t i = 0; i < self->count; i++)
    if (end_of(tensor_at(self, i)) > size) add_tensor(self->diagnosis, finding, tensor_at(self, i));
}

static bool runtime_refuses_link_out(const group *self) {
  const uk_settings *settings = &self->diagnosis->settings;
  return is_any_loaded(self) && uk_target_is_among(self->diagnosis, UK_THE_RUNTIME) && !uk_is_in_browser(settings) &&
         uk_tool_version(settings) >= UK_VERSION_NUMBER(1, 24);
}

/* The next patch learned to follow the model's own link. */
static bool runtime_refuses_cache(const group *self) {
  const uk_settings *settings = &self->diagnosis->settings;
  return runtime_refuses_link_out(self) && settings->version == UK_VERSION_NUMBER(1, 24) && settings->has_patch &&
         settings->patch < 2;
}

static void check_links(const group *self, unknot_side_file_kind kind) {
  unknot_severity severity = uk_target_is_among(self->diagnosis, UK_THE_CHECKER) ? UNKNOT_ERROR : UNKNOT_WARNING;
  if (kind == UNKNOT_SIDE_FILE_LINKED_ALONG && runtime_refuses_cache(self))
    report_all(
        self, UNKNOT_ERROR, "is a symbolic link into a cache, which ONNX Runtime 1.24.1 refuses",
        "Use ONNX Runtime 1.24.2 or later. Or, from Hugging Face, download with local_dir, which makes no links.");
  else if (kind == UNKNOT_SIDE_FILE_LINKED || kind == UNKNOT_SIDE_FILE_LINKED_ALONG)
    report_all(self, severity, "is a symbolic link, which onnx.checker 1.21 refuses",
               "Copy the file in the link's place, as 'cp -L' does. ONNX Runtime 1.24.2 follows a link only as far as "
               "the model's folder, or the one that the model's own link leads to, and this one stays there.");
  if (kind == UNKNOT_SIDE_FILE_LINKED_OUT)
    report_all(self, runtime_refuses_link_out(self) ? UNKNOT_ERROR : severity,
               "is behind a symbolic link out of the model's folder, which onnx.checker 1.21 and ONNX Runtime from "
               "1.24 refuse",
               "Copy the file in the link's place, as 'cp -L' does. From Hugging Face, download with local_dir, which "
               "makes no links.");
  if (kind == UNKNOT_SIDE_FILE_HARD_LINKED)
    report_all(self, severity, "has a second hard link, which onnx.checker 1.21 refuses",
               "ONNX Runtime 1.24 runs the model. For the checker, copy the file and move the copy in its place.");
}

/* Returns false if the file could not be looked at. */
static bool check_file(const group *self) {
  const uk_model *model = self->diagnosis->model;
  const unknot_source *source = &model->source.from;
  uk_bytes path = uk_name_bytes(model, tensor_at(self, 0)->path);
  uint64_t size = 0;
  unknot_side_file_kind kind =
      source->side_file ? source->side_file(source->context, path.at, &size) : UNKNOT_SIDE_FILE_UNKNOWN;
  if (kind == UNKNOT_SIDE_FILE_MISSING)
    report_all(self, severity_of(self, true, is_any_loaded(self)), "is missing",
               "Copy it to the model's folder, under exactly this name.");
  if (kind == UNKNOT_SIDE_FILE_OTHER)
    report_all(self, severity_of(self, true, is_any_loaded(self)), "is not a regular file",
               "Put the file with the weights in its place.");
  if (kind != UNKNOT_SIDE_FILE_UNKNOWN && kind != UNKNOT_SIDE_FILE_MISSING && kind != UNKNOT_SIDE_FILE_OTHER)
    check_length(self, size);
  check_links(self, kind);
  if (uk_bytes_find(path, "..") < path.length)
    report_all(self, uk_target_is_among(self->diagnosis, UK_THE_CHECKER) ? UNKNOT_ERROR : UNKNOT_NOTE,
               "has two dots in a row, which onnx.checker refuses",
               "ONNX Runtime runs the model. For the checker, rename the file.");
  return kind != UNKNOT_SIDE_FILE_UNKNOWN;
}

static void note_unchecked(uk_diagnosis *self, const uk_ids *paths) {
  uk_finding *finding = uk_add_finding(self, UK_CODE_EXTERNAL_DATA, UNKNOT_NOTE, 0);
  if (!finding) return;
  finding->count = paths->count;
  finding->value = paths->at[0];
  finding->message =
      paths->count == 1
          ? uk_format(self->arena, "side file %s was not checked", uk_quote(self, paths->at[0]))
          : uk_format(self->arena, "%s side files were not checked", uk_number(self->arena, paths->count));
  finding->help = "To have its external data checked too, give the model along with its side files, or by its path.";
  for (uint32_t i = 0; i < paths->count; i++)
    uk_add_declaration(self, finding, 0,
                       uk_wants_site(finding) ? uk_format(self->arena, "side file %s", uk_quote(self, paths->at[i]))
                                              : NULL);
}

static void check_external_data(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->externals.count == 0) return;
  const bool *is_read = uk_find_read_definitions(self->arena, model);
  uk_pairs tensors = {0};
  uk_ids unchecked = {0};
  for (uint32_t i = 0; i < model->externals.count; i++) {
    const uk_external *tensor = &model->externals.at[i];
    UK_PUSH(self->arena, tensors, (uk_pair){tensor->path ? tensor->path : tensor->location, i});
  }
  uk_pairs_sort(&tensors);
  for (uint32_t start = 0, end = 0; start < tensors.count; start = end) {
    end = uk_pairs_run_end(&tensors, start);
    group file = {self, &tensors.at[start], end - start, is_read};
    check_descriptions(&file);
    if (tensor_at(&file, 0)->path && !check_file(&file)) UK_PUSH(self->arena, unchecked, tensors.at[start].key);
  }
  if (unchecked.count > 0) note_unchecked(self, &unchecked);
}

const uk_rule uk_rule_external_data = {
    .name = "external-data",
    .summary = "A tensor's side file is missing, too short or wrongly described.",
    .meaning = "An ONNX tensor with external data needs a `location` inside the model's folder, which names a regular "
               "file long enough for the tensor's offset and size. unknot asks for the file's size and reads none of "
               "it. Data that does not fit is a warning if nothing reads the tensor. So is a symbolic or a hard link: "
               "onnx.checker 1.21 refuses both, and ONNX Runtime from 1.24 a link out of the folder.",
    .example = "initializer w: location \"model.onnx.data\"    # not beside model.onnx",
    .cure = "Copy the side file next to the model, under the name that the model gives it, or export the model again.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_onnx,
    .check = check_external_data,
};
