// The reports of diff and blame. Their lists stop at 10,000 entries, and their counts have the totals.
import type { BaseReport, CheckedWith, Finding, FindingCode, InGraph, PathStep, ScopeStep } from "./common.js";
import type { UnreadableReport } from "./model.js";

/** Two nodes by name. The producer may be one that nothing defines. */
export type EdgePair = [from: string, to: string];

export interface Edge {
  from: string;
  to: string;
  value: string;
  kind: "data" | "control" | "capture" | "loop-back";
  from_index?: number;
  to_index?: number;
}

export interface DiffCounts {
  added_graphs: number;
  removed_graphs: number;
  added_nodes: number;
  removed_nodes: number;
  changed_nodes: number;
  added_edges: number;
  removed_edges: number;
  added_values: number;
  removed_values: number;
  changed_values: number;
  changed_versions: number;
}

export interface DiffNode {
  name: string;
  op: string;
  index: number;
}

/** Something as it is shown in the two models. It is empty in one that lacks it. */
export interface Difference {
  before: string;
  after: string;
}

export interface ChangedNode extends DiffNode, Difference {
  before_index: number;
  what: "operator" | "name" | "inputs" | "outputs" | "attribute";
  /** Its name, if `what` is "attribute". */
  attribute?: string;
}

/** Something that a graph declares outside its nodes. */
export interface DiffValue {
  name: string;
  kind: "input" | "initializer" | "sparse initializer" | "output" | "control output" | "signature" | "value info";
  index?: number;
  label?: string;
  type?: string;
}

export interface ChangedValue extends DiffValue, Difference {
  what: "type" | "shape" | "data";
}

/** An opset, or the version of the format. */
export interface ChangedVersion extends Difference {
  name: string;
}

export interface GraphDiff extends InGraph {
  /** Its `scope` in the earlier model, where the node that holds it may stand elsewhere. */
  before_scope?: ScopeStep[];
  change: "added" | "removed" | "changed" | "reordered";
  counts: DiffCounts;
  added_nodes: DiffNode[];
  removed_nodes: DiffNode[];
  changed_nodes: ChangedNode[];
  added_edges: Edge[];
  removed_edges: Edge[];
  added_values: DiffValue[];
  removed_values: DiffValue[];
  changed_values: ChangedValue[];
  changed_versions: ChangedVersion[];
}

export interface Comparison extends BaseReport<"diff"> {
  /** Both files are models. `result` says whether they differ. */
  verdict: "ok";
  before: string;
  after: string;
  result: "identical" | "reordered" | "different";
  counts: DiffCounts;
  /** Those that differ. */
  graphs: GraphDiff[];
  graph_count: number;
  added_edges: EdgePair[];
  removed_edges: EdgePair[];
  not_compared: string;
}

export type DiffReport = Comparison | UnreadableReport<"diff">;

export interface Stage {
  file: string;
  /** Among the stages that were passed. */
  index: number;
  /** From 1. */
  run: number;
  label: string;
  /** From the name of a Grappler dump. */
  pass?: string;
  iteration?: number;
  status: "sound" | "inherited" | "broke" | "broken" | "cured" | "unreadable";
  /** Why it is unreadable. */
  message?: string;
  nodes: number;
  errors: number;
  new_errors: number;
  cured_errors: number;
  codes: FindingCode[];
  /** Errors that `check` reports and that do not count in a dump, since only the importer refuses them. */
  set_aside?: FindingCode[];
  /** Against the stage before it in its run. */
  changes?: DiffCounts;
}

/** An error of the stage `file`. */
export interface StageFinding<Step = PathStep> extends Finding<Step> {
  file: string;
  /** The later stage that no longer has it. */
  cured_by: string | null;
}

/** An error that a stage brought. */
export interface NewFinding extends StageFinding<PathStep & { added?: boolean }> {
  /** What the stage did, such as "removed b (Const)". */
  causes: string[];
  guilty_edge_count: number;
}

export interface GuiltyEdge extends Edge, InGraph {
  /** The number of the finding that it causes. */
  finding: number;
  change: "added" | "removed";
}

export interface BlameReport extends BaseReport<"blame">, CheckedWith {
  next_step: string;
  /** The first stage that brings a new error. */
  first_bad: string | null;
  /** The stage that it was compared with. */
  previous: string | null;
  /** The first stage whose error lasts to the end of its run. */
  first_uncured: string | null;
  /** The errors that `first_bad` brought, numbered as `check` numbers them. */
  findings: NewFinding[];
  guilty_edges: GuiltyEdge[];
  /** All that `first_bad` changed. */
  changes?: DiffCounts;
  added_edges: EdgePair[];
  removed_edges: EdgePair[];
  /** Errors that a first stage already had. */
  inherited: StageFinding[];
  inherited_count: number;
  /** How the stages were ordered. */
  order: "given" | "name" | "time";
  runs: number;
  stages: Stage[];
}
