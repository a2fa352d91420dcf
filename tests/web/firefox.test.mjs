// The main path in Firefox.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { fixture, program, root } from "../cli/support.mjs";
import { startFirefox, until } from "./firefox.mjs";

const FIND = "return [...document.querySelectorAll(arguments[0])].find((it) => it.textContent.includes(arguments[1]))";
const CONTROL = "\uE009";

test("Firefox checks a model, draws it, fixes it, copies its report, and follows the runtime and the shapes", async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-web-"));
  const { send, close } = await startFirefox(folder);
  t.after(async () => {
    await close();
    fs.rmSync(folder, { recursive: true, maxRetries: 10 });
  });
  const sees = async (selector, text = "") => {
    const look = () => send("ExecuteScript", { script: FIND, args: [selector, text] });
    return Object.values(await until(`${selector} with "${text}"`, look))[0];
  };
  const click = async (selector, text) => send("ElementClick", { id: await sees(selector, text) });
  const type = async (selector, text) => send("ElementSendKeys", { id: await sees(selector), text });
  await send("Navigate", { url: pathToFileURL(path.join(root, "web/dist/index.html")).href });

  const model = fixture("onnx/unsorted_loop_body.onnx");
  await type("input[type=file]", model);
  await sees('[data-verdict="unsorted"] .surface .link.faulty');
  await click(".banner button", "Download fixed model");
  const saved = path.join(folder, "unsorted_loop_body.fixed.onnx");
  const bytes = await until(
    "the download",
    () => fs.existsSync(saved) && fs.statSync(saved).size && fs.readFileSync(saved),
  );
  assert.deepEqual(bytes, spawnSync(program, ["fix", model, "-o", "-"]).stdout);
  await click("dialog [aria-label=Close]");

  await send("Back");
  await click(".example", "batch size");
  await click(".vertex text", "flatten");
  await sees(".inspector .signature", "Reshape");
  await click("#target option", "ONNX Runtime");
  await sees(".facts", "checked for ONNX Runtime");
  await click("button", "Input shapes");
  await type("#shapes .inputs", "2,3,8,8");
  await sees('[data-verdict="invalid"] .surface .type', "float32[2,4,4,4]");

  await click(".banner button", "Copy Markdown");
  await sees(".toast", "Copied");
  await click("[role=tab]", "Error message");
  await type("#results textarea", `${CONTROL}v`);
  const pasted = () =>
    send("ExecuteScript", { script: "return document.querySelector('#results textarea').value", args: [] });
  assert.match(await until("the paste", pasted), /^### unknot report.*Checked for ONNX Runtime/s);
});
