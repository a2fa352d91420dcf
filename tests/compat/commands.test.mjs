// A script that was written for the release finds its options, and gets the same statuses and fields.
import assert from "node:assert/strict";
import path from "node:path";
import { scenario } from "../cli/support.mjs";
import { fieldsOf, recordedLines, root } from "./support.mjs";

scenario("every command has the options that it had", (box) => {
  for (const { command, options } of recordedLines("options.jsonl")) {
    const present = box.run(command, "--help").stdout.match(/--[a-z][a-z-]*/g);
    assert.deepEqual({ command, gone: options.filter((option) => !present.includes(option)) }, { command, gone: [] });
  }
});

for (const { line, status, fields } of recordedLines("examples.jsonl")) {
  scenario(line, (box) => {
    for (const folder of ["examples", "tests"]) box.link(folder, path.join(root, folder));
    const result = box.json(...line.split(" "));
    const present = fieldsOf(result.stdout);
    const gone = fields.filter((field) => !present.includes(field));
    assert.deepEqual({ status: result.status, gone }, { status, gone: [] });
  });
}
