// WebAssembly gives the native program's bytes on every fixture. Starting the bin a thousand times would be slow, so
// the commands that take one model go through the library.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { blame, check, diff, explain, extract, fix, render, sort } from "unknot";
import { bin, bytesOf, contentsOf, fixture, modelCases, native, pipelineCases, scratch } from "./support.mjs";

const cases = modelCases();

function run(program, ...args) {
  const { error, status, stdout, stderr } = spawnSync(program, args, { encoding: "latin1", maxBuffer: 1 << 28 });
  assert.ifError(error);
  return { status, stdout, stderr };
}

/** Compares a report, and what its call wrote at `output`, with the native command's. */
function assertSame(report, args, output) {
  const written = output && contentsOf(output);
  for (const format of ["json", "text"]) {
    if (output) fs.rmSync(output, { recursive: true, force: true });
    const { stdout } = run(native, ...args, "--format", format);
    assert.equal(Buffer.from(render(report, { format })).toString("latin1"), stdout, `${format} of ${args.join(" ")}`);
    if (output) assert.deepEqual(written, contentsOf(output), `the file of ${args.join(" ")}`);
  }
  if (output) fs.rmSync(output, { recursive: true, force: true });
  return written;
}

test("the bin prints what the native program prints", () => {
  const models = cases.map((entry) => entry.path);
  const commands = [
    ...["text", "json", "sarif", "github", "dot"].map((format) => ["check", "--format", format, ...models]),
    ["check", "--color", "always", "--target", "tensorrt", fixture(".")],
    ["check", "missing.onnx"],
    ["chek"],
    ["explain"],
    ["--help"],
    ["--version"],
  ];
  for (const args of commands) assert.deepEqual(run(bin, ...args), run(native, ...args));
});

test("the bin refuses the GPU, and says where it is to be had", () => {
  const { status, stdout, stderr } = run(bin, "check", "--backend", "cuda", cases[0].path);
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /CUDA/);
});

test("check", async () => {
  for (const { path: model, target } of cases) {
    assertSame(await check(model, { target }), ["check", model, ...(target ? ["--target", target] : [])]);
  }
});

test("fix, to a path and to a Blob", async (t) => {
  const output = path.join(scratch(t), "out");
  for (const { path: model, target } of cases) {
    const args = ["fix", model, "-o", output, ...(target ? ["--target", target] : [])];
    const written = assertSame(await fix(model, { output, target }), args, output);
    const { blob } = await fix(model, { target });
    assert.deepEqual(blob ? await bytesOf(blob) : null, written?.["saved_model.pb"] ?? written, model);
  }
});

test("sort", async (t) => {
  const output = path.join(scratch(t), "out");
  for (const { path: model } of cases) {
    assertSame(await sort(model, { output }), ["sort", model, "-o", output], output);
    for (const order of ["levels", "kahn"]) assertSame(await sort(model, { order }), ["sort", model, "--order", order]);
  }
});

test("diff", async () => {
  for (let index = 1; index < cases.length; index++) {
    const pair = [cases[index - 1].path, cases[index].path];
    const report = await diff(...pair).catch((error) => error);
    if (report instanceof Error) assert.equal(run(native, "diff", ...pair).stderr, `unknot: ${report.message}\n`);
    else assertSame(report, ["diff", ...pair]);
  }
});

test("blame", async (t) => {
  for (const { path: folder } of pipelineCases(scratch(t))) assertSame(await blame(folder), ["blame", folder]);
});

test("extract", async (t) => {
  const output = path.join(scratch(t), "out");
  for (const { path: model } of cases.filter(({ verdict }) => verdict === "invalid" || verdict === "unsorted")) {
    for (const anonymize of [false, true]) {
      const args = ["extract", model, "--finding", "1", "-o", output, ...(anonymize ? ["--anonymize"] : [])];
      const report = await extract(model, { finding: 1, anonymize, output }).catch((error) => error);
      if (report instanceof Error) assert.equal(run(native, ...args).stderr, `unknot: ${report.message}\n`);
      else assertSame(report, args, output);
    }
  }
});

test("explain", () => {
  for (const text of ["cycle", "Nodes in a graph must be topologically sorted", "no tool says this"]) {
    assertSame(explain(text), ["explain", text]);
  }
});
