// The reports on one model: those of check, sort, fix and extract.
import type { BaseReport, CheckedWith, Finding, FindingCode, Severity, Target } from "./common.js";

export type ModelFormat = "onnx" | "graphdef" | "metagraph" | "savedmodel" | "tfjs" | "edges" | "unknown";

/** The report of `check`, which the others on a model extend. */
export interface Report<Command extends string = "check"> extends BaseReport<Command>, CheckedWith {
  file: string;
  format: ModelFormat;
  /** Whether any graph has an illegal cycle, even an ignored one. Absent if the file is unreadable. */
  has_cycle?: boolean;
  next_step: string;
  /** With the verdict "ok": what was not checked. */
  limit?: string;
  /** Over all subgraphs and functions. `loops` are the legal ones. */
  stats: { nodes: number; edges: number; graphs: number; loops: number };
  /** The findings of each severity, listed or not. */
  counts: Record<Severity, number>;
  findings: Finding[];
  /** How many findings there are beyond those listed. */
  unlisted?: Partial<Record<FindingCode, number>>;
  /** How many findings `ignore` left out. */
  ignored?: number;
  /** The `target` that would list hazards of this sound model. */
  suggested_target?: Target;
  backend?: "cpu" | "cuda";
}

/** The report on a file that is no model. Its one finding says what the file is. */
export interface UnreadableReport<Command extends string> extends Report<Command> {
  verdict: "unreadable";
}

/** What a report gains when its model is written to a path. */
export interface Written {
  output?: string;
  /** External data that the written model needs, and that is not beside it. */
  side_files_to_bring?: string[];
  /** Files beside it that have the right names and the wrong content. */
  side_files_foreign?: string[];
  /** Files beside it that could not be compared with the source's own. */
  side_files_unverified?: string[];
}

export interface Change {
  /** Such as "reorder", "drop-duplicate" or "rename-value". docs/json.md lists them. */
  kind: string;
  /** The code that it cures. */
  code: FindingCode;
  graph: string;
  message: string;
  /** It rests on what was meant, and was asked for. */
  guess?: boolean;
}

export interface Changed {
  /** Whether the bytes differ from the input's. */
  changed: boolean;
  change_count: number;
  changes: Change[];
}

/** The verdict and the findings are those of the model in its new order, or say why it has none. */
export interface SortReport extends Report<"sort">, Partial<Changed>, Written {
  /** The labels of the main graph's nodes. */
  order?: string[];
  /** Their indices in the input. */
  order_indices?: number[];
}

/** The verdict and the findings are those of the repaired model. */
export interface FixReport extends Report<"fix">, Changed, Written {}

/** A name that `anonymize` replaced. */
export interface Alias {
  kind:
    | "node"
    | "value"
    | "graph"
    | "operator"
    | "domain"
    | "overload"
    | "dimension"
    | "attribute"
    | "output"
    | "frame"
    | "signature";
  name: string;
  original: string;
}

/** The verdict and the findings are those of the extracted model. */
export interface Extracted extends Report<"extract">, Written {
  verdict: "ok" | "unsorted" | "invalid";
  bytes: number;
  /** Whether it is in protobuf's text format. */
  text: boolean;
  weights: boolean;
  anonymized: boolean;
  /** Each by its name in the extract, and as the `value` that it was in the source. */
  inputs: { name: string; value: string }[];
  outputs: string[];
  /** The finding that was asked for, which has the number `shown_as` in the extract. */
  finding?: { number: number; code: FindingCode; shown_as: number };
  /** A path that leaves the segment and comes back, so that fusing the segment would make a cycle. */
  reentry?: {
    message: string;
    help: string;
    length: number;
    path: { from: string; to: string; value: string; kind: "data" | "control" | "capture" }[];
  };
  mapping?: Alias[];
}

export type ExtractReport = Extracted | UnreadableReport<"extract">;
