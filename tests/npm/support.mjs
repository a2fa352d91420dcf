import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = path.join(root, "npm/bin.cjs");
export const native = path.join(root, "build/unknot");
export const fixture = (name) => path.join(root, "tests/fixtures", name);

/** A new folder, removed when the test ends. */
export function scratch(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

export const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());
export const codesOf = (report) => report.findings.map((finding) => finding.code);

/** Gives a function that draws an integer below its argument. */
export function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
