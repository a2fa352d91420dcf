// The functions that work on models. Each gives the object that the command of its name prints with `--format json`.
import {
  boolean,
  integer,
  isIterable,
  listOf,
  object,
  oneOf,
  pairOf,
  parseOptions,
  recordOf,
  refuse,
  tagOf,
  text,
} from "./arguments.js";
import { dispatch, withWorkshop } from "./dispatch.js";
import { FORMATS, ORDERS } from "./engine/engine.js";
import type { Files } from "./job.js";
import type {
  CheckOptions,
  ExplainOptions,
  ExtractOptions,
  FixOptions,
  FolderOptions,
  InfoOptions,
  Input,
  Path,
  RenderOptions,
  SettingOptions,
  SortOptions,
  WithBlob,
} from "./options.js";
import { baseline, inputs, node, parseInput, parseUnnamed, path, predicate, settings } from "./parsers.js";
import type {
  AnyReport,
  BlameReport,
  DiffReport,
  ExplainReport,
  ExtractReport,
  FixReport,
  InfoReport,
  Report,
  SortReport,
} from "./report.js";

const saveTo = (output: string | undefined) => (output === undefined ? undefined : { output });

const checking = { ...settings, ignore: listOf(text), baseline };

/** Reports every fault in a model. A broken or unreadable model resolves too: see `verdict`. */
export async function check(model: Input, options?: CheckOptions): Promise<Report> {
  const { name, baseline = [], ...rest } = parseOptions(options, { name: text, ...checking });
  const request = { ...rest, baseline: baseline.flatMap(({ fingerprints }) => fingerprints) };
  return dispatch<Report>({ command: "check", request }, [parseInput(model, "model", name)]);
}

/** Checks the models that the command line finds in a folder, at any depth. The reports are in the order of the paths. */
export async function checkFolder(folder: Path, options?: FolderOptions): Promise<Report[]> {
  const { baseline = [], exclude, ...rest } = parseOptions(options, { ...checking, exclude: predicate });
  const root = path(folder, "folder");
  const reports: Report[] = [];
  for (const found of withWorkshop(({ files }) => (files as Files).list(root))) {
    if (exclude?.(found)) continue;
    const own = baseline.filter(({ file = found }) => file === found).flatMap(({ fingerprints }) => fingerprints);
    const report = withWorkshop(({ files }) => (files as Files).checkFound(found, { ...rest, baseline: own }));
    if (report) reports.push(report);
    await new Promise(setImmediate);
  }
  if (reports.length > 0) return reports;
  throw Object.assign(new Error(`found no model in ${root}`), { code: "UNKNOT_UNREADABLE" });
}

/** Says what a model is: its versions, inputs, outputs, operators and weights, and what it takes to run it. */
export async function info(model: Input, options?: InfoOptions): Promise<InfoReport> {
  const { name, ...request } = parseOptions(options, { name: text, inputs, values: boolean });
  return dispatch<InfoReport>({ command: "info", request }, [parseInput(model, "model", name)]);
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
    ...settings,
    guess: listOf(text),
    rename: recordOf(text),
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
    ...settings,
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
  const models = Object.entries({ before, after }).map(([what, value]) => parseUnnamed(value, what, what));
  return dispatch<DiffReport>({ command: "diff" }, models);
}

/** Names the first stage of a pipeline that brings a new error. Pass the stages in order, or their folder. */
export async function blame(stages: readonly Input[] | Path, options?: SettingOptions): Promise<BlameReport> {
  const request = parseOptions(options, settings);
  const list: unknown = tagOf(stages) === "String" || tagOf(stages) === "URL" ? [stages] : stages;
  if (!isIterable(list) || ArrayBuffer.isView(list)) refuse("stages", "an array of models or a folder's path", stages);
  const models = Array.from(list, (stage, index) => parseUnnamed(stage, `stages[${index}]`, `stage ${index + 1}`));
  if (models.length === 0) refuse("stages.length", "at least 1", 0);
  return dispatch<BlameReport>({ command: "blame", request }, models);
}

/** Explains one of unknot's codes, or the error messages of other tools found in a text. No text lists the codes. */
export function explain(codeOrMessage?: string): ExplainReport;
/** The same, and the report's `findings` are those of the model that cause the messages. */
export function explain(message: string, options: ExplainOptions): Promise<ExplainReport>;
export function explain(codeOrMessage = "", options?: ExplainOptions): ExplainReport | Promise<ExplainReport> {
  if (typeof codeOrMessage !== "string") refuse("codeOrMessage", "a string", codeOrMessage);
  // As a callback of `map`, it is passed an index too.
  if (typeof options === "object") return explainWithModel(codeOrMessage, options);
  return withWorkshop(({ engine }) => engine.explain(codeOrMessage));
}

async function explainWithModel(message: string, options: ExplainOptions): Promise<ExplainReport> {
  const { model, ...rest } = object(options, "options");
  const { name, ...request } = parseOptions(rest, { name: text, ...settings });
  const input = parseInput(model, "options.model", name);
  return dispatch<ExplainReport>({ command: "explain", text: message, request }, [input]);
}

/** Gives any report as the command line prints it. */
export function render(report: AnyReport, options?: RenderOptions): string {
  const { format } = parseOptions(options, { format: oneOf(FORMATS) });
  const { blob: _, ...fields } = object(report, "report");
  return withWorkshop(({ engine }) => engine.render(fields, format));
}
