// The page's size, privacy and accessibility.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { fixture, root } from "../cli/support.mjs";
import { pagePath, visit } from "./support.mjs";

test("the page is one file, of at most 750 KB gzipped", () => {
  assert.deepEqual(fs.readdirSync(path.dirname(pagePath)), ["index.html"]);
  const { length } = gzipSync(fs.readFileSync(pagePath));
  if (!process.env.UNKNOT_QUICK) assert.ok(length <= 750_000, `it is ${length} bytes`);
});

visit("it works from web/serve.mjs, and asks it for nothing but itself", async (user, requests, t) => {
  const server = spawn(process.execPath, [path.join(root, "web/serve.mjs"), "0"]);
  t.after(() => server.kill());
  const [address] = /http:\S+/.exec((await once(server.stdout, "data"))[0]);
  await user.page.goto(address);
  await user.drop(fixture("tensorflow/saved_model_function_cycle"));
  await user.drawn(".vertex.faulty");
  assert.deepEqual(requests.splice(0), [address]);
});

visit("the policy keeps the page and its Worker from a server", async (user, complaints, t) => {
  let hits = 0;
  const server = http.createServer((_, response) => response.end(String(++hits))).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const address = `http://127.0.0.1:${server.address().port}/`;
  const [worker] = await Promise.all([user.page.waitForEvent("worker"), user.button(/Loop body/).click()]);
  await user.drawn(".vertex");
  const ask = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "answered",
      () => "refused",
    );
  assert.deepEqual(
    [await user.page.evaluate(ask, address), await worker.evaluate(ask, address), hits],
    ["refused", "refused", 0],
  );
  assert.match(complaints.splice(0).join(), /Content Security Policy/);
});

const SCREENS = {
  "in light": { colorScheme: "light" },
  "in dark, at phone width": { colorScheme: "dark", viewport: { width: 360, height: 740 } },
};

for (const [screen, options] of Object.entries(SCREENS)) {
  visit(
    `${screen}, axe-core finds nothing and nothing overflows`,
    async (user) => {
      const examine = async (state) => {
        assert.deepEqual(await user.accessibilityFaults(), [], state);
        assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), state);
      };
      await user.page.getByRole("textbox").fill("Nodes in a graph must be topologically sorted");
      await user.sees(".explanation");
      await examine("the start");
      await user.page.getByRole("textbox").fill("");
      await user.button(/optimizer/).click();
      await user.drawn(".added");
      await examine("the timeline");
      await user.tab("Diff").click();
      await user.page.locator("button.row").first().click();
      await user.sees(".inspector dl");
      await examine("the diff, with a node's details");
      await user.drop(fixture("onnx/unsorted_loop_body.onnx"));
      await user.drawn(".vertex");
      await examine("a finding");
      await user.download("Download fixed model");
      await examine("the changes");
      await user.button("Close").click();
      await user.drop(fixture("onnx/ok_functions.onnx"));
      await user.drawn(".vertex");
      await examine("a sound model");
      await user.button("unknot").click();
      await user.button(/float16 missed/).click();
      await user.tab(/Findings/).click();
      await user.button("Input shapes").click();
      await user.sees(".places li");
      await examine("a clash of types, with the fields for shapes");
      await user.button("unknot").click();
      await user.button(/leaves the GPU/).click();
      await user.tab("Info").click();
      await user.sees(".fallbacks li");
      await examine("where a model runs");
      await user.button("Convert…").click();
      await user.page.getByLabel("Opset").fill("18");
      await user.button("Convert").click();
      await user.sees("dialog .changes li");
      await examine("a conversion");
      await user.button("Close").click();
      await user.drop(fixture("files/web_page.onnx"));
      await user.verdicts();
      await examine("an unreadable file");
    },
    options,
  );
}
