// Turns the options that a caller passes into those of a request. The core checks their values.
import { platform } from "#platform";
import { isIterable, listOf, object, type Parser, parseOptions, refuse, tagOf, text } from "./arguments.js";
import { feed } from "./feed.js";
import { type Commands, OPTION_NAMES } from "./generated/requests.js";

/** The npm package that a target stands for, where that has another name. */
const PACKAGES: Record<string, string> = {
  onnxruntime: "onnxruntime-node",
  ort: "onnxruntime-node",
  "onnxruntime-node": "onnxruntime-node",
  "onnxruntime-web": "onnxruntime-web",
  "onnxruntime-web/webgpu": "onnxruntime-web",
  "transformers.js": "@huggingface/transformers",
};

/** Takes any iterable as a list, and refuses what JSON would lose. */
const json: Parser<unknown> = (value, what) => {
  if (typeof value === "string") return text(value, what).toWellFormed();
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "boolean" || Number.isFinite(value)) return value;
  if (isIterable(value)) return listOf(json)(value, what);
  if (tagOf(value) !== "Object") refuse(what, "a string, a number, a boolean, an array or a plain object", value);
  const entries = Object.entries(value as object);
  return entries.map(([key, entry]) => [json(key, `a key of ${what}`), json(entry, `${what}[${JSON.stringify(key)}]`)]);
};

/** One without a version means the installed package, if there is one. */
const target: Parser<string> = (value, what) => {
  const name = text(value, what).toLowerCase();
  const version = Object.hasOwn(PACKAGES, name) && platform.installedVersion(PACKAGES[name]);
  return version ? `${name}@${version}` : text(value, what);
};

/** An earlier report, and the fingerprints of its findings. */
export interface Accepted {
  file?: string;
  fingerprints: string[];
}

const accepted: Parser<Accepted> = (value, what) => {
  if (typeof value === "string") return { fingerprints: [text(value, what)] };
  const { file, findings } = object(value, what);
  const fingerprint: Parser<string> = (finding, its) => text(object(finding, its).fingerprint, `${its}.fingerprint`);
  return { file: text(file, `${what}.file`), fingerprints: listOf(fingerprint)(findings, `${what}.findings`) };
};

export const baseline: Parser<Accepted[]> = (value, what) =>
  isIterable(value) ? listOf(accepted)(value, what) : [accepted(value, what)];

export const fingerprintsOf = (reports: Accepted[]) => reports.flatMap(({ fingerprints }) => fingerprints);

const PARSERS: Record<string, Parser<unknown>> = {
  target,
  feed,
  baseline: (value, what) => fingerprintsOf(baseline(value, what)),
};

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Gives the options that `own` parses, and as `options`, the others. */
export function splitOptions<Own>(
  command: keyof Commands,
  given: unknown,
  own: { [Name in keyof Own]: Parser<Own[Name]> },
): Partial<Own> & { options: Record<string, unknown> } {
  const names: string[] = OPTION_NAMES[command].filter((name) => !(name in own));
  const parsers = Object.fromEntries(names.map((name) => [name, PARSERS[name] ?? json]));
  const parsed = parseOptions<Record<string, unknown>>(given, { ...own, ...parsers });
  if (parsed.provider) parsed.target ??= target("onnxruntime", "");
  const options = Object.fromEntries(names.map((name) => [snakeCase(name), parsed[name]]));
  return { ...(parsed as Partial<Own>), options };
}
