// Runs the program under test, which is $UNKNOT or build/unknot, in a scratch folder, and makes models for it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import proto from "onnx-proto";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = path.resolve(process.env.UNKNOT || path.join(root, "build/unknot"));
const TIMEOUT = 120_000;

class Sandbox {
  constructor(folder) {
    this.folder = folder;
    const env = { ...process.env, UNKNOT: program, TERM: "xterm", NO_COLOR: "", CUDA_VISIBLE_DEVICES: "" };
    this.options = { cwd: folder, env, timeout: TIMEOUT, maxBuffer: 1 << 28 };
  }

  path(name) {
    return path.join(this.folder, name);
  }

  /** Takes an object of names and contents, and makes the folders that they need. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  link(name, target) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.symlinkSync(target, this.path(name));
  }

  read(name) {
    return fs.readFileSync(this.path(name));
  }

  list(name = ".") {
    return fs.readdirSync(this.path(name)).sort();
  }

  mode(name) {
    return fs.statSync(this.path(name)).mode & 0o777;
  }

  /** Everything in a folder by its path, with links unfollowed, to compare before and after. */
  snapshot(name = ".") {
    const describe = (entry) => {
      const child = path.join(name, entry);
      const stats = fs.lstatSync(this.path(child));
      if (stats.isSymbolicLink()) return { link: fs.readlinkSync(this.path(child)) };
      return stats.isDirectory() ? this.snapshot(child) : stats.isFile() ? this.read(child).toString("latin1") : "pipe";
    };
    return Object.fromEntries(this.list(name).map((entry) => [entry, describe(entry)]));
  }

  #finish(command, args, input) {
    const { status, stdout, stderr, error } = spawnSync(command, args, { ...this.options, input });
    assert.ifError(error);
    return { status, stdout: stdout.toString(), stderr: stderr.toString() };
  }

  run(...args) {
    return this.#finish(program, args);
  }

  pipe(input, ...args) {
    return this.#finish(program, args, input);
  }

  /** Runs a line of bash in which `unknot` is the program. */
  shell(line) {
    return this.#finish("bash", ["-c", `unknot() { "$UNKNOT" "$@"; }\n${line}`]);
  }

  /** What a line of shell shows on a terminal. */
  terminal(line) {
    return this.#finish("script", ["-qec", line, "/dev/null"]);
  }

  /** Starts the program, and gives the process and a promise of how it ends. */
  start(...args) {
    const child = spawn(program, args, { ...this.options, stdio: ["ignore", "ignore", "pipe"] });
    let stderr = "";
    child.stderr.on("data", (chunk) => {
      stderr += chunk;
    });
    const ended = new Promise((resolve) => child.on("close", (status, signal) => resolve({ status, signal, stderr })));
    return { child, ended };
  }

  /** Runs with --format json, and adds the reports and the first of them. */
  json(...args) {
    const result = this.run(...args, "--format", "json");
    const reports = result.stdout.split("\n").filter(Boolean).map(JSON.parse);
    return { ...result, reports, report: reports[0] };
  }

  /** Asserts that a command exits 2 with a reason, and changes no file. */
  refuses(reason, ...args) {
    const before = this.snapshot();
    const { status, stdout, stderr } = this.run(...args);
    assert.match(stderr, reason);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
    assert.deepEqual(this.snapshot(), before);
  }
}

/** A test that gets a scratch folder. */
export function scenario(name, body) {
  test(name, async (context) => {
    const box = new Sandbox(fs.mkdtempSync(path.join(os.tmpdir(), "unknot-cli-")));
    context.after(() => fs.rmSync(box.folder, { recursive: true, force: true }));
    await body(box, context);
  });
}

const tensor = (name) => ({ name, type: { tensorType: { elemType: 1, shape: { dim: [{ dimValue: 1 }] } } } });

/** An ONNX model from x to y. A node is [name, inputs, output]. */
export function onnx(nodes, initializer = []) {
  const node = nodes.map(([name, input, output]) => ({
    name,
    input,
    output: [output],
    opType: input.length === 1 ? "Relu" : "Add",
  }));
  const graph = { name: "main", node, initializer, input: [tensor("x")], output: [tensor("y")] };
  return Buffer.from(proto.onnx.ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish());
}

const first = ["first", ["x"], "h"];
const second = ["second", ["h"], "y"];
export const sound = onnx([first, second]);
export const unsorted = onnx([second, first]);
export const cyclic = onnx([["first", ["y"], "h"], second]);
/** Out of order, and with an error that no repair cures. */
export const undefinedInput = onnx([["second", ["h", "ghost"], "y"], first]);

/** An unsorted model whose two nodes each read four bytes from a side file. */
export function withExternalData(firstFile, secondFile) {
  const weight = (name, value) => ({
    name,
    dims: [1],
    dataType: 1,
    dataLocation: 1,
    externalData: [{ key: "location", value }],
  });
  const nodes = [
    ["second", ["h", "v"], "y"],
    ["first", ["x", "w"], "h"],
  ];
  return onnx(nodes, [weight("w", firstFile), weight("v", secondFile)]);
}

/** Writes `model` with a sparse doc string of `size` bytes after it, which is as opaque as weights are. */
export function writeLarge(box, name, model, size) {
  const header = [0x32];
  for (let rest = size; rest > 0; rest >>>= 7) header.push((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
  box.write({ [name]: Buffer.concat([model, Buffer.from(header)]) });
  fs.truncateSync(box.path(name), model.length + header.length + size);
}

const textGraph = (inputs) => `
  node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "gate" op: "NoOp" }
  node { name: "y" op: "Identity" ${inputs} attr { key: "T" value { type: DT_FLOAT } } }`;
export const soundGraph = textGraph('input: "x" input: "^gate"');
export const repairableGraph = textGraph('input: "^gate" input: "x"');

const variables = (part) => fs.readFileSync(fixture(`tensorflow/saved_model_valid/variables/variables.${part}`));

/** The files of a SavedModel, for Sandbox.write. */
export function savedModel(folder, graph = repairableGraph) {
  return {
    [`${folder}/saved_model.pbtxt`]: `saved_model_schema_version: 1
      meta_graphs { meta_info_def { tags: "serve" } graph_def { ${graph} } }`,
    [`${folder}/fingerprint.pb`]: Buffer.from([0x08, 1, 0x10, 2, 0x18, 3, 0x20, 4, 0x28, 5]),
    [`${folder}/variables/variables.index`]: variables("index"),
    [`${folder}/variables/variables.data-00000-of-00001`]: variables("data-00000-of-00001"),
    [`${folder}/assets/nested/vocabulary.pb`]: "no model",
  };
}

export const fixture = (name) => path.join(root, "tests/fixtures", name);
