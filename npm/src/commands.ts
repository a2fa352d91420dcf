// The functions that work on models. Each gives the object that the command of its name prints with `--format json`.
import { platform } from "#platform";
import {
  boolean,
  integer,
  isIterable,
  listOf,
  object,
  oneOf,
  type Parser,
  pairOf,
  parseOptions,
  recordOf,
  refuse,
  tagOf,
  text,
} from "./arguments.js";
import { dispatch, type NamedInput, withWorkshop } from "./dispatch.js";
import { FORMATS, type Format, ORDERS, type Order, TARGETS } from "./engine/engine.js";
import type {
  AnyReport,
  BlameReport,
  DiffReport,
  ExplainReport,
  ExtractReport,
  FindingCode,
  FixReport,
  Report,
  SortReport,
  Target,
} from "./report.js";

/** A file or a SavedModel folder. Only Node.js has paths. */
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

export interface CheckOptions extends InputOptions {
  /** Also look for what makes this tool fail on a sound model. */
  target?: Target;
  /** Codes to leave out. The other findings keep their numbers. */
  ignore?: readonly FindingCode[];
}

export interface SortOptions extends OutputOptions {
  /** The default is "stable", which leaves a sorted graph as it is. */
  order?: Order;
  /** Extra dependencies: the first node of each pair comes after the second. */
  after?: readonly (readonly [NodeReference, NodeReference])[];
  /** Return the reordered model as `blob`. */
  rewrite?: boolean;
}

export interface FixOptions extends OutputOptions {
  /** Also repair what makes this tool fail. */
  target?: Target;
  /** Replace the input, which must be a path, unless errors are left. */
  inPlace?: boolean;
}

/** Choose the part by `finding`, by `nodes`, or by `from` and `to`. */
export interface ExtractOptions extends OutputOptions {
  /** The number of a finding of `check`, from 1. */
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

const path: Parser<string> = (value, what) => {
  if (!platform.hasFiles) refuse(what, "left out here, since only Node.js has paths", value);
  if (tagOf(value) === "URL" && (value as URL).protocol === "file:") return platform.pathOf(value as URL);
  return typeof value === "string" && value !== "" ? text(value, what) : refuse(what, "a path or a file: URL", value);
};

const node: Parser<string> = (value, what) =>
  typeof value === "number" ? `#${integer(0)(value, what)}` : text(value, what);

const target = oneOf(TARGETS);

function parseInput(value: unknown, what: string, name?: string): NamedInput {
  const tag = tagOf(value);
  if (value instanceof Blob) return { data: value, name: name ?? (value as File).name };
  if (tag === "ArrayBuffer") return { data: new Uint8Array(value as ArrayBuffer), name };
  if (tag === "Uint8Array") {
    const { buffer, byteOffset, length } = value as Uint8Array;
    return { data: new Uint8Array(buffer, byteOffset, length), name };
  }
  if (platform.hasFiles && (tag === "String" || tag === "URL")) {
    if (name !== undefined) refuse("options.name", "left out when the model is a path", name);
    return { data: path(value, what), name };
  }
  return refuse(what, `a ${platform.hasFiles ? "path, " : ""}Uint8Array, ArrayBuffer, Blob or File`, value);
}

const saveTo = (output: string | undefined) => (output === undefined ? undefined : { output });

/** Reports every fault in a model's graph structure. A broken or unreadable model resolves too: see `verdict`. */
export async function check(model: Input, options?: CheckOptions): Promise<Report> {
  const { name, ...request } = parseOptions(options, { name: text, target, ignore: listOf(text) });
  return dispatch<Report>({ command: "check", request }, [parseInput(model, "model", name)]);
}

/** Gives the order of the main graph's nodes, and with `output` or `rewrite`, the model with every graph in order. */
export async function sort(model: Input, options?: SortOptions): Promise<SortReport & WithBlob> {
  const { name, output, ...request } = parseOptions(options, {
    name: text,
    output: path,
    order: oneOf(ORDERS),
    after: listOf(pairOf(node)),
    rewrite: boolean,
  });
  request.rewrite ||= output !== undefined;
  return dispatch<SortReport>({ command: "sort", request, save: saveTo(output) }, [parseInput(model, "model", name)]);
}

/** Applies every safe repair. The report lists the changes, and its findings are those of the repaired model. */
export async function fix(model: Input, options?: FixOptions): Promise<FixReport & WithBlob> {
  const { name, output, inPlace, ...request } = parseOptions(options, {
    name: text,
    output: path,
    inPlace: boolean,
    target,
  });
  const input = parseInput(model, "model", name);
  if (inPlace && output !== undefined) refuse("options.output", "left out when inPlace is set", output);
  if (inPlace && typeof input.data !== "string") refuse("model", "a path when inPlace is set", model);
  return dispatch<FixReport>({ command: "fix", request, save: inPlace ? {} : saveTo(output) }, [input]);
}

/** Makes a part of a model into a model of its own. */
export async function extract(model: Input, options: ExtractOptions): Promise<ExtractReport & WithBlob> {
  const { name, output, ...request } = parseOptions(object(options, "options"), {
    name: text,
    output: path,
    finding: integer(1),
    nodes: listOf(node),
    from: listOf(text),
    to: listOf(text),
    types: recordOf(text),
    weights: boolean,
    anonymize: boolean,
  });
  const input = parseInput(model, "model", name);
  return dispatch<ExtractReport>({ command: "extract", request, save: saveTo(output) }, [input]);
}

/** Reports the nodes and edges that differ between two models, whatever their order in the files. */
export async function diff(before: Input, after: Input): Promise<DiffReport> {
  const inputs = Object.entries({ before, after }).map(([what, value]) => parseUnnamed(value, what, what));
  return dispatch<DiffReport>({ command: "diff" }, inputs);
}

/** Names the first stage of a pipeline that brings a new error. Pass the stages in order, or their folder. */
export async function blame(stages: readonly Input[] | Path): Promise<BlameReport> {
  const list: unknown = tagOf(stages) === "String" || tagOf(stages) === "URL" ? [stages] : stages;
  if (!isIterable(list) || ArrayBuffer.isView(list)) refuse("stages", "an array of models or a folder's path", stages);
  const inputs = Array.from(list, (stage, index) => parseUnnamed(stage, `stages[${index}]`, `stage ${index + 1}`));
  if (inputs.length === 0) refuse("stages.length", "at least 1", 0);
  return dispatch<BlameReport>({ command: "blame" }, inputs);
}

/** A report on several models has to tell them apart, so one with no name of its own gets `fallback`. */
function parseUnnamed(value: unknown, what: string, fallback: string): NamedInput {
  const { data, name } = parseInput(value, what);
  return { data, name: name ?? fallback };
}

/** Explains one of unknot's codes, or the error messages of other tools found in a text. No text lists the codes. */
export function explain(codeOrMessage = ""): ExplainReport {
  if (typeof codeOrMessage !== "string") refuse("codeOrMessage", "a string", codeOrMessage);
  return withWorkshop(({ engine }) => engine.explain(codeOrMessage));
}

/** Gives any report as the command line prints it. */
export function render(report: AnyReport, options?: RenderOptions): string {
  const { format } = parseOptions(options, { format: oneOf(FORMATS) });
  const { blob: _, ...fields } = object(report, "report");
  return withWorkshop(({ engine }) => engine.render(fields, format));
}
