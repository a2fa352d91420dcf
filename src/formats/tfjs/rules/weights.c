#include "findings/diagnosis.h"
#include "formats/tensorflow/side_files.h"
#include "formats/tfjs/tfjs.h"

enum { NAMED = 5 };

static const char fetch_again[] = "Copy or download the model.json and all its shards again, from one conversion.";

/* Adds the finding for the first of a kind, and a note or a count for the others. */
static void report(uk_diagnosis *self, uk_finding **finding, uk_name subject, const char *message, const char *help) {
  if (*finding) {
    if ((*finding)->count++ < NAMED) uk_add_note(self, *finding, uk_format(self->arena, "Also, %s.", message));
    return;
  }
  *finding = uk_add_finding(self, UK_CODE_WEIGHTS, UNKNOT_ERROR, 0);
  if (!*finding) return;
  (*finding)->count = 1;
  (*finding)->value = subject;
  (*finding)->message = message;
  (*finding)->help = help;
}

static void say_count(uk_diagnosis *self, uk_finding *finding, const char *noun) {
  if (finding && finding->count > 1)
    finding->message =
        uk_format(self->arena, "%s (and %s)", finding->message, uk_counted(self->arena, finding->count - 1, noun));
}

/* The size of a group's shards, or UINT64_MAX if one is not there to be measured. */
static uint64_t measure(uk_diagnosis *self, const uk_tfjs_group *group, uk_finding **finding, bool *is_unseen) {
  uint64_t total = 0;
  for (uint32_t i = 0; i < group->paths.count; i++) {
    uk_name path = group->paths.at[i];
    uk_side_file shard = uk_tf_look_at(self->arena, self->model, uk_name_bytes(self->model, path));
    bool is_pointer = shard.size != group->bytes && uk_tf_is_lfs_pointer(self->model, shard);
    *is_unseen |= shard.state == UK_FILE_UNSEEN;
    total = shard.state != UK_FILE_PRESENT || is_pointer || total == UINT64_MAX ? UINT64_MAX : total + shard.size;
    if (shard.state == UK_FILE_UNSEEN || (shard.state == UK_FILE_PRESENT && !is_pointer)) continue;
    report(self, finding, path,
           uk_format(self->arena, "shard %s %s", uk_quote(self, path),
                     is_pointer                       ? "is a Git LFS pointer, not the data"
                     : shard.state == UK_FILE_MISSING ? "is missing"
                                                      : "is not a file"),
           is_pointer ? UK_TF_LFS_HELP : fetch_again);
  }
  return total;
}

static void report_size(uk_diagnosis *self, const uk_tfjs_group *group, uint64_t size, uk_finding **finding) {
  const uk_ids *paths = &group->paths;
  const char *shards = paths->count == 0 ? "a group that lists no shard has"
                       : paths->count == 1
                           ? uk_format(self->arena, "shard %s has", uk_quote(self, paths->at[0]))
                           : uk_format(self->arena, "shards %s to %s have", uk_quote(self, paths->at[0]),
                                       uk_quote(self, paths->at[paths->count - 1]));
  bool is_first = !*finding;
  report(self, finding, paths->count ? paths->at[0] : 0,
         uk_format(self->arena, "%s %s, and the manifest's weights take %s%s", shards,
                   uk_counted(self->arena, size, "byte"), group->is_inexact ? "at least " : "",
                   uk_number(self->arena, group->bytes)),
         fetch_again);
  if (is_first && *finding)
    uk_add_note(self, *finding,
                size < group->bytes
                    ? "TensorFlow.js reports this as \"the tensor should have N values but has M\"."
                    : "TensorFlow.js says nothing, and reads every weight behind the surplus from the wrong bytes.");
}

static void check_shards(uk_diagnosis *self, const uk_tfjs_details *details) {
  enum { PADDING = 4 };
  uk_finding *absent = NULL, *violation = NULL;
  uint64_t *sizes = UK_NEW(self->arena, uint64_t, details->groups.count + 1), had = 0, needed = 0;
  bool is_unseen = false, is_exact = true;
  for (uint32_t i = 0; i < details->groups.count; i++) {
    sizes[i] = measure(self, &details->groups.at[i], &absent, &is_unseen);
    is_exact &= sizes[i] != UINT64_MAX && !details->groups.at[i].is_inexact;
    had += sizes[i];
    needed += details->groups.at[i].bytes;
  }
  say_count(self, absent, "more shard");
  if (is_unseen)
    UK_PUSH(self->arena, self->notices, "Some shards of the weights could not be looked at, and were not checked.");
  if (is_exact && had - needed < PADDING) return; /* the loader joins the shards of all groups */
  for (uint32_t i = 0; i < details->groups.count; i++) {
    const uk_tfjs_group *group = &details->groups.at[i];
    if (sizes[i] != UINT64_MAX && (sizes[i] < group->bytes || (sizes[i] > group->bytes && !group->is_inexact)))
      report_size(self, group, sizes[i], &violation);
  }
  say_count(self, violation, "more group");
}

static void report_constants(uk_diagnosis *self, const uk_ids *nodes, unknot_severity severity) {
  const uk_model *model = self->model;
  if (nodes->count == 0) return;
  uk_finding *finding = uk_add_finding(self, UK_CODE_WEIGHTS, severity, model->nodes.at[nodes->at[0]].scope);
  if (!finding) return;
  finding->count = nodes->count;
  finding->value = model->nodes.at[nodes->at[0]].name;
  finding->message =
      uk_format(self->arena, "%s has no weight in the manifest", uk_show_node_and_op(self->arena, model, nodes->at[0]));
  say_count(self, finding, "more node");
  for (uint32_t i = 0; i < UK_MIN(nodes->count, NAMED); i++) uk_add_site(self, finding, nodes->at[i], "has no value");
  finding->site_count = nodes->count;
  uk_add_note(self, finding,
              severity == UNKNOT_ERROR
                  ? "TensorFlow.js takes a Const's value only from the weight of its name, and fails when it is run."
                  : "The model's outputs do not depend on it.");
  finding->help =
      "If the node was renamed, rename its entry in weightsManifest too. Otherwise convert the model again.";
}

static void check_constants(uk_diagnosis *self, const uk_name_marks *weights) {
  const uk_model *model = self->model;
  const bool *is_needed = NULL;
  uk_ids lacking[2] = {0};
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    if (model->nodes.at[n].role != UK_ROLE_CONSTANT || uk_name_marked(weights, model->nodes.at[n].name)) continue;
    if (!is_needed) is_needed = uk_tf_find_needed(self->arena, model);
    UK_PUSH(self->arena, lacking[is_needed[n]], n);
  }
  report_constants(self, &lacking[true], UNKNOT_ERROR);
  report_constants(self, &lacking[false], UNKNOT_WARNING);
}

static void check_weights(uk_diagnosis *self) {
  const uk_tfjs_details *details = uk_tfjs_details_of(self->model);
  uk_finding *malformed = NULL;
  for (uint32_t i = 0; i < details->weights.count; i++) {
    const uk_tfjs_weight *weight = &details->weights.at[i];
    if (weight->fault)
      report(self, &malformed, weight->name,
             uk_format(self->arena, "weight %s %s", uk_quote(self, weight->name), weight->fault),
             "Correct its entry in weightsManifest, or convert the model again.");
  }
  say_count(self, malformed, "more weight");
  check_shards(self, details);
  check_constants(self, &details->places);
}

const uk_rule uk_rule_weights = {
    .name = "weights",
    .summary = "A TensorFlow.js model's weights do not fit its manifest or its graph.",
    .meaning = "A shard is missing or a Git LFS pointer, the sizes of the shards do not add up to the weights that "
               "`weightsManifest` lists, an entry there cannot be decoded, or a Const has no entry. "
               "Quantized weights count with their stored size.",
    .example = "\"paths\": [\"group1-shard1of2.bin\", \"group1-shard2of2.bin\"]    # only the first was uploaded",
    .cure = "Copy the `model.json` and all its shards again, from one conversion.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tfjs,
    .check = check_weights,
};
