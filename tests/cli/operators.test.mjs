// The faults of ONNX operators, types and versions that were rebuilt from bug reports.
import assert from "node:assert/strict";
import fs from "node:fs";
import { fixture, scenario } from "./support.mjs";

const refusal = (name) => fixture(`refusals/${name}.onnx`);
const cases = JSON.parse(fs.readFileSync(fixture("refusals/refusals.json"), "utf8"));
const errors = (report) => report.findings.filter((finding) => finding.severity === "error");

const expected = {
  fp16_constant_left_float32: ["type-mismatch", "Convert floor to float16"],
  reshape_shape_is_int32: ["type-not-allowed", "Convert folded_shape to int64"],
  gather_indexed_by_bool_mask: ["type-not-allowed", "use Compress"],
  conv_in_float64: ["no-kernel", "Give it float32"],
  conv_integer_with_int8_weights: ["no-kernel", "ONNX Runtime 1.24 is the oldest"],
  einsum_at_opset_11: ["op-too-new", "needs opset 12"],
  upsample_at_opset_11: ["op-deprecated", "Every node is valid at opset 9"],
  tensorrt_plugin_operator: ["unknown-op", "TensorRT plugin"],
  runtime_private_op_in_default_domain: ["unknown-op", "ONNX Runtime's own"],
  local_function_dropped: ["unknown-op", "If it was a local function"],
  ir_10_for_older_runtime: ["ir-too-new", "ONNX Runtime 1.18 is the oldest"],
  ir_past_installed_runtime: ["ir-too-new", "Set ir_version to 8"],
  opset_past_installed_runtime: ["opset-too-new", "Set the opset to 25"],
  opset_older_than_runtime: ["no-kernel", "Convert the model to opset 6"],
  reduce_mean_axes_attribute_at_opset_18: ["unknown-attribute", "is an input from opset 18"],
  constant_value_is_a_string: ["attribute-type", "needs a tensor"],
  attribute_without_type_field: ["attribute-type", "strides"],
  slice_attributes_at_opset_10: ["unknown-attribute", "probably raised to 10"],
  initializer_without_dims: ["tensor-size", "dims were probably left out"],
  graph_input_without_type: ["untyped-io", "pixels"],
};

for (const [name, [code, words]] of Object.entries(expected)) {
  scenario(`${name} is one ${code}, and its twin is sound`, (box) => {
    const { flags, error_without_flags } = cases.find((it) => it.file === `${name}.onnx`);
    const [broken, twin] = box.json("check", ...flags, refusal(name), refusal(`${name}.sound`)).reports;
    assert.deepEqual(
      errors(broken).map((finding) => finding.code),
      [code],
    );
    const said = JSON.stringify(errors(broken));
    assert.ok(said.includes(words), said);
    assert.deepEqual(errors(twin), []);
    assert.equal(errors(box.json("check", refusal(name)).report).length, Number(error_without_flags));
  });
}

scenario("--only stops after its level", (box) => {
  const verdicts = (level) =>
    box
      .json("check", "--only", level, refusal("einsum_at_opset_11"), refusal("reshape_shape_is_int32"))
      .reports.map((report) => report.verdict);
  assert.deepEqual(verdicts("structure"), ["ok", "ok"]);
  assert.deepEqual(verdicts("operators"), ["invalid", "ok"]);
  assert.deepEqual(verdicts("types"), ["invalid", "invalid"]);
});

scenario("a version with no facts takes those of the nearest older one, and says so", (box) => {
  const check = (version) => box.run("check", "--target", version, refusal("conv_integer_with_int8_weights"));
  const { status, stdout } = check("onnxruntime@1.28.2");
  assert.equal(status, 0);
  assert.match(stdout, /no facts of ONNX Runtime 1\.28, so it used those of ONNX Runtime 1\.27/);
  assert.equal(check("onnxruntime@1.23.2").status, 1);
});

scenario("the checker has versions too", (box) => {
  const codes = (target) =>
    errors(box.json("check", "--target", target, refusal("opset_past_installed_runtime")).report).map((it) => it.code);
  assert.deepEqual(codes("onnx@1.17"), ["ir-too-new"]);
  assert.deepEqual(codes("onnx@1.21"), []);
});
