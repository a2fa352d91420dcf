// Generated from src/ by `./dev generate`. Do not edit.
import type { Baseline, NodeReference, Shape, Tensor, VersionedTarget } from "../options.js";
import type { BlameReport, ConvertReport, DiffReport, ExplainReport, ExtractReport, FindingCode, FixReport, InfoReport, Level, Order, Report, SortReport } from "./reports.js";

export interface CheckRequest {
  /** The tool that is to load the model, with a version after "@" if you like. What it refuses is an error. */
  target?: VersionedTarget;
  /** The runtime's execution provider: "cpu", "cuda" or "webgpu". */
  provider?: string;
  /** The shapes that will be fed, by the name of their input. */
  inputs?: Readonly<Record<string, Shape>>;
  /** The sizes that will be fed, by the name of their dimension. */
  dims?: Readonly<Record<string, number | bigint>>;
  /** Stop after this level. */
  only?: Level;
  /** All that will be passed to a session's run: its tensors by name. */
  feed?: Readonly<Record<string, Tensor>>;
  /** Codes to leave out. The other findings keep their numbers. */
  ignore?: readonly FindingCode[];
  /** Findings to leave out: those of an earlier report or several, or their fingerprints. */
  baseline?: Baseline;
  /** Read every weight too, for NaNs, infinities and lost data. */
  weights?: boolean;
}

export interface InfoRequest {
  /** The tool that is to load the model, with a version after "@" if you like. What it refuses is an error. */
  target?: VersionedTarget;
  /** The runtime's execution provider: "cpu", "cuda" or "webgpu". */
  provider?: string;
  /** The shapes that will be fed, by the name of their input. */
  inputs?: Readonly<Record<string, Shape>>;
  /** The sizes that will be fed, by the name of their dimension. */
  dims?: Readonly<Record<string, number | bigint>>;
  /** Read every weight, and list each tensor with its range. */
  weights?: boolean;
  /** List every value, with its type and shape. */
  values?: boolean;
}

export interface SortRequest {
  /** The default is "stable", which leaves a sorted graph as it is. */
  order?: Order;
  /** Extra dependencies: the first node of each pair comes after the second. */
  after?: readonly (readonly [NodeReference, NodeReference])[];
  /** Make the reordered model too. */
  rewrite?: boolean;
}

export interface FixRequest {
  /** The tool that is to load the model, with a version after "@" if you like. What it refuses is an error. */
  target?: VersionedTarget;
  /** The runtime's execution provider: "cpu", "cuda" or "webgpu". */
  provider?: string;
  /** The shapes that will be fed, by the name of their input. */
  inputs?: Readonly<Record<string, Shape>>;
  /** The sizes that will be fed, by the name of their dimension. */
  dims?: Readonly<Record<string, number | bigint>>;
  /** Stop after this level. */
  only?: Level;
  /** Codes whose repairs to make too, though they rest on what was meant. */
  guess?: readonly FindingCode[];
  /** Whatever reads a key is to read its value instead. */
  rename?: Readonly<Record<string, string>>;
}

export interface ConvertRequest {
  /** The opset of the standard operators, from 9. */
  opset?: number;
  /** The tool that is to load the model, with a version after "@" if you like. What it refuses is an error. */
  target?: VersionedTarget;
  /** The runtime's execution provider: "cpu", "cuda" or "webgpu". */
  provider?: string;
  /** The shapes to declare, by the name of their input. A number fixes a size, and a name frees it. */
  inputs?: Readonly<Record<string, Shape>>;
  /** The sizes to fix, by the name of their dimension. */
  dims?: Readonly<Record<string, number | bigint>>;
  /** Take the data of the side files into the model's own. */
  embedData?: boolean;
  /** Move the weights to this one side file, by its path from the written model's folder. */
  externalData?: string;
}

export interface ExtractRequest {
  /** The tool that is to load the model, with a version after "@" if you like. What it refuses is an error. */
  target?: VersionedTarget;
  /** The runtime's execution provider: "cpu", "cuda" or "webgpu". */
  provider?: string;
  /** The shapes that will be fed, by the name of their input. */
  inputs?: Readonly<Record<string, Shape>>;
  /** The sizes that will be fed, by the name of their dimension. */
  dims?: Readonly<Record<string, number | bigint>>;
  /** Stop after this level. */
  only?: Level;
  /** All that will be passed to a session's run: its tensors by name. */
  feed?: Readonly<Record<string, Tensor>>;
  /** The number of a finding of check with the same settings, from 1. */
  finding?: number;
  /** The nodes to keep, each by its name or its index. */
  nodes?: readonly NodeReference[];
  /** The values that become inputs. */
  from?: readonly string[];
  /** The values that become outputs. */
  to?: readonly string[];
  /** Types, such as "float32[1,3]", for cut values whose type is neither declared nor inferred. */
  types?: Readonly<Record<string, string>>;
  /** Without weights, their shapes and types are kept, and no data. */
  weights?: boolean;
  /** Replace every name and keep only the structure. */
  anonymize?: boolean;
}

export interface BlameRequest {
  /** The tool that is to load the model, with a version after "@" if you like. What it refuses is an error. */
  target?: VersionedTarget;
  /** The runtime's execution provider: "cpu", "cuda" or "webgpu". */
  provider?: string;
  /** The shapes that will be fed, by the name of their input. */
  inputs?: Readonly<Record<string, Shape>>;
  /** The sizes that will be fed, by the name of their dimension. */
  dims?: Readonly<Record<string, number | bigint>>;
  /** Stop after this level. */
  only?: Level;
  /** All that will be passed to a session's run: its tensors by name. */
  feed?: Readonly<Record<string, Tensor>>;
  /** Codes to leave out. The other findings keep their numbers. */
  ignore?: readonly FindingCode[];
  /** Read every weight, and blame numbers that give NaN too. */
  weights?: boolean;
}

export interface ExplainRequest {
  /** The tool that is to load the model, with a version after "@" if you like. What it refuses is an error. */
  target?: VersionedTarget;
  /** The runtime's execution provider: "cpu", "cuda" or "webgpu". */
  provider?: string;
  /** The shapes that will be fed, by the name of their input. */
  inputs?: Readonly<Record<string, Shape>>;
  /** The sizes that will be fed, by the name of their dimension. */
  dims?: Readonly<Record<string, number | bigint>>;
  /** Stop after this level. */
  only?: Level;
  /** All that will be passed to a session's run: its tensors by name. */
  feed?: Readonly<Record<string, Tensor>>;
}

export interface DiffRequest {
  /** Without weights, only the graphs are compared. */
  weights?: boolean;
}

export interface Commands {
  check: { request: CheckRequest; report: Report };
  info: { request: InfoRequest; report: InfoReport };
  sort: { request: SortRequest; report: SortReport };
  fix: { request: FixRequest; report: FixReport };
  convert: { request: ConvertRequest; report: ConvertReport };
  extract: { request: ExtractRequest; report: ExtractReport };
  blame: { request: BlameRequest; report: BlameReport };
  explain: { request: ExplainRequest; report: ExplainReport };
  diff: { request: DiffRequest; report: DiffReport };
}

export const OPTION_NAMES = {
  check: ["target", "provider", "inputs", "dims", "only", "feed", "ignore", "baseline", "weights"],
  info: ["target", "provider", "inputs", "dims", "weights", "values"],
  sort: ["order", "after", "rewrite"],
  fix: ["target", "provider", "inputs", "dims", "only", "guess", "rename"],
  convert: ["opset", "target", "provider", "inputs", "dims", "embedData", "externalData"],
  extract: ["target", "provider", "inputs", "dims", "only", "feed", "finding", "nodes", "from", "to", "types", "weights", "anonymize"],
  blame: ["target", "provider", "inputs", "dims", "only", "feed", "ignore", "weights"],
  explain: ["target", "provider", "inputs", "dims", "only", "feed"],
  diff: ["weights"],
};

/** In the order of `unknot_order`. */
export const ORDERS = ["stable", "levels", "kahn"] as const;
