// A rewriting tool keeps a Graph beside its own model, and tries each edit on the graph first.
import { CycleError, Graph } from "unknot";

const graph = new Graph(["input", "conv", "relu", "add"]);
graph.addEdges([
  ["input", "conv"],
  ["conv", "relu"],
  ["relu", "add"],
  ["conv", "add"],
]);

// Put a cast between conv and all that reads it.
graph.addNode("cast");
graph.addEdge("conv", "cast");
graph.redirectConsumers("conv", "cast");
console.log("order:", ...graph.order());

try {
  graph.addEdge("relu", "conv", "control");
} catch (error) {
  if (!(error instanceof CycleError)) throw error;
  console.log("conv cannot wait for relu:", ...error.cycle);
}

const path = graph.reentrantPath(["cast", "add"]);
if (path) console.log("cast and add cannot be fused:", ...path);

graph.dispose();
