#include "model/files.h"
#include "formats/tensorflow/tensorflow.h"

static const char *const extensions[] = {".pb", ".pbtxt", ".meta", NULL};
/* In the order that TensorFlow tries them. */
static const char *const saved_model_names[] = {"saved_model.pb", "saved_model.pbtxt", "saved_model.cpb", NULL};

static const uk_folder_layout saved_model = {
    .title = "SavedModel",
    .container = "savedmodel",
    .model_names = saved_model_names,
    .parts = "variables assets assets.extra",
    .declined_name = "saved_model.cpb",
    .declined_reason = "is a SavedModel in the chunked format, which unknot does not read; save it without "
                       "experimental_image_format",
    .checksum_name = "fingerprint.pb",
    .checksum_note =
        "is unchanged, so its hashes describe the model as it was. TensorFlow does not verify them when it loads.",
    .alone_note =
        "Only the model file was written, and it loads only beside its variables and assets. To get them too, give "
        "the SavedModel's folder as the input, and a new folder as the output.",
};

static bool is_checkpoint_of(const char *model_name, uk_bytes name) {
  const char *extension = strrchr(model_name, '.');
  if (!extension) return false;
  size_t stem = (size_t)(extension - model_name);
  if (name.length < stem || memcmp(name.at, model_name, stem) != 0) return false;
  return uk_bytes_are(uk_bytes_from(name, stem), ".index") || uk_bytes_start(uk_bytes_from(name, stem), ".data-");
}

static bool is_loaded_with(const uk_container *container, const char *model_name, uk_bytes name) {
  if (strcmp(container->name, saved_model.container) == 0)
    return uk_bytes_among(name, saved_model.parts) || uk_bytes_among(name, "fingerprint.pb keras_metadata.pb");
  return strcmp(container->name, "metagraph") == 0 && is_checkpoint_of(model_name, name);
}

const uk_file_ops uk_tf_files = {.extensions = extensions, .folder = &saved_model, .is_loaded_with = is_loaded_with};
