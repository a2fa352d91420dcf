// Creates sessions in one of ONNX Runtime's npm packages, for onnx_builds.py.
// usage: onnx_load.cjs PACKAGE_FOLDER BUNDLE PROVIDER     where BUNDLE is "node", or a script in onnxruntime-web/dist
// Each line of standard input is a list of requests, which get a line each with their error, and then
// a line "done". The log goes to standard error.
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const readline = require("node:readline");

/** @typedef {{model: string, feed?: string}} Request a model in base64, and the type of its input x, if it is to be run */

const [folder = "", bundle = "", provider = ""] = process.argv.slice(2);

/**
 * Runs in Node or in the page, with the package as the global `ort`. It stops at a crash.
 * @param {{requests: Request[], provider: string}} job
 * @returns {Promise<string[]>}
 */
async function createSessions({ requests, provider }) {
  const scope = /** @type {any} */ (globalThis);
  const { ort } = scope;
  const isGpu = provider === "webgpu";
  const options = {
    executionProviders: [provider],
    graphOptimizationLevel: "disabled",
    logSeverityLevel: isGpu ? 1 : 3,
    intraOpNumThreads: 1,
  };
  /** @type {Record<string, new (length: number) => unknown>} */
  const arrays = {
    float32: Float32Array,
    float64: Float64Array,
    int8: Int8Array,
    int16: Int16Array,
    int32: Int32Array,
  };
  Object.assign(arrays, { uint16: Uint16Array, uint32: Uint32Array, int64: BigInt64Array, uint64: BigUint64Array });
  Object.assign(arrays, { float16: scope.Float16Array ?? Uint16Array, bfloat16: Uint16Array });
  /** @param {string} type */
  const data = (type) => (type === "string" ? ["a"] : new (arrays[type] ?? Uint8Array)(1));
  const replies = [];
  for (const { model, feed } of requests) {
    const said = scope.logged?.length ?? 0;
    try {
      const session = await ort.InferenceSession.create(
        Uint8Array.from(atob(model), (it) => it.charCodeAt(0)),
        options,
      );
      if (feed) await session.run({ x: new ort.Tensor(feed, data(feed), [1]) });
      // The first session keeps the device open.
      if (isGpu && !scope.firstSession) scope.firstSession = session;
      else await session.release?.().catch(() => {}); // the oldest releases cannot
      replies.push("");
    } catch (error) {
      const crashed = !(error instanceof Error) || error instanceof WebAssembly.RuntimeError;
      const log = isGpu ? [] : (scope.logged?.slice(said) ?? []);
      replies.push([String(error), ...log].join(" "));
      // An exception that leaves WebAssembly takes some of its stack along.
      scope.crashes = (scope.crashes ?? 0) + (crashed ? 1 : 0);
      if (scope.crashes > 200 || error instanceof WebAssembly.RuntimeError) break;
    }
  }
  return replies;
}

function inNode() {
  const ort = require(folder);
  if (provider === "webgpu") ort.env.logLevel = "info";
  Object.assign(globalThis, { ort });
  return { ask: createSessions, size: 1, close: async () => {} };
}

/** @param {string} provider */
function preparePage(provider) {
  const scope = /** @type {any} */ (globalThis);
  scope.ort.env.wasm.numThreads = 1;
  scope.ort.env.logLevel = provider === "webgpu" ? "info" : "error";
}

function keepLog() {
  const logged = /** @type {string[]} */ ([]);
  const keep = (/** @type {unknown[]} */ ...words) => void logged.push(words.join(" "));
  Object.assign(globalThis, { logged });
  Object.assign(console, { log: keep, info: keep, debug: keep, warn: keep, error: keep });
}

async function inBrowser() {
  /** @type {Record<string, string>} */
  const types = { "": "text/html", ".wasm": "application/wasm" };
  const server = http.createServer((request, response) => {
    const name = path.basename(request.url ?? "");
    const file = path.join(folder, "dist", name);
    response.setHeader("content-type", types[path.extname(name)] ?? "text/javascript");
    response.end(!name ? `<script src="/${bundle}"></script>` : fs.existsSync(file) ? fs.readFileSync(file) : "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  const args = ["--disable-quic", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];
  args.push("--js-flags=--liftoff-only"); // optimizing the whole runtime would take longer than all the requests
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  const browser = await require("playwright-core").chromium.launch({ executablePath, args });
  const page = await browser.newPage();
  await page.addInitScript(keepLog);
  const open = async () => {
    await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
    await page.evaluate(preparePage, provider);
  };
  await open();
  return {
    size: 500,
    /** @param {{requests: Request[], provider: string}} job */
    async ask(job) {
      const replies = await page.evaluate(createSessions, job);
      fs.writeSync(2, await page.evaluate(() => `${/** @type {any} */ (globalThis).logged.splice(0).join("\n")}\n`));
      if (replies.length < job.requests.length || /RuntimeError/.test(replies.at(-1) ?? "")) await open();
      return replies;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

async function main() {
  const host = bundle === "node" ? inNode() : await inBrowser();
  for await (const line of readline.createInterface({ input: process.stdin })) {
    for (const left = JSON.parse(line); left.length > 0; ) {
      const errors = await host.ask({ requests: left.slice(0, host.size), provider });
      for (const error of errors) console.log("error", JSON.stringify(error));
      left.splice(0, errors.length);
    }
    console.log("done");
  }
  await host.close();
}

main();
