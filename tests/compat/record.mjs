// Records what the first release does: node tests/compat/record.mjs PATH-OF-ITS-UNKNOT
import fs from "node:fs";
import zlib from "node:zlib";
import { commandsOnFixtures, OUTPUT, outcomeOf, recorded, run } from "./commands.mjs";

const program = fs.realpathSync(process.argv[2]);
const outcomes = [];
for (const args of commandsOnFixtures()) outcomes.push({ args, ...(await outcomeOf(program, args)) });
fs.writeFileSync(recorded("outcomes.json.gz"), zlib.gzipSync(JSON.stringify(outcomes), { level: 9 }));

// By unknot_format.
const TEXT = { 0: [], 1: ["--color", "always"] };
const EVERY = { ...TEXT, 3: ["--format", "dot"], 5: ["--format", "github"] };
const stage = (name) => `pipelines/pipeline_stale_control/${name}.pb`;
const saved = [
  [EVERY, "check", "onnx/cycle_capture_depth_1.onnx"],
  [EVERY, "check", "onnx/cycle_odd_names.onnx"],
  [EVERY, "check", "onnx/shadow_ambiguous_use.onnx"],
  [EVERY, "check", "onnx/ok_loop_carried.onnx"],
  [EVERY, "check", "files/unclosed.pbtxt"],
  [TEXT, "check", "onnx/cycle_with_source_lines.onnx"],
  [TEXT, "check", "onnx/recursive_function_direct.onnx"],
  [TEXT, "sort", "onnx/unsorted_cast_appended.onnx"],
  [TEXT, "sort", "onnx/unsorted_function.onnx", "-o", OUTPUT],
  [TEXT, "fix", "onnx/duplicate_constant.onnx", "--dry-run"],
  [TEXT, "extract", "onnx/cycle_two_nodes.onnx", "--finding", "1", "--anonymize", "-o", OUTPUT],
  [TEXT, "diff", stage("00_input"), stage("01_constant_folding")],
  [TEXT, "blame", "pipelines/pipeline_stale_control"],
  [TEXT, "blame", "pipelines/pipeline_bad_rename"],
  [TEXT, "explain", "cycle"],
  [TEXT, "explain", "Nodes in a graph must be topologically sorted"],
];
let lines = "";
for (const [formats, ...args] of saved) {
  const entry = { json: (await run(program, [...args, "--format", "json"])).stdout, renderings: {} };
  for (const [format, flags] of Object.entries(formats))
    entry.renderings[format] = (await run(program, [...args, ...flags])).stdout;
  lines += `${JSON.stringify(entry)}\n`;
}
fs.writeFileSync(recorded("reports.jsonl"), lines);
