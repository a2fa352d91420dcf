// Sorts the caller's own graph.
import { integer, isIterable, oneOf, type Parser, parseOptions, refuse, tagOf } from "./arguments.js";
import { withWorkshop } from "./dispatch.js";
import { Status } from "./engine/runtime.js";
import type { Order } from "./generated/reports.js";
import { ORDERS } from "./generated/requests.js";

/** Nodes are 0 to `nodeCount - 1`. Edge `i` makes `to[i]` wait for `from[i]`. */
export interface IntegerGraph {
  nodeCount: number;
  from: ArrayLike<number>;
  to: ArrayLike<number>;
}

export interface ToposortOptions {
  /** The default is "stable", which keeps nodes in the order they came in wherever it can. */
  order?: Order;
}

export interface NamedToposortOptions<Node> extends ToposortOptions {
  /** The nodes in their present order, those without edges too. Any that only the edges name follow them. */
  nodes?: Iterable<Node>;
}

/** The order, or else a cycle, in which each node feeds the next and the last the first. */
export type Sorted<List> = { order: List; cycle: null } | { order: null; cycle: List };

/** Sorts a graph of integers, producers first. */
export function toposort(graph: IntegerGraph, options?: ToposortOptions): Sorted<Uint32Array>;
/** Sorts a graph given as `[from, to]` pairs, producers first. Nodes are told apart as the keys of a Map are. */
export function toposort<Node>(
  edges: Iterable<readonly [from: Node, to: Node] | readonly Node[]>,
  options?: NamedToposortOptions<Node>,
): Sorted<Node[]>;
export function toposort(graph: unknown, options?: unknown): Sorted<Uint32Array | unknown[]> {
  if (isIterable(graph)) return sortNamed(graph, options);
  if (tagOf(graph) !== "Object") refuse("graph", "a list of [from, to] pairs, or { nodeCount, from, to }", graph);
  const given = graph as IntegerGraph;
  const { order } = parseOptions(options, { order: oneOf(ORDERS) });
  const nodeCount = integer(0, 2 ** 32 - 2)(given.nodeCount, "graph.nodeCount");
  const from = parseIds(given.from, "graph.from", nodeCount);
  const to = parseIds(given.to, "graph.to", nodeCount);
  if (to.length !== from.length) refuse("graph.to.length", `${from.length}, like graph.from.length`, to.length);
  return sortIntegers(nodeCount, from, to, order);
}

const iterable: Parser<Iterable<unknown>> = (value, what) =>
  isIterable(value) ? value : refuse(what, "an array", value);

function sortNamed(edges: Iterable<unknown>, options: unknown): Sorted<unknown[]> {
  const { order, nodes = [] } = parseOptions(options, { order: oneOf(ORDERS), nodes: iterable });
  const ids = new Map<unknown, number>();
  const idOf = (node: unknown): number => ids.get(node) ?? ids.set(node, ids.size).size - 1;
  for (const node of nodes) idOf(node);
  const from: number[] = [];
  const to: number[] = [];
  for (const edge of edges) {
    const isPair = Array.isArray(edge) && edge.length === 2 && edge[0] !== undefined && edge[1] !== undefined;
    if (!isPair) refuse(`edges[${from.length}]`, "a [from, to] pair", edge);
    from.push(idOf(edge[0]));
    to.push(idOf(edge[1]));
  }
  const sorted = sortIntegers(ids.size, new Uint32Array(from), new Uint32Array(to), order);
  const names = [...ids.keys()];
  const named = Array.from(sorted.order ?? sorted.cycle, (id) => names[id]);
  return sorted.order ? { order: named, cycle: null } : { order: null, cycle: named };
}

function parseIds(value: unknown, what: string, nodeCount: number): Uint32Array {
  if (!Array.isArray(value) && !(ArrayBuffer.isView(value) && "length" in value)) {
    refuse(what, "an array or a typed array of node ids", value);
  }
  const ids = value as ArrayLike<number>;
  for (let index = 0; index < ids.length; index++) {
    const id = ids[index];
    if (typeof id !== "number" || id >>> 0 !== id || id >= nodeCount) {
      refuse(`${what}[${index}]`, `a node id, which is an integer from 0 and below ${nodeCount}`, id);
    }
  }
  return ids instanceof Uint32Array ? ids : new Uint32Array(ids);
}

function sortIntegers(count: number, from: Uint32Array, to: Uint32Array, order: Order = "stable"): Sorted<Uint32Array> {
  return withWorkshop(({ engine: { runtime } }) =>
    runtime.withMemory(4 + 4 * count, (length) => {
      const nodes = length + 4;
      const status = runtime.call("uk_js_toposort", count, from.length, from, to, ORDERS.indexOf(order), nodes, length);
      if (status !== Status.cycle) runtime.expectOk(status);
      const list = runtime.words(nodes, runtime.words(length, 1)[0]).slice();
      return status === Status.cycle ? { order: null, cycle: list } : { order: list, cycle: null };
    }),
  );
}
