export { blame, check, checkFolder, diff, explain, extract, fix, info, render, sort } from "./commands.js";
export type { Format, Order } from "./engine/engine.js";
export type { GraphEdge, GraphEdgeKind } from "./graph.js";
export { CycleError, Graph } from "./graph.js";
export type * from "./options.js";
export type * from "./report.js";
export type { IntegerGraph, NamedToposortOptions, Sorted, ToposortOptions } from "./toposort.js";
export { toposort } from "./toposort.js";
