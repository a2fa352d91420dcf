#include "files/side_files.h"

#include "check/facts.h"
#include "files/file.h"
#include "files/message.h"
#include "files/tree.h"
#include "report/amend.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { COMPARE_BYTES = 1 << 18 };

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

/* Whether TensorFlow loads `name` along with the file `model_name` in the same folder. */
static bool is_tensorflow_side_file(const char *format, const char *model_name, const char *name) {
  if (strcmp(format, "savedmodel") == 0)
    return strcmp(name, "variables") == 0 || starts_with(name, "assets") || strcmp(name, "fingerprint.pb") == 0 ||
           strcmp(name, "keras_metadata.pb") == 0;
  const char *extension = strrchr(model_name, '.');
  if (strcmp(format, "metagraph") != 0 || !extension) return false;
  size_t stem = (size_t)(extension - model_name);
  return strncmp(name, model_name, stem) == 0 &&
         (strcmp(name + stem, ".index") == 0 || starts_with(name + stem, ".data-"));
}

/* Sets `found` if `target` is one of a TensorFlow model's side files. Returns 0 or ENOMEM. */
static int find_tensorflow_side_file(const unknot_model *model, const unknot_file *file, const uk_path_info *target,
                                     bool *found) {
  uk_paths entries = {0};
  int failure = uk_paths_add_entries(&entries, file->folder);
  for (size_t i = 0; failure != ENOMEM && i < entries.count; i++) {
    const char *path = entries.items[i];
    if (!is_tensorflow_side_file(uk_model_format_name(model), uk_path_name(file->path), uk_path_name(path))) continue;
    uk_tree tree;
    failure = uk_tree_list(path, &tree);
    for (size_t j = 0; j < tree.paths.count; j++) *found |= uk_path_is(tree.paths.items[j], target);
    uk_tree_free(&tree);
  }
  uk_paths_free(&entries);
  return failure == ENOMEM ? ENOMEM : 0;
}

/* The same for external data. */
static int find_external_data(const unknot_model *model, const unknot_file *file, const uk_path_info *target,
                              bool *found) {
  size_t count;
  const char *const *locations = uk_model_side_files(model, &count);
  for (size_t i = 0; i < count; i++) {
    char *path = uk_path_join(file->folder, locations[i]);
    if (!path) return ENOMEM;
    *found |= uk_path_is(path, target);
    free(path);
  }
  return 0;
}

unknot_status uk_protect_side_files(const unknot_model *model, const unknot_file *file, const char *output,
                                    unknot_error *error) {
  size_t count;
  const char *const *locations = uk_model_side_files(model, &count);
  bool found = false;
  for (size_t i = 0; i < count; i++) found |= strcmp(locations[i], uk_path_name(output)) == 0;
  uk_path_info target;
  if (file && file->folder && uk_host_stat(output, true, &target) == 0) {
    bool is_onnx = strcmp(uk_model_format_name(model), "onnx") == 0;
    if ((is_onnx ? find_external_data : find_tensorflow_side_file)(model, file, &target, &found))
      return uk_memory_fail(error);
  }
  if (!found) return UNKNOT_OK;
  return uk_path_fail(error, UNKNOT_INVALID_ARGUMENT, "%s is a side file of the model; choose another output", output);
}

typedef enum standing { OWN, ABSENT, FOREIGN, UNVERIFIED, STANDING_COUNT } standing;

static standing compare_content(const unknot_file *a, const unknot_file *b) {
  char *bytes = malloc(2 * (size_t)COMPARE_BYTES);
  standing result = bytes ? OWN : UNVERIFIED;
  for (uint64_t offset = 0; result == OWN && offset < a->info.size; offset += COMPARE_BYTES) {
    size_t length = a->info.size - offset < COMPARE_BYTES ? (size_t)(a->info.size - offset) : COMPARE_BYTES;
    if (uk_read_exactly(a->handle, offset, bytes, length) || uk_read_exactly(b->handle, offset, bytes + length, length))
      result = UNVERIFIED;
    else if (memcmp(bytes, bytes + length, length) != 0)
      result = FOREIGN;
  }
  free(bytes);
  return result;
}

/* How `present` stands to the source's file `own`, which is NULL if unknown. Two trainings of a model give weights of
 * one size, so only their bytes can tell a copy from a stranger. */
static standing judge(const char *own, const char *present) {
  uk_path_info own_info, info;
  if (uk_host_stat(present, true, &info) != 0) return ABSENT;
  if (!own || uk_host_stat(own, true, &own_info) != 0 || own_info.kind != UK_PATH_FILE) return UNVERIFIED;
  if (uk_same_file(&own_info, &info)) return OWN;
  if (info.kind != UK_PATH_FILE || info.size != own_info.size) return FOREIGN;
  unknot_file *a = NULL, *b = NULL;
  bool opened = unknot_file_open(own, &a, NULL) == UNKNOT_OK && unknot_file_open(present, &b, NULL) == UNKNOT_OK;
  standing result = opened ? compare_content(a, b) : UNVERIFIED;
  unknot_file_close(a);
  unknot_file_close(b);
  return result;
}

static char *join_with_commas(const uk_paths *paths) {
  size_t size = 1;
  for (size_t i = 0; i < paths->count; i++) size += strlen(paths->items[i]) + 2;
  char *text = calloc(size, 1), *end = text;
  for (size_t i = 0; text && i < paths->count; i++) end = stpcpy(stpcpy(end, i ? ", " : ""), paths->items[i]);
  return text;
}

static const char *shown_folder(const char *folder, const char *if_unknown) {
  return !folder ? if_unknown : *folder ? folder : "./";
}

static bool tell(unknot_report *report, standing kind, const uk_paths *locations, const char *from, const char *to) {
  static const char *const fields[] = {
      [ABSENT] = "side_files_to_bring", [FOREIGN] = "side_files_foreign", [UNVERIFIED] = "side_files_unverified"};
  if (locations->count == 0) return !locations->out_of_memory;
  char *names = join_with_commas(locations);
  bool told = names && !locations->out_of_memory;
  for (size_t i = 0; told && i < locations->count; i++)
    told = uk_report_append_field(report, fields[kind], locations->items[i]) == UNKNOT_OK;
  from = shown_folder(from, "the source's folder");
  to = shown_folder(to, "the written model's folder");
  if (told && kind == ABSENT)
    told = uk_path_notice(report, UNKNOT_NOTE, "The model needs its external data. Bring from %s to %s: %s", from, to,
                          names);
  if (told && kind == FOREIGN)
    told = uk_path_notice(report, UNKNOT_WARNING,
                          "THE MODEL WOULD RUN ON THE WRONG WEIGHTS. External data in %s has the right name but is not "
                          "the source's own. Write to another folder, or replace from %s: %s",
                          to, from, names);
  if (told && kind == UNVERIFIED)
    told = uk_path_notice(report, UNKNOT_WARNING,
                          "External data in %s could not be compared with the source's own. If it differs, the model "
                          "runs on the wrong weights: %s",
                          to, names);
  free(names);
  return told;
}

bool uk_report_external_data(const unknot_model *model, const unknot_file *source, const char *output,
                             unknot_report *report) {
  size_t count;
  const char *const *locations = uk_model_side_files(model, &count);
  const char *from = source ? source->folder : NULL;
  char *to = output ? uk_path_folder(output) : NULL;
  bool told = to || !output;
  /* In the source's own folder nothing has changed, and a missing file is already a finding. */
  uk_path_info folder;
  if (from && to && uk_host_stat(shown_folder(from, NULL), true, &folder) == 0 && uk_path_is(to, &folder)) count = 0;

  uk_paths by_standing[STANDING_COUNT] = {{0}};
  for (size_t i = 0; told && i < count; i++) {
    char *own = from ? uk_path_join(from, locations[i]) : NULL;
    char *present = to ? uk_path_join(to, locations[i]) : NULL;
    told = (own || !from) && (present || !to);
    if (told) uk_paths_add(&by_standing[present ? judge(own, present) : ABSENT], strdup(locations[i]));
    free(own);
    free(present);
  }
  for (standing kind = ABSENT; told && kind < STANDING_COUNT; kind++)
    told = tell(report, kind, &by_standing[kind], from, to);
  for (standing kind = OWN; kind < STANDING_COUNT; kind++) uk_paths_free(&by_standing[kind]);
  free(to);
  return told;
}
