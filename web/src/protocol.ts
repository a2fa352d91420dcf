// What passes between the page and its Worker. The answers of src/view are described here.
import type {
  Edge,
  FindingCode,
  ModelFormat,
  Report,
  Severity,
  SourceLine,
  Verdict,
} from "../../npm/src/generated/reports.js";

/**
 * A file that was dropped or chosen. `path` has '/' between its parts, and only a folder's files have several. One that
 * ends in '/' stands for an empty folder.
 */
export interface Dropped {
  path: string;
  file: File;
}

/** Files that came together are one `batch`, and a model's side files are looked for in its own. */
export interface Entry extends Dropped {
  batch: number;
  /** Set if it was dropped after its model, to join it. `folder` is one that came whole with it, or is empty. */
  joined?: { folder: string };
}

/** What is to load the models. */
export interface Tool {
  /** A tool, and after "@" its version. */
  target?: string;
  provider?: string;
}

/** What one model will be fed. */
export interface Sizes {
  /** Shapes as they were typed, by the name of their input. */
  inputs?: Record<string, string>;
  dims?: Record<string, number>;
}

/** What is set for one model alone. */
export interface ModelSettings extends Sizes {
  weights?: boolean;
}

export interface Settings {
  tool: Tool;
  /** By entry. */
  models: Map<number, ModelSettings>;
}

/** A model with the options of one check, which decide what the numbers of its findings mean. */
export interface Checked {
  /** Its place among the entries. */
  entry: number;
  options: Tool & ModelSettings;
}

/** A file that a model needs beside it. */
export interface SideFile {
  /** Where it belongs, in the model's batch. */
  path: string;
  /** "unseen": it was not dropped, and neither was the folder that would hold it. */
  state: "present" | "missing" | "unseen";
}

export interface Failure {
  message: string;
  /** The file has changed on disk, so that trying again is of no use. */
  isStale: boolean;
}

/** An entry that is a model, or was meant as one. */
export interface Input extends Checked {
  batch: number;
  lastModified: number;
  path: string;
  /** The path, or the folder of a model that is one. */
  name: string;
  verdict: Verdict;
  warnings: number;
  sideFiles: SideFile[];
  feeds: Feed[];
  format?: ModelFormat;
  /** Whether the core can repair it, or extract from it. */
  isWritable?: boolean;
  /** Why it could not be checked. */
  failure?: Failure;
}

export interface Survey {
  inputs: Input[];
  /** The entries that are side files, a model's companions, or other files in a folder. */
  skipped: number;
}

/** An input of a model, which can be given a shape. */
export interface Feed {
  name: string;
  type: string;
  /** The names among its dimensions. */
  dims: string[];
}

export interface Summary {
  inputs: Feed[];
  /** The title of the tool that the model was checked for. */
  target?: string;
  /** That the tool's hazards were looked for in vain. */
  remark?: string;
}

/** A report without its findings, which may be too many to send. */
export type Overview = Omit<Report, "findings"> & {
  view: Summary;
  /** The codes that have a repair on request. */
  guesses: FindingCode[];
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

/** A node, or a value that a graph declares. A value's `op` is its kind. */
export interface ItemRow {
  /** What src/view calls it. */
  item: number;
  name: string;
  op: string;
  graph: string;
  /** Why a search found it. */
  label?: string;
}

/** A place of a finding, which need not be an item. */
export type PlaceRow = Partial<ItemRow> & { source?: SourceLine };

/** The other end of an edge. */
export interface End {
  item: number;
  label: string;
}

export interface Port {
  name: string;
  kind: LinkKind;
  type?: string;
}

/** The rows of an item's lists, by the list's name. */
export interface DetailRows {
  findings: { number: number; severity: Severity; message: string };
  inputs: Port & { from?: End };
  outer_reads: Port & { from?: End };
  outputs: Port & { readers: Page<End> };
  attributes: { name: string; value: string };
  graphs: { scope: number; label: string };
}

export type Details = ItemRow & { [List in keyof DetailRows]: Page<DetailRows[List]> } & {
  /** The last of the outputs is none, and stands for the nodes that only wait for this one. */
  outputs: { has_control?: true };
  domain?: string;
  index?: number;
  signature?: string;
  source?: SourceLine;
};

/** Edges to point out, and what happened to them. */
export interface Changes {
  edges: Edge[];
  word: "added" | "removed";
}

export type Subject = ({ finding: number } | { scope: number } | { item: number }) & { changes?: Changes };

export type LinkKind = "data" | "control" | "capture" | "loop-back" | "call" | "inside" | "relation";

export interface Vertex {
  kind: "node" | "value" | "missing" | "contested" | "fold";
  title: string;
  name?: string;
  remark?: string;
  /** Of a fold: the item whose details go on from it. */
  item?: number;
  index?: number;
  /** The scope of the box that it lies in. */
  box?: number;
  context?: true;
  faulty?: true;
  /** Its fault is only a warning. */
  warned?: true;
  /** Where it runs, if the GPU provider has no kernel for it. */
  placement?: string;
}

export interface Link {
  from: number;
  to: number;
  kind: LinkKind;
  label?: string;
  type?: string;
  count: number;
  context?: true;
  faulty?: true;
  /** Its fault is only a warning. */
  warned?: true;
  /** On a cycle, but not on the one that is shown. */
  tangled?: true;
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
  /** These two are of the finding that it shows. */
  title?: string;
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
  style: "title" | "name" | "remark" | "label" | "type" | "tag";
  /** Follows the text, in a lighter style. */
  suffix?: string;
}

/** A picture that has been laid out. */
export interface Drawing extends Pick<Picture, "caption" | "title" | "severity" | "can_reveal"> {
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

export type Request = { module: WebAssembly.Module; entries: Entry[] } | Call;

export interface Call {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply = { progress: Progress } | { id: number; result: unknown } | { id: number; failure: Failure };
