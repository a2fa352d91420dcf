- id: unknot
  name: unknot check
  description: Checks ONNX and TensorFlow models.
  language: python
  entry: unknot check --force-exclude
  files: (?i)\.(onnx|pb|pbtxt|meta|json)$
  require_serial: true
- id: unknot-fix
  name: unknot fix
  description: Applies the repairs that cannot change what a model computes.
  language: python
  entry: unknot fix --in-place --force-exclude
  files: (?i)\.(onnx|pb|pbtxt|meta)$
  require_serial: true
