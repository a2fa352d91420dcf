// Models on a web server.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { blame, check, diff, fix, render } from "unknot";
import { withExternalData } from "../cli/support.mjs";
import { chain, writeHeavyModel } from "./models.mjs";
import { serve } from "./server.mjs";
import { bytesOf, codesOf, fixture, scratch } from "./support.mjs";

async function setUp(t, files = {}) {
  const folder = scratch(t);
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  return Object.assign(await serve(t, folder), { path: (name) => path.join(folder, name) });
}

test("a URL gives the report of its file, and its weights stay on the server", async (t) => {
  const server = await setUp(t);
  writeHeavyModel(server.path("m.onnx"), 1_500_000_000);
  const [url, expected] = [`${server.url}/m.onnx`, await check(server.path("m.onnx"))];
  const signed = new Request(`${url}?token=secret`, { headers: { authorization: "Bearer it" } });
  for (const model of [url, new URL(url), signed]) {
    server.requests.length = 0;
    const report = await check(model);
    assert.deepEqual([report.file, report.findings], [url, expected.findings]);
    assert.ok(report.transfer.bytes < 100_000 && report.transfer.requests === server.requests.length);
    assert.doesNotMatch(render(report, { format: "json" }), /transfer|secret/);
  }
  assert.ok(server.requests.every(({ headers }) => headers.authorization === "Bearer it"));
});

test("every command takes one, beside other models", async (t) => {
  const server = await setUp(t, { "m.onnx": chain(3000, { reversed: true }), empty: "" });
  const url = `${server.url}/m.onnx`;
  const { blob, transfer } = await fix(url);
  assert.deepEqual([await bytesOf(blob), transfer.bytes], [chain(3000), chain(3000).length]);
  assert.equal((await diff(url, chain(3000))).result, "reordered");
  assert.equal((await blame([new Blob([chain(3000)]), url])).first_bad, url);
  assert.equal((await check(`${server.url}/empty`)).verdict, "unreadable");
});

test("side files are looked for beside it", async (t) => {
  const server = await setUp(t, {
    "m.onnx": withExternalData("é #1?.bin", "b.bin"),
    "é #1?.bin": "four",
    "b.bin": "four",
  });
  const codes = async () => codesOf(await check(`${server.url}/m.onnx`, { ignore: ["out-of-order"] }));
  assert.deepEqual(await codes(), []);
  fs.rmSync(server.path("b.bin"));
  assert.deepEqual(await codes(), ["external-data"]);
  server.fault = ({ url }) => (url.endsWith("b.bin") ? 403 : undefined);
  assert.equal((await check(`${server.url}/m.onnx`, { ignore: ["out-of-order"] })).verdict, "ok");
  server.fault = ({ url }) => (url.endsWith("b.bin") ? 503 : undefined);
  await assert.rejects(codes(), { code: "UNKNOT_IO_ERROR", status: 503 });

  const web = await serve(t, fixture("tfjs/sound"));
  assert.deepEqual((await check(`${web.url}/model.json`)).findings, (await check(fixture("tfjs/sound"))).findings);
});

test("a failing server gives an error and no output, never a verdict", async (t) => {
  const server = await setUp(t, { "m.onnx": chain(3000, { reversed: true }) });
  const failures = [
    [0, () => 404, /answers 404/],
    [0, () => "ignore ranges", /ignores ranges/],
    [1, () => "ignore ranges", /ignores ranges/],
    [1, () => "cut", /connection failed/],
    [1, () => 500, /answers 500/],
    [1, () => fs.utimesSync(server.path("m.onnx"), 1, 1), /changed while/],
  ];
  for (const [after, fault, message] of failures) {
    server.requests.length = 0;
    server.fault = () => (server.requests.length >= after ? fault() : undefined);
    await assert.rejects(fix(`${server.url}/m.onnx`, { output: server.path("out") }), {
      code: "UNKNOT_IO_ERROR",
      message,
    });
  }
  assert.deepEqual(fs.readdirSync(server.path(".")), ["m.onnx"]);
});
