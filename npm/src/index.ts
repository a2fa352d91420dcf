export { blame, check, checkFolder, convert, diff, explain, extract, fix, info, render, sort } from "./commands.js";
export type { Format } from "./engine/engine.js";
export type { Transfer } from "./engine/remote.js";
export type * from "./generated/reports.js";
export type { GraphEdge, GraphEdgeKind } from "./graph.js";
export { CycleError, Graph } from "./graph.js";
export type * from "./options.js";
export type { IntegerGraph, NamedToposortOptions, Sorted, ToposortOptions } from "./toposort.js";
export { toposort } from "./toposort.js";
