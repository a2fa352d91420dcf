// Writes web/dist/index.html: the page with its script, its Worker, its styles and the WebAssembly module inside it.
// `npm run build` builds that module and then runs this with its folder.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { examples } from "./examples.mjs";

const web = path.dirname(fileURLToPath(import.meta.url));
const modules = process.argv[2];

/**
 * @param {string} entry
 * @param {Record<string, unknown>} constants
 */
async function bundle(entry, constants = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const entryPoints = [path.join(web, entry)];
  const { outputFiles } = await build({
    entryPoints,
    define,
    bundle: true,
    minify: true,
    target: "es2022",
    legalComments: "none",
    write: false,
  });
  return outputFiles[0].text;
}

/** @param {string} text */
const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

const notices = [
  fs.readFileSync(path.join(modules, "THIRD-PARTY-NOTICES.txt"), "utf8"),
  ...["dagre", "graphlib"].map(
    (name) => `${name}\n\n${fs.readFileSync(path.join(web, "../node_modules/@dagrejs", name, "LICENSE"), "utf8")}`,
  ),
];
const wasm = fs.readFileSync(path.join(modules, "page.wasm"));
const style = await bundle("styles/index.css");
const script = await bundle("src/main.ts", {
  WORKER_SCRIPT: await bundle("src/worker/main.ts"),
  WASM: gzipSync(wasm, { level: 9 }).toString("base64"),
  EXAMPLES: examples,
  NOTICES: notices.join("\n\n"),
});

// A Worker that is made from a Blob inherits this policy, so it cannot reach the network either.
const policy = [
  "default-src 'none'",
  `script-src ${hashOf(script)} 'wasm-unsafe-eval'`,
  `style-src ${hashOf(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];

/** @type {Record<string, string>} */
const slots = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
};
const page = fs.readFileSync(path.join(web, "index.html"), "utf8").replace(/<!-- (\w+) -->/g, (_, name) => slots[name]);
fs.mkdirSync(path.join(web, "dist"), { recursive: true });
fs.writeFileSync(path.join(web, "dist/index.html"), page);
