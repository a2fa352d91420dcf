// Weights never enter memory. The files here are sparse, so they take no room on disk.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { writeHeavyModel } from "./models.mjs";
import { bin, inNewProcess, outputOf, scratch } from "./support.mjs";

const OVER_4_GIB = 2 ** 32 + 12345;
const MEMORY_BOUND = 250e6;

function heavyModel(t, weightBytes) {
  const file = path.join(scratch(t), "heavy.onnx");
  return { file, size: writeHeavyModel(file, weightBytes) };
}

/** The process has 32 MiB of WebAssembly memory, and must stay small outside it too. */
async function inSmallProcess(body, ...args) {
  const { result, peak } = await inNewProcess(body, args, ["--wasm-max-mem-pages=512"]);
  assert.ok(peak < MEMORY_BOUND, `the process grew to ${peak} bytes`);
  return result;
}

for (const weightBytes of [1.5e9, OVER_4_GIB]) {
  test(`a model with ${weightBytes} bytes of weights is checked by path and by fs.openAsBlob`, async (t) => {
    const { file } = heavyModel(t, weightBytes);
    const [byPath, byBlob] = await inSmallProcess(
      async ({ check }, file) => [await check(file), await check(await fs.openAsBlob(file), { name: file })],
      file,
    );
    assert.equal(byPath.stats.nodes, 2);
    assert.ok(byPath.findings.some(({ code }) => code === "out-of-order"));
    assert.deepEqual(byBlob, byPath);
  });
}

test("fix gives a Blob of 1.5 GB that refers to the weights", async (t) => {
  const { file, size } = heavyModel(t, 1.5e9);
  const results = await inSmallProcess(async ({ check, fix }, file) => {
    const describe = async ({ blob }) => [blob.size, (await check(blob)).verdict];
    return [await describe(await fix(file)), await describe(await fix(await fs.openAsBlob(file)))];
  }, file);
  assert.deepEqual(results, Array(2).fill([size, "ok"]));
});

test("fix streams the weights to a path", async (t) => {
  const { file, size } = heavyModel(t, 1.2 * MEMORY_BOUND);
  const results = await inSmallProcess(async ({ check, fix }, file) => {
    const output = `${file}.fixed`;
    const describe = async () => [fs.statSync(output).size, (await check(output)).verdict];
    return [
      await fix(file, { output }).then(describe),
      await fix(await fs.openAsBlob(file), { output }).then(describe),
    ];
  }, file);
  assert.deepEqual(results, Array(2).fill([size, "ok"]));
});

test("over 4 GiB, fix gives a whole Blob or says that this Node.js cannot", async (t) => {
  const { file, size } = heavyModel(t, OVER_4_GIB);
  const result = await inSmallProcess(
    ({ fix }, file) =>
      fix(file).then(
        ({ blob }) => blob.size,
        ({ code }) => code,
      ),
    file,
  );
  assert.equal(result, (await fs.openAsBlob(file)).size === size ? size : "UNKNOT_UNSUPPORTED");
});

test("the bin writes a model over 4 GiB", async (t) => {
  const { file, size } = heavyModel(t, OVER_4_GIB);
  assert.equal(Number(await outputOf("sh", ["-c", '"$0" fix "$1" -o - | wc -c', bin, file])), size);
});
