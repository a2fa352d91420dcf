// The parts that the reports share.
import type { FindingCode } from "./codes.js";

export type { FindingCode };

/** "ok" is no error, and "unsorted" that order is the only one. */
export type Verdict = "ok" | "unsorted" | "invalid" | "unreadable";
export type Severity = "error" | "warning" | "note";

/** A tool that is to load a model. */
export type Target = "onnx" | "onnxruntime" | "tensorflow" | "tensorrt" | "tfjs";

/** How far a check goes. Each level includes those before it. */
export type Level = "structure" | "operators" | "types" | "shapes";

/** What a check was run with. */
export interface CheckedWith {
  level?: Level;
  target?: Target;
  target_version?: string;
}

/** A remark on the run, and not on the model. */
export interface Notice {
  severity: Severity;
  message: string;
}

export interface BaseReport<Command extends string> {
  schema: 1;
  command: Command;
  verdict: Verdict;
  /** The result in one sentence. */
  summary: string;
  notices?: Notice[];
}

/** A step on the way from a file's root to one of its graphs. */
export type ScopeStep =
  | { kind: "meta_graph"; index: number; tags: string }
  | { kind: "function"; index: number; name: string; domain: string; overload: string }
  | { kind: "subgraph"; index: number; node: string; node_index: number; attribute: string }
  | { kind: "training"; index: number; graph: "initialization" | "algorithm" };

export interface InGraph {
  /** The graph, for display. */
  graph: string;
  /** What identifies the graph. It is empty for the main graph of anything but a SavedModel. */
  scope: ScopeStep[];
}

/** The Python that made an ONNX node. */
export interface SourceLine {
  file: string;
  line: number;
  code: string;
}

/** A graph, and a node in it unless the place is a declaration. */
export interface Place extends InGraph {
  node?: string;
  op?: string;
  index?: number;
  source?: SourceLine;
}

export interface Site extends Place {
  /** What happens there. */
  label: string;
}

/** A value that a finding about types or shapes shows. */
export interface Operand extends Place {
  name: string;
  /** Such as "float16[batch,8]" or "int64[2] = [1,6]". */
  type: string;
  /** Such as "from scale (Mul)". */
  origin: string;
}

/** An edge of a cycle. */
export interface PathStep {
  from: string;
  to: string;
  /** As its reader writes it. */
  value: string;
  kind: "data" | "control" | "capture" | "call" | "extra" | "elided";
  from_op: string;
  from_index: number;
  to_index: number;
  /** This is the edge most likely at fault. */
  suspect?: boolean;
  /** Of `from`. */
  source?: SourceLine;
  /** The inner node that makes a capture, or the node that makes a call. */
  via?: Place & { way: string };
}

export interface Finding<Step = PathStep> extends InGraph {
  /** From 1. `ignore` and `target` do not change it. */
  number: number;
  code: FindingCode;
  severity: Severity;
  /** Whether `fix` repairs it. */
  fixable: boolean;
  /** Whether `fix` repairs it when its code is given as `guess`. */
  has_guess?: boolean;
  /** What a baseline knows it by. It survives a reordering of the nodes. */
  fingerprint?: string;
  message: string;
  help: string;
  notes: string[];
  /** The name that it is about. */
  value?: string;
  /** Labels, for display: `scope` and `node_indices` identify. At most 10,000 of `node_count`. */
  nodes: string[];
  node_indices: number[];
  node_count: number;
  /** The places that it points at, in any graph. At most 100 of `site_count`. */
  sites: Site[];
  site_count: number;
  /** From where the fault began to where it shows. */
  values?: Operand[];
  /** In a text model, the line of the node at fault. */
  line?: number;
  /** For "cycle" and "recursive-function": a closed walk. At most 10,000 of its `path_length` steps. */
  path?: Step[];
  path_length?: number;
  /** For a cycle: how many nodes only wait behind it. */
  blocked?: number;
  /** How many faults it groups. */
  count?: number;
  /** For duplicates: whether they are the same. */
  identical?: boolean;
  /** For an undefined name: names that resemble it. */
  near_misses?: string[];
}
