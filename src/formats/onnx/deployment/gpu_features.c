/* What a WebGPU device must offer beyond the defaults. */
#include "formats/onnx/deployment/deployment.h"

static void note_float16(uk_diagnosis *self) {
  uk_finding *finding = uk_add_finding(self, UK_CODE_GPU_FEATURE, UNKNOT_NOTE, 0);
  if (!finding) return;
  finding->message = "the model computes in float16 on the GPU, which needs a device with the feature shader-f16";
  uk_add_note(self, finding, "On another device the session is created, and its first run fails.");
  finding->help = "Test adapter.features.has(\"shader-f16\"), and load a float32 model where it is false.";
}

static void note_buffer(uk_diagnosis *self, const uk_onnx_placement *placement) {
  uk_finding *finding =
      uk_add_finding(self, UK_CODE_GPU_FEATURE, UNKNOT_NOTE, self->model->nodes.at[placement->largest_node].scope);
  if (!finding) return;
  const char *bytes = uk_number(self->arena, placement->largest_bytes);
  finding->message =
      uk_format(self->arena, "one tensor on the GPU takes %s bytes, and WebGPU promises bindings of only 128 MiB%s",
                bytes, placement->largest_bytes > UK_WEBGPU_BUFFER_BYTES ? " and buffers of only 256 MiB" : "");
  uk_add_site(self, finding, placement->largest_node, "reads or makes it");
  uk_add_note(self, finding, "ONNX Runtime asks for the highest limits that the device has.");
  finding->help =
      "Test adapter.limits.maxStorageBufferBindingSize and maxBufferSize, or quantize or split that tensor.";
}

static void check_features(uk_diagnosis *self) {
  const uk_onnx_placement *placement =
      self->settings.provider == UK_PROVIDER_WEBGPU ? uk_onnx_placement_of(self) : NULL;
  if (placement && placement->uses_float16) note_float16(self);
  if (placement && placement->largest_bytes > UK_WEBGPU_BINDING_BYTES) note_buffer(self, placement);
}

const uk_rule uk_rule_gpu_feature = {
    .name = "gpu-feature",
    .summary = "The model needs more of a WebGPU device than every device has.",
    .meaning = "float16 needs the optional feature `shader-f16`. A tensor past 128 MiB needs a higher "
               "`maxStorageBufferBindingSize` than the default, and one past 256 MiB a higher `maxBufferSize`. Only "
               "tensors whose size the file decides are measured. It is looked for only with `--provider webgpu`.",
    .example = "y = MatMul(x, w)    # both are float16",
    .cure = "Ask the adapter before you choose the model, and keep a float32 or a smaller one for the other devices.",
    .level = UNKNOT_LEVEL_TYPES,
    .format = &uk_onnx,
    .check = check_features,
};
