// What a model may be passed as, and what is refused.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import * as unknot from "unknot";
import { chain, writeHeavyModel } from "./models.mjs";
import { codesOf, fixture, scratch } from "./support.mjs";

const { blame, check, diff, explain, extract, fix, render, sort } = unknot;
const cyclic = fixture("onnx/cycle_two_nodes.onnx");

test("import and require give the same things", () => {
  assert.deepEqual({ ...unknot }, { ...createRequire(import.meta.url)("unknot") });
});

test("every kind of input gives the same report", async () => {
  const expected = await check(cyclic);
  assert.deepEqual([expected.file, expected.verdict, codesOf(expected)], [cyclic, "invalid", ["cycle"]]);
  assert.deepEqual(await check(pathToFileURL(cyclic)), expected);

  const buffer = fs.readFileSync(cyclic);
  const shared = new Uint8Array(new SharedArrayBuffer(buffer.length));
  shared.set(buffer);
  const inputs = [
    buffer,
    Uint8Array.from([0xff, ...buffer, 0xff]).subarray(1, -1),
    Uint8Array.from(buffer).buffer,
    shared,
    vm.runInNewContext("Uint8Array.from(buffer)", { buffer }),
    new Blob([buffer]),
    await fs.openAsBlob(cyclic),
  ];
  for (const input of inputs) assert.deepEqual(await check(input, { name: cyclic }), expected);
  assert.deepEqual(await check(new File([buffer], "é 名.onnx")), { ...expected, file: "é 名.onnx" });
});

test("a Blob that is too large to read whole gives the same report", async (t) => {
  const file = path.join(scratch(t), "chain.onnx");
  fs.writeFileSync(file, chain(150_000, { reversed: true }));
  assert.ok(fs.statSync(file).size > 4 << 20);
  assert.deepEqual(await check(await fs.openAsBlob(file), { name: file }), await check(file));
});

test("a path may hold spaces and accents, and have any extension", async (t) => {
  const file = path.join(scratch(t), "MODÈLE v2 (1) 🧶.txt");
  fs.copyFileSync(cyclic, file);
  assert.deepEqual(await check(file), { ...(await check(cyclic)), file });
  assert.equal((await check(pathToFileURL(file))).file, file);
});

test("bytes that are no model resolve to a report", async () => {
  for (const input of [new Uint8Array(), new Blob(["<!doctype html>"]), fixture("files/cut_short.onnx")]) {
    const report = await check(input);
    assert.deepEqual([report.verdict, codesOf(report)], ["unreadable", ["unreadable"]]);
    const fixed = await fix(input);
    assert.deepEqual([fixed.verdict, fixed.blob], ["unreadable", undefined]);
  }
});

test("a SavedModel is given by its folder", async () => {
  const report = await check(fixture("tensorflow/saved_model_function_cycle"));
  assert.deepEqual([report.format, report.verdict], ["savedmodel", "invalid"]);
  assert.ok(codesOf(report).includes("cycle"));
});

test("external data is looked for beside a path, and not held against bytes", async () => {
  assert.equal((await check(fixture("onnx/ok_external_data.onnx"))).verdict, "ok");
  for (const name of ["external_missing.onnx", "external_short.onnx"]) {
    const file = fixture(`onnx/${name}`);
    const report = await check(file);
    assert.deepEqual([report.verdict, codesOf(report)], ["invalid", ["external-data"]]);
    assert.equal((await check(fs.readFileSync(file))).verdict, "ok");
  }
});

test("a path that cannot be opened rejects with the system's code, and is named once", async (t) => {
  const folder = scratch(t);
  const missing = path.join(folder, "missing.onnx");
  const message = `cannot open ${missing}: No such file or directory`;
  await assert.rejects(check(missing), { code: "ENOENT", path: missing, message });
  await assert.rejects(diff(cyclic, missing), { code: "ENOENT", path: missing, message });
  await assert.rejects(blame([cyclic, missing]), { code: "ENOENT", message });
  await assert.rejects(check(folder), { code: "UNKNOT_UNREADABLE", message: /folder without a saved_model.pb/ });
});

test("a Blob whose file has changed rejects", async (t) => {
  const file = path.join(scratch(t), "model.onnx");
  for (const weightBytes of [10, 8 << 20]) {
    writeHeavyModel(file, weightBytes);
    const blob = await fs.openAsBlob(file);
    fs.truncateSync(file, 5);
    await assert.rejects(check(blob), { name: "NotReadableError" });
  }
  assert.equal((await check(cyclic)).verdict, "invalid");
});

test("a bad argument is a TypeError that says what was expected", async () => {
  const bytes = chain(2);
  const rejected = [
    [() => check(), /^model must be a path, web URL, Uint8Array, ArrayBuffer, Blob or File, but it is undefined$/],
    [() => check(42), /but it is 42$/],
    [() => check([1, 2]), /but it is an instance of Array$/],
    [() => check(Promise.resolve(bytes)), /but it is an instance of Promise$/],
    [() => check(new Float32Array(1)), /but it is an instance of Float32Array$/],
    [() => check(""), /^model must be a path or a file: URL/],
    [() => check(new URL("data:,")), /^model must be a path or a file: URL/],
    [() => check(`${cyclic}\0.txt`), /no NUL/],
    [() => check(bytes, "tensorrt"), /^options must be a plain object/],
    [() => check(bytes, { target: "tvm" }), /onnxruntime.*"tvm"/],
    [() => check(bytes, { only: "shape" }), /^the option only takes one of "structure", .*, not "shape"$/],
    [() => check(bytes, { inputs: { x: [-1] } }), /^the option inputs takes a shape .*, not -1$/],
    [() => check(bytes, { inputs: { x: [Number.NaN] } }), /^options.inputs\["x"\]\[0\] must be .* but it is NaN$/],
    [() => check(bytes, { inputs: { "x\0y": [1] } }), /^a key of options.inputs must be a string with no NUL/],
    [() => check(bytes, { inputs: { ghost: [1] } }), /ghost/],
    [() => check(bytes, { baseline: [1] }), /^options.baseline\[0\] must be a plain object/],
    [() => explain("text", {}), /^options.model must be a path/],
    [() => check(bytes, { ignore: [1] }), /^the option ignore takes a list of codes, not 1$/],
    [() => check(bytes, { ignore: ["cylce"] }), /cylce/],
    [() => check(cyclic, { name: "m" }), /^options.name must be left out when the model is a path/],
    [() => fix(bytes, { ouput: "m.onnx" }), /must be one of .*"output".*, but it is "ouput"$/],
    [() => fix(bytes, { inPlace: true }), /^model must be a path when inPlace is set/],
    [() => fix(cyclic, { inPlace: true, output: "m.onnx" }), /^options.output must be left out/],
    [() => sort(bytes, { after: ["a", "b"] }), /^the option after takes a list of pairs of nodes, not "a"$/],
    [() => sort(bytes, { after: [["to_v0", "ghost"]] }), /ghost/],
    [() => sort(bytes, { rewrite: 1 }), /^the option rewrite takes true or false, not 1$/],
    [() => extract(bytes), /^options must be a plain object/],
    [() => extract(bytes, { finding: 1.5 }), /^the option finding takes a whole number/],
    [() => extract(bytes, { types: { v0: 1 } }), /^the option types takes a string for each name, not 1$/],
    [() => diff(bytes), /^after must be a path/],
    [() => blame(bytes), /^stages must be an array of models or a folder's path/],
    [() => blame([]), /^stages.length must be at least 1/],
    [() => blame([bytes, null]), /^stages\[1\] must be a path/],
  ];
  for (const [call, message] of rejected) {
    await assert.rejects(call(), { name: "TypeError", code: "UNKNOT_INVALID_ARGUMENT", message });
  }

  const report = await check(bytes);
  const thrown = [
    [() => explain(1), /^codeOrMessage must be a string/],
    [() => render(check(bytes)), /^report must be a plain object, but it is an instance of Promise$/],
    [() => render({}), /report/],
    [() => render(report, { format: "html" }), /^options.format must be one of "text", /],
  ];
  for (const [call, message] of thrown) assert.throws(call, { name: "TypeError", message });
});
