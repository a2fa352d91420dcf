// The report of info.
import type { ScopeStep } from "./common.js";
import type { Report, UnreadableReport } from "./model.js";

/** A number, a dimension's name, an expression in Python's syntax, or null if it is unknown. */
export type Size = number | string | null;

export interface ValueInfo {
  name: string;
  /** NumPy's name of a tensor's elements, or a form such as "sequence<float32>". */
  type: string | null;
  /** Null for an unknown rank. */
  shape: Size[] | null;
  scope: ScopeStep[];
  /** The scope for display, unless it is the main graph. */
  graph?: string;
  /** It is taken from a declaration, since it could not be inferred. */
  declared?: true;
  /** Of an input or output of a SavedModel. */
  signature?: string;
  /** An input that need not be fed. */
  has_default?: true;
}

export interface Property {
  name: string;
  value: string;
}

export interface WeightTotals {
  tensors: number;
  elements: number;
  bytes: number;
}

export interface ModelInfo extends Report<"info"> {
  verdict: "ok" | "unsorted" | "invalid";
  producer: string | null;
  versions: Property[];
  metadata: Property[];
  inputs: ValueInfo[];
  outputs: ValueInfo[];
  /** The most frequent first, over all graphs and functions. */
  operators: { op: string; domain: string; count: number }[];
  functions: number;
  weights: WeightTotals & { types: (WeightTotals & { type: string | null })[]; side_files: string[] };
  /** As `target` takes it, or null if no known release loads the model. */
  oldest_runtime: string | null;
  runtime_remark?: string;
  /** What the sizes of the inputs must satisfy, each with the first node that needs it. */
  conditions: { condition: string; node: string; op: string }[];
  /** With the option `values`. */
  values?: ValueInfo[];
}

export type InfoReport = ModelInfo | UnreadableReport<"info">;
