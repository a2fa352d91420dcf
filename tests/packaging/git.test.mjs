// The npm package, installed from git, which builds it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertDoesItsJob, install } from "../npm/installing.mjs";
import { outputOf, root, scratch } from "../npm/support.mjs";

test("a git URL", async (t) => {
  // The working tree as it is, so that changes are tested before they are committed.
  const repository = scratch(t);
  const git = (...args) => outputOf("git", ["--git-dir", repository, ...args], { cwd: root });
  await outputOf("git", ["init", "--quiet", "--bare", repository]);
  await git("--work-tree", root, "add", "--all");
  await git("--work-tree", root, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Test");
  const url = `git+${pathToFileURL(repository)}`;

  await t.test("builds the package, with no emcc on PATH", async (t) => assertDoesItsJob(await install(t, url)));

  await t.test("with --ignore-scripts, says why the package is not built", async (t) => {
    const { run } = await install(t, url, "--ignore-scripts");
    await assert.rejects(run("npx", "--no", "unknot", "explain"), /unknot: .* not been built.*--ignore-scripts/);
    await assert.rejects(run(process.execPath, "-e", 'require("unknot")'), /not been built.*--ignore-scripts/);
  });
});
