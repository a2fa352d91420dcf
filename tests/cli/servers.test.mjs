// The formats for CI, and the recipes of the guides to CI and to a registry.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { cyclic, fixture, onnx, program, root, savedModel, scenario, sound, unsorted } from "./support.mjs";

// The schema is in draft 4, which the Ajv that comes with it still reads.
const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
const ajv = new (require("ajv"))({ schemaId: "id", meta: false, format: "full" });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const isSarif = ajv.compile(require("./schemas/sarif-2.1.0-rtm.5.json"));

function sarif(box, ...paths) {
  const document = JSON.parse(box.run("check", "--format", "sarif", ...paths).stdout);
  assert.ok(isSarif(document), ajv.errorsText(isSarif.errors));
  assert.equal(document.runs.length, 1);
  return document.runs[0];
}

const uri = (result) => result.locations[0].physicalLocation.artifactLocation.uri;

scenario("SARIF of all fixtures is one valid document, with a result for each finding", (box) => {
  const { results, tool } = sarif(box, fixture("."));
  const findings = box.json("check", fixture(".")).reports.flatMap((report) => report.findings);
  assert.ok(findings.length > 50);
  assert.deepEqual(
    results.map(({ ruleId, level }) => [ruleId, level]),
    findings.map(({ code, severity }) => [code, severity]),
  );
  const rules = tool.driver.rules.map(({ id }) => id);
  for (const { ruleId } of results) assert.ok(rules.includes(ruleId), ruleId);
});

scenario("SARIF is valid with no finding and with no model", (box) => {
  box.write({ m: sound, "empty/notes.txt": "" });
  assert.deepEqual(sarif(box, "m").results, []);
  assert.deepEqual(sarif(box, "empty").results, []);
});

scenario("SARIF points at files by URI", (box) => {
  box.write({ "a b/é#1:.onnx": cyclic, m: cyclic, ...savedModel("saved") });
  const { results } = sarif(box, "./a b/é#1:.onnx", "saved", box.path("m"));
  assert.deepEqual(results.map(uri), [
    "a%20b/%C3%A9%231%3A.onnx",
    "saved/saved_model.pbtxt",
    `file://${box.path("m")}`,
  ]);
  assert.match(results[0].message.text, /first.*second|second.*first/s);
});

scenario("an annotation has the line of a text model, the places at fault, and their Python source", (box) => {
  const [inText, traced, twice] = sarif(
    box,
    fixture("tensorflow/text_cycle.pbtxt"),
    fixture("onnx/cycle_with_source_lines.onnx"),
    fixture("onnx/duplicate_producers.onnx"),
  ).results;
  assert.deepEqual(inText.locations[0].physicalLocation.region, { startLine: 51 });
  assert.match(box.run("check", fixture("tensorflow/text_cycle.pbtxt"), "--format", "github").stdout, /,line=51,/);
  assert.match(
    traced.message.text,
    /^path: node_relu \(block\.py:6\) -> .* -> node_add \(block\.py:8\) -> node_relu$/m,
  );
  assert.match(twice.message.text, /^- a defines it.*\n- b defines it again/m);
});

scenario("an annotation of a long cycle counts the nodes that it leaves out", (box) => {
  const path = (length) => {
    const ring = Array.from({ length }, (_, i) => [`n${i}`, [`v${(i + length - 1) % length}`], `v${i}`]);
    box.write({ m: onnx([...ring, ["out", ["v0"], "y"]]) });
    return sarif(box, "m").results[0].message.text.match(/^path: (.*)$/m)[1];
  };
  assert.equal(path(1), "n0 -> n0");
  assert.match(path(11), / n9 -> n10 -> n0$/);
  assert.match(path(12_000), /^n0 -> .* n9 -> \(11,989 more\) -> n11999 -> n0$/);
});

const hostile = "x\n::error::forged 100% [link](1) {0}";
const hostileModel = onnx([["reader", [hostile], "y"]]);

scenario("a name in a SARIF message is no link and no placeholder", (box) => {
  box.write({ m: hostileModel });
  assert.ok(sarif(box, "m").results[0].message.text.includes("\\[link\\](1) {{0}}"));
});

scenario("a finding is one GitHub annotation, whatever its names hold", (box) => {
  box.write({ "a,b:c\n.onnx": hostileModel, sound, ...savedModel("saved") });
  const { status, stdout } = box.run("check", "a,b:c\n.onnx", "sound", "saved", "--format", "github");
  const lines = stdout.trimEnd().split("\n");
  assert.equal(lines.length, 2);
  assert.match(lines[0], /^::error file=a%2Cb%3Ac%0A\.onnx,title=unknot%3A undefined-input::.*100%25 /);
  assert.match(lines[1], /^::error file=saved\/saved_model\.pbtxt,/);
  assert.equal(status, 1);
});

const scriptOf = (guide) => fs.readFileSync(`${root}/docs/guides/${guide}.md`, "utf8").match(/```bash\n(.*?)```/s);
const [hook, recipe] = ["ci", "registry"].map(scriptOf);

/** Runs `line` with unknot on the PATH, and none of the user's settings. */
function installed(box, line) {
  if (!fs.existsSync(box.path("bin"))) box.link("bin/unknot", program);
  return box.shell(`export PATH="$PWD/bin:$PATH" HOME="$PWD"; ${line}`);
}

scenario("the pre-commit hook stops only a commit with a broken model", (box) => {
  box.shell("git init -q");
  box.write({ ".git/hooks/pre-commit": hook[1], README: "", "good one.onnx": sound, "bad.ONNX": cyclic });
  box.write(savedModel("saved"));
  fs.chmodSync(box.path(".git/hooks/pre-commit"), 0o755);
  const commit = (files) => installed(box, `git add ${files} && git -c user.name=a -c user.email=a@b commit -qm m`);
  assert.equal(commit("README").status, 0);
  assert.equal(commit("good*.onnx saved/fingerprint.pb").status, 0);
  const refused = commit("bad.ONNX");
  assert.match(refused.stderr, /error\[cycle\]/);
  assert.equal(refused.status, 1);
});

scenario("GNU parallel gives what one run gives", (box) => {
  for (let i = 100; i < 350; i++) box.write({ [`registry/${i}/1/model.onnx`]: i % 50 ? sound : unsorted });
  box.write({ "machines.txt": ":\n" });
  assert.notEqual(installed(box, `REGISTRY=registry; ${recipe[1]}`).status, 0);
  assert.equal(box.read("reports.jsonl").toString(), box.run("check", "registry", "--format", "json").stdout);
  assert.equal(box.read("jobs.log").toString().trimEnd().split("\n").length, 1 + 3);
});
