// Turns the models and the paths that callers pass into what the engine takes.
import { platform } from "#platform";
import { type Parser, refuse, tagOf, text } from "./arguments.js";
import type { NamedInput } from "./dispatch.js";
import { type Download, shownUrl } from "./engine/remote.js";

export const path: Parser<string> = (value, what) => {
  if (!platform.hasFiles) refuse(what, "left out here, since only Node.js has paths", value);
  if (tagOf(value) === "URL" && (value as URL).protocol === "file:") return platform.pathOf(value as URL);
  return typeof value === "string" && value !== "" ? text(value, what) : refuse(what, "a path or a file: URL", value);
};

export const predicate: Parser<(path: string) => boolean> = (value, what) =>
  typeof value === "function" ? (value as (path: string) => boolean) : refuse(what, "a function", value);

function parseDownload(value: unknown, what: string): Download | undefined {
  const request = tagOf(value) === "Request" ? (value as Request) : undefined;
  const url = request?.url ?? (["String", "URL"].includes(tagOf(value)) ? String(value) : "");
  if (!/^https?:\/\//i.test(url)) return undefined;
  if (!URL.canParse(url)) refuse(what, "a valid URL", value);
  return { url: new URL(url).href, headers: [...(request?.headers ?? [])] };
}

export function parseInput(value: unknown, what: string, name?: string): NamedInput {
  const tag = tagOf(value);
  const download = parseDownload(value, what);
  if (download) return { data: download, name: name ?? shownUrl(download.url) };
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
  return refuse(what, `a ${platform.hasFiles ? "path, " : ""}web URL, Uint8Array, ArrayBuffer, Blob or File`, value);
}

/** A report on several models has to tell them apart, so one with no name of its own gets `fallback`. */
export function parseUnnamed(value: unknown, what: string, fallback: string): NamedInput {
  const { data, name } = parseInput(value, what);
  return { data, name: name ?? fallback };
}
