// Installs the package outside the checkout, as users do.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chain } from "./models.mjs";
import { outputOf, root, scratch } from "./support.mjs";

// `npm test` puts the checkout's programs on PATH, and its settings in the environment.
const isForeign = (folder) => !folder.startsWith(root) && !fs.existsSync(path.join(folder, "emcc"));
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|NODE_TEST)/.test(name))),
  PATH: process.env.PATH.split(path.delimiter).filter(isForeign).join(path.delimiter),
  npm_config_local_prefix: undefined,
};

/** A new project with the package installed, and a way to run programs in it. */
export async function install(t, spec, ...flags) {
  const folder = path.join(scratch(t), "my app é");
  fs.mkdirSync(folder);
  const write = (name, content) => fs.writeFileSync(path.join(folder, name), content);
  const run = (program, ...args) => outputOf(program, args, { cwd: folder, env });
  write("package.json", "{}");
  await run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...flags, spec);
  return { folder, write, run };
}

export async function assertDoesItsJob({ folder, write, run }) {
  write("broken.onnx", chain(3, { reversed: true }));
  await run("npx", "--no", "unknot", "fix", "broken.onnx", "-o", "fixed.onnx");
  assert.deepEqual(fs.readFileSync(path.join(folder, "fixed.onnx")), chain(3));

  const use = `Promise.all([check("broken.onnx"), check("fixed.onnx"), check(new Blob([new Uint8Array(5e6)]))])
    .then((reports) => console.log(reports.map((report) => report.verdict).join(" ")));`;
  write("use.mjs", `import { check } from "unknot"; ${use}`);
  write("use.cjs", `const { check } = require("unknot"); ${use}`);
  for (const script of ["use.mjs", "use.cjs"]) {
    assert.equal(await run(process.execPath, script), "unsorted ok unreadable\n");
  }
}
