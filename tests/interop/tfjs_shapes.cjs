// Runs TensorFlow.js graph models, and holds the shape of every node's result against what unknot infers.
//
// usage: NODE_PATH=FOLDER node tfjs_shapes.cjs UNKNOT SIZE MODEL.json...
//
// FOLDER has the packages that scripts/facts/tfjs_facts.py installs. An open size is SIZE, or 1 on the first axis.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const tf = require("@tensorflow/tfjs-core");
const { loadGraphModelSync } = require("@tensorflow/tfjs-converter");
require("@tensorflow/tfjs-backend-cpu");

const [unknot, size, ...files] = process.argv.slice(2);
tf.env().set("PROD", true);
tf.env().set("KEEP_INTERMEDIATE_TENSORS", true);

function load(file) {
  const json = JSON.parse(fs.readFileSync(file, "utf8"));
  const shards = json.weightsManifest.flatMap((group) => group.paths);
  const bytes = Buffer.concat(shards.map((shard) => fs.readFileSync(path.join(path.dirname(file), shard))));
  return loadGraphModelSync([json, Uint8Array.from(bytes).buffer]);
}

async function compare(file) {
  const model = load(file);
  const shapeOf = (input) => input.shape.map((stated, axis) => (stated >= 0 ? stated : axis ? Number(size) : 1));
  const feeds = model.inputs.flatMap((input) => ["--input", input.name, JSON.stringify(shapeOf(input))]);
  const words = ["info", "--values", "--format", "json", ...feeds, file];
  const report = JSON.parse(spawnSync(unknot, words, { maxBuffer: 1 << 28 }).stdout);
  await model.executeAsync(Object.fromEntries(model.inputs.map((it) => [it.name, tf.ones(shapeOf(it), it.dtype)])));
  const real = model.getIntermediateTensors();
  const errors = report.findings.filter((it) => it.severity === "error").length;
  const counts = { exact: 0, partial: 0, wrong: 0, errors };
  for (const { name, shape, scope } of report.values) {
    const [node, port] = name.split(":");
    const actual = scope.length || node in model.weights ? undefined : real[node]?.[port]?.shape;
    if (!actual) continue;
    const isWrong = shape && (shape.length !== actual.length || shape.some((it, i) => it !== null && it !== actual[i]));
    if (isWrong) console.log(`${file}: ${name} is [${actual}], not [${shape}]`);
    counts[isWrong ? "wrong" : shape?.every((it) => it !== null) ? "exact" : "partial"]++;
  }
  console.log(file, JSON.stringify(counts));
  if (counts.wrong || counts.errors || !counts.exact) process.exitCode = 1;
}

(async () => {
  for (const file of files) await compare(file);
})();
