// Types, shapes, runtimes and guessed repairs on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { examples } from "../../web/examples.mjs";
import { FLOAT, FLOAT16, floatAttribute, model, node, typed } from "./models.mjs";
import { range, visit } from "./support.mjs";

const TYPE_ERROR =
  "[ONNXRuntimeError] : 1 : FAIL : Load model from m.onnx failed:Type Error: Type parameter (T) of Optype (Add) bound to different types (tensor(float16) and tensor(float) in node (add_floor).";

visit("the verdict follows the runtime and its version", async (user) => {
  await user.drop(user.write("m.onnx", model([node("Relu", "relu", ["x"], "y")], {}, 22)));
  await user.getsVerdict("ok");
  await user.page.getByLabel("Runtime").selectOption("ONNX Runtime");
  await user.page.getByLabel("Version").selectOption("1.17");
  await user.sees('[data-verdict="invalid"] .facts', "checked for ONNX Runtime 1.17");
  const expected = user.unknot("check", "m.onnx", "--target", "onnxruntime@1.17", "--format", "json").stdout;
  assert.deepEqual(JSON.parse((await user.download("Save JSON")).bytes), JSON.parse(expected));
  await user.page.getByLabel("Version").selectOption("newest");
  await user.getsVerdict("ok");
});

visit("the verdict follows the shapes as they are typed, and a bad one is explained", async (user) => {
  await user.button(/batch size/).click();
  await user.sees(".group", "fixed-size");
  await user.button("Input shapes").click();
  const field = user.page.getByLabel("image", { exact: true });
  await field.fill("2x3x8x8");
  await user.getsVerdict("invalid");
  await user.sees(".surface .type", "float32[2,4,4,4]");
  assert.ok(await field.evaluate((box) => box === document.activeElement));
  await field.fill("[2,3,!");
  await user.sees(".complaint", /shape/);
  await field.fill("[1,3,8,8]");
  await user.getsVerdict("ok");
  assert.deepEqual(await user.texts(".complaint"), [""]);
});

visit("a clash of types is drawn from where the type began, with a long way folded", async (user) => {
  const cast = node("Cast", "to_half", ["x"], "v0", [{ name: "to", type: 2, i: FLOAT16 }]);
  const way = range(20).map((i) => node("Relu", `relu_${i}`, [`v${i}`], `v${i + 1}`));
  await user.drop(user.write("m.onnx", model([cast, ...way, node("Add", "add", ["v20", "x"], "y")])));
  assert.deepEqual(await user.drawn(".vertex.faulty .name"), ["add"]);
  assert.ok((await user.drawn(".node:not(.context) .name")).includes("to_half"));
  assert.match((await user.drawn(".fold text"))[0], /^\d+ more nodes$/);
  assert.deepEqual(new Set(await user.drawn(".plate.faulty .type")), new Set(["float16[2]", "float32[2]"]));
  await user.sees(".values", "v20float16[2]");
});

visit("a sound model opens on its info, and a node shows its attributes and its signature", async (user) => {
  const ends = { input: [typed("x", FLOAT, ["batch", 4])], output: [typed("y", FLOAT, ["batch", 4])] };
  await user.drop(
    user.write("m.onnx", model([node("LeakyRelu", "leak", ["x"], "y", [floatAttribute("alpha", 0.25)])], ends)),
  );
  await user.sees(".info", /Oldest runtimeONNX Runtime 1\.14.*xfloat32\[batch,4\].*LeakyRelu1/);
  assert.deepEqual(await user.drawn(".plate .type"), ["float32[batch,4]", "float32[batch,4]"]);
  await user.page.locator(".vertex", { hasText: "leak" }).click();
  await user.sees(".inspector .attributes", "alpha0.25");
  await user.sees(".inspector .signature", /LeakyRelu.*alpha.*0\.01/s);
});

visit("a guessed repair is made only by choice, and is what the command line makes", async (user) => {
  const { files } = examples.find(({ title }) => /float16 missed/.test(title));
  await user.drop(user.write("m.onnx", Buffer.from(Object.values(files)[0], "base64")));
  await user.button("Guessed repairs").click();
  await user.sees("dialog .guessed", "add_floor");
  assert.equal(await user.button(/^Download/).count(), 0);
  await user.page.getByLabel("type-mismatch").check();
  await user.sees("dialog .changes .badge", "guess");
  const { name, bytes } = await user.download("Download with these guesses");
  assert.equal(user.unknot("fix", "m.onnx", "--guess", "type-mismatch", "-o", name).status, 0);
  assert.ok(bytes.equals(fs.readFileSync(path.join(user.folder, name))));
});

visit("a pasted error is kept, is held against the open model, and leads to its node", async (user) => {
  await user.page.getByRole("textbox").fill(TYPE_ERROR);
  await user.sees(".explanation", "ONNX Runtime");
  await user.button(/float16 missed/).click();
  await user.sees(".causes .finding", "add_floor");
  assert.deepEqual(await user.drawn(".vertex.faulty .name"), ["add_floor", "floor"]);
  await user.tab("Graph").click();
  await user.page.getByLabel("Runtime").selectOption("ONNX Runtime");
  await user.sees(".facts", "checked for");
  await user.button("Explain an error").click();
  assert.equal(await user.page.getByRole("textbox").inputValue(), TYPE_ERROR);
});

visit("a TensorFlow.js folder is one model, with its shards and its picture", async (user) => {
  const type = { type: "DT_FLOAT" };
  const nodes = [
    { name: "x", op: "Placeholder", attr: { dtype: type } },
    {
      name: "w",
      op: "Const",
      attr: { dtype: type, value: { tensor: { dtype: "DT_FLOAT", tensorShape: { dim: [{ size: "2" }] } } } },
    },
    { name: "sum", op: "AddV2", input: ["x", "w"], attr: { T: type } },
  ];
  const weightsManifest = [{ paths: ["shard.bin"], weights: [{ name: "w", shape: [2], dtype: "float32" }] }];
  user.write(
    "web/model.json",
    JSON.stringify({ format: "graph-model", modelTopology: { node: nodes }, weightsManifest }),
  );
  user.write("web/package.json", "{}");
  await user.drop(path.join(user.folder, "web"));
  await user.sees('[data-verdict="invalid"] .finding', "shard.bin");
  await user.drop(user.write("shard.bin", Buffer.alloc(8)));
  await user.sees('[data-verdict="ok"] .facts', "TensorFlow.js");
  assert.ok((await user.drawn(".node .name")).includes("sum"));
});
