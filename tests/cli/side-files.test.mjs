// What is written and said about a model's external data, variables and assets.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, savedModel, scenario, soundGraph, withExternalData, writeLarge } from "./support.mjs";

const external = { "in/m.onnx": withExternalData("a.bin", "sub/b.bin"), "in/a.bin": "aaaa", "in/sub/b.bin": "bbbb" };
const said = ({ report }) =>
  (report.notices ?? []).map(({ severity, message }) => `${severity}: ${message}`).join("\n");

scenario("a model written elsewhere names exactly the files to bring", (box) => {
  box.write({ ...external, "out/other": "" });
  const elsewhere = box.json("fix", "in/m.onnx", "-o", "out/m.onnx");
  assert.deepEqual([elsewhere.status, elsewhere.report.side_files_to_bring], [0, ["a.bin", "sub/b.bin"]]);
  assert.match(box.run("sort", "in/m.onnx", "-o", "out/m.onnx").stdout, /from in\/ to out\/: a\.bin, sub\/b\.bin\n/);
  assert.match(box.run("fix", "in/m.onnx", "-o", "out/m.onnx").stdout, /^out\/m\.onnx: incomplete \(side files/m);
  assert.equal(said(box.json("fix", "in/m.onnx", "-o", "out/../in/fixed.onnx")), "");
});

scenario("a copy of a side file or a link to it needs no word", (box) => {
  box.write({ ...external, "out/a.bin": "aaaa" });
  box.link("out/sub", "../in/sub");
  assert.equal(said(box.json("fix", "in/m.onnx", "-o", "out/m.onnx")), "");
});

scenario("a folder with another file of a side file's name is refused, even at the same size", (box) => {
  const weights = "w".repeat(600_000);
  box.write({ ...external, "in/a.bin": `${weights}1`, "out/a.bin": `${weights}2`, "out/sub/b.bin": "longer" });
  box.write({ "out/m.onnx": "the model that is served" });
  for (const command of ["fix", "sort"])
    box.refuses(/another's weights in out\/.*: a\.bin, sub\/b\.bin\n/, command, "in/m.onnx", "-o", "out/m.onnx");
});

scenario("a SavedModel's file is not put beside other variables, nor called ok without its own", (box) => {
  box.write({ ...savedModel("in"), ...savedModel("live"), "live/variables/variables.data-00000-of-00001": "other" });
  box.refuses(/another's weights.*variables\.data/, "fix", "in/saved_model.pbtxt", "-o", "live/saved_model.pbtxt");
  const { stdout } = box.run("fix", "in/saved_model.pbtxt", "-o", "saved_model.pbtxt");
  assert.match(stdout, /Bring from in\/ to \.\/: variables\/.*variables\.index, assets\/nested\/vocabulary\.pb\n/);
  assert.doesNotMatch(stdout, /\bok\b/);
});

scenario("side files of a model from a pipe cannot be vouched for", (box) => {
  box.write({ "a.bin": "aaaa" });
  const report = JSON.parse(box.pipe(external["in/m.onnx"], "fix", "-", "-o", "m.onnx", "--format", "json").stdout);
  assert.deepEqual([report.side_files_unverified, report.side_files_to_bring], [["a.bin"], ["sub/b.bin"]]);
});

scenario("an extract asks only for the side files that it reads", (box) => {
  box.write(external);
  const part = ["extract", "in/m.onnx", "--node", "first", "--type", "h", "float32[1]", "-o", "part.onnx"];
  assert.deepEqual(box.json(...part).report.side_files_to_bring, ["a.bin"]);
  assert.equal(said(box.json(...part, "--no-weights")), "");
  const piped = (flags) => JSON.parse(box.shell(`unknot extract in/m.onnx --node first ${flags} >/dev/null`).stderr);
  const toPipe = "--type h 'float32[1]' -o - --format json";
  assert.deepEqual(piped(toPipe).side_files_to_bring, ["a.bin"]);
  assert.equal(piped(`${toPipe} --no-weights`).side_files_to_bring, undefined);
});

const withoutModel = ({ "saved_model.pbtxt": _, ...rest }) => rest;

scenario("a SavedModel comes out whole, in a new folder or an empty one", (box) => {
  box.write(savedModel("in"));
  fs.mkdirSync(box.path("in/assets.extra"));
  fs.mkdirSync(box.path("empty"));
  const before = box.snapshot("in");
  for (const output of ["new/", "empty"]) {
    const result = box.json("fix", "in/", "-o", output);
    assert.match(said(result), /^note: fingerprint\.pb is unchanged/);
    assert.deepEqual(withoutModel(box.snapshot(output)), withoutModel(before));
    assert.equal(box.run("check", output).status, 0);
  }
  assert.deepEqual([box.list(), box.snapshot("in")], [["empty", "in", "new"], before]);
});

scenario("a sound SavedModel is copied as it is, even into itself", (box) => {
  box.write(savedModel("in", soundGraph));
  const before = box.snapshot("in");
  assert.equal(said(box.json("fix", "in", "-o", "in/copy")), "");
  assert.deepEqual(box.snapshot("in/copy"), before);
});

scenario("a SavedModel of links comes out as plain files, but for links that lead nowhere", (box) => {
  box.write(savedModel("blobs"));
  for (const name of box.list("blobs")) box.link(`snapshots/1/${name}`, `../../blobs/${name}`);
  box.link("snapshots/1/loop", ".");
  box.link("snapshots/1/broken", "gone");
  const result = box.json("fix", "snapshots/1", "-o", "out");
  assert.deepEqual(withoutModel(box.snapshot("out")), withoutModel(box.snapshot("blobs")));
  assert.match(said(result), /warning: snapshots\/1\/broken was not copied.*\nwarning: snapshots\/1\/loop was not/);
  box.refuses(/saved_model\.pbtxt is a symbolic link/, "fix", "snapshots/1", "--in-place");
});

scenario("a SavedModel is repaired in place", (box) => {
  box.write(savedModel("in"));
  const before = box.snapshot("in");
  assert.match(said(box.json("fix", "in", "--in-place")), /fingerprint\.pb/);
  assert.deepEqual(withoutModel(box.snapshot("in")), withoutModel(before));
  assert.equal(box.run("check", "in").status, 0);
});

scenario("a SavedModel's file alone comes out as a file, with a note", (box) => {
  box.write(savedModel("in"));
  assert.match(said(box.json("fix", "in/saved_model.pbtxt", "-o", "out.pbtxt")), /Only the model file was written/);
  assert.equal(box.run("check", "out.pbtxt").status, 0);
});

scenario("TensorFlow's side files are not overwritten", (box) => {
  box.write({ ...savedModel("in"), "used/file": "", "m.ckpt.index": "", "m.ckpt.data-00000-of-00001": "" });
  fs.copyFileSync(fixture("tensorflow/checkpoint.meta"), box.path("m.ckpt.meta"));
  box.refuses(/is the input/, "fix", "in", "-o", "in/");
  box.refuses(/not empty/, "fix", "in", "-o", "used");
  fs.mkdirSync(box.path("in/assets.extra"));
  box.refuses(/is a side file/, "fix", "in", "-o", "in/assets.extra");
  box.refuses(/written as a new or empty folder/, "fix", "in", "-o", "used/file");
  for (const name of ["variables/variables.index", "assets/nested/vocabulary.pb", "fingerprint.pb"])
    box.refuses(/is a side file/, "fix", "in/saved_model.pbtxt", "-o", `in/${name}`);
  for (const name of ["m.ckpt.index", "m.ckpt.data-00000-of-00001"])
    box.refuses(/is a side file/, "fix", "m.ckpt.meta", "-o", name);
});

scenario("a copy of a SavedModel that fails leaves nothing behind", (box) => {
  box.write(savedModel("in"));
  writeLarge(box, "in/variables/z", Buffer.alloc(0), 3_000_000);
  fs.mkdirSync(box.path("empty"));
  const before = box.snapshot();
  for (const output of ["new", "empty"]) {
    assert.equal(box.shell(`ulimit -f 1000; unknot fix in -o ${output}`).status, 2);
    assert.deepEqual(box.snapshot(), before);
  }
});

scenario("a side file's links are told apart", (box) => {
  const model = withExternalData("data/w", "data/w");
  const said = (path) =>
    box
      .json("check", path, "--ignore", "out-of-order")
      .report.findings.map(({ message }) => message)
      .join();
  box.write({
    "plain/m": model,
    "plain/data/w": "1234",
    "out/m": model,
    "hard/m": model,
    "hard/data/w": "1234",
    "in/m": model,
    "in/real/w": "1234",
  });
  box.write({ "blobs/m": model, "blobs/w": "1234" });
  box.link("out/data", "../plain/data");
  box.link("in/data", "real");
  box.link("cache/m", "../blobs/m");
  box.link("cache/data/w", "../../blobs/w");
  fs.linkSync(box.path("hard/data/w"), box.path("second-name"));
  assert.deepEqual([said("plain/m"), said("in/m")], ["", ""]);
  assert.match(said("out/m"), /out of/);
  assert.match(said("hard/m"), /hard link/);
  assert.match(said("cache/m"), /symbolic link/);
  assert.doesNotMatch(said("cache/m"), /out of/);
});
