// What the functions on models take.
import type { Format, Order } from "./engine/engine.js";
import type { FindingCode, Level, Report, Target } from "./report.js";

/** A file, or the folder of a SavedModel or a TensorFlow.js model. Only Node.js has paths. */
export type Path = string | URL;

/** A model. A path or a Blob is read by range, so its weights never enter memory. */
export type Input = Path | Uint8Array | ArrayBuffer | Blob;

/** A node's name, or its index in the main graph. */
export type NodeReference = string | number;

export interface InputOptions {
  /** What the report calls a model that is not a path. The default for a File is its own name. */
  name?: string;
}

export interface OutputOptions extends InputOptions {
  /** Write the model to this path, instead of returning it as `blob`. */
  output?: Path;
}

/** A tool that is to load the model, and optionally its version: "onnxruntime" or "onnxruntime@1.24". */
export type VersionedTarget = Target | `${Target}@${string}`;

/** Its sizes, or text as the command line takes it: "[2,5]", "2,5" or "2x5". */
export type Shape = readonly (number | bigint)[] | string;

export interface ShapeOptions {
  /** The shapes that will be fed, by the name of their input. */
  inputs?: Readonly<Record<string, Shape>>;
}

/** What a model is checked against, and how far. */
export interface SettingOptions extends ShapeOptions {
  /** What this tool refuses is an error, and its known hazards are looked for. */
  target?: VersionedTarget;
  /** Stop after this level. */
  only?: Level;
}

interface FindingOptions extends SettingOptions {
  /** Codes to leave out. The other findings keep their numbers. */
  ignore?: readonly FindingCode[];
  /** Findings to leave out: those of an earlier report or several, or their fingerprints. */
  baseline?: Report | readonly (Report | string)[];
}

export interface CheckOptions extends FindingOptions, InputOptions {}

export interface FolderOptions extends FindingOptions {
  /** Whether to pass over the model at a path. */
  exclude?: (path: string) => boolean;
}

export interface InfoOptions extends ShapeOptions, InputOptions {
  /** List every value, with its type and shape. */
  values?: boolean;
}

export interface ExplainOptions extends SettingOptions, InputOptions {
  /** The model that the message is about. */
  model: Input;
}

export interface SortOptions extends OutputOptions {
  /** The default is "stable", which leaves a sorted graph as it is. */
  order?: Order;
  /** Extra dependencies: the first node of each pair comes after the second. */
  after?: readonly (readonly [NodeReference, NodeReference])[];
  /** Return the reordered model as `blob`. */
  rewrite?: boolean;
}

export interface FixOptions extends OutputOptions, SettingOptions {
  /** Codes whose repairs to make too, though they rest on what was meant. */
  guess?: readonly FindingCode[];
  /** Whatever reads a key is to read its value instead. */
  rename?: Readonly<Record<string, string>>;
  /** Replace the input, which must be a path, unless errors are left in its structure or after a guess. */
  inPlace?: boolean;
}

/** Choose the part by `finding`, by `nodes`, or by `from` and `to`. */
export interface ExtractOptions extends OutputOptions, SettingOptions {
  /** The number of a finding of `check` with the same `target`, `only` and `inputs`, from 1. */
  finding?: number;
  nodes?: readonly NodeReference[];
  /** Values that become inputs. */
  from?: readonly string[];
  /** Values that become outputs. */
  to?: readonly string[];
  /** Types, such as "float32[1,3]", for cut values whose type the model does not declare. */
  types?: Readonly<Record<string, string>>;
  /** False keeps shapes and types, but no weight data. */
  weights?: boolean;
  /** Replace every name and keep only structure. */
  anonymize?: boolean;
}

export interface RenderOptions {
  /** The default is "text". "color-text" adds ANSI colours. */
  format?: Format;
}

export interface WithBlob {
  /** The model that was made. It is absent if it went to a path, or if none could be made. */
  blob?: Blob;
}
