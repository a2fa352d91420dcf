// convert --embed-data and --external-data, and the side files that go along with a converted model.
import assert from "node:assert/strict";
import fs from "node:fs";
import proto from "onnx-proto";
import { constant, graphOf, model, node, weight } from "../extract/support.mjs";
import { scenario } from "./support.mjs";

const entries = (tensor) => Object.fromEntries(tensor.externalData.map(({ key, value }) => [key, value]));
const external = (name, floats, location, offset = 0) => ({
  name,
  dims: [floats],
  dataType: 1,
  dataLocation: 1,
  externalData: Object.entries({ location, offset: `${offset}` }).map(([key, value]) => ({ key, value })),
});

/** A model that reads each of its weights. */
const holding = (initializer, nodes = []) => {
  const readers = initializer.map(({ name }) => node(`size_${name}`, [name], { opType: "Size" }));
  return model([...nodes, ...readers, node("last", ["X"])], { initializer, valueInfo: [] });
};

/** The bytes of each weight of a written model, wherever they lie. */
function weightsOf(box, path) {
  const graph = graphOf(box.read(path));
  const tensors = [...graph.node.flatMap(({ attribute }) => attribute.map(({ t }) => t)), ...graph.initializer];
  return tensors.map((tensor) => {
    if (tensor.dataLocation !== 1) return Buffer.from(tensor.rawData);
    const { location, offset, length = 4 * tensor.dims[0] } = entries(tensor);
    return box.read(`${path}/../${location}`).subarray(Number(offset), Number(offset) + Number(length));
  });
}

const pattern = (length, seed) => Buffer.from(Array.from({ length }, (_, i) => (i * seed + (i >> 8)) & 0xff));
const [a, b] = [pattern(2_000_000, 3), pattern(5000, 7)];
const scattered = {
  "in/m.onnx": holding([
    external("w", 400_000, "a.bin", 40),
    external("v", 1000, "sub/b.bin"),
    external("tied", 1000, "sub/b.bin"),
  ]),
  "in/a.bin": a,
  "in/sub/b.bin": b,
};
const expected = [a.subarray(40, 1_600_040), b.subarray(0, 4000), b.subarray(0, 4000)];
const succeeds = (box, ...words) => {
  const { status, stderr, report } = box.json("convert", ...words);
  assert.equal(status, 0, stderr || JSON.stringify(report.findings));
  return report;
};

scenario("weights move out aligned, and back in to the very same file", (box) => {
  const source = holding(
    [weight("small", 255, 1), weight("w", 300, 2), weight("large", 300_000, 3)],
    [constant("c", weight("", 500, 4))],
  );
  box.write({ "m.onnx": source });
  assert.deepEqual(succeeds(box, "m.onnx", "--external-data", "w.bin", "-o", "two.onnx").side_files_written, ["w.bin"]);
  assert.deepEqual(weightsOf(box, "two.onnx"), weightsOf(box, "m.onnx"));
  assert.deepEqual(
    graphOf(box.read("two.onnx")).initializer.map((tensor) => entries(tensor).offset),
    [undefined, "0", "65536"],
  );
  assert.ok(box.read("two.onnx").length < 2000);
  succeeds(box, "two.onnx", "--embed-data", "-o", "one.onnx");
  assert.deepEqual(box.read("one.onnx"), source);
});

scenario("lists of numbers move out as raw data, but not those that may be sizes", (box) => {
  const numbers = Array.from({ length: 2000 }, (_, i) => i - 1000);
  const list = (name, dataType, field, values = numbers) => ({
    name,
    dims: [values.length],
    dataType,
    [field]: values,
  });
  const lists = [list("f", 1, "floatData"), list("s", 5, "int32Data"), list("l", 7, "int64Data")];
  box.write({ "m.onnx": holding([...lists, list("sizes", 7, "int64Data", numbers.slice(0, 200))]) });
  succeeds(box, "m.onnx", "--external-data", "w.bin", "-o", "two.onnx");
  const raw = [
    Float32Array.from(numbers),
    Int16Array.from(numbers),
    BigInt64Array.from(numbers, BigInt),
    new Uint8Array(),
  ];
  assert.deepEqual(
    weightsOf(box, "two.onnx"),
    raw.map(({ buffer }) => Buffer.from(buffer)),
  );
});

scenario("several side files become one or none, with or without another step", (box) => {
  box.write(scattered);
  for (const [index, more] of [[], ["--opset", "18"]].entries()) {
    succeeds(box, "in/m.onnx", "--embed-data", "-o", "one.onnx", ...more);
    assert.deepEqual(weightsOf(box, "one.onnx"), expected);
    succeeds(box, "in/m.onnx", "--external-data", `data/${index}.bin`, "-o", "two.onnx", ...more);
    assert.deepEqual(weightsOf(box, "two.onnx"), expected);
    assert.equal(box.read(`data/${index}.bin`).length, 391 * 4096 + 4000, "tied weights stay tied");
  }
  assert.deepEqual(box.list(), ["data", "in", "one.onnx", "two.onnx"]);
});

scenario("side files go along to another folder, unless others are in their place", (box) => {
  box.write({ ...scattered, "out/readme": "", "live/a.bin": "other weights" });
  const report = succeeds(box, "in/m.onnx", "--opset", "18", "-o", "out/m.onnx");
  assert.deepEqual([report.side_files_written, report.side_files_to_bring], [["a.bin", "sub/b.bin"], undefined]);
  assert.deepEqual(weightsOf(box, "out/m.onnx"), expected);
  assert.equal(succeeds(box, "in/m.onnx", "--opset", "19", "-o", "out/m.onnx").side_files_written, undefined);
  box.refuses(/another's weights/, "convert", "in/m.onnx", "--opset", "18", "-o", "live/m.onnx");
});

scenario("the side file is named from the model's folder or as -o is, and overwrites nothing", (box) => {
  box.write({ ...scattered, "out/taken.bin": "other weights" });
  const moving = (file, output = "out/m.onnx") => ["in/m.onnx", "--external-data", file, "-o", output];
  for (const file of ["w.bin", "out/w.bin", box.path("out/w.bin")]) succeeds(box, ...moving(file));
  assert.deepEqual(box.list("out"), ["m.onnx", "taken.bin", "w.bin"]);
  box.refuses(/taken\.bin exists/, "convert", ...moving("taken.bin"));
  box.refuses(/a\.bin exists/, "convert", ...moving("a.bin", "in/new.onnx"));
  box.refuses(/both for the model and/, "convert", ...moving("n.onnx", "out/n.onnx"));
  box.refuses(/no folder for the external data/, "convert", ...moving("w.bin", "-"));
  for (const file of ["../w.bin", box.path("w.bin"), "a\\w.bin", "sub/"])
    box.refuses(/cannot name/, "convert", ...moving(file));
  box.refuses(/contradict/, "convert", ...moving("w.bin"), "--embed-data");
});

scenario("data is not taken from behind a link out of the folder, nor made up for a pipe", (box) => {
  box.write({ "in/m.onnx": holding([external("w", 1, "w.bin")]), secret: "1234" });
  box.link("in/w.bin", "../secret");
  assert.match(
    box.run("convert", "in/m.onnx", "--embed-data", "-o", "one.onnx").stdout,
    /cannot-convert.*symbolic link/,
  );
  box.refuses(/symbolic link/, "convert", "in/m.onnx", "--opset", "18", "-o", "one.onnx");
  assert.match(
    box.pipe(box.read("in/m.onnx"), "convert", "-", "--embed-data", "-o", "one.onnx").stdout,
    /cannot be read/,
  );
  assert.deepEqual(box.list(), ["in", "secret"]);
});

scenario("embedding past 2 GiB is refused, even by a few bytes", (box) => {
  for (const floats of [2 ** 29 + 1, 2 ** 29 - 2]) {
    box.write({ "m.onnx": holding([external("w", floats, "w.bin")]), "w.bin": "" });
    fs.truncateSync(box.path("w.bin"), 4 * floats);
    const { status, stdout } = box.run("convert", "m.onnx", "--embed-data", "-o", "one.onnx");
    assert.match(stdout, /cannot-convert.*protobuf stops at 2 GiB/);
    assert.deepEqual([status, box.list()], [1, ["m.onnx", "w.bin"]]);
  }
});

scenario("a write that fails leaves neither half of a pair, and the old model as it was", (box) => {
  const padding = proto.onnx.ModelProto.encode({ docString: "x".repeat(3_000_000) }).finish();
  box.write({ ...scattered, "in/m.onnx": Buffer.concat([scattered["in/m.onnx"], padding]), "m.onnx": "old" });
  const before = box.snapshot();
  for (const blocks of [1000, 2500])
    for (const how of ["--external-data data/w.bin", "--opset 18", "--embed-data"]) {
      assert.equal(box.shell(`ulimit -f ${blocks}; unknot convert in/m.onnx ${how} -o m.onnx`).status, 2);
      assert.deepEqual(box.snapshot(), before);
    }
});

scenario("a kill leaves no file under the name of the model or its data", async (box) => {
  box.write({ "m.onnx": holding([external("w", 2 ** 30, "w.bin")]), "w.bin": "" });
  fs.truncateSync(box.path("w.bin"), 2 ** 32);
  const { child, ended } = box.start("convert", "m.onnx", "--external-data", "new.bin", "-o", "new.onnx");
  while (child.exitCode === null && box.list().length === 2) await new Promise((resolve) => setTimeout(resolve, 2));
  child.kill("SIGKILL");
  if ((await ended).signal) assert.deepEqual(box.list(), [".unknot-1.tmp", "m.onnx", "w.bin"]);
  else assert.equal(box.run("check", "new.onnx").status, 0); // the file system shares blocks, and was done at once
});

scenario("the target judges the model as it is written", (box) => {
  box.write(scattered);
  fs.linkSync(box.path("in/a.bin"), box.path("second-name"));
  assert.equal(box.run("check", "in/m.onnx", "--target", "onnx").status, 1);
  const report = succeeds(box, "in/m.onnx", "--target", "onnx", "--external-data", "w.bin", "-o", "m.onnx");
  assert.deepEqual([report.target, report.findings], ["onnx", []]);
  succeeds(box, "in/m.onnx", "--opset", "23", "--embed-data", "-o", "new.onnx");
  succeeds(box, "new.onnx", "--target", "onnxruntime@1.17", "--external-data", "old.bin", "-o", "old.onnx");
  assert.deepEqual(weightsOf(box, "old.onnx"), expected);
});

scenario("a model without large tensors gets no side file, and is told so", (box) => {
  box.write({ "m.onnx": holding([weight("small", 8)]) });
  const { notices } = succeeds(box, "m.onnx", "--external-data", "w.bin", "-o", "out.onnx");
  assert.match(notices[0].message, /no side file/);
  assert.deepEqual([box.list(), box.read("out.onnx")], [["m.onnx", "out.onnx"], box.read("m.onnx")]);
});

scenario("for a browser, side files are given as an option that JavaScript reads back", (box) => {
  const location = 'poids "é".bin';
  box.write({ "m.onnx": holding([external("w", 2, location)]), [location]: Buffer.alloc(8) });
  const { findings } = box.json("check", "m.onnx", "--target", "onnxruntime-web").report;
  const [, path] = findings.find(({ code }) => code === "js-external-data").help.match(/path: (".*?"), data/);
  assert.equal(JSON.parse(path), location);
});

scenario("weights past WebAssembly's memory stop a model only in a browser", (box) => {
  const codes = (floats, target) => {
    box.write({ "m.onnx": holding([external("w", floats, "w.bin")]), "w.bin": "" });
    fs.truncateSync(box.path("w.bin"), 4 * floats);
    return box.json("check", "m.onnx", "--target", target).report.findings.map(({ code }) => code);
  };
  assert.ok(codes(2 ** 30 + 1, "onnxruntime-web").includes("js-size"));
  assert.ok(!codes(2 ** 29, "onnxruntime-web").includes("js-size"));
  assert.ok(!codes(2 ** 30 + 1, "onnxruntime-node").includes("js-size"));
});
