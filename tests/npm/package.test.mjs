// The package as users get it: installed outside the checkout, from a tarball.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertDoesItsJob, install } from "./installing.mjs";
import { isQuick, outputOf, root, scratch, tsc } from "./support.mjs";

test("the tarball of `npm pack`", async (t) => {
  const destination = scratch(t);
  const packed = await outputOf("npm", ["pack", "--json", "--pack-destination", destination], { cwd: root });
  const [{ filename, files }] = JSON.parse(packed);
  const app = await install(t, path.join(destination, filename), "--offline");

  await t.test("does its job", () => assertDoesItsJob(app));

  await t.test("brings no other package and no install script, and holds the licences", () => {
    const { packages } = JSON.parse(fs.readFileSync(path.join(app.folder, "package-lock.json")));
    assert.deepEqual(Object.keys(packages), ["", "node_modules/unknot"]);
    assert.equal(packages["node_modules/unknot"].hasInstallScript, undefined);
    const names = files.map((file) => file.path);
    assert.ok(names.includes("LICENSE") && names.includes("npm/dist/THIRD-PARTY-NOTICES.txt"));
  });

  await t.test("has a library of at most 645 KB gzipped", { skip: isQuick }, () => {
    const { length } = gzipSync(fs.readFileSync(path.join(app.folder, "node_modules/unknot/npm/dist/unknot.wasm")));
    assert.ok(length <= 645_000, `it is ${length} bytes`);
  });

  await t.test("has types for import, for require and for bundlers", async () => {
    const use = `import { check, type FindingCode, Graph, toposort } from "unknot";
      export const codes: Promise<FindingCode[]> = check("m.onnx").then((r) => r.findings.map((f) => f.code));
      export const order: string[] | null = toposort([["a", "b"]]).order;
      export const graph: Graph<number> = new Graph([1, 2]);
      // @ts-expect-error
      check("m.onnx", { ignore: ["cylce"] });`;
    for (const name of ["typed.mts", "typed.cts"]) app.write(name, use);
    for (const module of ["node16", "preserve"]) {
      await app.run(process.execPath, tsc, "--noEmit", "--strict", "--module", module, "typed.mts", "typed.cts");
    }
  });
});
