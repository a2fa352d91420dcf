// When the file is sound: the timeline, the diff, pasted errors and hazards.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fixture } from "../cli/support.mjs";
import { choice, floatAttribute, model, node } from "./models.mjs";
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
  await user.button("Check for TensorFlow").click();
  assert.equal(await user.page.getByLabel("Runtime").inputValue(), "tensorflow");
  await user.drop(fixture("targets/concat_17_branches.pb"));
  await user.tab(/Findings/).click();
  await user.sees(".group", "grappler-split-hoist");
  await user.drawn(".vertex.faulty");
});

visit("choosing the tool that failed checks the open file for its hazards", async (user) => {
  await user.drop(fixture("targets/two_omitted_outputs.onnx"));
  assert.deepEqual(await user.verdicts(), ["ok"]);
  assert.equal(await user.page.locator(".finding").count(), 0);
  await user.page.getByLabel("Runtime").selectOption("TensorRT");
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
  await user.pick("Add files", user.write("second/m.pbtxt", textGraph([["b"], ["a"]])));
  await user.button(/m\.pbtxt \(2\)/).waitFor();
  await user.tab("Diff").click();
  await user.sees(".graph-title", "reordered");
});

const chain = textGraph([["a"], ["b", "a"], ["c", "b"]]);
const loop = textGraph([["a"], ["b", "a", "^c"], ["c", "b"]]);
const dump = (pass) => `dumps/${pass ? "after" : "before"}_MetaOptimizer_iteration_0_${pass && `${pass}_`}1407.pbtxt`;

visit("TensorFlow 2's dumps of one millisecond are blamed as the command line blames them", async (user) => {
  const passes = ["", "common_subgraph_elimination", "constant_folding", "arithmetic_optimizer", "remapper"];
  for (const [place, pass] of passes.entries()) {
    const time = 1000 + (place + 1) / 10_000;
    fs.utimesSync(user.write(dump(pass), place < 3 ? chain : loop), time, time);
  }
  assert.match(JSON.parse(user.unknot("blame", "dumps", "--format", "json").stdout).first_bad, /arithmetic/);
  await user.drop(path.join(user.folder, "dumps"));
  await user.tab("Timeline").click();
  await user.sees(".timeline .broke", "arithmetic_optimizer");
  assert.match((await user.texts(".stage-name")).join(), /start.*common.*constant.*arithmetic.*remapper/);
});

visit("stages in numbered folders go by their numbers, in the timeline and in the diff", async (user) => {
  for (const [number, graph] of [
    [10, loop],
    [2, chain],
    [1, chain],
  ])
    user.write(`run/${number}/model.pbtxt`, graph);
  await user.drop(path.join(user.folder, "run"));
  await user.tab("Timeline").click();
  await user.sees(".timeline .broke", /^10/);
  assert.deepEqual((await user.texts(".stage-name")).map(Number.parseFloat), [1, 2, 10]);
});

visit("a dump's stale colocation is no error, in the file list or in the timeline", async (user) => {
  const stale = 'node { name: "d" op: "NoOp" attr { key: "_class" value { list { s: "loc:@gone" } } } }';
  await user.drop(user.write(dump(""), chain), user.write(dump("model_pruner"), chain + stale));
  assert.deepEqual(await user.verdicts(), ["ok", "ok"]);
  await user.tab("Timeline").click();
  await user.sees(".timeline .row", /model_pruner/);
  assert.doesNotMatch((await user.texts(".timeline .row")).join(), /invalid|colocation/);
});

visit("a dump's error that the timeline does not count is still named there", async (user) => {
  await user.drop(
    user.write(dump(""), chain),
    user.write(dump("model_pruner"), `${chain}node { name: "d!" op: "NoOp" }`),
  );
  assert.deepEqual(await user.verdicts(), ["invalid", "ok"]);
  await user.tab("Timeline").click();
  await user.sees(".timeline .row", /model_pruner.*invalid only for the importer: invalid-name/);
});

visit("every stage that brings an error shows its edges, and the diff follows the stages' order", async (user) => {
  const stages = {
    zero: chain,
    one: loop,
    two: chain,
    three: textGraph([
      ["a", "^b"],
      ["b", "a"],
      ["c", "b"],
    ]),
  };
  for (const [place, [name, graph]] of Object.entries(stages).entries()) {
    fs.utimesSync(user.write(`${name}.pbtxt`, graph), 1000 + place, 1000 + place);
  }
  await user.drop(user.folder);
  await user.tab("Diff").click();
  await user.sees(".row", "+c → b");
  assert.deepEqual(await user.texts(".choices option:checked"), ["zero.pbtxt", "one.pbtxt"]);
  await user.tab("Timeline").click();
  await user.sees(".edges", "addedc → b");
  await user.button(/^three/).click();
  await user.sees(".edges", "addedb → a");
  await user.drawn(".link.added");
  await user.button("All that it changed").click();
  await user.sees(".row", "+b → a");
});

visit("a node that was removed from the branch of an If that moved is found", async (user) => {
  const first = choice("first", "h", [node("Relu", "decoy", ["x"], "a")], [node("Neg", "neg", ["x"], "b")]);
  const second = (...nodes) => choice("second", "y", nodes, [node("Abs", "abs", ["x"], "d")]);
  const before = second(node("Tanh", "gone", ["x"], "t"), node("Exp", "stays", ["t"], "c"));
  await user.drop(
    user.write("1.onnx", model([first, before])),
    user.write("2.onnx", model([second(node("Exp", "stays", ["x"], "c")), first])),
  );
  await user.tab("Diff").click();
  await user.button(/^gone Tanh/).click();
  await user.sees(".inspector dl", "NamegoneGraphmain/second/then_branch");
});

visit("the diff shows a changed attribute", async (user) => {
  const leaky = (alpha) => model([node("LeakyRelu", "leak", ["x"], "y", [floatAttribute("alpha", alpha)])]);
  await user.drop(user.write("1.onnx", leaky(0.25)), user.write("2.onnx", leaky(0.5)));
  await user.tab("Diff").click();
  await user.sees(".row", /leak.*alpha.*0\.25.* → .*0\.5/);
  await user.sees(".inspector .attributes", "alpha0.5");
});

visit("choosing a runtime keeps the other choices, and says when it finds no hazard", async (user) => {
  await user.drop(...["00_input", "01_constant_folding", "02_dependency_optimizer"].map(stage));
  await user.tab("Timeline").click();
  await user.page.getByLabel("Order").selectOption("By name, reversed");
  await user.tab("Diff").click();
  await user.page.getByLabel("Before").selectOption("00_input.pb");
  await user.tab(/Files/).click();
  await user.button(/01_constant/).click();
  await user.tab("Graph").click();
  await user.page.getByRole("searchbox").fill("matshapes");
  await user.sees(".list-title", /\d+ found/);

  await user.page.getByLabel("Runtime").selectOption("TensorFlow");
  await user.sees(".notices", "none of the known hazards of TensorFlow");
  await user.sees(".facts", "01_constant_folding.pb");
  assert.equal(await user.page.getByRole("searchbox").inputValue(), "matshapes");
  await user.tab("Timeline").click();
  assert.equal(await user.page.getByLabel("Order").inputValue(), "By name, reversed");
  await user.tab("Diff").click();
  assert.equal(await user.page.getByLabel("Before").inputValue(), "00_input.pb");
});
