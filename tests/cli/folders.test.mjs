// What a search takes, skips and fails on.
import assert from "node:assert/strict";
import { scenario, sound, soundGraph } from "./support.mjs";

const licence = "# A line of the licence, which mentions a node.\n".repeat(200);

scenario("other tools' files with a model's extension are skipped, and named when they are asked for", (box) => {
  box.write({
    "m/a.onnx": sound,
    "m/a.onnx.meta": "\ufefffileFormatVersion: 2\r\nguid: 0123\r\nScriptedImporter:\r\n  userData: \r\n",
    "m/face.pbtxt": `${licence}input_stream: "IMAGE:in"\nnode { options: { [mediapipe.Options.ext] { n: 1 } } }`,
    "m/short.pbtxt": 'node { name: "op" calculator: "PassThroughCalculator" }',
    "m/graph.pbtxt": `# A calculator: "x"\nnode { name: "calculator" op: "NoOp" }`,
  });
  assert.match(box.run("check", "m").stdout, /Checked 2 models: 2 ok; skipped 3 companion files\./);
  assert.match(box.run("check", "m/a.onnx.meta").stdout, /Unity/);
  assert.match(box.run("check", "m/face.pbtxt").stdout, /MediaPipe/);
});

scenario("a model.json that is no JSON fails a search, and another tool's does not", (box) => {
  box.write({ "m/a.onnx": sound, "m/trees/model.json": '{"learner": {}}', "m/notes.json": "" });
  assert.equal(box.run("check", "m").status, 0);
  for (const [content, reason] of [
    ["", /is empty/],
    ["version https://git-lfs.github.com/spec/v1\n", /Git LFS/],
    ["<!DOCTYPE html>", /web page/],
  ]) {
    box.write({ "m/web/model.json": content });
    const { status, stdout } = box.run("check", "m");
    assert.deepEqual([status, reason.test(stdout)], [2, true]);
  }
});

scenario("models in formats that are not read are counted", (box) => {
  box.write({ "m/a.onnx": sound, "m/lite/b.TFLite": "", "m/c.ort": "", "m/old/d.pt": "", "m/notes.txt": "" });
  const skipped = /; skipped 2 models in a format that unknot does not read/;
  assert.match(box.run("check", "m", "--exclude", "old").stdout, skipped);
  assert.match(box.run("fix", "m", "--dry-run", "--exclude", "old").stdout, skipped);
  box.refuses(/found no model in m\/lite.*skipped 1 model in a format/, "check", "m/lite");
});

scenario("a frozen graph under a SavedModel's name is no SavedModel", (box) => {
  box.write({ "served/saved_model.pbtxt": soundGraph, "served/frozen.pbtxt": soundGraph });
  const severities = (...words) => box.json("check", ...words).report.findings.map(({ severity }) => severity);
  assert.match(box.run("check", "served").stdout, /error\[malformed\]: saved_model\.pbtxt holds a GraphDef/);
  assert.deepEqual(severities("served/saved_model.pbtxt"), ["warning"]);
  assert.deepEqual(severities("served/saved_model.pbtxt", "--target", "tensorflow"), ["error"]);
  assert.deepEqual(severities("served/frozen.pbtxt"), []);
  assert.equal(box.run("extract", "served", "--to", "y", "-o", "part.pbtxt").status, 0);
});

scenario("a sound model.json that does not fit in memory is not called broken", (box, context) => {
  if (box.shell("ulimit -v 200000; unknot --version").status !== 0) return context.skip("it needs more address space");
  const numbers = "0,".repeat(5_000_000);
  box.write({ "model.json": `{"modelTopology": {"node": []}, "userDefinedMetadata": [${numbers}0]}` });
  const { status, stdout } = box.shell("ulimit -v 200000; unknot check model.json");
  assert.deepEqual([status, /out of memory/.test(stdout), /broken/.test(stdout)], [2, true, false]);
});
