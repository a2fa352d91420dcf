// Opens the built page in Chromium, which is $CHROMIUM or the one on the PATH.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { program, root } from "../cli/support.mjs";

export const pagePath = path.join(root, "web/dist/index.html");
let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM || execSync("command -v chromium", { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});
after(() => browser?.close());

class Visitor {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  /** Writes a file into the scratch folder, and gives its path. */
  write(name, content) {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  }

  /** Runs the command line in the scratch folder. */
  unknot(...args) {
    return spawnSync(program, args, { cwd: this.folder, encoding: "utf8" });
  }

  /** Drags files or folders in from outside, through the browser's own drag and drop. */
  async drop(...files) {
    const old = await this.page.locator("#results > *").elementHandles();
    await this.release(...files);
    await old[0]?.waitForElementState("hidden");
  }

  /** The same, without waiting for the last results to go. */
  async release(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 40, y: 300, data });
  }

  /** Chooses files in the picker that a button opens. */
  async pick(buttonName, ...files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(buttonName).click()]);
    await chooser.setFiles(files);
  }

  /** Waits until the one result has this verdict. */
  getsVerdict(verdict) {
    return this.page.locator(`[data-verdict="${verdict}"]`).waitFor();
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** Makes the Worker deaf, which stands for slow work however fast this machine is. Gives the way to end that. */
  async stallWorker() {
    await this.page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = () => {};
      window.resume = () => void Object.assign(Worker.prototype, { postMessage });
    });
    return () => this.page.evaluate(() => window.resume());
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  tab(name) {
    return this.page.getByRole("tab", { name });
  }

  async verdicts() {
    await this.page.locator("[data-verdict]").first().waitFor();
    return this.page.locator("[data-verdict]").evaluateAll((all) => all.map((element) => element.dataset.verdict));
  }

  /** Waits until an element that matches holds the text. */
  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
  }

  /** The texts of what matches in the picture, once something does. */
  async drawn(selector) {
    await this.sees(`.surface ${selector}`);
    return this.page.locator(`.surface ${selector}`).allTextContents();
  }

  async download(buttonName) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(buttonName).click()]);
    return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
  }

  async accessibilityFaults() {
    await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() => axe.run());
    return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target).join(", ")}`);
  }
}

/** A test on a new page. It also fails on any request, uncaught error or console error, which a breach of the policy is. */
export function visit(name, body, options = {}) {
  test(name, async (t) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-web-"));
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    t.after(async () => {
      await context.close();
      fs.rmSync(folder, { recursive: true, force: true });
    });
    const page = await context.newPage();
    page.setDefaultTimeout(Number(process.env.UNKNOT_PATIENCE_MS ?? 60_000));
    const address = pathToFileURL(pagePath).href;
    const complaints = [];
    context.on(
      "request",
      (request) => request.url() === address || /^(blob|data):/.test(request.url()) || complaints.push(request.url()),
    );
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    await page.goto(address);
    await body(new Visitor(page, folder), complaints, t);
    assert.deepEqual(complaints, []);
  });
}

/** A TensorFlow graph as text. A node is [name, ...inputs], and adds its data inputs. */
export function textGraph(nodes) {
  const text = ([name, ...inputs]) => {
    const count = inputs.filter((input) => !input.startsWith("^")).length;
    const type = `attr { key: "${count ? "T" : "dtype"}" value { type: DT_FLOAT } }`;
    const operator = count ? `op: "AddN" attr { key: "N" value { i: ${count} } }` : 'op: "Placeholder"';
    return `node { name: "${name}" ${operator} ${type} ${inputs.map((input) => `input: "${input}"`).join(" ")} }
`;
  };
  return nodes.map(text).join("");
}

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const ring = (count) => range(count).map((i) => [`n${i}`, `n${(i + count - 1) % count}`]);
