import assert from "node:assert/strict";
import fs from "node:fs";
import {
  cyclic,
  fixture,
  onnx,
  savedModel,
  scenario,
  sound,
  soundGraph,
  unsorted,
  withExternalData,
} from "./support.mjs";

const verdicts = ({ reports }) => reports.map(({ file, verdict }) => `${file} ${verdict}`);
const codes = (report) => report.findings.map(({ severity, code }) => `${severity} ${code}`);

scenario("the highest status wins, and a bad file does not stop the rest", (box) => {
  box.write({ a: sound, b: unsorted, c: cyclic });
  assert.equal(box.run("check", "a").status, 0);
  assert.equal(box.run("check", "b", "a").status, 1);
  const all = box.json("check", "c", "missing", "b", "a");
  assert.deepEqual(verdicts(all), ["c invalid", "missing unreadable", "b unsorted", "a ok"]);
  assert.match(all.reports[1].findings[0].message, /No such file/);
  assert.equal(all.status, 2);
  assert.equal(all.stderr, "Checked 4 models: 1 ok, 1 unsorted, 1 invalid, 1 unreadable.\n");
});

scenario("among several models, a clean one takes one line, and the limit of an ok is stated once", (box) => {
  box.write({ a: sound, b: sound, c: cyclic, d: sound });
  const blocks = box.run("check", "a", "b", "c", "d").stdout.split("\n\n");
  assert.match(blocks[0], /^a: ok, no cycle.*\nb: ok, no cycle.*$/);
  assert.match(blocks.at(-2), /^d: ok, no cycle.*$/);
  assert.match(blocks.at(-1), /^Structure, .* were checked.*\nChecked 4 models: 3 ok, 1 invalid\.\n$/);
  assert.match(box.run("check", "a").stdout, /were checked, but not/);
  assert.match(box.json("check", "a", "b").report.limit, /were checked, but not/);
});

scenario("a limit that holds for only some of the models names them", (box) => {
  box.write({ a: sound, b: soundGraph, c: sound });
  assert.match(box.run("check", "a", "b", "c").stdout, /\n\na and 1 more: .*\nb: .*not fully known.*\nChecked 3/);
});

scenario("--ignore leaves a code out, and --strict fails on a warning", (box) => {
  box.write({ "m.onnx": unsorted, "bom.pbtxt": `\ufeff${soundGraph}` });
  assert.equal(box.run("check", "m.onnx", "--ignore", "cycle", "--ignore", "out-of-order").status, 0);
  assert.equal(box.run("check", "bom.pbtxt").status, 0);
  assert.equal(box.run("check", "bom.pbtxt", "--strict").status, 1);
});

scenario("--target turns on a tool's hazards", (box) => {
  const { report } = box.json("check", fixture("targets/concat_17_branches.pb"), "--target", "tensorflow");
  assert.match(codes(report).join(), /warning grappler-/);
});

scenario("a walk takes models in any letter case and each SavedModel once, and skips companions", (box) => {
  box.write({
    "zoo/b/MODÈLE (1).ONNX": unsorted,
    "zoo/a.pbtxt": soundGraph,
    "zoo/notes.txt": "not looked at",
    "zoo/._a.onnx": "attributes from macOS",
    "zoo/.no_exist/model.onnx": "",
    "zoo/config.pbtxt": 'name: "m"\nplatform: "onnxruntime_onnx"\n',
    "zoo/labels.pbtxt": fs.readFileSync(fixture("files/label_map.pbtxt")),
    "zoo/input_0.pb": fs.readFileSync(fixture("files/input_0.pb")),
    ...savedModel("zoo/v3", soundGraph),
    "zoo/v3/converted.onnx": sound,
  });
  box.link("zoo/latest", "v3");
  const result = box.json("check", "zoo/");
  assert.deepEqual(verdicts(result), [
    "zoo/a.pbtxt ok",
    "zoo/b/MODÈLE (1).ONNX unsorted",
    "zoo/v3 ok",
    "zoo/v3/converted.onnx ok",
  ]);
  assert.equal(result.status, 1);
  assert.match(box.run("check", "zoo").stdout, /\nChecked 4 models: 3 ok, 1 unsorted; skipped 4 companion files\.\n$/);
  assert.deepEqual(verdicts(box.json("check", "zoo/labels.pbtxt")), ["zoo/labels.pbtxt unreadable"]);
});

scenario("a walk fails on a model that was cut off, an LFS pointer and a broken link", (box) => {
  box.write({ "a.onnx": sound.subarray(0, 40), "b.onnx": fs.readFileSync(fixture("files/lfs_pointer.onnx")) });
  box.link("c.onnx", "gone");
  const result = box.json("check", ".");
  assert.deepEqual(verdicts(result), ["./a.onnx unreadable", "./b.onnx unreadable", "./c.onnx unreadable"]);
  assert.equal(result.status, 2);
});

scenario("a walk ends in spite of link loops and pipes, and follows a link out", (box) => {
  box.write({ "zoo/inner/m.onnx": sound, "elsewhere/n.onnx": sound });
  box.link("zoo/inner/up", "..");
  box.link("zoo/self", "self");
  box.link("zoo/out", "../elsewhere");
  box.shell("mkfifo zoo/pipe.onnx");
  const result = box.json("check", "zoo");
  assert.deepEqual(verdicts(result), ["zoo/inner/m.onnx ok", "zoo/out/n.onnx ok"]);
  assert.equal(result.status, 0);
  assert.match(box.json("check", "zoo/self").report.findings[0].message, /symbolic link/i);
});

scenario("a folder that may not be listed or entered fails, and says why", (box, context) => {
  box.write({ "zoo/closed/m.onnx": sound, "zoo/listed/saved_model.pb": "", "zoo/m.onnx": sound });
  // Root may read anything, unless it gives up that right.
  const asUser = process.getuid() === 0 ? "setpriv --bounding-set -dac_override,-dac_read_search" : "";
  if (box.shell(`${asUser} true`).status !== 0) return context.skip("root cannot give up its rights here");
  const { status, stdout } = box.shell(`chmod 0 zoo/closed; chmod 400 zoo/listed
    ${asUser} "$UNKNOT" check zoo; status=$?; chmod 700 zoo/closed zoo/listed; exit $status`);
  assert.match(stdout, /cannot open zoo\/closed: Permission denied.*cannot open zoo\/listed: Permission denied/s);
  assert.match(stdout, /1 ok, 2 unreadable/);
  assert.equal(status, 2);
});

scenario("a folder without a model exits 2, even beside one with", (box) => {
  box.write({ "empty/notes.txt": "", "labels/a.pbtxt": fs.readFileSync(fixture("files/label_map.pbtxt")), m: sound });
  for (const paths of [["empty"], ["labels"], ["m", "empty"]]) {
    const { status, stderr } = box.run("check", ...paths);
    assert.match(stderr, /found no model in (empty|labels)/);
    assert.equal(status, 2);
  }
});

scenario("a SavedModel is one report, and a chunked one is declined", (box) => {
  box.write({ ...savedModel("saved", soundGraph), "chunked/saved_model.cpb": "chunks" });
  const saved = box.json("check", "saved");
  assert.deepEqual([verdicts(saved), saved.stderr], [["saved ok"], ""]);
  const chunked = box.json("check", "chunked");
  assert.match(chunked.report.findings[0].message, /chunked format/);
  assert.equal(chunked.status, 2);
});

scenario("side files are looked for beside the model's name, through links", (box) => {
  box.write({ "blobs/1": withExternalData("a.bin", "sub/b.bin"), "blobs/2": "aaaa", "snapshot/sub/b.bin": "bbbb" });
  box.link("snapshot/m.onnx", "../blobs/1");
  const findings = () => codes(box.json("check", "snapshot/m.onnx", "--ignore", "out-of-order").report);
  assert.deepEqual(findings(), ["error external-data"]);
  box.link("snapshot/a.bin", "../blobs/2");
  assert.deepEqual(findings(), ["warning external-data"]);
});

scenario("a model from a pipe is not blamed for side files that cannot be seen", (box) => {
  box.write({ "m.onnx": withExternalData("a.bin", "b.bin") });
  for (const line of ["cat m.onnx | unknot check -", "unknot check - <m.onnx", "unknot check /dev/stdin <m.onnx"])
    assert.equal(JSON.parse(box.shell(`${line} --format json`).stdout).verdict, "unsorted", line);
});

scenario("output does not depend on --jobs", (box) => {
  const chain = Array.from({ length: 20000 }, (_, i) => [`n${i}`, [i ? `v${i - 1}` : "x"], `v${i}`]);
  const kinds = [sound, unsorted, cyclic, "no model"];
  box.write({ "zoo/0.onnx": onnx([["last", ["v19999"], "y"], ...chain]) });
  for (let i = 1; i < 300; i++) box.write({ [`zoo/${i % 7}/${i}.onnx`]: kinds[i % kinds.length] });
  for (const format of ["text", "json", "sarif"]) {
    const alone = box.run("check", "zoo", "--jobs", "1", "--format", format);
    assert.match(alone.stdout + alone.stderr, /Checked 300 models/);
    for (const jobs of ["2", "64"]) assert.deepEqual(box.run("check", "zoo", "-j", jobs, "--format", format), alone);
  }
});

scenario("--files-from takes lines as any system ends them, or NULs", (box) => {
  box.write({ "a b.onnx": sound, "sub/c.onnx": unsorted, "line\nbreak": sound });
  const check = (list) => {
    const { stdout } = box.pipe(list, "check", "--files-from", "-", "--format", "json");
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).file);
  };
  assert.deepEqual(check("a b.onnx\n\nsub"), ["a b.onnx", "sub/c.onnx"]);
  assert.deepEqual(check("\ufeffa b.onnx\r\nsub\r\n"), ["a b.onnx", "sub/c.onnx"]);
  assert.deepEqual(check("line\nbreak\0sub\0"), ["line\nbreak", "sub/c.onnx"]);
  box.write({ none: "\n", wide: Buffer.from("\ufeffsub\r\n", "utf16le"), list: "sub\n" });
  assert.equal(box.json("check", "a b.onnx", "--files-from", "list").reports.length, 2);
  box.refuses(/lists no path/, "check", "--files-from", "none");
  box.refuses(/UTF-16/, "check", "--files-from", "wide");
  box.refuses(/cannot open gone/, "check", "--files-from", "gone");
});

scenario("without a device, cuda is refused and auto uses the CPU", (box) => {
  box.write({ "m.onnx": unsorted });
  for (const command of ["check", "sort"]) {
    box.refuses(/CUDA/, command, "m.onnx", "--backend", "cuda");
    assert.equal(box.json(command, "m.onnx", "--backend", "auto").report.backend, "cpu");
  }
});
