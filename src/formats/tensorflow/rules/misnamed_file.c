/* A graph that was put in place as a SavedModel's file, usually in the hope that a server will take it. */
#include "formats/tensorflow/rules/rules.h"

static bool is_given_as_folder(const unknot_source *source) {
  const char *path = source->name ? source->name : source->file_name, *slash = strrchr(path, '/');
  return strcmp(slash ? slash + 1 : path, source->file_name) != 0;
}

void uk_check_tf_file_name(uk_diagnosis *self) {
  const uk_model *model = self->model;
  const unknot_source *source = &model->source.from;
  bool is_frozen = model->container == &uk_tf_graph_def;
  if (!source->file_name || (!is_frozen && model->container != &uk_tf_meta_graph) ||
      !uk_bytes_among(uk_bytes_of(source->file_name), "saved_model.pb saved_model.pbtxt"))
    return;
  /* Code that parses the file itself loads it under any name. */
  bool is_refused = is_given_as_folder(source) || self->settings.target == UNKNOT_TARGET_TENSORFLOW;
  uk_finding *finding = uk_add_finding(self, UK_CODE_MALFORMED, is_refused ? UNKNOT_ERROR : UNKNOT_WARNING, 0);
  if (!finding) return;
  finding->value = uk_intern(&self->model->names, uk_bytes_of(source->file_name));
  finding->message = uk_format(self->arena, "%s holds %s, not a SavedModel", source->file_name,
                               is_frozen ? "a GraphDef, such as a frozen graph" : "a MetaGraphDef");
  uk_add_note(self, finding,
              "tf.saved_model.load and TensorFlow Serving find no meta graph in it, and report that as a missing tag.");
  finding->help = "Renaming a graph does not make it a SavedModel. Import it and save it with "
                  "tf.compat.v1.saved_model.simple_save, or give it another name and load it as the graph that it is.";
}
