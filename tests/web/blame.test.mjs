// When the file is sound: the timeline, the diff, pasted errors and hazards.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fixture } from "../cli/support.mjs";
import { textGraph, visit } from "./support.mjs";

const stage = (name) => fixture(`pipelines/pipeline_stale_control/${name}.pb`);

visit("stages that are dropped in any order give a timeline, and the guilty edge is drawn", async (user) => {
  await user.drop(...["03_placement", "00_input", "02_dependency_optimizer", "01_constant_folding"].map(stage));
  assert.deepEqual(await user.verdicts(), ["ok", "ok", "invalid", "invalid"]);
  await user.tab("Timeline").click();
  await user.sees(".timeline .broke", "02_dependency_optimizer.pb");
  const statuses = await user.page.locator(".timeline > li").evaluateAll((rows) => rows.map((row) => row.className));
  assert.deepEqual(statuses, ["sound", "sound", "broke", "broken"]);
  await user.sees(".edges", "addedia → ConstantFolding/s-matshapes-1");
  assert.equal((await user.drawn(".link.control.added")).length, 1);
});

visit("a folder of Grappler's dumps is ordered by time, and the pass is named", async (user) => {
  execFileSync("tar", ["-xf", fixture("pipelines/grappler_wide_concat.tar.xz"), "-C", user.folder]);
  const dump = fs.readdirSync(user.folder, { recursive: true }).find((name) => name.endsWith(".pbtxt"));
  await user.drop(path.dirname(path.join(user.folder, dump)));
  await user.tab("Timeline").click();
  await user.sees(".timeline .broke .stage-name", "arithmetic_optimizer, iteration 0");
  assert.equal((await user.drawn(".link.faulty.added")).length, 2);
  assert.equal((await user.drawn(".vertex.faulty")).length, 3);
});

visit("two files give a diff, which draws what was added or, swapped, what was removed", async (user) => {
  await user.drop(stage("01_constant_folding"), stage("02_dependency_optimizer"));
  await user.tab("Diff").click();
  await user.sees(".row", "+ia → ConstantFolding/s-matshapes-1");
  await user.sees(".surface .plate.added", "added");
  await user.button("Swap").click();
  await user.sees(".surface .plate.added", "removed");
});

visit("a pasted error is explained, and turns on its tool's hazards", async (user) => {
  await user.page
    .getByRole("textbox")
    .fill(
      "step 1\nE Iteration = 0, topological sort failed with message: The graph couldn't be sorted in topological order.",
    );
  await user.sees(".explanation", /Grappler/);
  await user.button("Look for TensorFlow hazards").click();
  assert.equal(await user.page.getByLabel("It failed in").inputValue(), "tensorflow");
  await user.drop(fixture("targets/concat_17_branches.pb"));
  await user.sees(".group", "grappler-split-hoist");
  await user.drawn(".vertex.faulty");
});

visit("choosing the tool that failed checks the open file for its hazards", async (user) => {
  await user.drop(fixture("targets/two_omitted_outputs.onnx"));
  assert.deepEqual(await user.verdicts(), ["ok"]);
  assert.equal(await user.page.locator(".finding").count(), 0);
  await user.page.getByLabel("It failed in").selectOption("TensorRT");
  await user.button("About tensorrt-empty-outputs").click();
  await user.sees("dialog .explanation", /omitted/);
  await user.button("Close").click();
  const { name, bytes } = await user.download("Download fixed model");
  user.unknot("fix", fixture("targets/two_omitted_outputs.onnx"), "--target", "tensorrt", "-o", name);
  assert.ok(bytes.equals(fs.readFileSync(path.join(user.folder, name))));
});

visit("of two edges between the same nodes, only the new one is marked", async (user) => {
  await user.drop(
    user.write("1.pbtxt", textGraph([["a"], ["b", "a"]])),
    user.write("2.pbtxt", textGraph([["a"], ["b", "a", "^a"]])),
  );
  await user.tab("Diff").click();
  assert.deepEqual(await user.drawn(".plate.added"), ["added · control"]);
  assert.equal((await user.drawn(".link")).length, 2);
});

visit("a file of the same name can be added, to compare two runs of a converter", async (user) => {
  await user.drop(user.write("first/m.pbtxt", textGraph([["a"], ["b"]])));
  const [chooser] = await Promise.all([user.page.waitForEvent("filechooser"), user.button("Add files").click()]);
  await chooser.setFiles(user.write("second/m.pbtxt", textGraph([["b"], ["a"]])));
  await user.button(/m\.pbtxt \(2\)/).waitFor();
  await user.tab("Diff").click();
  await user.sees(".graph-title", "reordered");
});
