import fs from "node:fs";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");
export const recorded = (name) => path.join(import.meta.dirname, "release", name);
export const recordedLines = (name) => fs.readFileSync(recorded(name), "utf8").trimEnd().split("\n").map(JSON.parse);

/** Those that the baseline covers. */
export const FIXTURE_FOLDERS = ["onnx", "refusals", "tensorflow"].map((name) => `tests/fixtures/${name}`);

/** Each field of a JSON text with its type, such as "findings[].code: string". */
export function fieldsOf(json) {
  const walk = (value, at) => {
    if (Array.isArray(value)) return value.flatMap((item) => walk(item, `${at}[]`));
    if (typeof value !== "object" || value === null) return [`${at.slice(1)}: ${typeof value}`];
    return Object.entries(value).flatMap(([key, item]) => walk(item, `${at}.${key}`));
  };
  return [...new Set(walk(JSON.parse(json), ""))];
}
