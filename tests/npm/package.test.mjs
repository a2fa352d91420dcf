// The package as users get it: installed outside the checkout, from a tarball and from git.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { chain } from "./models.mjs";
import { outputOf, root, scratch, tsc } from "./support.mjs";

// `npm test` puts the checkout's programs on PATH, and its settings in the environment.
const isForeign = (folder) => !folder.startsWith(root) && !fs.existsSync(path.join(folder, "emcc"));
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|NODE_TEST)/.test(name))),
  PATH: process.env.PATH.split(path.delimiter).filter(isForeign).join(path.delimiter),
  npm_config_local_prefix: undefined,
};

/** A new project with the package installed, and a way to run programs in it. */
async function install(t, spec, ...flags) {
  const folder = path.join(scratch(t), "my app é");
  fs.mkdirSync(folder);
  const write = (name, content) => fs.writeFileSync(path.join(folder, name), content);
  const run = (program, ...args) => outputOf(program, args, { cwd: folder, env });
  write("package.json", "{}");
  await run("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...flags, spec);
  return { folder, write, run };
}

async function assertDoesItsJob({ folder, write, run }) {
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

test("the tarball of `npm pack`", async (t) => {
  const destination = scratch(t);
  const packed = await outputOf("npm", ["pack", "--json", "--pack-destination", destination], { cwd: root });
  const [{ filename, files }] = JSON.parse(packed);
  const app = await install(t, path.join(destination, filename), "--offline");

  await t.test("does its job", () => assertDoesItsJob(app));

  await t.test("brings no other package and no install script, and holds the licences", () => {
    const { packages } = JSON.parse(fs.readFileSync(path.join(app.folder, "package-lock.json")));
    assert.deepEqual(Object.keys(packages), ["", "node_modules/unknot"]);
    assert.equal(packages["node_modules/unknot"].hasInstallScript, undefined);
    const names = files.map((file) => file.path);
    assert.ok(names.includes("LICENSE") && names.includes("npm/dist/THIRD-PARTY-NOTICES.txt"));
  });

  await t.test("has a library of at most 450 KB gzipped", () => {
    const { length } = gzipSync(fs.readFileSync(path.join(app.folder, "node_modules/unknot/npm/dist/unknot.wasm")));
    assert.ok(length <= 450_000, `it is ${length} bytes`);
  });

  await t.test("has types for import, for require and for bundlers", async () => {
    const use = `import { check, type FindingCode, Graph, toposort } from "unknot";
      export const codes: Promise<FindingCode[]> = check("m.onnx").then((r) => r.findings.map((f) => f.code));
      export const order: string[] | null = toposort([["a", "b"]]).order;
      export const graph: Graph<number> = new Graph([1, 2]);
      // @ts-expect-error
      check("m.onnx", { ignore: ["cylce"] });`;
    for (const name of ["typed.mts", "typed.cts"]) app.write(name, use);
    for (const module of ["node16", "preserve"]) {
      await app.run(process.execPath, tsc, "--noEmit", "--strict", "--module", module, "typed.mts", "typed.cts");
    }
  });
});

test("a git URL", async (t) => {
  // The working tree as it is, so that changes are tested before they are committed.
  const repository = scratch(t);
  const git = (...args) => outputOf("git", ["--git-dir", repository, ...args], { cwd: root });
  await outputOf("git", ["init", "--quiet", "--bare", repository]);
  await git("--work-tree", root, "add", "--all");
  await git("--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Test");
  const url = `git+${pathToFileURL(repository)}`;

  await t.test("builds the package, with no emcc on PATH", async (t) => assertDoesItsJob(await install(t, url)));

  await t.test("with --ignore-scripts, says why the package is not built", async (t) => {
    const { run } = await install(t, url, "--ignore-scripts");
    await assert.rejects(run("npx", "--no", "unknot", "explain"), /unknot: .* not been built.*--ignore-scripts/);
    await assert.rejects(run(process.execPath, "-e", 'require("unknot")'), /not been built.*--ignore-scripts/);
  });
});
