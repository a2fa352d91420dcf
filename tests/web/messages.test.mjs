// Other tools' messages, pasted into the page: the node that is drawn, and every button that is offered.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fixture, program, root, sound } from "../cli/support.mjs";
import { visit } from "./support.mjs";

const NOT_SORTED = "The graph couldn't be sorted in topological order";
const HAZARDS = [
  ["targets/concat_17_branches.pb", NOT_SORTED],
  ["targets/repeated_exp.pb", NOT_SORTED],
  ["targets/detector_loop.onnx", "inputs to IRecurrenceLayer have different dimensions"],
];
const refusals = JSON.parse(fs.readFileSync(fixture("refusals/refusals.json")));

/** Clicks each button in turn, and gives what each led to. It runs within the page, since there are hundreds. */
function clickAll(user, selector) {
  return user.page.evaluate(async (buttons) => {
    const outcomes = [];
    HTMLAnchorElement.prototype.click = () => outcomes.at(-1).downloads++;
    const find = () =>
      document.querySelector("dialog .banner, dialog .explanation, dialog .mapping, dialog .notices, .toast");
    for (const button of document.querySelectorAll(buttons)) {
      outcomes.push({ label: button.textContent, downloads: 0 });
      button.click();
      while (!find()) await new Promise((resolve) => setTimeout(resolve));
      Object.assign(outcomes.at(-1), {
        failure: document.querySelector(".toast, dialog .banner.unreadable")?.textContent,
      });
      document.querySelector("dialog")?.remove();
      document.querySelector(".toast")?.remove();
    }
    return outcomes;
  }, selector);
}

function assertAllWork(outcomes, context) {
  assert.ok(outcomes.length > 0, context);
  for (const { label, downloads, failure } of outcomes)
    assert.deepEqual([failure, downloads], [undefined, Number(/^Download/.test(label))], `${context}: ${label}`);
}

/** Leaves out the buttons that would change the runtime, and so the page, and the links to a code that was shown. */
async function markButtons(user) {
  await user.page.evaluate(() => {
    window.shown ??= new Set();
    for (const button of document.querySelectorAll(".error-box .actions button")) {
      const label = button.textContent;
      button.classList.toggle("stays", !/^(Check for|Show the model)/.test(label) && !window.shown.has(label));
      if (label.startsWith("About")) window.shown.add(label);
    }
  });
}

async function explainAgainst(user, file, message) {
  const { findings } = JSON.parse(user.unknot("explain", "--model", file, "--format", "json", message).stdout);
  const stale = await user.page.locator(".causes").elementHandles();
  await user.page.locator(".error-box textarea:visible").fill(message);
  await stale[0]?.waitForElementState("hidden");
  await user.sees(".causes");
  assert.deepEqual(
    await user.texts(".causes .message"),
    findings.map((finding) => finding.message),
    message,
  );
  if (findings.length === 0) return;
  await user.sees(".causes .finding-body");
  const node = findings[0].sites.find((site) => site.node)?.node;
  if (node) await user.sees(".surface .vertex.faulty title", node);
  await markButtons(user);
  assertAllWork(await clickAll(user, ".stays"), file);
}

visit("with no runtime chosen, each recorded message draws its node, and its buttons work", async (user) => {
  const recorded = refusals.map(({ file, messages }) => [`refusals/${file}`, ...Object.values(messages)]);
  for (const [file, ...messages] of [...HAZARDS, ...recorded]) {
    await user.drop(fixture(file));
    await user.tab("Error message").click();
    assert.equal(await user.page.locator(".error-box textarea:visible").inputValue(), "", "the last model's message");
    for (const message of new Set(messages)) await explainAgainst(user, fixture(file), message);
  }
  await user.drop(user.write("next.onnx", sound));
  await user.sees(".banner.ok", "next.onnx");
});

visit("every known message is explained, and its buttons work", async (user) => {
  const rows = fs.readFileSync(path.join(root, "docs/messages.md"), "utf8").match(/^\| `.*?` \|/gm);
  const log = rows.map((row) => row.slice(3, -3).split("`; `")[0]).join(`\n${"-".repeat(2000)}\n`);
  const { messages } = JSON.parse(spawnSync(program, ["explain", "--format", "json"], { input: log }).stdout);
  assert.ok(messages.length > 0.9 * rows.length, `${messages.length} of ${rows.length}`);
  await user.page.getByRole("textbox").fill(log);
  await user.sees(".explanation");
  assert.equal(await user.page.locator(".explanation").count(), messages.length);
  await markButtons(user);
  assertAllWork(await clickAll(user, ".stays"), "the log");
  for (const target of new Set(messages.flatMap(({ target }) => target ?? []))) {
    const title = await user.page.locator(`#target option[value="${target}"]`).textContent();
    await user.button(`Check for ${title}`).first().click();
    assert.equal(await user.page.getByLabel("Runtime").inputValue(), target);
  }
});
