// The settings and the baselines that repositories keep.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../cli/support.mjs";
import { FIXTURE_FOLDERS, recorded, root } from "./support.mjs";

const example = (name) => fs.readFileSync(path.join(root, "examples", name));

scenario("a baseline still accepts the findings that it holds", (box) => {
  for (const folder of FIXTURE_FOLDERS) fs.cpSync(path.join(root, folder), box.path(folder), { recursive: true });
  box.write({ "baseline.json": fs.readFileSync(recorded("baseline.json")) });
  const { models } = JSON.parse(box.read("baseline.json"));
  const { reports } = box.json("check", ...FIXTURE_FOLDERS, "--baseline", "baseline.json");
  // A finding of another code is one that the release missed.
  const back = reports.flatMap(({ file, findings }) =>
    findings.filter(({ code }) => models[file]?.some((it) => it.code === code)).map(({ code }) => `${file}: ${code}`),
  );
  assert.deepEqual(back, []);
  assert.ok(reports.filter(({ ignored }) => ignored > 0).length > Object.keys(models).length * 0.9);
});

scenario("the settings of the manual mean the same", (box) => {
  box.write({
    "unknot.json": fs.readFileSync(recorded("unknot.json")),
    "unknot-baseline.json": '{"version": 1, "models": {}}',
    "models/batch.onnx": example("batch.onnx"),
    "models/jetson/batch.onnx": example("batch.onnx"),
    "models/cycle.tmp.onnx": example("cycle.onnx"),
    "scratch/cycle.onnx": example("cycle.onnx"),
  });
  const { status, reports } = box.json("check", "models");
  const seen = reports.map(({ file, target, target_version, ignored }) => [file, target, target_version, ignored]);
  assert.deepEqual(seen, [
    ["models/batch.onnx", "onnxruntime", "1.20", 1],
    ["models/jetson/batch.onnx", "tensorrt", undefined, 1],
  ]);
  assert.equal(status, 0);
  assert.equal(box.json("check", ".").reports.length, 2);
});
