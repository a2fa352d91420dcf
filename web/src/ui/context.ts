// What every view is given.
import type { BlameReport, Severity } from "../../../npm/src/generated/reports.js";
import type { Client } from "../client.js";
import type { FindingFilter, Input, ModelSettings, Sizes, Subject, Tool } from "../protocol.js";
import type { ShapeBar } from "./shape-bar.js";
import type { Standing } from "./standing.js";

export const SEVERITIES: Severity[] = ["error", "warning", "note"];

/** Where the user is among the results. It lasts when the same files are checked again. */
export interface Place {
  tab: "files" | "timeline" | "diff";
  /** Only files that stand so are listed. */
  standing?: Standing;
  /** The file that is shown. */
  entry?: number;
  /** Unless the user has chosen one, the verdict decides. */
  fileTab?: "findings" | "info" | "graph" | "error";
  filter: FindingFilter;
  search: string;
  /** By entry: what the Graph tab lists and draws. */
  graphs: Map<number, { scope: number; subject: Subject }>;
  /** Of the timeline's stages. */
  order: "automatic" | "name" | "reversed";
  /** The entries that the diff compares. */
  pair?: [before: number, after: number];
}

export function newPlace(): Place {
  return {
    tab: "files",
    filter: { severities: SEVERITIES, text: "" },
    search: "",
    graphs: new Map(),
    order: "automatic",
  };
}

/** How an example opens. */
export interface Preset {
  tab?: Place["tab"];
  tool?: Tool;
  /** For its first file. */
  sizes?: Sizes;
}

export interface Context {
  readonly client: Client;
  readonly tool: Tool;
  readonly place: Place;
  readonly shapes: ShapeBar;
  /** The error message that was pasted. */
  log: string;
  /** Checks the files again, for another tool. */
  configure(change: Tool): void;
  settingsOf(entry: number): ModelSettings;
  /** Checks them again, with other settings for one of them. */
  adjust(entry: number, change: ModelSettings): void;
  /** Shows another part of the results. */
  go(change: Partial<Place>): void;
  /** Runs once for the same stages and settings. */
  blame(stages: readonly Input[], isUnordered: boolean, sizes: Sizes): Promise<BlameReport>;
}
