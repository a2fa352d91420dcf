/// <reference lib="esnext.disposable" preserve="true" />
// The editable graph, over the caller's own nodes.
import { platform } from "#platform";
import { listOf, oneOf, refuse } from "./arguments.js";
import { type Argument, type Runtime, Status } from "./engine/runtime.js";

/** In the order of `unknot_edge_kind`. */
const KINDS = ["data", "control", "loop-back"] as const;
const WORDS_PER_EDGE = 3;

/** A "loop-back" edge is a loop's legal way back: stored and listed, but no part of the order or of a cycle. */
export type GraphEdgeKind = (typeof KINDS)[number];

export interface GraphEdge<Node> {
  from: Node;
  to: Node;
  kind: GraphEdgeKind;
}

/** An edit was refused, and changed nothing, because it would have closed a cycle. */
export class CycleError<Node = unknown> extends Error {
  override readonly name = "CycleError";
  readonly code = "UNKNOT_CYCLE";
  /** Each node feeds the next, and the last would have fed the first. */
  readonly cycle: Node[];

  constructor(cycle: Node[]) {
    const shown = cycle.slice(0, 10).map((node) => (Object(node) === node ? "(object)" : String(node)));
    const more = cycle.length > shown.length ? [`(${cycle.length - shown.length} more)`] : [];
    super(`the edit would close a cycle: ${[...shown, ...more, shown[0]].join(" -> ")}`);
    this.cycle = cycle;
  }
}

// Graphs have an instance of their own, since the one that checks models is dropped after a large model.
let graphRuntime: Runtime | undefined;
const undisposed = new FinalizationRegistry<() => void>((free) => free());

const freer = (runtime: Runtime, pointer: number) => () => runtime.release("unknot_graph_free", pointer);
const parseKind = oneOf(KINDS);
const kindOf = (kind: unknown = "data", what = "kind") => KINDS.indexOf(parseKind(kind, what));

/**
 * A graph that stays in topological order while it is edited, and cannot be edited into a cycle.
 * A node is any value but undefined, told apart as the keys of a Map are. Equal edges are counted.
 */
export class Graph<Node = string> {
  readonly #runtime: Runtime;
  readonly #ids = new Map<Node, number>();
  readonly #nodes = new Map<number, Node>();
  #pointer: number;

  constructor(nodes: Iterable<Node> = []) {
    const initial = listOf((node) => node as Node)(nodes, "nodes");
    if (!graphRuntime || graphRuntime.isBroken) graphRuntime = platform.newWorkshop().engine.runtime;
    this.#runtime = graphRuntime;
    this.#pointer = graphRuntime.expectAllocated(graphRuntime.call("unknot_graph_new"));
    undisposed.register(this, freer(graphRuntime, this.#pointer), this);
    for (const node of initial) this.addNode(node);
  }

  get nodeCount(): number {
    return this.#ids.size;
  }

  /** The edges of every kind. */
  get edgeCount(): number {
    return this.#runtime.call("unknot_graph_edge_count", this.#handle);
  }

  hasNode(node: Node): boolean {
    return this.#ids.has(node);
  }

  /** Adds a node at the end of the order. */
  addNode(node: Node): void {
    if (node === undefined || this.#ids.has(node)) refuse("node", "a value that is not yet in the graph", node);
    const id = this.#runtime.withMemory(4, (first) => {
      this.#edit("unknot_graph_add_nodes", 1, first);
      return this.#runtime.words(first, 1)[0];
    });
    this.#ids.set(node, id);
    this.#nodes.set(id, node);
  }

  /** Removes a node and all its edges. */
  removeNode(node: Node): void {
    const id = this.#id(node, "node");
    this.#edit("unknot_graph_remove_node", id);
    this.#ids.delete(node);
    this.#nodes.delete(id);
  }

  /** Makes `to` wait for `from`. @throws {CycleError} */
  addEdge(from: Node, to: Node, kind: GraphEdgeKind = "data"): void {
    this.#edit("unknot_graph_add_edge", this.#id(from, "from"), this.#id(to, "to"), kindOf(kind));
  }

  /** Adds all the edges or none, and sorts once. This is the way to load a graph. @throws {CycleError} */
  addEdges(edges: Iterable<readonly [from: Node, to: Node, kind?: GraphEdgeKind] | readonly Node[]>): void {
    const words = listOf((edge, what) =>
      Array.isArray(edge)
        ? [this.#id(edge[0], `${what}[0]`), this.#id(edge[1], `${what}[1]`), kindOf(edge[2], `${what}[2]`)]
        : refuse(what, "[from, to] or [from, to, kind]", edge),
    )(edges, "edges");
    this.#edit("unknot_graph_add_edges", new Uint32Array(words.flat()), words.length);
  }

  /** Removes one such edge, which must be there. */
  removeEdge(from: Node, to: Node, kind: GraphEdgeKind = "data"): void {
    this.#editEdge(kind, "unknot_graph_remove_edge", this.#id(from, "from"), this.#id(to, "to"));
  }

  /** Makes one edge from `oldFrom` to `node` come from `newFrom`. @throws {CycleError} */
  redirectInput(node: Node, oldFrom: Node, newFrom: Node, kind: GraphEdgeKind = "data"): void {
    const ids = [this.#id(node, "node"), this.#id(oldFrom, "oldFrom"), this.#id(newFrom, "newFrom")];
    this.#editEdge(kind, "unknot_graph_redirect_input", ...ids);
  }

  /**
   * Makes every edge that leaves `oldFrom` leave `newFrom`. Those that lead to `newFrom` stay, so a node that reads
   * `oldFrom` can be put between it and its other consumers. @throws {CycleError}
   */
  redirectConsumers(oldFrom: Node, newFrom: Node): void {
    this.#edit("unknot_graph_redirect_consumers", this.#id(oldFrom, "oldFrom"), this.#id(newFrom, "newFrom"));
  }

  /** Whether these nodes could become one without making a cycle. */
  canFuse(nodes: Iterable<Node>): boolean {
    return this.reentrantPath(nodes) === null;
  }

  /** A path that leaves these nodes and comes back to them, which is what forbids fusing them; null if none does. */
  reentrantPath(nodes: Iterable<Node>): Node[] | null {
    const ids = new Uint32Array(listOf((node, what) => this.#id(node as Node, what))(nodes, "nodes"));
    return this.#attempt("unknot_graph_can_fuse", ids, ids.length);
  }

  /** Every node, producers before their consumers. */
  order(): Node[] {
    return this.#listNodes("unknot_graph_order");
  }

  /** The edges into a node. */
  fanIn(node: Node): GraphEdge<Node>[] {
    return this.#listEdges("unknot_graph_fan_in", node);
  }

  /** The edges out of a node. */
  fanOut(node: Node): GraphEdge<Node>[] {
    return this.#listEdges("unknot_graph_fan_out", node);
  }

  /** Frees the graph's memory now, not whenever it is collected. A second call does nothing. */
  dispose(): void {
    undisposed.unregister(this);
    this.#runtime.release("unknot_graph_free", this.#pointer);
    this.#pointer = 0;
    this.#ids.clear();
    this.#nodes.clear();
  }

  declare [Symbol.dispose]: () => void;
  static {
    if (Symbol.dispose) Graph.prototype[Symbol.dispose] = Graph.prototype.dispose;
  }

  get #handle(): number {
    if (this.#pointer === 0) throw new TypeError("this Graph has been disposed of");
    return this.#pointer;
  }

  #id(node: Node, what: string): number {
    return (this.#handle && this.#ids.get(node)) ?? refuse(what, "a node of the graph", node);
  }

  /** Gives the path behind a refusal, or null. */
  #attempt(name: string, ...args: Argument[]): Node[] | null {
    const status = this.#runtime.attempt(name, this.#handle, ...args);
    if (status === Status.cycle) return this.#listNodes("unknot_graph_path");
    this.#runtime.expectOk(status);
    return null;
  }

  #edit(name: string, ...args: Argument[]): void {
    const cycle = this.#attempt(name, ...args);
    if (cycle) throw new CycleError(cycle);
  }

  /** An edit of an edge that may be missing. C would name its ends by ids, which mean nothing to the caller. */
  #editEdge(kind: GraphEdgeKind, name: string, ...ids: number[]): void {
    const kindId = kindOf(kind);
    try {
      this.#edit(name, ...ids, kindId);
    } catch (error) {
      if (error instanceof TypeError) error.message = `the graph has no such ${kind} edge`;
      throw error;
    }
  }

  #list(name: string, wordsPerItem: number, ...args: number[]): Uint32Array {
    const count = this.#runtime.call(name, this.#handle, ...args, 0, 0);
    return this.#runtime.withMemory(4 * wordsPerItem * count, (items) => {
      this.#runtime.call(name, this.#handle, ...args, items, count);
      return this.#runtime.words(items, wordsPerItem * count).slice();
    });
  }

  #listNodes(name: string): Node[] {
    return Array.from(this.#list(name, 1), (id) => this.#nodes.get(id) as Node);
  }

  #listEdges(name: string, node: Node): GraphEdge<Node>[] {
    const words = this.#list(name, WORDS_PER_EDGE, this.#id(node, "node"));
    return Array.from({ length: words.length / WORDS_PER_EDGE }, (_, index) => {
      const [from, to, kind] = words.subarray(index * WORDS_PER_EDGE, (index + 1) * WORDS_PER_EDGE);
      return { from: this.#nodes.get(from) as Node, to: this.#nodes.get(to) as Node, kind: KINDS[kind] };
    });
  }
}
