#include "formats/tensorflow/rules/rules.h"

static void check_signatures(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->container != &uk_tf_saved_model || self->settings.target != UNKNOT_TARGET_TENSORFLOW) return;
  for (uint32_t v = 0; v < model->values.count; v++)
    if (uk_tf_is_served(model, v)) return;
  uk_finding *finding = uk_add_finding(self, UK_CODE_NO_SIGNATURE, UNKNOT_WARNING, 0);
  if (!finding) return;
  finding->message = "the SavedModel has no signature, so nothing says what it takes and gives";
  uk_add_note(self, finding,
              "It loads, but signatures[\"serving_default\"] raises a KeyError, and TensorFlow Serving and the "
              "converters have nothing to run.");
  finding->help =
      "Save it again with tf.saved_model.save(model, path, signatures=...), or with Keras's model.export(path).";
}

const uk_rule uk_rule_no_signature = {
    .name = "no-signature",
    .summary = "A SavedModel has no signature.",
    .meaning = "A signature names the inputs and outputs of one way to run the model. Without one, only Python code "
               "that knows the "
               "saved objects can call it. This is looked for with `--target tensorflow`.",
    .example = "tf.saved_model.save(module, path)    # and no method of it has an input_signature",
    .cure = "Save the model again with `signatures=`.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_tensorflow,
    .check = check_signatures,
};
