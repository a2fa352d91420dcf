import assert from "node:assert/strict";
import { test } from "node:test";
import { CycleError, Graph, toposort } from "unknot";
import { seededRandom } from "./support.mjs";

function graphOf(nodes, edges) {
  const graph = new Graph([...nodes]);
  graph.addEdges(edges.split(" ").map((pair) => [...pair]));
  return graph;
}

test("an edit that would close a cycle is refused with its path, and changes nothing", () => {
  const graph = graphOf("abc", "ab bc");
  assert.throws(
    () => graph.addEdge("c", "a", "control"),
    (error) => {
      assert.ok(error instanceof CycleError);
      assert.deepEqual(error.cycle, ["a", "b", "c"]);
      assert.equal(error.message, "the edit would close a cycle: a -> b -> c -> a");
      return true;
    },
  );
  assert.deepEqual([graph.order(), graph.edgeCount], [["a", "b", "c"], 2]);
  graph.addEdge("c", "a", "loop-back");
  assert.deepEqual(graph.fanIn("a"), [{ from: "c", to: "a", kind: "loop-back" }]);
});

test("removing one of two edges between the same nodes keeps the other", () => {
  const graph = graphOf("ab", "ab ab");
  graph.addEdge("a", "b", "control");
  graph.removeEdge("a", "b");
  assert.deepEqual(
    graph.fanOut("a").map((edge) => edge.kind),
    ["data", "control"],
  );
  graph.removeEdge("a", "b");
  assert.throws(() => graph.addEdge("b", "a"), CycleError);
  assert.throws(() => graph.removeEdge("a", "b"), { name: "TypeError", message: "the graph has no such data edge" });
});

test("inputs and consumers are redirected", () => {
  const graph = graphOf("abcn", "ab ac an");
  graph.redirectConsumers("a", "n");
  assert.deepEqual(graph.order().slice(0, 2), ["a", "n"]);
  graph.redirectInput("b", "n", "c");
  assert.deepEqual(graph.order(), ["a", "n", "c", "b"]);
  assert.throws(() => graph.redirectInput("n", "a", "b"), CycleError);
});

test("fusing is forbidden by a path that leaves and comes back", () => {
  const graph = graphOf("abc", "ab bc ac");
  assert.deepEqual([graph.canFuse(["a", "c"]), graph.reentrantPath(["a", "c"])], [false, ["a", "b", "c"]]);
  assert.deepEqual([graph.canFuse(new Set("ab")), graph.reentrantPath(["a", "b"])], [true, null]);
});

test("a removed node takes its edges along, and may be added again", () => {
  const graph = graphOf("abc", "ab bc");
  graph.removeNode("b");
  assert.deepEqual([graph.hasNode("b"), graph.nodeCount, graph.edgeCount], [false, 2, 0]);
  assert.throws(() => graph.addEdge("a", "b"), { name: "TypeError", message: /to must be a node of the graph/ });
  graph.addNode("b");
  assert.deepEqual(graph.order(), ["a", "c", "b"]);
  assert.throws(() => graph.addNode("b"), { name: "TypeError", message: /not yet in the graph/ });
});

test("a graph that was disposed of refuses work, and leaves others alone", () => {
  const [gone, kept] = [graphOf("ab", "ab"), graphOf("ab", "ba")];
  gone.dispose();
  gone[Symbol.dispose]();
  for (const use of [() => gone.order(), () => gone.addNode("c"), () => gone.addEdge("a", "b")]) {
    assert.throws(use, { name: "TypeError", message: /disposed/ });
  }
  assert.deepEqual(kept.order(), ["b", "a"]);
});

test("random edits agree with sorting from scratch", () => {
  const random = seededRandom(8);
  const nodes = Array.from({ length: 40 }, () => ({}));
  const graph = new Graph(nodes);
  const edges = [];
  let refusals = 0;
  for (let step = 0; step < 3000; step++) {
    const edge = [nodes[random(nodes.length)], nodes[random(nodes.length)]];
    if (edges.length > 60) {
      graph.removeEdge(...edges.splice(random(edges.length), 1)[0]);
    } else if (toposort([...edges, edge]).cycle) {
      assert.throws(() => graph.addEdge(...edge), CycleError);
      refusals++;
    } else {
      graph.addEdge(...edge);
      edges.push(edge);
    }
    const position = new Map(graph.order().map((node, index) => [node, index]));
    assert.ok(edges.every(([from, to]) => position.get(from) < position.get(to)));
    assert.equal(graph.edgeCount, edges.length);
  }
  assert.ok(refusals > 100);
});
