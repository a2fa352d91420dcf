// --weights and diff on TensorFlow's constants and TensorFlow.js's shards. tests/interop/test_values.py has ONNX.
import assert from "node:assert/strict";
import { fixture, scenario } from "./support.mjs";

const floats = (...numbers) => Buffer.from(new Float32Array(numbers).buffer);
const escaped = (bytes) => Array.from(bytes, (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
const codes = (report) => report.findings.map(({ severity, code }) => `${severity} ${code}`);

function constant(name, type, dims, data) {
  const shape = `tensor_shape { ${dims.map((size) => `dim { size: ${size} }`).join(" ")} }`;
  return `node { name: "${name}" op: "Const" attr { key: "dtype" value { type: ${type} } }
    attr { key: "value" value { tensor { dtype: ${type} ${shape} ${data} } } } }`;
}
const node = (name, op, type, ...inputs) =>
  `node { name: "${name}" op: "${op}" ${inputs.map((input) => `input: "${input}"`).join(" ")}
    attr { key: "${op === "Placeholder" ? "dtype" : "T"}" value { type: ${type} } } }`;
const product = (dims, data) =>
  node("x", "Placeholder", "DT_FLOAT") +
  constant("w", "DT_FLOAT", dims, data) +
  node("y", "MatMul", "DT_FLOAT", "x", "w");

scenario("a TensorFlow constant is read however it is written", (box) => {
  const numbers = [1, 2, ...Array(30).fill(Number.NaN)];
  box.write({
    "raw.pbtxt": product([4, 8], `tensor_content: "${escaped(floats(...numbers))}"`),
    "list.pbtxt": product([4, 8], `float_val: [${numbers.join(", ").toLowerCase()}]`),
    "short.pbtxt": product([4, 8], "float_val: 1 float_val: 2 float_val: nan"),
    "zeros.pbtxt": product([4, 8], ""),
  });
  for (const name of ["raw.pbtxt", "list.pbtxt", "short.pbtxt"]) {
    assert.deepEqual(codes(box.json("check", name).report), []);
    assert.match(
      box.run("check", name, "--weights").stdout,
      /"w" holds 30 NaNs, the first at \[0,2\], so y \(MatMul\)/,
    );
    assert.equal(box.json("diff", "raw.pbtxt", name).report.result, "identical");
  }
  const [{ data }] = box.json("diff", "zeros.pbtxt", "short.pbtxt").report.graphs[0].changed_nodes;
  assert.deepEqual(data, { elements: 32, differing: 32, first: 0, not_finite: 30, largest_difference: 2 });
});

scenario("one number that fills a huge constant is not read again and again", (box) => {
  const dims = [2 ** 25, 2 ** 25];
  box.write({ "a.pbtxt": product(dims, "float_val: 3"), "b.pbtxt": product(dims, "float_val: [3, 4]") });
  const [{ elements, min, max }] = box.json("info", "b.pbtxt", "--weights").report.tensors;
  assert.deepEqual([elements, min, max], [2 ** 50, 3, 4]);
  assert.equal(box.json("diff", "a.pbtxt", "b.pbtxt").report.graphs[0].changed_nodes[0].data.differing, 2 ** 50 - 1);
});

scenario("TensorFlow's operators draw the same warnings", (box) => {
  const normalized = (bits) =>
    [
      node("x", "Placeholder", "DT_HALF"),
      constant("eps", "DT_HALF", [], `half_val: ${bits}`),
      node("floor", "Maximum", "DT_HALF", "x", "eps"),
      node("scale", "Rsqrt", "DT_HALF", "floor"),
      node("y", "Mul", "DT_HALF", "x", "scale"),
    ].join("\n");
  box.write({ "zero.pbtxt": normalized(0), "tiny.pbtxt": normalized(1) });
  assert.deepEqual(codes(box.json("check", "zero.pbtxt").report), ["warning zero-epsilon"]);
  assert.deepEqual(codes(box.json("check", "tiny.pbtxt").report), []);
  assert.match(box.run("diff", "tiny.pbtxt", "zero.pbtxt").stdout, /float16\[\] = 5.96046e-08 became float16\[\] = 0/);
});

scenario("a SavedModel is not called identical, since its variables are not read", (box) => {
  const variable = `node { name: "v" op: "VariableV2" attr { key: "dtype" value { type: DT_FLOAT } }
    attr { key: "shape" value { shape { } } } }`;
  box.write({ "m/saved_model.pbtxt": `saved_model_schema_version: 1 meta_graphs { graph_def { ${variable} } }` });
  const { report, status } = box.json("diff", "m", "m");
  assert.deepEqual([report.result, status], ["same-graph", 0]);
  assert.match(report.not_compared, /variables/);
});

/** A model whose weights are given as [entry of the manifest, bytes], in shards of 1,001 bytes. */
function web(folder, weights) {
  const types = { float32: "DT_FLOAT", string: "DT_STRING" };
  const node = weights.map(([{ name, dtype, shape }]) => {
    const tensor = { dtype: types[dtype], tensorShape: { dim: shape.map((size) => ({ size: String(size) })) } };
    return { name, op: "Const", attr: { dtype: { type: types[dtype] }, value: { tensor } } };
  });
  node.push({ name: "y", op: "MatMul", input: ["w", "w"], attr: { T: { type: "DT_FLOAT" } } });
  const all = Buffer.concat(weights.map(([, bytes]) => bytes));
  const shards = Array.from({ length: Math.ceil(all.length / 1001) }, (_, i) => all.subarray(i * 1001, (i + 1) * 1001));
  const weightsManifest = [{ paths: shards.map((_, i) => `${i}.bin`), weights: weights.map(([entry]) => entry) }];
  return {
    [`${folder}/model.json`]: JSON.stringify({ format: "graph-model", modelTopology: { node }, weightsManifest }),
    ...Object.fromEntries(shards.map((bytes, i) => [`${folder}/${i}.bin`, bytes])),
  };
}

const ramp = Array.from({ length: 1024 }, (_, i) => (i % 256) / 2 - 1);
const matrix = { name: "w", dtype: "float32", shape: [32, 32] };
const words = [{ name: "words", dtype: "string", shape: [2] }, Buffer.from("\x01\0\0\0a\x02\0\0\0bc")];

scenario("weights are found across shards, behind strings and through quantization", (box) => {
  const quantization = { dtype: "uint8", min: -1, scale: 0.5 };
  box.write({
    ...web("plain", [words, [matrix, floats(...ramp)]]),
    ...web("quantized", [[{ ...matrix, quantization }, Buffer.from(ramp.map((_, i) => i % 256))], words]),
    ...web("spoilt", [words, [matrix, floats(...ramp.with(247, Number.POSITIVE_INFINITY))]]),
  });
  for (const folder of ["plain", "quantized"]) {
    const [{ name, min, max, zeros }] = box.json("info", folder, "--weights").report.tensors;
    assert.deepEqual([name, min, max, zeros], ["w", -1, 126.5, 4]);
  }
  assert.deepEqual(box.json("diff", "plain", "quantized").report.weights, { compared: 2, differing: 0, unread: 0 });
  assert.match(box.run("check", "spoilt", "--weights").stdout, /"w" holds 1 infinity, at \[7,23\]/);
  assert.equal(box.json("blame", "plain", "spoilt", "--weights").report.first_bad, "spoilt");
});

scenario("nothing is concluded from shards that do not add up", (box) => {
  box.write({ ...web("m", [[matrix, floats(...ramp)]]), "m/1.bin": Buffer.alloc(999, 0xff) });
  const { report } = box.json("check", "m", "--weights");
  assert.deepEqual(codes(report), ["error weights"]);
  assert.match(report.notices[0].message, /1 tensor could not be read/);
});

scenario("--weights cannot go with an earlier level", (box) => {
  const { status, stderr } = box.run("check", fixture("values/weights.onnx"), "--weights", "--only", "shapes");
  assert.deepEqual([status, /cannot stop after shapes/.test(stderr)], [2, true]);
});
