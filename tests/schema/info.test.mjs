// The report of info fits its schema, for models of every format, sound and broken.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";

const root = path.resolve(import.meta.dirname, "../..");
const schema = JSON.parse(fs.readFileSync(path.join(root, "docs/schemas/info.schema.json"), "utf8"));
const validate = new Ajv({ allowUnionTypes: true }).compile(schema);

for (const folder of ["onnx", "tensorflow", "refusals", "files"]) {
  test(`info on ${folder}`, () => {
    const home = path.join(root, "tests/fixtures", folder);
    let values = 0;
    for (const name of fs.readdirSync(home).filter((name) => !/\.(json|bin)$/.test(name))) {
      const args = ["info", "--values", "--format", "json", path.join(home, name)];
      const report = JSON.parse(spawnSync(path.join(root, "build/unknot"), args, { encoding: "utf8" }).stdout);
      assert.ok(validate(report), `${name}: ${JSON.stringify(validate.errors)}`);
      values += report.values?.length ?? 0;
    }
    assert.ok(values > 0);
  });
}
