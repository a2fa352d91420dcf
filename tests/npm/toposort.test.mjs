import assert from "node:assert/strict";
import { test } from "node:test";
import { toposort } from "unknot";
import { seededRandom } from "./support.mjs";

const pairs = (text) => text.split(" ").map((pair) => [...pair]);

test("names come out producers first", () => {
  assert.deepEqual(toposort(pairs("bc ab")), { order: ["a", "b", "c"], cycle: null });
  assert.deepEqual(toposort([]), { order: [], cycle: null });
});

test("`nodes` gives the order to keep, and nodes without edges", () => {
  assert.deepEqual(toposort(pairs("db"), { nodes: ["a", "b", "c", "d"] }).order, ["a", "d", "b", "c"]);
});

test("each order is its own", () => {
  const sorted = (order) => toposort(pairs("ad bc"), { nodes: ["a", "d", "b", "c"], order }).order.join("");
  assert.deepEqual(["stable", "levels", "kahn"].map(sorted), ["adbc", "abdc", "abdc"]);
  const crossed = (order) => toposort(pairs("ad bc"), { nodes: ["a", "b", "c", "d"], order }).order.join("");
  assert.deepEqual(["stable", "levels", "kahn"].map(crossed), ["abcd", "abcd", "abdc"]);
});

test("a cycle holds its own nodes and nothing downstream", () => {
  assert.deepEqual(toposort(pairs("xa ab bc ca cy")), { order: null, cycle: ["a", "b", "c"] });
  assert.deepEqual(toposort(pairs("aa")).cycle, ["a"]);
});

test("any value is a node, and any iterable a list", () => {
  const object = {};
  const edges = new Map([
    ["1", "__proto__"],
    [1, "1"],
    [object, 1],
  ]);
  assert.deepEqual(toposort(edges).order, [object, 1, "1", "__proto__"]);
});

test("a shuffled chain of a million integers", () => {
  const random = seededRandom(1);
  const chain = Uint32Array.from({ length: 1e6 }, (_, index) => index);
  for (let i = chain.length - 1; i > 0; i--) {
    const j = random(i + 1);
    [chain[i], chain[j]] = [chain[j], chain[i]];
  }
  const { order } = toposort({ nodeCount: chain.length, from: chain.subarray(0, -1), to: chain.subarray(1) });
  assert.deepEqual(order, chain);
});

test("ids may come in any array", () => {
  const { cycle } = toposort({ nodeCount: 3, from: [1, 2], to: Int16Array.of(2, 1) });
  assert.deepEqual(cycle, Uint32Array.of(1, 2));
});

test("a bad graph is a TypeError that says where", () => {
  const refused = (graph, message, options) =>
    assert.throws(() => toposort(graph, options), { name: "TypeError", message });
  refused("ab", /graph must be a list of \[from, to\] pairs/);
  refused([["a", "b"], ["c"]], /edges\[1\] must be a \[from, to\] pair/);
  refused({ from: [], to: [] }, /graph.nodeCount must be an integer/);
  refused({ nodeCount: 2, from: [0], to: [] }, /graph.to.length must be 1/);
  for (const id of [2, -1, 0.5, Number.NaN, 2 ** 32, "1"]) {
    refused({ nodeCount: 2, from: [0], to: [id] }, /graph.to\[0\] must be a node id/);
  }
  refused([], /options.order must be one of "stable", "levels", "kahn", but it is "dfs"/, { order: "dfs" });
});
