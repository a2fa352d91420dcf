// The reports, as docs/json.md describes them. Later releases may add fields and codes.

export type FindingCode =
  | "control-before-data"
  | "cycle"
  | "dangling-colocation"
  | "duplicate-definition"
  | "duplicate-function"
  | "duplicate-node-name"
  | "external-data"
  | "frame-mismatch"
  | "grappler-concat-hoist"
  | "grappler-split-hoist"
  | "invalid-name"
  | "malformed"
  | "malformed-input"
  | "missing-opset"
  | "out-of-order"
  | "recursive-function"
  | "shadowed-name"
  | "tensorrt-branch-shapes"
  | "tensorrt-empty-outputs"
  | "tensorrt-loop-dynamic-shape"
  | "tensorrt-loop-growing-value"
  | "tensorrt-loop-scan-length"
  | "tensorrt-sequence-op"
  | "undefined-function"
  | "undefined-input"
  | "undefined-output"
  | "unreadable";

export type Verdict = "ok" | "unsorted" | "invalid" | "unreadable";
export type Severity = "error" | "warning" | "note";
export type EdgeKind = "data" | "control" | "capture" | "loop-back";

export interface PathStep {
  from: string;
  to: string;
  value: string;
  kind: EdgeKind;
}

export interface Finding {
  code: FindingCode;
  severity: Severity;
  fixable: boolean;
  graph: string;
  message: string;
  help?: string;
  nodes: string[];
  node_indices: number[];
  value?: string;
  path?: PathStep[];
}

export interface Report {
  schema: 1;
  file: string;
  format: string;
  verdict: Verdict;
  stats: { nodes: number; edges: number; graphs: number };
  findings: Finding[];
}

export type SortReport = Report;
export type FixReport = Report;
export type ExtractReport = Report;
export type DiffReport = object;
export type ExplainReport = object;

export interface BlameReport {
  first_bad: string | null;
  findings: Finding[];
  added_edges: [from: string, to: string][];
  removed_edges: [from: string, to: string][];
}

export type AnyReport = Report | SortReport | FixReport | ExtractReport | DiffReport | BlameReport | ExplainReport;
