// Every report that the command line gives for a fixture obeys its schema, and has no field that the schema lacks.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import Ajv from "ajv/dist/2020.js";

const root = path.resolve(import.meta.dirname, "../..");
const fixtures = path.join(root, "tests/fixtures");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-schema-"));
after(() => fs.rmSync(scratch, { recursive: true }));

// The published schemas allow the fields of later releases. Here they are closed, so that they stay complete.
const close = (_key, value) =>
  value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value;
const ajv = new Ajv();
for (const name of fs.readdirSync(path.join(root, "docs/schemas")))
  ajv.addSchema(JSON.parse(fs.readFileSync(path.join(root, "docs/schemas", name), "utf8"), close), name);

function obeys(schema, ...args) {
  const options = { cwd: fixtures, encoding: "utf8", input: "a b b a" };
  const { stdout, stderr } = spawnSync(path.join(root, "build/unknot"), [...args, "--format", "json"], options);
  assert.ok(stdout, `${args.join(" ")}: ${stderr}`);
  const validate = ajv.getSchema(`${schema}.schema.json`);
  for (const line of stdout.trimEnd().split("\n"))
    assert.ok(validate(JSON.parse(line)), `${args.join(" ")}: ${JSON.stringify(validate.errors)}`);
}

const cases = ["onnx", "tensorflow", "files", "targets"].flatMap((folder) =>
  JSON.parse(fs.readFileSync(path.join(fixtures, folder, "cases.json"))).map((entry) => ({
    ...entry,
    file: `${folder}/${entry.file}`,
  })),
);
const files = cases.map(({ file }) => file);
let outputs = 0;
const output = () => path.join(scratch, `${outputs++}`);

test("check", () => {
  for (const flags of [[], ["--target", "tensorrt"], ["--target", "tensorflow"], ["--ignore", "cycle"]])
    obeys("report", "check", ...files, "gone", ...flags);
});

test("sort and fix", () => {
  for (const file of files) {
    obeys("report", "sort", file, "--order", "levels", "-o", output());
    obeys("report", "fix", file, "--target", "tensorrt", "-o", output());
  }
  obeys("report", "sort", "--edges", "-");
  obeys("report", "sort", "onnx/ok_functions.onnx", "--after", "#0", "#0");
});

test("diff, blame and explain", () => {
  for (const [i, file] of files.entries()) obeys("diff", "diff", files.at(i - 1), file);
  for (const name of ["bad_rename", "clean", "stale_control"]) obeys("blame", "blame", `pipelines/pipeline_${name}`);
  for (const words of ["cycle", "Nodes in a graph must be topologically sorted", "nothing known"])
    obeys("explain", "explain", words);
});

test("errors of operators, types and shapes", () => {
  const twins = fs.readdirSync(path.join(fixtures, "refusals")).filter((name) => name.includes(".sound."));
  const pairs = twins.map((name) => [`refusals/${name}`, `refusals/${name.replace(".sound", "")}`]);
  obeys("report", "check", ...pairs.flat(), "--target", "onnxruntime@1.17");
  for (const [sound, faulty] of pairs) {
    obeys("diff", "diff", sound, faulty);
    obeys("blame", "blame", sound, faulty);
    obeys("report", "fix", faulty, "--guess", "type-mismatch", "--dry-run");
  }
});

test("info", () => {
  const others = fs.readdirSync(path.join(fixtures, "refusals")).filter((name) => name.includes(".sound"));
  for (const file of [...files, ...others.map((name) => `refusals/${name}`)]) obeys("info", "info", file, "--values");
});

test("convert", () => {
  for (const file of files.filter((file) => file.startsWith("onnx/ok_")))
    obeys("report", "convert", file, "--opset", "13", "-o", output());
});

test("extract", () => {
  for (const { file } of cases.filter(({ cycles }) => cycles?.length > 0))
    obeys("extract", "extract", file, "--finding", "1", "--anonymize", "-o", output());
});

test("a report that breaks the schema is caught", () => {
  assert.throws(() => obeys("report", "explain", "cycle"), /must/);
});
