// Turns the models and the options that callers pass into what the engine takes.
import { platform } from "#platform";
import { integer, isIterable, listOf, object, oneOf, type Parser, recordOf, refuse, tagOf, text } from "./arguments.js";
import type { NamedInput } from "./dispatch.js";
import { LEVELS } from "./engine/settings.js";

export const path: Parser<string> = (value, what) => {
  if (!platform.hasFiles) refuse(what, "left out here, since only Node.js has paths", value);
  if (tagOf(value) === "URL" && (value as URL).protocol === "file:") return platform.pathOf(value as URL);
  return typeof value === "string" && value !== "" ? text(value, what) : refuse(what, "a path or a file: URL", value);
};

export const node: Parser<string> = (value, what) =>
  typeof value === "number" ? `#${integer(0)(value, what)}` : text(value, what);

export const predicate: Parser<(path: string) => boolean> = (value, what) =>
  typeof value === "function" ? (value as (path: string) => boolean) : refuse(what, "a function", value);

const size: Parser<number> = (value, what) =>
  integer(0, Number.MAX_SAFE_INTEGER)(typeof value === "bigint" ? Number(value) : value, what);

const shape: Parser<string> = (value, what) =>
  typeof value === "string" ? text(value, what) : `[${listOf(size)(value, what).join(",")}]`;

export const inputs = recordOf(shape);

/** The core says what is wrong with a target. */
export const settings = { target: text, only: oneOf(LEVELS), inputs };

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

export function parseInput(value: unknown, what: string, name?: string): NamedInput {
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

/** A report on several models has to tell them apart, so one with no name of its own gets `fallback`. */
export function parseUnnamed(value: unknown, what: string, fallback: string): NamedInput {
  const { data, name } = parseInput(value, what);
  return { data, name: name ?? fallback };
}
