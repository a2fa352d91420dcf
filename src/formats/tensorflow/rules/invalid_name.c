#include "formats/tensorflow/rules/rules.h"

static void report_name(uk_diagnosis *self, uint32_t node) {
  uk_name name = self->model->nodes.at[node].name;
  uk_finding *finding = uk_add_finding(self, UK_CODE_INVALID_NAME, UNKNOT_ERROR, self->model->nodes.at[node].scope);
  if (!finding) return;
  finding->value = name;
  finding->message =
      name ? uk_format(self->arena, "%s is not a valid node name", uk_quote(self, name)) : "a node has no name";
  finding->help = "A name starts with a letter, a digit or a dot, and goes on with those, '_', '/' and '-'. Rename the "
                  "node with its readers.";
  uk_add_site(self, finding, node, uk_format(self->arena, "is node #%u", uk_node_index(self->model, node)));
  if (uk_bytes_start(uk_name_bytes(self->model, name), "_"))
    uk_add_note(self, finding,
                "TensorFlow's runtime gives such names to nodes of its own, so its dumps hold them. Its importer "
                "refuses them.");
}

static void note_dump(uk_diagnosis *self, uint32_t node) {
  uk_finding *finding =
      uk_add_finding(self, UK_CODE_INVALID_NAME, uk_tf_severity_in_dump(self), self->model->nodes.at[node].scope);
  if (!finding) return;
  finding->value = self->model->nodes.at[node].name;
  finding->message = uk_format(
      self->arena, "this is a dump of TensorFlow's runtime, whose own names, such as %s, the importer refuses",
      uk_quote(self, finding->value));
  finding->help = "A dump is for reading. To import it, rename the nodes that start with '_'.";
  uk_add_site(self, finding, node, "is the first such node");
}

static void check_names(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (uk_tf_details_of(model)->is_lenient) return;
  enum { UNSETTLED, DUMP, NO_DUMP } file = UNSETTLED;
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    uk_bytes name = uk_name_bytes(model, model->nodes.at[n].name);
    if (uk_tf_is_valid_name(name, model->scopes.at[model->nodes.at[n].scope].kind == UK_SCOPE_FUNCTION)) continue;
    bool is_internal = uk_tf_is_valid_name(name, true);
    if (is_internal && file == UNSETTLED) {
      file = uk_tf_is_dump(model) ? DUMP : NO_DUMP;
      if (file == DUMP) note_dump(self, n);
    }
    if (!is_internal || file == NO_DUMP) report_name(self, n);
  }
}

const uk_rule uk_rule_invalid_name = {
    .name = "invalid-name",
    .summary = "A node's name has a form that TensorFlow refuses.",
    .meaning = "A name starts with a letter, a digit or a dot, and goes on with those, `_`, `/` and `-`. Several such "
               "names may be joined by `>`. A leading `_` is allowed in a function, and is only noted in a dump of the "
               "runtime.",
    .example = "node { name: \"final output\" }    # a space",
    .cure = "Rename the node, and every input that reads it.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .stage = UK_STAGE_SYNTAX,
    .check = check_names,
};
