// The commands of the first release give the same statuses, fields and bytes. New fields may join them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import zlib from "node:zlib";
import { outcomeOf, recorded, root } from "./commands.mjs";

const program = process.env.UNKNOT ?? path.join(root, "build/unknot");
const outcomes = JSON.parse(zlib.gunzipSync(fs.readFileSync(recorded("outcomes.json.gz"))));

/** `actual` without the keys that `expected` lacks, at any depth. */
function narrowed(actual, expected) {
  if (!actual || !expected || typeof actual !== "object" || typeof expected !== "object") return actual;
  if (Array.isArray(actual)) return actual.map((item, i) => narrowed(item, expected[i]));
  return Object.fromEntries(Object.keys(expected).map((key) => [key, narrowed(actual[key], expected[key])]));
}

/** diff has since learnt to compare attributes, which the release said that it left out. */
function withoutAttributes({ report }) {
  for (const holder of [report, ...report.graphs]) delete holder.counts.changed_nodes;
  for (const graph of report.graphs)
    graph.changed_nodes = graph.changed_nodes.filter(({ what }) => what !== "attribute");
}

async function compare({ args, ...expected }) {
  const level = ["check", "fix", "blame"].includes(args[0]) ? ["--only", "structure"] : [];
  const actual = await outcomeOf(program, [...args, ...level]);
  if (args[0] === "diff") [actual, expected].forEach(withoutAttributes);
  assert.deepEqual({ args, ...narrowed(actual, expected) }, { args, ...expected });
}

for (const command of new Set(outcomes.map(({ args }) => args[0]))) {
  test(command, { concurrency: 2 }, async (context) => {
    const own = outcomes.filter(({ args }) => args[0] === command);
    await Promise.all(own.map((outcome) => context.test(outcome.args.join(" "), () => compare(outcome))));
  });
}
