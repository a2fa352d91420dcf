// explain --model: from another tool's message to the findings that cause it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, scenario } from "../cli/support.mjs";
import { model, node, weight } from "../extract/support.mjs";

const refusal = (file) => fixture(`refusals/${file}`);
const refusals = JSON.parse(fs.readFileSync(refusal("refusals.json")));
const codes = ({ findings }) => findings.map(({ code }) => code);

scenario("each recorded refusal leads to its culprit, and in the sound twin to nothing", (box) => {
  let tried = 0;
  for (const { file, sound, flags, culprits, messages } of refusals) {
    for (const message of Object.values(messages)) {
      const explain = (path) => box.json("explain", "--model", refusal(path), ...flags, message).report;
      const report = explain(file);
      assert.equal(report.kind, "messages", message);
      const said = JSON.stringify(report.findings).replaceAll(file, "");
      assert.ok(
        culprits.some((culprit) => said.includes(culprit)),
        `${file}: ${message}`,
      );
      assert.deepEqual(codes(explain(sound)), [], sound);
      tried++;
    }
  }
  assert.ok(tried > refusals.length);
});

scenario("of two faults, the one that the message is about is shown", (box) => {
  box.write({ m: model([node("a", ["B"]), node("b", ["A"]), node("c", ["ghost"])]) });
  const explain = (text) => box.json("explain", "--model", "m", text).report;
  const cycle = explain("This is an invalid model. Error: the graph is not acyclic.");
  assert.deepEqual(codes(cycle), ["cycle"]);
  assert.match(cycle.conclusion, /1 other error/);
  const missing = explain("Node input 'ghost' is not a graph input, initializer, or output of a previous node.");
  assert.deepEqual(codes(missing), ["undefined-input"]);
});

scenario("a fused node that is not in the file leads to the nodes it was made from", (box) => {
  const message =
    "Non-zero status code returned while running FusedConv node. Name:'fused conv' " +
    "Status Message: Input channels C is not equal to kernel channels * group. C: 3 kernel channels: 4 group: 1";
  const { report } = box.json("explain", "--model", refusal("conv_channels_do_not_match.onnx"), message);
  assert.deepEqual(codes(report), ["shape-mismatch"]);
});

scenario("a sound file is called so, with what to suspect", (box) => {
  box.write({ m: model([node("a", ["X"])]) });
  const { status, stdout } = box.run("explain", "--model", "m", "Error: the graph is not acyclic.");
  assert.equal(status, 0);
  assert.match(stdout, /In m\n {2}The file is sound in this respect\. \S/);
});

scenario("another model's message is not blamed on a finding of this one", (box) => {
  const cases = refusals.filter(({ file }) => !file.startsWith("ir_")); // those two do give each other's message
  const others = cases.flatMap(({ file, messages }) => Object.values(messages).map((message) => ({ file, message })));
  for (const [index, { file, flags }] of cases.entries()) {
    for (const other of others.filter((other, i) => other.file !== file && i % 6 === index % 6)) {
      const { conclusion } = box.json("explain", "--model", refusal(file), ...flags, other.message).report;
      assert.doesNotMatch(conclusion, /causes? this/, `${file}: ${other.message}`);
    }
  }
});

scenario("a name that a message and a finding share by chance is no cause", (box) => {
  box.write({
    m: model([node("a", ["X", "w"], { opType: "Add" })], { initializer: [{ ...weight("w"), dataType: 6 }] }),
  });
  const explain = (op, name) =>
    box.json("explain", "--model", "m", `Optype (${op}) bound to different types (A) in node (${name}).`).report;
  assert.match(explain("Add", "a").conclusion, /1 finding that causes this/);
  assert.deepEqual([codes(explain("Mul", "a")), codes(explain("Add", "other"))], [[], []]);
});

scenario("what was not checked in full is not called sound", (box) => {
  box.write({ m: model([node("a", ["X"])]) });
  for (const message of [
    "Incompatible dimensions for matrix multiplication",
    "Could not find an implementation for Sum(13)",
    "Unexpected input data type",
    "Dimensions must be equal, but are 256 and 5",
    "Failed to load library",
  ])
    assert.doesNotMatch(box.json("explain", "--model", "m", message).report.conclusion, /sound/, message);
});

const typed = (name, elemType, ...sizes) => {
  const dim = sizes.map((size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size }));
  return { name, type: { tensorType: { elemType, shape: { dim } } } };
};
const fed = model([node("mix", ["left", "right"], { opType: "MatMul" })], {
  input: [typed("left", 1, 2, "inner"), typed("right", 1, "rows", 3), typed("token_ids", 7, "count")],
  output: [typed("MIX", 1, 2, 3)],
});
const shown = ({ subjects = [] }) => subjects.map(({ kind, name, type }) => `${kind} ${name} ${type}`);

scenario("a message about a feed shows the inputs that it is about, and their conditions", (box) => {
  box.write({ m: fed });
  const explain = (text) => box.json("explain", "--model", "m", text).report;
  const ids = ["input token_ids int64[count]"];
  assert.deepEqual(shown(explain("Required inputs (['token_ids']) are missing from input feed ([])")), ids);
  assert.deepEqual(
    shown(explain("Unexpected input data type. Actual: (tensor(int32)) , expected: (tensor(int64))")),
    ids,
  );
  assert.equal(shown(explain("Invalid Feed Input Name:pixels")).length, 3);
  const fused = explain("while running Gemm node. Name:'gemm_7' Status Message: GEMM: Dimension mismatch");
  assert.deepEqual(shown(fused), ["input left float32[2,inner]", "input right float32[rows,3]"]);
  assert.match(fused.conditions[0].condition, /^(inner == rows|rows == inner)$/);
  assert.equal(fused.conditions[0].node, "mix");
});

scenario("an unknown message shows the node or value that it names", (box) => {
  box.write({ m: fed });
  const { status, report } = box.json("explain", "--model", "m", "backend: cannot lower 'mix' (code 3)");
  assert.deepEqual([status, report.kind], [0, "unknown"]);
  assert.deepEqual(shown(report), [
    "node mix MatMul",
    "value left float32[2,inner]",
    "value right float32[rows,3]",
    "value MIX float32[2,3]",
  ]);
  assert.match(
    box.run("explain", "--model", "m", "no scale for token_ids_0").stdout,
    /token_ids +int64\[count\] +a graph/,
  );
  assert.equal(box.run("explain", "--model", "m", "the left hand does not mix well").status, 2);
});

scenario("a feed that was given is the cause of the message about it", (box) => {
  box.write({ m: fed });
  const message = "Unexpected input data type. Actual: (tensor(int32)) , expected: (tensor(int64))";
  const { report } = box.json("explain", "--model", "m", "--input", "token_ids", "int32[4]", message);
  assert.deepEqual(codes(report), ["input-type"]);
});
