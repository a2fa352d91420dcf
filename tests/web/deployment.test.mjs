// Where a model runs, what it may be fed, converting it, and its weights.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fixture, root } from "../cli/support.mjs";
import { FLOAT, FLOAT16, model, node, typed } from "./models.mjs";
import { visit } from "./support.mjs";

const DOUBLE = 11;
const ends = (type, dims = [2]) => ({ input: [typed("x", type, dims)], output: [typed("y", type, dims)] });
const twice = (type) => model([node("Add", "twice", ["x", "x"], "y")], ends(type));
const runtimeRow = (user, name) => user.page.locator(".runtimes").getByRole("button", { name });
const written = (user, name) => fs.readFileSync(path.join(user.folder, name));

visit("a sound model opens on where it runs, and what stops a package leads to the node", async (user) => {
  await user.drop(user.write("m.onnx", twice(DOUBLE)));
  await user.sees(".info > :first-child", "Where it runs");
  const { runtimes } = JSON.parse(user.unknot("info", "m.onnx", "--format", "json").stdout);
  assert.equal(await user.page.locator(".runtimes .row").count(), runtimes.length);
  await runtimeRow(user, /webgpu CPU .*no kernel for Add on float64/).click();
  await user.sees('[data-verdict="invalid"] .group', "no-kernel");
  assert.deepEqual(await user.drawn(".vertex.faulty .name"), ["twice"]);
  assert.match(await user.page.locator(":focus").textContent(), /^Findings/);
});

visit("a node that leaves the GPU is marked with its copies, and the repair keeps it there", async (user) => {
  await user.button(/leaves the GPU/).click();
  await user.sees(".facts", "checked for ONNX Runtime 1.22 on CUDA");
  assert.deepEqual(await user.drawn(".on-cpu :is(.name, .tag)"), ["upsample", "on the CPU, 2 copies"]);
  await user.button("Copy Markdown").click();
  await user.sees(".toast");
  assert.match(await user.page.evaluate(() => navigator.clipboard.readText()), /ONNX Runtime 1\.22 on CUDA/);
  await user.tab("Info").click();
  await user.page.locator(".fallbacks").getByRole("button", { name: "upsample" }).click();
  await user.sees(".inspector dl", "upsample");
  const { name, bytes } = await user.download("Download fixed model");
  user.write(name, bytes);
  const info = user.unknot("info", name, "--target", "onnxruntime@1.22", "--provider", "cuda", "--format", "json");
  assert.equal(JSON.parse(info.stdout).placement.copies, 0);
  await user.button("Close").click();

  await user.page.getByLabel("Runtime").selectOption("onnxruntime-web");
  await user.sees(".facts", /checked for onnxruntime-web(?! on)/);
  assert.deepEqual(await user.texts("#provider option"), ["CPU", "WebGPU"]);
  await user.drop(user.write("next.onnx", twice(FLOAT)));
  await user.sees(".facts", "next.onnx");
  assert.equal(await user.page.getByLabel("Runtime").inputValue(), "");
});

visit("what a model needs of WebGPU is held against the browser's adapter", async (user) => {
  await user.drop(user.write("m.onnx", twice(FLOAT16)));
  await runtimeRow(user, /^onnxruntime-web WebGPU/).click();
  await user.sees(".device", "needs shader-f16");
  for (const [features, words] of [
    [null, "no WebGPU adapter"],
    [[], "It lacks shader-f16."],
    [["shader-f16"], "meets these needs"],
  ]) {
    await user.page.evaluate((features) => {
      const limits = { maxStorageBufferBindingSize: 2 ** 27, maxBufferSize: 2 ** 28 };
      const gpu = { requestAdapter: async () => features && { features: new Set(features), limits } };
      Object.defineProperty(navigator, "gpu", { value: gpu, configurable: true });
    }, features);
    await user.button(/^Compare with/).click();
    await user.sees(".device", words);
  }
});

visit("conditions are in words, and the sizes of named dimensions give a verdict and a cost", async (user) => {
  const file = path.join(root, "examples/decoder.onnx");
  await user.drop(file);
  await user.sees(".info", "total is at least seq + past");
  await user.button("Give the sizes").click();
  const field = (name) => user.page.getByLabel(name, { exact: true });
  for (const [name, size] of Object.entries({ batch: 1, seq: 1, past: 31, total: 1 }))
    await field(name).fill(`${size}`);
  await user.sees('[data-verdict="invalid"] .finding', "where seq is 1 and past is 31");
  await field("total").fill("32");
  const dims = ["batch=1", "seq=1", "past=31", "total=32"].flatMap((dim) => ["--dim", dim]);
  const { cost } = JSON.parse(user.unknot("info", file, ...dims, "--format", "json").stdout);
  await user.sees(".cost", `Inputs${cost.input_bytes} bytes`);
  await user.sees(".cost", `Peak memory${(cost.peak_bytes / 1000).toFixed(1)} kB`);
  await field("total").fill("many");
  await user.sees(".complaint", "whole number");
});

visit("a conversion is what the command line writes, or says what prevents it", async (user) => {
  const table = { name: "w", dataType: FLOAT, dims: [512], rawData: Buffer.alloc(2048, 63) };
  const nodes = [node("Add", "add", ["x", "w"], "y")];
  await user.drop(user.write("m.onnx", model(nodes, { ...ends(FLOAT, ["batch", 512]), initializer: [table] })));
  await user.button("Convert…").click();
  const dialog = user.page.getByRole("dialog");
  await dialog.getByText("Declare an input's shape").click();
  await dialog.getByLabel("x", { exact: true }).fill("1x7");
  await user.button("Convert").click();
  await user.sees("dialog .banner.invalid ~ .notices li");
  assert.equal(await dialog.getByRole("button", { name: /^Download/ }).count(), 0);
  await dialog.getByLabel("x", { exact: true }).fill("");
  await dialog.getByLabel("Opset").fill("13");
  await dialog.getByLabel("batch").fill("2");
  await dialog.getByLabel("Weights").selectOption("In one side file");
  await user.button("Convert").click();
  const files = [await user.download("Download converted model"), await user.download("Download side file")];
  user.unknot(
    "convert",
    "m.onnx",
    "--opset",
    "13",
    "--dim",
    "batch=2",
    "--external-data",
    files[1].name,
    "-o",
    files[0].name,
  );
  for (const { name, bytes } of files) assert.ok(bytes.equals(written(user, name)), name);

  await user.button("Close").click();
  await user.drop(...files.map(({ name }) => path.join(user.folder, name)));
  await user.button("Convert…").click();
  await dialog.getByLabel("Weights").selectOption("In the model's own file");
  await user.button("Convert").click();
  const { bytes } = await user.download("Download converted model");
  user.unknot("convert", files[0].name, "--embed-data", "-o", "one.onnx");
  assert.ok(bytes.equals(written(user, "one.onnx")));
});

visit("a scan of the weights can be cancelled, finds a NaN, and the diff shows it", async (user) => {
  await user.drop(fixture("values/nan_in_weight.onnx"));
  await user.sees(".banner.ok");
  await user.sees(".runtimes");
  await user.drawn(".vertex");
  const resume = await user.stallWorker();
  await user.button("Scan weights").click();
  await user.button("Cancel").click();
  await resume();
  await user.sees(".banner.ok");
  await user.button("Scan weights").click();
  await user.sees(".banner:not(.ok) .facts", "weights scanned");
  await user.sees(".group", "nan-constant");
  await user.pick("Add files", fixture("values/weights.onnx"));
  await user.tab("Diff").click();
  await user.sees(".row", "1 of 4,096 elements differs, 1 NaN or infinite on one side");
});
