// The npm package still has what the first release exported, from either kind of module.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { fixtures, root } from "./commands.mjs";

const FUNCTIONS = "blame check diff explain extract fix render sort toposort CycleError Graph".split(" ");
const GRAPH_MEMBERS = `nodeCount edgeCount hasNode addNode removeNode addEdge addEdges removeEdge redirectInput
  redirectConsumers canFuse reentrantPath order fanIn fanOut dispose`.split(/\s+/);

const modules = {
  import: () => import(path.join(root, "npm/index.mjs")),
  require: () => createRequire(import.meta.url)(path.join(root, "npm/index.cjs")),
};

for (const [kind, load] of Object.entries(modules)) {
  test(`the exports of the release, by ${kind}`, async () => {
    const unknot = await load();
    for (const name of FUNCTIONS) assert.equal(typeof unknot[name], "function", name);
    for (const name of GRAPH_MEMBERS) assert.ok(name in unknot.Graph.prototype, name);
    const report = await unknot.check(path.join(fixtures, "onnx/cycle_two_nodes.onnx"), { ignore: ["out-of-order"] });
    assert.equal(report.findings[0].code, "cycle");
    assert.match(await unknot.render(report), /error\[cycle\]/);
  });
}
