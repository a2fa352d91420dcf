// The page and the command line give the same reports, on every fixture and every folder of fixtures.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fixture, program } from "../cli/support.mjs";
import { visit } from "./support.mjs";

const entries = fs.readdirSync(fixture("."), { recursive: true }).map(fixture);
const folders = entries.filter((entry) => fs.statSync(entry).isDirectory());

/** The command line's reports, by file, on paths in one folder. */
function reportsOf(command, paths) {
  const args = [command, "--format", "json", "--", ...paths.map((file) => path.basename(file))];
  const { stdout } = spawnSync(program, args, { cwd: path.dirname(paths[0]), encoding: "utf8", maxBuffer: 1 << 28 });
  return stdout.split("\n").filter(Boolean).map(JSON.parse);
}

const byFile = (reports) => Object.fromEntries(reports.map((report) => [report.file, report]));

/** What "Save JSON" gives for each file that is listed. It runs within the page, since there are hundreds. */
async function savedReports(user) {
  await user.sees(".banner");
  return user.page.evaluate(async () => {
    const until = async (find) => {
      while (!find()) await new Promise((resolve) => setTimeout(resolve));
      return find();
    };
    let blob;
    const { createObjectURL } = URL;
    URL.createObjectURL = (given) => {
      blob = given;
      return "";
    };
    HTMLAnchorElement.prototype.click = () => {};
    const reports = [];
    const chips = [...document.querySelectorAll(".files .chip")];
    for (const chip of chips.length > 0 ? chips : document.querySelectorAll("[data-verdict]")) {
      if (chips.length > 0) chip.click();
      const banner = await until(() => document.querySelector(".banner"));
      blob = undefined;
      [...banner.querySelectorAll("button")].find(({ textContent }) => textContent === "Save JSON").click();
      const report = JSON.parse(await (await until(() => blob)).text());
      if (report.verdict !== chip.dataset.verdict)
        throw new Error(`${report.file} is listed as ${chip.dataset.verdict}`);
      reports.push(report);
    }
    URL.createObjectURL = createObjectURL;
    return reports;
  });
}

visit("every folder of fixtures", async (user) => {
  for (const folder of folders) {
    await user.drop(folder);
    assert.deepEqual(byFile(await savedReports(user)), byFile(reportsOf("check", [folder])), folder);
  }
});

visit("every fixture that a search of its folder passes over", async (user) => {
  const found = new Set(reportsOf("check", [fixture(".")]).map(({ file }) => fixture(path.join("..", file))));
  const rest = entries.filter((entry) => !found.has(entry) && !folders.includes(entry));
  assert.ok(found.has(fixture("onnx/cycle_two_nodes.onnx")) && rest.includes(fixture("files/fingerprint.pb")));
  for (const file of rest) {
    const siblings = fs.readdirSync(path.dirname(file)).map((name) => path.join(path.dirname(file), name));
    await user.drop(...(found.has(path.dirname(file)) && /saved_model\.pb/.test(file) ? siblings : [file]));
    assert.deepEqual(await savedReports(user), reportsOf("check", [file]), file);
    await user.button("unknot").click();
  }
});

visit("every pipeline's timeline", async (user) => {
  for (const { dir } of JSON.parse(fs.readFileSync(fixture("pipelines/pipelines.json")))) {
    const isArchive = dir.endsWith(".tar.xz");
    if (isArchive) execFileSync("tar", ["-xf", fixture(`pipelines/${dir}`), "-C", user.folder]);
    const folder = isArchive ? path.join(user.folder, path.basename(dir, ".tar.xz")) : fixture(`pipelines/${dir}`);
    await user.drop(folder);
    await user.tab("Timeline").click();
    await user.sees(".timeline");
    const essence = ({ first_bad, findings, stages }) => [
      first_bad,
      findings,
      stages.map(({ file, status }) => [file, status]),
    ];
    const saved = JSON.parse((await user.download("Save JSON")).bytes);
    assert.deepEqual(essence(saved), essence(reportsOf("blame", [folder])[0]), dir);
  }
});
