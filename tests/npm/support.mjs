import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = path.join(root, "npm/bin.cjs");
export const native = path.join(root, "build/unknot");
export const tsc = path.join(root, "node_modules/typescript/bin/tsc");
/** Whether the modules were built without optimization. */
export const isQuick = Boolean(process.env.UNKNOT_QUICK);
export const fixture = (name) => path.join(root, "tests/fixtures", name);

/** The entries of an index of fixtures, each with its `path`. */
export function casesOf(folder, index = "cases.json") {
  const cases = JSON.parse(fs.readFileSync(fixture(`${folder}/${index}`), "utf8"));
  return cases.map((entry) => ({ ...entry, path: fixture(`${folder}/${entry.file ?? entry.dir}`) }));
}

export const modelCases = () => ["onnx", "tensorflow", "files", "targets"].flatMap((folder) => casesOf(folder));

/** The pipelines, with those that are archives unpacked under `folder`. */
export function pipelineCases(folder) {
  return casesOf("pipelines", "pipelines.json").map((entry) => {
    if (!entry.dir.endsWith(".tar.xz")) return entry;
    const unpacked = fs.mkdtempSync(path.join(folder, "dumps-"));
    assert.equal(spawnSync("tar", ["-xf", entry.path, "-C", unpacked, "--strip-components=1"]).status, 0);
    return { ...entry, path: unpacked };
  });
}

/** A new folder, removed when the test ends. */
export function scratch(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** The bytes of a file, those of a folder's files by name, or null. */
export function contentsOf(file) {
  if (!fs.existsSync(file)) return null;
  if (fs.statSync(file).isFile()) return fs.readFileSync(file);
  return Object.fromEntries(fs.readdirSync(file).map((name) => [name, contentsOf(path.join(file, name))]));
}

/** What a program prints. Fails with all that it said unless it exits 0. */
export async function outputOf(program, args, options) {
  try {
    return (await promisify(execFile)(program, args, { maxBuffer: 1 << 28, ...options })).stdout;
  } catch (error) {
    assert.fail(`${error.message}\n${error.stdout}`);
  }
}

/** Calls `body(unknot, ...args)` in a new Node.js, and gives its result and that process's peak memory in bytes. */
export async function inNewProcess(body, args = [], flags = []) {
  const script = `import * as unknot from "unknot";
    import fs from "node:fs";
    const result = await (${body})(unknot, ...${JSON.stringify(args)});
    console.log(JSON.stringify({ result, peak: process.resourceUsage().maxRSS * 1024 }));`;
  return JSON.parse(await outputOf(process.execPath, [...flags, "--input-type=module", "-e", script], { cwd: root }));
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
