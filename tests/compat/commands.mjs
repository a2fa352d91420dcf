// The commands whose results are held against those of the first release, and what is kept of each result.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");
export const fixtures = path.join(root, "tests/fixtures");
export const recorded = (name) => path.join(import.meta.dirname, "release", name);

/** Stands for a new file in a command. */
export const OUTPUT = "OUTPUT";

/** The bytes of a file, or those of all that a folder holds. */
function contentOf(place) {
  if (fs.statSync(place).isFile()) return fs.readFileSync(place);
  return Buffer.concat(fs.readdirSync(place).map((name) => contentOf(path.join(place, name))));
}

/** Resolves to the status, the standard output, and the bytes that were written to OUTPUT. */
export async function run(program, args) {
  const folder = await fs.promises.mkdtemp(path.join(os.tmpdir(), "unknot-compat-"));
  const output = path.join(folder, "model");
  const options = { cwd: fixtures, maxBuffer: 1 << 28 };
  const { status, stdout } = await new Promise((resolve) => {
    const given = args.map((word) => (word === OUTPUT ? output : word));
    const child = execFile(program, given, options, (error, stdout) => resolve({ status: error?.code ?? 0, stdout }));
    child.stdin.on("error", () => {}).end("a b b c d b\n");
  });
  const written = fs.existsSync(output) ? contentOf(output) : undefined;
  fs.rmSync(folder, { recursive: true });
  return { status, stdout: stdout.replaceAll(output, OUTPUT).replaceAll(folder, "FOLDER"), written };
}

/** Fields whose wording may change. Their presence is kept. */
const PROSE = new Set(
  "summary next_step limit message help notes notices label not_compared meaning example cure commands".split(" "),
);

/** What a program may rely on: the status, the JSON but for its prose, and the bytes of a sorted or repaired model. */
export async function outcomeOf(program, args) {
  const { status, stdout, written } = await run(program, [...args, "--format", "json"]);
  const report = stdout ? JSON.parse(stdout, (key, value) => (PROSE.has(key) ? typeof value : value)) : null;
  if (args[0] === "extract") {
    delete report?.bytes; // an extract may gain declarations
    return { status, report, written: Boolean(written) };
  }
  return { status, report, written: written ? createHash("sha256").update(written).digest("hex").slice(0, 16) : null };
}

export function commandsOnFixtures() {
  const index = (folder, name) => JSON.parse(fs.readFileSync(path.join(fixtures, folder, name), "utf8"));
  const commands = [
    ["sort", "--edges", "-"],
    ["check", "missing.onnx"],
    ["check", "--no-such-flag"],
    ["explain", "cycle"],
  ];
  for (const folder of ["onnx", "tensorflow", "files", "targets"]) {
    for (const { file, cycles } of index(folder, "cases.json")) {
      const model = `${folder}/${file}`;
      const target = folder === "targets" ? ["--target", file.endsWith(".onnx") ? "tensorrt" : "tensorflow"] : [];
      commands.push(["check", model, "--strict", ...target]);
      if (folder === "files") continue;
      commands.push(["fix", model, "-o", OUTPUT, ...target], ["sort", model, "--order", "levels", "-o", OUTPUT]);
      if (cycles?.length > 0) commands.push(["extract", model, "--finding", "1", "-o", OUTPUT]);
    }
  }
  for (const { dir } of index("pipelines", "pipelines.json").filter(({ dir }) => !dir.endsWith(".tar.xz"))) {
    const stages = fs.readdirSync(path.join(fixtures, "pipelines", dir)).map((name) => `pipelines/${dir}/${name}`);
    commands.push(["blame", `pipelines/${dir}`], ...stages.slice(1).map((stage, i) => ["diff", stages[i], stage]));
  }
  return commands;
}
