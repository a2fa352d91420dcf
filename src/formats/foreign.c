/* Files that people take for a model, and what to tell them. */
#include "formats/sniff.h"
#include "model/files.h"
#include "wire/text_format.h"

#define MAGIC(offset, text)                                                                                            \
  offset, { text, sizeof(text) - 1 }

static const char unpack[] = "Unpack it, and check the model inside.";
static const char as_utf8[] = "Save it as UTF-8, which is all that TensorFlow reads. PowerShell's > writes UTF-16, and "
                              "destroys a binary model: export that again straight to a file.";

static const struct {
  size_t offset;
  uk_bytes magic;
  const char *message, *help;
} signatures[] = {
    {MAGIC(0, "version https://git-lfs"), "the file is a Git LFS pointer, not the model itself",
     "Run `git lfs install` and `git lfs pull` in its repository, or download the file from its raw link."},
    {MAGIC(0, "\x89HDF\r\n\x1a\n"), "the file is HDF5, as Keras writes for a .h5 model or its weights",
     "Load it in Keras and export a SavedModel with model.export(), or convert it to ONNX with tf2onnx."},
    {MAGIC(0, "GGUF"), "the file is GGUF, which holds weights for llama.cpp but no graph",
     "Run it with a GGUF runtime, or export the original model to ONNX."},
    {MAGIC(4, "TFL3"), "the file is a TensorFlow Lite (LiteRT) model, which unknot does not read",
     "Check the SavedModel or GraphDef that it was converted from."},
    {MAGIC(4, "ORTM"), "the file is in ONNX Runtime's own .ort format, which unknot does not read",
     "Check the .onnx file that it was converted from."},
    {MAGIC(0, "ftrt"), "the file is a built TensorRT engine, which holds no graph that can be checked",
     "Check the .onnx file that it was built from."},
    {MAGIC(0, "\x93NUMPY"), "the file is a NumPy array, not a model", "Check the model that takes it."},
    {MAGIC(0, "\x80\x02\x8a\x0a"), "the file is a PyTorch checkpoint in the old pickle format",
     "Load it in PyTorch and export it with torch.onnx.export()."},
    {MAGIC(0, "\x1f\x8b"), "the file is compressed with gzip",
     "Unpack it with gunzip, or tar -xf if it is an archive."},
    {MAGIC(0, "\xfd"
              "7zXZ"),
     "the file is compressed with xz", unpack},
    {MAGIC(0, "\x28\xb5\x2f\xfd"), "the file is compressed with Zstandard", unpack},
    {MAGIC(0, "BZh9"), "the file is compressed with bzip2", unpack},
    {MAGIC(257, "ustar\0"), "the file is a tar archive", unpack},
    {MAGIC(257, "ustar  \0"), "the file is a tar archive", unpack},
    {MAGIC(0, "\xff\xfe"), "the file is UTF-16 text", as_utf8},
    {MAGIC(0, "\xfe\xff"), "the file is UTF-16 text", as_utf8},
};

static bool contains(uk_bytes bytes, const char *needle) { return uk_bytes_find(bytes, needle) < bytes.length; }

static bool starts_in_any_case(uk_bytes bytes, const char *lower) {
  for (size_t i = 0; lower[i]; i++)
    if (i == bytes.length || uk_lower(bytes.at[i]) != lower[i]) return false;
  return true;
}

static void decline_zip(uk_model *model, uk_bytes head) {
  if (contains(head, ".pkl") || contains(head, "/data/"))
    uk_decline(model, "the file is a PyTorch zip archive, as torch.save() writes, not an exported graph",
               "Load it in PyTorch and export it with torch.onnx.export().");
  else
    uk_decline(model, "the file is a zip archive, such as a .keras file or a PyTorch checkpoint",
               "Unpack it if it holds a model; otherwise load it in its framework and export ONNX or a SavedModel.");
}

/* Eight bytes give the length of the JSON object after them. */
static bool is_safetensors(uk_bytes head) {
  return head.length > 10 && memcmp(head.at + 4, "\0\0\0\0{", 5) == 0 && (head.at[9] == '"' || uk_is_space(head.at[9]));
}

static bool sniff_markup(uk_model *model, uk_bytes head) {
  if (uk_bytes_start(head, UK_BYTE_ORDER_MARK)) head = uk_bytes_from(head, strlen(UK_BYTE_ORDER_MARK));
  while (head.length > 0 && uk_is_space(head.at[0])) head = uk_bytes_from(head, 1);
  if (starts_in_any_case(head, "<!doctype") || starts_in_any_case(head, "<html"))
    uk_decline(model, "the file is a web page (HTML), not a model",
               "The link led to a page about the file, or to a sign-in. Use the raw link: on Hugging Face /resolve/ "
               "in place of /blob/, on GitHub \"Download raw file\".");
  else if (starts_in_any_case(head, "<?xml"))
    uk_decline(model, "the file is XML: an OpenVINO model, or a server's error page saved by a download",
               "Open it in an editor to see which. unknot reads the ONNX or TensorFlow model that it came from.");
  return model->unreadable.message != NULL;
}

/* The offset past the comment, the string or the word at `at`, or else past one character. */
static size_t skip_token(uk_bytes text, size_t at) {
  char first = text.at[at++];
  if (first == '#' || first == '"' || first == '\'') {
    while (at < text.length && text.at[at] != '\n' && (first == '#' || text.at[at] != first))
      at += 1 + (first != '#' && text.at[at] == '\\');
    return UK_MIN(at + 1, text.length);
  }
  while (uk_is_letter(first) && at < text.length && (uk_is_letter(text.at[at]) || text.at[at] == '_')) at++;
  return at;
}

/* MediaPipe's text has nodes too, but with fields that TensorFlow's have not. A long comment usually comes first. */
static bool is_mediapipe(uk_source *source) {
  uk_bytes text = {.length = (size_t)UK_MIN(source->from.length, UK_FILE_HEAD_BYTES)};
  text.at = uk_source_peek(source, 0, text.length);
  for (size_t at = 0, end = 0; at < text.length; at = end) {
    end = skip_token(text, at);
    uk_bytes word = {text.at + at, end - at};
    if (uk_bytes_among(word, "op op_type ir_version")) return false;
    if (uk_bytes_among(word, "calculator input_stream output_stream input_side_packet output_side_packet")) return true;
  }
  return false;
}

bool uk_sniff_companion_text(uk_model *model, uk_bytes head) {
  if (contains(head, "fileFormatVersion:") && contains(head, "guid:"))
    uk_decline(model, "the file is Unity's description of an asset, not a MetaGraphDef",
               "Check the model beside it, which has the same name without .meta.");
  else if (is_mediapipe(&model->source))
    uk_decline(model, "the file is a MediaPipe graph of calculators, not a TensorFlow graph",
               "Check the models that it runs, in the form that they were converted from.");
  return model->unreadable.is_companion = model->unreadable.message != NULL;
}

bool uk_sniff_foreign(uk_model *model, uk_bytes head) {
  for (size_t i = 0; i < UK_COUNT(signatures); i++) {
    uk_bytes magic = signatures[i].magic;
    if (head.length < signatures[i].offset + magic.length ||
        memcmp(head.at + signatures[i].offset, magic.at, magic.length) != 0)
      continue;
    uk_decline(model, signatures[i].message, signatures[i].help);
    return true;
  }
  if (uk_bytes_start(head, "PK\x03\x04"))
    decline_zip(model, head);
  else if (is_safetensors(head))
    uk_decline(model, "the file is safetensors, which holds weights but no graph",
               "Load the weights into their model and export that, for example with torch.onnx.export() or Optimum.");
  return model->unreadable.message || sniff_markup(model, head);
}
