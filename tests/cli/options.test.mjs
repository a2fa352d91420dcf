// The options that say how to check a model, and the commands that share them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, scenario, sound, undefinedInput } from "./support.mjs";

const refusal = (name) => fixture(`refusals/${name}.onnx`);
const codes = ({ report }) => report.findings.map(({ code }) => code);

scenario("--only stops check, fix and blame after a level", (box) => {
  const [good, bad] = [refusal("stale_value_info_type.sound"), refusal("stale_value_info_type")];
  assert.deepEqual(codes(box.json("check", bad, "--only", "types")), ["stale-type"]);
  assert.deepEqual(codes(box.json("check", bad, "--only", "operators")), []);
  assert.equal(box.json("fix", bad, "--dry-run", "--only", "structure").report.level, "structure");
  assert.equal(box.json("blame", good, bad).report.first_bad, bad);
  assert.equal(box.json("blame", good, bad, "--only", "structure").report.first_bad, null);
});

scenario("--target takes a version, in any letter case", (box) => {
  const check = (target) => box.json("check", fixture("../../examples/unsorted.onnx"), "--target", target);
  assert.ok(codes(check("ONNXRuntime@1.17")).length > codes(check("onnxruntime@1.24")).length);
  assert.equal(check("onnxruntime@1.17").report.target_version, "1.17");
});

scenario("--input is held against the declared input", (box) => {
  box.write({ m: sound });
  assert.equal(box.run("check", "m", "--input", "x", "[1]").status, 0);
  assert.deepEqual(codes(box.json("check", "m", "--input", "x", "[2,5]")), ["input-shape"]);
  assert.equal(box.run("fix", "m", "--dry-run", "--input", "x", "2x5").status, 1);
});

scenario("info lists the values only when asked", (box) => {
  box.write({ m: sound });
  assert.match(box.run("info", "m").stdout, /Relu 2/);
  assert.equal(box.json("info", "m").report.values, undefined);
  const { type, shape } = box.json("info", "m", "--values").report.values.find(({ name }) => name === "h");
  assert.deepEqual([type, shape], ["float32", [1]]);
});

scenario("--rename makes a repair that fix would not make by itself", (box) => {
  box.write({ m: undefinedInput });
  assert.equal(box.run("fix", "m", "-o", "out").status, 1);
  assert.equal(box.run("fix", "m", "-o", "out", "--rename", "ghost", "x").status, 0);
  assert.equal(box.run("check", "out").status, 0);
});

scenario("explain --model gives the findings that cause a message", (box) => {
  box.write({ m: undefinedInput });
  const message = "Node input 'ghost' is not a graph input, initializer, or output of a previous node.";
  assert.match(box.run("explain", "--model", "m", "--", message).stdout, /ghost/);
  assert.ok(codes(box.json("explain", "--model", "m", message)).includes("undefined-input"));
  box.refuses(/--target needs --model/, "explain", "--target", "onnx", "cycle");
  box.refuses(/only once/, "explain", "--model", "-");
});

scenario("an array of edges gives its order as an array", (box) => {
  const header = `${"{'descr': '<i4', 'fortran_order': False, 'shape': (3, 2), }".padEnd(117)}\n`;
  const pairs = Buffer.from(Int32Array.of(2, 1, 1, 0, 2, 0).buffer);
  box.write({ "e.npy": Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}`, "latin1"), pairs]) });
  assert.equal(box.run("sort", "--edges", "e.npy", "--nodes", "4").stdout, "2\n1\n0\n3\n");
  assert.equal(box.run("sort", "--edges", "e.npy", "-o", "order.npy").status, 0);
  const written = box.read("order.npy");
  const data = written.subarray(10 + written.readUInt16LE(8));
  assert.deepEqual(
    [0, 1, 2].map((index) => data.readInt32LE((index * data.length) / 3)),
    [2, 1, 0],
  );
  box.refuses(/is the input/, "sort", "--edges", "e.npy", "-o", "e.npy");
});

scenario("standard input is read from its position", (box) => {
  const unsorted = fs.readFileSync(fixture("../../examples/unsorted.onnx"));
  box.write({ m: unsorted, packed: Buffer.concat([Buffer.from("a header\n"), unsorted]) });
  assert.equal(box.shell("{ read -r; unknot fix - -o out; } < packed && unknot fix m -o expected").status, 0);
  assert.deepEqual(box.read("out"), box.read("expected"));
});
