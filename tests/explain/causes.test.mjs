// explain --model: from another tool's message to the findings that cause it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, scenario } from "../cli/support.mjs";
import { model, node } from "../extract/support.mjs";

const refusal = (file) => fixture(`refusals/${file}`);
const refusals = JSON.parse(fs.readFileSync(refusal("refusals.json")));
const codes = ({ findings }) => findings.map(({ code }) => code);

scenario("each recorded refusal leads to its culprit, and in the sound twin to nothing", (box) => {
  let tried = 0;
  for (const { file, sound, flags, culprits, messages } of refusals) {
    for (const message of Object.values(messages)) {
      const explain = (path) => box.json("explain", "--model", refusal(path), ...flags, message).report;
      const report = explain(file);
      assert.equal(report.kind, "messages", message);
      const said = JSON.stringify(report.findings).replaceAll(file, "");
      assert.ok(
        culprits.some((culprit) => said.includes(culprit)),
        `${file}: ${message}`,
      );
      assert.deepEqual(codes(explain(sound)), [], sound);
      tried++;
    }
  }
  assert.ok(tried > refusals.length);
});

scenario("of two faults, the one that the message is about is shown", (box) => {
  box.write({ m: model([node("a", ["B"]), node("b", ["A"]), node("c", ["ghost"])]) });
  const explain = (text) => box.json("explain", "--model", "m", text).report;
  const cycle = explain("This is an invalid model. Error: the graph is not acyclic.");
  assert.deepEqual(codes(cycle), ["cycle"]);
  assert.match(cycle.conclusion, /1 other error/);
  const missing = explain("Node input 'ghost' is not a graph input, initializer, or output of a previous node.");
  assert.deepEqual(codes(missing), ["undefined-input"]);
});

scenario("a fused node that is not in the file leads to the nodes it was made from", (box) => {
  const message =
    "Non-zero status code returned while running FusedConv node. Name:'fused conv' " +
    "Status Message: Input channels C is not equal to kernel channels * group. C: 3 kernel channels: 4 group: 1";
  const { report } = box.json("explain", "--model", refusal("conv_channels_do_not_match.onnx"), message);
  assert.deepEqual(codes(report), ["shape-mismatch"]);
});

scenario("a sound file is called so, with what to suspect", (box) => {
  box.write({ m: model([node("a", ["X"])]) });
  const { status, stdout } = box.run("explain", "--model", "m", "Error: the graph is not acyclic.");
  assert.equal(status, 0);
  assert.match(stdout, /In m\n {2}The file is sound in this respect\. \S/);
});
