// Generated from src/ by `./dev generate`. Do not edit.

/** The tools that a model can be checked for. Their versions are listed newest first. */
export const TARGETS = [
  {"name": "onnx", "title": "onnx.checker", "versions": ["1.22", "1.21", "1.20", "1.19", "1.18", "1.17", "1.16"]},
  {"name": "onnxruntime", "title": "ONNX Runtime", "versions": ["1.31", "1.30", "1.29", "1.27", "1.26", "1.25", "1.24", "1.23", "1.22", "1.21", "1.20", "1.19", "1.18", "1.17", "1.16", "1.15", "1.14"]},
  {"name": "onnxruntime-node", "title": "onnxruntime-node", "versions": ["1.31", "1.30", "1.29", "1.27", "1.26", "1.25", "1.24", "1.23", "1.22", "1.21", "1.20", "1.19", "1.18", "1.17", "1.16", "1.15", "1.14"]},
  {"name": "onnxruntime-web", "title": "onnxruntime-web", "versions": ["1.31", "1.30", "1.29", "1.27", "1.26", "1.25", "1.24", "1.23", "1.22", "1.21", "1.20", "1.19", "1.18", "1.17", "1.16", "1.15", "1.14"]},
  {"name": "onnxruntime-web/webgpu", "title": "onnxruntime-web/webgpu", "versions": ["1.31", "1.30", "1.29", "1.27", "1.26", "1.25", "1.24", "1.23", "1.22", "1.21", "1.20", "1.19", "1.18", "1.17"]},
  {"name": "tensorflow", "title": "TensorFlow", "versions": ["2.19", "1.14", "1.10"]},
  {"name": "tensorrt", "title": "TensorRT", "versions": []},
  {"name": "tfjs", "title": "TensorFlow.js", "versions": []},
  {"name": "transformers.js", "title": "transformers.js", "versions": ["4.3", "4.2", "4.1", "4.0", "3.8", "3.7", "3.6", "3.5", "3.4", "3.3", "3.2", "3.1", "3.0", "2.17"]},
];
