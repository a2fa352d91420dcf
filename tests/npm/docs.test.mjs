// The examples do what they say. In the manual, a comment after a `console.log` is the line that it prints.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as unknot from "unknot";
import { examples as pageExamples } from "../../web/examples.mjs";
import { fixture, outputOf, root, scratch } from "./support.mjs";

const manual = fs.readFileSync(path.join(root, "docs/js-api.md"), "utf8");

async function runExamples(t, page) {
  const cwd = scratch(t);
  fs.mkdirSync(path.join(cwd, "node_modules"));
  fs.symlinkSync(root, path.join(cwd, "node_modules/unknot"));
  fs.copyFileSync(fixture("onnx/unsorted_reversed.onnx"), path.join(cwd, "unsorted.onnx"));
  fs.copyFileSync(fixture("onnx/cycle_two_nodes.onnx"), path.join(cwd, "cycle.onnx"));
  for (const [name, bytes] of pageExamples.slice(0, 2).flatMap(({ files }) => Object.entries(files))) {
    fs.writeFileSync(path.join(cwd, name), Buffer.from(bytes, "base64"));
  }
  const examples = [...page.matchAll(/^```js\n(.*?)^```/gms)];
  assert.ok(examples.length > 0);
  for (const [, code] of examples) {
    const printed = await outputOf(process.execPath, ["--input-type=module", "-e", code], { cwd });
    assert.equal(printed, Array.from(code.matchAll(/console\.log\(.*\); \/\/ (.*\n)/g), ([, line]) => line).join(""));
  }
}

test("the examples in docs/js-api.md", (t) => runExamples(t, manual));

test("the examples that release 0.1.0 had", (t) =>
  runExamples(t, fs.readFileSync(path.join(root, "tests/compat/release/programs.md"), "utf8")));

test("the manual names all that the package exports", () => {
  const members = Object.getOwnPropertyNames(unknot.Graph.prototype).filter((name) => name !== "constructor");
  for (const name of [...Object.keys(unknot), ...members]) assert.ok(new RegExp(`\`${name}[(\`]`).test(manual), name);
});

test("examples/rewrite.mjs", async () => {
  assert.deepEqual((await outputOf(process.execPath, [path.join(root, "examples/rewrite.mjs")])).split("\n"), [
    "order: input conv cast relu add",
    "conv cannot wait for relu: conv cast relu",
    "cast and add cannot be fused: cast relu add",
    "",
  ]);
});
