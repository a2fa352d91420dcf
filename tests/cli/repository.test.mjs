// Settings, excludes, baselines, and fix on many models.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename } from "node:path";
import { cyclic, onnx, root, savedModel, scenario, sound, soundGraph, undefinedInput, unsorted } from "./support.mjs";

const settings = (fields) => JSON.stringify({ version: 1, ...fields });
const files = ({ reports }) => reports.map(({ file }) => file);
const verdicts = ({ reports }) => reports.map(({ verdict }) => verdict);
const graphModel = JSON.stringify({
  format: "graph-model",
  modelTopology: { node: [{ name: "x", op: "Placeholder", attr: { dtype: { type: "DT_FLOAT" } } }] },
  weightsManifest: [],
});

scenario("settings are found upward, and their patterns are relative to their own folder", (box) => {
  const overrides = [{ paths: ["/models/old"], ignore: ["out-of-order"] }];
  box.write({ "unknot.json": settings({ overrides }), "models/old/a.onnx": unsorted, "models/b.onnx": unsorted });
  assert.deepEqual(verdicts(box.json("check", "models")), ["unsorted", "ok"]);
  for (const path of [
    "old/a.onnx",
    "../models/./old/a.onnx",
    '"$PWD/old"',
    `${box.folder}/../${basename(box.folder)}/models/old`,
  ])
    assert.equal(box.shell(`cd models && unknot check ${path}`).status, 0, path);
  assert.equal(box.run("check", "models/old", "--no-config").status, 1);
});

scenario("flags win over overrides, and those over the general settings", (box) => {
  const overrides = [
    { paths: ["b.*"], target: "onnx", only: "types", inputs: { x: [1] } },
    { paths: ["c.onnx"], target: null },
  ];
  box.write({ "a.onnx": sound, "b.onnx": sound, "c.onnx": sound, "other.json": settings({ only: "structure" }) });
  box.write({ "unknot.json": settings({ target: "onnxruntime@1.20", inputs: { x: [7] }, overrides }) });
  const describe = (...args) =>
    box.json("check", ".", ...args).reports.map((r) => `${r.target ?? "none"} ${r.level} ${r.verdict}`);
  assert.deepEqual(describe(), ["onnxruntime values invalid", "onnx types ok", "none values invalid"]);
  assert.deepEqual(
    describe("--target", "onnx", "--only", "shapes", "--input", "x", "1"),
    Array(3).fill("onnx shapes ok"),
  );
  assert.deepEqual(describe("--config", "other.json"), Array(3).fill("none structure ok"));
});

scenario("an input of the settings applies only to the models that have it", (box) => {
  box.write({
    "unknot.json": settings({ inputs: { tokens: [2, 5], h: [9] } }),
    "a.onnx": sound,
    "b.pbtxt": soundGraph,
  });
  assert.deepEqual(verdicts(box.json("check", ".")), ["ok", "ok"]);
  assert.equal(box.run("info", "a.onnx").status, 0);
});

scenario("the settings of the docs are valid, also as Windows saves them", (box) => {
  const [, text] = fs.readFileSync(`${root}/docs/settings.md`, "utf8").match(/```json\n(.*?)```/s);
  box.write({ "unknot.json": `\ufeff${text.replaceAll("\n", "\r\n")}`, "m.onnx": sound });
  assert.equal(box.run("check", "m.onnx", "--write-baseline", "unknot-baseline.json").status, 0);
  assert.equal(box.json("check", "m.onnx").report.target, "onnxruntime");
});

for (const [text, reason] of [
  ['{"exlude": []}', /^unknot: unknot\.json: unknown key "exlude"; did you mean "exclude"\?/],
  ['{"overrides": [{"paths": ["a"], "strict": true}]}', /unknown key "strict"; the keys here are paths/],
  ['{"overrides": [{"only": "types"}]}', /objects with "paths"/],
  ['{"ignore": ["cycel"]}', /did you mean "cycle"\?/],
  ['{"ignore": "cycle"}', /"ignore" must be a list of strings/],
  ['{"ignore": [], "ignore": []}', /"ignore" is given twice/],
  ['{"target": "onnxruntme"}', /did you mean onnxruntime\?/],
  ['{"inputs": {"x": [1.5]}}', /the shape of "x" must be a list of whole numbers/],
  ['{"version": 2, "later": 1}', /has version 2.*newer unknot/],
  ['{\n"strict": true,\n// why\n}', /line 3 is not valid JSON/],
  ['{"strict": true', /ends on line 1/],
  ["[]", /one JSON object/],
  [Buffer.from("\ufeff{}", "utf16le"), /not text in UTF-8/],
  ['{"baseline": "gone.json"}', /cannot open gone\.json/],
])
  scenario(`settings are refused: ${reason.source}`, (box) => {
    box.write({ "unknot.json": text, m: sound });
    box.refuses(reason, "check", "m");
  });

scenario("excludes match names at any depth, or paths from their base", (box) => {
  const all = ["a.onnx", "old/b.onnx", "x/old/c.onnx", "x/y/d.tmp.onnx"];
  box.write(Object.fromEntries(all.map((name) => [`m/${name}`, sound])));
  const left = (...patterns) =>
    files(box.json("check", "m", ...patterns.flatMap((pattern) => ["--exclude", pattern])))
      .map((file) => file.split("/").at(-1)[0])
      .join("");
  assert.deepEqual(
    [
      left("old/"),
      left("./m/old"),
      left("x/old/*"),
      left("*.tmp.onnx", "[a]*"),
      left("m/**/c.onnx"),
      left(box.path("m/x")),
      left("./old"),
      left("m"),
    ],
    ["ad", "acd", "abd", "bc", "abd", "ab", "abcd", "abcd"],
  );
  box.refuses(/found no model in m that is not excluded/, "check", "m", "--exclude", "*");
});

scenario("a named file is read in spite of the excludes, unless --force-exclude is given", (box) => {
  box.write({
    "unknot.json": settings({ exclude: ["old"] }),
    "old/a.onnx": cyclic,
    "b.onnx": sound,
    ...savedModel("s"),
  });
  assert.equal(box.run("check", "old/a.onnx").status, 1);
  const hook = box.json("check", "--force-exclude", "old/a.onnx", "b.onnx", "unknot.json", "s/fingerprint.pb");
  assert.deepEqual([hook.status, files(hook)], [0, ["b.onnx"]]);
  assert.equal(box.run("check", "--force-exclude", "old/a.onnx").status, 0);
});

scenario("a walk passes over installed packages and other JSON, and finds a graph model under any name", (box) => {
  box.write({
    "node_modules/p/a.onnx": cyclic,
    "any/pyvenv.cfg": "",
    "any/lib/a.onnx": cyclic,
    "c/conda-meta/x": "",
    "c/a.onnx": cyclic,
  });
  box.write({
    "package.json": "{}",
    "broken.json": "{",
    "web/face.JSON": graphModel,
    "js/model.json": graphModel,
    "env/a.onnx": sound,
  });
  const walk = box.json("check", ".");
  assert.deepEqual(
    [files(walk), walk.stderr],
    [["./env/a.onnx", "./js/model.json", "./web/face.JSON"], "Checked 3 models: 3 ok.\n"],
  );
  assert.deepEqual(files(box.json("check", "any", "node_modules")), ["any/lib/a.onnx", "node_modules/p/a.onnx"]);
  for (const folder of ["web", "js"]) assert.equal(box.json("info", folder).report.format, "tfjs");
  assert.equal(box.run("diff", "web", "js").status, 0);
  assert.equal(box.run("fix", "js", "--in-place").status, 2);
  box.refuses(/does not write TensorFlow\.js/, "fix", "js/model.json", "--in-place");
  box.refuses(/does not write TensorFlow\.js/, "sort", "js", "-o", "out");
});

const [early, lost, alsoLost] = [
  ["first", ["x"], "h"],
  ["second", ["h", "ghost"], "y"],
  ["third", ["phantom"], "z"],
];

scenario("a baseline accepts what is known, after a reordering too, and nothing else", (box) => {
  box.write({ "m/a.onnx": onnx([early, lost]), "m/b.onnx": sound, "ci/.keep": "" });
  assert.match(
    box.run("check", "m", "--write-baseline", "ci/known.json").stdout,
    /Wrote ci\/known\.json, which accepts 1 finding\.\n$/,
  );
  const { version, models } = JSON.parse(box.read("ci/known.json"));
  assert.deepEqual([version, Object.keys(models)], [1, ["../m/a.onnx"]]);
  assert.equal(box.shell("cd m && unknot check . --baseline ../ci/known.json").status, 0);

  const news = () =>
    box
      .json("check", "m", "--baseline", "ci/known.json")
      .reports.map(({ findings }) =>
        findings.map(({ value, code }) => (code === "out-of-order" ? code : value)).sort(),
      );
  box.write({ "m/a.onnx": onnx([alsoLost, lost, early]), "m/b.onnx": onnx([early, lost]) });
  assert.deepEqual(news(), [["out-of-order", "phantom"], ["ghost"]]);
});

scenario("writing a baseline keeps the models that were not checked, and drops those that are gone", (box) => {
  box.write({ a: cyclic, b: cyclic, c: cyclic, d: cyclic });
  box.run("check", "a", "b", "c", "--write-baseline", "known");
  box.write({ a: sound });
  fs.rmSync(box.path("c"));
  assert.equal(box.run("check", "a", "d", "--write-baseline", "known").status, 0);
  assert.deepEqual(Object.keys(JSON.parse(box.read("known")).models), ["b", "d"]);
});

scenario("a baseline is written over nothing else, and not after a failed check", (box) => {
  box.write({ a: cyclic, "package.json": '{"name": "p"}' });
  box.refuses(/^unknot: a: /, "check", "a", "--write-baseline", "a");
  box.refuses(/this is no baseline/, "check", "a", "--write-baseline", "package.json");
  const { status, stderr } = box.run("check", "a", "gone", "--write-baseline", "known");
  assert.match(stderr, /known was not written/);
  assert.deepEqual([status, box.list()], [2, ["a", "package.json"]]);
});

scenario("concise gives a line a finding, and junit one document", (box) => {
  box.write({ a: undefinedInput, b: sound, c: cyclic });
  const lines = box.run("check", "a", "b", "c", "--format", "concise").stdout.trimEnd().split("\n");
  assert.deepEqual(
    lines.map((line) => line.match(/^(.): error\[/)[1]),
    ["a", "a", "c"],
  );
  const xml = box.run("check", "a", "b", "c", "--format", "junit").stdout;
  assert.deepEqual(
    [/<\?xml/g, /<testsuite /g, /<\/testsuites>\n$/g].map((tag) => xml.match(tag).length),
    [1, 3, 1],
  );
});

scenario("fix takes folders, and one model's failure does not stop the rest", (box) => {
  box.write({
    "m/a.onnx": unsorted,
    "m/b.onnx": undefinedInput,
    "m/c.onnx": sound,
    "m/old/d.onnx": unsorted,
    far: unsorted,
    ...savedModel("m/s"),
  });
  box.link("m/0.onnx", "../far");
  const before = box.snapshot();
  const dry = box.run("fix", "m", "--dry-run", "--exclude", "old");
  assert.match(dry.stdout, /Read 5 models: 3 can be repaired; 1 with nothing to repair; 1 with errors .*\n.*dry run/);
  assert.deepEqual([dry.status, box.snapshot()], [1, before]);

  const { status, stdout, stderr } = box.run("fix", "m", "--in-place", "--exclude", "old");
  assert.match(stdout, /Read 5 models: 2 repaired; .*; 1 failed\.\n$/);
  assert.match(stderr, /^unknot: m\/0\.onnx is a symbolic link/);
  assert.deepEqual(
    [status, box.read("m/a.onnx"), box.read("m/b.onnx"), box.read("m/old/d.onnx"), box.read("far")],
    [2, sound, undefinedInput, unsorted, unsorted],
  );
  assert.equal(box.run("check", "m/s", "--strict").status, 0);
  assert.deepEqual(verdicts(box.json("fix", "m/c.onnx", "m/old", "--in-place")), ["ok", "ok"]);
});

scenario("runs that write one baseline at once keep each other's entries", async (box) => {
  const names = ["a.onnx", "b.onnx", "c.onnx", "d.onnx"];
  box.write({ ...Object.fromEntries(names.map((name) => [name, cyclic])), "base.json.lock": "" });
  const runs = names.map((name) => box.start("check", name, "--write-baseline", "base.json").ended);
  await new Promise((resolve) => setTimeout(resolve, 500));
  assert.ok(!box.list().includes("base.json"));
  fs.rmSync(box.path("base.json.lock"));
  for (const { status, stderr } of await Promise.all(runs)) assert.equal(status, 0, stderr);
  assert.deepEqual(Object.keys(JSON.parse(box.read("base.json")).models), names);
  assert.deepEqual(box.list(), [...names, "base.json"].sort());
});

scenario("a name under inputs that no checked model has draws a warning", (box) => {
  const overrides = [
    { paths: ["a.onnx"], inputs: { ids: [1] } },
    { paths: ["elsewhere"], inputs: { mask: [1] } },
  ];
  box.write({ "unknot.json": settings({ inputs: { x: [1], X: [1] }, overrides }), "a.onnx": sound, "b.onnx": sound });
  const { status, stderr } = box.run("check", ".");
  assert.deepEqual([status, stderr.match(/(?<=gives a shape for ")\w+/g)], [0, ["X", "ids"]]);
});

scenario("among thousands of overrides, each model gets its own and the last that matches wins", (box) => {
  const forms = [(n) => `m/v${n}/a.onnx`, (n) => `/m/v${n}`, (n) => `**/v${n}/*.onnx`, (n) => `[l-n]/?${n}/\\a.*`];
  const overrides = Array.from({ length: 4000 }, (_, n) => ({ paths: [forms[n % 4](n)], ignore: ["cycle"] }));
  const chosen = [4, 41, 402, 3999, 4000];
  const models = Object.fromEntries(chosen.map((n) => [`m/v${n}/a.onnx`, cyclic]));
  box.write({ "unknot.json": settings({ overrides }), ...models });
  assert.deepEqual(verdicts(box.json("check", ...Object.keys(models))), ["ok", "ok", "ok", "ok", "invalid"]);
  const shapes = Array.from({ length: 4000 }, (_, n) => ({ paths: ["*"], inputs: { x: [4000 - n] } }));
  box.write({ "unknot.json": settings({ overrides: shapes }), "s.onnx": sound });
  assert.equal(box.run("check", "s.onnx").status, 0);
});
