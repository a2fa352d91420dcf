// The main path in Firefox, which is $FIREFOX or the firefox-esr on the PATH, through WebDriver BiDi.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { firefox } from "playwright-core";
import { fixture, program, root } from "../cli/support.mjs";

test("Firefox checks a model, draws it, fixes it, and follows the runtime and the shapes", async (t) => {
  const executablePath = process.env.FIREFOX || execSync("command -v firefox-esr", { encoding: "utf8" }).trim();
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-web-"));
  t.after(async () => {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  });
  // Firefox ESR cannot emulate media features, which Playwright sets unless it is told not to.
  const page = await browser.newPage({ colorScheme: null, contrast: null, forcedColors: null, reducedMotion: null });
  page.setDefaultTimeout(60_000);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
  const click = (name) => page.getByRole("button", { name, exact: typeof name === "string" }).click();
  await page.goto(pathToFileURL(path.join(root, "web/dist/index.html")).href);

  const model = fixture("onnx/unsorted_loop_body.onnx");
  await page.locator("input[type=file]").setInputFiles(model);
  await sees('[data-verdict="unsorted"] .surface .link.faulty');
  const [download] = await Promise.all([page.waitForEvent("download"), click("Download fixed model")]);
  spawnSync(program, ["fix", model, "-o", "fixed.onnx"], { cwd: folder });
  assert.ok(fs.readFileSync(await download.path()).equals(fs.readFileSync(path.join(folder, "fixed.onnx"))));
  await click("Close");

  await click("unknot");
  await click(/batch size/);
  await page.locator(".vertex", { hasText: "flatten" }).click();
  await sees(".inspector .signature", "Reshape");
  await page.getByLabel("Runtime").selectOption("ONNX Runtime");
  await sees(".facts", "checked for ONNX Runtime");
  await click("Input shapes");
  await page.getByLabel("image", { exact: true }).fill("2,3,8,8");
  await sees('[data-verdict="invalid"]');
  assert.deepEqual(complaints, []);
});
