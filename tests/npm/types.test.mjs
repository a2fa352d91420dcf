// The declared types are those of real reports. Each report becomes a TypeScript literal, so that a field which is not
// declared fails as surely as a declared one which is missing.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { blame, check, checkFolder, diff, explain, extract, fix, info, sort } from "unknot";
import { fixture, modelCases, outputOf, pipelineCases, root, scratch, tsc } from "./support.mjs";

/** Compiles one constant for each `[type, value]`. */
async function assertTypes(folder, pairs) {
  const constants = pairs.map(([type, value], index) => `const v${index}: ${type} = ${JSON.stringify(value)};`);
  const types = path.join(root, "npm/dist/types/index.js");
  const source = [`import type * as unknot from ${JSON.stringify(types)};`, ...constants];
  fs.writeFileSync(path.join(folder, "reports.ts"), source.join("\n"));
  await outputOf(process.execPath, [tsc, "--noEmit", "--strict", "reports.ts"], { cwd: folder });
}

const allCodes = () => explain().codes.map(({ code }) => code);

test("FindingCode is exactly the core's codes", async (t) => {
  const everyCode = Object.fromEntries(allCodes().map((code) => [code, true]));
  await assertTypes(scratch(t), [["Record<unknot.FindingCode, true>", everyCode]]);
});

test("an undeclared field or code would be noticed", async (t) => {
  const report = await check(fixture("onnx/cycle_two_nodes.onnx"));
  for (const change of [{ novel: 1 }, { code: "novel" }]) {
    const changed = { ...report, findings: [{ ...report.findings[0], ...change }] };
    await assert.rejects(assertTypes(scratch(t), [["unknot.Report", changed]]), /novel/);
  }
});

test("the report of every command on every fixture has its declared type", async (t) => {
  const folder = scratch(t);
  const pairs = [];
  const add = async (type, pending) => {
    const { blob: _, ...report } = await pending;
    pairs.push([`unknot.${type}`, report]);
  };
  const unlessRefused = (error) => assert.equal(error.code, "UNKNOT_INVALID_ARGUMENT");

  const cases = modelCases();
  for (const [index, { path: model, target }] of cases.entries()) {
    await add("Report", check(model, { target }));
    await add("InfoReport", info(model, { values: true }));
    await add("ExplainReport", explain("cycle", { model }));
    await add("SortReport", sort(model));
    await add("FixReport", fix(model, { target, output: path.join(folder, `fixed-${index}`) }));
    await add("ExtractReport", extract(model, { finding: 1, anonymize: true })).catch(unlessRefused);
    await add("ExtractReport", extract(model, { nodes: [0, 2] })).catch(unlessRefused);
    await add("DiffReport", diff(cases.at(index - 1).path, model)).catch(unlessRefused);
    await add("BlameReport", blame([cases.at(index - 1).path, model])).catch(unlessRefused);
  }
  for (const report of await checkFolder(fixture("refusals"), { target: "onnxruntime@1.24" }))
    await add("Report", report);
  for (const pipeline of pipelineCases(folder)) await add("BlameReport", blame(pipeline.path));
  for (const text of ["", "cycle", "there's a circle in the graph", "hello"]) await add("ExplainReport", explain(text));
  await assertTypes(folder, pairs);
});
