#include "formats/tensorflow/rules/rules.h"

#include "formats/tensorflow/side_files.h"

typedef struct search {
  uk_diagnosis *diagnosis;
  uk_name_marks seen;
  uk_finding *finding;
} search;

static void check_file(search *self, uk_bytes filename) {
  enum { NAMED_FILES = 5 };
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_model *model = diagnosis->model;
  uk_text path = {.arena = diagnosis->arena};
  uk_put(&path, "assets/");
  uk_append(&path, filename);
  uk_name name = uk_intern(&model->names, uk_text_bytes(&path));
  if (filename.length == 0 || uk_name_mark(&self->seen, name, 1)) return;
  if (uk_tf_look_at(diagnosis->arena, model, uk_text_bytes(&path)).state != UK_FILE_MISSING) return;
  const char *shown = uk_show_name(diagnosis->arena, model, name);
  if (self->finding) {
    if (self->finding->count++ < NAMED_FILES)
      uk_add_note(diagnosis, self->finding, uk_format(diagnosis->arena, "%s is missing too.", shown));
    return;
  }
  bool is_read = uk_tf_uses_operator(model, "InitializeTableFromTextFile InitializeTableFromTextFileV2 ReadFile");
  unknot_severity severity = is_read ? UNKNOT_ERROR : UNKNOT_WARNING;
  if (uk_tf_is_alone(diagnosis)) severity = is_read ? UNKNOT_WARNING : UNKNOT_NOTE;
  uk_finding *finding = self->finding = uk_add_finding(diagnosis, UK_CODE_ASSETS, severity, 0);
  if (!finding) return;
  finding->count = 1;
  finding->value = name;
  finding->message = uk_format(diagnosis->arena, "%s is missing", shown);
  finding->help = "Copy or download the whole SavedModel again. Its assets folder belongs to it.";
  if (!is_read)
    uk_add_note(diagnosis, finding, "No node that unknot knows reads a file, so the model may run without it.");
}

/* An Any holds an AssetFileDef as binary bytes, even in text, or there spelled out under the name of its type. */
static void check_any(search *self, uk_cursor any) {
  uk_arena *arena = self->diagnosis->arena;
  for (uk_field field; uk_next(&any, &field);) {
    if (any.source->text && uk_field_may_be_message(any.source, &field)) {
      check_file(self,
                 uk_find_bytes(uk_open(any.source, &field, &uk__tf__asset_file_def__descriptor), TF_ASSET_FILENAME));
    } else if (field.tag == TF_ANY_VALUE) {
      uk_bytes bytes = uk_bytes_copy(arena, uk_field_bytes(any.source, &field));
      uk_source source = {0};
      uk_source_init(&source, arena,
                     &(unknot_source){.struct_size = sizeof(unknot_source), .bytes = bytes.at, .length = bytes.length});
      check_file(self, uk_find_bytes((uk_cursor){.source = &source, .end = bytes.length}, TF_ASSET_FILENAME));
    }
  }
}

/* TensorFlow 1 lists the assets in a collection. */
static void check_collection(search *self, uk_cursor entry) {
  uk_field value, list, field;
  if (!uk_bytes_are(uk_find_bytes(entry, TF_MAP_KEY), "saved_model_assets") ||
      !uk_find_last(entry, TF_MAP_VALUE, &value))
    return;
  uk_cursor collection = uk_enter(&entry, &value);
  if (!uk_find_last(collection, TF_COLLECTION_ANY_LIST, &list)) return;
  for (uk_cursor items = uk_enter(&collection, &list); uk_next(&items, &field);)
    if (field.tag == TF_ANY_LIST_VALUE) check_any(self, uk_open(items.source, &field, &uk__tf__any__descriptor));
}

static void check_assets(uk_diagnosis *diagnosis) {
  uk_model *model = diagnosis->model;
  if (model->container != &uk_tf_saved_model) return;
  search self = {.diagnosis = diagnosis, .seen.arena = diagnosis->arena};
  for (uint32_t s = 0; s < uk_tf_details_of(model)->graphs.count; s++) {
    uk_cursor meta = uk_parts_of(model, s).holder;
    for (uk_field field; uk_next(&meta, &field);) {
      if (field.tag == TF_META_ASSET) check_file(&self, uk_find_bytes(uk_enter(&meta, &field), TF_ASSET_FILENAME));
      if (field.tag == TF_META_COLLECTION) check_collection(&self, uk_enter(&meta, &field));
    }
  }
  if (self.finding && self.finding->count > 1)
    self.finding->message = uk_format(diagnosis->arena, "%s (and %s)", self.finding->message,
                                      uk_counted(diagnosis->arena, self.finding->count - 1, "more asset"));
}

const uk_rule uk_rule_assets = {
    .name = "assets",
    .summary = "A file that a SavedModel lists as an asset is missing.",
    .meaning = "Vocabularies and the like lie in `assets/`, and tables are filled from them when the model loads. It "
               "is less severe if no node reads a file, or if the `saved_model.pb` lies alone.",
    .example = "asset_file_def { filename: \"vocab.txt\" }    # and no assets/vocab.txt",
    .cure = "Copy or download the whole folder again.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_tensorflow,
    .check = check_assets,
};
