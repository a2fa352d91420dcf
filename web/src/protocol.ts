// What passes between the page and its Worker. The answers of src/view are described here.
import type { Target } from "../../npm/src/engine/engine.js";
import type { Edge, FindingCode, Report, Severity, SourceLine, Verdict } from "../../npm/src/report.js";

/** A file that was dropped or chosen. `path` has '/' between its parts, and only a folder's files have several. */
export interface Entry {
  path: string;
  file: File;
}

/** Everything that a Worker needs, so that a new one can take over from one that was cancelled. */
export interface Workload {
  entries: Entry[];
  target: Target | undefined;
}

/** An entry that is a model, or was meant as one. */
export interface Input {
  /** Its place among the entries. */
  entry: number;
  path: string;
  /** The path, or a SavedModel's folder. */
  name: string;
  verdict: Verdict;
  hasSideFiles: boolean;
}

export interface Survey {
  inputs: Input[];
  /** The entries that are side files, a model's companions, or other files in a folder. */
  skipped: number;
  /** The paths of the side files that the models refer to and that are not among the entries. */
  absentSideFiles: string[];
}

/** A report without its findings, which may be too many to send. */
export type Overview = Omit<Report, "findings"> & {
  /** Whether fix would change anything. */
  fixable: boolean;
  /** What an unreadable file is. */
  reason?: string;
};

export interface FindingFilter {
  severities: Severity[];
  text: string;
}

export interface FindingGroup {
  code: FindingCode;
  severity: Severity;
  total: number;
}

export interface Page<Row> {
  rows: Row[];
  total: number;
}

export interface ScopeRow {
  scope: number;
  label: string;
  nodes: number;
}

export interface NodeRow {
  node: number;
  name: string;
  op: string;
  graph: string;
}

/** The other end of an edge. */
export interface End {
  node?: number;
  label: string;
}

export interface NodeDetails {
  name: string;
  op: string;
  domain: string;
  graph: string;
  index: number;
  inputs: { name: string; kind: LinkKind; from?: End }[];
  input_count: number;
  outputs: { name: string; readers: End[]; reader_count: number }[];
  output_count: number;
  graphs: { scope: number; label: string }[];
  source?: SourceLine;
}

/** Edges to point out, and what happened to them. */
export interface Changes {
  edges: Edge[];
  word: "added" | "removed";
}

export type Subject = ({ finding: number } | { scope: number } | { node: number }) & { changes?: Changes };

export type LinkKind = "data" | "control" | "capture" | "loop-back" | "call" | "inside" | "relation";

export interface Vertex {
  kind: "node" | "value" | "missing" | "contested" | "fold";
  title: string;
  name?: string;
  remark?: string;
  node?: number;
  index?: number;
  /** The scope of the box that it lies in. */
  box?: number;
  context?: true;
  faulty?: true;
}

export interface Link {
  from: number;
  to: number;
  kind: LinkKind;
  label?: string;
  count: number;
  context?: true;
  faulty?: true;
  suspect?: true;
  added?: true;
  upward?: true;
}

export interface Box {
  scope: number;
  label: string;
  box?: number;
}

export interface Picture {
  boxes: Box[];
  vertices: Vertex[];
  links: Link[];
  caption?: string;
  /** Of the finding that it shows. */
  severity?: Severity;
  can_reveal: boolean;
}

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are the top left corner. */
export interface Rectangle extends Point {
  width: number;
  height: number;
}

/** A line of text that was cut to fit, and the style that it was measured in. */
export interface Line {
  text: string;
  style: "title" | "name" | "remark" | "label" | "tag";
  /** Follows the text, in a lighter style. */
  suffix?: string;
}

/** A picture that has been laid out. */
export interface Drawing extends Pick<Picture, "caption" | "severity" | "can_reveal"> {
  bounds: Rectangle;
  boxes: (Box & Rectangle & { lines: Line[]; tabWidth: number })[];
  vertices: (Vertex & Rectangle & { lines: Line[] })[];
  links: (Link & { points: Point[]; plate?: Rectangle & { lines: Line[] } })[];
}

export interface Progress {
  name: string;
  done: number;
  total: number;
}

export type Request = { module: WebAssembly.Module; workload: Workload } | Call;

export interface Call {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply = { progress: Progress } | { id: number; result: unknown } | { id: number; failure: string };
