// The engine's memory: running out of it, sharing it between calls, and giving it back.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { check, diff, extract, fix, render } from "unknot";
import { chain, nested, writeHeavyModel } from "./models.mjs";
import { bin, bytesOf, codesOf, fixture, inNewProcess, modelCases, scratch } from "./support.mjs";

const EIGHT_MIB = "--wasm-max-mem-pages=128";
const cyclic = fixture("onnx/cycle_two_nodes.onnx");

function longChain(t) {
  const file = path.join(scratch(t), "chain.onnx");
  fs.writeFileSync(file, chain(150_000, { reversed: true }));
  return file;
}

test("running out of memory rejects, and the next call works", async (t) => {
  const large = longChain(t);
  const { result } = await inNewProcess(
    async ({ check, explain, fix, toposort }, large, small) => {
      const calls = [
        () => check(large),
        () => fix(large, { output: `${large}.fixed` }),
        () => fix(fs.readFileSync(large)),
        async () => check(await fs.openAsBlob(large)),
        async () => explain("x".repeat(1e7)),
        async () => toposort({ nodeCount: 1e6, from: [1], to: [0] }),
      ];
      const outcomes = [];
      for (const call of calls) outcomes.push([await call().catch(({ code }) => code), (await check(small)).verdict]);
      return outcomes;
    },
    [large, cyclic],
    [EIGHT_MIB],
  );
  assert.deepEqual(result, Array(6).fill(["UNKNOT_OUT_OF_MEMORY", "invalid"]));
  assert.deepEqual(fs.readdirSync(path.dirname(large)), ["chain.onnx"]);
});

test("a Graph that runs out of memory is as it was", async () => {
  const { result } = await inNewProcess(
    ({ Graph }) => {
      const graph = new Graph();
      let added = 0;
      try {
        for (; ; added++) graph.addNode(added);
      } catch ({ code }) {
        return [code, graph.nodeCount === added, graph.hasNode(added), graph.hasNode(added - 1)];
      }
    },
    [],
    [EIGHT_MIB],
  );
  assert.deepEqual(result, ["UNKNOT_OUT_OF_MEMORY", true, false, true]);
});

test("when the bin runs out of memory on one model, it exits 2 and checks the rest", (t) => {
  const args = [EIGHT_MIB, bin, "check", "--format", "json", longChain(t), cyclic];
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const [first, second] = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual([status, first.verdict, second.verdict], [2, "unreadable", "invalid"]);
  assert.match(first.findings[0].message, /memory/);
});

test("concurrent calls each get their own answer", async (t) => {
  const heavy = path.join(scratch(t), "heavy.onnx");
  writeHeavyModel(heavy, 5 << 20);
  const files = modelCases().map((entry) => entry.path);
  const blobs = [heavy, ...files.filter((file) => fs.statSync(file).isFile()), heavy, heavy];
  const inputs = [...files, ...(await Promise.all(blobs.map((file) => fs.openAsBlob(file)))), "missing.onnx"];
  const repair = (input) =>
    fix(input).then(
      async ({ blob, ...report }) => ({ report, bytes: blob && (await bytesOf(blob)) }),
      ({ code }) => code,
    );
  const inTurn = [];
  for (const input of inputs) inTurn.push(await repair(input));
  assert.deepEqual(await Promise.all(inputs.map(repair)), inTurn);
});

test("10,000 calls grow no heap and leave no file open", async () => {
  const { result } = await inNewProcess(
    async (unknot, cyclic, unsorted, cutShort) => {
      const instances = [];
      WebAssembly.Instance = class extends WebAssembly.Instance {
        constructor(...args) {
          super(...args);
          instances.push(this);
        }
      };
      // A large block comes from above everything in use, so the smallest leak moves it in the end.
      const topOf = ({ exports: { malloc, free } }) => {
        const pointer = malloc(8 << 20);
        free(pointer);
        return pointer;
      };
      const measure = () => {
        globalThis.gc();
        const { heapUsed, arrayBuffers } = process.memoryUsage();
        return { tops: instances.map(topOf), files: fs.readdirSync("/dev/fd").length, bytes: heapUsed + arrayBuffers };
      };
      const bytes = fs.readFileSync(unsorted);
      const calls = [
        async () => unknot.render(await unknot.check(cyclic, { ignore: ["malformed"] })),
        () => unknot.check(cutShort),
        () => unknot.check("missing.onnx").catch(() => {}),
        () => unknot.fix(bytes),
        () => unknot.sort(bytes, { after: [["ghost", 0]] }).catch(() => {}),
        () => unknot.diff(cyclic, bytes),
        () => unknot.blame([bytes, cyclic]),
        () => unknot.extract(cyclic, { finding: 1, anonymize: true }),
        () => [unknot.explain("cycle"), unknot.toposort([["a", "b"]])],
        () => new unknot.Graph(["a", "b"]).dispose(),
      ];
      const measureAfter = async (count) => {
        for (let index = 0; index < count; index++) await calls[index % calls.length]();
        await new Promise(setImmediate);
        return measure();
      };
      return [await measureAfter(500), await measureAfter(10_000)];
    },
    [cyclic, fixture("onnx/unsorted_reversed.onnx"), fixture("files/cut_short.onnx")],
    ["--expose-gc"],
  );
  const [before, after] = result;
  assert.equal(before.tops.length, 2);
  assert.deepEqual([after.tops, after.files], [before.tops, before.files]);
  assert.ok(after.bytes - before.bytes < 1e6, `JavaScript's heap grew by ${after.bytes - before.bytes} bytes`);
});

test("the stack holds the deepest nesting that is allowed, and deeper is refused", async () => {
  const deepest = nested(256);
  const { change_count, stats, blob } = await fix(deepest);
  assert.deepEqual([change_count, stats.graphs, blob.size], [1, 257, deepest.length]);
  assert.match(render(await diff(deepest, blob)), /order/);

  const cyclicAtDepth = nested(256, "y0");
  const report = await check(cyclicAtDepth);
  assert.match(render(report), /error\[cycle\]/);
  const part = await extract(cyclicAtDepth, { finding: 1, anonymize: true });
  assert.ok(codesOf(await check(part.blob)).includes("cycle"));

  assert.equal((await check(nested(257))).verdict, "unreadable");
  const text = `node { name: "a" op: "A" ${'attr { key: "k" value { func { '.repeat(100_000)}`;
  assert.equal((await check(Buffer.from(text))).verdict, "unreadable");
});
