// diff and blame on what lies past the structure: attributes, types, constants and versions.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

const root = path.resolve(import.meta.dirname, "../..");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-compare-"));
after(() => fs.rmSync(scratch, { recursive: true }));

function run(...args) {
  const { stdout, stderr } = spawnSync(path.join(root, "build/unknot"), [...args, "--format", "json"]);
  assert.ok(stdout.length > 0, String(stderr));
  return JSON.parse(stdout);
}

/** The sound and the faulty model of a fixture. */
const pair = (name) => [name.replace(".", ".sound."), name].map((file) => `${root}/tests/fixtures/refusals/${file}`);

let files = 0;
/** A TensorFlow graph in text. A node is its name, its operator, its inputs, and its attributes' values. */
function graph(...nodes) {
  const file = path.join(scratch, `${files++}.pbtxt`);
  const text = nodes.map(([name, op, inputs, attributes]) => {
    const fields = Object.entries(attributes).map(([key, value]) => `attr { key: "${key}" value { ${value} } }`);
    return `node { name: "${name}" op: "${op}" ${inputs.map((input) => `input: "${input}"`).join(" ")} ${fields.join(" ")} }`;
  });
  fs.writeFileSync(file, text.join("\n"));
  return file;
}
const input = (name, type) => [name, "Placeholder", [], { dtype: `type: ${type}` }];
const typed = (name, op, inputs, type) => [name, op, inputs, { T: `type: ${type}` }];
const constant = (type, data) => [
  "c",
  "Const",
  [],
  { dtype: `type: ${type}`, value: `tensor { dtype: ${type} ${data} }` },
];

test("diff shows attributes, constants, declarations and versions", () => {
  const changes = (name) => run("diff", ...pair(name)).graphs[0];
  const [{ what, attribute, before, after }] = changes("mul_operands_do_not_broadcast.onnx").changed_nodes;
  assert.deepEqual([what, attribute, before, after], ["attribute", "perm", "[0,2,1]", "[2,0,1]"]);
  assert.deepEqual(changes("matmul_weight_transposed.onnx").changed_values, [
    { name: "head", kind: "initializer", what: "shape", before: "float32[6,3]", after: "float32[3,6]" },
  ]);
  assert.deepEqual(changes("stale_value_info_type.onnx").changed_values, [
    { name: "joined", kind: "declaration", what: "type", before: "int32[5]", after: "float32[5]" },
  ]);
  assert.deepEqual(changes("einsum_at_opset_11.onnx").changed_versions, [
    { name: "opset ai.onnx", before: "12", after: "11" },
  ]);
});

test("diff passes over the order of attributes, but not over a weight or an index", () => {
  const result = (a, b) => run("diff", graph(a), graph(b)).result;
  assert.equal(result(constant("DT_FLOAT", "float_val: 1"), constant("DT_FLOAT", "float_val: 2")), "different");
  assert.equal(result(constant("DT_INT32", "int_val: 1"), constant("DT_INT32", "int_val: 2")), "different");
  assert.equal(
    result(["n", "X", [], { a: "f: nan", b: 's: "x"' }], ["n", "X", [], { b: 's: "x"', a: "f: nan" }]),
    "identical",
  );
  assert.equal(result(["n", "X", [], { b: 's: "x"' }], ["n", "X", [], {}]), "different");
});

test("blame names the change that brings an error", () => {
  const expected = {
    "fp16_constant_left_float32.onnx": "changed initializer floor from float16[] to float32[]",
    "mul_operands_do_not_broadcast.onnx": "changed attribute perm of turn (Transpose) from [0,2,1] to [2,0,1]",
    "upsample_at_opset_11.onnx": "changed opset ai.onnx from 9 to 11",
    "contrib_domain_not_imported.onnx": "removed opset com.microsoft, which was 1",
    "inserted_node_without_type_attr.pb": "removed attribute T of relay (Identity), which was float32",
  };
  for (const [name, cause] of Object.entries(expected))
    assert.deepEqual(run("blame", ...pair(name)).findings[0].causes, [cause]);
});

test("blame follows a type upstream, and leaves other changes out", () => {
  const stage = (type, other) =>
    graph(
      input("x", type),
      input("unrelated", other),
      typed("a", "Neg", ["x"], type),
      typed("b", "Neg", ["a"], "DT_FLOAT"),
    );
  const report = run("blame", stage("DT_FLOAT", "DT_FLOAT"), stage("DT_HALF", "DT_INT32"));
  assert.deepEqual(report.findings[0].causes, [
    "changed attribute T of a (Neg) from float32 to float16",
    "changed attribute dtype of x (Placeholder) from float32 to float16",
  ]);
});

test("blame follows the level and the target", () => {
  assert.equal(run("blame", ...pair("fp16_constant_left_float32.onnx"), "--only", "operators").first_bad, null);
  const stages = pair("ir_10_for_older_runtime.onnx");
  assert.equal(run("blame", ...stages).first_bad, null);
  const report = run("blame", ...stages, "--target", "onnxruntime@1.17");
  assert.deepEqual([report.first_bad, report.target, report.target_version], [stages[1], "onnxruntime", "1.17"]);
  assert.match(report.findings[0].causes[0], /^changed ir_version from \d to 10$/);
});

test("blame takes numbered folders by their numbers", () => {
  const [sound, faulty] = pair("fp16_constant_left_float32.onnx");
  const folder = path.join(scratch, "numbered");
  for (const [name, model] of [
    ["10", faulty],
    ["2", sound],
    ["1", sound],
  ]) {
    fs.mkdirSync(path.join(folder, name), { recursive: true });
    fs.copyFileSync(model, path.join(folder, name, "model.onnx"));
  }
  const labels = () => run("blame", folder).stages.map(({ label }) => label);
  assert.deepEqual(labels(), ["1/model.onnx", "2/model.onnx", "10/model.onnx"]);
  for (const name of ["step10.onnx", "step2.onnx"]) fs.copyFileSync(sound, path.join(folder, name));
  assert.deepEqual(labels(), ["step2.onnx", "step10.onnx"]);
});
