// Writes release/ from commit 1ceed83 and its program: node tests/compat/record.mjs PATH
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { FIXTURE_FOLDERS, fieldsOf, recorded, root } from "./support.mjs";

const program = fs.realpathSync(process.argv[2]);
const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
const released = (file) => git("show", `1ceed83:${file}`);
const blocksOf = (file, language) =>
  Array.from(released(file).matchAll(new RegExp(`^\`\`\`${language}\n.*?^\`\`\`\n`, "gms")), ([block]) => block);
const write = (name, text) => fs.writeFileSync(recorded(name), text);
const writeLines = (name, entries) => write(name, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-"));
execFileSync("sh", ["-c", 'git archive 1ceed83 examples tests/fixtures | tar -xC "$0"', cwd], { cwd: root });
const run = (line) => spawnSync(program, line.split(" "), { cwd, encoding: "utf8" });

write("unknot.h", released("src/include/unknot.h"));
write("unknot.json", blocksOf("docs/settings.md", "json")[0].replace(/^```.*\n/gm, ""));
write("programs.md", [...blocksOf("docs/js-api.md", "js"), ...blocksOf("docs/python.md", "python")].join("\n"));

run(`check ${FIXTURE_FOLDERS.join(" ")} --write-baseline baseline.json`);
write("baseline.json", fs.readFileSync(path.join(cwd, "baseline.json")));

const commands = "check info sort fix diff blame explain extract".split(" ");
const optionsOf = (command) => [...new Set(run(`${command} --help`).stdout.match(/--[a-z][a-z-]*/g))];
writeLines(
  "options.jsonl",
  commands.map((command) => ({ command, options: optionsOf(command) })),
);

const stages = "tests/fixtures/pipelines/pipeline_stale_control";
const examples = [
  ...["batch", "channels", "cycle", "float16", "opset", "unsorted"].map((name) => `check examples/${name}.onnx`),
  "check examples/batch.onnx --input x 4x2x3",
  "check examples/new.onnx --target onnxruntime@1.17",
  "check tests/fixtures/onnx/cycle_with_source_lines.onnx",
  "check tests/fixtures/files/unclosed.pbtxt",
  "info examples/batch.onnx --values",
  "sort examples/unsorted.onnx -o sorted.onnx",
  "fix examples/unsorted.onnx -o fixed.onnx",
  "fix examples/opset.onnx -o fixed.onnx",
  "fix examples/new.onnx --target onnxruntime@1.17 -o old.onnx",
  "fix examples/float16.onnx --guess type-mismatch -o fixed.onnx",
  "extract examples/cycle.onnx --finding 1 --anonymize -o part.onnx",
  `diff ${stages}/00_input.pb ${stages}/01_constant_folding.pb`,
  `blame ${stages}`,
  "explain cycle",
];

/** The strings of a report that its text shows. */
function shownIn(text, json) {
  const shown = new Set();
  JSON.parse(json, (_, value) => {
    if (typeof value === "string" && value.length > 1 && text.includes(value)) shown.add(value);
    return value;
  });
  return [...shown];
}

const results = examples.map((line) => ({ line, ...run(`${line} --format json`) }));
writeLines(
  "examples.jsonl",
  results.map(({ line, status, stdout }) => ({ line, status, fields: fieldsOf(stdout) })),
);
writeLines(
  "reports.jsonl",
  results.map(({ line, stdout }) => ({ json: stdout, shows: shownIn(run(line).stdout, stdout) })),
);
fs.rmSync(cwd, { recursive: true });
