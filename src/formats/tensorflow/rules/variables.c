#include "formats/tensorflow/rules/rules.h"

#include "formats/tensorflow/checkpoint.h"

static const char copy_again[] = "Copy or download the whole SavedModel again. Its variables folder belongs to it.";

static uk_finding *report(uk_diagnosis *self, unknot_severity severity, const char *location, const char *fault,
                          const char *help) {
  uk_finding *finding = uk_add_finding(self, UK_CODE_VARIABLES, severity, 0);
  if (!finding) return NULL;
  finding->value = uk_intern(&self->model->names, uk_bytes_of(location));
  finding->message = uk_format(self->arena, "%s %s", location, fault);
  finding->help = help;
  return finding;
}

static uk_side_file look_at(uk_diagnosis *self, const char *location) {
  return uk_tf_look_at(self->arena, self->model, uk_bytes_of(location));
}

bool uk_tf_is_alone(uk_diagnosis *self) {
  static const char *const parts[] = {"variables", "assets", UK_TF_VARIABLES ".index",
                                      UK_TF_VARIABLES ".data-00000-of-00001"};
  for (size_t i = 0; i < UK_COUNT(parts); i++)
    if (look_at(self, parts[i]).state != UK_FILE_MISSING) return false;
  return true;
}

static void report_missing_index(uk_diagnosis *self, uk_side_file index) {
  const uk_model *model = self->model;
  if (uk_tf_graph_of(model, 0)->has_old_checkpoint && !model->scopes.at[0].has_objects) return;
  bool is_alone = uk_tf_is_alone(self);
  bool has_state = model->scopes.at[0].has_objects || uk_tf_uses_operator(model, "Variable VariableV2 VarHandleOp");
  uk_finding *finding =
      is_alone ? report(self, self->settings.target ? UNKNOT_WARNING : UNKNOT_NOTE, "variables/",
                        "is not beside the model, so only the graph was checked",
                        "If this is the folder that will be loaded, copy the SavedModel's variables into it.")
               : report(self, has_state ? UNKNOT_ERROR : UNKNOT_WARNING, index.location,
                        index.state == UK_FILE_MISSING ? "is missing" : "is not a file", copy_again);
  if (finding)
    uk_add_note(self, finding,
                "Python's loaders fail without the index. TensorFlow Serving loads the model, and fails when a "
                "variable is first read.");
}

/* Returns what is wrong with the shard, or NULL. */
static const char *fault_of_shard(uk_diagnosis *self, uk_side_file shard, uint64_t needed, const char **help) {
  *help = copy_again;
  if (shard.state != UK_FILE_PRESENT)
    return shard.state == UK_FILE_UNSEEN ? NULL : shard.state == UK_FILE_MISSING ? "is missing" : "is not a file";
  if (shard.size != needed && uk_tf_is_lfs_pointer(self->model, shard)) {
    *help = UK_TF_LFS_HELP;
    return "is a Git LFS pointer, not the data";
  }
  if (shard.size >= needed) return NULL;
  return uk_format(self->arena, "is cut short: it has %s, and the index needs %s",
                   uk_counted(self->arena, shard.size, "byte"), uk_number(self->arena, needed));
}

static void check_shards(uk_diagnosis *self, const uk_tf_checkpoint *checkpoint) {
  enum { NAMED_SHARDS = 5 };
  uk_finding *finding = NULL;
  for (uint32_t i = 0; i < checkpoint->shard_count; i++) {
    if (checkpoint->shard_ends[i] == 0) continue;
    const char *location = uk_format(self->arena, UK_TF_VARIABLES ".data-%05u-of-%05u", i, checkpoint->shard_count),
               *help = NULL;
    const char *fault = fault_of_shard(self, look_at(self, location), checkpoint->shard_ends[i], &help);
    if (!fault) continue;
    if (!finding)
      finding = report(self, UNKNOT_ERROR, location, fault, help);
    else if (finding->count < NAMED_SHARDS)
      uk_add_note(self, finding, uk_format(self->arena, "%s %s.", location, fault));
    if (finding) finding->count++;
  }
  if (finding && finding->count > 1)
    finding->message = uk_format(self->arena, "%s (and %s at fault)", finding->message,
                                 uk_counted(self->arena, finding->count - 1, "more shard"));
}

static void check_variables(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->container != &uk_tf_saved_model ||
      !(uk_tf_graph_of(model, 0)->has_saver || model->scopes.at[0].has_objects))
    return;
  uk_side_file index = look_at(self, UK_TF_VARIABLES ".index");
  if (index.state == UK_FILE_MISSING || index.state == UK_FILE_NOT_REGULAR) {
    report_missing_index(self, index);
    return;
  }
  const uk_tf_checkpoint *checkpoint =
      index.state == UK_FILE_PRESENT ? uk_tf_read_checkpoint(self->arena, model, index) : NULL;
  if (checkpoint && checkpoint->is_read)
    check_shards(self, checkpoint);
  else if (uk_tf_is_lfs_pointer(model, index))
    report(self, UNKNOT_ERROR, index.location, "is a Git LFS pointer, not the index", UK_TF_LFS_HELP);
  else if (checkpoint && checkpoint->damage)
    report(self, UNKNOT_ERROR, index.location, uk_format(self->arena, "is damaged: %s", checkpoint->damage),
           copy_again);
  else
    UK_PUSH(self->arena, self->notices, "The variables were not checked, since their index could not be read.");
}

const uk_rule uk_rule_variables = {
    .name = "variables",
    .summary = "A SavedModel's variables are missing, cut short or damaged.",
    .meaning = "`variables/variables.index` says which shards there are and how long each is. It or a shard is missing "
               "or a Git LFS pointer, the index is damaged, or a shard is shorter than it says. "
               "A `saved_model.pb` that lies alone, with no such folder, gets a note, or with a target a warning.",
    .example = "saved_model.pb\n"
               "variables/variables.index    # and no variables.data-00000-of-00001",
    .cure = "Copy or download the whole folder again. In a Git repository, run `git lfs pull`.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_tensorflow,
    .check = check_variables,
};
