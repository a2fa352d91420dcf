// The ways to say what is fed: .npy files, the settings, and the forms that other tools take.
import assert from "node:assert/strict";
import { model, node, weight } from "../extract/support.mjs";
import { scenario, sound } from "./support.mjs";

function npy(descr, shape, items) {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape},), }\n`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, "latin1"),
    items,
  ]);
}
const int64 = (...numbers) => Buffer.from(BigInt64Array.from(numbers, BigInt).buffer);
const typed = (name, elemType, ...names) => ({
  name,
  type: { tensorType: { elemType, shape: { dim: names.map((dimParam) => ({ dimParam })) } } },
});

/** Looks up `ids` in a table of 10. */
const lookup = model([node("pick", ["table", "ids"], { opType: "Gather" })], {
  initializer: [weight("table", 10)],
  input: [typed("ids", 7, "batch", "seq")],
  output: [typed("PICK", 1, "batch", "seq")],
});
const output = (box, ...words) => box.run("info", ...words).stdout.match(/PICK +(\S+)/)[1];

scenario("an array gives its shape and its type, under any name or through a pipe", (box) => {
  const ids = npy("<i8", [4, 5], int64(...Array(20).fill(3)));
  box.write({ m: lookup, "the ids.NPY": ids, "ids.bin": ids, "narrow.npy": npy("<i4", [1, 1], Buffer.alloc(4)) });
  for (const file of ["the ids.NPY", "ids.bin"]) assert.equal(output(box, "m", "--input", "ids", file), "float32[4,5]");
  assert.match(box.shell("unknot info m --input ids <(cat ids.bin)").stdout, /PICK +float32\[4,5\]/);
  assert.match(box.run("check", "m", "--input", "ids", "narrow.npy").stdout, /error\[input-type\].*int32/);
});

scenario("a file that is no whole array is refused by name", (box) => {
  box.write({ m: lookup, "cut.npy": npy("<i8", [4, 5], int64(1)), "all.npz": "PK\x03\x04" });
  box.refuses(/cut\.npy: the file is cut off/, "check", "m", "--input", "ids", "cut.npy");
  box.refuses(/all\.npz: the file is no \.npy array/, "check", "m", "--input", "ids", "all.npz");
  box.refuses(/cannot open gone\.npy/, "check", "m", "--input", "ids", "gone.npy");
});

scenario("a name that is joined to its shape is told apart from one with a port", (box) => {
  box.write({ m: lookup });
  for (const words of ["m --input ids:1x3", "--input ids=[1,3] m", "m --input=ids:1x3,mask:1x3 --strict"])
    box.refuses(/as two words.*write a space for/, "check", ...words.split(" "));
  box.refuses(/must be followed by/, "check", "m", "--input", "ids:0");
  assert.match(box.run("check", "m", "--input", "ids:1x3", "1x3").stderr, /no input "ids:1x3"/);
});

scenario("the settings give dimensions and typed inputs to the models that have them", (box) => {
  const overrides = [
    { paths: ["wide.onnx"], dims: { seq: 9 } },
    { paths: ["fed.onnx"], inputs: { ids: "samples/ids.npy" } },
  ];
  const settings = { dims: { batch: 2, seq: 3, sequence: 3 }, overrides };
  box.write({
    "repo/unknot.json": JSON.stringify(settings),
    "repo/samples/ids.npy": npy("<i4", [2, 3], Buffer.alloc(24)),
  });
  box.write({ "repo/m.onnx": lookup, "repo/wide.onnx": lookup, "repo/fed.onnx": lookup, "repo/other.onnx": sound });
  const config = ["--config", "repo/unknot.json"];
  assert.equal(output(box, "repo/m.onnx", ...config), "float32[2,3]");
  assert.equal(output(box, "repo/wide.onnx", ...config, "--dim", "batch=7"), "float32[7,9]");
  const { reports, stderr } = box.json("check", "repo", ...config);
  assert.deepEqual(
    reports.map(({ verdict }) => verdict),
    ["invalid", "ok", "ok", "ok"],
  );
  assert.deepEqual(stderr.match(/(?<=gives a size for ")\w+/g), ["sequence"]);
  box.write({ "repo/unknot.json": '{"dims": {"batch": -1}}' });
  box.refuses(/"dims" must be an object of names and whole numbers/, "check", "repo", ...config);
});
