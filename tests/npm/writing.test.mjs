// sort and fix, and where their models go.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { check, fix, render, sort } from "unknot";
import { chain, writeHeavyModel } from "./models.mjs";
import { bytesOf, codesOf, contentsOf, fixture, scratch } from "./support.mjs";

const sorted = chain(3);
const unsorted = chain(3, { reversed: true });

function inFile(t, bytes) {
  const folder = scratch(t);
  const file = path.join(folder, "model.onnx");
  fs.writeFileSync(file, bytes);
  return { folder, file, output: path.join(folder, "out.onnx") };
}

test("sort gives the order, and the model only if asked", async (t) => {
  const report = await sort(unsorted);
  assert.deepEqual([report.order, report.blob], [["to_v0", "to_v1", "to_v2"], undefined]);
  assert.equal(render(report), "to_v0\nto_v1\nto_v2\n");
  assert.deepEqual(await bytesOf((await sort(unsorted, { rewrite: true })).blob), sorted);
  const { output } = inFile(t, unsorted);
  await sort(unsorted, { output });
  assert.deepEqual(fs.readFileSync(output), sorted);
});

test("an extra dependency, by name or by index, can close a cycle, and then nothing is written", async (t) => {
  const { output } = inFile(t, sorted);
  for (const pair of [
    ["to_v0", "to_v2"],
    [0, 2],
  ]) {
    assert.deepEqual(codesOf(await sort(sorted, { after: [pair], output })), ["cycle"]);
  }
  assert.equal(fs.existsSync(output), false);
});

test("fix takes every kind of input to a Blob and to a path", async (t) => {
  const { file, output } = inFile(t, unsorted);
  for (const input of [file, unsorted, new Blob([unsorted]), await fs.openAsBlob(file)]) {
    const { verdict, blob } = await fix(input);
    assert.deepEqual([verdict, await bytesOf(blob)], ["ok", sorted]);
    const report = await fix(input, { output });
    assert.deepEqual([report.output, report.blob, fs.readFileSync(output)], [output, undefined, sorted]);
    fs.rmSync(output);
  }
  assert.deepEqual(fs.readFileSync(file), unsorted);
});

test("large inputs, whose weights stay slices, come out the same every way", async (t) => {
  const { file, output } = inFile(t, "");
  writeHeavyModel(file, 20 << 20);
  await fix(file, { output });
  const expected = fs.readFileSync(output);
  assert.equal((await check(expected)).verdict, "ok");
  for (const input of [file, fs.readFileSync(file), await fs.openAsBlob(file)]) {
    assert.ok(expected.equals(await bytesOf((await fix(input)).blob)));
    fs.rmSync(output);
    await fix(input, { output });
    assert.ok(expected.equals(fs.readFileSync(output)));
  }
});

test("a model in which every node moves becomes a Blob", async () => {
  const { blob } = await fix(new Blob([chain(150_000, { reversed: true })]));
  assert.ok(chain(150_000).equals(await bytesOf(blob)));
});

test("the Blob made from bytes, or from a small file, outlives them", async (t) => {
  const { file } = inFile(t, unsorted);
  const bytes = Buffer.from(unsorted);
  const pending = [fix(file), fix(bytes)];
  bytes.fill(0);
  fs.rmSync(file);
  for (const { blob } of await Promise.all(pending)) assert.deepEqual(await bytesOf(blob), sorted);
});

test("inPlace replaces a model only if no error is left", async (t) => {
  const { folder, file } = inFile(t, unsorted);
  fs.chmodSync(file, 0o640);
  await fix(file, { inPlace: true });
  assert.deepEqual([contentsOf(folder), fs.statSync(file).mode & 0o777], [{ "model.onnx": sorted }, 0o640]);

  const cyclic = fs.readFileSync(fixture("onnx/cycle_two_nodes.onnx"));
  fs.writeFileSync(file, cyclic);
  assert.equal((await fix(file, { inPlace: true })).verdict, "invalid");
  assert.deepEqual(contentsOf(folder), { "model.onnx": cyclic });
});

test("a write that is refused or fails leaves the files as they were", async (t) => {
  const { folder, file } = inFile(t, unsorted);
  await assert.rejects(fix(file, { output: file }), { name: "TypeError", message: /is the input/ });
  await assert.rejects(fix(file, { output: path.join(folder, "absent/out.onnx") }), { code: "ENOENT" });
  assert.deepEqual(contentsOf(folder), { "model.onnx": unsorted });
});

test("a SavedModel comes out as a folder, with its variables", async (t) => {
  const input = fixture("tensorflow/saved_model_valid");
  const output = path.join(scratch(t), "copy");
  assert.equal((await fix(input, { output })).verdict, "ok");
  assert.deepEqual(contentsOf(output), contentsOf(input));
});

test("a model written away from its external data says which files to bring", async (t) => {
  const report = await fix(fixture("onnx/ok_external_data.onnx"), { output: path.join(scratch(t), "out.onnx") });
  assert.deepEqual(report.side_files_to_bring, ["weights.bin"]);
});

test("a report with a Blob renders, and so does one that was saved as JSON", async () => {
  const report = await fix(unsorted, { name: "m.onnx" });
  const text = render(report);
  assert.match(text, /m\.onnx/);
  assert.equal(render(JSON.parse(JSON.stringify(report))), text);
});
