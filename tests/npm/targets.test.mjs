// Where a model is to run and what it is fed, and making it fit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { blame, check, convert, diff, info } from "unknot";
import { FLOAT, INT64, model as modelOf, node, typed } from "../web/models.mjs";
import { bytesOf, codesOf, inNewProcess, native, outputOf, root, scratch } from "./support.mjs";

const example = (name) => path.join(root, "examples", name);

test("a target without a version is the installed package", async (t) => {
  const app = scratch(t);
  for (const [name, version] of Object.entries({ "onnxruntime-web": "1.17.3", "onnxruntime-node": "1.20.1" })) {
    fs.mkdirSync(path.join(app, "node_modules", name), { recursive: true });
    fs.writeFileSync(path.join(app, "node_modules", name, "package.json"), JSON.stringify({ version, exports: {} }));
  }
  const versions = async ({ check }, folder, model, settings) => {
    process.chdir(folder);
    return Promise.all(
      settings.map(async (options) => (await check(model, options)).target_version?.slice(0, 4) ?? null),
    );
  };
  const targets = ["onnxruntime-web", "onnxruntime-node", "ORT", "onnxruntime-web@1.24", "transformers.js", "onnx"];
  const settings = [...targets.map((target) => ({ target })), { provider: "cuda" }];
  const { result } = await inNewProcess(versions, [app, example("new.onnx"), settings]);
  assert.deepEqual(result, ["1.17", "1.20", "1.20", "1.24", null, null, "1.20"]);
});

test("a provider, as on the command line", async () => {
  const model = example("batch.onnx");
  for (const [command, run] of Object.entries({ check, info })) {
    const printed = await outputOf(native, [
      command,
      model,
      "--target",
      "onnxruntime@1.22",
      "--provider",
      "cuda",
      "--format",
      "json",
    ]);
    const report = await run(model, { target: "onnxruntime@1.22", provider: "cuda" });
    assert.deepEqual(report, JSON.parse(printed));
  }
  assert.equal((await check(model, { provider: "cuda" })).provider, "cuda");
  await assert.rejects(check(model, { provider: "cdua" }), { code: "UNKNOT_INVALID_ARGUMENT", message: /cuda/ });
});

test("dims, and a feed of tensors", async () => {
  const model = example("batch.onnx");
  assert.deepEqual((await info(model, { dims: { batch: 1n } })).inputs[0].shape, [1, 2, 3]);
  assert.equal((await check(model, { dims: { batch: 4 } })).verdict, "invalid");

  const x = { type: "float32", dims: [1, 2, 3], data: new Float32Array(6) };
  const onGpu = {
    ...x,
    type: "int32",
    location: "gpu-buffer",
    get data() {
      throw new Error("the data is not on the CPU");
    },
  };
  const codes = async (feed) => codesOf(await check(model, { feed, ignore: ["fixed-size"] }));
  assert.deepEqual(await codes({ x }), []);
  assert.deepEqual(await codes({ x, y: x }), ["input-name"]);
  assert.deepEqual(await codes({}), ["input-name"]);
  assert.deepEqual(await codes({ x: { ...x, dims: [2, 3] } }), ["input-shape"]);
  assert.deepEqual(await codes({ x: onGpu }), ["input-type"]);
  await assert.rejects(codes({ x: [1, 2] }), { message: /^options.feed\["x"\] must be a tensor/ });
});

test("a feed's indices are held against their table", async () => {
  const table = { name: "table", dataType: FLOAT, dims: [5], floatData: [1, 2, 3, 4, 5] };
  const ports = { input: [typed("ids", INT64, ["n"])], output: [typed("y", FLOAT, ["n"])], initializer: [table] };
  const model = modelOf([node("Gather", "lookup", ["table", "ids"], "y")], ports);
  for (const length of [3, 300]) {
    const ids = (last) => ({ type: "int64", dims: [length], data: new BigInt64Array(length).fill(last, -1) });
    assert.deepEqual(codesOf(await check(model, { feed: { ids: ids(4n) } })), []);
    assert.deepEqual(codesOf(await check(model, { feed: { ids: ids(5n) } })), ["input-value"]);
  }
});

test("convert writes what the command line writes, or nothing", async (t) => {
  const [model, folder] = [example("new.onnx"), scratch(t)];
  await outputOf(native, ["convert", model, "--opset", "13", "-o", path.join(folder, "native")]);
  const expected = fs.readFileSync(path.join(folder, "native"));
  assert.deepEqual(await bytesOf((await convert(fs.readFileSync(model), { opset: 13 })).blob), expected);
  const { output } = await convert(model, { opset: 13, output: path.join(folder, "saved") });
  assert.deepEqual(fs.readFileSync(output), expected);
  const refused = await convert(example("cycle.onnx"), { opset: 13 });
  assert.deepEqual([refused.verdict, refused.blob], ["invalid", undefined]);
});

test("convert moves weights out and in, as Blobs and on disk", async (t) => {
  const folder = scratch(t);
  const rawData = Buffer.from(Float32Array.from({ length: 9000 }, (_, i) => i).buffer);
  const ports = { input: [typed("x", FLOAT, [9000])], output: [typed("y", FLOAT, [9000])] };
  const initializer = [{ name: "w", dataType: FLOAT, dims: [9000], rawData }];
  const whole = modelOf([node("Add", "add", ["x", "w"], "y")], { ...ports, initializer });
  const output = path.join(folder, "m.onnx");
  await convert(whole, { externalData: "w.bin", output });
  for (const input of [whole, new Blob([whole])]) {
    const { blob, dataBlob } = await convert(input, { externalData: "w.bin" });
    assert.deepEqual([await bytesOf(blob), await bytesOf(dataBlob)], [fs.readFileSync(output), rawData]);
  }
  assert.deepEqual(fs.readFileSync(path.join(folder, "w.bin")), rawData);
  const embedded = await convert(output, { embedData: true });
  assert.ok((await bytesOf(embedded.blob)).includes(rawData) && !("dataBlob" in embedded));
  assert.equal((await diff(embedded.blob, whole)).result, "identical");
});

test("weights are read on request, and diff compares them", async () => {
  const withWeight = (last) => {
    const rawData = Buffer.from(new Float32Array(9000).fill(1).fill(last, -1).buffer);
    const ports = { input: [typed("x", FLOAT, [9000])], output: [typed("y", FLOAT, [9000])] };
    return modelOf([node("Add", "add", ["x", "w"], "y")], {
      ...ports,
      initializer: [{ name: "w", dataType: FLOAT, dims: [9000], rawData }],
    });
  };
  const [sound, spoilt] = [2, Number.NaN].map(withWeight);
  assert.deepEqual(codesOf(await check(spoilt)), []);
  assert.match((await check(spoilt, { weights: true })).findings[0].message, /NaN/);
  assert.equal((await blame([sound, sound], { weights: true })).first_bad, null);
  assert.equal((await diff(sound, withWeight(3))).result, "different");
  assert.equal((await diff(sound, withWeight(3), { weights: false })).result, "same-graph");
});
