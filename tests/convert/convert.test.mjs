// convert on the command line.
import assert from "node:assert/strict";
import path from "node:path";
import { onnx, root, scenario, sound } from "../cli/support.mjs";

scenario("convert writes the model at the opset, and leaves its input alone", (box) => {
  box.write({ "in.onnx": sound });
  const { status, report } = box.json("convert", "in.onnx", "--opset", "11", "-o", "out.onnx");
  assert.equal(status, 0);
  assert.deepEqual(
    report.changes.map((change) => change.kind),
    ["set-opset", "set-ir-version"],
  );
  assert.match(box.run("convert", "out.onnx", "--opset=11", "-o", "same.onnx").stdout, /already as asked/);
  assert.deepEqual(box.read("in.onnx"), sound);
  box.refuses(/is the input/, "convert", "in.onnx", "--opset", "11", "-o", "in.onnx");
});

scenario("a model that is not converted leaves the output as it was", (box) => {
  box.write({ "in.onnx": onnx([["lost", ["nowhere"], "y"]]), "out.onnx": "kept" });
  const { status, stdout } = box.run("convert", "in.onnx", "--opset", "11", "-o", "out.onnx");
  assert.equal(status, 1);
  assert.match(stdout, /undefined-input.*Nothing was written/s);
  assert.equal(box.read("out.onnx").toString(), "kept");
});

scenario("convert refuses bad usage", (box) => {
  box.write({ "in.onnx": sound });
  box.refuses(/convert needs -o OUT/, "convert", "in.onnx", "--opset", "11");
  box.refuses(/the opset must be from 9 to \d+, not 7/, "convert", "in.onnx", "--opset", "7", "-o", "out.onnx");
  box.refuses(/takes a whole number/, "convert", "in.onnx", "--opset", "new", "-o", "out.onnx");
  const graph = path.join(root, "tests/fuzz/seeds/repairable.pbtxt");
  box.refuses(/does not take TensorFlow models/, "convert", graph, "--opset", "11", "-o", "out.onnx");
});
