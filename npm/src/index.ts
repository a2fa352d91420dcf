export type {
  CheckOptions,
  ExtractOptions,
  FixOptions,
  Input,
  NodeReference,
  Path,
  RenderOptions,
  SortOptions,
  WithBlob,
} from "./commands.js";
export { blame, check, diff, explain, extract, fix, render, sort } from "./commands.js";
export type { Format, Order } from "./engine/engine.js";
export type { GraphEdge, GraphEdgeKind } from "./graph.js";
export { CycleError, Graph } from "./graph.js";
export type * from "./report.js";
export type { IntegerGraph, NamedToposortOptions, Sorted, ToposortOptions } from "./toposort.js";
export { toposort } from "./toposort.js";
