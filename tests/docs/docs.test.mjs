// The manual's links lead somewhere, and its terminal examples show what the program prints.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";

const root = path.resolve(import.meta.dirname, "../..");
const read = (file) => fs.readFileSync(file, "utf8");
const pages = [
  "README.md",
  ...fs.readdirSync(path.join(root, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

test("links", () => {
  for (const page of pages) {
    for (const [, file, anchor] of read(path.join(root, page)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? path.join(root, path.dirname(page), file) : path.join(root, page);
      assert.ok(fs.existsSync(target), `${page} links to ${file}`);
      if (!anchor) continue;
      const anchors = Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, heading]) => anchorOf(heading));
      assert.ok(anchors.includes(anchor), `${page} links to ${file}#${anchor}`);
    }
  }
});

test("the README lists every page", () => {
  for (const page of pages.slice(1)) assert.ok(read(path.join(root, "README.md")).includes(`(${page})`), page);
});

test("the rule that is shown is the real one", () => {
  const [, file, shown] = read(path.join(root, "docs/architecture.md")).match(/\(\.\.\/(\S+\.c)\):\n\n```c\n(.*?)```/s);
  assert.equal(shown, read(path.join(root, file)));
});

test("terminal examples", (t) => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "unknot-docs-"));
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  for (const folder of ["examples", "tests"]) fs.symlinkSync(path.join(root, folder), path.join(cwd, folder));
  const env = { ...process.env, PATH: `${path.join(root, "build")}:${process.env.PATH}` };
  const blocks = pages.flatMap((page) => [...read(path.join(root, page)).matchAll(/^```console\n(.*?)^```/gms)]);
  assert.ok(blocks.length > 0);
  for (const [, block] of blocks) {
    const commands = Array.from(block.matchAll(/^\$ (.*)\n/gm), ([, command]) => command);
    const { stdout } = spawnSync("sh", ["-c", commands.join("\n")], { cwd, env, encoding: "utf8" });
    assert.equal(stdout, block.replace(/^\$ .*\n/gm, ""));
  }
});
