// The functions that work on models. Each gives the object that the command of its name prints with `--format json`.
import { boolean, isIterable, object, oneOf, parseOptions, refuse, tagOf, text } from "./arguments.js";
import { dispatch, withWorkshop } from "./dispatch.js";
import { FORMATS } from "./engine/engine.js";
import type {
  AnyReport,
  BlameReport,
  ConvertReport,
  DiffReport,
  ExplainReport,
  ExtractReport,
  FixReport,
  InfoReport,
  Report,
  SortReport,
} from "./generated/reports.js";
import type { Files } from "./job.js";
import type {
  BlameOptions,
  CheckOptions,
  ConvertOptions,
  DiffOptions,
  ExplainOptions,
  ExtractOptions,
  FixOptions,
  FolderOptions,
  InfoOptions,
  Input,
  Path,
  RenderOptions,
  SortOptions,
  WithBlob,
  WithDataBlob,
  WithTransfer,
} from "./options.js";
import { parseInput, parseUnnamed, path, predicate } from "./parsers.js";
import { baseline, fingerprintsOf, splitOptions } from "./request.js";

const saveTo = (output: string | undefined) => (output === undefined ? undefined : { output });

/** Reports every fault in a model. A broken or unreadable model resolves too: see `verdict`. */
export async function check(model: Input, options?: CheckOptions): Promise<Report & WithTransfer> {
  const given = splitOptions("check", options, { name: text });
  return dispatch({ command: "check", options: given.options }, [parseInput(model, "model", given.name)]);
}

/** Checks the models that the command line finds in a folder, at any depth. The reports are in the order of the paths. */
export async function checkFolder(folder: Path, options?: FolderOptions): Promise<Report[]> {
  const given = splitOptions("check", options, { baseline, exclude: predicate });
  const root = path(folder, "folder");
  const reports: Report[] = [];
  for (const found of withWorkshop(({ files }) => (files as Files).list(root))) {
    if (given.exclude?.(found)) continue;
    const baseline = fingerprintsOf(given.baseline?.filter(({ file = found }) => file === found) ?? []);
    const report = withWorkshop(({ files }) => (files as Files).checkFound(found, { ...given.options, baseline }));
    if (report) reports.push(report);
    await new Promise(setImmediate);
  }
  if (reports.length > 0) return reports;
  throw Object.assign(new Error(`found no model in ${root}`), { code: "UNKNOT_UNREADABLE" });
}

/** Says what a model is: its versions, inputs, outputs, operators and weights, and what it takes to run it. */
export async function info(model: Input, options?: InfoOptions): Promise<InfoReport & WithTransfer> {
  const given = splitOptions("info", options, { name: text });
  return dispatch({ command: "info", options: given.options }, [parseInput(model, "model", given.name)]);
}

/** Gives the order of the main graph's nodes, and with `output` or `rewrite`, the model with every graph in order. */
export async function sort(model: Input, options?: SortOptions): Promise<SortReport & WithBlob> {
  const { name, output, options: request } = splitOptions("sort", options, { name: text, output: path });
  request.rewrite ||= output !== undefined;
  return dispatch({ command: "sort", options: request, save: saveTo(output) }, [parseInput(model, "model", name)]);
}

/** Applies every safe repair. The report lists the changes, and its findings are those of the repaired model. */
export async function fix(model: Input, options?: FixOptions): Promise<FixReport & WithBlob> {
  const { name, output, inPlace, ...given } = splitOptions("fix", options, {
    name: text,
    output: path,
    inPlace: boolean,
  });
  const input = parseInput(model, "model", name);
  if (inPlace && output !== undefined) refuse("options.output", "left out when inPlace is set", output);
  if (inPlace && typeof input.data !== "string") refuse("model", "a path when inPlace is set", model);
  return dispatch({ command: "fix", options: given.options, save: inPlace ? {} : saveTo(output) }, [input]);
}

function makeModel<Command extends "convert" | "extract">(command: Command, model: Input, options: unknown) {
  const { name, output, ...given } = splitOptions(command, object(options, "options"), { name: text, output: path });
  return dispatch({ command, options: given.options, save: saveTo(output) }, [parseInput(model, "model", name)]);
}

/** Makes a sound ONNX model into the one that is asked for. If it cannot, it makes none, and the findings say why. */
export async function convert(model: Input, options: ConvertOptions): Promise<ConvertReport & WithDataBlob> {
  return makeModel("convert", model, options);
}

/** Makes a part of a model into a model of its own. */
export async function extract(model: Input, options: ExtractOptions): Promise<ExtractReport & WithBlob> {
  return makeModel("extract", model, options);
}

/** Reports what differs between two models, whatever the order of their nodes. */
export async function diff(before: Input, after: Input, options?: DiffOptions): Promise<DiffReport & WithTransfer> {
  const models = Object.entries({ before, after }).map(([what, value]) => parseUnnamed(value, what, what));
  return dispatch({ command: "diff", options: splitOptions("diff", options, {}).options }, models);
}

/** Names the first stage of a pipeline that brings a new error. Pass the stages in order, or their folder. */
export async function blame(
  stages: readonly Input[] | Path,
  options?: BlameOptions,
): Promise<BlameReport & WithTransfer> {
  const given = splitOptions("blame", options, {});
  const list: unknown = tagOf(stages) === "String" || tagOf(stages) === "URL" ? [stages] : stages;
  if (!isIterable(list) || ArrayBuffer.isView(list)) refuse("stages", "an array of models or a folder's path", stages);
  const models = Array.from(list, (stage, index) => parseUnnamed(stage, `stages[${index}]`, `stage ${index + 1}`));
  if (models.length === 0) refuse("stages.length", "at least 1", 0);
  return dispatch({ command: "blame", options: given.options }, models);
}

/** Explains one of unknot's codes, or the error messages of other tools found in a text. No text lists the codes. */
export function explain(codeOrMessage?: string): ExplainReport;
/** The same, and the report's `findings` are those of the model that cause the messages. */
export function explain(message: string, options: ExplainOptions): Promise<ExplainReport & WithTransfer>;
export function explain(
  codeOrMessage = "",
  options?: ExplainOptions,
): ExplainReport | Promise<ExplainReport & WithTransfer> {
  if (typeof codeOrMessage !== "string") refuse("codeOrMessage", "a string", codeOrMessage);
  // As a callback of `map`, it is passed an index too.
  if (typeof options === "object") return explainWithModel(codeOrMessage, options);
  return withWorkshop(({ engine }) => engine.run({ command: "explain" }, { text: codeOrMessage }).report);
}

async function explainWithModel(message: string, options: ExplainOptions): Promise<ExplainReport & WithTransfer> {
  const { model, ...rest } = object(options, "options");
  const given = splitOptions("explain", rest, { name: text });
  const input = parseInput(model, "options.model", given.name);
  return dispatch({ command: "explain", options: given.options, text: message }, [input]);
}

/** Gives any report as the command line prints it. */
export function render(report: AnyReport, options?: RenderOptions): string {
  const { format } = parseOptions(options, { format: oneOf(FORMATS) });
  const fields = { ...object(report, "report"), blob: undefined, dataBlob: undefined, transfer: undefined };
  return withWorkshop(({ engine }) => engine.render(fields, format));
}
