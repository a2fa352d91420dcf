// The page's examples: small ONNX models that are made here, and TensorFlow graphs from the test fixtures.
import fs from "node:fs";
import proto from "onnx-proto";

const [FLOAT, INT64, BOOL, FLOAT16] = [1, 7, 9, 10];
const Attribute = { int: 2, graph: 5 };

/** @type {(name: string, elemType: number, dims: (number | string)[]) => object} */
const typed = (name, elemType, dims) => ({
  name,
  type: {
    tensorType: {
      elemType,
      shape: { dim: dims.map((size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size })) },
    },
  },
});

/** @type {(name: string, dataType: number, dims: number[]) => object} */
const zeros = (name, dataType, dims) => ({
  name,
  dataType,
  dims,
  rawData: new Uint8Array(dims.reduce((a, b) => a * b, dataType === FLOAT ? 4 : 2)),
});

/** @type {(opType: string, name: string, input: string[], output: string, more?: object) => object} */
const node = (opType, name, input, output, more = {}) => ({ opType, name, input, output: [output], ...more });

/** @type {(line: number, code: string, file?: string) => object} */
const madeBy = (line, code, file = "decoder.py") => ({
  docString: `File "${file}", line ${line}, in step\n    ${code}\n`,
});

/** @param {object} graph */
function model(graph, version = 17, irVersion = 8) {
  const bytes = proto.onnx.ModelProto.encode({ irVersion, opsetImport: [{ version }], graph }).finish();
  return Buffer.from(bytes).toString("base64");
}

/** A rewrite made `recur` read the new state in place of the one that the loop carries. */
function decoder() {
  const body = {
    name: "step",
    input: [typed("i", INT64, []), typed("go", BOOL, []), typed("state", FLOAT, [1, 4])],
    output: [typed("go_on", BOOL, []), typed("new_state", FLOAT, [1, 4])],
    node: [
      node("Identity", "keep_going", ["go"], "go_on"),
      node("MatMul", "project", ["state", "w_in"], "projected", madeBy(40, "p = state @ self.w_in")),
      node("MatMul", "recur", ["new_state", "w_state"], "recurrent", madeBy(41, "r = state @ self.w_state")),
      node("Add", "mix", ["projected", "recurrent"], "mixed", madeBy(42, "mixed = p + r")),
      node("Tanh", "squash", ["mixed"], "new_state", madeBy(43, "state = torch.tanh(mixed)")),
    ],
  };
  return model({
    name: "decoder",
    input: [typed("steps", INT64, []), typed("start", FLOAT, [1, 4])],
    output: [typed("scores", FLOAT, [1, 4])],
    initializer: [zeros("w_in", FLOAT, [4, 4]), zeros("w_state", FLOAT, [4, 4])],
    node: [
      node("Loop", "decode", ["steps", "", "start"], "last_state", {
        attribute: [{ name: "body", type: Attribute.graph, g: body }],
      }),
      node("Softmax", "score", ["last_state"], "scores"),
    ],
  });
}

/** A float16 converter appended its casts to the list of nodes. */
function halfPrecision() {
  const to = (/** @type {number} */ i) => ({ attribute: [{ name: "to", type: Attribute.int, i }] });
  return model({
    name: "classifier",
    input: [typed("image", FLOAT, [1, 3, 8, 8])],
    output: [typed("probabilities", FLOAT, [1, 4, 1, 1])],
    initializer: [zeros("kernel", FLOAT16, [4, 3, 3, 3])],
    node: [
      node("Conv", "conv", ["image_fp16", "kernel"], "features"),
      node("Relu", "relu", ["features"], "activations"),
      node("GlobalAveragePool", "pool", ["activations"], "pooled"),
      node("Sigmoid", "sigmoid", ["pooled"], "probabilities_fp16"),
      node("Cast", "graph_input_cast0", ["image"], "image_fp16", to(FLOAT16)),
      node("Cast", "graph_output_cast0", ["probabilities_fp16"], "probabilities", to(FLOAT)),
    ],
  });
}

/** A float16 converter missed one constant. */
function missedConstant() {
  const line = (/** @type {number} */ number, /** @type {string} */ code) => madeBy(number, code, "norm.py");
  return model({
    name: "norm",
    input: [typed("x", FLOAT16, ["batch", 16])],
    output: [typed("y", FLOAT16, ["batch", 8])],
    initializer: [
      zeros("weight", FLOAT16, [16, 8]),
      zeros("bias", FLOAT16, [8]),
      zeros("gain", FLOAT16, [8]),
      zeros("floor", FLOAT, []),
    ],
    node: [
      node("Gemm", "dense", ["x", "weight", "bias"], "hidden", line(40, "h = self.dense(x)")),
      node("Mul", "scale", ["hidden", "gain"], "scaled", line(41, "h = h * self.gain")),
      node("Add", "add_floor", ["scaled", "floor"], "shifted", line(42, "h = h + self.floor")),
      node("Relu", "relu", ["shifted"], "y", line(43, "return torch.relu(h)")),
    ],
  });
}

/** An exporter traced one example, and kept its batch size in a Reshape. */
function builtInBatch() {
  return model({
    name: "head",
    input: [typed("image", FLOAT, ["batch", 3, 8, 8])],
    output: [typed("scores", FLOAT, ["batch", 10])],
    initializer: [
      zeros("kernel", FLOAT, [4, 3, 5, 5]),
      { name: "flat_shape", dataType: INT64, dims: [2], int64Data: [1, 64] },
      zeros("weight", FLOAT, [64, 10]),
    ],
    node: [
      node("Conv", "conv", ["image", "kernel"], "features"),
      node("Relu", "relu", ["features"], "activations"),
      node(
        "Reshape",
        "flatten",
        ["activations", "flat_shape"],
        "flat",
        madeBy(27, "x = x.view(len(x), 64)", "head.py"),
      ),
      node("MatMul", "classify", ["flat", "weight"], "scores"),
    ],
  });
}

/** CUDA in ONNX Runtime 1.22 has Resize only up to opset 18. */
function upscaler() {
  const graph = {
    name: "upscaler",
    input: [typed("image", FLOAT, ["batch", 3, 8, 8])],
    output: [typed("larger", FLOAT, ["batch", 3, 16, 16])],
    initializer: [
      zeros("widen", FLOAT, [4, 3, 1, 1]),
      { name: "scales", dataType: FLOAT, dims: [4], floatData: [1, 1, 2, 2] },
      zeros("narrow", FLOAT, [3, 4, 1, 1]),
    ],
    node: [
      node("Conv", "encode", ["image", "widen"], "features"),
      node("Resize", "upsample", ["features", "", "scales"], "enlarged"),
      node("Conv", "decode", ["enlarged", "narrow"], "larger"),
    ],
  };
  return model(graph, 20, 9);
}

/** @param {string} path */
const encoded = (path) => fs.readFileSync(new URL(`../${path}`, import.meta.url)).toString("base64");
/** @param {string} name */
const fixture = (name) => encoded(`tests/fixtures/${name}`);

const STAGES = ["00_input.pb", "01_constant_folding.pb", "02_dependency_optimizer.pb", "03_placement.pb"];

/** @type {(x: number, y?: number) => string} */
const dot = (x, y = 28) => `M${x - 5} ${y}a5 5 0 1 0 10 0a5 5 0 1 0-10 0`;
const CHAIN = `${dot(20)}${dot(48)}${dot(76)}M25 28h18M53 28h18`;
const WAY_BACK = "M76 21C76 5 20 5 20 20M17 16l3 5l4.5-4";

/** @type {import("./src/ui/examples.js").Example[]} */
export const examples = [
  {
    title: "A constant that float16 missed",
    format: "ONNX",
    sketch: [`${dot(20, 33)}${dot(48, 33)}${dot(76, 33)}M25 33h18M53 33h18`, `${dot(30, 10)}M33 14l11 14`],
    files: { "norm_fp16.onnx": missedConstant() },
  },
  {
    title: "A built-in batch size",
    format: "ONNX",
    sketch: [`M8 10h20v6H8zM8 19h20v6H8zM8 28h20v6H8zM32 22h12${dot(50, 22)}M55 22h9`, "M68 19h20v6H68z"],
    files: { "head.onnx": builtInBatch() },
  },
  {
    title: "A mask that is too short",
    format: "ONNX",
    sketch: [
      "M8 8h80v10H8zM24 8v10M40 8v10M56 8v10M72 8v10",
      "M8 26h16v10H8zM30 31h4M40 31h4M50 31h4M60 31h4M70 31h4M80 31h4",
    ],
    preset: { sizes: { dims: { seq: 1, past: 31, total: 1 } } },
    files: { "decoder_with_cache.onnx": encoded("examples/decoder.onnx") },
  },
  {
    title: "A node that leaves the GPU",
    format: "ONNX",
    sketch: [`${dot(16, 12)}${dot(80, 12)}M4 23h88`, `${dot(48, 34)}M21 15l22 16M53 31l22-16`],
    preset: { tool: { target: "onnxruntime@1.22", provider: "cuda" } },
    files: { "upscaler.onnx": upscaler() },
  },
  {
    title: "A cycle hidden in a Loop body",
    format: "ONNX",
    sketch: [`${CHAIN}M12 2h72a6 6 0 0 1 6 6v28a6 6 0 0 1-6 6H12a6 6 0 0 1-6-6V8a6 6 0 0 1 6-6`, WAY_BACK],
    files: { "decoder.onnx": decoder() },
  },
  {
    title: "Casts that are out of order",
    format: "ONNX",
    sketch: [`${dot(20)}${dot(48)}M25 28h18`, dot(76) + WAY_BACK],
    files: { "classifier_fp16.onnx": halfPrecision() },
  },
  {
    title: "A control cycle",
    format: "TensorFlow",
    sketch: [CHAIN, "M76 21l-1.5-4M70 13l-5-2M59 9.7l-6-.6M46 9l-6 .5M34 10.7l-5 2M23 15l-3 6"],
    files: { "control_cycle.pb": fixture("tensorflow/control_cycle.pb") },
  },
  {
    title: "A legal while loop",
    format: "TensorFlow",
    sketch: [`${CHAIN}M4 28h11M81 28h11`, WAY_BACK],
    isSound: true,
    files: { "while_loop.pb": fixture("tensorflow/while_loop.pb") },
  },
  {
    title: "An optimizer that breaks it",
    format: "Four stages",
    preset: { tab: "timeline" },
    sketch: [`${dot(12, 22)}${dot(36, 22)}${dot(84, 22)}M17 22h14M41 22h12M67 22h12`, "M55.5 17.5l9 9M64.5 17.5l-9 9"],
    files: Object.fromEntries(STAGES.map((name) => [name, fixture(`pipelines/pipeline_stale_control/${name}`)])),
  },
];
