// Targets, levels, shapes, baselines, guesses, info, explanations against a model, and folders, beside the native program.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { blame, check, checkFolder, explain, extract, fix, info, render } from "unknot";
import { examples } from "../../web/examples.mjs";
import { model, node } from "../web/models.mjs";
import { bytesOf, codesOf, fixture, native, scratch } from "./support.mjs";

const printed = (...args) => spawnSync(native, args, { encoding: "utf8", maxBuffer: 1 << 28 }).stdout;
const reportsOf = (command, ...args) =>
  printed(command, "--format", "json", ...args)
    .split("\n")
    .filter(Boolean)
    .map(JSON.parse);

function write(t, bytes) {
  const file = path.join(scratch(t), "m.onnx");
  fs.writeFileSync(file, bytes);
  return file;
}

function example(t, title) {
  const { files } = examples.find((it) => it.title.includes(title));
  return write(t, Buffer.from(Object.values(files)[0], "base64"));
}

test("a target with a version", async (t) => {
  const [old, recent] = [17, 22].map((opset) => write(t, model([node("Relu", "relu", ["x"], "y")], {}, opset)));
  const target = "onnxruntime@1.17";
  const report = await check(recent, { target });
  assert.deepEqual([report.verdict, (await check(recent, { target: "onnxruntime" })).verdict], ["invalid", "ok"]);
  assert.deepEqual([report], reportsOf("check", recent, "--target", target));
  assert.equal((await blame([old, recent], { target })).first_bad, recent);
  assert.equal((await blame([fs.readFileSync(old), fs.readFileSync(recent)], { target })).first_bad, "stage 2");
  assert.equal((await extract(recent, { finding: 1, target })).finding.code, report.findings[0].code);
});

test("a level, and the shapes that will be fed", async (t) => {
  const file = example(t, "batch size");
  assert.deepEqual(codesOf(await check(file)), ["fixed-size"]);
  assert.deepEqual(codesOf(await check(file, { only: "types" })), []);
  const [expected] = reportsOf("check", file, "--input", "image", "[2,3,8,8]");
  assert.equal(expected.verdict, "invalid");
  for (const image of [[2, 3, 8, 8], [2n, 3n, 8n, 8n], "2x3x8x8"]) {
    assert.deepEqual((await check(file, { inputs: { image } })).findings[0].values, expected.findings[0].values);
  }
  const described = await info(file, { values: true, inputs: { image: [1, 3, 8, 8] } });
  assert.deepEqual(described.values.find(({ name }) => name === "features").shape, [1, 4, 4, 4]);
  assert.equal(render(described), printed("info", file, "--values", "--input", "image", "1,3,8,8"));
});

test("a guess and a rename are made only on request", async (t) => {
  const file = example(t, "float16 missed");
  assert.equal((await fix(file)).verdict, "invalid");
  const [{ command, guess }] = (await check(file)).findings[0].actions;
  assert.equal(command, "fix");
  const { verdict, changes, blob } = await fix(file, { guess: [guess] });
  assert.deepEqual([verdict, changes[0].guess], ["ok", true]);
  printed("fix", file, "--guess", "type-mismatch", "--in-place");
  assert.deepEqual(await bytesOf(blob), fs.readFileSync(file));

  const stray = model([node("Relu", "relu", ["ghost"], "y")]);
  assert.equal((await fix(stray)).verdict, "invalid");
  assert.equal((await fix(stray, { rename: { ghost: "x" } })).verdict, "ok");
});

test("a message is explained against a model", async (t) => {
  const file = example(t, "float16 missed");
  const message = "Type parameter (T) of Optype (Add) bound to different types (tensor(float16) and tensor(float)";
  const report = await explain(message, { model: file });
  assert.deepEqual(codesOf(report), ["type-mismatch"]);
  assert.deepEqual([report], reportsOf("explain", "--model", file, "--", message));
  assert.equal([message].map(explain)[0].kind, "messages");
});

test("a baseline leaves out what an earlier report had, and nothing else", async () => {
  const first = node("Relu", "first", ["ghost"], "y");
  const earlier = await check(model([first]));
  const later = model([node("Relu", "second", ["phantom"], "z"), first]);
  for (const baseline of [earlier, [earlier], earlier.findings.map(({ fingerprint }) => fingerprint)]) {
    assert.deepEqual(
      (await check(later, { baseline })).findings.map(({ value }) => value),
      ["phantom"],
    );
  }
});

test("concise and JUnit", async (t) => {
  const file = example(t, "float16 missed");
  for (const format of ["concise", "junit"]) {
    assert.equal(render(await check(file), { format }), printed("check", file, "--format", format));
  }
});

test("a folder gives the command line's reports, TensorFlow.js models among them", async (t) => {
  const reports = await checkFolder(fixture("."));
  assert.deepEqual(reports, reportsOf("check", fixture(".")));
  const web = reports.find(({ format }) => format === "tfjs");
  assert.equal((await check(path.dirname(web.file))).format, "tfjs");

  const folder = fixture("pipelines/pipeline_stale_control");
  const verdicts = async (options) => (await checkFolder(folder, options)).map(({ verdict }) => verdict);
  const stages = await checkFolder(folder);
  assert.deepEqual(await verdicts({ exclude: (file) => file.includes("01_") }), ["ok", "invalid", "invalid"]);
  assert.deepEqual(await verdicts({ baseline: stages[2] }), ["ok", "ok", "ok", "invalid"]);
  await assert.rejects(checkFolder(scratch(t)), { code: "UNKNOT_UNREADABLE" });
});

test("the deepest nesting that is allowed fits the stack, with inference", async () => {
  // Protobuf's own encoder would not nest so deep.
  const field = (tag, ...parts) => {
    const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const length = [];
    for (let rest = body.length; length.length === 0 || rest > 0; rest >>>= 7)
      length.push((rest & 127) | (rest > 127 ? 128 : 0));
    return Buffer.concat([Buffer.from([(tag << 3) | 2, ...length]), body]);
  };
  const value = (tag, name, type) => field(tag, field(1, name), field(2, field(1, [8, type], field(2))));
  const graph = (nodes, output, ...more) => [field(1, ...nodes), field(2, "g"), value(12, output, 1), ...more];
  const leaf = (output) => graph([field(1, "x"), field(2, output), field(4, "Relu")], output);
  const branch = (name, parts) => field(5, field(1, name), field(6, ...parts), [0xa0, 1, 5]);
  let inner = leaf("y0");
  for (let depth = 1; depth <= 256; depth++) {
    const branches = [branch("then_branch", inner), branch("else_branch", leaf(`e${depth}`))];
    inner = graph([field(1, "flag"), field(2, `y${depth}`), field(4, "If"), ...branches], `y${depth}`);
  }
  const main = field(7, ...inner, value(11, "x", 1), value(11, "flag", 9));
  const bytes = Buffer.concat([Buffer.from([8, 8]), field(8, [16, 17]), main]);
  const [tooDeepToLoad, ...others] = (await check(bytes)).findings;
  assert.match(tooDeepToLoad.message, /subgraphs nest/);
  assert.deepEqual(others, []);
  const { values } = await info(bytes, { values: true });
  const { type, scope } = values.find(({ name }) => name === "y0");
  assert.deepEqual([type, scope.length], ["float32", 256]);
  assert.equal((await fix(bytes)).changed, false);
});
