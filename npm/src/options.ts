// What the functions on models take: the options of the core, which are generated, and those of this package.
import type { Format } from "./engine/engine.js";
import type { Transfer } from "./engine/remote.js";
import type { Report, Target } from "./generated/reports.js";
import type * as core from "./generated/requests.js";

/** A file, or the folder of a SavedModel or a TensorFlow.js model. Only Node.js has paths. */
export type Path = string | URL;

/** A model. A path, a Blob, or an http(s) URL or Request is read by range, so its weights never enter memory. */
export type Input = Path | Request | Uint8Array | ArrayBuffer | Blob;

/** A node's name, or its index in the main graph. */
export type NodeReference = string | number;

/** A tool that is to load the model, and optionally its version: "onnxruntime" or "onnxruntime@1.24". */
export type VersionedTarget = Target | `${Target}@${string}`;

/** Its sizes, or text as the command line takes it: "[2,5]", "2,5" or "2x5". */
export type Shape = readonly (number | bigint | string)[] | string;

/** What unknot reads of a tensor of ONNX Runtime or of transformers.js. */
export interface Tensor {
  readonly type: string;
  readonly dims: readonly number[];
  readonly data?: unknown;
  readonly location?: string;
}

/** An earlier report or several, or the fingerprints of findings. */
export type Baseline = Report | readonly (Report | string)[];

export interface InputOptions {
  /** What the report calls a model that is not a path. The default for a File is its own name. */
  name?: string;
}

export interface OutputOptions extends InputOptions {
  /** Write the model to this path, instead of returning it as `blob`. */
  output?: Path;
}

export interface CheckOptions extends core.CheckRequest, InputOptions {}

export interface FolderOptions extends core.CheckRequest {
  /** Whether to pass over the model at a path. */
  exclude?: (path: string) => boolean;
}

export interface InfoOptions extends core.InfoRequest, InputOptions {}

export interface ExplainOptions extends core.ExplainRequest, InputOptions {
  /** The model that the message is about. */
  model: Input;
}

export interface SortOptions extends core.SortRequest, OutputOptions {}

export interface FixOptions extends core.FixRequest, OutputOptions {
  /** Replace the input, which must be a path, if no error is left. */
  inPlace?: boolean;
}

export interface ConvertOptions extends core.ConvertRequest, OutputOptions {}

/** Choose the part by `finding`, by `nodes`, or by `from` and `to`. */
export interface ExtractOptions extends core.ExtractRequest, OutputOptions {}

export type DiffOptions = core.DiffRequest;

export type BlameOptions = core.BlameRequest;

export interface RenderOptions {
  /** The default is "text". "color-text" adds ANSI colours. */
  format?: Format;
}

export interface WithTransfer {
  /** What was read, if a model was a URL. */
  transfer?: Transfer;
}

export interface WithBlob extends WithTransfer {
  /** The model that was made. It is absent if it went to a path, or if none could be made. */
  blob?: Blob;
}

export interface WithDataBlob extends WithBlob {
  /** The side file that `externalData` asks for, which belongs beside `blob`. It is absent if no weight is large enough. */
  dataBlob?: Blob;
}
