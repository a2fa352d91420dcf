// Writes npm/dist: the JavaScript for Node.js and for browsers, its types, and the modules beside them.
import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { build } from "esbuild";
import { run } from "./toolchain.mjs";

/** @param {string} folder */
function contentsOf(folder) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return new Map(files.map((name) => [name, fs.readFileSync(path.join(folder, name))]));
}

/**
 * Leaves an equal folder alone: `npm pack` builds again, and a program may be using the package meanwhile.
 * @param {string} from
 * @param {string} to
 */
function replaceFolder(from, to) {
  if (isDeepStrictEqual(contentsOf(from), contentsOf(to))) return;
  fs.rmSync(to, { recursive: true, force: true });
  fs.cpSync(from, to, { recursive: true });
}

/**
 * @param {string} root the checkout
 * @param {string} modules the folder of the built modules
 */
export async function bundlePackage(root, modules) {
  const source = path.join(root, "npm/src");
  const dist = path.join(modules, "dist");
  fs.rmSync(dist, { recursive: true, force: true });
  const common = { bundle: true, target: "es2022", logLevel: /** @type {const} */ ("warning") };

  await build({
    ...common,
    entryPoints: { node: `${source}/index.ts`, worker: `${source}/node/worker.ts`, cli: `${source}/node/cli.ts` },
    platform: "node",
    outdir: dist,
    outExtension: { ".js": ".cjs" },
  });

  const worker = await build({ ...common, entryPoints: [`${source}/browser/worker.ts`], minify: true, write: false });
  await build({
    ...common,
    entryPoints: [`${source}/index.ts`],
    format: "esm",
    alias: { "#platform": `${source}/browser/platform.ts`, "unknot.wasm": `${modules}/unknot.wasm` },
    loader: { ".wasm": "binary" },
    define: { WORKER_SCRIPT: JSON.stringify(worker.outputFiles[0].text) },
    outfile: `${dist}/browser.mjs`,
  });

  const tsc = `${root}/node_modules/typescript/bin/tsc`;
  run(process.execPath, [tsc, "-p", `${root}/npm/tsconfig.types.json`, "--outDir", `${dist}/types`]);
  // As CommonJS, one set of declarations serves both `import` and `require`.
  fs.writeFileSync(`${dist}/types/package.json`, '{ "type": "commonjs" }\n');

  for (const name of ["cli.wasm", "unknot.wasm", "THIRD-PARTY-NOTICES.txt"]) {
    fs.copyFileSync(path.join(modules, name), path.join(dist, name));
  }
  replaceFolder(dist, path.join(root, "npm/dist"));
}
