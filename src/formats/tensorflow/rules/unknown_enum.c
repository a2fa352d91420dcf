#include "formats/tensorflow/rules/rules.h"

#include "base/suggest.h"
#include "wire/text_format.h"

static void report(uk_diagnosis *self, uk_name name, uk_span first, uint32_t count) {
  uk_model *model = self->model;
  uk_finding *finding = uk_add_finding(self, UK_CODE_UNKNOWN_ENUM, UNKNOT_WARNING, 0);
  if (!finding) return;
  finding->value = name;
  finding->count = count;
  finding->message = uk_format(self->arena, "line %u: %s is no name that TensorFlow's text format has",
                               uk_text_line(&model->source, first.start), uk_show_name(self->arena, model, name));
  uk_add_note(self, finding,
              "No TensorFlow that unknot knows can parse the file. A newer one may have added the name.");
  uk_suggestion meant = {.word = uk_name_bytes(model, name)};
  const ProtobufCEnumDescriptor *types = &uk__tf__data_type__descriptor;
  for (unsigned i = 0; !finding->is_brief && i < types->n_values; i++) uk_suggest(&meant, types->values[i].name);
  finding->help = meant.best ? uk_format(self->arena, "Did you mean %s?", meant.best)
                             : "Correct the name. Types are written as DT_FLOAT, DT_HALF, DT_INT32 and so on.";
}

static void check_enums(uk_diagnosis *self) {
  uk_model *model = self->model;
  const uk_text_index *text = model->source.text;
  if (!text) return;
  uk_pairs places = {0};
  for (uint32_t i = 0; i < text->unknown_enums.count; i++)
    UK_PUSH(self->arena, places,
            (uk_pair){uk_intern(&model->names, uk_text_at(&model->source, text->unknown_enums.at[i])), i});
  uk_pairs_sort(&places);
  for (uint32_t start = 0, end = 0; start < places.count; start = end) {
    end = uk_pairs_run_end(&places, start);
    report(self, places.at[start].key, text->unknown_enums.at[places.at[start].item], end - start);
  }
}

const uk_rule uk_rule_unknown_enum = {
    .name = "unknown-enum",
    .summary = "A text model has a name, such as that of a type, that TensorFlow does not know.",
    .meaning = "TensorFlow's text parser refuses the whole file. The name may come from a version that is newer than "
               "unknot, so this is a warning.",
    .example = "attr { key: \"T\" value { type: DT_FLOAT32 } }    # DT_FLOAT",
    .cure = "Correct the name, or load the file in the version that wrote it.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .stage = UK_STAGE_SYNTAX,
    .check = check_enums,
};
