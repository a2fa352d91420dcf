// The package in a browser, through a Vite app that has no configuration.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";
import { chain, writeHeavyModel } from "./models.mjs";
import { serve } from "./server.mjs";
import { root, scratch } from "./support.mjs";

const PAGE = '<!doctype html><input type="file"><output></output><script type="module" src="/main.js"></script>';

const SCRIPT = `import { check, explain, fix, Graph, render, toposort } from "unknot";
  async function describe(file) {
    const report = await check(file);
    const { blob } = await fix(file);
    return {
      file: report.file,
      text: render(report).includes("out-of-order"),
      fixed: [blob.size, (await check(blob)).findings.some(({ code }) => code === "out-of-order")],
      others: [toposort([["b", "a"]]).order, new Graph(["a"]).order(), render(explain("cycle")).includes("cycle")],
      path: await check("model.onnx").catch(String),
      url: await check(STORAGE + "/" + file.name).then(({ findings, transfer }) => [findings[0].code, transfer.bytes < 1e5]),
    };
  }
  const output = document.querySelector("output");
  document.querySelector("input").onchange = async ({ target }) => {
    output.textContent = JSON.stringify(await describe(target.files[0]).catch(String));
  };`;

async function serveSource(options) {
  return (await createServer({ ...options, server: { host: "127.0.0.1", port: 0 } })).listen();
}

async function serveBuild(options) {
  await build(options);
  return preview({ ...options, preview: { host: "127.0.0.1", port: 0 } });
}

test("a Vite app", async (t) => {
  const app = scratch(t);
  for (const name of ["package.json", "npm"]) {
    fs.cpSync(path.join(root, name), path.join(app, "node_modules/unknot", name), { recursive: true });
  }
  const storage = await serve(t, app);
  const small = chain(3, { reversed: true });
  const files = {
    "package.json": "{}",
    "index.html": PAGE,
    "main.js": SCRIPT.replace("STORAGE", JSON.stringify(storage.url)),
    "small.onnx": small,
  };
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(app, name), content);
  const sizes = { "small.onnx": small.length, "huge.onnx": writeHeavyModel(path.join(app, "huge.onnx"), 2 ** 32 + 1) };

  const executablePath = process.env.CHROMIUM || execSync("command -v chromium", { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close());

  for (const [mode, start] of Object.entries({ "in development": serveSource, "once built": serveBuild })) {
    await t.test(`checks and repairs a small File, and one over 4 GiB, ${mode}`, async (t) => {
      const warnings = [];
      const warn = (message) => warnings.push(message);
      const customLogger = { info() {}, warn, warnOnce: warn, error: warn, clearScreen() {}, hasErrorLogged() {} };
      const server = await start({ root: app, customLogger, logLevel: "warn", build: { chunkSizeWarningLimit: 4000 } });
      t.after(() => server.close());
      const page = await browser.newPage();
      page.on("pageerror", warn);
      for (const [name, size] of Object.entries(sizes)) {
        await page.goto(server.resolvedUrls.local[0]);
        await page.setInputFiles("input", path.join(app, name));
        assert.deepEqual(JSON.parse(await page.textContent("output:not(:empty)")), {
          file: name,
          text: true,
          fixed: [size, false],
          others: [["b", "a"], ["a"], true],
          url: ["out-of-order", true],
          path: 'TypeError: model must be a web URL, Uint8Array, ArrayBuffer, Blob or File, but it is "model.onnx"',
        });
      }
      await page.close();
      assert.deepEqual(warnings, []);
    });
  }
});
